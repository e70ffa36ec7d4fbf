/*
 * A state whose checksum is good and whose values are not, loaded as one that is not trusted. An input lists changes to
 * a state of the yard in mid-play, since a whole state is too large for a fuzzer to make much of.
 */
#include "server/net/net.h"
#include "server/sim/link_input.h"
#include "server/store/moment.h"
#include "tests/fuzz/inputs.pb-c.h"
#include "tests/fuzz/orders.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/yard.h"

#include <string.h>

typedef Npcd__Fuzz__Checkpoint__Cell CellChange;
typedef Npcd__Fuzz__Checkpoint__Shape ShapeChange;

enum { TICKS_BEFORE = 90, TICKS_AFTER = 4, MOST_ROWS = 4096, MOST_CELL_BYTES = 1 << 20 };

static StateCopy original;

static void play_original(void)
{
    Arena arena = {0};
    Sim *sim = yard_start();
    sim_apply(sim, &(Input){INPUT_JOIN});
    sim_apply(sim, &(Input){INPUT_EDIT, .edit = &(Edit){EDIT_SPAWN, "guard", "", .at = {9, 0, 9}}});
    sim_apply(sim, &(Input){INPUT_LINK, .link = &(LinkInput){LINK_GAME_CAME}});
    for (uint32_t tick = 0; tick < TICKS_BEFORE; tick++) {
        LinkInput orders = {LINK_MESSAGE, .message = orders_draw(sim, tick, &arena)};
        sim_step(sim, (Inputs){&(Input){INPUT_LINK, .link = &orders}, tick % 15 == 0}, NULL);
    }
    state_copy_take(&original, sim, NULL);
    sim_destroy(sim);
    arena_release(&arena);
}

static void *copy_of(const void *items, size_t size, Arena *arena)
{
    return arena_copy(arena, items, size, 1);
}

/* It shares all but the lists of tables and keys. */
static SavedState copy_original(Arena *arena)
{
    if (!original.cells)
        play_original();
    SavedState state = original.message;
    state.tables = copy_of(state.tables, state.n_tables * sizeof(void *), arena);
    state.keys = copy_of(state.keys, state.n_keys * sizeof(void *), arena);
    return state;
}

/* These put a copy in its place, which can be changed. */
static Npcd__Store__Table *own_table(SavedState *state, uint32_t number, Arena *arena)
{
    Npcd__Store__Table **table = &state->tables[number % state->n_tables];
    *table = copy_of(*table, sizeof **table, arena);
    (*table)->columns = copy_of((*table)->columns, (*table)->n_columns * sizeof(void *), arena);
    return *table;
}

/* Its cells are cut or filled out to fit the table. */
static Npcd__Store__Column *own_column(Npcd__Store__Table *table, uint32_t number, uint32_t more_cell_bytes,
                                       Arena *arena)
{
    assert(table->n_columns > 0);
    Npcd__Store__Column **place = &table->columns[number % table->n_columns];
    Npcd__Store__Column *column = *place = copy_of(*place, sizeof **place, arena);
    ProtobufCBinaryData old = column->cells;
    column->cell_bytes += more_cell_bytes;
    size_t size = (size_t)table->rows * column->cell_bytes;
    if (size <= MOST_CELL_BYTES) {
        column->cells = (ProtobufCBinaryData){size, arena_alloc(arena, size, 1)};
        memcpy(column->cells.data, old.data, old.len < size ? old.len : size);
    } else {
        column->cells.len = 0;
    }
    return column;
}

static void change_cell(SavedState *state, const CellChange *change, Arena *arena)
{
    static const size_t BYTES[] = {
        [SCALAR_U8] = 1, [SCALAR_U16] = 2, [SCALAR_U32] = 4, [SCALAR_U64] = 8, [SCALAR_F32] = 4};
    Npcd__Store__Column *column = own_column(own_table(state, change->table, arena), change->column, 0, arena);
    size_t size = BYTES[column->scalar], count = column->cells.len / size;
    if (count > 0)
        memcpy(column->cells.data + change->index % count * size, &change->bits, size);
}

static void change_shape(SavedState *state, const ShapeChange *change, Arena *arena)
{
    Npcd__Store__Table *table = own_table(state, change->table, arena);
    table->rows = (table->rows + (uint32_t)change->more_rows) % MOST_ROWS;
    for (uint32_t c = 0; change->more_rows != 0 && c < table->n_columns; c++)
        own_column(table, c, 0, arena);
    Npcd__Store__Column *column = own_column(table, change->column, (uint32_t)change->more_cell_bytes, arena);
    if (change->loses_column)
        column->name = "lost";
    if (change->loses_table)
        table->name = "lost";
}

static void resume(Sim *sim, Bytes roll)
{
    Net *net = net_create(sim->content, &sim->published, (Transport){0}, 1);
    net_load_roll(net, roll, 1.0f);
    sim_step(sim, net_take_inputs(net), NULL);
    net_send(net, NULL);
    net_destroy(net);
    yard_exercise(sim, TICKS_AFTER);
}

static bool restore(const Npcd__Fuzz__Checkpoint *changes, Arena *arena)
{
    SavedState state = copy_original(arena);
    for (size_t i = 0; i < changes->n_shapes; i++)
        change_shape(&state, changes->shapes[i], arena);
    for (size_t i = 0; i < changes->n_cells; i++)
        change_cell(&state, changes->cells[i], arena);
    for (size_t i = 0; i < changes->n_keys && i < state.n_keys; i++)
        state.keys[i] = changes->keys[i];

    Moment moment = {.label = {PART_STATE, TICKS_BEFORE},
                     .edition = (Edition *)yard_edition(),
                     .state = &state,
                     .is_untrusted = true};
    Sim *sim = moment_restore(&moment, &(Carried){0}, &(Problem){0});
    bool is_restored = sim != NULL;
    if (sim)
        resume(sim, (Bytes){changes->roll.data, changes->roll.len});
    sim_destroy(sim);
    return is_restored;
}

static bool run_checkpoint(Bytes input)
{
    Arena arena = {0};
    const Npcd__Fuzz__Checkpoint *changes = message_unpacked(&npcd__fuzz__checkpoint__descriptor, input, &arena);
    bool is_restored = changes && restore(changes, &arena);
    arena_release(&arena);
    return is_restored;
}

static Bytes save_a_roll(Arena *arena)
{
    Sim *sim = yard_start();
    Net *net = net_create(sim->content, &sim->published, (Transport){0}, 1);
    net_add_guest(net, &(uint64_t){0});
    sim_step(sim, net_take_inputs(net), NULL);
    Bytes roll = net_save_roll(net);
    Bytes kept = {copy_of(roll.data, roll.size, arena), roll.size};
    free((void *)roll.data);
    net_destroy(net);
    sim_destroy(sim);
    return kept;
}

/* One for each column, with every bit set in one of its numbers; and one with the keys and a roll as they should be. */
static void sow_checkpoints(Seeds *seeds)
{
    SavedState state = copy_original(&seeds->arena);
    for (uint32_t t = 0; t < state.n_tables; t++) {
        for (uint32_t c = 0; c < state.tables[t]->n_columns; c++) {
            CellChange cell = NPCD__FUZZ__CHECKPOINT__CELL__INIT;
            cell.table = t;
            cell.column = c;
            cell.index = 1;
            cell.bits = UINT64_MAX;
            Npcd__Fuzz__Checkpoint changes = NPCD__FUZZ__CHECKPOINT__INIT;
            changes.n_cells = 1;
            changes.cells = (CellChange *[]){&cell};
            seeds_add_message(seeds, &changes.base);
        }
    }

    Bytes roll = save_a_roll(&seeds->arena);
    Npcd__Fuzz__Checkpoint changes = NPCD__FUZZ__CHECKPOINT__INIT;
    changes.roll = (ProtobufCBinaryData){roll.size, (uint8_t *)roll.data};
    changes.n_keys = state.n_keys;
    changes.keys = state.keys;
    seeds_add_message(seeds, &changes.base);
}

const Target CHECKPOINT_TARGET = {"checkpoint", run_checkpoint, sow_checkpoints, &npcd__fuzz__checkpoint__descriptor};

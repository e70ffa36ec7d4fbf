#include "server/store/state.h"

#include <string.h>
#include <xxhash.h>

/* Raise it when a column, or a task's memory, keeps its size and comes to mean something else. */
enum { STATE_MEANING = 1 };

enum { BYTES_PER_JOB = 1 << 20, WIDEST_BOARD_BYTES = 1 << 20, LARGEST_BOARDS_GB = 8 };

static uint64_t mix(uint64_t hash, uint64_t value)
{
    return XXH3_64bits_withSeed(&value, sizeof value, hash);
}

/* The shapes of tables are not in it, as they are compared one by one. */
static uint64_t layout_of(const Sim *sim)
{
    const Content *content = sim->content;
    uint64_t hash = mix(STATE_MEANING, sim->tables.count);
    for (uint32_t i = 0; i < content->brains.count; i++) {
        const Program *program = content->brains.items[i].program;
        hash = mix(mix(hash, program ? program->fingerprint : 0), program ? program->memory_bytes : 0);
    }
    for (uint32_t i = 0; i < content->ai.schema.count; i++)
        hash = mix(mix(hash, content->ai.schema.keys[i].offset), content->ai.schema.keys[i].watch_bit);
    return hash;
}

static void describe_keys(const Schema *schema, SavedState *state, Arena *arena)
{
    state->n_keys = schema->count;
    state->keys = arena_alloc(arena, schema->count, sizeof(void *));
    for (uint32_t i = 0; i < schema->count; i++) {
        const Key *key = &schema->keys[i];
        Npcd__Store__Key *saved = state->keys[i] = arena_alloc(arena, 1, sizeof *saved);
        npcd__store__key__init(saved);
        saved->name = arena_string(arena, key->name);
        saved->scope = key->scope;
        saved->offset = key->offset;
        saved->room = key->room;
        saved->type = key->initial.type;
        saved->is_flag = key->is_flag;
    }
}

/* Its cells are still the table's own. */
static Npcd__Store__Table *describe_table(const Table *table, Arena *arena)
{
    const TableSchema *schema = table->schema;
    Npcd__Store__Table *saved = arena_alloc(arena, 1, sizeof *saved);
    npcd__store__table__init(saved);
    saved->name = (char *)schema->name;
    saved->rows = table->rows;
    saved->n_columns = schema->column_count;
    saved->columns = arena_alloc(arena, schema->column_count, sizeof(void *));

    for (uint32_t c = 0; c < schema->column_count; c++) {
        const Column *column = &schema->columns[c];
        Npcd__Store__Column *cells = arena_alloc(arena, 1, sizeof *cells);
        npcd__store__column__init(cells);
        cells->name = (char *)column->name;
        cells->scalar = column->scalar;
        cells->cell_bytes = (uint32_t)table_cell_bytes(table, column);
        cells->cells = (ProtobufCBinaryData){(size_t)table->rows * cells->cell_bytes, table_column_data(table, column)};
        saved->columns[c] = cells;
    }
    return saved;
}

typedef struct {
    uint8_t *to;
    Bytes from;
} CopyJob;

static void copy_piece(void *context, Chunk jobs)
{
    const CopyJob *job = (const CopyJob *)context + jobs.begin;
    memory_fill(job->to, job->from.data, job->from.size);
}

static void make_room(StateCopy *copy)
{
    const SavedState *state = &copy->message;
    size_t size = 1;
    for (size_t t = 0; t < state->n_tables; t++) {
        for (size_t c = 0; c < state->tables[t]->n_columns; c++)
            size += state->tables[t]->columns[c]->cells.len;
    }
    if (size <= copy->room)
        return;

    /* Fresh pages are slow to write, so there is room for the tables to grow. It costs nothing until they do. */
    free(copy->cells);
    copy->room = 2 * size;
    copy->cells = memory_alloc(copy->room, 1);
}

static void copy_cells(StateCopy *copy, Executor *executor)
{
    const SavedState *state = &copy->message;
    ARRAY_OF(CopyJob) jobs = {0};
    uint8_t *to = copy->cells;
    for (size_t t = 0; t < state->n_tables; t++) {
        for (size_t c = 0; c < state->tables[t]->n_columns; c++) {
            ProtobufCBinaryData *cells = &state->tables[t]->columns[c]->cells;
            for (size_t done = 0; done < cells->len; done += BYTES_PER_JOB) {
                size_t size = cells->len - done < BYTES_PER_JOB ? cells->len - done : BYTES_PER_JOB;
                ARRAY_PUSH(&jobs, ((CopyJob){to + done, {cells->data + done, size}}));
            }
            cells->data = to;
            to += cells->len;
        }
    }
    parallel_for(executor, jobs.count, 1, copy_piece, jobs.items);
    free(jobs.items);
}

void state_copy_take(StateCopy *copy, const Sim *sim, Executor *executor)
{
    SavedState *state = &copy->message;
    arena_release(&copy->arena);
    npcd__store__state__init(state);
    state->capacity = sim->world->def.capacity;
    state->max_obstacles = sim->world->def.max_obstacles;
    state->layout = layout_of(sim);
    describe_keys(&sim->content->ai.schema, state, &copy->arena);

    state->n_tables = sim->tables.count;
    state->tables = arena_alloc(&copy->arena, sim->tables.count, sizeof(void *));
    for (uint32_t t = 0; t < sim->tables.count; t++)
        state->tables[t] = describe_table(sim->tables.tables[t], &copy->arena);
    make_room(copy);
    copy_cells(copy, executor);
}

void state_copy_release(StateCopy *copy)
{
    arena_release(&copy->arena);
    free(copy->cells);
    *copy = (StateCopy){0};
}

static const Npcd__Store__Table *find_table(const SavedState *state, const Table *table)
{
    for (size_t t = 0; t < state->n_tables; t++) {
        if (strcmp(state->tables[t]->name, table->schema->name) == 0)
            return state->tables[t];
    }
    return NULL;
}

/* NULL unless it is there, with cells of the same kind. A wide column may have any width. */
static const Npcd__Store__Column *find_column(const Npcd__Store__Table *saved, const Column *column)
{
    for (size_t c = 0; c < saved->n_columns; c++) {
        const Npcd__Store__Column *cells = saved->columns[c];
        if (strcmp(cells->name, column->name) == 0 && cells->scalar == column->scalar &&
            (column->cell_bytes == 0 || cells->cell_bytes == column->cell_bytes) &&
            cells->cells.len == (size_t)saved->rows * cells->cell_bytes)
            return cells;
    }
    return NULL;
}

static bool table_fits(const Table *table, const Npcd__Store__Table *saved)
{
    const TableSchema *schema = table->schema;
    if (!saved || saved->rows > table->capacity || saved->n_columns != schema->column_count)
        return false;
    for (const Column *column = schema->columns; column < schema->columns + schema->column_count; column++) {
        const Npcd__Store__Column *cells = find_column(saved, column);
        if (!cells || cells->cell_bytes != table_cell_bytes(table, column))
            return false;
    }
    return true;
}

static void fill_table(Table *table, const Npcd__Store__Table *saved)
{
    table_reset(table, saved->rows);
    for (uint32_t c = 0; c < table->schema->column_count; c++) {
        const Column *column = &table->schema->columns[c];
        const Npcd__Store__Column *cells = find_column(saved, column);
        if (cells && cells->cell_bytes == table_cell_bytes(table, column) && cells->cells.len > 0)
            memory_fill(table_column_data(table, column), cells->cells.data, cells->cells.len);
    }
}

bool state_load(Sim *sim, const SavedState *state)
{
    const TableSet *tables = &sim->tables;
    bool fits = state->layout == layout_of(sim);
    for (uint32_t t = 0; fits && t < tables->count; t++)
        fits = table_fits(tables->tables[t], find_table(state, tables->tables[t]));
    for (uint32_t t = 0; fits && t < tables->count; t++)
        fill_table(tables->tables[t], find_table(state, tables->tables[t]));
    return fits;
}

/* The keys say what is where on a board, so it takes the width that it was saved with. False if that cannot be. */
static bool widen_board(Table *table, const Npcd__Store__Table *saved)
{
    Table shape = *table;
    for (uint32_t c = 0; c < shape.schema->column_count; c++) {
        const Column *column = &shape.schema->columns[c];
        if (column->cell_bytes == 0 && find_column(saved, column))
            shape.wide_cell_bytes = find_column(saved, column)->cell_bytes;
    }
    if (shape.wide_cell_bytes == table->wide_cell_bytes)
        return true;
    if (shape.wide_cell_bytes % sizeof(Entry) != 0 || shape.wide_cell_bytes > WIDEST_BOARD_BYTES ||
        (uint64_t)shape.wide_cell_bytes * shape.capacity > (uint64_t)LARGEST_BOARDS_GB << 30)
        return false;
    table_release(table);
    table_init(table, shape.schema, shape.capacity, shape.wide_cell_bytes);
    return true;
}

static bool is_board(const Ai *ai, const Table *table)
{
    return table == &ai->brains.table || table == &ai->squads.table || table == &ai->world.table;
}

static bool salvage_keys(Ai *ai, const SavedState *state, Arena *arena, Problem *problem)
{
    const Table *boards[SCOPE_COUNT] = {&ai->brains.table, &ai->squads.table, &ai->world.table};
    Schema *schema = &ai->def.schema;
    *schema = (Schema){arena_alloc(arena, state->n_keys, sizeof(Key)), (uint32_t)state->n_keys};
    for (uint32_t i = 0; i < schema->count; i++) {
        const Npcd__Store__Key *saved = state->keys[i];
        if (saved->scope >= SCOPE_COUNT || saved->offset % sizeof(Entry) != 0 || saved->type >= VALUE_TYPE_COUNT ||
            saved->room < value_room((Value){(ValueType)saved->type}) ||
            (uint64_t)saved->offset + sizeof(Entry) + saved->room > boards[saved->scope]->wide_cell_bytes)
            return problem_set(problem, "it is damaged: the key '%s' is not on its board", saved->name);
        schema->keys[i] = (Key){saved->name, (Scope)saved->scope,       saved->offset,
                                saved->room, .is_flag = saved->is_flag, .initial.type = (ValueType)saved->type};
    }
    return true;
}

bool state_salvage(Sim *sim, const SavedState *state, Arena *arena, Problem *problem)
{
    for (uint32_t t = 0; t < sim->tables.count; t++) {
        Table *table = sim->tables.tables[t];
        const Npcd__Store__Table *saved = find_table(state, table);
        if (saved && is_board(sim->ai, table) && !widen_board(table, saved))
            return problem_set(problem, "it is damaged: its table %s has an impossible width", saved->name);
        if (saved && saved->rows <= table->capacity)
            fill_table(table, saved);
        else if (table == &sim->world->entities.table)
            return problem_set(problem, "it is damaged: its entities are missing, or more than it has room for");
    }
    return salvage_keys(sim->ai, state, arena, problem);
}

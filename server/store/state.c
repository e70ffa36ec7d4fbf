#include "server/store/state.h"

#include "server/store/state.pb-c.h"
#include "world/core/memory.h"

#include <string.h>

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

Bytes state_save(const TableSet *tables)
{
    Arena arena = {0};
    Npcd__Store__Table *saved[MAX_TABLES];
    for (uint32_t t = 0; t < tables->count; t++)
        saved[t] = describe_table(tables->tables[t], &arena);

    Npcd__Store__State state = NPCD__STORE__STATE__INIT;
    state.n_tables = tables->count;
    state.tables = saved;
    uint8_t *data = memory_alloc(npcd__store__state__get_packed_size(&state), 1);
    Bytes bytes = {data, npcd__store__state__pack(&state, data)};
    arena_release(&arena);
    return bytes;
}

static const Npcd__Store__Table *find_table(const Npcd__Store__State *state, const Table *table)
{
    for (size_t t = 0; t < state->n_tables; t++) {
        if (strcmp(state->tables[t]->name, table->schema->name) == 0)
            return state->tables[t];
    }
    return NULL;
}

static const Npcd__Store__Column *find_column(const Npcd__Store__Table *saved, const Column *column)
{
    for (size_t c = 0; c < saved->n_columns; c++) {
        if (strcmp(saved->columns[c]->name, column->name) == 0)
            return saved->columns[c];
    }
    return NULL;
}

static bool check_table(const Table *table, const Npcd__Store__Table *saved, Problem *problem)
{
    const TableSchema *schema = table->schema;
    if (!saved)
        return problem_set(problem, "the saved state has no table '%s'", schema->name);
    if (saved->rows > table->capacity)
        return problem_set(problem, "the saved table '%s' has %u rows, and there is room for %u", schema->name,
                           saved->rows, table->capacity);

    for (const Column *column = schema->columns; column < schema->columns + schema->column_count; column++) {
        const Npcd__Store__Column *cells = find_column(saved, column);
        size_t cell_bytes = table_cell_bytes(table, column);
        if (!cells || cells->scalar != column->scalar || cells->cell_bytes != cell_bytes ||
            cells->cells.len != saved->rows * cell_bytes)
            return problem_set(problem, "the saved column '%s.%s' is missing or has another shape", schema->name,
                               column->name);
    }
    return true;
}

static void fill_table(Table *table, const Npcd__Store__Table *saved)
{
    table_reset(table, saved->rows);
    for (uint32_t c = 0; c < table->schema->column_count; c++) {
        const Column *column = &table->schema->columns[c];
        ProtobufCBinaryData cells = find_column(saved, column)->cells;
        if (cells.len > 0)
            memcpy(table_column_data(table, column), cells.data, cells.len);
    }
}

bool state_load(const TableSet *tables, Bytes bytes, Problem *problem)
{
    Npcd__Store__State *state = npcd__store__state__unpack(NULL, bytes.size, bytes.data);
    if (!state)
        return problem_set(problem, "the saved state is damaged or cut short");

    bool fits = true;
    for (uint32_t t = 0; fits && t < tables->count; t++)
        fits = check_table(tables->tables[t], find_table(state, tables->tables[t]), problem);
    for (uint32_t t = 0; fits && t < tables->count; t++)
        fill_table(tables->tables[t], find_table(state, tables->tables[t]));
    npcd__store__state__free_unpacked(state, NULL);
    return fits;
}

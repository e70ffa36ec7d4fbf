#include "world/core/table.h"

#include "world/core/memory.h"

#include <string.h>
#include <xxhash.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "columns are hashed and saved as little-endian bytes");

enum { SAMPLE_BLOCK_BYTES = 4096 };

static size_t scalar_bytes(ScalarType scalar)
{
    switch (scalar) {
    case SCALAR_U8:
        return 1;
    case SCALAR_U16:
        return 2;
    case SCALAR_U64:
        return 8;
    default:
        return 4;
    }
}

uint8_t *table_column_data(const Table *table, const Column *column)
{
    uint8_t *data;
    memcpy(&data, (const uint8_t *)table + column->pointer_offset, sizeof data);
    return data;
}

size_t table_cell_bytes(const Table *table, const Column *column)
{
    return column->cell_bytes ? column->cell_bytes : table->wide_cell_bytes;
}

void table_init(Table *table, const TableSchema *schema, uint32_t capacity, uint32_t wide_cell_bytes)
{
    assert(schema->struct_bytes == sizeof(Table) + schema->column_count * sizeof(void *) && "a column is not listed");

    *table = (Table){.schema = schema, .capacity = capacity, .wide_cell_bytes = wide_cell_bytes};
    for (uint32_t i = 0; i < schema->column_count; i++) {
        const Column *column = &schema->columns[i];
        assert(table_cell_bytes(table, column) % scalar_bytes(column->scalar) == 0);
        void *data = memory_alloc(capacity, table_cell_bytes(table, column));
        memcpy((uint8_t *)table + column->pointer_offset, &data, sizeof data);
    }
}

void table_release(Table *table)
{
    for (uint32_t i = 0; i < table->schema->column_count; i++)
        free(table_column_data(table, &table->schema->columns[i]));
}

void table_grow(Table *table, uint32_t capacity)
{
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        const Column *column = &table->schema->columns[i];
        void *data =
            memory_extend(table_column_data(table, column), table->capacity, capacity, table_cell_bytes(table, column));
        memcpy((uint8_t *)table + column->pointer_offset, &data, sizeof data);
    }
    table->capacity = capacity;
}

void table_use_row(Table *table, uint32_t row)
{
    assert(row < table->capacity);
    table->rows = max_u32(table->rows, row + 1);
}

static void clear_rows(Table *table, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < table->schema->column_count; i++) {
        const Column *column = &table->schema->columns[i];
        size_t cell_bytes = table_cell_bytes(table, column);
        memory_clear(table_column_data(table, column) + first * cell_bytes, count * cell_bytes);
    }
}

void table_clear_row(Table *table, uint32_t row)
{
    assert(row < table->rows);
    clear_rows(table, row, 1);
}

void table_reset(Table *table, uint32_t rows)
{
    assert(rows <= table->capacity);
    clear_rows(table, 0, table->rows);
    table->rows = rows;
}

void table_copy(Table *to, const Table *from)
{
    assert(to->schema == from->schema && to->wide_cell_bytes == from->wide_cell_bytes);
    table_reset(to, from->rows);
    for (uint32_t i = 0; i < to->schema->column_count; i++) {
        const Column *column = &to->schema->columns[i];
        memory_fill(table_column_data(to, column), table_column_data(from, column),
                    to->rows * table_cell_bytes(to, column));
    }
}

void table_set_add(TableSet *set, Table *table)
{
    assert(set->count < MAX_TABLES);
    set->tables[set->count++] = table;
}

uint64_t table_set_hash(const TableSet *set)
{
    uint64_t hash = 0;
    for (uint32_t t = 0; t < set->count; t++) {
        const Table *table = set->tables[t];
        for (uint32_t c = 0; c < table->schema->column_count; c++) {
            const Column *column = &table->schema->columns[c];
            size_t size = table->rows * table_cell_bytes(table, column);
            hash = XXH3_64bits_withSeed(table_column_data(table, column), size, hash);
        }
    }
    return hash;
}

static size_t count_bytes(const TableSet *set)
{
    size_t bytes = 0;
    for (uint32_t t = 0; t < set->count; t++) {
        const Table *table = set->tables[t];
        for (uint32_t c = 0; c < table->schema->column_count; c++)
            bytes += table->rows * table_cell_bytes(table, &table->schema->columns[c]);
    }
    return bytes;
}

uint64_t table_set_sample(const TableSet *set, size_t most_bytes, uint64_t turn)
{
    size_t turns = (count_bytes(set) + most_bytes - 1) / most_bytes;
    if (turns <= 1)
        return table_set_hash(set);

    uint64_t hash = 0;
    for (uint32_t t = 0; t < set->count; t++) {
        const Table *table = set->tables[t];
        for (uint32_t c = 0; c < table->schema->column_count; c++) {
            const Column *column = &table->schema->columns[c];
            size_t size = table->rows * table_cell_bytes(table, column);
            size_t first = size > SAMPLE_BLOCK_BYTES ? turn % turns * SAMPLE_BLOCK_BYTES : 0;
            for (size_t at = first; at < size; at += turns * SAMPLE_BLOCK_BYTES) {
                size_t length = size - at < SAMPLE_BLOCK_BYTES ? size - at : SAMPLE_BLOCK_BYTES;
                hash = XXH3_64bits_withSeed(table_column_data(table, column) + at, length, hash);
            }
        }
    }
    return hash;
}

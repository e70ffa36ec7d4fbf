/*
 * State tables. Everything that can change a later result lives in one, as columns of plain numbers.
 *
 * A table is a struct that starts with a Table and goes on with one pointer for each column:
 *
 *     typedef struct { Table table; Vec3 *position; uint8_t *kind; } Entities;
 *     static const Column COLUMNS[] = {COLUMN(Entities, position, SCALAR_F32), COLUMN(Entities, kind, SCALAR_U8)};
 *     static const TableSchema SCHEMA = TABLE_SCHEMA(Entities, "entities", COLUMNS);
 *
 * The schema drives allocation, hashing, saving and loading, and table_init asserts that it leaves no member out.
 * A cell may be a struct or an array, if all its members have the column's scalar type; so there is no padding.
 */
#pragma once

#include "world/core/base.h"

typedef enum { SCALAR_U8 = 1, SCALAR_U16, SCALAR_U32, SCALAR_U64, SCALAR_F32 } ScalarType;

typedef struct {
    const char *name;
    ScalarType scalar;
    size_t pointer_offset;
    size_t cell_bytes; /* 0 in a wide column, whose width table_init is told */
} Column;

typedef struct {
    const char *name;
    const Column *columns;
    uint32_t column_count;
    size_t struct_bytes;
} TableSchema;

typedef struct {
    const TableSchema *schema;
    uint32_t rows; /* in use; the rest are zero, and are neither hashed nor saved */
    uint32_t capacity;
    uint32_t wide_cell_bytes;
} Table;

/* clang-format off */
#define COLUMN(Struct, member, scalar) {#member, scalar, offsetof(Struct, member), sizeof(*((Struct *)0)->member)}
#define WIDE_COLUMN(Struct, member, scalar) {#member, scalar, offsetof(Struct, member), 0}
#define TABLE_SCHEMA(Struct, name, columns) {name, columns, COUNT_OF(columns), sizeof(Struct)}
/* clang-format on */

/* Allocates every column, zeroed, with no rows in use. */
void table_init(Table *table, const TableSchema *schema, uint32_t capacity, uint32_t wide_cell_bytes);
void table_release(Table *table);

/* Raises the capacity, or leaves it. The columns may move. */
void table_grow(Table *table, uint32_t capacity);

/* Puts every row up to and including `row` in use. */
void table_use_row(Table *table, uint32_t row);
void table_clear_row(Table *table, uint32_t row);

/* Zeroes the table and puts `rows` in use, ready for loading. */
void table_reset(Table *table, uint32_t rows);

/* Between tables of one schema and width. There must be room. */
void table_copy(Table *to, const Table *from);

uint8_t *table_column_data(const Table *table, const Column *column);
size_t table_cell_bytes(const Table *table, const Column *column);

/* All the tables of a simulation, in a fixed order. */
enum { MAX_TABLES = 64 };

typedef struct {
    Table *tables[MAX_TABLES];
    uint32_t count;
} TableSet;

void table_set_add(TableSet *set, Table *table);
uint64_t table_set_hash(const TableSet *set);

/*
 * The same, unless the set has more than `most_bytes`. Then it is the hash of about that many, from blocks that are
 * spread over every column, and so many turns in a row cover it all.
 */
uint64_t table_set_sample(const TableSet *set, size_t most_bytes, uint64_t turn);

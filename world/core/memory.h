/*
 * Allocation for set-up and loading. A steady tick uses none of this.
 *
 * Sizes that come from input are checked against stated limits before they get here, so running out of memory is
 * not an error that a caller can mend: it ends the process.
 */
#pragma once

#include "world/core/base.h"

#include <stdlib.h>

/* Zeroed memory for `count` items; release it with free(). Never NULL, even for a count of 0. */
void *memory_alloc(size_t count, size_t item_size);
void *memory_copy(const void *items, size_t count, size_t item_size);

/* Returns the new address of `count` items, which are followed by zeroed ones up to `new_count`. */
void *memory_extend(void *items, size_t count, size_t new_count, size_t item_size);

/* Returns the block's new address. What is added is not zeroed, and a large block is not copied. */
void *memory_resize(void *block, size_t size);

/* As memset to 0 and memcpy, but they write no zeros over zeros, so pages that hold nothing never become resident. */
void memory_clear(void *bytes, size_t size);
void memory_fill(void *to, const void *from, size_t size);

bool bytes_are_equal(Bytes one, Bytes other);

/* Makes room for `needed` items, doubling *capacity as required. Returns the items' new address. */
void *memory_grow(void *items, uint32_t *capacity, uint32_t needed, size_t item_size);

/* A growable array. All zero is empty; release it with free(array.items). */
#define ARRAY_OF(Type)     \
    struct {               \
        Type *items;       \
        uint32_t count;    \
        uint32_t capacity; \
    }

/* Appends a value. Pointers into the array do not survive it. */
#define ARRAY_PUSH(array, value)                                                                                       \
    do {                                                                                                               \
        (array)->items = memory_grow((array)->items, &(array)->capacity, (array)->count + 1, sizeof(*(array)->items)); \
        (array)->items[(array)->count] = (value);                                                                      \
        (array)->count++;                                                                                              \
    } while (0)

/* Many allocations with one lifetime, such as everything loaded from a world file. All zero is empty. */
typedef struct {
    struct ArenaBlock *newest;
} Arena;

/* Zeroed, and aligned for any type. */
void *arena_alloc(Arena *arena, size_t count, size_t item_size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t item_size);
char *arena_string(Arena *arena, const char *text);
void arena_release(Arena *arena);

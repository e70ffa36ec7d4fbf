/* A binary min-heap of 64-bit keys in memory that the caller supplies. */
#pragma once

#include "world/core/base.h"

#include <string.h>

typedef struct {
    uint64_t *keys;
    uint32_t count;
    uint32_t capacity;
} Heap;

/* Orders by `cost`, which must not be negative, and then by `item`. */
static inline uint64_t heap_key(float cost, uint32_t item)
{
    uint32_t bits;
    memcpy(&bits, &cost, sizeof bits);
    return (uint64_t)bits << 32 | item;
}

static inline uint32_t heap_key_item(uint64_t key)
{
    return (uint32_t)key;
}

static inline void heap_sift_up(Heap *heap, uint32_t hole, uint64_t key)
{
    while (hole > 0 && heap->keys[(hole - 1) / 2] > key) {
        heap->keys[hole] = heap->keys[(hole - 1) / 2];
        hole = (hole - 1) / 2;
    }
    heap->keys[hole] = key;
}

static inline void heap_push(Heap *heap, uint64_t key)
{
    assert(heap->count < heap->capacity);
    heap_sift_up(heap, heap->count++, key);
}

/* Sinks the hole to a leaf and lets the last key rise from there, which needs no unpredictable branch going down. */
static inline uint64_t heap_pop(Heap *heap)
{
    assert(heap->count > 0);
    uint64_t smallest = heap->keys[0];
    uint32_t last = --heap->count;
    uint32_t hole = 0;
    for (uint32_t child = 1; child < last; child = 2 * hole + 1) {
        child += heap->keys[child + 1] < heap->keys[child];
        heap->keys[hole] = heap->keys[child];
        hole = child;
    }
    heap_sift_up(heap, hole, heap->keys[last]);
    return smallest;
}

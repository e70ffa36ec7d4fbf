#include "world/core/memory.h"

#include <stdalign.h>
#include <string.h>

/* To AddressSanitizer an arena's block is one allocation, unless it is told which bytes have been given out. */
#if defined(__SANITIZE_ADDRESS__)
#define HAS_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_ADDRESS_SANITIZER
#endif
#endif

#ifdef HAS_ADDRESS_SANITIZER
void __asan_poison_memory_region(const volatile void *address, size_t size);
void __asan_unpoison_memory_region(const volatile void *address, size_t size);
#define FORBID_BYTES __asan_poison_memory_region
#define ALLOW_BYTES __asan_unpoison_memory_region
enum { ARENA_GAP_BYTES = 16 };
#else
#define FORBID_BYTES(address, size) ((void)0)
#define ALLOW_BYTES(address, size) ((void)0)
enum { ARENA_GAP_BYTES = 0 };
#endif

enum { ARENA_BLOCK_BYTES = 16384, ARRAY_FIRST_CAPACITY = 8, PAGE_BYTES = 4096 };

typedef struct ArenaBlock {
    struct ArenaBlock *older;
    size_t used;
    size_t size;
    alignas(max_align_t) uint8_t bytes[];
} ArenaBlock;

void *memory_alloc(size_t count, size_t item_size)
{
    void *items = calloc(count ? count : 1, item_size ? item_size : 1);
    assert(items && "out of memory");
    return items;
}

void *memory_copy(const void *items, size_t count, size_t item_size)
{
    void *copy = memory_alloc(count, item_size);
    if (count > 0)
        memcpy(copy, items, count * item_size);
    return copy;
}

void *memory_extend(void *items, size_t count, size_t new_count, size_t item_size)
{
    assert(new_count >= count);
    if (new_count == count)
        return items;
    void *extended = memory_alloc(new_count, item_size);
    if (count > 0)
        memory_fill(extended, items, count * item_size);
    free(items);
    return extended;
}

void *memory_resize(void *block, size_t size)
{
    void *resized = realloc(block, size ? size : 1);
    assert(resized && "out of memory");
    return resized;
}

static bool is_zero(const uint8_t *bytes, size_t size)
{
    return size == 0 || (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

void memory_clear(void *bytes, size_t size)
{
    if (!is_zero(bytes, size))
        memset(bytes, 0, size);
}

void memory_fill(void *to, const void *from, size_t size)
{
    for (size_t done = 0; done < size; done += PAGE_BYTES) {
        size_t length = size - done < PAGE_BYTES ? size - done : PAGE_BYTES;
        if (is_zero((const uint8_t *)from + done, length))
            memory_clear((uint8_t *)to + done, length);
        else
            memcpy((uint8_t *)to + done, (const uint8_t *)from + done, length);
    }
}

bool bytes_are_equal(Bytes one, Bytes other)
{
    return one.size == other.size && (one.size == 0 || memcmp(one.data, other.data, one.size) == 0);
}

void *memory_grow(void *items, uint32_t *capacity, uint32_t needed, size_t item_size)
{
    if (needed <= *capacity)
        return items;

    assert(needed <= UINT32_MAX / 2);
    *capacity = max_u32(max_u32(needed, *capacity * 2), ARRAY_FIRST_CAPACITY);
    return memory_resize(items, *capacity * item_size);
}

void *arena_alloc(Arena *arena, size_t count, size_t item_size)
{
    size_t size = (count * item_size + ARENA_GAP_BYTES + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    ArenaBlock *block = arena->newest;
    if (!block || block->size - block->used < size) {
        size_t block_size = size > ARENA_BLOCK_BYTES ? size : ARENA_BLOCK_BYTES;
        block = memory_alloc(1, sizeof(ArenaBlock) + block_size);
        block->older = arena->newest;
        block->size = block_size;
        arena->newest = block;
        FORBID_BYTES(block->bytes, block_size);
    }
    void *items = block->bytes + block->used;
    ALLOW_BYTES(items, count * item_size);
    block->used += size;
    return items;
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t item_size)
{
    void *copy = arena_alloc(arena, count, item_size);
    if (count > 0)
        memcpy(copy, items, count * item_size);
    return copy;
}

char *arena_string(Arena *arena, const char *text)
{
    return arena_copy(arena, text, strlen(text) + 1, 1);
}

void arena_release(Arena *arena)
{
    while (arena->newest) {
        ArenaBlock *block = arena->newest;
        arena->newest = block->older;
        free(block);
    }
}

#include "world/happenings.h"

#include "world/core/memory.h"
#include "world/core/utf8.h"

/* Half of the room is kept for deaths, and an entity dies only once. */
enum { LEAST_ROOM = 4096 };

enum { WORD_ROOM = 256 * 1024, MOST_WORD_BYTES = MAX_HAPPENING_LABEL_BYTES + MAX_HAPPENING_TEXT_BYTES + 2 };

void happenings_reserve(Happenings *happenings, uint32_t entity_capacity)
{
    uint32_t capacity = 2 * max_u32(entity_capacity, LEAST_ROOM);
    happenings->items = memory_extend(happenings->items, happenings->capacity, capacity, sizeof(Happening));
    happenings->capacity = capacity;
    if (!happenings->words)
        happenings->words = memory_alloc(2, WORD_ROOM);
}

void happenings_release(Happenings *happenings)
{
    free(happenings->items);
    free(happenings->words);
}

static const char *keep(Happenings *happenings, const char *words, size_t most_bytes)
{
    if (!words)
        return NULL;
    char *copy = happenings->words + (size_t)happenings->word_half * WORD_ROOM + happenings->word_bytes;
    happenings->word_bytes += (uint32_t)utf8_copy(copy, most_bytes + 1, words) + 1;
    return copy;
}

void happenings_add(Happenings *happenings, Happening happening)
{
    uint32_t room = happening.kind == HAPPENED_DEATH ? happenings->capacity : happenings->capacity / 2;
    bool has_words = happening.label || happening.text;
    if (happenings->count >= room || (has_words && happenings->word_bytes + MOST_WORD_BYTES > WORD_ROOM)) {
        happenings->dropped++;
        return;
    }
    happening.label = keep(happenings, happening.label, MAX_HAPPENING_LABEL_BYTES);
    happening.text = keep(happenings, happening.text, MAX_HAPPENING_TEXT_BYTES);
    happenings->items[happenings->count++] = happening;
}

void happenings_clear(Happenings *happenings)
{
    happenings->count = 0;
    happenings->word_half ^= 1;
    happenings->word_bytes = 0;
}

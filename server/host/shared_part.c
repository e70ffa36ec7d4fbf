#include "server/host/shared_part.h"

#include "server/host/files.h"

#include <string.h>

SharedPart *shared_part_create(PartLabel label, Bytes bytes)
{
    return memory_copy(&(SharedPart){label, bytes, 1}, 1, sizeof(SharedPart));
}

SharedPart *shared_part_hold(SharedPart *part)
{
    if (part)
        part->holders++;
    return part;
}

void shared_part_drop(SharedPart *part)
{
    if (!part || --part->holders > 0)
        return;
    free((void *)part->bytes.data);
    free(part);
}

void shared_parts_add(SharedParts *parts, SharedPart *part)
{
    parts->items = memory_grow(parts->items, &parts->capacity, parts->count + 1, sizeof(void *));
    parts->items[parts->count++] = shared_part_hold(part);
}

void shared_parts_drop_first(SharedParts *parts, uint32_t count)
{
    if (count == 0)
        return;
    for (uint32_t i = 0; i < count; i++)
        shared_part_drop(parts->items[i]);
    parts->count -= count;
    memmove(parts->items, parts->items + count, parts->count * sizeof(void *));
}

void shared_parts_release(SharedParts *parts)
{
    shared_parts_drop_first(parts, parts->count);
    free(parts->items);
    *parts = (SharedParts){0};
}

bool shared_parts_write(const SharedParts *parts, ArchiveKind kind, const char *path, Problem *problem)
{
    Bytes *pieces = memory_alloc(parts->count + 1, sizeof *pieces);
    pieces[0] = archive_start(kind);
    for (uint32_t i = 0; i < parts->count; i++)
        pieces[i + 1] = parts->items[i]->bytes;
    bool is_written = file_replace_with_pieces(path, pieces, parts->count + 1, problem);
    free(pieces);
    return is_written;
}

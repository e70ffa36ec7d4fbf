/* A packed part that a checkpoint, a recording and the flight recorder may all hold. For the loop's thread alone. */
#pragma once

#include "server/store/archive.h"

typedef struct {
    PartLabel label;
    Bytes bytes; /* NULL while a state is being packed; after that it never changes, and any thread may read it */
    uint32_t holders;
} SharedPart;

typedef ARRAY_OF(SharedPart *) SharedParts;

/* It takes the bytes, and has one holder. */
SharedPart *shared_part_create(PartLabel label, Bytes bytes);

/* Each takes NULL. */
SharedPart *shared_part_hold(SharedPart *part);
void shared_part_drop(SharedPart *part);

/* The list holds it too. */
void shared_parts_add(SharedParts *parts, SharedPart *part);
void shared_parts_drop_first(SharedParts *parts, uint32_t count);
void shared_parts_release(SharedParts *parts);

/* Makes a whole file of packed parts, as file_replace does. It waits for the disk, and any thread may call it. */
bool shared_parts_write(const SharedParts *parts, ArchiveKind kind, const char *path, Problem *problem);

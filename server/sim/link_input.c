#include "server/sim/link_input.h"

/* A megabyte of real orders unpacks to under 8, and one of empty orders to over 50. */
enum { MAX_UNPACKED_BYTES = 16 << 20 };

typedef struct {
    Arena *arena;
    size_t bytes_left;
} Allowance;

static void *allocate(void *context, size_t size)
{
    Allowance *allowance = context;
    if (size > allowance->bytes_left)
        return NULL;
    allowance->bytes_left -= size;
    return arena_alloc(allowance->arena, size, 1);
}

static void keep(void *context, void *memory)
{
    (void)context, (void)memory;
}

const Npcd__Link__ToNpcd *link_message_unpack(Bytes packed, Arena *arena)
{
    ProtobufCAllocator allocator = {allocate, keep, &(Allowance){arena, MAX_UNPACKED_BYTES}};
    return npcd__link__to_npcd__unpack(&allocator, packed.size, packed.data);
}

#include "proto/codec.h"

#include <stdalign.h>

typedef struct {
    uint8_t *next;
    size_t left;
} Bump;

static void *bump_alloc(void *context, size_t size)
{
    Bump *bump = context;
    size_t rounded = (size + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (rounded < size || rounded > bump->left)
        return NULL;
    void *memory = bump->next;
    bump->next += rounded;
    bump->left -= rounded;
    return memory;
}

static void bump_free(void *context, void *memory)
{
    (void)context;
    (void)memory;
}

size_t npcd_pack(const ProtobufCMessage *message, uint8_t *packet, size_t capacity)
{
    if (protobuf_c_message_get_packed_size(message) >= capacity)
        return 0;
    packet[0] = NPCD_ENVELOPE_PLAIN;
    return 1 + protobuf_c_message_pack(message, packet + 1);
}

ProtobufCMessage *npcd_unpack(const ProtobufCMessageDescriptor *type, const uint8_t *packet, size_t size, void *memory,
                              size_t memory_bytes)
{
    if (size == 0 || packet[0] != NPCD_ENVELOPE_PLAIN)
        return NULL;
    Bump bump = {memory, memory_bytes};
    ProtobufCAllocator allocator = {bump_alloc, bump_free, &bump};
    return protobuf_c_message_unpack(type, &allocator, size - 1, packet + 1);
}

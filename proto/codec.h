/*
 * Messages to packets and back. A packet is one byte that says how the rest is wrapped, then the message.
 *
 * Unpacking never calls malloc: it uses the memory that it is given, and fails if a message would need more.
 */
#pragma once

#include "proto/npcd.pb-c.h"
#include "proto/protocol.h"

enum {
    NPCD_ENVELOPE_PLAIN = 1,
    NPCD_ENVELOPE_SEALED = 2, /* plus the channel; see seal.h */
    NPCD_ENVELOPE_ROOM = 32,  /* what a sender leaves for sealing */
};

/* The packet's size, or 0 if it does not fit. */
size_t npcd_pack(const ProtobufCMessage *message, uint8_t *packet, size_t capacity);

/* NULL if the packet is malformed. The message lives in `memory`, which must be aligned for any type. */
ProtobufCMessage *npcd_unpack(const ProtobufCMessageDescriptor *type, const uint8_t *packet, size_t size, void *memory,
                              size_t memory_bytes);

/*
 * What surrounds a stored protobuf message: a magic, a format version, the message's size and a checksum.
 * docs/baking.md gives the bytes.
 */
#pragma once

#include "world/core/problem.h"

#include <protobuf-c/protobuf-c.h>

enum { ENVELOPE_MAGIC_BYTES = 8, ENVELOPE_HEADER_BYTES = 28, MAX_ENVELOPE_MB = 2000 };

typedef struct {
    const char *magic; /* ENVELOPE_MAGIC_BYTES long */
    uint32_t version;  /* the one that is written; every earlier one is read too */
    const ProtobufCMessageDescriptor *message;
    const char *noun;   /* for errors: "baked level" */
    const char *remedy; /* for a damaged one: "bake the level again" */
} StoredFormat;

bool envelope_has_magic(const StoredFormat *format, Bytes file);

/* *file is the caller's to free(). False if it would be too large to read back. */
bool envelope_pack(const StoredFormat *format, const ProtobufCMessage *message, Bytes *file, Problem *problem);

/* NULL if the file is cut, altered or newer. The message's values are not checked. Release it with envelope_free. */
void *envelope_unpack(const StoredFormat *format, Bytes file, Problem *problem);

/* The same for a message with nothing around it. NULL if it is malformed, or would take more memory than this. */
void *envelope_decode(const ProtobufCMessageDescriptor *type, Bytes body, size_t most_bytes);
void envelope_free(void *message);

/*
 * The parts that checkpoints and recordings are made of. Each has a header with checksums, and a body that is
 * compressed with Zstandard. docs/replay.md gives the bytes, and archive.proto the messages.
 *
 * A part does not depend on its neighbours, so one copy serves a checkpoint, a recording and the flight recorder.
 */
#pragma once

#include "world/core/problem.h"

#include <protobuf-c/protobuf-c.h>

typedef enum {
    PART_OPENING = 1,
    PART_CONTENT, /* any but the first is a reload */
    PART_STATE,
    PART_TICKS,
    PART_ROLL, /* who the players are; only a checkpoint has one */
    PART_END,  /* it has no body */
} PartKind;

enum { PART_HEADER_BYTES = 48 };

/* Once it is unpacked. An opening may be as large as a baked level. */
enum { MAX_STATE_PART_MB = 8192, MAX_OTHER_PART_MB = 512 };

typedef struct {
    PartKind kind;
    Tick tick;    /* how many were complete when it began */
    int64_t date; /* the same moment, in Unix seconds */
} PartLabel;

/* These give the header and the body together, which are the caller's to free(). */
Bytes part_pack(PartLabel label, Bytes body);
Bytes part_pack_message(PartLabel label, const ProtobufCMessage *message);

/* For a body that follows uncompressed. It is safe in a signal handler. */
void part_write_header(PartLabel label, Bytes body, uint8_t header[PART_HEADER_BYTES]);

/* One that has been found in a file, and points into it. */
typedef struct {
    PartLabel label;
    Bytes stored;
    uint64_t plain_size; /* 0 if it is not compressed */
} Part;

typedef enum { PART_IS_WHOLE, PART_IS_CUT, PART_IS_ALTERED } PartCondition;

/* The one at the start of these bytes. */
PartCondition part_find(Bytes bytes, Part *part);

/* *body is the caller's to free(). */
bool part_unpack(const Part *part, Bytes *body, Problem *problem);

/* NULL if it cannot be decoded. The values are not checked. Release it with envelope_free. */
void *part_unpack_message(const Part *part, const ProtobufCMessageDescriptor *descriptor, Problem *problem);

/*
 * A message that is written a part at a time. Protobuf messages that are joined end to end are one, so an Update about
 * thousands of entities needs no more memory than its own bytes.
 */
#pragma once

#include "proto/link.pb-c.h"
#include "world/core/memory.h"

enum { FRAME_SIZE_BYTES = 4 };

/* All zero is empty. Release it with free(items). */
typedef ARRAY_OF(uint8_t) Frame;

void frame_clear(Frame *frame);
size_t frame_size(const Frame *frame);

/* Its fields. */
void frame_add(Frame *frame, const ProtobufCMessage *message);
void frame_add_frame(Frame *frame, const Frame *other);

/* One item of the field of an Update that is at this offset. */
void frame_add_to_update(Frame *frame, size_t offset, const ProtobufCMessage *item);

/* As it goes on the stream: a FromNpcd, with this as its body. Valid until the frame changes. */
Bytes frame_finish(Frame *frame, Npcd__Link__FromNpcd__BodyCase kind);

#include "server/link/frame.h"

#include <string.h>

enum {
    MAX_HEADING_BYTES = 10, /* a field's tag and its length */
    ROOM_IN_FRONT = FRAME_SIZE_BYTES + MAX_HEADING_BYTES,
};

void frame_clear(Frame *frame)
{
    frame->count = 0;
}

size_t frame_size(const Frame *frame)
{
    return frame->count;
}

/* Returns where the next bytes go. */
static uint8_t *make_room(Frame *frame, size_t size)
{
    frame->items = memory_grow(frame->items, &frame->capacity, ROOM_IN_FRONT + frame->count + (uint32_t)size, 1);
    return frame->items + ROOM_IN_FRONT + frame->count;
}

static uint32_t write_varint(uint8_t *bytes, size_t value)
{
    uint32_t count = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[count++] = (uint8_t)(value | 0x80);
    bytes[count++] = (uint8_t)value;
    return count;
}

static uint32_t write_heading(uint8_t *bytes, uint32_t field, size_t length)
{
    uint32_t count = write_varint(bytes, field << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED);
    return count + write_varint(bytes + count, length);
}

void frame_add(Frame *frame, const ProtobufCMessage *message)
{
    uint8_t *place = make_room(frame, protobuf_c_message_get_packed_size(message));
    frame->count += (uint32_t)protobuf_c_message_pack(message, place);
}

void frame_add_frame(Frame *frame, const Frame *other)
{
    if (other->count == 0)
        return;
    memcpy(make_room(frame, other->count), other->items + ROOM_IN_FRONT, other->count);
    frame->count += other->count;
}

void frame_add_to_update(Frame *frame, size_t offset, const ProtobufCMessage *item)
{
    const ProtobufCFieldDescriptor *field = npcd__link__update__descriptor.fields;
    while (field->offset != offset)
        field++;
    assert(field->descriptor == item->descriptor);

    size_t size = protobuf_c_message_get_packed_size(item);
    uint8_t *place = make_room(frame, MAX_HEADING_BYTES + size);
    uint32_t heading_bytes = write_heading(place, field->id, size);
    frame->count += heading_bytes + (uint32_t)protobuf_c_message_pack(item, place + heading_bytes);
}

Bytes frame_finish(Frame *frame, Npcd__Link__FromNpcd__BodyCase kind)
{
    uint8_t heading[MAX_HEADING_BYTES];
    uint32_t heading_bytes = write_heading(heading, kind, frame->count);
    uint32_t size = heading_bytes + frame->count;
    uint8_t *start = make_room(frame, 0) - size - FRAME_SIZE_BYTES;
    for (uint32_t i = 0; i < FRAME_SIZE_BYTES; i++)
        start[i] = (uint8_t)(size >> 8 * (FRAME_SIZE_BYTES - 1 - i));
    memcpy(start + FRAME_SIZE_BYTES, heading, heading_bytes);
    return (Bytes){start, FRAME_SIZE_BYTES + size};
}

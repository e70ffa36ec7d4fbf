#include "tests/fuzz/engine/mutate.h"

#include <string.h>

enum { MOST_FIELDS = 512, MOST_VARINT_BYTES = 10, HEADING_BYTES = 2 * MOST_VARINT_BYTES, MOST_GROWTH_BYTES = 300 };

/* Offsets in a message. */
typedef struct {
    uint32_t number;
    size_t start, value, end;
} WireField;

static bool read_varint(const Mutant *message, size_t *at, uint64_t *value)
{
    *value = 0;
    for (uint32_t shift = 0; shift < 64 && *at < message->size; shift += 7) {
        uint8_t byte = message->data[(*at)++];
        *value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static size_t write_varint(uint8_t *bytes, uint64_t value)
{
    size_t count = 0;
    for (; value >= 0x80; value >>= 7)
        bytes[count++] = (uint8_t)(value | 0x80);
    bytes[count++] = (uint8_t)value;
    return count;
}

static bool read_field(const Mutant *message, size_t at, WireField *field)
{
    uint64_t tag, length;
    field->start = at;
    if (!read_varint(message, &at, &tag))
        return false;
    field->number = (uint32_t)(tag >> 3);
    field->value = at;
    if (tag % 8 == PROTOBUF_C_WIRE_TYPE_32BIT || tag % 8 == PROTOBUF_C_WIRE_TYPE_64BIT)
        length = tag % 8 == PROTOBUF_C_WIRE_TYPE_32BIT ? 4 : 8;
    else if (!read_varint(message, &at, &length))
        return false;
    else if (tag % 8 == PROTOBUF_C_WIRE_TYPE_VARINT)
        length = 0;
    else
        field->value = at;
    field->end = at + length;
    return length <= message->size - at;
}

static ProtobufCWireType wire_type_of(ProtobufCType type)
{
    if (type == PROTOBUF_C_TYPE_STRING || type == PROTOBUF_C_TYPE_BYTES || type == PROTOBUF_C_TYPE_MESSAGE)
        return PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
    if (type == PROTOBUF_C_TYPE_FLOAT || type == PROTOBUF_C_TYPE_FIXED32)
        return PROTOBUF_C_WIRE_TYPE_32BIT;
    return type == PROTOBUF_C_TYPE_DOUBLE || type == PROTOBUF_C_TYPE_FIXED64 ? PROTOBUF_C_WIRE_TYPE_64BIT
                                                                             : PROTOBUF_C_WIRE_TYPE_VARINT;
}

/* In place of the one at `at`, if there is one. */
static void change_number(Mutant *value, size_t at, ProtobufCWireType wire_type, Random *random)
{
    uint8_t bytes[MOST_VARINT_BYTES];
    uint64_t old, number = draw_integer(random);
    size_t end = at, size = wire_type == PROTOBUF_C_WIRE_TYPE_32BIT ? 4 : 8;
    if (wire_type == PROTOBUF_C_WIRE_TYPE_VARINT) {
        if (read_varint(value, &end, &old) && random_below(random, 3) == 0)
            number = old + random_below(random, 5) - 2;
        size = write_varint(bytes, number);
    } else {
        if (size == 4 || random_below(random, 4) == 0)
            number = draw_float_bits(random);
        memcpy(bytes, &number, size);
        end = at + size < value->size ? at + size : value->size;
    }
    mutant_splice(value, at, end - at, (Bytes){bytes, size});
}

static void change_packed(Mutant *value, ProtobufCWireType wire_type, Random *random)
{
    size_t at = random_below(random, (uint32_t)value->size + 1);
    if (wire_type != PROTOBUF_C_WIRE_TYPE_VARINT)
        at -= at % (wire_type == PROTOBUF_C_WIRE_TYPE_32BIT ? 4 : 8);
    while (wire_type == PROTOBUF_C_WIRE_TYPE_VARINT && at > 0 && value->data[at - 1] >= 0x80)
        at--;
    if (random_below(random, 8) == 0)
        value->size = at;
    else
        change_number(value, at, wire_type, random);
}

static bool is_packed(const ProtobufCFieldDescriptor *field)
{
    return field->label == PROTOBUF_C_LABEL_REPEATED &&
           wire_type_of(field->type) != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
}

static void change_value(Mutant *value, const ProtobufCFieldDescriptor *field, Random *random)
{
    ProtobufCWireType wire_type = wire_type_of(field->type);
    if (field->type == PROTOBUF_C_TYPE_MESSAGE) {
        for (uint32_t count = value->size > 0 ? 1 : 1 + random_below(random, 4); count > 0; count--)
            mutate_message(value, field->descriptor, random);
    } else if (is_packed(field)) {
        change_packed(value, wire_type, random);
    } else if (wire_type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED) {
        change_number(value, 0, wire_type, random);
    } else if (field->type == PROTOBUF_C_TYPE_BYTES && value->size > 0 && random_below(random, 2) == 0) {
        mutate_word(value, random);
    } else {
        value->size = LLVMFuzzerMutate(value->data, value->size, value->room);
    }
}

/* One with no bytes is added. */
static void change_field(Mutant *message, const WireField *old, const ProtobufCFieldDescriptor *field, Random *random)
{
    size_t size = old->end - old->value;
    uint8_t *block = memory_alloc(HEADING_BYTES + size + MOST_GROWTH_BYTES, 1);
    Mutant value = {block + HEADING_BYTES, size, size + MOST_GROWTH_BYTES};
    memcpy(value.data, message->data + old->value, size);
    change_value(&value, field, random);

    ProtobufCWireType wire_type = is_packed(field) ? PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED : wire_type_of(field->type);
    uint8_t heading[HEADING_BYTES];
    size_t heading_bytes = write_varint(heading, field->id << 3 | wire_type);
    if (wire_type == PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED)
        heading_bytes += write_varint(heading + heading_bytes, value.size);
    memcpy(value.data - heading_bytes, heading, heading_bytes);
    mutant_splice(message, old->start, old->end - old->start,
                  (Bytes){value.data - heading_bytes, heading_bytes + value.size});
    free(block);
}

void mutate_message(Mutant *mutant, const ProtobufCMessageDescriptor *type, Random *random)
{
    WireField fields[MOST_FIELDS];
    uint32_t count = 0;
    for (size_t at = 0; count < MOST_FIELDS && read_field(mutant, at, &fields[count]);)
        at = fields[count++].end;

    const WireField *old = count > 0 ? &fields[random_below(random, count)] : NULL;
    const ProtobufCFieldDescriptor *field = old ? protobuf_c_message_descriptor_get_field(type, old->number) : NULL;
    size_t gap = count > 0 ? fields[random_below(random, count)].end : 0;
    uint32_t roll = random_below(random, 16);
    if (type->n_fields > 0 && (!old || roll < 3))
        change_field(mutant, &(WireField){0, gap, gap, gap}, &type->fields[random_below(random, type->n_fields)],
                     random);
    else if (old && (!field || roll == 3))
        mutant_splice(mutant, old->start, old->end - old->start, (Bytes){0});
    else if (old && roll == 4)
        mutant_splice(mutant, gap, 0, (Bytes){mutant->data + old->start, old->end - old->start});
    else if (old)
        change_field(mutant, old, field, random);
}

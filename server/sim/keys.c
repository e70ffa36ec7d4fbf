#include "server/sim/keys.h"

#include "config/replicated.h"

#include <float.h>
#include <string.h>

#define FULL_METER 100.0

_Static_assert(MAX_REPLICATED_VALUES == (int)NPCD_MAX_KEY_VALUES, "content is held to the wire's limit");

static NpcdKeyType wire_type(const Key *key)
{
    switch (key->initial.type) {
    case VALUE_INTEGER:
        return key->is_flag ? NPCD_KEY_BOOL : NPCD_KEY_INTEGER;
    case VALUE_REAL:
        return key->is_sensed ? NPCD_KEY_METER : NPCD_KEY_NUMBER;
    case VALUE_ENTITY:
        return NPCD_KEY_ENTITY;
    case VALUE_POSITION:
        return NPCD_KEY_POSITION;
    default:
        return NPCD_KEY_TEXT;
    }
}

void replicated_keys_list(ReplicatedKeys *keys, const Content *content, Dictionary *dictionary)
{
    const Schema *schema = &content->ai.schema;
    Names names = {0};
    for (const Key *key = schema->keys; key < schema->keys + schema->count; key++) {
        if (key->is_replicated)
            ARRAY_PUSH(&names, key->name);
    }
    dictionary_update(dictionary, names.items, names.count);

    replicated_keys_release(keys);
    for (uint32_t i = 0; i < names.count; i++) {
        const Key *key = schema_find(schema, names.items[i]);
        NpcdKeyType type = wire_type(key);
        assert(npcd_key_room(type) == replicated_room(key));
        uint32_t heading = (uint32_t)dictionary->numbers[i] * NPCD_KEY_TYPE_COUNT + type;
        ARRAY_PUSH(&keys->of[key->scope], ((ReplicatedKey){key, type, heading}));
    }
    free(names.items);
}

void replicated_keys_release(ReplicatedKeys *keys)
{
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        free(keys->of[scope].items);
    *keys = (ReplicatedKeys){0};
}

static void append(NpcdKeys *out, uint32_t value)
{
    assert(out->count < NPCD_MAX_KEY_VALUES);
    out->values[out->count++] = value;
}

static void append_real(NpcdKeys *out, float real)
{
    uint32_t bits;
    memcpy(&bits, &real, sizeof bits);
    append(out, bits);
}

static void append_text(NpcdKeys *out, Text text)
{
    append(out, text.length);
    for (uint32_t i = 0; i < text.length; i++) {
        if (i % 4 == 0)
            append(out, 0);
        out->values[out->count - 1] |= (uint32_t)(uint8_t)text.start[i] << (8 * (i % 4));
    }
}

static double clamped(double value, double low, double high)
{
    return value > high ? high : value > low ? value : low;
}

/* Brains act on a meter's being empty or full, so only then does it look so. */
static uint32_t quantise_meter(double level)
{
    return (uint32_t)(level >= FULL_METER ? FULL_METER : clamped(level + 0.5, 1.0, FULL_METER - 1.0));
}

static bool is_blank(Value value)
{
    switch (value.type) {
    case VALUE_INTEGER:
        return value.integer == 0;
    case VALUE_REAL:
        return value.real == 0.0;
    case VALUE_ENTITY:
        return entity_id_is_nobody(value.entity);
    case VALUE_POSITION:
        return position_is_nowhere(value.position);
    case VALUE_TEXT:
        return value.text.length == 0;
    default:
        return true;
    }
}

static void append_value(NpcdKeys *out, NpcdKeyType type, Value value)
{
    switch (type) {
    case NPCD_KEY_INTEGER:
        append(out, (uint32_t)(int32_t)clamped(value_number(value), INT32_MIN, INT32_MAX));
        break;
    case NPCD_KEY_NUMBER:
        append_real(out, (float)clamped(value_number(value), (double)-FLT_MAX, (double)FLT_MAX));
        break;
    case NPCD_KEY_METER:
        append(out, quantise_meter(value_number(value)));
        break;
    case NPCD_KEY_ENTITY:
        append(out, value.entity.slot);
        append(out, value.entity.generation);
        break;
    case NPCD_KEY_POSITION:
        append_real(out, value.position.x);
        append_real(out, value.position.y);
        append_real(out, value.position.z);
        break;
    case NPCD_KEY_TEXT:
        append_text(out, value.text);
        break;
    default:
        break;
    }
}

void replicated_keys_write(const ReplicatedKeys *keys, Scope scope, const uint8_t *board, NpcdKeys *out)
{
    for (uint32_t i = 0; i < keys->of[scope].count; i++) {
        const ReplicatedKey *replicated = &keys->of[scope].items[i];
        Value value = entry_value(board_read(board, replicated->key));
        if (is_blank(value))
            continue;
        append(out, replicated->heading);
        append_value(out, replicated->type, value);
    }
}

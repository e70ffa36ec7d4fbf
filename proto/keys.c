#include "proto/keys.h"

#include <string.h>

uint32_t npcd_key_room(NpcdKeyType type)
{
    static const uint32_t ROOM[NPCD_KEY_TYPE_COUNT] = {
        [NPCD_KEY_BOOL] = 1,
        [NPCD_KEY_INTEGER] = 2,
        [NPCD_KEY_NUMBER] = 2,
        [NPCD_KEY_METER] = 2,
        [NPCD_KEY_ENTITY] = 3,
        [NPCD_KEY_POSITION] = 4,
        [NPCD_KEY_TEXT] = 2 + (NPCD_MAX_KEY_TEXT_BYTES + 3) / 4,
    };
    return ROOM[type];
}

bool npcd_keys_are_equal(const NpcdKeys *one, const NpcdKeys *other)
{
    return one->count == other->count && memcmp(one->values, other->values, one->count * sizeof *one->values) == 0;
}

static void read_value(NpcdKey *key, const uint32_t *values)
{
    float real;
    switch (key->type) {
    case NPCD_KEY_BOOL:
        key->number = 1.0;
        break;
    case NPCD_KEY_INTEGER:
    case NPCD_KEY_METER:
        key->number = (int32_t)values[0];
        break;
    case NPCD_KEY_NUMBER:
        memcpy(&real, values, sizeof real);
        key->number = (double)real;
        break;
    case NPCD_KEY_ENTITY:
        key->entity = (NpcdId){values[0], values[1]};
        break;
    case NPCD_KEY_POSITION:
        memcpy(key->position, values, sizeof key->position);
        break;
    case NPCD_KEY_TEXT:
        for (uint32_t i = 0; i < values[0]; i++)
            key->text[i] = (char)(values[1 + i / 4] >> (8 * (i % 4)));
        break;
    default:
        break;
    }
}

bool npcd_keys_next(const NpcdKeys *keys, uint32_t *cursor, NpcdKey *key)
{
    if (*cursor >= keys->count)
        return false;
    const uint32_t *heading = &keys->values[*cursor];
    uint32_t left = keys->count - *cursor;
    NpcdKeyType type = *heading % NPCD_KEY_TYPE_COUNT;
    uint32_t length = npcd_key_room(type);
    if (type == NPCD_KEY_TEXT)
        length = left >= 2 && heading[1] <= NPCD_MAX_KEY_TEXT_BYTES ? 2 + (heading[1] + 3) / 4 : 0;
    if (length == 0 || length > left)
        return false;

    *key = (NpcdKey){.name = *heading / NPCD_KEY_TYPE_COUNT, .type = type};
    read_value(key, heading + 1);
    *cursor += length;
    return true;
}

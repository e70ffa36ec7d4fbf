#include "server/sim/published_json.h"

#include "server/sim/json_values.h"

/* NULL for text that is not UTF-8, which leaves the key out. */
static json_t *describe_key(const NpcdKey *key)
{
    switch (key->type) {
    case NPCD_KEY_BOOL:
        return json_true();
    case NPCD_KEY_NUMBER:
        return json_of_real(key->number);
    case NPCD_KEY_ENTITY:
        return json_of_id((EntityId){key->entity.slot, key->entity.generation});
    case NPCD_KEY_POSITION:
        return json_of_point((Vec3){key->position[0], key->position[1], key->position[2]});
    case NPCD_KEY_TEXT:
        return json_string(key->text);
    default:
        return json_integer((json_int_t)key->number);
    }
}

json_t *published_describe_keys(const Published *published, const NpcdKeys *keys)
{
    const Names *names = &published->names[NPCD_KEY_NAMES].names;
    json_t *described = json_object();
    NpcdKey key;
    for (uint32_t cursor = 0; npcd_keys_next(keys, &cursor, &key);)
        json_object_set_new(described, names->items[key.name], describe_key(&key));
    return described;
}

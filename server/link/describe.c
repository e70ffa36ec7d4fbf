/* The published copy of an entity, with names in place of numbers and metres in place of steps. */
#include "server/link/internal.h"
#include "world/core/angle.h"
#include "world/core/utf8.h"

#include <string.h>

#define MOTION_GROUPS                                                                                          \
    (NPCD_GROUP_BIT(NPCD_GROUP_MOTION) | NPCD_GROUP_BIT(NPCD_GROUP_FACING) | NPCD_GROUP_BIT(NPCD_GROUP_GAIT) | \
     NPCD_GROUP_BIT(NPCD_GROUP_LOOK) | NPCD_GROUP_BIT(NPCD_GROUP_LINK))
#define IDENTITY_GROUPS NPCD_GROUP_BIT(NPCD_GROUP_IDENTITY)

_Static_assert(NPCD_GROUP_COUNT == 12, "the game is told all that a client is, so a new group needs a place here");

void link_make_presentable(char *text)
{
    utf8_copy(text, strlen(text) + 1, text);
}

Npcd__Link__Vec3 *link_describe_point(Npcd__Link__Vec3 *message, Vec3 point)
{
    *message = (Npcd__Link__Vec3)NPCD__LINK__VEC3__INIT;
    message->x = point.x;
    message->y = point.y;
    message->z = point.z;
    return message;
}

Npcd__Link__Id *link_describe_id(Npcd__Link__Id *message, const Sim *sim, EntityId id)
{
    if (entity_id_is_nobody(id))
        return NULL;
    *message = (Npcd__Link__Id)NPCD__LINK__ID__INIT;
    message->game = alias_of(&sim->game_link->aliases.entities, id);
    message->npcd = entity_public_id(id);
    return message;
}

char *link_item_name(const Published *published, uint32_t item)
{
    return item != 0 ? link_name(published, NPCD_ITEM_NAMES, item - 1) : (char *)protobuf_c_empty_string;
}

Npcd__Link__Key *link_describe_value(KeyMessage *message, const Sim *sim, const char *name, Value value)
{
    Npcd__Link__Key *key = &message->key;
    *key = (Npcd__Link__Key)NPCD__LINK__KEY__INIT;
    key->name = (char *)name;
    if (value.type == VALUE_INTEGER) {
        key->value_case = NPCD__LINK__KEY__VALUE_INTEGER;
        key->integer = value.integer;
    } else if (value.type == VALUE_REAL) {
        key->value_case = NPCD__LINK__KEY__VALUE_NUMBER;
        key->number = value.real;
    } else if (value.type == VALUE_TEXT) {
        memmove(message->text.bytes, value.text.start, value.text.length);
        message->text.bytes[value.text.length] = '\0';
        link_make_presentable(message->text.bytes);
        key->value_case = NPCD__LINK__KEY__VALUE_TEXT;
        key->text = message->text.bytes;
    } else if (value.type == VALUE_ENTITY) {
        message->entity = (Npcd__Link__Id)NPCD__LINK__ID__INIT;
        link_describe_id(&message->entity, sim, value.entity);
        key->value_case = NPCD__LINK__KEY__VALUE_ENTITY;
        key->entity = &message->entity;
    } else if (value.type == VALUE_POSITION && !position_is_nowhere(value.position)) {
        key->value_case = NPCD__LINK__KEY__VALUE_POSITION;
        key->position = link_describe_point(&message->position, value.position);
    }
    return key;
}

static Value value_of_key(const NpcdKey *key)
{
    switch (key->type) {
    case NPCD_KEY_INTEGER:
        return value_integer((int64_t)key->number);
    case NPCD_KEY_ENTITY:
        return value_entity((EntityId){key->entity.slot, key->entity.generation});
    case NPCD_KEY_POSITION:
        return value_position((Vec3){key->position[0], key->position[1], key->position[2]});
    case NPCD_KEY_TEXT:
        return value_text(key->text);
    default:
        return value_real(key->number);
    }
}

typedef struct {
    KeyMessage items[NPCD_MAX_KEY_VALUES];
    Npcd__Link__Key *pointers[NPCD_MAX_KEY_VALUES];
} KeyMessages;

/* Returns how many there are. */
static size_t describe_keys(KeyMessages *messages, const Sim *sim, const NpcdKeys *keys)
{
    size_t count = 0;
    NpcdKey key;
    for (uint32_t cursor = 0; npcd_keys_next(keys, &cursor, &key); count++) {
        const char *name = link_name(&sim->published, NPCD_KEY_NAMES, key.name);
        Npcd__Link__Key *message = link_describe_value(&messages->items[count], sim, name, value_of_key(&key));
        if (key.type == NPCD_KEY_BOOL) {
            message->value_case = NPCD__LINK__KEY__VALUE_FLAG;
            message->flag = true;
        }
        messages->pointers[count] = message;
    }
    return count;
}

void link_tell_world_keys(LinkServer *link)
{
    KeyMessages keys;
    Npcd__Link__Keys message = NPCD__LINK__KEYS__INIT;
    message.n_keys = describe_keys(&keys, link->sim, &link->sim->published.world_keys);
    message.keys = keys.pointers;
    frame_add_to_update(&link->frame, offsetof(Npcd__Link__Update, world_keys), &message.base);
}

/* From its low 32 bits. */
static Tick past_tick(const Published *published, uint32_t low_bits)
{
    return published->tick - ((uint32_t)published->tick - low_bits);
}

static Vec3 from_centimetres(const int32_t values[3])
{
    return (Vec3){(float)values[0] * 0.01f, (float)values[1] * 0.01f, (float)values[2] * 0.01f};
}

typedef struct {
    Npcd__Link__Motion motion;
    Npcd__Link__Vec3 position, velocity;
} MotionMessage;

static Npcd__Link__Motion *describe_motion(MotionMessage *message, const Published *published, const NpcdEntity *entity)
{
    Npcd__Link__Motion *motion = &message->motion;
    *motion = (Npcd__Link__Motion)NPCD__LINK__MOTION__INIT;
    motion->position = link_describe_point(&message->position, from_centimetres(entity->motion.position_cm));
    motion->velocity = link_describe_point(&message->velocity, from_centimetres(entity->motion.velocity_cm_s));
    motion->tick = past_tick(published, entity->motion.tick);
    motion->yaw = angle_wrap(npcd_yaw_from_facing(entity->facing));
    motion->head_turn = angle_wrap(npcd_yaw_from_facing(entity->head_turn));
    motion->gait = (Npcd__Link__Gait)entity->gait;
    motion->crossing = (Npcd__Link__Motion__Crossing)entity->link;
    return motion;
}

typedef struct {
    Npcd__Link__Status status;
    Npcd__Link__Action action;
    Npcd__Link__Id target, action_target;
    KeyMessages keys;
} StatusMessage;

static Npcd__Link__Action *describe_action(StatusMessage *message, const Sim *sim, const NpcdAction *done)
{
    Npcd__Link__Action *action = &message->action;
    *action = (Npcd__Link__Action)NPCD__LINK__ACTION__INIT;
    action->name = link_name(&sim->published, NPCD_ACTION_NAMES, done->name);
    action->began = past_tick(&sim->published, done->tick);
    action->ticks = done->ticks;
    action->repeats = done->repeats;
    action->outcome = (Npcd__Link__Action__Outcome)done->outcome;
    action->item = link_item_name(&sim->published, done->item);
    action->target =
        link_describe_id(&message->action_target, sim, (EntityId){done->target.slot, done->target.generation});
    return action;
}

static Npcd__Link__Status *describe_status(StatusMessage *message, const Sim *sim, const NpcdEntity *entity)
{
    const Published *published = &sim->published;
    Npcd__Link__Status *status = &message->status;
    *status = (Npcd__Link__Status)NPCD__LINK__STATUS__INIT;
    status->state = link_name(published, NPCD_STATE_NAMES, entity->state);
    status->health = entity->health;
    status->max_health = entity->max_health;
    status->target =
        link_describe_id(&message->target, sim, (EntityId){entity->target.slot, entity->target.generation});
    status->action = entity->action.name != 0 ? describe_action(message, sim, &entity->action) : NULL;
    status->wielded = link_item_name(published, entity->wielded);
    status->n_keys = describe_keys(&message->keys, sim, &published->keys[entity->slot]);
    status->keys = message->keys.pointers;
    return status;
}

void link_tell_entity(LinkServer *link, uint32_t slot, uint32_t groups)
{
    const Sim *sim = link->sim;
    const NpcdEntity *entity = &sim->published.entities[slot];
    if (sim->world->entities.is_mirrored[slot])
        groups &= ~MOTION_GROUPS;
    if (groups == 0)
        return;

    Npcd__Link__Id id;
    Npcd__Link__Identity identity = NPCD__LINK__IDENTITY__INIT;
    MotionMessage motion;
    StatusMessage status;
    Npcd__Link__Entity message = NPCD__LINK__ENTITY__INIT;
    message.id = link_describe_id(&id, sim, (EntityId){slot, entity->generation});
    if (groups & IDENTITY_GROUPS) {
        identity.archetype = link_name(&sim->published, NPCD_ARCHETYPE_NAMES, entity->archetype);
        identity.is_player = sim->published.kind[slot] == ENTITY_PLAYER;
        message.identity = &identity;
    }
    if (groups & MOTION_GROUPS)
        message.motion = describe_motion(&motion, &sim->published, entity);
    if (groups & ~MOTION_GROUPS)
        message.status = describe_status(&status, sim, entity);
    frame_add_to_update(&link->frame, offsetof(Npcd__Link__Update, entities), &message.base);
}

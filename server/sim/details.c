#include "server/sim/details.h"

#include "world/combat/health.h"

#include <string.h>

#define PLAIN_GROUPS                                                                                               \
    (NPCD_GROUP_BIT(NPCD_GROUP_IDENTITY) | NPCD_GROUP_BIT(NPCD_GROUP_MOTION) | NPCD_GROUP_BIT(NPCD_GROUP_FACING) | \
     NPCD_GROUP_BIT(NPCD_GROUP_STATE) | NPCD_GROUP_BIT(NPCD_GROUP_GAIT))

enum { LOOK_TOLERANCE_STEPS = 2 };

_Static_assert(NPCD_OUTCOME_PENDING == (int)ACTION_PENDING && NPCD_OUTCOME_DONE == (int)ACTION_DONE &&
                   NPCD_OUTCOME_HIT == (int)ACTION_HIT && NPCD_OUTCOME_MISSED == (int)ACTION_MISSED &&
                   NPCD_OUTCOME_FAILED == (int)ACTION_FAILED && NPCD_OUTCOME_INTERRUPTED == (int)ACTION_INTERRUPTED,
               "the wire numbers outcomes as the world does");

bool details_suit_archetype(const Published *published, const Content *content, uint16_t archetype)
{
    if (content->bodies.items[archetype].fighter.max_health > 0.0f || content->brains.items[archetype].senses)
        return true;

    /* Without senses its meters stay empty. */
    const ReplicatedKeys *keys = &published->replicated;
    for (uint32_t i = 0; i < keys->of[SCOPE_AGENT].count; i++) {
        if (keys->of[SCOPE_AGENT].items[i].type != NPCD_KEY_METER)
            return true;
    }
    return keys->of[SCOPE_SQUAD].count > 0;
}

static NpcdLink link_of(const World *world, uint32_t slot)
{
    static const NpcdLink WIRE_LINKS[] = {[LINK_JUMP] = NPCD_JUMP,
                                          [LINK_LADDER] = NPCD_LADDER,
                                          [LINK_DROP] = NPCD_DROP,
                                          [LINK_LIFT] = NPCD_LIFT,
                                          [LINK_TELEPORT] = NPCD_TELEPORT};
    const Place *crossing = world_link_of(world, slot);
    return crossing ? WIRE_LINKS[crossing->link.kind] : NPCD_ON_FOOT;
}

static void describe_look(NpcdEntity *entity, const World *world)
{
    uint32_t actual = npcd_facing_from_yaw(world->poses.head_turn[entity->slot]);
    if (actual == 0 || npcd_steps_between(actual, entity->head_turn) >= LOOK_TOLERANCE_STEPS)
        entity->head_turn = actual;
}

/* Rounded up, so that only the dead have none. */
static void describe_health(NpcdEntity *entity, const World *world)
{
    entity->max_health = (uint32_t)ceilf(world_fighter(world, entity->slot)->max_health);
    entity->health = (uint32_t)ceilf(max_f32(health_of(world, entity->slot), 0.0f));
}

static NpcdAction describe_action(const Published *published, const Actions *actions, uint32_t slot)
{
    if (actions->name[slot] == 0)
        return (NpcdAction){0};
    return (NpcdAction){
        .name = published->names[NPCD_ACTION_NAMES].numbers[actions->name[slot]],
        .tick = (uint32_t)actions->began[slot],
        .ticks = actions->duration_ticks[slot],
        .repeats = actions->repeats[slot],
        .outcome = actions->outcome[slot],
        .item = published_item(published, actions->item[slot]),
        .target = published_id(actions->target[slot]),
    };
}

static void describe_keys(NpcdKeys *keys, const Published *published, const Ai *ai, uint32_t slot)
{
    keys->count = 0;
    replicated_keys_write(&published->replicated, SCOPE_AGENT, ai_memory(ai, slot), keys);
    replicated_keys_write(&published->replicated, SCOPE_SQUAD, ai_squad_board(ai, ai->brains.squad[slot]), keys);
}

static bool are_equal(NpcdValues one, NpcdValues other)
{
    return one.count == other.count && memcmp(one.items, other.items, one.count * sizeof(uint32_t)) == 0;
}

static void publish_details(Published *published, const World *world, const Ai *ai, uint32_t slot)
{
    NpcdEntity *entity = &published->entities[slot];
    NpcdKeys *keys = &published->keys[slot];
    NpcdEntity now = *entity;
    NpcdKeys keys_now;
    describe_look(&now, world);
    describe_keys(&keys_now, published, ai, slot);
    describe_health(&now, world);
    now.link = link_of(world, slot);
    now.target = published_id(ai_target(ai, slot));
    now.action = describe_action(published, &world->combat.actions, slot);
    now.wielded = published_item(published, world->combat.fighters.wielded[slot]);

    if (memcmp(&now, entity, sizeof now) == 0 && npcd_keys_are_equal(&keys_now, keys))
        return;
    for (NpcdGroup group = 0; group < NPCD_GROUP_COUNT; group++) {
        NpcdValues values = npcd_group_values(group, &now, &keys_now);
        if (are_equal(values, npcd_group_values(group, entity, keys)))
            continue;
        npcd_group_store(group, values, entity, keys);
        published_mark_changed(published, slot, group);
    }
    published->has_details[slot] = (npcd_groups_in_use(entity, keys) & ~PLAIN_GROUPS) != 0;
}

/* Whatever can make a detail other than 0 must be among these, or else follow from the archetype. */
void details_publish(Published *published, const World *world, const Ai *ai, Chunk slots)
{
    const bool *has_details = published->has_details;
    const bool *archetype_has_details = published->archetype_has_details;
    const uint16_t *archetype = world->entities.archetype;
    const uint16_t *link = world->movers.link;
    const uint16_t *action = world->combat.actions.name;
    const uint16_t *wielded = world->combat.fighters.wielded;
    const float *head_turn = world->poses.head_turn;
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        int any =
            has_details[slot] | archetype_has_details[archetype[slot]] | link[slot] | action[slot] | wielded[slot];
        if ((any != 0 || head_turn[slot] != 0.0f) && published->kind[slot] != ENTITY_NONE)
            publish_details(published, world, ai, slot);
    }
}

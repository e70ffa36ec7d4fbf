#include "server/sim/notices.h"

#include "server/sim/avatars.h"

#include <string.h>

_Static_assert(NPCD_MAX_STACKS == (int)MAX_STACKS, "a client is told all that its avatar carries");
_Static_assert(NPCD_MAX_LABEL_BYTES == (int)MAX_HAPPENING_LABEL_BYTES &&
                   NPCD_MAX_TEXT_BYTES == (int)MAX_HAPPENING_TEXT_BYTES,
               "the words of an event fit the wire");

/* Clients are not told of a kind that has no row. */
static const NpcdEventKind EVENT_KINDS[HAPPENING_KIND_COUNT] = {
    [HAPPENED_NOISE] = NPCD_NOISE,   [HAPPENED_HIT] = NPCD_HIT,         [HAPPENED_DEATH] = NPCD_DEATH,
    [HAPPENED_BARK] = NPCD_BARK,     [HAPPENED_MISS] = NPCD_MISS,       [HAPPENED_THROW] = NPCD_THROWN,
    [HAPPENED_SPEECH] = NPCD_SPEECH, [HAPPENED_GAME] = NPCD_GAME_EVENT,
};

static uint32_t event_name(const Published *published, const Happening *happening)
{
    if (happening->kind == HAPPENED_BARK)
        return published->names[NPCD_LINE_NAMES].numbers[happening->name];
    return 0;
}

static void publish_events(Published *published, const Happenings *happenings)
{
    PublishedEvents *events = &published->events;
    assert(happenings->count <= events->capacity);
    events->count = 0;
    for (const Happening *it = happenings->items; it < happenings->items + happenings->count; it++) {
        if (EVENT_KINDS[it->kind] == 0)
            continue;
        events->words[events->count] = (EventWords){it->label ? it->label : "", it->text ? it->text : ""};
        events->items[events->count++] = (NpcdEvent){
            .tick = published->tick,
            .kind = EVENT_KINDS[it->kind],
            .name = event_name(published, it),
            .actor = published_id(it->actor),
            .subject = published_id(it->subject),
            .position = {it->position.x, it->position.y, it->position.z},
            .amount = it->amount,
        };
    }
}

static NpcdStack describe_stack(const Published *published, const World *world, const Stack *stack)
{
    const Item *item = &world->def.combat.items[stack->item - 1];
    NpcdStack described = {.item = published_item(published, stack->item), .count = stack->count};
    if (item->is_weapon) {
        described.magazine = item->weapon.magazine;
        described.loaded = item->weapon.magazine - min_u32(stack->spent, item->weapon.magazine);
        described.range = item->weapon.range_m;
    }
    return described;
}

static bool is_same_stack(const NpcdStack *one, const NpcdStack *other)
{
    return one->item == other->item && one->count == other->count && one->loaded == other->loaded &&
           one->magazine == other->magazine && one->range == other->range;
}

/* True if its body has changed, as by a reload. */
static bool publish_pose(PublishedPlayer *player, const World *world, uint32_t slot)
{
    Vec3 position = world->entities.position[slot];
    Vec2 velocity = world->entities.velocity[slot];
    memcpy(player->pose, (float[]){position.x, position.y, position.z, velocity.x, velocity.z}, sizeof player->pose);
    player->is_held = avatar_is_held(world, slot);

    NpcdBody body = avatar_body(world, slot);
    bool has_changed = !bytes_are_equal((Bytes){(const uint8_t *)&body, sizeof body},
                                        (Bytes){(const uint8_t *)&player->body, sizeof body});
    player->body = body;
    return has_changed;
}

static void publish_player(Published *published, PublishedPlayer *player, const World *world, EntityId avatar)
{
    bool has_changed = !entity_id_equal(player->avatar, avatar);
    uint32_t count = 0;
    if (entities_exists(&world->entities, avatar)) {
        has_changed |= publish_pose(player, world, avatar.slot);
        const Stack *stacks = world->combat.fighters.stacks[avatar.slot];
        for (; count < MAX_STACKS && stacks[count].item != 0; count++) {
            NpcdStack stack = describe_stack(published, world, &stacks[count]);
            has_changed |= !is_same_stack(&stack, &player->stacks[count]);
            player->stacks[count] = stack;
        }
    }
    if (has_changed || count != player->stack_count)
        player->changed = published->tick;
    player->avatar = avatar;
    player->stack_count = count;
}

static void publish_world_keys(Published *published, const Ai *ai)
{
    NpcdKeys keys = {0};
    replicated_keys_write(&published->replicated, SCOPE_WORLD, ai->world.board, &keys);
    if (!npcd_keys_are_equal(&keys, &published->world_keys)) {
        published->world_keys = keys;
        published->world_keys_changed = published->tick;
    }
}

void notices_publish(Published *published, const World *world, const Ai *ai, const EntityId *avatars,
                     uint32_t player_count)
{
    publish_events(published, &world->happenings);
    for (uint32_t number = 0; number < player_count; number++)
        publish_player(published, &published->players[number], world, avatars[number]);
    publish_world_keys(published, ai);
}

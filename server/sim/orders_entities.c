/* The orders that make, move and change entities. */
#include "server/sim/edits.h"
#include "server/sim/orders.h"
#include "server/sim/rules.h"
#include "world/change/footing.h"
#include "world/change/outside.h"
#include "world/combat/health.h"
#include "world/core/utf8.h"

#include <string.h>

#define FASTEST_M_S 1000.0f
#define TELEPORT_REACH_M 5.0f
#define LARGEST_AMOUNT 1e9f
#define LONGEST_STUN_S 3600.0f

static bool check_game_id(const OrderCall *call, uint64_t game_id)
{
    return game_id != 0 || problem_set(call->problem, "game_id is missing; it cannot be 0");
}

static bool add_mirrored(const OrderCall *call, const Npcd__Link__Mirror *order, Vec3 position, EntityId *id)
{
    Sim *sim = call->sim;
    const Content *content = sim->content;
    uint32_t *count = sim->game_link->session.mirrored_count;
    uint16_t archetype;
    if (!order_read_archetype(content, order->archetype, &archetype, call->problem))
        return false;
    if (!game_link_can_mirror(content, archetype))
        return problem_set(call->problem, "'%s' has a brain or senses, so it is npcd's to move; spawn it instead",
                           order->archetype);
    if (*count >= content->settings.max_mirrored && game_link_count_mirrored(sim) >= content->settings.max_mirrored)
        return problem_set(call->problem, "%u are mirrored already; remove some, or raise max_mirrored", *count);

    NavPoint place = footing_nearest(call->world, content->bodies.items[archetype].size, position);
    place.position = position;
    *id = world_spawn(call->world, ENTITY_PLAYER, archetype, place, 0.0f);
    assert(!entity_id_is_nobody(*id) && "the world has room for max_mirrored");
    ai_attach(sim->ai, call->world, *id, 0);
    aliases_name_entity(&sim->game_link->aliases, *id, order->game_id);
    table_use_row(&sim->game_link->mirrors.table, id->slot);
    ++*count;
    return true;
}

static bool read_pose(const OrderCall *call, const Npcd__Link__Mirror *order, MirroredPose *pose)
{
    *pose = (MirroredPose){.yaw = order->yaw, .gait = (Gait)order->gait};
    if (order->velocity)
        pose->velocity = (Vec2){order->velocity->x, order->velocity->z};
    return order_read_point(call, order->position, "position", &pose->position) && order_check_yaw(call, order->yaw) &&
           order_check_number(call, vec2_length(pose->velocity), "its speed", 0.0f, FASTEST_M_S) &&
           ((uint32_t)order->gait < GAIT_COUNT || problem_set(call->problem, "gait must be WALK, RUN or CROUCH"));
}

bool order_mirror(const OrderCall *call, const Npcd__Link__Mirror *order)
{
    GameLink *link = call->sim->game_link;
    const Entities *entities = &call->world->entities;
    MirroredPose pose;
    if (!check_game_id(call, order->game_id) || !read_pose(call, order, &pose))
        return false;

    EntityId id = aliases_find_entity(&link->aliases, call->world, order->game_id);
    bool is_new = entity_id_is_nobody(id);
    if (!is_new && !entities->is_mirrored[id.slot])
        return problem_set(call->problem, "that id is an NPC's; teleport it instead");
    if (is_new && !add_mirrored(call, order, pose.position, &id))
        return false;

    /* The game may not have heard of the death yet. */
    if (!entities->is_dead[id.slot])
        outside_mirror(call->world, id.slot, &pose);
    link->mirrors.heard_at[id.slot] = world_tick(call->world);
    if (is_new)
        rules_note_join(call->sim, id, false);
    return true;
}

bool order_spawn(const OrderCall *call, const Npcd__Link__Spawn *order)
{
    Aliases *aliases = &call->sim->game_link->aliases;
    Edit edit = {EDIT_SPAWN, order->archetype, "", .yaw = order->yaw};
    if (!check_game_id(call, order->game_id) || !order_read_point(call, order->position, "position", &edit.at) ||
        !order_check_yaw(call, order->yaw))
        return false;

    EntityId id = aliases_find_entity(aliases, call->world, order->game_id);
    if (!entity_id_is_nobody(id)) {
        if (call->world->entities.is_mirrored[id.slot])
            return problem_set(call->problem, "that id is of one who is mirrored");
        if (!call->world->entities.is_dead[id.slot])
            return true;

        /* The body goes first, since it counts against max_spawned. */
        if (!edit_check_spawn(call->sim, &edit, &(NavPoint){0}, call->problem))
            return false;
        ai_despawn(call->sim->ai, call->world, id);
    }
    if (!edit_make(call->sim, &edit, &id, call->problem))
        return false;
    aliases_name_entity(aliases, id, order->game_id);
    return true;
}

bool order_remove(const OrderCall *call, const Npcd__Link__Id *who)
{
    const Entities *entities = &call->world->entities;
    EntityId id;
    if (!order_read_someone(call, who, "who", &id))
        return false;
    if (entities->kind[id.slot] == ENTITY_PLAYER && !entities->is_mirrored[id.slot])
        return problem_set(call->problem, "that is the avatar of one of npcd's own players; kick them instead");
    if (entities->is_mirrored[id.slot])
        rules_note_leave(call->sim, id);
    ai_despawn(call->sim->ai, call->world, id);
    return true;
}

static bool is_fit_text(const char *text, size_t most_bytes)
{
    return strlen(text) <= most_bytes && utf8_is_valid(text, strlen(text));
}

bool order_command(const OrderCall *call, const Npcd__Link__Command *order)
{
    PlayerCommand command = {order->name, order->text, order_find(call->sim, order->target), .amount = order->amount};
    EntityId id;
    if (!order_read_living(call, order->who, "who", &id) ||
        (order->point && !order_read_point(call, order->point, "point", &command.point)))
        return false;
    if (!call->world->entities.is_mirrored[id.slot])
        return problem_set(call->problem, "who is not mirrored");
    if (!is_fit_text(order->name, NPCD_MAX_LABEL_BYTES) || !is_fit_text(order->text, NPCD_MAX_TEXT_BYTES))
        return problem_set(call->problem, "a command's name has at most %d bytes of UTF-8, and its text %d",
                           NPCD_MAX_LABEL_BYTES, NPCD_MAX_TEXT_BYTES);

    Refusal refusal = rules_try_command(call->sim, id, &command);
    rules_settle(call->sim);
    return refusal == REFUSED_NOT || problem_set(call->problem, "%s", REFUSAL_NAMES[refusal]);
}

bool order_teleport(const OrderCall *call, const Npcd__Link__Teleport *order)
{
    World *world = call->world;
    EntityId id;
    Vec3 point;
    if (!order_read_living(call, order->who, "who", &id) ||
        !order_read_point(call, order->position, "position", &point) || !order_check_yaw(call, order->yaw))
        return false;
    if (!world->entities.is_on_site[id.slot])
        return problem_set(call->problem, "it is off site");
    if (!world_stands_free(world, id.slot) &&
        vec3_distance(footing_nearest(world, world_body(world, id.slot)->size, point).position, point) >
            TELEPORT_REACH_M)
        return problem_set(call->problem, "there is no ground for it within %g m of there", (double)TELEPORT_REACH_M);

    outside_teleport(world, id.slot, point, order->yaw);
    if (order->moves_home)
        call->sim->ai->brains.home[id.slot] = world->entities.position[id.slot];
    return true;
}

static bool read_mortal(const OrderCall *call, const Npcd__Link__Id *given, const char *what, EntityId *id)
{
    if (!order_read_living(call, given, what, id))
        return false;
    if (!call->world->entities.is_on_site[id->slot])
        return problem_set(call->problem, "%s is off site", what);
    return world_fighter(call->world, id->slot)->max_health > 0.0f ||
           problem_set(call->problem, "%s cannot be hurt; give its archetype health", what);
}

/* A blow still lands though the one who struck it has just gone. */
bool order_damage(const OrderCall *call, const Npcd__Link__Damage *order)
{
    EntityId victim;
    if (!read_mortal(call, order->victim, "victim", &victim) ||
        !order_check_number(call, order->amount, "amount", 0.0f, LARGEST_AMOUNT) ||
        !order_check_number(call, order->stun, "stun", 0.0f, LONGEST_STUN_S))
        return false;
    health_damage(call->world, victim, order_find(call->sim, order->attacker), order->amount);
    health_stun(call->world, victim, order->stun);
    return true;
}

bool order_set_health(const OrderCall *call, const Npcd__Link__SetHealth *order)
{
    EntityId id;
    if (!read_mortal(call, order->who, "who", &id) ||
        !order_check_number(call, order->health, "health", -LARGEST_AMOUNT, LARGEST_AMOUNT))
        return false;

    /* The game is told a whole number, and must be able to give that back. */
    float most = ceilf(world_fighter(call->world, id.slot)->max_health);
    if (order->health > most)
        return problem_set(
            call->problem,
            "health %g is above its archetype's %g; send a share of that, or raise the archetype's health",
            (double)order->health, (double)most);
    health_set(call->world, id, order->health, order_find(call->sim, order->killer));
    return true;
}

bool order_set_threat(const OrderCall *call, const Npcd__Link__SetThreat *order)
{
    EntityId id, about;
    if (!order_read_living(call, order->who, "who", &id) || !order_read_living(call, order->about, "about", &about) ||
        !order_check_number(call, order->threat, "threat", 0.0f, LARGEST_AMOUNT))
        return false;
    if (id.slot == about.slot)
        return problem_set(call->problem, "nobody is a threat to themselves");
    return ai_set_threat(call->sim->ai, call->world, id, about, order->threat) ||
           problem_set(call->problem, "who has no senses, so it keeps no threats");
}

static bool report_unknown_faction(const OrderCall *call, const char *name)
{
    Factions factions = call->world->def.factions;
    const char *names[MAX_FACTIONS];
    for (uint32_t i = 0; i < factions.count; i++)
        names[i] = factions.items[i].name;
    return edit_report_unknown_name("faction", name, (NameList){names, factions.count}, call->problem);
}

bool order_set_faction(const OrderCall *call, const Npcd__Link__SetFaction *order)
{
    EntityId id;
    if (!order_read_living(call, order->who, "who", &id))
        return false;
    uint64_t before = world_allegiance(call->world, id.slot)->member_of;
    if (!outside_set_faction(call->world, id.slot, order->faction))
        return report_unknown_faction(call, order->faction);
    if (world_allegiance(call->world, id.slot)->member_of != before)
        ai_take_in_faction(call->sim->ai, call->world, id);
    return true;
}

bool order_set_speed(const OrderCall *call, const Npcd__Link__SetSpeed *order)
{
    EntityId id;
    if (!order_read_living(call, order->who, "who", &id) ||
        !order_check_number(call, order->factor, "factor", LEAST_SPEED_FACTOR, MOST_SPEED_FACTOR))
        return false;
    outside_set_speed(call->world, id.slot, order->factor);
    return true;
}

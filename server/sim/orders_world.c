/* The orders that change the world, its boards, and the terms of the link. */
#include "ai/probe.h"
#include "server/sim/edits.h"
#include "server/sim/orders.h"

#define LONGEST_ATTACK_TIMEOUT_S 3600.0f

_Static_assert(NPCD__LINK__SET_DOOR__STATE__OPEN == DOOR_OPEN + 1 &&
                   NPCD__LINK__SET_DOOR__STATE__CLOSED == DOOR_CLOSED + 1 &&
                   NPCD__LINK__SET_DOOR__STATE__LOCKED == DOOR_LOCKED + 1,
               "the link numbers doors' states as the world does, but from 1");

bool order_noise(const OrderCall *call, const Npcd__Link__Noise *order)
{
    Happening noise = {HAPPENED_NOISE, .amount = order->radius};
    if (!order_read_point(call, order->position, "position", &noise.position) ||
        !order_check_number(call, order->radius, "radius", 0.0f, LOUDEST_M) ||
        !order_read_anyone(call, order->maker, "maker", &noise.actor))
        return false;
    happenings_add(&call->world->happenings, noise);
    return true;
}

bool order_set_key(const OrderCall *call, const Npcd__Link__SetKey *order)
{
    Sim *sim = call->sim;
    EntityId id;
    Value value;
    if (!order->key)
        return problem_set(call->problem, "key is missing");
    if (!order_read_anyone(call, order->who, "who", &id) || !order_read_value(call, order->key, &value))
        return false;

    const Key *key = edit_find_key(sim, id, order->key->name, call->problem);
    if (!key)
        return false;
    if (entity_id_is_nobody(id) && key->scope != SCOPE_WORLD)
        return problem_set(call->problem, "'%s' is not one of the world's keys; say whose it is", key->name);
    Problem cause;
    return probe_write(sim->ai, call->world, id, key, value, &cause) ||
           problem_set(call->problem, "cannot set '%s': %s", key->name, cause.text);
}

bool order_raise(const OrderCall *call, const Npcd__Link__Raise *order)
{
    const Content *content = call->sim->content;
    Happening event = {HAPPENED_EVENT, .name = names_find(&content->events, order->event)};
    if (event.name == NAME_UNKNOWN)
        return edit_report_unknown_name("event", order->event, content->ai.events, call->problem);
    if (!order_read_anyone(call, order->who, "who", &event.subject))
        return false;
    happenings_add(&call->world->happenings, event);
    return true;
}

bool order_set_door(const OrderCall *call, const Npcd__Link__SetDoor *order)
{
    uint16_t door;
    if (!edit_find_place(call->sim, PLACE_DOOR, order->name, &door, call->problem))
        return false;
    uint32_t state = (uint32_t)order->state - 1;
    if (state > DOOR_LOCKED)
        return problem_set(call->problem, "state must be OPEN, CLOSED or LOCKED");
    doors_set(call->world, door, (DoorState)state);
    return true;
}

bool order_set_light(const OrderCall *call, const Npcd__Link__SetLight *order)
{
    uint16_t light;
    if (!edit_find_place(call->sim, PLACE_LIGHT, order->name, &light, call->problem))
        return false;
    lights_set(call->world, light, order->is_on != 0);
    return true;
}

static bool read_volume(const OrderCall *call, const Npcd__Link__SetObstacle *order, Volume *volume)
{
    *volume = (Volume){.yaw = order->yaw, .radius_m = order->radius};
    return order_read_point(call, order->position, "position", &volume->base) &&
           order_read_point(call, order->size, "size", &volume->size) && order_check_yaw(call, order->yaw) &&
           order_check_number(call, order->radius, "radius", 0.0f, MAX_OBSTACLE_WIDTH_M);
}

static bool is_same_volume(const Volume *one, const Volume *other)
{
    return vec3_distance_sq(one->base, other->base) == 0.0f && vec3_distance_sq(one->size, other->size) == 0.0f &&
           one->yaw == other->yaw && one->radius_m == other->radius_m;
}

/* The new one comes before the old one goes, so that a refusal changes nothing. */
static bool set_own_obstacle(const OrderCall *call, const Npcd__Link__SetObstacle *order)
{
    Aliases *aliases = &call->sim->game_link->aliases;
    EntityId old = aliases_find_obstacle(aliases, call->world, order->game_id);
    if (!order->is_absent) {
        Volume volume;
        EntityId id;
        if (!read_volume(call, order, &volume))
            return false;
        if (!entity_id_is_nobody(old) && is_same_volume(&volume, &call->world->obstacles.state.volume[old.slot]))
            return true;
        if (!edit_drop_obstacle(call->sim, &volume, 0.0f, &id, call->problem))
            return false;
        aliases_name_obstacle(aliases, id, order->game_id);
    }
    if (!entity_id_is_nobody(old))
        obstacles_remove(call->world, old);
    return true;
}

bool order_set_obstacle(const OrderCall *call, const Npcd__Link__SetObstacle *order)
{
    if ((order->name[0] != '\0') == (order->game_id != 0))
        return problem_set(call->problem, "an obstacle has either a name or a game_id");
    if (order->game_id != 0)
        return set_own_obstacle(call, order);

    uint16_t number;
    if (!edit_find_place(call->sim, PLACE_OBSTACLE, order->name, &number, call->problem))
        return false;
    obstacles_set_named(call->world, number, !order->is_absent);
    return true;
}

bool order_set_combat(const OrderCall *call, const Npcd__Link__SetCombat *order)
{
    if (!order_check_number(call, order->attack_timeout, "attack_timeout", 0.0f, LONGEST_ATTACK_TIMEOUT_S))
        return false;
    remote_set_combat(call->world, order->game_has_combat != 0,
                      order->attack_timeout > 0.0f ? order->attack_timeout : USUAL_ATTACK_TIMEOUT_S);
    return true;
}

bool order_answer(const OrderCall *call, const Npcd__Link__Answer *order)
{
    return remote_answer(call->world, order->request, order->success != 0) ||
           problem_set(call->problem, "request %llu is not open: it timed out, was cancelled or has been answered",
                       (unsigned long long)order->request);
}

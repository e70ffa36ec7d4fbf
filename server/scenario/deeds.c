#include "server/scenario/deeds.h"

static World *world_of(const ActCall *call)
{
    return call->run->sim->world;
}

static uint32_t slot_of(const ActCall *call)
{
    return roster_player(&call->run->roster, call->performer->number)->id.slot;
}

static ActStatus try_deed(const ActCall *call, Deed deed)
{
    Refusal expected = ((const DeedOptions *)call->act->options)->refused;
    Refusal refusal = sim_try_deed(call->run->sim, run_player_number(call->run, call->performer->number), &deed);
    if (refusal == REFUSED_TOO_SOON && expected != refusal)
        return ACT_RUNNING;
    if (refusal == expected) {
        call->performer->deeds_begun++;
        return refusal == REFUSED_NOT ? ACT_RUNNING : ACT_DONE;
    }

    Blame blame = {call->act->quote, roster_player(&call->run->roster, call->performer->number)};
    if (refusal == REFUSED_NOT)
        run_fail(call->run, blame, "the player was allowed to do this");
    else
        run_fail(call->run, blame, "the player cannot do this: it was refused as '%s'", REFUSAL_NAMES[refusal]);
    return ACT_FAILED;
}

static bool is_busy(const ActCall *call)
{
    return actions_is_running(&world_of(call)->combat.actions, slot_of(call));
}

/* It waits until it is free and its cooldown is over, and then until the action has ended. */
static ActStatus do_once(const ActCall *call, Deed deed)
{
    if (is_busy(call))
        return ACT_RUNNING;
    return call->performer->deeds_begun > 0 ? ACT_DONE : try_deed(call, deed);
}

/* The same, but facing the target all the while, and up to a number of times while there is one alive. */
static ActStatus do_at_target(const ActCall *call, DeedKind kind, uint32_t times)
{
    Deed deed = {kind};
    bool is_found = player_find_target(call, true, &deed.point, &deed.target);
    if (is_found)
        player_turn_to(call, deed.point);
    if (is_busy(call))
        return ACT_RUNNING;
    uint32_t begun = call->performer->deeds_begun;
    if (begun >= times || (begun > 0 && !is_found))
        return ACT_DONE;
    return is_found ? try_deed(call, deed) : player_give_up(call, "that one is dead, or not in the world");
}

ActStatus deed_attack(const ActCall *call)
{
    return do_at_target(call, DEED_ATTACK, ((const DeedOptions *)call->act->options)->times);
}

ActStatus deed_aim(const ActCall *call)
{
    return do_at_target(call, DEED_AIM, 1);
}

ActStatus deed_takedown(const ActCall *call)
{
    return do_at_target(call, DEED_TAKEDOWN, 1);
}

ActStatus deed_throw(const ActCall *call)
{
    return do_at_target(call, DEED_THROW, 1);
}

ActStatus deed_dodge(const ActCall *call)
{
    Vec3 point;
    EntityId id;
    if (!player_find_target(call, false, &point, &id))
        return player_give_up(call, "that one is not in the world");
    return do_once(call,
                   (Deed){DEED_DODGE, .point = vec3_sub(point, world_of(call)->entities.position[slot_of(call)])});
}

ActStatus deed_reload(const ActCall *call)
{
    return do_once(call, (Deed){DEED_RELOAD});
}

ActStatus deed_pick_up(const ActCall *call)
{
    return do_once(call, (Deed){DEED_PICK_UP, .item = (uint16_t)(call->act->number + 1)});
}

ActStatus deed_drop(const ActCall *call)
{
    return do_once(call, (Deed){DEED_DROP, .item = (uint16_t)(call->act->number + 1)});
}

ActStatus deed_use(const ActCall *call)
{
    const Act *act = call->act;
    if (act->name_kind == NAME_OF_ITEM)
        return do_once(call, (Deed){DEED_USE_ITEM, .item = (uint16_t)(act->number + 1)});
    return do_once(call, (Deed){act->name_kind == PLACE_DOOR ? DEED_USE_DOOR : DEED_USE, .number = act->number});
}

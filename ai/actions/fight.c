/* The actions of a fight. They go by what the agent believes of its target, and the world judges the blow. */
#include "ai/actions/held_deed.h"
#include "ai/catalog.h"
#include "world/combat/inventory.h"
#include "world/combat/reach.h"
#include "world/core/angle.h"

/* It begins a blow once its target is in this much of the weapon's arc, which leaves the target room to move. */
#define MIDDLE_OF_ARC 0.5f

typedef struct {
    Target target;
    const char *weapon_name;
    uint16_t weapon;
} WeaponPorts;

typedef struct {
    HeldDeed deed;
    EntityId target;
} FightMemory;

/* clang-format off */
#define WEAPON_PORT {"weapon", FIELD_TEXT, offsetof(WeaponPorts, weapon_name), NULL, 0, 0, "one that it carries; that in its hand if left out"}
/* clang-format on */

static const Field ATTACK_PORTS[] = {TARGET_PORT(WeaponPorts, true), RANGE_PORT(WeaponPorts), WEAPON_PORT};
static const Field RELOAD_PORTS[] = {WEAPON_PORT};

static void weapon_bind(void *ports, const Binder *binder)
{
    WeaponPorts *use = ports;
    target_bind(&use->target, binder);
    if (held_deed_bind(binder, NAME_OF_WEAPON, use->weapon_name) != 0)
        use->weapon = held_deed_bind(binder, NAME_OF_ITEM, use->weapon_name);
}

static uint16_t weapon_of(const TaskCall *call)
{
    return inventory_weapon(call->mind->world, call->mind->self.slot, ((const WeaponPorts *)call->ports)->weapon);
}

static bool track(const TaskCall *call, Belief *target)
{
    return target_track(&((const WeaponPorts *)call->ports)->target, call->mind, &((FightMemory *)call->memory)->target,
                        target);
}

/* Returns how far it has still to turn, in radians. */
static float turn_to(Mind *mind, const Belief *target)
{
    float left = reach_turn_to(mind->world, mind->self.slot, target->position);
    Vec2 towards = vec3_ground(vec3_sub(target->position, mind_position(mind)));
    if (left > 0.0f)
        mind_send(mind, (Command){.kind = COMMAND_FACE, .steer.yaw = yaw_of(towards)});
    mind_poll(mind);
    return left;
}

/* Whether it would have a blow at the target if it faced it. It takes the target to be standing up. */
static bool has_opening(const Mind *mind, const Weapon *weapon, const Belief *target)
{
    const World *world = mind->world;
    uint32_t sized_like = entities_exists(&world->entities, target->id) ? target->id.slot : mind->self.slot;
    Sweep all_round = {weapon->range_m, 360.0f, weapon->is_ranged};
    return reach_body(world, mind->self.slot, all_round, target->position,
                      world_body(world, sized_like)->eye_height_m) == REFUSED_NOT;
}

static TaskStatus follow_through(const TaskCall *call)
{
    Mind *mind = call->mind;
    TaskStatus status = held_deed_follow(call);
    Belief target;
    if (status == TASK_RUNNING && mind->world->combat.actions.outcome[mind->self.slot] == ACTION_PENDING &&
        track(call, &target))
        turn_to(mind, &target);
    return status;
}

static TaskStatus use_weapon(const TaskCall *call, DeedKind kind)
{
    if (held_deed_has_asked(call))
        return follow_through(call);

    Mind *mind = call->mind;
    const World *world = mind->world;
    uint16_t item = weapon_of(call);
    Belief target;
    if (item == 0 || inventory_rounds(world, mind->self.slot, item) == 0 || !track(call, &target))
        return TASK_FAILURE;
    const Weapon *weapon = &world_item(world, item)->weapon;
    if (!has_opening(mind, weapon, &target))
        return TASK_FAILURE;

    float to_turn_degrees = turn_to(mind, &target) / RADIANS_PER_DEGREE - MIDDLE_OF_ARC * 0.5f * weapon->arc_degrees;
    if (to_turn_degrees > 0.0f) {
        mind_wake_after(mind, to_turn_degrees / mind_body(mind)->turn_rate_degrees_s + world->tick_s);
        return TASK_RUNNING;
    }
    Tick ready_at = world->combat.fighters.attack_ready_at[mind->self.slot];
    if (kind == DEED_ATTACK && ready_at > mind->now) {
        mind_wake_at(mind, ready_at);
        return TASK_RUNNING;
    }
    return held_deed_ask(call, (Deed){kind, target.id, .item = item});
}

static TaskStatus attack_tick(const TaskCall *call)
{
    return use_weapon(call, DEED_ATTACK);
}

static TaskStatus aim_tick(const TaskCall *call)
{
    return use_weapon(call, DEED_AIM);
}

static TaskStatus reload_tick(const TaskCall *call)
{
    if (held_deed_has_asked(call))
        return held_deed_follow(call);
    const Mind *mind = call->mind;
    uint16_t item = weapon_of(call);
    if (item == 0)
        return TASK_FAILURE;
    if (inventory_rounds_to_load(mind->world, mind->self.slot, item) == 0)
        return task_answer(inventory_rounds(mind->world, mind->self.slot, item) > 0);
    return held_deed_ask(call, (Deed){DEED_RELOAD, .item = item});
}

typedef enum { DODGE_BACK, DODGE_LEFT, DODGE_RIGHT, DODGE_ASIDE } DodgeWay;

static const char *const DODGE_WAY_NAMES[] = {
    [DODGE_BACK] = "back", [DODGE_LEFT] = "left", [DODGE_RIGHT] = "right", [DODGE_ASIDE] = "aside", NULL};

typedef struct {
    Target target;
    DodgeWay way;
} DodgePorts;

static const Field DODGE_PORTS[] = {
    {"way", FIELD_CHOICE, offsetof(DodgePorts, way), "aside", 0, 0,
     "back, left, right, or aside for either; as it would be if it faced the target", DODGE_WAY_NAMES},
    TARGET_PORT(DodgePorts, false),
    RANGE_PORT(DodgePorts),
};

static TaskStatus dodge_tick(const TaskCall *call)
{
    static const float TURNS[] = {[DODGE_BACK] = PI, [DODGE_LEFT] = PI / 2.0f, [DODGE_RIGHT] = -PI / 2.0f};
    if (held_deed_has_asked(call))
        return held_deed_follow(call);

    const DodgePorts *ports = call->ports;
    Mind *mind = call->mind;
    float ahead = mind_yaw(mind);
    Belief target;
    if (target_is_given(&ports->target)) {
        if (!target_find(&ports->target, mind, &target))
            return TASK_FAILURE;
        ahead = yaw_of(vec3_ground(vec3_sub(target.position, mind_position(mind))));
    }
    DodgeWay way = ports->way;
    if (way == DODGE_ASIDE) {
        Random random = mind_random(mind);
        way = random_below(&random, 2) ? DODGE_LEFT : DODGE_RIGHT;
    }
    return held_deed_ask(call, (Deed){DEED_DODGE, .point = vec3_at_height(yaw_direction(ahead + TURNS[way]), 0.0f)});
}

static const TaskType TYPES[] = {
    {
        .name = "Attack",
        .help = "Turns to the target, waits out its cooldown, and strikes or shoots once. Hit or miss, it succeeds. It "
                "fails if the target is out of range or behind a wall, with no weapon or ammunition, or if a stun cuts "
                "it short.",
        .ports = FIELDS_OF(ATTACK_PORTS),
        .ports_bytes = sizeof(WeaponPorts),
        .memory_bytes = sizeof(FightMemory),
        .tick = attack_tick,
        .halt = held_deed_halt,
        .check = target_check_ports,
        .bind = weapon_bind,
    },
    {
        .name = "Aim",
        .help = "Turns to the target and aims, so that an attack within 2 s has the weapon's `aimed_accuracy`.",
        .ports = FIELDS_OF(ATTACK_PORTS),
        .ports_bytes = sizeof(WeaponPorts),
        .memory_bytes = sizeof(FightMemory),
        .tick = aim_tick,
        .halt = held_deed_halt,
        .check = target_check_ports,
        .bind = weapon_bind,
    },
    {
        .name = "Reload",
        .help = "Fills the magazine as far as it can. It fails if the weapon is left empty.",
        .ports = FIELDS_OF(RELOAD_PORTS),
        .ports_bytes = sizeof(WeaponPorts),
        .memory_bytes = sizeof(HeldDeed),
        .tick = reload_tick,
        .halt = held_deed_halt,
        .bind = weapon_bind,
    },
    {
        .name = "Dodge",
        .help = "Dashes a short way, and cannot be hit meanwhile. It fails during the cooldown.",
        .ports = FIELDS_OF(DODGE_PORTS),
        .ports_bytes = sizeof(DodgePorts),
        .memory_bytes = sizeof(HeldDeed),
        .tick = dodge_tick,
        .halt = held_deed_halt,
        .check = target_check_ports,
        .bind = target_bind_ports,
    },
};

const TaskFamily FIGHT_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};

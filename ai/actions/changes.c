/* Leaves that change the world's doors, lights and obstacles. Each succeeds once it has asked; the world acts as the
 * tick ends.
 */
#include "ai/catalog.h"
#include "ai/target.h"
#include "world/core/angle.h"

#define LARGEST_M 1000
#define LONGEST_S 1e6

static TaskStatus ask(const TaskCall *call, Command command)
{
    return task_answer(mind_send(call->mind, command));
}

typedef struct {
    const char *name;
    uint16_t number;
    DoorState state;
    bool is_present;
} SetPorts;

static const Field SET_DOOR_PORTS[] = {
    {"door", FIELD_TEXT, offsetof(SetPorts, name), NULL, 0, 0, "its name", .is_required = true},
    {"state", FIELD_CHOICE, offsetof(SetPorts, state), NULL, 0, 0, "open, closed or locked", DOOR_STATE_NAMES,
     .is_required = true},
};

static void set_door_bind(void *ports, const Binder *binder)
{
    SetPorts *set = ports;
    set->number = binder_find_place(binder, PLACE_DOOR, set->name);
}

static TaskStatus set_door_tick(const TaskCall *call)
{
    const SetPorts *ports = call->ports;
    return ask(call, (Command){.kind = COMMAND_SET_DOOR, .door = {ports->number, ports->state}});
}

static const Field SET_OBSTACLE_PORTS[] = {
    {"obstacle", FIELD_TEXT, offsetof(SetPorts, name), NULL, 0, 0, "its name", .is_required = true},
    {"present", FIELD_BOOL, offsetof(SetPorts, is_present), NULL, 0, 0, "true or false", .is_required = true},
};

static void set_obstacle_bind(void *ports, const Binder *binder)
{
    SetPorts *set = ports;
    set->number = binder_find_place(binder, PLACE_OBSTACLE, set->name);
}

static TaskStatus set_obstacle_tick(const TaskCall *call)
{
    const SetPorts *ports = call->ports;
    return ask(call, (Command){.kind = COMMAND_SET_OBSTACLE, .obstacle = {ports->number, ports->is_present}});
}

static const Field SET_LIGHT_PORTS[] = {
    {"light", FIELD_TEXT, offsetof(SetPorts, name), NULL, 0, 0, "its name", .is_required = true},
    {"on", FIELD_BOOL, offsetof(SetPorts, is_present), NULL, 0, 0, "true or false", .is_required = true},
};

static void set_light_bind(void *ports, const Binder *binder)
{
    SetPorts *set = ports;
    set->number = binder_find_place(binder, PLACE_LIGHT, set->name);
}

static TaskStatus set_light_tick(const TaskCall *call)
{
    const SetPorts *ports = call->ports;
    return ask(call, (Command){.kind = COMMAND_SET_LIGHT, .light = {ports->number, ports->is_present}});
}

/* A member that is 0 was left out. */
typedef struct {
    Target at;
    float ahead_m;
    Vec3 size;
    float radius_m, height_m;
    float lasts_s;
} DropPorts;

static const Field DROP_PORTS[] = {
    {"size", FIELD_POINT, offsetof(DropPorts, size), NULL, 0, 0, "of a box, as width;height;depth in metres"},
    {"radius", FIELD_REAL, offsetof(DropPorts, radius_m), NULL, 0.05, LARGEST_M, "of a cylinder, in metres"},
    {"height", FIELD_REAL, offsetof(DropPorts, height_m), NULL, 0.05, LARGEST_M, "of a cylinder, in metres"},
    {"at", FIELD_TEXT, offsetof(DropPorts, at.text), NULL, 0, 0,
     "x;y;z, a marker or a {key}, for the middle of its base", .role = PORT_TARGET},
    {"ahead", FIELD_REAL, offsetof(DropPorts, ahead_m), NULL, -LARGEST_M, LARGEST_M,
     "or this many metres in front of the NPC, turned as it is; less than 0 is behind"},
    {"lasts", FIELD_DURATION, offsetof(DropPorts, lasts_s), "0s", 0, LONGEST_S, "how long it stays; 0 is for ever"},
};

static bool drop_check(const void *ports, Problem *problem)
{
    const DropPorts *drop = ports;
    Vec3 size = drop->size;
    bool is_box = size.x != 0.0f || size.y != 0.0f || size.z != 0.0f;
    int cylinder_ports = (drop->radius_m > 0.0f) + (drop->height_m > 0.0f);
    if (cylinder_ports != (is_box ? 0 : 2))
        return problem_set(problem, "shape is not clear; give either a size, or a radius and a height");
    if (is_box &&
        (min_f32(size.x, min_f32(size.y, size.z)) <= 0.0f || max_f32(size.x, max_f32(size.y, size.z)) > LARGEST_M))
        return problem_set(problem, "size is out of range; make each side above 0 and at most %d m", LARGEST_M);
    if (target_is_given(&drop->at) == (drop->ahead_m != 0.0f))
        return problem_set(problem, "place is not clear; give either 'at', or an 'ahead' that is not 0");
    return target_check(&drop->at, "at", problem);
}

static void drop_bind(void *ports, const Binder *binder)
{
    target_bind_place(&((DropPorts *)ports)->at, binder);
}

static TaskStatus drop_tick(const TaskCall *call)
{
    const DropPorts *ports = call->ports;
    Belief at;
    if (!target_find(&ports->at, call->mind, &at))
        return TASK_FAILURE;
    Volume volume = {.base = at.position, .size = ports->size, .radius_m = ports->radius_m};
    if (ports->radius_m > 0.0f)
        volume.size.y = ports->height_m;
    if (!target_is_given(&ports->at)) {
        volume.yaw = mind_yaw(call->mind);
        Vec2 offset = vec2_scale(yaw_direction(volume.yaw), ports->ahead_m);
        volume.base = vec3_add(mind_position(call->mind), vec3_at_height(offset, 0.0f));
    }
    return ask(call, (Command){.kind = COMMAND_DROP_OBSTACLE, .drop = {volume, ports->lasts_s}});
}

static const TaskType TYPES[] = {
    {
        .name = "SetDoor",
        .help = "Opens, closes or locks a door.",
        .ports = FIELDS_OF(SET_DOOR_PORTS),
        .ports_bytes = sizeof(SetPorts),
        .is_instant = true,
        .tick = set_door_tick,
        .bind = set_door_bind,
    },
    {
        .name = "SetLight",
        .help = "Lights one of the level's lights, or puts it out.",
        .ports = FIELDS_OF(SET_LIGHT_PORTS),
        .ports_bytes = sizeof(SetPorts),
        .is_instant = true,
        .tick = set_light_tick,
        .bind = set_light_bind,
    },
    {
        .name = "SetObstacle",
        .help = "Puts one of the level's obstacles in place, or takes it away.",
        .ports = FIELDS_OF(SET_OBSTACLE_PORTS),
        .ports_bytes = sizeof(SetPorts),
        .is_instant = true,
        .tick = set_obstacle_tick,
        .bind = set_obstacle_bind,
    },
    {
        .name = "DropObstacle",
        .help = "Makes a new obstacle: a box or a cylinder.",
        .ports = FIELDS_OF(DROP_PORTS),
        .ports_bytes = sizeof(DropPorts),
        .is_instant = true,
        .tick = drop_tick,
        .check = drop_check,
        .bind = drop_bind,
    },
};

const TaskFamily CHANGE_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};

/* Actions that turn an agent's head, and with it its cone of sight. They can run beside a move. */
#include "ai/catalog.h"
#include "ai/decide/timer.h"
#include "ai/target.h"
#include "world/core/angle.h"

typedef struct {
    Target target;
    float arc_degrees, period_s, duration_s;
} LookPorts;

typedef struct {
    Timer timer;
    EntityId chosen;
    uint32_t ticket;
} LookMemory;

/* clang-format off */
#define DURATION_PORT {"duration", FIELD_DURATION, offsetof(LookPorts, duration_s), "0s", 0, LONGEST_WAIT_S, "how long before it succeeds; 0 is for ever"}
/* clang-format on */

static const Field SCAN_PORTS[] = {
    DURATION_PORT,
    {"arc", FIELD_REAL, offsetof(LookPorts, arc_degrees), "120", 1, 360, "from side to side, in degrees"},
    {"period", FIELD_DURATION, offsetof(LookPorts, period_s), "4s", 0.2, 1000, "of one sweep there and back"},
};

static const Field LOOK_AT_PORTS[] = {TARGET_PORT(LookPorts, true), RANGE_PORT(LookPorts), DURATION_PORT};

static void look_ahead(const TaskCall *call)
{
    mind_send(call->mind, (Command){.kind = COMMAND_LOOK_AHEAD, .ticket = ((const LookMemory *)call->memory)->ticket});
}

static void begin_looking(const TaskCall *call)
{
    const LookPorts *ports = call->ports;
    LookMemory *memory = call->memory;
    memory->ticket = mind_new_ticket(call->mind);
    memory->timer.deadline =
        ports->duration_s > 0.0f ? mind_deadline(call->mind, (double)ports->duration_s) : TICK_NEVER;
}

static bool send_look(const TaskCall *call, Look look)
{
    const LookMemory *memory = call->memory;
    return mind_send(call->mind, (Command){.kind = COMMAND_LOOK, .ticket = memory->ticket, .look = look});
}

static TaskStatus until_time_is_up(const TaskCall *call)
{
    if (timer_wait(call) == TASK_RUNNING)
        return TASK_RUNNING;
    look_ahead(call);
    return TASK_SUCCESS;
}

static TaskStatus scan_start(const TaskCall *call)
{
    const LookPorts *ports = call->ports;
    begin_looking(call);
    Look sweep = {.sweep = ports->arc_degrees * RADIANS_PER_DEGREE, .period_s = ports->period_s};
    return send_look(call, sweep) ? until_time_is_up(call) : TASK_FAILURE;
}

static TaskStatus look_at_tick(const TaskCall *call)
{
    const LookPorts *ports = call->ports;
    LookMemory *memory = call->memory;
    Belief target;
    if (!target_track(&ports->target, call->mind, &memory->chosen, &target)) {
        look_ahead(call);
        return TASK_FAILURE;
    }
    Vec2 towards = vec3_ground(vec3_sub(target.position, mind_position(call->mind)));
    if (vec2_length_sq(towards) > 0.0f)
        send_look(call, (Look){yaw_of(towards), .anchoring = 1.0f});
    mind_poll(call->mind);
    return until_time_is_up(call);
}

static TaskStatus look_at_start(const TaskCall *call)
{
    begin_looking(call);
    return look_at_tick(call);
}

static const TaskType TYPES[] = {
    {
        .name = "Scan",
        .help = "Sweeps its head from side to side of the way that it faces.",
        .ports = FIELDS_OF(SCAN_PORTS),
        .ports_bytes = sizeof(LookPorts),
        .memory_bytes = sizeof(LookMemory),
        .start = scan_start,
        .tick = until_time_is_up,
        .halt = look_ahead,
    },
    {
        .name = "LookAt",
        .help = "Keeps its head turned to a target, whichever way it goes. Fails if it knows of none.",
        .ports = FIELDS_OF(LOOK_AT_PORTS),
        .ports_bytes = sizeof(LookPorts),
        .memory_bytes = sizeof(LookMemory),
        .start = look_at_start,
        .tick = look_at_tick,
        .halt = look_ahead,
        .check = target_check_ports,
        .bind = target_bind_ports,
    },
};

const TaskFamily LOOK_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};

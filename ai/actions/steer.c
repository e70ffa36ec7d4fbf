/* Steer: moving by the archetype's steering behaviours. */
#include "ai/actions/held_move.h"
#include "ai/catalog.h"
#include "ai/steering.h"

/* Parts of the walking speed. Urges that nearly cancel leave an agent standing, and it takes more to start it again. */
#define STOPS_BELOW 0.1f
#define STARTS_ABOVE 0.2f

static TaskStatus steer_tick(const TaskCall *call)
{
    HeldMove *move = call->memory;
    Mind *mind = call->mind;
    MoveStatus status = held_move_status(move, mind);
    if (status != MOVE_NONE && status != MOVE_RUNNING)
        return action_end_move(call, status);

    Vec2 velocity = steering_velocity(mind->def->steering, mind);
    const float *speeds_m_s = mind_body(mind)->speed_m_s;
    float pace = vec2_length(velocity) / speeds_m_s[GAIT_WALK];
    mind_poll(mind);

    /* One who will have no turn in which to steer again would go straight on for ever. */
    if (pace < (status == MOVE_RUNNING ? STOPS_BELOW : STARTS_ABOVE) || mind->poll_tick == TICK_NEVER) {
        held_move_stop(move, mind);
        return TASK_RUNNING;
    }

    /* The allowance keeps a full walk from becoming a run through rounding. */
    Gait gait = pace > 1.001f ? GAIT_RUN : GAIT_WALK;
    return held_move_drift(move, mind, velocity, gait) ? TASK_RUNNING : action_end_move(call, MOVE_CANCELLED);
}

static const TaskType TYPES[] = {
    {
        .name = "Steer",
        .help = "Moves by its archetype's `steering`, until it is halted.",
        .is_move = true,
        .memory_bytes = sizeof(HeldMove),
        .tick = steer_tick,
        .halt = action_halt_move,
    },
};

const TaskFamily STEER_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};

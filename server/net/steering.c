#include "server/net/steering.h"

#include "world/core/base.h"

#include <string.h>

#define LONGEST_WAIT_S 0.1f

enum { SPARE_AFTER_S = 2 };

/* 0 is the input's own. Those that it leaves out are like the oldest that it has. */
static NpcdSteering steering_of(const Npcd__Input *input, uint64_t age)
{
    NpcdSteering steering = {input->move_x, input->move_z, (int32_t)input->facing, (int32_t)input->gait};
    size_t count = input->n_earlier / NPCD_STEERING_VALUES;
    if (age > 0 && count > 0)
        memcpy(&steering, &input->earlier[((age < count ? age : count) - 1) * NPCD_STEERING_VALUES], sizeof steering);
    return steering;
}

bool steering_is_well_formed(const Npcd__Input *input)
{
    size_t count = input->n_earlier / NPCD_STEERING_VALUES;
    if (input->n_earlier % NPCD_STEERING_VALUES != 0 || count > NPCD_MAX_EARLIER_INPUTS)
        return false;
    for (size_t age = 0; age <= count; age++) {
        if ((uint32_t)steering_of(input, age).gait >= NPCD_GAIT_COUNT)
            return false;
    }
    return true;
}

void steering_receive(SteeringQueue *queue, const Npcd__Input *input)
{
    for (uint64_t age = 0; age < input->sequence - queue->newest && age < STEERING_ROOM; age++)
        queue->items[(input->sequence - age) % STEERING_ROOM] = steering_of(input, age);
    queue->newest = input->sequence;
}

static void skip_those_stood_in_for(SteeringQueue *queue)
{
    for (; queue->ticks_held > 0 && queue->newest - queue->applied > 1; queue->ticks_held--) {
        if (memcmp(&queue->items[(queue->applied + 1) % STEERING_ROOM], &queue->held, sizeof queue->held) != 0)
            break;
        queue->applied++;
    }
    queue->ticks_held = 0;
}

const NpcdSteering *steering_take(SteeringQueue *queue, uint32_t tick_rate)
{
    if (queue->applied == queue->newest) {
        queue->ticks_held += queue->applied > 0 && (float)queue->ticks_held < INPUT_LASTS_S * (float)tick_rate;
        queue->ticks_with_spare = 0;
        return NULL;
    }
    skip_those_stood_in_for(queue);

    uint32_t most_waiting = min_u32(1 + (uint32_t)(LONGEST_WAIT_S * (float)tick_rate), STEERING_ROOM);
    if (queue->newest - queue->applied > most_waiting)
        queue->applied = queue->newest - most_waiting;

    queue->ticks_with_spare = queue->newest - queue->applied > 1 ? queue->ticks_with_spare + 1 : 0;
    if (queue->ticks_with_spare > SPARE_AFTER_S * tick_rate) {
        queue->applied++;
        queue->ticks_with_spare = 0;
    }
    queue->held = queue->items[++queue->applied % STEERING_ROOM];
    return &queue->held;
}

/* Actions that are only for clients to show: cues and barks. */
#include "ai/actions/held_deed.h"
#include "ai/catalog.h"

#define LONGEST_CUE_S 86400

typedef struct {
    uint16_t cue;
    float duration_s;
} PlayPorts;

static const Field PLAY_PORTS[] = {
    {"cue", FIELD_TEXT, offsetof(PlayPorts, cue), NULL, 0, 0, "any name, which clients are told as its action",
     .is_required = true, .role = PORT_CUE},
    {"duration", FIELD_DURATION, offsetof(PlayPorts, duration_s), "1s", 0, LONGEST_CUE_S, "how long it lasts"},
};

static TaskStatus play_tick(const TaskCall *call)
{
    const PlayPorts *ports = call->ports;
    return held_deed_do(call, (Deed){DEED_PLAY, .number = ports->cue, .seconds = ports->duration_s});
}

static const Field SAY_PORTS[] = {
    {"line", FIELD_TEXT, 0, NULL, 0, 0,
     "up to 63 bytes; or several to choose from, as a list or with a vertical bar between them", .is_required = true,
     .role = PORT_LINES},
};

static TaskStatus say_tick(const TaskCall *call)
{
    const Lines *lines = call->ports;
    Mind *mind = call->mind;
    Random random = mind_random(mind);
    uint32_t choice = random_below(&random, lines->count);
    if (lines->count > 1 && lines->numbers[choice] + 1 == mind->world->combat.fighters.said[mind->self.slot])
        choice = (choice + 1 + random_below(&random, lines->count - 1)) % lines->count;
    return task_answer(mind_send(mind, (Command){.kind = COMMAND_SAY, .line = lines->numbers[choice]}));
}

static const TaskType TYPES[] = {
    {
        .name = "Play",
        .help =
            "Makes a named cue its action for a time, such as drawing a sword. It fails if another takes its place.",
        .ports = FIELDS_OF(PLAY_PORTS),
        .ports_bytes = sizeof(PlayPorts),
        .memory_bytes = sizeof(HeldDeed),
        .tick = play_tick,
        .halt = held_deed_halt,
    },
    {
        .name = "Say",
        .help =
            "Barks a line to clients, and succeeds. Of several it picks one at random, but not the last that it said.",
        .is_instant = true,
        .ports = FIELDS_OF(SAY_PORTS),
        .ports_bytes = sizeof(Lines),
        .tick = say_tick,
    },
};

const TaskFamily PERFORM_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};

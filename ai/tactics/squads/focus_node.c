/* SetFocus: a brain's say in whom its squad goes for. */
#include "ai/catalog.h"
#include "ai/decide/timer.h"
#include "ai/tactics/squads/squads.h"
#include "ai/target.h"

typedef struct {
    Target target;
    float duration_s;
} FocusPorts;

static const Field PORTS[] = {
    {"target", FIELD_TEXT, offsetof(FocusPorts, target.text), NULL, 0, 0,
     "an archetype, or a {key} with an entity; {nobody} leaves the choice to the squad again", .is_required = true,
     .role = PORT_TARGET},
    RANGE_PORT(FocusPorts),
    {"duration", FIELD_DURATION, offsetof(FocusPorts, duration_s), "0s", 0, LONGEST_WAIT_S,
     "how long it holds; 0 is until the target dies"},
};

static TaskStatus focus_tick(const TaskCall *call)
{
    const FocusPorts *ports = call->ports;
    Mind *mind = call->mind;
    SquadRequest request = {SQUAD_SET_FOCUS, .focus = {NOBODY, 0}};
    if (ports->target.kind == TARGET_POINT)
        return task_fail(call, "a place cannot be a focus; give an entity or an archetype");
    if (ports->target.kind != TARGET_ENTITY || !entity_id_is_nobody(ports->target.entity)) {
        Belief target;
        if (!target_find(&ports->target, mind, &target))
            return TASK_FAILURE;
        request.focus.target = target.id;
        request.focus.until = ports->duration_s > 0.0f ? mind_deadline(mind, (double)ports->duration_s) : TICK_NEVER;
    }
    return squad_request(mind, 0, request) ? TASK_SUCCESS : task_fail(call, TOO_MANY_REQUESTS);
}

static const TaskType TYPES[] = {
    {
        .name = "SetFocus",
        .help = "Makes someone its squad's focus, whatever the threats. It fails if it knows of no such target.",
        .is_instant = true,
        .ports = FIELDS_OF(PORTS),
        .ports_bytes = sizeof(FocusPorts),
        .tick = focus_tick,
        .check = target_check_ports,
        .bind = target_bind_ports,
    },
};

const TaskFamily FOCUS_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};

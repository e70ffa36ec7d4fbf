#include "ai/ports.h"

#include "ai/target.h"
#include "ai/task.h"

#include <string.h>

/* Finds the names that a blackboard gave, and remembers the first that it could not. */
typedef struct {
    Binder binder; /* first, so that a pointer to it is a pointer to the whole */
    const char **unknown;
} LiveBinder;

static bool find_live(const Binder *binder, const char *name, uint32_t kinds, Named *found)
{
    if (binder_look_up(binder, name, kinds, found) == 1)
        return true;
    *((const LiveBinder *)binder)->unknown = name;
    return false;
}

static void accept_any_ground(const Binder *binder, Vec3 point)
{
    (void)binder, (void)point;
}

static bool bind_live(const Task *task, Mind *mind, void *ports)
{
    const char *unknown = NULL;
    LiveBinder live = {{&mind->world->def.level->places, mind->content->archetypes, find_live, accept_any_ground,
                        &mind->world->def.combat, mind->content->venues, mind->content->influence.layers,
                        .squad_rules = &mind->content->squad_rules},
                       &unknown};
    task->type->bind(ports, &live.binder);
    return !unknown || mind_fault(mind, task->at, "%s: '%s' names nothing that it can use, or more than one thing",
                                  task->type->name, unknown);
}

/* Never down to 0, which to a Timeout is no limit. */
static double round_milliseconds(double milliseconds)
{
    return milliseconds > 0.0 && milliseconds < 1.0 ? 1.0 : floor(milliseconds + 0.5);
}

bool port_parse(const Field *port, const char *text, void *ports, Problem *problem)
{
    const Field duration = {port->name, FIELD_DURATION, 0, NULL, 0, port->max / 1000};
    size_t length = strlen(text);
    bool has_unit = length > 0 && text[length - 1] >= 'a' && text[length - 1] <= 'z';
    float seconds;
    if (port->role != PORT_MILLISECONDS || !has_unit)
        return field_parse(port, text, ports, problem);
    return field_parse(&duration, text, &seconds, problem) &&
           field_set_number(port, round_milliseconds((double)seconds * 1000.0), ports, problem);
}

static bool fill_port(const Field *field, Value value, void *ports, TextBuffer *buffer, Problem *problem)
{
    void *member = (uint8_t *)ports + field->offset;
    if (field->role == PORT_TARGET && (value.type == VALUE_ENTITY || value.type == VALUE_POSITION)) {
        target_aim_at(member, value);
        return true;
    }
    if (field->type == FIELD_POINT && value.type == VALUE_POSITION && !position_is_nowhere(value.position)) {
        *(Vec3 *)member = value.position;
        return true;
    }
    if (value_is_number(value) && field->role == PORT_MILLISECONDS)
        return field_set_number(field, round_milliseconds(value_number(value)), ports, problem);
    if (value_is_number(value) && field_takes_numbers(field))
        return field_set_number(field, value_number(value), ports, problem);

    Text text;
    if (!value_as_text(value, buffer, &text, problem))
        return problem_set(problem, "cannot be %s", value_describe(value, buffer));
    return port_parse(field, text.start, ports, problem);
}

bool ports_fill(const Task *task, Mind *mind, FilledPorts *filled)
{
    const TaskType *type = task->type;
    const LivePorts *live = &task->extras->live;
    memcpy(filled->bytes, task->ports, type->ports_bytes);

    Problem problem;
    bool has_names = false;
    for (uint32_t i = 0; i < live->count; i++) {
        const LivePort *port = &live->items[i];
        Value value;
        if (!script_evaluate(port->source, mind, &value, &filled->texts[i]))
            return false;
        if (!fill_port(port->field, value, filled->bytes, &filled->texts[i], &problem))
            return mind_fault(mind, port->source->at, "%s's %s %s", type->name, port->field->name, problem.text);
        has_names |= port->field->type == FIELD_TEXT && value.type != VALUE_ENTITY && value.type != VALUE_POSITION;
    }

    if ((type->check && !type->check(filled->bytes, &problem)) ||
        (type->check_children && !type->check_children(filled->bytes, task->child_count, &problem)))
        return mind_fault(mind, task->at, "%s's %s", type->name, problem.text);
    return !has_names || !type->bind || bind_live(task, mind, filled->bytes);
}

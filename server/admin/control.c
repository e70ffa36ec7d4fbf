#include "ai/task.h"
#include "config/suggest.h"
#include "server/admin/route.h"
#include "server/host/log.h"

#include <stdio.h>
#include <string.h>

static void remove_breakpoint(Control *control, uint32_t at)
{
    Breakpoints *breakpoints = &control->breakpoints;
    free(control->origins[at].archetype);
    breakpoints->count--;
    memmove(&breakpoints->items[at], &breakpoints->items[at + 1], (breakpoints->count - at) * sizeof(Breakpoint));
    memmove(&control->origins[at], &control->origins[at + 1], (breakpoints->count - at) * sizeof(BreakpointOrigin));
}

void control_release(Control *control)
{
    while (control->breakpoints.count > 0)
        remove_breakpoint(control, 0);
}

void control_take_content(Control *control, const Content *content)
{
    for (uint32_t i = control->breakpoints.count; i-- > 0;) {
        uint16_t archetype = names_find(&content->archetypes, control->origins[i].archetype);
        const Program *program = archetype == NAME_UNKNOWN ? NULL : content->brains.items[archetype].program;
        control->breakpoints.items[i].archetype = archetype;
        if (!program || program->fingerprint != control->origins[i].fingerprint)
            remove_breakpoint(control, i);
    }
}

void control_before_tick(const Control *control, Sim *sim)
{
    sim->ai->breakpoints =
        control->breakpoints.count > 0 && !control->ignores_breakpoints ? &control->breakpoints : NULL;
}

void control_after_tick(Control *control, Sim *sim)
{
    control->steps_left -= control->steps_left > 0;
    BreakHit hit = sim->ai->breakpoints ? ai_take_hit(sim->ai) : (BreakHit){0};
    if (hit.number == 0)
        return;
    control->is_paused = true;
    control->steps_left = 0;
    control->hit = hit;
    control->hit_tick = world_tick(sim->world);
    log_info("paused at tick %llu, as NPC %llu reached breakpoint %u", (unsigned long long)control->hit_tick,
             (unsigned long long)entity_public_id(hit.id), hit.number);
}

static json_t *describe_breakpoints(const Control *control)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < control->breakpoints.count; i++) {
        const Breakpoint *breakpoint = &control->breakpoints.items[i];
        json_array_append_new(list,
                              json_pack("{si so si so so}", "number", breakpoint->number, "archetype",
                                        json_of_text(control->origins[i].archetype), "task", breakpoint->index, "name",
                                        breakpoint->name[0] ? json_of_text(breakpoint->name) : json_null(), "id",
                                        json_of_id(breakpoint->id)));
    }
    return list;
}

static json_t *describe_reel(const Reel *reel)
{
    const Archive *archive = reel->archive;
    json_t *reloads = json_array();
    for (uint32_t i = archive_state_for(archive, 0); i < archive->parts.count; i++) {
        if (archive->parts.items[i].label.kind == PART_CONTENT)
            json_array_append_new(reloads, json_of_tick(archive->parts.items[i].label.tick));
    }
    return json_pack("{so so so so so so}", "file", json_of_text(reel->file), "first_tick",
                     json_of_tick(reel->first_tick), "last_tick", json_of_tick(reel->last_tick), "reloads", reloads,
                     "seeking", json_of_tick(reel->seeking), "diverged_at", json_of_tick(reel->diverged_at));
}

json_t *admin_describe_control(const Admin *admin)
{
    const Control *control = &admin->control;
    json_t *hit = control->hit.number == 0
                      ? json_null()
                      : json_pack("{si so so}", "breakpoint", control->hit.number, "id", json_of_id(control->hit.id),
                                  "tick", json_of_tick(control->hit_tick));
    json_t *described = json_object();
    json_object_set_new(described, "tick", json_of_tick(world_tick(admin->sim->world)));
    json_object_set_new(described, "paused", json_boolean(control->is_paused));
    json_object_set_new(described, "speed", json_of_real((double)control_speed(control)));
    json_object_set_new(described, "steps_left", json_integer(control->steps_left));
    json_object_set_new(described, "breakpoints", describe_breakpoints(control));
    json_object_set_new(described, "hit", hit);
    json_object_set_new(described, "replay", admin->reel ? describe_reel(admin->reel) : json_null());
    return described;
}

static HttpResponse answer_control(const Call *call)
{
    return (HttpResponse){HTTP_OK, admin_describe_control(call->admin)};
}

static HttpResponse set_course(const Call *call, bool is_paused, uint32_t steps)
{
    Control *control = &call->admin->control;
    if (control->is_paused != is_paused && call->admin->server)
        log_info("%s at tick %llu", is_paused ? "paused" : "resumed",
                 (unsigned long long)world_tick(call->admin->sim->world));
    control->is_paused = is_paused;
    control->steps_left = steps;
    control->hit = (BreakHit){0};
    return answer_control(call);
}

static HttpResponse answer_pause(const Call *call)
{
    return set_course(call, true, 0);
}

static HttpResponse answer_resume(const Call *call)
{
    return set_course(call, false, 0);
}

typedef struct {
    uint32_t ticks, task, number;
    float factor;
    uint64_t tick, id;
    const char *archetype, *name;
} Arguments;

enum { MOST_STEPS = 1000000 };

static const Field STEP[] = {{"ticks", FIELD_COUNT, offsetof(Arguments, ticks), "1", 1, MOST_STEPS, "how many to run"}};

/* Steps that are asked for faster than they run add up. */
static HttpResponse answer_step(const Call *call)
{
    uint32_t steps = call->admin->control.steps_left + ((const Arguments *)call->arguments)->ticks;
    return set_course(call, true, min_u32(steps, MOST_STEPS));
}

static const Field SPEED[] = {
    {"factor", FIELD_REAL, offsetof(Arguments, factor), NULL, 0.1, 8, "1 is real time", .is_required = true}};

static HttpResponse answer_speed(const Call *call)
{
    call->admin->control.speed = ((const Arguments *)call->arguments)->factor;
    return answer_control(call);
}

static const Field BREAK[] = {
    {"archetype", FIELD_TEXT, offsetof(Arguments, archetype), .help = "whose brain", .placeholder = "NAME",
     .is_required = true},
    {"task", FIELD_COUNT, offsetof(Arguments, task), NULL, 0, UINT32_MAX, "its index in that brain"},
    {"name", FIELD_TEXT, offsetof(Arguments, name), .help = "or else every node or state of this name",
     .placeholder = "NAME"},
    {"id", FIELD_U64, offsetof(Arguments, id), .help = "only in this agent", .placeholder = "ID"},
};

/* The first that is wanted, or NULL. */
static const Task *find_task(const Task *task, const Program *program, const Arguments *wanted, Suggestion *suggestion)
{
    if (wanted->name ? strcmp(task_label(task), wanted->name) == 0 : task_index(task, program) == wanted->task)
        return task;
    if (wanted->name && task->name)
        suggestion_offer(suggestion, task->name);
    const Task *found = NULL;
    for (uint32_t i = 0; !found && i < task->child_count; i++)
        found = find_task(&task->children[i], program, wanted, suggestion);
    return found;
}

static bool aim_breakpoint(const Call *call, const Program *program, Breakpoint *breakpoint, Problem *problem)
{
    const Arguments *wanted = call->arguments;
    if (call_has(call, "task") == call_has(call, "name"))
        return problem_set(problem, "give either task or name");
    if (!program)
        return problem_set(problem, "that archetype has no brain");
    if (call_has(call, "id") &&
        call->admin->sim->world->entities.archetype[breakpoint->id.slot] != breakpoint->archetype)
        return problem_set(problem, "that agent is of another archetype");

    Suggestion suggestion = {.unknown = wanted->name};
    const Task *task = find_task(program->root, program, wanted, &suggestion);
    if (!task)
        return problem_set(problem, "that brain has no such task; %s",
                           suggestion.listed[0] ? suggestion_advice(&suggestion) : "see /v1/brain");
    breakpoint->index = task_index(task, program);
    return !wanted->name ||
           snprintf(breakpoint->name, sizeof breakpoint->name, "%s", wanted->name) <= MAX_BREAKPOINT_NAME_BYTES ||
           problem_set(problem, "that name is too long for a breakpoint; give its task");
}

static HttpResponse answer_break(const Call *call)
{
    const Arguments *wanted = call->arguments;
    Control *control = &call->admin->control;
    Breakpoint breakpoint = {control->last_number + 1};
    HttpResponse response;
    if (!call_find_archetype(call, wanted->archetype, &breakpoint.archetype, &response) ||
        (call_has(call, "id") && !call_find_agent(call, wanted->id, &breakpoint.id, &response)))
        return response;

    const Program *program = call->admin->sim->content->brains.items[breakpoint.archetype].program;
    Problem problem;
    if (!aim_breakpoint(call, program, &breakpoint, &problem))
        return http_error(HTTP_BAD_REQUEST, problem.text);
    if (control->breakpoints.count == MAX_BREAKPOINTS)
        return http_error(HTTP_CONFLICT, "there are 16 breakpoints already; take one away");

    control->last_number++;
    control->origins[control->breakpoints.count] =
        (BreakpointOrigin){memory_copy(wanted->archetype, strlen(wanted->archetype) + 1, 1), program->fingerprint};
    control->breakpoints.items[control->breakpoints.count++] = breakpoint;
    return answer_control(call);
}

static const Field UNBREAK[] = {
    {"number", FIELD_COUNT, offsetof(Arguments, number), NULL, 1, UINT32_MAX, "which; all if left out"}};

static HttpResponse answer_unbreak(const Call *call)
{
    Control *control = &call->admin->control;
    uint32_t number = ((const Arguments *)call->arguments)->number, count = control->breakpoints.count;
    for (uint32_t i = count; i-- > 0;) {
        if (number == 0 || control->breakpoints.items[i].number == number)
            remove_breakpoint(control, i);
    }
    if (number != 0 && control->breakpoints.count == count)
        return http_error(HTTP_NOT_FOUND, "there is no such breakpoint");
    return answer_control(call);
}

static const Field SEEK[] = {{"tick", FIELD_U64, offsetof(Arguments, tick),
                              .help = "where to go; it is kept within the recording", .placeholder = "TICK",
                              .is_required = true}};

static HttpResponse answer_seek(const Call *call)
{
    Reel *reel = call->admin->reel;
    Tick tick = ((const Arguments *)call->arguments)->tick;
    reel->seeking = tick < reel->first_tick ? reel->first_tick : tick > reel->last_tick ? reel->last_tick : tick;
    return set_course(call, true, 0);
}

static const ApiRoute ROUTES[] = {
    {METHOD_GET, "/v1/control", "control", "Whether it is paused, its speed, and the breakpoints", answer_control},
    {METHOD_POST, "/v1/pause", "pause", "Stops the world; players stay connected", answer_pause},
    {METHOD_POST, "/v1/resume", "resume", "Lets the world run on", answer_resume},
    {METHOD_POST, "/v1/step", "step", "Runs some ticks, and pauses", answer_step, FIELDS_OF(STEP)},
    {METHOD_POST, "/v1/speed", "speed", "Runs slower or faster than real time", answer_speed, FIELDS_OF(SPEED)},
    {METHOD_POST, "/v1/break", "break", "Pauses when a node or a state starts", answer_break, FIELDS_OF(BREAK)},
    {METHOD_POST, "/v1/unbreak", "unbreak", "Takes away a breakpoint, or all", answer_unbreak, FIELDS_OF(UNBREAK)},
    {METHOD_POST, "/v1/seek", "seek", "Goes to a tick of a replay", answer_seek, FIELDS_OF(SEEK), FOR_REPLAY},
};
const ApiRoutes CONTROL_ROUTES = FIELDS_OF(ROUTES);

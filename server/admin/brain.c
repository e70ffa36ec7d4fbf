/* One agent's mind, and the brain that it runs. */
#include "ai/decide/machine.h"
#include "config/brain/label.h"
#include "server/admin/route.h"
#include "server/sim/explain.h"
#include "server/sim/talk_report.h"

#include <string.h>

static const Field AGENT[] = {
    {"id", FIELD_U64, 0, .help = "an NPC's or an avatar's", .placeholder = "ID", .is_required = true}};

static HttpResponse answer_agent(const Call *call)
{
    Admin *admin = call->admin;
    EntityId id;
    HttpResponse response;
    if (!call_find_agent(call, *(const uint64_t *)call->arguments, &id, &response))
        return response;
    lookout_renew(&admin->lookout);
    lookout_follow(&admin->lookout, admin->sim, id);

    json_t *agent = explain_agent(admin->sim, id);
    json_object_set_new(agent, "character", talk_report_character(admin->sim, id));
    json_object_set_new(agent, "storey", json_integer(admin_storey_of(admin, id.slot)));
    return (HttpResponse){HTTP_OK, agent};
}

static const char *kind_of(const Task *task)
{
    if (task_is_state(task))
        return "state";
    if (task->child_count > 0)
        return task->type->shape == TASK_CONTROL ? "control" : "decorator";
    return task->type->is_condition ? "condition" : "action";
}

/* All but the label's first line, which has its name, with the lines joined. */
static json_t *describe_ports(const Task *task)
{
    Arena arena = {0};
    Label label = {0}, joined = {0};
    if (task_is_state(task))
        label_add_state(&label, task);
    else
        label_add_node(&label, task, NULL);

    char *line = strchr(label_finish(&label, &arena), '\n');
    while (line) {
        char *next = strchr(++line, '\n');
        if (next)
            *next = '\0';
        label_append(&joined, line);
        label_append(&joined, next ? ", " : "");
        line = next;
    }
    json_t *text = json_of_text(label_finish(&joined, &arena));
    arena_release(&arena);
    return text;
}

static json_t *describe_transitions(const Task *task, const Program *program)
{
    json_t *transitions = json_array();
    for (uint32_t i = 0; task_is_state(task) && i < state_def(task)->transition_count; i++) {
        const Transition *transition = &state_def(task)->transitions[i];
        json_array_append_new(
            transitions,
            json_pack("{so so}", "to",
                      transition->target ? json_integer(task_index(transition->target, program)) : json_null(), "when",
                      json_of_text(transition->reason ? transition->reason : "")));
    }
    return transitions;
}

static void list_tasks(const Task *task, const Task *parent, const Program *program, json_t *tasks)
{
    json_t *described = json_object();
    json_object_set_new(described, "name", json_of_text(task_label(task)));
    json_object_set_new(described, "type", json_string(task->type->name));
    json_object_set_new(described, "kind", json_string(kind_of(task)));
    json_object_set_new(described, "parent", parent ? json_integer(task_index(parent, program)) : json_null());
    json_object_set_new(described, "at", json_of_location(task->at));
    json_object_set_new(described, "detail", describe_ports(task));
    json_object_set_new(described, "transitions", describe_transitions(task, program));
    json_array_append_new(tasks, described);
    for (uint32_t i = 0; i < task->child_count; i++)
        list_tasks(&task->children[i], task, program, tasks);
}

static const Field BRAIN[] = {
    {"archetype", FIELD_TEXT, 0, .help = "whose", .placeholder = "NAME", .is_required = true}};

static HttpResponse answer_brain(const Call *call)
{
    uint16_t archetype;
    HttpResponse response;
    if (!call_find_archetype(call, *(const char *const *)call->arguments, &archetype, &response))
        return response;
    const Program *program = call->admin->sim->content->brains.items[archetype].program;
    json_t *tasks = json_array();
    if (program)
        list_tasks(program->root, NULL, program, tasks);
    return (HttpResponse){HTTP_OK,
                          json_pack("{so so}", "edition", admin_describe_edition(call->admin), "tasks", tasks)};
}

static const ApiRoute ROUTES[] = {
    {METHOD_GET, "/v1/agent", "agent", "What one agent perceives, knows, runs and has decided", answer_agent,
     FIELDS_OF(AGENT)},
    {METHOD_GET, "/v1/brain", "brain", "The tasks of an archetype's brain", answer_brain, FIELDS_OF(BRAIN)},
};
const ApiRoutes BRAIN_ROUTES = FIELDS_OF(ROUTES);

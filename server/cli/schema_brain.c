/* The schemas of machines, and of tasks as YAML writes them. */
#include "ai/catalog.h"
#include "config/brain/named.h"
#include "config/content.h"
#include "config/lint/lint.h"
#include "config/lua/scripts.h"
#include "server/cli/schema_parts.h"

/* "{key}" or "{an expression}" in quotes; or {key} without them, which YAML reads as a mapping. */
static json_t *live_value(void)
{
    return shape_either(json_pack("{ss ss}", "type", "string", "pattern", "^(=| *[{].+[}] *)$"),
                        json_pack("{ss si si s{ss}}", "type", "object", "minProperties", 1, "maxProperties", 1,
                                  "additionalProperties", "type", "null"));
}

/* A list stands for its items with ';' between them. */
static json_t *port_value(const Field *port)
{
    json_t *literal = shape_of_field(port);
    json_t *value = json_pack("{s[o] ss}", "anyOf", literal, "description", port->help);
    json_t *choices = json_object_get(value, "anyOf");
    json_object_del(literal, "description");
    if (port->role == PORT_MILLISECONDS)
        json_array_append_new(choices, shape_of_field(&(Field){.type = FIELD_DURATION}));
    if (port->type == FIELD_POINT)
        json_array_append_new(choices, json_pack("{ss ss}", "type", "string", "pattern", ";.*;"));
    if (port->type == FIELD_TEXT)
        json_array_append_new(choices, json_pack("{ss so}", "type", "array", "items", shape_scalar()));
    if (port_may_be_live(port))
        json_array_append_new(choices, shape_reference("live"));
    return value;
}

/* With no port's name to say that it is milliseconds, a time needs its unit. */
static json_t *main_port_value(const Field *port)
{
    if (port->role == PORT_MILLISECONDS)
        return json_pack("{ss ss}", "type", "string", "pattern", "^[+]?[0-9.]+ ?(ms|s|min|h)$");
    return port_value(port);
}

static json_t *node_of(const TaskType *type)
{
    bool has_children = type->shape != TASK_LEAF && !type->is_expanded;
    json_t *ports = shape_mapping(type->ports);
    for (uint32_t i = 0; i < type->ports.count; i++)
        shape_set(ports, type->ports.items[i].name, port_value(&type->ports.items[i]));
    shape_set(ports, "name", shape_scalar());
    shape_set(ports, "_silence", shape_reference("silence"));
    for (Hook hook = 0; hook < HOOK_COUNT; hook++)
        shape_set(ports, HOOK_NAMES[hook], shape_reference("script"));

    /* In place of its ports it may have its children, or the value of its main port. */
    json_t *node = ports;
    if (has_children) {
        shape_set(ports, "do", shape_reference("task"));
        node =
            shape_either(ports, shape_either(json_pack("{ss}", "type", "string"), shape_list(shape_reference("task"))));
    } else if (task_main_port(type)) {
        node = shape_either(ports, main_port_value(task_main_port(type)));
    }
    json_object_set_new(node, "description", json_string(type->help));
    return node;
}

static json_t *one_key(json_t *mapping)
{
    json_object_update_new(mapping, json_pack("{ss si si}", "type", "object", "minProperties", 1, "maxProperties", 1));
    return mapping;
}

/* A name alone may also be a machine's or a file's, so the nodes' are only offered. */
static json_t *task(const Content *content)
{
    json_t *nodes = shape_mapping((Fields){0});
    json_t *names = json_array();
    for (uint32_t i = 0; content_task_at(content, i); i++) {
        const TaskType *type = content_task_at(content, i);
        if (type == catalog_find("SubTree"))
            continue;
        shape_set(nodes, type->name, node_of(type));
        if (type->shape == TASK_LEAF)
            json_array_append_new(names, json_string(type->name));
    }
    json_t *name = json_pack("{ss so}", "type", "string", "examples", names);
    json_t *list = json_pack("{ss so}", "type", "array", "items", shape_reference("task"));
    return shape_either(shape_either(one_key(nodes), name), list);
}

static json_t *transition(void)
{
    json_t *parts = shape_either(shape_mapping(TRANSITION_FIELDS), shape_scalar());
    return shape_either(one_key(shape_named(parts)), shape_scalar());
}

static json_t *silence(void)
{
    json_t *kinds = json_array();
    for (uint32_t i = 0; i < WARNINGS.count; i++)
        json_array_append_new(kinds, json_string(WARNINGS.items[i].name));
    return shape_either(shape_list(json_pack("{so}", "enum", kinds)), json_pack("{ss}", "type", "string"));
}

static json_t *schema_of_state(void)
{
    json_t *state = shape_mapping(STATE_FIELDS);
    shape_set(state, "do", shape_reference("task"));
    shape_set(state, "to", shape_either(shape_list(shape_reference("transition")), shape_reference("transition")));
    shape_set(state, "states", shape_named(shape_reference("state")));
    shape_set(state, "silence", shape_reference("silence"));
    return state;
}

void schema_define_brains(json_t *definitions, const Content *content)
{
    json_object_set_new(definitions, "state", schema_of_state());
    json_object_set_new(definitions, "transition", transition());
    json_object_set_new(definitions, "task", task(content));
    json_object_set_new(definitions, "live", live_value());
    json_object_set_new(definitions, "script", shape_scalar());
    json_object_set_new(definitions, "silence", silence());
}

/* An editor then complains of the kind that the file is, and not of every kind that it is not. */
static json_t *if_marked(const BrainKind *kind, json_t *shape, json_t *otherwise)
{
    return json_pack("{s{s[s]} so so}", "if", "required", kind->mark, "then", shape, "else", otherwise);
}

json_t *schema_of_brain(void)
{
    json_t *shape = shape_reference("state");
    shape = if_marked(&UTILITY_KIND, schema_of_utility(), shape);
    shape = if_marked(&GOAP_KIND, schema_of_goap(), shape);
    shape = if_marked(&SCHEDULE_KIND, schema_of_schedule(), shape);
    return if_marked(&HTN_KIND, schema_of_htn(), shape);
}

#include "config/lint/outline.h"

#include "ai/routine/schedule.h"

#include <string.h>

static void build(Lint *lint, Node *node)
{
    const Task *task = node->task;
    ARRAY_PUSH(&lint->nodes, node);
    node->children = arena_alloc(&lint->arena, task->child_count, sizeof(Node));
    for (uint32_t i = 0; i < task->child_count; i++) {
        node->children[i] = (Node){&task->children[i], node, .index = i};
        build(lint, &node->children[i]);
    }
    if (task->type == &MACHINE_TASK)
        outcomes_of_machine(lint, node);
    else if (task->type == &SCHEDULE_TASK)
        outcomes_of_schedule(node);
    else if (task->type != &STATE_TASK)
        outcomes_of_node(lint, node);
}

void outline_build(Lint *lint)
{
    build(lint, arena_copy(&lint->arena, &(Node){lint->program->root}, 1, sizeof(Node)));
    for (uint32_t i = 0; i < lint->nodes.count; i++) {
        Node *node = lint->nodes.items[i];
        node->is_reached = !node->why_never && (!node->parent || node->parent->is_reached);
    }
}

bool node_is(const Node *node, const char *type)
{
    return !node->task->type->scripted && strcmp(node->task->type->name, type) == 0;
}

const char *node_label(Lint *lint, const Node *node)
{
    const Task *task = node->task;
    if (task->name)
        return lint_text(lint, "'%.80s'", task->name);
    return task->source->foreign_type ? task->source->foreign_type : task->type->name;
}

const Node *node_find(const Node *node, bool (*test)(const Node *node))
{
    if (!node->is_reached)
        return NULL;
    const Node *found = test(node) ? node : NULL;
    for (uint32_t i = 0; !found && i < node->task->child_count; i++)
        found = node_find(&node->children[i], test);
    return found;
}

bool node_is_move(const Node *node)
{
    return node->task->type->is_move;
}

bool node_is_foreign(const Node *node)
{
    return node->task->source->foreign_type != NULL;
}

static const Field *find_port(const Node *node, const char *name)
{
    const Field *port = fields_find(node->task->type->ports, name);
    assert(port);
    return port;
}

bool node_port_is_live(const Node *node, const char *name)
{
    const TaskExtras *extras = node->task->extras;
    for (uint32_t i = 0; extras && i < extras->live.count; i++) {
        if (extras->live.items[i].field == find_port(node, name))
            return true;
    }
    return false;
}

double node_port(const Node *node, const char *name)
{
    const Field *port = find_port(node, name);
    const void *member = (const uint8_t *)node->task->ports + port->offset;
    if (node_port_is_live(node, name))
        return (double)NAN;
    switch (port->type) {
    case FIELD_BOOL:
        return *(const bool *)member;
    case FIELD_INTEGER:
        return *(const int32_t *)member;
    case FIELD_REAL:
    case FIELD_DURATION:
        return (double)*(const float *)member;
    default:
        assert(port->type == FIELD_COUNT || port->type == FIELD_CHOICE);
        return *(const uint32_t *)member;
    }
}

const Script *node_port_script(const Node *node, const char *name)
{
    return *(const Script *const *)((const uint8_t *)node->task->ports + find_port(node, name)->offset);
}

const char *node_port_text(const Node *node, const char *name)
{
    const Field *port = fields_find(node->task->type->ports, name);
    if (!port || node->task->type->scripted || node_port_is_live(node, name))
        return NULL;
    return *(const char *const *)((const uint8_t *)node->task->ports + port->offset);
}

const struct SpotQuery *node_query(const Node *node)
{
    const Field *port = fields_find(node->task->type->ports, "query");
    if (!port || port->role != PORT_QUERY)
        return NULL;
    return *(const struct SpotQuery *const *)((const uint8_t *)node->task->ports + port->offset);
}

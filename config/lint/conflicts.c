/* Warnings about tasks that get in each other's way, or that ask of a body what it cannot do. */
#include "config/lint/outline.h"

typedef struct {
    const Node *node;
    const KeyUse *use;
} Write;

typedef ARRAY_OF(Write) Writes;

static void list_writes(const Node *node, Writes *writes)
{
    if (!node->is_reached)
        return;
    for (const KeyUse *use = node->task->source->keys; use; use = use->next) {
        if (use->access != KEY_READ)
            ARRAY_PUSH(writes, ((Write){node, use}));
    }
    for (uint32_t i = 0; i < node->task->child_count; i++)
        list_writes(&node->children[i], writes);
}

/* Nothing is lost if both add to the key, or if both store the same constant. */
static bool clash(const KeyUse *one, const KeyUse *other)
{
    if (one->key != other->key)
        return false;
    if (one->value && other->value)
        return one->value->op != OP_CONSTANT || !expressions_are_alike(one->value, other->value);
    return one->value || other->value || one->access != other->access || one->access == KEY_WRITE;
}

/* What must hold for a node to start, once one above it has. */
static void demand_guards(Demands *demands, const Node *node, const Node *above)
{
    for (; node != above; node = node->parent) {
        const Node *parent = node->parent;
        for (Hook hook = 0; hook <= HOOK_WHILE && node->task->extras; hook++) {
            if (node->task->extras->hooks[hook])
                demands_add(demands, node->task->extras->hooks[hook], hook == HOOK_WHILE);
        }
        if (node_is(parent, "Precondition") || node_is(parent, "Observe"))
            demands_add(demands, node_port_script(parent, "if"), true);
        bool is_sequence = node_is(parent, "Sequence") || node_is(parent, "ReactiveSequence");
        for (const Node *earlier = parent->children; is_sequence && earlier < node; earlier++) {
            if (node_is(earlier, "ScriptCondition"))
                demands_add(demands, node_port_script(earlier, "code"), true);
        }
    }
}

static bool can_coincide(Lint *lint, const Node *one, const Node *other, const Node *above)
{
    Demands demands = {0};
    demand_guards(&demands, one, above);
    demand_guards(&demands, other, above);
    return logic_can_meet(&lint->logic, &demands, NULL) == ANSWER_YES;
}

static void check_writers(Lint *lint, const Node *parallel)
{
    Writes writes = {0};
    for (uint32_t child = 0; child < parallel->task->child_count; child++) {
        uint32_t earlier_count = writes.count;
        list_writes(&parallel->children[child], &writes);
        for (uint32_t i = earlier_count; i < writes.count; i++) {
            const Write *write = &writes.items[i];
            uint32_t rival = 0;
            while (rival < earlier_count && !(clash(writes.items[rival].use, write->use) &&
                                              can_coincide(lint, writes.items[rival].node, write->node, parallel)))
                rival++;
            if (rival < earlier_count)
                lint_warn(lint, write->node, write->use->at, WARN_TWO_WRITERS,
                          "'%s' is also written on line %u, in another branch of the %s on line %u, and the later "
                          "write wins; give each branch a key of its own",
                          write->use->key->name, writes.items[rival].use->at.line, parallel->task->type->name,
                          parallel->task->at.line);
        }
    }
    free(writes.items);
}

/* A state's substates run beside its own task, but not beside each other. */
static void check_moves(Lint *lint, const Node *node)
{
    bool is_state = task_is_state(node->task);
    const Node *first = NULL;
    for (uint32_t child = 0; child < node->task->child_count; child++) {
        const Node *move = node_find(&node->children[child], node_is_move);
        if (move && first && can_coincide(lint, first, move, node))
            lint_warn(lint, move, move->task->at, WARN_TWO_MOVES,
                      "%s can run at the same time as %s on line %u, and one move cancels the other; run them in turn",
                      node_label(lint, move), node_label(lint, first), first->task->at.line);
        else if (!is_state || child == 0)
            first = first ? first : move;
    }
}

static void check_bodies(Lint *lint, const Node *move)
{
    const Content *content = lint->content;
    for (uint32_t i = 0; i < content->brains.count; i++) {
        if (content->brains.items[i].program == lint->program && content->bodies.items[i].is_stationary)
            lint_warn(lint, move, move->task->at, WARN_STATIONARY_MOVE,
                      "%s cannot move '%s', which is stationary; give that archetype a brain with no moves",
                      node_label(lint, move), content->archetypes.items[i]);
    }
}

void lint_conflicts(Lint *lint, const Node *node)
{
    bool is_parallel = node_is(node, "Parallel") || node_is(node, "ParallelAll");
    if (is_parallel)
        check_writers(lint, node);
    if (is_parallel || node_is(node, "Service") || (task_is_state(node->task) && state_def(node->task)->task))
        check_moves(lint, node);
    if (node_is_move(node))
        check_bodies(lint, node);
}

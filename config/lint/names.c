/* Warnings about keys and events that have only one end: read but never written, or waited for but never raised. */
#include "ai/script/functions.h"
#include "config/lint/outline.h"
#include "config/lua/scripts.h"
#include "config/suggest.h"

#include <string.h>

/* Shorter names are near each other by chance. */
enum { SHORTEST_MISSPELLING = 4 };

static bool is_created(const Task *task, const Key *key)
{
    for (const KeyUse *use = task->source->keys; use; use = use->next) {
        if (use->key == key && use->access == KEY_WRITE)
            return true;
    }
    for (uint32_t i = 0; i < task->child_count; i++) {
        if (is_created(&task->children[i], key))
            return true;
    }
    return key->is_given;
}

static void offer_declared(const Lint *lint, const Key *except, Suggestion *suggestion)
{
    const Schema *schema = &lint->content->ai.schema;
    for (const Key *key = schema->keys; key < schema->keys + schema->count; key++) {
        if (key != except)
            suggestion_offer(suggestion, key->name);
    }
}

static const char *advise_on_unwritten(Lint *lint, const KeyUse *use)
{
    const Program *program = lint->program;
    Suggestion suggestion = {.unknown = use->key->name};
    for (uint32_t i = 0; i < program->key_count; i++) {
        const Key *other = program->keys[i];
        if (other != use->key && (other->is_written || other->is_given))
            suggestion_offer(&suggestion, other->name);
    }
    offer_declared(lint, NULL, &suggestion);
    for (uint32_t i = 0; i < lint->content->constants.count; i++)
        suggestion_offer(&suggestion, lint->content->constants.items[i].name);
    for (uint32_t i = 0; content_function_at(lint->content, i); i++) {
        if (function_parameter_count(content_function_at(lint->content, i)) == 0)
            suggestion_offer(&suggestion, content_function_at(lint->content, i)->name);
    }

    if (strcmp(suggestion.best, use->key->name) == 0)
        return "each subtree has keys of its own, so pass it as a port, or give the SubTree _autoremap=\"true\"";
    if (suggestion.best[0] && strlen(use->key->name) >= SHORTEST_MISSPELLING - 1)
        return lint_text(lint, "%s", suggestion_advice(&suggestion));
    return lint->scope != LINT_ALONE ? "create it with :=, or declare it in the world's blackboard"
                                     : "create it with :=, or if a world declares it, check that world instead";
}

static void check_own_key(Lint *lint, const Node *node, const KeyUse *use)
{
    if (is_created(lint->program->root, use->key))
        return;
    lint_warn(lint, node, use->at, WARN_UNWRITTEN_KEY, "'%s' is %s; %s", use->key->name,
              use->access == KEY_READ ? "read, but nothing gives it a value" : "changed, but nothing creates it",
              advise_on_unwritten(lint, use));
}

static void check_declared_key(Lint *lint, const Node *node, const KeyUse *use)
{
    if (lint->scope == LINT_WORLD && !use->key->is_written && !use->key->is_given)
        lint_warn(lint, node, use->at, WARN_UNWRITTEN_KEY,
                  "'%s' is read, but nothing writes it; write it, or on line %u declare it with `initial` or "
                  "`external: true`",
                  use->key->name, use->key->at.line);
}

/* A key that is only written may be there to be inspected, so it takes a near name to make it a slip. Numbered keys are
 * all near each other. */
static void check_spelling(Lint *lint, const Node *node, const KeyUse *use)
{
    const char *name = use->key->name;
    if (strlen(name) < SHORTEST_MISSPELLING || strchr("0123456789", name[strlen(name) - 1]))
        return;
    Suggestion suggestion = {.unknown = name};
    offer_declared(lint, use->key, &suggestion);
    for (uint32_t i = 0; i < lint->program->key_count; i++) {
        const Key *other = lint->program->keys[i];
        if (other->is_read && (other->is_written || other->is_given))
            suggestion_offer(&suggestion, other->name);
    }
    if (suggestion.best[0] && suggestion.best_distance <= 1 && strcmp(suggestion.best, name) != 0)
        lint_warn(lint, node, use->at, WARN_MISSPELT_KEY, "'%s' is written, but nothing reads it; %s", name,
                  suggestion_advice(&suggestion));
}

static bool is_first_read(const Lint *lint, const KeyUse *wanted)
{
    const KeyUse *first = NULL;
    for (uint32_t i = 0; i < lint->nodes.count && !first; i++) {
        const Node *node = lint->nodes.items[i];
        for (const KeyUse *use = node->task->source->keys; use && node->is_reached; use = use->next) {
            if (use->key == wanted->key && (use->access == KEY_READ || use->access == KEY_CHANGE))
                first = use;
        }
    }
    return first == wanted;
}

static void check_key(Lint *lint, const Node *node, const KeyUse *use)
{
    const Key *key = use->key;
    if (use->access == KEY_WRITE && !key->is_declared && !key->is_read)
        check_spelling(lint, node, use);
    else if (use->access == KEY_WRITE || !is_first_read(lint, use))
        return;
    else if (key->is_declared)
        check_declared_key(lint, node, use);
    else
        check_own_key(lint, node, use);
}

static void add_raised(const Task *task, EventSet *raised)
{
    for (const EventUse *use = task->source->events; use; use = use->next) {
        if (use->is_raised)
            events_add(raised, use->event);
    }
    for (uint32_t i = 0; i < task->child_count; i++)
        add_raised(&task->children[i], raised);
}

void lint_event(Lint *lint, const Node *node, const EventUse *use)
{
    const Content *content = lint->content;
    EventSet raised = content->prop_events;
    for (uint32_t i = 0; i < content->programs.count; i++)
        add_raised(content->programs.items[i]->root, &raised);
    for (CueKind cue = 0; cue < CUE_KIND_COUNT; cue++) {
        if (content->ai.sensing.events[cue] < MAX_EVENTS && cue != CUE_CALL)
            events_add(&raised, content->ai.sensing.events[cue]);
    }
    if (events_have(&raised, use->event))
        return;

    Suggestion suggestion = {.unknown = content->events.items[use->event]};
    for (uint32_t event = 0; event < content->events.count; event++) {
        if (events_have(&raised, (EventId)event))
            suggestion_offer(&suggestion, content->events.items[event]);
    }
    lint_warn(lint, node, use->at, WARN_UNRAISED_EVENT, "no brain raises the event '%s'; %s", suggestion.unknown,
              suggestion.best[0] ? suggestion_advice(&suggestion)
                                 : "add a Raise, or if it comes from outside, silence this warning");
}

void lint_names(Lint *lint, const Node *node)
{
    const TaskType *hidden = node->task->source->hidden_type;
    if (hidden)
        lint_warn(lint, node, node->task->at, WARN_HIDES_BUILTIN,
                  "this runs the tree '%s', and not npcd's node of that name; write <SubTree ID=\"%s\"/> for the tree, "
                  "or rename the tree to have the node",
                  hidden->name, hidden->name);
    if (lint->scope == LINT_PART)
        return;
    for (const KeyUse *use = node->task->source->keys; use; use = use->next)
        check_key(lint, node, use);
    for (const EventUse *use = node->task->source->events; use && lint->scope == LINT_WORLD; use = use->next) {
        if (!use->is_raised)
            lint_event(lint, node, use);
    }
}

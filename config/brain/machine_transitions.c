/* A state's `to`. */
#include "ai/decide/machine.h"
#include "ai/decide/timer.h"
#include "config/brain/machine.h"
#include "config/suggest.h"

#include <stdio.h>

enum { MAX_TRANSITIONS = 256, PARSED_FIELD_COUNT = 3, MAX_REASON_BYTES = 400 };

/* The first three are parsed from this table. The rest are here to be known, and to be described. */
static const Field FIELDS[] = {
    {"after", FIELD_DURATION, offsetof(Transition, after_s), "0s", 0, LONGEST_WAIT_S,
     "its state must have been active for this long"},
    {"for", FIELD_DURATION, offsetof(Transition, for_s), "0s", 0, LONGEST_WAIT_S,
     "`when` must have been true for this long without a break"},
    {"urgent", FIELD_BOOL, offsetof(Transition, is_urgent), "false", 0, 0, "it does not wait for a min_time"},
    {"when", FIELD_TEXT, .help = "must be true", .placeholder = "an expression"},
    {"on", FIELD_TEXT, .help = "an event; or success, failure or done, for the end of a task", .placeholder = "a name"},
    {"then", FIELD_TEXT, .help = "runs between the old state's exit and the new one's enter",
     .placeholder = "a script"},
};
const Fields TRANSITION_FIELDS = FIELDS_OF(FIELDS);

typedef struct {
    Builder *builder;
    const Site *site;
    const BuiltStates *states;
    Task *owner;
} Reader;

static void read_target(const Reader *reader, const char *name, Transition *transition)
{
    builder_mix_text(reader->builder, name);
    if (strcmp(name, "success") == 0 || strcmp(name, "failure") == 0) {
        transition->ending = task_answer(strcmp(name, "success") == 0);
        return;
    }

    Suggestion suggestion = {.unknown = name};
    for (uint32_t i = 0; i < reader->states->count; i++) {
        const Task *state = reader->states->items[i].task;
        if (i > 0)
            suggestion_offer(&suggestion, state->name);
        if (strcmp(state->name, name) == 0)
            transition->target = state;
    }
    suggestion_offer(&suggestion, "success");
    suggestion_offer(&suggestion, "failure");
    if (!transition->target)
        diagnostics_error(reader->builder->diagnostics, transition->at, "this machine has no state '%s'; %s", name,
                          fields_find(TRANSITION_FIELDS, name) ? "write the state first, as {flee: {when: ...}}"
                                                               : suggestion_advice(&suggestion));
}

static void read_trigger(const Reader *reader, const YamlNode *on, Transition *transition)
{
    static const char *const RESULTS[] = {
        [TRIGGER_SUCCESS] = "success", [TRIGGER_FAILURE] = "failure", [TRIGGER_DONE] = "done"};
    if (!yaml_expect(on, NODE_SCALAR, "on", reader->builder->diagnostics))
        return;
    transition->trigger = TRIGGER_EVENT;
    for (Trigger trigger = TRIGGER_SUCCESS; trigger <= TRIGGER_DONE; trigger++) {
        if (strcmp(on->text, RESULTS[trigger]) == 0)
            transition->trigger = trigger;
    }
    Excerpt name = excerpt_of_yaml(on);
    if (transition->trigger == TRIGGER_EVENT)
        transition->event = builder_use_event(reader->builder, reader->owner, &name, false);
}

/* The parts as they were written, with commas between them. */
static const char *describe(Arena *arena, const YamlNode *node)
{
    char reason[MAX_REASON_BYTES] = "";
    for (const YamlNode *part = node->children; part; part = part->next) {
        size_t used = strlen(reason);
        bool is_condition = strcmp(part->key, "when") == 0;
        if (part->kind == NODE_SCALAR && strcmp(part->key, "then") != 0 && strcmp(part->key, "urgent") != 0)
            snprintf(reason + used, sizeof reason - used, "%s%s%s%s", used ? ", " : "", is_condition ? "" : part->key,
                     is_condition ? "" : " ", part->text);
    }
    return arena_string(arena, reason);
}

static void read_parts(const Reader *reader, const YamlNode *node, Transition *transition)
{
    static const char *const OTHER_KEYS[] = {"when", "on", "then", NULL};
    Builder *builder = reader->builder;
    const YamlNode *on = yaml_find(node, "on");
    const YamlNode *when = yaml_find(node, "when");
    if (!yaml_read_fields(node, "a transition", (Fields){FIELDS, PARSED_FIELD_COUNT}, OTHER_KEYS, transition,
                          builder->diagnostics))
        return;
    transition->when = yaml_script(builder, reader->site, reader->owner, when, true);
    transition->then = yaml_script(builder, reader->site, reader->owner, yaml_find(node, "then"), false);
    transition->reason = describe(&builder->content->arena, node);
    if (on)
        read_trigger(reader, on, transition);

    if (!on && !when && !yaml_find(node, "after"))
        diagnostics_error(builder->diagnostics, node->at, "nothing sets this transition off; add when, on or after");
    else if (yaml_find(node, "for") && (on || !when))
        diagnostics_error(builder->diagnostics, yaml_find(node, "for")->key_at,
                          "`for` goes with a `when` and no `on`; for time in the state, use `after`");
    else if (yaml_find(node, "after") && transition->trigger > TRIGGER_EVENT)
        diagnostics_error(builder->diagnostics, yaml_find(node, "after")->key_at,
                          "`after` does not go with the end of a task; give the state a min_time");
}

/* It is a state's name alone, or a mapping from that name to a condition or to the parts. */
static void read_transition(const Reader *reader, const YamlNode *node, Transition *transition)
{
    Builder *builder = reader->builder;
    const YamlNode *entry = node->kind == NODE_MAPPING ? node->children : NULL;
    if (node->kind == NODE_SCALAR) {
        *transition = (Transition){.trigger = TRIGGER_DONE, .reason = "on done", .at = node->at};
        read_target(reader, node->text, transition);
    } else if (!entry || entry->next) {
        diagnostics_error(builder->diagnostics, node->at,
                          "a transition has one key, the state that it leads to; write {flee: health < 25}, or "
                          "{flee: {on: hit, when: health < 25}}");
    } else {
        *transition = (Transition){.reason = entry->text, .at = entry->key_at};
        read_target(reader, entry->key, transition);
        if (entry->kind == NODE_MAPPING)
            read_parts(reader, entry, transition);
        else
            transition->when = yaml_script(builder, reader->site, reader->owner, entry, true);
    }
    float traits[] = {(float)transition->trigger, transition->after_s, transition->for_s, transition->is_urgent};
    builder_mix(builder, traits, sizeof traits);
}

void build_transitions(Builder *builder, const Site *site, const BuiltStates *states, BuiltState state)
{
    const YamlNode *list = yaml_find(state.node, "to");
    if (!list || (list->kind == NODE_SCALAR && !list->text[0]))
        return;
    uint32_t count = list->kind == NODE_LIST ? yaml_count(list) : 1;
    if (count > MAX_TRANSITIONS) {
        diagnostics_error(builder->diagnostics, list->at, "a state may have %d transitions; use fewer",
                          MAX_TRANSITIONS);
        return;
    }

    Reader reader = {builder, site, states, state.task};
    Transition *transitions = arena_alloc(&builder->content->arena, count, sizeof *transitions);
    const YamlNode *node = list->kind == NODE_LIST ? list->children : list;
    builder_mix_text(builder, state.task->name);
    for (uint32_t i = 0; i < count; i++, node = node->next)
        read_transition(&reader, node, &transitions[i]);

    StateDef *def = (StateDef *)state.task->ports;
    def->transitions = transitions;
    def->transition_count = count;
    state.task->extra_bytes = count * (uint32_t)sizeof(Tick);
}

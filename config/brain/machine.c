/* A machine's states. */
#include "config/brain/machine.h"

#include "ai/decide/machine.h"
#include "ai/decide/timer.h"
#include "config/suggest.h"

/* Only min_time is parsed from this table. The rest are here to be known, and to be described. */
static const Field FIELDS[] = {
    {"min_time", FIELD_DURATION, offsetof(StateDef, min_time_s), "0s", 0, LONGEST_WAIT_S,
     "it is not left sooner than this, except by an urgent transition"},
    {"do", FIELD_TEXT, .help = "what it does: a node, a list of them, a brain's name or a tree's file",
     .placeholder = "a task"},
    {"enter", FIELD_TEXT, .help = "runs as it is entered", .placeholder = "a script"},
    {"update", FIELD_TEXT, .help = "runs at the think rate, but not in the turn in which it is entered",
     .placeholder = "a script"},
    {"exit", FIELD_TEXT, .help = "runs as it is left, for whatever reason", .placeholder = "a script"},
    {"to", FIELD_TEXT, .help = "its transitions, in order of priority; its substates inherit them",
     .placeholder = "a list"},
    {"states", FIELD_TEXT, .help = "its substates, by name; one is active while it is", .placeholder = "a mapping"},
    {"initial", FIELD_TEXT, .help = "the substate to try first; otherwise they are tried in order",
     .placeholder = "a name"},
    {"when", FIELD_TEXT, .help = "it can be entered only if this is true", .placeholder = "an expression"},
    {"while", FIELD_TEXT, .help = "the same, and it is left when this turns false", .placeholder = "an expression"},
    SILENCE_FIELD,
};
const Fields STATE_FIELDS = FIELDS_OF(FIELDS);

static void read_state_keys(Builder *builder, const Site *site, const YamlNode *node, Task *task, StateDef *def)
{
    yaml_read_some(builder, node, def->parent ? "a state" : "a machine", STATE_FIELDS, 1, def);

    def->enter = yaml_script(builder, site, task, yaml_find(node, "enter"), false);
    def->update = yaml_script(builder, site, task, yaml_find(node, "update"), false);
    def->when = yaml_script(builder, site, task, yaml_find(node, "when"), true);
    def->stay = yaml_script(builder, site, task, yaml_find(node, "while"), true);
    if (!def->parent && (def->when || def->stay))
        diagnostics_error(builder->diagnostics, (def->when ? def->when : def->stay)->at,
                          "a whole machine has no condition; put it on a state, or add a transition to `failure`");

    /* Only the machine itself ever finishes. Its states are halted. */
    const Script *leaving = yaml_script(builder, site, task, yaml_find(node, "exit"), false);
    TaskExtras extras = {.hooks = {[HOOK_POST] = leaving, [HOOK_ON_HALTED] = leaving}};
    if (leaving)
        task->extras = arena_copy(&builder->content->arena, &extras, 1, sizeof extras);
}

static void read_initial(Builder *builder, const YamlNode *node, StateDef *def)
{
    const YamlNode *initial = yaml_find(node, "initial");
    if (!initial || !yaml_expect(initial, NODE_SCALAR, "initial", builder->diagnostics))
        return;
    Suggestion suggestion = {.unknown = initial->text};
    for (const Task *substate = def->substates; substate < def->substates + def->substate_count; substate++) {
        if (!substate->type)
            return;
        suggestion_offer(&suggestion, substate->name);
        def->initial = strcmp(substate->name, initial->text) == 0 ? substate : def->initial;
    }
    builder_mix_text(builder, initial->text);
    if (!def->initial)
        diagnostics_error(builder->diagnostics, initial->at, "'%s' is not one of its own states; %s", initial->text,
                          suggestion_advice(&suggestion));
}

static void check_state_name(const BuiltStates *states, const YamlNode *node, Diagnostics *diagnostics)
{
    if (!node->key[0] || strcmp(node->key, "success") == 0 || strcmp(node->key, "failure") == 0)
        diagnostics_error(diagnostics, node->key_at, "a state cannot be called '%s'; rename it", node->key);

    /* A state may have its machine's name, and then the name means the state. */
    for (uint32_t i = 1; i < states->count; i++) {
        if (strcmp(states->items[i].task->name, node->key) == 0)
            diagnostics_error(diagnostics, node->key_at, "this machine has another state '%s', on line %u; rename one",
                              node->key, states->items[i].task->at.line);
    }
}

/* The task has begun. */
static void build_state(Builder *builder, Site site, const YamlNode *node, const Task *parent, BuiltStates *states,
                        Task *task)
{
    StateDef *def = arena_alloc(&builder->content->arena, 1, sizeof *def);
    *def = (StateDef){parent ? state_def(parent)->machine : task, parent, (uint16_t)states->count};
    task->ports = def;
    task->source->yaml = node;
    ARRAY_PUSH(states, ((BuiltState){task, node}));
    read_state_keys(builder, &site, node, task, def);

    const YamlNode *action = yaml_find(node, "do");
    const YamlNode *substates = yaml_find(node, "states");
    if (substates && yaml_expect(substates, NODE_MAPPING, "states", builder->diagnostics))
        def->substate_count = yaml_count(substates);
    Task *child = builder_add_children(builder, task, (action != NULL) + def->substate_count);
    const XmlElement *element = action ? element_of_yaml(builder, action) : NULL;
    if (element)
        build_node(builder, site, element, child);
    def->task = action ? child++ : NULL;

    def->substates = child;
    for (const YamlNode *entry = substates && def->substate_count ? substates->children : NULL; entry;
         entry = entry->next, child++) {
        Site inside = site;
        check_state_name(states, entry, builder->diagnostics);
        if (builder_begin_task(builder, &inside, child, &STATE_TASK, entry->key, entry->key_at))
            build_state(builder, inside, entry, task, states, child);
        def->selects |= yaml_find(entry, "when") && !yaml_find(node, "initial");
    }
    def->end = (uint16_t)states->count;
    read_initial(builder, node, def);
}

static void build_machine(Builder *builder, Site site, const YamlNode *node, Task *task)
{
    BuiltStates states = {0};
    build_state(builder, site, node, NULL, &states, task);
    for (uint32_t i = 0; i < states.count; i++)
        build_transitions(builder, &site, &states, states.items[i]);
    if (task->child_count == 0)
        diagnostics_error(builder->diagnostics, task->at, "'%s' has no states; add some under `states`", task->name);
    free(states.items);
}

const BrainKind MACHINE_KIND = {"machines", "machine", "states", &MACHINE_TASK, build_machine};

/* The `machines:` section, and a machine's states. */
#include "config/brain/machine.h"

#include "ai/decide/machine.h"
#include "ai/decide/timer.h"
#include "config/brain/brain.h"
#include "config/suggest.h"

/* Only min_time is parsed from this table. The rest are here to be known, and to be described. */
static const Field FIELDS[] = {
    {"min_time", FIELD_DURATION, offsetof(StateDef, min_time_s), "0s", 0, LONGEST_WAIT_S,
     "it is not left sooner than this, except by an urgent transition"},
    {"do", FIELD_TEXT, .help = "what it does: a node, a list of them, a machine's name or a tree's file",
     .placeholder = "a task"},
    {"enter", FIELD_TEXT, .help = "runs as it is entered", .placeholder = "a script"},
    {"update", FIELD_TEXT, .help = "runs at the think rate while it is active", .placeholder = "a script"},
    {"exit", FIELD_TEXT, .help = "runs as it is left, for whatever reason", .placeholder = "a script"},
    {"to", FIELD_TEXT, .help = "its transitions, in order of priority; its substates inherit them",
     .placeholder = "a list"},
    {"states", FIELD_TEXT, .help = "its substates, by name; one is active while it is", .placeholder = "a mapping"},
    {"initial", FIELD_TEXT, .help = "the substate to try first; otherwise they are tried in order",
     .placeholder = "a name"},
    {"when", FIELD_TEXT, .help = "it can be entered only if this is true", .placeholder = "an expression"},
    {"while", FIELD_TEXT, .help = "the same, and it is left when this turns false", .placeholder = "an expression"},
    {"silence", FIELD_TEXT, .help = "the warnings not to give, for it and all within it",
     .placeholder = "a list of warnings"},
};
const Fields STATE_FIELDS = FIELDS_OF(FIELDS);

MachineEntry *machine_find(const Content *content, const char *name)
{
    for (uint32_t i = 0; i < content->machines.count; i++) {
        if (strcmp(content->machines.items[i].name, name) == 0)
            return &content->machines.items[i];
    }
    return NULL;
}

static const YamlNode *read_machine_file(const Loader *loader, const YamlNode *named)
{
    const char *path = bundle_resolve(loader->bundle, named->at.file, named->text);
    Bytes bytes;
    if (!loader_fetch(loader, path, named->at, &bytes))
        return NULL;
    return yaml_read(path, bytes, &loader->content->arena, loader->diagnostics);
}

void machines_read(const Loader *loader, const YamlNode *section)
{
    if (!section || !yaml_expect(section, NODE_MAPPING, "machines", loader->diagnostics))
        return;
    for (const YamlNode *node = section->children; node; node = node->next) {
        if (!node->key[0] || brain_names_a_file(node->key))
            diagnostics_error(loader->diagnostics, node->key_at,
                              "a machine's name cannot be empty, or look like a file's; rename it without '.' or '/'");
        bool is_file = node->kind == NODE_SCALAR && node->text[0];
        MachineEntry entry = {node->key, node->key_at, is_file ? read_machine_file(loader, node) : node};
        ARRAY_PUSH(&loader->content->machines, entry);
    }
}

void machines_check_unused(const Loader *loader)
{
    for (uint32_t i = 0; i < loader->content->machines.count; i++) {
        const MachineEntry *entry = &loader->content->machines.items[i];
        if (!entry->is_built && !brain_names_a_file(entry->name))
            brain_load(loader, &(Excerpt){entry->name, entry->at});
    }
}

const Program *brain_of_machine_file(const Loader *loader, const char *path)
{
    Content *content = loader->content;
    char *name = arena_string(&content->arena, strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
    name[strcspn(name, ".")] = '\0';
    Bytes bytes;
    const YamlNode *node = loader_fetch(loader, path, (Location){path}, &bytes)
                               ? yaml_read(path, bytes, &content->arena, loader->diagnostics)
                               : NULL;
    if (!node)
        return NULL;
    if (machine_find(content, name)) {
        diagnostics_warning(loader->diagnostics, node->at,
                            "this is not checked, as the world has another machine '%s'; rename or remove the file",
                            name);
        return NULL;
    }
    ARRAY_PUSH(&content->machines, ((MachineEntry){name, node->at, node}));
    return brain_load(loader, &(Excerpt){name, node->at});
}

const Script *machine_script(Builder *builder, const Site *site, Task *task, const YamlNode *node, bool is_condition)
{
    if (!node || !yaml_expect(node, NODE_SCALAR, is_condition ? "an expression" : "a script", builder->diagnostics))
        return NULL;
    Excerpt source = excerpt_of_yaml(node);
    builder_mix_text(builder, node->key ? node->key : "");
    const Script *script = builder_script(builder, site, task, &source, is_condition);
    if (script && is_condition && script->assigns)
        diagnostics_error(builder->diagnostics, node->at, "a condition cannot assign; to compare, write ==");
    return script;
}

static void read_state_keys(Builder *builder, const Site *site, const YamlNode *node, Task *task, StateDef *def)
{
    const char *other_keys[COUNT_OF(FIELDS)] = {0};
    for (size_t i = 1; i < COUNT_OF(FIELDS); i++)
        other_keys[i - 1] = FIELDS[i].name;
    yaml_read_fields(node, def->parent ? "a state" : "a machine", (Fields){FIELDS, 1}, other_keys, def,
                     builder->diagnostics);
    builder_mix(builder, &def->min_time_s, sizeof def->min_time_s);

    def->enter = machine_script(builder, site, task, yaml_find(node, "enter"), false);
    def->update = machine_script(builder, site, task, yaml_find(node, "update"), false);
    def->when = machine_script(builder, site, task, yaml_find(node, "when"), true);
    def->stay = machine_script(builder, site, task, yaml_find(node, "while"), true);
    if (!def->parent && (def->when || def->stay))
        diagnostics_error(builder->diagnostics, (def->when ? def->when : def->stay)->at,
                          "a whole machine has no condition; put it on a state, or add a transition to `failure`");

    /* Only the machine itself ever finishes. Its states are halted. */
    const Script *leaving = machine_script(builder, site, task, yaml_find(node, "exit"), false);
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
    task->source->state = node;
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

static void report_unknown(Builder *builder, const Excerpt *name)
{
    Suggestion suggestion = {.unknown = name->text};
    for (uint32_t i = 0; i < builder->content->machines.count; i++)
        suggestion_offer(&suggestion, builder->content->machines.items[i].name);
    diagnostics_error(builder->diagnostics, name->at, "there is no machine '%s'; %s", name->text,
                      suggestion.best[0] ? suggestion_advice(&suggestion)
                                         : "add it to the world's machines, or name a tree's file, as trees/guard.xml");
}

void build_machine(Builder *builder, Site site, const Excerpt *name, Task *task)
{
    MachineEntry *entry = machine_find(builder->content, name->text);
    Nesting nesting;
    if (!entry) {
        report_unknown(builder, name);
        return;
    }
    entry->is_built = true;
    site.file = NULL;
    if (!entry->node || !builder_enter(builder, &site, &nesting, entry, entry->name, name->at) ||
        !builder_begin_task(builder, &site, task, &MACHINE_TASK, entry->name, entry->at))
        return;

    BuiltStates states = {0};
    build_state(builder, site, entry->node, NULL, &states, task);
    for (uint32_t i = 0; i < states.count; i++)
        build_transitions(builder, &site, &states, states.items[i]);
    if (task->child_count == 0)
        diagnostics_error(builder->diagnostics, entry->at, "'%s' has no states; add some under `states`", entry->name);
    free(states.items);
}

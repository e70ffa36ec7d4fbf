/* A brain of the `htn:` section. */
#include "ai/plan/htn.h"

#include "config/brain/repertoire.h"
#include "config/suggest.h"

static const Field FIELDS[] = {
    RETRY_FIELD,
    {"max_depth", FIELD_COUNT, offsetof(HtnDef, max_depth), "16", 1, MAX_CHOICES,
     "how deep compound tasks may nest; a method that would go deeper does not work"},
    FACTS_FIELD,
    ACTIONS_FIELD,
    {"tasks", FIELD_TEXT,
     .help = "the compound tasks, by name, each with its methods by name, best first. The first is the root",
     .placeholder = "a mapping", .is_required = true},
    SILENCE_FIELD,
};
const Fields HTN_FIELDS = FIELDS_OF(FIELDS);

static const Field METHOD_KEYS[] = {
    {"needs", FIELD_TEXT, .help = "what must be so at that point of the plan", .placeholder = "facts"},
    {"when", FIELD_TEXT, .help = "must be true too; no plan can change it", .placeholder = "an expression"},
    {"steps", FIELD_TEXT, .help = "actions and compound tasks, in order; there may be none", .placeholder = "names"},
};
const Fields METHOD_FIELDS = FIELDS_OF(METHOD_KEYS);

typedef struct {
    PlannerReader planner;
    const YamlNode *actions, *tasks;
    bool is_used[MAX_PLAN_ACTIONS + MAX_COMPOUNDS];
} NetworkReader;

static bool find_among(const YamlNode *mapping, uint32_t first, Suggestion *suggestion, HtnStep *step)
{
    for (const YamlNode *entry = mapping->children; entry; entry = entry->next, first++) {
        suggestion_offer(suggestion, entry->key);
        *step = (HtnStep)first;
        if (strcmp(entry->key, suggestion->unknown) == 0)
            return true;
    }
    return false;
}

static void read_steps(NetworkReader *reader, const YamlNode *node, Method *method)
{
    Builder *builder = reader->planner.builder;
    const char *const *names =
        yaml_read_words(node, &builder->content->arena, &method->step_count, builder->diagnostics);
    HtnStep *steps = arena_alloc(&builder->content->arena, method->step_count, sizeof *steps);
    for (uint32_t i = 0; i < method->step_count; i++) {
        Suggestion suggestion = {.unknown = names[i]};
        if (find_among(reader->actions, 0, &suggestion, &steps[i]) ||
            find_among(reader->tasks, MAX_PLAN_ACTIONS, &suggestion, &steps[i]))
            reader->is_used[steps[i]] = true;
        else
            diagnostics_error(builder->diagnostics, node->at, "there is no action or task '%s'; %s", names[i],
                              suggestion_advice(&suggestion));
    }
    builder_mix(builder, steps, method->step_count);
    method->steps = steps;
}

/* A method may be just its steps. */
static void read_method(NetworkReader *reader, const YamlNode *node, Method *method)
{
    *method = (Method){node->key, node->key_at};
    if (node->kind != NODE_MAPPING) {
        read_steps(reader, node, method);
    } else if (yaml_read_some(reader->planner.builder, node, "a method", METHOD_FIELDS, 0, NULL)) {
        method->needs = repertoire_read_needs(&reader->planner, node);
        read_steps(reader, yaml_find(node, "steps"), method);
    }
}

static void read_compound(NetworkReader *reader, const YamlNode *node, Compound *compound)
{
    Builder *builder = reader->planner.builder;
    if (yaml_find(reader->actions, node->key))
        diagnostics_error(builder->diagnostics, node->key_at, "'%s' is also an action; rename one", node->key);
    uint32_t count = yaml_count_named(builder, node, 1, MAX_METHODS);
    Method *methods = arena_alloc(&builder->content->arena, count, sizeof *methods);
    const YamlNode *entry = count > 0 ? node->children : NULL;
    for (uint32_t i = 0; entry; i++, entry = entry->next)
        read_method(reader, entry, &methods[i]);
    *compound = (Compound){node->key, methods, count};
    builder_mix(builder, &count, sizeof count);
}

static void warn_of_unused(const NetworkReader *reader, const YamlNode *mapping, uint32_t first)
{
    for (const YamlNode *entry = mapping->children; entry; entry = entry->next, first++) {
        if (!reader->is_used[first])
            diagnostics_warning(reader->planner.builder->diagnostics, entry->key_at,
                                "'%s' can never run, as no method has it among its steps; add it to one", entry->key);
    }
}

static void build_htn(Builder *builder, Site site, const YamlNode *node, Task *task)
{
    uint32_t errors_before = builder->diagnostics->error_count;
    HtnDef *def = arena_alloc(&builder->content->arena, 1, sizeof *def);
    NetworkReader reader = {
        {builder, site, task, &def->repertoire}, yaml_find(node, "actions"), yaml_find(node, "tasks")};
    task->ports = def;
    yaml_read_some(builder, node, "an HTN", HTN_FIELDS, 2, def);
    repertoire_read(&reader.planner, node, false);
    def->compound_count = yaml_count_named(builder, reader.tasks, 1, MAX_COMPOUNDS);
    if (def->compound_count == 0 || task->child_count == 0)
        return;

    Compound *compounds = arena_alloc(&builder->content->arena, def->compound_count, sizeof *compounds);
    def->compounds = compounds;
    for (const YamlNode *entry = reader.tasks->children; entry; entry = entry->next)
        read_compound(&reader, entry, compounds++);

    reader.is_used[MAX_PLAN_ACTIONS] = true;
    if (builder->diagnostics->error_count == errors_before) {
        warn_of_unused(&reader, reader.actions, 0);
        warn_of_unused(&reader, reader.tasks, MAX_PLAN_ACTIONS);
    }
}

const BrainKind HTN_KIND = {"htn", "HTN", "tasks", &HTN_TASK, build_htn};

/* A brain of the `goap:` section. */
#include "ai/plan/goap.h"

#include "config/brain/repertoire.h"

static const Field FIELDS[] = {
    RETRY_FIELD,
    FACTS_FIELD,
    ACTIONS_FIELD,
    {"goals", FIELD_TEXT, .help = "what it wants, by name", .placeholder = "a mapping", .is_required = true},
    SILENCE_FIELD,
};
const Fields GOAP_FIELDS = FIELDS_OF(FIELDS);

static const Field GOAL_KEYS[] = {
    {"wants", FIELD_TEXT, .help = "what is so once it is met", .placeholder = "facts", .is_required = true},
    {"when", FIELD_TEXT, .help = "it is pursued only while this is true", .placeholder = "an expression"},
    {"priority", FIELD_TEXT,
     .help = "the highest goes first, and of equals the earliest; 1 if left out, and 0 or less is never",
     .placeholder = "an expression"},
};
const Fields GOAL_FIELDS = FIELDS_OF(GOAL_KEYS);

static void read_goal(const PlannerReader *reader, const YamlNode *node, Goal *goal)
{
    Builder *builder = reader->builder;
    uint32_t errors_before = builder->diagnostics->error_count;
    *goal = (Goal){node->key, node->key_at};
    if (!yaml_read_some(builder, node, "a goal", GOAL_FIELDS, 0, NULL))
        return;
    goal->wants = repertoire_read_rule(reader, yaml_find(node, "wants"));
    goal->when = yaml_script(builder, &reader->site, reader->task, yaml_find(node, "when"), true);
    goal->priority = yaml_number(builder, &reader->site, reader->task, yaml_find(node, "priority"));
    goap_find_relevant(goal, reader->repertoire, reader->task->child_count);
    if (goal->relevant_actions == 0 && builder->diagnostics->error_count == errors_before)
        diagnostics_warning(builder->diagnostics, node->key_at,
                            "no action gives anything that '%s' wants, so it can have no plan; add one", node->key);
}

static void build_goap(Builder *builder, Site site, const YamlNode *node, Task *task)
{
    uint32_t errors_before = builder->diagnostics->error_count;
    GoapDef *def = arena_alloc(&builder->content->arena, 1, sizeof *def);
    PlannerReader reader = {builder, site, task, &def->repertoire};
    task->ports = def;
    yaml_read_some(builder, node, "a GOAP", GOAP_FIELDS, 1, def);
    repertoire_read(&reader, node, true);

    def->goal_count = yaml_count_named(builder, yaml_find(node, "goals"), 1, MAX_GOALS);
    Goal *goals = arena_alloc(&builder->content->arena, def->goal_count, sizeof *goals);
    const YamlNode *entry = def->goal_count > 0 ? yaml_find(node, "goals")->children : NULL;
    uint64_t used = 0;
    for (uint32_t i = 0; entry; i++, entry = entry->next) {
        read_goal(&reader, entry, &goals[i]);
        used |= goals[i].relevant_actions;
    }
    def->goals = goals;
    builder->content->has_goap = true;

    for (uint32_t i = 0; i < task->child_count && builder->diagnostics->error_count == errors_before; i++) {
        if (!(used & bit_at(i)))
            diagnostics_warning(builder->diagnostics, task->children[i].at,
                                "'%s' can never run, as it gives nothing that leads to a goal; mend its `gives`",
                                task->children[i].name);
    }
}

const BrainKind GOAP_KIND = {"goap", "GOAP", "goals", &GOAP_TASK, build_goap};

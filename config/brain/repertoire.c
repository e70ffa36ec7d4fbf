#include "config/brain/repertoire.h"

#include "config/suggest.h"

/* An HTN's actions have all but the last. */
static const Field FIELDS[] = {
    {"needs", FIELD_TEXT, .help = "what must be so before it", .placeholder = "facts"},
    {"when", FIELD_TEXT, .help = "must be true too; no plan can change it", .placeholder = "an expression"},
    {"gives", FIELD_TEXT, .help = "what is so after it", .placeholder = "facts"},
    {"do", FIELD_TEXT, .help = "how it is done", .placeholder = "a task", .is_required = true},
    {"cost", FIELD_TEXT, .help = "GOAP only: evaluated when a plan is asked for; 1 if left out",
     .placeholder = "an expression"},
};
const Fields PLAN_ACTION_FIELDS = FIELDS_OF(FIELDS);

/* Returns its bit, or 0 after an error. */
static Facts add_fact(const PlannerReader *reader, const char *name, const YamlNode *node)
{
    Repertoire *repertoire = reader->repertoire;
    if (repertoire->fact_count == MAX_FACTS) {
        diagnostics_error(reader->builder->diagnostics, node->key_at,
                          "a planner may have %d facts, counting each `when`; use fewer", MAX_FACTS);
        return 0;
    }
    bool is_blank = name && node->kind == NODE_SCALAR && (!node->text[0] || strcmp(node->text, "~") == 0);
    builder_mix_text(reader->builder, node->key);
    repertoire->fact_names[repertoire->fact_count] = name;
    repertoire->facts[repertoire->fact_count] =
        is_blank ? NULL : yaml_script(reader->builder, &reader->site, reader->task, node, true);
    return bit_at(repertoire->fact_count++);
}

static void add_to_rule(const PlannerReader *reader, const char *name, Location at, bool value, FactRule *rule)
{
    const Repertoire *repertoire = reader->repertoire;
    Suggestion suggestion = {.unknown = name};
    for (uint32_t i = 0; i < repertoire->fact_count; i++) {
        if (!repertoire->fact_names[i])
            continue;
        suggestion_offer(&suggestion, repertoire->fact_names[i]);
        if (strcmp(repertoire->fact_names[i], name) == 0) {
            rule->mask |= bit_at(i);
            rule->values |= value ? bit_at(i) : 0;
            return;
        }
    }
    bool is_negated = name[0] == '!' || strncmp(name, "not ", strlen("not ")) == 0;
    diagnostics_error(reader->builder->diagnostics, at, "there is no fact '%s'; %s", name,
                      is_negated             ? "for one that is false, write {name: false}"
                      : suggestion.listed[0] ? suggestion_advice(&suggestion)
                                             : "add it under `facts`");
}

FactRule repertoire_read_rule(const PlannerReader *reader, const YamlNode *node)
{
    static const Field TRUTH = {"a fact", FIELD_BOOL, 0};
    Diagnostics *diagnostics = reader->builder->diagnostics;
    FactRule rule = {0};
    if (node && node->kind == NODE_SCALAR && node->text[0])
        add_to_rule(reader, node->text, node->at, true, &rule);
    for (const YamlNode *item = node ? node->children : NULL; item; item = item->next) {
        bool value = true;
        Problem problem;
        if (!yaml_expect(item, NODE_SCALAR, TRUTH.name, diagnostics))
            continue;
        if (node->kind == NODE_LIST)
            add_to_rule(reader, item->text, item->at, true, &rule);
        else if (!item->text[0] || field_parse(&TRUTH, item->text, &value, &problem))
            add_to_rule(reader, item->key, item->key_at, value, &rule);
        else
            diagnostics_error(diagnostics, item->at, "the fact '%s' %s", item->key, problem.text);
    }
    builder_mix(reader->builder, &rule, sizeof rule);
    return rule;
}

FactRule repertoire_read_needs(const PlannerReader *reader, const YamlNode *node)
{
    FactRule rule = repertoire_read_rule(reader, yaml_find(node, "needs"));
    Facts condition = yaml_find(node, "when") ? add_fact(reader, NULL, yaml_find(node, "when")) : 0;
    return (FactRule){rule.mask | condition, rule.values | condition};
}

/* `warned: false` reads like a first value, and is an expression. */
static void check_gives_no_constant(const PlannerReader *reader, FactRule gives)
{
    for (Facts left = gives.mask; left; left &= left - 1) {
        int fact = __builtin_ctzll(left);
        const Script *script = reader->repertoire->facts[fact];
        if (script && (strcmp(script->text, "true") == 0 || strcmp(script->text, "false") == 0))
            diagnostics_warning(reader->builder->diagnostics, script->at,
                                "'%s' is a constant, so no action can change it; leave it blank, and it starts false",
                                reader->repertoire->fact_names[fact]);
    }
}

void repertoire_read(const PlannerReader *reader, const YamlNode *node, bool has_costs)
{
    Builder *builder = reader->builder;
    const YamlNode *facts = yaml_find(node, "facts"), *actions = yaml_find(node, "actions");
    for (const YamlNode *fact = yaml_count_named(builder, facts, 0, MAX_FACTS) ? facts->children : NULL; fact;
         fact = fact->next)
        add_fact(reader, fact->key, fact);

    uint32_t count = yaml_count_named(builder, actions, 1, MAX_PLAN_ACTIONS);
    Task *children = builder_add_children(builder, reader->task, count);
    const YamlNode *entry = count > 0 ? actions->children : NULL;
    for (uint32_t i = 0; entry; i++, entry = entry->next) {
        Action *action = &reader->repertoire->actions[i];
        yaml_read_some(builder, entry, "an action", (Fields){FIELDS, COUNT_OF(FIELDS) - !has_costs}, 0, NULL);
        action->needs = repertoire_read_needs(reader, entry);
        action->gives = repertoire_read_rule(reader, yaml_find(entry, "gives"));
        check_gives_no_constant(reader, action->gives);
        action->cost = yaml_number(builder, &reader->site, reader->task, yaml_find(entry, "cost"));
        build_step(builder, reader->site, entry, &children[i]);
    }
}

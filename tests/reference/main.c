/* npcd-reference NAME: prints one of the manual's reference tables, in Markdown, from the code's own tables. */
#include "ai/catalog.h"
#include "ai/lua/api.h"
#include "ai/lua/entities.h"
#include "ai/script/functions.h"
#include "config/characters.h"
#include "config/content.h"
#include "config/level/place.h"
#include "config/level/section.h"
#include "config/lint/lint.h"
#include "config/lua/scripts.h"
#include "config/scenario/scenario.h"
#include "config/tactics/squads.h"
#include "server/admin/metrics.h"
#include "server/host/keeper.h"
#include "server/host/link_port.h"
#include "server/host/talk_desk.h"
#include "server/scenario/verbs.h"

#include <stdio.h>
#include <string.h>

static void print_values(const Field *field)
{
    static const char *const WORDS[] = {
        [FIELD_BOOL] = "true, false", [FIELD_U64] = "whole number", [FIELD_POINT] = "point", [FIELD_TEXT] = "text"};
    if (field->type == FIELD_CHOICE) {
        for (const char *const *choice = field->choices; *choice; choice++)
            printf("%s%s", choice == field->choices ? "" : ", ", *choice);
    } else if (field->max > field->min) {
        printf("%.10g to %.10g%s", field->min, field->max, field->type == FIELD_DURATION ? " s" : "");
    } else {
        printf("%s", field->placeholder ? field->placeholder : WORDS[field->type]);
    }
}

static void print_fields(Fields fields)
{
    printf("| Key | Values | Default | Meaning |\n| --- | --- | --- | --- |\n");
    for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
        printf("| `%s` | ", field->name);
        print_values(field);
        printf(" | %s | %s |\n", field->initial ? field->initial : field->is_required ? "required" : "", field->help);
    }
}

static void print_children(const TaskType *type)
{
    if (type->shape == TASK_LEAF || type->is_expanded)
        printf("none");
    else if (type->shape == TASK_DECORATOR)
        printf("1");
    else if (type->max_children == 0)
        printf("%u or more", max_u32(type->min_children, 1));
    else if (type->max_children == type->min_children)
        printf("%u", type->min_children);
    else
        printf("%u to %u", type->min_children, type->max_children);
}

static void print_functions(void)
{
    printf("| Written | Gives |\n| --- | --- |\n");
    for (uint32_t i = 0; function_at(i); i++)
        printf("| `%s` | %s |\n", function_at(i)->usage, function_at(i)->help);
}

static void print_nodes(Origin origin)
{
    printf("| Node | Children | Does | Ports |\n| --- | --- | --- | --- |\n");
    for (uint32_t i = 0; catalog_at(i); i++) {
        const TaskType *type = catalog_at(i);
        if (catalog_origin(type) != origin)
            continue;
        printf("| `%s` | ", type->name);
        print_children(type);
        printf(" | %s | ", type->help);
        for (uint32_t p = 0; p < type->ports.count; p++) {
            const Field *port = &type->ports.items[p];
            const char *mark = port->is_required ? "**" : "";
            printf("%s%s`%s`%s", p ? "<br>" : "", mark, port->name, mark);
            if (port->initial)
                printf(" (%s)", port->initial);
            printf(": %s", port->help);
        }
        printf(" |\n");
    }
}

static void print_verbs(const Verbs *verbs)
{
    printf("| Key | Takes | Does | Beside it |\n| --- | --- | --- | --- |\n");
    for (const Verb *verb = verbs->items; verb < verbs->items + verbs->count; verb++) {
        printf("| `%s` | %s | %s | ", verb->name, ARGUMENT_NAMES[verb->takes], verb->help);
        for (uint32_t i = 0; i < verb->options.count; i++)
            printf("%s`%s`: %s", i ? "<br>" : "", verb->options.items[i].name, verb->options.items[i].help);
        printf(" |\n");
    }
}

static void print_api(const ApiFamily *family)
{
    bool is_mixed = family == &COMMON_API;
    printf("| Function | %sMeaning |\n| --- | %s--- |\n", is_mixed ? "For | " : "", is_mixed ? "--- | " : "");
    for (const ApiFunction *function = family->functions; function < family->functions + family->count; function++) {
        printf("| `npcd.%s(%s)` | ", function->name, function->parameters);
        if (is_mixed)
            printf("%s | ", api_describe_occasions(function->occasions));
        printf("%s |\n", function->help);
    }
}

static void print_properties(void)
{
    printf("| Field | A brain may ask it of | Gives |\n| --- | --- | --- |\n");
    for (uint32_t i = 0; entities_property_at(i); i++) {
        const Property *property = entities_property_at(i);
        printf("| `%s` | %s | %s |\n", property->name, property->is_public ? "anyone" : "itself", property->help);
    }
}

static bool print_lua_table(const char *wanted)
{
    const struct {
        const char *name;
        const ApiFamily *family;
        Fields keys;
    } tables[] = {
        {"lua_defining", &DEFINING_API},
        {"lua_common", &COMMON_API},
        {"lua_acting", &ACTION_API},
        {"lua_ruling", &RULE_API},
        {"lua_action", NULL, LUA_ACTION_KEYS},
        {"lua_condition", NULL, LUA_CONDITION_KEYS},
        {"lua_consideration", NULL, LUA_CONSIDERATION_KEYS},
        {"lua_port", NULL, LUA_PORT_KEYS},
        {"lua_entity"},
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (strcmp(wanted, tables[i].name) != 0)
            continue;
        if (tables[i].family)
            print_api(tables[i].family);
        else if (tables[i].keys.count == 0)
            print_properties();
        else
            printf("| Key | Meaning |\n| --- | --- |\n");
        for (uint32_t key = 0; key < tables[i].keys.count; key++)
            printf("| `%s` | %s |\n", tables[i].keys.items[key].name, tables[i].keys.items[key].help);
        return true;
    }
    return false;
}

static bool print_named_fields(const char *wanted)
{
    Field storage[MAX_PORTS];
    const struct {
        const char *name;
        Fields fields;
    } tables[] = {
        {"settings", SETTINGS_FIELDS},
        {"keeping", KEEPING_FIELDS},
        {"detail", DETAIL_FIELDS},
        {"link", LINK_OPTION_FIELDS},
        {"level", LEVEL_FIELDS},
        {"size", SIZE_FIELDS},
        {"archetype", ARCHETYPE_FIELDS},
        {"weapon", WEAPON_FIELDS},
        {"item", ITEM_FIELDS},
        {"pickup", PICKUP_FIELDS},
        {"usable", USABLE_FIELDS},
        {"trigger_events", TRIGGER_EVENT_FIELDS},
        {"spawn", SPAWN_FIELDS},
        {"squad", SQUAD_FIELDS},
        {"sightings", SIGHTINGS_FIELDS},
        {"role", ROLE_FIELDS},
        {"token", TOKEN_FIELDS},
        {"key", KEY_FIELDS},
        {"utility", utility_fields(storage)},
        {"option", OPTION_FIELDS},
        {"consideration", CONSIDERATION_FIELDS},
        {"goap", GOAP_FIELDS},
        {"goal", GOAL_FIELDS},
        {"htn", HTN_FIELDS},
        {"method", METHOD_FIELDS},
        {"plan_action", PLAN_ACTION_FIELDS},
        {"faction", FACTION_FIELDS},
        {"layer", LAYER_FIELDS},
        {"sight", SIGHT_FIELDS},
        {"hearing", HEARING_FIELDS},
        {"awareness", AWARENESS_FIELDS},
        {"meter", METER_FIELDS},
        {"meter_level", METER_LEVEL_FIELDS},
        {"sensed_keys", SENSED_KEY_FIELDS},
        {"query", QUERY_FIELDS},
        {"query_tests", QUERY_TEST_KINDS},
        {"query_test_options", QUERY_TEST_OPTIONS},
        {"state", STATE_FIELDS},
        {"transition", TRANSITION_FIELDS},
        {"schedule", SCHEDULE_FIELDS},
        {"block", BLOCK_FIELDS},
        {"one_shot", ONE_SHOT_FIELDS},
        {"emergency", EMERGENCY_FIELDS},
        {"venue", VENUE_FIELDS},
        {"behaviours", BEHAVIOUR_KINDS},
        {"behaviour_options", BEHAVIOUR_OPTIONS},
        {"scenario", SCENARIO_FIELDS},
        {"scenario_sections", SCENARIO_SECTIONS},
        {"recording", RECORDING_FIELDS},
        {"recording_keys", RECORDING_KEYS},
        {"inline_level", INLINE_LEVEL_KEYS},
        {"actor", ACTOR_KEYS},
        {"player", PLAYER_KEYS},
        {"subject", SUBJECT_FIELDS},
        {"window", WINDOW_FIELDS},
        {"stage", STAGE_KEYS},
        {"condition", CONDITION_KEYS},
        {"step", STEP_FIELDS},
        {"step_keys", STEP_KEYS},
        {"persona", PERSONA_FIELDS},
        {"persona_lists", PERSONA_LISTS},
        {"intent_argument", INTENT_ARGUMENT_FIELDS},
        {"model", MODEL_FIELDS},
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (strcmp(wanted, tables[i].name) == 0) {
            print_fields(tables[i].fields);
            return true;
        }
    }
    return false;
}

static bool print_metrics(const char *wanted)
{
    const MetricGroup *group = NULL;
    for (uint32_t i = 0; metric_group_at(i); i++) {
        if (strcmp(wanted, metric_group_at(i)->name) == 0)
            group = metric_group_at(i);
    }
    if (!group)
        return false;

    printf("| Metric | Type | Meaning |\n| --- | --- | --- |\n");
    for (const Metric *metric = group->metrics.items; metric < group->metrics.items + group->metrics.count; metric++) {
        const MetricLabel *label = metric->label;
        printf("| `%s` | %s | %s", metric->name, METRIC_TYPE_NAMES[metric->type], metric->help);
        if (label) {
            printf(" `%s`:", label->name);
            for (uint32_t i = label->begin; i < label->end; i++)
                printf(" %s%s", metric_label_value(label, i), i + 1 < label->end ? "," : ".");
        }
        printf(" |\n");
    }
    return true;
}

/* Not for the manual: the bytes that each node keeps, and keeps for each child, which stored states depend on. */
static void print_task_memory(void)
{
    for (uint32_t i = 0; catalog_at(i); i++)
        printf("%s %zu %zu\n", catalog_at(i)->name, catalog_at(i)->memory_bytes, catalog_at(i)->child_bytes);
}

int main(int argc, char **argv)
{
    const char *wanted = argc == 2 ? argv[1] : "";
    static const char *const NODE_TABLES[] = {
        [ORIGIN_STANDARD] = "standard_nodes", [ORIGIN_BRAIN] = "brain_nodes", [ORIGIN_WORLD] = "world_nodes"};
    for (Origin origin = 0; origin < COUNT_OF(NODE_TABLES); origin++) {
        if (strcmp(wanted, NODE_TABLES[origin]) == 0) {
            print_nodes(origin);
            return 0;
        }
    }
    if (strcmp(wanted, "functions") == 0) {
        print_functions();
        return 0;
    }
    if (strcmp(wanted, "task_memory") == 0) {
        print_task_memory();
        return 0;
    }
    if (strcmp(wanted, "warnings") == 0) {
        printf("| Warning | Given when |\n| --- | --- |\n");
        for (const Field *kind = WARNINGS.items; kind < WARNINGS.items + WARNINGS.count; kind++)
            printf("| `%s` | %s |\n", kind->name, kind->help);
        return 0;
    }
    if (strcmp(wanted, "step_verbs") == 0 || strcmp(wanted, "player_verbs") == 0) {
        print_verbs(strcmp(wanted, "step_verbs") == 0 ? &STEP_VERBS : &PLAYER_VERBS);
        return 0;
    }
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        if (strcmp(wanted, PLACE_SYNTAX[kind].section) == 0) {
            print_fields(PLACE_SYNTAX[kind].fields);
            return 0;
        }
    }
    if (print_named_fields(wanted) || print_lua_table(wanted) || print_metrics(wanted))
        return 0;
    fprintf(stderr, "There is no reference table '%s'.\n", wanted);
    return 2;
}

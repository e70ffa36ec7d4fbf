/* The schemas of utilities, GOAPs and HTNs. */
#include "ai/ports.h"
#include "config/content.h"
#include "server/cli/schema_parts.h"

static json_t *with_task(Fields fields)
{
    json_t *mapping = shape_mapping(fields);
    shape_set(mapping, "do", shape_reference("task"));
    return mapping;
}

static json_t *consideration(void)
{
    json_t *mapping = shape_mapping(CONSIDERATION_FIELDS);
    shape_set(mapping, "points", shape_list(shape_list(json_pack("{ss}", "type", "number"))));
    return shape_either(mapping, shape_scalar());
}

json_t *schema_of_utility(void)
{
    Field storage[MAX_PORTS];
    json_t *option = with_task(OPTION_FIELDS);
    shape_set(option, "consider", shape_either(shape_list(consideration()), consideration()));
    json_t *utility = shape_mapping(utility_fields(storage));
    shape_set(utility, "options", shape_named(option));
    shape_set(utility, "silence", shape_reference("silence"));
    return utility;
}

static json_t *blank_or(json_t *shape)
{
    return shape_either(shape, json_pack("{ss}", "type", "null"));
}

static json_t *rule(void)
{
    return shape_either(shape_words(), shape_named(blank_or(shape_of_field(&(Field){.type = FIELD_BOOL}))));
}

static json_t *planner(Fields fields, bool has_costs)
{
    json_t *action = with_task((Fields){PLAN_ACTION_FIELDS.items, PLAN_ACTION_FIELDS.count - !has_costs});
    shape_set(action, "needs", rule());
    shape_set(action, "gives", rule());
    json_t *mapping = shape_mapping(fields);
    shape_set(mapping, "facts", shape_named(blank_or(shape_scalar())));
    shape_set(mapping, "actions", shape_named(action));
    shape_set(mapping, "silence", shape_reference("silence"));
    return mapping;
}

json_t *schema_of_goap(void)
{
    json_t *goal = shape_mapping(GOAL_FIELDS);
    shape_set(goal, "wants", rule());
    json_t *goap = planner(GOAP_FIELDS, true);
    shape_set(goap, "goals", shape_named(goal));
    return goap;
}

json_t *schema_of_htn(void)
{
    json_t *method = shape_mapping(METHOD_FIELDS);
    shape_set(method, "needs", rule());
    shape_set(method, "steps", shape_words());
    json_t *htn = planner(HTN_FIELDS, false);
    shape_set(htn, "tasks", shape_named(shape_named(shape_either(method, shape_words()))));
    return htn;
}

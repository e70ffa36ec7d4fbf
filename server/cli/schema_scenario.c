/* The schema of a file of scenarios. */
#include "config/scenario/scenario.h"
#include "server/cli/schema_parts.h"
#include "server/scenario/verbs.h"

static json_t *point_or_name(void)
{
    return shape_either(shape_of_field(&(Field){.type = FIELD_POINT}), shape_scalar());
}

static json_t *values_of_keys(void)
{
    return shape_named(point_or_name());
}

static json_t *claim_mapping(void)
{
    json_t *mapping = shape_mapping(SUBJECT_FIELDS);
    shape_add_fields(mapping, CONDITION_KEYS);
    shape_set(mapping, "state", shape_words());
    return mapping;
}

static json_t *expectation(void)
{
    json_t *mapping = claim_mapping();
    shape_add_fields(mapping, WINDOW_FIELDS);
    shape_add_fields(mapping, STAGE_KEYS);
    shape_set(mapping, "always", shape_reference("claim"));
    shape_set(mapping, "never", shape_reference("claim"));
    shape_set(mapping, "then",
              shape_either(shape_list(shape_reference("expectation")), shape_reference("expectation")));
    return mapping;
}

static json_t *argument(Argument takes)
{
    switch (takes) {
    case TAKES_NOTHING:
        return json_pack("{s[nb]}", "enum", true);
    case TAKES_TIME:
        return shape_of_field(&(Field){.type = FIELD_DURATION});
    case TAKES_TARGET:
        return point_or_name();
    case TAKES_CLAIM:
        return shape_reference("claim");
    case TAKES_KEYS:
        return values_of_keys();
    default:
        return shape_scalar();
    }
}

static json_t *act_of(const Verb *verb, bool is_step)
{
    json_t *act = shape_mapping((Fields){&(Field){verb->name, FIELD_TEXT, .help = verb->help, .is_required = true}, 1});
    shape_set(act, verb->name, argument(verb->takes));
    shape_add_fields(act, verb->options);
    if (verb->has_arguments)
        shape_set(act, "arguments", values_of_keys());
    if (is_step) {
        shape_add_fields(act, STEP_FIELDS);
        shape_add_fields(act, STEP_KEYS);
        shape_set(act, "when", shape_reference("claim"));
    }
    return verb->takes == TAKES_NOTHING ? shape_either(act, json_pack("{ss}", "const", verb->name)) : act;
}

static json_t *acts(const Verbs *verbs)
{
    json_t *choices = json_array();
    for (uint32_t i = 0; i < verbs->count; i++)
        json_array_append_new(choices, act_of(&verbs->items[i], verbs == &STEP_VERBS));
    return shape_list(json_pack("{so}", "anyOf", choices));
}

static json_t *actor(void)
{
    json_t *mapping = schema_of_spawn();
    json_object_del(json_object_get(mapping, "properties"), "name");
    shape_add_fields(mapping, ACTOR_KEYS);
    shape_set(mapping, "blackboard", values_of_keys());
    return mapping;
}

static json_t *player(void)
{
    json_t *mapping = shape_mapping(PLAYER_KEYS);
    shape_set(mapping, "at", point_or_name());
    shape_set(mapping, "script", acts(&PLAYER_VERBS));
    return mapping;
}

static json_t *recording(void)
{
    json_t *mapping = shape_mapping(RECORDING_FIELDS);
    shape_add_fields(mapping, RECORDING_KEYS);
    shape_set(mapping, "cast", shape_named(shape_scalar()));
    return mapping;
}

/* Its mappings are laid over those of its world, and over those that its file's scenarios share. */
json_t *schema_of_scenario(json_t *definitions)
{
    json_object_set_new(definitions, "claim", shape_either(claim_mapping(), shape_scalar()));
    json_object_set_new(definitions, "expectation", expectation());

    json_t *scenario = schema_of_world();
    shape_add_fields(scenario, SCENARIO_FIELDS);
    shape_add_fields(scenario, SCENARIO_SECTIONS);
    shape_set(scenario, "level", schema_of_level(INLINE_LEVEL_KEYS));
    shape_set(scenario, "tick_rates", shape_words());
    shape_set(scenario, "recording", recording());
    shape_set(scenario, "actors", shape_named(actor()));
    shape_set(scenario, "players", shape_named(player()));
    shape_set(scenario, "steps", acts(&STEP_VERBS));
    shape_set(scenario, "expect", shape_list(shape_reference("expectation")));
    shape_set(scenario, "scenarios", shape_named(json_pack("{ss}", "$ref", "#")));
    return shape_loosen(scenario, definitions);
}

#include "server/sim/talk_schema.h"

#include "server/sim/json_values.h"

static json_t *typed(const char *type)
{
    return json_pack("{ss}", "type", type);
}

static json_t *one_of(json_t *words)
{
    return json_pack("{ss so}", "type", "string", "enum", words);
}

/* It has all of these, and nothing else. */
static json_t *object_of(json_t *properties)
{
    json_t *required = json_array();
    for (void *it = json_object_iter(properties); it; it = json_object_iter_next(properties, it))
        json_array_append_new(required, json_string(json_object_iter_key(it)));
    return json_pack("{ss so so sb}", "type", "object", "properties", properties, "required", required,
                     "additionalProperties", false);
}

static json_t *choices_of(const IntentParameter *parameter)
{
    json_t *words = json_array();
    for (uint32_t i = 0; i < parameter->choice_count; i++)
        json_array_append_new(words, json_of_text(parameter->choices[i]));
    return words;
}

static json_t *schema_of_parameter(const IntentParameter *parameter, const json_t *known)
{
    switch (parameter->type) {
    case INTENT_BOOL:
        return typed("boolean");
    case INTENT_INTEGER:
        return typed("integer");
    case INTENT_NUMBER:
        return typed("number");
    case INTENT_TEXT:
        return typed("string");
    case INTENT_ENTITY:
        return one_of(json_deep_copy(known));
    case INTENT_POSITION:
        return object_of(json_pack("{so so so}", "x", typed("number"), "y", typed("number"), "z", typed("number")));
    default:
        return one_of(choices_of(parameter));
    }
}

static bool needs_someone(const IntentDef *def)
{
    for (uint32_t i = 0; i < def->parameter_count; i++) {
        if (def->parameters[i].type == INTENT_ENTITY)
            return true;
    }
    return false;
}

static json_t *schema_of_intent(const IntentDef *def, const json_t *known)
{
    json_t *properties = json_pack("{so}", "name", one_of(json_pack("[s]", def->name)));
    if (def->parameter_count > 0) {
        json_t *arguments = json_object();
        for (uint32_t i = 0; i < def->parameter_count; i++)
            json_object_set_new(arguments, def->parameters[i].name, schema_of_parameter(&def->parameters[i], known));
        json_object_set_new(properties, "arguments", object_of(arguments));
    }
    return object_of(properties);
}

/* The intent comes first, so that the line is written to agree with it. */
json_t *talk_schema(const Character *character, const json_t *known)
{
    json_t *choices = json_array();
    for (const IntentDef *def = character->intents; def < character->intents + character->intent_count; def++) {
        if (json_array_size(known) > 0 || !needs_someone(def))
            json_array_append_new(choices, schema_of_intent(def, known));
    }
    json_t *intent = typed("null");
    if (json_array_size(choices) > 0) {
        json_array_append_new(choices, intent);
        intent = json_pack("{sO}", "anyOf", choices);
    }
    json_decref(choices);
    return object_of(json_pack("{so so}", "intent", intent, "line", typed("string")));
}

static json_t *explain_type(const IntentParameter *parameter)
{
    switch (parameter->type) {
    case INTENT_BOOL:
        return json_string("true or false");
    case INTENT_INTEGER:
    case INTENT_NUMBER:
        return json_sprintf("%s from %g to %g", parameter->type == INTENT_INTEGER ? "an integer" : "a number",
                            (double)parameter->min, (double)parameter->max);
    case INTENT_TEXT:
        return json_string("a few words");
    case INTENT_ENTITY:
        return json_string("the id of one of the people whom you know of");
    case INTENT_POSITION:
        return json_sprintf("x, y and z, within %g metres of you", (double)parameter->within_m);
    default:
        return choices_of(parameter);
    }
}

static json_t *text_if_any(const char *text)
{
    return text ? json_of_text(text) : NULL;
}

json_t *talk_schema_explain(const Character *character)
{
    json_t *intents = json_array();
    for (const IntentDef *def = character->intents; def < character->intents + character->intent_count; def++) {
        json_t *arguments = def->parameter_count > 0 ? json_object() : NULL;
        for (const IntentParameter *it = def->parameters; it < def->parameters + def->parameter_count; it++)
            json_object_set_new(arguments, it->name,
                                json_pack("{so so*}", it->choice_count > 0 ? "one_of" : "is", explain_type(it), "means",
                                          text_if_any(it->description)));
        json_array_append_new(intents, json_pack("{ss so* so*}", "name", def->name, "means",
                                                 text_if_any(def->description), "arguments", arguments));
    }
    return intents;
}

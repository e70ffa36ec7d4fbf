#include "server/sim/intents.h"

#include "ai/beliefs.h"
#include "ai/probe.h"
#include "config/suggest.h"
#include "world/core/utf8.h"

#include <string.h>

/* An intent that has passed, with its values as the keys will hold them. */
typedef struct {
    const IntentDef *def;
    Value values[MAX_INTENT_ARGUMENTS];
    char texts[MAX_INTENT_ARGUMENTS][MAX_DECLARED_TEXT_BYTES + 1]; /* that they may point to */
} Passed;

const Character *intent_character(const Sim *sim, EntityId npc)
{
    const Entities *entities = &sim->world->entities;
    if (!entities_is_alive(entities, npc) || entities->kind[npc.slot] != ENTITY_NPC)
        return NULL;
    return sim->content->brains.items[entities->archetype[npc.slot]].character;
}

static bool pass_number(const IntentParameter *parameter, Value *value, Problem *problem)
{
    double number = value_is_number(*value) ? value_number(*value) : (double)NAN;
    bool is_whole = parameter->type == INTENT_INTEGER;

    /* The bounds are floats, and 0.1 as a double is not 0.1 as a float. */
    bool is_in_range = fabs(number) < 1e9 && (float)number >= parameter->min && (float)number <= parameter->max;
    if (!is_in_range || (is_whole && number != floor(number)))
        return problem_set(problem, "must be %s from %g to %g", is_whole ? "an integer" : "a number",
                           (double)parameter->min, (double)parameter->max);
    *value = is_whole ? value_integer((int64_t)number) : value_real(number);
    return true;
}

static bool pass_choice(const IntentParameter *parameter, Value *value, Problem *problem)
{
    Suggestion suggestion = {.unknown = ""};
    for (uint32_t i = 0; i < parameter->choice_count; i++) {
        const char *choice = parameter->choices[i];
        if (value->type == VALUE_TEXT && value->text.length == strlen(choice) &&
            memcmp(value->text.start, choice, value->text.length) == 0) {
            *value = parameter->type == INTENT_PLACE ? value_position(parameter->places[i]) : value_text(choice);
            return true;
        }
        suggestion_offer(&suggestion, choice);
    }
    return problem_set(problem, "must be one of: %s", suggestion.listed);
}

static bool pass_value(const Mind *mind, const IntentParameter *parameter, Value *value, Problem *problem)
{
    switch (parameter->type) {
    case INTENT_BOOL:
        return (value->type == VALUE_INTEGER && (value->integer == 0 || value->integer == 1)) ||
               problem_set(problem, "must be true or false");
    case INTENT_INTEGER:
    case INTENT_NUMBER:
        return pass_number(parameter, value, problem);
    case INTENT_TEXT:
        return (value->type == VALUE_TEXT && value->text.length <= MAX_DECLARED_TEXT_BYTES &&
                utf8_is_valid(value->text.start, value->text.length)) ||
               problem_set(problem, "must be text of up to %d bytes", MAX_DECLARED_TEXT_BYTES);
    case INTENT_ENTITY:
        return value->type == VALUE_ENTITY || problem_set(problem, "must be an entity");
    case INTENT_POSITION:
        return (value->type == VALUE_POSITION &&
                vec3_distance_sq(value->position, mind_position(mind)) <= square(parameter->within_m)) ||
               problem_set(problem, "must be a position within %g m of the NPC", (double)parameter->within_m);
    default:
        return pass_choice(parameter, value, problem);
    }
}

static IntentVerdict pass_argument(const Mind *mind, Passed *passed, const IntentArgument *argument, Problem *problem)
{
    const IntentDef *def = passed->def;
    uint32_t index = 0;
    while (index < def->parameter_count && strcmp(def->parameters[index].name, argument->name) != 0)
        index++;
    if (index == def->parameter_count || passed->values[index].type != VALUE_NONE) {
        problem_set(problem, "'%s' has no %sargument '%.60s'", def->name, index < def->parameter_count ? "second " : "",
                    argument->name);
        return INTENT_BAD_ARGUMENT;
    }

    Value value = argument->value;
    Problem cause;
    if (!pass_value(mind, &def->parameters[index], &value, &cause)) {
        problem_set(problem, "'%s' of '%s' %s", argument->name, def->name, cause.text);
        return INTENT_BAD_ARGUMENT;
    }
    if (value.type == VALUE_ENTITY && !beliefs_about(mind, value.entity, &(Belief){0})) {
        problem_set(problem, "'%s' of '%s' is nobody that the NPC knows of", argument->name, def->name);
        return INTENT_UNKNOWN_ENTITY;
    }
    if (def->parameters[index].type == INTENT_TEXT) {
        memcpy(passed->texts[index], value.text.start, value.text.length);
        passed->texts[index][value.text.length] = '\0';
        utf8_flatten(passed->texts[index]);
        value = value_text(passed->texts[index]);
    }
    passed->values[index] = value;
    return INTENT_ALLOWED;
}

static IntentVerdict find_intent(const Sim *sim, EntityId npc, const char *name, Passed *passed, Problem *problem)
{
    const Entities *entities = &sim->world->entities;
    if (!entities_is_alive(entities, npc) || entities->kind[npc.slot] != ENTITY_NPC) {
        problem_set(problem, "no living NPC has that id");
        return INTENT_NO_NPC;
    }
    const Character *character = intent_character(sim, npc);
    *passed = (Passed){character_find_intent(character, name)};
    if (passed->def)
        return INTENT_ALLOWED;

    Suggestion suggestion = {.unknown = name};
    for (uint32_t i = 0; character && i < character->intent_count; i++)
        suggestion_offer(&suggestion, character->intents[i].name);
    problem_set(problem, "'%s' has no intent '%.60s'; %s",
                sim->content->archetypes.items[entities->archetype[npc.slot]], name,
                suggestion.listed[0] ? suggestion_advice(&suggestion) : "give the archetype `intents`");
    return INTENT_FORBIDDEN;
}

static IntentVerdict pass(const Sim *sim, EntityId npc, const char *name, const IntentArgument *arguments,
                          uint32_t count, Passed *passed, Problem *problem)
{
    IntentVerdict verdict = find_intent(sim, npc, name, passed, problem);
    if (verdict != INTENT_ALLOWED)
        return verdict;

    Mind mind = ai_mind(sim->ai, sim->world, npc.slot, NULL);
    for (uint32_t i = 0; i < count && verdict == INTENT_ALLOWED; i++)
        verdict = pass_argument(&mind, passed, &arguments[i], problem);
    for (uint32_t i = 0; i < passed->def->parameter_count && verdict == INTENT_ALLOWED; i++) {
        if (passed->values[i].type == VALUE_NONE) {
            problem_set(problem, "'%s' needs the argument '%s'", name, passed->def->parameters[i].name);
            verdict = INTENT_BAD_ARGUMENT;
        }
    }
    return verdict;
}

IntentVerdict intent_judge(const Sim *sim, EntityId npc, const char *name, const IntentArgument *arguments,
                           uint32_t count, Problem *problem)
{
    Passed passed;
    return pass(sim, npc, name, arguments, count, &passed, problem);
}

static void write_key(Sim *sim, EntityId npc, const Key *key, Value value)
{
    Problem problem;
    bool is_written = probe_write(sim->ai, sim->world, npc, key, value, &problem);
    assert(is_written && "the content has made sure that the key suits the argument");
}

static Value value_for(const Passed *passed, const IntentParameter *parameter)
{
    for (uint32_t i = 0; i < passed->def->parameter_count; i++) {
        if (passed->def->parameters[i].key == parameter->key)
            return passed->values[i];
    }
    return intent_type_blank(parameter->type);
}

bool intent_give(Sim *sim, EntityId npc, const char *name, const IntentArgument *arguments, uint32_t count,
                 Problem *problem)
{
    Passed passed;
    if (pass(sim, npc, name, arguments, count, &passed, problem) != INTENT_ALLOWED)
        return false;

    const Character *character = intent_character(sim, npc);
    write_key(sim, npc, character->intent_key, value_text(passed.def->name));
    for (const IntentDef *def = character->intents; def < character->intents + character->intent_count; def++) {
        for (uint32_t i = 0; i < def->parameter_count; i++)
            write_key(sim, npc, def->parameters[i].key, value_for(&passed, &def->parameters[i]));
    }

    if (character->intent_event < MAX_EVENTS)
        probe_raise(sim->ai, sim->world, npc, SCOPE_AGENT, character->intent_event);
    if (passed.def->event < MAX_EVENTS)
        probe_raise(sim->ai, sim->world, npc, SCOPE_AGENT, passed.def->event);
    return true;
}

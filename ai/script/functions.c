#include "ai/script/functions.h"

#include "ai/beliefs.h"
#include "ai/binder.h"

#include <string.h>

static const FunctionFamily *const FAMILIES[] = {&WORLD_FUNCTIONS,     &COMBAT_FUNCTIONS,  &SENSE_FUNCTIONS,
                                                 &INFLUENCE_FUNCTIONS, &ROUTINE_FUNCTIONS, &SPOT_FUNCTIONS,
                                                 &SQUAD_FUNCTIONS,     &DETAIL_FUNCTIONS,  &MATHS_FUNCTIONS};

bool parameter_name_kind(ParameterKind kind, uint32_t *name_kind)
{
    static const uint32_t NAME_KINDS[] = {
        [PARAMETER_ARCHETYPE] = NAME_OF_ARCHETYPE, [PARAMETER_DOOR] = PLACE_DOOR,
        [PARAMETER_ITEM] = NAME_OF_ITEM,           [PARAMETER_USABLE] = NAME_OF_USABLE,
        [PARAMETER_ACTION] = NAME_OF_ACTION,       [PARAMETER_LINE] = NAME_OF_LINE,
        [PARAMETER_LAYER] = NAME_OF_LAYER,         [PARAMETER_ROLE] = NAME_OF_ROLE,
        [PARAMETER_TOKEN] = NAME_OF_TOKEN,
    };
    if (kind < PARAMETER_ARCHETYPE || kind >= COUNT_OF(NAME_KINDS))
        return false;
    *name_kind = NAME_KINDS[kind];
    return true;
}

const Function *function_at(uint32_t index)
{
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
        if (index < FAMILIES[i]->count)
            return &FAMILIES[i]->functions[index];
        index -= FAMILIES[i]->count;
    }
    return NULL;
}

const Function *function_find(const char *name)
{
    for (uint32_t i = 0; function_at(i); i++) {
        if (strcmp(function_at(i)->name, name) == 0)
            return function_at(i);
    }
    return NULL;
}

bool function_is(const Function *function, const char *name)
{
    return !function->scripted && strcmp(function->name, name) == 0;
}

uint32_t function_parameter_count(const Function *function)
{
    uint32_t count = 0;
    while (count < MAX_OPERANDS && function->parameters[count] != PARAMETER_NONE)
        count++;
    return count;
}

TypeSet parameter_types(ParameterKind kind)
{
    switch (kind) {
    case PARAMETER_ENTITY:
        return TYPES_ENTITY;
    case PARAMETER_PLACE:
        return TYPES_PLACE;
    case PARAMETER_TEXT:
    case PARAMETER_STATE:
        return TYPES_TEXT;
    default:
        return TYPES_NUMBER;
    }
}

bool function_call(const Function *function, Value *arguments, uint32_t count, Mind *mind, Value *result,
                   Problem *problem)
{
    for (uint32_t i = 0; i < count; i++) {
        ParameterKind kind = function->parameters[i];
        Value *argument = &arguments[i];
        if (!(parameter_types(kind) & 1 << argument->type)) {
            TextBuffer wanted, given;
            return problem_set(problem, "%s takes %s, not %s", function->name,
                               types_describe(parameter_types(kind), &wanted), value_describe(*argument, &given));
        }
        if (kind == PARAMETER_NUMBER)
            *argument = value_real(value_number(*argument));
        else if (kind == PARAMETER_PLACE && argument->type == VALUE_ENTITY)
            *argument = value_position(beliefs_position(mind, argument->entity));
    }
    *result = function->evaluate(&(FunctionCall){arguments, count, mind, function, problem});
    return result->type != VALUE_NONE;
}

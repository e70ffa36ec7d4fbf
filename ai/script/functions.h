/*
 * The facts and functions that expressions may use. A fact is a function with no parameters, and is written without
 * brackets. A key of the same name hides it, so a new fact never changes what existing content means.
 */
#pragma once

#include "ai/mind.h"
#include "ai/script/expression.h"

typedef enum {
    PARAMETER_NONE,
    PARAMETER_NUMBER, /* passed as a real */
    PARAMETER_TEXT,
    PARAMETER_ENTITY,
    PARAMETER_PLACE, /* an entity, a position or a marker's name; passed as a position, which may be NOWHERE */

    /* These are written as 'text', and checked when content loads. All but the last are passed as their numbers. */
    PARAMETER_ARCHETYPE,
    PARAMETER_DOOR,
    PARAMETER_ITEM,
    PARAMETER_USABLE,
    PARAMETER_ACTION,
    PARAMETER_LINE,
    PARAMETER_LAYER,
    PARAMETER_ROLE,
    PARAMETER_TOKEN,
    PARAMETER_EVENT,
    PARAMETER_STATE,
} ParameterKind;

/* For a kind that is passed as the number of a name which a Binder finds: the Binder's kind of name. Else false. */
bool parameter_name_kind(ParameterKind kind, uint32_t *name_kind);

typedef struct {
    const Value *arguments;
    uint32_t count;
    Mind *mind;
    const struct Function *function;
    Problem *problem; /* only a script's function can fail, and then gives VALUE_NONE */
} FunctionCall;

typedef struct Function {
    const char *name;
    const char *usage; /* as the manual shows it */
    const char *help;  /* starts with "whether" if it gives a truth, which scripts then get as a boolean */
    TypeSet gives;
    Value (*evaluate)(const FunctionCall *call);
    ParameterKind parameters[MAX_OPERANDS];
    uint32_t optional_count; /* of the last parameters */

    const char *const *choices; /* all the texts that it gives, and then NULL; or NULL if they are not fixed */
    double most; /* of a quantity that starts from 0: its limit, which may be infinite. 0 if nothing is known. */

    bool is_unsteady; /* its value can change with no key, event or argument changing */
    bool draws;       /* a random number */
    bool needs_world;
    const struct Scripted *scripted; /* NULL for one of npcd's own */
} Function;

typedef struct {
    const Function *functions;
    uint32_t count;
} FunctionFamily;

/* Each file of functions ends with the table of its own. */
extern const FunctionFamily MATHS_FUNCTIONS;
extern const FunctionFamily WORLD_FUNCTIONS;
extern const FunctionFamily COMBAT_FUNCTIONS;
extern const FunctionFamily SENSE_FUNCTIONS;
extern const FunctionFamily INFLUENCE_FUNCTIONS;
extern const FunctionFamily SPOT_FUNCTIONS;
extern const FunctionFamily SQUAD_FUNCTIONS;
extern const FunctionFamily ROUTINE_FUNCTIONS;
extern const FunctionFamily DETAIL_FUNCTIONS;

/* NULL past the last one. */
const Function *function_at(uint32_t index);
const Function *function_find(const char *name);

/* Whether it is npcd's own of that name, and not a script's that hides it. */
bool function_is(const Function *function, const char *name);

uint32_t function_parameter_count(const Function *function);

/* What an argument may be, once the names in it have been bound. */
TypeSet parameter_types(ParameterKind kind);

/* Checks the arguments' types, and converts them in place. */
bool function_call(const Function *function, Value *arguments, uint32_t count, Mind *mind, Value *result,
                   Problem *problem);

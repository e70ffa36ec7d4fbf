#include "config/brain/calls.h"

#include "ai/script/functions.h"
#include "config/lua/scripts.h"
#include "config/suggest.h"

#include <string.h>

bool event_add(Content *content, const char *name, Location at, EventId *event, Diagnostics *diagnostics)
{
    if (content->events.count == MAX_EVENTS && names_find(&content->events, name) == NAME_UNKNOWN)
        return diagnostics_error(diagnostics, at, "a world may have %d events; use fewer", MAX_EVENTS);
    *event = names_add(&content->events, name, "event", at, diagnostics);
    return *event != NAME_UNKNOWN;
}

/* An argument that waits for the level. */
typedef struct {
    Value *value;
    const char *name;
    uint32_t kind;
} NamedArgument;

static void bind_argument(void *subject, const Binder *binder)
{
    const NamedArgument *argument = subject;
    Named found;
    if (!binder->find(binder, argument->name, 1u << argument->kind, &found))
        return;
    if (argument->kind == PLACE_MARKER)
        *argument->value = value_position(binder->places->of[PLACE_MARKER].items[found.number].volume.base);
    else
        *argument->value = value_integer(found.number);
}

static void bind_later(Content *content, Expression *argument, uint32_t kind)
{
    argument->name = argument->constant.text.start;
    NamedArgument named = {&argument->constant, argument->constant.text.start, kind};
    bindings_add(&content->bindings, &content->arena, bind_argument,
                 arena_copy(&content->arena, &named, 1, sizeof named), argument->at);
    argument->constant = kind == PLACE_MARKER ? value_position(NOWHERE) : value_integer(0);
}

static bool resolve_argument(const Language *language, const Function *function, ParameterKind kind,
                             Expression *argument)
{
    Content *content = language->content;
    bool is_name = argument->op == OP_CONSTANT && argument->constant.type == VALUE_TEXT;
    Problem ignored;
    EventId event = 0;
    if (kind == PARAMETER_PLACE && is_name && !value_convert(&argument->constant, VALUE_POSITION, &ignored))
        bind_later(content, argument, PLACE_MARKER);
    if (kind < PARAMETER_ARCHETYPE)
        return true;

    if (!is_name)
        return diagnostics_error(language->diagnostics, argument->at, "%s takes a name in quotes here; write %s",
                                 function->name, function->usage);
    uint32_t name_kind;
    if (parameter_name_kind(kind, &name_kind))
        bind_later(content, argument, name_kind);
    if (kind == PARAMETER_EVENT) {
        if (!event_add(content, argument->constant.text.start, argument->at, &event, language->diagnostics))
            return false;
        argument->name = argument->constant.text.start;
        argument->constant = value_integer(event);
    }
    return true;
}

bool call_resolve(const Language *language, const char *name, Expression *call)
{
    const Function *function = content_find_function(language->is_implied ? NULL : language->content, name);
    if (!function && language->content->has_broken_scripts)
        return false;
    if (!function) {
        Suggestion suggestion = {.unknown = name};
        for (uint32_t i = 0; content_function_at(language->content, i); i++)
            suggestion_offer(&suggestion, content_function_at(language->content, i)->name);
        return diagnostics_error(language->diagnostics, call->at, "there is no function '%s'; %s", name,
                                 suggestion_advice(&suggestion));
    }

    uint32_t most = function_parameter_count(function);
    if (call->operand_count > most || call->operand_count + function->optional_count < most)
        return diagnostics_error(language->diagnostics, call->at, "%s cannot take %u value%s; write %s", name,
                                 call->operand_count, call->operand_count == 1 ? "" : "s", function->usage);
    call->function = function;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (!resolve_argument(language, function, function->parameters[i], call->operands[i]))
            return false;
    }
    return true;
}

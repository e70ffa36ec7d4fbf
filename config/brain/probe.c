#include "config/brain/probe.h"

#include "ai/script/functions.h"
#include "config/brain/parser.h"
#include "config/brain/script_link.h"
#include "config/lua/scripts.h"
#include "config/suggest.h"

#include <string.h>

typedef struct {
    const Content *content;
    uint16_t archetype;
    NameList guests;
    Diagnostics *diagnostics;
} Asker;

static const Program *program_of(const Asker *asker)
{
    return asker->archetype == ANY_ARCHETYPE ? NULL : asker->content->brains.items[asker->archetype].program;
}

/* Offers each key that it passes over. */
static Key *find_key(const Asker *asker, Suggestion *suggestion)
{
    const Schema *schema = &asker->content->ai.schema;
    const Program *program = program_of(asker);
    uint32_t count = schema->count + (program ? program->root_key_count : 0);
    for (uint32_t i = 0; i < count; i++) {
        Key *key = i < schema->count ? &schema->keys[i] : program->keys[i - schema->count];
        if (strcmp(key->name, suggestion->unknown) == 0)
            return key;
        suggestion_offer(suggestion, key->name);
    }
    return NULL;
}

static bool resolve(void *context, const char *name, Expression *expression)
{
    const Asker *asker = context;
    Suggestion suggestion = {.unknown = name + (name[0] == '@')};
    for (uint32_t i = 0; i < asker->guests.count; i++) {
        suggestion_offer(&suggestion, asker->guests.items[i]);
        if (strcmp(asker->guests.items[i], name) == 0) {
            expression->op = OP_GUEST;
            expression->constant = value_integer(i);
            return true;
        }
    }

    expression->op = OP_KEY;
    expression->key = find_key(asker, &suggestion);
    for (uint32_t i = 0; !expression->key && content_function_at(asker->content, i); i++) {
        if (function_parameter_count(content_function_at(asker->content, i)) > 0)
            continue;
        suggestion_offer(&suggestion, content_function_at(asker->content, i)->name);
        if (strcmp(content_function_at(asker->content, i)->name, name) == 0) {
            expression->op = OP_CALL;
            expression->function = content_function_at(asker->content, i);
            return true;
        }
    }
    if (!expression->key && asker->archetype == ANY_ARCHETYPE)
        return diagnostics_error(asker->diagnostics, expression->at, "there is no declared key or fact '%s'; %s", name,
                                 suggestion_advice(&suggestion));
    return expression->key ||
           diagnostics_error(asker->diagnostics, expression->at, "'%s' has no key or fact '%s'; %s",
                             asker->content->archetypes.items[asker->archetype], name, suggestion_advice(&suggestion));
}

static void refuse_effects(Expression *expression, void *context)
{
    const Function *function = expression->op == OP_CALL ? expression->function : NULL;
    if (operator_assigns(expression->op))
        diagnostics_error(context, expression->at, "a question cannot assign; to compare, write ==");
    else if (function && (function->draws || function->parameters[0] == PARAMETER_EVENT))
        diagnostics_error(context, expression->at, "%s has a meaning only inside a brain; have that set a key",
                          function->name);
}

const Script *probe_compile(Content *content, uint16_t archetype, const char *text, Location at, NameList guests,
                            Diagnostics *diagnostics)
{
    uint32_t errors_before = diagnostics->error_count;
    Asker asker = {content, archetype, guests, diagnostics};
    Script *script = parse_script(&(Language){content, diagnostics, resolve, &asker}, &(Excerpt){text, at});
    if (!script)
        return NULL;

    const Program *program = program_of(&asker);
    script_visit(script, refuse_effects, diagnostics);
    script_check(script, false, program ? program->root : NULL, diagnostics);
    return diagnostics->error_count == errors_before ? script : NULL;
}

const Key *probe_find_key(const Content *content, uint16_t archetype, const char *name, Location at,
                          Diagnostics *diagnostics)
{
    Suggestion suggestion = {.unknown = name};
    const Key *key = find_key(&(Asker){content, archetype}, &suggestion);
    if (!key)
        diagnostics_error(diagnostics, at, "'%s' has no key '%s'; %s", content->archetypes.items[archetype], name,
                          suggestion.listed[0] ? suggestion_advice(&suggestion) : "declare it under blackboard");
    return key;
}

bool probe_find_event(const Content *content, const char *name, Location at, EventId *event, Diagnostics *diagnostics)
{
    *event = names_find(&content->events, name);
    if (*event != NAME_UNKNOWN)
        return true;
    if (content->events.count == 0)
        return diagnostics_error(diagnostics, at, "no brain names the event '%s'; have one wait for it", name);
    return names_report_unknown(&content->events, name, "event", at, diagnostics);
}

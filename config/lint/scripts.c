/* Warnings about Lua: lines that will fail, keys and events that have only one end, and names that hide npcd's. */
#include "ai/lua/scripts.h"
#include "ai/lua/freeze.h"
#include "config/lint/outline.h"
#include "config/lua/bytecode.h"

static void check_mention(Lint *lint, const ScriptMention *mention)
{
    if (mention->mistake) {
        lint_warn(lint, NULL, mention->at, WARN_SCRIPT_NAME, "this will fail, as %s", mention->mistake);
        return;
    }
    const Key *key = schema_find(&lint->content->ai.schema, mention->name);
    const char *reason = freeze_reason_for_lack(mention->name);
    if (mention->kind == USE_SETS_GLOBAL)
        lint_warn(lint, NULL, mention->at, WARN_SCRIPT_NAME,
                  "setting the global '%s' will fail; declare it with local, or keep it in a key of the blackboard",
                  mention->name);
    else if (mention->kind == USE_READS_GLOBAL)
        lint_warn(lint, NULL, mention->at, WARN_SCRIPT_NAME, "this will fail, as there is no '%s'; %s", mention->name,
                  reason ? reason : "check its spelling, or declare it with local above this function");
    else if (lint->scope == LINT_WORLD && !key->is_written && !key->is_given)
        lint_warn(lint, NULL, mention->at, WARN_UNWRITTEN_KEY,
                  "'%s' is read, but nothing writes it; write it, or declare it with `initial` or `external: true`",
                  key->name);
}

static void check_hiding(Lint *lint, const Scripted *scripted)
{
    if (scripted->hides_builtin)
        lint_warn(lint, NULL, scripted->at, WARN_HIDES_BUILTIN,
                  "this is used in place of npcd's own %s '%s'; rename it to have both",
                  scripted->kind == SCRIPTED_CONSIDERATION ? "function" : "node", scripted->name);
}

void lint_scripts(Lint *lint)
{
    const Content *content = lint->content;
    for (uint32_t i = 0; i < content->script_mentions.count; i++)
        check_mention(lint, &content->script_mentions.items[i]);
    for (uint32_t i = 0; content->ai.scripts && i < content->ai.scripts->count; i++)
        check_hiding(lint, &content->ai.scripts->items[i]);
    for (uint32_t i = 0; content->ai.scripts && lint->scope == LINT_WORLD && i < content->ai.scripts->count; i++) {
        const Scripted *rule = &content->ai.scripts->items[i];
        for (uint32_t event = 0; rule->kind == RULE_EVENT && event < content->events.count; event++) {
            if (events_have(&rule->events, (EventId)event))
                lint_event(lint, NULL, &(EventUse){(EventId)event, .at = rule->at});
        }
    }
}

#include "ai/lua/rulings.h"

#include "ai/lua/api.h"
#include "ai/lua/values.h"

#include <stdio.h>
#include <string.h>

/* What a rule is asked, and what it answers. Each kind uses a few. */
typedef struct {
    EntityId other;
    float amount;
    bool is_respawn;
    const Particulars *particulars;
    const char *text;
    TextBuffer *line;
    Refusal refusal;
} Case;

RuleEffects *rulings_effects(Scripting *scripting)
{
    return &scripting->effects;
}

bool rulings_exist(const Scripting *scripting, ScriptedKind kind)
{
    return scripting && scripting->kinds >> kind & 1;
}

/* The next rule of a kind, or with NULL the first. NULL after the last. */
static const Scripted *next_rule(const Scripting *scripting, ScriptedKind kind, const Scripted *last)
{
    if (!rulings_exist(scripting, kind))
        return NULL;
    const LuaScripts *scripts = scripting->scripts;
    for (uint32_t i = last ? last->number + 1 : 0; i < scripts->count; i++) {
        if (scripts->items[i].kind == kind)
            return &scripts->items[i];
    }
    return NULL;
}

/* Pushes the rule and its subject. */
static Case *open_case(lua_State *lua)
{
    call_push_function(lua);
    values_push_entity(lua, call_of(lua)->subject);
    return call_of(lua)->details;
}

static bool is_false(lua_State *lua)
{
    return lua_isboolean(lua, -1) && !lua_toboolean(lua, -1);
}

static bool has_no_objection(lua_State *lua)
{
    return lua_isnil(lua, -1) || (lua_isboolean(lua, -1) && lua_toboolean(lua, -1));
}

static int ask_of_damage(lua_State *lua)
{
    Case *asked = open_case(lua);
    lua_pushnumber(lua, (double)asked->amount);
    values_push_entity(lua, asked->other);
    lua_call(lua, 3, 1);
    if (is_false(lua))
        asked->amount = 0.0f;
    else if (!has_no_objection(lua))
        asked->amount = max_f32(values_read_number(lua, 1, "what it returns", -LARGEST_AMOUNT, LARGEST_AMOUNT), 0.0f);
    return 0;
}

static int tell_of_other(lua_State *lua)
{
    values_push_entity(lua, open_case(lua)->other);
    lua_call(lua, 2, 0);
    return 0;
}

static int tell_of_join(lua_State *lua)
{
    lua_pushboolean(lua, open_case(lua)->is_respawn);
    lua_call(lua, 2, 0);
    return 0;
}

static void push_particulars(lua_State *lua, const Case *asked)
{
    const Particulars *particulars = asked->particulars;
    lua_createtable(lua, 0, 4);
    values_push_entity(lua, particulars->target);
    lua_setfield(lua, -2, "target");
    values_push_position(lua, particulars->has_point ? particulars->point : NOWHERE);
    lua_setfield(lua, -2, "point");
    lua_pushnumber(lua, (double)particulars->amount);
    lua_setfield(lua, -2, "amount");
    if (asked->text) {
        sandbox_push_text(lua, asked->text);
        lua_setfield(lua, -2, "text");
    }
}

static int tell_of_event(lua_State *lua)
{
    push_particulars(lua, open_case(lua));
    lua_call(lua, 2, 0);
    return 0;
}

static int ask_of_command(lua_State *lua)
{
    Case *asked = open_case(lua);
    push_particulars(lua, asked);
    lua_call(lua, 2, 1);
    asked->refusal = is_false(lua) ? REFUSED_UNABLE : REFUSED_NOT;
    if (is_false(lua) || has_no_objection(lua))
        return 0;
    char listed[200] = "";
    for (Refusal refusal = REFUSED_NOT + 1; refusal < REFUSAL_COUNT; refusal++) {
        asked->refusal = refusal;
        if (lua_type(lua, 1) == LUA_TSTRING && strcmp(lua_tostring(lua, 1), REFUSAL_NAMES[refusal]) == 0)
            return 0;
        snprintf(listed + strlen(listed), sizeof listed - strlen(listed), ", \"%s\"", REFUSAL_NAMES[refusal]);
    }
    sandbox_error(lua, "it must return nothing, or to refuse, one of: false%s", listed);
}

static int ask_of_line(lua_State *lua)
{
    Case *asked = open_case(lua);
    sandbox_push_text(lua, asked->line->bytes);
    values_push_entity(lua, asked->other);
    lua_call(lua, 3, 1);
    if (is_false(lua))
        asked->refusal = REFUSED_UNABLE;
    else if (!has_no_objection(lua))
        snprintf(asked->line->bytes, sizeof asked->line->bytes, "%s",
                 values_read_text(lua, 1, "what it returns", MAX_TEXT_BYTES));
    return 0;
}

static bool run_rule(Scripting *scripting, const World *world, const Scripted *rule, EntityId subject, Case *asked)
{
    static const lua_CFunction BODIES[SCRIPTED_KIND_COUNT] = {
        [RULE_DAMAGE] = ask_of_damage, [RULE_DEATH] = tell_of_other,    [RULE_JOIN] = tell_of_join,
        [RULE_LEAVE] = tell_of_other,  [RULE_COMMAND] = ask_of_command, [RULE_EVENT] = tell_of_event,
        [RULE_LINE] = ask_of_line,     [RULE_TIMER] = tell_of_other,
    };
    Call call = {IN_RULE, scripting, world, rule, STAGE_MAIN, subject, .details = asked};
    return call_run_or_fault(&call, BODIES[rule->kind]);
}

static void run_all(Scripting *scripting, const World *world, ScriptedKind kind, EntityId subject, Case *asked)
{
    for (const Scripted *rule = NULL; (rule = next_rule(scripting, kind, rule));)
        run_rule(scripting, world, rule, subject, asked);
}

float rulings_on_damage(Scripting *scripting, const World *world, EntityId victim, EntityId by, float amount)
{
    for (const Scripted *rule = NULL; amount > 0.0f && (rule = next_rule(scripting, RULE_DAMAGE, rule));) {
        Case asked = {by, amount};
        if (run_rule(scripting, world, rule, victim, &asked))
            amount = asked.amount;
    }
    return amount;
}

void rulings_on_death(Scripting *scripting, const World *world, EntityId victim, EntityId by)
{
    run_all(scripting, world, RULE_DEATH, victim, &(Case){by});
}

void rulings_on_join(Scripting *scripting, const World *world, EntityId avatar, bool is_respawn)
{
    run_all(scripting, world, RULE_JOIN, avatar, &(Case){.is_respawn = is_respawn});
}

void rulings_on_leave(Scripting *scripting, const World *world, EntityId avatar)
{
    run_all(scripting, world, RULE_LEAVE, avatar, &(Case){0});
}

void rulings_on_event(Scripting *scripting, const World *world, EventId event, EntityId who,
                      const Particulars *particulars)
{
    for (const Scripted *rule = NULL; (rule = next_rule(scripting, RULE_EVENT, rule));) {
        if (events_have(&rule->events, event))
            run_rule(scripting, world, rule, who, &(Case){.particulars = particulars});
    }
}

Refusal rulings_on_command(Scripting *scripting, const World *world, const char *name, EntityId avatar,
                           const Particulars *particulars, const char *text)
{
    for (const Scripted *rule = NULL; (rule = next_rule(scripting, RULE_COMMAND, rule));) {
        Case asked = {.particulars = particulars, .text = text};
        if (strcmp(rule->name, name) == 0)
            return run_rule(scripting, world, rule, avatar, &asked) ? asked.refusal : REFUSED_UNABLE;
    }
    return REFUSED_MALFORMED;
}

bool rulings_on_line(Scripting *scripting, const World *world, EntityId speaker, EntityId listener, TextBuffer *line)
{
    for (const Scripted *rule = NULL; (rule = next_rule(scripting, RULE_LINE, rule));) {
        Case asked = {listener, .line = line};
        if (!run_rule(scripting, world, rule, speaker, &asked) || asked.refusal != REFUSED_NOT)
            return false;
    }
    return true;
}

void rulings_on_time(Scripting *scripting, const World *world)
{
    for (const Scripted *rule = NULL; (rule = next_rule(scripting, RULE_TIMER, rule));) {
        Tick period = world_ticks_in(world, (double)rule->period_s);
        if (period <= 1 || (world_tick(world) + 1) % period == 0)
            run_rule(scripting, world, rule, NOBODY, &(Case){0});
    }
}

#include "ai/lua/call.h"

#include "ai/news.h"

#include <stdio.h>
#include <string.h>

enum { STEPS_PER_WRITE = 10, STEPS_PER_NAME = 10 };

void call_push_function(lua_State *lua)
{
    const Call *call = call_of(lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, call->scripting->functions[call->scripted->number][call->stage]);
}

/* A script writes no longer text than a declared key holds, so no more than that can need putting back. */
static size_t bytes_at_risk(const Key *key)
{
    return sizeof(Entry) + min_u32(key->room, MAX_DECLARED_TEXT_BYTES);
}

void call_note_write(lua_State *lua, Entry *entry, const Key *key, uint32_t slot)
{
    sandbox_charge(lua, STEPS_PER_WRITE);
    Overwritten old = {entry, key, slot};
    memcpy(old.bytes, entry, bytes_at_risk(key));
    ARRAY_PUSH(&call_of(lua)->scripting->overwritten, old);
}

void call_expect_sent(lua_State *lua, bool is_sent)
{
    if (!is_sent)
        sandbox_error(lua, "a turn may give %d commands, and make %d shared writes and events; make fewer",
                      MAX_COMMANDS_PER_THOUGHT, MAX_REQUESTS_PER_THOUGHT);
}

/* What a call must put back if it fails, besides the entries that it wrote. */
typedef struct {
    Mind mind;
    uint32_t command_count, request_count, effect_count;
} Savepoint;

static void save(const Call *call, Savepoint *point)
{
    point->effect_count = call->scripting->effects.queue.count;
    point->mind = call->mind ? *call->mind : (Mind){0};
    const Outbox *outbox = point->mind.outbox;
    point->command_count = outbox ? outbox->command_count : 0;
    point->request_count = outbox ? outbox->request_count : 0;
}

static void roll_back(const Call *call, const Savepoint *point)
{
    Scripting *scripting = call->scripting;
    for (uint32_t i = scripting->overwritten.count; i-- > 0;) {
        const Overwritten *old = &scripting->overwritten.items[i];
        memcpy(old->entry, old->bytes, bytes_at_risk(old->key));
    }
    scripting->effects.queue.count = point->effect_count;
    if (call->occasion != IN_ACTION)
        return;
    *call->mind = point->mind;
    call->mind->outbox->command_count = point->command_count;
    call->mind->outbox->request_count = point->request_count;
}

/* A brain's writes have woken their watchers already, through its Mind. */
static void announce_writes(const Call *call)
{
    const Scripting *scripting = call->scripting;
    for (uint32_t i = 0; call->occasion == IN_RULE && i < scripting->overwritten.count; i++) {
        const Overwritten *old = &scripting->overwritten.items[i];
        Entry before;
        memcpy(&before, old->bytes, sizeof before);
        if (before.changes != old->entry->changes)
            news_note_change(scripting->ai, call->world, old->slot, old->key);
    }
}

/* What the call's steps are added to. Those of an onlooker go nowhere, or looking would change what happens next. */
static uint64_t *account_of(const Call *call, uint64_t *nowhere)
{
    Scripting *scripting = call->scripting;
    if (call->mind && call->mind->is_looked_at)
        return nowhere;
    if (scripting->turns.is_in_turn)
        return &scripting->turns.spent_in_turn;
    if (scripting->counted_tick != world_tick(call->world)) {
        scripting->counted_tick = world_tick(call->world);
        scripting->rule_draws = 0;
        memset(scripting->spent, 0, scripting->scripts->count * sizeof *scripting->spent);
    }
    return &scripting->spent[call->scripted->number];
}

/* For an error in what the function returned. */
static Location where_written(const Call *call)
{
    lua_State *lua = call->scripting->sandbox->lua;
    lua_rawgeti(lua, LUA_REGISTRYINDEX, call->scripting->functions[call->scripted->number][call->stage]);
    Location at = sandbox_where_defined(lua, -1);
    lua_pop(lua, 1);
    return at.file ? at : call->scripted->at;
}

bool call_run(Call *call, lua_CFunction body, LuaOutcome *outcome)
{
    Scripting *scripting = call->scripting;
    uint64_t unused = 0;
    uint64_t *account = account_of(call, &unused);
    if (*account >= scripting->scripts->budget) {
        outcome->at = call->scripted->at;
        return problem_set(&outcome->problem,
                           "it was not called, as %s used up the script_budget of this tick; do less, or raise that",
                           scripting->turns.is_in_turn ? "this NPC's turn has" : "it has");
    }

    Savepoint point;
    save(call, &point);
    scripting->overwritten.count = 0;
    bool is_well = sandbox_run(scripting->sandbox, scripting->scripts->limits, body, call, outcome);
    *account += outcome->steps;
    scripting->turns.has_turn_overrun |= outcome->has_overrun;
    if (is_well) {
        announce_writes(call);
        return true;
    }
    roll_back(call, &point);
    if (!outcome->at.file)
        outcome->at = where_written(call);
    return false;
}

bool call_run_or_fault(Call *call, lua_CFunction body)
{
    LuaOutcome outcome;
    if (call_run(call, body, &outcome))
        return true;
    const Ai *ai = call->scripting->ai;
    const Scripted *scripted = call->scripted;
    Mind stand_in = {.self = call->subject, .now = world_tick(call->world), .outbox = &ai->outboxes[0]};
    const char *kind = scripted->kind == RULE_COMMAND ? "the command "
                       : scripted->kind == RULE_EVENT ? "the event "
                                                      : "";
    Mind *mind = call->mind ? call->mind : &stand_in;
    mind->outbox->stats.script_errors++;
    return mind_fault(mind, outcome.at, "%s%s: %s", kind, scripted->name, outcome.problem.text);
}

/* What can be looked up by name in the call's world. */
static Binder call_binder(const Call *call)
{
    const AiDef *content = &call->scripting->ai->def;
    return (Binder){.places = &call->world->def.level->places,
                    .archetypes = content->archetypes,
                    .combat = &call->world->def.combat,
                    .venues = content->venues,
                    .layers = content->influence.layers,
                    .squad_rules = &content->squad_rules};
}

uint16_t call_read_name(lua_State *lua, int index, uint32_t kind)
{
    const char *name = luaL_checkstring(lua, index);
    Binder binder = call_binder(call_of(lua));
    Named found;
    sandbox_charge(lua, STEPS_PER_NAME);
    if (binder_look_up(&binder, name, 1u << kind, &found) > 0)
        return found.number;
    if (kind == NAME_OF_ACTION || kind == NAME_OF_LINE)
        sandbox_error(lua, "'%.60s' is not one of the world's %s; list it in npcd.declare", name,
                      kind == NAME_OF_LINE ? "lines" : "cues");

    char listed[200] = "";
    for (uint32_t i = 0; binder_name_at(&binder, kind, i); i++) {
        size_t used = strlen(listed);
        snprintf(listed + used, sizeof listed - used, "%s%s", i > 0 ? ", " : "", binder_name_at(&binder, kind, i));
    }
    sandbox_error(lua, "'%.60s' names nothing that will do here; %s%s", name,
                  listed[0] ? "use one of: " : "the world has none", listed);
}

EventId call_read_event(lua_State *lua, int index)
{
    const char *name = luaL_checkstring(lua, index);
    NameList events = call_of(lua)->scripting->ai->def.events;
    sandbox_charge(lua, STEPS_PER_NAME);
    for (uint32_t i = 0; i < events.count; i++) {
        if (strcmp(events.items[i], name) == 0)
            return (EventId)i;
    }
    sandbox_error(lua, "'%.60s' is not one of the world's events; list it in npcd.declare", name);
}

#include "ai/lua/scripting.h"

#include "ai/lua/call.h"
#include "ai/lua/entities.h"
#include "ai/lua/loading.h"
#include "ai/lua/nodes.h"

Key scripted_key(const char *name, DataType type)
{
    const Value blanks[] = {
        [DATA_BOOL] = value_integer(0),       [DATA_INTEGER] = value_integer(0),
        [DATA_NUMBER] = value_real(0.0),      [DATA_TEXT] = value_text(""),
        [DATA_ENTITY] = value_entity(NOBODY), [DATA_POSITION] = value_position(NOWHERE),
        [DATA_DURATION] = value_real(0.0),
    };
    Key key = {name, .is_declared = true, .is_flag = type == DATA_BOOL, .initial = blanks[type]};
    key.room = type == DATA_TEXT ? MAX_DECLARED_TEXT_BYTES : value_room(key.initial);
    key.types = (TypeSet)(1 << key.initial.type);
    return key;
}

static int bind_functions(lua_State *lua)
{
    Scripting *scripting = call_of(lua)->details;
    entities_open(lua, &scripting->ai->def.schema);
    nodes_open(lua);
    assert(loading_count(lua) == scripting->scripts->count);
    for (uint32_t i = 0; i < scripting->scripts->count; i++) {
        scripting->kinds |= 1u << scripting->scripts->items[i].kind;
        for (ScriptStage stage = 0; stage < STAGE_COUNT; stage++) {
            loading_push_function(lua, i, stage);
            scripting->functions[i][stage] = luaL_ref(lua, LUA_REGISTRYINDEX);
        }
    }
    return 0;
}

Scripting *scripting_create(Ai *ai, const WorldDef *world)
{
    const LuaScripts *scripts = ai->def.scripts;
    if (!scripts)
        return NULL;
    Scripting *scripting = memory_alloc(1, sizeof *scripting);
    *scripting = (Scripting){loading_begin(scripts), scripts, ai};
    scripting->functions = memory_alloc(scripts->count, sizeof *scripting->functions);
    scripting->spent = memory_alloc(scripts->count, sizeof *scripting->spent);
    turns_init(&scripting->turns, world);

    /* They have loaded once within the limits, and so will again. */
    const LuaLimits ample = {UINT32_MAX, UINT32_MAX};
    LuaOutcome outcome;
    bool is_well = true;
    for (uint32_t i = 0; i < scripts->file_count; i++)
        is_well &= loading_run_file(scripting->sandbox, i, ample, &outcome);
    is_well &= loading_finish(scripting->sandbox, NULL, NULL, ample, &outcome);
    is_well &=
        sandbox_run(scripting->sandbox, ample, bind_functions, &(Call){IN_LOADING, .details = scripting}, &outcome);
    assert(is_well);
    return scripting;
}

void scripting_destroy(Scripting *scripting)
{
    if (!scripting)
        return;
    sandbox_destroy(scripting->sandbox);
    turns_release(&scripting->turns);
    free(scripting->functions);
    free(scripting->spent);
    free(scripting->overwritten.items);
    free(scripting->effects.queue.items);
    free(scripting);
}

void scripting_list_tables(Scripting *scripting, TableSet *tables)
{
    if (!scripting)
        return;
    table_set_add(tables, &scripting->turns.agents.table);
    table_set_add(tables, &scripting->turns.queues.table);
}

void scripting_attach(Scripting *scripting, uint32_t slot)
{
    if (scripting)
        scripting->turns.agents.has_overrun[slot] = false;
}

void scripting_carry_over(Scripting *to, const Scripting *from, const uint16_t *archetypes)
{
    if (!to || !from)
        return;
    turns_carry_over(&to->turns, &from->turns, archetypes);
    to->effects.happenings_seen = from->effects.happenings_seen;
}

uint32_t scripting_take_printed(Scripting *scripting, Fault printed[MAX_PRINTS_KEPT])
{
    uint32_t count = scripting ? scripting->printed_count : 0;
    for (uint32_t i = 0; i < count; i++)
        printed[i] = scripting->printed[i];
    if (scripting)
        scripting->printed_count = 0;
    return count;
}

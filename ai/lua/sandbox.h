/*
 * A Lua state that runs other people's code within counted limits.
 *
 * Whether a run exceeds a limit must depend on that run alone, or a simulation that was resumed from a checkpoint, with
 * a fresh state, would fail at other calls than the live one. So:
 *
 * - Steps are Lua's instructions, plus what the library's functions charge for their loops.
 * - Bytes are those of the tables, functions, positions and long texts that the run makes, whether or not it keeps
 *   them. Short texts are not counted, since one that is interned already costs nothing; nor are the stack and tables'
 *   slots, whose growth depends on earlier runs and on hashes. Each of those takes a step to fill, so steps bound them.
 * - Garbage is collected only between runs.
 *
 * Behind those stands a ceiling on all that a run asks of the allocator, which is far above what a run within the
 * limits needs.
 */
#pragma once

#include "world/core/location.h"
#include "world/core/problem.h"

#include <lauxlib.h>
#include <lua.h>

enum { MAX_STRING_BYTES = 16384, MAX_CALL_DEPTH = 160, MAX_VALUES_PASSED = 250, BYTES_PER_STEP = 16 };

typedef struct {
    const char *path; /* as a Location has it */
    const char *name; /* as the world lists it, cut to what Lua's messages keep */
    Bytes text;
} LuaFile;

typedef struct {
    uint32_t steps, bytes;
} LuaLimits;

typedef enum { EXCESS_NONE, EXCESS_STEPS, EXCESS_BYTES, EXCESS_TEXT, EXCESS_DEPTH, EXCESS_VALUES } Excess;

typedef struct {
    uint32_t steps; /* that it took; the whole limit after any excess */
    bool has_overrun;
    Location at; /* of an error; its file is NULL if no script was running */
    Problem problem;
} LuaOutcome;

typedef struct Sandbox {
    lua_State *lua;
    const LuaFile *files;
    uint32_t file_count;
    void *context; /* of the run, for the functions that it calls */

    /* Of the run. */
    bool is_running;
    LuaLimits limits;
    uint64_t steps, bytes, asked_bytes;
    Excess excess;
    Location failed_at;

    size_t held_bytes, collect_at_bytes;
} Sandbox;

/* With no library. The files must outlive it. */
Sandbox *sandbox_create(const LuaFile *files, uint32_t file_count);
void sandbox_destroy(Sandbox *sandbox);

/* Calls `body`, with no arguments and no results. False after an error. Runs do not nest. */
bool sandbox_run(Sandbox *sandbox, LuaLimits limits, lua_CFunction body, void *context, LuaOutcome *outcome);

/* The rest are for C functions within a run. */

static inline Sandbox *sandbox_of(lua_State *lua)
{
    return *(Sandbox **)lua_getextraspace(lua);
}

/* Raises an error if that, or anything before it, took the run over a limit. */
void sandbox_charge(lua_State *lua, uint64_t steps);

/* Raises an error that no script can catch. */
_Noreturn void sandbox_exceed(lua_State *lua, Excess excess);

/* Raises an ordinary error, at the innermost line of a script. */
_Noreturn void sandbox_error(lua_State *lua, const char *format, ...) PRINTF_LIKE(2, 3);

/* The innermost line of a script that is running. */
Location sandbox_where(lua_State *lua);

/* Where the function at this index was written. */
Location sandbox_where_defined(lua_State *lua, int index);

/* Unlike lua_pushstring it never reuses a long text by its address, which would make the bytes depend on history. */
void sandbox_push_text(lua_State *lua, const char *text);

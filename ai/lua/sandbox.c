#include "ai/lua/sandbox.h"

#include "world/core/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    STEPS_PER_HOOK = 97, /* a prime, so that the samples of a loop fall on all of its instructions in turn */
    STEPS_PER_RUN = 50,
    SHORT_STRING_BLOCK = 128, /* Lua interns no text whose block is larger */
    STRING_HEADER_BYTES = 25,
    CEILING_BYTES_PER_STEP = 256,
    CEILING_SLACK_BYTES = 8 << 20,
    LEAST_GARBAGE_BYTES = 256 << 10,
};

static const LuaFile *find_file(const Sandbox *sandbox, const char *name, size_t length)
{
    for (const LuaFile *file = sandbox->files; file < sandbox->files + sandbox->file_count; file++) {
        if (strlen(file->name) == length && memcmp(file->name, name, length) == 0)
            return file;
    }
    return NULL;
}

static Location locate(lua_State *lua, const lua_Debug *frame, int line)
{
    const LuaFile *file = find_file(sandbox_of(lua), frame->short_src, strlen(frame->short_src));
    return file && line > 0 ? (Location){file->path, (uint32_t)line, 1} : (Location){0};
}

Location sandbox_where(lua_State *lua)
{
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.currentline > 0)
            return locate(lua, &frame, frame.currentline);
    }
    return (Location){0};
}

Location sandbox_where_defined(lua_State *lua, int index)
{
    lua_Debug frame;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &frame);
    return locate(lua, &frame, frame.linedefined > 0 ? frame.linedefined : 1);
}

static void count_steps(lua_State *lua, lua_Debug *frame);

/* From now on every instruction raises the error, so nothing can go on after catching it. */
static void note_excess(Sandbox *sandbox, Excess excess)
{
    if (sandbox->excess == EXCESS_NONE)
        sandbox->excess = excess;
    lua_sethook(sandbox->lua, count_steps, LUA_MASKCOUNT, 1);
}

void sandbox_exceed(lua_State *lua, Excess excess)
{
    Sandbox *sandbox = sandbox_of(lua);
    note_excess(sandbox, excess);
    if (!sandbox->failed_at.file)
        sandbox->failed_at = sandbox_where(lua);
    lua_pushnil(lua);
    lua_error(lua);
    abort();
}

void sandbox_charge(lua_State *lua, uint64_t steps)
{
    Sandbox *sandbox = sandbox_of(lua);
    if (steps > sandbox->limits.steps || sandbox->steps + steps > sandbox->limits.steps ||
        sandbox->excess != EXCESS_NONE)
        sandbox_exceed(lua, EXCESS_STEPS);
    sandbox->steps += steps;
}

static void count_steps(lua_State *lua, lua_Debug *frame)
{
    lua_Debug deepest;
    sandbox_charge(lua, STEPS_PER_HOOK);
    if (lua_getstack(lua, MAX_CALL_DEPTH, &deepest))
        sandbox_exceed(lua, EXCESS_DEPTH);

    /* One instruction can copy all of `...`, so its length must be bounded for a step to be. */
    if (lua_getlocal(lua, frame, -(MAX_VALUES_PASSED + 1)))
        sandbox_exceed(lua, EXCESS_VALUES);
}

/* `kind` is the type of a new object, or LUA_TNIL for any other block. False if the block must be refused. */
static bool count_bytes(Sandbox *sandbox, size_t kind, size_t size)
{
    uint64_t ceiling =
        (uint64_t)sandbox->limits.steps * CEILING_BYTES_PER_STEP + sandbox->limits.bytes + CEILING_SLACK_BYTES;
    bool is_short_text = kind == LUA_TSTRING && size <= SHORT_STRING_BLOCK;
    sandbox->bytes += kind == LUA_TNIL || is_short_text ? 0 : size;
    sandbox->asked_bytes += size;

    if (kind == LUA_TSTRING && size > MAX_STRING_BYTES + STRING_HEADER_BYTES)
        note_excess(sandbox, EXCESS_TEXT);
    else if (sandbox->bytes > sandbox->limits.bytes || sandbox->asked_bytes > ceiling)
        note_excess(sandbox, EXCESS_BYTES);

    /* The stack is whole while an object is made, but not while it is itself being moved. */
    if (sandbox->excess != EXCESS_NONE && kind != LUA_TNIL && !sandbox->failed_at.file)
        sandbox->failed_at = sandbox_where(sandbox->lua);
    return sandbox->asked_bytes <= 2 * ceiling;
}

/* For a new block, Lua passes the kind of object in place of the old size. */
static void *allocate(void *context, void *block, size_t old_size, size_t size)
{
    Sandbox *sandbox = context;
    size_t held = block ? old_size : 0;
    if (size == 0) {
        free(block);
        sandbox->held_bytes -= held;
        return NULL;
    }
    if (sandbox->is_running && size > held && !count_bytes(sandbox, block ? LUA_TNIL : old_size, size - held))
        return NULL;
    void *moved = realloc(block, size);
    if (!moved)
        abort();
    sandbox->held_bytes += size - held;
    return moved;
}

Sandbox *sandbox_create(const LuaFile *files, uint32_t file_count)
{
    Sandbox *sandbox = memory_alloc(1, sizeof *sandbox);
    sandbox->files = files;
    sandbox->file_count = file_count;
    sandbox->lua = lua_newstate(allocate, sandbox);
    *(Sandbox **)lua_getextraspace(sandbox->lua) = sandbox;
    lua_gc(sandbox->lua, LUA_GCSTOP);

    /* The first buffer that outgrows the C stack makes a table, which must not be counted against one run. */
    luaL_Buffer buffer;
    luaL_buffinitsize(sandbox->lua, &buffer, MAX_STRING_BYTES);
    luaL_pushresult(&buffer);
    lua_settop(sandbox->lua, 0);
    return sandbox;
}

void sandbox_destroy(Sandbox *sandbox)
{
    if (!sandbox)
        return;
    lua_close(sandbox->lua);
    free(sandbox);
}

void sandbox_push_text(lua_State *lua, const char *text)
{
    lua_pushlstring(lua, text, strlen(text));
}

void sandbox_error(lua_State *lua, const char *format, ...)
{
    Problem problem;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem.text, sizeof problem.text, format, arguments);
    va_end(arguments);
    sandbox_push_text(lua, problem.text);
    lua_error(lua);
    abort();
}

static int note_place_of_error(lua_State *lua)
{
    Sandbox *sandbox = sandbox_of(lua);
    if (!sandbox->failed_at.file)
        sandbox->failed_at = sandbox_where(lua);
    return 1;
}

static void describe_excess(const Sandbox *sandbox, Problem *problem)
{
    if (sandbox->excess == EXCESS_STEPS)
        problem_set(problem, "it took over %u instructions; look for an endless loop, or spread the work over ticks",
                    sandbox->limits.steps);
    else if (sandbox->excess == EXCESS_BYTES)
        problem_set(problem, "it took over %u bytes of memory; make fewer tables and texts", sandbox->limits.bytes);
    else if (sandbox->excess == EXCESS_TEXT)
        problem_set(problem, "it made a text of over %d bytes, which is too much memory; make it shorter",
                    MAX_STRING_BYTES);
    else if (sandbox->excess == EXCESS_DEPTH)
        problem_set(problem, "its calls are nested over %d deep; look for endless recursion", MAX_CALL_DEPTH);
    else
        problem_set(problem, "it passed over %d values at once; put them in a table", MAX_VALUES_PASSED);
}

/* Lua starts a message with "name:line: ", which is a better place than the innermost if the error was passed on. */
static void describe_error(const Sandbox *sandbox, LuaOutcome *outcome)
{
    lua_State *lua = sandbox->lua;
    if (lua_type(lua, -1) != LUA_TSTRING) {
        problem_set(&outcome->problem, "it raised a %s as an error; give error() a text", luaL_typename(lua, -1));
        return;
    }
    const char *message = lua_tostring(lua, -1);
    for (const char *colon = strchr(message, ':'); colon; colon = strchr(colon + 1, ':')) {
        const LuaFile *file = find_file(sandbox, message, (size_t)(colon - message));
        size_t digits = strspn(colon + 1, "0123456789");
        if (file && digits > 0 && strncmp(colon + 1 + digits, ": ", 2) == 0) {
            outcome->at = (Location){file->path, (uint32_t)strtoull(colon + 1, NULL, 10), 1};
            message = colon + digits + 3;
            break;
        }
    }
    problem_set(&outcome->problem, "%s", message);
}

static void collect_if_due(Sandbox *sandbox)
{
    if (sandbox->held_bytes < sandbox->collect_at_bytes)
        return;
    lua_gc(sandbox->lua, LUA_GCCOLLECT);
    sandbox->collect_at_bytes = 2 * sandbox->held_bytes + LEAST_GARBAGE_BYTES;
}

bool sandbox_run(Sandbox *sandbox, LuaLimits limits, lua_CFunction body, void *context, LuaOutcome *outcome)
{
    lua_State *lua = sandbox->lua;
    assert(!sandbox->is_running);
    sandbox->context = context;
    sandbox->limits = limits;
    sandbox->steps = STEPS_PER_RUN;
    sandbox->bytes = 0;
    sandbox->asked_bytes = 0;
    sandbox->excess = EXCESS_NONE;
    sandbox->failed_at = (Location){0};

    lua_pushcfunction(lua, note_place_of_error);
    lua_pushcfunction(lua, body);
    lua_sethook(lua, count_steps, LUA_MASKCOUNT, STEPS_PER_HOOK);
    sandbox->is_running = true;
    bool is_well = lua_pcall(lua, 0, 0, 1) == LUA_OK;
    sandbox->is_running = false;

    outcome->has_overrun = sandbox->excess != EXCESS_NONE;
    outcome->steps = outcome->has_overrun ? limits.steps : (uint32_t)sandbox->steps;
    outcome->at = sandbox->failed_at;
    if (outcome->has_overrun)
        describe_excess(sandbox, &outcome->problem);
    else if (!is_well)
        describe_error(sandbox, outcome);
    lua_settop(lua, 0);
    collect_if_due(sandbox);
    return is_well && !outcome->has_overrun;
}

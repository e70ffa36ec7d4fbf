/* What the parts of config/lua/ share. Those that take a Lua state are within a run, and raise Lua's errors. */
#pragma once

#include "ai/lua/call.h"
#include "ai/lua/loading.h"
#include "config/lua/scripts.h"

/* The first argument of a function of `npcd`. */
typedef struct {
    const char *name;
    uint32_t kind;
    Location at;
} WrittenName;

/* The `details` of each Call. */
typedef struct {
    Content *content;
    Diagnostics *diagnostics;
    Scripted *items;
    Scripted *scripted; /* that is being read */
    ARRAY_OF(uint8_t) dump;
    const char *dumped_file;
    ARRAY_OF(ScriptMention) mentions; /* in the function that is being scanned */
    ARRAY_OF(WrittenName) names;
} ScriptReader;

static inline ScriptReader *reader_of(lua_State *lua)
{
    return call_of(lua)->details;
}

/* Once all functions have been scanned: gives the content the names that were written out in calls. */
void reader_add_names(ScriptReader *reader);

/* Fills in the reader's definition, which has only its number. */
int reader_read_definition(lua_State *lua);

/* Takes in the calls of npcd.declare. */
int reader_read_declarations(lua_State *lua);

/* A FunctionVisitor, which takes in what a function does with names. */
void reader_scan_function(lua_State *lua);

/* Notes the fields that the functions of the definition being read take from their parameters, and that do not exist.
 */
void reader_check_parameters(lua_State *lua);

/* Of the node that is being read, from the table or the nil at that index. */
void reader_read_ports(lua_State *lua, int index);
void reader_read_memory(lua_State *lua, int index);

/* A copy in the content's arena. `what` is for the error. */
const char *reader_text(lua_State *lua, int index, const char *what);

/* Of a list of texts, or nil. They are in the content's arena, and followed by NULL. */
NameList reader_texts(lua_State *lua, int index, const char *what);

DataType reader_type(lua_State *lua, int index, const char *what);
bool reader_flag(lua_State *lua, int index, const char *what);

/* values_push_options, with a suggestion for a key that is not known. */
int reader_push_keys(lua_State *lua, int index, Fields keys, const char *what);

/* The keys of a table, or of nil, which must be names. They are in order, and in the content's arena. */
NameList reader_sorted_keys(lua_State *lua, int index, const char *what);

/* Makes it part of the signature of the definition that is being read. */
void reader_mix(lua_State *lua, const char *text, uint64_t number);

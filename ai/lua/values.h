/*
 * npcd's values in Lua. All of it is within a run, and what reads raises an error for the wrong type.
 *
 * An entity is a light userdata that holds its public id, so it costs no memory, compares with == and can be a table's
 * key. A position is a userdata that cannot be changed. Nobody and nowhere are nil.
 */
#pragma once

#include "ai/blackboard.h"
#include "ai/lua/sandbox.h"

void values_open(lua_State *lua);

void values_push_entity(lua_State *lua, EntityId id);
void values_push_position(lua_State *lua, Vec3 position);
void values_push(lua_State *lua, Value value, bool is_flag);

EntityId values_read_entity(lua_State *lua, int index);
EntityId values_read_entity_or_nobody(lua_State *lua, int index);

/* Each of its numbers is finite. */
Vec3 values_read_position(lua_State *lua, int index);

/* One that is in range, and so not NaN. `what` is for the error. */
float values_read_number(lua_State *lua, int index, const char *what, double least, double most);

/* Valid UTF-8 of at most so many bytes, which lasts while it is on the stack. */
const char *values_read_text(lua_State *lua, int index, const char *what, size_t most_bytes);

/* A value that is of the key's type and fits it. Nil is its type's blank, for an entity or a position. */
Value values_read_for(lua_State *lua, int index, const Key *key);

/*
 * Pushes each named field of a table of options, or nil, and returns the index of the first. The table may be absent,
 * and may have no other key. The list ends with NULL.
 */
int values_push_options(lua_State *lua, int index, const char *const *names);

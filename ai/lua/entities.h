/*
 * What a script can read and write of an entity, and of npcd.world: the declared keys, a few properties, and the facts
 * and functions of expressions. A brain learns of others only through its beliefs; a rule knows the truth.
 */
#pragma once

#include "ai/lua/call.h"

typedef struct {
    const char *name, *help;
    bool is_public; /* a brain may ask it of others */
    void (*push)(lua_State *lua, const Call *call, EntityId id);
} Property;

/* NULL past the last one. */
const Property *entities_property_at(uint32_t index);

/* Whether entities have this fact or function of expressions as a field. */
bool entities_have_function(const Function *function);

/* The rest are within a run. */

/* Gives entities their fields. */
void entities_open(lua_State *lua, const Schema *schema);

void entities_push_world(lua_State *lua);

/* An entity, a position, a marker's name or nil. NOWHERE for nil, and for one whom the call does not know of. */
Vec3 entities_read_place(lua_State *lua, int index);

/* Stores a value that suits the key, which may be one of the brain's own. `id` may be nobody for one of the world's. */
void entities_store(lua_State *lua, EntityId id, const Key *key, Value value);

/* Which key a name means. The main tree has a scope, and so has each use of a subtree. */
#pragma once

#include "config/content.h"

typedef struct KeyScope {
    struct KeyScope *parent; /* NULL for the main tree's, which also has the declared keys */
    bool autoremaps;
    struct ScopeName *names;
} KeyScope;

/* The keys of one brain that are not declared. */
typedef struct {
    Content *content;
    Diagnostics *diagnostics;
    KeyScope root;
    ARRAY_OF(Key *) keys;
    ARRAY_OF(const KeyScope *) owners; /* beside them */
} Scopes;

void scopes_release(Scopes *scopes);

/* The key is created if it does not exist. */
Key *scope_resolve(Scopes *scopes, KeyScope *scope, const char *name, Location at);

/* Makes a name in a subtree's scope stand for one of its parent's keys, or for a key of its own with a first value. */
void scope_add_alias(Scopes *scopes, KeyScope *scope, const char *name, const char *outer_name, Location at);
Key *scope_add_literal(Scopes *scopes, KeyScope *scope, const char *name, Value value, Location at);

/* Whether a key that is not declared belongs to the main tree. */
bool scopes_is_root_key(const Scopes *scopes, const Key *key);

/* Of a key that is not declared, once all writes are known: whether a tree above its own gives that name a value. */
bool scopes_caller_has_namesake(const Scopes *scopes, const Key *key);

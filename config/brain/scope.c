#include "config/brain/scope.h"

#include <string.h>

typedef struct ScopeName {
    const char *name;
    Key *key;
    const char *alias; /* of a name in the parent, if there is no key */
    Location at;
    struct ScopeName *next;
} ScopeName;

static ScopeName *find_name(const KeyScope *scope, const char *name)
{
    ScopeName *entry = scope->names;
    while (entry && strcmp(entry->name, name) != 0)
        entry = entry->next;
    return entry;
}

static void add_name(Scopes *scopes, KeyScope *scope, ScopeName entry)
{
    entry.next = scope->names;
    scope->names = arena_copy(&scopes->content->arena, &entry, 1, sizeof entry);
}

static Key *add_key(Scopes *scopes, KeyScope *scope, const char *name, Location at)
{
    Key *key = arena_copy(&scopes->content->arena, &(Key){name, .room = sizeof(double), .at = at}, 1, sizeof *key);
    add_name(scopes, scope, (ScopeName){name, key});
    ARRAY_PUSH(&scopes->keys, key);
    ARRAY_PUSH(&scopes->owners, scope);
    return key;
}

Key *scope_resolve(Scopes *scopes, KeyScope *scope, const char *name, Location at)
{
    if (name[0] == '@')
        return scope_resolve(scopes, &scopes->root, name + strspn(name, "@"), at);
    const ScopeName *entry = find_name(scope, name);
    if (entry)
        return entry->key ? entry->key : scope_resolve(scopes, scope->parent, entry->alias, entry->at);
    if (scope->autoremaps && name[0] != '_')
        return scope_resolve(scopes, scope->parent, name, at);

    Key *declared = schema_find(&scopes->content->ai.schema, name);
    if (declared && !scope->parent)
        return declared;
    if (declared && !declared->is_sensed)
        diagnostics_warning(scopes->diagnostics, at,
                            "'%s' here is a subtree's own key, not the declared one; write @%s, or give the SubTree "
                            "_autoremap=\"true\"",
                            name, name);
    return add_key(scopes, scope, name, at);
}

void scope_add_alias(Scopes *scopes, KeyScope *scope, const char *name, const char *outer_name, Location at)
{
    add_name(scopes, scope, (ScopeName){name, NULL, outer_name, at});
}

Key *scope_add_literal(Scopes *scopes, KeyScope *scope, const char *name, Value value, Location at)
{
    Key *key = add_key(scopes, scope, name, at);
    key->initial = value;
    key->is_given = true;
    key->types = (TypeSet)(1 << value.type);
    key->room = max_u32(key->room, value_room(value));
    return key;
}

bool scopes_is_root_key(const Scopes *scopes, const Key *key)
{
    const ScopeName *entry = find_name(&scopes->root, key->name);
    return entry && entry->key == key;
}

static bool has_value_in(const KeyScope *scope, const char *name)
{
    const ScopeName *entry = find_name(scope, name);
    return entry && (!entry->key || entry->key->is_written || entry->key->is_given);
}

bool scopes_caller_has_namesake(const Scopes *scopes, const Key *key)
{
    uint32_t index = 0;
    while (scopes->keys.items[index] != key)
        index++;
    for (const KeyScope *scope = scopes->owners.items[index]->parent; scope; scope = scope->parent) {
        if (has_value_in(scope, key->name))
            return true;
    }
    return false;
}

void scopes_release(Scopes *scopes)
{
    free(scopes->keys.items);
    free(scopes->owners.items);
}

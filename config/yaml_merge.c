/* Making one mapping out of several. Nodes are shared, never changed, so each entry is a shallow copy. */
#include "config/yaml.h"

YamlNode *yaml_append(YamlNode *parent, const char *key, const YamlNode *value, Arena *arena)
{
    YamlNode *copy = arena_copy(arena, value, 1, sizeof *copy);
    copy->key = key;
    copy->key_at = value->key ? value->key_at : value->at;
    copy->next = NULL;

    const YamlNode **link = &parent->children;
    while (*link)
        link = &((YamlNode *)*link)->next;
    *link = copy;
    return copy;
}

const YamlNode *yaml_overlay(const YamlNode *base, const YamlNode *over, Arena *arena)
{
    if (!over)
        return base;
    if (!base || base->kind != NODE_MAPPING || over->kind != NODE_MAPPING)
        return over;

    YamlNode *both = arena_copy(arena, over, 1, sizeof *both);
    both->children = NULL;
    for (const YamlNode *entry = base->children; entry; entry = entry->next)
        yaml_append(both, entry->key, yaml_overlay(entry, yaml_find(over, entry->key), arena), arena);
    for (const YamlNode *entry = over->children; entry; entry = entry->next) {
        if (!yaml_find(base, entry->key))
            yaml_append(both, entry->key, entry, arena);
    }
    return both;
}

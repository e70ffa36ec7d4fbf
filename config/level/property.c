#include "config/level/property.h"

#include <stdio.h>

YamlNode *property_text(const char *text, Arena *arena)
{
    return arena_copy(arena, &(YamlNode){.kind = NODE_SCALAR, .text = arena_string(arena, text)}, 1, sizeof(YamlNode));
}

YamlNode *property_number(double number, Arena *arena)
{
    char text[32];
    snprintf(text, sizeof text, "%.9g", number);
    return property_text(text, arena);
}

YamlNode *property_point(Vec3 point, Arena *arena)
{
    YamlNode *list = arena_copy(arena, &(YamlNode){.kind = NODE_LIST}, 1, sizeof *list);
    property_prepend(&list->children, NULL, property_number((double)point.z, arena));
    property_prepend(&list->children, NULL, property_number((double)point.y, arena));
    property_prepend(&list->children, NULL, property_number((double)point.x, arena));
    return list;
}

void property_prepend(const YamlNode **first, const char *key, YamlNode *node)
{
    node->key = key;
    node->next = *first;
    *first = node;
}

YamlNode *property_copy(const YamlNode *node, Location at, Arena *arena)
{
    YamlNode *copy = arena_copy(arena, &(YamlNode){node->kind, at, node->text, node->key, at}, 1, sizeof *copy);
    const YamlNode **last = &copy->children;
    for (const YamlNode *child = node->children; child; child = child->next) {
        YamlNode *child_copy = property_copy(child, at, arena);
        *last = child_copy;
        last = &child_copy->next;
    }
    return copy;
}

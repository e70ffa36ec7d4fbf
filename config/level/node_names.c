#include "config/level/node_names.h"

#include "config/level/place.h"

#include <string.h>
#include <strings.h>

#define SEPARATORS "._-: "
#define DIGITS "0123456789"

const YamlNode *node_property(const ModelNode *node, const char *key)
{
    return yaml_find(&(YamlNode){.kind = NODE_MAPPING, .children = node->properties}, key);
}

bool place_has_key(PlaceKind kind, const char *key)
{
    for (const char *const *list = PLACE_SYNTAX[kind].list_keys; list && *list; list++) {
        if (strcmp(*list, key) == 0)
            return true;
    }
    return fields_find(PLACE_SYNTAX[kind].fields, key) != NULL;
}

/* What follows the kind's word, which may be in any case and without its underscore. NULL if it does not start so. */
static const char *after_word(const char *name, const char *word)
{
    for (; *word; word++) {
        if (strncasecmp(name, word, 1) == 0)
            name++;
        else if (*word != '_')
            return NULL;
    }
    return *name == '\0' || strchr(SEPARATORS, *name) ? name : NULL;
}

static NodeRole role_as(const ModelNode *node, PlaceKind kind, bool has_name)
{
    static const Field IS_PLACE = {PLACE_PROPERTY, FIELD_BOOL};
    const YamlNode *verdict = node_property(node, PLACE_PROPERTY);
    bool is_place;
    if (verdict && verdict->kind == NODE_SCALAR && field_parse(&IS_PLACE, verdict->text, &is_place, &(Problem){0}))
        return is_place ? NODE_IS_PLACE : NODE_IS_SCENERY;

    for (const YamlNode *property = node->properties; property; property = property->next) {
        if (place_has_key(kind, property->key))
            return NODE_IS_PLACE;
    }
    if (!has_name)
        return NODE_IS_SCENERY;

    const char *word = PLACE_KIND_NAMES[kind];
    bool is_exact = strncmp(node->name, word, strlen(word)) == 0 && node->name[strlen(word)] == '.';
    bool is_harmless = (kind == PLACE_MARKER || kind == PLACE_SPAWN_POINT) && node->triangle_count == 0;
    return is_exact || is_harmless ? NODE_IS_PLACE : NODE_IS_DOUBTFUL;
}

NodeRole node_role(const ModelNode *node, PlaceKind *kind, const char **name)
{
    for (*kind = 0; *kind < PLACE_KIND_COUNT; (*kind)++) {
        const char *rest = after_word(node->name, PLACE_KIND_NAMES[*kind]);
        if (!rest)
            continue;
        bool has_name = rest[strspn(rest, SEPARATORS DIGITS)] != '\0';
        *name = has_name ? rest + strspn(rest, SEPARATORS) : node->name;
        return role_as(node, *kind, has_name);
    }
    return NODE_IS_SCENERY;
}

int node_name_compare(const char *a, const char *b)
{
    while (*a && *b) {
        size_t length = 1;
        if (strchr(DIGITS, *a) && strchr(DIGITS, *b)) {
            a += strspn(a, "0");
            b += strspn(b, "0");
            length = strspn(a, DIGITS);
            if (length != strspn(b, DIGITS))
                return length < strspn(b, DIGITS) ? -1 : 1;
        }
        int order = memcmp(a, b, length);
        if (order != 0)
            return order;
        a += length;
        b += length;
    }
    return strcmp(a, b);
}

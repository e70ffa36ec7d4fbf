#include "config/extends.h"

#include "config/suggest.h"

#include <stdio.h>
#include <string.h>

enum { MAX_VALUES = 1000000 };

typedef enum { STAGE_UNSEEN, STAGE_RESOLVING, STAGE_RESOLVED } Stage;

typedef struct Definition {
    const YamlNode *written;
    YamlNode whole;
    Stage stage;
    const struct Definition *parent;
} Definition;

typedef struct {
    Definition *definitions;
    uint32_t count;
    const char *what;
    const char *built_in;
    Arena *arena;
    Diagnostics *diagnostics;
    uint32_t inherited_count; /* of values, as if each were written out */
} Family;

static bool is_blank(const YamlNode *node)
{
    return node->kind == NODE_SCALAR && node->text[0] == '\0';
}

/* Returns where the next one goes. */
static const YamlNode **append(const YamlNode **link, YamlNode node, Arena *arena)
{
    YamlNode *copy = arena_copy(arena, &node, 1, sizeof node);
    copy->next = NULL;
    *link = copy;
    return &copy->next;
}

/* The parent's keys come first, in its order. `omitted` is a key of the child's to leave out, or NULL. */
static YamlNode merge(const YamlNode *parent, const YamlNode *child, const char *omitted, Arena *arena)
{
    YamlNode merged = *child;
    if (parent->kind != NODE_MAPPING || child->kind != NODE_MAPPING)
        return merged;

    merged.children = NULL;
    const YamlNode **link = &merged.children;
    for (const YamlNode *inherited = parent->children; inherited; inherited = inherited->next) {
        const YamlNode *own = yaml_find(child, inherited->key);
        if (!own)
            link = append(link, *inherited, arena);
        else if (!is_blank(own))
            link = append(link, merge(inherited, own, NULL, arena), arena);
    }
    for (const YamlNode *own = child->children; own; own = own->next) {
        if (!yaml_find(parent, own->key) && !(omitted && strcmp(own->key, omitted) == 0))
            link = append(link, *own, arena);
    }
    return merged;
}

/* NULL if there is nothing to inherit. */
static Definition *find_parent(const Family *family, const Definition *child, const YamlNode *name)
{
    if (!yaml_expect(name, NODE_SCALAR, "extends", family->diagnostics) || is_blank(name))
        return NULL;
    for (uint32_t i = 0; i < family->count; i++) {
        if (strcmp(family->definitions[i].written->key, name->text) == 0)
            return &family->definitions[i];
    }
    if (family->built_in && strcmp(name->text, family->built_in) == 0)
        return NULL;

    Suggestion suggestion = {.unknown = name->text};
    for (uint32_t i = 0; i < family->count; i++) {
        if (&family->definitions[i] != child)
            suggestion_offer(&suggestion, family->definitions[i].written->key);
    }
    diagnostics_error(family->diagnostics, name->at, "there is no %s '%s' to extend; %s", family->what, name->text,
                      family->count > 1 ? suggestion_advice(&suggestion) : "add it");
    return NULL;
}

static void report_cycle(const Family *family, const Definition *child, Location at)
{
    char chain[256] = "";
    const Definition *ancestor = child;
    do {
        ancestor = ancestor->parent;
        size_t used = strlen(chain);
        snprintf(chain + used, sizeof chain - used, " extends %s", ancestor->written->key);
    } while (ancestor != child);
    diagnostics_error(family->diagnostics, at, "this goes round in a circle: %s%s; remove one 'extends'",
                      child->written->key, chain);
}

static uint32_t count_values(const YamlNode *node)
{
    uint32_t count = 1;
    for (const YamlNode *child = node->children; child; child = child->next)
        count += count_values(child);
    return count;
}

static bool can_inherit(Family *family, const Definition *parent, Location at)
{
    if (family->inherited_count > MAX_VALUES)
        return false;
    family->inherited_count += count_values(&parent->whole);
    return family->inherited_count <= MAX_VALUES ||
           diagnostics_error(family->diagnostics, at, "over %d values are inherited through 'extends'; use it less",
                             MAX_VALUES);
}

static void resolve(Family *family, Definition *definition)
{
    static const YamlNode NOTHING = {.kind = NODE_MAPPING};
    if (definition->stage != STAGE_UNSEEN)
        return;

    definition->stage = STAGE_RESOLVING;
    const YamlNode *name = yaml_find(definition->written, "extends");
    Definition *parent = name ? find_parent(family, definition, name) : NULL;
    definition->parent = parent;
    const YamlNode *inherited = &NOTHING;
    if (parent && parent->stage == STAGE_RESOLVING) {
        report_cycle(family, definition, name->at);
    } else if (parent) {
        resolve(family, parent);
        if (parent->whole.kind == NODE_MAPPING && can_inherit(family, parent, name->at))
            inherited = &parent->whole;
    }
    definition->whole = merge(inherited, definition->written, "extends", family->arena);
    definition->stage = STAGE_RESOLVED;
}

const YamlNode *extends_resolve(const YamlNode *section, const char *what, const char *built_in, Arena *arena,
                                Diagnostics *diagnostics)
{
    Family family = {memory_alloc(yaml_count(section), sizeof(Definition)), 0, what, built_in, arena, diagnostics};
    for (const YamlNode *node = section->children; node; node = node->next)
        family.definitions[family.count++].written = node;

    YamlNode *resolved = arena_copy(arena, section, 1, sizeof *resolved);
    const YamlNode **link = &resolved->children;
    for (uint32_t i = 0; i < family.count; i++) {
        resolve(&family, &family.definitions[i]);
        link = append(link, family.definitions[i].whole, arena);
    }
    free(family.definitions);
    return resolved;
}

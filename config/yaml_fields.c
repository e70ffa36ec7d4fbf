#include "config/yaml.h"

#include "config/suggest.h"
#include "world/core/slips.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { MAX_NAME_BYTES = 128 };

typedef struct {
    Fields fields;
    const char *const *other_keys;
    void *target;
    Diagnostics *diagnostics;
} Filling;

const YamlNode *yaml_find(const YamlNode *mapping, const char *key)
{
    if (!mapping || mapping->kind != NODE_MAPPING)
        return NULL;
    const YamlNode *child = mapping->children;
    while (child && strcmp(child->key, key) != 0)
        child = child->next;
    return child;
}

bool yaml_has_key_in_any_case(const YamlNode *mapping, const char *key)
{
    const YamlNode *child = mapping->kind == NODE_MAPPING ? mapping->children : NULL;
    while (child && strcasecmp(child->key, key) != 0)
        child = child->next;
    return child != NULL;
}

bool yaml_expect(const YamlNode *node, YamlKind kind, const char *what, Diagnostics *diagnostics)
{
    static const char *const ADVICE[] = {
        [NODE_SCALAR] = "a single value; remove the brackets or the lines under it",
        [NODE_LIST] = "a list; start each item with '- '",
        [NODE_MAPPING] = "a mapping; write it as 'key: value' lines, or as {key: value}",
    };
    if (node->kind == kind || (node->kind == NODE_SCALAR && node->text[0] == '\0'))
        return true;
    return diagnostics_error(diagnostics, node->at, "%s must be %s", what, ADVICE[kind]);
}

static bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_group(Fields fields, const char *prefix)
{
    for (uint32_t i = 0; i < fields.count; i++) {
        if (has_prefix(fields.items[i].name, prefix))
            return true;
    }
    return false;
}

static bool is_listed(const char *const *names, const char *name)
{
    for (; names && *names; names++) {
        if (strcmp(*names, name) == 0)
            return true;
    }
    return false;
}

static void report_unknown(const Filling *filling, const YamlNode *node, const char *what, const char *prefix)
{
    if (strchr(node->key, ':')) {
        diagnostics_error(filling->diagnostics, node->key_at, "'%s' was read as one key; put a space after the colon",
                          node->key);
        return;
    }

    Suggestion suggestion = {.unknown = node->key};
    char previous[MAX_NAME_BYTES] = "";
    for (uint32_t i = 0; i < filling->fields.count; i++) {
        if (!has_prefix(filling->fields.items[i].name, prefix))
            continue;
        const char *rest = filling->fields.items[i].name + strlen(prefix);
        char key[MAX_NAME_BYTES];
        snprintf(key, sizeof key, "%.*s", (int)strcspn(rest, "."), rest);
        if (strcmp(key, previous) != 0)
            suggestion_offer(&suggestion, key);
        memcpy(previous, key, sizeof previous);
    }
    for (const char *const *other = filling->other_keys; !prefix[0] && other && *other; other++)
        suggestion_offer(&suggestion, *other);
    diagnostics_error(filling->diagnostics, node->key_at, "%s has no key '%s'; %s", what, node->key,
                      suggestion_advice(&suggestion));
}

/* A point is written [x, y, z]. */
static void read_point(const Filling *filling, const Field *field, const YamlNode *node)
{
    char text[256] = "";
    for (const YamlNode *item = node->kind == NODE_LIST ? node->children : NULL; item; item = item->next) {
        size_t used = strlen(text);
        snprintf(text + used, sizeof text - used, "%s%s", item->kind == NODE_SCALAR ? item->text : "?",
                 item->next ? ";" : "");
    }
    Problem problem;
    if (field_parse(field, text, filling->target, &problem))
        return;
    uint32_t commas = 0;
    for (const char *c = text; *c; c++)
        commas += *c == ';';
    const char *slip = commas > 2 ? DECIMAL_COMMA_ADVICE : slip_advice(text);
    diagnostics_error(filling->diagnostics, node->at, "%s must be a point; write it as [x, y, z], in metres%s%s",
                      field->name, slip ? "; " : "", slip ? slip : "");
}

static void read_value(const Filling *filling, const Field *field, const YamlNode *node)
{
    Problem problem;
    if (field->type == FIELD_POINT)
        read_point(filling, field, node);
    else if (yaml_expect(node, NODE_SCALAR, field->name, filling->diagnostics) &&
             !field_parse(field, node->text, filling->target, &problem))
        diagnostics_error(filling->diagnostics, node->at, "%s %s", field->name, problem.text);
}

static void read_keys(const Filling *filling, const YamlNode *mapping, const char *what, const char *prefix)
{
    for (const YamlNode *node = mapping->children; node; node = node->next) {
        char name[MAX_NAME_BYTES];
        char group[MAX_NAME_BYTES + 1];
        snprintf(name, sizeof name, "%s%s", prefix, node->key);
        snprintf(group, sizeof group, "%s.", name);

        const Field *field = strchr(node->key, '.') ? NULL : fields_find(filling->fields, name);
        if (field) {
            read_value(filling, field, node);
        } else if (is_group(filling->fields, group)) {
            if (yaml_expect(node, NODE_MAPPING, name, filling->diagnostics))
                read_keys(filling, node, name, group);
        } else if (!is_listed(filling->other_keys, name)) {
            report_unknown(filling, node, what, prefix);
        }
    }
}

bool yaml_read_fields(const YamlNode *mapping, const char *what, Fields fields, const char *const *other_keys,
                      void *target, Diagnostics *diagnostics)
{
    uint32_t errors_before = diagnostics->error_count;
    if (!yaml_expect(mapping, NODE_MAPPING, what, diagnostics))
        return false;

    read_keys(&(Filling){fields, other_keys, target, diagnostics}, mapping, what, "");
    for (const Field *field = fields.items; field < fields.items + fields.count; field++) {
        if (field->is_required && !yaml_find(mapping, field->name))
            diagnostics_error(diagnostics, mapping->at, "%s needs '%s'; add it: %s", what, field->name, field->help);
    }
    return diagnostics->error_count == errors_before;
}

uint32_t yaml_count(const YamlNode *node)
{
    uint32_t count = 0;
    for (const YamlNode *child = node->children; child; child = child->next)
        count++;
    return count;
}

static const char *const *split_at_commas(const char *text, Arena *arena, uint32_t *count)
{
    const char **words = arena_alloc(arena, strlen(text) / 2 + 1, sizeof *words);
    for (text += strspn(text, ", "); *text; text += strspn(text, ", ")) {
        size_t length = strcspn(text, ",");
        while (text[length - 1] == ' ')
            length--;
        words[(*count)++] = memcpy(arena_alloc(arena, length + 1, 1), text, length);
        text += length;
    }
    return words;
}

const char *const *yaml_read_words(const YamlNode *node, Arena *arena, uint32_t *count, Diagnostics *diagnostics)
{
    *count = 0;
    if (node && node->kind == NODE_SCALAR)
        return split_at_commas(node->text, arena, count);
    if (!node || !yaml_expect(node, NODE_LIST, node->key, diagnostics))
        return NULL;

    const char **words = arena_alloc(arena, yaml_count(node), sizeof *words);
    for (const YamlNode *item = node->children; item; item = item->next) {
        if (item->kind == NODE_SCALAR && item->text[0])
            words[(*count)++] = item->text;
        else
            diagnostics_error(diagnostics, item->at, "%s must be a list of names; write it as [one, other]", node->key);
    }
    return words;
}

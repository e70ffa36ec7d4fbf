#include "config/yaml.h"

#include <string.h>
#include <yaml.h>

enum { MAX_DEPTH = 64, MAX_KEYS = 4096, MAX_ANCHORS = 4096, MAX_NODES = 1000000 };

typedef struct {
    const char *name;
    const YamlNode *node;
    uint32_t node_count;
} Anchor;

typedef struct {
    const char *path;
    yaml_parser_t parser;
    yaml_event_t event;
    Arena *arena;
    Diagnostics *diagnostics;
    ARRAY_OF(Anchor) anchors;
    uint32_t node_count; /* as if every alias were written out */
} Reader;

static Location location_of(const Reader *reader, yaml_mark_t mark)
{
    return (Location){reader->path, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static bool next_event(Reader *reader)
{
    yaml_event_delete(&reader->event);
    const yaml_parser_t *parser = &reader->parser;
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return true;
    if (parser->error == YAML_READER_ERROR)
        return diagnostics_error(reader->diagnostics, (Location){.file = reader->path},
                                 "at byte %zu: %s; save the file as UTF-8 text", parser->problem_offset,
                                 parser->problem);
    return diagnostics_error(reader->diagnostics, location_of(reader, parser->problem_mark),
                             "this is not YAML: %s; check the brackets and quotes, and indent with spaces, not tabs",
                             parser->problem);
}

static YamlNode *read_node(Reader *reader, uint32_t depth);

static bool read_list(Reader *reader, YamlNode *list, uint32_t depth)
{
    const YamlNode **link = &list->children;
    while (next_event(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        YamlNode *item = read_node(reader, depth + 1);
        if (!item)
            return false;
        *link = item;
        link = &item->next;
    }
    return false;
}

static bool read_mapping(Reader *reader, YamlNode *mapping, uint32_t depth)
{
    const YamlNode **link = &mapping->children;
    for (uint32_t count = 0; next_event(reader); count++) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return true;
        const YamlNode *key = read_node(reader, depth + 1);
        if (!key)
            return false;
        if (key->kind != NODE_SCALAR)
            return diagnostics_error(reader->diagnostics, key->at, "a key must be a plain name; check the brackets");
        if (count == MAX_KEYS)
            return diagnostics_error(reader->diagnostics, key->at, "a mapping may have %d keys; use fewer", MAX_KEYS);
        YamlNode *value = next_event(reader) ? read_node(reader, depth + 1) : NULL;
        if (!value)
            return false;

        const YamlNode *earlier = yaml_find(mapping, key->text);
        if (earlier) {
            diagnostics_error(reader->diagnostics, key->at, "'%s' is given twice; remove this or the one on line %u",
                              key->text, earlier->key_at.line);
            continue;
        }
        value->key = key->text;
        value->key_at = key->at;
        *link = value;
        link = &value->next;
    }
    return false;
}

static bool read_alias(Reader *reader, YamlNode *node)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    for (uint32_t i = reader->anchors.count; i-- > 0;) {
        const Anchor *anchor = &reader->anchors.items[i];
        if (strcmp(anchor->name, name) != 0)
            continue;
        node->kind = anchor->node->kind;
        node->text = anchor->node->text;
        node->children = anchor->node->children;
        reader->node_count += anchor->node_count;
        return true;
    }
    return diagnostics_error(reader->diagnostics, node->at, "no anchor '&%s' is complete before this; define it first",
                             name);
}

static bool read_scalar(Reader *reader, YamlNode *node)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    bool is_null = reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                   (strcmp(text, "~") == 0 || strcmp(text, "null") == 0);
    node->text = arena_string(reader->arena, is_null ? "" : text);
    return strlen(text) == reader->event.data.scalar.length ||
           diagnostics_error(reader->diagnostics, node->at, "text cannot hold a zero character; remove it");
}

static const char *anchor_of(const yaml_event_t *event)
{
    switch (event->type) {
    case YAML_SCALAR_EVENT:
        return (const char *)event->data.scalar.anchor;
    case YAML_SEQUENCE_START_EVENT:
        return (const char *)event->data.sequence_start.anchor;
    case YAML_MAPPING_START_EVENT:
        return (const char *)event->data.mapping_start.anchor;
    default:
        return NULL;
    }
}

static bool read_contents(Reader *reader, YamlNode *node, uint32_t depth)
{
    if (depth > MAX_DEPTH)
        return diagnostics_error(reader->diagnostics, node->at, "this is nested over %d deep; flatten it", MAX_DEPTH);
    if (++reader->node_count > MAX_NODES || reader->anchors.count > MAX_ANCHORS)
        return diagnostics_error(reader->diagnostics, node->at,
                                 "a file may have %d anchors, and %d values with its aliases written out; shorten it",
                                 MAX_ANCHORS, MAX_NODES);

    switch (reader->event.type) {
    case YAML_ALIAS_EVENT:
        return read_alias(reader, node);
    case YAML_SEQUENCE_START_EVENT:
        node->kind = NODE_LIST;
        return read_list(reader, node, depth);
    case YAML_MAPPING_START_EVENT:
        node->kind = NODE_MAPPING;
        return read_mapping(reader, node, depth);
    default:
        return read_scalar(reader, node);
    }
}

/* Reads the node that starts at the current event. */
static YamlNode *read_node(Reader *reader, uint32_t depth)
{
    YamlNode *node = arena_alloc(reader->arena, 1, sizeof *node);
    node->at = location_of(reader, reader->event.start_mark);
    const char *anchor = anchor_of(&reader->event) ? arena_string(reader->arena, anchor_of(&reader->event)) : NULL;
    uint32_t count_before = reader->node_count;
    if (!read_contents(reader, node, depth))
        return NULL;
    if (anchor)
        ARRAY_PUSH(&reader->anchors, ((Anchor){anchor, node, reader->node_count - count_before}));
    return node;
}

static bool skip_events(Reader *reader, int count)
{
    for (int i = 0; i < count; i++) {
        if (!next_event(reader))
            return false;
    }
    return true;
}

static const YamlNode *read_document(Reader *reader)
{
    if (!skip_events(reader, 2))
        return NULL;
    if (reader->event.type != YAML_DOCUMENT_START_EVENT) {
        diagnostics_error(reader->diagnostics, (Location){.file = reader->path}, "the file is empty; was it saved?");
        return NULL;
    }

    const YamlNode *root = next_event(reader) ? read_node(reader, 0) : NULL;
    if (!root || !skip_events(reader, 2))
        return NULL;
    if (reader->event.type != YAML_STREAM_END_EVENT) {
        diagnostics_error(reader->diagnostics, location_of(reader, reader->event.start_mark),
                          "a second document starts here; remove the '---'");
        return NULL;
    }
    return root;
}

const YamlNode *yaml_read(const char *path, Bytes bytes, Arena *arena, Diagnostics *diagnostics)
{
    Reader reader = {.path = path, .arena = arena, .diagnostics = diagnostics};
    int is_ready = yaml_parser_initialize(&reader.parser);
    assert(is_ready);
    yaml_parser_set_input_string(&reader.parser, bytes.data, bytes.size);

    const YamlNode *root = read_document(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    free(reader.anchors.items);
    return root;
}

const YamlNode *yaml_find(const YamlNode *mapping, const char *key)
{
    if (!mapping || mapping->kind != NODE_MAPPING)
        return NULL;
    const YamlNode *child = mapping->children;
    while (child && strcmp(child->key, key) != 0)
        child = child->next;
    return child;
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

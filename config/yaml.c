#include "config/yaml.h"

#include "config/text.h"
#include "config/yaml_advice.h"
#include "world/core/slips.h"
#include "world/core/utf8.h"

#include <stdio.h>
#include <string.h>

enum { MAX_DEPTH = 64, MAX_KEYS = 4096, MAX_ANCHORS = 4096, MAX_NODES = 1000000, MAX_REJOINED_BYTES = 1024 };

/* Keys and anchors are found by comparing names, and a long text is read again wherever an alias stands for it. */
enum { MAX_COMPARISONS = 200000000, BYTES_PER_VALUE = 64 };

typedef struct {
    const char *name;
    const YamlNode *node;
    uint32_t node_count;
    uint32_t height; /* how many levels lie below it */
} Anchor;

typedef struct {
    const char *path;
    Bytes text;
    yaml_parser_t parser;
    yaml_event_t event;
    yaml_mark_t previous_end; /* of the event before it */
    Arena *arena;
    Diagnostics *diagnostics;
    ARRAY_OF(Anchor) anchors;
    uint32_t node_count; /* as if every alias were written out */
    uint32_t deepest;    /* likewise, within the node that is being read */
    uint64_t comparisons;
} Reader;

static Location location_of(const Reader *reader, yaml_mark_t mark)
{
    return (Location){reader->path, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1};
}

static bool next_event(Reader *reader)
{
    reader->previous_end = reader->event.end_mark;
    yaml_event_delete(&reader->event);
    return yaml_parser_parse(&reader->parser, &reader->event) ||
           yaml_report_refusal(&reader->parser, reader->path, reader->text, reader->diagnostics);
}

static bool is_plain_scalar(const yaml_event_t *event)
{
    return event->type == YAML_SCALAR_EVENT && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
}

static const char *join(Reader *reader, const char *first, const char *joint, const char *second)
{
    size_t size = strlen(first) + strlen(joint) + strlen(second) + 1;
    char *text = arena_alloc(reader->arena, size, 1);
    snprintf(text, size, "%s%s%s", first, joint, second);
    return text;
}

static bool leaves_bracket_open(const char *text)
{
    int64_t open = 0;
    for (; *text; text++)
        open += (*text == '(') - (*text == ')');
    return open > 0;
}

/*
 * Between [ ] or { }, YAML cuts `distance(a, b)` in two at the comma. If the current event is the rest of `previous`,
 * this reports that and joins them again, so that the one mistake causes no more errors.
 */
static bool rejoin_at_comma(Reader *reader, YamlNode *previous)
{
    if (!previous || previous->kind != NODE_SCALAR || previous->is_quoted || !is_plain_scalar(&reader->event) ||
        strlen(previous->text) > MAX_REJOINED_BYTES || !leaves_bracket_open(previous->text))
        return false;
    if (!strchr(previous->text, ','))
        diagnostics_error(reader->diagnostics, previous->at, "YAML ends '%.60s' at the comma; " QUOTE_ADVICE,
                          previous->text);
    previous->text = join(reader, previous->text, ", ", (const char *)reader->event.data.scalar.value);
    return true;
}

/* Whether a bare comma is all that parts the current event from `previous`, with a digit on each side of it. */
static bool may_follow_decimal_comma(const Reader *reader, const YamlNode *previous)
{
    if (!previous || previous->kind != NODE_SCALAR || previous->is_quoted || !previous->text[0] ||
        !is_plain_scalar(&reader->event) || reader->event.start_mark.index != reader->previous_end.index + 1)
        return false;
    return ascii_is_digit(previous->text[strlen(previous->text) - 1]) &&
           ascii_is_digit((char)reader->event.data.scalar.value[0]);
}

/* Joins `{wait: 1,5s}` again as it was meant, so that the one mistake causes no more errors. */
static bool rejoin_decimal(Reader *reader, YamlNode *previous)
{
    if (!may_follow_decimal_comma(reader, previous) || strlen(previous->text) > MAX_REJOINED_BYTES)
        return false;
    const char *rest = (const char *)reader->event.data.scalar.value;
    diagnostics_error(reader->diagnostics, previous->at, "YAML ends '%.60s,%.20s' at the comma; " DECIMAL_COMMA_ADVICE,
                      previous->text, rest);
    previous->text = join(reader, previous->text, ".", rest);
    return true;
}

static YamlNode *read_node(Reader *reader, uint32_t depth);

/* [1,0,2] is three numbers. But in [1,5, 0] the spacing shows two kinds of comma, and a decimal is as likely. */
typedef struct {
    const YamlNode *before_bare; /* the first item that a decimal comma may follow */
    bool has_spaced;
} Commas;

static void note_comma(const Reader *reader, const YamlNode *previous, Commas *commas)
{
    yaml_mark_t start = reader->event.start_mark;
    if (!commas->before_bare && may_follow_decimal_comma(reader, previous))
        commas->before_bare = previous;
    commas->has_spaced |= start.line == reader->previous_end.line && start.index > reader->previous_end.index + 1;
}

static bool check_commas(const Reader *reader, const Commas *commas)
{
    const YamlNode *item = commas->before_bare;
    if (!item || !commas->has_spaced)
        return true;
    return diagnostics_error(reader->diagnostics, item->at,
                             "'%.60s,%.20s' could be one number or two; " DECIMAL_COMMA_ADVICE
                             ", and put a space after each comma between items",
                             item->text, item->next->text);
}

static bool read_list(Reader *reader, YamlNode *list, uint32_t depth)
{
    bool is_flow = reader->event.data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE;
    YamlNode *last = NULL;
    Commas commas = {0};
    while (next_event(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return check_commas(reader, &commas);
        if (is_flow && rejoin_at_comma(reader, last))
            continue;
        if (is_flow && last)
            note_comma(reader, last, &commas);
        YamlNode *item = read_node(reader, depth + 1);
        if (!item)
            return false;
        *(last ? &last->next : &list->children) = item;
        last = item;
    }
    return false;
}

static bool afford(Reader *reader, uint64_t comparisons, Location at)
{
    reader->comparisons += comparisons;
    return reader->comparisons <= MAX_COMPARISONS ||
           diagnostics_error(reader->diagnostics, at,
                             "the file has too many huge mappings, merges or aliases to read in time; shorten it");
}

static bool check_key_count(Reader *reader, uint32_t count, Location at)
{
    return count <= MAX_KEYS ||
           diagnostics_error(reader->diagnostics, at, "a mapping may have %d keys; use fewer", MAX_KEYS);
}

static bool merge_one(Reader *reader, YamlNode *merged, const YamlNode *own, const YamlNode *source)
{
    if (source->kind != NODE_MAPPING) {
        diagnostics_error(reader->diagnostics, source->at,
                          "'<<' copies keys from a mapping; write it as '<<: *name' or '<<: [*one, *other]'");
        return true;
    }
    uint64_t count = yaml_count(source);
    if (!afford(reader, count * (yaml_count(merged) + yaml_count(own) + count) + yaml_count(merged), source->at))
        return false;
    for (const YamlNode *entry = source->children; entry; entry = entry->next) {
        if (!yaml_find(merged, entry->key)) {
            const YamlNode *winner = yaml_find(own, entry->key);
            yaml_append(merged, entry->key, winner ? winner : entry, reader->arena);
        }
    }
    return check_key_count(reader, yaml_count(merged), source->at);
}

/* The mapping's own keys win, and then the earlier sources. The keys come in the order of the sources. */
static bool merge(Reader *reader, YamlNode *mapping, const YamlNode *sources)
{
    YamlNode merged = {.kind = NODE_MAPPING};
    bool is_list = sources->kind == NODE_LIST;
    for (const YamlNode *source = is_list ? sources->children : sources; source; source = source->next) {
        if (!merge_one(reader, &merged, mapping, source))
            return false;
    }
    bool is_merged = merge_one(reader, &merged, mapping, mapping);
    mapping->children = merged.children;
    return is_merged;
}

static YamlNode *read_entry(Reader *reader, uint32_t depth)
{
    const YamlNode *key = read_node(reader, depth);
    if (key && key->kind != NODE_SCALAR) {
        diagnostics_error(reader->diagnostics, key->at, "a key must be a plain name; check the brackets");
        return NULL;
    }
    YamlNode *value = key && next_event(reader) ? read_node(reader, depth) : NULL;
    if (value) {
        value->key = key->text;
        value->key_at = key->at;
    }
    return value;
}

static bool read_mapping(Reader *reader, YamlNode *mapping, uint32_t depth)
{
    bool is_flow = reader->event.data.mapping_start.style == YAML_FLOW_MAPPING_STYLE;
    const YamlNode *sources = NULL;
    YamlNode *last = NULL;
    for (uint32_t count = 1; next_event(reader); count++) {
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return !sources || merge(reader, mapping, sources);
        if (is_flow && (rejoin_at_comma(reader, last) || rejoin_decimal(reader, last))) {
            if (!next_event(reader) || !read_node(reader, depth + 1))
                return false;
            continue;
        }

        bool is_plain = is_plain_scalar(&reader->event);
        YamlNode *entry = read_entry(reader, depth + 1);
        if (!entry || !check_key_count(reader, count, entry->key_at) || !afford(reader, count, entry->key_at))
            return false;
        bool is_merge = is_plain && strcmp(entry->key, "<<") == 0;
        const YamlNode *earlier = is_merge ? sources : yaml_find(mapping, entry->key);
        if (earlier) {
            diagnostics_error(reader->diagnostics, entry->key_at, "'%s' is given twice; %s the one on line %u",
                              entry->key, is_merge ? "list both, as [*one, *other], in" : "remove this or",
                              earlier->key_at.line);
        } else if (is_merge) {
            sources = entry;
        } else {
            *(last ? &last->next : &mapping->children) = entry;
            last = entry;
        }
    }
    return false;
}

/* Counts a node, or all that an alias stands for, against the limits. */
static bool admit(Reader *reader, Location at, uint32_t node_count, uint32_t depth)
{
    reader->node_count += node_count;
    reader->deepest = max_u32(reader->deepest, depth);
    if (depth > MAX_DEPTH)
        return diagnostics_error(reader->diagnostics, at, "this is nested over %d deep%s; flatten it", MAX_DEPTH,
                                 reader->event.type == YAML_ALIAS_EVENT ? " with its alias written out" : "");
    if (reader->node_count > MAX_NODES || reader->anchors.count > MAX_ANCHORS)
        return diagnostics_error(reader->diagnostics, at,
                                 "a file may have %d anchors, and %d values with its aliases written out; shorten it",
                                 MAX_ANCHORS, MAX_NODES);
    return true;
}

static bool read_alias(Reader *reader, YamlNode *node, uint32_t depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    for (uint32_t i = reader->anchors.count; i-- > 0;) {
        const Anchor *anchor = &reader->anchors.items[i];
        if (strcmp(anchor->name, name) != 0)
            continue;
        node->kind = anchor->node->kind;
        node->text = anchor->node->text;
        node->is_quoted = anchor->node->is_quoted;
        node->children = anchor->node->children;
        return afford(reader, reader->anchors.count - i, node->at) &&
               admit(reader, node->at, anchor->node_count, depth + anchor->height);
    }
    return diagnostics_error(reader->diagnostics, node->at,
                             "no anchor '&%s' is complete before this; define it first, or " QUOTE_ADVICE, name);
}

static bool spells_null(const char *text)
{
    return strcmp(text, "~") == 0 || strcmp(text, "null") == 0 || strcmp(text, "Null") == 0 ||
           strcmp(text, "NULL") == 0;
}

static bool read_scalar(Reader *reader, YamlNode *node)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    const char *tag = (const char *)reader->event.data.scalar.tag;
    node->is_quoted = !is_plain_scalar(&reader->event);
    bool is_null = !node->is_quoted && spells_null(text);
    if (!node->is_quoted && !yaml_check_plain(text, node->at, reader->diagnostics))
        return false;

    /* A tag has been reported. Putting it back gives the expression that was meant, and so no more errors. */
    node->text = join(reader, tag && tag[0] == '!' ? tag : "", tag && tag[0] == '!' ? " " : "", is_null ? "" : text);
    if (reader->event.data.scalar.anchor && !node->is_quoted && !text[0])
        diagnostics_error(reader->diagnostics, node->at, "YAML reads '&%s' as an anchor with no value; " QUOTE_ADVICE,
                          (const char *)reader->event.data.scalar.anchor);
    return strlen(text) == reader->event.data.scalar.length ||
           diagnostics_error(reader->diagnostics, node->at, "text cannot hold a zero character; remove it");
}

static bool has_tag(const yaml_event_t *event)
{
    return (event->type == YAML_SCALAR_EVENT && event->data.scalar.tag) ||
           (event->type == YAML_SEQUENCE_START_EVENT && event->data.sequence_start.tag) ||
           (event->type == YAML_MAPPING_START_EVENT && event->data.mapping_start.tag);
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
    if (reader->event.type == YAML_ALIAS_EVENT)
        return read_alias(reader, node, depth);
    size_t length = reader->event.type == YAML_SCALAR_EVENT ? reader->event.data.scalar.length : 0;
    if (!admit(reader, node->at, 1 + (uint32_t)(length / BYTES_PER_VALUE), depth))
        return false;
    if (has_tag(&reader->event))
        diagnostics_error(reader->diagnostics, node->at,
                          "YAML reads a leading '!' as a tag, and npcd has none; remove it, or " QUOTE_ADVICE);

    switch (reader->event.type) {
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
    uint32_t deepest_before = reader->deepest;
    reader->deepest = depth;
    if (!read_contents(reader, node, depth))
        return NULL;
    if (anchor)
        ARRAY_PUSH(&reader->anchors,
                   ((Anchor){anchor, node, reader->node_count - count_before, reader->deepest - depth}));
    reader->deepest = max_u32(reader->deepest, deepest_before);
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
    Bytes text;
    if (!text_decode(path, bytes, arena, &text, diagnostics) || !text_check_utf8(path, text, diagnostics))
        return NULL;

    Reader reader = {.path = path, .text = text, .arena = arena, .diagnostics = diagnostics};
    int is_ready = yaml_parser_initialize(&reader.parser);
    assert(is_ready);
    yaml_parser_set_input_string(&reader.parser, text.data, text.size);

    const YamlNode *root = read_document(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    free(reader.anchors.items);
    return root;
}

/* A level that is written in the scenario itself. It becomes a grid map in the bundle, and loads like any other. */
#include "config/scenario/reader.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SIDE_M = 2000, MAX_HEADER_BYTES = 64, MAX_PATH_BYTES = 4200 };

static const Field KEYS[] = {
    {"field", FIELD_TEXT, .help = "open ground from the origin: its side, or its width and depth, in whole metres",
     .placeholder = "20 or [20, 8]"},
    {"rows", FIELD_TEXT, .help = "a grid map with cells of 1 m, where `.` is floor and `#` is wall",
     .placeholder = "lines of text"},
};
const Fields INLINE_LEVEL_KEYS = FIELDS_OF(KEYS);

static const Field SIDE = {"a side", FIELD_COUNT, 0, NULL, 2, MAX_SIDE_M, "in metres"};

typedef struct {
    uint32_t width, height;
    const char **rows; /* of `width` cells; NULL for open ground */
} Floorplan;

static bool read_side(const ScenarioReader *reader, const YamlNode *node, uint32_t *side)
{
    Problem problem;
    return yaml_expect(node, NODE_SCALAR, SIDE.name, reader->diagnostics) &&
           (field_parse(&SIDE, node->text, side, &problem) ||
            diagnostics_error(reader->diagnostics, node->at, "the field's side %s", problem.text));
}

static bool read_field(const ScenarioReader *reader, const YamlNode *node, Floorplan *plan)
{
    if (node->kind == NODE_SCALAR)
        return read_side(reader, node, &plan->width) && read_side(reader, node, &plan->height);
    if (node->kind != NODE_LIST || yaml_count(node) != 2)
        return diagnostics_error(reader->diagnostics, node->at,
                                 "a field has a width and a depth; write 'field: 20' or 'field: [20, 8]'");
    return read_side(reader, node->children, &plan->width) && read_side(reader, node->children->next, &plan->height);
}

static bool add_row(const ScenarioReader *reader, Location at, const char *row, size_t length, Floorplan *plan)
{
    if (length == 0)
        return diagnostics_error(reader->diagnostics, at,
                                 "this row is empty, as YAML takes '#' for a comment; write 'rows: |' with the rows "
                                 "under it, and no dashes");
    if (length > MAX_SIDE_M || plan->height == MAX_SIDE_M)
        return diagnostics_error(reader->diagnostics, at, "a map here may have %d cells a side; put it in a .map file",
                                 MAX_SIDE_M);
    if (plan->height > 0 && length != plan->width)
        return diagnostics_error(reader->diagnostics, at, "row %u has %zu cells and the first has %u; make them agree",
                                 plan->height + 1, length, plan->width);
    for (size_t i = 0; i < length; i++) {
        if ((uint8_t)row[i] <= ' ' || (uint8_t)row[i] > '~')
            return diagnostics_error(reader->diagnostics, at,
                                     "cell %zu of row %u is neither floor nor wall; write '.' or '#'", i + 1,
                                     plan->height + 1);
    }
    plan->width = (uint32_t)length;
    plan->rows[plan->height++] = row;
    return true;
}

static bool read_rows(const ScenarioReader *reader, const YamlNode *node, Floorplan *plan)
{
    plan->rows = arena_alloc(reader->arena, MAX_SIDE_M, sizeof *plan->rows);
    for (const YamlNode *item = node->kind == NODE_LIST ? node->children : NULL; item; item = item->next) {
        if (!yaml_expect(item, NODE_SCALAR, "a row", reader->diagnostics) ||
            !add_row(reader, item->at, item->text, strlen(item->text), plan))
            return false;
    }
    for (const char *row = node->kind == NODE_SCALAR ? node->text : ""; *row; row += strspn(row, " \n")) {
        size_t length = strcspn(row, " \n");
        if (!add_row(reader, node->at, row, length, plan))
            return false;
        row += length;
    }
    return plan->height > 0 || diagnostics_error(reader->diagnostics, node->at,
                                                 "there are no rows; write 'rows: |' with the rows under it");
}

static void add_map(Bundle *bundle, const char *path, const Floorplan *plan)
{
    char *text = memory_alloc(MAX_HEADER_BYTES + (size_t)(plan->width + 1) * plan->height, 1);
    char *end = text + snprintf(text, MAX_HEADER_BYTES, "height %u\nwidth %u\nmap\n", plan->height, plan->width);
    for (uint32_t row = 0; row < plan->height; row++) {
        for (uint32_t column = 0; column < plan->width; column++)
            *end++ = (char)(plan->rows ? plan->rows[row][column] : '.');
        *end++ = '\n';
    }
    bundle_add(bundle, path, (Bytes){(const uint8_t *)text, (size_t)(end - text)});
    free(text);
}

const char *inline_level_read(const ScenarioReader *reader, const YamlNode **level)
{
    const YamlNode *field = yaml_find(*level, "field");
    const YamlNode *given = field ? field : yaml_find(*level, "rows");
    if (!given)
        return NULL;

    YamlNode *options = arena_copy(reader->arena, *level, 1, sizeof *options);
    options->children = NULL;
    for (const YamlNode *entry = (*level)->children; entry; entry = entry->next) {
        if (!fields_find(INLINE_LEVEL_KEYS, entry->key) && strcmp(entry->key, "file") != 0)
            yaml_append(options, entry->key, entry, reader->arena);
        else if (entry != given)
            diagnostics_error(reader->diagnostics, entry->key_at, "a level has '%s' or '%s', not both; remove one",
                              given->key, entry->key);
    }
    *level = options;

    char path[MAX_PATH_BYTES];
    snprintf(path, sizeof path, "%s:%u:%u: inline.map", given->at.file, given->at.line, given->at.column);
    Floorplan plan = {0};
    if (field ? read_field(reader, given, &plan) : read_rows(reader, given, &plan))
        add_map(reader->bundle, path, &plan);
    return arena_string(reader->arena, path);
}

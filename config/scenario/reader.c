#include "config/scenario/reader.h"

#include <stdio.h>
#include <string.h>

enum { MAX_QUOTE_BYTES = 400 };

void key_names_add(KeyNames *names, const char *name)
{
    assert(names->count < MAX_KEY_NAMES);
    names->items[names->count++] = name;
}

void key_names_add_fields(KeyNames *names, Fields fields)
{
    for (uint32_t i = 0; i < fields.count; i++)
        key_names_add(names, fields.items[i].name);
}

bool reader_pick_fields(const ScenarioReader *reader, const YamlNode *mapping, Fields fields, void *target)
{
    YamlNode picked = {.kind = NODE_MAPPING, .at = mapping->at};
    for (const YamlNode *entry = mapping->children; entry; entry = entry->next) {
        if (fields_find(fields, entry->key))
            yaml_append(&picked, entry->key, entry, reader->arena);
    }
    return yaml_read_fields(&picked, "this", fields, NULL, target, reader->diagnostics);
}

static void add_text(char line[MAX_QUOTE_BYTES], const char *text)
{
    size_t used = strlen(line);
    snprintf(line + used, MAX_QUOTE_BYTES - used, "%s", text);
}

static void add_node(char line[MAX_QUOTE_BYTES], const YamlNode *node, const char *without)
{
    if (node->kind == NODE_SCALAR) {
        add_text(line, node->is_quoted ? "\"" : "");
        add_text(line, node->text);
        add_text(line, node->is_quoted ? "\"" : "");
        return;
    }

    const char *joint = "";
    add_text(line, node->kind == NODE_LIST ? "[" : "{");
    for (const YamlNode *child = node->children; child; child = child->next) {
        if (without && child->key && strcmp(child->key, without) == 0)
            continue;
        add_text(line, joint);
        if (node->kind == NODE_MAPPING) {
            add_text(line, child->key);
            add_text(line, ": ");
        }
        add_node(line, child, NULL);
        joint = ", ";
    }
    add_text(line, node->kind == NODE_LIST ? "]" : "}");
}

Quote reader_quote(const ScenarioReader *reader, const YamlNode *node, const char *without)
{
    char line[MAX_QUOTE_BYTES] = "";
    add_node(line, node, without);
    if (strlen(line) + 1 == sizeof line)
        memcpy(line + sizeof line - sizeof "...", "...", sizeof "...");
    return (Quote){node->at, arena_string(reader->arena, line)};
}

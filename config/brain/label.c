#include "config/brain/label.h"

#include "ai/catalog.h"
#include "ai/plan/htn.h"
#include "ai/routine/schedule.h"
#include "config/brain/source.h"

#include <string.h>

void label_append(Label *label, const char *text)
{
    for (; *text; text++) {
        uint32_t line_start = label->text.count;
        while (line_start > 0 && label->text.items[line_start - 1] != '\n')
            line_start--;
        bool is_space = (unsigned char)*text <= ' ';
        if (!is_space)
            ARRAY_PUSH(&label->text, *text);
        else if (label->text.count > line_start && label->text.items[label->text.count - 1] != ' ')
            ARRAY_PUSH(&label->text,
                       label->wrap_bytes > 0 && label->text.count - line_start > label->wrap_bytes ? '\n' : ' ');
    }
}

void label_add_line(Label *label, const char *key, const char *value)
{
    if (!value || !value[0])
        return;
    if (label->text.count > 0)
        ARRAY_PUSH(&label->text, '\n');
    label_append(label, key ? key : "");
    label_append(label, key ? ": " : "");
    label_append(label, value);
}

const char *label_finish(Label *label, Arena *arena)
{
    ARRAY_PUSH(&label->text, '\0');
    const char *text = arena_string(arena, label->text.items);
    free(label->text.items);
    return text;
}

/* Of the attributes that start with '_', only the scripts and the remapping bear on what a node does. */
static bool is_worth_showing(const XmlAttribute *attribute)
{
    for (Hook hook = 0; hook < HOOK_COUNT; hook++) {
        if (strcmp(attribute->name, HOOK_NAMES[hook]) == 0)
            return true;
    }
    if (attribute->name[0] == '_')
        return strstr(attribute->name, "autoremap") != NULL;
    return strcmp(attribute->name, "name") != 0 && strcmp(attribute->name, "ID") != 0;
}

void label_append_yaml(Label *label, const YamlNode *node)
{
    if (node->kind == NODE_SCALAR) {
        label_append(label, node->text);
        return;
    }
    label_append(label, node->kind == NODE_LIST ? "[" : "{");
    for (const YamlNode *child = node->children; child; child = child->next) {
        label_append(label, node->kind == NODE_MAPPING ? child->key : "");
        label_append(label, node->kind == NODE_MAPPING ? ": " : "");
        label_append_yaml(label, child);
        label_append(label, child->next ? ", " : "");
    }
    label_append(label, node->kind == NODE_LIST ? "]" : "}");
}

static bool is_drawn_apart(const Task *task, const YamlNode *node)
{
    for (uint32_t i = 0; i < task->child_count; i++) {
        if (task->children[i].source->yaml == node)
            return true;
    }
    const char *key = task->type == &HTN_TASK ? "tasks" : task->type == &SCHEDULE_TASK ? "fallback" : "do";
    return texts_are_equal(node->key, key);
}

/* A line for each key of a part of a named brain, and for each entry of a mapping or a list of mappings. */
static void describe_part(Label *label, const Task *task)
{
    for (const YamlNode *entry = task->source->yaml->children; entry; entry = entry->next) {
        bool is_long = entry->children && (entry->kind == NODE_MAPPING || entry->children->kind == NODE_MAPPING);
        for (const YamlNode *item = is_long ? entry->children : entry; item; item = is_long ? item->next : NULL) {
            if (is_drawn_apart(task, entry) || is_drawn_apart(task, item))
                continue;
            label_add_line(label, NULL, entry->key);
            label_append(label, is_long && item->key ? " " : "");
            label_append(label, is_long && item->key ? item->key : "");
            label_append(label, ": ");
            label_append_yaml(label, item);
        }
    }
}

void label_add_node(Label *label, const Task *task, const char *key)
{
    const XmlElement *element = task->source->element;
    if (task->type == &STEP_TASK) {
        label_add_line(label, NULL, task->name);
        describe_part(label, task);
        return;
    }
    label_add_line(label, key, task->source->foreign_type ? task->source->foreign_type : task->type->name);
    if (task->name) {
        label_append(label, " '");
        label_append(label, task->name);
        label_append(label, "'");
    }
    if (!element) {
        describe_part(label, task);
        return;
    }
    for (const XmlAttribute *port = element->attributes; port < element->attributes + element->attribute_count;
         port++) {
        if (is_worth_showing(port))
            label_add_line(label, port->name, port->value.text);
    }
}

void label_add_state(Label *label, const Task *state)
{
    static const char *const KEYS[] = {"when", "while", "min_time", "enter", "update", "exit"};
    label_add_line(label, NULL, state->name);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const YamlNode *value = yaml_find(state->source->yaml, KEYS[i]);
        label_add_line(label, KEYS[i], value ? value->text : NULL);
    }
}

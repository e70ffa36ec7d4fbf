/*
 * A task written in YAML. It is turned into the element that a tree would have, so the two cannot drift apart.
 *
 *     Steer                                    a node with no ports; or a brain's name, or a tree's file
 *     {GoTo: well}                             its first required port
 *     {GoTo: {goal: well, gait: run}}          its ports, with its children, if any, under `do`
 *     {Fallback: [first, second]}              its children
 *     [first, second]                          a Sequence
 */
#include "ai/catalog.h"
#include "config/brain/named.h"
#include "config/lua/scripts.h"
#include "world/core/utf8.h"

#include <stdio.h>

/* YAML reads an unquoted {key} as a mapping from that key to nothing. */
static bool is_braced_key(const YamlNode *node)
{
    const YamlNode *only = node->kind == NODE_MAPPING ? node->children : NULL;
    return only && !only->next && only->kind == NODE_SCALAR && !only->text[0] && !only->is_quoted;
}

static Excerpt join_items(Builder *builder, const YamlNode *list, const char *separator)
{
    size_t bytes = 1;
    for (const YamlNode *item = list->children; item; item = item->next)
        bytes += yaml_expect(item, NODE_SCALAR, "an item", builder->diagnostics) ? strlen(item->text) + 1 : 0;
    char *text = arena_alloc(&builder->content->arena, bytes, 1);
    size_t used = 0;
    for (const YamlNode *item = list->children; item; item = item->next) {
        if (item->kind == NODE_SCALAR)
            used += (size_t)snprintf(text + used, bytes - used, "%s%s", used ? separator : "", item->text);
    }
    return (Excerpt){text, list->at};
}

Excerpt yaml_port_value(Builder *builder, const YamlNode *node)
{
    if (node->kind == NODE_SCALAR)
        return excerpt_of_yaml(node);
    if (node->kind == NODE_LIST)
        return join_items(builder, node, ";");
    if (!is_braced_key(node)) {
        diagnostics_error(builder->diagnostics, node->at,
                          "a port takes a value, a list or a {key}; put an expression in quotes, as \"{min(a, b)}\"");
        return (Excerpt){"", node->at};
    }
    size_t bytes = strlen(node->children->key) + sizeof "{}";
    char *text = arena_alloc(&builder->content->arena, bytes, 1);
    snprintf(text, bytes, "{%s}", node->children->key);
    return (Excerpt){text, node->at};
}

/* A list of lines is a choice among them, as it is for a squad's barks. */
static XmlAttribute port_of(Builder *builder, const XmlElement *element, const char *name, Location at,
                            const YamlNode *value)
{
    const TaskType *type = content_find_task(builder->content, element->name);
    const Field *port = type ? fields_find(type->ports, name) : NULL;
    bool is_choice = port && port->role == PORT_LINES && value->kind == NODE_LIST;
    return (XmlAttribute){name, at, is_choice ? join_items(builder, value, "|") : yaml_port_value(builder, value)};
}

static bool add_children(Builder *builder, XmlElement *element, const YamlNode *node)
{
    const XmlElement **link = &element->children;
    bool is_list = node->kind == NODE_LIST;
    bool is_whole = true;
    for (const YamlNode *item = is_list ? node->children : node; item; item = is_list ? item->next : NULL) {
        XmlElement *child = (XmlElement *)element_of_yaml(builder, item);
        is_whole &= child != NULL;
        if (child) {
            *link = child;
            link = &child->next;
            element->child_count++;
        }
    }
    return is_whole;
}

static void set_only_port(Builder *builder, XmlElement *element, const char *name, const YamlNode *value)
{
    XmlAttribute port = port_of(builder, element, name, value->at, value);
    element->attributes = arena_copy(&builder->content->arena, &port, 1, sizeof port);
    element->attribute_count = 1;
}

static bool add_ports(Builder *builder, XmlElement *element, const YamlNode *mapping)
{
    XmlAttribute *ports = arena_alloc(&builder->content->arena, yaml_count(mapping), sizeof *ports);
    element->attributes = ports;
    for (const YamlNode *entry = mapping->children; entry; entry = entry->next) {
        if (strcmp(entry->key, "do") != 0)
            ports[element->attribute_count++] = port_of(builder, element, entry->key, entry->key_at, entry);
    }
    return !yaml_find(mapping, "do") || add_children(builder, element, yaml_find(mapping, "do"));
}

/* Every other time in a world is in seconds, so {Sleep: 2} would be taken for that. */
static bool check_unit(Builder *builder, const TaskType *type, const YamlNode *value)
{
    const Field *port = task_main_port(type);
    size_t length = value->kind == NODE_SCALAR ? strlen(value->text) : 0;
    bool has_unit = length > 0 && ascii_is_letter(value->text[length - 1]);
    if (port->role != PORT_MILLISECONDS || has_unit)
        return true;
    return diagnostics_error(builder->diagnostics, value->at,
                             "this could be seconds or milliseconds; give it a unit, as {%s: 2s}, or name the port, as "
                             "{%s: {%s: 2000}}",
                             type->name, type->name, port->name);
}

/* An unknown type is left for the builder to report. */
static bool fill_in(Builder *builder, XmlElement *element, const YamlNode *value)
{
    const TaskType *type = content_find_task(builder->content, element->name);
    if (!type || (value->kind == NODE_SCALAR && !value->text[0]))
        return true;
    if (value->kind == NODE_MAPPING && !is_braced_key(value))
        return add_ports(builder, element, value);
    if (type->shape != TASK_LEAF && !type->is_expanded)
        return add_children(builder, element, value);
    if (!task_main_port(type))
        return diagnostics_error(builder->diagnostics, value->at, "%s has no ports; write just its name", type->name);
    set_only_port(builder, element, task_main_port(type)->name, value);
    return check_unit(builder, type, value);
}

const XmlElement *element_of_yaml(Builder *builder, const YamlNode *node)
{
    XmlElement *element = arena_copy(&builder->content->arena, &(XmlElement){"Sequence", node->at}, 1, sizeof *element);
    if (node->kind == NODE_LIST)
        return add_children(builder, element, node) ? element : NULL;

    if (node->kind == NODE_SCALAR && node->text[0]) {
        bool is_capital = node->text[0] >= 'A' && node->text[0] <= 'Z';
        bool is_brain = brain_names_a_file(node->text) || named_brain_find(builder->content, node->text) ||
                        (!is_capital && builder->content->named_brains.count > 1);
        element->name = is_brain ? "RunBrain" : node->text;
        element->is_implied = is_brain;
        if (is_brain)
            set_only_port(builder, element, "brain", node);
        return element;
    }

    const YamlNode *entry = node->kind == NODE_MAPPING ? node->children : NULL;
    if (!entry || entry->next) {
        diagnostics_error(builder->diagnostics, node->at,
                          "a task is one node and its ports; write {GoTo: {goal: well, gait: run}}, or a list of such");
        return NULL;
    }
    *element = (XmlElement){entry->key, entry->key_at};
    return fill_in(builder, element, entry) ? element : NULL;
}

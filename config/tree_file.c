#include "config/tree_file.h"

#include "ai/catalog.h"
#include "config/suggest.h"
#include "config/xml.h"

#include <string.h>

/* Bounds what each agent needs to remember. */
enum { MAX_NODES = 4096 };

typedef struct {
    Arena *arena;
    Names *states;
    Bindings *bindings;
    Diagnostics *diagnostics;
    uint32_t node_count;
} Builder;

static bool is_one_of(const char *name, const char *const *names)
{
    for (; *names; names++) {
        if (strcmp(name, *names) == 0)
            return true;
    }
    return false;
}

/* <Action ID="Type"/> is the long way to write <Type/>. */
static bool is_long_form(const XmlElement *element)
{
    static const char *const KINDS[] = {"Action", "Condition", "Control", "Decorator", NULL};
    return is_one_of(element->name, KINDS) && xml_attribute(element, "ID");
}

static const TaskType *find_type(Builder *builder, const XmlElement *element)
{
    const char *name = is_long_form(element) ? xml_attribute(element, "ID") : element->name;
    const TaskType *type = catalog_find(name);
    if (type)
        return type;

    Suggestion suggestion = {.unknown = name};
    for (uint32_t i = 0; catalog_at(i); i++)
        suggestion_offer(&suggestion, catalog_at(i)->name);
    diagnostics_error(builder->diagnostics, element->at, "npcd has no node '%s'; %s", name,
                      suggestion_advice(&suggestion));
    return NULL;
}

static void read_port(Builder *builder, const XmlElement *element, const TaskType *type, const XmlAttribute *attribute,
                      void *ports)
{
    static const char *const SCRIPTS[] = {"_failureIf", "_successIf", "_skipIf", "_while", "_onSuccess",
                                          "_onFailure", "_onHalted",  "_post",   NULL};
    Diagnostics *diagnostics = builder->diagnostics;
    const Field *port = fields_find(type->ports, attribute->name);
    Problem problem;

    if (is_one_of(attribute->name, SCRIPTS)) {
        diagnostics_error(diagnostics, element->at, "npcd does not run scripts; remove %s", attribute->name);
    } else if (port && attribute->value[0] == '{') {
        diagnostics_error(diagnostics, element->at, "npcd has no blackboard; give %s a value, not %s", port->name,
                          attribute->value);
    } else if (port) {
        if (!field_parse(port, attribute->value, ports, &problem))
            diagnostics_error(diagnostics, element->at, "%s's %s %s", type->name, port->name, problem.text);
    } else if (attribute->name[0] != '_') {
        Suggestion suggestion = {.unknown = attribute->name};
        for (uint32_t i = 0; i < type->ports.count; i++)
            suggestion_offer(&suggestion, type->ports.items[i].name);
        diagnostics_error(diagnostics, element->at, "%s has no port '%s'; %s", type->name, attribute->name,
                          suggestion_advice(&suggestion));
    }
}

static const void *read_ports(Builder *builder, const XmlElement *element, const TaskType *type)
{
    Diagnostics *diagnostics = builder->diagnostics;
    uint32_t errors_before = diagnostics->error_count;
    void *ports = arena_alloc(builder->arena, 1, type->ports_bytes);
    fields_set_initial(type->ports, ports);

    for (uint32_t i = 0; i < element->attribute_count; i++) {
        const char *name = element->attributes[i].name;
        if (strcmp(name, "name") != 0 && !(strcmp(name, "ID") == 0 && is_long_form(element)))
            read_port(builder, element, type, &element->attributes[i], ports);
    }
    for (uint32_t i = 0; i < type->ports.count; i++) {
        const Field *port = &type->ports.items[i];
        if (port->is_required && !xml_attribute(element, port->name))
            diagnostics_error(diagnostics, element->at, "%s needs the port '%s'; add it: %s", type->name, port->name,
                              port->help);
    }

    Problem problem;
    if (diagnostics->error_count == errors_before && type->check && !type->check(ports, &problem))
        diagnostics_error(diagnostics, element->at, "%s's %s", type->name, problem.text);
    if (type->bind)
        bindings_add(builder->bindings, builder->arena, type->bind, ports, element->at);
    return ports;
}

static void check_child_count(Builder *builder, const XmlElement *element, const TaskType *type)
{
    if (type->shape == TASK_LEAF && element->child_count > 0)
        diagnostics_error(builder->diagnostics, element->at, "%s cannot have children; put them in a Sequence with it",
                          type->name);
    else if (type->shape != TASK_LEAF && element->child_count == 0)
        diagnostics_error(builder->diagnostics, element->at, "%s has no child; give it one", type->name);
    else if (type->shape == TASK_DECORATOR && element->child_count > 1)
        diagnostics_error(builder->diagnostics, element->at, "%s takes one child and has %u; put them in a Sequence",
                          type->name, element->child_count);
}

static void build_node(Builder *builder, const XmlElement *element, const char *label, Task *task)
{
    if (++builder->node_count > MAX_NODES) {
        if (builder->node_count == MAX_NODES + 1)
            diagnostics_error(builder->diagnostics, element->at, "a tree may have %d nodes; shorten it", MAX_NODES);
        return;
    }

    /* Editors write a node's type as its name when it has none. */
    task->type = find_type(builder, element);
    const char *name = xml_attribute(element, "name");
    if (name && name[0] && !catalog_find(name))
        label = name;

    if (task->type) {
        task->ports = read_ports(builder, element, task->type);
        check_child_count(builder, element, task->type);
        if (task->type->shape == TASK_LEAF)
            task->state = names_add(builder->states, label ? label : task->type->name, "state", element->at,
                                    builder->diagnostics);
    }

    if (element->text_at.line != 0)
        diagnostics_error(builder->diagnostics, element->text_at,
                          "this text is not a node; is its '<' missing? Put remarks in <!-- -->");

    task->children = arena_alloc(builder->arena, element->child_count, sizeof(Task));
    for (const XmlElement *child = element->children; child; child = child->next)
        build_node(builder, child, label, &task->children[task->child_count++]);
}

static const XmlElement *find_main_tree(const XmlElement *root, Diagnostics *diagnostics)
{
    const char *wanted = xml_attribute(root, "main_tree_to_execute");
    Suggestion suggestion = {.unknown = wanted ? wanted : ""};
    const XmlElement *found = NULL;
    uint32_t tree_count = 0;

    for (const XmlElement *child = root->children; child; child = child->next) {
        if (strcmp(child->name, "BehaviorTree") == 0) {
            const char *id = xml_attribute(child, "ID") ? xml_attribute(child, "ID") : "";
            suggestion_offer(&suggestion, id);
            found = !wanted || strcmp(id, wanted) == 0 ? child : found;
            tree_count++;
        } else if (strcmp(child->name, "TreeNodesModel") != 0) {
            diagnostics_error(diagnostics, child->at, "npcd does not read <%s> here; put the nodes in a <BehaviorTree>",
                              child->name);
        }
    }

    if (tree_count == 0)
        diagnostics_error(diagnostics, root->at, "the file has no tree; add a <BehaviorTree>");
    else if (!found)
        diagnostics_error(diagnostics, root->at, "there is no tree '%s'; %s", wanted, suggestion_advice(&suggestion));
    else if (!wanted && tree_count > 1)
        diagnostics_error(diagnostics, root->at, "the file has %u trees; name one in main_tree_to_execute", tree_count);
    else if (found->child_count != 1)
        diagnostics_error(diagnostics, found->at, "a BehaviorTree holds one node, not %u; use a Sequence",
                          found->child_count);
    else
        return found;
    return NULL;
}

Task *tree_file_read(const char *path, Bytes bytes, Arena *arena, Names *states, Bindings *bindings,
                     Diagnostics *diagnostics)
{
    uint32_t errors_before = diagnostics->error_count;
    const XmlElement *root = xml_read(path, bytes, arena, diagnostics);
    if (!root)
        return NULL;
    if (strcmp(root->name, "root") != 0) {
        diagnostics_error(diagnostics, root->at, "the top element is <%s>; put the tree in <root> and <BehaviorTree>",
                          root->name);
        return NULL;
    }
    const XmlElement *tree = find_main_tree(root, diagnostics);
    if (!tree)
        return NULL;

    Task *task = arena_alloc(arena, 1, sizeof *task);
    build_node(&(Builder){arena, states, bindings, diagnostics, 0}, tree->children, NULL, task);
    return diagnostics->error_count == errors_before ? task : NULL;
}

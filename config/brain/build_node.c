/* From an element to a task: which type it is, and its children. */
#include "ai/catalog.h"
#include "config/brain/builder.h"
#include "config/lua/scripts.h"
#include "config/suggest.h"

#include <string.h>

/* Stands for any node of another program. A brain that has one is only ever checked. */
static const TaskType FOREIGN = {.name = "a foreign node", .shape = TASK_CONTROL};

/* <Action ID="Type"/> is the long way to write <Type/>. */
static bool is_long_form(const XmlElement *element)
{
    static const char *const KINDS[] = {"Action", "Condition", "Control", "Decorator"};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (strcmp(element->name, KINDS[i]) == 0)
            return xml_attribute(element, "ID") != NULL;
    }
    return false;
}

static const TaskType *find_type(const Builder *builder, const XmlElement *element, const char *name)
{
    if (element->is_implied)
        return catalog_find(name);
    const TaskType *standard = catalog_find_standard(name);
    return standard || builder->trusts_foreign_nodes ? standard : content_find_task(builder->content, name);
}

/*
 * A tree's ID may stand for a node. It then hides one of npcd's own, which may have been added since the file was
 * written; but not within that very tree, which cannot mean to run itself. `namesake` is the type of that name, or
 * NULL.
 */
static bool names_a_tree(const Site *site, const char *name, const TaskType *namesake)
{
    const TreeEntry *tree = site->file ? tree_entry_find(site->file->trees, name) : NULL;
    if (!tree || !namesake)
        return tree != NULL;
    bool is_within = site->nesting && site->nesting->definition == tree->element;
    return !is_within && !namesake->scripted && catalog_origin(namesake) != ORIGIN_STANDARD;
}

static void report_unknown(Builder *builder, const Site *site, const XmlElement *element, const char *name)
{
    builder->is_incomplete = true;
    if (builder->content->has_broken_scripts)
        return;
    Suggestion suggestion = {.unknown = name};
    for (uint32_t i = 0; content_task_at(builder->content, i); i++)
        suggestion_offer(&suggestion, content_task_at(builder->content, i)->name);
    for (const TreeEntry *tree = site->file ? site->file->trees : NULL; tree; tree = tree->next)
        suggestion_offer(&suggestion, tree->id);
    const char *advice =
        builder->content->root
            ? "`npcd palette` lists those that it has"
            : "`npcd palette` lists those that it has, and for one from a script, check the tree's world";
    diagnostics_error(builder->diagnostics, element->at, "npcd has no node '%s'; %s", name,
                      suggestion.best[0] ? suggestion_advice(&suggestion) : advice);
}

static void check_child_count(Builder *builder, const XmlElement *element, const TaskType *type)
{
    Diagnostics *diagnostics = builder->diagnostics;
    uint32_t count = element->child_count;
    if (type->shape == TASK_LEAF || type->is_expanded) {
        if (count > 0)
            diagnostics_error(diagnostics, element->at, "%s cannot have children; put them in a Sequence with it",
                              type->name);
    } else if (count == 0) {
        diagnostics_error(diagnostics, element->at, "%s has no child; give it one", type->name);
    } else if (type->shape == TASK_DECORATOR && count > 1) {
        diagnostics_error(diagnostics, element->at, "%s takes one child and has %u; put them in a Sequence", type->name,
                          count);
    } else if (count < type->min_children) {
        diagnostics_error(diagnostics, element->at, "%s needs %u children and has %u; add to them", type->name,
                          type->min_children, count);
    } else if (type->max_children > 0 && count > type->max_children) {
        diagnostics_error(diagnostics, element->at, "%s takes %u children and has %u; put some in a Sequence",
                          type->name, type->max_children, count);
    }
}

static void build_expansion(Builder *builder, Site site, const XmlElement *element, const char *tree_id, Task *task)
{
    Task *child = builder_add_children(builder, task, 1);
    const XmlAttribute *brain = xml_find(element, "brain");
    if (task->type != catalog_find("SubTree")) {
        if (brain && brain->value.text[0])
            build_brain(builder, site, &brain->value, child);
    } else if (!tree_id || !site.file) {
        diagnostics_error(builder->diagnostics, element->at, "%s",
                          site.file ? "a SubTree needs the ID of its tree; add it"
                                    : "a SubTree belongs in a file of trees; name the file instead");
    } else {
        task->name = task->name ? task->name : tree_id;
        build_subtree(builder, site, element, tree_id, child);
    }
    builder->is_incomplete |= !child->type;
}

void build_node(Builder *builder, Site site, const XmlElement *element, Task *task)
{
    const char *type_name = is_long_form(element) ? xml_attribute(element, "ID") : element->name;
    const char *tree_id = xml_attribute(element, "ID");
    const TaskType *type = find_type(builder, element, type_name), *hidden = NULL;
    if (names_a_tree(&site, type_name, type)) {
        hidden = type;
        type = catalog_find("SubTree");
        tree_id = type_name;
    } else if (!type && builder->trusts_foreign_nodes) {
        tree_name_check(type_name, "node type", element->at, builder->diagnostics);
        type = &FOREIGN;
    } else if (!type) {
        report_unknown(builder, &site, element, type_name);
    }

    /* Editors write a node's type as its name when it has none. */
    const char *name = xml_attribute(element, "name");
    bool is_named = name && name[0] && strcmp(name, type_name) != 0;
    if (!builder_begin_task(builder, &site, task, type, is_named ? name : NULL, element->at))
        return;
    task->source->element = element;
    task->source->hidden_type = hidden;
    task->source->foreign_type = type == &FOREIGN ? type_name : NULL;
    if (element->text_at.line != 0)
        diagnostics_error(builder->diagnostics, element->text_at,
                          "this text is not a node; is its '<' missing? Put remarks in <!-- -->");
    if (type && type != &FOREIGN)
        check_child_count(builder, element, type);
    if (type)
        build_ports(builder, &site, element, task);

    if (type && type->is_expanded) {
        build_expansion(builder, site, element, tree_id, task);
        return;
    }
    Task *child_task = builder_add_children(builder, task, element->child_count);
    for (const XmlElement *child = element->children; child; child = child->next)
        build_node(builder, site, child, child_task++);
}

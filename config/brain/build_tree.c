/* Expanding a tree where it is used: as a brain, from a RunBrain or a state, or as a SubTree with its own keys. */
#include "config/brain/builder.h"
#include "config/brain/named.h"

#include <string.h>

static bool is_subtree(const XmlElement *element)
{
    return strcmp(element->name, "SubTree") == 0 || strcmp(element->name, "SubTreePlus") == 0;
}

static void check_subtree_names(const XmlElement *element, Names *seen, Diagnostics *diagnostics)
{
    const char *name = is_subtree(element) ? xml_attribute(element, "name") : NULL;
    if (name && name[0] && seen->count < MAX_NAMES) {
        if (names_find(seen, name) != NAME_UNKNOWN)
            diagnostics_error(diagnostics, element->at, "this tree has another SubTree called '%s'; rename one", name);
        ARRAY_PUSH(seen, name);
    }
    for (const XmlElement *child = element->children; child; child = child->next)
        check_subtree_names(child, seen, diagnostics);
}

void build_tree(Builder *builder, Site site, TreeEntry *tree, Location at, Task *task)
{
    const XmlElement *element = tree->element;
    Nesting nesting;
    if (!builder_enter(builder, &site, &nesting, element, tree->id[0] ? tree->id : element->at.file, at))
        return;
    if (!tree->is_built) {
        Names seen = {0};
        check_subtree_names(element, &seen, builder->diagnostics);
        free(seen.items);
    }
    tree->is_built = true;

    if (element->child_count == 1)
        build_node(builder, site, element->children, task);
    else
        diagnostics_error(builder->diagnostics, element->at, "a BehaviorTree holds one node, not %u; %s",
                          element->child_count, element->child_count ? "put them in a Sequence" : "give it one");
}

static void add_port(Builder *builder, KeyScope *scope, const XmlAttribute *port)
{
    Diagnostics *diagnostics = builder->diagnostics;
    Location at = port->value.at;
    Excerpt reference;
    tree_name_check(port->name, "port", port->at, diagnostics);
    builder_mix_text(builder, port->name);
    builder_mix_text(builder, port->value.text);

    if (!port_reference(&builder->content->arena, port, &reference)) {
        if (strlen(port->value.text) > MAX_TEXT_BYTES)
            diagnostics_error(diagnostics, at, "text may be %d bytes long; shorten it", MAX_TEXT_BYTES);
        else
            scope_add_literal(&builder->scopes, scope, port->name,
                              value_from_literal(value_text(port->value.text).text), at);
    } else if (reference_is_expression(reference.text)) {
        diagnostics_error(diagnostics, at, "a SubTree's port takes a value or a {key}; set a key with a Script first");
    } else if (constant_find(builder->content, reference.text)) {
        const Constant *constant = constant_find(builder->content, reference.text);
        Key *key = scope_add_literal(&builder->scopes, scope, port->name, constant->value, at);
        key->holds_time = constant->is_time;
    } else {
        scope_add_alias(&builder->scopes, scope, port->name, reference.text, reference.at);
    }
}

static void add_model_ports(Builder *builder, KeyScope *scope, const XmlElement *element, const TreeEntry *model)
{
    for (const XmlElement *port = model->element->children; port; port = port->next) {
        const char *name = xml_attribute(port, "name");
        const XmlAttribute *fallback = xml_find(port, "default");
        if (!name || !strstr(port->name, "_port") || xml_find(element, name))
            continue;
        if (fallback)
            add_port(builder, scope, &(XmlAttribute){name, fallback->at, fallback->value});
        else
            diagnostics_error(builder->diagnostics, element->at,
                              "'%s' needs the port '%s', which its model gives no default; add it", model->id, name);
    }
}

static bool read_autoremap(Builder *builder, const XmlElement *element)
{
    static const char *const SPELLINGS[] = {"_autoremap", "__autoremap", "__shared_blackboard"};
    static const Field FLAG = {"flag", FIELD_BOOL, 0};
    bool autoremaps = false;
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        const XmlAttribute *flag = xml_find(element, SPELLINGS[i]);
        Problem problem;
        if (flag && !field_parse(&FLAG, flag->value.text, &autoremaps, &problem))
            diagnostics_error(builder->diagnostics, flag->value.at, "%s %s", flag->name, problem.text);
    }
    return autoremaps;
}

void build_subtree(Builder *builder, Site site, const XmlElement *element, const char *id, Task *task)
{
    KeyScope *scope = arena_alloc(&builder->content->arena, 1, sizeof *scope);
    *scope = (KeyScope){site.scope, read_autoremap(builder, element)};
    for (const XmlAttribute *port = element->attributes; port < element->attributes + element->attribute_count;
         port++) {
        if (port->name[0] != '_' && strcmp(port->name, "ID") != 0 && strcmp(port->name, "name") != 0)
            add_port(builder, scope, port);
    }
    const TreeEntry *model = tree_entry_find(site.file->models, id);
    if (model && !scope->autoremaps)
        add_model_ports(builder, scope, element, model);

    site.scope = scope;
    TreeEntry *tree = tree_file_find(site.file, id, element->at, builder->diagnostics);
    if (tree)
        build_tree(builder, site, tree, element->at, task);
}

void build_brain(Builder *builder, Site site, const Excerpt *name, Task *task)
{
    if (!brain_names_a_file(name->text)) {
        build_named_brain(builder, site, name, task);
        return;
    }
    TreeEntry *tree = tree_reference_open(builder->loader, name, &site.file);
    if (tree)
        build_tree(builder, site, tree, name->at, task);
}

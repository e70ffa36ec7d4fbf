#include "config/brain/named.h"

#include "ai/catalog.h"
#include "config/brain/brain.h"
#include "config/lua/scripts.h"
#include "config/suggest.h"

enum { MAX_KEYS_OF_A_PART = 32 };

static const BrainKind *const KINDS[] = {&MACHINE_KIND, &UTILITY_KIND, &GOAP_KIND, &HTN_KIND, &SCHEDULE_KIND};

static bool has_a_task(const YamlNode *node)
{
    for (const YamlNode *child = node->children; child; child = child->next) {
        if (texts_are_equal(child->key, "do") || has_a_task(child))
            return true;
    }
    return false;
}

/* Other programs' files have `options` and `tasks` too. */
const BrainKind *brain_kind_of(const YamlNode *root)
{
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        if (yaml_find(root, KINDS[i]->mark) && (KINDS[i] == &MACHINE_KIND || has_a_task(root)))
            return KINDS[i];
    }
    return NULL;
}

NamedBrain *named_brain_find(const Content *content, const char *name)
{
    for (uint32_t i = 0; i < content->named_brains.count; i++) {
        if (strcmp(content->named_brains.items[i].name, name) == 0)
            return &content->named_brains.items[i];
    }
    return NULL;
}

static const YamlNode *read_file(const Loader *loader, const char *path, Location at)
{
    Bytes bytes;
    return loader_fetch(loader, path, at, &bytes) ? yaml_read(path, bytes, &loader->content->arena, loader->diagnostics)
                                                  : NULL;
}

static void add_named_brain(const Loader *loader, const BrainKind *kind, const YamlNode *node)
{
    const NamedBrain *namesake = named_brain_find(loader->content, node->key);
    if (!node->key[0] || brain_names_a_file(node->key))
        diagnostics_error(loader->diagnostics, node->key_at,
                          "a %s's name cannot be empty, or look like a file's; rename it without '.' or '/'",
                          kind->noun);
    else if (namesake && namesake->kind != kind)
        diagnostics_error(loader->diagnostics, node->key_at, "'%s' is also the name of a %s; rename one", node->key,
                          namesake->kind->noun);

    NamedBrain brain = {node->key, node->key_at, node, kind};
    if (node->kind == NODE_SCALAR && node->text[0])
        brain.node = read_file(loader, bundle_resolve(loader->bundle, node->at.file, node->text), node->at);
    ARRAY_PUSH(&loader->content->named_brains, brain);
}

void named_brains_read(const Loader *loader, const YamlNode *root)
{
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        const YamlNode *section = yaml_find(root, KINDS[i]->section);
        if (!section || !yaml_expect(section, NODE_MAPPING, KINDS[i]->section, loader->diagnostics))
            continue;
        for (const YamlNode *node = section->children; node; node = node->next)
            add_named_brain(loader, KINDS[i], node);
    }
}

void named_brains_check_unused(const Loader *loader)
{
    for (uint32_t i = 0; i < loader->content->named_brains.count; i++) {
        const NamedBrain *brain = &loader->content->named_brains.items[i];
        if (!brain->is_built && !brain_names_a_file(brain->name))
            brain_load(loader, &(Excerpt){brain->name, brain->at});
    }
}

const Program *brain_of_yaml_file(const Loader *loader, const char *path)
{
    Content *content = loader->content;
    char *name = arena_string(&content->arena, strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
    name[strcspn(name, ".")] = '\0';
    const YamlNode *node = read_file(loader, path, (Location){path});
    if (!node || !brain_kind_of(node))
        return NULL;
    if (named_brain_find(content, name)) {
        diagnostics_warning(loader->diagnostics, node->at,
                            "this is not checked, as the world has another %s '%s'; rename or remove the file",
                            named_brain_find(content, name)->kind->noun, name);
        return NULL;
    }
    ARRAY_PUSH(&content->named_brains, ((NamedBrain){name, node->at, node, brain_kind_of(node)}));
    return brain_load(loader, &(Excerpt){name, node->at});
}

static void report_unknown(Builder *builder, const Excerpt *name)
{
    char *capitalised = arena_string(&builder->content->arena, name->text);
    if (capitalised[0] >= 'a' && capitalised[0] <= 'z')
        capitalised[0] = (char)(capitalised[0] - 'a' + 'A');
    if (content_find_task(builder->content, capitalised)) {
        diagnostics_error(builder->diagnostics, name->at, "there is no brain '%s'; did you mean the node '%s'?",
                          name->text, capitalised);
        return;
    }

    Suggestion suggestion = {.unknown = name->text};
    for (uint32_t i = 0; i < builder->content->named_brains.count; i++)
        suggestion_offer(&suggestion, builder->content->named_brains.items[i].name);
    diagnostics_error(builder->diagnostics, name->at, "there is no brain '%s'; %s", name->text,
                      suggestion.best[0] ? suggestion_advice(&suggestion)
                                         : "add it to the world, or name a tree's file, as trees/guard.xml");
}

void build_named_brain(Builder *builder, Site site, const Excerpt *name, Task *task)
{
    NamedBrain *brain = named_brain_find(builder->content, name->text);
    Nesting nesting;
    if (!brain) {
        report_unknown(builder, name);
        return;
    }
    brain->is_built = true;
    site.file = NULL;
    if (!brain->node || !builder_enter(builder, &site, &nesting, brain, brain->name, name->at) ||
        !builder_begin_task(builder, &site, task, brain->kind->type, brain->name, brain->at))
        return;
    task->source->yaml = brain->node;
    brain->kind->build(builder, site, brain->node, task);
}

const Script *yaml_script(Builder *builder, const Site *site, Task *task, const YamlNode *node, bool is_condition)
{
    if (!node || !yaml_expect(node, NODE_SCALAR, is_condition ? "an expression" : "a script", builder->diagnostics))
        return NULL;
    Excerpt source = excerpt_of_yaml(node);
    builder_mix_text(builder, node->key ? node->key : "");
    const Script *script = builder_script(builder, site, task, &source, is_condition);
    if (script && is_condition && script->assigns)
        diagnostics_error(builder->diagnostics, node->at, "a condition cannot assign; to compare, write ==");
    return script;
}

const Script *yaml_number(Builder *builder, const Site *site, Task *task, const YamlNode *node)
{
    const Script *script = yaml_script(builder, site, task, node, false);
    if (script && (script->count > 1 || script->assigns))
        diagnostics_error(builder->diagnostics, node->at,
                          "this must be one expression that gives a number; remove the %s",
                          script->assigns ? "assignment" : "others");
    return script;
}

uint32_t yaml_count_named(Builder *builder, const YamlNode *mapping, uint32_t least, uint32_t most)
{
    if (!mapping || !yaml_expect(mapping, NODE_MAPPING, mapping->key, builder->diagnostics))
        return 0;
    uint32_t count = yaml_count(mapping);
    if (count >= least && count <= most)
        return count;
    diagnostics_error(builder->diagnostics, mapping->key_at, "'%s' has %u entries; give it from %u to %u", mapping->key,
                      count, least, most);
    return 0;
}

bool yaml_read_some(Builder *builder, const YamlNode *node, const char *what, Fields fields, uint32_t parsed_count,
                    void *target)
{
    const char *other_keys[MAX_KEYS_OF_A_PART + 1] = {0};
    Fields parsed = {fields.items, parsed_count};
    assert(fields.count <= MAX_KEYS_OF_A_PART);
    for (uint32_t i = parsed_count; i < fields.count; i++)
        other_keys[i - parsed_count] = fields.items[i].name;
    fields_set_initial(parsed, target);
    bool is_read = yaml_read_fields(node, what, parsed, other_keys, target, builder->diagnostics);

    for (uint32_t i = 0; i < fields.count && node->kind == NODE_MAPPING; i++) {
        const Field *field = &fields.items[i];
        const YamlNode *value = yaml_find(node, field->name);
        if (i < parsed_count)
            builder_mix_text(builder, value && value->kind == NODE_SCALAR ? value->text : "");
        else if (field->is_required && !value)
            is_read = diagnostics_error(builder->diagnostics, node->at, "%s needs '%s'; add it: %s", what, field->name,
                                        field->help);
    }
    return is_read && node->kind == NODE_MAPPING;
}

void build_step(Builder *builder, Site site, const YamlNode *node, Task *task)
{
    if (!builder_begin_task(builder, &site, task, &STEP_TASK, node->key, node->key_at))
        return;
    task->source->yaml = node;
    Task *child = builder_add_children(builder, task, 1);
    const XmlElement *element = yaml_find(node, "do") ? element_of_yaml(builder, yaml_find(node, "do")) : NULL;
    if (element)
        build_node(builder, site, element, child);
    builder->is_incomplete |= !child->type;
}

#include "config/brain/tree_file.h"

#include "ai/catalog.h"
#include "config/suggest.h"

#include <string.h>

enum { MAX_INCLUDES = 1024, MAX_INCLUDE_DEPTH = 32, MAX_ENTRIES = 8192 };

bool tree_name_check(const char *name, const char *what, Location at, Diagnostics *diagnostics)
{
    for (const char *c = name; *c; c++) {
        if ((unsigned char)*c <= ' ' || *c == 0x7f || strchr("<>&\"'/\\:*?|.", *c))
            return diagnostics_error(diagnostics, at, "the name of a %s cannot have '%c' in it; rename '%.60s'", what,
                                     *c, name);
    }
    return true;
}

static const XmlElement *read_root(const Loader *loader, const char *path, Bytes bytes)
{
    const XmlElement *root = xml_read(path, bytes, &loader->content->arena, loader->diagnostics);
    if (!root || strcmp(root->name, "root") == 0)
        return root;
    diagnostics_error(loader->diagnostics, root->at,
                      "the top element is <%s>; put the tree in <root> and <BehaviorTree>", root->name);
    return NULL;
}

static TreeFile *read_file(const Loader *loader, const char *written_path, Location at)
{
    Content *content = loader->content;
    const char *path = path_normalise(&content->arena, written_path);
    for (uint32_t i = 0; i < content->tree_files.count; i++) {
        if (strcmp(content->tree_files.items[i]->path, path) == 0)
            return content->tree_files.items[i];
    }

    Bytes bytes;
    if (!loader_fetch(loader, path, at, &bytes))
        return NULL;
    TreeFile *file = arena_copy(&content->arena, &(TreeFile){path, read_root(loader, path, bytes)}, 1, sizeof *file);
    ARRAY_PUSH(&content->tree_files, file);
    return file;
}

TreeEntry *tree_entry_find(TreeEntry *entries, const char *id)
{
    while (entries && strcmp(entries->id, id) != 0)
        entries = entries->next;
    return entries;
}

static void put_entry(Arena *arena, TreeEntry **link, const char *id, const XmlElement *element)
{
    while (*link && strcmp((*link)->id, id) != 0)
        link = &(*link)->next;
    if (!*link)
        *link = arena_copy(arena, &(TreeEntry){id}, 1, sizeof(TreeEntry));
    (*link)->element = element;
}

typedef struct {
    const Loader *loader;
    TreeFile *into;
    const TreeFile *open[MAX_INCLUDE_DEPTH];
    uint32_t depth, include_count, entry_count;
} Gathering;

static void add_tree(Gathering *gathering, const XmlElement *root, const XmlElement *tree)
{
    Diagnostics *diagnostics = gathering->loader->diagnostics;
    const char *id = xml_attribute(tree, "ID") ? xml_attribute(tree, "ID") : "";
    const TaskType *namesake = catalog_find(id);
    if (!id[0] && root->child_count > 1)
        diagnostics_error(diagnostics, tree->at, "this tree is not alone in its file; give it an ID");
    else if ((namesake && catalog_origin(namesake) == ORIGIN_STANDARD) || !strcmp(id, "root") || !strcmp(id, "Root"))
        diagnostics_error(diagnostics, tree->at, "a tree cannot be called '%s'; give it another ID", id);
    else
        tree_name_check(id, "tree", tree->at, diagnostics);
    put_entry(&gathering->loader->content->arena, &gathering->into->trees, id, tree);
}

static void add_models(Gathering *gathering, const XmlElement *palette)
{
    for (const XmlElement *model = palette->children; model; model = model->next) {
        if (strcmp(model->name, "SubTree") == 0 && xml_attribute(model, "ID"))
            put_entry(&gathering->loader->content->arena, &gathering->into->models, xml_attribute(model, "ID"), model);
    }
}

static void gather(Gathering *gathering, const TreeFile *file);

static bool include(Gathering *gathering, const XmlElement *element)
{
    const Loader *loader = gathering->loader;
    const char *named = xml_attribute(element, "path");
    if (!named || !named[0] || xml_attribute(element, "ros_pkg"))
        return diagnostics_error(
            loader->diagnostics, element->at,
            "an include names a file by its path from this one; write <include path=\"more.xml\"/>");
    if (gathering->depth == MAX_INCLUDE_DEPTH || ++gathering->include_count > MAX_INCLUDES)
        return diagnostics_error(loader->diagnostics, element->at,
                                 "a file may come to include %d others, %d deep; include fewer", MAX_INCLUDES,
                                 MAX_INCLUDE_DEPTH);

    const TreeFile *file = read_file(loader, bundle_resolve(loader->bundle, element->at.file, named), element->at);
    for (uint32_t i = 0; file && i < gathering->depth; i++) {
        if (gathering->open[i] == file)
            return diagnostics_error(loader->diagnostics, element->at,
                                     "%s comes to include itself here; remove an include from the cycle", file->path);
    }
    if (!file || !file->root)
        return false;
    gather(gathering, file);
    return true;
}

/* Each is looked for among all those before it. */
static bool count_entries(Gathering *gathering, const XmlElement *root)
{
    bool was_within = gathering->entry_count <= MAX_ENTRIES;
    for (const XmlElement *child = root->children; child && gathering->entry_count <= MAX_ENTRIES; child = child->next)
        gathering->entry_count +=
            strcmp(child->name, "TreeNodesModel") == 0 ? child->child_count : strcmp(child->name, "include") != 0;
    if (was_within && gathering->entry_count > MAX_ENTRIES)
        diagnostics_error(gathering->loader->diagnostics, root->at,
                          "a file may have %d trees and models of nodes, with those that it includes; use fewer",
                          MAX_ENTRIES);
    return gathering->entry_count <= MAX_ENTRIES;
}

static void gather(Gathering *gathering, const TreeFile *file)
{
    if (!count_entries(gathering, file->root)) {
        gathering->into->is_sound = false;
        return;
    }
    gathering->open[gathering->depth++] = file;
    for (const XmlElement *child = file->root->children; child; child = child->next) {
        if (strcmp(child->name, "include") == 0 && !include(gathering, child))
            gathering->into->is_sound = false;
    }
    for (const XmlElement *child = file->root->children; child; child = child->next) {
        if (strcmp(child->name, "BehaviorTree") == 0)
            add_tree(gathering, file->root, child);
        else if (strcmp(child->name, "TreeNodesModel") == 0)
            add_models(gathering, child);
        else if (strcmp(child->name, "include") != 0)
            diagnostics_error(gathering->loader->diagnostics, child->at,
                              "npcd does not read <%s> here; put the nodes in a <BehaviorTree>", child->name);
    }
    gathering->depth--;
}

TreeFile *tree_file_open(const Loader *loader, const char *path, Location at)
{
    TreeFile *file = read_file(loader, path, at);
    if (!file || !file->root)
        return NULL;
    if (!file->is_gathered) {
        file->is_gathered = true;
        file->is_sound = true;
        gather(&(Gathering){loader, file}, file);
    }
    return file;
}

TreeEntry *tree_file_find(const TreeFile *file, const char *id, Location at, Diagnostics *diagnostics)
{
    TreeEntry *found = tree_entry_find(file->trees, id);

    /* The tree may well be in the file that could not be included, which has been reported. */
    if (found || !file->is_sound)
        return found;
    Suggestion suggestion = {.unknown = id};
    for (const TreeEntry *tree = file->trees; tree; tree = tree->next) {
        if (tree->id[0])
            suggestion_offer(&suggestion, tree->id);
    }
    diagnostics_error(diagnostics, at, "there is no tree '%s'; %s", id,
                      suggestion.listed[0] ? suggestion_advice(&suggestion) : "add it, or include its file");
    return NULL;
}

TreeEntry *tree_file_main(const TreeFile *file, Diagnostics *diagnostics)
{
    const XmlAttribute *named = xml_find(file->root, "main_tree_to_execute");
    if (named)
        return tree_file_find(file, named->value.text, named->value.at, diagnostics);
    if (file->trees && !file->trees->next)
        return file->trees;
    if (file->trees)
        diagnostics_error(diagnostics, file->root->at,
                          "the file has several trees; name one in main_tree_to_execute, or as FILE#ID");
    else if (file->is_sound)
        diagnostics_error(diagnostics, file->root->at, "the file has no tree; add a <BehaviorTree>");
    return NULL;
}

TreeEntry *tree_reference_open(const Loader *loader, const Excerpt *name, TreeFile **file)
{
    const char *mark = strrchr(name->text, '#');
    bool names_tree = mark && !strpbrk(mark, "./");
    size_t path_length = names_tree ? (size_t)(mark - name->text) : strlen(name->text);
    const char *written = excerpt_part(name, 0, path_length, &loader->content->arena).text;
    const char *path = name->at.line ? bundle_resolve(loader->bundle, name->at.file, written) : written;

    *file = tree_file_open(loader, path, name->at.line ? name->at : (Location){path});
    if (!*file)
        return NULL;
    return names_tree ? tree_file_find(*file, mark + 1, name->at, loader->diagnostics)
                      : tree_file_main(*file, loader->diagnostics);
}

#include "config/brain/unused.h"

#include "config/brain/brain.h"

#include <string.h>

/* Each file that includes a tree has an entry of its own for it. */
static bool is_built(const Content *content, const TreeEntry *tree)
{
    for (uint32_t i = 0; i < content->tree_files.count; i++) {
        const TreeEntry *namesake = tree_entry_find(content->tree_files.items[i]->trees, tree->id);
        if (namesake && namesake->element == tree->element && namesake->is_built)
            return true;
    }
    return false;
}

static bool names_tree(const XmlElement *parent, const char *id)
{
    for (const XmlElement *child = parent->children; child; child = child->next) {
        if (strcmp(child->name, id) == 0 || texts_are_equal(xml_attribute(child, "ID"), id) || names_tree(child, id))
            return true;
    }
    return false;
}

static bool is_subtree(const TreeFile *file, const TreeEntry *tree)
{
    for (const TreeEntry *other = file->trees; other; other = other->next) {
        if (names_tree(other->element, tree->id))
            return true;
    }
    return false;
}

/* A subtree is best built where it is used, with its ports. Only those in a cycle are left for the second pass. */
void trees_build_unused(const Loader *loader, bool trusts_foreign_nodes)
{
    const Content *content = loader->content;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < content->tree_files.count; i++) {
            TreeFile *file = content->tree_files.items[i];
            for (TreeEntry *tree = file->trees; tree; tree = tree->next) {
                if (!is_built(content, tree) && (pass > 0 || !is_subtree(file, tree)))
                    brain_of_tree(loader, file, tree, trusts_foreign_nodes);
            }
        }
    }
}

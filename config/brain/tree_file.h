/* A file of behaviour trees, in BehaviorTree.CPP's XML, together with all that it includes. */
#pragma once

#include "config/sections.h"
#include "config/xml.h"

typedef struct TreeEntry {
    const char *id; /* empty for the only tree of a file, which need not have one */
    const XmlElement *element;
    bool is_built;
    struct TreeEntry *next;
} TreeEntry;

typedef struct TreeFile {
    const char *path;
    const XmlElement *root; /* NULL if it could not be read */
    bool is_gathered, is_sound;
    TreeEntry *trees;  /* <BehaviorTree> elements in order, less those that a later one replaced */
    TreeEntry *models; /* <SubTree> elements of a <TreeNodesModel> */
} TreeFile;

/* It is read once, and kept in the content. NULL after an error; `at` is where the path was written. */
TreeFile *tree_file_open(const Loader *loader, const char *path, Location at);

/* NULL if there is none. */
TreeEntry *tree_entry_find(TreeEntry *entries, const char *id);

/* The tree with that ID. NULL after an error. */
TreeEntry *tree_file_find(const TreeFile *file, const char *id, Location at, Diagnostics *diagnostics);

/* The one that the file names, or its only one. NULL after an error. */
TreeEntry *tree_file_main(const TreeFile *file, Diagnostics *diagnostics);

/* The tree that FILE or FILE#ID names, from the file in which that is written, if any. NULL after an error. */
TreeEntry *tree_reference_open(const Loader *loader, const Excerpt *name, TreeFile **file);

/* Reports a name that a tree, a node type or a port may not have. */
bool tree_name_check(const char *name, const char *what, Location at, Diagnostics *diagnostics);

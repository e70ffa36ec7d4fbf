/* From content to programs. Each lives in the content's arena and is listed in its `programs`; NULL after an error. */
#pragma once

#include "config/brain/tree_file.h"

/* What a name stands for: a machine, a file's main tree, or FILE#ID. The same name gives the same program. */
const Program *brain_load(const Loader *loader, const Excerpt *name);

/* A brain of one node. */
const Program *brain_of_node(const Loader *loader, const XmlElement *element);

/*
 * One tree of a file. With `trusts_foreign_nodes`, any node that BehaviorTree.CPP lacks is accepted as it stands, and
 * marked in its TaskSource. Such a program can be checked and drawn, but not run.
 */
const Program *brain_of_tree(const Loader *loader, TreeFile *file, TreeEntry *tree, bool trusts_foreign_nodes);

/* A brain in a file of its own, which no world lists. It is named after the file. NULL if the file is no brain. */
const Program *brain_of_yaml_file(const Loader *loader, const char *path);

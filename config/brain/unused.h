/* Building the trees that no brain has, for the sake of their errors. */
#pragma once

#include "config/brain/tree_file.h"

/* Builds each tree, of every file that the content has opened, that is not yet part of some program. */
void trees_build_unused(const Loader *loader, bool trusts_foreign_nodes);

/* Files for Groot2, the editor of BehaviorTree.CPP's trees. Each text is the caller's to free(). */
#pragma once

#include "config/content.h"

/* npcd's own nodes and, unless it is NULL, a world's, as a TreeNodesModel. The editor has the standard ones built in.
 */
char *groot_palette(const Content *content);

/* A project that has npcd's own nodes and these files of trees, whose paths are from the project's own. */
char *groot_project(const char *name, const char *const *paths, uint32_t count);

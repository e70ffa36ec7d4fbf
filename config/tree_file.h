/* Turns a behaviour tree in BehaviorTree.CPP's XML into tasks. */
#pragma once

#include "ai/task.h"
#include "config/bind.h"
#include "config/names.h"

/*
 * The file's main tree, in the arena and not yet laid out; NULL after an error. Each leaf's state is added to
 * `states`: the `name` of the leaf or of its nearest named ancestor, or else its type. The names in ports are added
 * to `bindings`.
 */
Task *tree_file_read(const char *path, Bytes bytes, Arena *arena, Names *states, Bindings *bindings,
                     Diagnostics *diagnostics);

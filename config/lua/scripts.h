/*
 * The `scripts` section, and the nodes and functions that content can name: npcd's own, and its scripts'. A script's
 * hides npcd's of the same name, so code that knows one of npcd's by its name must see that it is not `scripted`.
 */
#pragma once

#include "ai/lua/scripts.h"
#include "config/sections.h"

/* Once the constants and the keys have been read, and before any brain. */
void scripts_load(const Loader *loader, const YamlNode *section);

/*
 * Each gives NULL past the last, or for a name that is not known. No two in a list have one name. The content may be
 * NULL.
 */
const TaskType *content_task_at(const Content *content, uint32_t index);
const TaskType *content_find_task(const Content *content, const char *name);
const Function *content_function_at(const Content *content, uint32_t index);
const Function *content_find_function(const Content *content, const char *name);

/* The keys of each kind of table that a script defines things with, for the manual. Only names and help are set. */
extern const Fields LUA_ACTION_KEYS, LUA_CONDITION_KEYS, LUA_CONSIDERATION_KEYS, LUA_PORT_KEYS;

/* The nodes and functions that content can name: npcd's own, and then those of its scripts. */
#include "ai/catalog.h"
#include "config/lua/scripts.h"

#include <string.h>

/* Among those of one of two kinds that were read without an error. */
static const Scripted *scripted_at(const Content *content, bool is_node, uint32_t index)
{
    const LuaScripts *scripts = content ? content->ai.scripts : NULL;
    for (uint32_t i = 0; scripts && i < scripts->count; i++) {
        const Scripted *scripted = &scripts->items[i];
        if ((is_node ? scripted->task.scripted : scripted->function.scripted) && index-- == 0)
            return scripted;
    }
    return NULL;
}

const TaskType *content_task_at(const Content *content, uint32_t index)
{
    if (catalog_at(index))
        return catalog_at(index);
    uint32_t own_count = 0;
    while (catalog_at(own_count))
        own_count++;
    const Scripted *scripted = scripted_at(content, true, index - own_count);
    return scripted ? &scripted->task : NULL;
}

const Function *content_function_at(const Content *content, uint32_t index)
{
    if (function_at(index))
        return function_at(index);
    uint32_t own_count = 0;
    while (function_at(own_count))
        own_count++;
    const Scripted *scripted = scripted_at(content, false, index - own_count);
    return scripted ? &scripted->function : NULL;
}

static const Scripted *find_scripted(const Content *content, bool is_node, const char *name)
{
    const LuaScripts *scripts = content ? content->ai.scripts : NULL;
    for (uint32_t i = 0; scripts && i < scripts->count; i++) {
        const Scripted *scripted = &scripts->items[i];
        if ((is_node ? scripted->task.scripted : scripted->function.scripted) && strcmp(scripted->name, name) == 0)
            return scripted;
    }
    return NULL;
}

const TaskType *content_find_task(const Content *content, const char *name)
{
    const Scripted *scripted = find_scripted(content, true, name);
    return scripted ? &scripted->task : catalog_find(name);
}

const Function *content_find_function(const Content *content, const char *name)
{
    const Scripted *scripted = find_scripted(content, false, name);
    return scripted ? &scripted->function : function_find(name);
}

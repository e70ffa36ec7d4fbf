/* The nodes and functions that content can name. A script's takes the place of one that it hides, or else comes last.
 */
#include "ai/catalog.h"
#include "config/lua/scripts.h"

#include <string.h>

/* One that was read with an error is neither. */
static bool is_of_kind(const Scripted *scripted, bool is_node)
{
    return is_node ? scripted->task.scripted : scripted->function.scripted;
}

/* Among those that hide nothing. */
static const Scripted *added_at(const Content *content, bool is_node, uint32_t index)
{
    const LuaScripts *scripts = content ? content->ai.scripts : NULL;
    for (uint32_t i = 0; scripts && i < scripts->count; i++) {
        const Scripted *scripted = &scripts->items[i];
        if (is_of_kind(scripted, is_node) && !scripted->hides_builtin && index-- == 0)
            return scripted;
    }
    return NULL;
}

static const Scripted *find_scripted(const Content *content, bool is_node, const char *name)
{
    const LuaScripts *scripts = content ? content->ai.scripts : NULL;
    for (uint32_t i = 0; scripts && i < scripts->count; i++) {
        const Scripted *scripted = &scripts->items[i];
        if (is_of_kind(scripted, is_node) && strcmp(scripted->name, name) == 0)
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

const TaskType *content_task_at(const Content *content, uint32_t index)
{
    uint32_t own_count = 0;
    while (catalog_at(own_count))
        own_count++;
    if (index < own_count)
        return content_find_task(content, catalog_at(index)->name);
    const Scripted *scripted = added_at(content, true, index - own_count);
    return scripted ? &scripted->task : NULL;
}

const Function *content_function_at(const Content *content, uint32_t index)
{
    uint32_t own_count = 0;
    while (function_at(own_count))
        own_count++;
    if (index < own_count)
        return content_find_function(content, function_at(index)->name);
    const Scripted *scripted = added_at(content, false, index - own_count);
    return scripted ? &scripted->function : NULL;
}

#include "config/brain/builder.h"

#include "config/brain/calls.h"

#include <string.h>
#include <xxhash.h>

void builder_mix(Builder *builder, const void *bytes, size_t size)
{
    builder->fingerprint = XXH3_64bits_withSeed(bytes, size, builder->fingerprint + size);
}

void builder_mix_text(Builder *builder, const char *text)
{
    builder_mix(builder, text, strlen(text));
}

/* A node's name may be a whole sentence, and a state's must fit the wire. */
static const char *state_name(Arena *arena, const char *label)
{
    char *name = arena_string(arena, label);
    size_t length = strlen(name);
    while (length > MAX_NAME_LENGTH || ((unsigned char)name[length] & 0xC0) == 0x80)
        length--;
    name[length] = '\0';
    for (char *c = name; *c; c++)
        *c = (char)((unsigned char)*c < ' ' ? ' ' : *c);
    return name;
}

static void set_state(Builder *builder, const Site *site, Task *task)
{
    const TaskType *type = task->type;
    const char *label = site->label;
    if (type->shape == TASK_LEAF && !label)
        label = type->name;
    if (!label || type->is_instant || type->is_steady)
        return;
    Content *content = builder->content;
    task->state =
        names_add_label(&content->states, state_name(&content->arena, label), "state", task->at, builder->diagnostics);
}

bool builder_begin_task(Builder *builder, Site *site, Task *task, const TaskType *type, const char *name, Location at)
{
    if (++builder->task_count > MAX_TASKS) {
        if (builder->task_count == MAX_TASKS + 1)
            diagnostics_error(builder->diagnostics, at,
                              "a brain may have %d nodes, counting each use of a subtree; shorten it", MAX_TASKS);
        return false;
    }
    if (++site->depth > MAX_TASK_DEPTH)
        return diagnostics_error(builder->diagnostics, at, "nodes are nested over %d deep; flatten the tree",
                                 MAX_TASK_DEPTH);

    *task = (Task){type, .name = name, .at = at};
    task->source = arena_alloc(&builder->content->arena, 1, sizeof(TaskSource));
    if (name)
        site->label = name;
    if (type) {
        set_state(builder, site, task);
        builder_mix_text(builder, type->name);
        builder_mix_text(builder, name ? name : "");
    }
    return true;
}

Task *builder_add_children(Builder *builder, Task *task, uint32_t count)
{
    task->children = arena_alloc(&builder->content->arena, count, sizeof(Task));
    task->child_count = count;
    builder_mix(builder, &count, sizeof count);
    return task->children;
}

bool builder_enter(Builder *builder, Site *site, Nesting *nesting, const void *definition, const char *name,
                   Location at)
{
    for (const Nesting *outer = site->nesting; outer; outer = outer->outer) {
        if (outer->definition == definition)
            return diagnostics_error(builder->diagnostics, at,
                                     "'%s' comes to run itself here, and would never end; use a loop instead", name);
    }
    *nesting = (Nesting){definition, site->nesting};
    site->nesting = nesting;
    return true;
}

static bool resolve_in_scope(void *context, const char *name, Expression *expression)
{
    const SiteLanguage *language = context;
    expression->op = OP_KEY;
    expression->key = scope_resolve(&language->builder->scopes, language->scope, name, expression->at);
    return true;
}

const Language *builder_language(Builder *builder, const Site *site, SiteLanguage *storage)
{
    *storage =
        (SiteLanguage){{builder->content, builder->diagnostics, resolve_in_scope, storage}, builder, site->scope};
    return &storage->language;
}

Script *builder_use_script(Builder *builder, Task *task, ScriptUse use)
{
    if (use.script) {
        use.next = task->source->scripts;
        task->source->scripts = arena_copy(&builder->content->arena, &use, 1, sizeof use);
        builder_mix_text(builder, use.script->text);
    }
    return use.script;
}

Script *builder_script(Builder *builder, const Site *site, Task *task, const Excerpt *source, bool is_condition)
{
    SiteLanguage language;
    Script *script = parse_script(builder_language(builder, site, &language), source);
    return builder_use_script(builder, task, (ScriptUse){script, is_condition});
}

void builder_use_key(Builder *builder, Task *task, KeyUse use)
{
    use.next = task->source->keys;
    task->source->keys = arena_copy(&builder->content->arena, &use, 1, sizeof use);
    if (use.key->is_sensed && use.access != KEY_READ)
        diagnostics_error(builder->diagnostics, use.at, "only the senses write '%s'; use another key, or a Forget node",
                          use.key->name);
    use.key->is_read |= use.access == KEY_READ;
    use.key->is_written |= use.access != KEY_READ;
}

EventId builder_use_event(Builder *builder, Task *task, const Excerpt *name, bool is_raised)
{
    EventUse use = {0, is_raised, name->at, task->source->events};
    if (!event_add(builder->content, name->text, name->at, &use.event, builder->diagnostics))
        return 0;
    task->source->events = arena_copy(&builder->content->arena, &use, 1, sizeof use);
    builder_mix_text(builder, name->text);
    return use.event;
}

/*
 * Linking a brain whose tasks are all built: which names are facts, what each key can hold, where everything lies in an
 * agent's memory, and what each task must watch.
 */
#include "ai/catalog.h"
#include "ai/decide/observer.h"
#include "ai/script/bound.h"
#include "ai/script/functions.h"
#include "config/brain/builder.h"
#include "config/brain/script_link.h"
#include "config/brain/script_meaning.h"
#include "config/lua/scripts.h"

typedef struct {
    Builder *builder;
    Program *program;
    ARRAY_OF(Task *) tasks;     /* each before its children */
    Task *task;                 /* whose scripts are being visited */
    ARRAY_OF(Key *) timed_keys; /* those that this brain gives a time */
} Linker;

static void list_tasks(Linker *linker, Task *task)
{
    if (task->source)
        ARRAY_PUSH(&linker->tasks, task);
    for (uint32_t i = 0; i < task->child_count; i++)
        list_tasks(linker, &task->children[i]);
}

static void visit_all(Linker *linker, void (*visit)(Expression *expression, void *linker))
{
    for (uint32_t i = 0; i < linker->tasks.count; i++) {
        linker->task = linker->tasks.items[i];
        for (const ScriptUse *use = linker->task->source->scripts; use; use = use->next)
            script_visit(use->script, visit, linker);
    }
}

static void note_write(Expression *expression, void *context)
{
    const Linker *linker = context;
    if (!operator_assigns(expression->op))
        return;
    KeyUse use = {expression->key, expression->op == OP_CREATE ? KEY_WRITE : KEY_CHANGE, expression->at};
    if (expression->op != OP_UPDATE)
        use.value = expression->operands[0];
    else if (expression->update == OP_ADD)
        use.types = TYPES_TEXT;
    builder_use_key(linker->builder, linker->task, use);
}

static void warn_if_meant_as_key(const Builder *builder, const Expression *read)
{
    const char *name = read->key->name;
    if (scopes_caller_has_namesake(&builder->scopes, read->key))
        diagnostics_warning(builder->diagnostics, read->at,
                            "'%s' here is npcd's own, not the key of the tree that calls this one; pass that as "
                            "%s=\"{%s}\", or rename it",
                            name, name, name);
}

/* A name that nothing gives a value is the sensed key or the fact of that name, if there is one, in any subtree. */
static void note_read(Expression *expression, void *context)
{
    const Linker *linker = context;
    Key *key = expression->op == OP_KEY ? expression->key : NULL;
    bool is_unclaimed = key && !key->is_declared && !key->is_written && !key->is_given;
    Key *sensed = is_unclaimed ? schema_find(&linker->builder->content->ai.schema, key->name) : NULL;
    const Function *fact = is_unclaimed ? content_find_function(linker->builder->content, key->name) : NULL;
    bool is_fact = fact && function_parameter_count(fact) == 0 && !linker->builder->trusts_foreign_nodes;
    if (is_fact || (sensed && sensed->is_sensed))
        warn_if_meant_as_key(linker->builder, expression);
    if (sensed && sensed->is_sensed) {
        expression->key = key = sensed;
        is_fact = false;
    }
    if (is_fact)
        *expression = (Expression){OP_CALL, .function = fact, .at = expression->at};
    else if (key)
        builder_use_key(linker->builder, linker->task, (KeyUse){key, KEY_READ, expression->at});

    if (expression->op == OP_CALL && expression->function->scripted && linker->program)
        linker->program->is_scripted = true;
    if (expression->op == OP_CALL && expression->function->parameters[0] == PARAMETER_EVENT) {
        const Expression *event = expression->operands[0];
        Excerpt name = {linker->builder->content->events.items[event->constant.integer], event->at};
        builder_use_event(linker->builder, linker->task, &name, false);
    }
}

/* True if the key had to grow. A change keeps an entry's type, but may lengthen its text. */
static bool widen(const KeyUse *use)
{
    Key *key = use->key;
    if (key->is_declared || use->access == KEY_READ)
        return false;
    TypeSet types = use->value ? expression_types(use->value) : use->types;
    uint32_t most_room = types & TYPES_TEXT ? MAX_TEXT_BYTES : types & TYPES_POSITION ? sizeof(Vec3) : 0;
    uint32_t room = use->value ? expression_room(use->value) : most_room;
    if (use->access == KEY_CHANGE) {
        room = key->types & TYPES_TEXT ? room : 0;
        types = 0;
    }

    bool grows = types & ~key->types || room > key->room;
    key->types |= types;
    key->room = max_u32(key->room, room);
    return grows;
}

/* True if the key was not known to hold a time until now. */
static bool note_time(Linker *linker, const KeyUse *use)
{
    if (use->key->holds_time || !use->value || !expression_is_time(use->value))
        return false;
    use->key->holds_time = true;
    ARRAY_PUSH(&linker->timed_keys, use->key);
    return true;
}

/* Brains share the declared keys, and what is said of one brain must not depend on which were linked before it. */
static void forget_times(Linker *linker)
{
    for (uint32_t i = 0; i < linker->timed_keys.count; i++)
        linker->timed_keys.items[i]->holds_time = false;
    free(linker->timed_keys.items);
}

static void infer_types(Linker *linker)
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (uint32_t i = 0; i < linker->tasks.count; i++) {
            for (const KeyUse *use = linker->tasks.items[i]->source->keys; use; use = use->next) {
                has_grown |= widen(use);
                has_grown |= note_time(linker, use);
            }
        }
    }
}

/* Returns where the keys end. */
static uint32_t place_keys(const Linker *linker)
{
    Builder *builder = linker->builder;
    Program *program = linker->program;
    const Scopes *scopes = &builder->scopes;
    const Schema *schema = &builder->content->ai.schema;
    Key **keys = arena_alloc(&builder->content->arena, scopes->keys.count, sizeof(Key *));
    const Key **entity_keys = arena_alloc(&builder->content->arena, scopes->keys.count, sizeof(Key *));
    uint32_t offset = schema->bytes[SCOPE_AGENT];

    for (int pass = 0; pass < 2; pass++) {
        program->root_key_count = program->key_count;
        for (uint32_t i = 0; i < scopes->keys.count; i++) {
            Key *key = scopes->keys.items[i];
            if (!(key->is_read || key->is_written) || scopes_is_root_key(scopes, key) != (pass == 0))
                continue;
            key->offset = offset;
            key->watch_bit = (uint64_t)1 << (schema->count + program->key_count) % 64;
            offset += key_bytes(key);
            keys[program->key_count++] = key;
            if (key->types & TYPES_ENTITY)
                entity_keys[program->entity_key_count++] = key;
        }
    }
    program->keys = keys;
    program->entity_keys = entity_keys;
    return offset;
}

static void lay_out(const Linker *linker, Task *root)
{
    Program *program = linker->program;
    for (uint32_t i = 0; i < linker->tasks.count; i++) {
        for (const EventUse *use = linker->tasks.items[i]->source->events; use; use = use->next) {
            if (!use->is_raised) {
                events_add(&program->events, use->event);
                program->has_events = true;
            }
        }
    }
    program->events_offset = place_keys(linker);
    uint32_t events_bytes = program->has_events ? sizeof(EventSet) : 0;
    program->memory_bytes = task_lay_out(root, program->events_offset + events_bytes);
}

static void mix_value(Builder *builder, Value value)
{
    builder_mix(builder, &value.type, sizeof value.type);
    builder_mix(builder, value.type == VALUE_TEXT ? (const void *)value.text.start : &value.position,
                value_room(value));
}

/* Declared keys and events go by name, since their places and numbers depend on the rest of the content. */
static void mix_key(Builder *builder, const Key *key)
{
    uint32_t own_offset = key->is_declared ? 0 : key->offset - builder->content->ai.schema.bytes[SCOPE_AGENT];
    uint32_t traits[] = {key->is_declared, own_offset, key->scope, key->room, key->types};
    builder_mix_text(builder, key->name);
    builder_mix(builder, traits, sizeof traits);
    if (!key->is_declared)
        mix_value(builder, key->initial);
}

static void mix_constants(Expression *expression, void *context)
{
    const Linker *linker = context;
    bool takes_event = expression->op == OP_CALL && expression->function->parameters[0] == PARAMETER_EVENT;
    for (uint32_t i = 0; i < expression->operand_count && !takes_event; i++) {
        if (expression->operands[i]->op == OP_CONSTANT)
            mix_value(linker->builder, expression->operands[i]->constant);
    }
}

static void check_live_port(const Task *task, const ScriptUse *use, Diagnostics *diagnostics)
{
    const Field *port = use->port;
    TypeSet types = expression_types(script_result(use->script));
    bool is_plain = port->role == PORT_PLAIN || port->role == PORT_MILLISECONDS;
    bool wants_number = is_plain && field_takes_numbers(port);
    const Scripted *scripted = task->type->scripted;
    bool wants_entity = scripted && scripted->port_types[port - task->type->ports.items] == DATA_ENTITY;
    TypeSet useless = wants_number ? TYPES_PLACE : port->role == PORT_TARGET ? TYPES_NUMBER : 0;
    useless |= wants_entity ? TYPES_POSITION : 0;
    TextBuffer words;
    if (types && !(types & ~useless))
        diagnostics_error(diagnostics, use->script->at, "%s's %s cannot be %s; it takes: %s", task->type->name,
                          port->name, types_describe(types, &words), port->help);
}

static void check_use(const Task *root, const Task *task, const ScriptUse *use, Diagnostics *diagnostics)
{
    script_check(use->script, use->is_condition, root, diagnostics);
    if (use->port)
        check_live_port(task, use, diagnostics);
    meaning_check_use(task, use, diagnostics);
}

static void finish_scripts(const Linker *linker, Task *task)
{
    Builder *builder = linker->builder;
    task->is_restless = !task->type->is_steady;
    linker->program->is_scripted |= task->type->scripted != NULL;
    for (const ScriptUse *use = task->source->scripts; use; use = use->next) {
        Script *script = use->script;
        check_use(linker->program->root, task, use, builder->diagnostics);
        script_finish(script, &builder->content->arena);
        task->is_restless |= script->is_unsteady || script->assigns;
        task->watch_bits |= script->watch_bits;
        for (uint32_t i = 0; i < script->count; i++)
            mix_value(builder, script->statements[i]->constant);
    }
    for (const KeyUse *use = task->source->keys; use; use = use->next)
        mix_key(builder, use->key);
}

/* An observer speaks for the branch that it heads: for the decorators above it, and a sequence that starts with it. */
static void gather_from_children(Task *task)
{
    for (uint32_t i = 0; i < task->child_count; i++) {
        task->watch_bits |= task->children[i].watch_bits;
        task->has_observers |= task->children[i].observer != NULL;
    }
    if (observer_aborts_lower(task))
        task->observer = task;
    else if (task->child_count > 0 && (task->type->shape == TASK_DECORATOR || strstr(task->type->name, "Sequence")))
        task->observer = task->children[0].observer;
}

/* A hook could do something even when the task fails at once. */
static void set_gate(Task *task, Arena *arena)
{
    const char *type = task->type->name;
    if (task->extras)
        return;
    if (strcmp(type, "ScriptCondition") == 0)
        task->gate = gate_from(task->source->scripts->script, arena);
    else if (strcmp(type, "Sequence") == 0 || strcmp(type, "ReactiveSequence") == 0 || task->type->is_expanded)
        task->gate = task->children[0].gate;
}

/* A SubTree's literal counts as a write, for the nodes that look for one. No value is no write to them. */
static const uint8_t *make_initial_memory(const Linker *linker)
{
    const Program *program = linker->program;
    uint8_t *memory = arena_alloc(&linker->builder->content->arena, program->memory_bytes, 1);
    for (uint32_t i = 0; i < program->key_count; i++)
        entry_store(board_entry(memory, program->keys[i]), program->keys[i], program->keys[i]->initial);
    return memory;
}

Program *builder_link(Builder *builder, Task *root, const char *name)
{
    uint32_t errors_before = builder->diagnostics->error_count;
    Program *program = arena_copy(&builder->content->arena, &(Program){root, name}, 1, sizeof *program);
    Linker linker = {builder, program};
    list_tasks(&linker, root);

    visit_all(&linker, note_write);
    visit_all(&linker, note_read);
    infer_types(&linker);
    lay_out(&linker, root);
    visit_all(&linker, mix_constants);
    for (uint32_t i = 0; i < linker.tasks.count; i++)
        finish_scripts(&linker, linker.tasks.items[i]);
    for (uint32_t i = linker.tasks.count; i-- > 0;) {
        gather_from_children(linker.tasks.items[i]);
        set_gate(linker.tasks.items[i], &builder->content->arena);
    }

    if (program->memory_bytes > MAX_MEMORY_BYTES)
        diagnostics_error(builder->diagnostics, root->at,
                          "each NPC would need %u bytes for this brain, and may have %d; use fewer keys",
                          program->memory_bytes, MAX_MEMORY_BYTES);
    else
        program->initial_memory = make_initial_memory(&linker);
    program->fingerprint = builder->fingerprint;
    forget_times(&linker);
    free(linker.tasks.items);
    return builder->diagnostics->error_count == errors_before ? program : NULL;
}

/* What could not be built might have written anything to any key that is not declared. */
void builder_check_scripts(Builder *builder, Task *root)
{
    Linker linker = {builder};
    list_tasks(&linker, root);
    visit_all(&linker, note_write);
    visit_all(&linker, note_read);
    for (uint32_t i = 0; i < builder->scopes.keys.count; i++)
        builder->scopes.keys.items[i]->types = TYPES_ANY;

    for (uint32_t i = 0; i < linker.tasks.count; i++) {
        const Task *task = linker.tasks.items[i];
        for (const ScriptUse *use = task->source->scripts; use; use = use->next)
            check_use(root, task, use, builder->diagnostics);
    }
    free(linker.tasks.items);
}

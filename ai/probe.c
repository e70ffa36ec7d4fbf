#include "ai/probe.h"

#include "ai/news.h"
#include "ai/script/evaluate.h"

#include <string.h>

static bool answer(Mind *mind, const Script *query, Value *value, TextBuffer *buffer, Problem *problem)
{
    assert(!query->assigns);
    Evaluation evaluation;
    evaluation.mind = mind;
    for (uint32_t i = 0; i < query->count; i++) {
        if (!evaluate_statement(query->statements[i], &evaluation, value))
            return problem_set(problem, "%s", evaluation.problem.text);
    }
    return value->type != VALUE_TEXT || value_as_text(*value, buffer, &value->text, problem);
}

bool probe_ask(const Ai *ai, const World *world, EntityId id, const Script *query, const Value *guests, Value *value,
               TextBuffer *buffer, Problem *problem)
{
    Mind mind = ai_mind(ai, world, id.slot, NULL);
    mind.guests = guests;
    mind.is_looked_at = true;
    return answer(&mind, query, value, buffer, problem);
}

bool probe_consult(const Ai *ai, const World *world, EntityId id, const Script *query, Value *value, TextBuffer *buffer,
                   Problem *problem)
{
    Mind mind = ai_mind(ai, world, id.slot, NULL);
    return answer(&mind, query, value, buffer, problem);
}

bool probe_is_in(const Ai *ai, const World *world, EntityId id, const char *label)
{
    Mind mind = ai_mind(ai, world, id.slot, NULL);
    return mind.def->program && task_is_in(mind.def->program->root, &mind, label);
}

static void tell_of(const Task *task, uint32_t depth, Mind *mind, Listener *listener)
{
    if (!task_is_running(task, mind))
        return;
    listener->meet(listener, task, depth);
    if (task->type->explain)
        task->type->explain(&(TaskCall){task, task->ports, mind->memory + task->memory_offset, mind}, listener);
    for (uint32_t i = 0; i < task->child_count; i++)
        tell_of(&task->children[i], depth + 1, mind, listener);
}

/* Scoring an option writes keys, and can raise errors, so all that it could touch is a copy. */
void probe_listen(const Ai *ai, const World *world, EntityId id, Listener *listener)
{
    Mind mind = ai_mind(ai, world, id.slot, NULL);
    if (!mind.def->program)
        return;
    Perception perception = mind.perception ? *mind.perception : (Perception){0};
    mind.perception = mind.perception ? &perception : NULL;
    mind.memory = memory_copy(mind.memory, ai->brains.table.wide_cell_bytes, 1);
    mind.boards[SCOPE_AGENT] = mind.memory;
    mind.outbox = memory_alloc(1, sizeof(Outbox));
    mind.is_looked_at = true;
    mind.journal = NULL;
    tell_of(mind.def->program->root, 0, &mind, listener);
    free(mind.outbox);
    free(mind.memory);
}

const Key *probe_key_at(const Ai *ai, const World *world, EntityId id, uint32_t index)
{
    const Schema *schema = &ai->def.schema;
    const Program *program = ai->def.brains[world->entities.archetype[id.slot]].program;
    if (index < schema->count)
        return &schema->keys[index];
    return program && index - schema->count < program->root_key_count ? program->keys[index - schema->count] : NULL;
}

Value probe_read(const Ai *ai, EntityId id, const Key *key)
{
    const uint8_t *boards[] = {ai_memory(ai, id.slot), ai_squad_board(ai, ai->brains.squad[id.slot]), ai->world.board};
    return entry_value(board_read(boards[key->scope], key));
}

bool probe_write(Ai *ai, const World *world, EntityId id, const Key *key, Value value, Problem *problem)
{
    TextBuffer given, held;
    if (key->is_sensed)
        return problem_set(problem, "only the senses write '%s'; give them something to sense", key->name);
    if (!key->is_declared && !(key->types & (value_is_number(value) ? TYPES_NUMBER : 1 << value.type)) && key->types)
        return problem_set(problem, "'%s' holds %s, not %s", key->name, types_describe(key->types, &held),
                           value_describe(value, &given));
    if (!key->is_declared && value.type == VALUE_ENTITY && !key->types)
        return problem_set(problem, "'%s' is not known to hold an entity; declare it", key->name);

    Outbox *outbox = &ai->outboxes[ai->outbox_count - 1];
    Mind mind = ai_mind(ai, world, id.slot, outbox);
    mind.watched = ai->brains.watched[id.slot];
    if (!mind_assign(&mind, key, &value, problem))
        return false;
    if (mind.wake_tick != TICK_NEVER)
        news_wake_watcher(ai, world, id.slot, key->watch_bit);
    if (outbox->request_count > 0) {
        news_apply(ai, world, &outbox->requests[0]);
        outbox->request_count = 0;
        news_deliver(ai, world);
    }
    return true;
}

void probe_raise(Ai *ai, const World *world, EntityId id, Scope audience, EventId event)
{
    ai_raise(ai, world, id, audience, event);
    news_deliver(ai, world);
}

#include "ai/rehearsal.h"

#include "world/core/memory.h"

Rehearsal *rehearsal_create(const AiDef *content, const Program *program, uint32_t tick_rate, uint64_t seed)
{
    Rehearsal *rehearsal = memory_alloc(1, sizeof *rehearsal);
    rehearsal->world.def = (WorldDef){.tick_rate = tick_rate, .seed = seed};
    rehearsal->def = (BrainDef){program, .think_rate_hz = (float)tick_rate};
    rehearsal->mind = (Mind){.traces = &rehearsal->traces,
                             .world = &rehearsal->world,
                             .content = content,
                             .def = &rehearsal->def,
                             .self = {0, 1},
                             .outbox = &rehearsal->outbox,
                             .desk = &rehearsal->desk};
    for (Scope scope = SCOPE_SQUAD; scope < SCOPE_COUNT; scope++) {
        rehearsal->shared[scope] = memory_alloc(content->schema.bytes[scope], 1);
        schema_init_board(&content->schema, scope, rehearsal->shared[scope]);
        rehearsal->mind.boards[scope] = rehearsal->shared[scope];
    }
    return rehearsal;
}

void rehearsal_destroy(Rehearsal *rehearsal)
{
    for (Scope scope = SCOPE_SQUAD; scope < SCOPE_COUNT; scope++)
        free(rehearsal->shared[scope]);
    free(rehearsal);
}

void rehearsal_init_memory(const Rehearsal *rehearsal, uint8_t *memory)
{
    brain_init_memory(&rehearsal->def, &rehearsal->mind.content->schema, memory);
}

static inline void begin_turn(Mind *mind, uint8_t *memory)
{
    mind->memory = memory;
    mind->boards[SCOPE_AGENT] = memory;
    mind->poll_tick = mind->now + 1;
    mind->wake_tick = TICK_NEVER;
    mind->watched = 0;
    mind->draws = 0;
}

static void apply_requests(Rehearsal *rehearsal)
{
    Mind *mind = &rehearsal->mind;
    Outbox *outbox = &rehearsal->outbox;
    const Program *program = rehearsal->def.program;
    for (const Request *request = outbox->requests; request < outbox->requests + outbox->request_count; request++) {
        if (request->kind == REQUEST_RAISE && events_have(&program->events, request->event)) {
            events_add(program_events(program, mind->memory), request->event);
            mind_wake_at(mind, mind->now + 1);
        } else if (request->key && request_write(request, rehearsal->shared[request->key->scope])) {
            mind_note_change(mind, request->key->watch_bit);
        }
    }
    outbox->request_count = 0;
    mind->requests_sent = 0;
    mind->has_unseen_write = false;
}

TaskStatus rehearsal_step(Rehearsal *rehearsal, uint8_t *memory)
{
    const Program *program = rehearsal->def.program;
    begin_turn(&rehearsal->mind, memory);
    TaskStatus status = task_tick(program->root, &rehearsal->mind);
    if (program->has_events)
        *program_events(program, memory) = (EventSet){0};
    if (rehearsal->outbox.request_count > 0)
        apply_requests(rehearsal);
    if (rehearsal->mind.wants_plan)
        rehearsal->mind.wants_plan = !desk_serve(&rehearsal->desk, program->root, &rehearsal->mind,
                                                 &(uint32_t){UINT32_MAX}, &rehearsal->plan_stats);
    return status;
}

void rehearsal_halt(Rehearsal *rehearsal, uint8_t *memory)
{
    begin_turn(&rehearsal->mind, memory);
    task_halt(rehearsal->def.program->root, &rehearsal->mind);
    apply_requests(rehearsal);
}

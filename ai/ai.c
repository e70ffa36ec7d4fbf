#include "ai/ai.h"

#include "ai/detail.h"
#include "ai/lua/rulings.h"
#include "ai/lua/scripting.h"
#include "ai/lua/turns.h"
#include "ai/news.h"
#include "ai/plan/queue.h"
#include "ai/probe.h"
#include "ai/sense/senses.h"
#include "ai/tactics/query_desk.h"
#include "world/core/memory.h"

#include <string.h>

static const Column COLUMNS[] = {
    COLUMN(Brains, wake_tick, SCALAR_U64),    COLUMN(Brains, watched, SCALAR_U64),
    COLUMN(Brains, wants_plan, SCALAR_U8),    COLUMN(Brains, state, SCALAR_U16),
    COLUMN(Brains, last_move_end, SCALAR_U8), COLUMN(Brains, last_ticket, SCALAR_U32),
    COLUMN(Brains, squad, SCALAR_U32),        COLUMN(Brains, home, SCALAR_F32),
    COLUMN(Brains, has_begun, SCALAR_U8),     COLUMN(Brains, is_first_in_line, SCALAR_U8),
    WIDE_COLUMN(Brains, memory, SCALAR_U8),
};
static const TableSchema BRAINS_SCHEMA = TABLE_SCHEMA(Brains, "brains", COLUMNS);

static const Column SQUAD_COLUMNS[] = {WIDE_COLUMN(SquadBoards, board, SCALAR_U8)};
static const TableSchema SQUADS_SCHEMA = TABLE_SCHEMA(SquadBoards, "squad_boards", SQUAD_COLUMNS);

static const Column WORLD_COLUMNS[] = {COLUMN(WorldBoard, departures_seen, SCALAR_U64),
                                       COLUMN(WorldBoard, first_to_look, SCALAR_U32),
                                       WIDE_COLUMN(WorldBoard, board, SCALAR_U8)};
static const TableSchema WORLD_SCHEMA = TABLE_SCHEMA(WorldBoard, "world_board", WORLD_COLUMNS);

static void init_boards(Ai *ai)
{
    const Schema *schema = &ai->def.schema;
    table_init(&ai->squads.table, &SQUADS_SCHEMA, ai->def.squads.count, schema->bytes[SCOPE_SQUAD]);
    for (uint32_t squad = 0; squad < ai->def.squads.count; squad++) {
        table_use_row(&ai->squads.table, squad);
        schema_init_board(schema, SCOPE_SQUAD, ai_squad_board(ai, squad));
    }
    table_init(&ai->world.table, &WORLD_SCHEMA, 1, schema->bytes[SCOPE_WORLD]);
    table_use_row(&ai->world.table, 0);
    schema_init_board(schema, SCOPE_WORLD, ai->world.board);
}

Ai *ai_create(const AiDef *def, const WorldDef *world)
{
    uint32_t memory_bytes = def->schema.bytes[SCOPE_AGENT];
    for (uint32_t i = 0; i < world->body_count; i++) {
        if (def->brains[i].program)
            memory_bytes = max_u32(memory_bytes, def->brains[i].program->memory_bytes);
    }

    Ai *ai = memory_alloc(1, sizeof *ai);
    ai->def = *def;
    table_init(&ai->brains.table, &BRAINS_SCHEMA, world->capacity, memory_bytes);
    init_boards(ai);
    squads_init(&ai->squad_state, &ai->def, world->capacity);
    senses_init(ai, world);
    plan_queue_init(ai);
    ai->influence = influence_map_create(&def->influence, world);
    ai->detours = detours_create(&def->influence, world);
    spots_init(&ai->spots, def, world);
    claims_init(&ai->claims, def->venues, world->capacity);

    /* The last is for halts, which can come while the others are being emptied. */
    ai->outbox_count = divide_round_up(world->capacity, AGENTS_PER_OUTBOX) + 1;
    ai->outboxes = memory_alloc(ai->outbox_count, sizeof(Outbox));
    ai->news = news_create(def);
    ai->detail_scratch = detail_scratch_create(world);
    ai->scripting = scripting_create(ai, world);
    ai->traces = memory_alloc(world->capacity, 1);
    ai_restore(ai);
    return ai;
}

void ai_restore(Ai *ai)
{
    ai->grid_stale_at = 0;
    memset(ai->traces, TRACES_ALL, ai->brains.table.capacity);
}

void ai_destroy(Ai *ai)
{
    ai_drop_journals(ai);
    free(ai->query_trace);
    scripting_destroy(ai->scripting);
    news_destroy(ai->news);
    detail_scratch_destroy(ai->detail_scratch);
    senses_release(ai);
    influence_map_destroy(ai->influence);
    detours_destroy(ai->detours);
    table_release(&ai->planning.table);
    spots_release(&ai->spots);
    claims_release(&ai->claims);
    table_release(&ai->brains.table);
    table_release(&ai->squads.table);
    squads_release(&ai->squad_state);
    table_release(&ai->world.table);
    free(ai->outboxes);
    free(ai->traces);
    free(ai);
}

void ai_list_tables(Ai *ai, TableSet *tables)
{
    table_set_add(tables, &ai->brains.table);
    table_set_add(tables, &ai->perceptions.table);
    table_set_add(tables, &ai->planning.table);
    influence_map_list_tables(ai->influence, tables);
    detours_list_tables(ai->detours, tables);
    spots_list_tables(&ai->spots, tables);
    table_set_add(tables, &ai->squads.table);
    squads_list_tables(&ai->squad_state, tables);
    table_set_add(tables, &ai->world.table);
    claims_list_tables(&ai->claims, tables);
    scripting_list_tables(ai->scripting, tables);
}

static Tick regular_turn(const BrainDef *def, const World *world, uint32_t slot, Tick earliest)
{
    return staggered_turn(world, slot, def->think_rate_hz, earliest);
}

static const BrainDef *def_of(const Ai *ai, const World *world, uint32_t slot)
{
    return &ai->def.brains[world->entities.archetype[slot]];
}

void ai_attach(Ai *ai, const World *world, EntityId id, uint32_t squad)
{
    assert(squad < ai->def.squads.count);
    Brains *brains = &ai->brains;
    const BrainDef *def = def_of(ai, world, id.slot);
    table_use_row(&brains->table, id.slot);
    table_clear_row(&brains->table, id.slot);
    brains->wake_tick[id.slot] = def->program ? regular_turn(def, world, id.slot, world_tick(world)) : TICK_NEVER;
    brains->squad[id.slot] = squad;
    brains->home[id.slot] = world->entities.position[id.slot];
    brain_init_memory(def, &ai->def.schema, ai_memory(ai, id.slot));
    ai->traces[id.slot] = TRACES_ALL;
    senses_attach(ai, world, id.slot);
    squads_join(ai, world, id);
    scripting_attach(ai->scripting, id.slot);

    if (ai->journals && ai->journals[id.slot]) {
        free(ai->journals[id.slot]);
        ai->journals[id.slot] = NULL;
    }
}

Mind ai_mind(const Ai *ai, const World *world, uint32_t slot, Outbox *outbox)
{
    const Brains *brains = &ai->brains;
    const BrainDef *def = def_of(ai, world, slot);
    return (Mind){
        .memory = ai_memory(ai, slot),
        .boards = {ai_memory(ai, slot), ai_squad_board(ai, brains->squad[slot]), ai->world.board},
        .traces = &ai->traces[slot],
        .world = world,
        .content = &ai->def,
        .def = def,
        .perception = def->senses ? &ai->perceptions.perception[slot] : NULL,
        .self = entities_id(&world->entities, slot),
        .squad = brains->squad[slot],
        .squads = brains->squad,
        .squad_state = &ai->squad_state,
        .home = brains->home[slot],
        .now = world_tick(world),
        .poll_tick = detailed_turn(world, slot, def->think_rate_hz, world_tick(world) + 1),
        .has_less_detail = world->entities.detail[slot] != DETAIL_FULL,
        .wake_tick = TICK_NEVER,
        .last_move_end = brains->last_move_end[slot],
        .last_ticket = brains->last_ticket[slot],
        .outbox = outbox,
        .desk = ai->planning.desk,
        .influence = ai->influence,
        .held_spots = &ai->spots.held,
        .claims = &ai->claims,
        .scripting = ai->scripting,
        .journal = ai->journals ? ai->journals[slot] : NULL,
    };
}

static void remember(Brains *brains, const Mind *mind)
{
    uint32_t slot = mind->self.slot;
    brains->wake_tick[slot] = mind->wake_tick;
    brains->watched[slot] = mind->watched;
    brains->wants_plan[slot] = mind->wants_plan;
    brains->last_move_end[slot] = (uint8_t)mind->last_move_end;
    brains->last_ticket[slot] = mind->last_ticket;
}

void ai_take_turn(Ai *ai, const World *world, uint32_t slot, Outbox *outbox)
{
    Mind mind = ai_mind(ai, world, slot, outbox);
    const Program *program = mind.def->program;
    mind.breakpoints = ai->breakpoints;

    /* Nothing waits for an event until the brain has started, so those that came before are kept for its second turn.
     */
    EventSet early = {0};
    if (program->has_events && !ai->brains.has_begun[slot]) {
        if (events_add_among(&early, program_events(program, mind.memory), &program->events))
            mind_wake_at(&mind, mind.now + 1);
        *program_events(program, mind.memory) = (EventSet){0};
    }
    ai->brains.has_begun[slot] = true;

    /* A brain that finishes starts again. Its state is kept meanwhile, so that clients see no flicker. */
    bool was_running = task_is_running(program->root, &mind);
    if (task_tick(program->root, &mind) == TASK_RUNNING)
        ai->brains.state[slot] = mind.state;
    else if (was_running)
        mind_go_on(&mind);
    else
        mind_poll(&mind);

    if (program->has_events)
        *program_events(program, mind.memory) = early;
    remember(&ai->brains, &mind);
    outbox->stats.thoughts++;
}

typedef struct {
    Ai *ai;
    const World *world;
} Thinking;

static void think_chunk(void *context, Chunk slots)
{
    Ai *ai = ((Thinking *)context)->ai;
    const World *world = ((Thinking *)context)->world;
    Outbox *outbox = &ai->outboxes[slots.index];
    Tick now = world_tick(world);

    /* After a tick in which the outbox filled, the turns go round from where they stopped, so that nobody starves. */
    uint8_t *is_first = ai->brains.is_first_in_line;
    uint32_t count = slots.end - slots.begin;
    const uint8_t *marked = memchr(&is_first[slots.begin], true, count);
    uint32_t first = marked ? (uint32_t)(marked - is_first) : slots.begin;
    bool is_full = false;
    is_first[first] = false;

    for (uint32_t i = first; i < first + count; i++) {
        uint32_t slot = i < slots.end ? i : i - count;
        const Program *program = ai_program_due(ai, world, slot);
        if (!program || program->is_scripted)
            continue;

        if (outbox_has_room_for_a_thought(outbox)) {
            ai_take_turn(ai, world, slot, outbox);
        } else {
            is_first[slot] = !is_full;
            is_full = true;
            ai->brains.wake_tick[slot] = now;
            outbox->stats.thoughts_deferred++;
        }
    }
}

void ai_think(Ai *ai, const World *world, Executor *executor)
{
    assert(ai->brains.table.rows == world->entities.table.rows);
    ai->grid_stale_at = world_tick(world) + 1;
    phase_begin(&world->phases, TICK_SIGHT);
    news_forget_departed(ai, world, executor);
    senses_look(ai, world, executor);
    phase_begin(&world->phases, TICK_INFLUENCE);
    influence_map_step(ai->influence, ai, world);
    phase_begin(&world->phases, TICK_THINKING);
    parallel_for(executor, ai->brains.table.rows, AGENTS_PER_OUTBOX, think_chunk, &(Thinking){ai, world});
    if (ai->scripting)
        turns_think(ai, world);
}

static bool is_about_a_claim(const Request *request)
{
    return request->kind == REQUEST_CLAIM || request->kind == REQUEST_OF_SQUAD || request->kind == REQUEST_GO_OFFSITE ||
           request->kind == REQUEST_GIVE_BACK;
}

/* A ticket is of one claim only, so one that is given back is offered to all who might have it. */
static void apply_claim(Ai *ai, World *world, const Request *request)
{
    if (request->kind != REQUEST_OF_SQUAD)
        claims_apply(&ai->claims, world, request);
    if (request->kind == REQUEST_OF_SQUAD || request->kind == REQUEST_GIVE_BACK)
        squads_apply(ai, world, request);
}

static void apply_request(Ai *ai, World *world, const Request *request, bool may_despawn)
{
    if (request->kind == REQUEST_CALL) {
        if (world->entities.is_on_site[request->actor.slot])
            senses_spread_call(ai, world, request);
    } else if (request->kind != REQUEST_DESPAWN) {
        news_apply(ai, world, request);
        if (request->kind == REQUEST_RAISE)
            rulings_on_event(ai->scripting, world, request->event, request->actor, &request->particulars);
    } else if (may_despawn) {
        ai_despawn(ai, world, request->actor);
    }
}

/* Claims go first, since whether an agent is on site decides what else it can do. */
static void empty_outbox(Ai *ai, World *world, Outbox *outbox, bool may_despawn)
{
    influence_map_charge(ai->influence, &outbox->cells);
    for (uint32_t i = 0; i < outbox->request_count; i++) {
        if (is_about_a_claim(&outbox->requests[i]))
            apply_claim(ai, world, &outbox->requests[i]);
    }
    for (uint32_t i = 0; i < outbox->command_count; i++) {
        world_apply(world, &outbox->commands[i]);
        detours_take_command(ai->detours, world, &outbox->commands[i]);
    }
    for (uint32_t i = 0; i < outbox->request_count; i++) {
        if (!is_about_a_claim(&outbox->requests[i]))
            apply_request(ai, world, &outbox->requests[i], may_despawn);
    }
    outbox->command_count = 0;
    outbox->request_count = 0;
}

/* For a brain that may look round before thinking: a world that was resumed would not have the last tick's grid. */
static void freshen_grid(Ai *ai, World *world)
{
    if (ai->grid_stale_at <= world_tick(world))
        world_sort_into_grid(world, NULL);
    ai->grid_stale_at = world_tick(world) + 1;
}

void ai_halt(Ai *ai, World *world, EntityId id)
{
    if (!entities_exists(&world->entities, id) || !def_of(ai, world, id.slot)->program)
        return;
    freshen_grid(ai, world);
    Outbox *outbox = &ai->outboxes[ai->outbox_count - 1];
    Mind mind = ai_mind(ai, world, id.slot, outbox);
    task_halt(mind.def->program->root, &mind);
    spots_drop(&ai->spots, id.slot);

    mind.wake_tick = regular_turn(mind.def, world, id.slot, mind.now);
    mind.watched = 0;
    ai->brains.has_begun[id.slot] = false;
    remember(&ai->brains, &mind);
    empty_outbox(ai, world, outbox, false);
}

void ai_despawn(Ai *ai, World *world, EntityId id)
{
    ai_halt(ai, world, id);
    claims_drop_all(&ai->claims, world, id);
    squads_leave(ai, world, id);
    world_despawn(world, id);
}

void ai_finish_halting(Ai *ai, const World *world)
{
    news_deliver(ai, world);
}

void ai_apply_commands(Ai *ai, World *world)
{
    for (uint32_t i = 0; i + 1 < ai->outbox_count; i++)
        empty_outbox(ai, world, &ai->outboxes[i], true);
    phase_begin(&world->phases, TICK_PLANS);
    plan_queue_serve(ai, world);
    phase_begin(&world->phases, TICK_DETOURS);
    detours_serve(ai, world);
    phase_begin(&world->phases, TICK_QUERIES);
    query_desk_serve(ai, world);
    phase_begin(&world->phases, TICK_COMMANDS);
    claims_serve(&ai->claims, world, ai->brains.wake_tick);
    news_deliver(ai, world);
    news_forget_departed(ai, world, NULL);
}

bool ai_is_off_guard(Ai *ai, World *world, EntityId id)
{
    const SensesDef *def = def_of(ai, world, id.slot)->senses;
    if (!def)
        return world->combat.fighters.calm_at[id.slot] <= world_tick(world);
    if (def->off_guard) {
        Value value;
        TextBuffer buffer;
        Problem ignored;
        bool truth = false;
        freshen_grid(ai, world);
        return probe_consult(ai, world, id, def->off_guard, &value, &buffer, &ignored) &&
               value_truth(value, &truth, &ignored) && truth;
    }
    Perception *perception = &ai->perceptions.perception[id.slot];
    const Contact *target = perception_find(perception, perception->target);
    return !target || (def->level_count > 0 && (target->gauges.levels | perception->unease.levels) == 0);
}

static Value sensed(const Ai *ai, uint32_t slot, SensedKey key)
{
    const Key *declared = ai->def.sensing.keys[key];
    return declared ? entry_value(board_read(ai_memory(ai, slot), declared)) : (Value){0};
}

EntityId ai_target(const Ai *ai, uint32_t slot)
{
    return sensed(ai, slot, SENSED_TARGET).entity;
}

bool ai_sees_target(const Ai *ai, uint32_t slot)
{
    return sensed(ai, slot, SENSED_SEES_TARGET).integer != 0;
}

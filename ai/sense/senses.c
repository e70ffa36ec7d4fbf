#include "ai/sense/senses.h"

#include "ai/sense/sight.h"
#include "world/core/memory.h"

#define SOUGHT_CELL_M 12.0f

/* Passing over an entity that a noise might reach costs about this much less than a ray. */
enum { VISITS_PER_RAY = 16 };

enum { LOOKS_PER_CHUNK = 64, SLOTS_PER_CHUNK = 8192 };

static const Column COLUMNS[] = {COLUMN(Perceptions, next_look, SCALAR_U64),
                                 COLUMN(Perceptions, perception, SCALAR_U8)};
static const TableSchema SCHEMA = TABLE_SCHEMA(Perceptions, "perceptions", COLUMNS);

static bool has_any_senses(const Ai *ai)
{
    return ai->def.sensing.keys[SENSED_TARGET] != NULL;
}

void senses_init(Ai *ai, const WorldDef *world)
{
    table_init(&ai->perceptions.table, &SCHEMA, has_any_senses(ai) ? world->capacity : 0, 0);
    SenseScratch *scratch = memory_alloc(1, sizeof *scratch);
    ai->sense_scratch = scratch;
    grid_init(&scratch->sought, &world->level->sizes[0].mesh->bounds, SOUGHT_CELL_M, world->capacity);
    scratch->is_sought = memory_alloc(world->capacity, 1);
    scratch->slots = memory_alloc(world->capacity, sizeof *scratch->slots);
    scratch->rays = memory_alloc(world->capacity, 1);
    scratch->is_reached = memory_alloc(world->capacity, 1);

    for (uint32_t i = 0; i < world->body_count; i++) {
        const SensesDef *def = ai->def.brains[i].senses;
        for (Gait gait = 0; gait < GAIT_COUNT; gait++)
            scratch->loudest_footstep_m =
                max_f32(scratch->loudest_footstep_m, world->bodies[i].footstep_radius_m[gait]);
        if (def) {
            scratch->sought_factions |= world->bodies[i].allegiance.hostile_to;
            scratch->keenest_hearing = max_f32(scratch->keenest_hearing, def->hearing.acuity);
        }
    }
}

void senses_release(Ai *ai)
{
    SenseScratch *scratch = ai->sense_scratch;
    table_release(&ai->perceptions.table);
    grid_release(&scratch->sought);
    free(scratch->is_sought);
    free(scratch->slots);
    free(scratch->rays);
    free(scratch->is_reached);
    free(scratch);
}

void senses_attach(Ai *ai, const World *world, uint32_t slot)
{
    if (!has_any_senses(ai))
        return;
    const SensesDef *def = ai->def.brains[world->entities.archetype[slot]].senses;
    table_use_row(&ai->perceptions.table, slot);
    table_clear_row(&ai->perceptions.table, slot);
    ai->perceptions.next_look[slot] = def ? staggered_turn(world, slot, def->rate_hz, world_tick(world)) : TICK_NEVER;
    if (def)
        ai->perceptions.perception[slot].looked_at = world_tick(world);
}

Mind senses_begin(const Ai *ai, const World *world, uint32_t slot)
{
    Mind mind = ai_mind(ai, world, slot, NULL);
    mind.watched = ai->brains.watched[slot];
    return mind;
}

static void pass_time_unseeing(Mind *mind)
{
    perception_pass_time(mind, (float)(mind->now - mind->perception->looked_at) * mind->world->tick_s);
    mind->perception->looked_at = mind->now;
}

Mind senses_begin_cue(const Ai *ai, const World *world, uint32_t slot)
{
    Mind mind = senses_begin(ai, world, slot);
    if (mind.has_less_detail && mind.perception && mind.perception->looked_at < mind.now) {
        pass_time_unseeing(&mind);
        perception_settle(&mind);
    }
    return mind;
}

void senses_finish(Ai *ai, const Mind *mind)
{
    *mind->traces |= TRACE_AWARE;
    if (mind->wake_tick != TICK_NEVER)
        ai->brains.wake_tick[mind->self.slot] = mind->now;
}

static uint32_t rays_needed(const Ai *ai, uint32_t slot)
{
    return ai->traces[slot] & TRACE_AWARE ? sight_rays_needed(&ai->perceptions.perception[slot]) : RAYS_FOR_DISCOVERY;
}

/* Returns how many look in this tick. */
static uint32_t hand_out_looks(Ai *ai, const World *world)
{
    const Entities *entities = &world->entities;
    Perceptions *perceptions = &ai->perceptions;
    uint32_t rows = perceptions->table.rows;
    uint32_t first = *ai->world.first_to_look;
    uint32_t budget = ai->def.sensing.ray_budget;
    uint32_t count = 0;
    bool is_spent = false;
    Tick now = world_tick(world);

    for (uint32_t i = 0; i < rows; i++) {
        uint32_t slot = first + i < rows ? first + i : first + i - rows;
        if (perceptions->next_look[slot] > now)
            continue;
        if (entities->kind[slot] != ENTITY_NPC || entities->is_dead[slot]) {
            perceptions->next_look[slot] = TICK_NEVER;
            continue;
        }
        uint32_t needed = is_spent ? UINT32_MAX : rays_needed(ai, slot);
        if (needed <= budget) {
            budget -= needed;
            ai->sense_scratch->slots[count++] = slot;
            continue;
        }
        if (!is_spent)
            *ai->world.first_to_look = slot;
        is_spent = true;
        ai->sense_stats.looks_deferred++;
    }
    return count;
}

typedef struct {
    Ai *ai;
    const World *world;
} Looking;

static void mark_sought(void *context, Chunk slots)
{
    const World *world = ((Looking *)context)->world;
    const SenseScratch *scratch = ((Looking *)context)->ai->sense_scratch;
    const uint8_t *is_on_site = world->entities.is_on_site, *is_dead = world->entities.is_dead;
    uint8_t *restrict is_sought = scratch->is_sought;
    uint64_t sought_factions = *world->globals.turncoats > 0 ? UINT64_MAX : scratch->sought_factions;
    for (uint32_t slot = slots.begin; slot < slots.end; slot++) {
        bool is_enemy = world_allegiance(world, slot)->member_of & sought_factions;
        is_sought[slot] = is_on_site[slot] & (is_enemy | is_dead[slot]);
    }
}

static void gather_sought(Ai *ai, const World *world, Executor *executor)
{
    const Entities *entities = &world->entities;
    SenseScratch *scratch = ai->sense_scratch;
    parallel_for(executor, entities->table.rows, SLOTS_PER_CHUNK, mark_sought, &(Looking){ai, world});
    grid_build(&scratch->sought, entities->position, scratch->is_sought, entities->table.rows, executor);
}

/* Returns the rays that it cast. */
static uint32_t look(Ai *ai, const World *world, uint32_t slot, const SensesDef *def)
{
    const SenseScratch *scratch = ai->sense_scratch;
    Perception *perception = &ai->perceptions.perception[slot];
    if (!(ai->traces[slot] & TRACE_AWARE) &&
        !sight_has_anyone_near(world, slot, def, &scratch->sought, scratch->loudest_footstep_m)) {
        perception->looked_at = world_tick(world);
        perception->looks++;
        return 0;
    }

    Mind mind = senses_begin(ai, world, slot);
    uint32_t rays = sight_look(&mind, &scratch->sought, scratch->loudest_footstep_m);
    senses_finish(ai, &mind);
    if (perception_is_blank(perception))
        ai->traces[slot] &= (uint8_t)~TRACE_AWARE;
    return rays;
}

static void look_chunk(void *context, Chunk picks)
{
    Ai *ai = ((Looking *)context)->ai;
    const World *world = ((Looking *)context)->world;
    const SenseScratch *scratch = ai->sense_scratch;
    for (uint32_t i = picks.begin; i < picks.end; i++) {
        __builtin_prefetch(&ai->perceptions.perception[scratch->slots[i]].looked_at);
        __builtin_prefetch(&ai->perceptions.perception[scratch->slots[i]].looks);
    }
    for (uint32_t i = picks.begin; i < picks.end; i++) {
        uint32_t slot = scratch->slots[i];
        const SensesDef *def = ai->def.brains[world->entities.archetype[slot]].senses;
        scratch->rays[i] = (uint8_t)look(ai, world, slot, def);
        ai->perceptions.next_look[slot] = detailed_turn(world, slot, def->rate_hz, world_tick(world) + 1);
    }
}

void senses_look(Ai *ai, const World *world, Executor *executor)
{
    SenseScratch *scratch = ai->sense_scratch;
    scratch->rays_left = ai->def.sensing.ray_budget;
    scratch->visits_left = VISITS_PER_RAY * ai->def.sensing.ray_budget;
    uint32_t count = hand_out_looks(ai, world);
    if (count == 0)
        return;

    gather_sought(ai, world, executor);
    parallel_for(executor, count, LOOKS_PER_CHUNK, look_chunk, &(Looking){ai, world});
    ai->sense_stats.looks += count;
    for (uint32_t i = 0; i < count; i++)
        ai->sense_stats.rays += scratch->rays[i];
}

void senses_catch_up(Ai *ai, const World *world, uint32_t slot)
{
    if (!ai->def.brains[world->entities.archetype[slot]].senses)
        return;
    Mind mind = senses_begin(ai, world, slot);
    pass_time_unseeing(&mind);
    ai->perceptions.next_look[slot] = mind.now;
}

void senses_stop(Ai *ai, const World *world, uint32_t slot)
{
    Mind mind = senses_begin(ai, world, slot);
    if (!mind.perception)
        return;
    *mind.perception = (Perception){0};
    perception_settle(&mind);
}

void senses_drop_departed(Ai *ai, const World *world, uint32_t slot)
{
    if (world->entities.kind[slot] != ENTITY_NPC || !ai->def.brains[world->entities.archetype[slot]].senses)
        return;
    const Contact *contacts = ai->perceptions.perception[slot].contacts;
    for (const Contact *contact = contacts; contact < contacts + MAX_CONTACTS; contact++) {
        if (!entity_id_is_nobody(contact->id) && !entities_is_alive(&world->entities, contact->id)) {
            Mind mind = senses_begin(ai, world, slot);
            perception_settle(&mind);
            senses_finish(ai, &mind);
        }
    }
}

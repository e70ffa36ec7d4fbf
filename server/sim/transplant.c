#include "server/sim/transplant.h"

#include "ai/reload.h"
#include "server/sim/game_link.h"
#include "world/change/footing.h"
#include "world/change/rebuild.h"
#include "world/clock.h"
#include "world/combat/carry.h"

/* How far someone may be moved to find ground. */
#define SAME_GROUND_M 2.0f

/* As good as never, with room to add to it. */
#define LATEST_TICK 0x1p62

/* What the entity in an old slot becomes. All zero is nothing. */
typedef struct {
    EntityKind kind;
    uint32_t number; /* of its spawn, or of its player */
    uint32_t index;  /* among the spawn's seats */
    bool is_extra;   /* if so, `number` is its archetype */
} Heir;

typedef struct {
    Sim *old, *sim;
    Pairing pairing;
    uint32_t *old_first_seats;
    Heir *heirs; /* by old slot */
} Transplant;

static Tick tick_with_same_clock(const World *old, const World *world)
{
    if (old->def.tick_rate == world->def.tick_rate && old->def.day_length_s == world->def.day_length_s &&
        old->def.start_hour == world->def.start_hour)
        return world_tick(old);

    Tick day_ticks = clock_day_ticks(world);
    Tick wanted = (Tick)((double)clock_now(old) / (double)clock_day_ticks(old) * (double)day_ticks + 0.5);
    Tick start = clock_now(world) - world_tick(world);
    return (wanted < start ? wanted + day_ticks : wanted) - start;
}

/* As long before or after the present as it was. */
static Tick retimed(const Transplant *job, Tick tick)
{
    const World *old = job->old->world;
    const World *world = job->sim->world;
    double ahead = ((double)tick - (double)world_tick(old)) * world->def.tick_rate / old->def.tick_rate;
    double result = (double)world_tick(world) + ahead + 0.5;
    if (result > LATEST_TICK)
        return (Tick)LATEST_TICK;
    return result > 0.0 ? (Tick)result : 0;
}

static void retime_column(const Transplant *job, const Table *table, Tick *ticks)
{
    for (uint32_t row = 0; row < table->rows; row++)
        ticks[row] = retimed(job, ticks[row]);
}

static void carry_doors(const Transplant *job)
{
    const World *old = job->old->world;
    World *world = job->sim->world;
    const Places *before = &old->def.level->places;
    for (uint32_t door = 0; door < world->doors.state.table.rows; door++) {
        const Place *place = &world->def.level->places.of[PLACE_DOOR].items[door];
        uint16_t was = places_find(before, PLACE_DOOR, place->name);
        if (was == PLACE_NONE || before->of[PLACE_DOOR].items[was].door.state != place->door.state)
            continue;
        const DoorTable *state = &old->doors.state;
        world->doors.state.is_shut[door] = state->is_shut[was];
        world->doors.state.is_locked[door] = state->is_locked[was];
        world->doors.state.shuts_at[door] = state->shuts_at[was] ? retimed(job, state->shuts_at[was]) : 0;
    }
    doors_restore(world);
}

static void carry_obstacles(const Transplant *job)
{
    const World *old = job->old->world;
    World *world = job->sim->world;
    const ObstacleTable *state = &old->obstacles.state;
    const Places *places = &world->def.level->places;
    uint32_t named_count = old->def.level->places.of[PLACE_OBSTACLE].count;
    for (uint32_t row = 0; row < named_count; row++) {
        const Place *was = &old->def.level->places.of[PLACE_OBSTACLE].items[row];
        uint16_t number = places_find(places, PLACE_OBSTACLE, was->name);
        if (number != PLACE_NONE &&
            places->of[PLACE_OBSTACLE].items[number].obstacle.is_present == was->obstacle.is_present)
            obstacles_set_named(world, number, state->is_present[row]);
    }
    for (uint32_t row = named_count; row < state->table.rows; row++) {
        EntityId id;
        if (!state->is_present[row] || obstacles_add(world, &state->volume[row], 0.0f, &id) != OBSTACLE_ADDED)
            continue;
        world->obstacles.state.goes_at[id.slot] = state->goes_at[row] ? retimed(job, state->goes_at[row]) : 0;
        uint64_t game_id = alias_of_obstacle(&job->old->game_link->aliases, old, row);
        if (game_id != 0)
            aliases_name_obstacle(&job->sim->game_link->aliases, id, game_id);
    }
    if (world->obstacles.rebuild)
        rebuild_step(world, UINT32_MAX, NULL);
}

/* False if it is new. */
static bool find_old_seat(const Transplant *job, uint32_t spawn, uint32_t index, uint32_t *old_seat)
{
    uint32_t old_spawn = job->pairing.old_spawns[spawn];
    if (old_spawn == UNPAIRED || index >= job->old->content->npc_spawns.items[old_spawn].count)
        return false;
    *old_seat = job->old_first_seats[old_spawn] + index;
    return true;
}

static void find_heirs(Transplant *job)
{
    const Sim *old = job->old;
    const Content *content = job->sim->content;
    const Entities *entities = &old->world->entities;
    for (uint32_t spawn = 0; spawn < content->npc_spawns.count; spawn++) {
        uint32_t seat;
        for (uint32_t i = 0; i < content->npc_spawns.items[spawn].count && find_old_seat(job, spawn, i, &seat); i++) {
            if (entities_is_alive(entities, old->spawner.seats.holder[seat]))
                job->heirs[old->spawner.seats.holder[seat].slot] = (Heir){ENTITY_NPC, spawn, i};
        }
    }

    const Extras *extras = &old->spawner.extras;
    for (uint32_t row = 0; row < min_u32(extras->table.rows, content->settings.max_spawned); row++) {
        uint32_t slot = extras->holder[row].slot;
        if (entities_is_alive(entities, extras->holder[row]) &&
            job->pairing.archetypes[entities->archetype[slot]] != NAME_UNKNOWN)
            job->heirs[slot] = (Heir){ENTITY_NPC, job->pairing.archetypes[entities->archetype[slot]], .is_extra = true};
    }

    /* A player whose avatar is dead keeps its id, and so is given another in the first tick. */
    Players *players = &job->sim->players;
    for (uint32_t player = 0; player < min_u32(old->players.table.rows, players->table.capacity); player++) {
        table_use_row(&players->table, player);
        players->avatar[player] = old->players.avatar[player];
        if (entities_is_alive(entities, players->avatar[player]))
            job->heirs[players->avatar[player].slot] = (Heir){ENTITY_PLAYER, player};
    }
}

static bool find_same_ground(const World *world, uint32_t slot, Vec3 point, NavPoint *place)
{
    *place = footing_nearest(world, world_body(world, slot)->size, point);
    return vec3_distance(place->position, point) <= SAME_GROUND_M;
}

static void put_back(const Transplant *job, uint32_t slot)
{
    const Sim *old = job->old;
    World *world = job->sim->world;
    NavPoint place;
    if (world_body(world, slot)->is_stationary)
        return;
    if (find_same_ground(world, slot, old->ai->brains.home[slot], &place))
        job->sim->ai->brains.home[slot] = place.position;
    if (!find_same_ground(world, slot, world_footing(old->world, slot).position, &place))
        return;
    world->entities.position[slot] = place.position;
    world->entities.poly[slot] = place.poly;
    world->entities.yaw[slot] = old->world->entities.yaw[slot];
    if (world_fighter(world, slot)->max_health > 0.0f)
        history_begin(world, slot);
}

static EntityId create_heir(const Transplant *job, uint32_t slot)
{
    const Heir *heir = &job->heirs[slot];
    const Entities *old = &job->old->world->entities;
    Sim *sim = job->sim;
    if (heir->kind != ENTITY_NPC)
        return spawner_add_player(&sim->spawner, heir->number, 0);
    if (!heir->is_extra)
        return spawner_create_npc(&sim->spawner, heir->number, heir->index);
    NavPoint place = footing_nearest(sim->world, sim->content->bodies.items[heir->number].size, old->position[slot]);
    return spawner_add_extra(&sim->spawner, (uint16_t)heir->number, place, old->yaw[slot]);
}

/* Slots are given out in order, so each is filled, and those that should be free are then emptied. */
static void carry_entities(const Transplant *job)
{
    Sim *sim = job->sim;
    const Entities *old = &job->old->world->entities;
    for (uint32_t slot = 0; slot < old->table.rows; slot++) {
        const Heir *heir = &job->heirs[slot];
        sim->world->entities.generation[slot] = old->generation[slot] - 1;
        EntityId id = create_heir(job, slot);
        assert(id.slot == slot);
        if (heir->kind != ENTITY_NONE)
            put_back(job, slot);
    }
    for (uint32_t slot = old->table.rows; slot-- > 0;) {
        if (job->heirs[slot].kind == ENTITY_NONE)
            ai_despawn(sim->ai, sim->world, entities_id(old, slot));
    }
    ai_finish_halting(sim->ai, sim->world);
}

static void carry_combat(const Transplant *job)
{
    World *old = job->old->world;
    retime_column(job, &old->combat.ground.table, old->combat.ground.since);
    retime_column(job, &old->combat.usables.table, old->combat.usables.used_at);
    combat_transplant(job->sim->world, old);
}

static void carry_seats(const Transplant *job)
{
    Spawner *spawner = &job->sim->spawner;
    const Seats *old = &job->old->spawner.seats;
    const Content *content = job->sim->content;
    uint32_t seat = 0;
    for (uint32_t spawn = 0; spawn < content->npc_spawns.count; spawn++) {
        for (uint32_t i = 0; i < content->npc_spawns.items[spawn].count; i++, seat++) {
            uint32_t was;
            if (find_old_seat(job, spawn, i, &was)) {
                spawner->seats.holder[seat] = old->holder[was];
                spawner->seats.left_at[seat] = retimed(job, old->left_at[was]);
                spawner->seats.respawns[seat] = old->respawns[was];
            } else {
                spawner->seats.holder[seat] = spawner_create_npc(spawner, spawn, i);
            }
        }
    }
    *spawner->watch.next_due = world_tick(job->sim->world);
}

Sim *sim_transplant(Sim *old, const Content *content, const Level *level, SwapCounts *counts)
{
    uint32_t slot_count = old->world->entities.table.rows;
    Sim *sim = sim_create_empty(content, level, (SimRoom){slot_count, old->world->def.max_obstacles});
    World *world = sim->world;
    Transplant job = {old, sim, .old_first_seats = spawner_list_first_seats(old->content),
                      .heirs = memory_alloc(slot_count, sizeof(Heir))};
    pairing_init(&job.pairing, old->content, content);

    *world->globals.tick = tick_with_same_clock(old->world, world);
    carry_doors(&job);
    lights_carry_over(world, &old->world->lights, &old->world->def.level->places);
    carry_obstacles(&job);
    find_heirs(&job);
    carry_entities(&job);
    carry_combat(&job);
    game_link_transplant(sim, old);
    ai_carry_keys(sim->ai, old->ai, world, job.pairing.squads);

    *counts = (SwapCounts){.restarted = world_population(world, ENTITY_NPC)};
    counts->removed = world_population(old->world, ENTITY_NPC) - counts->restarted;
    carry_seats(&job);
    counts->added = world_population(world, ENTITY_NPC) - counts->restarted;
    sim_publish_afresh(sim);

    pairing_release(&job.pairing);
    free(job.old_first_seats);
    free(job.heirs);
    return sim;
}

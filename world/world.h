/*
 * The world: what is true, and the rules that change it.
 *
 * Brains read it through a const pointer and answer with commands. Only the functions here change it, and their
 * results depend on nothing but the definition and the calls made.
 */
#pragma once

#include "world/change/doors.h"
#include "world/change/lights.h"
#include "world/change/obstacles.h"
#include "world/combat/combat.h"
#include "world/command.h"
#include "world/core/parallel.h"
#include "world/crowd/movers.h"
#include "world/detail.h"
#include "world/entities.h"
#include "world/faction.h"
#include "world/grid.h"
#include "world/happenings.h"
#include "world/level.h"
#include "world/phase.h"
#include "world/pose.h"

#define CROUCHED_HEIGHT 0.55f /* of a body's eyes, against standing */
#define GAIT_SLACK_M_S 0.01f

/* What an archetype is in the world. */
typedef struct {
    float radius_m;
    float speed_m_s[GAIT_COUNT];
    float acceleration_m_s2;
    float turn_rate_degrees_s;
    uint32_t size;       /* which of the level's, and so which navmesh */
    const char *faction; /* for the keys of doors; may be NULL */
    Allegiance allegiance;
    float eye_height_m;
    float footstep_radius_m[GAIT_COUNT]; /* how far it is heard while it moves */
    bool opens_doors;
    bool is_stationary; /* it stays exactly where it was put, which may be off the navmesh, and can only turn */
    float extra_area_costs[MAX_AREA_TYPES]; /* by area type: the cost of a metre, less 1 */
    Fighter fighter;
    DetailRules detail;
} Body;

typedef enum { KERNEL_AUTO, KERNEL_PORTABLE, KERNEL_AVX2 } Kernel;

/* What it points to must outlive the world. */
typedef struct {
    const Level *level;
    const Body *bodies; /* by archetype */
    uint32_t body_count;
    uint32_t capacity; /* entities, at most MAX_ENTITIES */
    uint32_t tick_rate;
    uint64_t seed;
    uint32_t path_budget; /* search steps in each tick */
    Kernel kernel;
    float path_weight; /* above 1, searches are quicker and routes may be longer by that factor */
    uint32_t max_obstacles;
    uint32_t tile_budget; /* navmesh tiles baked again in each tick */
    float darkness;       /* from 0 to 1, where no light falls */
    CombatRules combat;
    float day_length_s, start_hour; /* see clock.h */
    Factions factions;
    float view_distance_m, view_cone_degrees; /* of players, for what is on their screens */
} WorldDef;

/* One row. */
typedef struct {
    Table table;
    Tick *tick;           /* how many are complete */
    uint32_t *first_free; /* a slot plus 1, or 0 */
    uint32_t (*population)[ENTITY_KIND_COUNT];
    uint8_t *load;        /* a LoadStep */
    uint32_t *turncoats;  /* how many have been given a faction; while none has, the archetype tells it */
    uint64_t *departures; /* deaths and despawns so far: those who hold ids look them over when it has changed */
} WorldGlobals;

typedef struct World {
    WorldDef def;
    float tick_s;
    WorldGlobals globals;
    Entities entities;
    Movers movers;
    Poses poses;
    Doors doors;
    Lights lights;
    Obstacles obstacles;
    Combat combat;
    Happenings happenings;
    const NavMesh *meshes[MAX_AGENT_SIZES];
    Grid grid; /* of everyone on site, as they stood when the tick began */
    struct Planner *planner;
    struct Crowd *crowd;

    /* Not state. */
    PhaseWatch phases;
    _Atomic uint64_t stuck_moves; /* any worker may add to it, as that is rare */
} World;

bool kernel_is_available(Kernel kernel);

World *world_create(const WorldDef *def);
void world_destroy(World *world);

void world_list_tables(World *world, TableSet *tables);

/* Rebuilds what is derived from the tables, after they were loaded. */
void world_restore(World *world);

/* NOBODY if the world is full. */
EntityId world_spawn(World *world, EntityKind kind, uint16_t archetype, NavPoint place, float yaw);
void world_despawn(World *world, EntityId id);

/* One who is off site keeps its id and all its rows, and comes back where it left. Not while the crowd moves. */
void world_set_on_site(World *world, uint32_t slot, bool is_on_site);

/* It wakes the NPC's brain, and writes only the slot's own rows. Not while the crowd moves. */
void world_set_detail(World *world, uint32_t slot, Detail detail);

/* A command from someone who is dead or gone does nothing. */
void world_apply(World *world, const Command *command);

/*
 * Sends a running move by way of a place on its navmesh, or with NULL straight to its goal. The via is dropped, and the
 * move goes on, once that is passed or proves to be out of reach. It writes only the slot's own rows.
 */
void world_go_via(World *world, uint32_t slot, const NavPoint *via);

/* Keeps a move from being given a route in the next tick, as a via may be coming. */
void world_hold_route(World *world, uint32_t slot);

/* Each tick begins with this. It is for looking at a world that has had none yet. */
void world_sort_into_grid(World *world, Executor *executor);

/* The world's phases of a tick, in order. */
void world_begin_tick(World *world, Executor *executor); /* after inputs, before thinking */
void world_plan_paths(World *world, Executor *executor);
void world_move(World *world, Executor *executor);
void world_resolve(World *world); /* after the brains' commands: blows land, and triggers fire */
void world_finish_tick(World *world);

static inline Tick world_tick(const World *world)
{
    return *world->globals.tick;
}

static inline uint32_t world_population(const World *world, EntityKind kind)
{
    return (*world->globals.population)[kind];
}

static inline const Body *world_body(const World *world, uint32_t slot)
{
    return &world->def.bodies[world->entities.archetype[slot]];
}

/* `faction` is as Entities.faction has it. */
static inline const Allegiance *allegiance_of(const WorldDef *def, uint32_t archetype, uint32_t faction)
{
    return faction != 0 ? &def->factions.items[faction - 1].allegiance : &def->bodies[archetype].allegiance;
}

static inline const Allegiance *world_allegiance(const World *world, uint32_t slot)
{
    return allegiance_of(&world->def, world->entities.archetype[slot], world->entities.faction[slot]);
}

static inline float world_speed_m_s(const World *world, uint32_t slot, Gait gait)
{
    return world_body(world, slot)->speed_m_s[gait] * (1.0f + world->movers.haste[slot]);
}

/* Whether it may be off the navmesh, and is never moved onto it. */
static inline bool world_stands_free(const World *world, uint32_t slot)
{
    return world_body(world, slot)->is_stationary || world->entities.is_mirrored[slot];
}

static inline const Fighter *world_fighter(const World *world, uint32_t slot)
{
    return &world_body(world, slot)->fighter;
}

/* By its number plus 1, as combat refers to items. */
static inline const Item *world_item(const World *world, uint16_t item)
{
    return &world->def.combat.items[item - 1];
}

/* The yaw that its head points along. It may be outside -pi to pi. */
static inline float world_look_yaw(const World *world, uint32_t slot)
{
    return world->entities.yaw[slot] + world->poses.head_turn[slot];
}

/*
 * The gait that others see and hear. A player who asks for a slower one has it only on slowing to it, or else one who
 * crouched just in the ticks when a guard looks could sprint unseen and unheard.
 */
static inline Gait world_gait(const World *world, uint32_t slot)
{
    Gait asked = world->poses.gait[slot];
    if (world->entities.kind[slot] != ENTITY_PLAYER || world->entities.is_mirrored[slot] ||
        world->combat.actions.grip[slot] == GRIP_DASH)
        return asked;
    float speed_m_s = vec2_length(world->entities.velocity[slot]) - GAIT_SLACK_M_S;
    if (speed_m_s <= world_speed_m_s(world, slot, asked))
        return asked;
    return speed_m_s <= world_speed_m_s(world, slot, GAIT_WALK) ? GAIT_WALK : GAIT_RUN;
}

static inline bool world_is_crouching(const World *world, uint32_t slot)
{
    return world->poses.gait[slot] == GAIT_CROUCH && world_gait(world, slot) == GAIT_CROUCH;
}

/* Where it sees from, and what others must see of it. */
static inline Vec3 world_eyes(const World *world, uint32_t slot)
{
    Vec3 eyes = world->entities.position[slot];
    eyes.y += world_body(world, slot)->eye_height_m * (world_is_crouching(world, slot) ? CROUCHED_HEIGHT : 1.0f);
    return eyes;
}

/* The navmesh that an entity walks on. */
static inline const NavMesh *world_mesh(const World *world, uint32_t slot)
{
    return world->meshes[world_body(world, slot)->size];
}

/* Which doors and ground its routes may take. */
static inline SearchRules world_archetype_search_rules(const World *world, uint32_t archetype)
{
    bool has_doors = world->doors.state.table.rows > 0;
    const uint8_t *barred = has_doors ? doors_barred_to(&world->doors, archetype) : NULL;
    return (SearchRules){world->def.path_weight, world->def.bodies[archetype].extra_area_costs, barred};
}

static inline SearchRules world_search_rules(const World *world, uint32_t slot)
{
    return world_archetype_search_rules(world, world->entities.archetype[slot]);
}

/* Where an entity stands, or where it will land if it is crossing a link. */
static inline NavPoint world_footing(const World *world, uint32_t slot)
{
    NavPoint place = entities_place(&world->entities, slot);
    if (world->movers.link[slot] != 0)
        place.position = world->movers.link_to[slot];
    return place;
}

/* The link that an entity is crossing, or NULL. */
static inline const Place *world_link_of(const World *world, uint32_t slot)
{
    uint16_t link = world->movers.link[slot];
    return link ? &world->def.level->places.of[PLACE_LINK].items[link - 1] : NULL;
}

/* Whether nothing of the level, no shut door and no obstacle lies between two points. */
bool world_sight_is_clear(const World *world, Vec3 from, Vec3 to);

/* The fewest ticks that last at least this long. */
Tick world_ticks_in(const World *world, double seconds);

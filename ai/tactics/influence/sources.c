#include "ai/tactics/influence/sources.h"

#include "ai/ai.h"
#include "world/core/angle.h"
#include "world/nav/locate.h"

#include <string.h>

#define SQUARE_M 16.0f
#define THING_EYE_HEIGHT_M 1.0f
#define ITEM_HEIGHT_M 0.3f

enum { SQUARE_BITS = 12, LAST_SQUARE = (1 << SQUARE_BITS) - 1, FEWEST_BUCKETS = 1024 };

static const Column ROW_COLUMNS[] = {COLUMN(SourceRows, source, SCALAR_F32), COLUMN(SourceRows, tag, SCALAR_U32),
                                     COLUMN(SourceRows, witnesses, SCALAR_U64)};
static const TableSchema ROWS_SCHEMA = TABLE_SCHEMA(SourceRows, "influence_sources", ROW_COLUMNS);

static const Column BUCKET_COLUMNS[] = {COLUMN(SourceBuckets, first, SCALAR_U32)};
static const TableSchema BUCKETS_SCHEMA = TABLE_SCHEMA(SourceBuckets, "influence_buckets", BUCKET_COLUMNS);

static const Column ACQUAINTANCE_COLUMNS[] = {COLUMN(Acquaintance, known_to, SCALAR_U64)};
static const TableSchema ACQUAINTANCE_SCHEMA = TABLE_SCHEMA(Acquaintance, "influence_known", ACQUAINTANCE_COLUMNS);

static bool is_named_by_a_layer(const InfluenceDef *def, uint32_t archetype)
{
    for (const Layer *layer = def->layers.items; layer < def->layers.items + def->layers.count; layer++) {
        if (!layer->expression && layer->has_archetype[archetype])
            return true;
    }
    return false;
}

static uint32_t most_sources(const InfluenceDef *def, const WorldDef *world)
{
    uint32_t piles = world->combat.pickup_count + world->combat.max_dropped_items;
    bool has_named = false;
    for (uint32_t archetype = 0; archetype < world->body_count; archetype++)
        has_named |= is_named_by_a_layer(def, archetype);
    uint32_t most_witnesses = has_named ? world->factions.count + 1 : 0;
    uint32_t most = (1 + MAX_CONTACTS + most_witnesses) * world->capacity;
    for (uint32_t i = 0; i < def->layers.count; i++)
        most += def->layers.items[i].thing_count > 0 ? def->layers.items[i].thing_count + piles : 0;
    return most;
}

void sources_init(Sources *sources, const InfluenceDef *def, const WorldDef *world)
{
    uint32_t bucket_count = FEWEST_BUCKETS;
    while (bucket_count < world->capacity)
        bucket_count *= 2;
    table_init(&sources->rows.table, &ROWS_SCHEMA, most_sources(def, world), 0);
    table_init(&sources->buckets.table, &BUCKETS_SCHEMA, bucket_count, 0);
    table_use_row(&sources->buckets.table, bucket_count - 1);
    table_init(&sources->acquaintance.table, &ACQUAINTANCE_SCHEMA, world->capacity, 0);
    sources->sightings = memory_alloc(world->capacity, sizeof *sources->sightings);
}

void sources_release(Sources *sources)
{
    table_release(&sources->rows.table);
    table_release(&sources->buckets.table);
    table_release(&sources->acquaintance.table);
    free(sources->sightings);
}

static uint32_t square_along(float offset_m)
{
    return (uint32_t)clamp_f32(offset_m / SQUARE_M, 0.0f, (float)LAST_SQUARE);
}

static uint32_t key_of(uint32_t group, uint32_t column, uint32_t row)
{
    return (group << SQUARE_BITS | row) << SQUARE_BITS | column;
}

static uint32_t group_of(uint32_t key)
{
    return key >> 2 * SQUARE_BITS;
}

static uint32_t *bucket_of(const Sources *sources, uint32_t key)
{
    uint32_t hash = (uint32_t)(key * UINT64_C(0x9E3779B97F4A7C15) >> 32);
    return &sources->buckets.first[hash & (sources->buckets.table.rows - 1)];
}

SourceWalk sources_around(const Sources *sources, const World *world, uint32_t group, Vec3 centre, float radius_m)
{
    Vec2 offset = vec2_sub(vec3_ground(centre), influence_mesh(world)->layout.origin);
    return (SourceWalk){
        .sources = sources,
        .group = group,
        .min_column = square_along(offset.x - radius_m),
        .max_column = square_along(offset.x + radius_m),
        .max_row = square_along(offset.z + radius_m),
        .column = square_along(offset.x - radius_m),
        .row = square_along(offset.z - radius_m),
    };
}

bool sources_next(SourceWalk *walk, uint32_t *row)
{
    for (;; walk->looked_at++) {
        if (walk->next != 0) {
            *row = walk->next - 1;
            const SourceTag *tag = &walk->sources->rows.tag[*row];
            walk->next = tag->next;
            if (tag->key != walk->key)
                continue;
            walk->looked_at++;
            return true;
        }
        if (walk->row > walk->max_row)
            return false;
        walk->key = key_of(walk->group, walk->column, walk->row);
        walk->next = *bucket_of(walk->sources, walk->key);
        if (walk->column++ == walk->max_column) {
            walk->column = walk->min_column;
            walk->row++;
        }
    }
}

bool influence_locate(const World *world, Vec3 point, NavPoint *place)
{
    return vec3_is_finite(point) &&
           nav_locate_clear_of(influence_mesh(world), point, NAV_SNAP_REACH, world->doors.state.is_shut, place);
}

typedef struct {
    Sources *sources;
    const Ai *ai;
    const World *world;
    uint64_t *steps;
} Gathering;

/* Until all are gathered, a key holds only its group. */
static uint32_t add(const Gathering *gathering, uint32_t group, Source source, PolyId poly)
{
    SourceRows *rows = &gathering->sources->rows;
    uint32_t row = rows->table.rows;
    table_use_row(&rows->table, row);
    rows->source[row] = source;
    rows->tag[row] = (SourceTag){.key = key_of(group, 0, 0), .poly = poly};
    return row;
}

static uint32_t add_entity(const Gathering *gathering, uint32_t group, Source source, PolyId poly, uint32_t slot)
{
    uint32_t row = add(gathering, group, source, poly);
    SourceTag *tag = &gathering->sources->rows.tag[row];
    tag->archetype = gathering->world->entities.archetype[slot];
    tag->faction = gathering->world->entities.faction[slot];
    return row;
}

/* The polygon at a point where an entity is or was. It is usually still in it, which saves looking. */
static PolyId poly_near(const World *world, uint32_t slot, Vec3 point)
{
    NavPoint now = world_footing(world, slot);
    if (world_body(world, slot)->size == 0 && fabsf(now.position.y - point.y) < NAV_SNAP_REACH.y &&
        nav_poly_contains(influence_mesh(world), now.poly, vec3_ground(point)))
        return now.poly;
    NavPoint place = {point, NAV_NONE};
    influence_locate(world, point, &place);
    return place.poly;
}

static Source source_of(const World *world, uint32_t slot, Vec3 position)
{
    return (Source){.position = position, .eye_height_m = world_body(world, slot)->eye_height_m, .weight = 1.0f};
}

static void add_member(const Gathering *gathering, uint32_t slot)
{
    const World *world = gathering->world;
    const Body *body = world_body(world, slot);
    NavPoint footing = world_footing(world, slot);
    Source source = source_of(world, slot, footing.position);
    source.facing = yaw_direction(world_look_yaw(world, slot));
    PolyId poly =
        body->size == 0 && !world_stands_free(world, slot) ? footing.poly : poly_near(world, slot, footing.position);
    add_entity(gathering, GROUP_MEMBERS + faction_number(world_allegiance(world, slot)), source, poly, slot);
}

/* A faction knows of someone once, by the freshest news. `next` chains the factions that know of the same one. */
static void add_contact(const Gathering *gathering, uint32_t group, const Contact *contact)
{
    const World *world = gathering->world;
    SourceRows *rows = &gathering->sources->rows;
    uint32_t slot = contact->id.slot;
    Source source = source_of(world, slot, contact->footing);
    if (contact->visibility > 0.0f)
        source.facing = yaw_direction(world_look_yaw(world, slot));
    else
        source.unseen_s = (float)(world_tick(world) - contact->sensed_at + 1) * world->tick_s;

    uint32_t *link = &gathering->sources->sightings[slot];
    while (*link != 0 && group_of(rows->tag[*link - 1].key) != group)
        link = &rows->tag[*link - 1].next;
    if (*link == 0)
        *link = 1 + add_entity(gathering, group, source, NAV_NONE, slot);
    else if (source.unseen_s < rows->source[*link - 1].unseen_s)
        rows->source[*link - 1] = source;
}

static void add_contacts_of(const Gathering *gathering, uint32_t slot)
{
    const World *world = gathering->world;
    const Allegiance *allegiance = world_allegiance(world, slot);
    const Contact *contacts = gathering->ai->perceptions.perception[slot].contacts;
    for (uint32_t i = 0; i < MAX_CONTACTS; i++) {
        if (!contacts[i].is_noticed || !entities_is_alive(&world->entities, contacts[i].id))
            continue;
        add_contact(gathering, GROUP_CONTACTS + faction_number(allegiance), &contacts[i]);
        gathering->sources->acquaintance.known_to[contacts[i].id.slot] |= allegiance->member_of;
    }
}

/* Nobody keeps a contact for someone who is neutral, so they count only while they are in view. */
static void add_for_witnesses(const Gathering *gathering, uint32_t slot)
{
    const World *world = gathering->world;
    Witnesses witnesses =
        witnesses_of(gathering->ai, world, world_eyes(world, slot), world_allegiance(world, slot), gathering->steps);
    Contact seen = {
        .id = entities_id(&world->entities, slot), .footing = world_footing(world, slot).position, .visibility = 1.0f};
    for (uint64_t factions = witnesses.factions; factions != 0; factions &= factions - 1)
        add_contact(gathering, GROUP_CONTACTS + (uint32_t)__builtin_ctzll(factions), &seen);
    if (witnesses.factionless)
        add_contact(gathering, GROUP_CONTACTS + NO_FACTION, &seen);
}

static void locate_contacts(const Gathering *gathering)
{
    SourceRows *rows = &gathering->sources->rows;
    for (uint32_t slot = 0; slot < gathering->world->entities.table.rows; slot++) {
        uint32_t *first = &gathering->sources->sightings[slot];
        for (uint32_t link = *first; link != 0; link = rows->tag[link - 1].next)
            rows->tag[link - 1].poly = poly_near(gathering->world, slot, rows->source[link - 1].position);
        *first = 0;
    }
}

static void add_thing(const Gathering *gathering, uint32_t layer, Vec3 position, float weight, Witnesses witnesses)
{
    NavPoint place = {position, NAV_NONE};
    influence_locate(gathering->world, position, &place);
    Source source = {.position = place.position, .eye_height_m = THING_EYE_HEIGHT_M, .weight = weight};
    uint32_t row = add(gathering, GROUP_THINGS + layer, source, place.poly);
    gathering->sources->rows.witnesses[row] = witnesses;
}

static Witnesses witnesses_of_pile(const Gathering *gathering, uint32_t row)
{
    const World *world = gathering->world;
    if (row < world->def.combat.pickup_count && world->def.combat.pickups[row].is_known)
        return KNOWN_TO_ALL;
    Vec3 top = vec3_add(world->combat.ground.position[row], (Vec3){0.0f, ITEM_HEIGHT_M, 0.0f});
    return witnesses_of(gathering->ai, world, top, NULL, gathering->steps);
}

static void add_things(const Gathering *gathering, uint32_t number)
{
    const Layer *layer = &gathering->ai->def.influence.layers.items[number];
    const GroundItems *ground = &gathering->world->combat.ground;
    for (const LayerThing *thing = layer->things; thing < layer->things + layer->thing_count; thing++) {
        if (!thing->is_item)
            add_thing(gathering, number, thing->position, thing->weight, KNOWN_TO_ALL);
        for (uint32_t row = 0; thing->is_item && row < ground->table.rows; row++) {
            if (ground->stack[row].item == thing->item + 1)
                add_thing(gathering, number, ground->position[row], thing->weight, witnesses_of_pile(gathering, row));
        }
    }
}

static void sort_into_squares(Sources *sources, const World *world)
{
    memset(sources->buckets.first, 0, sources->buckets.table.rows * sizeof *sources->buckets.first);
    for (uint32_t row = 0; row < sources->rows.table.rows; row++) {
        SourceTag *tag = &sources->rows.tag[row];
        Vec2 offset = vec2_sub(vec3_ground(sources->rows.source[row].position), influence_mesh(world)->layout.origin);
        tag->key = key_of(group_of(tag->key), square_along(offset.x), square_along(offset.z));
        uint32_t *first = bucket_of(sources, tag->key);
        tag->next = *first;
        *first = row + 1;
    }
}

uint64_t sources_gather(Sources *sources, const Ai *ai, const World *world)
{
    uint64_t steps = 0;
    Gathering gathering = {sources, ai, world, &steps};
    const Entities *entities = &world->entities;
    table_reset(&sources->rows.table, 0);
    table_reset(&sources->acquaintance.table, entities->table.rows);
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        if (!entities->is_on_site[slot] || entities->is_dead[slot])
            continue;
        add_member(&gathering, slot);
        if (ai->def.brains[entities->archetype[slot]].senses)
            add_contacts_of(&gathering, slot);
        if (is_named_by_a_layer(&ai->def.influence, entities->archetype[slot]))
            add_for_witnesses(&gathering, slot);
    }
    locate_contacts(&gathering);
    for (uint32_t layer = 0; layer < ai->def.influence.layers.count; layer++) {
        if (ai->def.influence.layers.items[layer].thing_count > 0)
            add_things(&gathering, layer);
    }
    sort_into_squares(sources, world);
    return steps;
}

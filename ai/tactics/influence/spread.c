#include "ai/tactics/influence/spread.h"

#include "ai/tactics/influence/flood.h"
#include "world/core/angle.h"

enum { STEPS_TO_BEGIN = 4, MAX_WATCHERS = 8 };

/* A source that would see the place, unless something is in between. */
typedef struct {
    Vec3 eyes;
    float value;
} Watcher;

typedef struct {
    const SpreadQuestion *question;
    NavPoint place;
    float cone_cosine;
    float value;
    uint32_t steps;

    bool has_flooded; /* that waits for the first source that needs it */
    Flood *flood;

    uint32_t watcher_count;
    Watcher *watchers; /* the strongest, in order */
} Tally;

static float left_at(const Layer *layer, float distance_m)
{
    float left = 1.0f - distance_m / layer->range_m;
    if (left <= 0.0f)
        return 0.0f;
    return layer->decay == DECAY_NONE ? 1.0f : layer->decay == DECAY_QUADRATIC ? square(left) : left;
}

static void combine(Tally *tally, float value)
{
    if (tally->question->layer->combine == COMBINE_SUM)
        tally->value += value;
    else if (fabsf(value) > fabsf(tally->value))
        tally->value = value;
}

static float path_distance_m(Tally *tally, NavPoint source, float straight_m)
{
    const World *world = tally->question->world;
    if (source.poly == tally->place.poly)
        return straight_m;
    if (!tally->has_flooded) {
        flood_run(tally->flood, influence_mesh(world), world->doors.state.is_shut, tally->place,
                  tally->question->layer->range_m);
        tally->has_flooded = true;
    }

    /* Sources are found by their straight distance, so a teleporter must not bring them nearer than that. */
    return max_f32(flood_distance_m(tally->flood, source), straight_m);
}

static void add_watcher(Tally *tally, Watcher watcher)
{
    Watcher *watchers = tally->watchers;
    if (tally->watcher_count == MAX_WATCHERS && fabsf(watcher.value) <= fabsf(watchers[MAX_WATCHERS - 1].value))
        return;
    tally->watcher_count = min_u32(tally->watcher_count + 1, MAX_WATCHERS);
    uint32_t i = tally->watcher_count - 1;
    for (; i > 0 && fabsf(watcher.value) > fabsf(watchers[i - 1].value); i--)
        watchers[i] = watchers[i - 1];
    watchers[i] = watcher;
}

static void cast_rays(Tally *tally)
{
    const Layer *layer = tally->question->layer;
    Vec3 point = vec3_add(tally->place.position, (Vec3){0.0f, layer->height_m, 0.0f});
    for (uint32_t i = 0; i < tally->watcher_count; i++) {
        tally->steps += STEPS_PER_RAY;
        if (!world_sight_is_clear(tally->question->world, tally->watchers[i].eyes, point))
            continue;
        combine(tally, tally->watchers[i].value);
        if (layer->combine == COMBINE_STRONGEST)
            return;
    }
}

static bool faces(const Tally *tally, const Source *source)
{
    if (tally->question->layer->cone_degrees >= 360.0f || vec2_length_sq(source->facing) == 0.0f)
        return true;
    Vec2 towards = vec3_ground(vec3_sub(tally->place.position, source->position));
    return vec2_dot(source->facing, towards) >= tally->cone_cosine * vec2_length(towards);
}

static void add_source(Tally *tally, const Source *source, PolyId poly, float weight)
{
    const Layer *layer = tally->question->layer;
    float straight_m = vec3_distance(source->position, tally->place.position);
    float strength = layer->strength * weight;
    if (layer->fade_s > 0.0f)
        strength *= max_f32(1.0f - source->unseen_s / layer->fade_s, 0.0f);
    if (strength == 0.0f || !faces(tally, source))
        return;

    if (layer->spread == SPREAD_SIGHT) {
        Vec3 eyes = vec3_add(source->position, (Vec3){0.0f, source->eye_height_m, 0.0f});
        add_watcher(tally, (Watcher){eyes, strength * left_at(layer, straight_m)});
    } else if (layer->combine == COMBINE_SUM || fabsf(strength) * left_at(layer, straight_m) > fabsf(tally->value)) {
        float distance_m = path_distance_m(tally, (NavPoint){source->position, poly}, straight_m);
        combine(tally, strength * left_at(layer, distance_m));
    }
}

/* 0 if its entities are not sources of this layer. */
static float weight_of(const SpreadQuestion *question, uint32_t archetype, uint32_t faction)
{
    const Layer *layer = question->layer;
    const Allegiance *own = question->viewpoint.allegiance;
    const Allegiance *other = allegiance_of(&question->world->def, archetype, faction);
    bool counts = layer->has_archetype[archetype] || (layer->has_allies && are_allies(own, other)) ||
                  (layer->has_enemies && are_enemies(own, other));
    return counts ? layer->weights[archetype] : 0.0f;
}

static void add_group(Tally *tally, uint32_t group)
{
    const SpreadQuestion *question = tally->question;
    const SourceRows *rows = &question->sources->rows;
    float range_m = question->layer->range_m;
    SourceWalk walk = sources_around(question->sources, question->world, group, tally->place.position, range_m);
    for (uint32_t row; sources_next(&walk, &row);) {
        const Source *source = &rows->source[row];
        if (vec3_distance_sq(source->position, tally->place.position) >= square(range_m))
            continue;
        if (group < GROUP_THINGS)
            add_source(tally, source, rows->tag[row].poly,
                       weight_of(question, rows->tag[row].archetype, rows->tag[row].faction));
        else if (!question->viewpoint.has_senses ||
                 witnesses_include(rows->witnesses[row], faction_number(question->viewpoint.allegiance)))
            add_source(tally, source, rows->tag[row].poly, source->weight);
    }
    tally->steps += walk.looked_at / SOURCES_PER_STEP;
}

/* One with senses knows where its allies are, and of anyone else only what its faction has perceived. */
static void add_entities(Tally *tally)
{
    const SpreadQuestion *question = tally->question;
    const Viewpoint *viewpoint = &question->viewpoint;
    const WorldDef *def = &question->world->def;
    uint64_t factions = 0;
    bool has_contacts = false;
    bool has_factionless = false;
    uint32_t last_faction = *question->world->globals.turncoats > 0 ? def->factions.count : 0;
    for (uint32_t faction = 0; faction <= last_faction; faction++) {
        for (uint32_t archetype = 0; archetype < def->body_count; archetype++) {
            const Allegiance *other = allegiance_of(def, archetype, faction);
            if (weight_of(question, archetype, faction) == 0.0f)
                continue;
            if (viewpoint->has_senses && !are_allies(viewpoint->allegiance, other))
                has_contacts = true;
            else if (other->member_of)
                factions |= other->member_of;
            else
                has_factionless = true;
        }
    }

    for (; factions != 0; factions &= factions - 1)
        add_group(tally, GROUP_MEMBERS + (uint32_t)__builtin_ctzll(factions));
    if (has_factionless)
        add_group(tally, GROUP_MEMBERS + NO_FACTION);
    if (has_contacts)
        add_group(tally, GROUP_CONTACTS + faction_number(viewpoint->allegiance));
}

float spread_value(const SpreadQuestion *question, NavPoint place, ReadCounts *counts)
{
    const Layer *layer = question->layer;
    Flood flood;
    Watcher watchers[MAX_WATCHERS];
    Tally tally = {
        .question = question,
        .place = place,
        .cone_cosine = angle_cos(0.5f * layer->cone_degrees * RADIANS_PER_DEGREE),
        .steps = STEPS_TO_BEGIN,
        .flood = &flood,
        .watchers = watchers,
    };
    add_entities(&tally);
    if (layer->thing_count > 0)
        add_group(&tally, GROUP_THINGS + question->number);
    cast_rays(&tally);

    counts->cells++;
    counts->steps += tally.steps + (tally.has_flooded ? flood.steps : 0);
    counts->cut_short += tally.has_flooded && flood.is_cut_short;
    return tally.value;
}

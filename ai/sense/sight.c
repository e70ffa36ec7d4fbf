#include "ai/sense/sight.h"

#include "ai/sense/cues.h"
#include "world/core/angle.h"

/* Anything fainter is not seen at all. */
#define FAINTEST 0.02f

#define BODY_HEIGHT_M 0.3f
#define TOUCH_GAP_M 0.1f
#define SILENT_BELOW_M_S 0.3f

/* 2^32 over the golden ratio, as in Fibonacci hashing. */
#define SCRAMBLER 0x9E3779B9u

enum { MAX_CANDIDATES = 12 };

/* 1 up to `full`, and falling evenly to `least` at `end`. */
static float fall_off(float x, float full, float end, float least)
{
    if (x <= full)
        return 1.0f;
    return x >= end ? least : 1.0f + (least - 1.0f) * (x - full) / (end - full);
}

/* 0 outside the cone. It is measured across the ground, so the cone has no top or bottom. */
static float strength_by_angle(const Mind *mind, Vec3 point)
{
    const SightDef *def = &mind->def->senses->sight;
    Vec2 towards = vec3_ground(vec3_sub(point, mind_position(mind)));
    float off_degrees =
        fabsf(angle_wrap(yaw_of(towards) - world_look_yaw(mind->world, mind->self.slot))) / RADIANS_PER_DEGREE;
    if (off_degrees > 0.5f * def->cone_degrees && def->cone_degrees < 360.0f)
        return 0.0f;
    return fall_off(off_degrees, 0.5f * def->clear_cone_degrees, 0.5f * def->cone_degrees, def->edge_strength);
}

/* All that can be told of a sighting without a ray. */
typedef struct {
    Vec3 point;
    float distance_m;
    float stance, angle; /* strengths */
    float reach_m;       /* in full light */
    bool is_near;
} Prospect;

/* False if it is out of sight whatever lies between. */
static bool size_up(const Mind *mind, uint32_t slot, bool is_tracked, Prospect *prospect)
{
    const SightDef *def = &mind->def->senses->sight;
    const World *world = mind->world;
    Vec3 position = world->entities.position[slot];
    bool is_dead = world->entities.is_dead[slot];
    prospect->point = is_dead ? vec3_add(position, (Vec3){0.0f, BODY_HEIGHT_M, 0.0f}) : world_eyes(world, slot);
    prospect->distance_m = vec3_distance(position, mind_position(mind));
    prospect->stance = is_dead || world_is_crouching(world, slot) ? def->crouch_strength : 1.0f;
    prospect->reach_m = (is_tracked ? def->lose_range_m : def->range_m) * prospect->stance;
    float touching_m = is_dead ? 0.0f : mind_body(mind)->radius_m + world_body(world, slot)->radius_m + TOUCH_GAP_M;
    prospect->is_near =
        def->near_m > 0.0f && prospect->distance_m < max_f32(def->near_m * prospect->stance, touching_m);
    if (prospect->is_near || prospect->distance_m > prospect->reach_m || def->range_m == 0.0f)
        return prospect->is_near && def->range_m > 0.0f;
    prospect->angle = strength_by_angle(mind, position);
    return prospect->angle > 0.0f;
}

/* Darkness and a crouch each shorten the range as well as slowing the meters, so a shadow can hide someone outright. */
static float visibility_of(const Mind *mind, const Prospect *prospect)
{
    const SightDef *def = &mind->def->senses->sight;
    if (!world_sight_is_clear(mind->world, world_eyes(mind->world, mind->self.slot), prospect->point))
        return 0.0f;
    if (prospect->is_near)
        return 1.0f;

    float light =
        def->night_vision < 1.0f ? max_f32(lights_brightness(mind->world, prospect->point), def->night_vision) : 1.0f;
    if (prospect->distance_m > prospect->reach_m * light)
        return 0.0f;
    float by_distance =
        fall_off(prospect->distance_m, def->clear_range_m, def->range_m * prospect->stance * light, def->far_strength);
    float visibility = by_distance * prospect->angle * prospect->stance * light;
    return visibility >= FAINTEST ? visibility : 0.0f;
}

/* From 0 to 1. `is_tracked` is for someone who was in sight at the last look. It casts a ray only if it must. */
static float sight_visibility(const Mind *mind, uint32_t slot, bool is_tracked, uint32_t *rays)
{
    Prospect prospect;
    if (!size_up(mind, slot, is_tracked, &prospect))
        return 0.0f;
    ++*rays;
    return visibility_of(mind, &prospect);
}

uint32_t sight_rays_needed(const Perception *perception)
{
    uint32_t rays = RAYS_FOR_DISCOVERY;
    for (uint32_t i = 0; i < MAX_CONTACTS; i++)
        rays += !entity_id_is_nobody(perception->contacts[i].id);
    return rays;
}

typedef struct {
    uint32_t slot;
    float distance_m;
    bool is_dead;
} Candidate;

typedef struct {
    Candidate unseen[MAX_CANDIDATES]; /* the first that a ray might find, in order */
    uint32_t unseen_count;
    uint32_t spare_count;      /* of those for whom the list has no room */
    uint32_t spare, spare_lot; /* the slot of the one of them that has drawn the lowest lot */
    uint32_t salt;             /* which makes the lots differ from look to look */
    uint32_t loudest;          /* the slot whose footsteps carry best to here */
    float loudest_part;        /* its distance over its footsteps' radius; 1 or more if there are none */
} Survey;

/* The living come before the dead, and then the nearer. */
static bool is_before(Candidate a, Candidate b)
{
    return a.is_dead == b.is_dead ? a.distance_m < b.distance_m : b.is_dead;
}

static void survey_add_spare(Survey *survey, uint32_t slot)
{
    uint32_t lot = (slot ^ survey->salt) * SCRAMBLER;
    if (survey->spare_count++ == 0 || lot < survey->spare_lot) {
        survey->spare = slot;
        survey->spare_lot = lot;
    }
}

static void survey_add(Survey *survey, Candidate candidate)
{
    uint32_t i = survey->unseen_count;
    for (; i > 0 && is_before(candidate, survey->unseen[i - 1]); i--) {
        if (i < MAX_CANDIDATES)
            survey->unseen[i] = survey->unseen[i - 1];
        else
            survey_add_spare(survey, survey->unseen[i - 1].slot);
    }
    if (i < MAX_CANDIDATES)
        survey->unseen[i] = candidate;
    else
        survey_add_spare(survey, candidate.slot);
    survey->unseen_count = min_u32(survey->unseen_count + 1, MAX_CANDIDATES);
}

static float footstep_radius(const World *world, uint32_t slot)
{
    if (vec2_length_sq(world->entities.velocity[slot]) < square(SILENT_BELOW_M_S))
        return 0.0f;
    return world_body(world, slot)->footstep_radius_m[world_gait(world, slot)];
}

static Tick died_at(const World *world, EntityId body)
{
    return world->combat.actions.began[body.slot];
}

static bool knows_body(const Mind *mind, EntityId id)
{
    const Perception *perception = mind->perception;
    for (uint32_t i = 0; i < BODIES_REMEMBERED; i++) {
        if (entity_id_equal(perception->bodies[i], id))
            return true;
    }
    return died_at(mind->world, id) < perception->bodies_known_before;
}

/* It keeps the latest to die. Simply dropping one would have it find the bodies of a heap again, in turn, for ever. */
static void remember_body(Mind *mind, EntityId id)
{
    Perception *perception = mind->perception;
    const World *world = mind->world;
    for (EntityId *kept = perception->bodies; kept < perception->bodies + BODIES_REMEMBERED; kept++) {
        if (!entities_exists(&world->entities, *kept)) {
            *kept = id;
            return;
        }
        if (died_at(world, *kept) < died_at(world, id)) {
            EntityId earlier = *kept;
            *kept = id;
            id = earlier;
        }
    }
    if (died_at(world, id) >= perception->bodies_known_before)
        perception->bodies_known_before = died_at(world, id) + 1;
}

static void consider(const Mind *mind, uint32_t slot, Survey *survey)
{
    const World *world = mind->world;
    const Allegiance *own = mind_allegiance(mind), *theirs = world_allegiance(world, slot);
    bool is_dead = world->entities.is_dead[slot];
    if (slot == mind->self.slot || !(is_dead ? are_allies(own, theirs) : are_enemies(own, theirs)))
        return;

    EntityId id = entities_id(&world->entities, slot);
    const Contact *contact = perception_find(mind->perception, id);
    Prospect prospect;
    if (!contact && !(is_dead && knows_body(mind, id)) && size_up(mind, slot, false, &prospect))
        survey_add(survey, (Candidate){slot, prospect.distance_m, is_dead});

    float radius_m = is_dead || (contact && contact->visibility > 0.0f) ? 0.0f : footstep_radius(world, slot);
    float distance_m = vec3_distance(world->entities.position[slot], mind_position(mind));
    if (distance_m < survey->loudest_part * radius_m * mind->def->senses->hearing.acuity) {
        survey->loudest = slot;
        survey->loudest_part = distance_m / (radius_m * mind->def->senses->hearing.acuity);
    }
}

static float survey_radius_m(const SensesDef *def, float loudest_footstep_m)
{
    return max_f32(max_f32(def->sight.range_m, def->sight.near_m), loudest_footstep_m * def->hearing.acuity);
}

bool sight_has_anyone_near(const World *world, uint32_t slot, const SensesDef *def, const Grid *sought,
                           float loudest_footstep_m)
{
    Vec3 here = world->entities.position[slot];
    float radius_m = survey_radius_m(def, loudest_footstep_m);
    GridWindow window = grid_window(sought, vec3_ground(here), radius_m);
    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(sought, &window, row);
        for (uint32_t rank = run.begin; rank < run.end; rank++) {
            if (vec3_distance_sq(world->entities.position[sought->slots[rank]], here) <= square(radius_m))
                return true;
        }
    }
    return false;
}

static void take_survey(const Mind *mind, const Grid *sought, float loudest_footstep_m, Survey *survey)
{
    Vec3 here = mind_position(mind);
    float radius_m = survey_radius_m(mind->def->senses, loudest_footstep_m);
    GridWindow window = grid_window(sought, vec3_ground(here), radius_m);
    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(sought, &window, row);
        for (uint32_t rank = run.begin; rank < run.end; rank++) {
            uint32_t slot = sought->slots[rank];
            if (vec3_distance_sq(mind->world->entities.position[slot], here) <= square(radius_m))
                consider(mind, slot, survey);
        }
    }
}

static void discover(Mind *mind, uint32_t slot, float visibility)
{
    const Entities *entities = &mind->world->entities;
    if (entities->is_dead[slot]) {
        remember_body(mind, entities_id(entities, slot));
        perception_take_cue(mind, CUE_BODY, entities->position[slot], NULL);
        cue_raise_event(mind, mind->content->sensing.events[CUE_BODY]);
        return;
    }
    Contact *contact = perception_admit(mind, entities_id(entities, slot), threat_of_sighting(visibility));
    if (contact) {
        contact->visibility = visibility;
        contact_observe(contact, mind);
    }
}

static void look_at(Mind *mind, uint32_t slot, uint32_t *rays)
{
    float visibility = sight_visibility(mind, slot, false, rays);
    if (visibility > 0.0f)
        discover(mind, slot, visibility);
}

/*
 * The first gets a ray every time and the rest take turns, so that those behind a wall cannot hide one in the open. If
 * there are too many to list, every other turn goes by lot to one of those left over.
 */
static void look_for_more(Mind *mind, const Survey *survey, uint32_t *rays)
{
    if (survey->unseen_count > 0)
        look_at(mind, survey->unseen[0].slot, rays);
    if (survey->unseen_count < 2)
        return;
    uint32_t looks = mind->perception->looks;
    uint32_t turn = survey->spare_count > 0 ? looks / 2 : looks;
    uint32_t next = survey->unseen[1 + turn % (survey->unseen_count - 1)].slot;
    look_at(mind, survey->spare_count > 0 && looks % 2 == 1 ? survey->spare : next, rays);
}

static void listen_for_footsteps(Mind *mind, const Survey *survey, uint32_t *rays)
{
    const World *world = mind->world;
    if (survey->loudest_part >= 1.0f)
        return;
    EntityId id = entities_id(&world->entities, survey->loudest);
    const Contact *contact = perception_find(mind->perception, id);
    if (!contact || contact->visibility == 0.0f)
        cue_hear(mind, world->entities.position[id.slot], footstep_radius(world, id.slot), id, true, rays);
}

uint32_t sight_look(Mind *mind, const Grid *sought, float loudest_footstep_m)
{
    Perception *perception = mind->perception;
    uint32_t rays = 0;

    /* Off site it perceives nothing, but its meters must drain and its memories age. */
    bool is_here = mind->world->entities.is_on_site[mind->self.slot];
    for (Contact *contact = perception->contacts; contact < perception->contacts + MAX_CONTACTS; contact++) {
        if (!entities_is_alive(&mind->world->entities, contact->id))
            continue;
        bool is_there = is_here && mind->world->entities.is_on_site[contact->id.slot];
        contact->visibility =
            is_there ? sight_visibility(mind, contact->id.slot, contact->visibility > 0.0f, &rays) : 0.0f;
        if (contact->visibility > 0.0f)
            contact_observe(contact, mind);
    }

    Survey survey = {.salt = perception->looks * SCRAMBLER, .loudest_part = 1.0f};
    if (is_here && perception->leashed_until == 0 && sought->count > 0)
        take_survey(mind, sought, loudest_footstep_m, &survey);
    look_for_more(mind, &survey, &rays);
    perception_pass_time(mind, (float)(mind->now - perception->looked_at) * mind->world->tick_s);
    listen_for_footsteps(mind, &survey, &rays);
    perception->looked_at = mind->now;
    perception->looks++;
    perception_settle(mind);
    return rays;
}

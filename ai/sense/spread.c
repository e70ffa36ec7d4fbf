/* Who learns of a noise, a blow or a call. */
#include "ai/sense/cues.h"
#include "ai/sense/senses.h"

typedef struct {
    Ai *ai;
    const World *world;
    Vec3 centre;
    float radius_m;
} Reach;

/* Calls `visit` for each living NPC in reach. It stops, and counts that, when this tick's budget runs out. */
static void visit_in_reach(const Reach *reach, void (*visit)(const Reach *reach, uint32_t slot, void *context),
                           void *context)
{
    const Grid *grid = &reach->world->grid;
    const Entities *entities = &reach->world->entities;
    uint32_t *visits_left = &reach->ai->sense_scratch->visits_left;
    GridWindow window = grid_window(grid, vec3_ground(reach->centre), reach->radius_m);
    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(grid, &window, row);
        if (run.end - run.begin >= *visits_left) {
            reach->ai->sense_stats.cut_short++;
            return;
        }
        *visits_left -= 1 + run.end - run.begin;
        for (uint32_t rank = run.begin; rank < run.end; rank++) {
            uint32_t slot = grid->slots[rank];
            if (entities->kind[slot] == ENTITY_NPC && !entities->is_dead[slot] &&
                vec3_distance_sq(entities->position[slot], reach->centre) <= square(reach->radius_m))
                visit(reach, slot, context);
        }
    }
}

static void hear(const Reach *reach, uint32_t slot, void *context)
{
    const Happening *noise = context;
    Ai *ai = reach->ai;
    if (!ai->def.brains[reach->world->entities.archetype[slot]].senses || ai_sees_target(ai, slot) ||
        entity_id_equal(entities_id(&reach->world->entities, slot), noise->actor))
        return;

    Mind mind = senses_begin_cue(ai, reach->world, slot);
    uint32_t rays = 0;
    if (cue_hear(&mind, noise->position, noise->amount, noise->actor, ai->sense_scratch->rays_left > 0, &rays))
        perception_settle(&mind);
    ai->sense_scratch->rays_left -= rays;
    ai->sense_stats.rays += rays;
    senses_finish(ai, &mind);
}

static void suffer(Ai *ai, const World *world, const Happening *hit)
{
    if (!entities_is_alive(&world->entities, hit->subject))
        return;
    Mind mind = senses_begin_cue(ai, world, hit->subject.slot);
    cue_raise_event(&mind, ai->def.sensing.events[CUE_DAMAGE]);
    if (mind.perception) {
        cue_suffer(&mind, hit->actor, hit->amount);
        perception_settle(&mind);
    }
    senses_finish(ai, &mind);
}

void senses_take_in(Ai *ai, const World *world, const Happening *happening)
{
    float radius_m = happening->amount * ai->sense_scratch->keenest_hearing;
    if (happening->kind == HAPPENED_HIT)
        suffer(ai, world, happening);
    else if (radius_m > 0.0f)
        visit_in_reach(&(Reach){ai, world, happening->position, radius_m}, hear, (void *)happening);
}

typedef struct {
    const Allegiance *caller;
    uint32_t count; /* of those reached, who are listed in the scratch */
} Relay;

static void reach_ally(const Reach *reach, uint32_t slot, void *context)
{
    Relay *relay = context;
    SenseScratch *scratch = reach->ai->sense_scratch;
    if (!scratch->is_reached[slot] && are_allies(relay->caller, world_allegiance(reach->world, slot))) {
        scratch->is_reached[slot] = true;
        scratch->slots[relay->count++] = slot;
    }
}

static void tell(Ai *ai, const World *world, uint32_t slot, const Tidings *tidings, EventId event)
{
    Mind mind = senses_begin_cue(ai, world, slot);
    bool is_leashed = mind.perception && mind.perception->leashed_until != 0;
    if (!is_leashed)
        cue_raise_event(&mind, event);
    if (!is_leashed && mind.perception) {
        cue_be_told(&mind, tidings);
        perception_settle(&mind);
    }
    senses_finish(ai, &mind);
}

/* Breadth first: those reached by one hop pass it on in the next. */
void senses_spread_call(Ai *ai, const World *world, const Request *call)
{
    SenseScratch *scratch = ai->sense_scratch;
    uint32_t caller = call->actor.slot;
    Tidings tidings;
    if (!entities_exists(&world->entities, call->actor))
        return;
    Mind mind = senses_begin(ai, world, caller);
    if (!cue_tidings_of(&mind, &tidings))
        return;

    Relay relay = {world_allegiance(world, caller), 1};
    scratch->slots[0] = caller;
    scratch->is_reached[caller] = true;
    uint32_t next = 0;
    for (uint32_t hop = 0; hop < call->hops; hop++) {
        for (uint32_t end = relay.count; next < end; next++)
            visit_in_reach(&(Reach){ai, world, world->entities.position[scratch->slots[next]], call->range_m},
                           reach_ally, &relay);
    }

    for (uint32_t i = 0; i < relay.count; i++) {
        scratch->is_reached[scratch->slots[i]] = false;
        if (i > 0)
            tell(ai, world, scratch->slots[i], &tidings, call->event);
    }
}

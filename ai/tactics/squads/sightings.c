/* How what one member sees reaches the rest of its squad. */
#include "ai/sense/cues.h"
#include "ai/sense/senses.h"
#include "ai/tactics/squads/review.h"
#include "world/core/heap.h"

/* Each call passes over the whole squad, so this keeps a review linear. The longest silent go first. */
enum { MAX_CALLS_PER_REVIEW = 4 };

static bool lacks_news(Perception *perception, const Contact *told)
{
    const Contact *known = perception_find(perception, told->id);
    return !known || !known->is_noticed || (known->visibility == 0.0f && known->sensed_at < told->sensed_at);
}

/* True if the listener had no target, and so has been alerted. Only that raises the event. */
static bool tell(Ai *ai, const World *world, uint32_t slot, const Tidings *tidings)
{
    Perception *perception = &ai->perceptions.perception[slot];
    if (!ai->def.brains[world->entities.archetype[slot]].senses || !world->entities.is_on_site[slot] ||
        perception->leashed_until != 0 || !lacks_news(perception, &tidings->about))
        return false;

    Mind mind = senses_begin_cue(ai, world, slot);
    bool was_unaware = entity_id_is_nobody(perception->target);
    if (was_unaware)
        cue_raise_event(&mind, ai->def.sensing.events[CUE_CALL]);
    cue_be_told(&mind, tidings);
    perception_settle(&mind);
    senses_finish(ai, &mind);
    return was_unaware;
}

static void call_out(Ai *ai, World *world, uint32_t squad, const SightingsDef *def, uint32_t caller)
{
    Squads *squads = &ai->squad_state;
    Mind mind = senses_begin(ai, world, caller);
    Tidings tidings;
    if (!cue_tidings_of(&mind, &tidings))
        return;

    bool is_aloud = def->tell == TELL_BY_CALL;
    uint32_t alerted = 0;
    for (uint32_t slot = squad_first(squads, squad); slot != NO_MEMBER; slot = squad_next(squads, slot)) {
        if (slot != caller &&
            (!is_aloud || vec3_distance(world->entities.position[slot], mind_position(&mind)) <= def->range_m))
            alerted += tell(ai, world, slot, &tidings);
    }
    squads->members.may_call_at[caller] = mind_deadline(&mind, is_aloud ? (double)def->every_s : 0.0);
    squads->stats.calls++;
    if (alerted == 0)
        return;

    journal_note_choice(&mind, "to tell its squad", ai->def.squad_rules.defs[squad]->at, "%u had no target", alerted);
    if (is_aloud && def->bark_count > 0) {
        Random random = mind_random(&mind);
        world_apply(world,
                    &(Command){COMMAND_SAY, mind.self, .line = def->barks[random_below(&random, def->bark_count)]});
    }
}

void sightings_share(Ai *ai, World *world, uint32_t squad, const SightingsDef *def)
{
    Squads *squads = &ai->squad_state;
    Heap callers = {squads->scratch_keys, 0, squads->all.member_count[squad]};
    for (uint32_t slot = squad_first(squads, squad); slot != NO_MEMBER; slot = squad_next(squads, slot)) {
        Tick may_call_at = squads->members.may_call_at[slot];
        if (may_call_at > world_tick(world) || !ai_sees_target(ai, slot) ||
            review_ask(ai, world, slot, def->when, 1.0f) == 0.0f)
            continue;
        Tick silent_for = world_tick(world) - may_call_at;
        heap_push(&callers, (silent_for < UINT32_MAX ? UINT32_MAX - silent_for : 0) << 32 | slot);
    }
    for (uint32_t i = 0; i < MAX_CALLS_PER_REVIEW && callers.count > 0; i++)
        call_out(ai, world, squad, def, heap_key_item(heap_pop(&callers)));
}

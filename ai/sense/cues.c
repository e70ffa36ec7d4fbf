#include "ai/sense/cues.h"

#define NOISE_HEIGHT_M 1.0f

/* A noise is pinned on a known enemy only if it came from about where they are, and not from a stone that they threw.
 */
#define SAME_PLACE_M 1.5f

void cue_raise_event(Mind *mind, uint16_t event)
{
    const Program *program = mind->def->program;
    if (program && event < MAX_EVENTS && events_have(&program->events, event)) {
        events_add(program_events(program, mind->memory), event);
        mind_wake_at(mind, mind->now);
    }
}

static bool carries(const Mind *mind, Vec3 place, float radius_m, bool may_cast, uint32_t *rays)
{
    const HearingDef *def = &mind->def->senses->hearing;
    float distance_m = vec3_distance(place, mind_position(mind));
    float open_m = radius_m * def->acuity;
    if (distance_m < open_m * def->through_walls)
        return true;
    if (distance_m >= open_m || !may_cast)
        return false;
    ++*rays;
    return world_sight_is_clear(mind->world, world_eyes(mind->world, mind->self.slot),
                                vec3_add(place, (Vec3){0.0f, NOISE_HEIGHT_M, 0.0f}));
}

/* One who has their target in sight is not to be distracted. */
bool cue_hear(Mind *mind, Vec3 place, float radius_m, EntityId maker, bool may_cast, uint32_t *rays)
{
    const Contact *target = mind_contact(mind, mind->perception->target);
    if ((target && target->visibility > 0.0f) || mind->perception->leashed_until != 0 ||
        !carries(mind, place, radius_m, may_cast, rays))
        return false;

    const Entities *entities = &mind->world->entities;
    Contact *contact = mind_contact(mind, maker) ? perception_find(mind->perception, maker) : NULL;
    if (contact &&
        !(entities_is_alive(entities, maker) && vec3_distance(entities->position[maker.slot], place) <= SAME_PLACE_M))
        contact = NULL;
    if (contact)
        contact_observe(contact, mind);
    perception_take_cue(mind, CUE_NOISE, contact ? contact->position : place, contact);
    cue_raise_event(mind, mind->content->sensing.events[CUE_NOISE]);
    return true;
}

void cue_suffer(Mind *mind, EntityId attacker, float damage)
{
    const World *world = mind->world;
    bool is_there = entities_is_alive(&world->entities, attacker) && attacker.slot != mind->self.slot;
    if (is_there && are_allies(mind_allegiance(mind), world_allegiance(world, attacker.slot)))
        return;

    Contact *contact = is_there ? perception_admit(mind, attacker, INFINITY) : NULL;
    if (contact) {
        contact->harm += damage;
        contact_observe(contact, mind);
    }
    perception_take_cue(mind, CUE_DAMAGE, contact ? contact->position : mind_position(mind), contact);
}

bool cue_tidings_of(const Mind *caller, Tidings *tidings)
{
    const Perception *perception = caller->perception;
    const Contact *target = perception ? mind_contact(caller, perception->target) : NULL;
    *tidings = (Tidings){.place = mind_position(caller)};
    if (target) {
        *tidings = (Tidings){*target, target->position};
        return !target->is_hearsay;
    }
    if (!perception || !perception->has_stimulus)
        return true;
    tidings->place = perception->stimulus;
    return !perception->is_stimulus_hearsay;
}

/* An ally's foe may be an ally of its own. */
static bool may_be_foe(const Mind *mind, EntityId id)
{
    const World *world = mind->world;
    return entities_is_alive(&world->entities, id) && id.slot != mind->self.slot &&
           !are_allies(mind_allegiance(mind), world_allegiance(world, id.slot));
}

void cue_be_told(Mind *mind, const Tidings *tidings)
{
    const Contact *told = &tidings->about;
    bool is_new = !perception_find(mind->perception, told->id);
    Contact *contact = may_be_foe(mind, told->id) ? perception_admit(mind, told->id, threat_of_sighting(1.0f)) : NULL;
    if (contact && (is_new || told->sensed_at > contact->sensed_at) && contact->visibility == 0.0f) {
        contact->position = told->position;
        contact->footing = told->footing;
        contact->sensed_at = told->sensed_at;
        contact->is_hearsay = true;
    }
    perception_take_cue(mind, CUE_CALL, contact ? contact->position : tidings->place, contact);
}

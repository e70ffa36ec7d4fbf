#include "ai/tactics/subjects.h"

#include "ai/sense/perception.h"
#include "world/core/angle.h"

/* How far it looks for an archetype, and without senses for threats. */
#define USUAL_RANGE_M 30.0f

static_assert((int)MAX_CONTACTS <= (int)MAX_SIGHTINGS, "every contact is a threat");

/* The sightings so far, and who the nearest is. */
typedef struct {
    Sightings sightings;
    EntityId first;
} Found;

Sighting sighting_of(const Mind *mind, const Belief *belief)
{
    uint32_t slot = entity_id_is_nobody(belief->id) ? mind->self.slot : belief->id.slot;
    return (Sighting){belief->position, world_body(mind->world, slot)->eye_height_m};
}

static void add(const Mind *mind, const Belief *belief, Found *found)
{
    Sightings *list = &found->sightings;
    Vec3 here = mind_position(mind);
    uint32_t i = list->count;
    for (; i > 0 && vec3_distance_sq(belief->position, here) < vec3_distance_sq(list->items[i - 1].feet, here); i--) {
        if (i < MAX_SIGHTINGS)
            list->items[i] = list->items[i - 1];
    }
    if (i < MAX_SIGHTINGS)
        list->items[i] = sighting_of(mind, belief);
    if (i == 0)
        found->first = belief->id;
    list->count = min_u32(list->count + 1, MAX_SIGHTINGS);
}

static void add_entity(const Mind *mind, EntityId id, Found *found)
{
    Belief belief;
    if (beliefs_about(mind, id, &belief))
        add(mind, &belief, found);
}

static void add_nearest(const Mind *mind, BeliefQuery query, Found *found)
{
    Belief beliefs[MAX_SIGHTINGS];
    uint32_t count = beliefs_nearest(mind, query, beliefs, MAX_SIGHTINGS);
    for (uint32_t i = 0; i < count; i++)
        add(mind, &beliefs[i], found);
}

static void add_threats(const Mind *mind, Found *found)
{
    const WorldDef *world = &mind->world->def;
    for (uint32_t i = 0; mind->perception && i < MAX_CONTACTS; i++) {
        if (mind->perception->contacts[i].is_noticed)
            add_entity(mind, mind->perception->contacts[i].id, found);
    }
    for (uint32_t archetype = 0; !mind->perception && archetype < world->body_count; archetype++) {
        if (*mind->world->globals.turncoats > 0 ||
            are_enemies(mind_allegiance(mind), &world->bodies[archetype].allegiance))
            add_nearest(mind, (BeliefQuery){(uint16_t)archetype, USUAL_RANGE_M, .is_enemies_only = true}, found);
    }
}

static bool add_value(const Script *script, Mind *mind, Found *found)
{
    Value value;
    TextBuffer buffer, described;
    if (!script_evaluate(script, mind, &value, &buffer))
        return false;
    if (value.type == VALUE_ENTITY)
        add_entity(mind, value.entity, found);
    else if (value.type != VALUE_POSITION)
        return mind_fault(mind, script->at, "a query needs an entity or a position here, not %s",
                          value_describe(value, &described));
    else if (!position_is_nowhere(value.position))
        add(mind, &(Belief){.position = value.position}, found);
    return true;
}

static bool add_subject(const QuerySubject *subject, Mind *mind, Found *found)
{
    if (subject->kind == SUBJECT_EXPRESSION)
        return add_value(subject->script, mind, found);
    if (subject->kind == SUBJECT_SELF)
        add_entity(mind, mind->self, found);
    else if (subject->kind == SUBJECT_THREATS)
        add_threats(mind, found);
    else if (subject->kind == SUBJECT_TARGET && subject->target.kind == TARGET_ARCHETYPE)
        add_nearest(mind, (BeliefQuery){subject->target.archetype, USUAL_RANGE_M}, found);
    else if (subject->kind == SUBJECT_TARGET)
        add(mind, &(Belief){.position = subject->target.point}, found);
    return true;
}

/* The senses do not remember which way a contact faced, so that is known only while they are in sight. */
static bool knows_facing(const Mind *mind, EntityId id)
{
    const Contact *contact = mind_contact(mind, id);
    return !entity_id_is_nobody(id) && (!contact || contact->visibility > 0.0f);
}

/* Someone whose facing is not known is taken to face the agent. */
static bool find_direction(const QuerySubject *versus, Mind *mind, Found *pivot)
{
    bool is_self = entity_id_equal(pivot->first, mind->self);
    bool is_facing = versus->kind == SUBJECT_FACING || (versus->kind == SUBJECT_SELF && is_self);
    if (is_facing && knows_facing(mind, pivot->first)) {
        pivot->sightings.direction = yaw_direction(mind->world->entities.yaw[pivot->first.slot]);
        return true;
    }
    Found other = {0};
    if (!add_subject(is_facing ? &(QuerySubject){SUBJECT_SELF} : versus, mind, &other))
        return false;
    if (other.sightings.count > 0 && pivot->sightings.count > 0)
        pivot->sightings.direction =
            vec3_ground(vec3_sub(other.sightings.items[0].feet, pivot->sightings.items[0].feet));
    return true;
}

bool sightings_find(const QuerySubject *subject, const QuerySubject *versus, Mind *mind, Threats *threats,
                    Sightings *out)
{
    Found found = {0};
    if (subject->kind == SUBJECT_THREATS && threats->is_found)
        found = (Found){threats->sightings, threats->nearest};
    else if (!add_subject(subject, mind, &found))
        return false;
    if (subject->kind == SUBJECT_THREATS)
        *threats = (Threats){true, found.sightings, found.first};
    if (versus && !find_direction(versus, mind, &found))
        return false;
    *out = found.sightings;
    return true;
}

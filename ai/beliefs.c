#include "ai/beliefs.h"

#include "ai/sense/perception.h"
#include "world/combat/ground.h"
#include "world/crowd/avoid.h"

#define FIRST_RADIUS_M 4.0f

/* Between looks, someone in sight is taken to keep going as they were, for up to this long. */
#define LONGEST_GUESS_S 0.25f

static Belief belief_of(const World *world, uint32_t slot)
{
    const Entities *entities = &world->entities;
    return (Belief){entities_id(entities, slot), entities->position[slot], entities->velocity[slot],
                    world_body(world, slot)->radius_m, world_footing(world, slot).position};
}

static Belief belief_of_contact(const Mind *mind, const Contact *contact)
{
    Vec2 velocity = contact->visibility > 0.0f ? contact->velocity : (Vec2){0};
    float elapsed_s = min_f32((float)(mind->now - contact->sensed_at) * mind->world->tick_s, LONGEST_GUESS_S);
    Vec3 moved = vec3_at_height(vec2_scale(velocity, elapsed_s), 0.0f);
    return (Belief){contact->id, vec3_add(contact->position, moved), velocity,
                    world_body(mind->world, contact->id.slot)->radius_m, vec3_add(contact->footing, moved)};
}

/* Whether it knows the truth about someone who is not a contact. */
static bool is_evident(const Mind *mind, uint32_t slot)
{
    const World *world = mind->world;
    if (slot == mind->self.slot)
        return true;
    if (!world->entities.is_on_site[slot])
        return false;
    if (!mind->perception)
        return true;
    if (are_enemies(mind_allegiance(mind), world_allegiance(world, slot)))
        return false;
    return mind->squads[slot] == mind->squad ||
           (vec3_distance_sq(world->entities.position[slot], mind_position(mind)) <
                square(mind->def->senses->sight.range_m) &&
            world_sight_is_clear(world, world_eyes(world, mind->self.slot), world_eyes(world, slot)));
}

bool beliefs_about(const Mind *mind, EntityId id, Belief *out)
{
    const Contact *contact = mind_contact(mind, id);
    if (!entities_is_alive(&mind->world->entities, id) || (!contact && !is_evident(mind, id.slot)))
        return false;
    *out = contact ? belief_of_contact(mind, contact) : belief_of(mind->world, id.slot);
    return true;
}

Vec3 beliefs_position(const Mind *mind, EntityId id)
{
    Belief belief;
    return beliefs_about(mind, id, &belief) ? belief.position : NOWHERE;
}

typedef struct {
    float distance_sq;
    uint32_t slot;
} Candidate;

/* The best so far, in order. */
typedef struct {
    Candidate items[MAX_BELIEFS_FOUND];
    uint32_t count, wanted;
} Shortlist;

static bool is_before(Candidate a, Candidate b)
{
    return a.distance_sq < b.distance_sq || (a.distance_sq == b.distance_sq && a.slot < b.slot);
}

static bool shortlist_has_room_for(const Shortlist *list, Candidate candidate)
{
    return list->count < list->wanted || is_before(candidate, list->items[list->count - 1]);
}

static void shortlist_add(Shortlist *list, Candidate candidate)
{
    list->count = min_u32(list->count + 1, list->wanted);
    uint32_t i = list->count - 1;
    for (; i > 0 && is_before(candidate, list->items[i - 1]); i--)
        list->items[i] = list->items[i - 1];
    list->items[i] = candidate;
}

/* False if someone there is not what the query asks for. */
static bool qualifies(const Mind *mind, BeliefQuery query, Vec3 position, float radius_m, Candidate *candidate)
{
    Vec3 here = mind_position(mind);
    candidate->distance_sq = vec3_distance_sq(position, here);
    return candidate->distance_sq <= square(radius_m) &&
           !(query.is_own_floor_only && fabsf(position.y - here.y) > AVOID_SAME_FLOOR_M);
}

static void search_contacts(const Mind *mind, BeliefQuery query, float radius_m, Shortlist *list)
{
    const Entities *entities = &mind->world->entities;
    for (uint32_t i = 0; mind->perception && i < MAX_CONTACTS; i++) {
        const Contact *contact = &mind->perception->contacts[i];
        Candidate candidate = {.slot = contact->id.slot};
        if (contact->is_noticed && contact->visibility > 0.0f && entities_is_alive(entities, contact->id) &&
            entities->archetype[candidate.slot] == query.archetype &&
            qualifies(mind, query, belief_of_contact(mind, contact).position, radius_m, &candidate) &&
            shortlist_has_room_for(list, candidate))
            shortlist_add(list, candidate);
    }
}

static void search_grid(const Mind *mind, BeliefQuery query, float radius_m, Shortlist *list)
{
    const Grid *grid = &mind->world->grid;
    const Entities *entities = &mind->world->entities;
    GridWindow window = grid_window(grid, vec3_ground(mind_position(mind)), radius_m);
    for (uint32_t row = window.min_row; row <= window.max_row; row++) {
        RankRun run = grid_row_run(grid, &window, row);
        for (uint32_t rank = run.begin; rank < run.end; rank++) {
            uint32_t slot = grid->slots[rank];
            Candidate candidate = {.slot = slot};
            if (entities->archetype[slot] != query.archetype || slot == mind->self.slot ||
                entities->kind[slot] == ENTITY_NONE || entities->is_dead[slot] ||
                (query.is_enemies_only && !are_enemies(mind_allegiance(mind), world_allegiance(mind->world, slot))))
                continue;
            if (qualifies(mind, query, entities->position[slot], radius_m, &candidate) &&
                shortlist_has_room_for(list, candidate) && !mind_contact(mind, entities_id(entities, slot)) &&
                is_evident(mind, slot))
                shortlist_add(list, candidate);
        }
    }
}

/* The search widens only while it has too few, so in a crowd a long range costs no more than a short one. */
uint32_t beliefs_nearest(const Mind *mind, BeliefQuery query, Belief *out, uint32_t wanted)
{
    assert(wanted > 0 && wanted <= MAX_BELIEFS_FOUND);
    const World *world = mind->world;
    bool are_all_contacts = mind->perception && *world->globals.turncoats == 0 &&
                            are_enemies(mind_allegiance(mind), &world->def.bodies[query.archetype].allegiance);
    Shortlist list = {.wanted = wanted};
    float radius_m = 0.0f;
    while (list.count < wanted && radius_m < query.range_m) {
        radius_m = min_f32(max_f32(2.0f * radius_m, FIRST_RADIUS_M), query.range_m);
        list.count = 0;
        search_contacts(mind, query, radius_m, &list);
        if (!are_all_contacts)
            search_grid(mind, query, radius_m, &list);
    }
    for (uint32_t i = 0; i < list.count; i++) {
        const Contact *contact = mind_contact(mind, entities_id(&world->entities, list.items[i].slot));
        out[i] = contact ? belief_of_contact(mind, contact) : belief_of(world, list.items[i].slot);
    }
    return list.count;
}

Vec3 beliefs_nearest_item(const Mind *mind, uint16_t item, float range_m)
{
    float sight_m = mind->perception ? mind->def->senses->sight.range_m : GROUND_KNOWS_ALL;
    uint32_t row = ground_nearest(mind->world, mind->self.slot, item, range_m, sight_m);
    return row == GROUND_NONE ? NOWHERE : mind->world->combat.ground.position[row];
}

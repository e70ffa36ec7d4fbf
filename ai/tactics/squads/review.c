#include "ai/tactics/squads/review.h"

#include "ai/probe.h"
#include "ai/sense/senses.h"
#include "world/core/heap.h"

/* Of a large squad's targets, only the first so many can become its focus. */
enum { MAX_FOCUS_CANDIDATES = 16 };

/* A candidate for a role is sorted by 64 bits: its score, how little its own role matters, and its seniority. */
enum { SENIORITY_BITS = 27 };

float review_ask(Ai *ai, const World *world, uint32_t slot, const Script *query, float otherwise)
{
    if (!query)
        return otherwise;
    Value value;
    TextBuffer buffer;
    Problem problem;
    bool truth = false;
    if (probe_consult(ai, world, entities_id(&world->entities, slot), query, &value, &buffer, &problem)) {
        if (value_is_number(value))
            return isnan(value_number(value)) ? 0.0f : (float)value_number(value);
        if (value_truth(value, &truth, &problem))
            return truth;
    }
    Mind mind = ai_mind(ai, world, slot, &ai->outboxes[ai->outbox_count - 1]);
    mind_fault(&mind, query->at, "%s", problem.text);
    return 0.0f;
}

static void wake(Ai *ai, const World *world, uint32_t slot)
{
    if (ai->def.brains[world->entities.archetype[slot]].program)
        ai->brains.wake_tick[slot] = world_tick(world);
}

static void wake_all(Ai *ai, const World *world, uint32_t squad)
{
    const Squads *squads = &ai->squad_state;
    for (uint32_t slot = squad_first(squads, squad); slot != NO_MEMBER; slot = squad_next(squads, slot))
        wake(ai, world, slot);
}

/* The one who leads already keeps the lead in a tie. */
static void choose_leader(Ai *ai, const World *world, uint32_t squad, const SquadDef *def)
{
    Squads *squads = &ai->squad_state;
    uint32_t best = squads->all.leader[squad].slot;
    float best_score = review_ask(ai, world, best, def->leader, 0.0f);
    for (uint32_t slot = squad_first(squads, squad); slot != NO_MEMBER; slot = squad_next(squads, slot)) {
        float score = review_ask(ai, world, slot, def->leader, 0.0f);
        if (score > best_score) {
            best = slot;
            best_score = score;
        }
    }
    wake(ai, world, squads->all.leader[squad].slot);
    wake(ai, world, best);
    squads->all.leader[squad] = entities_id(&world->entities, best);
    squads->all.wants_leader[squad] = false;

    Mind mind = senses_begin(ai, world, best);
    if (def->leader)
        journal_note_choice(&mind, "to lead", def->at, "nobody in '%s' scores more than its %g", def->name,
                            (double)best_score);
    else
        journal_note_choice(&mind, "to lead", def->at, "it has been longest in '%s'", def->name);
}

typedef struct {
    EntityId ids[MAX_FOCUS_CANDIDATES];
    float threats[MAX_FOCUS_CANDIDATES];
    uint32_t count;
} Threats;

static void add_threat(Threats *threats, const Contact *contact, bool may_be_new)
{
    uint32_t i = 0;
    while (i < threats->count && !entity_id_equal(threats->ids[i], contact->id))
        i++;
    if (i == threats->count && (!may_be_new || i == MAX_FOCUS_CANDIDATES))
        return;
    threats->count = max_u32(threats->count, i + 1);
    threats->ids[i] = contact->id;

    /* One who is merely remembered is a threat of 0, and still more than nobody. */
    threats->threats[i] += 1.0f + contact_threat(contact);
}

/* The candidates are the focus so far, which is the first, and each member's target. */
static void weigh_threats(const Ai *ai, const World *world, uint32_t squad, Threats *threats, bool of_targets)
{
    const Squads *squads = &ai->squad_state;
    for (uint32_t slot = squad_first(squads, squad); slot != NO_MEMBER; slot = squad_next(squads, slot)) {
        const Perception *perception = &ai->perceptions.perception[slot];
        for (const Contact *contact = perception->contacts; contact < perception->contacts + MAX_CONTACTS; contact++) {
            if (contact->is_noticed && entity_id_equal(contact->id, perception->target) == of_targets &&
                entities_is_alive(&world->entities, contact->id))
                add_threat(threats, contact, of_targets);
        }
    }
}

static void choose_focus(Ai *ai, const World *world, uint32_t squad, const SquadDef *def)
{
    EntityId *focus = &ai->squad_state.all.focus[squad];
    Threats threats = {{*focus}, .count = 1};
    weigh_threats(ai, world, squad, &threats, true);
    weigh_threats(ai, world, squad, &threats, false);

    EntityId best = threats.threats[0] > 0.0f ? *focus : NOBODY;
    float to_beat = threats.threats[0] * def->switch_margin;
    for (uint32_t i = 1; i < threats.count; i++) {
        if (threats.threats[i] > to_beat) {
            best = threats.ids[i];
            to_beat = threats.threats[i];
        }
    }
    if (entity_id_equal(best, *focus))
        return;
    *focus = best;
    wake_all(ai, world, squad);
    Mind mind = senses_begin(ai, world, ai->squad_state.all.leader[squad].slot);
    if (!entity_id_is_nobody(best))
        journal_note_choice(&mind, "a new focus", def->at, "its threat to all of '%s' is %.0f, against %.0f", def->name,
                            (double)to_beat, (double)threats.threats[0]);
}

/* Where a member's role comes among the squad's; after them all if it has none. */
static uint32_t standing_of(const Squads *squads, const SquadDef *def, uint32_t slot)
{
    uint32_t standing = 0;
    while (standing < def->role_count && def->roles[standing].name + 1 != squads->members.role[slot])
        standing++;
    return standing;
}

/* The higher the score, the lower the bits. */
static uint64_t candidate_key(float score, uint32_t standing, uint32_t seniority)
{
    uint32_t bits;
    score += 0.0f; /* so that -0 ties with 0 */
    memcpy(&bits, &score, sizeof bits);
    bits = bits >> 31 ? bits : ~bits & (uint32_t)INT32_MAX;
    return (uint64_t)bits << 32 | (MAX_ROLES - standing) << SENIORITY_BITS | seniority;
}

static void take_role_away(Ai *ai, const World *world, uint32_t slot, const RoleDef *role, const char *why)
{
    Mind mind = senses_begin(ai, world, slot);
    ai->squad_state.members.role[slot] = 0;
    wake(ai, world, slot);
    journal_note_choice(&mind, "to give up its role", role->at, "'%s' %s", ai->def.squad_rules.roles[role->name], why);
}

/* Returns how many more it needs. */
static uint32_t keep_holders(Ai *ai, const World *world, uint32_t squad, const RoleDef *role)
{
    const Squads *squads = &ai->squad_state;
    uint32_t needed = quota_for(role->quota, squads->all.member_count[squad]);
    for (uint32_t slot = squad_first(squads, squad); slot != NO_MEMBER; slot = squad_next(squads, slot)) {
        if (squads->members.role[slot] != role->name + 1)
            continue;
        if (review_ask(ai, world, slot, role->when, 1.0f) == 0.0f)
            take_role_away(ai, world, slot, role, "has a `when` that is no longer true of it");
        else if (needed == 0)
            take_role_away(ai, world, slot, role, "has too many");
        else
            needed--;
    }
    return needed;
}

/* A vacancy is filled from among those who have no role, or a later one. */
static void fill_role(Ai *ai, const World *world, uint32_t squad, const SquadDef *def, uint32_t number)
{
    Squads *squads = &ai->squad_state;
    const RoleDef *role = &def->roles[number];
    uint32_t needed = keep_holders(ai, world, squad, role);
    if (needed == 0)
        return;

    Heap candidates = {squads->scratch_keys, 0, squads->all.member_count[squad]};
    for (uint32_t slot = squad_first(squads, squad); slot != NO_MEMBER; slot = squad_next(squads, slot)) {
        uint32_t standing = standing_of(squads, def, slot);
        if (standing <= number || review_ask(ai, world, slot, role->when, 1.0f) == 0.0f)
            continue;
        squads->scratch_slots[candidates.count] = slot;
        heap_push(&candidates,
                  candidate_key(review_ask(ai, world, slot, role->score, 0.0f), standing, candidates.count));
    }

    uint32_t candidate_count = candidates.count;
    for (; needed > 0 && candidates.count > 0; needed--) {
        uint32_t slot = squads->scratch_slots[heap_pop(&candidates) & ((1u << SENIORITY_BITS) - 1)];
        squads->members.role[slot] = role->name + 1;
        wake(ai, world, slot);
        Mind mind = senses_begin(ai, world, slot);
        journal_note_choice(&mind, ai->def.squad_rules.roles[role->name], role->at,
                            "'%s' had that role to fill, and it came %u of %u", def->name,
                            candidate_count - candidates.count, candidate_count);
    }
}

void squad_review(Ai *ai, World *world, uint32_t squad, const SquadDef *def)
{
    const SquadTable *all = &ai->squad_state.all;
    bool has_senses = ai->perceptions.table.rows > 0;
    if (has_senses && def->sightings.tell != TELL_NEVER)
        sightings_share(ai, world, squad, &def->sightings);
    if (all->wants_leader[squad])
        choose_leader(ai, world, squad, def);
    if (has_senses && all->focus_set_until[squad] == 0)
        choose_focus(ai, world, squad, def);
    for (uint32_t role = 0; role < def->role_count; role++)
        fill_role(ai, world, squad, def, role);
}

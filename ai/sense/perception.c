#include "ai/sense/perception.h"

#define HOME_RADIUS_M 3.0f
#define LONGEST_WAY_HOME_S 60.0

/* Half of it is for being in sight at all, so that a faint sighting still outweighs a stale memory. */
#define THREAT_OF_PLAIN_SIGHT 10.0f
#define THREAT_OF_FULL_METER 10.0f

/* Sums of floats fall just short of a mark that they should meet exactly. */
#define METER_SLACK 1e-3f

_Static_assert(sizeof(Contact) == 88 && sizeof(Perception) == MAX_CONTACTS * sizeof(Contact) + 112, "no padding");

const char *const CUE_EVENT_NAMES[CUE_KIND_COUNT] = {
    [CUE_NOISE] = "heard_noise", [CUE_BODY] = "found_body", [CUE_CALL] = "called", [CUE_DAMAGE] = "damaged"};

static bool is_free(const Contact *contact)
{
    return entity_id_is_nobody(contact->id);
}

Contact *perception_find(Perception *perception, EntityId id)
{
    for (Contact *contact = perception->contacts; contact < perception->contacts + MAX_CONTACTS; contact++) {
        if (!is_free(contact) && entity_id_equal(contact->id, id))
            return contact;
    }
    return NULL;
}

const Contact *mind_contact(const Mind *mind, EntityId id)
{
    const Contact *contact = mind->perception ? perception_find(mind->perception, id) : NULL;
    return contact && contact->is_noticed ? contact : NULL;
}

float threat_of_sighting(float visibility)
{
    return visibility > 0.0f ? 0.5f * THREAT_OF_PLAIN_SIGHT * (1.0f + visibility) : 0.0f;
}

float contact_threat(const Contact *contact)
{
    return contact->harm + threat_of_sighting(contact->visibility) +
           contact->gauges.meters[0] * (THREAT_OF_FULL_METER / METER_FULL);
}

/* The target is never the one to make room. */
Contact *perception_admit(Mind *mind, EntityId id, float threat)
{
    Perception *perception = mind->perception;
    Contact *place = perception_find(perception, id);
    *mind->traces |= TRACE_AWARE;
    if (place)
        return place;

    float least = threat;
    for (Contact *contact = perception->contacts; contact < perception->contacts + MAX_CONTACTS; contact++) {
        float own = is_free(contact) ? -1.0f : contact_threat(contact);
        if (own < least && (is_free(contact) || !entity_id_equal(contact->id, perception->target))) {
            least = own;
            place = contact;
        }
    }

    /* One who is uneasy already is that much quicker to be alarmed. */
    if (place)
        *place = (Contact){.sensed_at = mind->now, .id = id, .gauges = perception->unease};
    return place;
}

void contact_observe(Contact *contact, const Mind *mind)
{
    const World *world = mind->world;
    uint32_t slot = contact->id.slot;
    contact->position = world->entities.position[slot];
    contact->footing = world_footing(world, slot).position;
    contact->velocity = world->entities.velocity[slot];
    contact->sensed_at = mind->now;
    contact->is_hearsay = false;
}

static bool may_rise(const Gauges *gauges, const MeterDef *meter)
{
    for (uint32_t i = 0; i < MAX_METERS; i++) {
        if (meter->after_meters & 1u << i && gauges->meters[i] < METER_FULL)
            return false;
    }
    return (gauges->levels & meter->after_levels) == meter->after_levels;
}

static void set_meter(Gauges *gauges, const SensesDef *def, uint32_t meter, float value)
{
    value = value > METER_FULL - METER_SLACK ? METER_FULL : value < METER_SLACK ? 0.0f : value;
    gauges->meters[meter] = value;
    for (uint32_t i = 0; i < def->level_count; i++) {
        const LevelOfMeter *level = &def->levels[i];
        if (level->meter != meter)
            continue;
        if (value >= level->at - METER_SLACK)
            gauges->levels |= 1u << i;
        else if (value <= level->until)
            gauges->levels &= ~(1u << i);
    }
}

/* A meter that waits for another does not gain from the same moment that filled that one. */
static void advance_gauges(Gauges *gauges, const SensesDef *def, float visibility, float elapsed_s)
{
    Gauges before = *gauges;
    for (uint32_t i = 0; i < def->meter_count; i++) {
        const MeterDef *meter = &def->meters[i];
        bool fills = visibility > 0.0f && may_rise(&before, meter);
        float per_s = fills ? visibility * meter->fill_per_s : -meter->drain_per_s;
        set_meter(gauges, def, i, gauges->meters[i] + per_s * elapsed_s);
    }
}

static void set_stimulus(Mind *mind, Vec3 place, bool is_hearsay)
{
    Perception *perception = mind->perception;
    *mind->traces |= TRACE_AWARE;
    perception->stimulus = place;
    perception->stimulus_at = mind->now;
    perception->has_stimulus = true;
    perception->is_stimulus_hearsay = is_hearsay;
}

void perception_take_cue(Mind *mind, CueKind cue, Vec3 place, Contact *about)
{
    const SensesDef *def = mind->def->senses;
    Gauges *gauges = about ? &about->gauges : &mind->perception->unease;
    for (uint32_t i = 0; i < def->meter_count; i++) {
        if (may_rise(gauges, &def->meters[i]))
            set_meter(gauges, def, i, max_f32(gauges->meters[i], def->meters[i].at_least[cue]));
    }
    if (about)
        about->is_noticed = true;
    set_stimulus(mind, place, cue == CUE_CALL);
}

static bool is_too_old(const Mind *mind, Tick tick)
{
    return mind->now - tick > world_ticks_in(mind->world, (double)mind->def->senses->memory_s);
}

void perception_pass_time(Mind *mind, float elapsed_s)
{
    const SensesDef *def = mind->def->senses;
    Perception *perception = mind->perception;
    advance_gauges(&perception->unease, def, 0.0f, elapsed_s);
    if (perception->has_stimulus && is_too_old(mind, perception->stimulus_at))
        perception->has_stimulus = false;

    for (Contact *contact = perception->contacts; contact < perception->contacts + MAX_CONTACTS; contact++) {
        if (is_free(contact))
            continue;
        advance_gauges(&contact->gauges, def, contact->visibility, elapsed_s);
        contact->harm = max_f32(contact->harm - def->threat_decay_per_s * elapsed_s, 0.0f);
        if (!contact->is_noticed && contact->visibility > 0.0f) {
            contact->is_noticed = contact->glimpsed_s >= def->reaction_s - METER_SLACK;
            contact->glimpsed_s += elapsed_s;
        } else if (!contact->is_noticed || is_too_old(mind, contact->sensed_at)) {
            *contact = (Contact){0};
        }
    }
}

void perception_forget(Perception *perception, Forgetting what)
{
    for (Contact *contact = perception->contacts; contact < perception->contacts + MAX_CONTACTS; contact++) {
        if (what == FORGET_ALL || (what == FORGET_TARGET && entity_id_equal(contact->id, perception->target)))
            *contact = (Contact){0};
    }
    if (what != FORGET_TARGET)
        perception->has_stimulus = false;
    if (what == FORGET_ALL)
        perception->unease = (Gauges){0};
}

bool perception_is_blank(const Perception *perception)
{
    bool is_blank = !perception->has_stimulus && perception->leashed_until == 0 && perception->unease.levels == 0;
    for (uint32_t i = 0; i < MAX_METERS; i++)
        is_blank &= perception->unease.meters[i] == 0.0f;
    for (uint32_t i = 0; i < MAX_CONTACTS; i++)
        is_blank &= is_free(&perception->contacts[i]);
    return is_blank;
}

/* Where someone was is no reason to go and look, once they are dead or gone. */
static void drop_the_departed(Mind *mind)
{
    Perception *perception = mind->perception;
    for (Contact *contact = perception->contacts; contact < perception->contacts + MAX_CONTACTS; contact++) {
        if (is_free(contact) || entities_is_alive(&mind->world->entities, contact->id))
            continue;
        if (vec3_distance_sq(perception->stimulus, contact->position) == 0.0f)
            perception->has_stimulus = false;
        *contact = (Contact){0};
    }
}

static void mind_the_leash(Mind *mind)
{
    Perception *perception = mind->perception;
    float leash_m = mind->def->senses->leash_m;
    float from_home_m = vec3_distance(mind_position(mind), mind->home);
    bool is_home = from_home_m <= min_f32(HOME_RADIUS_M, leash_m);
    if (perception->leashed_until != 0 && (is_home || leash_m == 0.0f || mind->now >= perception->leashed_until))
        perception->leashed_until = 0;
    else if (leash_m > 0.0f && from_home_m > leash_m && perception_find(perception, perception->target))
        perception->leashed_until = mind_deadline(mind, LONGEST_WAY_HOME_S);

    if (perception->leashed_until != 0)
        perception_forget(perception, FORGET_ALL);
}

/* NULL if there is nobody to pick. */
static const Contact *choose_target(const Mind *mind)
{
    const Perception *perception = mind->perception;
    const Contact *current = mind_contact(mind, perception->target);
    const Contact *best = current;
    float to_beat = current ? contact_threat(current) * mind->def->senses->switch_margin : -1.0f;
    for (const Contact *contact = perception->contacts; contact < perception->contacts + MAX_CONTACTS; contact++) {
        if (contact->is_noticed && contact_threat(contact) > to_beat) {
            to_beat = contact_threat(contact);
            best = contact;
        }
    }
    return best;
}

static void write_key(Mind *mind, const Key *key, Value value)
{
    Entry *entry = board_entry(mind->memory, key);
    uint32_t writes = entry->writes;
    if (entry_store(entry, key, value))
        mind_note_change(mind, key->watch_bit);
    else
        entry->writes = writes;
}

static void write_gauges(Mind *mind, const Gauges *of_target)
{
    const SensesDef *def = mind->def->senses;
    const Gauges *unease = &mind->perception->unease;
    for (uint32_t i = 0; i < def->meter_count; i++)
        write_key(mind, def->meters[i].key, value_real((double)max_f32(of_target->meters[i], unease->meters[i])));
    for (uint32_t i = 0; i < def->level_count; i++)
        write_key(mind, def->levels[i].key, value_integer((of_target->levels | unease->levels) >> i & 1));
}

void perception_settle(Mind *mind)
{
    static const Gauges EMPTY;
    Perception *perception = mind->perception;
    drop_the_departed(mind);
    mind_the_leash(mind);

    const Contact *target = choose_target(mind);
    bool is_seen = target && target->visibility > 0.0f;
    perception->target = target ? target->id : NOBODY;
    if (is_seen && target->sensed_at == mind->now)
        set_stimulus(mind, target->position, false);

    const Key *const *keys = mind->content->sensing.keys;
    write_key(mind, keys[SENSED_TARGET], value_entity(perception->target));
    write_key(mind, keys[SENSED_SEES_TARGET], value_integer(is_seen));
    write_key(mind, keys[SENSED_LAST_KNOWN], value_position(target ? target->footing : NOWHERE));
    write_key(mind, keys[SENSED_STIMULUS], value_position(perception->has_stimulus ? perception->stimulus : NOWHERE));
    write_key(mind, keys[SENSED_LEASHED], value_integer(perception->leashed_until != 0));
    write_gauges(mind, target ? &target->gauges : &EMPTY);
}

/* What a controller is shown: the expressions that an archetype lists, which know only what the NPC believes. */
#include "ai/probe.h"
#include "ai/script/script.h"
#include "server/link/internal.h"
#include "server/sim/orders.h"

#include <string.h>

bool link_observe(LinkPeer *peer, const Npcd__Link__Observe *observe)
{
    const Content *content = peer->link->sim->content;
    Observing *observing = &peer->observing;
    if (observe->n_archetypes > MAX_OBSERVED_ARCHETYPES)
        return link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__BAD_MESSAGE, "at most %d archetypes may be observed",
                                MAX_OBSERVED_ARCHETYPES);

    *observing = (Observing){.interval = max_u32(observe->interval, 1), .missed = observing->missed};
    for (size_t i = 0; i < observe->n_archetypes; i++) {
        uint16_t archetype;
        Problem problem;
        if (!order_read_archetype(content, observe->archetypes[i], &archetype, &problem))
            return link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__BAD_MESSAGE, "%s", problem.text);
        const char *name = content->archetypes.items[archetype];
        if (content->brains.items[archetype].observations.count == 0)
            return link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__BAD_MESSAGE,
                                    "'%s' has no `observations`; list some in its archetype", name);
        memcpy(observing->names[observing->count++], name, strlen(name) + 1);
    }
    return true;
}

/* One whose expression has an error has no value. */
static void tell_observation(LinkServer *link, uint32_t slot)
{
    const Sim *sim = link->sim;
    const Entities *entities = &sim->world->entities;
    EntityId id = entities_id(entities, slot);
    Observations observations = sim->content->brains.items[entities->archetype[slot]].observations;
    KeyMessage values[MAX_OBSERVATIONS];
    Npcd__Link__Key *pointers[MAX_OBSERVATIONS];
    for (uint32_t i = 0; i < observations.count; i++) {
        Value value;
        Problem ignored;
        if (!probe_ask(sim->ai, sim->world, id, observations.items[i].expression, NULL, &value, &values[i].text,
                       &ignored))
            value = (Value){0};
        pointers[i] = link_describe_value(&values[i], sim, observations.items[i].name, value);

        /* As in a Status. Expressions have no type for truth, so any other is a number. */
        const Key *key = script_lone_key(observations.items[i].expression);
        if (key && key->is_flag && value.type == VALUE_INTEGER) {
            pointers[i]->value_case = NPCD__LINK__KEY__VALUE_FLAG;
            pointers[i]->flag = value.integer != 0;
        }
    }

    Npcd__Link__Id who;
    Npcd__Link__Observation message = NPCD__LINK__OBSERVATION__INIT;
    message.who = link_describe_id(&who, sim, id);
    message.archetype = (char *)sim->content->archetypes.items[entities->archetype[slot]];
    message.is_dead = entities->is_dead[slot];
    message.n_values = observations.count;
    message.values = pointers;
    frame_add_to_update(&link->frame, offsetof(Npcd__Link__Update, observations), &message.base);
    link->stats.observations++;
}

static bool is_among(uint16_t archetype, const uint16_t *archetypes, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (archetypes[i] == archetype)
            return true;
    }
    return false;
}

void link_tell_observations(LinkPeer *peer, ObserveWhom whom)
{
    LinkServer *link = peer->link;
    const World *world = link->sim->world;
    Observing *observing = &peer->observing;
    if (observing->count == 0)
        return;

    /* A reload may have numbered them afresh. */
    uint16_t archetypes[MAX_OBSERVED_ARCHETYPES];
    for (uint32_t i = 0; i < observing->count; i++)
        archetypes[i] = names_find(&link->sim->content->archetypes, observing->names[i]);

    bool is_everyone_due = whom == OBSERVE_EVERYONE;
    size_t full_bytes = is_everyone_due ? SIZE_MAX : frame_size(&link->frame) + PART_BYTES;
    uint32_t count = world->entities.table.rows;
    uint32_t first_slot = observing->next_slot;
    uint64_t missed = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = (first_slot + i) % count;
        if (world->entities.kind[slot] != ENTITY_NPC ||
            !(is_everyone_due || (world_tick(world) + slot) % observing->interval == 0) ||
            !is_among(world->entities.archetype[slot], archetypes, observing->count))
            continue;
        if (whom != OBSERVE_NOBODY && frame_size(&link->frame) < full_bytes)
            tell_observation(link, slot);
        else if (missed++ == 0)
            observing->next_slot = slot;
    }
    observing->missed += missed;
    link->stats.observations_missed += missed;
}

/* What is put into an agent's perception from outside. */
#include "ai/sense/senses.h"

bool ai_set_threat(Ai *ai, const World *world, EntityId id, EntityId about, float threat)
{
    Mind mind = senses_begin_cue(ai, world, id.slot);
    if (!mind.perception)
        return false;

    Contact *contact =
        threat > 0.0f ? perception_admit(&mind, about, INFINITY) : perception_find(mind.perception, about);
    if (contact && threat > 0.0f) {
        contact->harm = threat;
        contact_observe(contact, &mind);
        perception_take_cue(&mind, CUE_DAMAGE, contact->position, contact);
    } else if (contact) {
        *contact = (Contact){0};
    }
    perception_settle(&mind);
    senses_finish(ai, &mind);
    return true;
}

void ai_take_in_faction(Ai *ai, const World *world, EntityId id)
{
    for (uint32_t slot = 0; slot < ai->perceptions.table.rows; slot++) {
        if (!entities_is_alive(&world->entities, entities_id(&world->entities, slot)))
            continue;
        const Contact *contacts = ai->perceptions.perception[slot].contacts;
        for (const Contact *contact = contacts; contact < contacts + MAX_CONTACTS; contact++) {
            if ((slot == id.slot || entity_id_equal(contact->id, id)) &&
                entities_exists(&world->entities, contact->id) &&
                !are_enemies(world_allegiance(world, slot), world_allegiance(world, contact->id.slot)))
                ai_set_threat(ai, world, entities_id(&world->entities, slot), contact->id, 0.0f);
        }
    }
}

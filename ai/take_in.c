/* How the world's happenings reach the brains: deaths, noises, blows and events. */
#include "ai/ai.h"
#include "ai/news.h"
#include "ai/sense/senses.h"

/* The brain is halted first, since what it does on the way out may read what it last perceived. */
static void take_in_death(Ai *ai, World *world, EntityId id)
{
    ai_halt(ai, world, id);
    squads_leave(ai, world, id);
    if (!entities_exists(&world->entities, id))
        return;
    claims_drop_all(&ai->claims, world, id);
    senses_stop(ai, world, id.slot);
    ai->brains.state[id.slot] = 0;
}

void ai_raise(Ai *ai, const World *world, EntityId id, Scope audience, EventId event)
{
    uint32_t squad = audience == SCOPE_SQUAD ? ai->brains.squad[id.slot] : 0;
    news_apply(ai, world, &(Request){REQUEST_RAISE, id, squad, .event = event, .audience = audience});
}

static void take_in_happenings(Ai *ai, World *world, uint32_t first)
{
    for (uint32_t i = first; i < world->happenings.count; i++) {
        const Happening *happening = &world->happenings.items[i];
        if (happening->kind == HAPPENED_DEATH) {
            take_in_death(ai, world, happening->subject);
        } else if (happening->kind == HAPPENED_NOISE || happening->kind == HAPPENED_HIT) {
            senses_take_in(ai, world, happening);
        } else if (happening->kind == HAPPENED_EVENT) {
            Scope audience = entity_id_is_nobody(happening->subject) ? SCOPE_WORLD : SCOPE_AGENT;
            ai_raise(ai, world, happening->subject, audience, happening->name);
        }
    }
}

static void finish_perceiving(Ai *ai, const World *world, Executor *executor)
{
    news_deliver(ai, world);
    news_forget_departed(ai, world, executor);

    /* Layers may have been read since the outboxes were emptied, and they must hold nothing between ticks. */
    for (uint32_t i = 0; ai->influence && i < ai->outbox_count; i++)
        influence_map_charge(ai->influence, &ai->outboxes[i].cells);
}

void ai_perceive(Ai *ai, World *world, uint32_t first_happening, Executor *executor)
{
    take_in_happenings(ai, world, first_happening);
    phase_begin(&world->phases, TICK_SQUADS);
    squads_step(ai, world);
    finish_perceiving(ai, world, executor);
}

void ai_take_in(Ai *ai, World *world, uint32_t first_happening)
{
    take_in_happenings(ai, world, first_happening);
    finish_perceiving(ai, world, NULL);
}

void ai_take_in_deaths(Ai *ai, World *world, uint32_t first_happening)
{
    for (uint32_t i = first_happening; i < world->happenings.count; i++) {
        if (world->happenings.items[i].kind == HAPPENED_DEATH)
            take_in_death(ai, world, world->happenings.items[i].subject);
    }
    finish_perceiving(ai, world, NULL);
}

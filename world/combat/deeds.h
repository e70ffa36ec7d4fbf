/* Checking deeds, and carrying them through as actions. */
#pragma once

#include "world/combat/actions.h"

typedef struct {
    EntityId actor;
    Deed deed;
    uint32_t ticket;          /* of the task that asks; 0 for a player */
    bool is_target_off_guard; /* only the brains know it, and a takedown needs it */
} DeedRequest;

/*
 * Begins a deed, or changes nothing and says why not. Any values are safe.
 *
 * A player must wait for the end of any action but an aim. An NPC's new deed replaces whatever it was doing, unless it
 * is stunned, and its brain is stirred when the deed ends or is refused.
 */
Refusal deeds_begin(World *world, const DeedRequest *request);

/* Cuts the action short if it is still the one with this ticket. */
void deeds_cancel(World *world, uint32_t slot, uint32_t ticket);

/* HAPPENED_BARK. It is not an action, so it can go with one. */
void deeds_say(World *world, uint32_t slot, uint16_t line);

/* After everyone has moved and the commands are applied: what is due takes effect or ends, in slot order. */
void deeds_step(World *world);

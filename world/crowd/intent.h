/*
 * What each mover asks of avoidance this tick. Private to world/.
 *
 * ORCA alone is so polite that two crowds in a doorway wait on each other for ever. So an agent grows impatient
 * while it is blocked. First it bears right, which sorts opposing streams into lanes and costs no overlap. If that
 * does not help it starts to press: others plan around where it wants to go, and it may squeeze past those who are
 * pressing the other way. It calms down more slowly than it riles, or it would stall again after every step.
 */
#pragma once

#include "world/crowd/avoid.h"
#include "world/world.h"

/* Writes only the slot's own rows. */
void intent_choose(World *world, uint32_t slot, AvoidDisc *disc, AvoidIntent *intent);

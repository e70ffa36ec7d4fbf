/*
 * Carries a world over a change that no reload could make: another level, tick rate or clock, or a release that lays
 * out its state otherwise.
 *
 * What matches by name is kept: the day and the hour; NPCs and avatars, with their ids, health, inventories and
 * declared keys; who has died, and when they are due back; doors, lights, obstacles, items on the ground, usables and
 * triggers. Each stands where it stood if there is ground there, or else goes to its spawn. Every brain starts afresh,
 * with nothing perceived, claimed or half done. The game's server keeps its ids, but must mirror its players again.
 */
#pragma once

#include "server/sim/sim.h"

/* The content must pass sim_check. It reads only tables of `old`, which is afterwards fit only to be destroyed. */
Sim *sim_transplant(Sim *old, const Content *content, const Level *level, SwapCounts *counts);

/*
 * Calls to a world's rules. Those of one kind run in the order in which they were defined. Their writes to keys are
 * made at once, and their effects are left in the queue. One that fails is a fault, and is passed over unless it says
 * otherwise here. Only from a serial phase.
 */
#pragma once

#include "ai/lua/effects.h"
#include "ai/lua/scripts.h"

struct Scripting;

RuleEffects *rulings_effects(struct Scripting *scripting);
bool rulings_exist(const struct Scripting *scripting, ScriptedKind kind);

/* The amount that is to be dealt. 0 is no hit at all. */
float rulings_on_damage(struct Scripting *scripting, const World *world, EntityId victim, EntityId by, float amount);

void rulings_on_death(struct Scripting *scripting, const World *world, EntityId victim, EntityId by);
void rulings_on_join(struct Scripting *scripting, const World *world, EntityId avatar, bool is_respawn);
void rulings_on_leave(struct Scripting *scripting, const World *world, EntityId avatar);

/* `who` may be nobody. */
void rulings_on_event(struct Scripting *scripting, const World *world, EventId event, EntityId who,
                      const Particulars *particulars);

/* Of values that have been checked. REFUSED_MALFORMED if no rule takes it, and REFUSED_UNABLE if the rule fails. */
Refusal rulings_on_command(struct Scripting *scripting, const World *world, const char *name, EntityId avatar,
                           const Particulars *particulars, const char *text);

/* False if it must not be said, which is so too if a rule fails. */
bool rulings_on_line(struct Scripting *scripting, const World *world, EntityId speaker, EntityId listener,
                     TextBuffer *line);

/* Once in each tick. */
void rulings_on_time(struct Scripting *scripting, const World *world);

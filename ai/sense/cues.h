/* What reaches one agent other than by sight: a noise, a blow, a call. perception_settle must follow. */
#pragma once

#include "ai/sense/perception.h"

/* It arrives for the agent's next turn, if its brain names it. */
void cue_raise_event(Mind *mind, uint16_t event);

/*
 * A noise that carries `radius_m` in the open. `maker` is whoever is at that place, or nobody. Without `may_cast`, it
 * is taken to be muffled. False if it is not heard.
 */
bool cue_hear(Mind *mind, Vec3 place, float radius_m, EntityId maker, bool may_cast, uint32_t *rays);

/* The attacker may be nobody. It knows where a blow came from, even if it cannot see. */
void cue_suffer(Mind *mind, EntityId attacker, float damage);

/* What a caller knows. */
typedef struct {
    Contact about; /* its id is nobody if the call is only about a place */
    Vec3 place;
} Tidings;

/* False if all that it knows is hearsay, which has gone as far as it should already. */
bool cue_tidings_of(const Mind *caller, Tidings *tidings);
void cue_be_told(Mind *mind, const Tidings *tidings);

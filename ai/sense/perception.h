/*
 * What one agent has perceived and still remembers, and the rules by which that changes.
 *
 * These functions take the Mind of an agent that has senses, and write only its own perception and keys.
 */
#pragma once

#include "ai/mind.h"

enum { MAX_CONTACTS = 4, BODIES_REMEMBERED = 4 };

typedef struct {
    float meters[MAX_METERS];
    uint32_t levels; /* a bit for each that is held */
} Gauges;

/* Someone whom it has seen, been hurt by or been told of. Like all below, it has no padding, as it is hashed whole. */
typedef struct {
    Tick sensed_at; /* when `position` was so */
    EntityId id;    /* nobody in a free place */
    Vec3 position, footing;
    Vec2 velocity;
    float visibility; /* at the last look, from 0 to 1 */
    float harm;       /* the damage that they have done it, decaying */
    float glimpsed_s; /* how long they have been in sight, until they are noticed */
    Gauges gauges;
    uint32_t is_noticed; /* the reaction time is over, and the brain may know of them */
    uint32_t is_hearsay;
} Contact;

typedef struct Perception {
    Contact contacts[MAX_CONTACTS];
    Tick looked_at, stimulus_at;
    Tick leashed_until;       /* 0 unless its leash has broken */
    Tick bodies_known_before; /* any that died before this tick counts as found, to make room among `bodies` */
    EntityId target;
    EntityId bodies[BODIES_REMEMBERED];
    Gauges unease; /* about nobody in particular, as after a noise */
    Vec3 stimulus; /* the latest place at which something caught its attention */
    uint16_t has_stimulus, is_stimulus_hearsay;
    uint32_t looks;
} Perception;

/* NULL if there is none. It may not have been noticed yet. */
Contact *perception_find(Perception *perception, EntityId id);

/* The same, but only one that the brain may know of. NULL for an agent with no senses. */
const Contact *mind_contact(const Mind *mind, EntityId id);

/* The contact, new if need be. NULL if there is no room for one of this threat. */
Contact *perception_admit(Mind *mind, EntityId id, float threat);

/* Takes the place and the velocity of the contact's entity as they are now. */
void contact_observe(Contact *contact, const Mind *mind);

/* The harm that they have done, up to 10 for being in sight, and a tenth of the first meter. */
float contact_threat(const Contact *contact);
float threat_of_sighting(float visibility);

/* Something has caught its attention at a place. `about` is whose doing it is known to be, or NULL. */
void perception_take_cue(Mind *mind, CueKind cue, Vec3 place, Contact *about);

/* Meters fill and drain, harm decays, and what is old is forgotten. The contacts' visibility has just been set. */
void perception_pass_time(Mind *mind, float elapsed_s);

typedef enum { FORGET_STIMULUS, FORGET_TARGET, FORGET_ALL } Forgetting;
void perception_forget(Perception *perception, Forgetting what);

/* It holds nothing that the passing of time would change. */
bool perception_is_blank(const Perception *perception);

/* After any of the above: drops the dead, minds the leash, picks the target and writes the keys. */
void perception_settle(Mind *mind);

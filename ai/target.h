/* What an action is aimed at: a point, a marker, or the nearest entity of an archetype within a range. */
#pragma once

#include "ai/beliefs.h"
#include "ai/binder.h"
#include "world/core/field.h"

#define FARTHEST_M 1e5

typedef struct {
    const char *text; /* "x;y;z" or a name. If NULL, target_bind leaves the rest as it is. */
    float range_m;    /* applies only to an archetype */

    /* Set by target_bind. */
    bool is_archetype;
    uint16_t archetype;
    Vec3 point;
} Target;

/* The rows of a table of ports for the member `target` of a struct. */
/* clang-format off */
#define TARGET_PORT(Ports, required) {"target", FIELD_TEXT, offsetof(Ports, target.text), NULL, 0, 0, "x;y;z, a marker or an archetype", .is_required = (required)}
#define RANGE_PORT(Ports) {"range", FIELD_REAL, offsetof(Ports, target.range_m), "30", 0.1, FARTHEST_M, "how far to look for an archetype, in metres"}
/* clang-format on */

/* Refuses text that is meant as a point and is not one. `port` is for the message. */
bool target_check(const Target *target, const char *port, Problem *problem);

/* The second is for a port that takes a point or a marker, but no archetype. */
void target_bind(Target *target, const Binder *binder);
void target_bind_place(Target *target, const Binder *binder);

/* TaskType's check and bind, for ports that begin with a Target called "target". */
bool target_check_ports(const void *ports, Problem *problem);
void target_bind_ports(void *ports, const Binder *binder);

/* False if it is an archetype with nobody in range. A point is believed to be nobody, standing still. */
bool target_find(const Target *target, const Mind *mind, Belief *out);

/* The same, but keeps to the entity that it first finds, at any distance. *chosen starts as nobody. */
bool target_track(const Target *target, const Mind *mind, EntityId *chosen, Belief *out);

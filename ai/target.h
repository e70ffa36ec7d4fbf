/* What an action is aimed at: a point, a marker, the nearest of an archetype within a range, or one entity. */
#pragma once

#include "ai/beliefs.h"
#include "ai/binder.h"
#include "ai/ports.h"

#define FARTHEST_M 1e5

typedef enum { TARGET_POINT, TARGET_ARCHETYPE, TARGET_ENTITY } TargetKind;

typedef struct {
    const char *text; /* "x;y;z" or a name. If NULL, target_bind leaves the rest as it is. */
    float range_m;    /* applies only to an archetype */

    /* Set by target_bind or target_aim_at. */
    TargetKind kind;
    bool is_aimed;
    uint16_t archetype;
    Vec3 point;
    EntityId entity;
} Target;

/* The rows of a table of ports for the member `target` of a struct. */
/* clang-format off */
#define TARGET_PORT(Ports, required) {"target", FIELD_TEXT, offsetof(Ports, target.text), NULL, 0, 0, "x;y;z, a marker, an archetype, or a {key} with an entity or a position", .is_required = (required), .role = PORT_TARGET}
#define RANGE_PORT(Ports) {"range", FIELD_REAL, offsetof(Ports, target.range_m), "30", 0.1, FARTHEST_M, "how far to look for an archetype, in metres"}
/* clang-format on */

/* Takes an entity or a position from a live port. */
void target_aim_at(Target *target, Value value);

static inline bool target_is_given(const Target *target)
{
    return target->text || target->is_aimed;
}

/* Refuses text that is meant as a point and is not one. `port` is for the message. */
bool target_check(const Target *target, const char *port, Problem *problem);

/* The second is for a port that takes a point or a marker, but no archetype. */
void target_bind(Target *target, const Binder *binder);
void target_bind_place(Target *target, const Binder *binder);

/* TaskType's check and bind, for ports that begin with a Target called "target". */
bool target_check_ports(const void *ports, Problem *problem);
void target_bind_ports(void *ports, const Binder *binder);

/* False for nobody, nowhere, or an archetype with none in range. A point is believed to be nobody, standing still. */
bool target_find(const Target *target, const Mind *mind, Belief *out);

/* The same, but of an archetype it keeps to the first that it finds, at any distance. *chosen starts as nobody. */
bool target_track(const Target *target, const Mind *mind, EntityId *chosen, Belief *out);

/* The ports by which a move takes a layer of influence as a cost. */
#pragma once

#include "ai/binder.h"

typedef struct {
    const char *name; /* NULL if it avoids nothing */
    float cost;
    uint8_t layer; /* set by avoidance_bind */
} Avoidance;

/* The rows of a table of ports for the member `avoid` of a struct. */
/* clang-format off */
#define AVOID_PORTS(Ports) \
    {"avoid", FIELD_TEXT, offsetof(Ports, avoid.name), NULL, 0, 0, "a layer of influence to keep out of"}, \
    {"avoid_cost", FIELD_REAL, offsetof(Ports, avoid.cost), "5", 0, 1000, "how many metres it would go round to save one where that layer is 1"}
/* clang-format on */

static inline void avoidance_bind(Avoidance *avoidance, const Binder *binder)
{
    Named found;
    if (avoidance->name && binder->find(binder, avoidance->name, 1u << NAME_OF_LAYER, &found))
        avoidance->layer = (uint8_t)found.number;
}

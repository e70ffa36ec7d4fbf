/* A game that gives orders at random, for tests that any orders are safe and repeatable. It does not allocate. */
#pragma once

#include "server/sim/game_link.h"

enum { RANDOM_ORDER_COUNT = 4 };

/* Things that the world has. */
typedef struct {
    const char *archetype, *door, *light, *obstacle, *faction, *text_key;
    const char *event; /* and a command */
    float side_m;
} OrderNames;

/* An order, and all that it points to. */
typedef struct {
    Npcd__Link__Order order;
    _Alignas(8) uint8_t body[128];
    Npcd__Link__Id ids[2];
    Npcd__Link__Vec3 points[2];
    Npcd__Link__Key key;
} RandomOrder;

/* It must not be moved once filled. */
typedef struct {
    LinkInput input;
    Npcd__Link__ToNpcd message;
    Npcd__Link__Orders orders;
    Npcd__Link__Order *pointers[RANDOM_ORDER_COUNT];
    RandomOrder items[RANDOM_ORDER_COUNT];
} RandomOrders;

/* Wild ones have numbers that are not finite, parts that are missing, and obstacles of their own. */
void random_orders_fill(RandomOrders *orders, const Sim *sim, const OrderNames *names, bool is_wild, Random *random);

#include "tests/fuzz/orders.h"

#include "tests/support/random_orders.h"

Npcd__Link__ToNpcd *orders_draw(const Sim *sim, uint32_t number, Arena *arena)
{
    static const OrderNames NAMES = {"guard", "gate", "lamp", "cart", "thieves", "mood", "call", 18.0f};
    RandomOrders *orders = arena_alloc(arena, 1, sizeof *orders);
    random_orders_fill(orders, sim, &NAMES, false, &(Random){number});
    return &orders->message;
}

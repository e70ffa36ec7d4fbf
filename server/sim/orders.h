/*
 * The orders of a game's own server, and the intents of a controller. proto/link.proto says what each means.
 *
 * Each order is checked here, where a recording's pass too. One that is refused has changed nothing.
 */
#pragma once

#include "server/sim/game_link.h"

#define FARTHEST_ORDER_M 1e5f

/* A LINK_MESSAGE. */
void orders_apply(Sim *sim, const LinkInput *input);

/* The rest is for the files that carry orders out. */

typedef struct {
    Sim *sim;
    World *world;
    Problem *problem;
} OrderCall;

/* Nobody, if nobody has it. */
EntityId order_find(const Sim *sim, const Npcd__Link__Id *given);

/* `what` is the field's name, for the problem. Only the first takes nobody. */
bool order_read_anyone(const OrderCall *call, const Npcd__Link__Id *given, const char *what, EntityId *id);
bool order_read_someone(const OrderCall *call, const Npcd__Link__Id *given, const char *what, EntityId *id);
bool order_read_living(const OrderCall *call, const Npcd__Link__Id *given, const char *what, EntityId *id);
bool order_read_point(const OrderCall *call, const Npcd__Link__Vec3 *given, const char *what, Vec3 *point);
bool order_check_number(const OrderCall *call, float number, const char *what, float least, float most);
bool order_check_yaw(const OrderCall *call, float yaw);

/* Text points into the message. */
bool order_read_value(const OrderCall *call, const Npcd__Link__Key *given, Value *value);

/* An empty name is the players' archetype. */
bool order_read_archetype(const Content *content, const char *name, uint16_t *archetype, Problem *problem);

/* orders_entities.c */
bool order_mirror(const OrderCall *call, const Npcd__Link__Mirror *order);
bool order_spawn(const OrderCall *call, const Npcd__Link__Spawn *order);
bool order_remove(const OrderCall *call, const Npcd__Link__Id *who);
bool order_command(const OrderCall *call, const Npcd__Link__Command *order);
bool order_teleport(const OrderCall *call, const Npcd__Link__Teleport *order);
bool order_damage(const OrderCall *call, const Npcd__Link__Damage *order);
bool order_set_health(const OrderCall *call, const Npcd__Link__SetHealth *order);
bool order_set_threat(const OrderCall *call, const Npcd__Link__SetThreat *order);
bool order_set_faction(const OrderCall *call, const Npcd__Link__SetFaction *order);
bool order_set_speed(const OrderCall *call, const Npcd__Link__SetSpeed *order);

/* orders_world.c */
bool order_noise(const OrderCall *call, const Npcd__Link__Noise *order);
bool order_set_key(const OrderCall *call, const Npcd__Link__SetKey *order);
bool order_raise(const OrderCall *call, const Npcd__Link__Raise *order);
bool order_set_door(const OrderCall *call, const Npcd__Link__SetDoor *order);
bool order_set_light(const OrderCall *call, const Npcd__Link__SetLight *order);
bool order_set_obstacle(const OrderCall *call, const Npcd__Link__SetObstacle *order);
bool order_set_combat(const OrderCall *call, const Npcd__Link__SetCombat *order);
bool order_answer(const OrderCall *call, const Npcd__Link__Answer *order);

/* Making an operator's edits. Private to sim/. */
#pragma once

#include "server/sim/sim.h"

#define LOUDEST_M 10000.0f

/* False, with nothing changed, if it cannot be made. *made is whom it spawned. Any values are safe. */
bool edit_make(Sim *sim, const Edit *edit, EntityId *made, Problem *problem);

/* The parts of edits that the game's orders share. Each says what was probably meant, if a name is unknown. */
bool edit_report_unknown_name(const char *what, const char *name, NameList known, Problem *problem);
bool edit_find_place(const Sim *sim, PlaceKind kind, const char *name, uint16_t *number, Problem *problem);
bool edit_drop_obstacle(Sim *sim, const Volume *volume, float lasts_s, EntityId *id, Problem *problem);

/* One of those that someone has, or with nobody, of those that are declared. NULL if there is none. */
const Key *edit_find_key(const Sim *sim, EntityId id, const char *name, Problem *problem);

/* A world whose content drops no obstacles has no room for any until this is called. */
void sim_make_room_for_obstacles(Sim *sim);

/* Whether an EDIT_SPAWN would be made if there were room, and where. */
bool edit_check_spawn(const Sim *sim, const Edit *edit, NavPoint *place, Problem *problem);

/* A tower block: floors 30 by 20 m, each split by a wall with a doorway, and a dog-leg stair beyond z = 20. */
#pragma once

#include "world/core/base.h"

#define TOWER_STOREY_M 3.0f

/* As an OBJ file, which the caller frees. */
char *tower_obj(uint32_t storeys);

/* A run-time error in a brain, such as reading a key with no value. It fails one node, and the brain goes on. */
#pragma once

#include "world/core/id.h"
#include "world/core/location.h"
#include "world/core/problem.h"

/* Its file's name lives as long as the content. See ai_take_faults. */
typedef struct {
    Location at;
    EntityId agent;
    Tick tick;
    Problem problem;
} Fault;

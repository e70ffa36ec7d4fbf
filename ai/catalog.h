/* Every type of task that content can name. Each file of tasks ends with the table of its own. */
#pragma once

#include "ai/task.h"

typedef struct {
    const TaskType *types;
    uint32_t count;
} TaskFamily;

extern const TaskFamily CONTROL_TASKS;
extern const TaskFamily DECORATOR_TASKS;
extern const TaskFamily BASIC_TASKS;
extern const TaskFamily MOVE_TASKS;
extern const TaskFamily FOLLOW_TASKS;
extern const TaskFamily FLEE_TASKS;
extern const TaskFamily PATROL_TASKS;
extern const TaskFamily STEER_TASKS;
extern const TaskFamily CONDITION_TASKS;
extern const TaskFamily CHANGE_TASKS;

/* NULL past the last one. */
const TaskType *catalog_at(uint32_t index);
const TaskType *catalog_find(const char *name);

/* Every type of task that content can name. Each file of tasks ends with the table of its own. */
#pragma once

#include "ai/task.h"

typedef enum {
    ORIGIN_STANDARD, /* BehaviorTree.CPP 4.10 has it, with the same meaning. Users cannot hide it, so none is added. */
    ORIGIN_BRAIN,    /* npcd's own, and able to run with no world */
    ORIGIN_WORLD,    /* npcd's own, and acts on the world or asks about it */
} Origin;

typedef struct {
    const TaskType *types;
    uint32_t count;
    Origin origin;
} TaskFamily;

extern const TaskFamily SEQUENCE_TASKS;
extern const TaskFamily REACTIVE_TASKS;
extern const TaskFamily PARALLEL_TASKS;
extern const TaskFamily BRANCH_TASKS;
extern const TaskFamily DECORATOR_TASKS;
extern const TaskFamily LOOP_TASKS;
extern const TaskFamily TIMER_TASKS;
extern const TaskFamily KEY_TASKS;
extern const TaskFamily BASIC_TASKS;

extern const TaskFamily OBSERVER_TASKS;
extern const TaskFamily RANDOM_TASKS;
extern const TaskFamily UTILITY_TASKS;
extern const TaskFamily PACING_TASKS;
extern const TaskFamily SIGNAL_TASKS;
extern const TaskFamily STAND_IN_TASKS;

extern const TaskFamily MOVE_TASKS;
extern const TaskFamily FOLLOW_TASKS;
extern const TaskFamily FLEE_TASKS;
extern const TaskFamily PATROL_TASKS;
extern const TaskFamily STEER_TASKS;
extern const TaskFamily CONDITION_TASKS;
extern const TaskFamily CHANGE_TASKS;
extern const TaskFamily FIGHT_TASKS;
extern const TaskFamily HANDLE_TASKS;
extern const TaskFamily PERFORM_TASKS;
extern const TaskFamily REMOTE_TASKS;
extern const TaskFamily DETAIL_TASKS;
extern const TaskFamily LOOK_TASKS;
extern const TaskFamily ALARM_TASKS;
extern const TaskFamily SPOT_TASKS;
extern const TaskFamily PEEK_TASKS;
extern const TaskFamily FOCUS_TASKS;
extern const TaskFamily FORMATION_TASKS;
extern const TaskFamily SEARCH_TASKS;
extern const TaskFamily TOKEN_TASKS;
extern const TaskFamily VISIT_TASKS;

/* A named part of a brain that is written in YAML. It runs its one child. Content cannot name it. */
extern const TaskType STEP_TASK;

/* NULL past the last one. */
const TaskType *catalog_at(uint32_t index);
const TaskType *catalog_find(const char *name);

/* One of ORIGIN_STANDARD, also by the name that it had in version 3. NULL for any other name. */
const TaskType *catalog_find_standard(const char *name);

/* ORIGIN_BRAIN for a type that content cannot name. */
Origin catalog_origin(const TaskType *type);

/* The port that YAML may give without its name: the first that is required, or else the first. NULL if it has none. */
const Field *task_main_port(const TaskType *type);

#include "ai/catalog.h"

#include <string.h>

static const TaskFamily *const FAMILIES[] = {
    &SEQUENCE_TASKS, &REACTIVE_TASKS,  &PARALLEL_TASKS,  &BRANCH_TASKS,   &DECORATOR_TASKS, &LOOP_TASKS,
    &TIMER_TASKS,    &KEY_TASKS,       &BASIC_TASKS,     &OBSERVER_TASKS, &RANDOM_TASKS,    &UTILITY_TASKS,
    &PACING_TASKS,   &SIGNAL_TASKS,    &STAND_IN_TASKS,  &MOVE_TASKS,     &FOLLOW_TASKS,    &FLEE_TASKS,
    &PATROL_TASKS,   &STEER_TASKS,     &CONDITION_TASKS, &CHANGE_TASKS,   &FIGHT_TASKS,     &HANDLE_TASKS,
    &PERFORM_TASKS,  &LOOK_TASKS,      &ALARM_TASKS,     &VISIT_TASKS,    &SPOT_TASKS,      &PEEK_TASKS,
    &FOCUS_TASKS,    &FORMATION_TASKS, &SEARCH_TASKS,    &TOKEN_TASKS,    &REMOTE_TASKS,    &DETAIL_TASKS,
};

const TaskType *catalog_at(uint32_t index)
{
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
        if (index < FAMILIES[i]->count)
            return &FAMILIES[i]->types[index];
        index -= FAMILIES[i]->count;
    }
    return NULL;
}

const TaskType *catalog_find(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
        for (uint32_t j = 0; j < FAMILIES[i]->count; j++) {
            if (strcmp(FAMILIES[i]->types[j].name, name) == 0)
                return &FAMILIES[i]->types[j];
        }
    }
    return NULL;
}

const TaskType *catalog_find_standard(const char *name)
{
    static const char *const VERSION_3_NAMES[][2] = {{"SequenceStar", "SequenceWithMemory"},
                                                     {"SubTreePlus", "SubTree"},
                                                     {"RetryUntilSuccesful", "RetryUntilSuccessful"}};
    for (size_t i = 0; i < COUNT_OF(VERSION_3_NAMES); i++) {
        if (strcmp(name, VERSION_3_NAMES[i][0]) == 0)
            name = VERSION_3_NAMES[i][1];
    }
    const TaskType *type = catalog_find(name);
    return type && catalog_origin(type) == ORIGIN_STANDARD ? type : NULL;
}

Origin catalog_origin(const TaskType *type)
{
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
        for (uint32_t j = 0; j < FAMILIES[i]->count; j++) {
            if (&FAMILIES[i]->types[j] == type)
                return FAMILIES[i]->origin;
        }
    }
    return ORIGIN_BRAIN;
}

const Field *task_main_port(const TaskType *type)
{
    for (uint32_t i = 0; i < type->ports.count; i++) {
        if (type->ports.items[i].is_required)
            return &type->ports.items[i];
    }
    return type->ports.count > 0 ? &type->ports.items[0] : NULL;
}

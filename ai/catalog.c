#include "ai/catalog.h"

#include <string.h>

static const TaskFamily *const FAMILIES[] = {
    &CONTROL_TASKS, &DECORATOR_TASKS, &BASIC_TASKS, &MOVE_TASKS,      &FOLLOW_TASKS,
    &FLEE_TASKS,    &PATROL_TASKS,    &STEER_TASKS, &CONDITION_TASKS, &CHANGE_TASKS,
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
    for (uint32_t i = 0; catalog_at(i); i++) {
        if (strcmp(catalog_at(i)->name, name) == 0)
            return catalog_at(i);
    }
    return NULL;
}

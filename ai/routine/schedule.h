/*
 * Daily schedules. A schedule's children are its emergencies, its one-shots, its blocks and its fallback, in that
 * order, and at most one of them runs. It never finishes.
 *
 * It is open loop (Zubek, "1000 NPCs at 60 FPS"). A child is a queue of actions, and while one runs nothing is looked
 * at but the emergencies' conditions. The agent sleeps until its action wakes it or the clock reaches the next time
 * that the schedule names. All else follows from the clock, so a schedule that is started again is at the right hour.
 */
#pragma once

#include "ai/task.h"

/* Times are in minutes of the world's clock. */
typedef struct {
    uint32_t begins;    /* after midnight */
    uint32_t lasts;     /* from 1 to a day: a block's length, or how long a one-shot may still begin */
    float chance;       /* of a one-shot, each day */
    uint32_t salt;      /* tells a one-shot's draws from those of others */
    const Script *when; /* may be NULL, except in an emergency */
} ScheduleEntry;

/* The ports of a SCHEDULE_TASK. */
typedef struct {
    const ScheduleEntry *entries;                   /* by child */
    uint32_t first_one_shot, first_block, fallback; /* the last is the count of children if there is none */
    uint32_t spread;                                /* each agent's day runs late by its own share of these minutes */
    float retry_s;
} ScheduleDef;

extern const TaskType SCHEDULE_TASK;

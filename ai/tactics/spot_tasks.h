/* What the desk needs to know of the tasks that run queries. */
#pragma once

#include "ai/tactics/query.h"
#include "ai/task.h"

typedef enum { ASK_IDLE, ASK_WAITING, ASK_FOUND, ASK_NOT_FOUND } AskState;

/* In a task's memory. The desk writes the answer, and wakes the agent. */
typedef struct {
    Tick since;
    uint32_t ticket; /* the same for the whole of a run */
    uint32_t state;
    uint32_t answer_count;
    Vec3 position; /* of the latest spot that was found */
} Ask;

typedef struct {
    const Task *task;
    const SpotQuery *query;
    Ask *ask;
    bool reserves;
    float arrive_m; /* 0 unless the task goes there */
} Asker;

/* The running task that waits under this ticket; or given 0, the one that has waited longest. False if there is none.
 */
bool spot_tasks_find_asker(const Mind *mind, uint32_t ticket, Asker *out);

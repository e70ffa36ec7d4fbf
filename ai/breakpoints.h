/* Tasks whose starts someone wants to hear of. They are not state, and setting them changes no result. */
#pragma once

#include "world/core/id.h"

enum { MAX_BREAKPOINTS = 16, MAX_BREAKPOINT_NAME_BYTES = 127 };

struct Mind;
struct Task;

typedef struct {
    uint32_t number; /* counts from 1 */
    uint16_t archetype;
    EntityId id;                              /* nobody for any of the archetype */
    uint32_t index;                           /* of the task, as task_index gives it */
    char name[MAX_BREAKPOINT_NAME_BYTES + 1]; /* unless it is empty: any task with this label, in place of that */
} Breakpoint;

typedef struct Breakpoints {
    Breakpoint items[MAX_BREAKPOINTS];
    uint32_t count;
} Breakpoints;

/* All zero is none. */
typedef struct {
    uint32_t number;
    EntityId id;
} BreakHit;

/* For a task that is about to start, in a mind that has breakpoints. The first hit stays in its outbox. */
void breakpoints_note_start(const struct Task *task, struct Mind *mind);

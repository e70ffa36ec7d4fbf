/* The edits that wait for the next tick, and those who wait for their answers. */
#pragma once

#include "server/host/http.h"
#include "server/sim/input.h"

enum { MAX_WAITING_EDITS = 64 };

/* All zero is empty. */
typedef struct {
    Edit edits[MAX_WAITING_EDITS];
    EditOutcome outcomes[MAX_WAITING_EDITS];
    uint32_t count;
    uint64_t answered; /* the number of the last ticket that was */
    Arena texts;
    ARRAY_OF(Input) inputs;
} EditQueue;

void edit_queue_release(EditQueue *queue);

/* The players' inputs, and then the edits. Valid until the next call. */
Inputs edit_queue_add_to(EditQueue *queue, Inputs players);

/* After the tick that had them. */
void edit_queue_answer(EditQueue *queue, Tick tick, Http *http);

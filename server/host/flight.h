/*
 * The flight recorder's memory: the latest parts of a recording, from a state onwards.
 *
 * The oldest go when a later state can take their place, and either enough time is covered without them or they take
 * too much memory. So it always has at least one state and all that has happened since.
 */
#pragma once

#include "server/host/shared_part.h"

/* All zero but for the first two is empty. */
typedef struct {
    Tick keeps_ticks;
    size_t max_bytes;

    SharedPart *opening;
    SharedPart *content; /* that the first state is of */
    SharedParts parts;
    size_t bytes_since_state;
} Flight;

void flight_release(Flight *flight);

/* The parts of a recording, in order. A state may be added before it is packed. */
void flight_add(Flight *flight, SharedPart *part);

size_t flight_bytes(const Flight *flight);

/* Whether so much has happened since the last state that the limit needs another, ahead of its time. */
bool flight_wants_state(const Flight *flight);

/* Each packed part of the recording that it holds. It is safe in a signal handler if `visit` is. */
void flight_visit(const Flight *flight, void (*visit)(void *context, SharedPart *part), void *context);

/* The events that the game has not yet read. Private to the client library. */
#pragma once

#include "proto/codec.h"

enum { NPCD_EVENT_ROOM = 512 };

/* A ring. All zero is empty. */
typedef struct {
    uint32_t first, count;
    NpcdEvent items[NPCD_EVENT_ROOM];
} NpcdEvents;

/* When it is full the oldest make way. Returns how many did. */
uint32_t npcd_events_add(NpcdEvents *events, const Npcd__Events *message);

/* False if there are none. */
bool npcd_events_take(NpcdEvents *events, NpcdEvent *event);

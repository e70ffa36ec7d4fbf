/* The events that the game has not yet read. Private to the client library. */
#pragma once

#include "proto/codec.h"

enum { NPCD_EVENT_ROOM = 512, NPCD_WORDS_ROOM = 128 };

typedef struct {
    char label[NPCD_MAX_LABEL_BYTES + 1], text[NPCD_MAX_TEXT_BYTES + 1];
} NpcdWords;

/* A ring. All zero is empty. */
typedef struct {
    uint32_t first, count;
    NpcdEvent items[NPCD_EVENT_ROOM];
    bool has_words[NPCD_EVENT_ROOM];

    /* Another, in the same order, for those that have. */
    uint32_t first_words, words_count;
    NpcdWords words[NPCD_WORDS_ROOM];

    NpcdWords taken; /* of the one that the game last took */
} NpcdEvents;

/* When it is full the oldest make way. Returns how many did. */
uint32_t npcd_events_add(NpcdEvents *events, const Npcd__Events *message);

/* False if there are none. */
bool npcd_events_take(NpcdEvents *events, NpcdEvent *event);

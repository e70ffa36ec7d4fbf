/* The commands and the talk that wait to go on the reliable channel. Private to the client library. */
#pragma once

#include "proto/codec.h"

typedef struct {
    bool is_talk;
    char name[NPCD_MAX_LABEL_BYTES + 1], text[NPCD_MAX_TEXT_BYTES + 1];
    NpcdId target;
    float point[3];
    float amount;
} NpcdRequest;

/* A ring. All zero is empty. */
typedef struct {
    uint32_t first, count;
    NpcdRequest items[NPCD_MAX_WAITING_REQUESTS];
} NpcdRequests;

/* The deeds that the server has not yet said it has. Every input repeats them. Private to the client library. */
#pragma once

#include "proto/codec.h"

/* All zero is empty. */
typedef struct {
    uint64_t taken; /* how many the server has; the first here is the next */
    uint32_t count;
    NpcdDeed items[NPCD_MAX_WAITING_DEEDS];
} NpcdDeeds;

/* What an Input points to. */
typedef struct {
    Npcd__Deed items[NPCD_MAX_WAITING_DEEDS];
    Npcd__Deed *pointers[NPCD_MAX_WAITING_DEEDS];
} NpcdDeedMessages;

/* False if too many are waiting. */
bool npcd_deeds_add(NpcdDeeds *deeds, const NpcdDeed *deed);

void npcd_deeds_write(const NpcdDeeds *deeds, Npcd__Input *input, NpcdDeedMessages *messages);
void npcd_deeds_acknowledge(NpcdDeeds *deeds, uint64_t taken);

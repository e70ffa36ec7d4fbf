/*
 * Between players' talk and a language model's endpoint. It decides, before a talk reaches the simulation, whether the
 * model will be asked; asks it after that tick; and hands back what came of it as an input of a later one.
 *
 * Its options are not settings, so neither they nor the key are in a recording or a checkpoint. With no URL it does
 * nothing, and every talk gets the fallback at once.
 */
#pragma once

#include "server/net/net.h"
#include "server/sim/sim.h"

#include <jansson.h>

typedef struct {
    const char *url, *name, *key_file, *extras;
    float deadline_s;
    uint32_t player_rpm, total_rpm; /* requests a minute */
    uint32_t max_in_flight;
} ModelOptions;

extern const Fields MODEL_FIELDS;

typedef struct TalkDesk TalkDesk;

/* NULL if an option will not do. It contacts nobody until a player talks. */
TalkDesk *talk_desk_open(const ModelOptions *options, Problem *problem);

/* Takes NULL. */
void talk_desk_destroy(TalkDesk *desk);

/* On failure the old one is kept. */
bool talk_desk_reread_key(TalkDesk *desk, Problem *problem);

/* The inputs of the next tick, with their talk decided and the replies that have come. Valid until the next call. */
Inputs talk_desk_add_to(TalkDesk *desk, const Sim *sim, const Net *net, Inputs inputs);

/* After that tick. */
void talk_desk_ask(TalkDesk *desk, const Sim *sim);

typedef struct {
    uint64_t requests, in_flight;
    uint64_t responses, response_ns; /* the time that they took together */
} ModelStats;

ModelStats talk_desk_stats(const TalkDesk *desk);

/* For /v1/status: the simulation's outcomes, and how the endpoint is doing. The desk is NULL in a replay. */
json_t *talk_desk_describe(const TalkDesk *desk, const Sim *sim);

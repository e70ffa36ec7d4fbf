/* Keeps Agones and systemd, if the server runs under either, told of how it is doing. */
#pragma once

#include "server/host/agones.h"
#include "world/core/problem.h"

#include <uv.h>

struct Server;

/* Start from all zero. It must not be moved. */
typedef struct {
    uv_timer_t timer;
    uint32_t agones_port; /* 0 without Agones */
    Agones *agones;       /* NULL without it */
    uint64_t next_beat_ns, next_log_report_ns;
    bool has_said_ready;
    bool had_players;
    uint64_t idle_since_ns; /* 0 unless it is allocated and empty */
    uint64_t allocations;   /* as they stood then */
} Supervisors;

/* False if the variable that Agones sets is not a port. */
bool supervisors_read_port(Supervisors *supervisors, Problem *problem);
void supervisors_start(struct Server *server);

/* Once all files are written, as Agones then deletes the pod. The loop must run after it. */
void supervisors_stop(struct Server *server);

/*
 * GET /metrics, in the text format of Prometheus. One row of metrics_table.c drives a metric's output and its line in
 * docs/monitoring.md; metrics_figures.c reads its value.
 *
 * A label's values come from a table in the code, never from content or from a player, so the number of series is
 * fixed. Counters are those of this process: they are 0 until the world runs, whatever checkpoint it came from, and
 * never fall.
 */
#pragma once

#include "server/host/server.h"
#include "world/crowd/planner.h"

enum { METRIC_PHASE_NETWORK = TICK_PHASE_COUNT, METRIC_PHASE_KEEPING, METRIC_PHASE_COUNT };
enum { METRIC_PLAYERS_CONNECTED, METRIC_PLAYERS_AWAY, METRIC_PLAYERS_MIRRORED, METRIC_PLAYER_STATES };

/* What a metric needs, or else it is left out. A value that is not known must not look like 0. */
typedef enum {
    NEEDS_NOTHING,
    NEEDS_PROC,   /* that /proc is mounted */
    NEEDS_WORLD,  /* loaded, in a server or a replay */
    NEEDS_SERVER, /* and not a replay, whose counters would fall as it seeks */
    NEEDS_LOADED_SERVER,
    NEEDS_CHECKPOINTS,
    NEEDS_RECORDING,
    NEEDS_LINK,
    NEEDS_MODEL,
    NEEDS_AGONES,
    NEEDS_COUNT,
} MetricNeeds;

/* All that one scrape gives. Each member that a metric names is a uint64_t, or with a label an array of them. */
typedef struct {
    bool has[NEEDS_COUNT];

    uint64_t one;
    uint64_t cpu_ns, resident_bytes, virtual_bytes, start_date;
    uint64_t stages[SERVER_STOPPED + 1];
    uint64_t threads, log_lines_omitted, agones_failures;

    TickTimes tick_times;
    uint64_t tick_period_ns, is_paused, late_ticks, skipped_ticks;
    uint64_t phase_ns[METRIC_PHASE_COUNT];
    uint64_t overload_step, overloads[LOAD_STEP_COUNT];

    uint64_t npcs[DETAIL_COUNT], stuck_npcs, stuck_moves;
    uint64_t paths_waiting, path_searches, path_wait_us;
    uint64_t brain_errors;
    AiStats ai;
    SenseStats senses;

    uint64_t players[METRIC_PLAYER_STATES], max_players, connections, round_trip_ns;
    NetStats net;
    uint64_t dismissals[NPCD_GOODBYE_REASONS], deeds_refused[REFUSAL_COUNT];
    UdpTraffic traffic;
    uint64_t datagrams_dropped, strangers_dropped;

    uint64_t reloads[2], last_reload_was_applied; /* applied, and refused */
    KeeperStats keeper;
    uint64_t save_interval_us, has_recording_failed;

    LinkStats link;
    uint64_t link_peers[2]; /* the game, and controllers */
    ModelStats model;
    uint64_t talks[TALK_OUTCOME_COUNT];
} Figures;

/* On the loop's thread, at any stage. It makes one pass over the entities, and one over the players. */
void figures_read(Figures *figures, Admin *admin);

typedef enum { METRIC_COUNTER, METRIC_GAUGE, METRIC_HISTOGRAM } MetricType;

extern const char *const METRIC_TYPE_NAMES[];

/* What a figure counts. Times are given out in seconds. */
typedef enum { IN_UNITS, IN_US, IN_NS } FigureUnit;

/* There is a series for each index from `begin` up to `end`. */
typedef struct {
    const char *name;
    const char *const *values;
    uint32_t begin, end;
    const char *(*value_at)(uint32_t index); /* if there is no array */
} MetricLabel;

const char *metric_label_value(const MetricLabel *label, uint32_t index);

typedef struct {
    const char *name;
    MetricType type;
    size_t offset; /* in Figures; a histogram is a TickTimes */
    MetricNeeds needs;
    const char *help;
    const MetricLabel *label; /* may be NULL */
    FigureUnit unit;
} Metric;

typedef struct {
    const char *name; /* of its table in the manual */
    struct {
        const Metric *items;
        uint32_t count;
    } metrics;
} MetricGroup;

/* NULL past the last. */
const MetricGroup *metric_group_at(uint32_t index);

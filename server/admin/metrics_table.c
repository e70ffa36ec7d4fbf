/* Every metric. Their names and labels are in users' dashboards and alerts, so each stays as it is. */
#include "server/admin/metrics.h"
#include "server/sim/talks.h"

#define FIGURE(member) offsetof(Figures, member)

static const char *phase_name(uint32_t index)
{
    if (index < TICK_PHASE_COUNT)
        return TICK_PHASE_NAMES[index];
    return index == METRIC_PHASE_NETWORK ? "network" : "keeping";
}

static const char *const VERSIONS[] = {NPCD_VERSION};
static const char *const PLAYER_STATES[] = {
    [METRIC_PLAYERS_CONNECTED] = "connected", [METRIC_PLAYERS_AWAY] = "away", [METRIC_PLAYERS_MIRRORED] = "mirrored"};
static const char *const RELOAD_RESULTS[] = {"applied", "refused"};
static const char *const LINK_ROLES[] = {"game", "controller"};

static const MetricLabel VERSION = {"version", VERSIONS, 0, 1};
static const MetricLabel STAGE = {"stage", SERVER_STAGE_NAMES, 0, SERVER_STOPPED};
static const MetricLabel PHASE = {"phase", NULL, 0, METRIC_PHASE_COUNT, phase_name};
static const MetricLabel STEP = {"step", LOAD_STEP_NAMES, LOAD_NORMAL + 1, LOAD_STEP_COUNT};
static const MetricLabel DETAIL = {"detail", DETAIL_NAMES, 0, DETAIL_COUNT};
static const MetricLabel PLAYER_STATE = {"state", PLAYER_STATES, 0, METRIC_PLAYER_STATES};
static const MetricLabel GOODBYE = {"reason", GOODBYE_NAMES, NPCD_CLOSE_WRONG_VERSION, NPCD_GOODBYE_REASONS};
static const MetricLabel DEED_REFUSAL = {"reason", REFUSAL_NAMES, REFUSED_MALFORMED, REFUSAL_COUNT};
static const MetricLabel RELOAD_RESULT = {"result", RELOAD_RESULTS, 0, COUNT_OF(RELOAD_RESULTS)};
static const MetricLabel LINK_ROLE = {"role", LINK_ROLES, 0, COUNT_OF(LINK_ROLES)};
static const MetricLabel TALK_OUTCOME = {"outcome", TALK_OUTCOME_NAMES, TALK_ANSWERED, TALK_OUTCOME_COUNT};

static const Metric PROCESS_METRICS[] = {
    {"npcd_build_info", METRIC_GAUGE, FIGURE(one), NEEDS_NOTHING, "Always 1. The label is the release.", &VERSION},
    {"npcd_stage", METRIC_GAUGE, FIGURE(stages), NEEDS_SERVER,
     "1 for the stage that the server is at, and 0 for the others.", &STAGE},
    {"npcd_threads", METRIC_GAUGE, FIGURE(threads), NEEDS_SERVER, "Threads that share the work of a tick."},
    {"npcd_log_lines_omitted_total", METRIC_COUNTER, FIGURE(log_lines_omitted), NEEDS_SERVER,
     "Lines left out of the log, for a flood or a slow reader."},
    {"npcd_agones_failed_calls_total", METRIC_COUNTER, FIGURE(agones_failures), NEEDS_AGONES,
     "Calls to the Agones sidecar that failed."},
    {"process_cpu_seconds_total", METRIC_COUNTER, FIGURE(cpu_ns), NEEDS_NOTHING, "Processor time used, by all threads.",
     .unit = IN_NS},
    {"process_resident_memory_bytes", METRIC_GAUGE, FIGURE(resident_bytes), NEEDS_PROC, "Memory that is resident."},
    {"process_virtual_memory_bytes", METRIC_GAUGE, FIGURE(virtual_bytes), NEEDS_PROC, "Address space that is mapped."},
    {"process_start_time_seconds", METRIC_GAUGE, FIGURE(start_date), NEEDS_PROC,
     "When the process started, in Unix time."},
};

static const Metric TICK_METRICS[] = {
    {"npcd_tick_duration_seconds", METRIC_HISTOGRAM, FIGURE(tick_times), NEEDS_SERVER,
     "The work in each tick, network included."},
    {"npcd_tick_period_seconds", METRIC_GAUGE, FIGURE(tick_period_ns), NEEDS_WORLD,
     "The time that a tick may take: 1 over tick_rate.", .unit = IN_NS},
    {"npcd_tick_phase_seconds_total", METRIC_COUNTER, FIGURE(phase_ns), NEEDS_SERVER,
     "Time on the clock in each phase of the tick.", &PHASE, IN_NS},
    {"npcd_late_ticks_total", METRIC_COUNTER, FIGURE(late_ticks), NEEDS_SERVER,
     "Ticks that finished after the next was due."},
    {"npcd_skipped_ticks_total", METRIC_COUNTER, FIGURE(skipped_ticks), NEEDS_SERVER,
     "Ticks by which the world has fallen behind the clock for good."},
    {"npcd_paused", METRIC_GAUGE, FIGURE(is_paused), NEEDS_WORLD,
     "1 while the world is paused, by the admin API or at a breakpoint."},
    {"npcd_overload_step", METRIC_GAUGE, FIGURE(overload_step), NEEDS_SERVER,
     "How many steps of shedding load are in force, from 0 to 4."},
    {"npcd_overload_steps_total", METRIC_COUNTER, FIGURE(overloads), NEEDS_SERVER,
     "Times that each such step has been taken.", &STEP},
};

static const Metric NPC_METRICS[] = {
    {"npcd_npcs", METRIC_GAUGE, FIGURE(npcs), NEEDS_WORLD, "NPCs at each level of detail.", &DETAIL},
    {"npcd_stuck_npcs", METRIC_GAUGE, FIGURE(stuck_npcs), NEEDS_WORLD,
     "NPCs that are following a route, and have come no nearer for 6 s."},
    {"npcd_stuck_moves_total", METRIC_COUNTER, FIGURE(stuck_moves), NEEDS_SERVER,
     "Moves that were given up for that, after about 15 s."},
    {"npcd_path_requests_waiting", METRIC_GAUGE, FIGURE(paths_waiting), NEEDS_WORLD, "NPCs in the queue for a path."},
    {"npcd_path_searches_total", METRIC_COUNTER, FIGURE(path_searches), NEEDS_SERVER,
     "Path searches that have finished."},
    {"npcd_path_wait_seconds_total", METRIC_COUNTER, FIGURE(path_wait_us), NEEDS_SERVER,
     "The game time that those waited, in whole ticks.", .unit = IN_US},
    {"npcd_thoughts_total", METRIC_COUNTER, FIGURE(ai.thoughts), NEEDS_SERVER, "Turns that brains have had."},
    {"npcd_thoughts_deferred_total", METRIC_COUNTER, FIGURE(ai.thoughts_deferred), NEEDS_SERVER,
     "Turns put off by a tick, as the command queue was full or script_budget was spent."},
    {"npcd_looks_total", METRIC_COUNTER, FIGURE(senses.looks), NEEDS_SERVER, "Times that NPCs have looked about."},
    {"npcd_looks_deferred_total", METRIC_COUNTER, FIGURE(senses.looks_deferred), NEEDS_SERVER,
     "Looks put off by a tick, for sense_budget."},
    {"npcd_brain_errors_total", METRIC_COUNTER, FIGURE(brain_errors), NEEDS_SERVER,
     "Run-time errors in brains and expressions."},
    {"npcd_script_errors_total", METRIC_COUNTER, FIGURE(ai.script_errors), NEEDS_SERVER,
     "Run-time errors in Lua, and calls that overran a limit."},
};

static const Metric PLAYER_METRICS[] = {
    {"npcd_players", METRIC_GAUGE, FIGURE(players), NEEDS_SERVER,
     "Players in the world. One who is away has lost the connection, and may come back.", &PLAYER_STATE},
    {"npcd_max_players", METRIC_GAUGE, FIGURE(max_players), NEEDS_LOADED_SERVER,
     "The room for those who are connected or away."},
    {"npcd_connections", METRIC_GAUGE, FIGURE(connections), NEEDS_SERVER,
     "Connections to the game port, with those that are not yet players."},
    {"npcd_joins_total", METRIC_COUNTER, FIGURE(net.joins), NEEDS_SERVER, "Players who have joined."},
    {"npcd_reconnections_total", METRIC_COUNTER, FIGURE(net.reconnections), NEEDS_SERVER,
     "Players who have come back to their avatars."},
    {"npcd_refusals_total", METRIC_COUNTER, FIGURE(net.refusals_for), NEEDS_SERVER, "Clients that were turned away.",
     &GOODBYE},
    {"npcd_dismissals_total", METRIC_COUNTER, FIGURE(dismissals), NEEDS_SERVER,
     "Players whose session the server ended.", &GOODBYE},
    {"npcd_deeds_refused_total", METRIC_COUNTER, FIGURE(deeds_refused), NEEDS_SERVER,
     "Players' inputs that the rules did not allow.", &DEED_REFUSAL},
};

static const Metric NETWORK_METRICS[] = {
    {"npcd_sent_bytes_total", METRIC_COUNTER, FIGURE(traffic.bytes_sent), NEEDS_SERVER,
     "Sent from the game port, without 28 bytes of UDP and IP for each datagram."},
    {"npcd_received_bytes_total", METRIC_COUNTER, FIGURE(traffic.bytes_received), NEEDS_SERVER,
     "Read from the game port, likewise."},
    {"npcd_sent_datagrams_total", METRIC_COUNTER, FIGURE(traffic.datagrams_sent), NEEDS_SERVER,
     "Datagrams sent from the game port."},
    {"npcd_received_datagrams_total", METRIC_COUNTER, FIGURE(traffic.datagrams_received), NEEDS_SERVER,
     "Datagrams read from it."},
    {"npcd_dropped_datagrams_total", METRIC_COUNTER, FIGURE(datagrams_dropped), NEEDS_SERVER,
     "Datagrams that were garbage, or found the socket's buffer full."},
    {"npcd_dropped_strangers_total", METRIC_COUNTER, FIGURE(strangers_dropped), NEEDS_SERVER,
     "Connections that were no player's, dropped for time or for room."},
    {"npcd_bad_messages_total", METRIC_COUNTER, FIGURE(net.bad_messages), NEEDS_SERVER,
     "Messages that were malformed or out of turn."},
    {"npcd_forged_packets_total", METRIC_COUNTER, FIGURE(net.forged_packets), NEEDS_SERVER,
     "Packets of encrypted sessions that were not authentic."},
    {"npcd_snapshots_sent_total", METRIC_COUNTER, FIGURE(net.snapshots), NEEDS_SERVER, "Snapshots sent to players."},
    {"npcd_snapshots_arrived_total", METRIC_COUNTER, FIGURE(net.snapshots_arrived), NEEDS_SERVER,
     "Those that were acknowledged."},
    {"npcd_snapshots_lost_total", METRIC_COUNTER, FIGURE(net.snapshots_lost), NEEDS_SERVER,
     "Those that were lost or overtaken, unless over 32 were in a row."},
    {"npcd_snapshots_withheld_total", METRIC_COUNTER, FIGURE(net.snapshots_withheld), NEEDS_SERVER,
     "Snapshots not sent, for a player's budget or silence."},
    {"npcd_events_dropped_total", METRIC_COUNTER, FIGURE(net.events_dropped), NEEDS_SERVER,
     "Events not sent, once for each player who missed one."},
    {"npcd_mean_round_trip_seconds", METRIC_GAUGE, FIGURE(round_trip_ns), NEEDS_SERVER,
     "Over connected players, with the wait for a tick and an input; 0 with none.", .unit = IN_NS},
};

static const Metric KEEPING_METRICS[] = {
    {"npcd_reloads_total", METRIC_COUNTER, FIGURE(reloads), NEEDS_SERVER, "Reloads of the world's files.",
     &RELOAD_RESULT},
    {"npcd_last_reload_successful", METRIC_GAUGE, FIGURE(last_reload_was_applied), NEEDS_SERVER,
     "0 while what runs is not what was last read from disk, and otherwise 1."},
    {"npcd_checkpoints_written_total", METRIC_COUNTER, FIGURE(keeper.checkpoints_written), NEEDS_CHECKPOINTS,
     "Checkpoints that are safely on disk."},
    {"npcd_checkpoints_failed_total", METRIC_COUNTER, FIGURE(keeper.checkpoints_failed), NEEDS_CHECKPOINTS,
     "Checkpoints that could not be written."},
    {"npcd_last_checkpoint_timestamp_seconds", METRIC_GAUGE, FIGURE(keeper.checkpoint_date), NEEDS_CHECKPOINTS,
     "When this process last wrote one, in Unix time; 0 before the first."},
    {"npcd_last_checkpoint_size_bytes", METRIC_GAUGE, FIGURE(keeper.checkpoint_bytes), NEEDS_CHECKPOINTS,
     "How large that was."},
    {"npcd_last_checkpoint_pause_seconds", METRIC_GAUGE, FIGURE(keeper.pause_ns), NEEDS_CHECKPOINTS,
     "How long the last save held up a tick.", .unit = IN_NS},
    {"npcd_checkpoint_interval_seconds", METRIC_GAUGE, FIGURE(save_interval_us), NEEDS_CHECKPOINTS,
     "The game time between checkpoints.", .unit = IN_US},
    {"npcd_recording_bytes_total", METRIC_COUNTER, FIGURE(keeper.recording_bytes), NEEDS_RECORDING,
     "Written to the recording."},
    {"npcd_recording_failed", METRIC_GAUGE, FIGURE(has_recording_failed), NEEDS_RECORDING,
     "1 once an error has ended the recording."},
    {"npcd_flight_recorder_bytes", METRIC_GAUGE, FIGURE(keeper.flight_bytes), NEEDS_SERVER,
     "Memory that the flight recorder holds."},
};

static const Metric OUTSIDE_METRICS[] = {
    {"npcd_link_peers", METRIC_GAUGE, FIGURE(link_peers), NEEDS_LINK, "Peers on the link.", &LINK_ROLE},
    {"npcd_link_goodbyes_total", METRIC_COUNTER, FIGURE(link.turned_away), NEEDS_LINK,
     "Connections to the link that the server turned away or ended."},
    {"npcd_link_orders_total", METRIC_COUNTER, FIGURE(link.orders), NEEDS_LINK, "Orders from the game's server."},
    {"npcd_link_intents_total", METRIC_COUNTER, FIGURE(link.intents), NEEDS_LINK, "Intents from the link's peers."},
    {"npcd_link_refusals_total", METRIC_COUNTER, FIGURE(link.refusals), NEEDS_LINK,
     "Orders and intents that were refused."},
    {"npcd_link_requests_total", METRIC_COUNTER, FIGURE(link.requests), NEEDS_LINK,
     "Requests that NPCs made of the game's server."},
    {"npcd_link_request_timeouts_total", METRIC_COUNTER, FIGURE(link.timeouts), NEEDS_LINK,
     "Those that it did not answer in time."},
    {"npcd_link_updates_withheld_total", METRIC_COUNTER, FIGURE(link.updates_withheld), NEEDS_LINK,
     "Updates not sent, as a peer reads too slowly."},
    {"npcd_link_sent_bytes_total", METRIC_COUNTER, FIGURE(link.bytes_sent), NEEDS_LINK, "Sent on the link."},
    {"npcd_link_received_bytes_total", METRIC_COUNTER, FIGURE(link.bytes_received), NEEDS_LINK,
     "Received on the link."},
    {"npcd_talks_total", METRIC_COUNTER, FIGURE(talks), NEEDS_MODEL, "Things said to characters, by what came of them.",
     &TALK_OUTCOME},
    {"npcd_model_requests_total", METRIC_COUNTER, FIGURE(model.requests), NEEDS_MODEL,
     "Requests to the model's endpoint."},
    {"npcd_model_requests_in_flight", METRIC_GAUGE, FIGURE(model.in_flight), NEEDS_MODEL,
     "Those that are waiting now."},
    {"npcd_model_responses_total", METRIC_COUNTER, FIGURE(model.responses), NEEDS_MODEL,
     "Responses that came in time, good or bad."},
    {"npcd_model_response_seconds_total", METRIC_COUNTER, FIGURE(model.response_ns), NEEDS_MODEL,
     "The time that those took.", .unit = IN_NS},
};

const MetricGroup *metric_group_at(uint32_t index)
{
    static const MetricGroup GROUPS[] = {
        {"process_metrics", FIELDS_OF(PROCESS_METRICS)}, {"tick_metrics", FIELDS_OF(TICK_METRICS)},
        {"npc_metrics", FIELDS_OF(NPC_METRICS)},         {"player_metrics", FIELDS_OF(PLAYER_METRICS)},
        {"network_metrics", FIELDS_OF(NETWORK_METRICS)}, {"keeping_metrics", FIELDS_OF(KEEPING_METRICS)},
        {"outside_metrics", FIELDS_OF(OUTSIDE_METRICS)},
    };
    return index < COUNT_OF(GROUPS) ? &GROUPS[index] : NULL;
}

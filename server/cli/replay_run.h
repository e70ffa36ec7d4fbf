/* One run of npcd replay, as its files share it. Each part adds to one JSON report, which is also printed as text. */
#pragma once

#include "server/cli/command.h"
#include "server/host/credentials.h"
#include "server/host/fault_log.h"
#include "server/store/playback.h"

typedef struct {
    Tick from, until; /* each may be TICK_NEVER */
    uint64_t explain; /* 0 for nobody */
    bool lists_agents, lists_parts;
    const char *world, *state_dir;
    uint32_t threads;
    Kernel kernel;
    bool as_json;
    bool serves;
    bool is_untrusted;
    const char *admin;
    CredentialFiles secrets;
} ReplayFlags;

typedef struct {
    const char *path;
    ReplayFlags flags;
    Archive archive;
    Executor *executor;
    Playback playback;
    FaultLog faults;
    uint64_t next_progress_ns;
    json_t *report;
} ReplayRun;

/* Says what is wrong with the file. Always returns false. */
bool replay_fail(const ReplayRun *run, const char *format, ...) PRINTF_LIKE(2, 3);

/* As playback_advance, with progress, brains' errors and any failure on standard error. */
PlaybackResult replay_advance(ReplayRun *run);

/* Up to a tick, but not the reloads that follow it. TICK_NEVER is the end. False, having said why, if it cannot. */
bool replay_run_to(ReplayRun *run, Tick tick);

/* Before each tick, so that the agent of --explain has its decisions noted. */
void replay_follow_agent(const ReplayRun *run, Sim *sim);

/* Of the agent of --explain. NULL if it is not there. */
json_t *replay_explain(const ReplayRun *run, const Sim *sim);

/* Where the comparison of --world begins. */
Tick replay_edited_start(const ReplayRun *run);

/* From there. It adds `edited` to the report, unless it says why it could not. True if nothing differed. */
bool replay_edited(ReplayRun *run);

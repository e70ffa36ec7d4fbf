#include "server/cli/replay_run.h"
#include "server/cli/replay_text.h"
#include "server/host/files.h"
#include "server/host/log.h"
#include "server/host/state_dir.h"
#include "server/host/thread_pool.h"
#include "server/host/viewer.h"
#include "server/sim/explain.h"
#include "server/store/sources.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <uv.h>

static const Field FLAGS[] = {
    {"list", FIELD_BOOL, offsetof(ReplayFlags, lists_parts), "false", 0, 0,
     "only list its states and reloads, with their ticks and times"},
    {"from", FIELD_U64, offsetof(ReplayFlags, from), NULL, 0, 0, "skip to the latest state that is not after this tick",
     .placeholder = "TICK"},
    {"until", FIELD_U64, offsetof(ReplayFlags, until), NULL, 0, 0, "stop at this tick", .placeholder = "TICK"},
    {"agents", FIELD_BOOL, offsetof(ReplayFlags, lists_agents), "false", 0, 0,
     "list the NPCs and avatars where it stops"},
    {"explain", FIELD_U64, offsetof(ReplayFlags, explain), NULL, 0, 0,
     "say what this agent perceives, knows and is doing there", .placeholder = "ID"},
    {"world", FIELD_TEXT, offsetof(ReplayFlags, world), NULL, 0, 0,
     "also run this edited world, and stop where behaviour first differs", .placeholder = "FILE"},
    {"state_dir", FIELD_TEXT, offsetof(ReplayFlags, state_dir), NULL, 0, 0,
     "save a checkpoint of where it stops, for npcd serve to resume", .placeholder = "DIR"},
    {"serve", FIELD_BOOL, offsetof(ReplayFlags, serves), "false", 0, 0,
     "show it in the inspector, paused at --until or its start"},
    {"admin", FIELD_TEXT, offsetof(ReplayFlags, admin), "127.0.0.1:7781", 0, 0, "the HTTP address for that",
     .placeholder = "HOST:PORT"},
    {"untrusted", FIELD_BOOL, offsetof(ReplayFlags, is_untrusted), "false", 0, 0,
     "for a stranger's file: use only what can be checked; exact only if it begins at tick 0"},
    {"threads", FIELD_COUNT, offsetof(ReplayFlags, threads), "0", 0, MAX_WORKERS, "0 is one for each core"},
    {"kernel", FIELD_CHOICE, offsetof(ReplayFlags, kernel), "auto", 0, 0, "the avoidance code", KERNEL_NAMES},
    {"json", FIELD_BOOL, offsetof(ReplayFlags, as_json), "false", 0, 0, "print the report as one JSON object"},
};

static const char *const CONDITION_NAMES[] = {
    [ARCHIVE_IS_WHOLE] = "whole", [ARCHIVE_IS_CUT] = "cut", [ARCHIVE_IS_DAMAGED] = "damaged"};

static json_t *json_of_date(int64_t date)
{
    char text[32];
    struct tm utc;
    time_t time = date;
    return gmtime_r(&time, &utc) && strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &utc) ? json_string(text)
                                                                                            : json_null();
}

static json_t *list_parts(const Archive *archive)
{
    static const char *const NAMES[PART_END + 1] = {
        [PART_CONTENT] = "reload", [PART_STATE] = "state", [PART_END] = "end"};
    json_t *parts = json_array();
    for (uint32_t i = archive_state_for(archive, 0); i < archive->parts.count; i++) {
        const PartLabel *label = &archive->parts.items[i].label;
        const char *name = NAMES[label->kind] || i + 1 < archive->parts.count ? NAMES[label->kind] : "last ticks";
        if (name)
            json_array_append_new(parts, json_pack("{ss sI so}", "kind", name, "tick", (json_int_t)label->tick, "time",
                                                   json_of_date(label->date)));
    }
    return parts;
}

static bool check_ticks(const ReplayRun *run)
{
    Tick first = run->archive.parts.items[archive_state_for(&run->archive, 0)].label.tick;
    Tick earliest = run->flags.from < run->flags.until ? run->flags.from : run->flags.until;
    return earliest >= first ||
           replay_fail(run, "it begins at tick %" PRIu64 ", after tick %" PRIu64 "; see --list", first, earliest);
}

static bool open_playback(ReplayRun *run)
{
    const ReplayFlags *flags = &run->flags;
    Playback *playback = &run->playback;
    Tick start = flags->world ? replay_edited_start(run) : flags->from;
    uint32_t state = archive_state_for(&run->archive, start == TICK_NEVER ? 0 : start);
    if (!playback_open(playback, &run->archive, state, flags->kernel, run->executor))
        return replay_fail(run, "%s", playback->problem.text);

    if (playback->start.is_transplanted)
        replay_fail(run, "warning: every brain starts afresh, as %s", playback->start.reason.text);
    json_object_set_new(run->report, "release", json_of_text(playback->moment.release));
    json_object_set_new(run->report, "first_tick", json_integer((json_int_t)playback_tick(playback)));
    return true;
}

static void describe_playback(const ReplayRun *run, uint64_t took_ns)
{
    const Playback *playback = &run->playback;
    json_t *report = run->report;
    json_int_t last_tick = (json_int_t)playback_tick(playback);
    json_object_set_new(report, "last_tick", json_integer(last_tick));
    json_object_set_new(report, "ticks",
                        json_integer(last_tick - json_integer_value(json_object_get(report, "first_tick"))));
    json_object_set_new(report, "tick_rate", json_integer(playback->sim->world->def.tick_rate));
    json_object_set_new(report, "hash", json_sprintf("%016" PRIx64, sim_hash(playback->sim)));
    json_object_set_new(report, "hashes_compared", json_integer(playback->hashes));
    json_object_set_new(report, "verified_to", json_integer((json_int_t)playback->verified_to));
    json_object_set_new(report, "diverged_at",
                        playback->diverged_at == TICK_NEVER ? json_null()
                                                            : json_integer((json_int_t)playback->diverged_at));
    json_object_set_new(report, "reloads", json_integer(playback->reloads));
    json_object_set_new(report, "real_s", json_of_real((double)took_ns / 1e9));
}

static bool describe_agents(const ReplayRun *run)
{
    const Sim *sim = run->playback.sim;
    if (run->flags.lists_agents)
        json_object_set_new(run->report, "agents", explain_everyone(sim));
    if (run->flags.explain == 0)
        return true;
    return json_object_set_new(run->report, "explanation", replay_explain(run, sim)) == 0 ||
           replay_fail(run, "there is no agent %" PRIu64 " at tick %" PRIu64 "; see --agents", run->flags.explain,
                       world_tick(sim->world));
}

static void add_part(SharedParts *parts, Bytes bytes)
{
    SharedPart *part = shared_part_create((PartLabel){0}, bytes);
    shared_parts_add(parts, part);
    shared_part_drop(part);
}

/* Nobody is on its roll, so the recorded players' avatars leave when it is resumed. */
static bool pack_checkpoint(const Playback *playback, SharedParts *parts, Problem *problem)
{
    const Moment *moment = &playback->moment;
    Tick tick = playback_tick(playback);
    int64_t date = time(NULL);
    Bytes opening;
    if (!sources_pack_level((PartLabel){PART_OPENING, tick, date}, &moment->baked, &opening, problem))
        return false;

    StateCopy copy = {0};
    state_copy_take(&copy, playback->sim, NULL);
    add_part(parts, opening);
    add_part(parts, sources_pack_content((PartLabel){PART_CONTENT, tick, date}, &moment->request, moment->edition));
    add_part(parts, part_pack_message((PartLabel){PART_STATE, tick, date}, &copy.message.base));
    add_part(parts, part_pack((PartLabel){PART_ROLL, tick, date}, (Bytes){0}));
    add_part(parts, part_pack((PartLabel){PART_END, tick, date}, (Bytes){0}));
    state_copy_release(&copy);
    return true;
}

static bool save_checkpoint(const ReplayRun *run, const StateDir *dir)
{
    SharedParts parts = {0};
    char path[PATH_MAX];
    Problem problem;
    bool is_saved =
        pack_checkpoint(&run->playback, &parts, &problem) && state_dir_save(dir, &parts, UINT32_MAX, path, &problem);
    shared_parts_release(&parts);
    if (is_saved)
        json_object_set_new(run->report, "checkpoint", json_of_text(path));
    else
        log_failure("%s", problem.text);
    return is_saved;
}

static bool play(ReplayRun *run, const StateDir *dir)
{
    if (!check_ticks(run) || !open_playback(run))
        return false;
    uint64_t began_ns = uv_hrtime();
    bool is_done = run->flags.world ? replay_edited(run) : replay_run_to(run, run->flags.until);
    if (run->flags.world && !json_object_get(run->report, "edited"))
        return false;

    describe_playback(run, uv_hrtime() - began_ns);
    if (is_done || run->flags.world)
        is_done = describe_agents(run) && is_done;
    return is_done && (!dir->path || save_checkpoint(run, dir)) && run->playback.diverged_at == TICK_NEVER;
}

static bool serve(const ReplayRun *run)
{
    const ReplayFlags *flags = &run->flags;
    return viewer_run(&(ViewerDef){run->path, &run->archive, flags->until != TICK_NEVER ? flags->until : flags->from,
                                   flags->admin, flags->secrets.admin_token_file, flags->kernel, run->executor});
}

/* What comes before damage can still be replayed, but the command has failed. */
static bool replay_file(ReplayRun *run, Bytes file, const StateDir *dir)
{
    Archive *archive = &run->archive;
    if (!archive_open(archive, file))
        return replay_fail(run, "%s", archive->problem.text);
    archive->is_untrusted = run->flags.is_untrusted;
    if (archive->condition == ARCHIVE_IS_CUT)
        replay_fail(run, "warning: %s; it is replayed up to the cut", archive->problem.text);
    else if (archive->condition == ARCHIVE_IS_DAMAGED)
        replay_fail(run, "%s", archive->problem.text);

    if (run->flags.serves)
        return check_ticks(run) && serve(run);
    json_object_set_new(run->report, "file", json_string(CONDITION_NAMES[archive->condition]));
    if (run->flags.lists_parts)
        json_object_set_new(run->report, "parts", list_parts(archive));
    return (run->flags.lists_parts || play(run, dir)) && archive->condition != ARCHIVE_IS_DAMAGED;
}

static bool replay_path(ReplayRun *run)
{
    StateDir dir = {0};
    Bytes file;
    Problem problem;
    if (!file_map(run->path, &file, &problem))
        return replay_fail(run, "cannot read it: %s; check the path", problem.text);

    bool is_done = !run->flags.state_dir || state_dir_open(&dir, run->flags.state_dir, &problem);
    if (is_done)
        is_done = replay_file(run, file, &dir);
    else
        log_failure("%s", problem.text);
    playback_release(&run->playback);
    archive_release(&run->archive);
    state_dir_close(&dir);
    file_unmap(file);
    return is_done;
}

static const char *find_misuse(const ReplayFlags *flags, const ParsedLine *parsed)
{
    if (!parsed->operand)
        return "name a recording or a checkpoint";
    if (flags->from != TICK_NEVER && flags->from > flags->until)
        return "--from is after --until";
    if (flags->is_untrusted && (flags->from != TICK_NEVER || flags->world))
        return "--untrusted starts from the beginning, so it cannot be used with --from or --world";
    if (flags->world && flags->state_dir)
        return "--state-dir cannot be used with --world";
    if (flags->serves && (flags->world || flags->state_dir || flags->explain || flags->lists_agents ||
                          flags->lists_parts || flags->as_json))
        return "--serve goes only with --from, --until, --admin, --untrusted, --threads and --kernel";
    if (flags->lists_parts && (flags->world || flags->state_dir || flags->explain || flags->lists_agents))
        return "--list replays nothing, so it cannot be used with --agents, --explain, --world or --state-dir";
    return kernel_is_available(flags->kernel) ? NULL : "this processor has no AVX2; leave out --kernel";
}

static ExitStatus run(const CommandLine *line)
{
    ReplayRun replay = {.flags = {.from = TICK_NEVER, .until = TICK_NEVER}};
    ParsedLine parsed;
    ExitStatus status;
    const FlagGroup groups[] = {
        {"Options", FIELDS_OF(FLAGS), &replay.flags},
        {"Secret, with --serve", ADMIN_TOKEN_FIELDS, &replay.flags.secrets, .has_variables = true},
    };
    if (!command_parse(&REPLAY_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;
    if (find_misuse(&replay.flags, &parsed))
        return command_misused(&REPLAY_COMMAND, "%s", find_misuse(&replay.flags, &parsed));

    replay.path = parsed.operand;
    replay.executor = thread_pool_create(replay.flags.threads);
    replay.report = json_object();
    bool is_done = replay_path(&replay);
    thread_pool_destroy(replay.executor);

    bool has_result = json_object_get(replay.report, "ticks") || json_object_get(replay.report, "parts");
    if (has_result && replay.flags.as_json)
        command_print_json(json_incref(replay.report));
    else if (has_result)
        replay_print(replay.report);
    json_decref(replay.report);
    return is_done ? command_finish_output() : EXIT_BAD_INPUT;
}

const CliCommand REPLAY_COMMAND = {
    .name = "replay",
    .operands = "FILE",
    .summary = "Runs a recording again, exactly, and explains what happened in it.",
    .example = "npcd replay night.npcdrec --until 5400 --explain 17",
    .run = run,
};

#include "server/host/keeper.h"

#include "server/host/chore.h"
#include "server/host/folders.h"
#include "server/host/log.h"
#include "server/host/recorder.h"
#include "server/host/resume.h"
#include "server/host/writer.h"
#include "server/sim/json_values.h"
#include "server/store/sources.h"
#include "server/store/state.h"

static const Field FIELDS[] = {
    {"state_dir", FIELD_TEXT, offsetof(KeepingOptions, state_dir), NULL, 0, 0,
     "save checkpoints in this folder, and resume from the newest", .placeholder = "DIR"},
    {"save_interval", FIELD_DURATION, offsetof(KeepingOptions, save_interval_s), "1min", 0.01, 86400,
     "between checkpoints, and between the states in a recording"},
    {"keep_checkpoints", FIELD_COUNT, offsetof(KeepingOptions, keep_checkpoints), "3", 1, 10000,
     "older ones are removed"},
    {"return_grace", FIELD_DURATION, offsetof(KeepingOptions, return_grace_s), "2min", 0, 3600,
     "how long avatars wait for their players after a restart"},
    {"record", FIELD_TEXT, offsetof(KeepingOptions, record), NULL, 0, 0, "record all that happens, for npcd replay",
     .placeholder = "FILE"},
    {"flight_time", FIELD_DURATION, offsetof(KeepingOptions, flight_time_s), "5min", 0, 86400,
     "how far back the flight recorder goes; 0 turns it off"},
    {"flight_mb", FIELD_COUNT, offsetof(KeepingOptions, flight_mb), "64", 1, 1000000,
     "it goes less far back, to keep to this much memory"},
    {"flight_dir", FIELD_TEXT, offsetof(KeepingOptions, flight_dir), NULL, 0, 0,
     "where it is written; if left out, the state's folder, or else the current one", .placeholder = "DIR"},
};
const Fields KEEPING_FIELDS = FIELDS_OF(FIELDS);

struct Keeper {
    KeepingOptions options;
    uv_loop_t *loop;
    const ContentRequest *request;
    Executor *executor;
    Net *net;
    bool has_started, has_saved_for_good;

    StateDir dir;
    Recorder recorder;
    Writer checkpoints, flights;

    SharedPart *opening, *content;
    SharedPart *first_state; /* these two only until it starts */
    Bytes roll;

    StateCopy spare; /* its pages are warm */
    uint32_t saves_being_packed;
    uint64_t saves_begun, flights_begun;
    bool is_save_wanted, is_flight_wanted;
    Tick save_due;
    uint64_t last_pause_ns;
};

static bool is_idle(const KeepingOptions *options)
{
    return !options->state_dir && !options->record && options->flight_time_s == 0.0f;
}

Keeper *keeper_open(const KeepingOptions *options, uv_loop_t *loop, Problem *problem)
{
    Keeper *keeper = memory_alloc(1, sizeof *keeper);
    const char *usual_folder = options->state_dir ? options->state_dir : ".";
    keeper->options = *options;
    keeper->loop = loop;
    keeper->checkpoints = (Writer){loop, NULL, TOPIC_CHECKPOINT, &keeper->dir, options->keep_checkpoints};
    keeper->flights =
        (Writer){loop, NULL, TOPIC_FLIGHT, .folder = options->flight_dir ? options->flight_dir : usual_folder};
    keeper->flights.prefix = options->match_id;

    Problem cause;
    if (options->match_id)
        return keeper;
    if ((!options->state_dir || state_dir_open(&keeper->dir, options->state_dir, problem)) &&
        (!options->flight_dir || folder_make(options->flight_dir, &cause) ||
         problem_set(problem, "cannot write the flight recorder in %s: %s", options->flight_dir, cause.text)) &&
        (!options->record || record_file_check(options->record, problem)))
        return keeper;
    keeper_destroy(keeper);
    return NULL;
}

void keeper_destroy(Keeper *keeper)
{
    if (!keeper)
        return;
    recorder_release(&keeper->recorder);
    writer_release(&keeper->checkpoints);
    writer_release(&keeper->flights);
    shared_part_drop(keeper->opening);
    shared_part_drop(keeper->content);
    shared_part_drop(keeper->first_state);
    free((void *)keeper->roll.data);
    state_copy_release(&keeper->spare);
    state_dir_close(&keeper->dir);
    free(keeper);
}

static void pack_content(Keeper *keeper, const Edition *edition)
{
    PartLabel label = recorder_label(&keeper->recorder, PART_CONTENT);
    shared_part_drop(keeper->content);
    keeper->content = shared_part_create(label, sources_pack_content(label, keeper->request, edition));
}

static bool pack_first_parts(Keeper *keeper, const Edition *edition, Problem *problem)
{
    PartLabel label = recorder_label(&keeper->recorder, PART_OPENING);
    Bytes opening;
    if (!sources_pack_level(label, &edition->level, &opening, problem))
        return false;
    keeper->opening = shared_part_create(label, opening);
    pack_content(keeper, edition);

    label.kind = PART_STATE;
    state_copy_take(&keeper->spare, keeper->recorder.sim, keeper->executor);
    keeper->first_state = shared_part_create(label, part_pack_message(label, &keeper->spare.message.base));
    return true;
}

Sim *keeper_load(Keeper *keeper, const ContentRequest *request, const Edition *edition, Executor *executor,
                 Diagnostics *diagnostics)
{
    Resumed resumed = {0};
    Problem problem;
    if (keeper->dir.path && !sim_check(edition->content, &edition->level, diagnostics))
        return NULL;
    if (keeper->dir.path && !resume_from(&keeper->dir, edition, executor, &resumed, &problem)) {
        diagnostics_error(diagnostics, (Location){.file = "npcd"}, "%s", problem.text);
        return NULL;
    }

    Sim *sim = resumed.sim ? resumed.sim : sim_create(edition->content, &edition->level, diagnostics);
    keeper->request = request;
    keeper->executor = executor;
    keeper->roll = resumed.roll;
    keeper->recorder.sim = sim;
    if (!sim || is_idle(&keeper->options) || pack_first_parts(keeper, edition, &problem))
        return sim;
    diagnostics_error(diagnostics, (Location){.file = edition->content->level.path},
                      "the level is too large for checkpoints and recordings, as %s; add --flight-time 0",
                      problem.text);
    sim_destroy(sim);
    return NULL;
}

static void schedule_save(Keeper *keeper)
{
    const World *world = keeper->recorder.sim->world;
    keeper->save_due = world_tick(world) + world_ticks_in(world, (double)keeper->options.save_interval_s);
}

/* Players are waiting for a match, and would sooner have it unrecorded than not at all. */
static bool start_recording(Keeper *keeper, Problem *problem)
{
    RecordFile *record = &keeper->recorder.record;
    if (record_file_open(record, keeper->options.record, keeper->loop, problem))
        return true;
    if (!keeper->options.match_id)
        return false;
    log_error("the match is not recorded: %s", problem->text);
    record->has_failed = true;
    record->problem = *problem;
    return true;
}

bool keeper_start(Keeper *keeper, Net *net, Http *http, Problem *problem)
{
    const KeepingOptions *options = &keeper->options;
    Recorder *recorder = &keeper->recorder;
    if (options->state_dir) {
        uint32_t awaited = net_load_roll(net, keeper->roll, options->return_grace_s);
        if (awaited > 0)
            log_info("%u avatars wait %g s for their players", awaited, (double)options->return_grace_s);
    }
    if (is_idle(options))
        return true;
    if (options->record && !start_recording(keeper, problem))
        return false;

    keeper->has_started = true;
    keeper->net = net;
    keeper->checkpoints.http = keeper->flights.http = http;
    recorder->has_flight = options->flight_time_s > 0.0f;
    recorder->flight = (Flight){world_ticks_in(recorder->sim->world, (double)options->flight_time_s),
                                (size_t)options->flight_mb << 20};
    recorder_add(recorder, keeper->opening);
    recorder_add(recorder, keeper->content);
    recorder_add(recorder, keeper->first_state);
    shared_part_drop(keeper->first_state);
    keeper->first_state = NULL;
    if (recorder->has_flight)
        recorder_watch_for_crashes(recorder, keeper->flights.folder, options->match_id);
    schedule_save(keeper);
    return true;
}

void keeper_before_reload(Keeper *keeper, const Edition *next)
{
    if (!keeper->has_started)
        return;
    pack_content(keeper, next);
    recorder_add(&keeper->recorder, keeper->content);
}

void keeper_before_tick(Keeper *keeper, Inputs inputs)
{
    recorder_before_tick(&keeper->recorder, inputs);
}

typedef struct {
    Keeper *keeper;
    uint64_t number;
    SharedPart *content, *state;
    StateCopy copy;
    Bytes roll;
    Bytes packed_state, packed_roll;
} Save;

static PartLabel label_of(const Save *save, PartKind kind)
{
    return (PartLabel){kind, save->state->label.tick, save->state->label.date};
}

static void pack_save(void *context)
{
    Save *save = context;
    save->packed_state = part_pack_message(save->state->label, &save->copy.message.base);
    save->packed_roll = part_pack(label_of(save, PART_ROLL), save->roll);
}

static void on_save_packed(void *context)
{
    Save *save = context;
    Keeper *keeper = save->keeper;
    recorder_fill(&keeper->recorder, save->state, save->packed_state);
    keeper->saves_being_packed--;
    state_copy_release(&keeper->spare);
    keeper->spare = save->copy;

    Writing checkpoint = {.number = save->number};
    SharedPart *parts[] = {
        shared_part_hold(keeper->opening),
        save->content,
        save->state,
        shared_part_create(label_of(save, PART_ROLL), save->packed_roll),
        shared_part_create(label_of(save, PART_END), part_pack(label_of(save, PART_END), (Bytes){0})),
    };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (keeper->dir.path)
            shared_parts_add(&checkpoint.parts, parts[i]);
        shared_part_drop(parts[i]);
    }
    writer_add(&keeper->checkpoints, checkpoint);
    free((void *)save->roll.data);
    free(save);
}

static void begin_save(Keeper *keeper)
{
    uint64_t began_ns = uv_hrtime();
    Save *save = memory_alloc(1, sizeof *save);
    *save = (Save){
        .keeper = keeper,
        .number = ++keeper->saves_begun,
        .content = shared_part_hold(keeper->content),
        .state = shared_part_create(recorder_label(&keeper->recorder, PART_STATE), (Bytes){0}),
        .copy = keeper->spare,
        .roll = keeper->dir.path ? net_save_roll(keeper->net) : (Bytes){0},
    };
    keeper->spare = (StateCopy){0};
    state_copy_take(&save->copy, keeper->recorder.sim, keeper->executor);
    recorder_add(&keeper->recorder, save->state);

    keeper->saves_being_packed++;
    keeper->is_save_wanted = false;
    schedule_save(keeper);
    chore_start(keeper->loop, pack_save, on_save_packed, save);
    keeper->last_pause_ns = uv_hrtime() - began_ns;
}

static bool is_save_due(const Keeper *keeper)
{
    const Recorder *recorder = &keeper->recorder;
    if (keeper->has_saved_for_good || keeper->saves_being_packed > 0)
        return false;
    return keeper->is_save_wanted || world_tick(recorder->sim->world) >= keeper->save_due ||
           flight_wants_state(&recorder->flight);
}

void keeper_after_tick(Keeper *keeper)
{
    if (!keeper->has_started)
        return;
    recorder_after_tick(&keeper->recorder);
    if (keeper->is_flight_wanted) {
        Writing flight = {.number = ++keeper->flights_begun};
        recorder_list_flight(&keeper->recorder, &flight.parts);
        writer_add(&keeper->flights, flight);
        keeper->is_flight_wanted = false;
    }
    if (is_save_due(keeper))
        begin_save(keeper);
}

bool keeper_ask_for_checkpoint(Keeper *keeper, HttpTicket *ticket)
{
    *ticket = (HttpTicket){TOPIC_CHECKPOINT, keeper->saves_begun + 1};
    keeper->is_save_wanted = keeper->dir.path != NULL;
    return keeper->is_save_wanted;
}

bool keeper_ask_for_flight(Keeper *keeper, HttpTicket *ticket)
{
    *ticket = (HttpTicket){TOPIC_FLIGHT, keeper->flights_begun + 1};
    keeper->is_flight_wanted = keeper->recorder.has_flight;
    return keeper->is_flight_wanted;
}

void keeper_save_for_good(Keeper *keeper)
{
    if (keeper->dir.path)
        begin_save(keeper);
    keeper->has_saved_for_good = true;
}

void keeper_stop(Keeper *keeper)
{
    if (keeper->has_started)
        recorder_stop(&keeper->recorder);
}

bool keeper_has_failed(const Keeper *keeper)
{
    return keeper->checkpoints.last_has_failed;
}

Recorded keeper_recording(const Keeper *keeper)
{
    const RecordFile *record = &keeper->recorder.record;
    return (Recorded){record->path, record->has_failed ? record->problem.text : NULL};
}

KeeperStats keeper_stats(const Keeper *keeper)
{
    const Recorder *recorder = &keeper->recorder;
    return (KeeperStats){
        .checkpoints_written = keeper->checkpoints.written,
        .checkpoints_failed = keeper->checkpoints.failed,
        .checkpoint_bytes = keeper->checkpoints.good_bytes,
        .checkpoint_date = keeper->checkpoints.good_date,
        .pause_ns = keeper->last_pause_ns,
        .recording_bytes = recorder->record.bytes_written,
        .flight_bytes = recorder->has_flight ? flight_bytes(&recorder->flight) : 0,
        .has_recording_failed = recorder->record.has_failed,
    };
}

void keeper_describe(const Keeper *keeper, json_t *status)
{
    const Recorder *recorder = &keeper->recorder;
    const RecordFile *record = &recorder->record;
    json_t *checkpoints = json_null(), *recording = json_null(), *flight = json_null();
    if (keeper->dir.path) {
        checkpoints = writer_describe(&keeper->checkpoints);
        json_object_set_new(checkpoints, "pause_ms", json_of_real((double)keeper->last_pause_ns / 1e6));
    }
    if (record->path)
        recording =
            json_pack("{so sI so}", "file", json_of_text(record->path), "bytes", (json_int_t)record->bytes_written,
                      "error", record->has_failed ? json_of_text(record->problem.text) : json_null());
    if (recorder->has_flight) {
        flight = writer_describe(&keeper->flights);
        json_object_set_new(flight, "first_tick",
                            json_integer((json_int_t)recorder->flight.parts.items[0]->label.tick));
        json_object_set_new(flight, "bytes", json_integer((json_int_t)flight_bytes(&recorder->flight)));
    }
    json_object_set_new(status, "checkpoints", checkpoints);
    json_object_set_new(status, "recording", recording);
    json_object_set_new(status, "flight_recorder", flight);
}

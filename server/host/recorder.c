#include "server/host/recorder.h"

#include "server/host/crash.h"
#include "server/host/files.h"
#include "server/host/log.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { CRASH_PATIENCE_MS = 500 };

PartLabel recorder_label(const Recorder *recorder, PartKind kind)
{
    return (PartLabel){kind, world_tick(recorder->sim->world), time(NULL)};
}

static bool recorder_is_on(const Recorder *recorder)
{
    return recorder->has_flight || (recorder->record.path && !recorder->record.has_failed);
}

/* It waits only while the process is dying. */
static void begin_change(Recorder *recorder)
{
    while (atomic_exchange(&recorder->is_changing, true))
        sched_yield();
}

static void end_change(Recorder *recorder)
{
    atomic_store(&recorder->is_changing, false);
}

typedef struct {
    int file;
    bool is_written;
} CrashFile;

static void write_piece(CrashFile *crash, Bytes bytes)
{
    crash->is_written = crash->is_written && file_write_all(crash->file, bytes);
}

static void write_shared_part(void *context, SharedPart *part)
{
    write_piece(context, part->bytes);
}

static void write_plain_part(CrashFile *crash, PartLabel label, Bytes body)
{
    uint8_t header[PART_HEADER_BYTES];
    part_write_header(label, body, header);
    write_piece(crash, (Bytes){header, sizeof header});
    write_piece(crash, body);
}

static void say(const char *text)
{
    file_write_all(STDERR_FILENO, (Bytes){(const uint8_t *)text, strlen(text)});
}

/* In a signal handler: it must not allocate, or trust anything of the simulation's. */
static void write_crash(void *context)
{
    Recorder *recorder = context;
    for (int ms = 0; ms < CRASH_PATIENCE_MS && atomic_exchange(&recorder->is_changing, true); ms++)
        poll(NULL, 0, 1);

    CrashFile crash = {open(recorder->crash_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE)};
    crash.is_written = crash.file >= 0;
    write_piece(&crash, archive_start(ARCHIVE_RECORDING));
    flight_visit(&recorder->flight, write_shared_part, &crash);
    if (recorder->ticks.count > 0)
        write_plain_part(&crash, recorder->ticks_label, (Bytes){recorder->ticks.items, recorder->ticks.count});
    write_plain_part(&crash, (PartLabel){PART_END, recorder->end_tick, time(NULL)}, (Bytes){0});
    fsync(crash.file);

    say(crash.is_written ? "npcd: crashed; what led up to it is in " : "npcd: crashed, and could not write ");
    say(recorder->crash_path);
    say("\n");
}

void recorder_watch_for_crashes(Recorder *recorder, const char *folder, const char *prefix)
{
    /* It has the time of the start, as a signal handler cannot spell a date. Servers may share the folder. */
    char kind[NAME_MAX], ending[32];
    snprintf(kind, sizeof kind, "%s%scrash", prefix ? prefix : "", prefix ? "." : "");
    snprintf(ending, sizeof ending, "-%d" RECORDING_EXTENSION, getpid());
    file_name_by_date(recorder->crash_path, folder, kind, ending);
    crash_set_last_words(write_crash, recorder);

    /* Better said now than found out after the crash. */
    Problem cause;
    if (!file_can_replace(recorder->crash_path, &cause))
        log_warning("the flight recorder cannot be written in %s: %s; give another --flight-dir, or --flight-time 0",
                    folder, cause.text);
}

void recorder_release(Recorder *recorder)
{
    if (recorder->crash_path[0])
        crash_set_last_words(NULL, NULL);
    record_file_close(&recorder->record);
    flight_release(&recorder->flight);
    free(recorder->ticks.items);
}

static void pass_on(Recorder *recorder, SharedPart *part)
{
    begin_change(recorder);
    recorder->ticks.count = 0;
    recorder->end_tick = world_tick(recorder->sim->world);
    if (recorder->has_flight && part->label.kind != PART_END)
        flight_add(&recorder->flight, part);
    end_change(recorder);
    if (recorder->record.path)
        record_file_add(&recorder->record, part);
}

static void pack_ticks(Recorder *recorder)
{
    TapeBytes *ticks = &recorder->ticks;
    if (ticks->count == 0)
        return;
    uint64_t hash = sim_spot_check(recorder->sim);
    begin_change(recorder);
    tape_write_hash(ticks, hash);
    end_change(recorder);

    PartLabel label = recorder->ticks_label;
    SharedPart *part = shared_part_create(label, part_pack(label, (Bytes){ticks->items, ticks->count}));
    pass_on(recorder, part);
    shared_part_drop(part);
}

void recorder_add(Recorder *recorder, SharedPart *part)
{
    pack_ticks(recorder);
    pass_on(recorder, part);
}

void recorder_fill(Recorder *recorder, SharedPart *state, Bytes bytes)
{
    begin_change(recorder);
    state->bytes = bytes;
    end_change(recorder);
    record_file_flush(&recorder->record);
}

void recorder_before_tick(Recorder *recorder, Inputs inputs)
{
    if (!recorder_is_on(recorder))
        return;
    begin_change(recorder);
    if (recorder->ticks.count == 0)
        recorder->ticks_label = recorder_label(recorder, PART_TICKS);
    tape_write_step(&recorder->ticks, inputs);
    recorder->end_tick = world_tick(recorder->sim->world) + 1;
    end_change(recorder);
}

void recorder_after_tick(Recorder *recorder)
{
    const World *world = recorder->sim->world;
    if (world_tick(world) - recorder->ticks_label.tick >= world->def.tick_rate)
        pack_ticks(recorder);
}

static SharedPart *make_end(const Recorder *recorder)
{
    PartLabel label = recorder_label(recorder, PART_END);
    return shared_part_create(label, part_pack(label, (Bytes){0}));
}

static void list_part(void *parts, SharedPart *part)
{
    shared_parts_add(parts, part);
}

void recorder_list_flight(Recorder *recorder, SharedParts *parts)
{
    pack_ticks(recorder);
    flight_visit(&recorder->flight, list_part, parts);
    SharedPart *end = make_end(recorder);
    shared_parts_add(parts, end);
    shared_part_drop(end);
}

void recorder_stop(Recorder *recorder)
{
    SharedPart *end = make_end(recorder);
    recorder_add(recorder, end);
    shared_part_drop(end);
}

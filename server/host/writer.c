#include "server/host/writer.h"

#include "server/host/chore.h"
#include "server/host/files.h"
#include "server/host/log.h"
#include "server/sim/json_values.h"

#include <time.h>

static void start_next(Writer *writer);

static void write_file(void *context)
{
    Writer *writer = context;
    const SharedParts *parts = &writer->writing.parts;
    if (writer->dir) {
        writer->is_written = state_dir_save(writer->dir, parts, writer->keep, writer->path, &writer->problem);
        return;
    }
    Problem cause;
    char kind[NAME_MAX];
    snprintf(kind, sizeof kind, "%s%sflight", writer->prefix ? writer->prefix : "", writer->prefix ? "." : "");
    file_name_by_date(writer->path, writer->folder, kind, RECORDING_EXTENSION);
    writer->is_written =
        shared_parts_write(parts, ARCHIVE_RECORDING, writer->path, &cause) ||
        problem_set(&writer->problem, "cannot write the flight recorder in %s: %s", writer->folder, cause.text);
}

static size_t file_bytes(const SharedParts *parts)
{
    size_t bytes = archive_start(ARCHIVE_RECORDING).size;
    for (uint32_t i = 0; i < parts->count; i++)
        bytes += parts->items[i]->bytes.size;
    return bytes;
}

static HttpResponse describe_result(const Writer *writer)
{
    const SharedParts *parts = &writer->writing.parts;
    if (!writer->is_written)
        return (HttpResponse){HTTP_NO_STORAGE, json_pack("{so}", "error", json_of_text(writer->problem.text))};

    Tick first_tick = TICK_NEVER;
    for (uint32_t i = 0; i < parts->count; i++) {
        if (parts->items[i]->label.kind == PART_STATE && first_tick == TICK_NEVER)
            first_tick = parts->items[i]->label.tick;
    }
    json_t *body = json_pack("{so sI sI}", "file", json_of_text(writer->path), "bytes", (json_int_t)writer->good_bytes,
                             "tick", (json_int_t)parts->items[parts->count - 1]->label.tick);
    if (!writer->dir)
        json_object_set_new(body, "first_tick", json_integer((json_int_t)first_tick));
    return (HttpResponse){HTTP_OK, body};
}

static void on_written(void *context)
{
    Writer *writer = context;
    if (!writer->is_written)
        log_error("%s; what was saved before is safe", writer->problem.text);
    else if (!writer->dir || writer->last_has_failed)
        log_info("wrote %s", writer->path);
    writer->written += writer->is_written;
    writer->failed += !writer->is_written;
    writer->last_has_failed = !writer->is_written;
    if (writer->is_written) {
        writer->good_bytes = file_bytes(&writer->writing.parts);
        writer->good_date = (uint64_t)time(NULL);
    }

    HttpResponse response = describe_result(writer);
    json_decref(writer->last);
    writer->last = response.body;
    if (writer->http) {
        json_incref(response.body);
        http_answer_waiting(writer->http, (HttpTicket){writer->topic, writer->writing.number}, response);
    }
    shared_parts_release(&writer->writing.parts);
    start_next(writer);
}

static void start_next(Writer *writer)
{
    if (writer->writing.parts.count > 0 || writer->waiting.parts.count == 0)
        return;
    writer->writing = writer->waiting;
    writer->waiting = (Writing){0};
    chore_start(writer->loop, write_file, on_written, writer);
}

void writer_add(Writer *writer, Writing writing)
{
    /* Two states can be packed at once as the server stops, and the older may finish last. */
    if (writing.number < writer->newest_number) {
        shared_parts_release(&writing.parts);
        return;
    }
    writer->newest_number = writing.number;
    shared_parts_release(&writer->waiting.parts);
    writer->waiting = writing;
    start_next(writer);
}

void writer_release(Writer *writer)
{
    json_decref(writer->last);
}

json_t *writer_describe(const Writer *writer)
{
    return json_pack("{sI sI sO?}", "written", (json_int_t)writer->written, "failed", (json_int_t)writer->failed,
                     "last", writer->last);
}

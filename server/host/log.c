#include "server/host/log.h"

#include "server/host/log_limit.h"
#include "server/host/monotonic.h"
#include "server/sim/json_values.h"

#include <inttypes.h>
#include <limits.h>
#include <poll.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MAX_MESSAGE_BYTES = 1024, STAMP_BYTES = 32, RESULT_PATIENCE_MS = 2000 };

typedef enum { LEVEL_INFO, LEVEL_WARNING, LEVEL_ERROR } LogLevel;

static const char *const LEVEL_NAMES[] = {"info", "warning", "error"};
static const char *const LEVEL_LABELS[] = {"", "warning: ", "error: "};
static const char *const FORMAT_NAMES[] = {[LOG_TEXT] = "text", [LOG_JSON] = "json", NULL};

static const Field FIELDS[] = {
    {"log_format", FIELD_CHOICE, offsetof(LogOptions, format), "text", 0, 0, "json gives one object on each line",
     FORMAT_NAMES},
};
const Fields LOG_FIELDS = FIELDS_OF(FIELDS);

/* There is one standard error, so this is global. */
static struct {
    pthread_mutex_t lock; /* over all the rest */
    LogFormat format;
    char match[64];
    bool is_hurried;
    LogLimit limit;
    uint64_t omitted, reported;
    char last_omitted[MAX_MESSAGE_BYTES / 2];
} journal = {PTHREAD_MUTEX_INITIALIZER};

void log_configure(const LogOptions *options)
{
    pthread_mutex_lock(&journal.lock);
    journal.format = options->format;
    pthread_mutex_unlock(&journal.lock);
}

void log_set_match(const char *id)
{
    pthread_mutex_lock(&journal.lock);
    snprintf(journal.match, sizeof journal.match, "%s", id);
    pthread_mutex_unlock(&journal.lock);
}

void log_hurry(void)
{
    pthread_mutex_lock(&journal.lock);
    journal.is_hurried = true;
    pthread_mutex_unlock(&journal.lock);
}

/* With milliseconds only in JSON, where nobody has to read past them. */
static const char *write_stamp(LogFormat format, char stamp[STAMP_BYTES])
{
    struct timespec now;
    struct tm utc = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &utc);
    size_t length = strftime(stamp, STAMP_BYTES, "%Y-%m-%dT%H:%M:%S", &utc);
    if (format == LOG_JSON)
        snprintf(stamp + length, STAMP_BYTES - length, ".%03ldZ", now.tv_nsec / 1000000);
    else
        snprintf(stamp + length, STAMP_BYTES - length, "Z");
    return stamp;
}

static json_t *describe_line(LogLevel level, const char *message)
{
    char stamp[STAMP_BYTES];
    json_t *line = json_pack("{ss ss so}", "time", write_stamp(LOG_JSON, stamp), "level", LEVEL_NAMES[level], "message",
                             json_of_text(message));
    if (journal.match[0])
        json_object_set_new(line, "match", json_string(journal.match));
    return line;
}

/* A pipe that can be written to has room for a page, which is more than a line. */
static bool has_room(void)
{
    return !journal.is_hurried || poll(&(struct pollfd){STDERR_FILENO, POLLOUT}, 1, 0) != 0;
}

static void omit(const char *message)
{
    journal.omitted++;
    snprintf(journal.last_omitted, sizeof journal.last_omitted, "%.*s", (int)sizeof journal.last_omitted - 1, message);
}

/* With the lock held. `prefix` is for text alone, and NULL stands for the time and the level, as does any in a match.
 */
static void put_line(LogLevel level, const char *prefix, const char *message)
{
    char stamp[STAMP_BYTES];
    if (!has_room()) {
        omit(message);
    } else if (journal.format == LOG_JSON) {
        json_t *line = describe_line(level, message);
        char *text = json_dumps(line, JSON_COMPACT);
        fprintf(stderr, "%s\n", text);
        free(text);
        json_decref(line);
    } else if (prefix && !journal.match[0]) {
        fprintf(stderr, "%s%s\n", prefix, message);
    } else if (journal.match[0]) {
        fprintf(stderr, "%s [%s] %s%s\n", write_stamp(LOG_TEXT, stamp), journal.match, LEVEL_LABELS[level], message);
    } else {
        fprintf(stderr, "%s %s%s\n", write_stamp(LOG_TEXT, stamp), LEVEL_LABELS[level], message);
    }
}

PRINTF_LIKE(2, 0)
static void log_line(LogLevel level, const char *format, va_list arguments)
{
    char message[MAX_MESSAGE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);

    /* A name from a player or a file must not forge a line of the log, or drive a terminal. */
    for (char *c = message; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7F')
            *c = '?';
    }
    pthread_mutex_lock(&journal.lock);
    if (log_limit_allows(&journal.limit, format, monotonic_s()))
        put_line(level, NULL, message);
    else
        omit(message);
    pthread_mutex_unlock(&journal.lock);
}

void log_info(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(LEVEL_INFO, format, arguments);
    va_end(arguments);
}

void log_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(LEVEL_WARNING, format, arguments);
    va_end(arguments);
}

void log_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    log_line(LEVEL_ERROR, format, arguments);
    va_end(arguments);
}

void log_failure(const char *format, ...)
{
    char message[MAX_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    pthread_mutex_lock(&journal.lock);
    put_line(LEVEL_ERROR, "npcd: ", message);
    pthread_mutex_unlock(&journal.lock);
}

void log_diagnostics(Diagnostics *diagnostics)
{
    pthread_mutex_lock(&journal.lock);
    for (uint32_t i = 0; i < diagnostics->lines.count; i++)
        put_line(diagnostics_is_warning(diagnostics, i) ? LEVEL_WARNING : LEVEL_ERROR, "", diagnostics->lines.items[i]);
    pthread_mutex_unlock(&journal.lock);
    diagnostics_release(diagnostics);
}

void log_report_omitted(void)
{
    pthread_mutex_lock(&journal.lock);
    if (journal.omitted > journal.reported && has_room()) {
        char message[MAX_MESSAGE_BYTES];
        snprintf(message, sizeof message, "lines were left out of the log, %" PRIu64 " in all; the last was: %s",
                 journal.omitted - journal.reported, journal.last_omitted);
        journal.reported = journal.omitted;
        put_line(LEVEL_WARNING, NULL, message);
    }
    pthread_mutex_unlock(&journal.lock);
}

uint64_t log_omitted_count(void)
{
    pthread_mutex_lock(&journal.lock);
    uint64_t count = journal.omitted;
    pthread_mutex_unlock(&journal.lock);
    return count;
}

static bool print_patiently(const char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        if (poll(&(struct pollfd){STDOUT_FILENO, POLLOUT}, 1, RESULT_PATIENCE_MS) == 0)
            return false;
        ssize_t written = write(STDOUT_FILENO, text, left < PIPE_BUF ? left : PIPE_BUF);
        if (written < 0)
            return false;
        text += written;
        left -= (size_t)written;
    }
    return true;
}

void log_result(const char *message, json_t *fields)
{
    pthread_mutex_lock(&journal.lock);
    json_t *line = describe_line(LEVEL_INFO, message);
    pthread_mutex_unlock(&journal.lock);
    json_object_update_new(line, fields);
    char *text = json_dumps(line, JSON_COMPACT | JSON_REAL_PRECISION(12));
    char *whole = NULL;
    if (asprintf(&whole, "%s\n", text) < 0 || !print_patiently(whole))
        log_error("standard output did not take the %s", message);
    free(whole);
    free(text);
    json_decref(line);
}

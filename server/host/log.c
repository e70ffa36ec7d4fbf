#include "server/host/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

PRINTF_LIKE(3, 0)
static void write_line(bool with_time, const char *label, const char *format, va_list arguments)
{
    char stamp[32] = "";
    struct tm utc;
    time_t now = time(NULL);
    if (with_time && gmtime_r(&now, &utc))
        strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ ", &utc);

    char text[1024];
    vsnprintf(text, sizeof text, format, arguments);

    /* A name from a player or a file must not forge a line of the log, or drive a terminal. */
    for (char *c = text; with_time && *c; c++) {
        if ((unsigned char)*c < ' ' || *c == '\x7F')
            *c = '?';
    }
    fprintf(stderr, "%s%s%s\n", stamp, label, text);
}

void log_info(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(true, "", format, arguments);
    va_end(arguments);
}

void log_warning(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(true, "warning: ", format, arguments);
    va_end(arguments);
}

void log_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(true, "error: ", format, arguments);
    va_end(arguments);
}

void log_failure(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line(false, "npcd: ", format, arguments);
    va_end(arguments);
}

void log_diagnostics(Diagnostics *diagnostics)
{
    for (uint32_t i = 0; i < diagnostics->lines.count; i++)
        fprintf(stderr, "%s\n", diagnostics->lines.items[i]);
    diagnostics_release(diagnostics);
}

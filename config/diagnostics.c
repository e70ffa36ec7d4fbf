#include "config/diagnostics.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LINES = 100, MAX_LINE_BYTES = 2048 };

void diagnostics_release(Diagnostics *diagnostics)
{
    free(diagnostics->lines.items);
    arena_release(&diagnostics->arena);
    *diagnostics = (Diagnostics){0};
}

PRINTF_LIKE(4, 0)
static void add_line(Diagnostics *diagnostics, Location at, const char *severity, const char *format, va_list arguments)
{
    if (diagnostics->lines.count >= MAX_LINES) {
        if (diagnostics->lines.count == MAX_LINES)
            ARRAY_PUSH(&diagnostics->lines, "there are more; mend these first");
        return;
    }

    char line[MAX_LINE_BYTES];
    int used = at.line ? snprintf(line, sizeof line, "%.1000s:%u:%u: %s", at.file, at.line, at.column, severity)
                       : snprintf(line, sizeof line, "%.1000s: %s", at.file, severity);
    vsnprintf(line + used, sizeof line - (size_t)used, format, arguments);
    for (char *c = line; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = '?';
    }

    /* What is inherited or shared is read once for each user, and its mistakes are still only one each. */
    for (uint32_t i = 0; i < diagnostics->lines.count; i++) {
        if (strcmp(diagnostics->lines.items[i], line) == 0)
            return;
    }
    ARRAY_PUSH(&diagnostics->lines, arena_string(&diagnostics->arena, line));
}

bool diagnostics_error(Diagnostics *diagnostics, Location at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line(diagnostics, at, "", format, arguments);
    va_end(arguments);
    diagnostics->error_count++;
    return false;
}

void diagnostics_warning(Diagnostics *diagnostics, Location at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line(diagnostics, at, "warning: ", format, arguments);
    va_end(arguments);
}

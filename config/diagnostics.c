#include "config/diagnostics.h"

#include "config/bundle.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LINES = 100, MAX_LINE_BYTES = 2048 };

void diagnostics_release(Diagnostics *diagnostics)
{
    free(diagnostics->lines.items);
    free(diagnostics->parts.items);
    arena_release(&diagnostics->arena);
    *diagnostics = (Diagnostics){0};
}

static void replace_control_characters(char *text)
{
    for (char *c = text; *c; c++) {
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            *c = '?';
    }
}

static void add(Diagnostics *diagnostics, Diagnostic entry)
{
    uint32_t max_lines = diagnostics->max_lines ? diagnostics->max_lines : MAX_LINES;
    if (diagnostics->lines.count >= max_lines) {
        if (diagnostics->lines.count == max_lines)
            ARRAY_PUSH(&diagnostics->lines, "there are more; mend these first");
        return;
    }

    char line[MAX_LINE_BYTES];
    entry.at.file = path_normalise(&diagnostics->arena, entry.at.file ? entry.at.file : "");
    Location at = entry.at;
    const char *severity = entry.is_warning ? "warning: " : "";
    int used = at.line ? snprintf(line, sizeof line, "%.1000s:%u:%u: %s", at.file, at.line, at.column, severity)
                       : snprintf(line, sizeof line, "%.1000s: %s", at.file, severity);
    snprintf(line + used, sizeof line - (size_t)used, "%s%s%s%s", entry.message, entry.kind ? " [" : "",
             entry.kind ? entry.kind : "", entry.kind ? "]" : "");
    replace_control_characters(line);

    /* What is inherited or shared is read once for each user, and its mistakes are still only one each. */
    for (uint32_t i = 0; i < diagnostics->lines.count; i++) {
        if (strcmp(diagnostics->lines.items[i], line) == 0)
            return;
    }
    entry.message = arena_string(&diagnostics->arena, entry.message);
    entry.line = arena_string(&diagnostics->arena, line);
    ARRAY_PUSH(&diagnostics->parts, entry);
    ARRAY_PUSH(&diagnostics->lines, entry.line);
}

PRINTF_LIKE(4, 0)
static void add_line(Diagnostics *diagnostics, Location at, bool is_warning, const char *format, va_list arguments)
{
    char message[MAX_LINE_BYTES];
    vsnprintf(message, sizeof message, format, arguments);
    add(diagnostics, (Diagnostic){at, is_warning, .message = message});
}

bool diagnostics_error(Diagnostics *diagnostics, Location at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line(diagnostics, at, false, format, arguments);
    va_end(arguments);
    diagnostics->error_count++;
    return false;
}

void diagnostics_warning(Diagnostics *diagnostics, Location at, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line(diagnostics, at, true, format, arguments);
    va_end(arguments);
}

void diagnostics_named_warning(Diagnostics *diagnostics, Location at, const char *kind, const char *message)
{
    add(diagnostics, (Diagnostic){at, true, kind, message});
}

void diagnostics_keep_first(Diagnostics *diagnostics, uint32_t count)
{
    diagnostics->lines.count = min_u32(diagnostics->lines.count, count);
    diagnostics->parts.count = min_u32(diagnostics->parts.count, count);
}

static int compare_places(const void *left, const void *right)
{
    const Diagnostic *one = left, *other = right;
    int order = strcmp(one->at.file, other->at.file);
    if (order != 0)
        return order;
    if (one->at.line != other->at.line)
        return one->at.line < other->at.line ? -1 : 1;
    if (one->at.column != other->at.column)
        return one->at.column < other->at.column ? -1 : 1;
    return strcmp(one->line, other->line);
}

void diagnostics_sort(Diagnostics *diagnostics)
{
    if (diagnostics->parts.count > 0)
        qsort(diagnostics->parts.items, diagnostics->parts.count, sizeof(Diagnostic), compare_places);
    for (uint32_t i = 0; i < diagnostics->parts.count; i++)
        diagnostics->lines.items[i] = diagnostics->parts.items[i].line;
}

/* The line that says that there are more has no parts. */
bool diagnostics_is_warning(const Diagnostics *diagnostics, uint32_t line)
{
    return line < diagnostics->parts.count ? diagnostics->parts.items[line].is_warning : diagnostics->error_count == 0;
}

const char *diagnostics_first_error(const Diagnostics *diagnostics)
{
    for (uint32_t line = 0; line < diagnostics->lines.count; line++) {
        if (!diagnostics_is_warning(diagnostics, line))
            return diagnostics->lines.items[line];
    }
    return "";
}

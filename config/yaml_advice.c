#include "config/yaml_advice.h"

#include "config/text.h"
#include "world/core/slips.h"

#include <string.h>

enum { MAX_LINE_BYTES = 1024 };

/* Empty at the end of the file. A long one is cut short. */
static void copy_next_line(TextReader *reader, char line[MAX_LINE_BYTES])
{
    size_t length = text_next_line(reader) ? (size_t)(reader->line_end - reader->line_start) : 0;
    length = length < MAX_LINE_BYTES ? length : MAX_LINE_BYTES - 1;
    if (length > 0)
        memcpy(line, reader->line_start, length);
    line[length] = '\0';
}

/* Whether the text starts with a quoted string, and an operator follows it. */
static bool goes_on_after_quote(const char *value)
{
    const char *close = value[0] == '\'' || value[0] == '"' ? strchr(value + 1, value[0]) : NULL;
    if (!close)
        return false;
    char next = close[1 + strspn(close + 1, " ")];
    return next && strchr("=!<>+.&|", next);
}

/* The sign at the start of a value that YAML takes for its own, or 0. Sound anchors and aliases are passed over. */
static char misleading_start(const char *value)
{
    static const char NAME[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-";
    if (value[0] == '&' || value[0] == '*') {
        size_t length = strspn(value + 1, NAME);
        const char *rest = value + 1 + length;
        bool ends_well = value[0] == '&' ? strchr(" ", *rest) : strchr(",]}#", rest[strspn(rest, " ")]);
        return (char)(length > 0 && ends_well ? '\0' : value[0]);
    }
    return (char)((value[0] && strchr("!@%`", value[0])) || goes_on_after_quote(value) ? value[0] : '\0');
}

static char find_misleading_start(const char *line)
{
    for (const char *c = line; *c && *c != '#'; c++) {
        bool opens_value = *c == '[' || ((*c == ':' || *c == '-' || *c == ',') && c[1] == ' ');
        char sign = misleading_start(c + 1 + strspn(c + 1, " "));
        if (opens_value && sign)
            return sign;
    }
    return '\0';
}

/* A value can start here: at the start of a line, or after a sign of YAML's own and any spaces. */
static bool can_start_value(const char *line, const char *place)
{
    while (place > line && place[-1] == ' ')
        place--;
    return place == line || strchr(":-[{", place[-1]);
}

/* The first in a line that stands for a sign of YAML's own. One in the middle of words is only text. */
static const char *find_misread_lookalike(const char *line)
{
    for (const char *c = line; *c && !(*c == '#' && (c == line || c[-1] == ' ')); c++) {
        const Lookalike *lookalike = lookalike_at(c);
        if (!lookalike)
            continue;
        const char *after = c + strlen(lookalike->bytes);
        bool ends_value = !*after || *after == '#' || (c > line && strchr("]}\"'", c[-1]));
        bool opens = lookalike->kind == LOOKALIKE_DASH ? c == line + strspn(line, " ") : can_start_value(line, c);
        if (opens || (lookalike->kind == LOOKALIKE_SPACE && ends_value))
            return c;
    }
    return NULL;
}

static bool report_lookalike(const char *line, const char *found, Location at, Diagnostics *diagnostics)
{
    const Lookalike *lookalike = lookalike_at(found);
    for (const char *c = line; c < found; c++)
        location_advance(&at, c);
    return diagnostics_error(
        diagnostics, at, "this is %s, which YAML does not take for a plain one; type it again%s", lookalike->name,
        lookalike->kind == LOOKALIKE_SPACE ? "" : ", or if it is meant, put the text in \"quotes\"");
}

bool yaml_check_plain(const char *text, Location at, Diagnostics *diagnostics)
{
    const char *found = find_misread_lookalike(text);
    return !found || report_lookalike(text, found, at, diagnostics);
}

bool yaml_report_refusal(const yaml_parser_t *parser, const char *path, Bytes text, Diagnostics *diagnostics)
{
    if (parser->error == YAML_READER_ERROR)
        return diagnostics_error(diagnostics, text_locate(path, text, parser->problem_offset),
                                 "this is the control character U+%04X, which YAML cannot hold; remove it",
                                 (unsigned)parser->problem_value);

    /* A lookalike in what libyaml was reading can derail a later line. */
    size_t first_line = parser->context ? parser->context_mark.line : parser->problem_mark.line;
    TextReader reader = text_reader(path, text);
    char line[MAX_LINE_BYTES] = "";
    for (size_t number = 0; number <= parser->problem_mark.line; number++) {
        copy_next_line(&reader, line);
        const char *found = number + 1 >= first_line ? find_misread_lookalike(line) : NULL;
        if (found)
            return report_lookalike(line, found, (Location){path, reader.at.line, 1}, diagnostics);
    }

    Location at = {path, (uint32_t)parser->problem_mark.line + 1, (uint32_t)parser->problem_mark.column + 1};
    char sign = find_misleading_start(line);
    const char *question = strchr(line, '?');
    if (line[strspn(line, " ")] == '\t')
        return diagnostics_error(diagnostics, at, "this line is indented with a tab; indent with spaces");
    if (strstr(parser->problem, "escape") || strstr(parser->problem, "hexdecimal"))
        return diagnostics_error(diagnostics, at,
                                 "between double quotes, YAML reads a backslash as an escape; in a path write '/'");
    if (strncmp(line, "```", 3) == 0)
        return diagnostics_error(diagnostics, at, "this line is a Markdown fence; remove it, and the one at the end");
    if (sign)
        return diagnostics_error(diagnostics, at, "YAML gives its own meaning to a value that starts with %c; %s", sign,
                                 QUOTE_ADVICE);
    if (question && strchr(question, ':'))
        return diagnostics_error(diagnostics, at, "YAML gives its own meaning to '?' and ':'; " QUOTE_ADVICE);
    if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        return diagnostics_error(diagnostics, at,
                                 "this is not YAML: %s, %s that starts on line %zu; check the brackets, quotes and "
                                 "indentation from there on",
                                 parser->problem, parser->context, parser->context_mark.line + 1);
    return diagnostics_error(diagnostics, at,
                             "this is not YAML: %s; check the brackets and indentation, and put quotes round a value "
                             "that holds ': ' or brackets",
                             parser->problem);
}

#include "config/yaml_advice.h"

#include "config/suggest.h"

#include <string.h>

enum { MAX_LINE_BYTES = 1024 };

static bool is_continuation(uint8_t byte)
{
    return (byte & 0xC0) == 0x80;
}

static Location location_of_byte(const char *path, Bytes bytes, size_t offset)
{
    Location at = {path, 1, 1};
    for (size_t i = 0; i < offset && i < bytes.size; i++) {
        if (bytes.data[i] == '\n')
            at = (Location){path, at.line + 1, 1};
        else if (!is_continuation(bytes.data[i]))
            at.column++;
    }
    return at;
}

/* Empty if there is no such line. */
static void copy_line(const yaml_parser_t *parser, Bytes bytes, size_t number, char line[MAX_LINE_BYTES])
{
    /* Only YAML's punctuation matters here, so of UTF-16 the low bytes will do. */
    size_t stride = parser->encoding == YAML_UTF8_ENCODING ? 1 : 2;
    size_t length = 0;
    size_t current = 0;
    for (size_t i = parser->encoding == YAML_UTF16BE_ENCODING; i < bytes.size && current <= number; i += stride) {
        if (bytes.data[i] == '\n')
            current++;
        else if (current == number && length + 1 < MAX_LINE_BYTES)
            line[length++] = (char)bytes.data[i];
    }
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
        bool ends_well = value[0] == '&' ? strchr(" \r", *rest) : strchr(",]}#\r", rest[strspn(rest, " ")]);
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

/* The first up to the refused line that follows a colon or is part of the indentation. It can derail a later line. */
static bool find_no_break_space(const yaml_parser_t *parser, Bytes bytes, Location *at)
{
    size_t line = 0;
    bool wants_space = true;
    for (size_t i = 0; i + 1 < bytes.size && line <= parser->problem_mark.line; i++) {
        if (wants_space && parser->encoding == YAML_UTF8_ENCODING && memcmp(&bytes.data[i], NO_BREAK_SPACE, 2) == 0) {
            *at = location_of_byte(at->file, bytes, i);
            return true;
        }
        uint8_t byte = bytes.data[i];
        line += byte == '\n';
        wants_space = byte == '\n' || byte == ':' || byte == '-' || (wants_space && byte == ' ');
    }
    return false;
}

static bool report_encoding(const yaml_parser_t *parser, const char *path, Bytes bytes, Diagnostics *diagnostics)
{
    Location at = parser->encoding == YAML_UTF8_ENCODING ? location_of_byte(path, bytes, parser->problem_offset)
                                                         : (Location){.file = path};
    return diagnostics_error(diagnostics, at, "this is not text that YAML can hold: %s; save the file as UTF-8",
                             parser->problem);
}

bool yaml_report_refusal(const yaml_parser_t *parser, const char *path, Bytes bytes, Diagnostics *diagnostics)
{
    if (parser->error == YAML_READER_ERROR)
        return report_encoding(parser, path, bytes, diagnostics);

    Location at = {path, (uint32_t)parser->problem_mark.line + 1, (uint32_t)parser->problem_mark.column + 1};
    char line[MAX_LINE_BYTES];
    copy_line(parser, bytes, parser->problem_mark.line, line);
    char sign = find_misleading_start(line);
    const char *question = strchr(line, '?');
    if (line[strspn(line, " ")] == '\t')
        return diagnostics_error(diagnostics, at, "this line is indented with a tab; indent with spaces");
    if (find_no_break_space(parser, bytes, &at))
        return diagnostics_error(diagnostics, at,
                                 "this is a no-break space, which YAML does not take for a space; type it again");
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

#include "config/text.h"

#include "world/core/field.h"

#include <string.h>
#include <strings.h>

bool bytes_start_with(Bytes bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

bool text_open(TextReader *reader, const char *path, Bytes bytes, Diagnostics *diagnostics)
{
    const char *text = (const char *)bytes.data;
    *reader = (TextReader){.next_line = text, .end = text + bytes.size, .at = {.file = path}};
    if (bytes_start_with(bytes, "\xFF\xFE") || bytes_start_with(bytes, "\xFE\xFF"))
        return diagnostics_error(diagnostics, reader->at, "the file is UTF-16; save it as UTF-8");
    if (memchr(text, '\0', bytes.size))
        return diagnostics_error(diagnostics, reader->at,
                                 "the file holds zero bytes, so it is damaged or not UTF-8 text; save it again");
    if (bytes_start_with(bytes, "\xEF\xBB\xBF"))
        reader->next_line += 3;
    return true;
}

bool text_next_line(TextReader *reader)
{
    if (reader->next_line == reader->end)
        return false;

    const char *c = reader->next_line;
    reader->line_start = c;
    reader->cursor = c;
    while (c < reader->end && *c != '\n' && *c != '\r')
        c++;
    reader->line_end = c;
    if (c < reader->end && *c == '\r')
        c++;
    if (c < reader->end && *c == '\n')
        c++;
    reader->next_line = c;
    reader->at.line++;
    return true;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static Word word_until(TextReader *reader, const char *end)
{
    Word word = {reader->cursor, (size_t)(end - reader->cursor), reader->at};
    word.at.column = (uint32_t)(reader->cursor - reader->line_start) + 1;
    reader->cursor = end;
    return word;
}

Word text_next_word(TextReader *reader)
{
    while (reader->cursor < reader->line_end && is_blank(*reader->cursor))
        reader->cursor++;
    const char *end = reader->cursor;
    while (end < reader->line_end && !is_blank(*end))
        end++;
    return word_until(reader, end);
}

Word text_rest_of_line(TextReader *reader)
{
    const char *end = reader->line_end;
    while (end > reader->cursor && is_blank(end[-1]))
        end--;
    return word_until(reader, end);
}

bool word_is(Word word, const char *text)
{
    return word.length == strlen(text) && strncasecmp(word.start, text, word.length) == 0;
}

bool word_to_real(Word word, const char *what, double *value, Diagnostics *diagnostics)
{
    if (word.length == 0)
        return diagnostics_error(diagnostics, word.at, "%s is missing; the file may have been cut short", what);
    if (parse_real(word.start, word.length, value))
        return true;
    const char *advice = memchr(word.start, ',', word.length)
                             ? "write decimals with a point, and put spaces between numbers"
                             : "mend it, or export the file again";
    return diagnostics_error(diagnostics, word.at, "%s must be a finite number, not '%.*s'; %s", what,
                             WORD_FORMAT_ARGUMENTS(word), advice);
}

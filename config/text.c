#include "config/text.h"

#include "world/core/field.h"
#include "world/core/slips.h"
#include "world/core/utf8.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define UTF8_MARK "\xEF\xBB\xBF"
#define SAVE_ADVICE "save it as UTF-8"

enum { LONGEST_CHARACTER = 4, SAMPLE_BYTES = 64 };

bool bytes_start_with(Bytes bytes, const char *prefix)
{
    return bytes.size >= strlen(prefix) && memcmp(bytes.data, prefix, strlen(prefix)) == 0;
}

static uint32_t utf16_unit(Bytes file, size_t offset)
{
    bool is_big_endian = file.data[0] == 0xFE;
    return (uint32_t)file.data[offset + !is_big_endian] << 8 | file.data[offset + is_big_endian];
}

/*
 * Returns the size in UTF-8, and with no `out` only counts. Half of a surrogate pair is passed on, for the check of
 * UTF-8 to refuse. This is not left to iconv, which loads its converters from files that a small image lacks.
 */
static size_t convert_utf16(Bytes file, char *out)
{
    size_t size = 0;
    for (size_t offset = 2; offset + 2 <= file.size; offset += 2) {
        uint32_t code = utf16_unit(file, offset);
        uint32_t next = offset + 4 <= file.size ? utf16_unit(file, offset + 2) : 0;
        if ((code & 0xFC00) == 0xD800 && (next & 0xFC00) == 0xDC00) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (next & 0x3FF));
            offset += 2;
        }
        char unwanted[LONGEST_CHARACTER];
        size += utf8_encode(code, out ? out + size : unwanted);
    }
    return size;
}

/* Of a file with zero bytes. In UTF-16 and UTF-32 they stand between the letters from the start. */
static const char *explain_zeros(Bytes file)
{
    size_t sampled = file.size < SAMPLE_BYTES ? file.size : SAMPLE_BYTES;
    size_t zeros = 0;
    for (size_t i = 0; i < sampled; i++)
        zeros += file.data[i] == 0;
    if (zeros * 4 < sampled || zeros == sampled)
        return "the file holds zero bytes, so it is damaged or not text; save or copy it again";
    return "the file seems to be UTF-16 with no byte-order mark, or UTF-32; " SAVE_ADVICE;
}

bool text_decode(const char *path, Bytes file, Arena *arena, Bytes *text, Diagnostics *diagnostics)
{
    Location at = {.file = path};
    *text = file.size > 0 ? file : (Bytes){(const uint8_t *)"", 0};
    if (bytes_start_with(file, "\xFF\xFE") || bytes_start_with(file, "\xFE\xFF")) {
        if (file.size % 2 != 0)
            return diagnostics_error(diagnostics, at,
                                     "the file starts as UTF-16 but has an odd number of bytes, so it was cut short or "
                                     "its line ends were converted; " SAVE_ADVICE);
        char *converted = arena_alloc(arena, convert_utf16(file, NULL) + 1, 1);
        *text = (Bytes){(const uint8_t *)converted, convert_utf16(file, converted)};
    }
    if (bytes_start_with(*text, UTF8_MARK))
        *text = (Bytes){text->data + strlen(UTF8_MARK), text->size - strlen(UTF8_MARK)};
    return !memchr(text->data, '\0', text->size) || diagnostics_error(diagnostics, at, "%s", explain_zeros(*text));
}

bool text_check_utf8(const char *path, Bytes text, Diagnostics *diagnostics)
{
    size_t valid = utf8_valid_length((const char *)text.data, text.size);
    if (valid == text.size)
        return true;
    return diagnostics_error(diagnostics, text_locate(path, text, valid),
                             "the byte 0x%02X is not UTF-8, so the file is in another encoding, such as "
                             "Windows-1252; " SAVE_ADVICE,
                             text.data[valid]);
}

Location text_locate(const char *path, Bytes text, size_t offset)
{
    Location at = {path, 1, 1};
    for (size_t i = 0; i < offset && i < text.size; i++)
        location_advance(&at, (const char[]){(char)text.data[i], (char)(i + 1 < text.size ? text.data[i + 1] : 0)});
    return at;
}

void location_advance(Location *at, const char *text)
{
    if (text[0] == '\n' || (text[0] == '\r' && text[1] != '\n')) {
        at->line++;
        at->column = 1;
    } else if (!utf8_is_continuation(text[0])) {
        at->column++;
    }
}

TextReader text_reader(const char *path, Bytes text)
{
    const char *start = (const char *)text.data;
    return (TextReader){.next_line = start, .end = start + text.size, .at = {.file = path}};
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

/* The bytes of the white space that starts here, in a line that ends at `end`; or 0. */
static size_t blank_length(const char *c, const char *end)
{
    if ((uint8_t)*c < 0x80)
        return *c == ' ' || *c == '\t' || *c == '\v' || *c == '\f';
    char character[LONGEST_CHARACTER] = "";
    memcpy(character, c, end - c < LONGEST_CHARACTER ? (size_t)(end - c) : LONGEST_CHARACTER - 1);
    const Lookalike *lookalike = lookalike_at(character);
    return lookalike && lookalike->kind == LOOKALIKE_SPACE ? strlen(lookalike->bytes) : 0;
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
    const char *line_end = reader->line_end;
    while (reader->cursor < line_end && blank_length(reader->cursor, line_end) > 0)
        reader->cursor += blank_length(reader->cursor, line_end);
    const char *end = reader->cursor;
    while (end < line_end && blank_length(end, line_end) == 0)
        end++;
    return word_until(reader, end);
}

Word text_rest_of_line(TextReader *reader)
{
    const char *end = reader->cursor;
    for (const char *c = end; c < reader->line_end;) {
        size_t blank = blank_length(c, reader->line_end);
        c += blank > 0 ? blank : 1;
        if (blank == 0)
            end = c;
    }
    return word_until(reader, end);
}

bool word_is(Word word, const char *text)
{
    return word.length == strlen(text) && strncasecmp(word.start, text, word.length) == 0;
}

bool word_to_coordinate(Word word, float *value, Diagnostics *diagnostics)
{
    if (word.length == 0)
        return diagnostics_error(diagnostics, word.at, "a coordinate is missing; the file may have been cut short");
    double number;
    if (parse_real(word.start, word.length, &number) && fabs(number) <= (double)FLT_MAX) {
        *value = (float)number;
        return true;
    }

    char shown[64];
    snprintf(shown, sizeof shown, "%.*s", WORD_FORMAT_ARGUMENTS(word));
    const char *advice = strchr(shown, ',')      ? DECIMAL_COMMA_ADVICE ", and put spaces between numbers"
                         : strpbrk(shown, "\"'") ? "take the quotes away"
                                                 : slip_advice(shown);
    return diagnostics_error(diagnostics, word.at, "'%s' is not a coordinate; %s", shown,
                             advice ? advice : "write a plain number, under 1e38");
}

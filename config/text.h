/*
 * Text files as editors save them. Every reader of one starts with text_decode, so all accept the same encodings.
 *
 * Nothing is guessed. A file is UTF-8 unless a byte-order mark says UTF-16, and what is neither is refused by name.
 */
#pragma once

#include "config/diagnostics.h"

/* Not terminated: print it with "%.*s" and WORD_FORMAT_ARGUMENTS. */
typedef struct {
    const char *start;
    size_t length;
    Location at;
} Word;

#define WORD_FORMAT_ARGUMENTS(word) (int)((word).length < 40 ? (word).length : 40), (word).start

/* Goes through decoded text by lines, which end in LF, CRLF or CR, and by words. */
typedef struct {
    const char *next_line, *end;
    const char *line_start, *line_end, *cursor;
    Location at;
} TextReader;

bool bytes_start_with(Bytes bytes, const char *prefix);

/*
 * Gives a file's text with no byte-order mark and no zero bytes, and not terminated. It is part of `file`, or if that
 * was UTF-16, UTF-8 in the arena. Other bytes are passed on unchecked, for formats where they can only be in comments.
 */
bool text_decode(const char *path, Bytes file, Arena *arena, Bytes *text, Diagnostics *diagnostics);

/* Reports the first byte of decoded text that is not UTF-8, with its line and column. */
bool text_check_utf8(const char *path, Bytes text, Diagnostics *diagnostics);

/* Of a byte of decoded text. Columns count characters. */
Location text_locate(const char *path, Bytes text, size_t offset);

/* Moves a location past one byte of UTF-8, whose follower is at text[1]. */
void location_advance(Location *at, const char *text);

TextReader text_reader(const char *path, Bytes text);

/* False at the end of the file. */
bool text_next_line(TextReader *reader);

/* At the end of the line, a word of no length. Spaces of any kind and tabs part words. */
Word text_next_word(TextReader *reader);

/* What is left of the line, without white space at its end. */
Word text_rest_of_line(TextReader *reader);

/* Ignores case. */
bool word_is(Word word, const char *text);

/* Reports an error if the word is not a number that a float holds. */
bool word_to_coordinate(Word word, float *value, Diagnostics *diagnostics);

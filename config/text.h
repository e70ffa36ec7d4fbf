/* Reads a text file by lines and words, as any editor saves it: with or without a byte-order mark, with any line ends.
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

typedef struct {
    const char *next_line, *end;
    const char *line_start, *line_end, *cursor;
    Location at;
} TextReader;

bool bytes_start_with(Bytes bytes, const char *prefix);

/* Refuses a file that is UTF-16 or not text at all. */
bool text_open(TextReader *reader, const char *path, Bytes bytes, Diagnostics *diagnostics);

/* False at the end of the file. */
bool text_next_line(TextReader *reader);

/* At the end of the line, a word of no length. Spaces and tabs part words. */
Word text_next_word(TextReader *reader);

/* What is left of the line, without white space at its end. */
Word text_rest_of_line(TextReader *reader);

/* Ignores case. */
bool word_is(Word word, const char *text);

/* Reports an error that calls the number `what`, such as "a coordinate", if the word is not a finite number. */
bool word_to_real(Word word, const char *what, double *value, Diagnostics *diagnostics);

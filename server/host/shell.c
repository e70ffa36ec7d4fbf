#include "server/host/shell.h"

#include <string.h>

#define PLAIN_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@"
#define QUOTED_QUOTE "'\\''"

const char *shell_quote(const char *text, Arena *arena)
{
    if (text[0] && text[strspn(text, PLAIN_CHARACTERS)] == '\0')
        return text;

    char *quoted = arena_alloc(arena, strlen(text) * strlen(QUOTED_QUOTE) + sizeof "''", 1);
    char *end = quoted;
    *end++ = '\'';
    for (; *text; text++) {
        if (*text == '\'')
            end = stpcpy(end, QUOTED_QUOTE);
        else
            *end++ = *text;
    }
    *end = '\'';
    return quoted;
}

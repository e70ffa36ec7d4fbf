#include "config/names.h"

#include "config/suggest.h"

#include <string.h>

uint16_t names_find(const Names *names, const char *name)
{
    for (uint32_t i = 0; i < names->count; i++) {
        if (strcmp(names->items[i], name) == 0)
            return (uint16_t)i;
    }
    return NAME_UNKNOWN;
}

static bool is_printable(const char *name)
{
    for (; *name; name++) {
        if ((unsigned char)*name < ' ')
            return false;
    }
    return true;
}

uint16_t names_add(Names *names, const char *name, const char *what, Location at, Diagnostics *diagnostics)
{
    uint16_t known = names_find(names, name);
    if (known != NAME_UNKNOWN)
        return known;

    if (name[0] == '\0' || strlen(name) > MAX_NAME_LENGTH || !is_printable(name)) {
        diagnostics_error(diagnostics, at, "%s names are one line of 1 to %d bytes; rename this", what,
                          MAX_NAME_LENGTH);
        return NAME_UNKNOWN;
    }
    if (names->count == MAX_NAMES) {
        diagnostics_error(diagnostics, at, "a world may have %d %s names; use fewer", MAX_NAMES, what);
        return NAME_UNKNOWN;
    }
    ARRAY_PUSH(names, name);
    return (uint16_t)(names->count - 1);
}

bool names_report_unknown(const Names *names, const char *name, const char *what, Location at, Diagnostics *diagnostics)
{
    Suggestion suggestion = {.unknown = name};
    for (uint32_t i = 0; i < names->count; i++)
        suggestion_offer(&suggestion, names->items[i]);
    return diagnostics_error(diagnostics, at, "there is no %s '%s'; %s", what, name, suggestion_advice(&suggestion));
}

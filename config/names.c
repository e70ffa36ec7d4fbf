#include "config/names.h"

#include "config/suggest.h"
#include "world/core/slips.h"

#include <string.h>
#include <strings.h>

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

uint16_t names_add_label(Names *names, const char *name, const char *what, Location at, Diagnostics *diagnostics)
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

static void check_spelling(const Names *names, const char *name, const char *what, Location at,
                           Diagnostics *diagnostics)
{
    const Lookalike *lookalike = lookalike_at(name) ? lookalike_at(name) : lookalike_at_end(name);
    if (lookalike || name[0] == ' ' || name[strlen(name) - 1] == ' ')
        diagnostics_error(diagnostics, at, "the %s '%s' starts or ends with %s; remove it", what, name,
                          lookalike ? lookalike->name : "a space");
    if (strncasecmp(name, RESERVED_PREFIX, strlen(RESERVED_PREFIX)) == 0)
        diagnostics_error(diagnostics, at,
                          "names that start with " RESERVED_PREFIX " are kept for npcd's own; rename the %s '%s'", what,
                          name);
    for (uint32_t i = 0; i < names->count; i++) {
        if (names->items[i] != name && strcasecmp(names->items[i], name) == 0)
            diagnostics_error(diagnostics, at, "the %s '%s' differs from '%s' only in letter case; spell them alike",
                              what, name, names->items[i]);
    }
}

uint16_t names_add(Names *names, const char *name, const char *what, Location at, Diagnostics *diagnostics)
{
    uint32_t count_before = names->count;
    uint16_t number = names_add_label(names, name, what, at, diagnostics);
    if (names->count > count_before)
        check_spelling(names, name, what, at, diagnostics);
    return number;
}

bool names_report_unknown(const Names *names, const char *name, const char *what, Location at, Diagnostics *diagnostics)
{
    Suggestion suggestion = {.unknown = name};
    for (uint32_t i = 0; i < names->count; i++)
        suggestion_offer(&suggestion, names->items[i]);
    return diagnostics_error(diagnostics, at, "there is no %s '%s'; %s", what, name, suggestion_advice(&suggestion));
}

#include "config/level/patterns.h"

#include <string.h>
#include <strings.h>

const MeshRule MESH_RULES[MESH_RULE_COUNT] = {
    {"no_nav", "nonav", TRIANGLE_NO_NAV},
    {"no_sight", "nosight", TRIANGLE_NO_SIGHT},
    {"no_walk", "nowalk", TRIANGLE_UNWALKABLE},
};

/* Going back only to the last star is enough, and keeps a pattern of many stars from taking exponential time. */
static bool glob_matches(const char *glob, const char *name, const char *end)
{
    const char *after_star = NULL;
    const char *retry = NULL;
    while (name < end) {
        if (*glob == '*') {
            after_star = ++glob;
            retry = name;
        } else if (*glob && (*glob == '?' || strncasecmp(glob, name, 1) == 0)) {
            glob++;
            name++;
        } else if (after_star) {
            glob = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return glob[strspn(glob, "*")] == '\0';
}

static bool has_word(const char *name, size_t length, const char *word)
{
    size_t word_length = strlen(word);
    for (size_t start = 1; start + word_length <= length; start++) {
        size_t end = start + word_length;
        if (strchr("_-.", name[start - 1]) && strncasecmp(name + start, word, word_length) == 0 &&
            (end == length || strchr("_-. 0123456789", name[end])))
            return true;
    }
    return false;
}

size_t name_stem_length(const char *name, size_t length)
{
    size_t digits = 0;
    while (digits < length && name[length - digits - 1] >= '0' && name[length - digits - 1] <= '9')
        digits++;
    return digits >= 3 && digits < length && name[length - digits - 1] == '.' ? length - digits - 1 : length;
}

uint32_t patterns_flags(const MeshPatterns *patterns, const char *name, size_t length)
{
    const char *stem_end = name + name_stem_length(name, length);
    uint32_t flags = 0;
    for (uint32_t rule = 0; rule < MESH_RULE_COUNT && length > 0; rule++) {
        bool is_match = has_word(name, length, MESH_RULES[rule].word);
        for (uint32_t i = 0; i < patterns->counts[rule] && !is_match; i++) {
            const char *glob = patterns->globs[rule][i];
            is_match = glob_matches(glob, name, name + length) || glob_matches(glob, name, stem_end);
        }
        if (is_match)
            flags |= MESH_RULES[rule].flag;
    }
    return flags;
}

#include "config/suggest.h"

#include "world/core/slips.h"

#include <stdio.h>
#include <string.h>

enum { MAX_COMPARED = 63 };

static int folded(char c)
{
    if (c == '-')
        return '_';
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static uint32_t edit_distance(const char *a, const char *b)
{
    uint32_t a_length = min_u32((uint32_t)strlen(a), MAX_COMPARED);
    uint32_t b_length = min_u32((uint32_t)strlen(b), MAX_COMPARED);
    uint32_t costs[MAX_COMPARED + 1][MAX_COMPARED + 1];
    for (uint32_t i = 0; i <= a_length; i++) {
        for (uint32_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                costs[i][j] = i + j;
                continue;
            }
            uint32_t cost = costs[i - 1][j - 1] + (folded(a[i - 1]) != folded(b[j - 1]));
            cost = min_u32(cost, min_u32(costs[i - 1][j], costs[i][j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost = min_u32(cost, costs[i - 2][j - 2] + 1);
            costs[i][j] = cost;
        }
    }
    return costs[a_length][b_length];
}

void suggestion_offer(Suggestion *suggestion, const char *name)
{
    size_t used = strlen(suggestion->listed);
    if (used + strlen(name) + sizeof ", , ..." <= sizeof suggestion->listed)
        snprintf(suggestion->listed + used, sizeof suggestion->listed - used, "%s%s", used ? ", " : "", name);
    else if (used > 0 && suggestion->listed[used - 1] != '.')
        snprintf(suggestion->listed + used, sizeof suggestion->listed - used, ", ...");

    uint32_t distance = edit_distance(suggestion->unknown, name);
    bool is_close = distance <= max_u32((uint32_t)strlen(name) / 3, 1);
    if (is_close && (suggestion->best[0] == '\0' || distance < suggestion->best_distance)) {
        suggestion->best_distance = distance;
        snprintf(suggestion->best, sizeof suggestion->best, "%s", name);
    }
}

const char *suggestion_advice(Suggestion *suggestion)
{
    /* Pasted text can look just like the right name, and then to show that name would only puzzle. */
    const char *slip = slip_advice(suggestion->unknown);
    if (slip)
        return slip;

    if (suggestion->best[0])
        snprintf(suggestion->advice, sizeof suggestion->advice, "did you mean '%s'?", suggestion->best);
    else if (suggestion->listed[0])
        snprintf(suggestion->advice, sizeof suggestion->advice, "use one of: %s", suggestion->listed);
    else
        return "there are none, so remove it";
    return suggestion->advice;
}

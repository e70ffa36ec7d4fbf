#include "ai/lua/pattern.h"

#include <string.h>

/* The first two are Lua's own limits, at which it raises an error. */
enum { MAX_CAPTURES = 32, MAX_NESTING = 200, NO_MATCH = -1, STILL_OPEN = -1, NO_TEXT = -2 };

typedef struct {
    lua_State *lua;
    const uint8_t *subject, *pattern; /* each is followed by a zero */
    int subject_end, pattern_end;
    bool is_malformed;
    int nesting, capture_count;
    struct {
        int start, length;
    } captures[MAX_CAPTURES];
} Search;

static bool is_between(uint8_t c, char low, char high)
{
    return c >= low && c <= high;
}

/* Whether it is of the class that % and `name` stand for. npcd runs in the C locale. */
static bool is_of_class(uint8_t c, uint8_t name)
{
    static const char NAMES[] = "acdglpsuwxz";
    bool is_opposite = is_between(name, 'A', 'Z');
    const char *known = memchr(NAMES, is_opposite ? name - 'A' + 'a' : name, sizeof NAMES - 1);
    if (!known)
        return c == name;

    bool is_lower = is_between(c, 'a', 'z'), is_upper = is_between(c, 'A', 'Z'), is_digit = is_between(c, '0', '9');
    bool is_word = is_lower || is_upper || is_digit, is_visible = is_between(c, '!', '~');
    const bool answers[] = {
        is_lower || is_upper,
        c < ' ' || c == 0x7F,
        is_digit,
        is_visible,
        is_lower,
        is_visible && !is_word,
        c == ' ' || is_between(c, '\t', '\r'),
        is_upper,
        is_word,
        is_digit || is_between(c, 'a', 'f') || is_between(c, 'A', 'F'),
        c == 0,
    };
    return answers[known - NAMES] != is_opposite;
}

/* What matches one character: itself, a dot, a class or a set. */
typedef struct {
    int begin, end;
} Item;

static int give_up(Search *search)
{
    search->is_malformed = true;
    return NO_MATCH;
}

static Item read_item(Search *search, int begin)
{
    const uint8_t *pattern = search->pattern;
    int last = begin + (pattern[begin] == '%');
    if (pattern[begin] == '[') {
        last += pattern[begin + 1] == '^' ? 2 : 1;
        for (bool is_first = true; last < search->pattern_end && (is_first || pattern[last] != ']'); is_first = false)
            last += pattern[last] == '%' ? 2 : 1;
    }
    if (last >= search->pattern_end)
        give_up(search);
    sandbox_charge(search->lua, 1 + (uint64_t)(last - begin) / 4);
    return (Item){begin, last + 1};
}

static bool is_in_set(const Search *search, Item set, uint8_t c)
{
    const uint8_t *pattern = search->pattern;
    bool is_opposite = pattern[set.begin + 1] == '^';
    bool is_listed = false;
    for (int at = set.begin + 1 + is_opposite; at < set.end - 1; at++) {
        if (pattern[at] == '%') {
            is_listed |= is_of_class(c, pattern[++at]);
        } else if (pattern[at + 1] == '-' && at + 2 < set.end - 1) {
            is_listed |= c >= pattern[at] && c <= pattern[at + 2];
            at += 2;
        } else {
            is_listed |= c == pattern[at];
        }
    }
    return is_listed != is_opposite;
}

static bool fits(const Search *search, Item item, int at)
{
    sandbox_charge(search->lua, 1 + (uint64_t)(item.end - item.begin) / 4);
    if (at >= search->subject_end)
        return false;
    uint8_t c = search->subject[at], first = search->pattern[item.begin];
    if (first == '[')
        return is_in_set(search, item, c);
    return first == '%' ? is_of_class(c, search->pattern[item.begin + 1]) : first == '.' || first == c;
}

static int match_from(Search *search, int at, int next);

/* An item and any repetition after it, and then the rest. */
static int match_repeated(Search *search, int at, Item item)
{
    uint8_t repetition = search->pattern[item.end];
    int most = 0;
    if (repetition == '-') {
        for (;; at++) {
            int end = match_from(search, at, item.end + 1);
            if (end != NO_MATCH || search->is_malformed || !fits(search, item, at))
                return end;
        }
    }
    while ((repetition != '?' || most == 0) && fits(search, item, at + most))
        most++;
    for (int taken = most; taken >= (repetition == '+') && !search->is_malformed; taken--) {
        int end = match_from(search, at + taken, item.end + 1);
        if (end != NO_MATCH)
            return end;
    }
    return NO_MATCH;
}

static int match_with_capture_opened(Search *search, int at, int next)
{
    bool is_position = search->pattern[next + 1] == ')';
    if (search->capture_count == MAX_CAPTURES)
        return give_up(search);
    search->captures[search->capture_count].start = at;
    search->captures[search->capture_count++].length = is_position ? NO_TEXT : STILL_OPEN;
    int end = match_from(search, at, next + 1 + is_position);
    search->capture_count -= end == NO_MATCH;
    return end;
}

static int match_with_capture_closed(Search *search, int at, int next)
{
    int open = search->capture_count - 1;
    while (open >= 0 && search->captures[open].length != STILL_OPEN)
        open--;
    if (open < 0)
        return give_up(search);
    search->captures[open].length = at - search->captures[open].start;
    int end = match_from(search, at, next + 1);
    if (end == NO_MATCH)
        search->captures[open].length = STILL_OPEN;
    return end;
}

/* These three pass %bxy, %f[set] and %1. They move *next on, and return the new place in the subject. */
static int pass_balanced(Search *search, int at, int *next)
{
    if (*next + 3 >= search->pattern_end)
        return give_up(search);
    uint8_t opener = search->pattern[*next + 2], closer = search->pattern[*next + 3];
    *next += 4;
    if (at >= search->subject_end || search->subject[at] != opener)
        return NO_MATCH;
    for (int depth = 1; ++at < search->subject_end;) {
        sandbox_charge(search->lua, 1);
        depth += search->subject[at] == closer ? -1 : search->subject[at] == opener;
        if (depth == 0)
            return at + 1;
    }
    return NO_MATCH;
}

static int pass_frontier(Search *search, int at, int *next)
{
    if (search->pattern[*next + 2] != '[')
        return give_up(search);
    Item set = read_item(search, *next + 2);
    *next = set.end;
    bool is_frontier = !search->is_malformed && !is_in_set(search, set, at > 0 ? search->subject[at - 1] : 0) &&
                       is_in_set(search, set, search->subject[at]);
    return is_frontier ? at : NO_MATCH;
}

static int pass_repeat_of_capture(Search *search, int at, int *next)
{
    int number = search->pattern[*next + 1] - '1';
    *next += 2;
    if (number < 0 || number >= search->capture_count || search->captures[number].length == STILL_OPEN)
        return give_up(search);
    int length = search->captures[number].length;
    if (length == NO_TEXT || length > search->subject_end - at)
        return NO_MATCH;
    sandbox_charge(search->lua, 1 + (uint64_t)length / BYTES_PER_STEP);
    const uint8_t *captured = search->subject + search->captures[number].start;
    return memcmp(captured, search->subject + at, (size_t)length) == 0 ? at + length : NO_MATCH;
}

static int match_rest(Search *search, int at, int next)
{
    while (at != NO_MATCH && next < search->pattern_end) {
        uint8_t first = search->pattern[next], escaped = first == '%' ? search->pattern[next + 1] : 0;
        if (first == '(')
            return match_with_capture_opened(search, at, next);
        if (first == ')')
            return match_with_capture_closed(search, at, next);
        if (first == '$' && next + 1 == search->pattern_end)
            return at == search->subject_end ? at : NO_MATCH;

        if (escaped == 'b') {
            at = pass_balanced(search, at, &next);
        } else if (escaped == 'f') {
            at = pass_frontier(search, at, &next);
        } else if (is_between(escaped, '0', '9')) {
            at = pass_repeat_of_capture(search, at, &next);
        } else {
            Item item = read_item(search, next);
            if (search->is_malformed)
                return NO_MATCH;
            if (search->pattern[item.end] != 0 && strchr("?*+-", search->pattern[item.end]))
                return match_repeated(search, at, item);
            at = fits(search, item, at) ? at + 1 : NO_MATCH;
            next = item.end;
        }
    }
    return at;
}

/* Where a match of the pattern from `next` on, with the subject from `at` on, ends. */
static int match_from(Search *search, int at, int next)
{
    sandbox_charge(search->lua, 1);
    if (++search->nesting > MAX_NESTING)
        sandbox_error(search->lua, "this pattern has too many repetitions and captures; shorten it");
    int end = match_rest(search, at, next);
    search->nesting--;
    return end;
}

uint32_t pattern_rehearse(lua_State *lua, Bytes subject, size_t start, Bytes pattern, SearchKind kind)
{
    Search search = {lua, subject.data, pattern.data, (int)subject.size, (int)pattern.size};
    bool is_anchored = kind != SEARCH_UNANCHORED && pattern.data[0] == '^';
    uint32_t count = 0;
    int last_end = NO_MATCH;
    for (int at = (int)start; at <= search.subject_end && !search.is_malformed;) {
        search.capture_count = 0;
        int end = match_from(&search, at, is_anchored);
        bool is_match = end != NO_MATCH && end != last_end;
        count += is_match;
        if (is_anchored || (is_match && kind == SEARCH_FIRST))
            break;
        last_end = is_match ? end : last_end;
        at = is_match ? end : at + 1;
    }
    return count;
}

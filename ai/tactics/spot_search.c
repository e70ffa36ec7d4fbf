#include "ai/tactics/spot_search.h"

#include "world/core/heap.h"
#include "world/nav/locate.h"

#include <stdio.h>

/* A candidate is on the navmesh, unless an obstacle has come there. */
#define ON_MESH_REACH ((Vec3){0.1f, 0.5f, 0.1f})

/* Rounding must not make a straight route seem shorter than the line. */
#define NEARLY 0.999f

/* The low half of a key in the heap breaks ties: by the distance from the agent, and then by the index. */
#define TIE_STEPS_PER_M 100.0f
enum { INDEX_BITS = 8, FARTHEST_TIE = (1 << (32 - INDEX_BITS)) - 1 };
static_assert(MAX_CANDIDATES_OF_QUERY == 1 << INDEX_BITS, "an index fits its bits");

static float loss_of(const SpotTest *test, float value)
{
    return test->weight > 0.0f ? test->weight * (float)(1.0 - curve_respond(&test->curve, (double)value)) : 0.0f;
}

/* No route is shorter than this. */
static float least_length_m(const SpotSearch *search, uint32_t test, const Candidate *candidate)
{
    const Sightings *subject = &search->subjects[test];
    if (search->has_teleporters || subject->count == 0)
        return 0.0f;
    return NEARLY * vec3_distance(subject->items[0].feet, candidate->point.position);
}

/* Counts what the routes still to be found must cost at the least. Every curve but a piecewise one runs one way. */
static float least_loss(const Inquiry *inquiry, const Candidate *candidate)
{
    float loss = candidate->loss;
    for (uint32_t i = candidate->tests_passed; i < inquiry->query->test_count; i++) {
        const SpotTest *test = &inquiry->query->tests[i];
        if (test->kind == TEST_PATH_LENGTH && test->curve.kind != CURVE_PIECEWISE)
            loss += min_f32(loss_of(test, least_length_m(inquiry->search, i, candidate)),
                            loss_of(test, max_f32(test->curve.from, test->curve.to)));
    }
    return loss;
}

static Heap heap_of(SpotSearch *search)
{
    return (Heap){search->open, search->open_count, MAX_CANDIDATES_OF_QUERY};
}

static void keep_open(Inquiry *inquiry, uint32_t index)
{
    SpotSearch *search = inquiry->search;
    const Candidate *candidate = &search->candidates[index];
    float tie = min_f32(vec3_distance(candidate->point.position, search->start) * TIE_STEPS_PER_M, FARTHEST_TIE);
    Heap open = heap_of(search);
    heap_push(&open, heap_key(least_loss(inquiry, candidate), (uint32_t)tie << INDEX_BITS | index));
    search->open_count = open.count;
}

static uint32_t take_best(SpotSearch *search)
{
    Heap open = heap_of(search);
    uint32_t index = heap_key_item(heap_pop(&open)) % MAX_CANDIDATES_OF_QUERY;
    search->open_count = open.count;
    return index;
}

/* False after a fault. */
static bool run_next_test(Inquiry *inquiry, Candidate *candidate)
{
    uint32_t index = candidate->tests_passed;
    const SpotTest *test = &inquiry->query->tests[index];
    float value = NAN;
    bool is_too_far = test->kind == TEST_PATH_LENGTH && least_length_m(inquiry->search, index, candidate) > test->max;
    const uint64_t *influence_steps = &inquiry->mind->outbox->cells.counts.steps;
    uint64_t steps_before = *influence_steps;
    if (!is_too_far && !spot_measure(inquiry, index, &candidate->point, &value))
        return false;
    inquiry->work += *influence_steps - steps_before;
    if (value >= test->min && value <= test->max) {
        candidate->loss += loss_of(test, value);
        candidate->tests_passed++;
    } else {
        candidate->fate = CANDIDATE_FAILED;
    }
    return true;
}

static bool has_teleporters(const Level *level)
{
    for (uint32_t i = 0; i < level->places.of[PLACE_LINK].count; i++) {
        if (level->places.of[PLACE_LINK].items[i].link.kind == LINK_TELEPORT)
            return true;
    }
    return false;
}

/* A route starts on the navmesh. With none near the subject, there is no route. */
static void put_on_ground(const Mind *mind, Sightings *subject)
{
    NavPoint ground;
    if (subject->count > 0 && nav_locate(mind_mesh(mind), subject->items[0].feet, NAV_SNAP_REACH, &ground))
        subject->items[0].feet = ground.position;
    else
        subject->count = 0;
}

static bool find_subjects(Inquiry *inquiry, Threats *threats)
{
    SpotSearch *search = inquiry->search;
    search->has_teleporters = false;
    for (uint32_t i = 0; i < inquiry->query->test_count; i++) {
        const SpotTest *test = &inquiry->query->tests[i];
        const QuerySubject *versus = test->kind == TEST_ANGLE ? &test->versus : NULL;
        if (test->kind != TEST_EXPRESSION && test->kind != TEST_INFLUENCE &&
            !sightings_find(&test->subject, versus, inquiry->mind, threats, &search->subjects[i]))
            return false;
        if (test->kind == TEST_PATH_LENGTH) {
            put_on_ground(inquiry->mind, &search->subjects[i]);
            search->has_teleporters = has_teleporters(inquiry->mind->world->def.level);
        }
    }
    return true;
}

static bool awaits_arithmetic(const SpotQuery *query, const Candidate *candidate)
{
    return candidate->fate == CANDIDATE_OPEN && candidate->tests_passed < query->test_count &&
           spot_test_is_arithmetic(&query->tests[candidate->tests_passed]);
}

QueryStatus spot_search_begin(Inquiry *inquiry)
{
    const SpotQuery *query = inquiry->query;
    SpotSearch *search = inquiry->search;
    Threats threats = {0};
    Sightings around, against = {0};
    inquiry->work += WORK_TO_BEGIN;
    search->open_count = 0;
    search->candidate_count = 0;
    search->start = mind_place(inquiry->mind).position;
    if (!sightings_find(&query->around, NULL, inquiry->mind, &threats, &around) || !find_subjects(inquiry, &threats))
        return QUERY_FAULT;
    if (query->generator == GENERATOR_COVER &&
        !sightings_find(&query->against, NULL, inquiry->mind, &threats, &against))
        return QUERY_FAULT;
    search->has_centre = around.count > 0;
    if (!search->has_centre)
        return QUERY_NOT_FOUND;

    spot_generate(inquiry, around.items[0].feet, &against);
    for (uint32_t i = 0; i < search->candidate_count; i++) {
        Candidate *candidate = &search->candidates[i];
        while (awaits_arithmetic(query, candidate))
            run_next_test(inquiry, candidate);
        if (candidate->fate == CANDIDATE_OPEN)
            keep_open(inquiry, i);
    }
    inquiry->work += search->candidate_count;
    return QUERY_RUNNING;
}

/* Only the desk gives out spots, so one that is free stays free until this search has ended. */
static void vet(Inquiry *inquiry, Candidate *candidate)
{
    const Mind *mind = inquiry->mind;
    const NavMesh *mesh = mind_mesh(mind);
    NavPoint ground;
    candidate->is_vetted = true;
    if (spots_is_taken(inquiry->spots, mind->self.slot, candidate->point.position, inquiry->query->spacing_m)) {
        candidate->fate = CANDIDATE_RESERVED;
        return;
    }
    inquiry->work += WORK_TO_LOCATE;
    if (!nav_locate(mesh, candidate->point.position, ON_MESH_REACH, &ground) ||
        nav_island(mesh, ground.poly) != nav_island(mesh, mind_place(mind).poly))
        candidate->fate = CANDIDATE_UNREACHABLE;
}

QueryStatus spot_search_continue(Inquiry *inquiry, uint64_t work_limit)
{
    SpotSearch *search = inquiry->search;
    bool is_to_stand = inquiry->query->is_to_stand;
    while (search->open_count > 0) {
        if (inquiry->work >= work_limit)
            return QUERY_RUNNING;
        inquiry->work++;
        uint32_t index = take_best(search);
        Candidate *candidate = &search->candidates[index];
        if (is_to_stand && !candidate->is_vetted) {
            vet(inquiry, candidate);
        } else if (candidate->tests_passed < inquiry->query->test_count) {
            if (!run_next_test(inquiry, candidate))
                return QUERY_FAULT;
        } else if (!is_to_stand || spot_is_reachable(inquiry, candidate->point.position)) {
            search->winner = index;
            return QUERY_FOUND;
        } else {
            candidate->fate = CANDIDATE_UNREACHABLE;
        }
        if (candidate->fate == CANDIDATE_OPEN)
            keep_open(inquiry, index);
    }
    return QUERY_NOT_FOUND;
}

typedef struct {
    char *text;
    size_t capacity;
    const char *separator;
} Tally;

static void add_to_tally(Tally *tally, uint32_t count, const char *what, const SpotTest *test)
{
    size_t used = strlen(tally->text);
    if (count == 0)
        return;
    if (test)
        snprintf(tally->text + used, tally->capacity - used, "%s%u %s %s (line %u)", tally->separator, count, what,
                 test->name, test->at.line);
    else
        snprintf(tally->text + used, tally->capacity - used, "%s%u %s", tally->separator, count, what);
    tally->separator = ", ";
}

void spot_search_explain(const SpotSearch *search, const SpotQuery *query, QueryStatus status, char *text,
                         size_t capacity)
{
    if (status == QUERY_FOUND) {
        const Candidate *winner = &search->candidates[search->winner];
        Vec3 at = winner->point.position;
        snprintf(text, capacity, "%.1f;%.1f;%.1f scored %.2f, the best of %u", (double)at.x, (double)at.y, (double)at.z,
                 (double)max_f32(1.0f - winner->loss, 0.0f), search->candidate_count);
    } else if (!search->has_centre) {
        snprintf(text, capacity, "the `around` of %s is nobody that it knows of, or nowhere", query->name);
    } else {
        snprintf(text, capacity, "%s had %u candidate%s", query->name, search->candidate_count,
                 search->candidate_count == 1 ? "" : "s");
    }

    uint32_t by_fate[CANDIDATE_FAILED + 1] = {0};
    uint32_t by_test[MAX_SPOT_TESTS] = {0};
    for (const Candidate *each = search->candidates; each < search->candidates + search->candidate_count; each++) {
        by_fate[each->fate]++;
        if (each->fate == CANDIDATE_FAILED)
            by_test[each->tests_passed]++;
    }
    Tally tally = {text, capacity, ": "};
    add_to_tally(&tally, by_fate[CANDIDATE_RESERVED], "reserved", NULL);
    add_to_tally(&tally, by_fate[CANDIDATE_UNREACHABLE], "out of reach", NULL);
    for (uint32_t i = 0; i < query->test_count; i++)
        add_to_tally(&tally, by_test[i], "failed", &query->tests[i]);
}

/* A query's `tests`. */
#include "config/brain/consideration.h"
#include "config/suggest.h"
#include "config/tactics/queries.h"

#include <float.h>

#define LARGEST 1e30

enum { PARSED_OPTION_COUNT = 3, MAX_TEST_KEYS = 32 };

/* The key that says which test an entry is. */
/* clang-format off */
#define SUBJECT_KEY(name, text) {name, FIELD_TEXT, .help = (text), .placeholder = "a subject"}
/* clang-format on */

static const Field KINDS[SPOT_TEST_KIND_COUNT] = {
    [TEST_DISTANCE] = SUBJECT_KEY("distance", "metres in a straight line to the nearest of them; infinite with nobody"),
    [TEST_ANGLE] = SUBJECT_KEY("angle", "degrees from 0 to 180 between the candidate and `versus`, as seen from there"),
    [TEST_INFLUENCE] = {"influence", FIELD_TEXT, .help = "that layer's value there, as the NPC's faction knows it",
                        .placeholder = "a layer"},
    [TEST_EXPRESSION] = {"expression", FIELD_TEXT, .help = "its value, with the place as `candidate`",
                         .placeholder = "an expression"},
    [TEST_SEES] = SUBJECT_KEY("sees", "the share of them that it could see, standing there; 0 with nobody"),
    [TEST_HIDDEN_FROM] = SUBJECT_KEY(
        "hidden_from", "the share of them that could not see it there, whichever way they face; 1 with nobody"),
    [TEST_CAN_SHOOT] = SUBJECT_KEY(
        "can_shoot", "1 if one of them is in sight and in its weapon's range, from there or by peeking; or else 0"),
    [TEST_PATH_LENGTH] = SUBJECT_KEY("path_length", "metres along the route from there to the candidate"),
    [TEST_EXPOSURE] = SUBJECT_KEY("exposure", "metres of the NPC's route to the candidate that any of them could see"),
};
const Fields QUERY_TEST_KINDS = FIELDS_OF(KINDS);

static const Field OPTIONS[] = {
    {"min", FIELD_REAL, offsetof(SpotTest, min), NULL, -LARGEST, LARGEST, "a lower value rules the candidate out"},
    {"max", FIELD_REAL, offsetof(SpotTest, max), NULL, -LARGEST, LARGEST, "and so does a higher one"},
    {"weight", FIELD_REAL, offsetof(SpotTest, weight), "1", 0, 1e6, "how much its response counts in the score"},
    {"versus", FIELD_TEXT, .initial = "self",
     .help = "angle: what it is measured against; `facing` is the way that the subject faces",
     .placeholder = "a subject"},
};
const Fields QUERY_TEST_OPTIONS = FIELDS_OF(OPTIONS);

static bool is_yes_or_no(SpotTestKind kind)
{
    return kind == TEST_EXPRESSION || kind == TEST_SEES || kind == TEST_HIDDEN_FROM || kind == TEST_CAN_SHOOT;
}

/* The entry's one key that names a test. NULL after an error. */
static const YamlNode *find_kind(const YamlNode *entry, Diagnostics *diagnostics)
{
    const YamlNode *found = NULL, *unknown = NULL;
    for (const YamlNode *node = entry->kind == NODE_MAPPING ? entry->children : NULL; node; node = node->next) {
        bool is_kind = fields_find(QUERY_TEST_KINDS, node->key) != NULL;
        if (is_kind && found) {
            diagnostics_error(diagnostics, node->key_at, "'%s' and '%s' are two tests; give each its own entry",
                              found->key, node->key);
            return NULL;
        }
        if (is_kind)
            found = node;
        else if (!unknown && !fields_find(QUERY_TEST_OPTIONS, node->key) && !fields_find(CURVE_FIELDS, node->key))
            unknown = node;
    }
    if (found)
        return found;

    Suggestion suggestion = {.unknown = unknown ? unknown->key : ""};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        suggestion_offer(&suggestion, KINDS[i].name);
    if (unknown)
        diagnostics_error(diagnostics, unknown->key_at, "there is no test '%s'; %s", unknown->key,
                          suggestion_advice(&suggestion));
    else
        diagnostics_error(diagnostics, entry->at, "a test says what it measures, as {hidden_from: threats}; %s",
                          suggestion_advice(&suggestion));
    return NULL;
}

static bool scores(const YamlNode *entry)
{
    for (const YamlNode *node = entry->children; node; node = node->next) {
        if (fields_find(CURVE_FIELDS, node->key))
            return true;
    }
    return yaml_find(entry, "weight") != NULL;
}

/* Those that are parsed come first. */
static bool read_numbers(Builder *builder, const YamlNode *entry, SpotTest *test)
{
    Field fields[MAX_TEST_KEYS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < PARSED_OPTION_COUNT; i++)
        fields[count++] = OPTIONS[i];
    for (uint32_t i = 0; i < CURVE_FIELDS.count; i++)
        fields[count++] = CURVE_FIELDS.items[i];
    uint32_t parsed_count = count - 1; /* all but the curve's points */
    fields[count++] = KINDS[test->kind];
    if (test->kind == TEST_ANGLE)
        fields[count++] = OPTIONS[PARSED_OPTION_COUNT];

    test->min = -INFINITY;
    test->max = INFINITY;
    return yaml_read_some(builder, entry, "a test", (Fields){fields, count}, parsed_count, test);
}

static void read_purpose(Builder *builder, const YamlNode *entry, SpotTest *test)
{
    Diagnostics *diagnostics = builder->diagnostics;
    if (!read_numbers(builder, entry, test))
        return;
    if (test->min > test->max)
        diagnostics_error(diagnostics, yaml_find(entry, "min")->at, "min is more than max, which is %g; swap them",
                          (double)test->max);
    if (scores(entry)) {
        curve_finish_reading(builder, entry, &test->curve);
        if (!is_yes_or_no(test->kind) && !yaml_find(entry, "to"))
            diagnostics_error(diagnostics, entry->at,
                              "to score by %s, say what is worst and what is best; write 'from: 20, to: 0'",
                              test->name);
        return;
    }

    test->weight = 0.0f;
    if (yaml_find(entry, "min") || yaml_find(entry, "max"))
        return;
    if (is_yes_or_no(test->kind))
        test->min = test->kind == TEST_EXPRESSION ? FLT_MIN : 1.0f;
    else
        diagnostics_error(diagnostics, entry->at,
                          "this test does nothing; add `min` or `max` to filter, or `from` and `to` to score");
}

static void bind_layer(void *subject, const Binder *binder)
{
    SpotTest *test = subject;
    Named found;
    if (binder->find(binder, test->layer_name, 1u << NAME_OF_LAYER, &found))
        test->layer = found.number;
}

static void read_layer(Builder *builder, const YamlNode *node, SpotTest *test)
{
    if (!yaml_expect(node, NODE_SCALAR, "a layer's name", builder->diagnostics))
        return;
    test->layer_name = node->text;
    builder_mix_text(builder, node->key);
    builder_mix_text(builder, node->text);
    bindings_add(&builder->content->bindings, &builder->content->arena, bind_layer, test, node->at);
}

static void read_test(const QueryReader *reader, const YamlNode *entry, const YamlNode *kind, SpotTest *test)
{
    test->kind = (SpotTestKind)(fields_find(QUERY_TEST_KINDS, kind->key) - KINDS);
    test->name = KINDS[test->kind].name;
    test->at = entry->at;
    read_purpose(reader->builder, entry, test);
    if (test->kind == TEST_EXPRESSION)
        test->subject.script = yaml_number(reader->builder, &reader->site, reader->task, kind);
    else if (test->kind == TEST_INFLUENCE)
        read_layer(reader->builder, kind, test);
    else
        queries_read_subject(reader, kind, test->kind == TEST_DISTANCE ? SUBJECT_RESERVED : SUBJECT_SELF,
                             &test->subject);
    if (test->kind == TEST_ANGLE && yaml_find(entry, "versus"))
        queries_read_subject(reader, yaml_find(entry, "versus"), SUBJECT_FACING, &test->versus);
}

/* Looking for reserved spots costs more than an angle, and less than the rest. */
static uint32_t cost_rank(const YamlNode *kind)
{
    uint32_t number = (uint32_t)(fields_find(QUERY_TEST_KINDS, kind->key) - KINDS);
    bool is_reserved = number == TEST_DISTANCE && kind->kind == NODE_SCALAR && strcmp(kind->text, "reserved") == 0;
    return is_reserved ? 2 * TEST_ANGLE + 1 : 2 * number;
}

static void share_out_weights(SpotTest *tests, uint32_t count)
{
    float total = 0.0f;
    for (uint32_t i = 0; i < count; i++)
        total += tests[i].weight;
    for (uint32_t i = 0; i < count && total > 0.0f; i++)
        tests[i].weight /= total;
}

void queries_read_tests(const QueryReader *reader, const YamlNode *list, SpotQuery *query)
{
    Diagnostics *diagnostics = reader->builder->diagnostics;
    if (!list || !yaml_expect(list, NODE_LIST, "tests", diagnostics))
        return;
    if (yaml_count(list) > MAX_SPOT_TESTS) {
        diagnostics_error(diagnostics, list->key_at, "a query may have %d tests; join some in an expression",
                          MAX_SPOT_TESTS);
        return;
    }

    /* They are put in order before they are read, since a subject that waits for the level must not move. */
    struct {
        const YamlNode *entry, *kind;
    } sorted[MAX_SPOT_TESTS];
    uint32_t count = 0;
    for (const YamlNode *entry = list->children; entry; entry = entry->next) {
        const YamlNode *kind = find_kind(entry, diagnostics);
        if (!kind)
            continue;
        uint32_t i = count++;
        for (; i > 0 && cost_rank(kind) < cost_rank(sorted[i - 1].kind); i--)
            sorted[i] = sorted[i - 1];
        sorted[i].entry = entry;
        sorted[i].kind = kind;
    }

    SpotTest *tests = arena_alloc(&reader->builder->content->arena, count, sizeof *tests);
    for (uint32_t i = 0; i < count; i++)
        read_test(reader, sorted[i].entry, sorted[i].kind, &tests[i]);
    share_out_weights(tests, count);
    query->tests = tests;
    query->test_count = count;
}

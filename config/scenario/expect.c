/* The `expect:` section. Much of this refuses checks that could never fail. */
#include "config/scenario/reader.h"

/* Times that are added up as floats may overshoot by this much. */
#define SLACK_S 0.001f

typedef struct {
    float within_s, not_before_s, from_s, until_s, for_s;
} Window;

static const Field WINDOW[] = {
    {"within", FIELD_DURATION, offsetof(Window, within_s), NULL, 0.001, MAX_SCENARIO_S,
     "the condition must hold at some tick within this time"},
    {"not_before", FIELD_DURATION, offsetof(Window, not_before_s), NULL, 0, MAX_SCENARIO_S,
     "with `within`: and at no tick before this time"},
    {"from", FIELD_DURATION, offsetof(Window, from_s), NULL, 0, MAX_SCENARIO_S,
     "nothing is checked until this time; `within`, `not_before` and `for` count from it"},
    {"for", FIELD_DURATION, offsetof(Window, for_s), NULL, 0.001, MAX_SCENARIO_S,
     "with `always` or `never`: for this long, and not to the end of the run"},
    {"until", FIELD_DURATION, offsetof(Window, until_s), NULL, 0.001, MAX_SCENARIO_S, "or up to this time"},
};
const Fields WINDOW_FIELDS = FIELDS_OF(WINDOW);

static const Field KEYS[] = {
    {"always", FIELD_TEXT, .help = "it must hold at every tick", .placeholder = "condition"},
    {"never", FIELD_TEXT, .help = "it must hold at no tick", .placeholder = "condition"},
    {"then", FIELD_TEXT, .help = "more expectations, each timed from when the one before it was met",
     .placeholder = "list"},
};
const Fields STAGE_KEYS = FIELDS_OF(KEYS);

static const char *const KIND_KEYS[] = {[STAGE_WITHIN] = "within", [STAGE_ALWAYS] = "always", [STAGE_NEVER] = "never"};

static bool read_kind(const ScenarioReader *reader, const YamlNode *node, Stage *stage)
{
    const YamlNode *found = NULL;
    for (StageKind kind = 0; kind < COUNT_OF(KIND_KEYS); kind++) {
        const YamlNode *entry = yaml_find(node, KIND_KEYS[kind]);
        if (entry && found)
            return diagnostics_error(reader->diagnostics, entry->key_at,
                                     "'%s' and '%s' are two expectations; give each its own '- ', or time this one "
                                     "with 'for'",
                                     found->key, entry->key);
        if (entry) {
            found = entry;
            stage->kind = kind;
        }
    }
    return found || diagnostics_error(reader->diagnostics, node->at,
                                      "this does not say when; add 'within: 5s', or put the condition under 'always' "
                                      "or 'never'");
}

static bool check_keys_suit_kind(const ScenarioReader *reader, const YamlNode *node, StageKind kind)
{
    static const struct {
        const char *key;
        bool is_for_within;
        const char *advice;
    } RULES[] = {
        {"not_before", true, "use 'from'"},
        {"for", false, "to check that it lasts, add 'then: {always: CONDITION, for: TIME}'"},
        {"until", false, "remove it"},
    };
    bool do_suit = true;
    for (size_t i = 0; i < COUNT_OF(RULES); i++) {
        const YamlNode *entry = yaml_find(node, RULES[i].key);
        if (entry && RULES[i].is_for_within != (kind == STAGE_WITHIN))
            do_suit = diagnostics_error(reader->diagnostics, entry->key_at, "'%s' does not go beside '%s'; %s",
                                        entry->key, KIND_KEYS[kind], RULES[i].advice);
    }
    for (uint32_t i = 0; kind != STAGE_WITHIN && i < CONDITION_KEYS.count; i++) {
        const YamlNode *entry = yaml_find(node, CONDITION_KEYS.items[i].name);
        if (entry)
            do_suit = diagnostics_error(reader->diagnostics, entry->key_at,
                                        "'%s' does not go beside '%s'; move it there, as in '%s: {%s: ...}'",
                                        entry->key, KIND_KEYS[kind], KIND_KEYS[kind], entry->key);
    }
    return do_suit;
}

static bool set_window(const ScenarioReader *reader, const Window *window, Stage *stage)
{
    Location at = stage->quote.at;
    float length_s = stage->kind == STAGE_WITHIN ? window->within_s : window->for_s;
    stage->opens_s = window->from_s;
    stage->earliest_s = window->from_s + window->not_before_s;
    stage->closes_s = window->until_s > 0.0f ? window->until_s : window->from_s + length_s;
    stage->is_open_ended = length_s == 0.0f && window->until_s == 0.0f;
    if (window->for_s > 0.0f && window->until_s > 0.0f)
        return diagnostics_error(reader->diagnostics, at, "'for' and 'until' both say when this ends; remove one");
    if (stage->closes_s < stage->earliest_s)
        return diagnostics_error(reader->diagnostics, at,
                                 "this window ends at %gs, before it begins at %gs; mend a time",
                                 (double)stage->closes_s, (double)stage->earliest_s);
    return true;
}

/* Whom it is about may be said beside `always` or `never`, or under it. */
static bool read_claim(const ScenarioReader *reader, const YamlNode *node, Stage *stage)
{
    const YamlNode *condition = stage->kind == STAGE_WITHIN ? node : yaml_find(node, KIND_KEYS[stage->kind]);
    const YamlNode *inner = condition != node ? subject_find(condition) : NULL;
    if (inner && subject_find(node))
        return diagnostics_error(reader->diagnostics, inner->key_at, "'%s' and '%s' both say whom; keep them together",
                                 subject_find(node)->key, inner->key);

    KeyNames known = {0};
    key_names_add_fields(&known, CONDITION_KEYS);
    key_names_add_fields(&known, SUBJECT_FIELDS);
    if (condition != node && condition->kind == NODE_MAPPING &&
        !yaml_read_fields(condition, "a condition", (Fields){0}, known.items, NULL, reader->diagnostics))
        return false;
    return subject_read(reader, inner ? condition : node, &stage->claim.subject) &&
           condition_read(reader, condition, &stage->claim);
}

/* The stage's subject starts as that of the stage before. */
static bool read_stage(const ScenarioReader *reader, const YamlNode *node, Stage *stage)
{
    KeyNames known = {0};
    key_names_add_fields(&known, SUBJECT_FIELDS);
    key_names_add_fields(&known, CONDITION_KEYS);
    key_names_add_fields(&known, STAGE_KEYS);
    Window window = {0};
    stage->quote = reader_quote(reader, node, "then");
    if (!yaml_read_fields(node, "an expectation", WINDOW_FIELDS, known.items, &window, reader->diagnostics) ||
        !read_kind(reader, node, stage) || !check_keys_suit_kind(reader, node, stage->kind))
        return false;
    bool has_window = set_window(reader, &window, stage);
    return read_claim(reader, node, stage) && has_window;
}

typedef ARRAY_OF(Stage) Stages;

/* Reads a stage, and those that follow it, whether its `then` is a list or holds a `then` of its own. */
static bool read_chain(const ScenarioReader *reader, const YamlNode *node, Stages *stages)
{
    Stage stage = {.claim.subject = stages->count > 0 ? stages->items[stages->count - 1].claim.subject
                                                      : (Subject){OF_EACH, cast_only_actors(reader->scenario)}};
    bool is_read = read_stage(reader, node, &stage);
    ARRAY_PUSH(stages, stage);

    const YamlNode *then = yaml_find(node, "then");
    if (!then || (!is_read && stage.claim.subject.group == NO_GROUP))
        return is_read;
    if (then->kind != NODE_LIST)
        return read_chain(reader, then, stages) && is_read;
    for (const YamlNode *item = then->children; item; item = item->next)
        is_read = read_chain(reader, item, stages) && is_read;
    return is_read;
}

static void check_times(const ScenarioReader *reader, const Expectation *expectation)
{
    float duration_s = reader->scenario->duration_s;
    float begins_s = 0.0f; /* at the soonest */
    for (uint32_t i = 0; i < expectation->stage_count; i++) {
        const Stage *stage = &expectation->stages[i];
        float needs_s = begins_s + (stage->is_open_ended ? stage->opens_s + 2.0f * SLACK_S : stage->closes_s);
        if (stage->is_open_ended && i + 1 < expectation->stage_count)
            diagnostics_error(reader->diagnostics, stage->quote.at,
                              "this lasts to the end of the run, so nothing can follow it; add 'for: 2s' or the like");
        else if (stage->is_open_ended && duration_s == 0.0f)
            diagnostics_error(reader->diagnostics, stage->quote.at,
                              "nothing says how long to check this; add 'for: 10s' to it, or 'duration: 10s' to the "
                              "scenario");
        else if (duration_s > 0.0f && needs_s > duration_s + SLACK_S)
            diagnostics_error(reader->diagnostics, stage->quote.at,
                              "this looks at %.4gs, but the run ends at %gs; shorten it, or raise 'duration'",
                              (double)needs_s, (double)duration_s);
        begins_s += stage->kind == STAGE_WITHIN ? stage->earliest_s : stage->closes_s;
    }
}

static uint32_t find_each_of(const ScenarioReader *reader, const Stages *stages)
{
    const Group *groups = reader->scenario->groups.items;
    uint32_t each_of = NO_GROUP;
    for (const Stage *stage = stages->items; stage < stages->items + stages->count; stage++) {
        uint32_t group = stage->claim.subject.group;
        if (stage->claim.subject.quantifier != OF_EACH || group == NO_GROUP || groups[group].size == 1)
            continue;
        if (each_of == NO_GROUP)
            each_of = group;
        else if (group != each_of)
            diagnostics_error(reader->diagnostics, stage->quote.at,
                              "this sequence already follows each of '%s'; write 'all' or 'any' for '%s'",
                              groups[each_of].name, groups[group].name);
    }
    return each_of;
}

void expectations_read(const ScenarioReader *reader, const YamlNode *section)
{
    if (!section || !yaml_expect(section, NODE_LIST, "expect", reader->diagnostics))
        return;
    for (const YamlNode *node = section->children; node; node = node->next) {
        Stages stages = {0};
        if (read_chain(reader, node, &stages)) {
            Expectation expectation = {arena_copy(reader->arena, stages.items, stages.count, sizeof(Stage)),
                                       stages.count, find_each_of(reader, &stages)};
            check_times(reader, &expectation);
            ARRAY_PUSH(&reader->scenario->expectations, expectation);
        }
        free(stages.items);
    }
}

/* Content that could be run, but not as its writer meant it, beside the nearest content that is right. */
#include "tests/unit/warned.h"

#define KEYS                                                                               \
    "constants: {NEVER: 99, ANGRY: 2}\n"                                                   \
    "blackboard: {n: {type: integer, external: true}, lit: {type: bool, external: true}, " \
    "job: {type: text, external: true}, foe: {type: entity, external: true}}\n"

enum { MAX_TEXT = 1024 };

typedef struct {
    const char *wrong, *words, *right;
} Slip;

static void expect_silence(const char *sections, const char *tree)
{
    DryRun *run = dry_run_create(sections, tree);
    EXPECT(run->diagnostics.lines.count == 0, "%s", run->diagnostics.lines.items[0]);
    dry_run_destroy(run);
}

TEST(a_value_that_a_function_cannot_take_or_give_is_reported)
{
    static const Slip SLIPS[] = {
        {"chance(25)", "a chance goes from 0 to 1", "chance(0.25)"},
        {"clamp(n, 10, 0) > 1", "low is above its high", "clamp(n, 0, 10) > 1"},
        {"door('gate') == 'shut'", "door is never 'shut'; use one of: open, closed, locked",
         "door('gate') == 'closed'"},
        {"'mised' != outcome", "did you mean 'missed'?", "'missed' != outcome"},
        {"detail == 'near'", "detail is never 'near'", "detail == 'full'"},
        {"hour > 2200", "hour is never above 24", "hour > NEVER"},
        {"hour == 12", "compare floor(hour)", "floor(hour) == 12"},
        {"light(here) > 50", "light is never above 1", "light(here) > 0.5"},
        {"visibility(foe) > 50", "visibility is never above 1", "visibility(foe) >= 1"},
        {"angle(foe) > 200", "angle is never above 180", "angle(foe) >= 180"},
        {"count_near('a') > 15", "count_near is never above 12", "count_near('a') >= 12"},
        {"n = 3", "this sets 'n', and does not test it", "n == 3"},
    };
    for (size_t i = 0; i < COUNT_OF(SLIPS); i++) {
        char tree[MAX_TEXT];
        snprintf(tree, sizeof tree, "<ScriptCondition code=\"%s\"/>", SLIPS[i].wrong);
        expect_complaint(KEYS, tree, SLIPS[i].words);
        snprintf(tree, sizeof tree, "<ScriptCondition code=\"%s\"/>", SLIPS[i].right);
        expect_silence(KEYS, tree);
    }
}

#define CONSIDERS(consideration) KEYS "utilities: {m: {options: {flee: {do: Stub, consider: " consideration "}}}}"

TEST(a_quantity_that_goes_above_1_needs_a_range_for_its_curve)
{
    expect_complaint(CONSIDERS("{input: health, invert: true}"), NULL, "health goes above 1");
    expect_complaint(CONSIDERS("{input: distance(foe)}"), NULL, "distance goes above 1");
    expect_silence(CONSIDERS("{input: health, to: 100, invert: true}"), NULL);
    expect_silence(CONSIDERS("{input: health / max_health, invert: true}"), NULL);
    expect_silence(CONSIDERS("{input: light(here)}"), NULL);
}

TEST(a_falling_line_needs_somewhere_to_fall_from)
{
    expect_complaint(CONSIDERS("{input: n, slope: -1}"), NULL, "always gives 0");
    expect_silence(CONSIDERS("{input: n, slope: -1, offset: 1}"), NULL);
}

#define SWITCH(ports) "<Switch2 " ports ">" STUB("a", "S") STUB("b", "S") STUB("c", "S") "</Switch2>"

TEST(a_switch_whose_case_cannot_match_is_reported)
{
    expect_warning(KEYS, SWITCH("variable='job' case_1='smith' case_2='cook'"), "never-runs", "write it as {key}");
    expect_warning(KEYS, SWITCH("variable='{lit}' case_1='true' case_2='0'"), "never-runs", "write 1 for true");
    expect_warning(KEYS, SWITCH("variable='{n}' case_1='1' case_2='ANGRY'"), "never-runs", "a constant in braces");
    expect_no_warning(KEYS, SWITCH("variable='{job}' case_1='smith' case_2='cook'"));
    expect_no_warning(KEYS, SWITCH("variable='{n}' case_1='1' case_2='{ANGRY}'"));
    expect_no_warning(KEYS, SWITCH("variable='smith' case_1='{job}' case_2='cook'"));
}

TEST(a_list_of_lines_is_a_choice_among_them)
{
    static const char *const WORLDS[] = {"machines: {m: {states: {one: {do: {Say: [Hi, Hello]}}}}}",
                                         "machines: {m: {states: {one: {do: {Say: {line: [Hi, Hello]}}}}}}"};
    for (size_t i = 0; i < COUNT_OF(WORLDS); i++) {
        DryRun *run = dry_run_create(WORLDS[i], NULL);
        ck_assert_uint_eq(run->content->lines.count, 2);
        ck_assert_str_eq(run->content->lines.items[0], "Hi");
        ck_assert_str_eq(run->content->lines.items[1], "Hello");
        dry_run_destroy(run);
    }
}

/* With NULL for the words, it must say nothing. */
static void expect_said_of_world(const char *world, const char *words)
{
    Bundle bundle = {0};
    bundle_add(&bundle, "w.yaml", bytes_of(world));
    Diagnostics diagnostics = {0};
    Content *content = content_load(&(ContentRequest){"w.yaml", "a.obj"}, &bundle, &diagnostics);
    EXPECT(diagnostics.lines.count == (words != NULL), "%u lines for %s", diagnostics.lines.count, world);
    ck_assert_ptr_nonnull(content);
    if (words)
        EXPECT_CONTAINS(diagnostics.lines.items[0], words);
    content_destroy(content);
    diagnostics_release(&diagnostics);
    bundle_release(&bundle);
}

#define FACTIONS(more) "factions: {guards: {enemies: player}" more "}\n"

TEST(an_archetype_that_cannot_be_as_it_was_meant_is_reported)
{
    static const Slip SLIPS[] = {
        {"archetypes: {a: {speed: {walk: 6}}}", "slower than it walks", "archetypes: {a: {speed: {walk: 6, run: 6}}}"},
        {"archetypes: {a: {regeneration: {rate: 1}}}", "has none to regain",
         "archetypes: {a: {health: 9, regeneration: {rate: 1}}}"},
        {FACTIONS("") "archetypes: {a: {faction: guards}, b: {faction: gaurds}}", "did you mean 'guards'?",
         FACTIONS(", gaurds: {}") "archetypes: {a: {faction: guards}, b: {faction: gaurds}}"},
    };
    for (size_t i = 0; i < COUNT_OF(SLIPS); i++) {
        expect_said_of_world(SLIPS[i].wrong, SLIPS[i].words);
        expect_said_of_world(SLIPS[i].right, NULL);
    }
}

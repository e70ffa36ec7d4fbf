/* The expression language. */
#include "tests/unit/dry_run.h"

#include "config/brain/source.h"

static void script_tree(char *tree, size_t capacity, const char *code)
{
    snprintf(tree, capacity, "<Script code=\"%s\"/>", code);
}

static DryRun *run_script(const char *sections, const char *code)
{
    char tree[2048];
    script_tree(tree, sizeof tree, code);
    DryRun *run = dry_run_create(sections, tree);
    dry_run_step(run);
    return run;
}

TEST(expressions_have_the_values_that_they_have_in_behaviortree_cpp)
{
    static const char *const CASES[][2] = {
        {"r := 1 + 2 * 3 - 4 / 8", "6.5"},
        {"r := 0xA + 1e3 + 2.5e-1", "1010.25"},
        {"r := 7 / 2", "3.5"},
        {"r := 1 / 0", "inf"},
        {"r := 1 | 2 == 3", "1"},
        {"r := 6 & 3 ^ 1", "3"},
        {"r := ~2.5", "-3"},
        {"r := 1 < 2 <= 2 != 5", "1"},
        {"r := 3 > 2 > 1", "1"},
        {"r := (3 > 2) > 1", "0"},
        {"r := 0 ? 1 : 0 ? 2 : 'c'", "'c'"},
        {"r := 0; 0 && (r = 1)", "1"},
        {"r := 0; 1 || (r = 1);", "1"},
        {"r := 0; 1 > 2 > (r = 1)", "0"},
        {"r := 1 == 1.00000001", "1"},
        {"r := 1 < 1.00000001", "1"},
        {"r := !-3", "0"},
        {"r := 'a' + 'b' .. 2", "'ab2'"},
        {"r := 'n' .. (1 + 1)", "'n2.000000'"},
        {"r := 1..'a'", "'1a'"},
        {"r := 'B' < 'a' && '2' == 2.0 && 'true' == 1", "1"},
        {"r := 'a'; r += 'b'; r += r", "'abab'"},
        {"r := 1; r = '41'; r += 1", "42"},
        {"r := a := 2; r *= a; r /= 4; r -= 3", "-2"},
        {"r := 9007199254740993; a := r; r = a", "9007199254740993"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        DryRun *run = run_script(NULL, CASES[i][0]);
        TextBuffer buffer;
        const char *value = dry_run_get(run, "r", &buffer);
        EXPECT(strcmp(run->trace, "S|") == 0 && strcmp(value, CASES[i][1]) == 0, "%s gave %s", CASES[i][0], value);
        dry_run_destroy(run);
    }
}

TEST(expressions_have_times_constants_facts_and_functions)
{
    static const char *const CASES[][2] = {
        {"r := 2s + 500ms + 1min", "62.5"},
        {"r := FAR * 2 + WAIT", "41.5"},
        {"r := NAME .. '!'", "'Zo\xC3\xAB!'"},
        {"sant\xC3\xA9 := 3; r := sant\xC3\xA9", "3"},
        {"r := clamp(7, 0, 5) + min(1, 2) + max(1, 2) + abs(-1)", "9"},
        {"r := mod(-1, 3) + floor(1.9) + round(1.5) + sqrt(9)", "8"},
        {"r := nobody", "nobody"},
        {"r := !nobody && !nowhere && point(1, 2, 3)", "1"},
        {"r := point(1, 2, 3.5)", "1;2;3.5"},
        {"r := time", "0"},
        {"time := 5; r := time", "5"},
        {"r := random(3, 4); r = r >= 3 && r < 4 && chance(1) && !chance(0)", "1"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        DryRun *run = run_script("constants: {FAR: 20, WAIT: 1500ms, NAME: Zo\xC3\xAB}", CASES[i][0]);
        TextBuffer buffer;
        const char *value = dry_run_get(run, "r", &buffer);
        EXPECT(strcmp(run->trace, "S|") == 0 && strcmp(value, CASES[i][1]) == 0, "%s gave %s", CASES[i][0], value);
        dry_run_destroy(run);
    }
}

TEST(a_run_time_error_fails_its_node_and_says_where)
{
    static const struct {
        const char *code;
        uint32_t column;
        const char *problem;
    } CASES[] = {
        {"a := 1; a = b", 27, "'b' has no value"},
        {"a = 1", 15, "'a' has no value"},
        {"i := 1; i = 0.5", 23, "keeps the type of its first value"},
        {"s := 'a'; s = 1", 25, "1 is not text"},
        {"a := 1 &lt; 2 &amp;&amp; '12abc' == 12", 48, "'12abc' is not a number"},
        {"a := 1.5 & 1", 24, "1.5 is not a whole number"},
        {"s := 'abcdefgh'; s += s; s += s; s += s; s += s; s += s", 64, "text may be 255 bytes long"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        DryRun *run = run_script(NULL, CASES[i].code);
        const Outbox *outbox = &run->rehearsal->outbox;
        ck_assert_str_eq(run->trace, "F|");
        ck_assert_uint_eq(outbox->stats.errors, 1);
        EXPECT_CONTAINS(outbox->faults[0].problem.text, CASES[i].problem);
        ck_assert_uint_eq(outbox->faults[0].at.line, 2);
        EXPECT(outbox->faults[0].at.column == CASES[i].column, "%s: column %u", CASES[i].code,
               outbox->faults[0].at.column);
        dry_run_destroy(run);
    }
}

TEST(only_a_fraction_is_advised_to_start_its_key_with_a_point)
{
    DryRun *fraction = run_script(NULL, "i := 1; i = 0.5"), *text = run_script(NULL, "i := 1; i = 'a'");
    EXPECT_CONTAINS(fraction->rehearsal->outbox.faults[0].problem.text, "start it with a point");
    ck_assert_str_eq(text->rehearsal->outbox.faults[0].problem.text,
                     "'i' keeps the type of its first value, and 'a' is not a number");
    dry_run_destroy(fraction);
    dry_run_destroy(text);
}

TEST(a_sum_with_a_key_of_unknown_type_is_not_called_a_number)
{
    DryRun *run = run_script(NULL, "a := 'far' == 'f' + unknown");
    for (uint32_t i = 0; i < run->diagnostics.lines.count; i++)
        EXPECT(!strstr(run->diagnostics.lines.items[i], "will fail"), "%s", run->diagnostics.lines.items[i]);
    dry_run_destroy(run);
}

TEST(a_script_that_cannot_work_is_reported_with_its_column)
{
    static const char *const CASES[][2] = {
        {"a := ", "t.xml:2:20: the expression ends too soon"},
        {"a := 1 b := 2", "t.xml:2:22: 'b' is out of place"},
        {"a < 1 && (b", "t.xml:2:26: the expression ends too soon; it needs ')'"},
        {"a := 1;\r\n  b := 5 % 2", "t.xml:3:10: '%' is not an operator; use mod(x, n)"},
        {"a and b", "'and' is not an operator; write &&"},
        {"not a", "'not' is not an operator"},
        {"a := .5", "needs a digit on each side"},
        {"a := 3m", "'3m' is not a number or a time"},
        {"a := 99999999999999999999", "is too large"},
        {"a := 'b", "has no closing quote"},
        {"a := \xE2\x80\x98x\xE2\x80\x99", "this is a curly quote"},
        {"{a} := 1", "name a key without braces"},
        {"1 = 2", "only a key can be given a value"},
        {"FAR = 2", "only a key can be given a value"},
        {"a := distanse(home)", "t.xml:2:20: there is no function 'distanse'; did you mean 'distance'?"},
        {"a := min(1)", "min cannot take 1 value; write min(a, b)"},
        {"a := distance(3)", "distance takes an entity or a position here, not a number"},
        {"a := nearest(player)", "nearest takes a name in quotes"},
        {"a := target < 2", "< cannot take an entity and a number"},
        {"target = 3", "'target' cannot be set: 3 is not an entity"},
        {"ammo = 0.5", "'ammo' cannot be set: 0.5 is not a whole number"},
        {"a := in_state('Scrip')", "did you mean 'Script'?"},
        {"a := 'x' * 2", "warning: * will fail here"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char tree[256];
        script_tree(tree, sizeof tree, CASES[i][0]);
        expect_complaint("constants: {FAR: 20}\nblackboard: {target: entity, ammo: integer}", tree, CASES[i][1]);
    }
}

TEST(endless_nesting_in_an_expression_is_refused)
{
    static const char *const PIECES[] = {"(", "-", "1+", "1?1:", "a:=", "abs("};
    for (size_t i = 0; i < COUNT_OF(PIECES); i++) {
        char tree[16000] = "<Script code='";
        for (int count = 0; count < 3000; count++)
            snprintf(tree + strlen(tree), sizeof tree - strlen(tree), "%s", PIECES[i]);
        snprintf(tree + strlen(tree), sizeof tree - strlen(tree), "1'/>");
        expect_complaint(NULL, tree, "nested over 128 deep");
    }
}

typedef struct {
    Random random;
    char text[8192];
} Writer;

static void write_one_of(Writer *writer, const char *const *words, size_t count)
{
    size_t used = strlen(writer->text);
    snprintf(writer->text + used, sizeof writer->text - used, "%s",
             words[random_below(&writer->random, (uint32_t)count)]);
}

static void write_text(Writer *writer, const char *text)
{
    write_one_of(writer, &text, 1);
}

static const char *const KEYS[] = {"i", "j", "x", "y"};

static void write_expression(Writer *writer, int depth)
{
    static const char *const LEAVES[] = {"i", "j", "x", "y",   "i",         "x",     "0",
                                         "1", "2", "3", "0.5", "1.0000001", "1e300", "'2'"};
    static const char *const SIGNS[] = {"+", "-", "*", "/", "&&", "&&", "||", "==", "!=", "< ", ">", "<=", ">=", "|"};
    static const char *const OPENINGS[] = {"(", "(", "(", "(", "-(", "!(", "abs(", "(j = "};
    if (depth == 0 || random_below(&writer->random, 4) == 0) {
        write_one_of(writer, LEAVES, COUNT_OF(LEAVES));
        return;
    }
    write_one_of(writer, OPENINGS, COUNT_OF(OPENINGS));
    write_expression(writer, depth - 1);
    bool is_choice = random_below(&writer->random, 5) == 0;
    if (is_choice) {
        write_text(writer, "?");
        write_expression(writer, depth - 1);
        write_text(writer, " : ");
    } else {
        write_one_of(writer, SIGNS, COUNT_OF(SIGNS));
    }
    write_expression(writer, depth - 1);
    write_text(writer, ")");
}

static void write_tree(Writer *writer)
{
    static const char *const ASSIGNMENTS[] = {" = ", " := ", " += ", " -= ", " *= ", " /= "};
    write_text(writer, "<Sequence><RunOnce>" SCRIPT("i := 1; j := 2; x := 0.5; y := 2.0") "</RunOnce>");
    for (int branch = 0; branch < 4; branch++) {
        write_text(writer, "<ForceSuccess><Sequence><ScriptCondition code=\"");
        write_expression(writer, 1 + branch / 2);
        write_text(writer, "\"/>" STUB("a", "S") "</Sequence></ForceSuccess><ForceSuccess><Script code=\"");
        for (int statement = 0; statement < 2; statement++) {
            write_one_of(writer, KEYS, COUNT_OF(KEYS));
            write_one_of(writer, ASSIGNMENTS, COUNT_OF(ASSIGNMENTS));
            write_expression(writer, 3);
            write_text(writer, ";");
        }
        write_text(writer, "\"/></ForceSuccess>");
    }
    write_text(writer, "</Sequence>");
}

/* Returns how many there were. */
static uint32_t remove_shortcuts(Task *task)
{
    uint32_t count = task->gate != NULL;
    task->gate = NULL;
    for (const ScriptUse *use = task->source->scripts; use; use = use->next) {
        count += use->script->formula != NULL;
        use->script->formula = NULL;
    }
    for (uint32_t i = 0; i < task->child_count; i++)
        count += remove_shortcuts(&task->children[i]);
    return count;
}

TEST(formulas_and_gates_do_exactly_what_the_plain_evaluator_does)
{
    uint32_t shortcuts = 0;
    for (uint64_t seed = 0; seed < 1500; seed++) {
        Writer writer = {{seed}};
        write_tree(&writer);
        DryRun *fast = dry_run_try(NULL, writer.text);
        DryRun *plain = dry_run_try(NULL, writer.text);
        shortcuts += plain->content ? remove_shortcuts((Task *)plain->program->root) : 0;
        for (int step = 0; fast->content && step < 6; step++) {
            dry_run_step(fast);
            dry_run_step(plain);
            EXPECT(strcmp(fast->trace, plain->trace) == 0 &&
                       memcmp(fast->memory, plain->memory, fast->program->events_offset) == 0 &&
                       fast->rehearsal->outbox.stats.errors == plain->rehearsal->outbox.stats.errors,
                   "seed %d differs at step %d", (int)seed, step);
        }
        dry_run_destroy(fast);
        dry_run_destroy(plain);
    }
    ck_assert_uint_gt(shortcuts, 5000);
}

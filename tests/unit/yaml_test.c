#include "config/suggest.h"
#include "config/yaml.h"
#include "tests/unit/test.h"
#include "world/core/slips.h"

typedef struct {
    char text[2048];
} Outcome;

static void add(Outcome *outcome, const char *text)
{
    size_t used = strlen(outcome->text);
    snprintf(outcome->text + used, sizeof outcome->text - used, "%s", text);
}

static void write_out(Outcome *outcome, const YamlNode *node)
{
    add(outcome, node->kind == NODE_SCALAR ? node->text : node->kind == NODE_LIST ? "[" : "{");
    for (const YamlNode *child = node->children; child; child = child->next) {
        if (node->kind == NODE_MAPPING) {
            add(outcome, child->key);
            add(outcome, "=");
        }
        write_out(outcome, child);
        add(outcome, child->next ? " " : "");
    }
    add(outcome, node->kind == NODE_SCALAR ? "" : node->kind == NODE_LIST ? "]" : "}");
}

/* The errors, a line each, or if there are none, the tree. */
static Outcome read_bytes(Bytes bytes)
{
    Outcome outcome = {0};
    Arena arena = {0};
    Diagnostics diagnostics = {0};
    const YamlNode *root = yaml_read("f", bytes, &arena, &diagnostics);
    for (uint32_t i = 0; i < diagnostics.lines.count; i++) {
        add(&outcome, i > 0 ? "\n" : "");
        add(&outcome, diagnostics.lines.items[i]);
    }
    if (diagnostics.error_count == 0)
        write_out(&outcome, root);
    diagnostics_release(&diagnostics);
    arena_release(&arena);
    return outcome;
}

static void expect_tree(const char *text, const char *tree)
{
    Outcome outcome = read_bytes(bytes_of(text));
    ck_assert_str_eq(outcome.text, tree);
}

static void expect_one_error(const char *text, const char *message)
{
    Outcome outcome = read_bytes(bytes_of(text));
    EXPECT_CONTAINS(outcome.text, message);
    EXPECT(!strchr(outcome.text, '\n'), "%s", outcome.text);
}

/* For text whose characters are all below 256. */
static Outcome read_as_utf16(const char *latin1, bool is_big_endian)
{
    uint8_t data[256] = {is_big_endian ? 0xFE : 0xFF, is_big_endian ? 0xFF : 0xFE};
    size_t size = 2;
    for (; *latin1; latin1++, size += 2)
        data[size + is_big_endian] = (uint8_t)*latin1;
    return read_bytes((Bytes){data, size});
}

TEST(a_file_means_the_same_however_an_editor_saves_it)
{
    expect_tree("\xEF\xBB\xBF# note\r\ncaf\xC3\xA9: 1 # more\r\nb: [x]\r\n", "{caf\xC3\xA9=1 b=[x]}");
    for (int is_big_endian = 0; is_big_endian < 2; is_big_endian++) {
        Outcome outcome = read_as_utf16("caf\xE9: 1\r\nb: [x]", is_big_endian);
        ck_assert_str_eq(outcome.text, "{caf\xC3\xA9=1 b=[x]}");
        outcome = read_as_utf16("a: 1\r\nb: @key", is_big_endian);
        EXPECT_CONTAINS(outcome.text, "f:2:4: YAML gives its own meaning to a value that starts with @");
    }
    expect_one_error("a: 1\ncaf\xE9: 2\n", "f:2:4: the byte 0xE9 is not UTF-8");
}

TEST(what_comes_along_with_pasted_text_is_named)
{
    expect_one_error("a:" NO_BREAK_SPACE "1\n\nb: 2", "f:1:3: this is a no-break space");
    expect_one_error("```yaml\na: 1\n```", "f:1:1: this line is a Markdown fence");
    EXPECT_CONTAINS(suggestion_advice(&(Suggestion){.unknown = NO_BREAK_SPACE "guard"}), "no-break space");
    EXPECT_CONTAINS(suggestion_advice(&(Suggestion){.unknown = "Zoe\xCC\x81"}), "accent is stored apart");
}

TEST(own_keys_win_over_merged_ones_and_earlier_sources_over_later)
{
    expect_tree("- &a {x: 1, y: 2}\n- {y: 3, <<: *a, z: 4}", "[{x=1 y=2} {x=1 y=3 z=4}]");
    expect_tree("- &a {x: 1}\n- &b {<<: *a, y: 2}\n- &c {x: 5, z: 6}\n- <<: [*b, *c]",
                "[{x=1} {x=1 y=2} {x=5 z=6} {x=1 y=2 z=6}]");
    expect_tree("{'<<': 1}", "{<<=1}");
    expect_one_error("{<<: base}", "f:1:6: '<<' copies keys from a mapping");
    expect_one_error("- &a {x: 1}\n- {<<: *a, <<: *a}", "f:2:12: '<<' is given twice; list both");
    expect_one_error("&a {<<: *a}", "no anchor '&a' is complete before this");
}

TEST(an_expression_that_trips_yaml_gets_one_error_that_says_to_quote_it)
{
    static const char *const CASES[] = {
        "when: !seen",
        "when: ! seen",
        "when: !seen && near",
        "when: !(a || b)",
        "{when: !seen, b: 1}",
        "{when: !seen}",
        "when: !!str 5",
        "when: !a [1]",
        "{when: distance(a, b) < 2, c: 1}",
        "[clamp(a, 0, 1) < 2, c]",
        "when: a ? b : c",
        "{when: a ? b : c}",
        "when: @alarm",
        "- @alarm",
        "when: &seen",
        "when: && b",
        "when: *seen",
        "when: * 2",
        "when: 'calm' == mood",
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        expect_one_error(CASES[i], "put all of it in double quotes");
        expect_one_error(CASES[i], "f:1:");
    }
    expect_tree("a: distance(a, b) < 2 && !c\nb: [\"f(\", g]\nc: \"!x\"", "{a=distance(a, b) < 2 && !c b=[f( g] c=!x}");
}

TEST(an_unclosed_bracket_is_traced_to_its_line)
{
    expect_one_error("a: {b: 1\nc: 2\nd: 3\n", "that starts on line 1");
}

TEST(aliases_count_towards_the_limits_of_depth_and_size)
{
    char deep[4096] = "- &a0 [x]\n";
    char wide[4096] = "- &a0 [x]\n";
    for (int i = 1; i < 70; i++) {
        snprintf(deep + strlen(deep), sizeof deep - strlen(deep), "- &a%d [*a%d]\n", i, i - 1);
        snprintf(wide + strlen(wide), sizeof wide - strlen(wide), "- &a%d [*a%d, *a%d]\n", i, i - 1, i - 1);
    }
    expect_one_error(deep, "f:64:9: this is nested over 64 deep with its alias written out");
    expect_one_error(wide, "f:19:9: a file may have 4096 anchors, and 1000000 values");
}

TEST(an_overlay_merges_mappings_and_replaces_the_rest)
{
    Arena arena = {0};
    Diagnostics diagnostics = {0};
    const YamlNode *base = yaml_read("f", bytes_of("{a: {x: 1, y: 2}, b: [1, 2], c: 3}"), &arena, &diagnostics);
    const YamlNode *over = yaml_read("g", bytes_of("{d: 4, b: [5], a: {y: 6}}"), &arena, &diagnostics);
    Outcome outcome = {0};
    write_out(&outcome, yaml_overlay(base, over, &arena));
    write_out(&outcome, base);
    ck_assert_str_eq(outcome.text, "{a={x=1 y=6} b=[5] c=3 d=4}{a={x=1 y=2} b=[1 2] c=3}");
    arena_release(&arena);
}

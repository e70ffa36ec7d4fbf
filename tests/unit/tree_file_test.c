/* Files of trees: includes, subtrees, the ways in which they are saved, and what is wrong with them. */
#include "tests/unit/dry_run.h"

#include "config/brain/brain.h"

typedef struct {
    const char *path, *text;
} File;

/* The label of the first leaf of a brain, or else the first complaint. */
static const char *load(const char *brain, const File *files, size_t count)
{
    static char outcome[1024];
    Bundle bundle = {0};
    Diagnostics diagnostics = {0};
    Content *content = content_create();
    for (size_t i = 0; i < count; i++)
        bundle_add(&bundle, files[i].path, bytes_of(files[i].text));

    const Program *program = brain_load(&(Loader){content, NULL, &bundle, &diagnostics}, &(Excerpt){brain, {brain}});
    const Task *leaf = program ? program->root : NULL;
    while (leaf && leaf->child_count > 0)
        leaf = leaf->children;
    snprintf(outcome, sizeof outcome, "%s", leaf ? task_label(leaf) : diagnostics.lines.items[0]);
    content_destroy(content);
    diagnostics_release(&diagnostics);
    bundle_release(&bundle);
    return outcome;
}

#define TREE_OF(id, node) "<BehaviorTree ID='" id "'>" node "</BehaviorTree>"

TEST(includes_are_relative_to_their_file_and_a_later_tree_replaces_an_earlier)
{
    static const File FILES[] = {
        {"g/main.xml", "<root main_tree_to_execute='M'>" TREE_OF("M", "<SubTree ID='A'/>")
                           TREE_OF("B", STUB("own", "S")) "<include path='./parts\\a.xml'/></root>"},
        {"g/parts/a.xml",
         "<root main_tree_to_execute='A'><include path='../b.xml'/>" TREE_OF("A", "<SubTree ID='B'/>") "</root>"},
        {"g/b.xml",
         "<root>" TREE_OF("B", STUB("included", "S")) TREE_OF("C", "<RunBrain brain='parts/a.xml'/>") "</root>"},
    };
    ck_assert_str_eq(load("g/main.xml", FILES, COUNT_OF(FILES)), "own");
    ck_assert_str_eq(load("g/parts/a.xml", FILES, COUNT_OF(FILES)), "included");
    ck_assert_str_eq(load("g/main.xml#C", FILES, COUNT_OF(FILES)), "included");
    EXPECT_CONTAINS(load("g/b.xml#D", FILES, COUNT_OF(FILES)), "there is no tree 'D'");
}

TEST(a_cycle_of_includes_is_refused_however_it_is_spelt)
{
    static const File FILES[] = {{"g/a.xml", "<root><include path='x/b.xml'/>" TREE_OF("A", "<Stub/>") "</root>"},
                                 {"g/x/b.xml", "<root>\n<include path='.././x/../a.xml'/></root>"}};
    EXPECT_CONTAINS(load("g/a.xml", FILES, COUNT_OF(FILES)), "g/x/b.xml:2:1: g/a.xml comes to include itself");
}

#define WITH(main, rest) "<root main_tree_to_execute='M'>\n" TREE_OF("M", main) "\n" rest "</root>"

TEST(a_bad_file_of_trees_is_refused_with_its_place_and_a_remedy)
{
    static const char *const CASES[][2] = {
        {WITH("<SubTree ID='Chace'/>", TREE_OF("Chase", "<Stub/>")),
         "t.xml:2:22: there is no tree 'Chace'; did you mean 'Chase'?"},
        {WITH("<SubTree ID='T'/>", TREE_OF("T", "<SubTree ID='M'/>")), "t.xml:3:22: 'M' comes to run itself"},
        {WITH("<RunBrain brain='t.xml'/>", ""), "'M' comes to run itself"},
        {WITH("<SubTree/>", ""), "a SubTree needs the ID of its tree"},
        {WITH("<Sequence><T name='a'/><SubTree ID='T' name='b'/><SubTree ID='T' name='b'/></Sequence>",
              TREE_OF("T", "<Stub/>")),
         "another SubTree called 'b'"},
        {WITH("<SubTree ID='T' _autoremap='yes'/>", TREE_OF("T", "<Stub/>")), "_autoremap must be true or false"},
        {WITH("<SubTree ID='T' n='{a + 1}'/>", TREE_OF("T", "<Stub/>")), "a SubTree's port takes a value or a {key}"},
        {WITH("<SubTree ID='T'/>",
              TREE_OF("T",
                      "<Stub/>") "<TreeNodesModel><SubTree ID='T'><input_port name='n'/></SubTree></TreeNodesModel>"),
         "'T' needs the port 'n'"},
        {WITH("<SubTree ID='T'/>", TREE_OF("T", CONDITION("alarm"))), "warning: 'alarm' here is a subtree's own key"},
        {WITH("<Sequence>" SCRIPT("ammo := 3") "<SubTree ID='T'/></Sequence>", TREE_OF("T", CONDITION("ammo"))),
         "warning: 'ammo' here is npcd's own"},
        {WITH("<SubTree ID='T' health='5'/>", TREE_OF("T", "<SubTree ID='U'/>") TREE_OF("U", CONDITION("health"))),
         "warning: 'health' here is npcd's own"},
        {WITH("<Stub/>", TREE_OF("Sequence", "<Stub/>")), "a tree cannot be called 'Sequence'"},
        {WITH("<Stub/>", TREE_OF("a b", "<Stub/>")), "the name of a tree cannot have ' ' in it"},
        {WITH("<Stub/>", "<include path='gone.xml'/>"), "t.xml:3:1: cannot read gone.xml"},
        {"<IfThenElse><Stub/></IfThenElse>", "IfThenElse needs 2 children and has 1"},
        {"<Switch2><Stub/><Stub/><Stub/><Stub/></Switch2>", "Switch2 takes 3 children and has 4"},
        {"<Parallel success_count='3'><Stub/></Parallel>", "count of 3 is more than its 1 children"},
        {"<WeightedFallback weights='1;2'><Stub/></WeightedFallback>", "give one for each"},
        {"<LoopInt queue='1;x' value='{i}'><Stub/></LoopInt>", "'x' is not a number"},
        {"<LoopInt queue='1' value='i'><Stub/></LoopInt>", "value must name a key; write it as {key}"},
        {"<Observe if='alarm = 1'><Stub/></Observe>", "compare with == instead"},
        {"<Raise event='{alarm}'/>", "Raise's event cannot come from a key"},
        {"<Sleep msec='{self}'/>", "Sleep's msec cannot be an entity"},
        {"<Stub results='RX'/>", "results must be the letters S, F and R"},
        {"<Stub\n  _skipif='1'/>", "t.xml:3:3: warning: _skipif is ignored; did you mean '_skipIf'?"},
        {"<Stub skipIf='1'/>", "did you mean '_skipIf'?"},
        {"<Sequence><Script code='a := 1 < 2 && 3'/><Stub results='X' bad='1'/></Sequence>",
         "t.xml:2:61: Stub has no port 'bad'"},
        {"<Sequence><Stub name='a/>\n  <Stub/></Sequence>", "t.xml:3:3: this is not XML"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_complaint("blackboard: {alarm: bool}", CASES[i][0], CASES[i][1]);
}

TEST(subtrees_that_multiply_without_end_are_refused)
{
    char file[8192] = "<root main_tree_to_execute='T0'>" TREE_OF("T40", "<Stub/>");
    for (int i = 0; i < 40; i++)
        snprintf(file + strlen(file), sizeof file - strlen(file), TREE_OF("T%d", "<Sequence><T%d/><T%d/></Sequence>"),
                 i, i + 1, i + 1);
    snprintf(file + strlen(file), sizeof file - strlen(file), "</root>");
    expect_complaint(NULL, file, "a brain may have 4096 nodes");
}

TEST(a_tree_reads_the_same_however_it_was_saved)
{
    static const char TEXT[] = "<root>\r\n<!-- it's < && \" -->\r\n<BehaviorTree><Stub name='\xC3\xA9' _skipIf='1 < "
                               "2\r\n&& 0' a='1'/></BehaviorTree></root>";
    enum { PLAIN, MARKED, LATIN_1, UTF16_LITTLE, UTF16_BIG, FORM_COUNT };
    static const char *const OPENINGS[] = {"", "\xEF\xBB\xBF", "<?xml version='1.0' encoding='ISO-8859-1'?>",
                                           "\xFF\xFE", "\xFE\xFF"};
    for (int form = 0; form < FORM_COUNT; form++) {
        uint8_t bytes[512] = {0};
        size_t size = strlen(OPENINGS[form]);
        memcpy(bytes, OPENINGS[form], size);
        for (const char *c = TEXT; *c; c++) {
            if (form >= LATIN_1 && *c == '\xC3')
                continue;
            bytes[size + (form == UTF16_BIG)] = form >= LATIN_1 && *c == '\xA9' ? 0xE9 : (uint8_t)*c;
            size += form >= UTF16_LITTLE ? 2 : 1;
        }

        Arena arena = {0};
        Diagnostics diagnostics = {0};
        const XmlElement *root = xml_read("t.xml", (Bytes){bytes, size}, &arena, &diagnostics);
        EXPECT(root, "form %d: %s", form, diagnostics.lines.items[0]);
        const XmlElement *stub = root->children->children;
        ck_assert_str_eq(xml_attribute(stub, "name"), "\xC3\xA9");
        ck_assert_str_eq(xml_attribute(stub, "_skipIf"), "1 < 2 && 0");
        ck_assert_uint_eq(xml_find(stub, "_skipIf")->at.column, 30);
        ck_assert_uint_eq(xml_find(stub, "a")->at.line, 4);
        ck_assert_uint_eq(xml_find(stub, "a")->at.column, 7);
        arena_release(&arena);
    }
}

static uint64_t fingerprint_of(const char *sections, const char *tree)
{
    DryRun *run = dry_run_create(sections, tree);
    uint64_t fingerprint = run->program->fingerprint;
    dry_run_destroy(run);
    return fingerprint;
}

TEST(a_brains_fingerprint_changes_with_its_meaning_and_not_with_its_layout_or_its_neighbours)
{
    static const char SECTIONS[] = "constants: {N: 1}\nblackboard: {a: integer}";
    static const char TREE[] = "<Sequence>" SCRIPT("a = N; b := a") "<Sleep msec='5'/></Sequence>";
    uint64_t original = fingerprint_of(SECTIONS, TREE);
    ck_assert(original == fingerprint_of("constants: {M: 2, N: 1}\nblackboard: {z: text, a: integer}", TREE));
    ck_assert(original == fingerprint_of(SECTIONS, "<Sequence>\n <!-- why -->" SCRIPT(
                                                       "a = N; b := a") "\n<Sleep msec=\"5\"/></Sequence>"));
    ck_assert(original != fingerprint_of("constants: {N: 2}\nblackboard: {a: integer}", TREE));
    ck_assert(original != fingerprint_of("constants: {N: 1}\nblackboard: {a: number}", TREE));
    ck_assert(original !=
              fingerprint_of(SECTIONS, "<Sequence>" SCRIPT("a = N; b := a") "<Sleep msec='6'/></Sequence>"));
}

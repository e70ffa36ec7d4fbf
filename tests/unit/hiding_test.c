/* What a later release adds gives way to a user's own of that name. Today's names stand in for those to come. */
#include "ai/catalog.h"
#include "ai/script/functions.h"
#include "config/level/patterns.h"
#include "config/level/place.h"
#include "config/lua/scripts.h"
#include "tests/unit/scripted.h"
#include "tests/unit/warned.h"

#define ONE_NPC(keys) "archetypes: {a: {" keys "}}\nspawns: [{archetype: a, at: [5, 0, 5], radius: 0}]\n"
#define COUNTER "blackboard: {n: number}\n" ONE_NPC("brain: tree.xml")
#define THEN_REST(nodes) TREE("<Sequence>" nodes "<Sleep msec='1h'/></Sequence>")
#define TREES(main, id, nodes)                                                          \
    "<root main_tree_to_execute='Main'><BehaviorTree ID='Main'>" main "</BehaviorTree>" \
    "<BehaviorTree ID='" id "'>" nodes "</BehaviorTree></root>"

static void expect_only_warning_of_hiding(const char *world, const char *lua, const char *tree)
{
    const char *complaints = scripted_complaints(world, lua, tree);
    EXPECT(strstr(complaints, "[hides-builtin]") && strchr(complaints, '\n')[1] == '\0', "%s gave: %s", lua,
           complaints);
}

static void expect_count(const char *world, const char *lua, const char *tree, double wanted)
{
    Scene *scene = scripted_create(world, lua, tree);
    scene_run(scene, 5);
    ck_assert_str_eq(scripted_faults(scene), "");
    EXPECT(scripted_number(scene, 0, "n") == wanted, "%s gave %g", lua, scripted_number(scene, 0, "n"));
    scene_destroy(scene);
}

/* The lint would miss the ports that it knows such a node by, and would take this `avoid` for the name of a layer. */
TEST(a_scripts_node_hides_any_of_npcds_own)
{
    for (uint32_t i = 0; catalog_at(i); i++) {
        if (catalog_origin(catalog_at(i)) == ORIGIN_STANDARD)
            continue;
        char lua[256], tree[256];
        snprintf(lua, sizeof lua,
                 "npcd.action('%s', {ports = {avoid = 'number'}, tick = function(me, node) me.n = node.avoid return "
                 "true end})",
                 catalog_at(i)->name);
        snprintf(tree, sizeof tree, THEN_REST("<%s avoid='7'/>"), catalog_at(i)->name);
        expect_only_warning_of_hiding(COUNTER "influence: {friends: {from: a}}", lua, tree);
        expect_count(COUNTER, lua, tree, 7);
    }
}

TEST(a_scripts_node_hides_one_in_yaml_and_gives_the_short_form_its_own_meaning)
{
    expect_count("blackboard: {n: number}\nmachines: {m: {states: {s: {do: {Wait: 7}}}}}\n" ONE_NPC("brain: m"),
                 "npcd.action('Wait', {ports = {tables = 'number'}, start = function(me, node) me.n = node.tables "
                 "return true end})",
                 NULL, 7);
}

TEST(a_consideration_hides_any_fact_or_function)
{
    for (uint32_t i = 0; function_at(i); i++) {
        const char *name = function_at(i)->name;
        char lua[256], tree[256];
        snprintf(lua, sizeof lua, "npcd.consideration('%s', {evaluate = function() return 7 end})", name);
        snprintf(tree, sizeof tree, THEN_REST("<Script code='n = %s' _while='%s'/>"), name, name);
        expect_only_warning_of_hiding(COUNTER, lua, tree);
        expect_count(COUNTER, lua, tree, 7);

        snprintf(lua, sizeof lua,
                 "npcd.consideration('%s', {takes = {'number'}, evaluate = function(_, x) return x + 1 end})", name);
        snprintf(tree, sizeof tree, THEN_REST("<Script code='n = %s(7)'/>"), name);
        expect_count(COUNTER, lua, tree, 8);
    }
}

TEST(what_is_hidden_is_not_listed_for_editors_or_scenarios)
{
    Scene *scene = scripted_create(COUNTER,
                                   "npcd.action('GoTo', {tick = type}) npcd.action('Hop', {tick = type})\n"
                                   "npcd.consideration('hour', {evaluate = type})",
                                   THEN_REST(""));
    uint32_t moves = 0, hops = 0, hours = 0;
    for (uint32_t i = 0; content_task_at(scene->content, i); i++) {
        const TaskType *type = content_task_at(scene->content, i);
        ck_assert_ptr_ne(type, catalog_find("GoTo"));
        moves += strcmp(type->name, "GoTo") == 0;
        hops += strcmp(type->name, "Hop") == 0;
    }
    for (uint32_t i = 0; content_function_at(scene->content, i); i++) {
        ck_assert_ptr_ne(content_function_at(scene->content, i), function_find("hour"));
        hours += strcmp(content_function_at(scene->content, i)->name, "hour") == 0;
    }
    EXPECT(moves == 1 && hops == 1 && hours == 1, "%u, %u, %u", moves, hops, hours);
    scene_destroy(scene);
}

TEST(the_warning_can_be_silenced)
{
    ck_assert_str_eq(scripted_complaints(COUNTER "silence: [hides-builtin]", "npcd.action('GoTo', {tick = type})",
                                         THEN_REST("<GoTo/>")),
                     "");
}

TEST(the_nodes_that_npcd_adds_to_a_brain_are_always_its_own)
{
    static const char LUA[] = "for _, name in ipairs({'RunBrain', 'ByDetail', 'Steer'}) do\n"
                              "npcd.action(name, {start = function(me) me.n = -1 return true end}) end";
    expect_count("blackboard: {n: number}\nmachines: {m: {states: {s: {do: inner}}}, inner: {states: {t: {enter: n = "
                 "7}}}}\n" ONE_NPC("brain: m, detail: {far_brain: inner}"),
                 LUA, NULL, 7);
    expect_count("blackboard: {n: number}\n" ONE_NPC("steering: [{separation: 2}]"), LUA, NULL, 0);
}

TEST(a_tree_that_is_used_as_a_tag_hides_a_node)
{
    static const char *const FILES[] = {TREES("<Despawn/>", "Despawn", STUB("mine", "S")),
                                        TREES("<Action ID='Despawn'/>", "Despawn", STUB("mine", "S"))};
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        expect_warning(NULL, FILES[i], "hides-builtin", "this runs the tree 'Despawn'");
        DryRun *run = dry_run_create(NULL, FILES[i]);
        dry_run_expect(run, "mineS S|");
        dry_run_destroy(run);
    }
}

TEST(a_tree_may_be_named_after_a_node_that_it_uses)
{
    static const char FILE_OF_TREES[] = TREES("<SubTree ID='Stub'/>", "Stub", STUB("npcds", "S"));
    expect_no_warning(NULL, FILE_OF_TREES);
    DryRun *run = dry_run_create(NULL, FILE_OF_TREES);
    dry_run_expect(run, "npcdsS S|");
    dry_run_destroy(run);
}

TEST(a_brain_hides_a_node)
{
    expect_count("blackboard: {n: number}\nmachines: {m: {states: {s: {do: Despawn}}}, Despawn: {states: {t: {enter: "
                 "n = 7}}}}\n" ONE_NPC("brain: m"),
                 "", NULL, 7);
}

TEST(a_key_or_a_constant_hides_a_fact_except_from_a_call)
{
    static const char TIMES[] = THEN_REST("<Script code='n = hour * 100 + floor(hour())'/>");
    expect_count(COUNTER "constants: {hour: 3}", "", TIMES, 308);
    expect_count("blackboard: {n: number, hour: {type: number, initial: 4}}\n" ONE_NPC("brain: tree.xml"), "", TIMES,
                 408);
    expect_count(COUNTER, "", THEN_REST("<Script code='hour := 5; n = hour * 100 + floor(hour())'/>"), 508);
}

TEST(in_lua_a_key_hides_a_field_and_a_global_hides_the_librarys)
{
    expect_count(
        "blackboard: {n: number, yaw: {type: number, initial: 400}, health: {type: number, initial: 30}}\n" ONE_NPC(
            "brain: tree.xml"),
        "utf8 = 1 function select() return 6 end\n"
        "npcd.action('Sum', {start = function(me) me.n = me.yaw + me.health + utf8 + select() return true end})",
        THEN_REST("<Sum/>"), 437);
}

#define RING_ROUND(subject) "queries: {q: {generator: ring, radius: 1, around: " subject "}}\n"

TEST(in_a_query_a_marker_or_an_archetype_hides_a_fact)
{
    static const struct {
        const char *world;
        double wanted_x;
    } CASES[] = {
        {COUNTER RING_ROUND("home"), 5},
        {COUNTER RING_ROUND("home") "markers: {home: [25, 0, 5]}", 25},
        {COUNTER RING_ROUND("{home}") "markers: {home: [25, 0, 5]}", 5},
        {COUNTER RING_ROUND("usable") "markers: {usable: [25, 0, 5]}", 25},
        {RING_ROUND("leader") "blackboard: {n: number}\narchetypes: {a: {brain: tree.xml}, leader: {}}\n"
                              "spawns: [{archetype: a, at: [5, 0, 5]}, {archetype: leader, at: [15, 0, 5]}]",
         15},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_count(CASES[i].world, "",
                     THEN_REST("<FindSpot query='q' spot='{found}'/><Script code='n = 5 * round(x_of(found) / 5)'/>"),
                     CASES[i].wanted_x);
}

TEST(what_cannot_be_hidden_is_refused)
{
    static const char *const CASES[][3] = {
        {"npcd.action('Sleep', {tick = type})", "", "BehaviorTree.CPP has a node of that name"},
        {"npcd.action('SequenceStar', {tick = type})", "", "BehaviorTree.CPP has a node of that name"},
        {"npcd.declare({events = {'npcd_spotted'}})", "", "kept for npcd's own; rename the event 'npcd_spotted'"},
        {"", "<Raise event='npcd_spotted'/>", "kept for npcd's own; rename the event 'npcd_spotted'"},
        {"", "<Play cue='NPCD_block'/>", "kept for npcd's own; rename the cue 'NPCD_block'"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char tree[256];
        snprintf(tree, sizeof tree, THEN_REST("%s"), CASES[i][1]);
        const char *complaints = scripted_complaints(COUNTER, CASES[i][0], tree);
        EXPECT_CONTAINS(complaints, CASES[i][2]);
    }
}

static bool is_reserved(const char *name)
{
    return strncmp(name, RESERVED_PREFIX, strlen(RESERVED_PREFIX)) == 0;
}

/* These numbers are those of the first release, and are never raised. See docs/contributing.md for what to do. */
TEST(the_lists_that_cannot_be_hidden_gain_only_reserved_names)
{
    uint32_t nodes = 0, keys = 0, actions = 0, events = 0, places = 0, properties = 0, words = 0;
    for (uint32_t i = 0; catalog_at(i); i++)
        nodes += catalog_origin(catalog_at(i)) == ORIGIN_STANDARD;
    for (uint32_t i = 0; i < SENSED_KEY_FIELDS.count; i++)
        keys += !is_reserved(SENSED_KEY_FIELDS.items[i].name);
    for (DeedKind kind = 0; kind < DEED_PLAY; kind++)
        actions += !is_reserved(DEED_NAMES[kind]);
    for (CueKind cue = 0; cue < CUE_KIND_COUNT; cue++)
        events += !is_reserved(CUE_EVENT_NAMES[cue]);
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        if (is_reserved(PLACE_KIND_NAMES[kind]))
            continue;
        places++;
        for (uint32_t i = 0; i < PLACE_SYNTAX[kind].fields.count; i++)
            properties += !is_reserved(PLACE_SYNTAX[kind].fields.items[i].name);
    }
    for (uint32_t i = 0; i < MESH_RULE_COUNT; i++)
        words += !is_reserved(MESH_RULES[i].word);
    ck_assert_uint_eq(nodes, 42);
    ck_assert_uint_eq(keys, 5);
    ck_assert_uint_eq(actions, 14);
    ck_assert_uint_eq(events, 4);
    ck_assert_uint_eq(places, 9);
    ck_assert_uint_eq(properties, 37);
    ck_assert_uint_eq(words, 3);
}

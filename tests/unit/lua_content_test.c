/* What is said of scripts, and of the brains that use them, as a world loads. */
#include "tests/unit/scripted.h"

#define WORLD \
    "blackboard: {mana: number, foe: entity, goal: position}\nitems: {coin: {}}\narchetypes: {a: {brain: tree.xml}}"
#define CAST                                                                                                      \
    "npcd.action('Cast', {ports = {power = {type = 'integer', max = 9}, at = {type = 'entity', optional = true}," \
    "hit = {type = 'entity', output = true}}, start = function() return true end})\n"                             \
    "npcd.consideration('danger', {takes = {'entity'}, evaluate = function() return 0 end})"

static void expect_only(const char *lua, const char *tree, const char *wanted)
{
    const char *said = scripted_complaints(WORLD, lua, tree ? tree : TREE("<AlwaysSuccess/>"));
    EXPECT_CONTAINS(said, wanted);
    EXPECT(strchr(said, '\n')[1] == '\0', "it said more: %s", said);
}

TEST(a_syntax_error_has_its_line_and_hides_what_follows_from_it)
{
    expect_only("\xEF\xBB\xBF-- a remark\r\n\r\nlocal x = = 1\r\n", TREE("<Cast/>"),
                "s.lua:3:1: unexpected symbol near '='");
    expect_only("local x = = 1", TREE("<Script code='mana = danger(self)'/>"), "s.lua:1:1: unexpected symbol");
    expect_only("\nlocal t = nil\nreturn t.x", NULL, "s.lua:3:1: attempt to index a nil value");
}

TEST(a_definition_is_checked)
{
    static const char *const CASES[][2] = {
        {"npcd.action('A', {tikc = type})", "s.lua:1:1: A: an action has no key 'tikc'; did you mean 'tick'?"},
        {"npcd.action('A', {})", "its tick must be a function"},
        {"npcd.action('cast', {tick = type})", "start with a capital"},
        {"npcd.action('Sleep', {tick = type})", "BehaviorTree.CPP has a node of that name"},
        {"npcd.action('A', {tick = type})\nnpcd.condition('A', {test = type})",
         "s.lua:2:1: A: it is defined already, at s.lua:1"},
        {"npcd.action('A', {tick = type, ports = {x = 'float'}})", "the type of the port 'x' must be bool, integer"},
        {"npcd.action('A', {tick = type, ports = {'x'}})", "the keys of ports must be names"},
        {"npcd.action('A', {tick = type, ports = {x = {type = 'integer', default = 0.5}}})",
         "the default of 'x' must be a whole"},
        {"npcd.action('A', {tick = type, ports = {x = 'text'}, memory = {x = 'text'}})",
         "both a port and in its memory"},
        {"npcd.action('A', {start = type, memory = {x = 'text'}})", "this has no tick"},
        {"npcd.action('A', {tick = type, watches = {'mama'}})", "did you mean 'mana'?"},
        {"npcd.condition('A', {test = type, ports = {x = {type = 'text', output = true}}})",
         "only an action has those"},
        {"npcd.consideration('mana', {evaluate = type})", "a key or a constant has that name"},
        {"npcd.on_command('x', type) npcd.on_command('x', type)", "it is defined already"},
        {"npcd.on_death('x', type)", "s.lua:1:1: bad argument #1 to 'on_death' (function expected"},
        {"npcd.declare({cue = {'x'}})", "did you mean 'cues'?"},
        {"npcd.time()", "npcd.time is only for brains and rules"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_only(CASES[i][0], NULL, CASES[i][1]);
}

TEST(brains_are_checked_against_scripts_as_against_npcds_own)
{
    ck_assert_str_eq(scripted_complaints(WORLD, CAST, TREE("<Cast power='3' hit='{foe}'/>")), "");
    expect_only(CAST, TREE("<Casts power='1'/>"), "did you mean 'Cast'?");
    expect_only(CAST, TREE("<Cast/>"), "Cast needs the port 'power'");
    expect_only(CAST, TREE("<Cast power='10'/>"), "Cast's power must be a whole number");
    expect_only(CAST, TREE("<Cast power='{self}'/>"), "Cast's power cannot be an entity");
    expect_only(CAST, TREE("<Cast power='1' at='{here}'/>"), "Cast's at cannot be a position");
    expect_only(CAST, TREE("<Cast power='1' at='wolf'/>"), "'wolf'");
    expect_only(CAST, TREE("<Cast power='1' hit='{mana}'/>"), "Cast's hit is an entity, and 'mana' holds a number");
    expect_only(CAST, TREE("<Script code='mana = dangr(self)'/>"), "did you mean 'danger'?");
    expect_only(CAST, TREE("<Script code='mana = danger(1)'/>"), "write danger(entity)");
}

TEST(names_that_are_written_out_are_checked)
{
    expect_only("npcd.on_join(function(p)\nnpcd.give('con', p) end)", NULL, "s.lua:2:1: ");
    expect_only("npcd.on_join(function(p) npcd.give('con', p) end)", NULL, "did you mean 'coin'?");
    ck_assert_str_eq(scripted_complaints(WORLD, "npcd.on_join(function(p) npcd.give('co' .. p.id, p) end)",
                                         TREE("<AlwaysSuccess/>")),
                     "");
}

TEST(warnings_know_what_scripts_read_write_and_raise)
{
    const char *tree = TREE("<Timeout msec='1s'><WaitForEvent event='bell' _skipIf='mana &gt; 1'/></Timeout>");
    ck_assert_str_eq(scripted_complaints(WORLD, "npcd.on_join(function(p) p.mana = 1 npcd.raise('bell') end)", tree),
                     "");
    expect_only("npcd.on_join(function(p) p.mana = 1 end)", tree, "[unraised-event]");
    expect_only("npcd.on_join(function() npcd.raise('bell') end)", tree, "[unwritten-key]");
    expect_only("npcd.on_join(function(p)\nreturn p.mana end)", NULL,
                "s.lua:2:1: warning: 'mana' is read, but nothing writes it");
    expect_only("npcd.on_event('bell', type)", NULL, "no brain raises the event 'bell'");
    expect_only("npcd.on_join(function() total = 1 end)", NULL, "setting the global 'total' will fail");
    expect_only("npcd.on_join(function() io.open('x') end)", NULL, "scripts cannot reach files [script-name]");
}

TEST(misspelt_keys_ports_and_functions_are_found_before_they_run)
{
    expect_only("npcd.on_join(function(p)\np.mama = 1 end)", NULL,
                "s.lua:2:1: warning: this will fail, as an entity has no 'mama'; did you mean 'mana'?");
    expect_only("npcd.on_join(function(p) return p:hass('coin') end)", NULL, "did you mean 'has'?");
    expect_only("npcd.on_join(function(p) npcd.damge(p, 1) end)", NULL, "npcd has no 'damge'; did you mean 'damage'?");
    expect_only("npcd.action('A', {memory = {left = 'integer'}, tick = function(_, node) return node.lefy end})", NULL,
                "A has no 'lefy'; did you mean 'left'?");
    ck_assert_str_eq(scripted_complaints(WORLD,
                                         "npcd.on_command('x', function(p, c) return p.position.x + c.amount + "
                                         "p:carried('coin'), function(other) return other.anything end end)",
                                         TREE("<AlwaysSuccess/>")),
                     "");
}

TEST(a_layer_cannot_call_a_script_since_any_thread_may_read_one)
{
    EXPECT_CONTAINS(scripted_complaints("influence: {heat: 'twice(1)'}",
                                        "npcd.consideration('twice', {takes = {'number'}, evaluate = type})", NULL),
                    "a layer can use only other layers, constants and maths");
}

TEST(scripts_share_code_and_read_constants)
{
    Bundle files = {0};
    bundle_add(&files, "main.lua",
               bytes_of("local dice = require('lib.dice') assert(dice == require('dice'))\n"
                        "npcd.every(0, function() npcd.world.n = dice.roll() end)"));
    bundle_add(&files, "lib/dice.lua", bytes_of("return {roll = function() return npcd.constants.SIDES end}"));
    char *field = scene_field(8);
    Scene *scene = scene_create_with(field,
                                     "scripts: [main.lua, lib/dice.lua]\nconstants: {SIDES: 6}\narchetypes: {a: {}}\n"
                                     "blackboard: {n: {type: integer, scope: world}}\nspawns: [{archetype: a}]",
                                     &files);
    scene_run(scene, 1);
    ck_assert_double_eq(scripted_number(scene, 0, "n"), 6);
    scene_destroy(scene);
    free(field);
    expect_only("require('s')", NULL, "itself requires this file");
}

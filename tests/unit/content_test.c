#include "tests/unit/test.h"

#define LEVEL "level: a.obj\n"
#define WITH_BRAIN LEVEL "archetypes: {npc: {brain: t.xml}}\n"
#define TREE(nodes) "<root>\n<BehaviorTree ID='T'>\n" nodes "\n</BehaviorTree>\n</root>\n"

typedef struct {
    Bundle bundle;
    Content *content;
    char messages[8192];
} Loaded;

static Loaded load_request(ContentRequest request, const char *world, const char *tree)
{
    Loaded loaded = {0};
    bundle_add(&loaded.bundle, "game/w.yaml", bytes_of(world));
    if (tree)
        bundle_add(&loaded.bundle, "game/t.xml", bytes_of(tree));
    Diagnostics diagnostics = {0};
    loaded.content = content_load(&request, &loaded.bundle, &diagnostics);
    for (uint32_t i = 0; i < diagnostics.lines.count; i++) {
        size_t used = strlen(loaded.messages);
        snprintf(loaded.messages + used, sizeof loaded.messages - used, "%s\n", diagnostics.lines.items[i]);
    }
    diagnostics_release(&diagnostics);
    return loaded;
}

static Loaded load(const char *world, const char *tree)
{
    return load_request((ContentRequest){.world_path = "game/w.yaml"}, world, tree);
}

static void unload(Loaded *loaded)
{
    content_destroy(loaded->content);
    bundle_release(&loaded->bundle);
}

static void expect_refused(const char *world, const char *tree, const char *message)
{
    Loaded loaded = load(world, tree);
    EXPECT_CONTAINS(loaded.messages, message);
    ck_assert_ptr_null(loaded.content);
    unload(&loaded);
}

TEST(a_world_file_gives_its_values_and_the_rest_are_defaults)
{
    Loaded loaded = load("\xEF\xBB\xBF# A game\r\n"
                         "level: {file: maps\\a.obj, up: z, agent_radius: 0.5}\r\n"
                         "settings: {tick_rate: '60', seed: 18446744073709551615}\r\n"
                         "archetypes:\r\n"
                         "  garde_fran\xC3\xA7\x61is: {speed: &fast {walk: 2.5}, brain: t.xml}\r\n"
                         "  player: {speed: *fast, radius: 0.3}\r\n"
                         "spawns:\r\n"
                         "  - {archetype: garde_fran\xC3\xA7\x61is, count: 7, at: [1, 2, -3.5]}",
                         TREE("<Wander/>"));
    ck_assert_str_eq(loaded.messages, "");
    const Content *content = loaded.content;
    ck_assert_str_eq(content->level.path, "game/maps/a.obj");
    ck_assert_int_eq(content->level.up, UP_Z);
    ck_assert_uint_eq(content->settings.tick_rate, 60);
    ck_assert_uint_eq(content->settings.seed, UINT64_MAX);
    ck_assert_uint_eq(content->settings.max_players, 1024);
    ck_assert_float_eq(content->bodies.items[PLAYER_ARCHETYPE].speed_m_s[GAIT_WALK], 2.5f);
    ck_assert_float_eq(content->bodies.items[1].speed_m_s[GAIT_RUN], 4.5f);
    ck_assert_float_eq(content->bodies.items[PLAYER_ARCHETYPE].radius_m, 0.3f);
    ck_assert(content->bodies.items[1].opens_doors && content->bodies.items[PLAYER_ARCHETYPE].opens_doors);
    ck_assert_uint_eq(content->npc_count, 7);
    ck_assert_float_eq(content->npc_spawns.items[0].centre.z, -3.5f);
    unload(&loaded);
}

TEST(overrides_win_over_the_file_and_later_ones_over_earlier)
{
    const Override overrides[] = {
        {fields_find(SETTINGS_FIELDS, "tick_rate"), "20"},
        {fields_find(LEVEL_FIELDS, "scale"), "2"},
        {fields_find(SETTINGS_FIELDS, "tick_rate"), "50"},
    };
    ContentRequest request = {"game/w.yaml", "other.map", NULL, overrides, COUNT_OF(overrides)};
    Loaded loaded = load_request(request, LEVEL "settings: {tick_rate: 60, seed: 4}", NULL);
    ck_assert_uint_eq(loaded.content->settings.tick_rate, 50);
    ck_assert_uint_eq(loaded.content->settings.seed, 4);
    ck_assert_float_eq(loaded.content->level.scale, 2.0f);
    ck_assert_str_eq(loaded.content->level.path, "other.map");
    unload(&loaded);
}

TEST(the_built_in_worlds_load_without_a_warning)
{
    static const char *const WORLDS[] = {DEMO_WORLD, CROWD_WORLD};
    for (size_t i = 0; i < COUNT_OF(WORLDS); i++) {
        Loaded loaded = load_request((ContentRequest){.world_path = WORLDS[i]}, "", NULL);
        ck_assert_str_eq(loaded.messages, "");
        ck_assert_uint_ge(loaded.content->npc_count, 100);
        unload(&loaded);
    }
}

TEST(a_bad_world_file_is_refused_with_its_place_and_a_remedy)
{
    static const struct {
        const char *world, *message;
    } CASES[] = {
        {"", "game/w.yaml: the file is empty"},
        {"- a\n", "w.yaml:1:1: a world must be a mapping"},
        {"level: [a", "w.yaml:2:1: this is not YAML"},
        {"level:\n\tfile: a.obj\n", "indent with spaces"},
        {"level: \xFF\n", "save it as UTF-8"},
        {LEVEL "---\n" LEVEL, "w.yaml:2:1: a second document starts here"},
        {LEVEL LEVEL, "w.yaml:2:1: 'level' is given twice; remove this or the one on line 1"},
        {"level: &a [*a]", "no anchor '&a' is complete before this"},
        {"spawns: []\n", "the world names no level"},
        {"level: {up: z}\n", "the world names no level"},
        {"level: {file: a.obj, up: x}\n", "w.yaml:1:26: up must be y or z, not 'x'"},
        {LEVEL "spwans: []\n", "w.yaml:2:1: a world has no key 'spwans'; did you mean 'spawns'?"},
        {LEVEL "settings: {tick_rate: 0}\n", "w.yaml:2:23: tick_rate must be a whole number from 10 to 240, not '0'"},
        {LEVEL "settings: {seed: -1}\n", "seed must be a whole number"},
        {LEVEL "settings: {threads: [1]}\n", "threads must be a single value"},
        {LEVEL "settings: {threads: }\n", "threads must be a whole number"},
        {LEVEL "archetypes: {a: {speed: {walk:1.4}}}\n", "put a space after the colon"},
        {LEVEL "archetypes: {a: {speed.walk: 9}}\n", "has no key 'speed.walk'"},
        {LEVEL "archetypes: {a: {brain: null}}\nsettings: ~", "brain must not be empty"},
        {LEVEL "archetypes: [a]\n", "archetypes must be a mapping"},
        {LEVEL "archetypes: {a: {speed: 2}}\n", "speed must be a mapping"},
        {LEVEL "archetypes: {a: {speed: {wlak: 2}}}\n", "speed has no key 'wlak'; did you mean 'walk'?"},
        {LEVEL "archetypes:\n  a:\n    radius: 0,3\n", "write decimals with a point"},
        {LEVEL "archetypes: {a: {colour: red}}\n", "use one of: extends, brain, size, radius, speed, footsteps"},
        {LEVEL "archetypes: {a: {costs: {mud: 0.5}}}\n", "w.yaml:2:31: the cost of mud must be a number from 1 to"},
        {LEVEL "archetypes: {a: {costs: [mud]}}\n", "costs must be a mapping"},
        {LEVEL "archetypes: {a: {steering: {blend: weight}}}\n", "steering needs a list of behaviours"},
        {LEVEL "archetypes: {a: {steering: [{cohesoin: 3}]}}\n",
         "w.yaml:2:30: this entry names no behaviour; did you mean 'cohesion'?"},
        {LEVEL "archetypes: {a: {steering: [{seek: a, flee: a}]}}\n", "'seek' and 'flee' are two behaviours"},
        {LEVEL "archetypes: {a: {steering: [{cohesion: 3, range: 2}]}}\n", "cohesion has no key 'range'"},
        {LEVEL "archetypes: {a: {steering: [{seek: [1, 2]}]}}\n", "seek must be a point"},
        {LEVEL "archetypes: {a: {steering: [seek]}}\n", "a behaviour must be a mapping"},
        {LEVEL "archetypes: {player: {steering: [{cohesion: 3}]}}\n", "players bring their own brains"},
        {LEVEL "archetypes: {a: {brain: gone.xml}}\n", "w.yaml:2:25: cannot read game/gone.xml"},
        {LEVEL "archetypes: {player: {brain: t.xml}}\n", "players bring their own brains"},
        {LEVEL "archetypes: {\"a\\nb\": {}}\n", "archetype names are one line"},
        {LEVEL "archetypes: {guard: {}}\nspawns: [{archetype: gaurd}]",
         "w.yaml:3:22: there is no archetype 'gaurd'; did"},
        {LEVEL "spawns: [{count: 2}]\n", "a spawn needs 'archetype'"},
        {LEVEL "spawns: [{archetype: player, at: [1, 2]}]\n", "at must be a point; write it as [x, y, z]"},
        {LEVEL "spawns: [{archetype: player, radius: 2}]\n", "a radius needs a centre"},
        {LEVEL "spawns: [{archetype: player, count: 2}]\n", "players appear as they join"},
        {LEVEL "archetypes: {a: }\nspawns: [{archetype: a, count: 1000000}, {archetype: a}]", "over 1000000 NPCs"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_refused(CASES[i].world, NULL, CASES[i].message);
}

TEST(a_bad_tree_is_refused_with_its_place_and_a_remedy)
{
    static const struct {
        const char *tree, *message;
    } CASES[] = {
        {"", "t.xml: the file is empty"},
        {TREE("<Sequence>"), "t.xml:4:3: this is not XML: mismatched tag"},
        {"<!DOCTYPE a [<!ENTITY b 'c'>]><root/>", "a tree cannot have a DOCTYPE"},
        {"<Sequence/>", "the top element is <Sequence>"},
        {"<root/>", "the file has no tree"},
        {"<root main_tree_to_execute='Mian'><BehaviorTree ID='Main'/></root>", "did you mean 'Main'?"},
        {"<root><BehaviorTree ID='A'/><BehaviorTree ID='B'/></root>", "name one in main_tree_to_execute"},
        {TREE("<Wander/><Wander/>"), "t.xml:2:1: a BehaviorTree holds one node, not 2"},
        {TREE("  <Sequense/>"), "t.xml:3:3: npcd has no node 'Sequense'; did you mean 'Sequence'?"},
        {TREE("<Sequence><Wander/>\nWait max='2s'/></Sequence>"), "t.xml:4:1: this text is not a node"},
        {TREE("<Sequence/>"), "Sequence has no child"},
        {TREE("<Inverter><Wander/><Wander/></Inverter>"), "Inverter takes one child and has 2"},
        {TREE("<Wander><Wander/></Wander>"), "Wander cannot have children"},
        {TREE("<Wander giat='run'/>"), "Wander has no port 'giat'; did you mean 'gait'?"},
        {TREE("<Wander gait='fly'/>"), "Wander's gait must be walk, run or crouch, not 'fly'"},
        {TREE("<Wander min_distance='30'/>"), "min_distance is more than max_distance"},
        {TREE("<Wait min='2s' max='1s'/>"), "min is longer than max"},
        {TREE("<Wait/>"), "Wait needs a port; add 'min'"},
        {TREE("<GoTo/>"), "GoTo needs the port 'goal'"},
        {TREE("<GoTo goal='1,2,3'/>"), "must be a point, x;y;z"},
        {TREE("<Follow target='1;2'/>"), "Follow's target must be a point, x;y;z"},
        {TREE("<Steer/>"), "w.yaml:2:27: this brain has a Steer node, but 'npc' has no steering"},
        {TREE("<DropObstacle ahead='2' radius='1'/>"), "give either a size, or a radius and a height"},
        {TREE("<DropObstacle ahead='2' size='1;-1;1'/>"), "make each side above 0"},
        {TREE("<DropObstacle size='1;1;1'/>"), "DropObstacle's place is not clear"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_refused(WITH_BRAIN, CASES[i].tree, CASES[i].message);
}

TEST(content_knows_whether_any_tree_drops_obstacles)
{
    Loaded loaded = load(WITH_BRAIN, TREE("<Inverter><DropObstacle ahead='2' size='1;1;1'/></Inverter>"));
    ck_assert(loaded.content->drops_obstacles);
    unload(&loaded);
    loaded = load(WITH_BRAIN, TREE("<Inverter><Wander/></Inverter>"));
    ck_assert(!loaded.content->drops_obstacles);
    unload(&loaded);
}

TEST(all_errors_are_reported_at_once)
{
    Loaded loaded = load(WITH_BRAIN "settings: {sed: 1, threads: x}\n", TREE("<Sequence><A/><B/></Sequence>"));
    int lines = 0;
    for (const char *c = loaded.messages; *c; c++)
        lines += *c == '\n';
    ck_assert_int_eq(lines, 4);
    unload(&loaded);
}

static char *repeated(const char *before, const char *piece, size_t times)
{
    size_t capacity = strlen(before) + strlen(piece) * times + 1;
    char *text = memory_alloc(capacity, 1);
    size_t used = (size_t)snprintf(text, capacity, "%s", before);
    for (size_t i = 0; i < times; i++)
        used += (size_t)snprintf(text + used, capacity - used, "%s", piece);
    return text;
}

TEST(endless_nesting_and_alias_bombs_are_refused)
{
    char *brackets = repeated("level: ", "[", 100000);
    expect_refused(brackets, NULL, "nested over 64 deep");
    char *tags = repeated("<root><BehaviorTree>", "<Inverter>", 100000);
    expect_refused(WITH_BRAIN, tags, "nested over 256 deep");
    char *bomb = repeated("- &a [1, 1]\n", "- &a [*a, *a, *a, *a]\n", 30);
    expect_refused(bomb, NULL, "with its aliases written out");
    free(brackets);
    free(tags);
    free(bomb);
}

TEST(a_spawn_off_the_mesh_is_refused_with_the_nearest_place)
{
    Loaded loaded = load(LEVEL "spawns: [{archetype: player, at: [10, 9, 10]}]", NULL);
    Level *baked = scene_bake(SCENE_TWO_FLOORS, 0.4f);

    Diagnostics diagnostics = {0};
    ck_assert_ptr_null(sim_create(loaded.content, baked, &diagnostics));
    EXPECT_CONTAINS(diagnostics.lines.items[0],
                    "w.yaml:2:34: nobody can stand here; the nearest place is [10.0, 3.0, 10.0]");
    diagnostics_release(&diagnostics);
    scene_free_level(baked);
    unload(&loaded);
}

TEST(a_message_rate_that_honest_players_would_exceed_is_an_error)
{
    expect_refused("level: a.obj\nsettings: {tick_rate: 60, max_message_rate: 89}", NULL,
                   "2:45: a max_message_rate of 89 would kick honest players");
}

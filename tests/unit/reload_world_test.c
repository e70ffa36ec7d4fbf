/* What a reload does to bodies, places and spawns, and what clients see of it. */
#include "tests/unit/edit.h"

#include "tests/unit/drill.h"
#include "tests/unit/wire.h"
#include "world/crowd/planner.h"

static EntityId id_at(const Scene *scene, uint32_t slot)
{
    return entities_id(&scene->sim->world->entities, slot);
}

static bool exists(const Scene *scene, EntityId id)
{
    return entities_exists(&scene->sim->world->entities, id);
}

static const char *archetype_at(const Scene *scene, uint32_t slot)
{
    return scene->content->archetypes.items[scene->sim->world->entities.archetype[slot]];
}

static uint32_t npc_count(const Scene *scene)
{
    return world_population(scene->sim->world, ENTITY_NPC);
}

static void remove_npc(Scene *scene, uint32_t slot)
{
    sim_apply(scene->sim, &(Input){.kind = INPUT_REMOVE, .entity = id_at(scene, slot)});
}

TEST(reloading_the_same_files_changes_no_state_then_or_later)
{
    static const char WORLD[] = "settings: {path_budget: 120, tile_budget: 1}\n"
                                "doors: {gate: {at: [16, 0, 16], size: [0.2, 2.5, 2], closes_after: 1s}}\n"
                                "areas: {bog: {at: [32, 0, 32], size: [30, 1, 4]}}\n"
                                "archetypes: {rat: {brain: tree.xml, costs: {bog: 3}},\n"
                                "             sheep: {steering: [{cohesion: 30}, {separation: 2}]}}\n"
                                "spawns: [{archetype: rat, count: 40, respawn: 1s}, {archetype: sheep, count: 9}]";
    static const char BRAIN[] = TREE("<Sequence><ForceSuccess><Timeout msec='3000'>"
                                     "<Wander min_distance='4' max_distance='90'/>"
                                     "</Timeout></ForceSuccess>"
                                     "<DropObstacle radius='0.5' height='2' ahead='2' lasts='2s'/>"
                                     "<Wait max='1s'/></Sequence>");
    char *town = scene_town(96);
    Scene *scenes[] = {scene_create(town, WORLD, BRAIN), scene_create(town, WORLD, BRAIN)};
    uint32_t amid_searches = 0;
    uint32_t amid_baking = 0;
    for (uint32_t tick = 0; tick < 240; tick++) {
        for (size_t i = 0; i < COUNT_OF(scenes); i++) {
            if (tick % 50 == 20)
                remove_npc(scenes[i], tick / 10);
            if (tick == 30)
                stage_join(scenes[i]);
            scene_run(scenes[i], 1);
        }
        if (tick % 3 == 0) {
            SwapCounts counts = edit_apply(scenes[0], WORLD, BRAIN);
            EXPECT(counts.restarted + counts.added + counts.removed == 0, "someone was disturbed at tick %u", tick);
            amid_searches += planner_stats(scenes[0]->sim->world->planner).waiting > 0;
            amid_baking += !obstacles_are_settled(&scenes[0]->sim->world->obstacles);
        }
        EXPECT(sim_hash(scenes[0]->sim) == sim_hash(scenes[1]->sim), "they differ at tick %u", tick);
    }
    ck_assert_uint_gt(amid_searches, 5);
    ck_assert_uint_gt(amid_baking, 0);
    scene_destroy(scenes[0]);
    scene_destroy(scenes[1]);
    free(town);
}

TEST(entities_keep_ids_places_and_moves_when_archetypes_and_spawns_are_reordered)
{
    Scene *scene = stage_field(40,
                               "archetypes: {cat: , dog: , rat: }\n"
                               "spawns: [{archetype: cat}, {archetype: dog, at: [5, 0, 5]}, {archetype: rat}]",
                               NULL);
    uint32_t avatar = stage_join(scene);
    drill_send(scene, 1, 35, 0, 5);
    scene_run(scene, 30);
    EntityId ids[] = {id_at(scene, 0), id_at(scene, 1), id_at(scene, 2), id_at(scene, avatar)};
    Vec3 place = stage_position(scene, 1);

    SwapCounts counts = edit_apply(scene,
                                   "archetypes: {rat: , owl: , elk: , dog: }\n"
                                   "spawns: [{archetype: rat}, {archetype: dog, at: [5, 0, 5]}]",
                                   NULL);
    ck_assert(counts.kept == 2 && counts.removed == 1 && counts.added == 0);
    ck_assert(!exists(scene, ids[0]) && exists(scene, ids[1]) && exists(scene, ids[2]) && exists(scene, ids[3]));
    ck_assert_str_eq(archetype_at(scene, 1), "dog");
    ck_assert_str_eq(archetype_at(scene, 2), "rat");
    ck_assert_float_eq(stage_distance(scene, 1, place), 0.0f);
    ck_assert_int_eq(drill_finish_move(scene, 1, 30), MOVE_ARRIVED);
    scene_destroy(scene);
}

#define DOG(keys) "archetypes: {dog: {" keys "}}\nspawns: [{archetype: dog, at: [5, 0, 3]}]\n"

TEST(a_new_speed_applies_to_moves_under_way)
{
    Scene *scene = stage_field(60, "archetypes: {dog: }\nspawns: [{archetype: dog, at: [5, 0, 3]}]", NULL);
    uint32_t avatar = stage_join(scene);
    stage_steer(scene, 0, 1);
    drill_send(scene, 0, 55, 0, 3);
    scene_run(scene, 30);
    edit_apply(scene,
               "archetypes: {dog: {speed: {walk: 3}}, player: {speed: {walk: 0.5}}}\n"
               "spawns: [{archetype: dog, at: [5, 0, 3]}]",
               NULL);
    scene_run(scene, 30);
    ck_assert_float_eq_tol(stage_speed(scene, 0), 3.0f, 0.05f);
    ck_assert_float_eq_tol(stage_speed(scene, avatar), 0.5f, 0.05f);
    scene_destroy(scene);
}

/* Two rooms, joined only by a gap 2 m wide at x = 10, z = 3. */
static const char ROOMS[] = "@@@@@@@@@@@@@@@@@@@@@\n"
                            "@.........@.........@\n"
                            "@...................@\n"
                            "@...................@\n"
                            "@.........@.........@\n"
                            "@.........@.........@\n"
                            "@.........@.........@\n"
                            "@@@@@@@@@@@@@@@@@@@@@\n";

#define GATE(keys) "doors: {gate: {at: [10.5, 0, 3], size: [0.2, 2.5, 2], " keys "}}\n"

TEST(one_who_loses_a_key_on_the_way_to_a_door_is_turned_back)
{
    static const char *const EDITS[] = {GATE("state: locked, keys: [watch]") DOG("faction: guild"),
                                        GATE("state: locked, keys: [guild]") DOG("faction: watch")};
    for (size_t i = 0; i < COUNT_OF(EDITS); i++) {
        Scene *scene = stage_map(ROOMS, GATE("state: locked, keys: [watch]") DOG("faction: watch"), NULL);
        drill_send(scene, 0, 15, 0, 3);
        scene_run(scene, 10);
        ck_assert_int_eq(scene->sim->world->movers.status[0], MOVE_RUNNING);
        edit_apply(scene, EDITS[i], NULL);
        ck_assert_int_eq(drill_finish_move(scene, 0, 1), MOVE_UNREACHABLE);
        scene_destroy(scene);
    }
}

TEST(a_door_stays_as_play_left_it_unless_its_state_is_edited)
{
    Scene *scene = stage_map(ROOMS, GATE("state: closed") DOG(""), NULL);
    doors_set(scene->sim->world, 0, DOOR_OPEN);
    edit_apply(scene, GATE("state: closed, closes_after: 2s") DOG(""), NULL);
    ck_assert_int_eq(doors_state(&scene->sim->world->doors, 0), DOOR_OPEN);
    edit_apply(scene, GATE("state: locked") DOG(""), NULL);
    ck_assert_int_eq(doors_state(&scene->sim->world->doors, 0), DOOR_LOCKED);
    scene_destroy(scene);
}

#define BOG "areas: {bog: {at: [20, 0, 3], size: [8, 1, 8]}}\n"

TEST(a_new_cost_changes_the_route_under_way)
{
    Scene *scene = stage_field(40, BOG DOG(""), NULL);
    drill_send(scene, 0, 35, 0, 3);
    scene_run(scene, 10);
    edit_apply(scene, BOG DOG("costs: {bog: 50}"), NULL);
    while (stage_position(scene, 0).x < 20.0f && world_tick(scene->sim->world) < 900)
        scene_run(scene, 1);
    ck_assert_float_gt(stage_position(scene, 0).z, 6.5f);
    scene_destroy(scene);
}

#define SIZES "level: {sizes: {ogre: {radius: 1.2}}}\n"

TEST(a_new_size_moves_it_to_that_navmesh_and_starts_its_brain_afresh)
{
    static const char CROSS[] = ONCE("<GoTo goal='15;0;3'/>");
    Scene *scene = stage_map(ROOMS, SIZES DOG("brain: tree.xml"), CROSS);
    scene_run(scene, 30);
    ck_assert_uint_eq(edit_apply(scene, SIZES DOG("brain: tree.xml, size: ogre"), CROSS).restarted, 1);
    const World *world = scene->sim->world;
    ck_assert(nav_poly_contains(world->meshes[1], world->entities.poly[0], vec3_ground(stage_position(scene, 0))));
    stage_await(scene, "unreachable", 1);
    scene_destroy(scene);
}

#define TURRET(keys, at) "archetypes: {turret: {" keys "}}\nspawns: [{archetype: turret, name: t, at: " at "}]"

TEST(a_turret_follows_its_spawn_and_comes_down_when_it_can_walk)
{
    Scene *scene = stage_field(20, TURRET("stationary: true", "[5, 6, 5]"), NULL);
    edit_apply(scene, TURRET("stationary: true", "[9, 6, 9]"), NULL);
    ck_assert_float_eq(stage_distance(scene, 0, (Vec3){9, 6, 9}), 0.0f);

    ck_assert_uint_eq(edit_apply(scene, TURRET("", "[2, 0, 2]"), NULL).removed, 0);
    ck_assert_float_lt(stage_distance(scene, 0, (Vec3){9, 0, 9}), 0.5f);
    scene_destroy(scene);
}

TEST(a_moved_marker_is_where_the_next_move_goes)
{
    static const char VISIT[] = TREE("<GoTo goal='well'/>");
    Scene *scene = stage_field(20, "markers: {well: [8, 0, 3]}\n" DOG("brain: tree.xml"), VISIT);
    scene_run(scene, 10);
    edit_apply(scene, "markers: {post: [1, 0, 1], well: [8, 0, 12]}\n" DOG("brain: tree.xml"), VISIT);
    scene_run(scene, 400);
    ck_assert_float_lt(stage_distance(scene, 0, (Vec3){8, 0, 12}), 1.0f);
    scene_destroy(scene);
}

#define BEAT "beat: {points: [[5, 0, 3], [15, 0, 3], [15, 0, 9], [10, 0, 12], [5, 0, 9]]}"
#define DECOY "decoy: {points: [[30, 0, 30], [35, 0, 30]]}"

TEST(a_patrol_starts_afresh_only_when_routes_are_edited_or_renumbered)
{
    static const char LAP[] = ONCE("<Patrol route='beat' laps='1'/>");
    static const struct {
        const char *world;
        uint32_t restarted;
    } EDITS[] = {
        {"routes: {" DECOY ", " BEAT ", new: {points: [[1, 0, 1], [2, 0, 2]]}}\n" DOG("brain: tree.xml"), 0},
        {"routes: {" BEAT "}\n" DOG("brain: tree.xml"), 1},
        {"routes: {" BEAT ", " DECOY "}\n" DOG("brain: tree.xml"), 1},
        {"routes: {" DECOY ", beat: {points: [[5, 0, 3], [9, 0, 3]]}}\n" DOG("brain: tree.xml"), 1},
    };
    for (size_t i = 0; i < COUNT_OF(EDITS); i++) {
        Scene *scene = stage_field(40, "routes: {" DECOY ", " BEAT "}\n" DOG("brain: tree.xml"), LAP);
        scene_run(scene, 450);
        ck_assert_uint_eq(edit_apply(scene, EDITS[i].world, LAP).restarted, EDITS[i].restarted);
        stage_await(scene, "arrived", 40);
        ck_assert_float_lt(stage_position(scene, 0).x, 20.0f);
        ck_assert_uint_eq(edit_apply(scene, "routes: {" BEAT "}\n" DOG("brain: tree.xml"), LAP).restarted, 0);
        scene_destroy(scene);
    }
}

TEST(a_world_that_had_no_room_for_obstacles_gains_it)
{
    Scene *scene = stage_map(ROOMS, DOG("brain: tree.xml"), TREE("<Wander/>"));
    scene_run(scene, 10);
    edit_apply(scene, DOG("brain: tree.xml"),
               ONCE("<DropObstacle size='2;2;4' at='10.5;0;3'/><Sleep msec='500'/><GoTo goal='15;0;3'/>"));
    stage_await(scene, "unreachable", 2);
    ck_assert_uint_eq(scene->sim->published.fixtures[NPCD_OBSTACLES].count, 1);

    /* The obstacle outlasts the tree that dropped it. */
    edit_apply(scene, DOG("brain: tree.xml"), ONCE("<Sleep name='again' msec='100'/><GoTo goal='15;0;3'/>"));
    stage_await(scene, "again", 1);
    stage_await(scene, "unreachable", 1);
    scene_destroy(scene);
}

#define RATS(spawns) "settings: {max_players: 1}\narchetypes: {rat: }\nspawns: [" spawns "]"

TEST(a_count_adds_npcs_beyond_the_first_capacity_and_removes_the_last)
{
    Scene *scene = stage_field(60, RATS("{archetype: rat, count: 3}"), NULL);
    EntityId first = id_at(scene, 0);
    EntityId third = id_at(scene, 2);
    ck_assert_uint_eq(edit_apply(scene, RATS("{archetype: rat, count: 700}"), NULL).added, 697);
    stage_join(scene);
    drill_send(scene, 699, 30, 0, 30);
    scene_run(scene, 10);
    ck_assert_uint_eq(scene->sim->published.npc_count, 700);
    ck_assert(exists(scene, third));

    ck_assert_uint_eq(edit_apply(scene, RATS("{archetype: rat, count: 2}"), NULL).removed, 698);
    scene_run(scene, 10);
    ck_assert(exists(scene, first) && !exists(scene, third));
    ck_assert(scene->sim->published.npc_count == 2 && scene->sim->published.player_count == 1);
    scene_destroy(scene);
}

TEST(a_spawn_is_known_by_its_name_or_else_by_where_it_is)
{
    Scene *scene = stage_field(40,
                               RATS("{archetype: rat, at: [5, 0, 5], name: nest}, {archetype: rat, at: [9, 0, 9]},"
                                    "{archetype: rat, count: 2}"),
                               NULL);
    EntityId ids[] = {id_at(scene, 0), id_at(scene, 1), id_at(scene, 3)};
    SwapCounts counts = edit_apply(scene,
                                   RATS("{archetype: rat}, {archetype: rat, count: 2}, {archetype: rat, at: [5, 0, 5]},"
                                        "{archetype: rat, at: [30, 0, 30], name: nest}"),
                                   NULL);
    ck_assert(exists(scene, ids[0]) && !exists(scene, ids[1]) && exists(scene, ids[2]));
    ck_assert(counts.kept == 3 && counts.added == 2 && counts.removed == 1);
    ck_assert(entity_id_equal(scene->sim->spawner.seats.holder[4], ids[0]));
    scene_destroy(scene);
}

TEST(the_dead_stay_dead_and_a_new_wait_applies_to_those_who_are_waiting)
{
    Scene *scene = stage_field(20, RATS("{archetype: rat, count: 2, respawn: 1h}"), NULL);
    remove_npc(scene, 0);
    scene_run(scene, 30);
    edit_apply(scene, RATS("{archetype: rat, count: 2, respawn: 2s}"), NULL);
    scene_run(scene, 30);
    ck_assert_uint_eq(npc_count(scene), 1);
    scene_run(scene, 1);
    ck_assert_uint_eq(npc_count(scene), 2);
    scene_destroy(scene);
}

static void expect_true_names(const Scene *scene, const NpcdSession *session)
{
    uint32_t count;
    const NpcdEntity *entities = npcd_session_entities(session, &count);
    for (const NpcdEntity *entity = entities; entity < entities + count; entity++) {
        const char *shown = npcd_session_name(session, NPCD_ARCHETYPE_NAMES, entity->archetype);
        EXPECT(!exists(scene, (EntityId){entity->slot, entity->generation}) ||
                   strcmp(shown, archetype_at(scene, entity->slot)) == 0,
               "a %s is shown as '%s'", archetype_at(scene, entity->slot), shown);
    }
}

TEST(a_client_on_a_bad_link_never_sees_a_wrong_name_and_converges)
{
    Wire *wire = wire_create(scene_field(24),
                             "settings: {max_players: 1}\narchetypes: {cat: , dog: }\n"
                             "spawns: [{archetype: cat, count: 20}, {archetype: dog, count: 20}]",
                             1);
    NpcdSession *session = wire_join(wire, 0, NPCD_MAX_UNRELIABLE_BYTES);
    wire->loss = 0.2f;
    wire->max_delay_ticks = 4;
    wire_run(wire, 30);

    edit_apply(wire->scene,
               "settings: {max_players: 1}\narchetypes: {dog: , owl: {brain: tree.xml}}\n"
               "spawns: [{archetype: owl, count: 200}, {archetype: dog, count: 20}]",
               TREE("<Sleep name='roost' msec='999000'/>"));
    net_reload(wire->net, wire->scene->content);
    for (int tick = 0; tick < 90; tick++) {
        wire_run(wire, 1);
        expect_true_names(wire->scene, session);
    }

    uint32_t count;
    const NpcdEntity *entities = npcd_session_entities(session, &count);
    ck_assert_uint_eq(count, 221);
    ck_assert_str_eq(npcd_session_name(session, NPCD_STATE_NAMES, entities[count - 1].state), "roost");
    NpcdSessionStats stats = *npcd_session_stats(session);
    ck_assert(stats.checks_made > 30 && stats.desyncs == 0 && stats.malformed == 0);
    wire_destroy(wire);
}

TEST(a_full_dictionary_reuses_only_the_numbers_of_names_that_have_gone)
{
    static char texts[MAX_NAMES + 1][8];
    Names names = {0};
    for (int i = 0; i <= MAX_NAMES; i++)
        snprintf(texts[i], sizeof texts[i], "%d", i);
    for (int i = 0; i < MAX_NAMES; i++)
        ARRAY_PUSH(&names, texts[i]);
    Dictionary dictionary = {0};
    dictionary_update(&dictionary, names.items, names.count);

    names.items[7] = names.items[0];
    names.items[0] = texts[MAX_NAMES];
    dictionary_update(&dictionary, names.items, names.count);
    ck_assert(dictionary.numbers[0] == 7 && dictionary.numbers[7] == 0 && dictionary.names.count == MAX_NAMES);
    ck_assert_str_eq(dictionary.names.items[7], texts[MAX_NAMES]);
    dictionary_release(&dictionary);
    free(names.items);
}

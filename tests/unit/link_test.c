#include "tests/unit/drill.h"

#include "tests/unit/wire.h"

#define PAD(x0, x1, y) \
    "v " #x0 " " #y " 0\nv " #x0 " " #y " 10\nv " #x1 " " #y " 10\nv " #x1 " " #y " 0\nf -4 -3 -2 -1\n"

/* Platforms that touch nowhere: the start; one three tiles away, with three floors over it; and a ledge and a pit. */
static const char PADS[] = PAD(0, 10, 0) PAD(80, 90, 0) PAD(80, 90, 3) PAD(80, 90, 6) PAD(80, 90, 9) PAD(92, 102, 5)
    PAD(105, 115, 5) PAD(116, 126, 9);

static const char WORLD[] = "links:\n"
                            "  gate: {kind: teleport, from: [8, 0, 5], to: [82, 0, 5]}\n"
                            "  lift: {kind: lift, from: [88, 0, 5], to: [88, 9, 5], duration: 3s}\n"
                            "  edge: {kind: drop, from: [89, 9, 2], to: [93, 5, 2]}\n"
                            "  gap: {kind: jump, from: [101, 5, 5], to: [106, 5, 5]}\n"
                            "  rungs: {kind: ladder, from: [114, 5, 5], to: [117, 9, 5]}\n"
                            "  nowhere: {kind: jump, from: [5, 0, 5], to: [50, 0, 5]}\n"
                            "obstacles:\n"
                            "  a: {at: [3, 0, 8], radius: 0.5, height: 1, present: false}\n"
                            "  b: {at: [85, 0, 8], size: [1, 11, 1], present: false}\n"
                            "  c: {at: [110, 5, 8], size: [30, 6, 1], present: false}\n"
                            "  plug: {at: [106, 5, 5], size: [1, 2, 1], present: false}\n"
                            "settings: {view_distance: 200}\n"
                            "archetypes: {npc: }\n"
                            "spawns: [{archetype: npc, at: [2, 0, 2]}, {archetype: player, at: [2, 0, 5]}]\n";

enum { PLUG = 3 };

/* Runs the move to its end, and lists the kinds of link that the client saw, as digits. */
static void watch_move(Wire *wire, const NpcdSession *session, char seen[16], bool rebuilds_tiles)
{
    World *world = wire->scene->sim->world;
    uint32_t last = NPCD_ON_FOOT;
    memset(seen, 0, 16);
    for (uint32_t tick = 0; world->movers.status[0] == MOVE_RUNNING; tick++) {
        EXPECT(tick < 3000, "it never ends");
        for (uint16_t i = 0; rebuilds_tiles && i < PLUG; i++)
            obstacles_set_named(world, i, tick / 20 % 2);
        wire_run(wire, 1);

        uint32_t count;
        const NpcdEntity *npc = npcd_session_entities(session, &count);
        float drawn[3];
        npcd_session_position(session, npc, 0.0f, drawn);
        EXPECT(vec3_distance((Vec3){drawn[0], drawn[1], drawn[2]}, stage_position(wire->scene, 0)) < 0.06f,
               "drawn wrongly");
        if (npc->link != last && npc->link != NPCD_ON_FOOT)
            seen[strlen(seen)] = (char)('0' + npc->link);
        last = npc->link;
    }
}

static void cross_every_link(bool rebuilds_tiles)
{
    Wire *wire = wire_create(strdup(PADS), WORLD, 1);
    NpcdSession *session = wire_join(wire, 0, 1372);
    wire_run(wire, 2);
    char seen[16];
    drill_send(wire->scene, 0, 122, 9, 3);
    watch_move(wire, session, seen, rebuilds_tiles);
    ck_assert_str_eq(seen, "54312");
    ck_assert_float_lt(vec3_distance(stage_position(wire->scene, 0), (Vec3){122, 9, 3}), 0.31f);

    drill_send(wire->scene, 0, 95, 5, 5);
    watch_move(wire, session, seen, rebuilds_tiles);
    ck_assert_str_eq(seen, "21");
    drill_send(wire->scene, 0, 2, 0, 2);
    ck_assert_int_eq(drill_finish_move(wire->scene, 0, 0.2f), MOVE_UNREACHABLE);
    ck_assert_uint_eq(npcd_session_stats(session)->desyncs, 0);
    wire_destroy(wire);
}

TEST(a_teleporter_a_lift_a_drop_a_jump_and_a_ladder_are_crossed_and_seen_but_the_drop_not_climbed)
{
    cross_every_link(false);
}

TEST(links_survive_their_tiles_being_rebuilt_even_in_mid_crossing)
{
    cross_every_link(true);
}

TEST(a_link_dies_while_its_end_is_buried)
{
    Scene *scene = drill_create(strdup(PADS), WORLD);
    World *world = scene->sim->world;
    drill_send(scene, 0, 122, 9, 3);
    scene_run(scene, 10);
    obstacles_set_named(world, PLUG, true);
    ck_assert_int_eq(drill_finish_move(scene, 0, 1.0f), MOVE_UNREACHABLE);
    obstacles_set_named(world, PLUG, false);
    drill_settle(scene);
    drill_send(scene, 0, 122, 9, 3);
    ck_assert_int_eq(drill_finish_move(scene, 0, 60.0f), MOVE_ARRIVED);
    scene_destroy(scene);
}

TEST(a_new_order_in_a_lift_waits_for_the_ride_to_end)
{
    Scene *scene = drill_create(strdup(PADS), WORLD);
    drill_send(scene, 0, 82, 9, 2);
    while (stage_position(scene, 0).y < 2.0f)
        scene_run(scene, 1);
    drill_send(scene, 0, 82, 0, 2);
    float highest = 0.0f;
    while (scene->sim->world->movers.status[0] == MOVE_RUNNING) {
        scene_run(scene, 1);
        highest = max_f32(highest, stage_position(scene, 0).y);
    }
    ck_assert_float_gt(highest, 8.8f);
    ck_assert_float_lt(vec3_distance(stage_position(scene, 0), (Vec3){82, 0, 2}), 0.31f);
    scene_destroy(scene);
}

TEST(a_teleporter_that_lies_the_wrong_way_is_taken_when_it_is_quicker)
{
    Scene *scene =
        drill_create(scene_field(120), "links: {gate: {kind: teleport, from: [5, 0, 5], to: [115, 0, 115]}}\n"
                                       "archetypes: {npc: }\nspawns: [{archetype: npc}]");
    ck_assert_float_eq_tol(drill_route_m(scene, 0, (Vec3){25, 0, 5}, (Vec3){115, 0, 105}), 30.0f, 0.01f);
    ck_assert_float_eq_tol(drill_route_m(scene, 0, (Vec3){50, 0, 60}, (Vec3){70, 0, 60}), 20.0f, 0.01f);
    scene_destroy(scene);
}

TEST(a_follower_goes_up_a_tall_ladder_after_its_target)
{
    Scene *scene = scene_create(PAD(0, 20, 0) PAD(20, 40, 8),
                                "links: {rungs: {kind: ladder, from: [18, 0, 5], to: [21, 8, 5]}}\n"
                                "archetypes: {leader: , dog: {brain: tree.xml}}\n"
                                "spawns: [{archetype: dog, at: [8, 0, 5]}, {archetype: leader, at: [10, 0, 5]}]",
                                ONCE("<Follow name='heel' target='leader' keep_following='true'/>"));
    drill_send(scene, 1, 35, 8, 5);
    scene_run(scene, 35 * YARD_TICK_RATE);
    ck_assert_str_eq(stage_state(scene, 0), "heel");
    ck_assert_float_lt(stage_distance(scene, 0, (Vec3){35, 8, 5}), 2.5f);
    scene_destroy(scene);
}

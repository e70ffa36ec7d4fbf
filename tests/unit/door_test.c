#include "tests/unit/drill.h"

#include "tests/unit/wire.h"

/* Two rooms, joined by a door at z = 3 and by a gap at z = 13. A closet opens off the right-hand room. */
static char *rooms(void)
{
    return scene_map("@@@@@@@@@@@@@@@@@@@@@@@@@\n"
                     "@.........@........@....@\n"
                     "@.......................@\n"
                     "@.......................@\n"
                     "@.........@........@....@\n"
                     "@.........@........@@@@@@\n"
                     "@.........@.............@\n"
                     "@.........@.............@\n"
                     "@.........@.............@\n"
                     "@.........@.............@\n"
                     "@.........@.............@\n"
                     "@.........@.............@\n"
                     "@.......................@\n"
                     "@.......................@\n"
                     "@@@@@@@@@@@@@@@@@@@@@@@@@\n");
}

#define DOORS(gate, closet)                                                      \
    "doors:\n"                                                                   \
    "  gate: {at: [10.5, 0, 3], size: [0.2, 2.5, 2], keys: [watch], " gate "}\n" \
    "  closet: {at: [19.5, 0, 3], size: [0.2, 2.5, 2], " closet "}\n"            \
    "archetypes: {guard: {faction: watch}, thief: {faction: guild}, dog: {opens_doors: false}}\n"
#define ONE_OF_EACH                                                                                               \
    "spawns: [{archetype: guard, at: [5, 0, 3]}, {archetype: thief, at: [3, 0, 3]}, {archetype: dog, at: [3, 0, " \
    "6]}]\n"

enum { GATE, CLOSET };
enum { GUARD, THIEF, DOG };

static DoorState state_of(const Scene *scene, uint16_t door)
{
    return doors_state(&scene->sim->world->doors, door);
}

static float way_across_m(const Scene *scene, uint32_t slot)
{
    return drill_route_m(scene, slot, (Vec3){5, 0, 3}, (Vec3){15, 0, 3});
}

TEST(who_may_plan_through_a_door_depends_on_its_state_their_faction_and_their_hands)
{
    Scene *scene = drill_create(rooms(), DOORS("state: open", "") ONE_OF_EACH);
    static const struct {
        DoorState state;
        bool is_direct[3];
    } CASES[] = {
        {DOOR_OPEN, {true, true, true}}, {DOOR_CLOSED, {true, true, false}}, {DOOR_LOCKED, {true, false, false}}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        doors_set(scene->sim->world, GATE, CASES[i].state);
        for (uint32_t slot = 0; slot < 3; slot++)
            ck_assert_float_eq_tol(way_across_m(scene, slot), (CASES[i].is_direct[slot] ? 10.0f : 21.9f), 0.5f);
    }
    scene_destroy(scene);
}

TEST(a_key_holder_opens_a_locked_door_on_the_way_and_it_locks_again_behind_them)
{
    Scene *scene = drill_create(rooms(), DOORS("state: locked, closes_after: 500ms", "") ONE_OF_EACH);
    drill_send(scene, GUARD, 15, 0, 3);
    scene_run(scene, 60);
    ck_assert_int_eq(state_of(scene, GATE), DOOR_LOCKED);
    while (stage_position(scene, GUARD).x < 11.0f)
        scene_run(scene, 1);
    ck_assert_int_eq(state_of(scene, GATE), DOOR_OPEN);
    ck_assert_int_eq(drill_finish_move(scene, GUARD, 3.0f), MOVE_ARRIVED);
    ck_assert_int_eq(state_of(scene, GATE), DOOR_LOCKED);
    ck_assert_int_eq(state_of(scene, CLOSET), DOOR_CLOSED);
    scene_destroy(scene);
}

TEST(a_door_that_closes_moves_one_clear_turns_a_second_round_and_fails_a_third)
{
    Scene *scene = drill_create(
        rooms(),
        DOORS("state: open",
              "state: open") "spawns: [{archetype: thief, at: [10.4, 0, 3]}, {archetype: thief, at: [3, 0, 3]},"
                             " {archetype: thief, at: [15, 0, 10]}, {archetype: thief, at: [15, 0, 8]}]");
    World *world = scene->sim->world;
    drill_send(scene, 1, 15, 0, 3);
    drill_send(scene, 2, 10.5f, 0, 3);
    drill_send(scene, 3, 22, 0, 3);
    scene_run(scene, 20);
    doors_set(world, GATE, DOOR_LOCKED);
    doors_set(world, CLOSET, DOOR_LOCKED);

    Vec3 moved = stage_position(scene, 0);
    EXPECT(moved.x < 10.1f && moved.x > 9.5f && fabsf(moved.y) < 0.01f, "it is at %g %g", moved.x, moved.y);
    ck_assert_int_eq(drill_finish_move(scene, 2, 0.2f), MOVE_UNREACHABLE);
    ck_assert_int_eq(drill_finish_move(scene, 3, 0.2f), MOVE_UNREACHABLE);
    Tick before = world_tick(world);
    ck_assert_int_eq(drill_finish_move(scene, 1, 20.0f), MOVE_ARRIVED);
    ck_assert_uint_gt(world_tick(world) - before, 14 * YARD_TICK_RATE);
    ck_assert_int_eq(state_of(scene, GATE), DOOR_LOCKED);
    scene_destroy(scene);
}

TEST(someone_in_an_upstairs_doorway_is_moved_clear_on_their_own_floor)
{
    Scene *scene =
        drill_create(strdup(SCENE_TWO_FLOORS), "doors: {wide: {at: [10, 3, 10], size: [8, 2, 8], state: open}}\n"
                                               "archetypes: {npc: }\nspawns: [{archetype: npc, at: [10, 3, 10]},"
                                               " {archetype: npc, at: [10, 0, 10]}]");
    Vec3 below = stage_position(scene, 1);
    doors_set(scene->sim->world, 0, DOOR_CLOSED);
    ck_assert_float_eq_tol(stage_position(scene, 0).y, 3.0f, 0.01f);
    ck_assert_float_gt(vec3_distance(stage_position(scene, 0), (Vec3){10, 3, 10}), 4.0f);
    ck_assert_float_eq(vec3_distance(stage_position(scene, 1), below), 0.0f);
    scene_destroy(scene);
}

TEST(a_shut_door_blocks_sight)
{
    Scene *scene = drill_create(rooms(), DOORS("", "") ONE_OF_EACH);
    World *world = scene->sim->world;
    ck_assert(!world_sight_is_clear(world, (Vec3){5, 1.6f, 3}, (Vec3){15, 1.6f, 3}));
    doors_set(world, GATE, DOOR_OPEN);
    ck_assert(world_sight_is_clear(world, (Vec3){5, 1.6f, 3}, (Vec3){15, 1.6f, 3}));
    ck_assert(!world_sight_is_clear(world, (Vec3){5, 1.6f, 7}, (Vec3){15, 1.6f, 7}));
    scene_destroy(scene);
}

TEST(a_player_opens_a_closed_door_but_not_a_locked_one_and_clients_hear_of_it_whenever_they_join)
{
    Wire *wire =
        wire_create(rooms(), DOORS("state: locked", "state: locked") "spawns: [{archetype: player, at: [8, 0, 3]}]", 1);
    NpcdSession *session = wire_join(wire, 0, 1372);
    wire->clients[0].input = (NpcdInput){.move_x = 1.0f, .gait = NPCD_RUN};
    wire_run(wire, 60);
    ck_assert_float_eq_tol(stage_position(wire->scene, 0).x, 10.0f, 0.11f);
    uint32_t count;
    const NpcdFixture *doors = npcd_session_fixtures(session, NPCD_DOORS, &count);
    ck_assert_uint_eq(count, 2);
    ck_assert_str_eq(doors[CLOSET].name, "closet");
    ck_assert(doors[GATE].state == NPCD_DOOR_LOCKED && doors[CLOSET].state == NPCD_DOOR_LOCKED);
    ck_assert(doors[GATE].base[0] == 10.5f && doors[GATE].size[2] == 2.0f);

    doors_set(wire->scene->sim->world, GATE, DOOR_CLOSED);
    wire_run(wire, 35);
    ck_assert_float_gt(stage_position(wire->scene, 0).x, 12.0f);
    NpcdSession *latecomer = wire_join(wire, 1, 1372);
    wire_run(wire, 1);
    ck_assert_uint_eq(npcd_session_fixtures(session, NPCD_DOORS, &count)[GATE].state, NPCD_DOOR_OPEN);
    ck_assert_uint_eq(npcd_session_fixtures(latecomer, NPCD_DOORS, &count)[GATE].state, NPCD_DOOR_OPEN);
    wire_destroy(wire);
}

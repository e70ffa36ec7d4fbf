/* The leaves that change doors and obstacles, and the one that looks past them. */
#include "tests/unit/stage.h"

/* Two rooms, and a gap between them at x = 10, from z = 4 to 6. */
static const char ROOMS[] = "..........@..........\n"
                            "..........@..........\n"
                            "..........@..........\n"
                            "..........@..........\n"
                            ".....................\n"
                            ".....................\n"
                            "..........@..........\n"
                            "..........@..........\n"
                            "..........@..........\n"
                            "..........@..........\n";

#define WORLD                                                        \
    "markers: {post: {at: [5, 0, 5], yaw: 90}, gap: [10.5, 0, 5]}\n" \
    "archetypes: {npc: {brain: tree.xml}, thief: }\n"                \
    "spawns: [{archetype: npc, at: post}, {archetype: thief, at: [18, 0, 5]}]\n"
#define DOOR(state) "doors: {gate: {at: [10.5, 0, 5], size: [1, 3, 2], state: " state "}}"
#define CART(present) "obstacles: {cart: {at: [10.5, 0, 5], size: [2, 2, 3], present: " present "}}"

/* Acts, lets the world catch up, and then looks at the thief and tries to reach the other room. */
#define AFTER(action)                                                                                  \
    ONCE(action "<Sleep msec='1000'/><Fallback><Sequence name='sees'><HasLineOfSight target='thief'/>" \
                "<Sleep msec='200'/></Sequence><Sleep name='blind' msec='200'/></Fallback>"            \
                "<GoTo goal='15;0;5' gait='run'/>")

static void expect_outcome(const char *world, const char *tree, const char *sight, const char *reason)
{
    Scene *scene = stage_map(ROOMS, world, tree);
    stage_await(scene, sight, 2.0f);
    stage_await(scene, reason, 10.0f);
    scene_destroy(scene);
}

TEST(a_tree_locks_a_door_against_sight_and_passage_and_opens_it_again)
{
    expect_outcome(WORLD DOOR("open"), AFTER("<SetDoor door='gate' state='locked'/>"), "blind", "unreachable");
    expect_outcome(WORLD DOOR("open"), AFTER("<SetDoor door='gate' state='closed'/>"), "blind", "arrived");
    expect_outcome(WORLD DOOR("locked"), AFTER("<SetDoor door='gate' state='open'/>"), "sees", "arrived");
}

TEST(a_target_behind_a_locked_door_is_not_reached_however_near_it_is)
{
    Scene *scene = stage_map(ROOMS, WORLD DOOR("locked"), ONCE("<Follow target='thief' arrive='15'/>"));
    stage_await(scene, "unreachable", 1.0f);
    scene_destroy(scene);
}

TEST(a_tree_puts_an_obstacle_in_the_way_and_takes_it_out)
{
    expect_outcome(WORLD CART("false"), AFTER("<SetObstacle obstacle='cart' present='true'/>"), "blind", "unreachable");
    expect_outcome(WORLD CART("true"), AFTER("<SetObstacle obstacle='cart' present='false'/>"), "sees", "arrived");
}

TEST(a_dropped_obstacle_blocks_where_it_was_put_for_as_long_as_it_lasts)
{
    expect_outcome(WORLD, AFTER("<DropObstacle at='gap' radius='1.5' height='2'/>"), "blind", "unreachable");
    expect_outcome(WORLD, AFTER("<DropObstacle at='gap' radius='1.5' height='1'/>"), "sees", "unreachable");
    expect_outcome(WORLD, AFTER("<DropObstacle at='gap' radius='1.5' height='2' lasts='300ms'/>"), "sees", "arrived");
    expect_outcome(WORLD, AFTER("<DropObstacle ahead='4.8' size='4;2;0.4'/>"), "blind", "unreachable");
    expect_outcome(WORLD, AFTER("<DropObstacle ahead='-3' size='4;2;0.4'/>"), "sees", "arrived");
}

TEST(a_line_of_sight_needs_range_and_passes_over_a_wall_only_from_high_enough)
{
#define LOOKS(ports)                                                                                  \
    TREE("<Fallback><Sequence name='sees'><HasLineOfSight " ports "/><Sleep msec='9000'/></Sequence>" \
         "<Sleep name='blind' msec='9000'/></Fallback>")
    expect_outcome(WORLD, LOOKS("target='thief'"), "sees", "sees");
    expect_outcome(WORLD, LOOKS("target='thief' range='12'"), "blind", "blind");
    expect_outcome(WORLD, LOOKS("target='12;0;1'"), "blind", "blind");
    expect_outcome(WORLD, LOOKS("target='12;0;1' eye_height='3.5'"), "sees", "sees");
}

/* Combat goes on through a live reload, whatever has been renumbered. */
#include "tests/unit/arena.h"
#include "tests/unit/edit.h"

#include "world/combat/ground.h"
#include "world/combat/use.h"

#define SPAWNS                                                     \
    "spawns:\n  - {archetype: mime, at: [6.5, 0, 5], radius: 0}\n" \
    "  - {archetype: player, at: [5, 0, 5], radius: 0, yaw: 90}\n" \
    "triggers: {here: {at: [5, 0, 5], size: [2, 2, 2]}, there: {at: [15, 0, 15], size: [2, 2, 2]}}\n"
#define PLAYER "  player: {health: 9, weapon: axe, carries: {coin: 5}}\n"
#define MIME "  mime: {health: 100, brain: tree.xml, regeneration: {rate: 1, delay: 1min}}\n"

static const char MIME_TREE[] = TREE("<Sequence><Say line='Ahem'/><Play cue='pose' duration='1min'/></Sequence>");

static const char BEFORE[] = "items: {coin: {}, gem: {}}\n"
                             "weapons: {axe: {damage: 20, wind_up: 1s}}\n"
                             "pickups: {case: {at: [5, 0, 5], item: gem, respawn: 1min}}\n"
                             "usables: {tap: {at: [5, 1, 5], uses: 1}}\n"
                             "trigger_events: {here: {enter: knock}}\n"
                             "archetypes:\n" PLAYER MIME SPAWNS;

/* Everything has another number. */
static const char SHUFFLED[] =
    "items: {rope: {}, gem: {}, coin: {}}\n"
    "weapons: {bow: {damage: 1}, axe: {damage: 20, wind_up: 1s}}\n"
    "pickups: {coil: {at: [9, 0, 9], item: rope}, case: {at: [5, 0, 5], item: gem, respawn: 3s}}\n"
    "usables: {pump: {at: [5, 1, 5]}, tap: {at: [5, 1, 5], uses: 1}}\n"
    "trigger_events: {there: {enter: ring}, here: {enter: knock}}\n"
    "machines: {clown: {states: {act: {do: [{Say: Boo}, {Play: tumble}]}}}}\n"
    "archetypes:\n  clown: {brain: clown}\n" PLAYER MIME SPAWNS;

/* The player has taken the gem, used the tap, dropped two coins, hit the mime once, and is about to again. */
static Scene *create_busy(void)
{
    Scene *scene = stage_field(20, BEFORE, MIME_TREE);
    stage_join(scene);
    arena_do(scene, (Deed){DEED_PICK_UP});
    arena_do(scene, (Deed){DEED_USE});
    arena_do(scene, (Deed){DEED_DROP, .item = arena_item(scene, "coin"), .number = 2});
    arena_do(scene, (Deed){DEED_ATTACK});
    ck_assert_int_eq(arena_try(scene, (Deed){DEED_ATTACK}), REFUSED_NOT);
    scene_run(scene, 10);
    return scene;
}

static bool lies_near(const Scene *scene, const char *item)
{
    return ground_nearest(scene->sim->world, scene->sim->players.avatar[0].slot, arena_item(scene, item), 1.0f,
                          GROUND_KNOWS_ALL) != GROUND_NONE;
}

TEST(the_same_content_changes_no_state_in_the_middle_of_a_fight)
{
    Scene *scene = create_busy();
    uint64_t hash = sim_hash(scene->sim);
    edit_apply(scene, BEFORE, MIME_TREE);
    ck_assert_uint_eq(sim_hash(scene->sim), hash);
    scene_destroy(scene);
}

TEST(items_cues_lines_pickups_usables_and_triggers_are_followed_by_name)
{
    Scene *scene = create_busy();
    ck_assert_uint_eq(edit_apply(scene, SHUFFLED, MIME_TREE).kept, 1);
    const World *world = scene->sim->world;
    const Combat *combat = &world->combat;
    ck_assert(arena_carried(scene, 1, "coin") == 3 && arena_carried(scene, 1, "gem") == 1);
    ck_assert(lies_near(scene, "coin") && !lies_near(scene, "gem"));
    ck_assert(usable_check(world, 1, 0) == REFUSED_NOT && usable_check(world, 1, 1) == REFUSED_UNABLE);
    ck_assert(occupants_has(&combat->occupants, 1, 1) && !occupants_has(&combat->occupants, 1, 0));
    ck_assert(combat->occupancy.count[0] == 0 && combat->occupancy.count[1] == 1);
    ck_assert_str_eq(scene->content->actions.items[combat->actions.name[0]], "pose");
    ck_assert_str_eq(scene->content->lines.items[combat->fighters.said[0] - 1], "Ahem");

    scene_run(scene, 30);
    ck_assert_float_eq(arena_health(scene, 0), 60.0f);
    ck_assert(actions_is_running(&combat->actions, 0) && lies_near(scene, "gem"));
    scene_destroy(scene);
}

TEST(the_report_names_what_was_edited)
{
    Scene *scene = stage_field(20, "items: {coin: {}, gem: {}}\nweapons: {axe: {damage: 1}}", NULL);
    Reload *reload = edit_prepare(scene, NULL, "items: {rope: {}, coin: {}}\nweapons: {axe: {damage: 2}}", NULL);
    ck_assert_str_eq(edit_join(&reload->changes.live), "the file world.yaml changed; the weapon 'axe' changed; "
                                                       "the item 'gem' was removed; the item 'rope' was added; ");
    reload_destroy(reload);
    scene_destroy(scene);
}

TEST(what_is_gone_is_taken_away_and_an_attack_with_it_never_lands)
{
    Scene *scene = create_busy();
    edit_apply(scene, "archetypes:\n  player: {health: 9}\n" MIME SPAWNS, TREE("<Sleep msec='9000'/>"));
    const Combat *combat = &scene->sim->world->combat;
    ck_assert(combat->actions.outcome[1] == ACTION_INTERRUPTED && combat->actions.name[0] == DEED_NONE);
    ck_assert(combat->fighters.stacks[1][0].item == 0 && combat->fighters.wielded[1] == 0);
    scene_run(scene, 60);
    ck_assert_float_eq(arena_health(scene, 0), 80.0f);
    ck_assert_int_eq(arena_try(scene, (Deed){DEED_PICK_UP}), REFUSED_NO_TARGET);
    scene_destroy(scene);
}

TEST(health_keeps_its_share_of_a_new_maximum_and_edited_equipment_is_handed_out)
{
    Scene *scene = create_busy();
    edit_apply(
        scene,
        "items: {coin: {}, gem: {}}\nweapons: {axe: {damage: 20}}\n"
        "archetypes:\n  player: {weapon: axe, carries: {coin: 7}}\n  mime: {health: 10, brain: tree.xml}\n" SPAWNS,
        MIME_TREE);
    ck_assert_float_eq(arena_health(scene, 0), 8.0f);
    ck_assert(arena_carried(scene, 1, "coin") == 7 && arena_carried(scene, 1, "gem") == 0);
    scene_destroy(scene);
}

TEST(one_who_is_given_health_can_be_hit_at_once_where_it_stands)
{
    Scene *scene = stage_field(20, "archetypes: {mime: {}}\n" SPAWNS, NULL);
    stage_join(scene);
    scene_run(scene, 20);
    edit_apply(scene, "items: {coin: {}}\nweapons: {axe: {damage: 20}}\narchetypes:\n" PLAYER MIME SPAWNS, MIME_TREE);
    ck_assert_int_eq(arena_do(scene, (Deed){DEED_ATTACK, arena_id(scene, 0), .seen = 16}), ACTION_HIT);
    ck_assert_int_eq(arena_do(scene, (Deed){DEED_DROP}), ACTION_DONE);
    scene_destroy(scene);
}

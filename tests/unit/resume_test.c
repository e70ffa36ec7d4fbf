/* A saved world, taken into content that has changed. */
#include "ai/probe.h"
#include "server/store/moment.h"
#include "server/store/sources.h"
#include "tests/unit/arena.h"
#include "tests/unit/stage.h"
#include "world/clock.h"
#include "world/combat/ground.h"
#include "world/combat/inventory.h"

#define RULES                                                                                       \
    "weapons: {axe: {damage: 20}}\n"                                                                \
    "pickups: {case: {at: [5, 0, 5], item: gem}}\n"                                                 \
    "usables: {tap: {at: [5, 1, 5], uses: 1}}\n"                                                    \
    "triggers: {here: {at: [5, 0, 5], size: [2, 2, 2]}}\ntrigger_events: {here: {enter: knock}}\n"  \
    "doors: {gate: {at: [12, 0, 3], size: [2, 2, 1]}}\nlights: {lamp: {at: [3, 2, 3], range: 5}}\n" \
    "obstacles: {cart: {at: [3, 0, 12], size: [1, 1, 1]}}\n"                                        \
    "machines: {rester: {states: {rest: {do: [{Script: 'starts += 1; score = 7; band = 8'}, {Wait: 1h}]}}}}\n"
#define KEYS "starts: number, score: {type: number, scope: world}, band: {type: number, scope: squad}"
#define KINDS                                                                                        \
    "  player: {health: 9, weapon: axe, carries: {coin: 5}}\n  mime: {health: 100, brain: rester}\n" \
    "  ghost: {health: 10, brain: rester}\n  far: {brain: rester}\n"
#define SPAWNS                                                            \
    "  - {archetype: mime, at: [6.5, 0, 5], radius: 0}\n"                 \
    "  - {archetype: ghost, at: [5, 0, 6.5], radius: 0, respawn: 1min}\n" \
    "  - {archetype: far, name: far, at: [9, 0, 9], radius: 0}\n"         \
    "  - {archetype: player, at: [5, 0, 5], radius: 0, yaw: 90}\n"

#define WORLD "items: {coin: {}, gem: {}}\nblackboard: {" KEYS "}\n" RULES "archetypes:\n" KINDS "spawns:\n" SPAWNS

/* Everything has another number, and there is one NPC more. */
#define SHUFFLED                                                                       \
    "items: {rope: {}, gem: {}, coin: {}}\nblackboard: {mood: text, " KEYS "}\n" RULES \
    "archetypes:\n  clown: {}\n" KINDS "spawns:\n  - {archetype: clown}\n" SPAWNS

enum { MIME, GHOST, FAR, AVATAR, SIDE = 30 };

typedef struct {
    Scene *scene, *next;
    Edition edition;
    Moment moment;
    Sim *sim;
    Carried carried;
} Change;

/* The player has taken the gem, used the tap, dropped two coins, hurt the mime and killed the ghost. */
static void save_busy_world(Change *change)
{
    Scene *scene = stage_field(SIDE, WORLD, NULL);
    World *world = scene->sim->world;
    stage_join(scene);
    arena_do(scene, (Deed){DEED_PICK_UP});
    arena_do(scene, (Deed){DEED_USE});
    arena_do(scene, (Deed){DEED_DROP, .item = arena_item(scene, "coin"), .number = 2});
    arena_do(scene, (Deed){DEED_ATTACK, entities_id(&world->entities, MIME)});
    sim_apply(scene->sim, &(Input){INPUT_REMOVE, .entity = entities_id(&world->entities, GHOST)});
    doors_set(world, 0, DOOR_LOCKED);
    lights_set(world, 0, false);
    obstacles_set_named(world, 0, false);
    world_apply(world, &(Command){.kind = COMMAND_MOVE,
                                  .actor = entities_id(&world->entities, FAR),
                                  .move = {scene_point(world->meshes[0], 27, 0, 27)}});
    scene_run(scene, 900);

    *change = (Change){scene, .edition = {.content = scene->content, .level = scene->level}};
    change->moment.edition = &change->edition;
    moment_take(&change->moment, scene->sim);
}

static void carry_into(Change *change, uint32_t side, const char *world)
{
    Problem problem;
    change->next = stage_field(side, world, NULL);
    change->sim =
        moment_carry(&change->moment, change->next->content, &change->next->level,
                     levels_are_baked_alike(&change->scene->level, &change->next->level), &change->carried, &problem);
    EXPECT(change->sim, "%s", problem.text);
    sim_destroy(change->next->sim);
    change->next->sim = change->sim;
}

static void release(Change *change)
{
    change->moment.edition = NULL;
    moment_release(&change->moment);
    scene_destroy(change->scene);
    scene_destroy(change->next);
}

static double key_of(const Sim *sim, uint32_t slot, const char *name)
{
    return value_number(
        probe_read(sim->ai, entities_id(&sim->world->entities, slot), schema_find(&sim->ai->def.schema, name)));
}

static void expect_the_world_is_kept(const Change *change)
{
    const World *old = change->scene->sim->world, *world = change->sim->world;
    ck_assert_double_eq_tol(clock_hour(world), clock_hour(old), 0.002);
    ck_assert(entity_id_equal(change->sim->players.avatar[0], change->scene->sim->players.avatar[0]));
    ck_assert(entities_is_alive(&world->entities, entities_id(&old->entities, MIME)));
    ck_assert_float_lt(vec3_distance(world->entities.position[MIME], old->entities.position[MIME]), 0.01f);
    ck_assert_float_eq(world->combat.fighters.wounds[MIME], 20.0f);
    ck_assert_uint_eq(inventory_stack(world, AVATAR, arena_item(change->next, "gem")).count, 1);
    ck_assert_uint_eq(inventory_stack(world, AVATAR, arena_item(change->next, "coin")).count, 3);
    ck_assert(ground_nearest(world, AVATAR, arena_item(change->next, "coin"), 1.0f, GROUND_KNOWS_ALL) != GROUND_NONE);
    ck_assert(ground_nearest(world, AVATAR, arena_item(change->next, "gem"), 1.0f, GROUND_KNOWS_ALL) == GROUND_NONE);
    ck_assert_uint_eq(world->combat.usables.uses[0], 1);
    ck_assert_uint_eq(world->combat.occupancy.count[0], 1);
    ck_assert(doors_state(&world->doors, 0) == DOOR_LOCKED && !world->lights.is_on[0] &&
              !world->obstacles.state.is_present[0]);
    ck_assert(key_of(change->sim, MIME, "starts") == 1 && key_of(change->sim, MIME, "score") == 7 &&
              key_of(change->sim, MIME, "band") == 8);
}

/* The ghost left 30 s before the save. */
static void expect_the_ghost_is_due_in_30_s(const Change *change)
{
    const World *world = change->sim->world;
    uint32_t population = world_population(world, ENTITY_NPC);
    scene_run(change->next, 29 * world->def.tick_rate);
    ck_assert_uint_eq(world_population(world, ENTITY_NPC), population);
    scene_run(change->next, 2 * world->def.tick_rate);
    ck_assert_uint_eq(world_population(world, ENTITY_NPC), population + 1);
}

TEST(the_same_world_with_other_addresses_and_threads_is_just_as_it_was_saved)
{
    Change change;
    save_busy_world(&change);
    carry_into(&change, SIDE, WORLD "settings: {listen: '127.0.0.1:1', threads: 3, view_distance: 9}");
    ck_assert_uint_eq(sim_hash(change.sim), sim_hash(change.scene->sim));
    ck_assert(change.carried.npcs.kept == 2 && change.carried.npcs.restarted == 0);
    release(&change);
}

TEST(edits_that_a_reload_could_make_and_a_new_seed_leave_brains_running)
{
    Change change;
    save_busy_world(&change);
    carry_into(&change, SIDE, SHUFFLED "settings: {seed: 5, max_players: 2000}");
    ck_assert(!change.carried.is_transplanted && change.carried.npcs.kept == 2 && change.carried.npcs.added == 1);
    expect_the_world_is_kept(&change);
    expect_the_ghost_is_due_in_30_s(&change);
    ck_assert(key_of(change.sim, MIME, "starts") == 1);
    sim_step(change.sim, (Inputs){&(Input){INPUT_JOIN, 1999}, 1}, NULL);
    ck_assert_uint_eq(change.sim->published.player_count, 2);
    release(&change);
}

TEST(after_any_other_change_what_matches_by_name_is_kept_and_brains_start_afresh)
{
    static const struct {
        uint32_t side;
        const char *world, *reason;
    } CHANGES[] = {
        {40, SHUFFLED, "the level, or its bake, has changed"},
        {SIDE, SHUFFLED "settings: {tick_rate: 50}", "the tick rate has changed"},
        {SIDE, SHUFFLED "settings: {day_length: 1h, start_hour: 20}", "the clock's settings have changed"},
        {SIDE, SHUFFLED "links: {hop: {from: [20, 0, 2], to: [22, 0, 2]}}", "the link 'hop' was added"},
    };
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        Change change;
        save_busy_world(&change);
        carry_into(&change, CHANGES[i].side, CHANGES[i].world);
        ck_assert(change.carried.is_transplanted && change.carried.npcs.restarted == 2 &&
                  change.carried.npcs.added == 1);
        ck_assert_str_eq(change.carried.reason.text, CHANGES[i].reason);
        ck_assert_float_lt(stage_distance(change.next, FAR, (Vec3){27, 0, 27}), 0.5f);
        expect_the_world_is_kept(&change);
        expect_the_ghost_is_due_in_30_s(&change);
        ck_assert(key_of(change.sim, MIME, "starts") == 2);
        release(&change);
    }
}

TEST(one_whose_ground_is_gone_goes_back_to_its_spawn)
{
    Change change;
    save_busy_world(&change);
    carry_into(&change, 16, WORLD);
    ck_assert_float_lt(stage_distance(change.next, FAR, (Vec3){9, 0, 9}), 0.1f);
    expect_the_world_is_kept(&change);
    release(&change);
}

TEST(state_that_another_release_laid_out_keeps_all_but_what_brains_were_doing)
{
    Change change;
    save_busy_world(&change);
    SavedState *state = change.moment.state;
    for (size_t t = 0; t < state->n_tables; t++) {
        if (strcmp(state->tables[t]->name, "movers") == 0)
            state->tables[t]->columns[0]->name[0] = 'X';
        if (strcmp(state->tables[t]->name, "path_lanes") == 0)
            state->tables[t]->name[0] = 'X';
    }
    carry_into(&change, SIDE, SHUFFLED);
    EXPECT_CONTAINS(change.carried.reason.text, "keeps its state in another form");
    expect_the_world_is_kept(&change);
    expect_the_ghost_is_due_in_30_s(&change);
    release(&change);
}

TEST(players_beyond_a_lower_limit_leave_either_way)
{
    for (uint32_t side = SIDE; side <= SIDE + 1; side++) {
        Change change;
        save_busy_world(&change);
        sim_step(change.scene->sim, (Inputs){&(Input){INPUT_JOIN, 7}, 1}, NULL);
        moment_take(&change.moment, change.scene->sim);
        carry_into(&change, side, WORLD "settings: {max_players: 7}");
        scene_run(change.next, 2);
        ck_assert_uint_eq(change.sim->published.player_count, 1);
        release(&change);
    }
}

/* The simulation is a pure function of content, seed and inputs. Every feature belongs in the world used here. */
#include "tests/unit/test.h"

#include "server/host/thread_pool.h"
#include "server/sim/details.h"
#include "server/store/state.h"
#include "tests/support/random_orders.h"
#include "world/change/rebuild.h"
#include "world/core/angle.h"
#include "world/crowd/planner.h"

enum { TICKS = 1000, PLAYERS = 6, TOWN_SIDE = 96 };

/* Crowded, over several chunks, and with a budget so small that searches are always left half done. */
static const char WORLD[] =
    "settings: {max_players: 6, path_budget: 200, tile_budget: 2, sense_budget: 60, ambient_light: 0.6,\n"
    "           plan_budget: 1, query_budget: 150, influence_budget: 150, squad_budget: 10,\n"
    "           day_length: 12s, start_hour: 19, kernel: %s, seed: %d}\n"
    "markers: {green: [32, 0, 32]}\n"
    "routes: {beat: {points: [[16, 0, 16], {at: [32, 0, 16], wait: 1s}, [32, 0, 32]]}}\n"
    "level: {sizes: {wide: {radius: 0.7}}}\n"
    "doors: {gate: {at: [48, 0, 40], size: [3, 3, 1]}, hatch: {at: [16, 0, 48], size: [9, 3, 1], closes_after: 1s}}\n"
    "links: {portal: {kind: teleport, from: [1, 0, 80], to: [80, 0, 1]}, hop: {from: [48, 0, 56], to: [64, 0, 56], "
    "duration: 1s, kind: lift}}\n"
    "lights: {lamp: {at: [32, 3, 32], range: 12}}\n"
    "areas: {mud: {at: [64, 0, 32], radius: 8, height: 1}}\n"
    "obstacles: {cart: {at: [64, 0, 64], size: [2, 2, 2]}}\n"
    "blackboard:\n"
    "  {quarry: {type: entity, replicated: true}, seen: {type: position, scope: squad}, calls: {type: integer, scope: "
    "world},\n"
    "   mood: {type: text, replicated: true}}\n"
    "influence:\n"
    "  foes: {from: [enemies, dog, bolt], range: 9, fade: 2s}\n"
    "  eyes: {from: [allies, green], spread: sight, cone: 200}\n"
    "  risk: foes + eyes / 4\n"
    "factions: {watch: {enemies: [player, prowlers]}}\n"
    "%s%s%s%s%s"
    "machines:\n"
    "  hunter:\n"
    "    update: \"quarry = nearest('mayfly', 20)\"\n"
    "    to: [{rally: {on: call, when: \"chance(0.5)\"}}]\n"
    "    states:\n"
    "      roam: {do: Wander, min_time: 1s, to: [{hunt: {when: quarry, for: 300ms}}]}\n"
    "      hunt: {do: hunt.xml, while: quarry, exit: \"mood = 'sated ' .. calls\", to: roam}\n"
    "      rally: {do: {GoTo: \"{seen}\"}, to: [roam, {roam: {after: 2s}}]}\n"
    "archetypes:\n"
    "  hunter: {brain: hunter}\n"
    "  lookout: {brain: lookout.xml, faction: watch, awareness: {leash: 20, reaction_time: 200ms, memory: 3s},\n"
    "            meters: {worry: {noise: 40, call: 60, levels: {worried: 30}}, dread: {after: worried}}}\n"
    "  prowler: {extends: lookout, faction: prowlers, sight: {cone: 200},\n"
    "            detail: {full_within: 9, reduced_within: 20, far_rate: 0, far_brain: tree.xml}}\n"
    "  player: {health: 30, weapon: axe, carries: {bow: 1, bolt: 9}, body_lasts: 1s}\n"
    "  brawler: {brain: brawler.xml, health: 30, regeneration: {rate: 2, delay: 1s}, body_lasts: 2s, weapon: axe}\n"
    "  archer: {extends: brawler, weapon: bow, carries: {bolt: 9, salve: 1}, drops: bolt, first_shots_miss: 1}\n"
    "  schemer: {brain: whims}\n"
    "  burgher: {brain: burgher, speed: {walk: 4}, health: 5, body_lasts: 1s}\n"
    "  mayfly: {brain: mayfly.xml}\n"
    "  turret: {extends: watchman, stationary: true}\n"
    "  small: {brain: tree.xml, radius: 0.3, speed: {walk: 2, run: 5}, detail: {full_within: 15, reduced_within: 30}}\n"
    "  large: {brain: 'builtin:demo/trees/wanderer.xml', think_rate: 3, size: wide, costs: {mud: 3}}\n"
    "  statue: {persona: {prompt: Hi, range: 1000, fallback_lines: [a, b]}, intents: {greet: {arguments: {who: "
    "entity}}}}\n"
    "  trooper: {brain: trooper.xml, faction: watch, health: 9, sight: {cone: 360}}\n"
    "  builder: {brain: builder.xml}\n"
    "  watchman: {brain: 'builtin:demo/trees/watchman.xml', speed: {walk: 3}}\n"
    "  dog: {brain: 'builtin:demo/trees/dog.xml'}\n"
    "  shepherd: {brain: 'builtin:demo/trees/shepherd.xml'}\n"
    "  sheep:\n"
    "    steering: [{flee: player, gait: run, range: 6}, {pursue: dog, weight: 0.2},\n"
    "               {arrive: green}, {seek: shepherd, weight: 0.3}, {separation: 2},\n"
    "               {alignment: 4}, {cohesion: 8}]\n"
    "spawns:\n"
    "  - {archetype: hunter, count: 20, squad: pack}\n"
    "  - {archetype: mayfly, count: 30, respawn: 1s}\n"
    "  - {archetype: burgher, count: 30, at: green, radius: 8, respawn: 1s}\n"
    "  - {archetype: turret, at: [20, 0, 16]}\n"
    "  - {archetype: lookout, count: 40}\n"
    "  - {archetype: prowler, count: 30}\n"
    "  - {archetype: brawler, count: 20, at: green, radius: 12, respawn: 1s}\n"
    "  - {archetype: archer, count: 10, at: green, radius: 12, respawn: 1s}\n"
    "  - {archetype: schemer, count: 30}\n"
    "  - {archetype: trooper, count: 30, squad: band, squad_size: 6, respawn: 1s}\n"
    "  - {archetype: small, count: 390}\n"
    "  - {archetype: hunter, count: 10, squad: pack}\n"
    "  - {archetype: large, count: 440}\n"
    "  - {archetype: watchman, count: 8}\n"
    "  - {archetype: dog, count: 10}\n"
    "  - {archetype: builder, count: %d}\n"
    "  - {archetype: shepherd, count: 2, at: green}\n"
    "  - {archetype: sheep, count: 40, at: green, radius: 10}\n"
    "  - {archetype: statue, count: 20, at: [16, 0, 16], radius: 5}\n";

static const char ARMS[] =
    "items: {bolt: {}, salve: {heals: 10}}\n"
    "weapons:\n"
    "  axe: {damage: 11, stun: 300ms, accuracy: 0.8}\n"
    "  bow: {damage: 7, ranged: true, ammo: bolt, magazine: 2, accuracy: 0.5, aim: 200ms, reload: 500ms}\n"
    "pickups: {quiver: {at: green, item: bolt, count: 4, respawn: 2s}}\n"
    "usables: {well: {at: green, heals: 5, cooldown: 1s, light: lamp}}\n"
    "triggers: {ring: {at: [32, 0, 32], radius: 6, height: 2}}\n"
    "trigger_events: {ring: {enter: call, by: brawler}}\n";

/* Its costs are never the same twice, so no plan comes from the cache. */
static const char PLANNERS[] =
    "utilities:\n"
    "  whims:\n"
    "    {top: 3, min_time: 2s, options: {plot: {do: plot}, rounds: {consider: 'random(0, 1)', do: rounds},\n"
    "     stalk: {for_each: mayfly, as: quarry, do: {Follow: '{quarry}'},\n"
    "             consider: {input: distance(quarry), from: 30, to: 0, curve: logistic}}}}\n"
    "goap:\n"
    "  plot:\n"
    "    facts: {there: \"distance('green') < 30\", rested: , done: }\n"
    "    actions: {go: {gives: there, cost: \"distance('green')\", do: {GoTo: {goal: green, arrive: 29}}},\n"
    "              rest: {gives: rested, cost: time, do: {Wait: {max: 1s}}},\n"
    "              act: {needs: [there, rested], gives: done, do: Wander}}\n"
    "    goals: {finish: {wants: done}}\n"
    "htn:\n"
    "  rounds:\n"
    "    actions: {roam: {do: Wander}, pause: {do: {Wait: {max: 1s}}}}\n"
    "    tasks: {live: {watch: {when: \"nearest('mayfly', 9)\", steps: pause}, stroll: [roam, pause]}}\n";

static const char QUERIES[] =
    "queries:\n"
    "  lair: {generator: cover, tests: [{hidden_from: threats}, {path_length: self, from: 20, to: 0}]}\n"
    "  post: {generator: navmesh, spacing: 3, tests: [{distance: reserved, to: 8}, {exposure: green, from: 9, to: 0},\n"
    "                                                 {expression: 'random(0, 1)', weight: 0.3}]}\n";

static const char ROUTINE[] =
    "venues:\n"
    "  cot: {at: [[30, 0, 32], [34, 0, 32]], capacity: 6, owned: true}\n"
    "  inn: {at: [32, 0, 36], capacity: 4}\n"
    "  pit: {at: [32, 0, 28], offsite: true}\n"
    "schedules:\n"
    "  burgher:\n"
    "    spread: 3:00\n"
    "    blocks: {dig: {from: 6, to: 18, do: {Stay: {venue: pit, arrive: 2}}},\n"
    "             nap: {do: {Stay: {venue: cot, queue_for: 2s}}}}\n"
    "    one_shots: {sup: {at: 19, chance: 0.5, do: {Stay: {venue: inn, queue_for: 3s, duration: 1s}}}}\n"
    "    emergencies: {bolt: {when: \"count_near('brawler', 1) > 0\", do: {Wander: {max_distance: 4}}}}\n"
    "    fallback: {Wait: {max: 1s}}\n";

static const char SQUADS[] =
    "tokens: {blow: {count: 2, cooldown: 1s}, shout: {per: squad, share: 0.3, on_screen_first: true}, duty: {per: "
    "world, count: 27}}\n"
    "squads: {band: {leader: health, roles: {scout: {count: 2, score: x_of(here), when: health > 0}, rest: }}}\n";

static const char TROOPER[] =
    "<root><BehaviorTree><WithToken token='duty'><Sequence>"
    "<ForceSuccess><Timeout msec='4s'><InFormation><Wander/></InFormation></Timeout>"
    "</ForceSuccess><ForceSuccess><Timeout msec='3s'><WithTokenElse token='blow'><Follow target='{focus}'/>"
    "<WithToken token='shout'><Wait max='1s'/></WithToken></WithTokenElse></Timeout></ForceSuccess>"
    "<ForceSuccess><Timeout msec='3s'><Search around='{leader}' spacing='3'><Wait max='300ms'/></Search></Timeout>"
    "</ForceSuccess><Despawn _skipIf=\"!has_role('scout')\"/></Sequence></WithToken></BehaviorTree></root>";

static const char BRAWLER[] =
    "<root><BehaviorTree><RandomFallback><Attack target='brawler'/><Attack target='player'/><Dodge/><PickUp/>"
    "<Sequence><Reload/><Aim target='brawler'/><Attack target='brawler'/></Sequence><Use item='salve'/>"
    "<Sequence><GoTo goal='green' gait='run' arrive='1'/><Use usable='well'/></Sequence>"
    "<Sequence><Say line='Ha!|Ho!'/><Play cue='taunt' duration='300ms'/></Sequence>"
    "<Remote action='hex' target='player' timeout='500ms'/>"
    "</RandomFallback></BehaviorTree></root>";

static const char TREE[] =
    "<root><BehaviorTree><ReactiveSequence><ScriptCondition code='time >= 0'/><Sequence>"
    "<Repeat num_cycles='2'><ForceSuccess><Timeout msec='5000'>"
    "<Wander max_distance='60' gait='run'/></Timeout></ForceSuccess></Repeat>"
    "<Fallback><FleeFrom target='dog' distance='6'/><MoveEnded reason='unreachable'/></Fallback>"
    "<ForceSuccess><Sequence><IsNear target='green' range='12'/><SetDoor door='gate' state='locked'/>"
    "</Sequence></ForceSuccess>"
    "<Wait max='1s'/><Delay delay_msec='300'><GoTo goal='48;0;48' arrive='25'/></Delay>"
    "</Sequence></ReactiveSequence></BehaviorTree></root>";

/* Keeps tiles being baked, so that saves fall in the middle of a batch. */
static const char BUILDER[] =
    "<root><BehaviorTree><Sequence><DropObstacle radius='1' height='2' ahead='3' lasts='5s'/>"
    "<SetObstacle obstacle='cart' present='false'/><Wait max='3s'/><SetObstacle obstacle='cart' present='true'/>"
    "<Wander max_distance='6' gait='run'/></Sequence></BehaviorTree></root>";

static const char HUNT[] =
    "<root><BehaviorTree><Service every='0.7s'><Script code='seen = quarry; calls += 1'/><Fallback>"
    "<Observe if='distance(quarry) < 4'><Cooldown duration='2s'><Raise event='call' to='squad'/></Cooldown></Observe>"
    "<WeightedFallback weights='3;1'><Follow target='{quarry}' gait='run'/><Face target='{quarry}'/></WeightedFallback>"
    "</Fallback></Service></BehaviorTree></root>";

static const char MAYFLY[] = "<root><BehaviorTree><Sequence><Parallel success_count='1'><Wander/><Wait max='9s'/>"
                             "</Parallel><Despawn/></Sequence></BehaviorTree></root>";

static const char LOOKOUT[] =
    "<root><BehaviorTree><Fallback><Observe if='worried'><Sequence><Call hops='2'/><MakeNoise radius='9'/>"
    "<SetLight light='lamp' on='{sees_target}'/><Parallel success_count='1'><LookAt target='{stimulus}'/>"
    "<GoTo goal='{stimulus}' gait='run' avoid='risk'/></Parallel><Forget what='stimulus'/></Sequence></Observe>"
    "<RandomFallback><Parallel success_count='1'><Scan/>"
    "<Wander gait='crouch' avoid='foes' _skipIf=\"influence('risk') > 2\"/></Parallel><GoToSpot query='post'/>"
    "<Sequence><GoToSpot query='lair' gait='run'/><Peek target='green'><Wait max='1s'/></Peek></Sequence>"
    "</RandomFallback></Fallback></BehaviorTree></root>";

static Scene *create_with(const char *kernel, int seed, int builders)
{
    char world[sizeof WORLD + sizeof ARMS + sizeof PLANNERS + sizeof QUERIES + sizeof ROUTINE + sizeof SQUADS + 32];
    snprintf(world, sizeof world, WORLD, kernel, seed, ARMS, PLANNERS, QUERIES, ROUTINE, SQUADS, builders);
    char *town = scene_town(TOWN_SIDE);
    Bundle files = {0};
    bundle_add(&files, "tree.xml", bytes_of(TREE));
    bundle_add(&files, "builder.xml", bytes_of(BUILDER));
    bundle_add(&files, "lookout.xml", bytes_of(LOOKOUT));
    bundle_add(&files, "brawler.xml", bytes_of(BRAWLER));
    bundle_add(&files, "trooper.xml", bytes_of(TROOPER));
    bundle_add(&files, "hunt.xml", bytes_of(HUNT));
    bundle_add(&files, "mayfly.xml", bytes_of(MAYFLY));
    Scene *scene = scene_create_with(town, world, &files);
    free(town);
    return scene;
}

static Scene *create(const char *kernel, int seed)
{
    return create_with(kernel, seed, 2);
}

/* A game comes, gives orders of every kind, and goes. It drops no obstacles, as they allocate. */
static Input play_the_game(const Sim *sim, RandomOrders *orders)
{
    static const OrderNames NAMES = {"lookout", "gate", "lamp", "cart", "prowlers", "mood", "call", TOWN_SIDE};
    Tick tick = world_tick(sim->world);
    Random random = random_for(98, NOBODY, tick, 0);
    random_orders_fill(orders, sim, &NAMES, false, &random);
    if (tick % 400 == 0 || tick % 400 == 350)
        orders->input = (LinkInput){tick % 400 == 0 ? LINK_GAME_CAME : LINK_GAME_WENT, .serial = tick * 1000};
    return (Input){INPUT_LINK, .link = &orders->input};
}

/* The first player talks to a statue, whose model answers every other time. */
static Input converse(const Sim *sim)
{
    static const char REPLY[] =
        "{\"line\": \"Hi\", \"intent\": {\"name\": \"greet\", \"arguments\": {\"who\": \"speaker\"}}}";
    Tick tick = world_tick(sim->world);
    if (tick % 90 == 20)
        return (Input){INPUT_REPLY, .talk = {REPLY, TALK_ANSWERED, .said_at = tick - 20}};
    return (Input){INPUT_TALK, .entity = {sim->content->npc_count - 1, 1}, .talk = {"Hello", TALK_WAITING, 1.0f}};
}

/* Players join, steer, fight and leave, an operator adds NPCs, and a game meddles. */
static void run_until(Scene *scene, Tick end, Executor *executor)
{
    while (world_tick(scene->sim->world) < end) {
        static const Edit SPAWN = {EDIT_SPAWN, "mayfly", "", .at = {32, 0, 32}};
        Input inputs[PLAYERS + 5];
        RandomOrders orders;
        uint32_t count = 0;
        if (world_tick(scene->sim->world) % 110 == 109)
            inputs[count++] = (Input){INPUT_LOAD, .load = world_tick(scene->sim->world) / 110 % LOAD_STEP_COUNT};
        if (world_tick(scene->sim->world) == 0)
            inputs[count++] = (Input){INPUT_JOIN};
        if (world_tick(scene->sim->world) % 45 == 0 || world_tick(scene->sim->world) % 90 == 20)
            inputs[count++] = converse(scene->sim);
        if (world_tick(scene->sim->world) % 5 == 0)
            inputs[count++] = play_the_game(scene->sim, &orders);
        if (world_tick(scene->sim->world) % 70 == 0)
            inputs[count++] = (Input){INPUT_EDIT, .edit = &SPAWN};
        for (uint32_t player = 0; player < PLAYERS; player++) {
            Random random = random_for(99, (EntityId){player, 0}, world_tick(scene->sim->world), 0);
            uint32_t roll = random_below(&random, 200);
            float yaw = random_between(&random, -PI, PI);
            if (roll < 12)
                inputs[count++] = (Input){roll < 2   ? INPUT_JOIN
                                          : roll < 3 ? INPUT_LEAVE
                                                     : INPUT_STEER,
                                          player, yaw_direction(yaw), yaw, roll % 2};
            else if (roll < 40)
                inputs[count++] = (Input){INPUT_DEED, player,
                                          .deed = {1 + random_below(&random, DEED_USE_DOOR), .point = {32, 0, 32},
                                                   .seen = world_tick(scene->sim->world) - roll % 9}};
        }
        sim_step(scene->sim, (Inputs){inputs, count}, executor);
    }
}

static uint64_t final_hash(const char *kernel, int seed, uint32_t threads)
{
    Scene *scene = create(kernel, seed);
    Executor *pool = thread_pool_create(threads);
    run_until(scene, TICKS, pool);
    uint64_t hash = sim_hash(scene->sim);
    ck_assert_uint_gt(planner_stats(scene->sim->world->planner).searches, 1000);
    ck_assert_uint_gt(scene->sim->world->obstacles.results[OBSTACLE_ADDED], 3);
    ck_assert_uint_gt(scene->sim->world->combat.ground.table.rows, 1); /* an archer has died */
    ck_assert_uint_gt(scene->sim->ai->plan_stats.searches, 30);
    ck_assert_uint_gt(scene->sim->ai->spots.stats.found, 50);
    ck_assert_uint_gt(claims_agent_count(&scene->sim->ai->claims, 0), 0);
    ck_assert_uint_gt(scene->sim->ai->detours->stats.searches, 15);
    ck_assert_uint_gt(scene->sim->ai->squad_state.tokens.stats.granted, 5);
    ck_assert_uint_gt(scene->sim->ai->squad_state.stats.searches, 5);
    thread_pool_destroy(pool);
    scene_destroy(scene);
    return hash;
}

TEST(the_state_after_1000_ticks_is_the_same_with_any_threads_and_either_kernel)
{
    static const uint32_t THREADS[] = {1, 2, 4};
    uint64_t expected = final_hash("portable", 1, 1);
    if (!kernel_is_available(KERNEL_AVX2))
        puts("This processor has no AVX2, so only the portable kernel is run.");
    for (size_t i = 0; i < COUNT_OF(THREADS); i++) {
        if (THREADS[i] > 1)
            ck_assert_uint_eq(final_hash("portable", 1, THREADS[i]), expected);
        if (kernel_is_available(KERNEL_AVX2))
            ck_assert_uint_eq(final_hash("avx2", 1, THREADS[i]), expected);
    }
    ck_assert_uint_ne(final_hash("auto", 2, 1), expected);
}

TEST(state_saved_at_a_random_tick_goes_on_the_same_in_a_fresh_world)
{
    enum { SAVES = 8, TICKS_COMPARED = 40 };
    Scene *original = create("auto", 1);
    Random random = {2024};
    for (int i = 0; i < SAVES; i++) {
        Tick saved_at = world_tick(original->sim->world) + random_below(&random, 2 * (TICKS / SAVES - TICKS_COMPARED));
        run_until(original, saved_at, NULL);
        while (i % 2 == 1 && rebuild_tiles_waiting(original->sim->world->obstacles.rebuild) == 0)
            run_until(original, ++saved_at, NULL);
        StateCopy saved = {0};
        state_copy_take(&saved, original->sim, NULL);

        Scene *fresh = create("auto", 1);
        ck_assert(state_load(fresh->sim, &saved.message));
        sim_restore(fresh->sim);
        for (Tick tick = saved_at; tick <= saved_at + TICKS_COMPARED; tick++) {
            run_until(original, tick, NULL);
            run_until(fresh, tick, NULL);
            EXPECT(sim_hash(fresh->sim) == sim_hash(original->sim), "saved at %d, differs at %d", (int)saved_at,
                   (int)tick);
        }
        state_copy_release(&saved);
        scene_destroy(fresh);
    }
    scene_destroy(original);
}

/* Leaves every trace set, as if nothing were known of who has anything to sweep, to look at or to publish. */
static void forget_traces(Sim *sim)
{
    memset(sim->ai->traces, TRACES_ALL, sim->world->def.capacity);
    memset(sim->published.details_due, DETAILS_ALL, sim->published.capacity);
}

TEST(passing_over_those_with_nothing_new_changes_neither_the_state_nor_what_is_published)
{
    Scene *thrifty = create("auto", 3), *thorough = create("auto", 3);
    const Published *one = &thrifty->sim->published, *other = &thorough->sim->published;
    for (Tick tick = 1; tick <= TICKS; tick++) {
        forget_traces(thorough->sim);
        run_until(thrifty, tick, NULL);
        run_until(thorough, tick, NULL);
        for (uint32_t slot = 0; slot < one->slot_count; slot++) {
            bool is_alike = memcmp(&one->entities[slot], &other->entities[slot], sizeof(NpcdEntity)) == 0 &&
                            npcd_keys_are_equal(&one->keys[slot], &other->keys[slot]);
            EXPECT(is_alike, "%u differs at tick %d", slot, (int)tick);
        }
    }
    ck_assert_uint_eq(sim_hash(thrifty->sim), sim_hash(thorough->sim));
    scene_destroy(thrifty);
    scene_destroy(thorough);
}

TEST(samples_of_a_state_miss_no_byte_in_a_round_of_turns)
{
    enum { MOST_BYTES = 400000, MOST_TURNS = 32 };
    Scene *scene = create("auto", 1);
    const TableSet *set = &scene->sim->tables;
    ck_assert_uint_eq(table_set_sample(set, SIZE_MAX / 2, 7), sim_hash(scene->sim));
    uint64_t samples[MOST_TURNS];
    for (uint32_t turn = 0; turn < MOST_TURNS; turn++)
        samples[turn] = table_set_sample(set, MOST_BYTES, turn);

    const Table *brains = &scene->sim->ai->brains.table;
    for (uint32_t slot = 0; slot < brains->rows; slot += 97) {
        uint32_t noticed = 0;
        *ai_memory(scene->sim->ai, slot) ^= 1;
        for (uint32_t turn = 0; turn < MOST_TURNS; turn++)
            noticed += table_set_sample(set, MOST_BYTES, turn) != samples[turn];
        *ai_memory(scene->sim->ai, slot) ^= 1;
        EXPECT(noticed > 0 && noticed < MOST_TURNS / 2, "%u turns noticed slot %u", noticed, slot);
    }
    scene_destroy(scene);
}

TEST(every_column_counts_towards_the_hash)
{
    Scene *scene = create("auto", 1);
    run_until(scene, 100, NULL);
    aliases_name_obstacle(&scene->sim->game_link->aliases, (EntityId){0, 1}, 1);
    uint64_t hash = sim_hash(scene->sim);
    const TableSet *set = &scene->sim->tables;
    for (uint32_t t = 0; t < set->count; t++) {
        const Table *table = set->tables[t];
        for (const Column *column = table->schema->columns;
             column < table->schema->columns + table->schema->column_count; column++) {
            uint8_t *last = &table_column_data(table, column)[table->rows * table_cell_bytes(table, column) - 1];
            *last ^= 1;
            EXPECT(sim_hash(scene->sim) != hash, "%s.%s is not hashed", table->schema->name, column->name);
            *last ^= 1;
        }
    }
    scene_destroy(scene);
}

TEST(state_from_another_world_is_refused_and_changes_nothing)
{
    Scene *scene = create("auto", 1);
    StateCopy saved = {0};
    state_copy_take(&saved, scene->sim, NULL);

    Scene *small = scene_create(SCENE_TWO_FLOORS, "settings: {max_players: 2}", NULL);
    uint64_t hash = sim_hash(small->sim);
    ck_assert(!state_load(small->sim, &saved.message));
    ck_assert_uint_eq(sim_hash(small->sim), hash);
    state_copy_release(&saved);
    scene_destroy(small);
    scene_destroy(scene);
}

TEST(a_tick_in_which_no_obstacle_changes_does_not_allocate)
{
    Scene *scene = create_with("auto", 1, 0);
    uint64_t before = test_allocations();
    EXPECT(before > 0, "allocations are not being counted");
    run_until(scene, 300, NULL);
    ck_assert_uint_eq(test_allocations(), before);
    scene_destroy(scene);
}

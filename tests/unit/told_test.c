/* What a client is told of poses, keys, health, actions, fixtures and events. */
#include "tests/unit/edit.h"
#include "tests/unit/wire.h"

#include "world/combat/health.h"
#include "world/core/angle.h"

enum { MTU = 1372, LEAST_MTU = 548 };

#define PLAYER_AT(x, z) "{archetype: player, at: [" #x ", 0, " #z "], radius: 0, yaw: 0}"
#define NPC_AT(name, x, z) "{archetype: " #name ", at: [" #x ", 0, " #z "], radius: 0, yaw: 0}"

/* With no entity, the world's. */
static NpcdKey key_of(const NpcdSession *session, const NpcdEntity *entity, const char *name)
{
    NpcdKey key;
    if (entity)
        npcd_session_key(session, entity, name, &key);
    else
        npcd_session_world_key(session, name, &key);
    return key;
}

static const NpcdEntity *first_npc(const NpcdSession *session)
{
    const NpcdEntity *entity = npcd_session_find(session, 0, 1);
    EXPECT(entity, "the NPC is not in view");
    return entity;
}

static void reload(Wire *wire, const char *world)
{
    edit_apply(wire->scene, world, NULL);
    net_reload(wire->net, wire->scene->content);
}

TEST(a_client_sees_gaits_and_a_head_that_sweeps_while_the_body_is_still)
{
    Wire *wire = wire_create(scene_field(30),
                             "machines: {scanner: {states: {scan: {do: {Scan: {arc: 120, period: 2s}}}}}}\n"
                             "archetypes: {owl: {brain: scanner}}\nspawns: [" NPC_AT(owl, 9, 9) "," PLAYER_AT(3, 3) "]",
                             1);
    NpcdSession *session = wire_join(wire, 0, MTU);
    float widest = 0.0f;
    for (uint32_t tick = 0; tick < 90; tick++) {
        wire->clients[0].input = (NpcdInput){.move_x = 1.0f, .gait = tick % NPCD_GAIT_COUNT};
        wire_run(wire, 1);
        const NpcdEntity *owl = first_npc(session);
        float look = angle_wrap(npcd_yaw_from_facing(owl->facing + owl->head_turn));
        float error = fabsf(angle_wrap(look - world_look_yaw(wire->scene->sim->world, 0)));
        EXPECT(owl->facing == 0 && error < 3.0f * RADIANS_PER_DEGREE, "the look is wrong at tick %u", tick);
        EXPECT(npcd_session_avatar(session)->gait == tick % NPCD_GAIT_COUNT, "the gait is wrong at tick %u", tick);
        widest = max_f32(widest, look);
    }
    ck_assert_float_gt(widest, 55.0f * RADIANS_PER_DEGREE);
    wire_expect_clean(session);
    wire_destroy(wire);
}

TEST(a_meter_looks_full_only_when_it_is_and_the_target_is_told_until_it_leaves)
{
    Wire *wire = wire_create(scene_field(30),
                             "factions: {watch: {enemies: player}}\n"
                             "archetypes: {eye: {faction: watch, meters: {alarm: {fill: 33.2, drain: 100}}}}\n"
                             "spawns: [" NPC_AT(eye, 9, 9) "," PLAYER_AT(9, 13) "]",
                             1);
    NpcdSession *session = wire_join(wire, 0, MTU);
    const Sim *sim = wire->scene->sim;
    const Key *key = schema_find(&sim->content->ai.schema, "alarm");
    for (int tick = 0; tick < 120; tick++) {
        wire_run(wire, 1);
        double truth = entry_value(board_read(ai_memory(sim->ai, 0), key)).real;
        double told = key_of(session, first_npc(session), "alarm").number;
        EXPECT(fabs(told - truth) < 1.0 && (told == 100.0) == (truth == 100.0), "%g was told as %g", truth, told);
    }
    NpcdKey meter = key_of(session, first_npc(session), "alarm");
    ck_assert(meter.type == NPCD_KEY_METER && meter.number == 100.0);
    ck_assert(npcd_id_equal(first_npc(session)->target, *npcd_session_avatar_id(session)));

    wire_leave(wire, 0);
    wire_run(wire, 10);
    ck_assert_uint_eq(sim->published.entities[0].target.generation, 0);
    wire_destroy(wire);
}

#define KEYS                                                                                                           \
    "  armed: {type: bool, replicated: true}\n  coins: {type: integer, replicated: true}\n"                            \
    "  pace: {type: number, replicated: true}\n  mood: {type: text, replicated: true}\n"                               \
    "  me: {type: entity, replicated: true}\n  camp: {type: position, scope: squad, replicated: true}\n"               \
    "  round: {type: integer, scope: world, replicated: true}\n  secret: {type: integer, initial: 5}\n"                \
    "machines: {setter: {states: {\n"                                                                                  \
    "  set: {enter: \"armed = true; coins = -7; pace = 0.25; mood = 'very cross'; me = self; round = 3;"               \
    " camp = point(1, 2, 3)\", to: [{clear: {after: 2s}}]},\n"                                                         \
    "  clear: {enter: \"armed = false; coins = 0; pace = 0; mood = ''; me = nobody; round = 0; camp = nowhere\"}}}}\n" \
    "archetypes: {setter: {brain: setter}, mate: }\n"                                                                  \
    "spawns: [{archetype: setter, squad: a}, {archetype: mate, squad: a}]\n"

static void expect_keys_set(const NpcdSession *session)
{
    const NpcdEntity *npc = first_npc(session);
    ck_assert(key_of(session, npc, "armed").number == 1.0);
    ck_assert(key_of(session, npc, "coins").number == -7.0);
    ck_assert(key_of(session, npc, "pace").number == 0.25);
    NpcdKey mood = key_of(session, npc, "mood");
    ck_assert_str_eq(mood.text, "very cross");
    ck_assert(npcd_id_equal(key_of(session, npc, "me").entity, npcd_entity_id(npc)));
    ck_assert_int_eq(key_of(session, npc, "secret").type, NPCD_KEY_ABSENT);

    const NpcdEntity *mate = npcd_session_find(session, 1, 1);
    ck_assert(key_of(session, mate, "camp").position[2] == 3.0f);
    ck_assert_int_eq(key_of(session, mate, "coins").type, NPCD_KEY_ABSENT);
    ck_assert_int_eq(key_of(session, npc, "round").type, NPCD_KEY_ABSENT);
    ck_assert(key_of(session, NULL, "round").number == 3.0);
}

TEST(replicated_keys_of_every_type_and_scope_arrive_keep_their_names_in_a_reload_and_clear)
{
    Wire *wire = wire_create(scene_field(20), "blackboard:\n" KEYS, 1);
    NpcdSession *session = wire_join(wire, 0, MTU);
    wire_run(wire, 20);
    expect_keys_set(session);

    reload(wire, "blackboard:\n  rank: {type: integer, initial: 2, replicated: true}\n" KEYS);
    wire->loss = 1.0f;
    wire_run(wire, 2);
    expect_keys_set(session);
    wire->loss = 0.0f;
    wire_run(wire, 5);
    expect_keys_set(session);
    ck_assert(key_of(session, first_npc(session), "rank").number == 2.0);

    reload(wire, "blackboard:\n" KEYS);
    wire_run(wire, 90);
    ck_assert_uint_eq(npcd_session_keys(session, first_npc(session))->count, 0);
    ck_assert_uint_eq(npcd_session_keys(session, NULL)->count, 0);
    wire_expect_clean(session);
    wire_destroy(wire);
}

#define LONG_TEXT \
    "{type: text, replicated: true, initial: '~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~~'}"
#define FAR_POINT "{type: position, replicated: true, initial: [-1, -1, -1]}"
#define FULL_BOARD \
    "blackboard:\n  a: " LONG_TEXT "\n  b: " LONG_TEXT "\n  c: " FAR_POINT "\n  d: " FAR_POINT "\n  e: " FAR_POINT "\n"

TEST(the_most_keys_that_content_may_have_fit_the_least_datagram_and_more_are_refused)
{
    Wire *wire = wire_create(scene_field(20), FULL_BOARD "archetypes: {a: }\nspawns: [{archetype: a, count: 9}]", 1);
    NpcdSession *session = wire_join(wire, 0, LEAST_MTU);
    wire_run(wire, 30);
    ck_assert_uint_eq(npcd_session_keys(session, first_npc(session))->count, NPCD_MAX_KEY_VALUES);
    ck_assert_uint_le(wire->clients[0].largest_packet, LEAST_MTU);
    wire_expect_clean(session);

    Reload *refused = edit_prepare(wire->scene, NULL, FULL_BOARD "  f: {type: bool, replicated: true}\n", NULL);
    ck_assert_int_eq(refused->verdict, RELOAD_HAS_ERRORS);
    EXPECT_CONTAINS(refused->diagnostics.lines.items[0], "no room to replicate 'f'");
    reload_destroy(refused);
    wire_destroy(wire);
}

#define BRUTE                                                                                                \
    "weapons: {club: {damage: 30.5, wind_up: 500ms, recovery: 500ms}}\n"                                     \
    "machines: {brute: {states: {roar: {do: [{Say: grr}, {Play: {cue: roar, duration: 1s}}], to: hit},\n"    \
    "  hit: {do: {Attack: player}, to: [{hit: {on: success}}, roar]}}}}\n"                                   \
    "archetypes: {player: {health: 100, body_lasts: 1s}, brute: {health: 50, weapon: club, brain: brute}}\n" \
    "spawns: [" NPC_AT(brute, 9, 9) "," PLAYER_AT(9, 10.5) "]\n"

static const char *action_name(const NpcdSession *session, const NpcdEntity *entity)
{
    return npcd_session_name(session, NPCD_ACTION_NAMES, entity->action.name);
}

TEST(a_client_sees_a_wind_up_the_blow_its_own_death_and_its_next_avatar)
{
    Wire *wire = wire_create(scene_field(20), BRUTE, 1);
    NpcdSession *session = wire_join(wire, 0, MTU);
    NpcdEvent event = wire_await(wire, 0, NPCD_BARK, 30);
    ck_assert_str_eq(npcd_session_name(session, NPCD_LINE_NAMES, event.name), "grr");
    wire_run(wire, 10);
    ck_assert_str_eq(action_name(session, first_npc(session)), "roar");
    ck_assert_str_eq(npcd_session_name(session, NPCD_ITEM_NAMES, first_npc(session)->wielded - 1), "club");

    NpcdId first_life = *npcd_session_avatar_id(session);
    wire_run(wire, 30);
    NpcdAction swing = first_npc(session)->action;
    ck_assert_str_eq(action_name(session, first_npc(session)), "attack");
    ck_assert(swing.outcome == NPCD_OUTCOME_PENDING && swing.ticks == 30 && swing.repeats == 0);
    ck_assert(npcd_id_equal(swing.target, first_life) && swing.item == first_npc(session)->wielded);

    event = wire_await(wire, 0, NPCD_HIT, 30);
    ck_assert(event.amount == 30.5f && npcd_id_equal(event.subject, first_life) && event.actor.generation == 1);
    ck_assert_float_eq_tol(npcd_session_action_seconds(session, first_npc(session)), 0.5f, 0.04f);
    ck_assert_uint_eq(first_npc(session)->action.outcome, NPCD_OUTCOME_HIT);
    ck_assert(npcd_session_avatar(session)->health == 70 && npcd_session_avatar(session)->max_health == 100);

    event = wire_await(wire, 0, NPCD_DEATH, 150);
    ck_assert(npcd_id_equal(event.subject, first_life) && npcd_entity_is_dead(npcd_session_avatar(session)));
    ck_assert_uint_eq(first_npc(session)->action.repeats, 3);

    /* The key is held down from before the new avatar exists. */
    wire->clients[0].input = (NpcdInput){.move_z = 1.0f, .gait = NPCD_RUN};
    wire_run(wire, 55);
    const NpcdEntity *avatar = npcd_session_avatar(session);
    ck_assert(avatar && !npcd_id_equal(npcd_entity_id(avatar), first_life) && avatar->health == 100);
    ck_assert_int_gt(avatar->motion.velocity_cm_s[2], 300);
    ck_assert_ptr_null(npcd_session_find(session, first_life.slot, first_life.generation));
    wire_expect_clean(session);
    wire_destroy(wire);
}

TEST(cues_lines_and_items_keep_their_names_when_a_reload_numbers_them_afresh)
{
    Wire *wire = wire_create(scene_field(20), BRUTE, 1);
    NpcdSession *session = wire_join(wire, 0, MTU);
    wire_run(wire, 10);
    NpcdEntity before = *first_npc(session);

    reload(wire, "archetypes: {player: , mime: {brain: mime}, brute: {health: 50, weapon: club, brain: brute}}\n"
                 "weapons: {axe: {damage: 1}, club: {damage: 1}}\nspawns: [" NPC_AT(
                     brute, 9,
                     9) "]\n"
                        "machines: {mime: {states: {a: {do: [{Say: hush}, {Play: {cue: bow, duration: 1s}}]}}},\n"
                        "  brute: {states: {a: {do: [{Wait: 1s}, {Say: grr}, {Play: {cue: roar, duration: 9s}}]}}}}");
    for (NpcdEvent old; npcd_session_next_event(session, &old);)
        continue;
    NpcdEvent bark = wire_await(wire, 0, NPCD_BARK, 60);
    wire_run(wire, 5);
    ck_assert_str_eq(npcd_session_name(session, NPCD_LINE_NAMES, bark.name), "grr");
    ck_assert_uint_eq(bark.name, 0);
    ck_assert_str_eq(action_name(session, first_npc(session)), "roar");
    ck_assert(first_npc(session)->action.name == before.action.name && first_npc(session)->wielded == before.wielded);
    ck_assert_str_eq(npcd_session_name(session, NPCD_ITEM_NAMES, 1), "axe");

    reload(wire, "archetypes: {brute: }\nspawns: [" NPC_AT(brute, 9, 9) "]");
    wire_run(wire, 2);
    ck_assert(first_npc(session)->wielded == 0 && first_npc(session)->max_health == 0);
    ck_assert_str_ne(action_name(session, first_npc(session)), "roar");
    wire_expect_clean(session);
    wire_destroy(wire);
}

#define BRAWL                                                                                                  \
    "weapons: {club: {damage: 30}}\nfactions: {red: {enemies: [blue, player]}, blue: {enemies: player}}\n"     \
    "machines: {brawler: {states: {look: {do: Scan, to: {chase: sees_target}},\n"                              \
    "  chase: {do: {Follow: {target: '{target}', gait: run}}, to: [{hit: distance(target) < 2}, look]},\n"     \
    "  hit: {do: [{Say: ha}, {Attack: '{target}'}], to: look}}}}\n"                                            \
    "archetypes:\n  player: {health: 60, body_lasts: 1s}\n"                                                    \
    "  red: {faction: red, health: 60, weapon: club, body_lasts: 1s, brain: brawler, regeneration: {rate: 9}," \
    " meters: {alarm: {fill: 60, drain: 30}}}\n  blue: {extends: red, faction: blue}\n"                        \
    "spawns: [{archetype: red, count: 30, respawn: 1s}, {archetype: blue, count: 30, respawn: 1s}]\n"

TEST(a_brawl_seen_over_a_bad_link_passes_every_check_converges_and_does_not_allocate)
{
    Wire *wire = wire_create(scene_field(30), BRAWL, 2);
    NpcdSession *session = wire_join(wire, 0, LEAST_MTU);
    wire->loss = 0.2f;
    wire->max_delay_ticks = 5;
    wire_run(wire, 1);
    uint64_t allocations = test_allocations();
    wire_run(wire, 600);
    ck_assert_uint_eq(test_allocations(), allocations);
    wire_expect_clean(session);

    NpcdSession *latecomer = wire_join(wire, 1, MTU);
    wire_run(wire, 30);
    wire->loss = 0.0f;
    wire->max_delay_ticks = 0;
    wire_run(wire, 20);
    const World *world = wire->scene->sim->world;
    ck_assert_uint_gt(*world->globals.departures, 100);
    for (uint32_t slot = 0; slot < world->entities.table.rows; slot++) {
        const NpcdEntity *entity = npcd_session_find(latecomer, slot, world->entities.generation[slot]);
        if (!entity)
            continue;
        EXPECT(entity->health == (uint32_t)ceilf(health_of(world, slot)), "slot %u has the wrong health", slot);
        EXPECT(entity->action.outcome == world->combat.actions.outcome[slot], "slot %u has the wrong outcome", slot);
        EXPECT(entity->target.slot == ai_target(wire->scene->sim->ai, slot).slot, "slot %u has the wrong target", slot);
    }
    wire_expect_clean(latecomer);
    wire_destroy(wire);
}

TEST(lights_come_and_go_with_a_reload)
{
    Wire *wire = wire_create(scene_field(20),
                             "lights: {a: {at: [1, 2, 3], range: 7, intensity: 0.5}, b: {at: [4, 2, 3], range: 7}}", 1);
    NpcdSession *session = wire_join(wire, 0, MTU);
    wire_run(wire, 1);
    uint32_t count;
    const NpcdFixture *lights = npcd_session_fixtures(session, NPCD_LIGHTS, &count);
    ck_assert(count == 2 && lights[0].state == 1 && lights[0].radius == 7.0f && lights[0].intensity == 0.5f);

    reload(wire, "lights: {c: {at: [1, 2, 3], range: 7, intensity: 0.5}}");
    wire_run(wire, 1);
    lights = npcd_session_fixtures(session, NPCD_LIGHTS, &count);
    ck_assert_uint_eq(count, 1);
    ck_assert_str_eq(lights[0].name, "c");

    reload(wire, "archetypes: {}");
    wire_run(wire, 1);
    npcd_session_fixtures(session, NPCD_LIGHTS, &count);
    ck_assert_uint_eq(count, 0);
    wire_destroy(wire);
}

static void happen(Wire *wire, HappeningKind kind, EntityId subject, float x, uint32_t times)
{
    for (uint32_t i = 0; i < times; i++)
        happenings_add(&wire->scene->sim->world->happenings,
                       (Happening){kind, .subject = subject, .position = {x, 0.0f, 5.0f}, .amount = (float)i});
}

static Wire *quiet_field(void)
{
    Wire *wire = wire_create(scene_field(60),
                             "settings: {view_distance: 20}\nlights: {lamp: {at: [1, 2, 3], range: 7}}\n"
                             "spawns: [" PLAYER_AT(5, 5) "]",
                             1);
    wire_join(wire, 0, MTU);
    wire_run(wire, 1);
    return wire;
}

TEST(events_go_to_those_who_have_the_place_in_view_or_had_a_part)
{
    Wire *wire = quiet_field();
    happen(wire, HAPPENED_NOISE, NOBODY, 26.0f, 1);
    happen(wire, HAPPENED_NOISE, NOBODY, 24.0f, 1);
    happen(wire, HAPPENED_EVENT, NOBODY, 5.0f, 1);
    happen(wire, HAPPENED_MISS, wire->scene->sim->players.avatar[0], 50.0f, 1);
    wire->loss = 1.0f;
    wire_run(wire, 3);

    NpcdEvent event;
    NpcdSession *session = wire->clients[0].session;
    ck_assert(npcd_session_next_event(session, &event) && event.position[0] == 24.0f && event.tick == 2);
    ck_assert(npcd_session_next_event(session, &event) && event.kind == NPCD_MISS);
    ck_assert(!npcd_session_next_event(session, &event));
    wire_destroy(wire);
}

TEST(events_wait_for_the_next_snapshot_only_if_that_is_near)
{
    static const struct {
        uint32_t send_rate;
        Tick longest_wait_ticks;
        uint32_t ticks_with_events; /* of 30 */
    } CASES[] = {{30, 0, 30}, {15, 1, 15}, {10, 2, 10}, {2, 2, 26}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char world[128];
        snprintf(world, sizeof world, "settings: {send_rate: %u}\nspawns: [" PLAYER_AT(5, 5) "]", CASES[i].send_rate);
        Wire *wire = wire_create(scene_field(60), world, 1);
        NpcdSession *session = wire_join(wire, 0, MTU);
        wire_run(wire, 30);

        uint32_t events = 0, ticks_with_events = 0;
        Tick longest_wait_ticks = 0;
        for (int tick = 0; tick < 30; tick++) {
            happen(wire, HAPPENED_NOISE, NOBODY, 5.0f, 1);
            wire_run(wire, 1);
            uint32_t before = events;
            for (NpcdEvent event; npcd_session_next_event(session, &event); events++) {
                Tick waited = wire->scene->sim->published.tick - event.tick;
                longest_wait_ticks = waited > longest_wait_ticks ? waited : longest_wait_ticks;
            }
            ticks_with_events += events > before;
        }
        ck_assert_uint_eq(events, 30);
        ck_assert_uint_eq(longest_wait_ticks, CASES[i].longest_wait_ticks);
        ck_assert_uint_eq(ticks_with_events, CASES[i].ticks_with_events);
        wire_destroy(wire);
    }
}

TEST(of_too_many_events_the_important_are_sent_in_order_and_the_rest_are_counted)
{
    Wire *wire = quiet_field();
    NpcdSession *session = wire->clients[0].session;
    happen(wire, HAPPENED_NOISE, NOBODY, 5.0f, 100);
    happen(wire, HAPPENED_MISS, NOBODY, 5.0f, 100);
    happen(wire, HAPPENED_MISS, wire->scene->sim->players.avatar[0], 5.0f, 1);
    wire_run(wire, 1);

    NpcdEvent event;
    for (int i = 0; i < MAX_EVENTS_PER_TICK - 1; i++)
        EXPECT(npcd_session_next_event(session, &event) && event.kind == NPCD_MISS && event.amount == (float)i, "%d",
               i);
    ck_assert(npcd_session_next_event(session, &event) && event.subject.generation == 1);
    ck_assert_uint_eq(npcd_session_stats(session)->events_missed, 201 - MAX_EVENTS_PER_TICK);
    ck_assert_uint_eq(net_stats(wire->net).events_dropped, 201 - MAX_EVENTS_PER_TICK);
    wire_destroy(wire);
}

TEST(a_client_that_is_behind_is_sent_nothing_reliable_and_then_catches_up)
{
    Wire *wire = quiet_field();
    WireClient *client = &wire->clients[0];
    uint64_t packets = client->reliable_packets;
    client->backlog = NET_MAX_BACKLOG;
    for (int tick = 0; tick < 9; tick++) {
        happen(wire, HAPPENED_NOISE, NOBODY, 5.0f, 1);
        lights_set(wire->scene->sim->world, 0, tick % 2);
        wire_run(wire, 1);
    }
    wire_run(wire, 2);
    ck_assert_uint_eq(client->reliable_packets, packets);

    client->backlog = 0;
    wire_run(wire, 5);
    uint32_t count;
    ck_assert_uint_eq(npcd_session_fixtures(client->session, NPCD_LIGHTS, &count)->state, 0);
    ck_assert_uint_eq(npcd_session_stats(client->session)->events_missed, 9);
    ck_assert_uint_eq(client->reliable_packets, packets + 2);
    wire_destroy(wire);
}

TEST(a_game_that_does_not_read_its_events_keeps_the_newest)
{
    Wire *wire = quiet_field();
    for (int tick = 0; tick < 10; tick++) {
        happen(wire, HAPPENED_NOISE, NOBODY, 5.0f, 64);
        wire_run(wire, 1);
    }
    NpcdEvent event;
    ck_assert(npcd_session_next_event(wire->clients[0].session, &event) && event.tick == 4 && event.amount == 0.0f);
    ck_assert_uint_eq(npcd_session_stats(wire->clients[0].session)->events_missed, 128);
    wire_destroy(wire);
}

/* What the end-to-end tests of the link cannot reach: its clock, a very large world, and orders at random. */
#include "server/store/state.h"
#include "tests/support/link_game.h"
#include "tests/support/random_orders.h"
#include "tests/unit/stage.h"

typedef struct {
    Scene *scene;
    LinkServer *link;
    Stream received;
    size_t backlog;
    double now_s;

    uint32_t updates, identities;
    size_t largest_update;
    bool is_synced, is_closed;
    Npcd__Link__Goodbye__Reason goodbye;
} Rig;

static void on_send(void *context, uint32_t peer, Bytes bytes)
{
    (void)peer;
    Rig *rig = context;
    rig->largest_update = bytes.size > rig->largest_update ? bytes.size : rig->largest_update;
    stream_add(&rig->received, bytes);
}

static void on_close(void *context, uint32_t peer)
{
    (void)peer;
    ((Rig *)context)->is_closed = true;
}

static size_t on_backlog(void *context, uint32_t peer)
{
    (void)peer;
    return ((Rig *)context)->backlog;
}

static void deliver(Rig *rig, Stream *stream)
{
    size_t room;
    memcpy(link_room(rig->link, 0, &room), stream->items, stream->count);
    link_receive(rig->link, 0, stream->count);
    free(stream->items);
}

static void open_rig(Rig *rig, Scene *scene)
{
    LinkSecrets secrets = {.game = {1, {{sizeof LINK_GAME_SECRET - 1, LINK_GAME_SECRET}}}};
    *rig = (Rig){scene, link_create(scene->sim, (LinkTransport){rig, on_send, on_close, on_backlog}, false)};
    link_set_secrets(rig->link, &secrets);
    link_connect(rig->link, 0);
}

static void say_hello(Rig *rig)
{
    Npcd__Link__FromNpcd *message = stream_take_message(&rig->received);
    Stream stream = {0};
    stream_add_hello(&stream, message->challenge, 1);
    stream_add_subscription_to_all(&stream);
    deliver(rig, &stream);
    npcd__link__from_npcd__free_unpacked(message, NULL);
}

static void tick(Rig *rig, double seconds)
{
    link_set_time(rig->link, rig->now_s += seconds);
    sim_step(rig->scene->sim, link_take_inputs(rig->link), NULL);
    link_send(rig->link);
    for (Npcd__Link__FromNpcd *message; (message = stream_take_message(&rig->received));) {
        if (message->body_case == NPCD__LINK__FROM_NPCD__BODY_GOODBYE)
            rig->goodbye = message->goodbye->reason;
        if (message->body_case == NPCD__LINK__FROM_NPCD__BODY_UPDATE) {
            rig->updates++;
            rig->is_synced = message->update->is_synced;
            for (size_t i = 0; i < message->update->n_entities; i++)
                rig->identities += message->update->entities[i]->identity != NULL;
        }
        npcd__link__from_npcd__free_unpacked(message, NULL);
    }
}

static void ping(Rig *rig)
{
    Npcd__Link__ToNpcd message = NPCD__LINK__TO_NPCD__INIT;
    message.body_case = NPCD__LINK__TO_NPCD__BODY_PING;
    message.ping = &(Npcd__Link__Ping)NPCD__LINK__PING__INIT;
    Stream stream = {0};
    stream_add_message(&stream, &message);
    deliver(rig, &stream);
}

static void close_rig(Rig *rig)
{
    link_destroy(rig->link);
    scene_destroy(rig->scene);
    free(rig->received.items);
}

/* Returns how many seconds it took. */
static int wait_for_goodbye(Rig *rig, bool pings)
{
    int seconds = 0;
    for (; !rig->is_closed && seconds < 100; seconds++) {
        if (pings)
            ping(rig);
        tick(rig, 1.0);
    }
    return seconds;
}

TEST(a_stranger_has_the_handshake_time_to_say_hello)
{
    Rig rig;
    open_rig(&rig, stage_field(8, "settings: {handshake_time: 3s}", NULL));
    ck_assert_int_eq(wait_for_goodbye(&rig, false), 4);
    ck_assert_int_eq(rig.goodbye, NPCD__LINK__GOODBYE__REASON__SILENT);
    close_rig(&rig);
}

TEST(a_game_that_pings_stays_and_hears_a_heartbeat_and_a_silent_one_is_sent_away)
{
    Rig rig;
    open_rig(&rig, stage_field(8, "{}", NULL));
    say_hello(&rig);
    ck_assert_int_eq(wait_for_goodbye(&rig, true), 100);
    ck_assert_uint_eq(rig.updates, 99);
    for (int i = 0; i < 20; i++)
        tick(&rig, 0.0);
    ck_assert_uint_eq(rig.updates, 99);

    ck_assert_int_eq(wait_for_goodbye(&rig, false), 10);
    ck_assert_int_eq(rig.goodbye, NPCD__LINK__GOODBYE__REASON__SILENT);
    close_rig(&rig);
}

TEST(a_game_that_never_reads_is_sent_nothing_and_then_sent_away)
{
    Rig rig;
    open_rig(&rig, stage_field(8, "{}", NULL));
    say_hello(&rig);
    tick(&rig, 0.0);
    rig.backlog = LINK_BEHIND_BYTES;
    ck_assert_int_eq(wait_for_goodbye(&rig, true), 31);
    ck_assert_int_eq(rig.goodbye, NPCD__LINK__GOODBYE__REASON__TOO_SLOW);
    ck_assert_uint_eq(rig.updates, 0);
    close_rig(&rig);
}

TEST(a_large_world_is_told_over_several_ticks_and_each_entity_once)
{
    Rig rig;
    open_rig(&rig, stage_field(200, "{archetypes: {post: {}}, spawns: [{archetype: post, count: 20000}]}", NULL));
    say_hello(&rig);
    tick(&rig, 0.0);
    while (!rig.is_synced && rig.updates < 20)
        tick(&rig, 0.0);
    ck_assert(rig.is_synced && rig.updates > 1);
    ck_assert_uint_eq(rig.identities, 20000);
    ck_assert_uint_lt(rig.largest_update, 600000);
    close_rig(&rig);
}

TEST(with_no_game_a_remote_action_fails_at_once)
{
    Scene *scene = stage_field(8, "{archetypes: {mage: {brain: tree.xml}}, spawns: [{archetype: mage}]}",
                               TREE("<Fallback><Remote action='hex'/><Sleep name='alone' msec='9s'/></Fallback>"));
    scene_run(scene, 1);
    ck_assert_str_eq(stage_state(scene, 0), "alone");
    scene_destroy(scene);
}

static const char BUSY_WORLD[] =
    "settings: {max_players: 1, max_mirrored: 6, max_spawned: 9, max_obstacles: 5, reconnect_grace: 1s}\n"
    "doors: {gate: {at: [16, 0, 16], size: [3, 3, 1]}}\n"
    "lights: {lamp: {at: [9, 3, 9]}}\n"
    "links: {hop: {from: [2, 0, 2], to: [28, 0, 28], duration: 1s, kind: lift}}\n"
    "obstacles: {cart: {at: [20, 0, 9], size: [2, 2, 2]}}\n"
    "blackboard: {mood: text}\n"
    "scripts: [rules.lua]\n"
    "factions: {watch: {enemies: [player, rebels]}}\n"
    "influence: {foes: {from: [enemies, allies, player], range: 9}}\n"
    "weapons: {axe: {damage: 2}}\n"
    "archetypes:\n"
    "  player: {health: 9, body_lasts: 1s}\n"
    "  guard: {brain: tree.xml, faction: watch, health: 9, body_lasts: 1s, weapon: axe, sight: {cone: 360}}\n"
    "  rebel: {extends: guard, faction: rebels}\n"
    "spawns: [{archetype: guard, count: 9, respawn: 1s}, {archetype: rebel, count: 9, respawn: 1s}]\n";

static const char BUSY_TREE[] = TREE(
    "<Timeout msec='2s'><RandomFallback><Sequence><Follow target='{target}'/><Attack target='{target}'/></Sequence>"
    "<Remote action='hex' timeout='1s'/><Wander avoid='foes'/><WaitForEvent event='call'/>"
    "</RandomFallback></Timeout>");

static const char BUSY_RULES[] = "npcd.on_command('call', function(player) npcd.damage(player, 2) end)\n"
                                 "npcd.on_leave(function(player) npcd.damage(player, 99) end)\n";

static Scene *create_busy(void)
{
    char *field = scene_field(32);
    Bundle files = {0};
    bundle_add(&files, "tree.xml", bytes_of(BUSY_TREE));
    bundle_add(&files, "rules.lua", bytes_of(BUSY_RULES));
    Scene *scene = scene_create_with(field, BUSY_WORLD, &files);
    free(field);
    return scene;
}

typedef struct {
    uint32_t given[32], refused[32]; /* by kind */
} Tally;

static void count_refusal(void *context, const LinkInput *input, uint32_t index, const Problem *problem)
{
    EXPECT(problem->text[0], "a refusal gave no reason");
    ((Tally *)context)->refused[input->message->orders->orders[index]->body_case]++;
}

static void step_wildly(Scene *scene, Tally *tally)
{
    static const OrderNames NAMES = {"guard", "gate", "lamp", "cart", "rebels", "mood", "call", 32};
    Tick tick = world_tick(scene->sim->world);
    Random random = random_for(7, NOBODY, tick, 0);
    RandomOrders orders;
    random_orders_fill(&orders, scene->sim, &NAMES, true, &random);
    orders.input.refuse = count_refusal;
    orders.input.context = tally;
    if (tick % 300 == 0 || tick % 300 == 250)
        orders.input = (LinkInput){tick % 300 == 0 ? LINK_GAME_CAME : LINK_GAME_WENT, .serial = UINT64_MAX - tick};
    for (uint32_t i = 0; i < RANDOM_ORDER_COUNT && orders.input.kind == LINK_MESSAGE; i++)
        tally->given[orders.items[i].order.body_case]++;
    sim_step(scene->sim, (Inputs){&(Input){INPUT_LINK, .link = &orders.input}, 1}, NULL);

    const Entities *entities = &scene->sim->world->entities;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++)
        EXPECT(vec3_is_finite(entities->position[slot]), "tick %d: slot %u is nowhere", (int)tick, slot);
}

TEST(any_orders_are_safe_and_a_world_that_is_resumed_takes_them_alike)
{
    Scene *live = create_busy();
    Tally tally = {0};
    for (int round = 0; round < 20; round++) {
        for (int i = 0; i < 77; i++)
            step_wildly(live, &tally);
        StateCopy saved = {0};
        state_copy_take(&saved, live->sim, NULL);
        Scene *resumed = create_busy();
        sim_destroy(resumed->sim);
        resumed->sim = sim_create_empty(resumed->content, &resumed->level,
                                        (SimRoom){saved.message.capacity, saved.message.max_obstacles});
        ck_assert(state_load(resumed->sim, &saved.message));
        sim_restore(resumed->sim);
        for (int i = 0; i < 60; i++) {
            step_wildly(live, &tally);
            step_wildly(resumed, &(Tally){0});
            EXPECT(sim_hash(resumed->sim) == sim_hash(live->sim), "round %d differs after %d ticks", round, i);
        }
        state_copy_release(&saved);
        scene_destroy(resumed);
    }

    const ProtobufCMessageDescriptor *kinds = &npcd__link__order__descriptor;
    for (const ProtobufCFieldDescriptor *kind = kinds->fields; kind < kinds->fields + kinds->n_fields; kind++)
        EXPECT(tally.given[kind->id] > tally.refused[kind->id], "no %s was ever carried out", kind->name);
    scene_destroy(live);
}

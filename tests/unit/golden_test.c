/* The bytes of protocol version 1 mean what they have always meant. */
#include "tests/unit/wire.h"

#include "proto/client/internal.h"
#include "world/core/angle.h"

#include <sodium.h>

typedef struct {
    size_t size;
    uint8_t data[NPCD_MAX_CLIENT_MESSAGE_BYTES];
} Packet;

static Packet golden(const char *name)
{
    FILE *file = fopen(GOLDEN_WIRE, "r");
    ck_assert_ptr_nonnull(file);
    Packet packet = {0};
    char line[2 * sizeof packet.data];
    while (fgets(line, sizeof line, file)) {
        const char *hex = strchr(line, ' ') + 1;
        if (strncmp(line, name, strlen(name)) == 0 && line[strlen(name)] == ' ')
            sodium_hex2bin(packet.data, sizeof packet.data, hex, strlen(hex), "\n", &packet.size, NULL);
    }
    fclose(file);
    EXPECT(packet.size > 0, "there is no golden %s", name);
    return packet;
}

static void receive(NpcdSession *session, const char *name)
{
    Packet packet = golden(name);
    npcd_session_receive(session, packet.data, packet.size);
    EXPECT(npcd_session_stats(session)->malformed + npcd_session_stats(session)->forged == 0, "%s was refused", name);
}

static void expect_golden(const char *name, const Packet *written)
{
    Packet wanted = golden(name);
    EXPECT(bytes_are_equal((Bytes){written->data, written->size}, (Bytes){wanted.data, wanted.size}), "%s differs",
           name);
}

static void expect_greeting(NpcdSession *session, const char *name)
{
    Packet packet;
    packet.size = npcd_session_write_greeting(session, packet.data);
    expect_golden(name, &packet);
}

static Packet write_input(NpcdSession *session, uint32_t tick, NpcdInput input)
{
    Packet packet;
    npcd_session_set_time(session, tick / 30.0);
    packet.size = npcd_session_write_input(session, &input, packet.data);
    return packet;
}

static void expect_the_golden_entity(const NpcdSession *session)
{
    const NpcdEntity wanted = {
        .slot = 300,
        .generation = 7,
        .archetype = 1,
        .motion = {{1234, 50, -678}, {150, 0, -20}, 998},
        .facing = 64,
        .state = 1,
        .gait = NPCD_CROUCH,
        .link = NPCD_LADDER,
        .head_turn = 250,
        .health = 40,
        .max_health = 100,
        .target = {5, 2},
        .action = {1, 990, 30, 2, NPCD_OUTCOME_MISSED, 1, {5, 2}},
        .wielded = 1,
    };
    ck_assert_ptr_nonnull(npcd_session_find(session, 300, 7));
    ck_assert(memcmp(npcd_session_find(session, 300, 7), &wanted, sizeof wanted) == 0);
    ck_assert(npcd_session_stats(session)->checks_made == 1 && npcd_session_stats(session)->desyncs == 0);
}

static void expect_the_golden_world(NpcdSession *session)
{
    uint32_t count;
    const NpcdFixture *lamp = npcd_session_fixtures(session, NPCD_LIGHTS, &count);
    ck_assert(count == 1 && strcmp(lamp->name, "lamp") == 0 && lamp->state == 1 && lamp->base[2] == 3.0f);
    ck_assert(lamp->size[0] == 4.0f && lamp->yaw == 0.5f && lamp->radius == 7.0f && lamp->intensity == 0.25f);
    const NpcdStack *stack = npcd_session_inventory(session, &count);
    ck_assert(count == 1 && stack->count == 2 && stack->loaded == 3 && stack->magazine == 4 && stack->range == 12.0f);
    ck_assert(npcd_session_body(session)->speed_m_s[NPCD_RUN] == 5.0f && npcd_session_body(session)->radius_m == 0.5f);
    ck_assert(session->prediction.pose.position[2] == -10.0f && session->prediction.is_held);
    ck_assert_double_eq(npcd_session_number(session, npcd_session_find(session, 300, 7), "alert"), 75);
    ck_assert_double_eq(npcd_session_number(session, npcd_session_find(session, 300, 7), "coins"), -9);
    NpcdKey key;
    ck_assert(npcd_session_world_key(session, "coins", &key) && key.number == 3);
    ck_assert(!npcd_session_key(session, NULL, "coins", &key) && npcd_protocol_version() == 1);

    NpcdEvent event;
    ck_assert(npcd_session_next_event(session, &event) && event.kind == NPCD_HIT && event.tick == 1000);
    ck_assert(event.actor.slot == 300 && event.subject.generation == 2 && event.amount == 25.0f);
}

static void exchange_the_golden_words(NpcdSession *session)
{
    ck_assert(npcd_session_command(session, &(NpcdCommand){"cast", "fire", {300, 7}, {1, 2, 3}, 0.5f}));
    ck_assert(npcd_session_talk(session, &(NpcdId){300, 7}, "Ça va?"));
    Packet packet;
    packet.size = npcd_session_write_request(session, packet.data);
    expect_golden("command", &packet);
    packet.size = npcd_session_write_request(session, packet.data);
    expect_golden("talk", &packet);

    static const struct {
        NpcdEventKind kind;
        const char *label, *text;
    } WANTED[] = {{NPCD_SPEECH, "", "Très bien."}, {NPCD_NOISE, "", ""}, {NPCD_GAME_EVENT, "spell", "fire"}};
    receive(session, "words");
    for (size_t i = 0; i < COUNT_OF(WANTED); i++) {
        NpcdEvent event;
        ck_assert(npcd_session_next_event(session, &event) && event.kind == WANTED[i].kind);
        ck_assert_str_eq(npcd_session_event_label(session), WANTED[i].label);
        ck_assert_str_eq(npcd_session_event_text(session), WANTED[i].text);
    }
}

TEST(the_client_writes_and_reads_the_golden_packets)
{
    NpcdSession *session = npcd_session_create(&(NpcdOptions){"a.b.c", .game_version = "1.2"});
    npcd_session_predict(session, NULL, NULL);
    expect_greeting(session, "hello");
    static const char *const FIRST[] = {"names", "scenery", "world_keys", "avatar", "welcome"};
    for (size_t i = 0; i < COUNT_OF(FIRST); i++)
        receive(session, FIRST[i]);

    write_input(session, 1, (NpcdInput){-1.0f, .gait = NPCD_CROUCH});
    npcd_session_do(session, &(NpcdDeed){NPCD_ATTACK, {300, 7}, {1, 2, 3}, 1, 4, 997});
    npcd_session_request_check(session);
    Packet input = write_input(session, 2, (NpcdInput){0.6f, -0.8f, PI / 2, NPCD_RUN});
    expect_golden("input", &input);

    receive(session, "snapshot");
    receive(session, "events");
    expect_the_golden_entity(session);
    expect_the_golden_world(session);
    exchange_the_golden_words(session);
    input = write_input(session, 3, (NpcdInput){0});
    expect_golden("ack", &input);
    receive(session, "held");
    ck_assert(session->prediction.applied == 2 && session->prediction.pose.position[0] == 7.0f);

    receive(session, "closing");
    ck_assert_float_eq(npcd_session_closing_s(session), 2.5f);

    ck_assert_float_eq(npcd_session_reconnect(session), 15.0f);
    expect_greeting(session, "resume");
    receive(session, "goodbye");
    wire_expect_closed(session, NPCD_CLOSE_KICKED, "bye");
    ck_assert_str_eq(npcd_session_redirect(session), "b:1");
    npcd_session_destroy(session);
}

TEST(the_client_agrees_the_golden_keys_and_seals_and_opens_with_them)
{
    char key[NPCD_KEY_TEXT_BYTES];
    sodium_bin2hex(key, sizeof key, golden("lasting_public_key").data, NPCD_KEY_BYTES);
    NpcdSession *session = npcd_session_create(&(NpcdOptions){"a.b.c", key, "1.2"});
    Packet offer;
    offer.size = npcd_session_write_greeting(session, offer.data);

    /* In place of the pair that it drew. */
    NpcdKeyPair *pair = &session->connection.offered;
    memset(pair->secret_key, 2, NPCD_KEY_BYTES);
    crypto_scalarmult_base(pair->public_key, pair->secret_key);
    memcpy(offer.data + offer.size - NPCD_KEY_BYTES, pair->public_key, NPCD_KEY_BYTES);
    expect_golden("offer", &offer);

    receive(session, "answer");
    expect_greeting(session, "sealed_hello");
    receive(session, "sealed_welcome");
    receive(session, "sealed_snapshot");
    expect_the_golden_entity(session);
    npcd_session_destroy(session);
}

TEST(the_server_acts_on_the_golden_packets)
{
    Wire *wire = wire_create(scene_field(20),
                             "settings: {game_version: '1.2'}\nspawns: [{archetype: player, at: [9, 0, 9]}]", 1);
    wire->clients[0] = (WireClient){npcd_session_create(NULL), .is_mute = true};
    net_connect(wire->net, 0, WIRE_MTU, 0);
    static const char *const SENT[] = {"hello", "input"};
    for (size_t i = 0; i < COUNT_OF(SENT); i++) {
        Packet packet = golden(SENT[i]);
        net_receive(wire->net, 0, (Bytes){packet.data, packet.size});
        wire_run(wire, 1);
    }
    const Published *published = &wire->scene->sim->published;
    ck_assert(published->entities[0].gait == NPCD_CROUCH && published->players[0].pose[3] < 0.0f);
    wire_run(wire, 10);
    ck_assert(published->entities[0].gait == NPCD_RUN && published->entities[0].facing == 64);
    ck_assert(published->players[0].pose[3] > 0.0f && published->players[0].pose[4] < 0.0f);
    static const char *const REQUESTS[] = {"command", "talk"};
    for (size_t i = 0; i < COUNT_OF(REQUESTS); i++) {
        Packet packet = golden(REQUESTS[i]);
        net_receive(wire->net, 0, (Bytes){packet.data, packet.size});
    }
    const PlayerCommand *command = net_take_inputs(wire->net).items[0].command;
    ck_assert(strcmp(command->name, "cast") == 0 && strcmp(command->text, "fire") == 0 && command->amount == 0.5f);
    ck_assert(command->target.slot == 300 && command->target.generation == 7 && command->point.z == 3.0f);
    const Input *talk = net_take_inputs(wire->net).items;
    ck_assert(talk->kind == INPUT_TALK && talk->entity.slot == 300 && strcmp(talk->talk.text, "Ça va?") == 0);
    ck_assert(net_stats(wire->net).deeds == 1 && net_stats(wire->net).bad_messages == 0);
    wire_destroy(wire);
}

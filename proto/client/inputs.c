/* The passing of time, and the inputs that fall due in it. */
#include "proto/client/internal.h"

#include <string.h>

/* So that a game that runs at the tick rate, give or take, makes exactly one in each frame. */
#define EARLY_SHARE 0.25

void npcd_session_set_time(NpcdSession *session, double now_s)
{
    double elapsed_s = now_s - session->now_s;
    if (!(elapsed_s > 0.0 && now_s < HUGE_VAL))
        return;
    session->now_s = now_s;
    npcd_clock_advance(&session->clock, now_s, elapsed_s);
    npcd_prediction_fade(&session->prediction, elapsed_s);
}

double npcd_session_silence_s(const NpcdSession *session)
{
    return session->status == NPCD_PLAYING ? session->now_s - session->connection.heard_s : 0.0;
}

/* The time of a long stall is written off. */
static uint32_t take_due_inputs(NpcdSession *session)
{
    NpcdConnection *connection = &session->connection;
    double tick_s = session->clock.tick_s;
    uint32_t count = 0;
    for (; connection->next_input_s <= session->now_s + EARLY_SHARE * tick_s; count++) {
        if (count == NPCD_MAX_EARLIER_INPUTS) {
            connection->next_input_s = session->now_s + tick_s;
            return count + 1;
        }
        connection->next_input_s += tick_s;
    }
    return count;
}

static void write_steering(const NpcdPrediction *prediction, Npcd__Input *body, NpcdSteering *earlier)
{
    const NpcdSteering *newest = &prediction->inputs[prediction->newest % NPCD_INPUT_HISTORY];
    body->sequence = prediction->newest;
    body->move_x = newest->move_x;
    body->move_z = newest->move_z;
    body->facing = (uint32_t)newest->facing;
    body->gait = (uint32_t)newest->gait;

    size_t count = 0;
    for (; count < NPCD_MAX_EARLIER_INPUTS && prediction->newest - 1 - count > prediction->applied; count++)
        earlier[count] = prediction->inputs[(prediction->newest - 1 - count) % NPCD_INPUT_HISTORY];

    /* The server takes those that are left out to be like the oldest that it is given. */
    while (count > 0 && memcmp(&earlier[count - 1], count > 1 ? &earlier[count - 2] : newest, sizeof *newest) == 0)
        count--;
    body->earlier = &earlier->move_x;
    body->n_earlier = count * NPCD_STEERING_VALUES;
}

size_t npcd_session_write_input(NpcdSession *session, const NpcdInput *input,
                                uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES])
{
    NpcdConnection *connection = &session->connection;
    uint32_t due = session->status == NPCD_PLAYING ? take_due_inputs(session) : 0;
    if (due == 0)
        return 0;
    while (due-- > 0)
        npcd_prediction_add_input(&session->prediction, input);
    if (connection->timed_input == 0) {
        connection->timed_input = session->prediction.newest;
        connection->timed_since_s = session->now_s;
    }

    Npcd__Input body = NPCD__INPUT__INIT;
    NpcdSteering earlier[NPCD_MAX_EARLIER_INPUTS];
    NpcdDeedMessages deeds;
    write_steering(&session->prediction, &body, earlier);
    npcd_deeds_write(&connection->deeds, &body, &deeds);
    body.ack = connection->newest_snapshot;
    body.ack_bits = connection->ack_bits;
    body.want_check = connection->wants_check;
    body.want_pose = session->prediction.is_wanted;

    Npcd__ClientMessage message = NPCD__CLIENT_MESSAGE__INIT;
    message.body_case = NPCD__CLIENT_MESSAGE__BODY_INPUT;
    message.input = &body;
    return npcd_session_pack(session, &message, NPCD_CHANNEL_UNRELIABLE, packet);
}

bool npcd_session_do(NpcdSession *session, const NpcdDeed *deed)
{
    NpcdDeed stamped = *deed;
    if (stamped.seen_tick == 0)
        stamped.seen_tick = (uint64_t)(npcd_session_shown_tick(session) + 0.5);
    return session->status == NPCD_PLAYING && npcd_deeds_add(&session->connection.deeds, &stamped);
}

void npcd_session_request_check(NpcdSession *session)
{
    session->connection.wants_check = true;
}

void npcd_session_predict(NpcdSession *session, NpcdCollide collide, void *context)
{
    session->prediction.is_wanted = true;
    session->prediction.collide = collide;
    session->prediction.context = context;
}

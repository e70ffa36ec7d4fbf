#include "proto/client/internal.h"

#include <string.h>

static bool copy_text(char *to, size_t most_bytes, const char *text)
{
    size_t length = text ? strlen(text) : 0;
    if (length > most_bytes)
        return false;
    memcpy(to, text ? text : "", length + 1);
    return true;
}

static bool add(NpcdSession *session, bool is_talk, const NpcdCommand *command)
{
    NpcdRequests *requests = &session->connection.requests;
    if (session->status != NPCD_PLAYING || requests->count == NPCD_MAX_WAITING_REQUESTS)
        return false;

    NpcdRequest *request = &requests->items[(requests->first + requests->count) % NPCD_MAX_WAITING_REQUESTS];
    request->is_talk = is_talk;
    request->target = command->target;
    request->amount = command->amount;
    memcpy(request->point, command->point, sizeof request->point);
    if (!copy_text(request->name, NPCD_MAX_LABEL_BYTES, command->name) ||
        !copy_text(request->text, NPCD_MAX_TEXT_BYTES, command->text) || !(is_talk ? request->text : request->name)[0])
        return false;
    requests->count++;
    return true;
}

bool npcd_session_command(NpcdSession *session, const NpcdCommand *command)
{
    return add(session, false, command);
}

bool npcd_session_talk(NpcdSession *session, const NpcdId *npc, const char *text)
{
    return add(session, true, &(NpcdCommand){.text = text, .target = *npc});
}

size_t npcd_session_write_request(NpcdSession *session, uint8_t packet[NPCD_MAX_CLIENT_MESSAGE_BYTES])
{
    NpcdRequests *requests = &session->connection.requests;
    if (session->status != NPCD_PLAYING || requests->count == 0)
        return 0;
    NpcdRequest *request = &requests->items[requests->first];
    requests->first = (requests->first + 1) % NPCD_MAX_WAITING_REQUESTS;
    requests->count--;

    Npcd__ClientMessage message = NPCD__CLIENT_MESSAGE__INIT;
    Npcd__Talk talk = NPCD__TALK__INIT;
    Npcd__Command command = NPCD__COMMAND__INIT;
    if (request->is_talk) {
        talk.target_slot = request->target.slot;
        talk.target_generation = request->target.generation;
        talk.text = request->text;
        message.body_case = NPCD__CLIENT_MESSAGE__BODY_TALK;
        message.talk = &talk;
    } else {
        command.name = request->name;
        command.text = request->text;
        command.target_slot = request->target.slot;
        command.target_generation = request->target.generation;
        command.x = request->point[0];
        command.y = request->point[1];
        command.z = request->point[2];
        command.amount = request->amount;
        message.body_case = NPCD__CLIENT_MESSAGE__BODY_COMMAND;
        message.command = &command;
    }
    return npcd_session_pack(session, &message, NPCD_CHANNEL_RELIABLE, packet);
}

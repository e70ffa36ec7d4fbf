#include "ai/outbox.h"

#include <string.h>

bool request_write(const Request *request, uint8_t *board)
{
    assert(request->kind == REQUEST_SET || request->kind == REQUEST_ADD);
    Entry *entry = board_entry(board, request->key);
    Value value = request->value;
    if (request->kind == REQUEST_ADD && value.type == VALUE_REAL)
        value.real += entry_value(entry).real;
    else if (request->kind == REQUEST_ADD &&
             __builtin_add_overflow(request->value.integer, entry_value(entry).integer, &value.integer))
        value.integer = request->value.integer > 0 ? INT64_MAX : INT64_MIN;
    return entry_store(entry, request->key, value);
}

static void move_request(Request *to, const Request *from)
{
    *to = *from;
    if (to->value.type == VALUE_TEXT)
        to->value.text.start = to->text;
}

/* The later run is set aside, and both are merged from their ends. */
void outbox_merge(Outbox *outbox, uint32_t command_count, uint32_t request_count, Outbox *spare)
{
    Command *commands = outbox->commands;
    uint32_t later = command_count > 0 ? outbox->command_count - command_count : 0;
    memcpy(spare->commands, commands + command_count, later * sizeof *commands);
    for (uint32_t earlier = command_count; later > 0;) {
        Command *to = &commands[earlier + later - 1];
        bool takes_earlier = earlier > 0 && commands[earlier - 1].actor.slot > spare->commands[later - 1].actor.slot;
        *to = takes_earlier ? commands[--earlier] : spare->commands[--later];
    }

    Request *requests = outbox->requests;
    later = request_count > 0 ? outbox->request_count - request_count : 0;
    memcpy(spare->requests, requests + request_count, later * sizeof *requests);
    for (uint32_t earlier = request_count; later > 0;) {
        Request *to = &requests[earlier + later - 1];
        bool takes_earlier = earlier > 0 && requests[earlier - 1].actor.slot > spare->requests[later - 1].actor.slot;
        move_request(to, takes_earlier ? &requests[--earlier] : &spare->requests[--later]);
    }
}

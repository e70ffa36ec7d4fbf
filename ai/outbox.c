#include "ai/outbox.h"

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

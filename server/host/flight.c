#include "server/host/flight.h"

enum { STATES_TO_FILL_IT = 4 };

void flight_release(Flight *flight)
{
    shared_part_drop(flight->opening);
    shared_part_drop(flight->content);
    shared_parts_release(&flight->parts);
}

size_t flight_bytes(const Flight *flight)
{
    size_t bytes = 0;
    for (uint32_t i = 0; i < flight->parts.count; i++)
        bytes += flight->parts.items[i]->bytes.size;
    return bytes;
}

/* 0 if there is none. */
static uint32_t find_second_state(const Flight *flight)
{
    for (uint32_t i = 1; i < flight->parts.count; i++) {
        const SharedPart *part = flight->parts.items[i];
        if (part->label.kind == PART_STATE && part->bytes.data)
            return i;
    }
    return 0;
}

static void forget_the_oldest(Flight *flight, Tick now)
{
    for (uint32_t state = find_second_state(flight); state > 0; state = find_second_state(flight)) {
        if (now - flight->parts.items[state]->label.tick < flight->keeps_ticks &&
            flight_bytes(flight) <= flight->max_bytes)
            return;
        for (uint32_t i = 0; i < state; i++) {
            if (flight->parts.items[i]->label.kind != PART_CONTENT)
                continue;
            shared_part_drop(flight->content);
            flight->content = shared_part_hold(flight->parts.items[i]);
        }
        shared_parts_drop_first(&flight->parts, state);
    }
}

void flight_add(Flight *flight, SharedPart *part)
{
    if (part->label.kind == PART_OPENING) {
        flight->opening = shared_part_hold(part);
    } else if (!flight->content) {
        flight->content = shared_part_hold(part);
    } else {
        shared_parts_add(&flight->parts, part);
        flight->bytes_since_state = part->label.kind == PART_STATE ? 0 : flight->bytes_since_state + part->bytes.size;
        forget_the_oldest(flight, part->label.tick);
    }
}

bool flight_wants_state(const Flight *flight)
{
    return flight->bytes_since_state > flight->max_bytes / STATES_TO_FILL_IT;
}

void flight_visit(const Flight *flight, void (*visit)(void *context, SharedPart *part), void *context)
{
    visit(context, flight->opening);
    visit(context, flight->content);
    for (uint32_t i = 0; i < flight->parts.count; i++) {
        if (flight->parts.items[i]->bytes.data)
            visit(context, flight->parts.items[i]);
    }
}

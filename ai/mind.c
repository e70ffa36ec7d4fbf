#include "ai/mind.h"

#include "ai/ai.h"
#include "ai/beliefs.h"
#include "ai/journal.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Keeps brains' draws apart from those that spawning makes for the same entity and tick. */
#define FIRST_PURPOSE 0x1000u

Tick mind_deadline(const Mind *mind, double seconds)
{
    return mind->now + world_ticks_in(mind->world, seconds);
}

void mind_wake_after(Mind *mind, float seconds)
{
    mind_wake_at(mind, mind_deadline(mind, (double)seconds));
}

Random mind_random(Mind *mind)
{
    return random_for(mind->world->def.seed, mind->self, mind->now, FIRST_PURPOSE + mind->draws++);
}

bool mind_send(Mind *mind, Command command)
{
    Outbox *outbox = mind->outbox;
    if (mind->commands_sent == MAX_COMMANDS_PER_THOUGHT) {
        outbox->stats.commands_refused++;
        return false;
    }
    mind->commands_sent++;
    command.actor = mind->self;
    outbox->commands[outbox->command_count++] = command;
    return true;
}

bool mind_request(Mind *mind, const Request *request)
{
    mind->has_unseen_write |= request->key != NULL;
    Outbox *outbox = mind->outbox;
    if (mind->requests_sent == MAX_REQUESTS_PER_THOUGHT) {
        outbox->stats.commands_refused++;
        return false;
    }
    mind->requests_sent++;
    Request *queued = &outbox->requests[outbox->request_count++];
    *queued = *request;
    queued->actor = mind->self;
    queued->squad = mind->squad;
    if (request->value.type == VALUE_TEXT) {
        assert(request->value.text.length <= sizeof queued->text);
        queued->value.text.start = memcpy(queued->text, request->value.text.start, request->value.text.length);
    }
    return true;
}

uint32_t mind_new_ticket(Mind *mind)
{
    mind->last_ticket = max_u32(mind->last_ticket + 1, 1);
    return mind->last_ticket;
}

bool mind_fault(Mind *mind, Location at, const char *format, ...)
{
    Outbox *outbox = mind->outbox;
    outbox->stats.errors++;
    journal_note_error(mind, at);

    /* A crowd that shares one mistake must not hide another. */
    for (uint32_t i = 0; i < outbox->fault_count; i++) {
        if (location_is_same(outbox->faults[i].at, at))
            return false;
    }
    if (outbox->fault_count == MAX_FAULTS_KEPT)
        return false;

    Fault *fault = &outbox->faults[outbox->fault_count++];
    *fault = (Fault){at, mind->self, mind->now};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->problem.text, sizeof fault->problem.text, format, arguments);
    va_end(arguments);
    return false;
}

bool mind_has_event(const Mind *mind, EventId event)
{
    return events_have(program_events(mind->def->program, mind->memory), event);
}

Tick mind_full_detail_turn(const Mind *mind)
{
    return mind->has_less_detail ? staggered_turn(mind->world, mind->self.slot, mind->def->think_rate_hz, mind->now + 1)
                                 : mind->poll_tick;
}

/* An entity that is put where a position belongs stands for where it is believed to be. */
static void locate_if_wanted(const Mind *mind, ValueType wanted, Value *value)
{
    if (wanted == VALUE_POSITION && value->type == VALUE_ENTITY)
        *value = value_position(beliefs_position(mind, value->entity));
}

static Value first_value(const Mind *mind, const Key *key)
{
    bool is_archetypes_own = key->scope == SCOPE_AGENT && mind->def->initial_keys;
    return is_archetypes_own ? entry_value(board_read(mind->def->initial_keys, key)) : key->initial;
}

bool mind_store(Mind *mind, const Key *key, Value *value, Problem *problem)
{
    Problem cause;
    if (key->is_declared && value->type == VALUE_NONE)
        *value = first_value(mind, key);
    if (key->is_declared)
        locate_if_wanted(mind, key->initial.type, value);
    if (!key_coerce(key, value, &cause))
        return problem_set(problem, "'%s' cannot be set: %s", key->name, cause.text);

    if (key->scope != SCOPE_AGENT)
        return mind_request(mind, &(Request){REQUEST_SET, .key = key, .value = *value}) ||
               problem_set(problem, "a turn may make %d shared writes and events; make fewer",
                           MAX_REQUESTS_PER_THOUGHT);
    if (entry_store(board_entry(mind->memory, key), key, *value))
        mind_note_change(mind, key->watch_bit);
    return true;
}

bool mind_assign(Mind *mind, const Key *key, Value *value, Problem *problem)
{
    Problem cause;
    ValueType held = key->is_declared ? VALUE_NONE : mind_entry(mind, key)->type;
    locate_if_wanted(mind, held, value);
    bool is_fraction = held == VALUE_INTEGER && value->type == VALUE_REAL;
    if (held != VALUE_NONE && !value_convert(value, held, &cause))
        return problem_set(problem, "'%s' keeps the type of its first value, and %s%s", key->name, cause.text,
                           is_fraction ? "; start it with a point, as in 0.0, to hold fractions" : "");
    return mind_store(mind, key, value, problem);
}

/* What the agents of one chunk of slots produce by thinking, held until the tick applies it in slot order. */
#pragma once

#include "ai/blackboard.h"
#include "ai/breakpoints.h"
#include "ai/events.h"
#include "ai/faults.h"
#include "ai/tactics/influence/notes.h"
#include "ai/tactics/squads/request.h"
#include "world/command.h"

enum {
    AGENTS_PER_OUTBOX = 256,
    OUTBOX_CAPACITY = 2 * AGENTS_PER_OUTBOX,
    MAX_COMMANDS_PER_THOUGHT = 32,
    MAX_REQUESTS_PER_THOUGHT = 32,
    MAX_CLAIMS = 8, /* of one agent */
    MAX_TOKEN_CLAIMS = 4,
    MAX_SQUAD_CLAIMS = MAX_TOKEN_CLAIMS + 2, /* with a place in a formation and one in a search */

    /* Those that it holds, those of its last turn that were refused, and those of this one. */
    MAX_GIVEN_BACK_PER_THOUGHT = MAX_CLAIMS + MAX_SQUAD_CLAIMS + 2 * MAX_REQUESTS_PER_THOUGHT,
    MAX_FAULTS_KEPT = 4,
};

typedef enum {
    REQUEST_SET,
    REQUEST_ADD,
    REQUEST_RAISE,
    REQUEST_CALL,
    REQUEST_DESPAWN,
    REQUEST_OF_SQUAD,
    REQUEST_CLAIM,
    REQUEST_GO_OFFSITE,
    REQUEST_GIVE_BACK,
} RequestKind;

/* What a script sends with an event, for the rules. All zero is nothing. */
typedef struct {
    EntityId target;
    Vec3 point;
    float amount;
    bool has_point;
} Particulars;

/* A command to the brains' own shared state, as against the world. */
typedef struct {
    RequestKind kind;
    EntityId actor;
    uint32_t squad;

    const Key *key; /* a squad's or the world's */
    Value value;    /* already of the key's type; its text is in `text` */
    union {
        char text[MAX_DECLARED_TEXT_BYTES];
        SquadRequest to_squad;
        Particulars particulars; /* of a REQUEST_RAISE */
    };

    EventId event;
    Scope audience;
    float range_m; /* of a call */
    uint32_t hops;

    uint32_t venue, ticket; /* of a claim; see claims.h */
} Request;

/* Carries out a REQUEST_SET or a REQUEST_ADD. True if that made a difference. */
bool request_write(const Request *request, uint8_t *board);

typedef struct {
    uint64_t thoughts;
    uint64_t thoughts_deferred; /* put off by a tick, because the outbox was full or the scripts' budget spent */
    uint64_t commands_refused;
    uint64_t errors;        /* each failed a node */
    uint64_t script_errors; /* those of them that were in Lua */
} AiStats;

typedef struct Outbox {
    uint32_t command_count, request_count, fault_count;
    AiStats stats;
    Command commands[OUTBOX_CAPACITY];
    Request requests[OUTBOX_CAPACITY];
    Fault faults[MAX_FAULTS_KEPT];
    CellNotes cells;
    BreakHit hit;
} Outbox;

/* Its first so many commands and requests are in slot order, and so are the rest. It puts all in that order. */
void outbox_merge(Outbox *outbox, uint32_t command_count, uint32_t request_count, Outbox *spare);

/* An agent that finds no room thinks on the next tick instead. */
static inline bool outbox_has_room_for_a_thought(const Outbox *outbox)
{
    return outbox->command_count + MAX_COMMANDS_PER_THOUGHT <= OUTBOX_CAPACITY &&
           outbox->request_count + MAX_REQUESTS_PER_THOUGHT + MAX_GIVEN_BACK_PER_THOUGHT <= OUTBOX_CAPACITY;
}

/*
 * A task's ports. They are a table of fields, and most need no more than that: a literal is parsed when content loads,
 * and a *live* one, written {key} or {an expression}, is filled in before each tick. The roles are for the rest.
 */
#pragma once

#include "ai/script/script.h"
#include "world/core/field.h"

/* A Field's role, and the type of the member that it describes. */
typedef enum {
    PORT_PLAIN,
    PORT_FIXED,        /* may not be live */
    PORT_MILLISECONDS, /* a FIELD_COUNT that also takes 2s */
    PORT_TARGET,       /* Target: if live, an entity, a position or a name */
    PORT_SCRIPT,       /* const Script * */
    PORT_CONDITION,    /* the same, and its value must be true or false */
    PORT_VALUE,        /* const Script *: literal text, or what a live port reads; the task evaluates it */
    PORT_QUEUE,        /* the same, but the task also writes the key that it names */
    PORT_KEY,          /* const Key *, which the task looks at */
    PORT_OUTPUT,       /* const Key *, to which it writes a value of the field's type */
    PORT_COPY,         /* const Key *, to which it writes what its PORT_VALUE gave, or nothing; may be a bare name */
    PORT_RAISES,       /* EventId */
    PORT_AWAITS,       /* EventId */
    PORT_CUE,          /* uint16_t: among the content's actions, to which it is added */
    PORT_LINES,        /* Lines: one or more, with '|' between them, which are added to the content's */
    PORT_QUERY,        /* const SpotQuery *: one of the world's, built for this task */
} PortRole;

typedef struct {
    const uint16_t *numbers;
    uint32_t count; /* at least 1 */
} Lines;

/* The row for a port in milliseconds. */
/* clang-format off */
#define MSEC_PORT(name, offset, help) {name, FIELD_COUNT, offset, NULL, 0, UINT32_MAX, help, .is_required = true, .role = PORT_MILLISECONDS}
/* clang-format on */

enum { MAX_PORTS = 8, MAX_PORTS_BYTES = 256 };

typedef struct {
    const Field *field;
    const Script *source;
} LivePort;

typedef struct {
    LivePort items[MAX_PORTS];
    uint32_t count;
} LivePorts;

typedef struct {
    _Alignas(8) uint8_t bytes[MAX_PORTS_BYTES];
    TextBuffer texts[MAX_PORTS];
} FilledPorts;

static inline bool port_may_be_live(const Field *port)
{
    return port->role != PORT_FIXED && port->role != PORT_RAISES && port->role != PORT_AWAITS &&
           port->role != PORT_CUE && port->role != PORT_LINES && port->role != PORT_QUERY;
}

/* field_parse, but a port in milliseconds also takes a time with its unit. */
bool port_parse(const Field *port, const char *text, void *ports, Problem *problem);

/* A copy of the task's ports with the live ones read, checked and bound. False after a fault. */
bool ports_fill(const struct Task *task, Mind *mind, FilledPorts *filled);

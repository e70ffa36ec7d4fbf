/*
 * A byte for each agent that says where its own data may hold something of interest, so that a pass over all agents
 * need not fetch the boards and perceptions of those who have nothing.
 *
 * Traces are not state. One that is set for no reason costs time and changes no result, so all are set after a load.
 */
#pragma once

enum {
    TRACE_UNPUBLISHED = 1 << 0, /* its keys may have changed since they were published */
    TRACE_NAMES = 1 << 1,       /* its keys may hold an entity */
    TRACE_AWARE = 1 << 2,       /* its perception may hold anything at all, or its sensed keys be out of date */

    TRACES_OF_KEYS = TRACE_UNPUBLISHED | TRACE_NAMES,
    TRACES_ALL = TRACES_OF_KEYS | TRACE_AWARE,
};

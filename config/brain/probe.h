/* Expressions and names from outside a brain, such as a scenario's. ai/probe.h uses them on an agent. */
#pragma once

#include "config/content.h"

/* In place of an archetype, for an expression that may be asked of anyone. It can read only the declared keys. */
enum { ANY_ARCHETYPE = NAME_UNKNOWN };

/*
 * An expression about an agent of one archetype. It may read the declared keys and those of the main tree, and may not
 * assign or draw a random number. Each of `guests` is a name for an entity, which hides a key or a fact. It lives in
 * the content's arena, and must be made before content_bind. NULL after an error.
 */
const Script *probe_compile(Content *content, uint16_t archetype, const char *text, Location at, NameList guests,
                            Diagnostics *diagnostics);

/* A key that such an expression could read. NULL after an error. */
const Key *probe_find_key(const Content *content, uint16_t archetype, const char *name, Location at,
                          Diagnostics *diagnostics);

/* False, after an error, unless some brain names the event. */
bool probe_find_event(const Content *content, const char *name, Location at, EventId *event, Diagnostics *diagnostics);

/* A list of names that the simulation and the wire refer to by number. */
#pragma once

#include "config/diagnostics.h"

/* These keep the whole list small enough to send to a client in one message. */
enum { MAX_NAMES = 1024, MAX_NAME_LENGTH = 63, NAME_UNKNOWN = MAX_NAMES };

/* Kept for the events, actions and the like that later releases add; see docs/compatibility.md. */
#define RESERVED_PREFIX "npcd_"

/* All zero is empty. It does not own the text. Release it with free(names.items). */
typedef ARRAY_OF(const char *) Names;

/* NAME_UNKNOWN if it is absent. */
uint16_t names_find(const Names *names, const char *name);

/*
 * Finds or adds it. NAME_UNKNOWN, after an error that calls it a name for `what`, if it cannot be one. To write a name
 * is to make it, so one that differs from another only in letter case, or has a space at an end, is reported as a slip.
 * One that starts with RESERVED_PREFIX is reported too.
 */
uint16_t names_add(Names *names, const char *name, const char *what, Location at, Diagnostics *diagnostics);

/* The same for text that is only shown, such as a line of speech, in which nothing is a slip. */
uint16_t names_add_label(Names *names, const char *name, const char *what, Location at, Diagnostics *diagnostics);

/* Reports that `name` is not among those of `what`, and which was probably meant. Always returns false. */
bool names_report_unknown(const Names *names, const char *name, const char *what, Location at,
                          Diagnostics *diagnostics);

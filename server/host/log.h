/* Lines on standard error, for the operator, as text or as JSON. Any thread may log. */
#pragma once

#include "config/diagnostics.h"
#include "world/core/field.h"

#include <jansson.h>

typedef enum { LOG_TEXT, LOG_JSON } LogFormat;

typedef struct {
    LogFormat format;
} LogOptions;

extern const Fields LOG_FIELDS;

void log_configure(const LogOptions *options);

/* Every later line names it. It is copied. */
void log_set_match(const char *id);

/* From now on a line that its reader has no room for is left out, so that neither a tick nor the exit waits. */
void log_hurry(void);

/* With the time in UTC. A flood of like lines is thinned; see log_limit.h. */
void log_info(const char *format, ...) PRINTF_LIKE(1, 2);
void log_warning(const char *format, ...) PRINTF_LIKE(1, 2);
void log_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* Why a command cannot go on: "npcd: ...". */
void log_failure(const char *format, ...) PRINTF_LIKE(1, 2);

/* Prints and clears them. */
void log_diagnostics(Diagnostics *diagnostics);

/* Says how many lines have been left out since it last did, if any have. */
void log_report_omitted(void);
uint64_t log_omitted_count(void);

/*
 * A result: one line of standard output, with the fields of a line of the JSON log and then these. It takes them.
 * It gives up on a reader who takes nothing for two seconds.
 */
void log_result(const char *message, json_t *fields);

/* Lines on standard error, for the operator. */
#pragma once

#include "config/diagnostics.h"

/* With the time in UTC. */
void log_info(const char *format, ...) PRINTF_LIKE(1, 2);
void log_warning(const char *format, ...) PRINTF_LIKE(1, 2);
void log_error(const char *format, ...) PRINTF_LIKE(1, 2);

/* Why a command cannot go on: "npcd: ...". */
void log_failure(const char *format, ...) PRINTF_LIKE(1, 2);

/* Prints and clears them. */
void log_diagnostics(Diagnostics *diagnostics);

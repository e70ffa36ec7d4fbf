/*
 * SIGINT and SIGTERM, for the rest of the process's life.
 *
 * The second sets an alarm that ends the process, with 128 and the signal's number. So it works even when the loop is
 * stuck, and yet a last checkpoint that is on its way to the disk has the time that it usually needs.
 */
#pragma once

#include "world/core/base.h"

enum { HASTY_EXIT_S = 2 };

/* Returns a descriptor that can be read when one has come. It is never closed. */
int stop_signals_catch(void);

/* The next that has come, or 0. */
int stop_signals_take(void);

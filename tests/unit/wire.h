/* What tests ask of a Wire. */
#pragma once

#include "tests/support/wire.h"
#include "tests/unit/test.h"

/* Runs until a client reads an event of a kind, and passes over others. Fails the test at the limit. */
NpcdEvent wire_await(Wire *wire, uint32_t peer, NpcdEventKind kind, uint32_t limit_ticks);

/* Its replica has been checked, and nothing was ever wrong. */
void wire_expect_clean(const NpcdSession *session);

void wire_expect_closed(const NpcdSession *session, NpcdCloseCode code, const char *text);

/* It holds all that is near, just as the server has published it, and nobody who has gone. */
void wire_expect_true(const Wire *wire, const NpcdSession *session);

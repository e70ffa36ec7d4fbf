/* The game's end of the link's framing, for tests and benchmarks in C. */
#pragma once

#include "server/link/link_server.h"
#include "server/sim/link_input.h"

#define LINK_GAME_SECRET "the secret of the game's own server, for tests"

/* All zero is empty. Release it with free(items). */
typedef ARRAY_OF(uint8_t) Stream;

void stream_add(Stream *stream, Bytes bytes);
void stream_add_message(Stream *stream, const Npcd__Link__ToNpcd *message);

/* The Hello that answers a Challenge, as the game. */
void stream_add_hello(Stream *stream, const Npcd__Link__Challenge *challenge, uint64_t epoch);
void stream_add_subscription_to_all(Stream *stream);

/* Takes the first message out. NULL until it is whole. Free it with npcd__link__from_npcd__free_unpacked. */
Npcd__Link__FromNpcd *stream_take_message(Stream *stream);

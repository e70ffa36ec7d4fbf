/* What the real client library and the real server say to each other in the yard, for seeds. */
#pragma once

#include "tests/fuzz/inputs.pb-c.h"
#include "world/core/memory.h"

/* Each side's part, in the arena. */
void conversation_record(Npcd__Fuzz__Session *session, Npcd__Fuzz__Service *service, Arena *arena);

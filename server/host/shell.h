/* For commands that npcd suggests, which must work when they are pasted. */
#pragma once

#include "world/core/memory.h"

/* The text itself if a POSIX shell would read it as one plain word, and otherwise a quoted copy in the arena. */
const char *shell_quote(const char *text, Arena *arena);

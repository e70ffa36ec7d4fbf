/* `npcd --manual`: the manual page, from the commands' own tables. */
#pragma once

#include "server/cli/command.h"

/* As roff, on standard output. */
ExitStatus manual_print(Commands commands);

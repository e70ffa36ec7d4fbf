/*
 * `npcd --complete WORD...`: what may come next on a command line, from the commands' own tables. The scripts in
 * deploy/completion ask this, and know no command or flag themselves.
 *
 * The words are those after `npcd`, up to and with the one being typed, which may be empty. The answer is `files` or
 * `folders`, for the shell to list; or `words`, and then a line for each that fits, with a tab before its meaning. For
 * `--flag=value` it is about the value alone.
 */
#pragma once

#include "server/cli/command.h"

ExitStatus completion_print(Commands commands, const CommandLine *line);

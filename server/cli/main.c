#include "config/suggest.h"
#include "proto/protocol.h"
#include "server/cli/command.h"
#include "server/cli/completion.h"
#include "server/cli/manual.h"
#include "server/host/log.h"

#include <stdio.h>
#include <string.h>

static const CliCommand *const COMMANDS[] = {
    &SERVE_COMMAND,   &NEW_COMMAND,    &CHECK_COMMAND, &TEST_COMMAND, &TRACE_COMMAND,  &DRAW_COMMAND,
    &PALETTE_COMMAND, &SCHEMA_COMMAND, &BOTS_COMMAND,  &CTL_COMMAND,  &REPLAY_COMMAND, &TRAIN_COMMAND,
    &BAKE_COMMAND,    &PATH_COMMAND,   &TOKEN_COMMAND, &KEY_COMMAND,
};

static void print_usage(FILE *stream)
{
    fprintf(stream, "npcd runs a game's NPCs and streams them to its clients.\n\nUsage: npcd COMMAND [OPTIONS]\n\n");
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++)
        fprintf(stream, "  %-9s%s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    fprintf(stream, "\n'npcd COMMAND --help' gives a command's options and an example.\n");
}

static ExitStatus run(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return EXIT_USAGE;
    }
    const char *name = argv[1];
    if (command_asks_for_help(name) || strcmp(name, "help") == 0) {
        print_usage(stdout);
        return command_finish_output();
    }
    if (strcmp(name, "--version") == 0) {
        printf("npcd %s, protocol version %d\n", NPCD_VERSION, NPCD_PROTOCOL_VERSION);
        return command_finish_output();
    }
    if (strcmp(name, "--manual") == 0)
        return manual_print((Commands){COMMANDS, COUNT_OF(COMMANDS)});
    const CommandLine line = {argv[0], argc - 2, argv + 2};
    if (strcmp(name, "--complete") == 0)
        return completion_print((Commands){COMMANDS, COUNT_OF(COMMANDS)}, &line);

    Suggestion suggestion = {.unknown = name};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(name, COMMANDS[i]->name) == 0)
            return COMMANDS[i]->run(&line);
        suggestion_offer(&suggestion, COMMANDS[i]->name);
    }
    log_failure("there is no command '%s'; %s", name, suggestion_advice(&suggestion));
    return EXIT_USAGE;
}

int main(int argc, char **argv)
{
    return (int)run(argc, argv);
}

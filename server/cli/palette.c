#include "server/cli/command.h"
#include "server/cli/groot.h"
#include "server/cli/scripted_world.h"

#include <stdio.h>

typedef struct {
    bool wants_json;
} PaletteFlags;

static const Field FLAGS[] = {
    {"json", FIELD_BOOL, offsetof(PaletteFlags, wants_json), "false", 0, 0, "print one JSON object that holds the XML"},
};

static ExitStatus run(const CommandLine *line)
{
    PaletteFlags flags = {0};
    const FlagGroup groups[] = {{"Options", FIELDS_OF(FLAGS), &flags, false}};
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&PALETTE_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;
    free(parsed.settings.items);

    ScriptedWorld world;
    if (!scripted_world_open(&world, parsed.operand))
        return EXIT_BAD_INPUT;
    char *palette = groot_palette(world.content);
    scripted_world_close(&world);
    if (flags.wants_json)
        command_print_json(json_pack("{ss}", "palette", palette));
    else
        fputs(palette, stdout);
    free(palette);
    return command_finish_output();
}

const CliCommand PALETTE_COMMAND = {
    .name = "palette",
    .operands = "[WORLD]",
    .summary =
        "Prints the nodes that npcd and a world's scripts add to BehaviorTree.CPP's, as a TreeNodesModel for Groot2.",
    .example = "npcd palette game/world.yaml > npcd_nodes.xml",
    .run = run,
};

#include "server/cli/command.h"
#include "server/host/trainer.h"

static ExitStatus run(const CommandLine *line)
{
    LinkOptions link = {.address = "127.0.0.1:7790"};
    const FlagGroup groups[] = {
        {LINK_OPTIONS_TITLE, LINK_OPTION_FIELDS, &link, .has_variables = true},
        {"Settings (also under settings: in the world file, or as variables such as NPCD_TICK_RATE)", SETTINGS_FIELDS,
         &(Settings){0}, true},
        {LEVEL_OPTIONS_TITLE, LEVEL_FIELDS, &(LevelDef){0}, true},
    };
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&TRAIN_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;

    ContentRequest request = {
        .world_path = parsed.operand,
        .overrides = parsed.settings.items,
        .override_count = parsed.settings.count,
        .is_linted = true,
    };
    if (!parsed.operand)
        status = command_misused(&TRAIN_COMMAND, "it needs a world file");
    else
        status = trainer_run(&request, &link) ? EXIT_DONE : EXIT_BAD_INPUT;
    free(parsed.settings.items);
    return status;
}

const CliCommand TRAIN_COMMAND = {
    .name = "train",
    .operands = "WORLD.yaml",
    .summary = "Runs a world in lock-step with a trainer on the link.",
    .example = "npcd train world.yaml --link 127.0.0.1:7790 --controller-secret-file controller.secret",
    .run = run,
};

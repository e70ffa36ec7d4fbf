#include "server/cli/opened_level.h"
#include "server/cli/report.h"

typedef struct {
    bool json;
    uint32_t threads;
} BakeFlags;

static const Field FLAGS[] = {
    {"json", FIELD_BOOL, offsetof(BakeFlags, json), "false", 0, 0, "print the report as one JSON object"},
    {"threads", FIELD_COUNT, offsetof(BakeFlags, threads), "0", 0, MAX_WORKERS, "0 is one for each core"},
};

static ExitStatus bake(const ParsedLine *parsed, const BakeFlags *flags)
{
    OpenedLevel opened;
    bool is_done = opened_level_init(&opened, parsed, flags->threads);
    if (is_done && flags->json)
        report_print_json(&opened.level);
    else if (is_done)
        report_print_text(&opened.level, opened.content->level.path);
    opened_level_release(&opened);
    return is_done ? EXIT_DONE : EXIT_BAD_INPUT;
}

static ExitStatus run(const CommandLine *line)
{
    BakeFlags flags = {0};
    const FlagGroup groups[] = {
        {"Options", FIELDS_OF(FLAGS), &flags, false},
        {LEVEL_OPTIONS_TITLE, LEVEL_FIELDS, &(LevelDef){0}, true},
    };
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&BAKE_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;
    status = parsed.operand ? bake(&parsed, &flags) : command_misused(&BAKE_COMMAND, "name a level or a world file");
    free(parsed.settings.items);
    return status;
}

const CliCommand BAKE_COMMAND = {
    .name = "bake",
    .operands = LEVEL_OPERAND,
    .summary = "Bakes a level's navmesh, and reports its islands, places and dead links.",
    .example = "npcd bake town.obj --json",
    .run = run,
};

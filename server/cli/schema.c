#include "server/cli/command.h"
#include "server/cli/schema_files.h"

#include <stdio.h>

typedef struct {
    bool wants_json;
} SchemaFlags;

static const Field FLAGS[] = {
    {"json", FIELD_BOOL, offsetof(SchemaFlags, wants_json), "false", 0, 0, "changes nothing, as a schema is JSON"},
};

static ExitStatus run(const CommandLine *line)
{
    static const Field KIND = {"kind", FIELD_CHOICE, .choices = SCHEMA_KIND_NAMES};
    const FlagGroup groups[] = {{"Options", FIELDS_OF(FLAGS), &(SchemaFlags){0}, false}};
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&SCHEMA_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;
    free(parsed.settings.items);

    SchemaKind kind = SCHEMA_WORLD;
    Problem problem;
    if (parsed.operand && !field_parse(&KIND, parsed.operand, &kind, &problem))
        return command_misused(&SCHEMA_COMMAND, "the kind of file %s", problem.text);
    char *schema = schema_text(kind);
    fputs(schema, stdout);
    free(schema);
    return command_finish_output();
}

const CliCommand SCHEMA_COMMAND = {
    .name = "schema",
    .operands = "[world|brain|scenario]",
    .summary = "Prints a JSON Schema of one kind of YAML file, for completion and checks in an editor.",
    .example = "npcd schema world > game/schemas/world.json",
    .run = run,
};

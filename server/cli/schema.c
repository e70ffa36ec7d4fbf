#include "server/cli/command.h"
#include "server/cli/schema_files.h"
#include "server/cli/scripted_world.h"

#include <stdio.h>

typedef struct {
    const char *world_path;
    bool wants_json;
} SchemaFlags;

static const Field FLAGS[] = {
    {"world", FIELD_TEXT, offsetof(SchemaFlags, world_path), NULL, 0, 0, "also know the nodes of this world's scripts",
     .placeholder = "FILE"},
    {"json", FIELD_BOOL, offsetof(SchemaFlags, wants_json), "false", 0, 0, "changes nothing, as a schema is JSON"},
};

static ExitStatus run(const CommandLine *line)
{
    static const Field KIND = {"kind", FIELD_CHOICE, .choices = SCHEMA_KIND_NAMES};
    SchemaFlags flags = {0};
    const FlagGroup groups[] = {{"Options", FIELDS_OF(FLAGS), &flags, false}};
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&SCHEMA_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;
    free(parsed.settings.items);

    SchemaKind kind = SCHEMA_WORLD;
    Problem problem;
    if (parsed.operand && !field_parse(&KIND, parsed.operand, &kind, &problem))
        return command_misused(&SCHEMA_COMMAND, "the kind of file %s", problem.text);
    ScriptedWorld world;
    if (!scripted_world_open(&world, flags.world_path))
        return EXIT_BAD_INPUT;
    char *schema = schema_text(kind, world.content);
    scripted_world_close(&world);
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

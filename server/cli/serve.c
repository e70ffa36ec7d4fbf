#include "server/cli/command.h"
#include "server/host/files.h"
#include "server/host/server.h"
#include "server/store/baked_level.h"
#include "server/store/level_file.h"

#define NOT_GIVEN UINT32_MAX

typedef struct {
    const char *level_path;
    uint32_t npc_count;
    bool watches;
} ServeFlags;

static const Field FLAGS[] = {
    {"level", FIELD_TEXT, offsetof(ServeFlags, level_path), NULL, 0, 0,
     "a level to fill with wanderers, or to use in place of the world's own", .placeholder = "FILE"},
    {"npcs", FIELD_COUNT, offsetof(ServeFlags, npc_count), NULL, 0, MAX_NPCS,
     "how many wanderers, when there is no world file (100)"},
    {"watch", FIELD_BOOL, offsetof(ServeFlags, watches), "false", 0, 0,
     "reload whenever one of the world's files is saved"},
};

static bool is_level(const char *path)
{
    if (level_format_is_known(path) || path_has_extension(path, BAKED_LEVEL_EXTENSION))
        return true;
    Bundle bundle = {.source = file_read};
    bool is_baked = level_is_baked(&bundle, path);
    bundle_release(&bundle);
    return is_baked;
}

static ExitStatus run(const CommandLine *line)
{
    ServeFlags flags = {.npc_count = NOT_GIVEN};
    CredentialFiles secrets = {0};
    KeepingOptions keeping = {0};
    ModelOptions model = {0};
    LinkOptions link = {0};
    const FlagGroup groups[] = {
        {"Options", FIELDS_OF(FLAGS), &flags, false},
        {"Settings (also under settings: in the world file, or as variables such as NPCD_TICK_RATE)", SETTINGS_FIELDS,
         &(Settings){0}, true},
        {"Checkpoints and recording (also as variables, such as NPCD_STATE_DIR)", KEEPING_FIELDS, &keeping,
         .has_variables = true},
        {"A language model for characters (also as variables, such as NPCD_MODEL_URL)", MODEL_FIELDS, &model,
         .has_variables = true},
        {LINK_OPTIONS_TITLE, LINK_OPTION_FIELDS, &link, .has_variables = true},
        {SECRETS_TITLE, CREDENTIAL_FIELDS, &secrets, .has_variables = true},
        {LEVEL_OPTIONS_TITLE, LEVEL_FIELDS, &(LevelDef){0}, true},
    };
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&SERVE_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;

    bool has_count = flags.npc_count != NOT_GIVEN;
    const char *builtin_world = flags.level_path || has_count ? CROWD_WORLD : DEMO_WORLD;
    ContentRequest request = {
        .world_path = parsed.operand ? parsed.operand : builtin_world,
        .level_path = flags.level_path,
        .npc_count = has_count ? &flags.npc_count : NULL,
        .overrides = parsed.settings.items,
        .override_count = parsed.settings.count,
        .is_linted = true,
    };
    if (parsed.operand && has_count)
        status =
            command_misused(&SERVE_COMMAND, "--npcs cannot be used with a world file; set the counts in its spawns");
    else if (parsed.operand && is_level(parsed.operand))
        status =
            command_misused(&SERVE_COMMAND, "%s is a level, not a world file; put --level before it", parsed.operand);
    else if (flags.watches && !parsed.operand)
        status = command_misused(&SERVE_COMMAND, "--watch needs a world file; make one with: npcd new DIR");
    else
        status = server_run(&(ServerDef){&request, line->program, flags.watches, secrets, keeping, model, link})
                     ? EXIT_DONE
                     : EXIT_BAD_INPUT;
    free(parsed.settings.items);
    return status;
}

const CliCommand SERVE_COMMAND = {
    .name = "serve",
    .operands = "[WORLD.yaml]",
    .summary = "Runs a world; with none, the built-in demo.",
    .example = "npcd serve --level town.obj --npcs 1000",
    .run = run,
};

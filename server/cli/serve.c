#include "server/cli/command.h"
#include "server/host/files.h"
#include "server/host/server.h"
#include "server/store/baked_level.h"
#include "server/store/level_file.h"

#define NOT_GIVEN UINT32_MAX

typedef struct {
    const char *world_path, *level_path;
    uint32_t npc_count;
    bool watches;
    float drain_time_s;
} ServeFlags;

static const Field FLAGS[] = {
    {"world", FIELD_TEXT, offsetof(ServeFlags, world_path), NULL, 0, 0, "the world file, unless one follows `serve`",
     .placeholder = "FILE"},
    {"level", FIELD_TEXT, offsetof(ServeFlags, level_path), NULL, 0, 0,
     "a level to fill with wanderers, or to use in place of the world's own", .placeholder = "FILE"},
    {"npcs", FIELD_COUNT, offsetof(ServeFlags, npc_count), NULL, 0, MAX_NPCS,
     "how many wanderers, when there is no world file (100)"},
    {"watch", FIELD_BOOL, offsetof(ServeFlags, watches), "false", 0, 0,
     "reload whenever one of the world's files is saved"},
    {"drain_time", FIELD_DURATION, offsetof(ServeFlags, drain_time_s), "5s", 0, 86400,
     "how long players may play on after SIGTERM"},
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

static ExitStatus check_use(const ServeFlags *flags, const ServerDef *def)
{
    const char *world = flags->world_path;
    if (world && flags->npc_count != NOT_GIVEN)
        return command_misused(&SERVE_COMMAND, "--npcs cannot be used with a world file; set the counts in its spawns");
    if (world && is_level(world))
        return command_misused(&SERVE_COMMAND, "%s is a level, not a world file; put --level before it", world);
    if (flags->watches && !world)
        return command_misused(&SERVE_COMMAND, "--watch needs a world file; make one with: npcd new DIR");
    if (def->match.dir && !def->match.is_on)
        return command_misused(&SERVE_COMMAND, "--match-dir needs --match");
    if (def->match.is_on && def->keeping.state_dir)
        return command_misused(&SERVE_COMMAND, "a match always starts afresh, so it cannot have a --state-dir");
    if (def->match.is_on && def->keeping.record)
        return command_misused(&SERVE_COMMAND, "a match's recording is named for it; give --match-dir, not --record");
    return EXIT_DONE;
}

static ExitStatus run(const CommandLine *line)
{
    ServeFlags flags = {.npc_count = NOT_GIVEN};
    ServerDef def = {.program = line->program};
    const FlagGroup groups[] = {
        {"Options (also as variables, such as NPCD_WORLD)", FIELDS_OF(FLAGS), &flags, .has_variables = true},
        {"Settings (also under settings: in the world file, or as variables such as NPCD_TICK_RATE)", SETTINGS_FIELDS,
         &(Settings){0}, true},
        {"The log (also as NPCD_LOG_FORMAT)", LOG_FIELDS, &def.log, .has_variables = true},
        {"Checkpoints and recording (also as variables, such as NPCD_STATE_DIR)", KEEPING_FIELDS, &def.keeping,
         .has_variables = true},
        {"Matches and fleets (also as variables, such as NPCD_MATCH)", MATCH_FIELDS, &def.match, .has_variables = true},
        {"A language model for characters (also as variables, such as NPCD_MODEL_URL)", MODEL_FIELDS, &def.model,
         .has_variables = true},
        {LINK_OPTIONS_TITLE, LINK_OPTION_FIELDS, &def.link, .has_variables = true},
        {SECRETS_TITLE, CREDENTIAL_FIELDS, &def.secrets, .has_variables = true},
        {LEVEL_OPTIONS_TITLE, LEVEL_FIELDS, &(LevelDef){0}, true},
    };
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&SERVE_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;
    log_configure(&def.log);
    command_warn_of_misspelt_variables(groups, COUNT_OF(groups));

    flags.world_path = parsed.operand ? parsed.operand : flags.world_path;
    bool has_count = flags.npc_count != NOT_GIVEN;
    const char *builtin_world = flags.level_path || has_count ? CROWD_WORLD : DEMO_WORLD;
    def.watches = flags.watches;
    def.drain_time_s = flags.drain_time_s;
    def.request = &(ContentRequest){
        .world_path = flags.world_path ? flags.world_path : builtin_world,
        .level_path = flags.level_path,
        .npc_count = has_count ? &flags.npc_count : NULL,
        .overrides = parsed.settings.items,
        .override_count = parsed.settings.count,
        .is_linted = true,
    };
    status = check_use(&flags, &def);
    if (status == EXIT_DONE && !server_run(&def))
        status = EXIT_BAD_INPUT;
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

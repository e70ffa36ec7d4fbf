#include "config/builtin_files.h"
#include "server/cli/command.h"
#include "server/cli/editor_files.h"
#include "server/cli/new_starter.h"
#include "server/cli/opened_level.h"
#include "server/host/folders.h"
#include "server/host/log.h"
#include "server/host/shell.h"

#include <stdio.h>
#include <string.h>

#define DEMO_FOLDER "demo/"

/* These are built in for `serve --level`, and are no part of the demo's game. */
static const char *const LEFT_OUT[] = {"crowd.yaml", "trees/wanderer.xml"};

typedef struct {
    const char *level_path;
    bool wants_json;
} NewFlags;

static const Field FLAGS[] = {
    {"level", FIELD_TEXT, offsetof(NewFlags, level_path), NULL, 0, 0,
     "start a small world on this level, in place of the demo", .placeholder = "FILE"},
    {"json", FIELD_BOOL, offsetof(NewFlags, wants_json), "false", 0, 0, "print the files' names as one JSON object"},
};

static bool is_left_out(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(LEFT_OUT); i++) {
        if (strcmp(path, LEFT_OUT[i]) == 0)
            return true;
    }
    return false;
}

static void add_demo(GameFiles *files)
{
    for (const BundleFile *file = BUILTIN_FILES; file < BUILTIN_FILES + BUILTIN_FILE_COUNT; file++) {
        if (strncmp(file->path, DEMO_FOLDER, strlen(DEMO_FOLDER)) != 0)
            continue;
        const char *path = file->path + strlen(DEMO_FOLDER);
        if (!is_left_out(path))
            ARRAY_PUSH(files, ((BundleFile){path, file->bytes}));
    }
}

static bool add_starter(const char *folder, const char *level_path, ParsedLine parsed, GameFiles *files, Arena *arena)
{
    parsed.operand = level_path;
    OpenedLevel opened;
    bool is_loaded = opened_level_init(&opened, &parsed, 0);
    Starter starter = {folder, level_path, &opened.level, parsed.settings.items, parsed.settings.count};
    Problem problem;
    bool is_added = is_loaded && starter_add(&starter, files, arena, &problem);
    if (is_loaded && !is_added)
        log_failure("%s; rename it", problem.text);
    opened_level_release(&opened);
    return is_added;
}

static void print_json(const char *folder, const GameFiles *files)
{
    json_t *names = json_array();
    for (uint32_t i = 0; i < files->count; i++)
        json_array_append_new(names, json_string(files->items[i].path));
    command_print_json(json_pack("{so so}", "folder", json_of_text(folder), "files", names));
}

static void print_next_steps(const char *program, const char *folder, const GameFiles *files)
{
    printf("Started a game in %s:\n\n", folder);
    for (uint32_t i = 0; i < files->count; i++)
        printf("  %s\n", files->items[i].path);

    Arena arena = {0};
    const char *npcd = shell_quote(program, &arena);
    const char *game = shell_quote(folder, &arena);
    printf("\nRun it:\n  %s serve %s%sworld.yaml\n", npcd, game, folder[strlen(folder) - 1] == '/' ? "" : "/");
    printf("Play its scenarios, after each change to world.yaml or a brain:\n  %s test %s\n", npcd, game);
    arena_release(&arena);
}

static ExitStatus start_game(const char *program, const ParsedLine *parsed, const NewFlags *flags)
{
    const char *folder = parsed->operand;
    GameFiles files = {0};
    Arena arena = {0};
    if (!flags->level_path)
        add_demo(&files);
    if (flags->level_path && !add_starter(folder, flags->level_path, *parsed, &files, &arena)) {
        arena_release(&arena);
        return EXIT_BAD_INPUT;
    }

    editor_files_add(&files, &arena);
    Problem problem;
    bool is_started = folder_fill(folder, files.items, files.count, &problem);
    if (!is_started)
        log_failure("cannot start a game: %s; nothing was changed, so choose another folder", problem.text);
    else if (flags->wants_json)
        print_json(folder, &files);
    else
        print_next_steps(program, folder, &files);
    free(files.items);
    arena_release(&arena);
    return is_started ? command_finish_output() : EXIT_BAD_INPUT;
}

static ExitStatus run(const CommandLine *line)
{
    NewFlags flags = {0};
    const FlagGroup groups[] = {
        {"Options", FIELDS_OF(FLAGS), &flags, false},
        {"Level options, with --level (also as variables)", LEVEL_FIELDS, &(LevelDef){0}, true},
    };
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&NEW_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;

    if (!parsed.operand || !parsed.operand[0])
        status = command_misused(&NEW_COMMAND, "name a folder for the game");
    else if (!flags.level_path && parsed.settings.count > parsed.variable_count)
        status = command_misused(&NEW_COMMAND, "the option '%s' is for a level of your own; add --level FILE",
                                 parsed.settings.items[parsed.variable_count].field->name);
    else if (flags.level_path && path_is_yaml(flags.level_path))
        status = command_misused(&NEW_COMMAND, "--level takes a level's file, such as town.glb, and not a world's");
    else
        status = start_game(line->program, &parsed, &flags);
    free(parsed.settings.items);
    return status;
}

const CliCommand NEW_COMMAND = {
    .name = "new",
    .operands = "DIR",
    .summary = "Starts a game: a copy of the demo, or a small world on your own level. It never replaces a file.",
    .example = "npcd new game --level keep.glb",
    .run = run,
};

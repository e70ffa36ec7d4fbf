#include "config/lint/lint.h"
#include "server/cli/bake_report.h"
#include "server/cli/opened_level.h"
#include "server/cli/svg.h"
#include "server/host/files.h"
#include "server/host/log.h"
#include "server/store/baked_level.h"
#include "server/store/level_file.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *output_path;
    const char *svg_path;
    bool json;
    uint32_t threads;
} BakeFlags;

static const Field FLAGS[] = {
    {"output", FIELD_TEXT, offsetof(BakeFlags, output_path), NULL, 0, 0,
     "save a baked level, which loads without baking; name it *" BAKED_LEVEL_EXTENSION, .placeholder = "FILE"},
    {"svg", FIELD_TEXT, offsetof(BakeFlags, svg_path), NULL, 0, 0, "draw the navmesh and the places from above",
     .placeholder = "FILE"},
    {"json", FIELD_BOOL, offsetof(BakeFlags, json), "false", 0, 0, "print the report as one JSON object"},
    {"threads", FIELD_COUNT, offsetof(BakeFlags, threads), "0", 0, MAX_WORKERS, "0 is one for each core"},
};

static bool refuse_to_write(const char *path, const char *reason)
{
    log_failure("cannot write %s: %s", path, reason);
    return false;
}

static bool check_writable(const char *path)
{
    Problem problem;
    return !path || file_can_replace(path, &problem) || refuse_to_write(path, problem.text);
}

/* Of the files that were read, only a baked level may be replaced, and only by another. */
static bool check_not_source(Bundle *bundle, const char *path, bool is_baked_level)
{
    for (uint32_t i = 0; path && i < bundle->files.count; i++) {
        const char *source = bundle->files.items[i].path;
        if (file_is_same(path, source) && !(is_baked_level && level_is_baked(bundle, source)))
            return refuse_to_write(path, "it is one of the files being baked; choose another name");
    }
    return true;
}

/* Frees the bytes. */
static bool write_file(const char *path, Bytes bytes)
{
    Problem problem;
    bool is_written = file_replace(path, bytes, &problem) || refuse_to_write(path, problem.text);
    free((void *)bytes.data);
    return is_written;
}

static bool save(OpenedLevel *opened, const char *path)
{
    Bytes bytes;
    Problem problem;
    if (!level_save(&opened->content->level, &opened->bundle, &opened->level, &bytes, &problem))
        return refuse_to_write(path, problem.text);
    return write_file(path, bytes);
}

static bool write_files(OpenedLevel *opened, const BakeFlags *flags)
{
    const char *path = opened->content->level.path;
    const char *title = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return check_not_source(&opened->bundle, flags->output_path, true) &&
           check_not_source(&opened->bundle, flags->svg_path, false) &&
           (!flags->svg_path || write_file(flags->svg_path, svg_draw_level(&opened->level, title))) &&
           (!flags->output_path || save(opened, flags->output_path));
}

static void print_report(OpenedLevel *opened, const BakeFlags *flags)
{
    if (flags->json) {
        bake_print_json(&opened->level);
        return;
    }
    bake_print_text(&opened->level, path_normalise(&opened->content->arena, opened->content->level.path));
    if (flags->svg_path || flags->output_path)
        putchar('\n');
    if (flags->svg_path)
        printf("Drew %s\n", flags->svg_path);
    if (flags->output_path)
        printf("Saved %s; give it to --level, or name it as a world file's level\n", flags->output_path);
}

/* After the report, which would push them off the screen. */
static void warn_of_places(const OpenedLevel *opened)
{
    Diagnostics diagnostics = {0};
    lint_level(opened->content, &opened->level, &diagnostics);
    fflush(stdout);
    log_diagnostics(&diagnostics);
}

static ExitStatus bake(const ParsedLine *parsed, const BakeFlags *flags)
{
    if (!check_writable(flags->output_path) || !check_writable(flags->svg_path))
        return EXIT_BAD_INPUT;
    OpenedLevel opened;
    bool is_done = opened_level_init(&opened, parsed, flags->threads) && write_files(&opened, flags);
    if (is_done) {
        print_report(&opened, flags);
        warn_of_places(&opened);
    }
    opened_level_release(&opened);
    return is_done ? command_finish_output() : EXIT_BAD_INPUT;
}

/* Neither need exist yet. */
static bool are_one_file(const char *path, const char *other)
{
    Arena arena = {0};
    bool is_same =
        strcmp(path_normalise(&arena, path), path_normalise(&arena, other)) == 0 || file_is_same(path, other);
    arena_release(&arena);
    return is_same;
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

    if (!parsed.operand)
        status = command_misused(&BAKE_COMMAND, "name a level or a world file");
    else if (flags.output_path && flags.svg_path && are_one_file(flags.output_path, flags.svg_path))
        status = command_misused(&BAKE_COMMAND, "-o and --svg name the same file");
    else
        status = bake(&parsed, &flags);
    free(parsed.settings.items);
    return status;
}

const CliCommand BAKE_COMMAND = {
    .name = "bake",
    .operands = LEVEL_OPERAND,
    .summary = "Bakes a level's navmesh, and reports its islands, places and dead links.",
    .example = "npcd bake town.obj -o town" BAKED_LEVEL_EXTENSION " --svg town.svg",
    .run = run,
    .short_flag = {"-o", "--output"},
};

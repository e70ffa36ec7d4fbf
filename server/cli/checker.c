#include "server/cli/checker.h"

#include "config/brain/brain.h"
#include "config/brain/source.h"
#include "config/brain/unused.h"
#include "config/lint/lint.h"
#include "server/cli/check_files.h"
#include "server/cli/check_level.h"
#include "server/host/files.h"

#include <string.h>

/* A world, or a file that is checked alone. */
typedef struct {
    const char *path;
    Bundle bundle;
    Content *content;
    bool is_world;
    bool has_loaded;           /* with no errors */
    const Program *main_brain; /* of a file that is alone; may be NULL */
} Unit;

typedef struct {
    const CheckOptions *options;
    CheckReport *report;
    Diagnostics *diagnostics;
    ARRAY_OF(Unit *) units;
} Checker;

static Unit *add_unit(Checker *checker, const char *path)
{
    Unit *unit = arena_copy(&checker->report->arena, &(Unit){path, {.source = file_read}}, 1, sizeof *unit);
    ARRAY_PUSH(&checker->units, unit);
    return unit;
}

static Loader loader_of(const Checker *checker, Unit *unit)
{
    return (Loader){unit->content, unit->is_world ? unit->path : NULL, &unit->bundle, checker->diagnostics};
}

static void load_world(Checker *checker, const char *path)
{
    Unit *unit = add_unit(checker, path);
    uint32_t errors_before = checker->diagnostics->error_count;
    ContentRequest request = {.world_path = path, .keeps_broken = true};
    unit->content = content_load(&request, &unit->bundle, checker->diagnostics);
    unit->content->is_linted = true; /* for its places; its brains wait until all of them are loaded */
    unit->is_world = true;
    unit->has_loaded = checker->diagnostics->error_count == errors_before;
}

/* Nothing is left to do for them later, but the unit's bundle tells which files they use. */
static void load_scenarios(Checker *checker, const char *path)
{
    Unit *unit = add_unit(checker, path);
    unit->content = content_create();
    check_scenarios(path, &unit->bundle, checker->options->skips_bake, checker->diagnostics);
}

static bool bundle_has(const Bundle *bundle, const char *path)
{
    for (uint32_t i = 0; i < bundle->files.count; i++) {
        if (file_is_same(bundle->files.items[i].path, path))
            return true;
    }
    return false;
}

static bool has_been_read(const Checker *checker, const char *path)
{
    for (uint32_t i = 0; i < checker->units.count; i++) {
        if (bundle_has(&checker->units.items[i]->bundle, path))
            return true;
    }
    return false;
}

/* NULL if no world is in the file's folder or above it. */
static Unit *nearest_world(const Checker *checker, const char *path)
{
    Unit *nearest = NULL;
    size_t nearest_length = 0;
    for (uint32_t i = 0; i < checker->units.count; i++) {
        Unit *unit = checker->units.items[i];
        const char *slash = strrchr(unit->path, '/');
        size_t length = slash ? (size_t)(slash - unit->path) + 1 : 0;
        if (!unit->is_world || strncmp(unit->path, path, length) != 0 || path[length] == '/' || path[length] == '.')
            continue;
        if (!nearest || length > nearest_length) {
            nearest = unit;
            nearest_length = length;
        }
    }
    return nearest;
}

/* Returns the main tree's program, if the file has one. */
static const Program *load_trees(const Loader *loader, const char *path, bool trusts_foreign_nodes)
{
    TreeFile *file = tree_file_open(loader, path, (Location){path});
    bool has_main = file && (xml_find(file->root, "main_tree_to_execute") || (file->trees && !file->trees->next));
    TreeEntry *main_tree = has_main ? tree_file_main(file, loader->diagnostics) : NULL;
    return main_tree ? brain_of_tree(loader, file, main_tree, trusts_foreign_nodes) : NULL;
}

static void load_part(Checker *checker, const CheckFile *file)
{
    bool is_foreign = checker->options->trusts_foreign_nodes && file->kind == FILE_TREES;
    Unit *unit = is_foreign ? NULL : nearest_world(checker, file->path);

    /* A world that could not be read names no files, and its trees would all seem to lack their keys. */
    if (unit && unit->content->archetypes.count == 0)
        return;
    if (!unit) {
        unit = add_unit(checker, file->path);
        unit->content = content_create();
    }
    Loader loader = loader_of(checker, unit);
    const Program *program = file->kind == FILE_TREES ? load_trees(&loader, file->path, is_foreign)
                                                      : brain_of_yaml_file(&loader, file->path);
    if (!unit->is_world)
        unit->main_brain = program;
}

/* A file that another includes may rely on that one's trees, so it is checked as a part of it. */
static void find_included(const CheckFiles *files, bool *is_included)
{
    for (uint32_t i = 0; i < files->count; i++) {
        if (files->items[i].kind != FILE_TREES)
            continue;
        Bundle bundle = {.source = file_read};
        Diagnostics ignored = {0};
        Loader loader = {content_create(), NULL, &bundle, &ignored};
        tree_file_open(&loader, files->items[i].path, (Location){files->items[i].path});
        for (uint32_t other = 0; bundle.files.count > 1 && other < files->count; other++)
            is_included[other] |= other != i && bundle_has(&bundle, files->items[other].path);
        content_destroy(loader.content);
        diagnostics_release(&ignored);
        bundle_release(&bundle);
    }
}

static void load_all(Checker *checker, const CheckFiles *files)
{
    for (uint32_t i = 0; i < files->count; i++) {
        if (files->items[i].kind == FILE_WORLD)
            load_world(checker, files->items[i].path);
        else if (files->items[i].kind == FILE_SCENARIOS)
            load_scenarios(checker, files->items[i].path);
    }

    /* The second pass is for files that include each other. */
    bool *is_included = memory_alloc(files->count, sizeof *is_included);
    find_included(files, is_included);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < files->count; i++) {
            const CheckFile *file = &files->items[i];
            bool is_part = file->kind == FILE_TREES || file->kind == FILE_BRAIN;
            if (is_part && is_included[i] == (pass > 0) && !has_been_read(checker, file->path))
                load_part(checker, file);
        }
    }
    free(is_included);
}

/* The program that runs another's trees also writes their keys, and interrupts them. */
static void lint_unit(const Checker *checker, const Unit *unit)
{
    const Content *content = unit->content;
    if (unit->is_world) {
        lint_world(content, unit->has_loaded, checker->diagnostics);
        return;
    }
    for (uint32_t i = 0; i < content->programs.count; i++) {
        const Program *program = content->programs.items[i];
        bool is_whole = program == unit->main_brain && !checker->options->trusts_foreign_nodes;
        lint_program(content, program, is_whole ? LINT_ALONE : LINT_PART, checker->diagnostics);
    }
}

static void note_foreign_nodes(CheckReport *report, const Task *task)
{
    const char *type = task->source->foreign_type;
    bool is_new = type != NULL;
    for (uint32_t i = 0; is_new && i < report->foreign_nodes.count; i++)
        is_new = strcmp(report->foreign_nodes.items[i], type) != 0;
    if (is_new)
        ARRAY_PUSH(&report->foreign_nodes, arena_string(&report->arena, type));
    for (uint32_t i = 0; i < task->child_count; i++)
        note_foreign_nodes(report, &task->children[i]);
}

static void note_files(CheckReport *report, const Bundle *bundle)
{
    for (const BundleFile *file = bundle->files.items; file < bundle->files.items + bundle->files.count; file++) {
        bool is_new = check_file_is_content(file->path);
        for (uint32_t i = 0; is_new && i < report->files.count; i++)
            is_new = !file_is_same(report->files.items[i], file->path);
        if (is_new)
            ARRAY_PUSH(&report->files, arena_string(&report->arena, file->path));
    }
}

static void finish_unit(const Checker *checker, Unit *unit)
{
    Content *content = unit->content;
    Loader loader = loader_of(checker, unit);
    trees_build_unused(&loader, checker->options->trusts_foreign_nodes && !unit->is_world);
    note_files(checker->report, &unit->bundle);
    for (uint32_t i = 0; i < content->programs.count; i++)
        note_foreign_nodes(checker->report, content->programs.items[i]->root);
    lint_unit(checker, unit);
    if (content->is_level_sound)
        check_world_level(content, &unit->bundle, checker->options->skips_bake, checker->diagnostics);

    content_destroy(content);
    bundle_release(&unit->bundle);
}

void checker_run(char *const *paths, uint32_t count, const CheckOptions *options, CheckReport *report)
{
    Checker checker = {options, report, &report->diagnostics};
    CheckFiles files = {0};
    for (uint32_t i = 0; i < count; i++)
        check_files_add(&files, paths[i], &report->arena, &report->diagnostics);
    load_all(&checker, &files);
    for (uint32_t i = 0; i < checker.units.count; i++)
        finish_unit(&checker, checker.units.items[i]);
    diagnostics_sort(&report->diagnostics);
    free(checker.units.items);
    free(files.items);
}

void check_report_release(CheckReport *report)
{
    diagnostics_release(&report->diagnostics);
    free(report->files.items);
    free(report->foreign_nodes.items);
    arena_release(&report->arena);
}

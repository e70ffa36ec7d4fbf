#include "server/cli/test_case.h"

#include "config/suggest.h"
#include "server/cli/command.h"
#include "server/host/folders.h"
#include "server/host/log.h"

#include <stdio.h>
#include <string.h>

void suite_release(TestSuite *suite)
{
    for (uint32_t i = 0; i < suite->cases.count; i++) {
        json_decref(suite->cases.items[i].failure);
        json_decref(suite->cases.items[i].errors);
    }
    for (uint32_t i = 0; i < suite->files.count; i++)
        scenario_file_release(&suite->files.items[i]);
    free(suite->files.items);
    free(suite->cases.items);
    free(suite->said.items);
    bundle_release(&suite->bundle);
    arena_release(&suite->arena);
}

/* Scenarios share worlds and brains, and so their mistakes. */
static void say_once(TestSuite *suite, const char *line)
{
    for (uint32_t i = 0; i < suite->said.count; i++) {
        if (strcmp(suite->said.items[i], line) == 0)
            return;
    }
    ARRAY_PUSH(&suite->said, arena_string(&suite->arena, line));
    fprintf(stderr, "%s\n", line);
}

static void mark_broken(TestSuite *suite, TestCase *test, const Diagnostics *diagnostics)
{
    size_t bytes = 1;
    for (uint32_t i = 0; i < diagnostics->lines.count; i++)
        bytes += strlen(diagnostics->lines.items[i]) + 1;
    char *end = arena_alloc(&suite->arena, bytes, 1);

    test->status = CASE_BROKEN;
    test->headline = "it has mistakes, and was not played";
    test->details = end;
    test->errors = json_array();
    for (uint32_t i = 0; i < diagnostics->lines.count; i++) {
        end = stpcpy(stpcpy(end, diagnostics->lines.items[i]), "\n");
        json_array_append_new(test->errors, json_of_text(diagnostics->lines.items[i]));
    }
}

void suite_report(TestSuite *suite, TestCase *test, Diagnostics *diagnostics)
{
    for (uint32_t i = 0; i < diagnostics->lines.count; i++)
        say_once(suite, diagnostics->lines.items[i]);
    if (diagnostics->error_count > 0)
        mark_broken(suite, test, diagnostics);
    diagnostics_release(diagnostics);
}

static void add_broken(TestSuite *suite, const char *path, Diagnostics *diagnostics)
{
    TestCase test = {path, path};
    suite_report(suite, &test, diagnostics);
    ARRAY_PUSH(&suite->cases, test);
}

static void add_file(TestSuite *suite, const char *path)
{
    ScenarioFile file = {0};
    Diagnostics diagnostics = {0};
    bool is_read = scenario_file_read(&file, path, &suite->bundle, &diagnostics);
    ARRAY_PUSH(&suite->files, file);
    if (!is_read) {
        add_broken(suite, path, &diagnostics);
        return;
    }
    log_diagnostics(&diagnostics);
    for (const ScenarioSource *source = file.sources.items; source < file.sources.items + file.sources.count; source++)
        ARRAY_PUSH(&suite->cases, ((TestCase){path, source->name, source, file.sources.count == 1}));
}

static void add_folder(TestSuite *suite, const char *folder, Diagnostics *diagnostics)
{
    PathList list = {0};
    Problem problem;
    if (!folder_list_files(folder, &list, &problem))
        diagnostics_error(diagnostics, (Location){.file = folder}, "cannot read %s; check its permissions",
                          problem.text);
    for (uint32_t i = 0; i < list.paths.count; i++) {
        const char *path = list.paths.items[i];
        if (path_is_yaml(path))
            add_file(suite, arena_string(&suite->arena, path));
    }
    path_list_release(&list);
}

void suite_add_path(TestSuite *suite, const char *path)
{
    uint32_t count_before = suite->cases.count;
    Diagnostics diagnostics = {0};
    if (folder_exists(path))
        add_folder(suite, path, &diagnostics);
    else
        add_file(suite, path);

    if (suite->cases.count == count_before && diagnostics.error_count == 0)
        diagnostics_error(&diagnostics, (Location){.file = path},
                          "there is no scenario here; name a YAML file that has 'expect:', or a folder of them");
    if (diagnostics.error_count > 0)
        add_broken(suite, path, &diagnostics);
}

bool suite_keep_only(TestSuite *suite, const char *name)
{
    Suggestion suggestion = {.unknown = name};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < suite->cases.count; i++) {
        const TestCase *test = &suite->cases.items[i];
        if (test->source)
            suggestion_offer(&suggestion, test->name);
        if (!test->source || strcmp(test->name, name) == 0)
            suite->cases.items[kept++] = *test;
    }
    suite->cases.count = kept;
    if (kept == 0)
        log_failure("there is no scenario '%s'; %s", name, suggestion_advice(&suggestion));
    return kept > 0;
}

uint32_t suite_count(const TestSuite *suite, CaseStatus status)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < suite->cases.count; i++)
        count += suite->cases.items[i].status == status;
    return count;
}

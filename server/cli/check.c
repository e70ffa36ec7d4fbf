#include "server/cli/checker.h"
#include "server/cli/command.h"

#include <stdio.h>
#include <string.h>

enum { MAX_PROBLEMS = 2000 };

typedef struct {
    CheckOptions options;
    bool is_strict;
    bool wants_json;
} CheckFlags;

static const Field FLAGS[] = {
    {"strict", FIELD_BOOL, offsetof(CheckFlags, is_strict), "false", 0, 0, "fail if there are warnings, too"},
    {"no_bake", FIELD_BOOL, offsetof(CheckFlags, options.skips_bake), "false", 0, 0,
     "check the level's names, but skip its bake and whatever needs a navmesh"},
    {"foreign_nodes", FIELD_BOOL, offsetof(CheckFlags, options.trusts_foreign_nodes), "false", 0, 0,
     "the trees are another program's: take on trust, and list, the nodes that BehaviorTree.CPP lacks"},
    {"json", FIELD_BOOL, offsetof(CheckFlags, wants_json), "false", 0, 0, "print the result as one JSON object"},
};

static uint32_t count_problems(const Diagnostics *diagnostics, bool are_warnings)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < diagnostics->parts.count; i++)
        count += diagnostics->parts.items[i].is_warning == are_warnings;
    return count;
}

static json_t *json_of_texts(const char *const *texts, uint32_t count)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(list, json_of_text(texts[i]));
    return list;
}

static json_t *json_of_problem(const Diagnostic *problem)
{
    return json_pack("{so sI sI ss ss? so}", "file", json_of_text(problem->at.file), "line",
                     (json_int_t)problem->at.line, "column", (json_int_t)problem->at.column, "severity",
                     problem->is_warning ? "warning" : "error", "kind", problem->kind, "message",
                     json_of_text(problem->message));
}

static void print_json(const CheckReport *report, bool has_passed)
{
    const Diagnostics *diagnostics = &report->diagnostics;
    json_t *problems = json_array();
    for (uint32_t i = 0; i < diagnostics->parts.count; i++)
        json_array_append_new(problems, json_of_problem(&diagnostics->parts.items[i]));
    command_print_json(json_pack("{sb sI sI so so so}", "passed", has_passed, "errors",
                                 (json_int_t)count_problems(diagnostics, false), "warnings",
                                 (json_int_t)count_problems(diagnostics, true), "problems", problems, "files",
                                 json_of_texts(report->files.items, report->files.count), "foreign_nodes",
                                 json_of_texts(report->foreign_nodes.items, report->foreign_nodes.count)));
}

static void print_count(uint32_t count, const char *noun, const char *after)
{
    printf("%u %s%s%s", count, noun, count == 1 ? "" : "s", after);
}

static void print_text(const CheckReport *report)
{
    for (uint32_t i = 0; i < report->diagnostics.lines.count; i++)
        fprintf(stderr, "%s\n", report->diagnostics.lines.items[i]);
    for (uint32_t i = 0; i < report->foreign_nodes.count; i++)
        printf("%s%s%s", i == 0 ? "Taken on trust: " : "", report->foreign_nodes.items[i],
               i + 1 < report->foreign_nodes.count ? ", " : "\n");
    print_count(report->files.count, "file", " checked: ");
    print_count(count_problems(&report->diagnostics, false), "error", ", ");
    print_count(count_problems(&report->diagnostics, true), "warning", "\n");
}

static int compare_texts(const void *one, const void *other)
{
    return strcmp(*(const char *const *)one, *(const char *const *)other);
}

static ExitStatus check(const ParsedLine *parsed, const CheckFlags *flags)
{
    CheckReport report = {.diagnostics.max_lines = MAX_PROBLEMS};
    checker_run(parsed->operands, parsed->operand_count, &flags->options, &report);
    if (report.foreign_nodes.count > 0)
        qsort(report.foreign_nodes.items, report.foreign_nodes.count, sizeof(const char *), compare_texts);

    bool has_passed = report.diagnostics.error_count == 0 && !(flags->is_strict && report.diagnostics.lines.count > 0);
    if (flags->wants_json)
        print_json(&report, has_passed);
    else
        print_text(&report);
    check_report_release(&report);
    return has_passed ? command_finish_output() : EXIT_BAD_INPUT;
}

static ExitStatus run(const CommandLine *line)
{
    CheckFlags flags = {0};
    const FlagGroup groups[] = {{"Options", FIELDS_OF(FLAGS), &flags, false}};
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&CHECK_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;
    free(parsed.settings.items);
    if (!parsed.operand)
        return command_misused(&CHECK_COMMAND, "name a world file, a tree's file or a folder");
    return check(&parsed, &flags);
}

const CliCommand CHECK_COMMAND = {
    .name = "check",
    .operands = "PATH...",
    .summary = "Finds the errors in worlds, trees and scenarios, and warns of what makes AI freeze or misbehave.",
    .example = "npcd check game --strict",
    .run = run,
};

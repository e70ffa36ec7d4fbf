#include "ai/catalog.h"
#include "ai/rehearsal.h"
#include "ai/script/functions.h"
#include "config/brain/brain.h"
#include "config/brain/script_link.h"
#include "config/brain/source.h"
#include "server/cli/command.h"
#include "server/host/files.h"
#include "server/host/log.h"

#include <stdio.h>

typedef struct {
    uint32_t ticks;
    uint32_t tick_rate;
    uint64_t seed;
} TraceFlags;

static const Field FLAGS[] = {
    {"ticks", FIELD_COUNT, offsetof(TraceFlags, ticks), "20", 0, UINT32_MAX, "how many steps to run"},
    {"tick_rate", FIELD_COUNT, offsetof(TraceFlags, tick_rate), "30", 1, 1000,
     "steps in a second, for the nodes that count time", .placeholder = "HZ"},
    {"seed", FIELD_U64, offsetof(TraceFlags, seed), "1", 0, 0, "for the nodes that draw at random"},
};

static void refuse_world_function(Expression *expression, void *diagnostics)
{
    if (expression->op == OP_CALL && expression->function->needs_world)
        diagnostics_error(diagnostics, expression->at, "%s needs a world; use a key, or a scenario and `npcd test`",
                          expression->function->name);
}

static void refuse_what_needs_a_world(const Task *task, Diagnostics *diagnostics)
{
    if (catalog_origin(task->type) == ORIGIN_WORLD)
        diagnostics_error(diagnostics, task->at, "%s needs a world; use a Stub, or a scenario and `npcd test`",
                          task->type->name);
    for (const ScriptUse *use = task->source->scripts; use; use = use->next)
        script_visit(use->script, refuse_world_function, diagnostics);
    for (uint32_t i = 0; i < task->child_count; i++)
        refuse_what_needs_a_world(&task->children[i], diagnostics);
}

static char letter_of(TaskStatus status)
{
    static const char LETTERS[] = {
        [TASK_RUNNING] = 'R', [TASK_SUCCESS] = 'S', [TASK_FAILURE] = 'F', [TASK_SKIPPED] = 'K'};
    return LETTERS[status];
}

static void print_result(void *context, const Task *stub, TaskStatus status)
{
    (void)context;
    printf("%s:%c ", task_label(stub), letter_of(status));
}

static void print_halt(void *context, const Task *stub)
{
    (void)context;
    printf("halt:%s ", task_label(stub));
}

static void report_faults(Outbox *outbox)
{
    Diagnostics diagnostics = {0};
    for (const Fault *fault = outbox->faults; fault < outbox->faults + outbox->fault_count; fault++)
        diagnostics_error(&diagnostics, fault->at, "at step %llu, %s", (unsigned long long)fault->tick + 1,
                          fault->problem.text);
    if (outbox->fault_count > 0)
        fflush(stdout);
    log_diagnostics(&diagnostics);
    outbox->fault_count = 0;
}

/* False if there was a run-time error. */
static bool rehearse(const Content *content, const Program *program, const TraceFlags *flags)
{
    Rehearsal *rehearsal = rehearsal_create(&content->ai, program, flags->tick_rate, flags->seed);
    Onlooker onlooker = {print_result, print_halt};
    uint8_t *memory = memory_alloc(program->memory_bytes, 1);
    rehearsal->mind.onlooker = &onlooker;
    rehearsal_init_memory(rehearsal, memory);

    for (Tick step = 0; step < flags->ticks && !ferror(stdout); step++) {
        printf("%llu ", (unsigned long long)step + 1);
        rehearsal->mind.now = step;
        TaskStatus status = rehearsal_step(rehearsal, memory);
        printf("=> %c\n", letter_of(status));
        report_faults(&rehearsal->outbox);
    }

    bool is_clean = rehearsal->outbox.stats.errors == 0;
    free(memory);
    rehearsal_destroy(rehearsal);
    return is_clean;
}

static bool trace(const char *tree, const TraceFlags *flags)
{
    Bundle bundle = {.source = file_read};
    Diagnostics diagnostics = {0};
    Content *content = content_create();
    Loader loader = {content, NULL, &bundle, &diagnostics};

    TreeFile *file;
    TreeEntry *entry = tree_reference_open(&loader, &(Excerpt){tree, {tree}}, &file);
    const Program *program = entry ? brain_of_tree(&loader, file, entry, false) : NULL;
    if (program)
        refuse_what_needs_a_world(program->root, &diagnostics);
    bool is_sound = program && diagnostics.error_count == 0;
    log_diagnostics(&diagnostics);

    is_sound = is_sound && rehearse(content, program, flags);
    content_destroy(content);
    bundle_release(&bundle);
    return is_sound;
}

static ExitStatus run(const CommandLine *line)
{
    TraceFlags flags = {0};
    const FlagGroup groups[] = {{"Options", FIELDS_OF(FLAGS), &flags, false}};
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&TRACE_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;
    free(parsed.settings.items);
    if (!parsed.operand)
        return command_misused(&TRACE_COMMAND, "name a tree's file");
    return trace(parsed.operand, &flags) ? command_finish_output() : EXIT_BAD_INPUT;
}

const CliCommand TRACE_COMMAND = {
    .name = "trace",
    .operands = "TREE.xml[#ID]",
    .summary = "Runs a tree with no world, and prints what its Stub nodes do at each step.",
    .example = "npcd trace guard.xml --ticks 20",
    .run = run,
};

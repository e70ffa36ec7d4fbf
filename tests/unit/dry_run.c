#include "tests/unit/dry_run.h"

enum { TICK_RATE = 10 };

static void note(DryRun *run, const char *name, char letter, char separator)
{
    size_t used = strlen(run->trace);
    snprintf(run->trace + used, sizeof run->trace - used, "%s%c%c", name, letter, separator);
}

static void note_result(void *run, const Task *stub, TaskStatus status)
{
    note(run, task_label(stub), "RSFK"[status], ' ');
}

static void note_halt(void *run, const Task *stub)
{
    note(run, task_label(stub), '!', ' ');
}

static void add_file(DryRun *run, const char *path, const char *before, const char *text, const char *after)
{
    size_t bytes = strlen(before) + strlen(text) + strlen(after) + 1;
    char *whole = memory_alloc(bytes, 1);
    snprintf(whole, bytes, "%s%s%s", before, text, after);
    bundle_add(&run->bundle, path, bytes_of(whole));
    free(whole);
}

DryRun *dry_run_try(const char *sections, const char *tree)
{
    DryRun *run = memory_alloc(1, sizeof *run);
    add_file(run, "w.yaml", "", sections ? sections : "",
             tree ? "\nlevel: l.map\narchetypes: {a: {brain: t.xml}}" : "\nlevel: l.map\narchetypes: {a: {brain: m}}");
    bool is_whole_file = tree && strncmp(tree, "<root", strlen("<root")) == 0;
    if (tree)
        add_file(run, "t.xml", is_whole_file ? "" : "<root><BehaviorTree>\n", tree,
                 is_whole_file ? "" : "</BehaviorTree></root>");
    run->content = content_load(&(ContentRequest){"w.yaml"}, &run->bundle, &run->diagnostics);
    if (!run->content)
        return run;

    run->program = run->content->brains.items[1].program;
    run->rehearsal = rehearsal_create(&run->content->ai, run->program, TICK_RATE, 1);
    run->memory = memory_alloc(run->program->memory_bytes, 1);
    run->onlooker = (Onlooker){note_result, note_halt, run};
    run->rehearsal->mind.onlooker = &run->onlooker;
    rehearsal_init_memory(run->rehearsal, run->memory);
    return run;
}

DryRun *dry_run_create(const char *sections, const char *tree)
{
    DryRun *run = dry_run_try(sections, tree);
    EXPECT(run->content, "%s", run->diagnostics.lines.items[0]);
    return run;
}

void dry_run_destroy(DryRun *run)
{
    if (run->rehearsal)
        rehearsal_destroy(run->rehearsal);
    free(run->memory);
    content_destroy(run->content);
    diagnostics_release(&run->diagnostics);
    bundle_release(&run->bundle);
    free(run);
}

TaskStatus dry_run_step(DryRun *run)
{
    TaskStatus status = rehearsal_step(run->rehearsal, run->memory);
    note(run, "", "RSFK"[status], '|');
    run->rehearsal->mind.now++;
    return status;
}

void dry_run_expect(DryRun *run, const char *expected)
{
    run->trace[0] = '\0';
    for (const char *c = expected; *c; c++) {
        if (*c == '|')
            dry_run_step(run);
    }
    EXPECT(strcmp(run->trace, expected) == 0, "the trace is %s and not %s", run->trace, expected);
}

void dry_run_await(DryRun *run, TaskStatus status, uint32_t limit)
{
    for (uint32_t step = 1; dry_run_step(run) != status; step++)
        EXPECT(step < limit, "there was no %s in %u steps", TASK_STATUS_NAMES[status], limit);
}

static const Key *find_key(const DryRun *run, const char *name)
{
    const Key *key = schema_find(&run->content->ai.schema, name);
    for (uint32_t i = 0; !key && i < run->program->root_key_count; i++) {
        if (strcmp(run->program->keys[i]->name, name) == 0)
            key = run->program->keys[i];
    }
    EXPECT(key, "there is no key %s", name);
    return key;
}

void dry_run_set(DryRun *run, const char *key, Value value)
{
    const Key *found = find_key(run, key);
    Problem problem;
    EXPECT(key_coerce(found, &value, &problem), "%s", problem.text);
    entry_store(board_entry(run->memory, found), found, value);
}

const char *dry_run_get(const DryRun *run, const char *key, TextBuffer *buffer)
{
    const Key *found = find_key(run, key);
    const uint8_t *board = found->scope == SCOPE_AGENT ? run->memory : run->rehearsal->shared[found->scope];
    return value_describe(entry_value(board_read(board, found)), buffer);
}

void dry_run_expect_decision(const DryRun *run, const char *text)
{
    char line[2 * REASON_BYTES], all[JOURNAL_LENGTH * sizeof line] = "";
    for (uint32_t i = 0; journal_at(&run->journal, i); i++) {
        decision_describe(journal_at(&run->journal, i), line, sizeof line - 1);
        snprintf(all + strlen(all), sizeof all - strlen(all), "%s\n", line);
    }
    EXPECT_CONTAINS(all, text);
}

void dry_run_raise(DryRun *run, const char *event)
{
    uint16_t number = names_find(&run->content->events, event);
    EXPECT(number != NAME_UNKNOWN && run->program->has_events, "the brain does not wait for %s", event);
    events_add(program_events(run->program, run->memory), number);
}

void expect_complaint(const char *sections, const char *tree, const char *text)
{
    DryRun *run = dry_run_try(sections, tree);
    bool is_found = false;
    for (uint32_t i = 0; i < run->diagnostics.lines.count; i++)
        is_found |= strstr(run->diagnostics.lines.items[i], text) != NULL;
    EXPECT(is_found, "wanted \"%s\", and got \"%s\"", text,
           run->diagnostics.lines.count ? run->diagnostics.lines.items[0] : "nothing");
    dry_run_destroy(run);
}

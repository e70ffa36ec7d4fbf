/*
 * What a tick of a busy tree costs, by the method with which BehaviorTree.CPP's figures were taken.
 *
 * That library is not a dependency, so the baseline in this run is npcd's own plain evaluator, with the formulas and
 * gates taken out. Instructions do not depend on the machine, and those are compared with the library's recorded count.
 */
#include "ai/rehearsal.h"
#include "config/brain/brain.h"
#include "config/brain/source.h"
#include "server/host/files.h"
#include "tests/bench/bench.h"

#include <stdio.h>
#include <string.h>

#define GUARD_PATH TEST_DATA "/tree-cases/bench-guard.xml"

/* BehaviorTree.CPP 4.10.0 on the same tree: GCC 12.2, -O2, x86-64. */
#define LIBRARY_INSTRUCTIONS 31400.0

enum { TIMED_INSTANCES = 10000, TIMED_ROUNDS = 100, TIMED_RUNS = 3, COUNTED_INSTANCES = 20, COUNTED_ROUNDS = 200 };

typedef struct {
    Bundle bundle;
    Content *content;
    const Program *program;
    Rehearsal *rehearsal;
    uint8_t *memories;
    uint32_t count;
} Troupe;

static void remove_shortcuts(Task *task)
{
    task->gate = NULL;
    for (const ScriptUse *use = task->source->scripts; use; use = use->next)
        use->script->formula = NULL;
    for (uint32_t i = 0; i < task->child_count; i++)
        remove_shortcuts(&task->children[i]);
}

static void run_rounds(Troupe *troupe, uint32_t rounds)
{
    size_t bytes = troupe->program->memory_bytes;
    const uint8_t *end = troupe->memories + troupe->count * bytes;
    for (uint32_t round = 0; round < rounds; round++) {
        for (uint8_t *memory = troupe->memories; memory < end; memory += bytes)
            rehearsal_step(troupe->rehearsal, memory);
        troupe->rehearsal->mind.now++;
    }
}

/* Has run one round. */
static void troupe_init(Troupe *troupe, uint32_t count, bool is_plain)
{
    Diagnostics diagnostics = {0};
    *troupe = (Troupe){{.source = file_read}, content_create(), .count = count};
    Loader loader = {troupe->content, NULL, &troupe->bundle, &diagnostics};
    troupe->program = brain_load(&loader, &(Excerpt){GUARD_PATH, {GUARD_PATH}});
    assert(troupe->program);
    diagnostics_release(&diagnostics);
    if (is_plain)
        remove_shortcuts((Task *)troupe->program->root);

    troupe->rehearsal = rehearsal_create(&troupe->content->ai, troupe->program, 30, 1);
    troupe->memories = memory_alloc(count, troupe->program->memory_bytes);
    for (uint32_t i = 0; i < count; i++)
        rehearsal_init_memory(troupe->rehearsal, troupe->memories + (size_t)i * troupe->program->memory_bytes);
    run_rounds(troupe, 1);
}

static void troupe_release(Troupe *troupe)
{
    assert(troupe->rehearsal->outbox.stats.errors == 0);
    free(troupe->memories);
    rehearsal_destroy(troupe->rehearsal);
    content_destroy(troupe->content);
    bundle_release(&troupe->bundle);
}

void bench_trees_count(const char *variant)
{
    Troupe troupe;
    troupe_init(&troupe, COUNTED_INSTANCES, strcmp(variant, "plain") == 0);
    bench_toggle_counting();
    run_rounds(&troupe, COUNTED_ROUNDS);
    bench_toggle_counting();
    troupe_release(&troupe);
}

static json_t *measure(const char *variant)
{
    double seconds[TIMED_RUNS];
    json_t *figures = json_object();
    uint32_t bytes = 0;
    for (int run = 0; run < TIMED_RUNS; run++) {
        Troupe troupe;
        troupe_init(&troupe, TIMED_INSTANCES, strcmp(variant, "plain") == 0);
        double began = bench_seconds();
        run_rounds(&troupe, TIMED_ROUNDS);
        seconds[run] = bench_seconds() - began;
        bytes = troupe.program->memory_bytes;
        troupe_release(&troupe);
    }

    double median = fmax(fmin(seconds[0], seconds[1]), fmin(fmax(seconds[0], seconds[1]), seconds[2]));
    double instructions = bench_count_instructions(variant) / (COUNTED_INSTANCES * COUNTED_ROUNDS);
    bench_set(figures, "ns_per_tick", median * 1e9 / (TIMED_INSTANCES * TIMED_ROUNDS));
    bench_set(figures, "instructions_per_tick", instructions);
    bench_set(figures, "bytes_per_instance", bytes);
    return figures;
}

json_t *bench_trees(void)
{
    Bytes bytes;
    Problem problem;
    json_t *result = json_object();
    if (!file_read(GUARD_PATH, &bytes, &problem)) {
        fprintf(stderr, "The benchmark is skipped: there is no tree-cases/bench-guard.xml in %s\n", TEST_DATA);
        return result;
    }
    free((void *)bytes.data);

    json_t *ours = measure("formulas");
    json_object_set_new(result, "npcd", ours);
    json_object_set_new(result, "plain_scripts", measure("plain"));
    bench_set(result, "btcpp_recorded_instructions", LIBRARY_INSTRUCTIONS);
    bench_set(result, "times_fewer_than_btcpp",
              LIBRARY_INSTRUCTIONS / json_number_value(json_object_get(ours, "instructions_per_tick")));
    return result;
}

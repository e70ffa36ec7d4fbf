#include "server/scenario/trial.h"

typedef struct {
    Take take;
    Tick ticks;
    bool has_passed;
} Result;

/* Each worker keeps only its earliest failure, so that memory does not grow with the number that fail. */
typedef struct {
    bool is_set;
    uint32_t run;
    Failure failure;
} Earliest;

typedef struct {
    const Scenario *scenario;
    const Level *level;
    Result *results;    /* by run */
    Earliest *earliest; /* by worker */
} Job;

static void play_one(void *context, Chunk runs)
{
    const Job *job = context;
    Result *result = &job->results[runs.begin];
    Earliest *earliest = &job->earliest[runs.worker];
    Failure failure;
    result->has_passed = play(job->scenario, job->level, result->take, &result->ticks, &failure);
    if (!result->has_passed && (!earliest->is_set || runs.begin < earliest->run))
        *earliest = (Earliest){true, runs.begin, failure};
}

static Result *plan(const Scenario *scenario, const TrialOptions *options, uint32_t *run_count)
{
    uint64_t first_seed = options->has_first_seed ? options->first_seed : scenario->content->settings.seed;
    uint32_t seed_count = options->seed_count ? options->seed_count : scenario->seed_count;
    const uint32_t *rates = options->tick_rate ? &options->tick_rate : scenario->tick_rates;
    *run_count = seed_count * (options->tick_rate ? 1 : scenario->tick_rate_count);

    Result *results = memory_alloc(*run_count, sizeof *results);
    for (uint32_t run = 0; run < *run_count; run++)
        results[run].take = (Take){first_seed + run % seed_count, rates[run / seed_count]};
    return results;
}

void trial_hold(Trial *trial, const Scenario *scenario, const Level *level, const TrialOptions *options,
                Executor *executor)
{
    *trial = (Trial){0};
    uint32_t workers = executor_workers(executor);
    Job job = {scenario, level, plan(scenario, options, &trial->run_count), memory_alloc(workers, sizeof(Earliest))};
    parallel_for(executor, trial->run_count, 1, play_one, &job);

    for (const Result *result = job.results; result < job.results + trial->run_count; result++) {
        trial->simulated_s += (double)result->ticks / result->take.tick_rate;
        if (!result->has_passed)
            ARRAY_PUSH(&trial->failed, result->take);
    }
    uint32_t first_run = UINT32_MAX;
    for (const Earliest *earliest = job.earliest; earliest < job.earliest + workers; earliest++) {
        if (earliest->is_set && earliest->run < first_run) {
            first_run = earliest->run;
            trial->failure = earliest->failure;
        }
    }
    free(job.earliest);
    free(job.results);
}

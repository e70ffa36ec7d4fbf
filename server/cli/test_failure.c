#include "server/cli/test_failure.h"

#include "server/cli/command.h"
#include "world/survey.h"

#include <inttypes.h>
#include <stdio.h>

enum { MAX_LISTED_RUNS = 12, MAX_DECISION_BYTES = 512, MAX_HEADLINE_BYTES = 2048, DECISION_WIDTH = 36 };

static double seconds_at(const Failure *failure, Tick tick)
{
    return (double)(tick - failure->first_tick) / failure->tick_rate;
}

/* The simulation numbers ticks from 0, and a failure from 1, so that its tick is also how long the run had lasted. */
static Tick tick_of(const Decision *decision)
{
    return decision->tick + 1;
}

static void print_decisions(FILE *out, const Failure *failure)
{
    const Journal *journal = &failure->witness.journal;
    if (journal->count > 0)
        fprintf(out, "  its recent decisions:\n");
    for (uint32_t i = 0; journal_at(journal, i); i++) {
        const Decision *decision = journal_at(journal, i);
        char text[MAX_DECISION_BYTES];
        decision_describe(decision, text, sizeof text);
        fprintf(out, "    tick %5" PRIu64 " %7.2fs  %-*s", tick_of(decision), seconds_at(failure, tick_of(decision)),
                decision->at.file ? DECISION_WIDTH : 0, text);
        if (decision->at.file)
            fprintf(out, "  %s:%u:%u", decision->at.file, decision->at.line, decision->at.column);
        fputc('\n', out);
    }
}

static void print_whereabouts(FILE *out, const Whereabouts *who)
{
    if (who->is_present)
        fprintf(out, "%s is at " POINT_FORMAT, who->name, POINT_ARGUMENTS(who->position));
    else
        fprintf(out, "%s is not in the world", who->name);
    if (who->state)
        fprintf(out, ", in state '%s'", who->state);
}

static void print_witness(FILE *out, const Witness *witness)
{
    if (witness->who.name[0]) {
        fputs("  ", out);
        print_whereabouts(out, &witness->who);
        fputc('\n', out);
    }
    for (uint32_t i = 0; i < witness->reading_count; i++)
        fprintf(out, "  %s is %s\n", witness->readings[i].term, witness->readings[i].value.bytes);
}

static void print_bystanders(FILE *out, const Failure *failure)
{
    if (failure->bystander_count > 0)
        fputs("  meanwhile:\n", out);
    for (uint32_t i = 0; i < failure->bystander_count; i++) {
        const Bystander *bystander = &failure->bystanders[i];
        fputs("    ", out);
        print_whereabouts(out, &bystander->who);
        if (bystander->latest.subject) {
            char text[MAX_DECISION_BYTES];
            decision_describe(&bystander->latest, text, sizeof text);
            fprintf(out, "; at %.2fs it %s", seconds_at(failure, tick_of(&bystander->latest)), text);
        }
        fputc('\n', out);
    }
}

static void print_other_runs(FILE *out, const Trial *trial)
{
    fprintf(out, "  other seeds that fail:");
    for (uint32_t i = 1; i < min_u32(trial->failed.count, MAX_LISTED_RUNS + 1); i++) {
        const Take *take = &trial->failed.items[i];
        fprintf(out, "%s %" PRIu64, i > 1 ? "," : "", take->seed);
        if (take->tick_rate != trial->failure.tick_rate)
            fprintf(out, " at %u Hz", take->tick_rate);
    }
    if (trial->failed.count > MAX_LISTED_RUNS + 1)
        fprintf(out, " and %u more", trial->failed.count - MAX_LISTED_RUNS - 1);
    fputc('\n', out);
}

static void print_details(FILE *out, const char *headline, const Trial *trial, const char *rerun)
{
    const Failure *failure = &trial->failure;
    fprintf(out, "%s\n", headline);
    if (failure->quote.text)
        fprintf(out, "  %s\n", failure->quote.text);
    fprintf(out, "  seed %" PRIu64 ", tick %" PRIu64 " (%.2fs at %u Hz)\n", failure->seed, failure->tick,
            seconds_at(failure, failure->tick), failure->tick_rate);
    print_witness(out, &failure->witness);
    print_decisions(out, failure);
    print_bystanders(out, failure);
    if (trial->failed.count > 1)
        print_other_runs(out, trial);
    fprintf(out, "  to play this run alone: %s\n", rerun);
}

static json_t *describe_readings(const Witness *witness)
{
    json_t *values = json_array();
    for (const Reading *reading = witness->readings; reading < witness->readings + witness->reading_count; reading++)
        json_array_append_new(values, json_pack("{so so}", "term", json_of_text(reading->term), "value",
                                                json_of_text(reading->value.bytes)));
    return values;
}

static json_t *describe_decision(const Decision *decision)
{
    char text[MAX_DECISION_BYTES];
    decision_describe(decision, text, sizeof text);
    return json_pack("{sI so so}", "tick", (json_int_t)tick_of(decision), "text", json_of_text(text), "at",
                     json_of_location(decision->at));
}

static json_t *describe_whereabouts(const Whereabouts *who)
{
    return json_pack("{so so so}", "name", json_of_text(who->name), "position",
                     who->is_present ? json_of_point(who->position) : json_null(), "state",
                     who->state ? json_of_text(who->state) : json_null());
}

static json_t *describe_witness(const Witness *witness)
{
    if (!witness->who.name[0])
        return json_null();

    json_t *decisions = json_array();
    for (uint32_t i = 0; journal_at(&witness->journal, i); i++)
        json_array_append_new(decisions, describe_decision(journal_at(&witness->journal, i)));
    json_t *described = describe_whereabouts(&witness->who);
    json_object_set_new(described, "decisions", decisions);
    return described;
}

static json_t *describe_bystanders(const Failure *failure)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < failure->bystander_count; i++) {
        const Decision *latest = &failure->bystanders[i].latest;
        json_t *described = describe_whereabouts(&failure->bystanders[i].who);
        json_object_set_new(described, "decision", latest->subject ? describe_decision(latest) : json_null());
        json_array_append_new(list, described);
    }
    return list;
}

/* A seed above what JSON's integers hold here is given as text. */
static json_t *describe_seed(uint64_t seed)
{
    return seed <= INT64_MAX ? json_integer((json_int_t)seed) : json_sprintf("%" PRIu64, seed);
}

static json_t *describe(const Trial *trial, const char *rerun)
{
    const Failure *failure = &trial->failure;
    json_t *runs = json_array();
    for (const Take *take = trial->failed.items; take < trial->failed.items + trial->failed.count; take++)
        json_array_append_new(runs,
                              json_pack("{so si}", "seed", describe_seed(take->seed), "tick_rate", take->tick_rate));
    return json_pack("{so so so so si sI so so so so so}", "at", json_of_location(failure->quote.at), "message",
                     json_of_text(failure->problem.text), "quote",
                     failure->quote.text ? json_of_text(failure->quote.text) : json_null(), "seed",
                     describe_seed(failure->seed), "tick_rate", failure->tick_rate, "tick", (json_int_t)failure->tick,
                     "values", describe_readings(&failure->witness), "agent", describe_witness(&failure->witness),
                     "others", describe_bystanders(failure), "failed_runs", runs, "rerun", json_of_text(rerun));
}

/* A scenario reaches its world by a path such as scenarios/../world.yaml. */
static void shorten_path(Location *at, Arena *arena)
{
    if (at->file)
        at->file = path_normalise(arena, at->file);
}

static void shorten_paths(Failure *failure, Arena *arena)
{
    shorten_path(&failure->quote.at, arena);
    for (uint32_t i = 0; i < JOURNAL_LENGTH; i++)
        shorten_path(&failure->witness.journal.decisions[i].at, arena);
    for (uint32_t i = 0; i < failure->bystander_count; i++)
        shorten_path(&failure->bystanders[i].latest.at, arena);
}

void test_describe_failure(TestCase *test, Trial *trial, const char *rerun, Arena *arena)
{
    shorten_paths(&trial->failure, arena);
    Location at = trial->failure.quote.at;
    char headline[MAX_HEADLINE_BYTES];
    snprintf(headline, sizeof headline, "%s:%u:%u: %s", at.file ? at.file : test->file, at.line, at.column,
             trial->failure.problem.text);
    test->headline = arena_string(arena, headline);
    test->failure = describe(trial, rerun);

    char *details;
    size_t size;
    FILE *out = open_memstream(&details, &size);
    assert(out);
    print_details(out, headline, trial, rerun);
    fclose(out);
    test->details = arena_string(arena, details);
    free(details);
}

#include "server/cli/bots_report.h"

#include <inttypes.h>
#include <stdio.h>

enum { COLUMN_WIDTH = 10, TITLE_WIDTH = 22, UNIT_WIDTH = 6 };

const MeasureName MEASURE_NAMES[MEASURE_COUNT] = {
    [MEASURE_JOIN_MS] = {"join_ms", "time to join", "ms"},
    [MEASURE_RESUME_MS] = {"resume_ms", "time to resume", "ms"},
    [MEASURE_RESPONSE_MS] = {"response_ms", "input response", "ms"},
    [MEASURE_GAP_MS] = {"gap_ms", "gap between snapshots", "ms"},
    [MEASURE_KBIT] = {"kbit", "received by a player", "kbit/s"},
    [MEASURE_LAG_MS] = {"lag_ms", "the bots' own lag", "ms"},
};

static const struct {
    const char *name;
    double percent;
} PERCENTILES[] = {{"p50", 50.0}, {"p90", 90.0}, {"p99", 99.0}, {"max", 100.0}};

static json_t *tenths(double value)
{
    return json_real(round(value * 10.0) / 10.0);
}

static void set_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)count));
}

static json_t *add_tallies(json_t *object, const BotRecord *record)
{
    for (Tally tally = 0; tally < TALLY_COUNT; tally++)
        set_count(object, TALLY_NAMES[tally], record->tallies[tally]);
    return object;
}

static json_t *describe_kinds(const SwarmReport *report)
{
    json_t *kinds = json_object();
    for (BotKind kind = 0; kind < BOT_KIND_COUNT; kind++) {
        const BotRecord *record = &report->records[kind];
        json_t *described = json_pack("{s:I,s:o,s:o}", "bots", (json_int_t)report->bots[kind], "metres",
                                      tenths(record->metres), "metres_crouched", tenths(record->metres_crouched));
        json_object_set_new(kinds, BOT_KIND_NAMES[kind], add_tallies(described, record));
    }
    return kinds;
}

static json_t *describe_reasons(const Failures *failures)
{
    json_t *reasons = json_object();
    for (uint32_t code = 0; code < SWARM_CLOSE_CODES; code++) {
        if (failures->by_code[code] > 0)
            set_count(reasons, swarm_close_name(code), failures->by_code[code]);
    }
    return reasons;
}

static json_t *describe_measure(const Histogram *samples)
{
    if (samples->count == 0)
        return json_null();
    json_t *object = json_object();
    set_count(object, "samples", samples->count);
    for (size_t i = 0; i < COUNT_OF(PERCENTILES); i++)
        json_object_set_new(object, PERCENTILES[i].name, tenths(histogram_percentile(samples, PERCENTILES[i].percent)));
    return object;
}

static json_t *describe_link(const SwarmReport *report)
{
    json_t *object = json_object();
    set_count(object, "datagrams", report->link.sent);
    set_count(object, "lost", report->link.lost);
    set_count(object, "held_back", report->link.held_back);
    return object;
}

json_t *bots_describe(const SwarmDef *def, const SwarmReport *report)
{
    json_t *object = json_object();
    set_count(object, "connected", report->connected);
    set_count(object, "dropped", report->dropped.count);
    set_count(object, "turned_away", report->turned_away.count);
    json_object_set_new(object, "dropped_for", describe_reasons(&report->dropped));
    json_object_set_new(object, "turned_away_for", describe_reasons(&report->turned_away));
    set_count(object, "saw_match_end", report->saw_match_end);
    set_count(object, "joined", report->joined);
    set_count(object, "left", report->left);
    set_count(object, "resumed", report->resumed);
    set_count(object, "checks_made", report->checks_made);
    set_count(object, "desyncs", report->desyncs);
    set_count(object, "snapshots", report->snapshots);
    set_count(object, "snapshots_missed", report->snapshots_missed);
    json_object_set_new(object, "entities_in_view", tenths(report->entities_in_view));
    json_object_set_new(object, "kbit_per_player", tenths(report->kbit_per_player));
    json_object_set_new(object, "metres_per_player", tenths(report->metres_per_player));
    json_object_set_new(object, "seconds", tenths(report->seconds));
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        json_object_set_new(object, MEASURE_NAMES[measure].key, describe_measure(&report->measures[measure]));
    json_object_set_new(object, "kept_up", json_boolean(swarm_report_is_sound(report)));
    json_object_set_new(object, "cpu_percent", tenths(100.0 * report->cores_used));
    if (!lossy_link_is_perfect(&def->link))
        json_object_set_new(object, "link", describe_link(report));
    if (def->gathers)
        set_count(object, "gathered", report->gathered);
    set_count(object, "events_missed", report->events_missed);
    add_tallies(object, &report->total);
    json_object_set_new(object, "kinds", describe_kinds(report));
    return object;
}

static void print_reasons(const char *title, const Failures *failures)
{
    if (failures->count == 0)
        return;
    const char *separator = title;
    for (uint32_t code = 0; code < SWARM_CLOSE_CODES; code++) {
        if (failures->by_code[code] == 0)
            continue;
        printf("%s%u %s", separator, failures->by_code[code], swarm_close_name(code));
        separator = ", ";
    }
    putchar('\n');
}

static void print_measures(const SwarmReport *report)
{
    printf("\n%*s", TITLE_WIDTH + UNIT_WIDTH, "");
    for (size_t i = 0; i < COUNT_OF(PERCENTILES); i++)
        printf("%*s", COLUMN_WIDTH, PERCENTILES[i].name);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        const Histogram *samples = &report->measures[measure];
        if (samples->count == 0)
            continue;
        printf("\n%-*s%*s", TITLE_WIDTH, MEASURE_NAMES[measure].title, UNIT_WIDTH, MEASURE_NAMES[measure].unit);
        for (size_t i = 0; i < COUNT_OF(PERCENTILES); i++)
            printf("%*.1f", COLUMN_WIDTH, histogram_percentile(samples, PERCENTILES[i].percent));
    }
    putchar('\n');
}

static void print_play(const SwarmReport *report)
{
    printf("\n%*s", COLUMN_WIDTH, "");
    for (BotKind kind = 0; kind < BOT_KIND_COUNT; kind++)
        printf("%*s", COLUMN_WIDTH, BOT_KIND_NAMES[kind]);
    printf("\n%-*s", COLUMN_WIDTH, "bots");
    for (BotKind kind = 0; kind < BOT_KIND_COUNT; kind++)
        printf("%*u", COLUMN_WIDTH, report->bots[kind]);
    for (Tally tally = 0; tally < TALLY_COUNT; tally++) {
        printf("\n%-*s", COLUMN_WIDTH, TALLY_NAMES[tally]);
        for (BotKind kind = 0; kind < BOT_KIND_COUNT; kind++)
            printf("%*" PRIu64, COLUMN_WIDTH, report->records[kind].tallies[tally]);
    }
    putchar('\n');
}

void bots_print(const SwarmDef *def, const SwarmReport *report)
{
    printf("Connected    %u of %u, and %u dropped\n", report->connected, def->players, report->dropped.count);
    print_reasons("Turned away  ", &report->turned_away);
    print_reasons("Dropped      ", &report->dropped);
    if (report->connected == 0)
        return;

    if (def->leave_after_s > 0.0f || def->disconnect_after_s > 0.0f)
        printf("Churn        %" PRIu64 " joined, %" PRIu64 " left, %" PRIu64 " resumed\n", report->joined, report->left,
               report->resumed);
    if (report->saw_match_end > 0)
        printf("Match        %u played until it was over\n", report->saw_match_end);
    if (def->gathers)
        printf("Gathered     %u at the end\n", report->gathered);
    printf("Replicas     %" PRIu64 " checks, %" PRIu64 " desyncs\n", report->checks_made, report->desyncs);
    printf("Snapshots    %" PRIu64 " applied, %" PRIu64 " missed\n", report->snapshots, report->snapshots_missed);
    if (!lossy_link_is_perfect(&def->link))
        printf("Link         %" PRIu64 " datagrams, %" PRIu64 " lost, %" PRIu64 " held back\n", report->link.sent,
               report->link.lost, report->link.held_back);
    printf("Each player  saw %.0f others, received %.1f kbit/s and walked %.0f m\n", report->entities_in_view,
           report->kbit_per_player, report->metres_per_player);
    printf("The bots     %s, on %.0f%% of a core for %.1f s\n",
           swarm_report_is_sound(report) ? "kept up" : "fell behind", 100.0 * report->cores_used, report->seconds);
    print_measures(report);
    print_play(report);
}

#include "server/cli/bots_verdict.h"

#include "server/cli/bots_report.h"
#include "server/cli/command.h"
#include "server/host/log.h"

#include <inttypes.h>

/* Of a core. With less, the bots were kept waiting by something else. */
#define BUSY_SHARE 0.8

static const Field FIELDS[] = {
    {"max_join", FIELD_DURATION, offsetof(Thresholds, limits[MEASURE_JOIN_MS]), NULL, 0.001, 60,
     "from connecting to being welcomed", .placeholder = "TIME"},
    {"max_resume", FIELD_DURATION, offsetof(Thresholds, limits[MEASURE_RESUME_MS]), NULL, 0.001, 60,
     "the same, after an outage", .placeholder = "TIME"},
    {"max_response", FIELD_DURATION, offsetof(Thresholds, limits[MEASURE_RESPONSE_MS]), NULL, 0.001, 60,
     "from an input to the snapshot that shows it", .placeholder = "TIME"},
    {"max_gap", FIELD_DURATION, offsetof(Thresholds, limits[MEASURE_GAP_MS]), NULL, 0.001, 60, "between snapshots",
     .placeholder = "TIME"},
    {"max_kbit", FIELD_REAL, offsetof(Thresholds, limits[MEASURE_KBIT]), NULL, 1, 1e6,
     "received by a player in a second"},
    {"percentile", FIELD_REAL, offsetof(Thresholds, percentile), "99", 1, 100, "at which those are judged"},
    {"max_failures", FIELD_COUNT, offsetof(Thresholds, max_failures), "0", 0, 10000,
     "bots that may be turned away or dropped"},
};
const Fields THRESHOLD_FIELDS = FIELDS_OF(FIELDS);

/* In the measure's own unit. */
typedef struct {
    double limit, value;
    bool is_measured, has_passed;
} Finding;

static Finding weigh(const Thresholds *thresholds, const SwarmReport *report, Measure measure)
{
    const Histogram *samples = &report->measures[measure];
    Finding finding = {
        .limit = (double)(thresholds->limits[measure] * (measure == MEASURE_KBIT ? 1.0f : 1000.0f)),
        .value = histogram_percentile(samples, (double)thresholds->percentile),
        .is_measured = samples->count > 0,
    };
    finding.has_passed = finding.is_measured && finding.value <= finding.limit;
    return finding;
}

json_t *thresholds_describe(const Thresholds *thresholds, const SwarmReport *report)
{
    json_t *object = json_object();
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        if (thresholds->limits[measure] == 0.0f)
            continue;
        Finding finding = weigh(thresholds, report, measure);
        json_t *value = finding.is_measured ? json_of_real(finding.value) : json_null();
        json_object_set_new(object, MEASURE_NAMES[measure].key,
                            json_pack("{so so sb}", "limit", json_of_real(finding.limit), "value", value, "passed",
                                      finding.has_passed));
    }
    return object;
}

static bool judge_limit(const Thresholds *thresholds, const SwarmReport *report, Measure measure)
{
    const MeasureName *name = &MEASURE_NAMES[measure];
    Finding finding = weigh(thresholds, report, measure);
    if (!finding.is_measured)
        log_failure("%s: it has a limit, and was never measured", name->title);
    else if (!finding.has_passed)
        log_failure("%s: %.1f %s at p%g is over the limit of %g", name->title, finding.value, name->unit,
                    (double)thresholds->percentile, finding.limit);
    return finding.has_passed;
}

static const char *advise(const SwarmDef *def, const Failures *turned_away)
{
    if (turned_away->by_code[NPCD_CLOSE_ENCRYPTION] > 0 && !def->server_key)
        return "; give --server-key";
    if (turned_away->by_code[NPCD_CLOSE_WRONG_GAME_VERSION] > 0)
        return "; give that as --game-version";
    if (turned_away->by_code[NPCD_CLOSE_BAD_TOKEN] > 0)
        return def->secret ? "; check the secret and --audience" : "; give --token-secret-file";
    if (turned_away->by_code[NPCD_CLOSE_TOO_MANY_CONNECTIONS] > 0)
        return "; raise the server's max_per_address";
    return "";
}

static bool judge_connections(const SwarmDef *def, const Thresholds *thresholds, const SwarmReport *report,
                              const char *server)
{
    const Failures *turned_away = &report->turned_away;
    const Failures *dropped = &report->dropped;
    if (turned_away->count + dropped->count <= thresholds->max_failures && report->connected > 0)
        return true;
    if (turned_away->count > 0)
        log_failure("%u of %u bots did not get in at %s: %s%s", turned_away->count, def->players, server,
                    turned_away->first.text, advise(def, turned_away));
    if (dropped->count > 0)
        log_failure("%u of %u bots were dropped: %s", dropped->count, def->players, dropped->first.text);
    return false;
}

static void own_up(const SwarmReport *report)
{
    const Histogram *lag_ms = &report->measures[MEASURE_LAG_MS];
    if (!swarm_has_kept_up(lag_ms))
        log_warning("the bots could not keep up: their frames were %.0f ms late at p99, so slow times and drops may be "
                    "their doing, and the load was uneven; %s",
                    histogram_percentile(lag_ms, 99.0),
                    report->cores_used > BUSY_SHARE ? "share them among several processes"
                                                    : "give them a core of their own");
    if (report->link_mishaps > 0)
        log_warning("the simulated link lost %" PRIu64 " datagrams that it did not mean to; raise net.core.rmem_max "
                    "and the limit on open files",
                    report->link_mishaps);
}

bool bots_judge(const SwarmDef *def, const Thresholds *thresholds, const SwarmReport *report, const char *server)
{
    bool has_passed = judge_connections(def, thresholds, report, server);
    if (report->connected == 0)
        return false;
    if (report->desyncs > 0)
        log_failure("replicas differed from the server's state %" PRIu64 " times", report->desyncs);
    if (report->checks_made == 0)
        log_failure("no replica was checked; play for longer");
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++) {
        if (thresholds->limits[measure] > 0.0f)
            has_passed &= judge_limit(thresholds, report, measure);
    }
    own_up(report);
    return has_passed && report->desyncs == 0 && report->checks_made > 0;
}

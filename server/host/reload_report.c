#include "server/host/reload_report.h"

#include "server/host/log.h"
#include "server/sim/json_values.h"

enum { OK = 200, CONFLICT = 409, UNPROCESSABLE = 422 };

static const char *const CAUSE_NAMES[] = {[CAUSE_SIGNAL] = "SIGHUP", [CAUSE_ADMIN] = "admin", [CAUSE_WATCH] = "watch"};

static double milliseconds(uint64_t ns)
{
    return round((double)ns / 1000.0) / 1000.0;
}

static void log_sentences(unsigned long long number, const char *label, const Sentences *sentences)
{
    for (uint32_t i = 0; i < sentences->count; i++)
        log_info("reload %llu: %s%s", number, label, sentences->items[i]);
}

/* The verdict comes last, where someone who is watching the terminal will see it. */
void reload_log(const ReloadOutcome *outcome)
{
    Reload *reload = outcome->prepared->reload;
    unsigned long long number = outcome->prepared->number;
    const char *cause = CAUSE_NAMES[outcome->prepared->cause];
    const SwapCounts *npcs = &outcome->npcs;
    uint32_t error_count = reload->diagnostics.error_count;
    log_diagnostics(&reload->diagnostics);
    log_sentences(number, "needs a restart: ", &reload->changes.need_restart);

    switch (reload->verdict) {
    case RELOAD_FITS:
        log_sentences(number, "", &reload->changes.live);
        log_info(
            "reload %llu (%s) applied at tick %llu in %.1f ms: %u NPCs go on, %u start afresh, %u added, %u removed",
            number, cause, (unsigned long long)outcome->tick, milliseconds(outcome->swap_ns), npcs->kept,
            npcs->restarted, npcs->added, npcs->removed);
        break;
    case RELOAD_HAS_ERRORS:
        log_warning("reload %llu (%s) refused, and the old content runs on; mend the error%s above", number, cause,
                    error_count == 1 ? "" : "s");
        break;
    case RELOAD_NEEDS_RESTART:
        log_warning("reload %llu (%s) refused, and the old content runs on; restart npcd, or undo what needs a restart",
                    number, cause);
        break;
    }
}

static json_t *describe_sentences(const Sentences *sentences)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < sentences->count; i++)
        json_array_append_new(list, json_of_text(sentences->items[i]));
    return list;
}

static json_t *describe_diagnostics(const Diagnostics *diagnostics, bool wants_warnings)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < diagnostics->lines.count; i++) {
        if (diagnostics_is_warning(diagnostics, i) == wants_warnings)
            json_array_append_new(list, json_of_text(diagnostics->lines.items[i]));
    }
    return list;
}

HttpResponse reload_describe(const ReloadOutcome *outcome)
{
    static const unsigned int STATUSES[] = {
        [RELOAD_FITS] = OK, [RELOAD_HAS_ERRORS] = UNPROCESSABLE, [RELOAD_NEEDS_RESTART] = CONFLICT};
    const Reload *reload = outcome->prepared->reload;
    const SwapCounts *npcs = &outcome->npcs;
    bool is_applied = reload->verdict == RELOAD_FITS;
    json_t *body = json_object();
    json_object_set_new(body, "applied", json_boolean(is_applied));
    json_object_set_new(body, "number", json_integer((json_int_t)outcome->prepared->number));
    json_object_set_new(body, "cause", json_string(CAUSE_NAMES[outcome->prepared->cause]));
    json_object_set_new(body, "tick", json_integer((json_int_t)outcome->tick));
    json_object_set_new(body, "errors", describe_diagnostics(&reload->diagnostics, false));
    json_object_set_new(body, "warnings", describe_diagnostics(&reload->diagnostics, true));
    json_object_set_new(body, "needs_restart", describe_sentences(&reload->changes.need_restart));
    json_object_set_new(body, "changes", is_applied ? describe_sentences(&reload->changes.live) : json_array());
    json_object_set_new(body, "npcs",
                        json_pack("{s:i,s:i,s:i,s:i}", "kept", (int)npcs->kept, "restarted", (int)npcs->restarted,
                                  "added", (int)npcs->added, "removed", (int)npcs->removed));
    json_object_set_new(body, "load_ms", json_real(milliseconds(outcome->prepared->load_ns)));
    json_object_set_new(body, "swap_ms", json_real(milliseconds(outcome->swap_ns)));
    return (HttpResponse){STATUSES[reload->verdict], body};
}

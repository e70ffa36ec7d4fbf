#include "server/cli/command.h"
#include "server/host/log.h"
#include "server/host/swarm.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_SHARE = 10000, COLUMN_WIDTH = 10 };

typedef struct {
    SwarmDef swarm;
    const char *connect;
    const char *mix;
    bool json;
} BotsFlags;

static const Field FLAGS[] = {
    {"connect", FIELD_TEXT, offsetof(BotsFlags, connect), "127.0.0.1:7777", 0, 0, "the server's UDP address",
     .placeholder = "HOST:PORT"},
    {"players", FIELD_COUNT, offsetof(BotsFlags, swarm.players), "10", 1, 10000, "how many bots"},
    {"seconds", FIELD_DURATION, offsetof(BotsFlags, swarm.seconds), "10", 0.5, 1e6, "how long they play",
     .placeholder = "S"},
    {"mix", FIELD_TEXT, offsetof(BotsFlags, mix), "walk,sneak,fight,idle", 0, 0,
     "the kinds of bot, each with its share if that is not 1", .placeholder = "KIND[=N],..."},
    {"seed", FIELD_U64, offsetof(BotsFlags, swarm.seed), "1", 0, 0, "decides what they leave to chance"},
    {"json", FIELD_BOOL, offsetof(BotsFlags, json), "false", 0, 0, "print the report as one JSON object"},
};

/* One KIND or KIND=N, which is not terminated. */
static bool parse_share(const char *text, size_t length, uint32_t shares[BOT_KIND_COUNT])
{
    size_t name_length = strcspn(text, "=,");
    double share = 1.0;
    if (name_length < length && !parse_real(text + name_length + 1, length - name_length - 1, &share))
        return false;
    if (share < 0.0 || share > MAX_SHARE || share != floor(share))
        return false;
    for (BotKind kind = 0; kind < BOT_KIND_COUNT; kind++) {
        if (strlen(BOT_KIND_NAMES[kind]) == name_length && strncmp(BOT_KIND_NAMES[kind], text, name_length) == 0) {
            shares[kind] = (uint32_t)share;
            return true;
        }
    }
    return false;
}

static bool parse_mix(const char *text, uint32_t shares[BOT_KIND_COUNT])
{
    do {
        size_t length = strcspn(text, ",");
        if (!parse_share(text, length, shares))
            return false;
        text += length;
    } while (*text++ == ',');

    uint32_t total = 0;
    for (BotKind kind = 0; kind < BOT_KIND_COUNT; kind++)
        total += shares[kind];
    return total > 0;
}

static json_t *tenths(double value)
{
    return json_real(round(value * 10.0) / 10.0);
}

static json_t *add_tallies(json_t *object, const BotRecord *record)
{
    for (Tally tally = 0; tally < TALLY_COUNT; tally++)
        json_object_set_new(object, TALLY_NAMES[tally], json_integer((json_int_t)record->tallies[tally]));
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

static void print_json(const SwarmReport *report)
{
    json_t *object = json_object();
    json_object_set_new(object, "connected", json_integer(report->connected));
    json_object_set_new(object, "dropped", json_integer(report->dropped));
    json_object_set_new(object, "checks_made", json_integer((json_int_t)report->checks_made));
    json_object_set_new(object, "desyncs", json_integer((json_int_t)report->desyncs));
    json_object_set_new(object, "entities_in_view", tenths(report->entities_in_view));
    json_object_set_new(object, "kbit_per_player", tenths(report->kbit_per_player));
    json_object_set_new(object, "metres_per_player", tenths(report->metres_per_player));
    json_object_set_new(object, "events_missed", json_integer((json_int_t)report->events_missed));
    add_tallies(object, &report->total);
    json_object_set_new(object, "kinds", describe_kinds(report));
    command_print_json(object);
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

static void print_text(const SwarmReport *report, uint32_t players)
{
    printf("Connected    %u of %u, and %u dropped\n", report->connected, players, report->dropped);
    printf("Replicas     %" PRIu64 " checks, %" PRIu64 " desyncs\n", report->checks_made, report->desyncs);
    printf("Each player  saw %.0f others, received %.1f kbit/s and walked %.0f m\n", report->entities_in_view,
           report->kbit_per_player, report->metres_per_player);
    if (report->connected > 0)
        print_play(report);
}

static ExitStatus judge(const SwarmReport *report, const BotsFlags *flags)
{
    uint32_t unconnected = flags->swarm.players - report->connected;
    const char *reason = report->first_failure[0] ? report->first_failure : "the run ended first";
    if (unconnected > 0)
        log_failure("%u of %u bots did not get in at %s: %s", unconnected, flags->swarm.players, flags->connect,
                    reason);
    else if (report->dropped > 0)
        log_failure("%u of %u bots were dropped: %s", report->dropped, flags->swarm.players, reason);
    if (report->desyncs > 0)
        log_failure("replicas differed from the server's state %" PRIu64 " times", report->desyncs);
    if (report->connected > 0 && report->checks_made == 0)
        log_failure("no replica was checked; play for longer");
    return report->checks_made == 0 || unconnected > 0 || report->dropped > 0 || report->desyncs > 0 ? EXIT_BAD_INPUT
                                                                                                     : EXIT_DONE;
}

static ExitStatus run(const CommandLine *line)
{
    BotsFlags flags = {0};
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&BOTS_COMMAND, line, &(FlagGroup){"Options", FIELDS_OF(FLAGS), &flags, false}, 1, &parsed,
                       &status))
        return status;
    free(parsed.settings.items);
    if (!parse_mix(flags.mix, flags.swarm.shares))
        return command_misused(&BOTS_COMMAND,
                               "--mix must list walk, sneak, fight or idle, as in sneak=3,fight with whole shares that "
                               "are not all 0, not '%.60s'",
                               flags.mix);

    Problem problem;
    if (!address_parse(flags.connect, &flags.swarm.server, &problem)) {
        log_failure("%s", problem.text);
        return EXIT_BAD_INPUT;
    }
    SwarmReport report = swarm_run(&flags.swarm);
    if (flags.json)
        print_json(&report);
    else
        print_text(&report, flags.swarm.players);
    fflush(stdout);
    return judge(&report, &flags);
}

const CliCommand BOTS_COMMAND = {
    .name = "bots",
    .operands = "",
    .summary = "Plays on a server with simulated players, and checks what they are sent.",
    .example = "npcd bots --connect 127.0.0.1:7777 --players 100 --seconds 30 --mix sneak=3,fight",
    .run = run,
};

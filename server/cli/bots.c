#include "proto/seal.h"
#include "server/cli/bots_progress.h"
#include "server/cli/bots_report.h"
#include "server/cli/bots_verdict.h"
#include "server/cli/command.h"
#include "server/host/credentials.h"
#include "server/host/log.h"

#include <stdio.h>
#include <string.h>

#define NOT_GIVEN NAN

/* Just within the key exchanges that a server makes at 30 Hz. */
#define USUAL_JOINS_PER_S 400.0f

/* Real players ask for none, so checks must not be much of the load. */
#define USUAL_CHECK_INTERVAL_S 0.5f
#define MOST_USUAL_CHECKS_PER_S 400.0f

enum { MAX_SHARE = 10000 };

typedef struct {
    SwarmDef swarm;
    const char *connect;
    const char *mix;
    bool json;
    CredentialFiles files;
    TokenSecrets secrets;
    Thresholds thresholds;
} BotsFlags;

static const Field FLAGS[] = {
    {"connect", FIELD_TEXT, offsetof(BotsFlags, connect), "127.0.0.1:7777", 0, 0, "the server's UDP address",
     .placeholder = "HOST:PORT"},
    {"players", FIELD_COUNT, offsetof(BotsFlags, swarm.players), "10", 1, 10000, "how many bots"},
    {"ramp", FIELD_DURATION, offsetof(BotsFlags, swarm.ramp_s), NULL, 0, 86400,
     "they join evenly over this time; without it, 400 a second", .placeholder = "TIME"},
    {"seconds", FIELD_DURATION, offsetof(BotsFlags, swarm.seconds), "10", 0.5, 1e6, "how long they play after the ramp",
     .placeholder = "S"},
    {"input_rate", FIELD_COUNT, offsetof(BotsFlags, swarm.input_rate), "30", 5, BOT_FRAME_RATE,
     "how often each sends its input in a second"},
    {"check_every", FIELD_DURATION, offsetof(BotsFlags, swarm.check_interval_s), NULL, 0.01, 3600,
     "each checks its replica this often; without it, twice a second up to 400 a second in all", .placeholder = "TIME"},
    {"seed", FIELD_U64, offsetof(BotsFlags, swarm.seed), "1", 0, 0, "decides what they and the link leave to chance"},
    {"progress", FIELD_DURATION, offsetof(BotsFlags, swarm.progress_interval_s), NULL, 0, 86400,
     "between lines of progress, or 0 for none; without it, 1s on a terminal and 5s elsewhere", .placeholder = "TIME"},
    {"json", FIELD_BOOL, offsetof(BotsFlags, json), "false", 0, 0, "print the report as one JSON object"},
};

static const Field BEHAVIOUR_FLAGS[] = {
    {"mix", FIELD_TEXT, offsetof(BotsFlags, mix), "walk,sneak,fight,idle", 0, 0,
     "the kinds of bot, each with its share if that is not 1", .placeholder = "KIND[=N],..."},
    {"gather", FIELD_BOOL, offsetof(BotsFlags, swarm.gathers), "false", 0, 0,
     "they all run to where the first appears, and stay near"},
    {"gather_at", FIELD_POINT, offsetof(BotsFlags, swarm.meeting.place), NULL, 0, 0, "the same, at this place",
     .placeholder = "'X;Y;Z'"},
    {"leave_after", FIELD_DURATION, offsetof(BotsFlags, swarm.leave_after_s), NULL, 0.1, 1e6,
     "on average, each player quits after this long, and a new one joins", .placeholder = "TIME"},
    {"disconnect_after", FIELD_DURATION, offsetof(BotsFlags, swarm.disconnect_after_s), NULL, 0.1, 1e6,
     "on average, each loses its connection after this long, and resumes", .placeholder = "TIME"},
    {"outage", FIELD_DURATION, offsetof(BotsFlags, swarm.outage_s), "1s", 0, 3600,
     "how long it is silent before it resumes", .placeholder = "TIME"},
};

static const Field LINK_FLAGS[] = {
    {"loss_percent", FIELD_REAL, offsetof(LossyLinkDef, loss_percent), NULL, 0, 100, "of datagrams are lost"},
    {"delay", FIELD_DURATION, offsetof(LossyLinkDef, delay_s), NULL, 0, 1, "such as 50ms, for a round trip of 100",
     .placeholder = "TIME"},
    {"jitter", FIELD_DURATION, offsetof(LossyLinkDef, jitter_s), NULL, 0, 1,
     "up to this much more delay, which keeps their order", .placeholder = "TIME"},
    {"reorder_percent", FIELD_REAL, offsetof(LossyLinkDef, reorder_percent), NULL, 0, 100,
     "of datagrams are held back for 50 ms, while others pass"},
    {"surge", FIELD_DURATION, offsetof(LossyLinkDef, surge_s), NULL, 0, 1,
     "this much more delay in the second half of each period", .placeholder = "TIME"},
    {"surge_period", FIELD_DURATION, offsetof(LossyLinkDef, surge_period_s), "20s", 0.1, 86400, "that period",
     .placeholder = "TIME"},
};

static const Field TERMS_FLAGS[] = {
    {"audience", FIELD_TEXT, offsetof(SwarmDef, audience), "npcd", 0, 0, "of their tokens", .placeholder = "TEXT"},
    {"game_version", FIELD_TEXT, offsetof(SwarmDef, game_version), NULL, 0, 0, "the one that they give",
     .placeholder = "TEXT"},
};

/* It has no variable, since NPCD_SERVER_KEY is the secret one. */
static const Field KEY_FLAGS[] = {
    {"server_key", FIELD_TEXT, offsetof(SwarmDef, server_key), NULL, 0, 0,
     "the server's public key, as `npcd key` prints it", .placeholder = "HEX"},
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

/* Checks what the table of flags cannot, and fills in the defaults that depend on others. */
static ExitStatus settle(BotsFlags *flags)
{
    SwarmDef *swarm = &flags->swarm;
    uint8_t key[NPCD_KEY_BYTES];
    if (!parse_mix(flags->mix, swarm->shares))
        return command_misused(&BOTS_COMMAND,
                               "--mix must list walk, sneak, fight or idle, as in sneak=3,fight with whole shares that "
                               "are not all 0, not '%.60s'",
                               flags->mix);
    if (swarm->server_key && !npcd_key_parse(swarm->server_key, key))
        return command_misused(&BOTS_COMMAND, "--server-key must be the public key, which is 64 hexadecimal digits; "
                                              "`npcd key FILE` prints it");
    if (swarm->game_version && strlen(swarm->game_version) > NPCD_MAX_GAME_VERSION_BYTES)
        return command_misused(&BOTS_COMMAND, "--game-version must be at most %d bytes", NPCD_MAX_GAME_VERSION_BYTES);

    if (isnan(swarm->ramp_s))
        swarm->ramp_s = (float)swarm->players / USUAL_JOINS_PER_S;
    if (swarm->check_interval_s == 0.0f)
        swarm->check_interval_s = max_f32(USUAL_CHECK_INTERVAL_S, (float)swarm->players / MOST_USUAL_CHECKS_PER_S);
    swarm->meeting.is_known = !isnan(swarm->meeting.place.x);
    swarm->gathers |= swarm->meeting.is_known;
    return EXIT_DONE;
}

static bool play(BotsFlags *flags, SwarmReport *report, Problem *problem)
{
    SwarmDef *def = &flags->swarm;
    if (!address_parse(flags->connect, &def->server, problem) ||
        !credentials_read_secrets(flags->files.token_secret_file, &flags->secrets, problem))
        return false;
    def->secret = flags->secrets.count > 0 ? &flags->secrets.items[0] : NULL;

    BotsProgress progress;
    bots_progress_init(&progress, def);
    bool has_run = swarm_run(def, report, problem);
    bots_progress_release(&progress);
    return has_run;
}

static ExitStatus conclude(const BotsFlags *flags, const SwarmReport *report)
{
    if (flags->json) {
        json_t *described = bots_describe(&flags->swarm, report);
        json_object_set_new(described, "thresholds", thresholds_describe(&flags->thresholds, report));
        command_print_json(described);
    } else {
        bots_print(&flags->swarm, report);
    }
    ExitStatus status = command_finish_output();
    return bots_judge(&flags->swarm, &flags->thresholds, report, flags->connect) ? status : EXIT_BAD_INPUT;
}

static ExitStatus run(const CommandLine *line)
{
    BotsFlags flags = {.swarm = {.ramp_s = NOT_GIVEN, .meeting.place.x = NOT_GIVEN, .progress_interval_s = NOT_GIVEN}};
    const FlagGroup groups[] = {
        {"Options", FIELDS_OF(FLAGS), &flags},
        {"What they do", FIELDS_OF(BEHAVIOUR_FLAGS), &flags},
        {"A simulated link, in each direction", FIELDS_OF(LINK_FLAGS), &flags.swarm.link},
        {"Thresholds, over which it exits with 1", THRESHOLD_FIELDS, &flags.thresholds},
        {"As the server has them (also NPCD_AUDIENCE and NPCD_GAME_VERSION)", FIELDS_OF(TERMS_FLAGS), &flags.swarm,
         .has_variables = true},
        {SECRETS_TITLE, {CREDENTIAL_FIELDS.items, 1}, &flags.files, .has_variables = true},
        {"Encryption", FIELDS_OF(KEY_FLAGS), &flags.swarm},
    };
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&BOTS_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;
    free(parsed.settings.items);
    status = settle(&flags);
    if (status != EXIT_DONE)
        return status;

    SwarmReport *report = memory_alloc(1, sizeof *report);
    Problem problem;
    if (play(&flags, report, &problem)) {
        status = conclude(&flags, report);
    } else {
        log_failure("%s", problem.text);
        status = EXIT_BAD_INPUT;
    }
    free(report);
    return status;
}

const CliCommand BOTS_COMMAND = {
    .name = "bots",
    .operands = "",
    .summary = "Loads a server with simulated players, and checks and times what they are sent.",
    .example = "npcd bots --players 100 --ramp 10s --seconds 60 --loss-percent 2 --delay 40ms --max-response 250ms",
    .run = run,
};

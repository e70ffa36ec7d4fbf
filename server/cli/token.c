#include "server/cli/command.h"
#include "server/host/credentials.h"
#include "server/host/log.h"

#include <stdio.h>
#include <time.h>

typedef struct {
    const char *audience;
    float lasts_s;
    bool wants_json;
} TokenFlags;

static const Field AUDIENCE[] = {
    {"audience", FIELD_TEXT, offsetof(TokenFlags, audience), "npcd", 0, 0, "that of the server", .placeholder = "TEXT"},
};

static const Field FLAGS[] = {
    {"lasts", FIELD_DURATION, offsetof(TokenFlags, lasts_s), "5min", 1, LONGEST_TOKEN_S,
     "how long until it expires; a player who has joined may stay on", .placeholder = "TIME"},
    {"json", FIELD_BOOL, offsetof(TokenFlags, wants_json), "false", 0, 0, "print it in one JSON object"},
};

static bool make(const char *player, const TokenFlags *flags, const char *secret_file, Problem *problem)
{
    TokenSecrets secrets;
    if (!credentials_read_secrets(secret_file, &secrets, problem))
        return false;
    if (secrets.count == 0)
        return problem_set(problem,
                           "there is no secret to sign with; give --token-secret-file, or set " TOKEN_SECRET_VARIABLE);

    char text[NPCD_MAX_TOKEN_BYTES + 1];
    int64_t expires = time(NULL) + (int64_t)ceilf(flags->lasts_s);
    if (!token_make(&secrets.items[0], player, flags->audience, expires, text, problem))
        return false;
    if (flags->wants_json)
        command_print_json(json_pack("{ss sI}", "token", text, "expires", (json_int_t)expires));
    else
        puts(text);
    return true;
}

static ExitStatus run(const CommandLine *line)
{
    TokenFlags flags = {0};
    CredentialFiles files = {0};
    const FlagGroup groups[] = {
        {"Options", FIELDS_OF(FLAGS), &flags, false},
        {"As the server has it (also NPCD_AUDIENCE)", FIELDS_OF(AUDIENCE), &flags, .has_variables = true},
        {SECRETS_TITLE, {CREDENTIAL_FIELDS.items, 1}, &files, .has_variables = true},
    };
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&TOKEN_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;
    free(parsed.settings.items);

    Problem problem;
    if (make(parsed.operand ? parsed.operand : "player", &flags, files.token_secret_file, &problem))
        return command_finish_output();
    log_failure("%s", problem.text);
    return EXIT_BAD_INPUT;
}

const CliCommand TOKEN_COMMAND = {
    .name = "token",
    .operands = "[PLAYER]",
    .summary = "Makes a join token, good for one use, for the player with that id.",
    .example = "npcd token alice --token-secret-file secret.txt --lasts 1min",
    .run = run,
};

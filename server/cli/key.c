#include "server/cli/command.h"
#include "server/host/credentials.h"
#include "server/host/log.h"

#include <errno.h>
#include <fcntl.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    bool wants_json;
} KeyFlags;

static const Field FLAGS[] = {
    {"json", FIELD_BOOL, offsetof(KeyFlags, wants_json), "false", 0, 0, "print it in one JSON object"},
};

/* For its owner's eyes only. A file that is there already is left alone. */
static bool create_if_absent(const char *path, bool *is_new, Problem *problem)
{
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    *is_new = file >= 0;
    if (file < 0)
        return errno == EEXIST || problem_set(problem, "cannot create %s: %s", path, strerror(errno));

    NpcdKeyPair pair;
    char text[NPCD_KEY_TEXT_BYTES];
    crypto_box_keypair(pair.public_key, pair.secret_key);
    sodium_bin2hex(text, sizeof text, pair.secret_key, sizeof pair.secret_key);
    bool is_written = dprintf(file, SECRET_KEY_PREFIX "%s\n", text) > 0 && fsync(file) == 0;
    if (!is_written) {
        problem_set(problem, "cannot write %s: %s", path, strerror(errno));
        unlink(path);
    }
    close(file);
    return is_written;
}

static ExitStatus run(const CommandLine *line)
{
    KeyFlags flags = {0};
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&KEY_COMMAND, line, &(FlagGroup){"Options", FIELDS_OF(FLAGS), &flags}, 1, &parsed, &status))
        return status;
    free(parsed.settings.items);
    if (!parsed.operand)
        return command_misused(&KEY_COMMAND, "name the file for the secret key");

    Credentials credentials = {0};
    Problem problem = {"libsodium could not start"};
    bool is_new;
    if (sodium_init() < 0 || !create_if_absent(parsed.operand, &is_new, &problem) ||
        !credentials_read_key(parsed.operand, &credentials, &problem)) {
        log_failure("%s", problem.text);
        return EXIT_BAD_INPUT;
    }

    char public_key[NPCD_KEY_TEXT_BYTES];
    credentials_public_key(&credentials, public_key);
    if (is_new)
        log_info("wrote a new secret key to %s; give clients its public key", parsed.operand);
    if (flags.wants_json)
        command_print_json(json_pack("{ss sb}", "public_key", public_key, "is_new", is_new));
    else
        puts(public_key);
    return command_finish_output();
}

const CliCommand KEY_COMMAND = {
    .name = "key",
    .operands = "FILE",
    .summary = "Prints the public key of a server's key file, and first makes that file if there is none.",
    .example = "npcd key server.key",
    .run = run,
};

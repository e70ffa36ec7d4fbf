/* Counting instructions, by running this program again under callgrind. */
#include "tests/bench/bench.h"
#include "world/core/base.h"

#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <valgrind/callgrind.h>

void bench_toggle_counting(void)
{
    CALLGRIND_TOGGLE_COLLECT;
}

static double read_total(const char *path)
{
    FILE *file = fopen(path, "r");
    char line[256];
    double total = 0.0;
    while (file && fgets(line, sizeof line, file)) {
        if (strncmp(line, "totals:", strlen("totals:")) == 0)
            total = strtod(line + strlen("totals:"), NULL);
    }
    if (file)
        fclose(file);
    return total;
}

double bench_count_instructions(const char *variant)
{
    char program[PATH_MAX] = "";
    char profile[] = "/tmp/npcd-bench-XXXXXX";
    int descriptor = mkstemp(profile);
    ssize_t length = readlink("/proc/self/exe", program, sizeof program - 1);
    assert(descriptor >= 0 && length > 0);
    close(descriptor);

    char option[sizeof profile + 32];
    snprintf(option, sizeof option, "--callgrind-out-file=%s", profile);
    const char *words[] = {"valgrind", "--quiet", "--tool=callgrind", "--collect-atstart=no",
                           option,     program,   COUNT_OPTION,       variant,
                           NULL};
    pid_t child;
    int status = 1;
    if (posix_spawnp(&child, words[0], NULL, NULL, (char *const *)words, environ) == 0)
        waitpid(child, &status, 0);

    double total = status == 0 ? read_total(profile) : 0.0;
    unlink(profile);
    if (total == 0.0) {
        fprintf(stderr, "Instructions could not be counted; check that valgrind runs.\n");
        exit(1);
    }
    return total;
}

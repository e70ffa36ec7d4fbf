/*
 * libFuzzer's entry points. It ignores options that start with two dashes, so ours do:
 *
 *     npcd-fuzz --list
 *     npcd-fuzz --target=NAME --sow=FOLDER       writes the target's seeds there
 *     npcd-fuzz --target=NAME [LIBFUZZER OPTIONS] FOLDER_OR_FILE...
 */
#include "server/host/files.h"
#include "tests/fuzz/engine/mutate.h"
#include "tests/fuzz/project.h"

#include <stdio.h>
#include <string.h>

int LLVMFuzzerInitialize(const int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed);

static const Target *target;
static Seeds seeds, dictionary;
static uint64_t accepted_count;

/* A sample of the inputs that were accepted. Most of libFuzzer's corpus is not, and nor is anything made from those. */
enum { ACCEPTED_KEPT = 256 };
static Bytes accepted[ACCEPTED_KEPT];

/* Only one in four takes the place of another, so that the sample does not soon become one family. */
static void note_accepted(Bytes input)
{
    uint64_t place = accepted_count++;
    if (place >= ACCEPTED_KEPT)
        place = random_below(&(Random){place}, 4 * ACCEPTED_KEPT);
    if (place < ACCEPTED_KEPT) {
        free((void *)accepted[place].data);
        accepted[place] = (Bytes){memory_copy(input.data, input.size, 1), input.size};
    }
}

/* What follows the option's name, or NULL. */
static const char *find_option(char **arguments, const char *name)
{
    for (; *arguments; arguments++) {
        if (strncmp(*arguments, name, strlen(name)) == 0)
            return *arguments + strlen(name);
    }
    return NULL;
}

static bool write_seeds(const char *folder)
{
    for (uint32_t i = 0; i < seeds.items.count; i++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/seed-%u", folder, i);
        FILE *file = fopen(path, "wb");
        Bytes seed = seeds.items.items[i];
        if (!file || fwrite(seed.data, 1, seed.size, file) != seed.size || fclose(file) != 0) {
            perror(path);
            return false;
        }
    }
    return true;
}

static void report_accepted(void)
{
    fprintf(stderr, "stat::accepted: %llu\n", (unsigned long long)accepted_count);
}

int LLVMFuzzerInitialize(const int *count, char ***arguments)
{
    (void)count;
    if (find_option(*arguments, "--list")) {
        for (uint32_t i = 0; target_at(i); i++)
            puts(target_at(i)->name);
        exit(0);
    }
    const char *name = find_option(*arguments, "--target=");
    target = name ? target_named(name) : NULL;
    if (!target) {
        fputs("give --target=NAME, with a name from --list\n", stderr);
        exit(2);
    }

    target_sow(target, &seeds);
    for (const char *const *page = target->pages; page && *page; page++)
        project_sow_quoted(&dictionary, *page);
    if (find_option(*arguments, "--sow="))
        exit(write_seeds(find_option(*arguments, "--sow=")) ? 0 : 1);
    atexit(report_accepted);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (target_run(target, (Bytes){data, size}))
        note_accepted((Bytes){data, size});
    return 0;
}

/* Some are always libFuzzer's own, which find what only a broken input reaches. */
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed)
{
    Mutant mutant = {data, size, room};
    Random random = {seed};
    if (accepted_count > 0 && random_below(&random, 3) == 0) {
        uint32_t kept = accepted_count < ACCEPTED_KEPT ? (uint32_t)accepted_count : ACCEPTED_KEPT;
        mutant_splice(&mutant, 0, size, accepted[random_below(&random, kept)]);
    }
    uint32_t roll = random_below(&random, 16);
    if (target->message && roll > 0)
        mutate_message(&mutant, target->message, &random);
    else if (target->is_text && roll > 3)
        mutate_text(&mutant, &seeds, &dictionary, &random);
    else if (!target->is_text && roll > 10)
        mutate_word(&mutant, &random);
    else
        mutant.size = LLVMFuzzerMutate(data, mutant.size, room);
    return mutant.size;
}

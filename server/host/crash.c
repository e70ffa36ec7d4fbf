#include "server/host/crash.h"

#include "world/core/base.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static const int SIGNALS[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};

/* A signal handler is given no context, so this has to be global. */
static struct {
    void (*say)(void *context);
    void *context;
    struct sigaction before[COUNT_OF(SIGNALS)];
    atomic_bool has_begun;
} last_words;

static void restore_handlers(void)
{
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        sigaction(SIGNALS[i], &last_words.before[i], NULL);
}

static void on_fatal_signal(int number, siginfo_t *info, void *machine)
{
    (void)machine;

    /* Workers that run the same code may fail together. The first of them will end the process. */
    if (atomic_exchange(&last_words.has_begun, true)) {
        for (;;)
            pause();
    }
    last_words.say(last_words.context);
    restore_handlers();

    /* A fault happens again on returning, with its own address, for a core dump or a sanitizer. */
    if (info->si_code <= 0)
        raise(number);
}

void crash_set_last_words(void (*say)(void *context), void *context)
{
    if (last_words.say)
        restore_handlers();
    last_words.say = say;
    last_words.context = context;

    /* With every signal blocked, a fault in the last words themselves kills at once. */
    struct sigaction action = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; say && i < COUNT_OF(SIGNALS); i++)
        sigaction(SIGNALS[i], &action, &last_words.before[i]);
}

#include "server/host/crash.h"

#include "world/core/base.h"

#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

enum { SPARE_STACK_BYTES = 1 << 17 };

static const int SIGNALS[] = {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL};

/* A signal handler is given no context, so this has to be global. */
static struct {
    void (*say)(void *context);
    void *context;
    struct sigaction before[COUNT_OF(SIGNALS)];
    atomic_bool has_begun;
    uint8_t spare_stack[SPARE_STACK_BYTES];
} last_words;

static void restore_handlers(void)
{
    for (size_t i = 0; i < COUNT_OF(SIGNALS); i++)
        sigaction(SIGNALS[i], &last_words.before[i], NULL);
}

/*
 * The signal does not end a container's first process, or one that was started with it ignored. Yet the last words may
 * have left locks held, so there is no going back.
 */
static void die_of(int number)
{
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    pthread_sigmask(SIG_UNBLOCK, &only, NULL);
    raise(number);
    _exit(EXIT_STATUS_OF_SIGNALS + number);
}

/* For when the fault is that the stack has run out. A sanitizer brings its own. */
static void provide_spare_stack(void)
{
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && (present.ss_flags & SS_DISABLE))
        sigaltstack(&(stack_t){.ss_sp = last_words.spare_stack, .ss_size = SPARE_STACK_BYTES}, NULL);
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
        die_of(number);
}

void crash_set_last_words(void (*say)(void *context), void *context)
{
    if (last_words.say)
        restore_handlers();
    last_words.say = say;
    last_words.context = context;
    provide_spare_stack();

    /* With every signal blocked, a fault in the last words themselves kills at once. */
    struct sigaction action = {.sa_sigaction = on_fatal_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; say && i < COUNT_OF(SIGNALS); i++)
        sigaction(SIGNALS[i], &action, &last_words.before[i]);
}

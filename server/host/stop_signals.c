#include "server/host/stop_signals.h"

#include "server/host/crash.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

/* A signal handler is given no context, so this has to be global. */
static struct {
    int pipe[2];
    atomic_uint count;
    atomic_int second;
} caught;

static void on_alarm(int number)
{
    (void)number;
    _exit(EXIT_STATUS_OF_SIGNALS + atomic_load(&caught.second));
}

static void on_signal(int number)
{
    int saved_errno = errno;
    unsigned earlier = atomic_fetch_add(&caught.count, 1);
    if (earlier == 1) {
        atomic_store(&caught.second, number);
        sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm}, NULL);
        alarm(HASTY_EXIT_S);
    }
    if (earlier <= 1) {
        ssize_t written = write(caught.pipe[1], &(uint8_t){(uint8_t)number}, 1);
        (void)written;
    }
    errno = saved_errno;
}

int stop_signals_catch(void)
{
    int failed = pipe2(caught.pipe, O_NONBLOCK | O_CLOEXEC);
    assert(!failed);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return caught.pipe[0];
}

int stop_signals_take(void)
{
    uint8_t number;
    return read(caught.pipe[0], &number, 1) == 1 ? number : 0;
}

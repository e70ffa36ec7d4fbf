/* Last words, each in a process of its own. */
#include "server/host/crash.h"
#include "tests/unit/test.h"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { HAS_SPOKEN = 42, STACK_BYTES = 1 << 20, PAGE_BYTES = 4096 };

static void say_so_and_exit(void *context)
{
    (void)context;
    _exit(HAS_SPOKEN);
}

/* Not inlined, or its frame would be made before the handler is set. */
__attribute__((noinline)) static uint8_t overflow_the_stack(void)
{
    volatile uint8_t pages[16 * STACK_BYTES];
    for (size_t at = sizeof pages; at > 0; at -= PAGE_BYTES)
        pages[at - PAGE_BYTES] = 0;
    return pages[0];
}

TEST(last_words_are_said_when_the_stack_overflows)
{
    pid_t child = fork();
    ck_assert_int_ge(child, 0);
    if (child == 0) {
        setrlimit(RLIMIT_STACK, &(struct rlimit){STACK_BYTES, STACK_BYTES});
        crash_set_last_words(say_so_and_exit, NULL);
        _exit(overflow_the_stack());
    }
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert(WIFEXITED(status));
    ck_assert_int_eq(WEXITSTATUS(status), HAS_SPOKEN);
}

/* npcd-test [SUITE]: runs the tests of tests/unit/SUITE_test.c, or all of them. */
#include "tests/unit/test.h"

#include <stdatomic.h>

enum { MAX_TESTS = 1024, TIMEOUT_S = 240 };

static const TTest *tests[MAX_TESTS];
static uint32_t test_count;
static atomic_uint_fast64_t allocations;

void test_register(const TTest *test)
{
    assert(test_count < MAX_TESTS);
    tests[test_count++] = test;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's --wrap chooses these names. */
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *old, size_t size), *__wrap_realloc(void *old, size_t size);

void *__wrap_malloc(size_t size)
{
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size)
{
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *old, size_t size)
{
    allocations++;
    return __real_realloc(old, size);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

uint64_t test_allocations(void)
{
    return allocations;
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "all";
    char file[128];
    snprintf(file, sizeof file, "/%s_test.c", name);

    TCase *cases = tcase_create(name);
    tcase_set_timeout(cases, TIMEOUT_S);
    for (uint32_t i = 0; i < test_count; i++) {
        if (argc == 1 || strstr(tests[i]->file, file))
            tcase_add_test(cases, tests[i]);
    }
    Suite *suite = suite_create(name);
    suite_add_tcase(suite, cases);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    bool has_passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return has_passed ? 0 : 1;
}

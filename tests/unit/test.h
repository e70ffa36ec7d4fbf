/* Tests on the check library. TEST(claim) { ... } defines one and adds it to the suite named after its file. */
#pragma once

#include "tests/support/scenes.h"

#include <check.h>
#include <stdio.h>
#include <string.h>

void test_register(const TTest *test);

#define TEST(claim)                                                    \
    static void claim(int iteration);                                  \
    __attribute__((constructor)) static void register_##claim(void)    \
    {                                                                  \
        static const TTest test = {#claim, claim, __FILE__, __LINE__}; \
        test_register(&test);                                          \
    }                                                                  \
    static void claim(__attribute__((unused)) int iteration)

/* check's own assertions write to a file each time that they pass, which is too slow inside a loop over ticks. */
#define EXPECT(condition, ...)         \
    do {                               \
        if (!(condition))              \
            ck_abort_msg(__VA_ARGS__); \
    } while (0)

#define EXPECT_CONTAINS(text, part) EXPECT(strstr((text), (part)), "\"%s\" does not contain \"%s\"", (text), (part))

/* Calls to malloc, calloc and realloc from npcd's own code so far. */
uint64_t test_allocations(void);

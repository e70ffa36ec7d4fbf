/* Results in JUnit's XML, which CI services read. A file is a test suite, and a scenario a test case. */
#pragma once

#include "server/cli/test_case.h"

bool junit_write(const TestSuite *suite, const char *path, Problem *problem);

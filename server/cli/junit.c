#include "server/cli/junit.h"

#include "server/cli/command.h"
#include "server/host/files.h"

#include <stdio.h>
#include <string.h>

static void print_escaped(FILE *out, const char *text)
{
    json_t *valid = json_of_text(text);
    for (const unsigned char *c = (const unsigned char *)json_string_value(valid); *c; c++) {
        if (strchr("<>&\"", *c))
            fprintf(out, "&#%d;", *c);
        else
            fputc(*c < ' ' && *c != '\n' ? '?' : *c, out);
    }
    json_decref(valid);
}

static void print_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    print_escaped(out, value);
    fputc('"', out);
}

static void print_totals(FILE *out, const TestCase *begin, const TestCase *end)
{
    uint32_t counts[CASE_STATUS_COUNT] = {0};
    double real_s = 0.0;
    for (const TestCase *test = begin; test < end; test++) {
        counts[test->status]++;
        real_s += test->real_s;
    }
    fprintf(out, " tests=\"%td\" failures=\"%u\" errors=\"%u\" time=\"%.3f\">\n", end - begin, counts[CASE_FAILED],
            counts[CASE_BROKEN], real_s);
}

static void print_case(FILE *out, const TestCase *test)
{
    fputs("    <testcase", out);
    print_attribute(out, "name", test->name);
    print_attribute(out, "classname", test->file);
    print_attribute(out, "file", test->file);
    fprintf(out, " time=\"%.3f\"", test->real_s);
    if (test->status == CASE_PASSED) {
        fputs("/>\n", out);
        return;
    }

    const char *tag = test->status == CASE_FAILED ? "failure" : "error";
    fprintf(out, ">\n      <%s", tag);
    print_attribute(out, "message", test->headline);
    fputc('>', out);
    print_escaped(out, test->details);
    fprintf(out, "</%s>\n    </testcase>\n", tag);
}

static void print_suites(FILE *out, const TestCase *begin, const TestCase *end)
{
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"npcd\"", out);
    print_totals(out, begin, end);
    while (begin < end) {
        const TestCase *file_end = begin;
        while (file_end < end && strcmp(file_end->file, begin->file) == 0)
            file_end++;
        fputs("  <testsuite", out);
        print_attribute(out, "name", begin->file);
        print_totals(out, begin, file_end);
        for (; begin < file_end; begin++)
            print_case(out, begin);
        fputs("  </testsuite>\n", out);
    }
    fputs("</testsuites>\n", out);
}

bool junit_write(const TestSuite *suite, const char *path, Problem *problem)
{
    for (uint32_t i = 0; i < suite->bundle.files.count; i++) {
        if (file_is_same(path, suite->bundle.files.items[i].path))
            return problem_set(problem, "the scenarios use that file");
    }

    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert(out);
    print_suites(out, suite->cases.items, suite->cases.items + suite->cases.count);
    fclose(out);
    bool is_written = file_replace(path, (Bytes){(const uint8_t *)text, size}, problem);
    free(text);
    return is_written;
}

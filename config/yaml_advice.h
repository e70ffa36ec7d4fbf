/* Says why libyaml refused a file, or would misread it, in words for someone who typed it. Private to config/yaml.c. */
#pragma once

#include "config/diagnostics.h"

#include <yaml.h>

#define QUOTE_ADVICE "if it is an expression, put all of it in double quotes"

/* Always returns false. */
bool yaml_report_refusal(const yaml_parser_t *parser, const char *path, Bytes text, Diagnostics *diagnostics);

/* Refuses a scalar without quotes in which a lookalike stands where a space, a quote or a dash would have been syntax.
 */
bool yaml_check_plain(const char *text, Location at, Diagnostics *diagnostics);

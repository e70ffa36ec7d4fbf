/* Says why libyaml refused a file, in words for someone who typed it. Private to config/yaml.c. */
#pragma once

#include "config/diagnostics.h"

#include <yaml.h>

#define QUOTE_ADVICE "if it is an expression, put all of it in double quotes"

/* Always returns false. */
bool yaml_report_refusal(const yaml_parser_t *parser, const char *path, Bytes bytes, Diagnostics *diagnostics);

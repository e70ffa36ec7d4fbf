/* The report of npcd replay, for a person. */
#pragma once

#include <jansson.h>

void replay_print(json_t *report);

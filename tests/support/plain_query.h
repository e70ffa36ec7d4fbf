/* Position queries the plain way, to check and to time the quick one against. */
#pragma once

#include "ai/tactics/spot_search.h"

#define PLAIN_QUERY_NONE UINT32_MAX

/* The query of a brain's first node that has one. */
const SpotQuery *plain_query_of(const Program *program);

/*
 * Begins a search, and then runs every test on every candidate that has passed those before it. It looks at every
 * held spot, and finds the route to every winner so far. Returns the winner's index.
 */
uint32_t plain_query_answer(Inquiry *inquiry);

/*
 * Whether a claim holds just now. Private to server/scenario/.
 *
 * There is a third answer, so that nothing passes for want of anyone to check. It is given for an NPC that has not had
 * its first turn, and for an expression that names someone who is not in the world. A claim about a group is unknown
 * only if those answers could change it.
 */
#pragma once

#include "server/scenario/run.h"

typedef enum { TRUTH_UNKNOWN, TRUTH_FALSE, TRUTH_TRUE } Truth;

typedef struct {
    Truth truth;
    bool is_of_nobody;     /* it asks about those who are in the world, and none is */
    uint32_t holders;      /* of how many the condition holds */
    const Member *witness; /* one who shows why; NULL for a claim about the world */
} Finding;

/* Of the one member, or if that is NULL, of the claim's group. An error in the expression fails the run at `quote`. */
Finding finding_of(Run *run, const Claim *claim, const Member *only, Quote quote);

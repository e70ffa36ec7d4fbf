/* Decides who is in a client's view. Private to net/. */
#pragma once

#include "server/net/view.h"

/* One for each worker. */
typedef struct {
    uint64_t *is_near; /* a bit for each slot; all clear between calls */
    ViewEntry *merged;
} InterestScratch;

void interest_scratch_init(InterestScratch *scratch, uint32_t slot_capacity);
void interest_scratch_release(InterestScratch *scratch);

/*
 * Entities enter within the view distance of the avatar and leave at a tenth more, so one on the edge does not
 * flicker. Where there are too many to hold, the distance is drawn in until they fit.
 */
void interest_refresh(View *view, const Published *published, const Eye *eye, float view_distance_m,
                      InterestScratch *scratch);

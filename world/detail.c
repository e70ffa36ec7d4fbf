#include "world/detail.h"

const char *const DETAIL_NAMES[] = {[DETAIL_FULL] = "full", [DETAIL_REDUCED] = "reduced", [DETAIL_FAR] = "far", NULL};

const char *const LOAD_STEP_NAMES[] = {
    [LOAD_NORMAL] = "normal",           [LOAD_LESS_FAR_DETAIL] = "less_far_detail",
    [LOAD_LESS_DETAIL] = "less_detail", [LOAD_SLOWER_SENDS] = "slower_sends",
    [LOAD_NO_JOINS] = "no_joins",       NULL,
};

/* How much of the machine this process may use. */
#pragma once

#include <stdint.h>

/* The cores in its affinity mask, or its control groups' CPU limit if that is less. At least 1. */
uint32_t cores_available(void);

/* The same, reading proc/ and the groups' files under `root`. A file that is absent or makes no sense sets no limit. */
uint32_t cores_within_limits(const char *root, uint32_t in_mask);

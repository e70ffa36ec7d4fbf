#include "server/host/allocator.h"

#include <malloc.h>

/*
 * A larger block gets pages of its own. They are zero already, so the rows of a table that nobody uses cost nothing,
 * where a block from a pool would have to be cleared.
 */
enum { LARGEST_POOLED_BYTES = 128 << 10, MOST_SPARE_BYTES = 1 << 20 };

void allocator_give_back(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
    mallopt(M_MMAP_THRESHOLD, LARGEST_POOLED_BYTES);
    mallopt(M_TRIM_THRESHOLD, MOST_SPARE_BYTES);
#endif
}

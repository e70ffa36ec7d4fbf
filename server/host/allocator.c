#include "server/host/allocator.h"

#include <malloc.h>

enum { LARGEST_POOLED_BYTES = 4 << 20 };

void allocator_give_back(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
    mallopt(M_MMAP_THRESHOLD, LARGEST_POOLED_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGEST_POOLED_BYTES);
#endif
}

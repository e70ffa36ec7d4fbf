/* The only file compiled for AVX2. Nothing may call it without asking kernel_is_available first. */
#include "world/crowd/lanes_avx2.h"

#include "world/crowd/avoid_kernel.h"

void avoid_avx2(const AvoidJob *job, RankRun ranks)
{
    avoid_ranks(job, ranks);
}

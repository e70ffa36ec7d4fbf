#include "world/crowd/lanes_portable.h"

#include "world/crowd/avoid_kernel.h"

void avoid_portable(const AvoidJob *job, RankRun ranks)
{
    avoid_ranks(job, ranks);
}

#include "server/host/pacer.h"

#include <stdlib.h>
#include <string.h>

#define NS_PER_S 1000000000u
#define NS_PER_1000_S (1000 * (uint64_t)NS_PER_S)

/* They are closest where ticks of the usual rates begin to be late. */
const uint64_t PACER_BUCKET_LIMITS_NS[] = {
    250000,   500000,   1000000,  2000000,  4000000,   8000000,   12000000,   16000000,
    20000000, 25000000, 33000000, 50000000, 100000000, 250000000, 1000000000, UINT64_MAX,
};

void pacer_init(Pacer *pacer, uint32_t tick_rate, uint64_t now_ns)
{
    *pacer = (Pacer){.tick_rate = tick_rate};
    pacer_set_speed(pacer, 1.0f, now_ns);
}

void pacer_set_speed(Pacer *pacer, float speed, uint64_t now_ns)
{
    pacer->ticks_per_1000_s = (uint64_t)(1000.0 * pacer->tick_rate * (double)speed + 0.5);
    pacer->origin_ns = now_ns;
    pacer->next = 0;
}

void pacer_pass(Pacer *pacer, uint64_t now_ns)
{
    pacer->origin_ns = now_ns;
    pacer->next = 1;
}

uint64_t pacer_deadline_ns(const Pacer *pacer)
{
    uint64_t rate = pacer->ticks_per_1000_s;
    return pacer->origin_ns + pacer->next / rate * NS_PER_1000_S + pacer->next % rate * NS_PER_1000_S / rate;
}

static void count_work(TickTimes *times, uint64_t work_ns)
{
    uint32_t bucket = 0;
    while (work_ns > PACER_BUCKET_LIMITS_NS[bucket])
        bucket++;
    times->counts[bucket]++;
    times->total_ns += work_ns;
}

void pacer_finish_tick(Pacer *pacer, uint64_t now_ns, uint64_t work_ns)
{
    count_work(&pacer->times, work_ns);
    pacer->recent_ms[pacer->ticks++ % PACER_WINDOW_TICKS] = (float)work_ns / 1e6f;
    pacer->next++;
    if (now_ns <= pacer_deadline_ns(pacer))
        return;

    pacer->late_ticks++;
    uint64_t overdue = (now_ns - pacer_deadline_ns(pacer)) / (NS_PER_1000_S / pacer->ticks_per_1000_s) + 1;
    if (overdue > PACER_MAX_CATCH_UP_TICKS) {
        pacer->skipped_ticks += overdue - PACER_MAX_CATCH_UP_TICKS;
        pacer->next += overdue - PACER_MAX_CATCH_UP_TICKS;
    }
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

float pacer_percentile_ms(const Pacer *pacer, uint32_t percent)
{
    uint32_t count = pacer->ticks < PACER_WINDOW_TICKS ? (uint32_t)pacer->ticks : PACER_WINDOW_TICKS;
    if (count == 0)
        return 0.0f;
    float sorted[PACER_WINDOW_TICKS];
    memcpy(sorted, pacer->recent_ms, sizeof sorted);
    qsort(sorted, count, sizeof *sorted, compare_floats);
    return sorted[max_u32(divide_round_up(count * percent, 100), 1) - 1];
}

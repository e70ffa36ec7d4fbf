#include "server/net/pace.h"

#include "proto/protocol.h"

#define BYTES_S_PER_KBIT 125.0f
#define QUEUE_S 0.1f
#define HEAVY_LOSS (1.0f / 3.0f)
#define FEWEST_TO_JUDGE_LOSS 8.0f
#define BACK_OFF 0.75f
#define LEAST_KBIT_FOR_LOSS 96.0f /* a link that loses this little traffic without queueing it is bad, and not full */
#define CAREFUL_GROWTH 1.05f
#define CAREFUL_SHARE 1.4f /* of the rate that the link was carrying */
#define GROWTH 1.5f
#define LONGEST_DEBT_S 2.0f /* so that one long list of names or fixtures does not hold up the rest for long */

enum {
    JUDGEMENTS_PER_S = 2,
    JUDGEMENTS_PER_SPAN = 20,
    HEADER_BYTES = 28 + 10, /* IP and UDP, and ENet */
};

static const float SHARES[TRAFFIC_KINDS] = {
    [TRAFFIC_SNAPSHOTS] = 0.5f, [TRAFFIC_EVENTS] = 0.35f, [TRAFFIC_CHANGES] = 0.15f};

void pace_init(Pace *pace, uint32_t tick_rate, float most_kbit)
{
    *pace = (Pace){
        .tick_rate = tick_rate,
        .bytes_s = most_kbit * BYTES_S_PER_KBIT,
        .least_trip_ticks = INFINITY,
        .best_trips = {INFINITY, INFINITY},
    };
}

float pace_loss(const Pace *pace)
{
    return pace->lost > 0.0f ? pace->lost / (pace->lost + pace->arrived) : 0.0f;
}

static void back_off(Pace *pace, float least_kbit)
{
    float arrived_bytes_s = pace->arrived_bytes * (float)pace->tick_rate / (float)pace->ticks;
    float backed_off = max_f32(BACK_OFF * arrived_bytes_s, least_kbit * BYTES_S_PER_KBIT);
    pace->bytes_s = min_f32(pace->bytes_s, backed_off);
    pace->careful_below = CAREFUL_SHARE * backed_off / BACK_OFF;

    /* If sending next to nothing does not help, the route has changed. */
    if (pace->bytes_s <= LEAST_KBIT * BYTES_S_PER_KBIT) {
        pace->best_trips[0] = pace->least_trip_ticks;
        pace->best_trips[1] = pace->least_trip_ticks;
    }
}

static void judge(Pace *pace)
{
    if (++pace->judgements % JUDGEMENTS_PER_SPAN == 0) {
        pace->best_trips[1] = pace->best_trips[0];
        pace->best_trips[0] = INFINITY;
    }
    pace->best_trips[0] = min_f32(pace->best_trips[0], pace->least_trip_ticks);
    float queued_ticks = pace->least_trip_ticks - min_f32(pace->best_trips[0], pace->best_trips[1]);
    bool is_queued = queued_ticks > QUEUE_S * (float)pace->tick_rate;
    bool is_draining = pace->least_trip_ticks < pace->trip_ticks;
    bool is_lossy = pace->lost + pace->arrived >= FEWEST_TO_JUDGE_LOSS && pace_loss(pace) > HEAVY_LOSS;

    if (is_queued && !is_draining)
        back_off(pace, LEAST_KBIT);
    else if (is_lossy)
        back_off(pace, LEAST_KBIT_FOR_LOSS);
    else if (!is_queued)
        pace->bytes_s *= pace->bytes_s < pace->careful_below ? CAREFUL_GROWTH : GROWTH;
    pace->trip_ticks = pace->least_trip_ticks;
    pace->arrived /= 2.0f;
    pace->lost /= 2.0f;
}

float pace_share_bytes(const Pace *pace, Traffic traffic)
{
    return SHARES[traffic] * pace->bytes_s;
}

static float most_credit(const Pace *pace, Traffic traffic, float burst_bytes)
{
    return traffic == TRAFFIC_SNAPSHOTS ? burst_bytes : pace_share_bytes(pace, traffic);
}

void pace_grant(Pace *pace, float burst_bytes)
{
    for (Traffic traffic = 0; traffic < TRAFFIC_KINDS; traffic++)
        pace->credit_bytes[traffic] = most_credit(pace, traffic, burst_bytes);
}

/* Returns what there was no room for. */
static float top_up(Pace *pace, Traffic traffic, float burst_bytes, float offered)
{
    float most = most_credit(pace, traffic, burst_bytes);
    float credit = clamp_f32(pace->credit_bytes[traffic], -LONGEST_DEBT_S * pace_share_bytes(pace, traffic), most);
    float taken = min_f32(most - credit, offered);
    pace->credit_bytes[traffic] = credit + taken;
    return offered - taken;
}

static void earn(Pace *pace, float burst_bytes)
{
    float spare = 0.0f;
    for (Traffic traffic = 0; traffic < TRAFFIC_KINDS; traffic++)
        spare += top_up(pace, traffic, burst_bytes, pace_share_bytes(pace, traffic) / (float)pace->tick_rate);
    for (Traffic traffic = 0; traffic < TRAFFIC_KINDS; traffic++)
        spare = top_up(pace, traffic, burst_bytes, spare);
}

void pace_tick(Pace *pace, float most_kbit, float burst_bytes)
{
    if (++pace->ticks * JUDGEMENTS_PER_S >= pace->tick_rate) {
        if (pace->least_trip_ticks < INFINITY)
            judge(pace);
        pace->ticks = 0;
        pace->arrived_bytes = 0.0f;
        pace->least_trip_ticks = INFINITY;
    }
    pace->bytes_s = clamp_f32(pace->bytes_s, LEAST_KBIT * BYTES_S_PER_KBIT, most_kbit * BYTES_S_PER_KBIT);
    earn(pace, burst_bytes);
}

void pace_charge(Pace *pace, Traffic traffic, size_t bytes)
{
    pace->bytes_with[pace->newest_sent % PACE_HISTORY] += (float)(bytes + HEADER_BYTES);
    pace->credit_bytes[traffic] -= (float)(bytes + HEADER_BYTES);
}

void pace_note_sent(Pace *pace, uint64_t sequence, Tick now)
{
    pace->sent_at[sequence % PACE_HISTORY] = now;
    pace->bytes_with[sequence % PACE_HISTORY] = 0.0f;
    pace->newest_sent = sequence;
}

Fates pace_note_ack(Pace *pace, uint64_t sequence, uint32_t earlier_bits, Tick now)
{
    Fates fates = {0};
    if (sequence <= pace->newest_ack)
        return fates;

    /*
     * A gap that the bits do not cover is an outage, which says nothing of the rate. Nor do those before the first that
     * is acknowledged, as a client drops them until it has its welcome.
     */
    uint64_t between = pace->newest_ack > 0 ? sequence - pace->newest_ack - 1 : 0;
    for (uint64_t age = 0; age <= between && (age == 0 || between <= NPCD_ACK_BITS); age++) {
        if (age == 0 || earlier_bits >> (age - 1) & 1) {
            fates.arrived++;
            pace->arrived_bytes += pace->bytes_with[(sequence - age) % PACE_HISTORY];
        } else {
            fates.lost++;
        }
    }
    pace->arrived += (float)fates.arrived;
    pace->lost += (float)fates.lost;
    pace->newest_ack = sequence;
    Tick sent_at =
        pace->sent_at[(pace->newest_sent - sequence < PACE_HISTORY ? sequence : pace->newest_sent + 1) % PACE_HISTORY];
    pace->least_trip_ticks = min_f32(pace->least_trip_ticks, (float)(now - sent_at));
    return fates;
}

#include "tests/support/plain_query.h"

#include "ai/task.h"
#include "world/nav/locate.h"

static const SpotQuery *find_query(const Task *task)
{
    Fields ports = task->type->ports;
    if (ports.count > 0 && ports.items[0].role == PORT_QUERY)
        return *(const SpotQuery *const *)task->ports;
    const SpotQuery *found = NULL;
    for (uint32_t i = 0; i < task->child_count && !found; i++)
        found = find_query(&task->children[i]);
    return found;
}

const SpotQuery *plain_query_of(const Program *program)
{
    return find_query(program->root);
}

static bool is_free(const Inquiry *inquiry, Vec3 position)
{
    const HeldSpots *held = &inquiry->spots->held;
    for (uint32_t slot = 0; slot < held->table.rows; slot++) {
        float spacing_m = max_f32(held->spacing_m[slot], inquiry->query->spacing_m);
        if (held->is_held[slot] && slot != inquiry->mind->self.slot &&
            vec3_distance_sq(held->position[slot], position) < square(spacing_m))
            return false;
    }
    return true;
}

static bool is_on_its_island(const Mind *mind, Vec3 position)
{
    NavPoint ground;
    return nav_locate(mind_mesh(mind), position, (Vec3){0.1f, 0.5f, 0.1f}, &ground) &&
           nav_island(mind_mesh(mind), ground.poly) == nav_island(mind_mesh(mind), mind_place(mind).poly);
}

/* Infinite if it fails. */
static float total_loss(Inquiry *inquiry, const CoverPoint *point)
{
    float loss = 0.0f;
    for (uint32_t i = 0; i < inquiry->query->test_count; i++) {
        const SpotTest *test = &inquiry->query->tests[i];
        float value;
        if (!spot_measure(inquiry, i, point, &value) || !(value >= test->min && value <= test->max))
            return INFINITY;
        loss += test->weight * (float)(1.0 - curve_respond(&test->curve, (double)value));
    }
    return loss;
}

uint32_t plain_query_answer(Inquiry *inquiry)
{
    const SpotSearch *search = inquiry->search;
    uint32_t winner = PLAIN_QUERY_NONE;
    float least_loss = INFINITY, least_cm = INFINITY;
    spot_search_begin(inquiry);
    for (uint32_t i = 0; i < search->candidate_count; i++) {
        const CoverPoint *point = &search->candidates[i].point;
        float loss = total_loss(inquiry, point);
        float distance_cm = floorf(100.0f * vec3_distance(point->position, search->start));
        bool is_better = loss < least_loss || (loss == least_loss && isfinite(loss) && distance_cm < least_cm);
        if (is_better && is_free(inquiry, point->position) && is_on_its_island(inquiry->mind, point->position) &&
            spot_is_reachable(inquiry, point->position)) {
            winner = i;
            least_loss = loss;
            least_cm = distance_cm;
        }
    }
    return winner;
}

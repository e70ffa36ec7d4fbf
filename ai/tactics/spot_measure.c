/* What each kind of test measures at a candidate. */
#include "ai/actions/held_move.h"
#include "ai/tactics/influence.h"
#include "ai/tactics/spot_search.h"
#include "world/combat/inventory.h"
#include "world/core/angle.h"
#include "world/nav/locate.h"
#include "world/nav/search.h"

/* A route is looked at this often, or less often if it is long. */
#define EXPOSURE_STEP_M 1.0f
#define MOST_EXPOSURE_STEPS 64.0f

/* Spots that are further off than this are never looked for. */
#define FARTHEST_RESERVED_M 50.0f

static Vec3 raised(Vec3 feet, float height_m)
{
    return (Vec3){feet.x, feet.y + height_m, feet.z};
}

static bool is_clear(const Mind *mind, Vec3 from, Vec3 to, uint64_t *work)
{
    ++*work;
    return world_sight_is_clear(mind->world, from, to);
}

static float distance_to_nearest(const Sightings *subject, Vec3 position)
{
    float nearest_sq = INFINITY;
    for (uint32_t i = 0; i < subject->count; i++)
        nearest_sq = min_f32(nearest_sq, vec3_distance_sq(subject->items[i].feet, position));
    return sqrtf(nearest_sq);
}

/* Beyond the largest number that the test names, all distances are alike to it. */
static float distance_to_reserved(const Inquiry *inquiry, const SpotTest *test, Vec3 position)
{
    float range_m = max_f32(test->min, isfinite(test->max) ? test->max : 0.0f);
    if (test->weight > 0.0f)
        range_m = max_f32(range_m, max_f32(test->curve.from, test->curve.to));
    const Mind *mind = inquiry->mind;
    return spots_distance_m(inquiry->spots, mind->world, mind->self.slot, position,
                            clamp_f32(range_m, 0.0f, FARTHEST_RESERVED_M));
}

static float angle_degrees(const Sightings *subject, Vec3 position)
{
    if (subject->count == 0 || vec2_length_sq(subject->direction) == 0.0f)
        return NAN;
    Vec2 towards = vec3_ground(vec3_sub(position, subject->items[0].feet));
    Vec2 turned = {fabsf(vec2_cross(subject->direction, towards)), vec2_dot(subject->direction, towards)};
    return min_f32(fabsf(yaw_of(turned)) / RADIANS_PER_DEGREE, 180.0f);
}

static float share_seen(Inquiry *inquiry, const Sightings *subject, Vec3 position)
{
    Vec3 eyes = raised(position, mind_body(inquiry->mind)->eye_height_m);
    uint32_t seen = 0;
    for (uint32_t i = 0; i < subject->count; i++)
        seen += is_clear(inquiry->mind, eyes, sighting_eyes(&subject->items[i]), &inquiry->work);
    return subject->count > 0 ? (float)seen / (float)subject->count : 0.0f;
}

/* Across the whole width of its body, since it will not stop exactly on the spot. */
static bool is_hidden(Inquiry *inquiry, Vec3 eyes, const Sighting *watcher)
{
    const Mind *mind = inquiry->mind;
    Vec3 from = sighting_eyes(watcher);
    Vec2 across = vec2_with_length(vec2_left(vec3_ground(vec3_sub(eyes, from))), mind_body(mind)->radius_m);
    Vec3 shoulder = vec3_at_height(across, 0.0f);
    return !is_clear(mind, from, eyes, &inquiry->work) &&
           !is_clear(mind, from, vec3_add(eyes, shoulder), &inquiry->work) &&
           !is_clear(mind, from, vec3_sub(eyes, shoulder), &inquiry->work);
}

static float share_hidden_from(Inquiry *inquiry, const SpotTest *test, const Sightings *subject,
                               const CoverPoint *point)
{
    float stance = point->flags & SPOT_CROUCHES ? CROUCHED_HEIGHT : 1.0f;
    Vec3 eyes = raised(point->position, stance * mind_body(inquiry->mind)->eye_height_m);
    float share = 1.0f;
    for (uint32_t i = 0, seen = 0; i < subject->count && share >= test->min; i++) {
        seen += !is_hidden(inquiry, eyes, &subject->items[i]);
        share = (float)(subject->count - seen) / (float)subject->count;
    }
    return share;
}

bool spot_find_firing_place(const Mind *mind, const CoverPoint *spot, const Sighting *target, Vec3 *place,
                            uint64_t *work)
{
    static const uint32_t SIDES[] = {0, COVER_PEEKS_LEFT, COVER_PEEKS_RIGHT};
    uint16_t weapon = inventory_weapon(mind->world, mind->self.slot, 0);
    float range_m = weapon != 0 ? world_item(mind->world, weapon)->weapon.range_m : INFINITY;
    for (size_t i = 0; i < COUNT_OF(SIDES); i++) {
        if (SIDES[i] != 0 && !(spot->flags & SIDES[i]))
            continue;
        *place = SIDES[i] != 0 ? cover_peek_position(spot, SIDES[i]) : spot->position;
        if (vec3_distance(*place, target->feet) <= range_m &&
            is_clear(mind, raised(*place, mind_body(mind)->eye_height_m), sighting_eyes(target), work))
            return true;
    }
    return false;
}

static bool can_shoot_any(Inquiry *inquiry, const Sightings *subject, const CoverPoint *point)
{
    Vec3 place;
    for (uint32_t i = 0; i < subject->count; i++) {
        if (spot_find_firing_place(inquiry->mind, point, &subject->items[i], &place, &inquiry->work))
            return true;
    }
    return false;
}

typedef struct {
    NavPoint start;
    Route route;
} Way;

/* The search is run to its end, so that there is none to save. What it takes beyond the budget is owed. */
static bool find_way(Inquiry *inquiry, Vec3 from, Vec3 to, Way *way)
{
    const Mind *mind = inquiry->mind;
    Search *search = inquiry->spots->routes;
    NavPoint goal;
    inquiry->work += 2 * WORK_TO_LOCATE + WORK_TO_BEGIN_A_ROUTE;
    if (!nav_locate(mind_mesh(mind), from, NAV_SNAP_REACH, &way->start) ||
        !nav_locate(mind_mesh(mind), to, NAV_SNAP_REACH, &goal))
        return false;

    SearchRules rules = world_search_rules(mind->world, mind->self.slot);
    uint32_t steps_left = UINT32_MAX;
    search_set_mesh(search, mind_mesh(mind));
    search_begin(search, way->start, goal, &rules);
    bool is_found = search_continue(search, &steps_left) == SEARCH_FOUND;
    inquiry->work += UINT32_MAX - steps_left;
    if (is_found)
        way->route = search_route(search);
    return is_found;
}

static bool has_found_own_way(const SpotQuery *query)
{
    for (const SpotTest *test = query->tests; test < query->tests + query->test_count; test++) {
        if (test->kind == TEST_EXPOSURE || (test->kind == TEST_PATH_LENGTH && test->subject.kind == SUBJECT_SELF))
            return true;
    }
    return false;
}

/* Within an island, only a locked door, a one-way link or someone on the very place can stand in the way. */
bool spot_is_reachable(Inquiry *inquiry, Vec3 position)
{
    const Mind *mind = inquiry->mind;
    if (ground_is_stood_on(mind, position, inquiry->arrive_m))
        return false;
    const uint8_t *barred = world_search_rules(mind->world, mind->self.slot).barred_doors;
    bool may_be_cut_off = mind_mesh(mind)->link_count > 0;
    for (uint32_t door = 0; barred && door < mind->world->doors.state.table.rows; door++)
        may_be_cut_off |= barred[door] != 0;
    Way way;
    return !may_be_cut_off || has_found_own_way(inquiry->query) ||
           find_way(inquiry, inquiry->search->start, position, &way);
}

static float path_length_m(Inquiry *inquiry, const Sightings *subject, Vec3 position)
{
    Way way;
    if (subject->count == 0 || !find_way(inquiry, subject->items[0].feet, position, &way))
        return NAN;
    return route_length_m(mind_mesh(inquiry->mind), &way.route, way.start.position);
}

static bool is_seen_by_any(Inquiry *inquiry, const Sightings *subject, Vec3 feet)
{
    Vec3 eyes = raised(feet, mind_body(inquiry->mind)->eye_height_m);
    for (uint32_t i = 0; i < subject->count; i++) {
        if (is_clear(inquiry->mind, sighting_eyes(&subject->items[i]), eyes, &inquiry->work))
            return true;
    }
    return false;
}

/* A straight part of a route, and the first portal on it that has not been passed. */
typedef struct {
    Vec2 from, to;
    uint32_t next_portal, end_portal;
} Leg;

/* The ground may rise and fall between two corners. Points must be asked for in order. */
static Vec3 ground_along(const NavMesh *mesh, const Way *way, Leg *leg, float share)
{
    Vec2 point = vec2_lerp(leg->from, leg->to, share);
    for (; leg->next_portal < leg->end_portal; leg->next_portal++) {
        const NavEdge *portal = nav_edge(mesh, way->route.portals[leg->next_portal]);
        Vec2 a = vec3_ground(portal->a);
        if (vec2_cross(vec2_sub(vec3_ground(portal->b), a), vec2_sub(point, a)) > 0.0f)
            break;
    }
    PolyId poly =
        leg->next_portal > 0 ? nav_edge(mesh, way->route.portals[leg->next_portal - 1])->neighbour : way->start.poly;
    return vec3_at_height(point, nav_height(mesh, poly, point));
}

/* It stops counting once the test is sure to fail. Links are not counted. */
static float exposure_m(Inquiry *inquiry, const SpotTest *test, const Sightings *subject, Vec3 position)
{
    const NavMesh *mesh = mind_mesh(inquiry->mind);
    Way way;
    if (!find_way(inquiry, inquiry->search->start, position, &way))
        return NAN;
    Vec3 from = way.start.position;
    float step_m = max_f32(EXPOSURE_STEP_M, route_length_m(mesh, &way.route, from) / MOST_EXPOSURE_STEPS);
    float exposed_m = 0.0f;
    for (uint32_t first = 0; first <= way.route.count && exposed_m <= test->max;) {
        Corner corner = route_next_corner(mesh, &way.route, first, from);
        Leg leg = {vec3_ground(from), vec3_ground(corner.position), first, corner.portal};
        float length_m = vec3_distance(from, corner.position);
        uint32_t steps = (uint32_t)ceilf(length_m / step_m);
        for (uint32_t i = 0; i < steps && exposed_m <= test->max; i++) {
            if (is_seen_by_any(inquiry, subject, ground_along(mesh, &way, &leg, ((float)i + 0.5f) / (float)steps)))
                exposed_m += length_m / (float)steps;
        }
        from = corner.leaves_from;
        first = corner.portal + 1;
    }
    return exposed_m;
}

static bool evaluate(Mind *mind, const Script *script, Vec3 position, float *value)
{
    double number = 0.0;
    mind->candidate = &position;
    bool is_well = script_number_at(script, 0, mind, &number);
    mind->candidate = NULL;
    *value = (float)number;
    return is_well;
}

static float measure(Inquiry *inquiry, const SpotTest *test, const Sightings *subject, const CoverPoint *point)
{
    switch (test->kind) {
    case TEST_DISTANCE:
        if (test->subject.kind == SUBJECT_RESERVED)
            return distance_to_reserved(inquiry, test, point->position);
        return distance_to_nearest(subject, point->position);
    case TEST_ANGLE:
        return angle_degrees(subject, point->position);
    case TEST_INFLUENCE:
        inquiry->work += WORK_TO_LOCATE;
        return influence_at(inquiry->mind, test->layer, point->position);
    case TEST_SEES:
        return share_seen(inquiry, subject, point->position);
    case TEST_HIDDEN_FROM:
        return share_hidden_from(inquiry, test, subject, point);
    case TEST_CAN_SHOOT:
        return can_shoot_any(inquiry, subject, point);
    case TEST_PATH_LENGTH:
        return path_length_m(inquiry, subject, point->position);
    default:
        return exposure_m(inquiry, test, subject, point->position);
    }
}

bool spot_measure(Inquiry *inquiry, uint32_t test, const CoverPoint *point, float *value)
{
    const SpotTest *def = &inquiry->query->tests[test];
    if (def->kind == TEST_EXPRESSION)
        return evaluate(inquiry->mind, def->subject.script, point->position, value);
    *value = measure(inquiry, def, &inquiry->search->subjects[test], point);
    return true;
}

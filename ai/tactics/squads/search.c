#include "ai/tactics/squads/search.h"

#include "ai/tactics/squads/squads.h"
#include "world/core/angle.h"
#include "world/nav/locate.h"

/* Turning by this from each point to the next covers a disc evenly, as the seeds of a sunflower do. */
#define GOLDEN_ANGLE 2.3999632f

/* Of the spacing: two places that are nearer than this, and in sight of each other, are the same one. */
#define SAME_PLACE 0.6f

/* How much a place's distance from the middle counts against it, beside its distance from the searcher. */
#define OUTWARDS_WEIGHT 0.5f

static uint64_t bit_of(uint32_t place)
{
    return (uint64_t)1 << place;
}

static bool is_covered(const SquadSearch *search, uint32_t count, const World *world, uint32_t slot, Vec3 point,
                       float within_m)
{
    Vec3 eyes = {0.0f, world_body(world, slot)->eye_height_m, 0.0f};
    for (uint32_t i = 0; i < count; i++) {
        if (vec3_distance_sq(search->places[i], point) < square(within_m) &&
            world_sight_is_clear(world, vec3_add(search->places[i], eyes), vec3_add(point, eyes)))
            return true;
    }
    return false;
}

static void begin(SquadSearch *search, const World *world, uint32_t slot, const SearchOrder *order)
{
    *search = (SquadSearch){world_tick(world), .number = search->number + 1, .memory_s = order->memory_s,
                            .centre = order->centre, .radius_m = order->radius_m};
    const NavMesh *mesh = world_mesh(world, slot);
    float area_m2 = PI * square(order->radius_m);
    float spacing_m = max_f32(order->spacing_m, sqrtf(area_m2 / (float)MAX_SEARCH_PLACES));
    uint32_t wanted = min_u32(1 + (uint32_t)(area_m2 / square(spacing_m)), MAX_SEARCH_PLACES);
    uint32_t count = 0;
    for (uint32_t i = 0; i < wanted; i++) {
        float distance_m = spacing_m * sqrtf((float)i / PI) + (i > 0 ? 0.25f * spacing_m : 0.0f);
        Vec2 offset = vec2_scale(yaw_direction((float)i * GOLDEN_ANGLE), min_f32(distance_m, order->radius_m));

        /* Ground may slope, so further out it may be further up or down. */
        Vec3 reach = {0.5f * spacing_m, NAV_SNAP_REACH.y + 0.25f * distance_m, 0.5f * spacing_m};
        NavPoint place;
        if (nav_locate(mesh, vec3_add(order->centre, vec3_at_height(offset, 0.0f)), reach, &place) &&
            nav_island(mesh, place.poly) == nav_island(mesh, world_footing(world, slot).poly) &&
            !is_covered(search, count, world, slot, place.position, SAME_PLACE * spacing_m)) {
            search->open |= bit_of(count);
            search->places[count++] = place.position;
        }
    }
}

static bool still_serves(const SquadSearch *search, const SearchOrder *order, Tick now)
{
    return search->number > 0 && (search->taken != 0 || now < search->stale_at) && order->news_at <= search->begun_at &&
           vec3_distance(search->centre, order->centre) <= search->radius_m;
}

/* The middle goes first, as that is where the quarry was. */
static void give_place(SquadSearch *search, Searcher *searcher, const World *world, Vec3 from)
{
    float least = INFINITY;
    for (uint32_t place = 0; place < MAX_SEARCH_PLACES; place++) {
        if (!(search->open & bit_of(place)))
            continue;
        Vec3 point = search->places[place];
        float cost =
            place == 0 ? 0.0f : vec3_distance(point, from) + OUTWARDS_WEIGHT * vec3_distance(point, search->centre);
        if (cost < least) {
            least = cost;
            searcher->search = search->number;
            searcher->place = place;
        }
    }
    if (searcher->search == 0)
        return;
    search->open &= ~bit_of(searcher->place);
    search->taken |= bit_of(searcher->place);
    search->stale_at = world_tick(world) + world_ticks_in(world, (double)search->memory_s);
}

void squad_search_give_back(SquadSearch *search, Searcher *searcher)
{
    if (searcher->search != 0 && searcher->search == search->number) {
        search->taken &= ~bit_of(searcher->place);
        search->open |= bit_of(searcher->place);
    }
    *searcher = (Searcher){0};
}

void squad_search_apply(Squads *squads, const World *world, const Request *request)
{
    uint32_t slot = request->actor.slot;
    SquadSearch *search = &squads->all.search[request->squad];
    Searcher *searcher = &squads->members.searcher[slot];
    if (request->to_squad.kind == SQUAD_BEGIN_SEARCH) {
        squad_search_give_back(search, searcher);
        if (!still_serves(search, &request->to_squad.search, world_tick(world))) {
            begin(search, world, slot, &request->to_squad.search);
            squads->stats.searches++;
        }
    } else if (searcher->search != 0 && searcher->search == search->number) {
        search->taken &= ~bit_of(searcher->place);
        search->stale_at = world_tick(world) + world_ticks_in(world, (double)search->memory_s);
    }
    *searcher = (Searcher){request->ticket};
    give_place(search, searcher, world, world->entities.position[slot]);
}

#include "ai/tactics/squads/search.h"

#include "ai/tactics/squads/squads.h"
#include "world/core/angle.h"
#include "world/nav/locate.h"

/* Turning by this from each point to the next covers a disc evenly, as the seeds of a sunflower do. */
#define GOLDEN_ANGLE 2.3999632f

/* Of the spacing: two places that are nearer than this, and in sight of each other, are the same one. */
#define SAME_PLACE 0.6f

/* Of the spacing: the first points of such a spiral are closer together than the rest. */
#define ROOM_AT_THE_MIDDLE 0.25f

/* Further from the middle, the ground may be further up or down. */
#define STEEPEST_SLOPE 0.25f

/* How much a place's distance from the middle counts against it, beside its distance from the searcher. */
#define OUTWARDS_WEIGHT 0.5f

static uint64_t bit_of(uint32_t place)
{
    return (uint64_t)1 << place;
}

/* Who is laying out a search. */
typedef struct {
    const World *world;
    uint32_t slot;
    float spacing_m;
} Surveyor;

static bool is_same_place(const Surveyor *surveyor, Vec3 one, Vec3 other)
{
    Vec3 eyes = {0.0f, world_body(surveyor->world, surveyor->slot)->eye_height_m, 0.0f};
    return vec3_distance_sq(one, other) < square(SAME_PLACE * surveyor->spacing_m) &&
           world_sight_is_clear(surveyor->world, vec3_add(one, eyes), vec3_add(other, eyes));
}

/* The nth point from the middle, on ground that the surveyor can reach. False if there is none near. */
static bool find_place(const Surveyor *surveyor, const SearchOrder *order, uint32_t nth, Vec3 *out)
{
    const NavMesh *mesh = world_mesh(surveyor->world, surveyor->slot);
    float spacing_m = surveyor->spacing_m;
    float distance_m =
        nth > 0 ? min_f32(spacing_m * (sqrtf((float)nth / PI) + ROOM_AT_THE_MIDDLE), order->radius_m) : 0.0f;
    Vec2 offset = vec2_scale(yaw_direction((float)nth * GOLDEN_ANGLE), distance_m);
    Vec3 reach = {0.5f * spacing_m, NAV_SNAP_REACH.y + STEEPEST_SLOPE * distance_m, 0.5f * spacing_m};
    NavPoint place;
    if (!nav_locate(mesh, vec3_add(order->centre, vec3_at_height(offset, 0.0f)), reach, &place))
        return false;
    *out = place.position;
    return nav_island(mesh, place.poly) == nav_island(mesh, world_footing(surveyor->world, surveyor->slot).poly);
}

/* When the old search checked this place, if that was after the news; or else 0. */
static Tick checked_since(const Surveyor *surveyor, const SquadSearch *old, Tick news_at, Vec3 place)
{
    for (uint32_t i = 0; i < MAX_SEARCH_PLACES; i++) {
        if (old->checked_at[i] > news_at && is_same_place(surveyor, old->places[i], place))
            return old->checked_at[i];
    }
    return 0;
}

static bool is_remembered(const SquadSearch *search, Tick now)
{
    return search->taken != 0 || now < search->stale_at;
}

static void begin(SquadSearch *search, const World *world, uint32_t slot, const SearchOrder *order)
{
    Tick now = world_tick(world);
    SquadSearch old = is_remembered(search, now) ? *search : (SquadSearch){0};
    *search = (SquadSearch){now,
                            now + world_ticks_in(world, (double)order->memory_s),
                            .number = search->number + 1,
                            .memory_s = order->memory_s,
                            .centre = order->centre,
                            .radius_m = order->radius_m};

    float area_m2 = PI * square(order->radius_m);
    Surveyor surveyor = {world, slot, max_f32(order->spacing_m, sqrtf(area_m2 / (float)MAX_SEARCH_PLACES))};
    uint32_t wanted = min_u32(1 + (uint32_t)(area_m2 / square(surveyor.spacing_m)), MAX_SEARCH_PLACES);
    uint32_t count = 0;
    for (uint32_t nth = 0; nth < wanted; nth++) {
        Vec3 place;
        bool is_new = find_place(&surveyor, order, nth, &place);
        for (uint32_t i = 0; i < count && is_new; i++)
            is_new = !is_same_place(&surveyor, search->places[i], place);
        if (!is_new)
            continue;
        search->places[count] = place;
        search->checked_at[count] = checked_since(&surveyor, &old, order->news_at, place);
        search->open |= search->checked_at[count] == 0 ? bit_of(count) : 0;
        count++;
    }
}

static bool still_serves(const SquadSearch *search, const SearchOrder *order, Tick now)
{
    return is_remembered(search, now) && order->news_at <= search->begun_at &&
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
        search->checked_at[searcher->place] = world_tick(world);
        search->stale_at = world_tick(world) + world_ticks_in(world, (double)search->memory_s);
    }
    *searcher = (Searcher){request->ticket};
    give_place(search, searcher, world, world->entities.position[slot]);
}

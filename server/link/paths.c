/* Paths for the game. Finding one changes nothing, so it is no input, and has a budget apart from the NPCs'. */
#include "server/link/internal.h"
#include "server/sim/orders.h"
#include "world/nav/locate.h"

#include <stdio.h>

/* For finding the ends and sending the reply. */
enum { STEPS_TO_BEGIN = 100 };

/* The game has one part in this many of path_budget. */
enum { PATH_BUDGET_SHARE = 4 };

void link_ask_for_path(GameView *game, const Npcd__Link__FindPath *question)
{
    PathQuestion *kept = &game->paths[game->paths_asked++ % MAX_WAITING_PATHS];
    *kept = (PathQuestion){question->id, question->start && question->goal};
    snprintf(kept->archetype, sizeof kept->archetype, "%s", question->archetype);
    if (question->start && question->goal) {
        kept->start = (Vec3){question->start->x, question->start->y, question->start->z};
        kept->goal = (Vec3){question->goal->x, question->goal->y, question->goal->z};
    }
}

static bool locate(const NavMesh *mesh, Vec3 point, const char *what, NavPoint *place, Problem *problem)
{
    return (vec3_dot(point, point) <= square(FARTHEST_ORDER_M) && nav_locate(mesh, point, NAV_SNAP_REACH, place)) ||
           problem_set(problem, "the %s is not near the navmesh", what);
}

static void tell_route(LinkServer *link, const NavMesh *mesh, Vec3 from, Npcd__Link__Path *path)
{
    Route route = search_route(link->search);
    size_t most = 2 * ((size_t)route.count + 1);
    Npcd__Link__Vec3 *points = memory_alloc(most, sizeof *points);
    path->length = route_length_m(mesh, &route, from);
    path->points = memory_alloc(most, sizeof(void *));
    path->points[path->n_points++] = link_describe_point(points, from);
    for (uint32_t first = 0; first <= route.count;) {
        Corner corner = route_next_corner(mesh, &route, first, from);
        for (int end = 0; end < (corner.kind == CORNER_LINK ? 2 : 1); end++, path->n_points++)
            path->points[path->n_points] =
                link_describe_point(&points[path->n_points], end == 0 ? corner.position : corner.leaves_from);
        from = corner.leaves_from;
        first = corner.portal + 1;
    }
    frame_add_to_update(&link->frame, offsetof(Npcd__Link__Update, paths), &path->base);
    free(path->points);
    free(points);
}

/* The search runs to its end, since the navmesh may have changed by the next tick. */
static bool find_path(LinkServer *link, const PathQuestion *question, Npcd__Link__Path *path, Problem *problem)
{
    const World *world = link->sim->world;
    uint16_t archetype;
    if (!question->has_ends)
        return problem_set(problem, "it needs a start and a goal");
    if (!order_read_archetype(link->sim->content, question->archetype, &archetype, problem))
        return false;
    const NavMesh *mesh = world->meshes[world->def.bodies[archetype].size];
    NavPoint start = {0}, goal = {0};
    if (!locate(mesh, question->start, "start", &start, problem) ||
        !locate(mesh, question->goal, "goal", &goal, problem))
        return false;

    if (link->search)
        search_set_mesh(link->search, mesh);
    else
        link->search = search_create(mesh);
    SearchRules rules = world_archetype_search_rules(world, archetype);
    uint32_t steps_left = UINT32_MAX;
    search_begin(link->search, start, goal, &rules);
    SearchStatus status = search_continue(link->search, &steps_left);
    link->game.path_steps_owed += UINT32_MAX - steps_left;
    if (status != SEARCH_FOUND)
        return problem_set(problem, "there is no way there");
    tell_route(link, mesh, start.position, path);
    return true;
}

void link_tell_paths(LinkServer *link, bool has_budget)
{
    GameView *game = &link->game;
    uint64_t budget = has_budget ? link->sim->content->settings.path_budget / PATH_BUDGET_SHARE + 1 : UINT64_MAX;
    while (game->paths_answered < game->paths_asked && game->path_steps_owed < budget) {
        const PathQuestion *question = &game->paths[game->paths_answered++ % MAX_WAITING_PATHS];
        Problem problem;
        Npcd__Link__Path path = NPCD__LINK__PATH__INIT;
        path.id = question->id;
        game->path_steps_owed += STEPS_TO_BEGIN;
        link->stats.paths++;
        if (find_path(link, question, &path, &problem))
            continue;
        link_make_presentable(problem.text);
        path.problem = problem.text;
        frame_add_to_update(&link->frame, offsetof(Npcd__Link__Update, paths), &path.base);
    }
    game->path_steps_owed -= game->path_steps_owed < budget ? game->path_steps_owed : budget;
}

#include "config/suggest.h"
#include "server/admin/page.h"
#include "server/admin/route.h"

#include <inttypes.h>
#include <string.h>

static const ApiRoutes *const FAMILIES[] = {
    &STATUS_ROUTES,  &METRICS_ROUTES, &AGENT_ROUTES, &BRAIN_ROUTES,  &LEVEL_ROUTES,  &VIEW_ROUTES,  &LAYER_ROUTES,
    &CONTROL_ROUTES, &EDIT_ROUTES,    &PLAY_ROUTES,  &PLAYER_ROUTES, &SERVER_ROUTES, &MATCH_ROUTES, &OPENAPI_ROUTES,
};

const ApiRoute *route_at(uint32_t index)
{
    for (size_t i = 0; i < COUNT_OF(FAMILIES); i++) {
        if (index < FAMILIES[i]->count)
            return &FAMILIES[i]->items[index];
        index -= FAMILIES[i]->count;
    }
    return NULL;
}

static bool is_of_the_api(const char *path)
{
    return strncmp(path, "/v1/", strlen("/v1/")) == 0;
}

bool route_is_probe(const ApiRoute *route)
{
    return !is_of_the_api(route->path);
}

void admin_survey(Admin *admin, const Level *level)
{
    storeys_init(&admin->storeys, level->sizes[0].mesh);
}

void admin_take_world(Admin *admin, Sim *sim, const char *world_path)
{
    admin->sim = sim;
    admin->world_path = world_path;

    /* The clock makes it differ from that of any earlier run. */
    admin->edition = uv_hrtime();
    control_take_content(&admin->control, sim->content);
    lookout_forget_events(&admin->lookout);
}

json_t *admin_describe_edition(const Admin *admin)
{
    return json_sprintf("%" PRIx64, admin->edition);
}

void admin_release(Admin *admin)
{
    storeys_release(&admin->storeys);
    edit_queue_release(&admin->edits);
    control_release(&admin->control);
    lookout_release(&admin->lookout);
}

void admin_before_tick(Admin *admin)
{
    control_before_tick(&admin->control, admin->sim);
    lookout_before_tick(&admin->lookout, admin->sim);
    stopwatch_start(&admin->stopwatch, admin->sim->world);
}

void admin_after_tick(Admin *admin)
{
    stopwatch_stop(&admin->stopwatch);
    control_after_tick(&admin->control, admin->sim);
    lookout_after_tick(&admin->lookout, admin->sim);
}

bool call_has(const Call *call, const char *argument)
{
    return call->given >> (fields_find(call->fields, argument) - call->fields.items) & 1;
}

bool call_find_archetype(const Call *call, const char *name, uint16_t *archetype, HttpResponse *response)
{
    const Names *names = &call->admin->sim->content->archetypes;
    *archetype = names_find(names, name);
    if (*archetype != NAME_UNKNOWN)
        return true;

    Suggestion suggestion = {.unknown = name};
    Problem problem;
    for (uint32_t i = 0; i < names->count; i++)
        suggestion_offer(&suggestion, names->items[i]);
    problem_set(&problem, "there is no archetype '%s'; %s", name, suggestion_advice(&suggestion));
    *response = http_error(HTTP_BAD_REQUEST, problem.text);
    return false;
}

bool call_find_agent(const Call *call, uint64_t public_id, EntityId *id, HttpResponse *response)
{
    *id = entity_of_public_id(public_id);
    if (entities_exists(&call->admin->sim->world->entities, *id))
        return true;
    *response = http_error(HTTP_NOT_FOUND, "nobody has that id now");
    return false;
}

static bool read_argument(Call *call, const char *name, char *value, void *target, Problem *problem)
{
    const Field *field = fields_find(call->fields, name);
    if (!field) {
        Suggestion suggestion = {.unknown = name};
        for (uint32_t i = 0; i < call->fields.count; i++)
            suggestion_offer(&suggestion, call->fields.items[i].name);
        return problem_set(problem, "there is no argument '%s'; %s", name,
                           call->fields.count > 0 ? suggestion_advice(&suggestion) : "this route takes none");
    }

    /* A semicolon would have ended the argument. */
    for (char *comma = strchr(value, ','); comma && field->type == FIELD_POINT; comma = strchr(comma, ','))
        *comma = ';';
    Problem cause;
    call->given |= (uint64_t)1 << (field - call->fields.items);
    if (field_parse(field, value, target, &cause))
        return true;
    return problem_set(problem, "%s %s", name,
                       field->type == FIELD_POINT ? "must be a point, such as 1,0,2.5" : cause.text);
}

static bool read_arguments(Call *call, void *target, Arena *arena, Problem *problem)
{
    const char *name;
    char *value;
    if (call->request->has_body && call->fields.count > 0)
        return problem_set(problem, "a body is not read; put the arguments in the query, after a ?");
    fields_set_initial(call->fields, target);
    for (uint32_t i = 0; http_argument_at(call->request, i, &name, &value, arena); i++) {
        if (name[0] && !read_argument(call, name, value, target, problem))
            return false;
    }
    for (const Field *field = call->fields.items; field < call->fields.items + call->fields.count; field++) {
        if (field->is_required && !call_has(call, field->name))
            return problem_set(problem, "give %s: %s", field->name, field->help);
    }
    return true;
}

static HttpResponse follow(Admin *admin, const ApiRoute *route, const HttpRequest *request)
{
    if (!admin->sim && !route->answers_while_loading)
        return http_error(HTTP_UNAVAILABLE, "the level is loading");
    if (route->use == (admin->reel ? FOR_SERVER : FOR_REPLAY))
        return http_error(HTTP_CONFLICT,
                          admin->reel ? "this is a replay, which can only be watched" : "this is not a replay");

    max_align_t arguments[MAX_ARGUMENTS_BYTES / sizeof(max_align_t)] = {0};
    Call call = {admin, request, arguments, .fields = route->fields};
    Arena arena = {0};
    Problem problem;
    bool is_read = route_is_probe(route) || read_arguments(&call, arguments, &arena, &problem);
    HttpResponse response = is_read ? route->answer(&call) : http_error(HTTP_BAD_REQUEST, problem.text);
    arena_release(&arena);
    return response;
}

static HttpResponse report_no_route(void)
{
    HttpResponse response = http_error(HTTP_NOT_FOUND, "there is no such route");
    json_t *paths = json_array();
    for (uint32_t i = 0; route_at(i); i++) {
        if (i == 0 || strcmp(route_at(i)->path, route_at(i - 1)->path) != 0)
            json_array_append_new(paths, json_string(route_at(i)->path));
    }
    json_object_set_new(response.body, "routes", paths);
    return response;
}

HttpResponse admin_answer(void *context, const HttpRequest *request)
{
    Admin *admin = context;
    HttpResponse response;
    if (is_of_the_api(request->path) && !access_allows(&admin->access, request, &response))
        return response;
    if (request->method == METHOD_GET && page_find(request->path, &response))
        return response;

    const ApiRoute *other_method = NULL;
    for (uint32_t i = 0; route_at(i); i++) {
        if (strcmp(request->path, route_at(i)->path) != 0)
            continue;
        if (route_at(i)->method == request->method)
            return follow(admin, route_at(i), request);
        other_method = route_at(i);
    }
    if (!other_method)
        return report_no_route();
    return http_error(HTTP_WRONG_METHOD,
                      other_method->method == METHOD_GET ? "only GET is served here" : "only POST is served here");
}

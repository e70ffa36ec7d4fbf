/* The routes of the API. One row drives the route, the checking of its arguments, the OpenAPI file and npcd ctl. */
#pragma once

#include "server/admin/admin.h"
#include "server/sim/json_values.h"

enum { MAX_ARGUMENTS_BYTES = 256 };

typedef enum { FOR_ANY, FOR_SERVER, FOR_REPLAY } RouteUse;

typedef struct {
    Admin *admin;
    const HttpRequest *request;
    const void
        *arguments; /* the struct that the route's fields describe; all zero but for defaults and what was given */
    uint64_t given; /* a bit for each field */
    Fields fields;
} Call;

typedef struct {
    HttpMethod method;
    const char *path;
    const char *name; /* for npcd ctl */
    const char *summary;
    HttpResponse (*answer)(const Call *call);
    Fields fields;
    RouteUse use;
    bool answers_while_loading; /* when admin->sim is NULL */
    const char *text_type;      /* the media type of its answer, unless that is JSON */
} ApiRoute;

typedef struct {
    const ApiRoute *items;
    uint32_t count;
} ApiRoutes;

extern const ApiRoutes STATUS_ROUTES, METRICS_ROUTES, AGENT_ROUTES, LEVEL_ROUTES, VIEW_ROUTES, BRAIN_ROUTES,
    LAYER_ROUTES, CONTROL_ROUTES, EDIT_ROUTES, PLAY_ROUTES, PLAYER_ROUTES, SERVER_ROUTES, MATCH_ROUTES, OPENAPI_ROUTES;

/* NULL past the last. */
const ApiRoute *route_at(uint32_t index);

/* A probe needs no token, and answers under any host name. */
bool route_is_probe(const ApiRoute *route);

bool call_has(const Call *call, const char *argument);

/* Each sets *response to an error unless it finds it. */
bool call_find_archetype(const Call *call, const char *name, uint16_t *archetype, HttpResponse *response);
bool call_find_agent(const Call *call, uint64_t public_id, EntityId *id, HttpResponse *response);

/* The storey that an entity, or a point, is on. */
uint32_t admin_storey_of(const Admin *admin, uint32_t slot);
uint32_t admin_storey_at(const Admin *admin, Vec3 point);

/* As a place of /v1/level, with no name. */
json_t *admin_describe_volume(const Admin *admin, const Volume *volume);

/* As GET /v1/control gives it. */
json_t *admin_describe_control(const Admin *admin);
json_t *admin_describe_edition(const Admin *admin);
json_t *layer_view_counts(const Sim *sim);
json_t *openapi_describe(void);

#include "server/admin/route.h"
#include "server/host/server.h"
#include "world/core/angle.h"

void edit_queue_release(EditQueue *queue)
{
    arena_release(&queue->texts);
    free(queue->inputs.items);
}

Inputs edit_queue_add_to(EditQueue *queue, Inputs players)
{
    if (queue->count == 0)
        return players;
    queue->inputs.count = 0;
    for (uint32_t i = 0; i < players.count; i++)
        ARRAY_PUSH(&queue->inputs, players.items[i]);
    for (uint32_t i = 0; i < queue->count; i++)
        ARRAY_PUSH(&queue->inputs, ((Input){INPUT_EDIT, .edit = &queue->edits[i], .outcome = &queue->outcomes[i]}));
    return (Inputs){queue->inputs.items, queue->inputs.count};
}

static HttpResponse describe_outcome(const EditOutcome *outcome, Tick tick)
{
    if (!outcome->is_made)
        return (HttpResponse){HTTP_UNPROCESSABLE, json_pack("{so}", "error", json_of_text(outcome->problem.text))};
    json_t *body = json_pack("{so}", "tick", json_of_tick(tick));
    if (!entity_id_is_nobody(outcome->spawned))
        json_object_set_new(body, "id", json_of_id(outcome->spawned));
    return (HttpResponse){HTTP_OK, body};
}

void edit_queue_answer(EditQueue *queue, Tick tick, Http *http)
{
    for (uint32_t i = 0; i < queue->count; i++)
        http_answer_waiting(http, (HttpTicket){TOPIC_EDIT, ++queue->answered},
                            describe_outcome(&queue->outcomes[i], tick));
    queue->count = 0;
    arena_release(&queue->texts);
}

typedef struct {
    Edit edit;
    uint64_t id;
    float yaw;
} Arguments;

static HttpResponse ask_for(const Call *call, EditKind kind)
{
    const Arguments *arguments = call->arguments;
    EditQueue *queue = &call->admin->edits;

    /* Once the last checkpoint has been taken, it would be lost. */
    if (server_why_no_tick(call->admin->server))
        return http_error(HTTP_UNAVAILABLE, server_why_no_tick(call->admin->server));
    if (queue->count == MAX_WAITING_EDITS)
        return http_error(HTTP_TOO_MANY, "too many edits are waiting for the next tick; wait for their answers");

    Edit *edit = &queue->edits[queue->count++];
    *edit = arguments->edit;
    edit->kind = kind;
    edit->name = arena_string(&queue->texts, edit->name ? edit->name : "");
    edit->value = arena_string(&queue->texts, edit->value ? edit->value : "");
    edit->entity = entity_of_public_id(arguments->id);
    edit->yaw = arguments->yaw;
    if (call->request->can_wait)
        return (HttpResponse){.ticket = {TOPIC_EDIT, queue->answered + queue->count}};
    return (HttpResponse){HTTP_ACCEPTED, json_pack("{ss}", "status", "it will be tried in the next tick")};
}

/* clang-format off */
#define AT_FIELD {"at", FIELD_POINT, offsetof(Arguments, edit.at), .help = "where", .placeholder = "X,Y,Z", .is_required = true}
#define ID_FIELD {"id", FIELD_U64, offsetof(Arguments, id), .help = "whose", .placeholder = "ID", .is_required = true}
/* clang-format on */

static const Field SPAWN[] = {
    {"archetype", FIELD_TEXT, offsetof(Arguments, edit.name), .help = "of what kind", .placeholder = "NAME",
     .is_required = true},
    AT_FIELD,
    {"yaw", FIELD_REAL, offsetof(Arguments, yaw), "0", -1000, 1000, "the way it faces, in radians"},
};
static const Field REMOVE[] = {ID_FIELD};
static const Field KEY[] = {
    ID_FIELD,
    {"name", FIELD_TEXT, offsetof(Arguments, edit.name), .help = "its own key, its squad's or the world's",
     .placeholder = "KEY", .is_required = true},
    {"value", FIELD_TEXT, offsetof(Arguments, edit.value),
     .help = "a number, true, false, text, an id, nobody, a point or nowhere", .placeholder = "TEXT",
     .is_required = true},
};
static const Field DOOR[] = {
    {"name", FIELD_TEXT, offsetof(Arguments, edit.name), .help = "which", .placeholder = "NAME", .is_required = true},
    {"state", FIELD_TEXT, offsetof(Arguments, edit.value), .help = "open, closed or locked", .placeholder = "STATE",
     .is_required = true},
};
static const Field OBSTACLE[] = {
    AT_FIELD,
    {"radius", FIELD_REAL, offsetof(Arguments, edit.radius_m), "1", 0.05, 100, "in metres"},
    {"height", FIELD_REAL, offsetof(Arguments, edit.height_m), "2", 0.05, 100, "in metres"},
    {"lasts", FIELD_DURATION, offsetof(Arguments, edit.lasts_s), "0", 0, 86400, "0 is for ever"},
};
static const Field NOISE[] = {
    AT_FIELD,
    {"radius", FIELD_REAL, offsetof(Arguments, edit.radius_m), "10", 0.1, 1000, "how far it carries, in metres"},
};

static HttpResponse answer_spawn(const Call *call)
{
    return ask_for(call, EDIT_SPAWN);
}

static HttpResponse answer_remove(const Call *call)
{
    return ask_for(call, EDIT_REMOVE);
}

static HttpResponse answer_key(const Call *call)
{
    return ask_for(call, EDIT_KEY);
}

static HttpResponse answer_door(const Call *call)
{
    return ask_for(call, EDIT_DOOR);
}

static HttpResponse answer_obstacle(const Call *call)
{
    return ask_for(call, EDIT_OBSTACLE);
}

static HttpResponse answer_noise(const Call *call)
{
    return ask_for(call, EDIT_NOISE);
}

static const ApiRoute ROUTES[] = {
    {METHOD_POST, "/v1/spawn", "spawn", "Adds an NPC, and gives its id", answer_spawn, FIELDS_OF(SPAWN), FOR_SERVER},
    {METHOD_POST, "/v1/remove", "remove", "Takes an NPC out of the world", answer_remove, FIELDS_OF(REMOVE),
     FOR_SERVER},
    {METHOD_POST, "/v1/key", "key", "Writes a key of a blackboard", answer_key, FIELDS_OF(KEY), FOR_SERVER},
    {METHOD_POST, "/v1/door", "door", "Opens, closes or locks a door", answer_door, FIELDS_OF(DOOR), FOR_SERVER},
    {METHOD_POST, "/v1/obstacle", "obstacle", "Drops a cylinder", answer_obstacle, FIELDS_OF(OBSTACLE), FOR_SERVER},
    {METHOD_POST, "/v1/noise", "noise", "Makes a noise", answer_noise, FIELDS_OF(NOISE), FOR_SERVER},
};
const ApiRoutes EDIT_ROUTES = FIELDS_OF(ROUTES);

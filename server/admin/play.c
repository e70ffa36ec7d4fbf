/* Playing through the API, as a guest of the net layer. */
#include "ai/actions/held_move.h"
#include "server/admin/route.h"
#include "server/host/server.h"
#include "server/sim/talk_report.h"
#include "world/core/utf8.h"

#include <inttypes.h>
#include <string.h>

#define SESSION_HAS_ENDED "that session has ended; POST /v1/play for another"

typedef struct {
    uint64_t session;
    Input steering;
    DeedKind deed;
    uint64_t target;
    Vec3 at;
    const char *item, *text;
    uint32_t number;
} Arguments;

static const char *const PLAYERS_DEEDS[] = {"none",    "attack", "takedown", "aim", "reload",   "dodge", "throw",
                                            "pick_up", "drop",   "use_item", "use", "use_door", NULL};
_Static_assert(COUNT_OF(PLAYERS_DEEDS) == DEED_STUNNED + 1, "they are the first of DeedKind");

static const Field INPUT[] = {
    {"session", FIELD_U64, offsetof(Arguments, session), .help = "from POST /v1/play", .is_required = true},
    {"x", FIELD_REAL, offsetof(Arguments, steering.direction.x), "0", -1000, 1000,
     "of the direction to move in; a length over 1 gains nothing"},
    {"z", FIELD_REAL, offsetof(Arguments, steering.direction.z), "0", -1000, 1000, "the same"},
    {"yaw", FIELD_REAL, offsetof(Arguments, steering.yaw), "0", -1000, 1000, "the way to face, in radians"},
    {"gait", FIELD_CHOICE, offsetof(Arguments, steering.gait), "walk", 0, 0, "how to move", GAIT_NAMES},
    {"deed", FIELD_CHOICE, offsetof(Arguments, deed), "none", 0, 0, "something to try, once", PLAYERS_DEEDS},
    {"target", FIELD_U64, offsetof(Arguments, target), .help = "whom it is done to", .placeholder = "ID"},
    {"at", FIELD_POINT, offsetof(Arguments, at), .help = "where to throw, or which way to dodge",
     .placeholder = "X,Y,Z"},
    {"item", FIELD_TEXT, offsetof(Arguments, item), .help = "what it is done with", .placeholder = "NAME"},
    {"number", FIELD_COUNT, offsetof(Arguments, number), "0", 0, UINT16_MAX,
     "which usable or door, or how many to drop"},
};

static const Field TALK[] = {
    {"session", FIELD_U64, offsetof(Arguments, session), .help = "from POST /v1/play", .is_required = true},
    {"to", FIELD_U64, offsetof(Arguments, target), .help = "an NPC that has a persona", .placeholder = "ID",
     .is_required = true},
    {"text", FIELD_TEXT, offsetof(Arguments, text), .help = "what to say", .placeholder = "TEXT", .is_required = true},
};

static HttpResponse answer_play(const Call *call)
{
    const Server *server = call->admin->server;
    uint64_t pass;
    if (server->stage != SERVER_RUNNING)
        return http_error(HTTP_UNAVAILABLE,
                          server->stage == SERVER_DRAINING ? "the server is stopping" : server_why_no_tick(server));
    if (!net_add_guest(server->net, &pass))
        return http_error(HTTP_CONFLICT, "the server is full");
    return (HttpResponse){HTTP_OK, json_pack("{so}", "session", json_sprintf("%" PRIu64, pass))};
}

static json_t *describe_item(const Content *content, uint16_t item)
{
    return item > 0 ? json_of_text(content->items.items[item - 1]) : json_null();
}

static json_t *describe_items(const Sim *sim, uint32_t slot)
{
    const Stack *stacks = sim->world->combat.fighters.stacks[slot];
    json_t *items = json_array();
    for (uint32_t i = 0; i < MAX_STACKS && stacks[i].item != 0; i++)
        json_array_append_new(
            items, json_pack("{so si}", "item", describe_item(sim->content, stacks[i].item), "count", stacks[i].count));
    return items;
}

static json_t *describe_refusal(const Published *published, uint32_t number, EntityId avatar)
{
    const NpcdEvent *refusal = &published->players[number].refusal;
    if (refusal->kind != NPCD_REFUSAL ||
        !entity_id_equal((EntityId){refusal->actor.slot, refusal->actor.generation}, avatar))
        return json_null();
    DeedKind kind = (DeedKind)refusal->amount;
    return json_pack("{so ss ss}", "tick", json_of_tick(refusal->tick), "deed",
                     kind == DEED_NONE ? "talk" : DEED_NAMES[kind], "reason",
                     published->names[NPCD_REFUSAL_NAMES].names.items[refusal->name]);
}

static json_t *describe_avatar(const Admin *admin, uint32_t number)
{
    const Sim *sim = admin->sim;
    const World *world = sim->world;
    EntityId avatar = number < sim->players.table.rows ? sim->players.avatar[number] : NOBODY;
    json_t *described = json_pack("{so so}", "tick", json_of_tick(world_tick(world)), "avatar", json_of_id(avatar));
    if (entity_id_is_nobody(avatar))
        return described;

    const NpcdEntity *entity = &sim->published.entities[avatar.slot];
    json_object_set_new(described, "position", json_of_point(world->entities.position[avatar.slot]));
    json_object_set_new(described, "storey", json_integer(admin_storey_of(admin, avatar.slot)));
    json_object_set_new(described, "health", json_integer(entity->health));
    json_object_set_new(described, "max_health", json_integer(entity->max_health));
    json_object_set_new(described, "items", describe_items(sim, avatar.slot));
    json_object_set_new(described, "wielded", describe_item(sim->content, world->combat.fighters.wielded[avatar.slot]));
    json_object_set_new(described, "refusal", describe_refusal(&sim->published, number, avatar));
    json_object_set_new(described, "conversation", talk_report_conversation(sim, avatar));
    return described;
}

static HttpResponse answer_input(const Call *call)
{
    const Arguments *given = call->arguments;
    Deed deed = {given->deed, entity_of_public_id(given->target), given->at, .number = (uint16_t)given->number};
    if (given->item) {
        uint16_t item = names_find(&call->admin->sim->content->items, given->item);
        if (item == NAME_UNKNOWN)
            return http_error(HTTP_BAD_REQUEST, "there is no such item; see /v1/level");
        deed.item = item + 1;
    }

    uint32_t number;
    if (!net_steer_guest(call->admin->server->net, given->session, &given->steering, &deed, &number))
        return http_error(HTTP_NOT_FOUND, SESSION_HAS_ENDED);
    return (HttpResponse){HTTP_OK, describe_avatar(call->admin, number)};
}

static HttpResponse answer_talk(const Call *call)
{
    const Arguments *given = call->arguments;
    size_t length = strlen(given->text);
    if (length == 0 || length > NPCD_MAX_TEXT_BYTES || !utf8_is_valid(given->text, length))
        return http_error(HTTP_BAD_REQUEST, "the text must be from 1 to 255 bytes of UTF-8");
    if (!net_talk_as_guest(call->admin->server->net, given->session, entity_of_public_id(given->target), given->text))
        return http_error(HTTP_NOT_FOUND, SESSION_HAS_ENDED);
    return (HttpResponse){HTTP_OK, json_pack("{ss}", "status", "/v1/play/input will say what came of it")};
}

static HttpResponse answer_leave(const Call *call)
{
    if (!net_remove_guest(call->admin->server->net, ((const Arguments *)call->arguments)->session))
        return http_error(HTTP_NOT_FOUND, SESSION_HAS_ENDED);
    return (HttpResponse){HTTP_OK, json_pack("{ss}", "status", "left")};
}

static const ApiRoute ROUTES[] = {
    {METHOD_POST, "/v1/play", "play", "Takes an avatar, and gives a session", answer_play, .use = FOR_SERVER},
    {METHOD_POST, "/v1/play/input", "play-input", "Steers that avatar, and says how it is", answer_input,
     FIELDS_OF(INPUT), FOR_SERVER},
    {METHOD_POST, "/v1/play/talk", "play-talk", "Has it say something to an NPC", answer_talk, FIELDS_OF(TALK),
     FOR_SERVER},
    {METHOD_POST, "/v1/play/leave", "play-leave", "Gives it up", answer_leave, {INPUT, 1}, FOR_SERVER},
};
const ApiRoutes PLAY_ROUTES = FIELDS_OF(ROUTES);

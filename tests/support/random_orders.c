/* Each order is filled in from its descriptor, so a new kind, or a new field, is tried without a change here. */
#include "tests/support/random_orders.h"

#include <float.h>
#include <string.h>

enum { GAME_IDS = 24 };

typedef struct {
    RandomOrder *item;
    const Sim *sim;
    const OrderNames *names;
    bool is_wild;
    Random *random;
    uint32_t ids_used, points_used;
} Filling;

static bool goes_wild(const Filling *filling)
{
    return filling->is_wild && random_below(filling->random, 12) == 0;
}

static float draw_number(const Filling *filling, float most)
{
    static const float WILD[] = {NAN, INFINITY, -INFINITY, FLT_MAX, -1.0f, 0.0f, FLT_MIN, 999.0f, 50000.0f, -50000.0f};
    return goes_wild(filling) ? WILD[random_below(filling->random, COUNT_OF(WILD))]
                              : random_between(filling->random, 0.0f, most);
}

static Npcd__Link__Id *draw_id(Filling *filling)
{
    const Entities *entities = &filling->sim->world->entities;
    Npcd__Link__Id *id = &filling->item->ids[filling->ids_used++];
    npcd__link__id__init(id);
    if (random_below(filling->random, 2) == 0 || entities->table.rows == 0)
        id->game = 1 + random_below(filling->random, GAME_IDS);
    else
        id->npcd = entity_public_id(entities_id(entities, random_below(filling->random, entities->table.rows)));
    return id;
}

static Npcd__Link__Vec3 *draw_point(Filling *filling, const char *field)
{
    bool is_place = strcmp(field, "position") == 0;
    Npcd__Link__Vec3 *point = &filling->item->points[filling->points_used++];
    npcd__link__vec3__init(point);
    point->x = draw_number(filling, is_place ? filling->names->side_m : 3.0f);
    point->y = draw_number(filling, is_place ? 0.1f : 3.0f);
    point->z = draw_number(filling, is_place ? filling->names->side_m : 3.0f);
    return point;
}

static void *draw_message(Filling *filling, const ProtobufCFieldDescriptor *field)
{
    if (goes_wild(filling))
        return NULL;
    if (field->descriptor == &npcd__link__id__descriptor)
        return draw_id(filling);
    if (field->descriptor == &npcd__link__vec3__descriptor)
        return draw_point(filling, field->name);

    Npcd__Link__Key *key = &filling->item->key;
    npcd__link__key__init(key);
    key->name = (char *)filling->names->text_key;
    key->value_case = NPCD__LINK__KEY__VALUE_TEXT;
    key->text = goes_wild(filling) ? "\xFF" : "told";
    return key;
}

static const char *draw_name(const Filling *filling)
{
    const OrderNames *names = filling->names;
    switch (filling->item->order.body_case) {
    case NPCD__LINK__ORDER__BODY_SPAWN:
        return names->archetype;
    case NPCD__LINK__ORDER__BODY_SET_DOOR:
        return names->door;
    case NPCD__LINK__ORDER__BODY_SET_LIGHT:
        return names->light;
    case NPCD__LINK__ORDER__BODY_RAISE_EVENT:
    case NPCD__LINK__ORDER__BODY_COMMAND:
        return names->event;
    case NPCD__LINK__ORDER__BODY_SET_FACTION:
        return random_below(filling->random, 2) ? names->faction : "";
    default:
        return goes_wild(filling) ? names->obstacle : "";
    }
}

static uint64_t draw_request(const Filling *filling)
{
    const RemoteRequests *requests = &filling->sim->world->combat.remote.requests;
    uint32_t first = random_below(filling->random, requests->table.rows + 1);
    for (uint32_t slot = first; slot < requests->table.rows; slot++) {
        if (requests->pending[slot] != 0)
            return requests->pending[slot];
    }
    return first;
}

static int draw_enum(const Filling *filling, const ProtobufCEnumDescriptor *type)
{
    return goes_wild(filling) ? -7 : type->values[random_below(filling->random, type->n_values)].value;
}

static void fill_field(Filling *filling, const ProtobufCFieldDescriptor *field)
{
    void *member = filling->item->body + field->offset;
    bool is_request = strcmp(field->name, "request") == 0;
    if (field->type == PROTOBUF_C_TYPE_MESSAGE)
        *(void **)member = draw_message(filling, field);
    else if (field->type == PROTOBUF_C_TYPE_STRING)
        *(const char **)member = draw_name(filling);
    else if (field->type == PROTOBUF_C_TYPE_FLOAT)
        *(float *)member = draw_number(filling, 3.0f);
    else if (field->type == PROTOBUF_C_TYPE_UINT64)
        *(uint64_t *)member = is_request ? draw_request(filling) : 1 + random_below(filling->random, GAME_IDS);
    else if (field->type == PROTOBUF_C_TYPE_ENUM)
        *(int *)member = draw_enum(filling, field->descriptor);
    else
        *(protobuf_c_boolean *)member = (protobuf_c_boolean)random_below(filling->random, 2);
}

static void fill_order(Filling *filling)
{
    const ProtobufCMessageDescriptor *kinds = &npcd__link__order__descriptor;
    const ProtobufCFieldDescriptor *kind;
    do
        kind = &kinds->fields[random_below(filling->random, kinds->n_fields)];
    while (kind->id == NPCD__LINK__ORDER__BODY_SET_OBSTACLE && !filling->is_wild);

    RandomOrder *item = filling->item;
    const ProtobufCMessageDescriptor *type = kind->descriptor;
    assert(type->sizeof_message <= sizeof item->body);
    npcd__link__order__init(&item->order);
    item->order.body_case = (Npcd__Link__Order__BodyCase)kind->id;
    *(void **)((uint8_t *)&item->order + kind->offset) = item->body;
    protobuf_c_message_init(type, item->body);
    for (uint32_t i = 0; i < type->n_fields; i++)
        fill_field(filling, &type->fields[i]);
}

void random_orders_fill(RandomOrders *orders, const Sim *sim, const OrderNames *names, bool is_wild, Random *random)
{
    npcd__link__to_npcd__init(&orders->message);
    npcd__link__orders__init(&orders->orders);
    orders->input = (LinkInput){LINK_MESSAGE, .message = &orders->message};
    orders->message.body_case = NPCD__LINK__TO_NPCD__BODY_ORDERS;
    orders->message.orders = &orders->orders;
    orders->orders.n_orders = RANDOM_ORDER_COUNT;
    orders->orders.orders = orders->pointers;
    for (uint32_t i = 0; i < RANDOM_ORDER_COUNT; i++) {
        orders->pointers[i] = &orders->items[i].order;
        fill_order(&(Filling){&orders->items[i], sim, names, is_wild, random});
    }
}

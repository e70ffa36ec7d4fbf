/* Actions on items, usables and doors. None of them moves the agent: what it handles must be in reach already. */
#include "ai/actions/held_deed.h"
#include "ai/catalog.h"

/* Each number is plus 1. */
typedef struct {
    const char *item_name, *usable_name, *door_name;
    uint16_t item, usable, door;
    uint32_t count;
} HandlePorts;

static const Field PICK_UP_PORTS[] = {
    {"item", FIELD_TEXT, offsetof(HandlePorts, item_name), NULL, 0, 0, "an item or a weapon; any if left out"},
};

static const Field DROP_PORTS[] = {
    {"item", FIELD_TEXT, offsetof(HandlePorts, item_name), NULL, 0, 0, "the weapon in its hand if left out"},
    {"count", FIELD_COUNT, offsetof(HandlePorts, count), NULL, 1, MAX_STACK_COUNT, "all of them if left out"},
};

static const Field USE_PORTS[] = {
    {"usable", FIELD_TEXT, offsetof(HandlePorts, usable_name), NULL, 0, 0, "one of the world's, in reach"},
    {"item", FIELD_TEXT, offsetof(HandlePorts, item_name), NULL, 0, 0,
     "or one that it carries; a weapon is taken in hand"},
    {"door", FIELD_TEXT, offsetof(HandlePorts, door_name), NULL, 0, 0, "or one in reach, to open or to close"},
};

static void handle_bind(void *ports, const Binder *binder)
{
    HandlePorts *handle = ports;
    handle->item = held_deed_bind(binder, NAME_OF_ITEM, handle->item_name);
    handle->usable = held_deed_bind(binder, NAME_OF_USABLE, handle->usable_name);
    handle->door = held_deed_bind(binder, PLACE_DOOR, handle->door_name);
}

static TaskStatus pick_up_tick(const TaskCall *call)
{
    return held_deed_do(call, (Deed){DEED_PICK_UP, .item = ((const HandlePorts *)call->ports)->item});
}

static TaskStatus drop_tick(const TaskCall *call)
{
    const HandlePorts *ports = call->ports;
    return held_deed_do(call, (Deed){DEED_DROP, .item = ports->item, .number = (uint16_t)ports->count});
}

static bool use_check(const void *ports, Problem *problem)
{
    const HandlePorts *use = ports;
    return (use->item_name != NULL) + (use->usable_name != NULL) + (use->door_name != NULL) == 1 ||
           problem_set(problem, "subject is not clear; give one of 'usable', 'item' and 'door'");
}

static TaskStatus use_tick(const TaskCall *call)
{
    const HandlePorts *ports = call->ports;
    if (ports->usable != 0)
        return held_deed_do(call, (Deed){DEED_USE, .number = (uint16_t)(ports->usable - 1)});
    if (ports->door != 0)
        return held_deed_do(call, (Deed){DEED_USE_DOOR, .number = (uint16_t)(ports->door - 1)});
    return held_deed_do(call, (Deed){DEED_USE_ITEM, .item = ports->item});
}

static const TaskType TYPES[] = {
    {
        .name = "PickUp",
        .help = "Picks up the nearest item in reach that it has room for.",
        .ports = FIELDS_OF(PICK_UP_PORTS),
        .ports_bytes = sizeof(HandlePorts),
        .memory_bytes = sizeof(HeldDeed),
        .tick = pick_up_tick,
        .halt = held_deed_halt,
        .bind = handle_bind,
    },
    {
        .name = "Drop",
        .help = "Puts what it carries on the ground.",
        .ports = FIELDS_OF(DROP_PORTS),
        .ports_bytes = sizeof(HandlePorts),
        .memory_bytes = sizeof(HeldDeed),
        .tick = drop_tick,
        .halt = held_deed_halt,
        .bind = handle_bind,
    },
    {
        .name = "Use",
        .help = "Uses a usable, an item or a door.",
        .ports = FIELDS_OF(USE_PORTS),
        .ports_bytes = sizeof(HandlePorts),
        .memory_bytes = sizeof(HeldDeed),
        .tick = use_tick,
        .halt = held_deed_halt,
        .check = use_check,
        .bind = handle_bind,
    },
};

const TaskFamily HANDLE_TASKS = {TYPES, COUNT_OF(TYPES), ORIGIN_WORLD};

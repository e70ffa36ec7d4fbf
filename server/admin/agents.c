/* The list of NPCs, from the published copy. */
#include "server/admin/route.h"
#include "server/sim/published_json.h"
#include "world/core/heap.h"

#include <string.h>

static uint64_t public_id(NpcdId id)
{
    return entity_public_id((EntityId){id.slot, id.generation});
}

static json_t *describe_id(NpcdId id)
{
    return id.generation != 0 ? json_integer((json_int_t)public_id(id)) : json_null();
}

static const char *name_of(const Published *published, NpcdNameList list, uint32_t number)
{
    return published->names[list].names.items[number];
}

static json_t *describe_item(const Published *published, uint32_t item)
{
    return item != 0 ? json_string(name_of(published, NPCD_ITEM_NAMES, item - 1)) : json_null();
}

static json_t *describe_action(const Published *published, const NpcdAction *action)
{
    if (action->name == 0)
        return json_null();
    Tick began = published->tick - ((uint32_t)published->tick - action->tick);
    json_t *described = json_object();
    json_object_set_new(described, "name", json_string(name_of(published, NPCD_ACTION_NAMES, action->name)));
    json_object_set_new(described, "tick", json_integer((json_int_t)began));
    json_object_set_new(described, "ticks", json_integer(action->ticks));
    json_object_set_new(described, "repeats", json_integer(action->repeats));
    json_object_set_new(described, "outcome", json_string(ACTION_OUTCOME_NAMES[action->outcome]));
    json_object_set_new(described, "item", describe_item(published, action->item));
    json_object_set_new(described, "target", describe_id(action->target));
    return described;
}

static json_t *describe_agent(const Published *published, uint32_t slot)
{
    const NpcdEntity *entity = &published->entities[slot];
    json_t *agent = json_object();
    json_object_set_new(agent, "id", describe_id(npcd_entity_id(entity)));
    json_object_set_new(agent, "archetype", json_string(name_of(published, NPCD_ARCHETYPE_NAMES, entity->archetype)));
    json_object_set_new(agent, "state", json_string(name_of(published, NPCD_STATE_NAMES, entity->state)));
    json_object_set_new(agent, "position", json_of_point(published->position[slot]));
    json_object_set_new(agent, "yaw", json_of_real((double)npcd_yaw_from_facing(entity->facing)));
    if (entity->max_health > 0) {
        json_object_set_new(agent, "health", json_integer(entity->health));
        json_object_set_new(agent, "max_health", json_integer(entity->max_health));
    }
    json_object_set_new(agent, "target", describe_id(entity->target));
    json_object_set_new(agent, "action", describe_action(published, &entity->action));
    json_object_set_new(agent, "keys", published_describe_keys(published, &published->keys[slot]));
    return agent;
}

typedef struct {
    uint32_t limit;
    uint64_t after;
    const char *search;
} Arguments;

static const Field AGENTS[] = {
    {"limit", FIELD_COUNT, offsetof(Arguments, limit), "100", 0, UINT32_MAX, "the most to list"},
    {"after", FIELD_U64, offsetof(Arguments, after), "0", 0, 0, "list only ids above this", .placeholder = "ID"},
    {"search", FIELD_TEXT, offsetof(Arguments, search), .help = "an id, or part of the name of an archetype or a state",
     .placeholder = "TEXT"},
};

/* By the number of each name. The caller frees it. */
static bool *find_in_names(const Published *published, NpcdNameList list, const char *text)
{
    uint32_t count = published->names[list].names.count;
    bool *has_it = memory_alloc(count, sizeof *has_it);
    for (uint32_t i = 0; i < count; i++)
        has_it[i] = !text || (name_of(published, list, i) && strcasestr(name_of(published, list, i), text));
    return has_it;
}

static HttpResponse answer_agents(const Call *call)
{
    const Published *published = &call->admin->sim->published;
    const Arguments *wanted = call->arguments;
    bool *archetypes = find_in_names(published, NPCD_ARCHETYPE_NAMES, wanted->search);
    bool *states = find_in_names(published, NPCD_STATE_NAMES, wanted->search);
    uint64_t wanted_id = 0;
    if (wanted->search)
        field_parse(&(Field){"id", FIELD_U64}, wanted->search, &wanted_id, &(Problem){0});

    Heap ids = {.keys = memory_alloc(published->npc_count, sizeof(uint64_t)), .capacity = published->npc_count};
    for (uint32_t slot = 0; slot < published->slot_count; slot++) {
        const NpcdEntity *entity = &published->entities[slot];
        uint64_t id = public_id(npcd_entity_id(entity));
        if (published->kind[slot] == ENTITY_NPC && id > wanted->after &&
            (id == wanted_id || archetypes[entity->archetype] || states[entity->state]))
            heap_push(&ids, id);
    }
    json_t *agents = json_array();
    while (ids.count > 0 && json_array_size(agents) < wanted->limit)
        json_array_append_new(agents, describe_agent(published, entity_of_public_id(heap_pop(&ids)).slot));
    free(ids.keys);
    free(archetypes);
    free(states);
    return (HttpResponse){HTTP_OK,
                          json_pack("{s:I,s:o,s:o}", "tick", (json_int_t)published->tick, "keys",
                                    published_describe_keys(published, &published->world_keys), "agents", agents)};
}

static const ApiRoute ROUTES[] = {
    {METHOD_GET, "/v1/agents", "agents", "The NPCs, in id order", answer_agents, FIELDS_OF(AGENTS)}};
const ApiRoutes AGENT_ROUTES = FIELDS_OF(ROUTES);

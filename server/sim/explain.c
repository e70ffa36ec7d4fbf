#include "server/sim/explain.h"

#include "ai/probe.h"
#include "server/sim/explain_link.h"
#include "server/sim/explain_tactics.h"
#include "server/sim/json_values.h"

#include <string.h>

enum { MAX_DECISION_BYTES = 512 };

static const char *const MOVE_NAMES[] = {
    [MOVE_NONE] = "none",       [MOVE_RUNNING] = "running",
    [MOVE_ARRIVED] = "arrived", [MOVE_UNREACHABLE] = "unreachable",
    [MOVE_STUCK] = "stuck",     [MOVE_CANCELLED] = "cancelled",
};

static json_t *describe_gauges(const SensesDef *senses, const Gauges *gauges, json_t *described)
{
    json_t *meters = json_object(), *levels = json_array();
    for (uint32_t i = 0; i < senses->meter_count; i++)
        json_object_set_new(meters, senses->meters[i].key->name, json_of_real((double)gauges->meters[i]));
    for (uint32_t i = 0; i < senses->level_count; i++) {
        if (gauges->levels >> i & 1)
            json_array_append_new(levels, json_of_text(senses->levels[i].key->name));
    }
    json_object_set_new(described, "meters", meters);
    json_object_set_new(described, "levels", levels);
    return described;
}

static json_t *describe_contact(const SensesDef *senses, const Contact *contact)
{
    json_t *described = json_object();
    json_object_set_new(described, "id", json_of_id(contact->id));
    json_object_set_new(described, "position", json_of_point(contact->position));
    json_object_set_new(described, "sensed_at", json_of_tick(contact->sensed_at));
    json_object_set_new(described, "visibility", json_of_real((double)contact->visibility));
    json_object_set_new(described, "threat", json_of_real((double)contact_threat(contact)));
    json_object_set_new(described, "noticed", json_boolean(contact->is_noticed));
    json_object_set_new(described, "hearsay", json_boolean(contact->is_hearsay));
    return describe_gauges(senses, &contact->gauges, described);
}

static json_t *describe_perception(const Ai *ai, const SensesDef *senses, uint32_t slot)
{
    if (!senses)
        return json_null();
    const Perception *perception = &ai->perceptions.perception[slot];
    json_t *contacts = json_array();
    for (const Contact *contact = perception->contacts; contact < perception->contacts + MAX_CONTACTS; contact++) {
        if (!entity_id_is_nobody(contact->id))
            json_array_append_new(contacts, describe_contact(senses, contact));
    }
    json_t *stimulus = perception->has_stimulus ? json_pack("{so so}", "position", json_of_point(perception->stimulus),
                                                            "tick", json_of_tick(perception->stimulus_at))
                                                : json_null();
    return json_pack("{so so so so so}", "looked_at", json_of_tick(perception->looked_at), "target",
                     json_of_id(perception->target), "contacts", contacts, "stimulus", stimulus, "unease",
                     describe_gauges(senses, &perception->unease, json_object()));
}

static json_t *describe_value(Value value)
{
    TextBuffer text = {0};
    switch (value.type) {
    case VALUE_INTEGER:
        return json_integer(value.integer);
    case VALUE_REAL:
        return isfinite(value.real) ? json_of_real(value.real) : json_string(value_describe(value, &text));
    case VALUE_TEXT:
        memcpy(text.bytes, value.text.start, value.text.length);
        return json_of_text(text.bytes);
    case VALUE_ENTITY:
        return json_of_id(value.entity);
    case VALUE_POSITION:
        return position_is_nowhere(value.position) ? json_null() : json_of_point(value.position);
    default:
        return json_null();
    }
}

static json_t *describe_key(const Key *key, Value value)
{
    return key->is_flag ? json_boolean(value.integer) : describe_value(value);
}

json_t *explain_world_keys(const Sim *sim)
{
    const Schema *schema = &sim->content->ai.schema;
    json_t *keys = json_object();
    for (const Key *key = schema->keys; key < schema->keys + schema->count; key++) {
        if (key->scope == SCOPE_WORLD)
            json_object_set_new(keys, key->name, describe_key(key, entry_value(board_read(sim->ai->world.board, key))));
    }
    return keys;
}

static json_t *describe_blackboard(const Sim *sim, EntityId id)
{
    json_t *boards = json_object();
    for (Scope scope = 0; scope < SCOPE_COUNT; scope++)
        json_object_set_new(boards, SCOPE_NAMES[scope], json_object());
    for (uint32_t i = 0; probe_key_at(sim->ai, sim->world, id, i); i++) {
        const Key *key = probe_key_at(sim->ai, sim->world, id, i);
        json_object_set_new(json_object_get(boards, SCOPE_NAMES[key->scope]), key->name,
                            describe_key(key, probe_read(sim->ai, id, key)));
    }
    return boards;
}

typedef struct {
    Listener listener;
    const Program *program;
    json_t *tasks;
} Hearing;

static void meet_task(Listener *listener, const Task *task, uint32_t depth)
{
    const Hearing *hearing = (const Hearing *)listener;
    json_t *described = json_object();
    json_object_set_new(described, "name", json_of_text(task_label(task)));
    json_object_set_new(described, "type", json_string(task->type->name));
    json_object_set_new(described, "index", json_integer(task_index(task, hearing->program)));
    json_object_set_new(described, "depth", json_integer(depth));
    json_object_set_new(described, "at", json_of_location(task->at));
    json_object_set_new(described, "remarks", json_object());
    json_array_append_new(hearing->tasks, described);
}

static void hear_remark(Listener *listener, Remark remark)
{
    json_t *described =
        json_pack("{so so sb so}", "name", json_of_text(remark.name), "value", json_of_real(remark.number), "current",
                  remark.is_current, "about", json_of_id(remark.about));
    if (remark.option) {
        json_object_set_new(described, "of", json_of_text(remark.option));
        json_object_set_new(described, "input", json_of_real(remark.input));
    }

    json_t *tasks = ((Hearing *)listener)->tasks;
    json_t *topics = json_object_get(json_array_get(tasks, json_array_size(tasks) - 1), "remarks");
    if (!json_object_get(topics, remark.topic))
        json_object_set_new(topics, remark.topic, json_array());
    json_array_append_new(json_object_get(topics, remark.topic), described);
}

static json_t *describe_running(const Sim *sim, EntityId id)
{
    const Program *program = sim->content->brains.items[sim->world->entities.archetype[id.slot]].program;
    Hearing hearing = {{meet_task, hear_remark}, program, json_array()};
    probe_listen(sim->ai, sim->world, id, &hearing.listener);
    return hearing.tasks;
}

/* A decision's tick is the count of those that were complete once it had been made. */
static json_t *describe_decisions(const Ai *ai, uint32_t slot)
{
    const Journal *journal = ai->journals ? ai->journals[slot] : NULL;
    json_t *decisions = json_array();
    for (uint32_t i = 0; journal && journal_at(journal, i); i++) {
        const Decision *decision = journal_at(journal, i);
        char text[MAX_DECISION_BYTES];
        decision_describe(decision, text, sizeof text);
        json_array_append_new(decisions, json_pack("{so so so}", "tick", json_of_tick(decision->tick + 1), "text",
                                                   json_of_text(text), "at", json_of_location(decision->at)));
    }
    return decisions;
}

static void describe_body(const Sim *sim, uint32_t slot, json_t *agent)
{
    const World *world = sim->world;
    const Entities *entities = &world->entities;
    const Movers *movers = &world->movers;
    const Actions *actions = &world->combat.actions;
    const Fighter *fighter = world_fighter(world, slot);
    float wounds = fighters_wounds_now(&world->combat.fighters, slot, fighter, world_tick(world), world->def.tick_rate);
    bool has_goal = movers->status[slot] != MOVE_NONE && movers->status[slot] != MOVE_CANCELLED &&
                    movers->drive[slot] != DRIVE_DRIFT && movers->drive[slot] != DRIVE_DIRECT;

    json_object_set_new(agent, "position", json_of_point(entities->position[slot]));
    json_object_set_new(agent, "yaw", json_of_real((double)entities->yaw[slot]));
    json_object_set_new(agent, "offsite", json_boolean(!entities->is_on_site[slot]));
    json_object_set_new(agent, "dead", json_boolean(entities->is_dead[slot]));
    json_object_set_new(agent, "health",
                        fighter->max_health > 0.0f ? json_of_real((double)max_f32(fighter->max_health - wounds, 0.0f))
                                                   : json_null());
    json_object_set_new(agent, "action",
                        actions_is_running(actions, slot)
                            ? json_of_text(sim->content->actions.items[actions->name[slot]])
                            : json_null());
    json_object_set_new(agent, "move",
                        json_pack("{ss so sb}", "status", MOVE_NAMES[movers->status[slot]], "goal",
                                  has_goal ? json_of_point(movers->goal[slot]) : json_null(), "waits_for_route",
                                  movers->wants_route[slot]));
}

json_t *explain_agent(const Sim *sim, EntityId id)
{
    const Content *content = sim->content;
    const Brains *brains = &sim->ai->brains;
    uint16_t archetype = sim->world->entities.archetype[id.slot];
    Tick wake_tick = brains->wake_tick[id.slot];

    json_t *agent = json_object();
    json_object_set_new(agent, "id", json_of_id(id));
    json_object_set_new(agent, "tick", json_of_tick(world_tick(sim->world)));
    json_object_set_new(agent, "archetype", json_of_text(content->archetypes.items[archetype]));
    json_object_set_new(agent, "state", json_of_text(content->states.items[brains->state[id.slot]]));
    describe_body(sim, id.slot, agent);
    json_object_set_new(agent, "detail", json_string(DETAIL_NAMES[sim->world->entities.detail[id.slot]]));
    json_object_set_new(agent, "on_screen", json_boolean(sim->world->entities.is_on_screen[id.slot]));
    json_object_set_new(agent, "wakes_at", json_of_tick(wake_tick == TICK_NEVER ? TICK_NEVER : wake_tick + 1));
    json_object_set_new(agent, "perception",
                        describe_perception(sim->ai, content->brains.items[archetype].senses, id.slot));
    explain_tactics(sim, id, agent);
    json_object_set_new(agent, "link", explain_link(sim, id));
    json_object_set_new(agent, "blackboard", describe_blackboard(sim, id));
    json_object_set_new(agent, "running", describe_running(sim, id));
    json_object_set_new(agent, "decisions", describe_decisions(sim->ai, id.slot));
    return agent;
}

json_t *explain_everyone(const Sim *sim)
{
    const Content *content = sim->content;
    const Entities *entities = &sim->world->entities;
    json_t *agents = json_array();
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        if (entities->kind[slot] == ENTITY_NONE)
            continue;
        json_t *agent = json_object();
        json_object_set_new(agent, "id", json_of_id(entities_id(entities, slot)));
        json_object_set_new(agent, "archetype", json_of_text(content->archetypes.items[entities->archetype[slot]]));
        json_object_set_new(agent, "state", json_of_text(content->states.items[sim->ai->brains.state[slot]]));
        json_object_set_new(agent, "position", json_of_point(entities->position[slot]));
        json_object_set_new(agent, "dead", json_boolean(entities->is_dead[slot]));
        json_array_append_new(agents, agent);
    }
    return agents;
}

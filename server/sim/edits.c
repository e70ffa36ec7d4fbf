#include "server/sim/edits.h"

#include "ai/probe.h"
#include "config/suggest.h"
#include "world/change/footing.h"

#include <stdio.h>
#include <string.h>

/* How far from the given point a spawned NPC may be put. */
#define SPAWN_REACH_M 5.0f

static bool report_unknown(const char *what, const Suggestion *suggestion, Problem *problem)
{
    Suggestion copy = *suggestion;
    return problem_set(problem, "there is no %s '%.80s'; %s", what, copy.unknown,
                       copy.listed[0] ? suggestion_advice(&copy) : "this world has none");
}

bool edit_report_unknown_name(const char *what, const char *name, NameList known, Problem *problem)
{
    Suggestion suggestion = {.unknown = name};
    for (uint32_t i = 0; i < known.count; i++)
        suggestion_offer(&suggestion, known.items[i]);
    return report_unknown(what, &suggestion, problem);
}

bool edit_check_spawn(const Sim *sim, const Edit *edit, NavPoint *place, Problem *problem)
{
    const Names *archetypes = &sim->content->archetypes;
    uint16_t archetype = names_find(archetypes, edit->name);
    NameList of_npcs = {archetypes->items + PLAYER_ARCHETYPE + 1, archetypes->count - 1};
    if (archetype == NAME_UNKNOWN || archetype == PLAYER_ARCHETYPE)
        return edit_report_unknown_name("archetype of NPC", edit->name, of_npcs, problem);

    *place = footing_nearest(sim->world, sim->content->bodies.items[archetype].size, edit->at);
    return vec3_distance(place->position, edit->at) <= SPAWN_REACH_M ||
           problem_set(problem, "there is no ground for it within %g m of there", (double)SPAWN_REACH_M);
}

static bool spawn(Sim *sim, const Edit *edit, EntityId *made, Problem *problem)
{
    NavPoint place = {0};
    if (!edit_check_spawn(sim, edit, &place, problem))
        return false;
    *made = spawner_add_extra(&sim->spawner, names_find(&sim->content->archetypes, edit->name), place, edit->yaw);
    return !entity_id_is_nobody(*made) ||
           problem_set(problem, "%u have been spawned already; remove some, or raise max_spawned",
                       sim->content->settings.max_spawned);
}

static bool check_entity(const Sim *sim, EntityId id, Problem *problem)
{
    return entities_exists(&sim->world->entities, id) || problem_set(problem, "nobody has that id now");
}

static bool remove_npc(Sim *sim, const Edit *edit, Problem *problem)
{
    if (!check_entity(sim, edit->entity, problem))
        return false;
    if (sim->world->entities.kind[edit->entity.slot] != ENTITY_NPC)
        return problem_set(problem,
                           "that is a player; kick them instead, or if they are mirrored, have the game remove them");
    sim_apply(sim, &(Input){.kind = INPUT_REMOVE, .entity = edit->entity});
    return true;
}

static bool read_entity(const Sim *sim, const char *text, Value *value, Problem *problem)
{
    Value number = value_from_literal(value_text(text).text);
    *value = value_entity(number.type == VALUE_INTEGER ? entity_of_public_id((uint64_t)number.integer) : NOBODY);
    return strcmp(text, "nobody") == 0 || entities_exists(&sim->world->entities, value->entity) ||
           problem_set(problem, "it holds an entity; give the id of one, or nobody");
}

/* The value may point into the buffer. */
static bool read_value(const Sim *sim, const Key *key, const char *text, Value *value, TextBuffer *buffer,
                       Problem *problem)
{
    TypeSet types = key->types;
    if (key->is_declared)
        types = (TypeSet)(1u << key->initial.type);
    if (snprintf(buffer->bytes, sizeof buffer->bytes, "%s", text) > MAX_TEXT_BYTES)
        return problem_set(problem, "a value has at most %d bytes", MAX_TEXT_BYTES);
    if (types == TYPES_ENTITY)
        return read_entity(sim, text, value, problem);
    if (types == TYPES_POSITION) {
        for (char *comma = strchr(buffer->bytes, ','); comma; comma = strchr(comma, ','))
            *comma = ';';
        *value = strcmp(text, "nowhere") == 0 ? value_position(NOWHERE) : value_text(buffer->bytes);
        return value_convert(value, VALUE_POSITION, problem);
    }

    *value = value_text(buffer->bytes);
    if (types != TYPES_TEXT && (strcmp(text, "true") == 0 || strcmp(text, "false") == 0))
        *value = value_integer(text[0] == 't');
    else if (types != TYPES_TEXT)
        *value = value_from_literal(value->text);
    return true;
}

const Key *edit_find_key(const Sim *sim, EntityId id, const char *name, Problem *problem)
{
    uint32_t count = entity_id_is_nobody(id) ? sim->ai->def.schema.count : UINT32_MAX;
    Suggestion suggestion = {.unknown = name};
    for (uint32_t i = 0; i < count && probe_key_at(sim->ai, sim->world, id, i); i++) {
        if (strcmp(probe_key_at(sim->ai, sim->world, id, i)->name, name) == 0)
            return probe_key_at(sim->ai, sim->world, id, i);
    }
    for (uint32_t i = 0; i < count && probe_key_at(sim->ai, sim->world, id, i); i++)
        suggestion_offer(&suggestion, probe_key_at(sim->ai, sim->world, id, i)->name);
    report_unknown("key", &suggestion, problem);
    return NULL;
}

static bool set_key(Sim *sim, const Edit *edit, Problem *problem)
{
    const Key *key =
        check_entity(sim, edit->entity, problem) ? edit_find_key(sim, edit->entity, edit->name, problem) : NULL;
    if (!key)
        return false;
    Value value = {0};
    TextBuffer buffer;
    Problem cause;
    return (read_value(sim, key, edit->value, &value, &buffer, &cause) &&
            probe_write(sim->ai, sim->world, edit->entity, key, value, &cause)) ||
           problem_set(problem, "cannot set '%s': %s", key->name, cause.text);
}

bool edit_find_place(const Sim *sim, PlaceKind kind, const char *name, uint16_t *number, Problem *problem)
{
    const Places *places = &sim->world->def.level->places;
    *number = places_find(places, kind, name);
    if (*number != PLACE_NONE)
        return true;
    Suggestion suggestion = {.unknown = name};
    for (uint32_t i = 0; i < places->of[kind].count; i++)
        suggestion_offer(&suggestion, places->of[kind].items[i].name);
    return report_unknown(PLACE_KIND_NAMES[kind], &suggestion, problem);
}

static bool set_door(Sim *sim, const Edit *edit, Problem *problem)
{
    uint16_t door;
    if (!edit_find_place(sim, PLACE_DOOR, edit->name, &door, problem))
        return false;
    for (DoorState state = 0; DOOR_STATE_NAMES[state]; state++) {
        if (strcmp(DOOR_STATE_NAMES[state], edit->value) == 0) {
            doors_set(sim->world, door, state);
            return true;
        }
    }
    return problem_set(problem, "a door is open, closed or locked");
}

bool edit_drop_obstacle(Sim *sim, const Volume *volume, float lasts_s, EntityId *id, Problem *problem)
{
    static const char *const REASONS[OBSTACLE_RESULT_COUNT] = {
        [OBSTACLE_BAD_SHAPE] = "it has no size, or is too wide",
        [OBSTACLE_OUTSIDE_LEVEL] = "that is outside the level",
        [OBSTACLE_NO_ROOM] = "there are max_obstacles already",
        [OBSTACLE_NO_TRIANGLES] = "this level came as a navmesh alone, and cannot be baked again",
    };
    sim_make_room_for_obstacles(sim);
    ObstacleResult result = obstacles_add(sim->world, volume, lasts_s, id);
    return result == OBSTACLE_ADDED || problem_set(problem, "cannot drop the obstacle: %s", REASONS[result]);
}

bool edit_make(Sim *sim, const Edit *edit, EntityId *made, Problem *problem)
{
    if (!vec3_is_finite(edit->at) || !(fabsf(edit->yaw) <= LARGEST_YAW) || !(edit->radius_m <= LOUDEST_M) ||
        !isfinite(edit->lasts_s))
        return problem_set(problem, "a number is out of range");
    switch (edit->kind) {
    case EDIT_SPAWN:
        return spawn(sim, edit, made, problem);
    case EDIT_REMOVE:
        return remove_npc(sim, edit, problem);
    case EDIT_KEY:
        return set_key(sim, edit, problem);
    case EDIT_DOOR:
        return set_door(sim, edit, problem);
    case EDIT_OBSTACLE:
        return edit_drop_obstacle(sim, &(Volume){edit->at, {0.0f, edit->height_m, 0.0f}, .radius_m = edit->radius_m},
                                  edit->lasts_s, NULL, problem);
    case EDIT_NOISE:
        happenings_add(&sim->world->happenings,
                       (Happening){HAPPENED_NOISE, .position = edit->at, .amount = edit->radius_m});
        return true;
    default:
        return problem_set(problem, "this npcd does not know that kind of edit");
    }
}

#include "server/store/state_check.h"

#include "server/sim/game_link.h"
#include "world/change/outside.h"

/* Nearer than NAV_ANY_REACH to any level, so that ground is always found. */
#define FARTHEST_M 9e6f
#define LARGEST_STORED_YAW 1e7f
#define LONGEST_TIMEOUT_S 86400.0f

/* Beyond this a tick would not be exact as a double. */
#define LAST_TICK ((Tick)1 << 52)

/* Each check below gives the name of a column that has an impossible value, or NULL. */

static bool is_within(float value, float least, float most)
{
    return value >= least && value <= most;
}

static bool is_in_reach(Vec3 point)
{
    return fabsf(point.x) <= FARTHEST_M && fabsf(point.y) <= FARTHEST_M && fabsf(point.z) <= FARTHEST_M;
}

static bool is_item_or_none(const World *world, uint16_t item)
{
    return item <= world->def.combat.item_count;
}

static bool are_keys_sound(const Schema *schema, Scope scope, const uint8_t *board)
{
    for (const Key *key = schema->keys; key < schema->keys + schema->count; key++) {
        if (key->scope != scope)
            continue;
        const Entry *entry = board_read(board, key);
        if (entry->type >= VALUE_TYPE_COUNT || (entry->type != VALUE_NONE && entry->type != key->initial.type) ||
            entry->length > key->room || value_room(entry_value(entry)) > key->room)
            return false;
    }
    return true;
}

static const char *check_fighter(const World *world, uint32_t slot)
{
    const Fighters *fighters = &world->combat.fighters;
    for (uint32_t i = 0; i < MAX_STACKS; i++) {
        if (!is_item_or_none(world, fighters->stacks[slot][i].item))
            return "fighters.stacks";
    }
    if (!is_item_or_none(world, fighters->wielded[slot]))
        return "fighters.wielded";
    return isfinite(fighters->wounds[slot]) ? NULL : "fighters.wounds";
}

static const char *check_entity(const Sim *sim, uint32_t slot)
{
    const World *world = sim->world;
    const Entities *entities = &world->entities;
    if (entities->generation[slot] == 0)
        return "entities.generation";
    if (entities->kind[slot] == ENTITY_NONE)
        return NULL;
    if (entities->kind[slot] >= ENTITY_KIND_COUNT)
        return "entities.kind";
    if (entities->archetype[slot] >= world->def.body_count)
        return "entities.archetype";
    if (entities->faction[slot] > world->def.factions.count)
        return "entities.faction";
    if (!entities->is_mirrored[slot] && !is_in_reach(entities->position[slot]))
        return "entities.position";
    if (!(fabsf(entities->yaw[slot]) <= LARGEST_STORED_YAW))
        return "entities.yaw";
    if (world->movers.link[slot] != 0 && !is_in_reach(world->movers.link_to[slot]))
        return "movers.link_to";
    if (!is_within(world->movers.haste[slot], -1.0f, MOST_SPEED_FACTOR))
        return "movers.haste";
    if (!entities->is_mirrored[slot] && !is_in_reach(sim->ai->brains.home[slot]))
        return "brains.home";
    if (!are_keys_sound(&sim->ai->def.schema, SCOPE_AGENT, ai_memory(sim->ai, slot)))
        return "brains.memory";
    return check_fighter(world, slot);
}

/* Each is nobody, someone who has gone, or one of this kind. An id that has yet to be given out could be anyone's. */
static bool are_of_kind(const Entities *entities, const EntityId *ids, uint32_t count, EntityKind kind)
{
    for (const EntityId *id = ids; id < ids + count; id++) {
        if (entity_id_is_nobody(*id))
            continue;
        if (id->slot >= entities->table.rows || id->generation > entities->generation[id->slot])
            return false;
        if (entities_exists(entities, *id) && (entities->kind[id->slot] != kind || entities->is_mirrored[id->slot]))
            return false;
    }
    return true;
}

static const char *check_holders(const Sim *sim)
{
    const Entities *entities = &sim->world->entities;
    const Spawner *spawner = &sim->spawner;
    if (!are_of_kind(entities, spawner->seats.holder, spawner->seats.table.rows, ENTITY_NPC))
        return "seats.holder";
    if (!are_of_kind(entities, spawner->extras.holder, spawner->extras.table.rows, ENTITY_NPC))
        return "extras.holder";
    return are_of_kind(entities, sim->players.avatar, sim->players.table.rows, ENTITY_PLAYER) ? NULL : "players.avatar";
}

static const char *check_boards(const Ai *ai)
{
    for (uint32_t squad = 0; squad < ai->def.squads.count; squad++) {
        if (!are_keys_sound(&ai->def.schema, SCOPE_SQUAD, ai_squad_board(ai, squad)))
            return "squad_boards.board";
    }
    return are_keys_sound(&ai->def.schema, SCOPE_WORLD, ai->world.board) ? NULL : "world_board.board";
}

static const char *check_world(const World *world)
{
    const GroundItems *ground = &world->combat.ground;
    for (uint32_t row = 0; row < ground->table.rows; row++) {
        if (!is_item_or_none(world, ground->stack[row].item))
            return "ground_items.stack";
        if (!vec3_is_finite(ground->position[row]))
            return "ground_items.position";
    }
    if (!is_within(*world->combat.remote.terms.attack_timeout_s, 0.0f, LONGEST_TIMEOUT_S))
        return "remote_terms.attack_timeout_s";
    return world_tick(world) <= LAST_TICK ? NULL : "world.tick";
}

bool state_check(const Sim *sim, Problem *problem)
{
    const char *column = check_world(sim->world);
    for (uint32_t slot = 0; !column && slot < sim->world->entities.table.rows; slot++)
        column = check_entity(sim, slot);
    column = column ? column : check_holders(sim);
    column = column ? column : check_boards(sim->ai);
    return !column || problem_set(problem, "it is damaged: its state has an impossible value, in %s", column);
}

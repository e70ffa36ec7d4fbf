#include "server/sim/game_link.h"

#include "server/sim/orders.h"
#include "server/sim/rules.h"
#include "world/change/outside.h"

/* How long one who is mirrored keeps going with no word from the game. */
#define COASTS_FOR_S 0.5

static const Column SESSION_COLUMNS[] = {
    COLUMN(GameSession, is_connected, SCALAR_U8),    COLUMN(GameSession, gives_up_at, SCALAR_U64),
    COLUMN(GameSession, epoch, SCALAR_U64),          COLUMN(GameSession, applied, SCALAR_U64),
    COLUMN(GameSession, mirrored_count, SCALAR_U32),
};
static const TableSchema SESSION_SCHEMA = TABLE_SCHEMA(GameSession, "game_session", SESSION_COLUMNS);

static const Column MIRROR_COLUMNS[] = {COLUMN(Mirrors, heard_at, SCALAR_U64)};
static const TableSchema MIRRORS_SCHEMA = TABLE_SCHEMA(Mirrors, "mirrors", MIRROR_COLUMNS);

void game_link_create(Sim *sim)
{
    GameLink *link = sim->game_link = memory_alloc(1, sizeof *link);
    table_init(&link->session.table, &SESSION_SCHEMA, 1, 0);
    table_use_row(&link->session.table, 0);
    table_init(&link->mirrors.table, &MIRRORS_SCHEMA, 0, 0);
    aliases_init(&link->aliases);
    game_link_restore(sim);
}

void game_link_destroy(Sim *sim)
{
    GameLink *link = sim->game_link;
    table_release(&link->session.table);
    table_release(&link->mirrors.table);
    aliases_release(&link->aliases);
    free(link);
}

void game_link_list_tables(Sim *sim, TableSet *tables)
{
    GameLink *link = sim->game_link;
    table_set_add(tables, &link->session.table);
    table_set_add(tables, &link->mirrors.table);
    aliases_list_tables(&link->aliases, tables);
}

void game_link_restore(Sim *sim)
{
    table_grow(&sim->game_link->mirrors.table, sim->world->def.capacity);
    aliases_restore(&sim->game_link->aliases, sim->world);
}

void game_link_apply(Sim *sim, const LinkInput *input)
{
    if (input->kind == LINK_MESSAGE) {
        orders_apply(sim, input);
        return;
    }
    if (input->kind == LINK_COMBAT_TAKEN_BACK) {
        remote_set_combat(sim->world, false, USUAL_ATTACK_TIMEOUT_S);
        return;
    }

    World *world = sim->world;
    GameSession *session = &sim->game_link->session;
    *session->is_connected = input->kind == LINK_GAME_CAME;
    *session->gives_up_at = world_tick(world) + world_ticks_in(world, (double)sim->content->settings.reconnect_grace_s);
    *world->combat.remote.terms.is_expected = true;
    *world->combat.remote.terms.serial = input->serial;
    if (input->kind == LINK_GAME_CAME && input->epoch != *session->epoch) {
        *session->epoch = input->epoch;
        *session->applied = 0;
    }
}

/* What it spawned stays, and so does combat, since nobody else has the right to settle a fight. */
static void give_up(Sim *sim)
{
    World *world = sim->world;
    *world->combat.remote.terms.is_expected = false;
    for (uint32_t slot = 0; slot < world->entities.table.rows; slot++) {
        remote_answer(world, remote_pending(&world->combat.remote, slot), false);
        if (!world->entities.is_mirrored[slot])
            continue;
        EntityId id = entities_id(&world->entities, slot);
        rules_note_leave(sim, id);
        ai_despawn(sim->ai, world, id);
    }
    ai_finish_halting(sim->ai, world);
    *sim->game_link->session.mirrored_count = 0;
}

static void coast(World *world, uint32_t slot, Tick silent_ticks)
{
    const Entities *entities = &world->entities;
    MirroredPose pose = {entities->position[slot], .yaw = entities->yaw[slot], .gait = world->poses.gait[slot]};
    if (silent_ticks <= world_ticks_in(world, COASTS_FOR_S)) {
        pose.velocity = entities->velocity[slot];
        pose.position = vec3_add(pose.position, vec3_at_height(vec2_scale(pose.velocity, world->tick_s), 0.0f));
    }
    outside_mirror(world, slot, &pose);
}

uint32_t game_link_count_mirrored(Sim *sim)
{
    GameLink *link = sim->game_link;
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < link->mirrors.table.rows; slot++)
        count += sim->world->entities.is_mirrored[slot];
    return *link->session.mirrored_count = count;
}

void game_link_step(Sim *sim)
{
    World *world = sim->world;
    const GameLink *link = sim->game_link;
    Tick now = world_tick(world);
    if (!remote_is_expected(world))
        return;
    if (!*link->session.is_connected && now >= *link->session.gives_up_at) {
        give_up(sim);
        return;
    }

    game_link_count_mirrored(sim);
    const Entities *entities = &world->entities;
    for (uint32_t slot = 0; slot < link->mirrors.table.rows; slot++) {
        if (entities->is_mirrored[slot] && !entities->is_dead[slot] && link->mirrors.heard_at[slot] < now &&
            vec2_length_sq(entities->velocity[slot]) > 0.0f)
            coast(world, slot, now - link->mirrors.heard_at[slot]);
    }
}

/* A restart can also lower max_mirrored. */
void game_link_dismiss(Sim *sim, const Content *next, const Pairing *pairing)
{
    const Entities *entities = &sim->world->entities;
    uint32_t kept = 0;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        if (!entities->is_mirrored[slot])
            continue;
        uint16_t archetype = pairing->archetypes[entities->archetype[slot]];
        if (archetype != NAME_UNKNOWN && game_link_can_mirror(next, archetype) && kept < next->settings.max_mirrored)
            kept++;
        else
            ai_despawn(sim->ai, sim->world, entities_id(entities, slot));
    }
}

static void transplant_entity(Sim *sim, const Sim *old, EntityId id)
{
    const World *before = old->world;
    uint64_t game_id = alias_of(&old->game_link->aliases.entities, id);
    uint8_t faction = before->entities.faction[id.slot];
    if (game_id != 0)
        aliases_name_entity(&sim->game_link->aliases, id, game_id);
    if (faction != 0)
        outside_set_faction(sim->world, id.slot, before->def.factions.items[faction - 1].name);
    outside_set_speed(sim->world, id.slot, 1.0f + before->movers.haste[id.slot]);
}

void game_link_transplant(Sim *sim, const Sim *old)
{
    const Entities *entities = &sim->world->entities;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        if (entities->kind[slot] != ENTITY_NONE)
            transplant_entity(sim, old, entities_id(entities, slot));
    }

    const RemoteTerms *terms = &old->world->combat.remote.terms;
    remote_set_combat(sim->world, *terms->has_combat, *terms->attack_timeout_s);
    *sim->game_link->session.epoch = *old->game_link->session.epoch;
    *sim->game_link->session.applied = *old->game_link->session.applied;
}

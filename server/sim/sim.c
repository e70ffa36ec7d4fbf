#include "server/sim/sim.h"

#include "ai/reload.h"
#include "server/sim/avatars.h"
#include "server/sim/edits.h"
#include "server/sim/game_link.h"
#include "server/sim/rules.h"
#include "server/sim/talks.h"
#include "world/change/redefine.h"
#include "world/combat/deeds.h"
#include "world/crowd/planner.h"

_Static_assert(UNPAIRED == SQUAD_GONE, "the brains are given the pairing's own list of squads");

static const Column PLAYER_COLUMNS[] = {COLUMN(Players, avatar, SCALAR_U32), COLUMN(Players, spawn, SCALAR_U32)};
static const TableSchema PLAYERS_SCHEMA = TABLE_SCHEMA(Players, "players", PLAYER_COLUMNS);

static void publish(Sim *sim, Executor *executor)
{
    published_update(&sim->published, sim->world, sim->ai, sim->players.avatar, sim->players.table.rows, executor);
}

bool sim_check(const Content *content, const Level *level, Diagnostics *diagnostics)
{
    if (!kernel_is_available(content->settings.kernel))
        return diagnostics_error(diagnostics, (Location){.file = "npcd"},
                                 "this processor has no AVX2; set kernel to auto");
    return placement_check(content, level, diagnostics);
}

/* Recordings hold spot checks, so a change to this makes the large ones diverge. */
enum { SPOT_CHECK_BYTES = 8 << 20 };

static WorldDef define_world(const Content *content, const Level *level, SimRoom room)
{
    const Settings *settings = &content->settings;
    return (WorldDef){
        .level = level,
        .bodies = content->bodies.items,
        .body_count = content->bodies.count,
        .factions = content->factions,
        .view_distance_m = settings->view_distance_m,
        .view_cone_degrees = settings->view_cone_degrees,
        .capacity = max_u32(content->npc_count + settings->max_players + settings->max_spawned + settings->max_mirrored,
                            room.capacity),
        .tick_rate = settings->tick_rate,
        .seed = settings->seed,
        .path_budget = settings->path_budget,
        .kernel = settings->kernel,
        .path_weight = settings->path_weight,
        .max_obstacles = max_u32(content->drops_obstacles ? settings->max_obstacles : 0, room.max_obstacles),
        .tile_budget = settings->tile_budget,
        .darkness = 1.0f - settings->ambient_light,
        .combat = content->combat,
        .day_length_s = settings->day_length_s,
        .start_hour = settings->start_hour,
    };
}

static void list_tables(Sim *sim)
{
    sim->tables = (TableSet){0};
    world_list_tables(sim->world, &sim->tables);
    ai_list_tables(sim->ai, &sim->tables);
    table_set_add(&sim->tables, &sim->players.table);
    spawner_list_tables(&sim->spawner, &sim->tables);
    talks_list_tables(sim, &sim->tables);
    game_link_list_tables(sim, &sim->tables);
}

Sim *sim_create_empty(const Content *content, const Level *level, SimRoom room)
{
    WorldDef def = define_world(content, level, room);
    Sim *sim = memory_alloc(1, sizeof *sim);
    sim->content = content;
    sim->world = world_create(&def);
    sim->ai = ai_create(&content->ai, &def);
    table_init(&sim->players.table, &PLAYERS_SCHEMA, content->settings.max_players, 0);
    spawner_init(&sim->spawner, content, sim->world, sim->ai);
    talks_create(sim);
    rules_attach(sim);
    game_link_create(sim);
    list_tables(sim);
    return sim;
}

Sim *sim_create(const Content *content, const Level *level, Diagnostics *diagnostics)
{
    if (!sim_check(content, level, diagnostics))
        return NULL;
    Sim *sim = sim_create_empty(content, level, (SimRoom){0});
    sim_populate(sim);
    return sim;
}

void sim_populate(Sim *sim)
{
    spawner_populate(&sim->spawner);
    world_sort_into_grid(sim->world, NULL);
    sim_publish_afresh(sim);
}

void sim_destroy(Sim *sim)
{
    if (!sim)
        return;
    published_release(&sim->published);
    talks_destroy(sim);
    game_link_destroy(sim);
    spawner_release(&sim->spawner);
    table_release(&sim->players.table);
    ai_destroy(sim->ai);
    world_destroy(sim->world);
    free(sim);
}

static void give_avatar(Sim *sim, uint32_t player, bool is_respawn)
{
    /* A reload may have taken away the spawn that they asked for. */
    uint32_t spawn = sim->players.spawn[player];
    EntityId avatar = spawner_add_player(&sim->spawner, player, spawn <= sim->content->player_spawns.count ? spawn : 0);
    sim->players.avatar[player] = avatar;

    /* An avatar stands its ground from the start, before its player has sent anything. */
    world_apply(sim->world,
                &(Command){.kind = COMMAND_STEER, .actor = avatar, .steer.yaw = sim->world->entities.yaw[avatar.slot]});
    rules_note_join(sim, avatar, is_respawn);
}

/* For players whose bodies have gone in this tick, so that none is ever published without an avatar. */
static void respawn_players(Sim *sim)
{
    for (uint32_t player = 0; player < sim->players.table.rows; player++) {
        EntityId avatar = sim->players.avatar[player];
        if (!entity_id_is_nobody(avatar) && !entities_exists(&sim->world->entities, avatar))
            give_avatar(sim, player, true);
    }
}

static void steer(Sim *sim, const Input *input)
{
    if ((uint32_t)input->gait >= GAIT_COUNT || !isfinite(vec2_length_sq(input->direction)) ||
        !(fabsf(input->yaw) <= LARGEST_YAW)) {
        sim->world->combat.refusals[REFUSED_MALFORMED]++;
        return;
    }
    world_apply(sim->world, &(Command){.kind = COMMAND_STEER,
                                       .actor = sim->players.avatar[input->player],
                                       .gait = input->gait,
                                       .steer = {input->direction, input->yaw}});
}

Refusal sim_try_deed(Sim *sim, uint32_t player, const Deed *deed)
{
    World *world = sim->world;
    assert(player < sim->players.table.capacity);
    DeedRequest request = {sim->players.avatar[player], *deed};
    request.is_target_off_guard = deed->kind == DEED_TAKEDOWN && entities_is_alive(&world->entities, deed->target) &&
                                  world->entities.kind[deed->target.slot] == ENTITY_NPC &&
                                  ai_is_off_guard(sim->ai, world, deed->target);
    Refusal refusal = deeds_begin(world, &request);
    if (refusal != REFUSED_NOT) {
        world->combat.refusals[refusal]++;
        published_refuse(&sim->published, player, deed->kind, refusal);
    }
    return refusal;
}

static void apply_player_input(Sim *sim, const Input *input)
{
    table_use_row(&sim->players.table, input->player);
    EntityId *avatar = &sim->players.avatar[input->player];
    switch (input->kind) {
    case INPUT_JOIN:
        rules_note_leave(sim, *avatar);
        world_despawn(sim->world, *avatar);
        sim->players.spawn[input->player] = input->spawn;
        give_avatar(sim, input->player, false);
        break;
    case INPUT_LEAVE:
        rules_note_leave(sim, *avatar);
        world_despawn(sim->world, *avatar);
        *avatar = NOBODY;
        break;
    case INPUT_STEER:
        steer(sim, input);
        break;
    case INPUT_DEED:
        sim_try_deed(sim, input->player, &input->deed);
        break;
    case INPUT_COMMAND:
        rules_take_command(sim, input->player, input->command);
        break;
    default:
        assert(false && "only the inputs of players come here");
    }
}

void sim_apply(Sim *sim, const Input *input)
{
    const Entities *entities = &sim->world->entities;
    if (input->kind == INPUT_EDIT) {
        EditOutcome outcome = {0};
        outcome.is_made = edit_make(sim, input->edit, &outcome.spawned, &outcome.problem);
        if (input->outcome)
            *input->outcome = outcome;
    } else if (input->kind == INPUT_TALK || input->kind == INPUT_REPLY) {
        talks_apply(sim, input);
    } else if (input->kind == INPUT_LOAD) {
        *sim->world->globals.load = (uint8_t)min_u32(input->load, LOAD_STEP_COUNT - 1);
    } else if (input->kind == INPUT_LINK) {
        game_link_apply(sim, input->link);
    } else if (input->kind != INPUT_REMOVE) {
        apply_player_input(sim, input);
    } else if (entities_exists(entities, input->entity) && entities->kind[input->entity.slot] == ENTITY_NPC) {
        ai_despawn(sim->ai, sim->world, input->entity);
        ai_finish_halting(sim->ai, sim->world);
    }
    rules_settle(sim);
}

void sim_step(Sim *sim, Inputs inputs, Executor *executor)
{
    phase_begin(&sim->world->phases, TICK_INPUTS);
    for (uint32_t i = 0; i < inputs.count; i++)
        sim_apply(sim, &inputs.items[i]);
    for (uint32_t player = 0; player < sim->players.table.rows; player++)
        avatar_step(sim->world, sim->players.avatar[player]);
    game_link_step(sim);
    talks_step(sim);
    rules_begin_tick(sim);
    spawner_step(&sim->spawner);
    world_begin_tick(sim->world, executor);
    ai_review_detail(sim->ai, sim->world, executor);
    ai_think(sim->ai, sim->world, executor);
    for (uint32_t player = 0; player < sim->players.table.rows; player++)
        ai_mark_unwary(sim->ai, sim->world, sim->players.avatar[player]);
    phase_begin(&sim->world->phases, TICK_PATHS);
    world_plan_paths(sim->world, executor);
    phase_begin(&sim->world->phases, TICK_MOVEMENT);
    world_move(sim->world, executor);
    phase_begin(&sim->world->phases, TICK_COMMANDS);
    ai_apply_commands(sim->ai, sim->world);
    phase_begin(&sim->world->phases, TICK_COMBAT);
    world_resolve(sim->world);
    rules_settle(sim);
    ai_perceive(sim->ai, sim->world, sim->happenings_taken_in, executor);
    phase_begin(&sim->world->phases, TICK_PUBLISHING);
    respawn_players(sim);
    rules_finish_tick(sim);
    world_finish_tick(sim->world);
    publish(sim, executor);
    happenings_clear(&sim->world->happenings);
    sim->happenings_taken_in = 0;
}

/* Under the old content, which alone knows what they hold. Returns how many there were. */
static uint32_t halt_changed_brains(Sim *sim, const Content *next, const Level *next_level, const Pairing *pairing)
{
    const Content *content = sim->content;
    const Entities *entities = &sim->world->entities;
    bool keeps_routes = places_keep_routes(&sim->world->def.level->places, &next_level->places);
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        if (entities->kind[slot] != ENTITY_NPC)
            continue;
        uint16_t before = entities->archetype[slot];
        uint16_t after = pairing->archetypes[before];
        assert(after != NAME_UNKNOWN && "an NPC whose archetype is gone has lost its seat");
        if (brain_runs_on(&content->brains.items[before], &next->brains.items[after]) &&
            body_keeps_moves(&content->bodies.items[before], &next->bodies.items[after]) &&
            (keeps_routes || !ai_is_on_a_route(sim->ai, sim->world, slot)))
            continue;
        ai_halt(sim->ai, sim->world, entities_id(entities, slot));
        count++;
    }
    return count;
}

SwapCounts sim_reload(Sim *sim, const Content *content, const Level *level, const Pairing *pairing)
{
    World *world = sim->world;
    uint32_t population = world_population(world, ENTITY_NPC);
    spawner_dismiss(&sim->spawner, content, pairing);
    game_link_dismiss(sim, content, pairing);
    SwapCounts counts = {.restarted = halt_changed_brains(sim, content, level, pairing)};
    counts.removed = population - world_population(world, ENTITY_NPC);
    counts.kept = population - counts.removed - counts.restarted;

    /* The old rules hear what the halts raised, and may spawn an archetype that the new content lacks. */
    if (sim->ai->scripting) {
        rules_finish_reload(sim);
        spawner_dismiss(&sim->spawner, content, pairing);
    }
    ai_finish_halting(sim->ai, world);
    uint32_t remaining = world_population(world, ENTITY_NPC);

    /* Those who remain keep their slots, and dropped obstacles their rows, so neither kind of room is given up. */
    WorldDef def = define_world(content, level, (SimRoom){world->def.capacity, world->def.max_obstacles});

    ai_wake_for_new_rates(sim->ai, world, def.bodies, pairing->archetypes);
    Ai *ai = ai_create(&content->ai, &def);
    ai_carry_over(ai, sim->ai, world, &(Renumbering){pairing->archetypes, pairing->squads});
    claims_carry_over(&ai->claims, &sim->ai->claims, world, ai->brains.wake_tick);
    ai_destroy(sim->ai);
    sim->ai = ai;
    world_redefine(world, &def, pairing->archetypes);
    spawner_reload(&sim->spawner, content, ai, pairing);
    counts.added = world_population(world, ENTITY_NPC) - remaining;

    sim->content = content;
    talks_reload(sim);
    rules_attach(sim);
    game_link_restore(sim);
    list_tables(sim);
    published_reload(&sim->published, content, world);
    return counts;
}

void sim_make_room_for_obstacles(Sim *sim)
{
    World *world = sim->world;
    if (world->def.max_obstacles >= sim->content->settings.max_obstacles)
        return;
    world->def.max_obstacles = sim->content->settings.max_obstacles;
    obstacles_make_room(world);
    planner_make_room(world);
    planner_restore(world);
    game_link_restore(sim);
    list_tables(sim);
    published_reload(&sim->published, sim->content, world);
}

void sim_seat_players(Sim *sim, uint32_t max_players)
{
    Table *table = &sim->players.table;
    while (table->rows > max_players) {
        sim_apply(sim, &(Input){INPUT_LEAVE, table->rows - 1});
        table_clear_row(table, table->rows - 1);
        table->rows--;
    }
    table_grow(table, max_u32(table->capacity, max_players));
}

uint64_t sim_hash(const Sim *sim)
{
    return table_set_hash(&sim->tables);
}

uint64_t sim_spot_check(const Sim *sim)
{
    return table_set_sample(&sim->tables, SPOT_CHECK_BYTES, world_tick(sim->world) / sim->world->def.tick_rate);
}

void sim_restore(Sim *sim)
{
    sim->spawner.extras_held = 0;
    ai_restore(sim->ai);
    world_restore(sim->world);
    game_link_restore(sim);
    sim_publish_afresh(sim);
}

void sim_publish_afresh(Sim *sim)
{
    published_release(&sim->published);
    published_init(&sim->published, sim->content, sim->world);
    publish(sim, NULL);
}

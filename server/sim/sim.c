#include "server/sim/sim.h"

static const Column PLAYER_COLUMNS[] = {COLUMN(Players, avatar, SCALAR_U32)};
static const TableSchema PLAYERS_SCHEMA = TABLE_SCHEMA(Players, "players", PLAYER_COLUMNS);

static void publish(Sim *sim, Executor *executor)
{
    published_update(&sim->published, sim->world, sim->ai, sim->players.avatar, sim->players.table.capacity, executor);
}

Sim *sim_create(const Content *content, const Level *level, Diagnostics *diagnostics)
{
    const Settings *settings = &content->settings;
    if (!kernel_is_available(settings->kernel)) {
        diagnostics_error(diagnostics, (Location){.file = "npcd"}, "this processor has no AVX2; set kernel to auto");
        return NULL;
    }
    if (!placement_check(content, level, diagnostics))
        return NULL;

    WorldDef def = {
        .level = level,
        .bodies = content->bodies.items,
        .body_count = content->bodies.count,
        .capacity = content->npc_count + settings->max_players,
        .tick_rate = settings->tick_rate,
        .seed = settings->seed,
        .path_budget = settings->path_budget,
        .kernel = settings->kernel,
        .path_weight = settings->path_weight,
        .max_obstacles = content->drops_obstacles ? settings->max_obstacles : 0,
        .tile_budget = settings->tile_budget,
    };
    Sim *sim = memory_alloc(1, sizeof *sim);
    sim->content = content;
    sim->world = world_create(&def);
    sim->ai = ai_create(&content->ai, &def);
    table_init(&sim->players.table, &PLAYERS_SCHEMA, settings->max_players, 0);
    world_list_tables(sim->world, &sim->tables);
    ai_list_tables(sim->ai, &sim->tables);
    table_set_add(&sim->tables, &sim->players.table);

    spawner_init(&sim->spawner, content, sim->world, sim->ai);
    spawner_list_tables(&sim->spawner, &sim->tables);
    spawner_populate(&sim->spawner);
    published_init(&sim->published, content, sim->world);
    publish(sim, NULL);
    return sim;
}

void sim_destroy(Sim *sim)
{
    if (!sim)
        return;
    published_release(&sim->published);
    spawner_release(&sim->spawner);
    table_release(&sim->players.table);
    ai_destroy(sim->ai);
    world_destroy(sim->world);
    free(sim);
}

static void apply_player_input(Sim *sim, const Input *input)
{
    table_use_row(&sim->players.table, input->player);
    EntityId *avatar = &sim->players.avatar[input->player];
    Command steer = {
        .kind = COMMAND_STEER, .actor = *avatar, .gait = input->gait, .steer = {input->direction, input->yaw}};

    switch (input->kind) {
    case INPUT_JOIN:
        world_despawn(sim->world, *avatar);
        *avatar = spawner_add_player(&sim->spawner, input->player, input->spawn);

        /* An avatar stands its ground from the start, before its player has sent anything. */
        steer = (Command){.kind = COMMAND_STEER, .actor = *avatar, .steer.yaw = sim->world->entities.yaw[avatar->slot]};
        world_apply(sim->world, &steer);
        break;
    case INPUT_LEAVE:
        world_despawn(sim->world, *avatar);
        *avatar = NOBODY;
        break;
    case INPUT_STEER:
        world_apply(sim->world, &steer);
        break;
    default:
        assert(!"only the inputs of players come here");
    }
}

void sim_apply(Sim *sim, const Input *input)
{
    const Entities *entities = &sim->world->entities;
    if (input->kind != INPUT_REMOVE)
        apply_player_input(sim, input);
    else if (entities_exists(entities, input->entity) && entities->kind[input->entity.slot] == ENTITY_NPC)
        ai_despawn(sim->ai, sim->world, input->entity);
}

void sim_step(Sim *sim, Inputs inputs, Executor *executor)
{
    for (uint32_t i = 0; i < inputs.count; i++)
        sim_apply(sim, &inputs.items[i]);
    spawner_step(&sim->spawner);
    world_begin_tick(sim->world, executor);
    ai_think(sim->ai, sim->world, executor);
    world_plan_paths(sim->world, executor);
    world_move(sim->world, executor);
    ai_apply_commands(sim->ai, sim->world);
    world_finish_tick(sim->world);
    publish(sim, executor);
}

uint64_t sim_hash(const Sim *sim)
{
    return table_set_hash(&sim->tables);
}

void sim_restore(Sim *sim)
{
    world_restore(sim->world);
    published_release(&sim->published);
    published_init(&sim->published, sim->content, sim->world);
    publish(sim, NULL);
}

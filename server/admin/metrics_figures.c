/* Reads what the metrics give, from the process, the world and the server. */
#include "ai/outbox.h"
#include "server/admin/metrics.h"
#include "server/sim/game_link.h"
#include "server/sim/talks.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Of progress along a route, which come every 2 s. A crowd at a door can miss one or two. */
enum { CHECKS_TO_SEEM_STUCK = 3 };

/* Numbered as in proc(5). */
enum { STAT_AFTER_NAME = 3, STAT_START_TIME = 22, STAT_VIRTUAL_BYTES, STAT_RESIDENT_PAGES };

static uint64_t clock_ns(clockid_t clock)
{
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * NS_PER_S + (uint64_t)now.tv_nsec;
}

static bool read_stat(uint64_t fields[STAT_RESIDENT_PAGES + 1])
{
    char line[1024];
    FILE *file = fopen("/proc/self/stat", "re");
    if (!file)
        return false;
    line[fread(line, 1, sizeof line - 1, file)] = '\0';
    fclose(file);

    /* The program's name comes in brackets, and may have any character in it. */
    const char *cursor = strrchr(line, ')');
    for (int number = STAT_AFTER_NAME; cursor && number <= STAT_RESIDENT_PAGES; number++) {
        cursor = strchr(cursor + 1, ' ');
        fields[number] = cursor ? strtoull(cursor, NULL, 10) : 0;
    }
    return cursor != NULL;
}

static void read_process(Figures *figures, Admin *admin)
{
    figures->cpu_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    uint64_t stat[STAT_RESIDENT_PAGES + 1];
    if (!read_stat(stat))
        return;

    /* Only once, since a change in it means a restart, and the two clocks drift apart. */
    if (admin->process_start_date == 0) {
        uint64_t since_boot_ns = stat[STAT_START_TIME] * (NS_PER_S / (uint64_t)sysconf(_SC_CLK_TCK));
        admin->process_start_date = (clock_ns(CLOCK_REALTIME) - clock_ns(CLOCK_BOOTTIME) + since_boot_ns) / NS_PER_S;
    }
    figures->has[NEEDS_PROC] = true;
    figures->start_date = admin->process_start_date;
    figures->virtual_bytes = stat[STAT_VIRTUAL_BYTES];
    figures->resident_bytes = stat[STAT_RESIDENT_PAGES] * (uint64_t)sysconf(_SC_PAGESIZE);
}

/* Levels of detail are mixed at random among the slots, so a branch for each NPC would often be mispredicted. */
static void count_npcs(Figures *figures, const World *world)
{
    const Entities *entities = &world->entities;
    const Movers *movers = &world->movers;
    uint32_t all = 0, full = 0, reduced = 0, stuck = 0;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        uint32_t is_npc = entities->kind[slot] == ENTITY_NPC;
        all += is_npc;
        full += is_npc & (entities->detail[slot] == DETAIL_FULL);
        reduced += is_npc & (entities->detail[slot] == DETAIL_REDUCED);
        stuck += is_npc & (movers->status[slot] == MOVE_RUNNING) &
                 (movers->checks_without_progress[slot] >= CHECKS_TO_SEEM_STUCK);
    }
    figures->npcs[DETAIL_FULL] = full;
    figures->npcs[DETAIL_REDUCED] = reduced;
    figures->npcs[DETAIL_FAR] = all - full - reduced;
    figures->stuck_npcs = stuck;
}

static void read_world(Figures *figures, const Admin *admin)
{
    const World *world = admin->sim->world;
    figures->has[NEEDS_WORLD] = true;
    figures->tick_period_ns = NS_PER_S / world->def.tick_rate;
    figures->is_paused = admin->control.is_paused;
    figures->paths_waiting = planner_stats(world->planner).waiting;
    count_npcs(figures, world);
}

static void read_ticks(Figures *figures, const Server *server)
{
    const Stopwatch *stopwatch = &server->admin.stopwatch;
    memcpy(figures->phase_ns, stopwatch->phase_ns, sizeof stopwatch->phase_ns);
    figures->phase_ns[METRIC_PHASE_NETWORK] = stopwatch->network_ns;
    figures->phase_ns[METRIC_PHASE_KEEPING] = stopwatch->keeping_ns;
    figures->tick_times = server->pacer.times;
    figures->late_ticks = server->pacer.late_ticks;
    figures->skipped_ticks = server->pacer.skipped_ticks;
    figures->overload_step = server->overload.step;
    memcpy(figures->overloads, server->overload.times_taken, sizeof figures->overloads);
}

static void read_simulation(Figures *figures, const Sim *sim)
{
    const World *world = sim->world;
    PlannerStats paths = planner_stats(world->planner);
    figures->path_searches = paths.searches;
    figures->path_wait_us = (uint64_t)((double)paths.total_wait_ticks * 1e6 / world->def.tick_rate);
    figures->stuck_moves = world->stuck_moves;
    figures->ai = ai_stats(sim->ai);
    figures->brain_errors = figures->ai.errors - figures->ai.script_errors;
    figures->senses = sim->ai->sense_stats;
    memcpy(figures->deeds_refused, world->combat.refusals, sizeof figures->deeds_refused);
    memcpy(figures->talks, sim->talks->outcomes, sizeof figures->talks);
}

static void read_players(Figures *figures, const Server *server)
{
    double round_trips_ms = 0.0;
    for (uint32_t number = 0; number < figures->max_players; number++) {
        PlayerReport player;
        if (!net_report_player(server->net, number, &player))
            continue;
        figures->players[player.is_connected ? METRIC_PLAYERS_CONNECTED : METRIC_PLAYERS_AWAY]++;
        round_trips_ms += player.is_connected ? (double)player.round_trip_ms : 0.0;
    }
    uint64_t connected = figures->players[METRIC_PLAYERS_CONNECTED];
    figures->round_trip_ns = connected > 0 ? (uint64_t)(round_trips_ms * 1e6) / connected : 0;
    figures->players[METRIC_PLAYERS_MIRRORED] = *server->sim->game_link->session.mirrored_count;
}

static void read_network(Figures *figures, const Server *server)
{
    figures->net = net_stats(server->net);
    for (NpcdCloseCode reason = 0; reason < NPCD_GOODBYE_REASONS; reason++)
        figures->dismissals[reason] = figures->net.goodbyes[reason] - figures->net.refusals_for[reason];
    figures->connections = udp_peer_count(server->udp);
    figures->traffic = udp_traffic(server->udp);
    figures->datagrams_dropped = udp_dropped_datagrams(server->udp);
    figures->strangers_dropped = udp_strangers_dropped(server->udp);

    figures->link = link_stats(link_port_server(server->link_port));
    figures->link_peers[0] = figures->link.has_game;
    figures->link_peers[1] = figures->link.controllers;
    figures->model = talk_desk_stats(server->talk_desk);
}

/* What is known from the start, and belongs to the loop's thread throughout. */
static void read_options(Figures *figures, const Server *server)
{
    const ServerDef *def = &server->def;
    figures->has[NEEDS_SERVER] = true;
    figures->has[NEEDS_CHECKPOINTS] = def->keeping.state_dir != NULL;
    figures->has[NEEDS_RECORDING] = def->keeping.record || def->match.dir;
    figures->has[NEEDS_LINK] = def->link.address != NULL;
    figures->has[NEEDS_MODEL] = def->model.url != NULL;
    figures->has[NEEDS_AGONES] = server->supervisors.agones != NULL;

    figures->stages[server->stage] = 1;
    figures->threads = executor_workers(server->executor);
    figures->save_interval_us = (uint64_t)llround((double)def->keeping.save_interval_s * 1e6);
    figures->log_lines_omitted = log_omitted_count();
    figures->agones_failures = server->supervisors.agones ? agones_failed_calls(server->supervisors.agones) : 0;
    figures->reloads[0] = server->reloads.applied;
    figures->reloads[1] = server->reloads.refused;
    figures->last_reload_was_applied = !server->reloads.last_was_refused;
}

static void read_server(Figures *figures, const Server *server)
{
    read_options(figures, server);
    if (server->stage == SERVER_LOADING)
        return;
    figures->has[NEEDS_LOADED_SERVER] = true;
    figures->max_players = server->edition->content->settings.max_players;

    /* A warm world and its game port are replaced when the match begins, so nothing of theirs may be counted. */
    if (server->stage == SERVER_WAITING)
        return;
    read_ticks(figures, server);
    read_simulation(figures, server->sim);
    read_players(figures, server);
    read_network(figures, server);
    figures->keeper = keeper_stats(server->keeper);
    figures->has_recording_failed = figures->keeper.has_recording_failed;
}

void figures_read(Figures *figures, Admin *admin)
{
    *figures = (Figures){.has[NEEDS_NOTHING] = true, .one = 1};
    read_process(figures, admin);
    if (admin->sim)
        read_world(figures, admin);
    if (admin->server)
        read_server(figures, admin->server);
}

/* Two armies of 1,000 with squads, tokens, queries and influence, to the end. The baseline is the same NPCs standing.
 */
#include "server/host/files.h"
#include "server/store/level_file.h"
#include "tests/bench/bench.h"
#include "tests/support/scenes.h"
#include "world/combat/health.h"

#include <stdlib.h>

#define MOVED_M 0.5f

enum { TICK_RATE = 30, MOST_TICKS = 600 * TICK_RATE, ARMY = 1000 };

typedef struct {
    TickPhase phase;
    double since_s;
    double seconds[TICK_PHASE_COUNT];
} Stopwatch;

static void begin_phase(void *context, TickPhase phase)
{
    Stopwatch *watch = context;
    double now_s = bench_seconds();
    watch->seconds[watch->phase] += now_s - watch->since_s;
    watch->phase = phase;
    watch->since_s = now_s;
}

/* Where each NPC was when it last got anywhere, or was not trying to. */
typedef struct {
    Vec3 place;
    Tick since;
    uint8_t status;
} Progress;

typedef struct {
    uint32_t alive[2];
    uint64_t moves_stuck;
    Tick longest_standstill;
} Census;

static void take_census(const World *world, Progress *progress, Census *census)
{
    census->alive[0] = 0;
    census->alive[1] = 0;
    for (uint32_t slot = 0; slot < world->entities.table.rows; slot++) {
        if (world->entities.kind[slot] != ENTITY_NPC || health_of(world, slot) <= 0.0f)
            continue;
        census->alive[slot >= ARMY]++;
        Progress *own = &progress[slot];
        uint8_t status = world->movers.status[slot];
        census->moves_stuck += status == MOVE_STUCK && own->status != MOVE_STUCK;
        own->status = status;
        if (status != MOVE_RUNNING || vec3_distance(own->place, world->entities.position[slot]) > MOVED_M)
            *own = (Progress){world->entities.position[slot], world_tick(world), status};
        else if (world_tick(world) - own->since > census->longest_standstill)
            census->longest_standstill = world_tick(world) - own->since;
    }
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static json_t *describe_phases(const Stopwatch *watch, uint32_t ticks)
{
    json_t *figures = json_object();
    double total_s = 0.0;
    for (TickPhase phase = 0; phase < TICK_PHASE_COUNT; phase++) {
        bench_set(figures, TICK_PHASE_NAMES[phase], watch->seconds[phase] * 1e3 / ticks);
        total_s += watch->seconds[phase];
    }
    bench_set(figures, "whole_tick", total_s * 1e3 / ticks);
    return figures;
}

/* Returns how long it took. */
static double step(Sim *sim, Stopwatch *watch)
{
    double began_s = bench_seconds();
    watch->since_s = began_s;
    sim->world->phases = (PhaseWatch){begin_phase, watch};
    sim_step(sim, (Inputs){0}, NULL);
    begin_phase(watch, TICK_INPUTS);
    return watch->since_s - began_s;
}

static void fight(Sim *sim, json_t *result)
{
    Progress *progress = memory_alloc(sim->world->def.capacity, sizeof *progress);
    double *ticks_s = memory_alloc(MOST_TICKS, sizeof *ticks_s);
    Stopwatch thick = {0}, thin = {0};
    Census census = {{ARMY, ARMY}};
    uint32_t ticks = 0, thick_ticks = 0;
    for (; ticks < MOST_TICKS && census.alive[0] > 0 && census.alive[1] > 0; ticks++) {
        bool is_thick = census.alive[0] + census.alive[1] > ARMY;
        ticks_s[ticks] = step(sim, is_thick ? &thick : &thin);
        thick_ticks += is_thick;
        take_census(sim->world, progress, &census);
    }

    qsort(ticks_s, ticks, sizeof *ticks_s, compare_doubles);
    json_object_set_new(result, "ms_until_half_are_dead", describe_phases(&thick, thick_ticks));
    bench_set(result, "tick_p99_ms", ticks_s[ticks * 99 / 100] * 1e3);
    bench_set(result, "seconds_until_half_are_dead", (double)thick_ticks / TICK_RATE);
    bench_set(result, "seconds_to_the_end", (double)ticks / TICK_RATE);
    bench_set(result, "losers_left", min_u32(census.alive[0], census.alive[1]));
    bench_set(result, "winners_left", max_u32(census.alive[0], census.alive[1]));
    bench_set(result, "moves_that_ended_stuck", (double)census.moves_stuck);
    bench_set(result, "longest_standstill_s", (double)census.longest_standstill / TICK_RATE);
    free(progress);
    free(ticks_s);
}

static json_t *stand(void)
{
    enum { TICKS = 300 };
    char *field = scene_field(140);
    Scene *scene = scene_create(field, "archetypes: {statue: }\nspawns: [{archetype: statue, count: 2000}]", NULL);
    Stopwatch watch = {0};
    for (int tick = 0; tick < TICKS; tick++)
        step(scene->sim, &watch);
    scene_destroy(scene);
    free(field);
    return describe_phases(&watch, TICKS);
}

json_t *bench_battle(void)
{
    Diagnostics diagnostics = {0};
    Level baked = {0};
    Edition *edition = edition_load(&(ContentRequest){BATTLE_WORLD}, &(Bundle){.source = file_read}, &diagnostics);
    bool is_loaded = edition->content &&
                     level_load(&edition->content->level, &edition->bundle, NULL, NULL, &baked, &diagnostics) &&
                     edition_bind(edition, &baked, &diagnostics);
    assert(is_loaded);
    Sim *sim = sim_create(edition->content, &edition->level, &diagnostics);

    json_t *result = json_object();
    fight(sim, result);
    json_object_set_new(result, "ms_standing", stand());
    sim_destroy(sim);
    edition_destroy(edition);
    level_release(&baked);
    diagnostics_release(&diagnostics);
    return result;
}

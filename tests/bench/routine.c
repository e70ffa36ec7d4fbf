/*
 * A day in a tower block, beside the same people standing about with no brains. They take turns, a second at a time.
 *
 * In each five floors, two are flats, one is a canteen and two are offices. The lowest also has a way out.
 * Those who live there work there; or, as commuters, ten floors away, so that they meet others on the one stair.
 */
#include "tests/bench/bench.h"
#include "tests/support/scenes.h"
#include "tests/support/tower.h"

#include <stdio.h>

enum { STOREYS = 100, FLOORS_IN_GROUP = 5, SPOTS_IN_ROW = 5, SPOTS_ON_FLOOR = 25, NPCS = 1000 };
enum { TICK_RATE = 60, DAY_S = 24 * 60, DAY_TICKS = DAY_S * TICK_RATE };

#define BESIDE_M 2.5f

static const char RULES[] = "settings: {tick_rate: 60, day_length: 24min, start_hour: 4, max_players: 1}\n"
                            "blackboard: {failures: integer, office: text}\n"
                            "schedules:\n"
                            "  worker:\n"
                            "    spread: '1:00'\n"
                            "    fallback: {Script: failures += 1}\n"
                            "    blocks:\n"
                            "      sleep: {from: 22, to: 6, do: {Stay: bed}}\n"
                            "      work: {from: 6, to: 18, do: {Stay: {office}}}\n"
                            "      out: {from: 18, to: 22, do: {Stay: town}}\n"
                            "    one_shots:\n"
                            "      lunch: {at: 11, do: {Stay: {venue: canteen, duration: 30s}}}\n"
                            "      coffee: {at: 15, chance: 0.5, do: {Stay: {venue: canteen, duration: 10s}}}\n";

static void write_markers(FILE *file)
{
    static const char *const USES[FLOORS_IN_GROUP] = {"bed", "bed", "table", "desk", "desk"};
    fputs("markers:\n", file);
    for (int floor = 0; floor < STOREYS; floor++) {
        double y = floor * (double)TOWER_STOREY_M;
        for (int spot = 0; spot < SPOTS_ON_FLOOR; spot++)
            fprintf(file, "  %s_%d_%d: [%d, %g, %d]\n", USES[floor % FLOORS_IN_GROUP], floor, spot,
                    2 + 6 * (spot % SPOTS_IN_ROW), y, 2 + 3 * (spot / SPOTS_IN_ROW));
        if (floor % FLOORS_IN_GROUP == 0)
            fprintf(file, "  exit_%d: [10, %g, 18]\n", floor, y);
    }
}

static void write_venues(FILE *file)
{
    fputs("venues:\n"
          "  bed: {at: bed_*, owned: true}\n"
          "  canteen: {at: table_*, capacity: 2}\n"
          "  town: {at: exit_*, offsite: true}\n",
          file);
    for (int floor = 0; floor < STOREYS; floor += FLOORS_IN_GROUP)
        fprintf(file, "  office_%d: {at: [desk_%d_*, desk_%d_*], owned: true}\n", floor / FLOORS_IN_GROUP, floor + 3,
                floor + 4);
}

/* Commuters swap offices with those who live two groups of floors away. */
static Scene *create(const char *brain, bool commutes)
{
    char *world = NULL;
    size_t bytes = 0;
    FILE *file = open_memstream(&world, &bytes);
    fprintf(file, "%sarchetypes:\n", RULES);
    for (int group = 0; group < STOREYS / FLOORS_IN_GROUP; group++)
        fprintf(file, "  worker_%d: {blackboard: {office: office_%d}, %s}\n", group, commutes ? group ^ 2 : group,
                brain);
    fputs("spawns:\n", file);
    for (int floor = 0; floor < STOREYS; floor++) {
        for (int spot = 0; floor % FLOORS_IN_GROUP < 2 && spot < SPOTS_ON_FLOOR; spot++)
            fprintf(file, "  - {archetype: worker_%d, at: bed_%d_%d, radius: 0}\n", floor / FLOORS_IN_GROUP, floor,
                    spot);
    }
    write_markers(file);
    write_venues(file);
    fclose(file);

    char *obj = tower_obj(STOREYS);
    Scene *scene = scene_create(obj, world, NULL);
    assert(world_population(scene->sim->world, ENTITY_NPC) == NPCS);
    free(obj);
    free(world);
    return scene;
}

typedef struct {
    uint32_t ticket[NPCS]; /* of the walk that is under way, or 0 */
    int floor[NPCS];       /* where it last arrived */
    uint32_t floor_changes[NPCS];
    uint32_t walks, arrivals, settled_beside, most_set_off;
    uint64_t walking_ticks;
} Tally;

static int floor_of(const World *world, uint32_t slot)
{
    return (int)lroundf(world->entities.position[slot].y / TOWER_STOREY_M);
}

/* A Stay ends its own walk when somebody keeps it off its spot. */
static bool has_settled_beside(const World *world, uint32_t slot)
{
    const Movers *movers = &world->movers;
    return movers->status[slot] == MOVE_CANCELLED && movers->checks_without_progress[slot] > 0 &&
           vec3_distance(world->entities.position[slot], movers->goal[slot]) <= BESIDE_M;
}

/* A walk that is cut short by the next block, or is still under way when the day ends, has not arrived. */
static void take_tally(Tally *tally, const World *world)
{
    uint32_t set_off = 0;
    for (uint32_t slot = 0; slot < NPCS; slot++) {
        uint32_t ticket = world->movers.ticket[slot];
        MoveStatus status = world->movers.status[slot];
        if (ticket == tally->ticket[slot] && (status == MOVE_ARRIVED || has_settled_beside(world, slot))) {
            tally->arrivals++;
            tally->settled_beside += status != MOVE_ARRIVED;
            tally->floor_changes[slot] += floor_of(world, slot) != tally->floor[slot];
            tally->floor[slot] = floor_of(world, slot);
        }
        set_off += status == MOVE_RUNNING && ticket != tally->ticket[slot];
        tally->walking_ticks += status == MOVE_RUNNING;
        tally->ticket[slot] = status == MOVE_RUNNING ? ticket : 0;
    }
    tally->walks += set_off;
    tally->most_set_off = max_u32(tally->most_set_off, set_off);
}

typedef struct {
    Scene *scene;
    Tally tally;
    double seconds, busiest_second;
} Contender;

static void run_a_second(Contender *contender)
{
    double seconds = 0.0;
    for (int tick = 0; tick < TICK_RATE; tick++) {
        double began = bench_seconds();
        scene_run(contender->scene, 1);
        seconds += bench_seconds() - began;
        take_tally(&contender->tally, contender->scene->sim->world);
    }
    contender->seconds += seconds;
    contender->busiest_second = fmax(contender->busiest_second, seconds);
}

static json_t *describe_cost(const Contender *contender)
{
    json_t *figures = json_object();
    bench_set(figures, "ms_per_tick", contender->seconds * 1000.0 / DAY_TICKS);
    bench_set(figures, "percent_of_a_tick", contender->seconds * 100.0 / DAY_S);
    bench_set(figures, "percent_in_busiest_second", contender->busiest_second * 100.0);
    bench_set(figures, "thoughts_per_npc", (double)ai_stats(contender->scene->sim->ai).thoughts / NPCS);
    bench_set(figures, "mean_walking", (double)contender->tally.walking_ticks / DAY_TICKS);
    return figures;
}

static void describe_day(const Contender *contender, json_t *result)
{
    const Tally *tally = &contender->tally;
    const Ai *ai = contender->scene->sim->ai;
    const Key *failures = schema_find(&ai->def.schema, "failures");
    uint32_t fewest_changes = UINT32_MAX;
    int64_t failure_count = 0;
    for (uint32_t slot = 0; slot < NPCS; slot++) {
        fewest_changes = min_u32(fewest_changes, tally->floor_changes[slot]);
        failure_count += entry_value(board_read(ai_memory(ai, slot), failures)).integer;
    }

    /* A failure may have been a walk too, and then counts against it twice. */
    bench_set(result, "walks", tally->walks);
    bench_set(result, "failed_tasks", (double)failure_count);
    bench_set(result, "percent_arrived", 100.0 * tally->arrivals / (double)(tally->walks + failure_count));
    bench_set(result, "settled_beside", tally->settled_beside);
    bench_set(result, "fewest_floor_changes", fewest_changes);
    bench_set(result, "most_set_off_in_a_tick", tally->most_set_off);
}

json_t *bench_routine(void)
{
    static const struct {
        const char *name, *brain;
        bool commutes;
    } KINDS[] = {{"local", "brain: worker"}, {"commuting", "brain: worker", true}, {"standing", ""}};

    Contender *contenders = memory_alloc(COUNT_OF(KINDS), sizeof(Contender));
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        contenders[i].scene = create(KINDS[i].brain, KINDS[i].commutes);
        for (uint32_t slot = 0; slot < NPCS; slot++)
            contenders[i].tally.floor[slot] = floor_of(contenders[i].scene->sim->world, slot);
    }
    for (int second = 0; second < DAY_S; second++) {
        for (size_t i = 0; i < COUNT_OF(KINDS); i++)
            run_a_second(&contenders[i]);
    }

    json_t *result = json_object();
    for (size_t i = 0; i < COUNT_OF(KINDS); i++) {
        json_t *figures = describe_cost(&contenders[i]);
        if (contenders[i].tally.walks > 0)
            describe_day(&contenders[i], figures);
        json_object_set_new(result, KINDS[i].name, figures);
        scene_destroy(contenders[i].scene);
    }
    free(contenders);
    return result;
}

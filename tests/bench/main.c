#include "tests/bench/bench.h"
#include "world/core/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { NAME_WIDTH = 28, FIGURE_WIDTH = 16 };

static const struct {
    const char *name;
    json_t *(*run)(void);
    const char *about;
    bool must_be_named; /* too slow for a run of them all */
} BENCHMARKS[] = {
    {"crowd", bench_crowd, "10,000 agents cross a 512 m town for 30 s on one thread, beside DetourCrowd"},
    {"paths", bench_paths, "long routes on a town, a city and a 100-storey tower, beside Detour's findPath"},
    {"surface", bench_surface, "short moves over the navmesh, beside Detour's moveAlongSurface"},
    {"trees", bench_trees, "a tick of a 25-node guard, beside plain scripts and BehaviorTree.CPP's recorded count"},
    {"waiting", bench_waiting, "10,000 brains that wait for a key to change, beside ones that keep asking"},
    {"scripts", bench_scripts, "10,000 NPCs decide in Lua, beside built-in nodes; and all of them looping for ever"},
    {"battle", bench_battle, "two armies of 1,000 fight to the end, by phase; as many standing still"},
    {"bandwidth", bench_bandwidth,
     "one player with 100 NPCs walking in view, encrypted; what per-tick deltas would cost"},
    {"sockets", bench_sockets, "a tick's datagrams for 1,000 players at 15 Hz, beside bare ENet moving the same ones"},
    {"combat", bench_combat, "5,000 archers shoot each other; the same strolling, with health and without"},
    {"senses", bench_senses, "two factions of 2,500 look out for each other in a town; rays beside brute force"},
    {"squads", bench_squads, "2,000 NPCs in squads of 8: reviews, formations and tokens"},
    {"queries", bench_queries,
     "two armies of 1,000 take cover and surround each other, beside testing every candidate"},
    {"influence", bench_influence, "two armies of 1,000 read layers and avoid one, beside the same armies without"},
    {"planners", bench_planners, "10,000 NPCs do one job under a utility, a GOAP and an HTN, beside a tree"},
    {"routine", bench_routine, "1,000 scheduled NPCs live a day in a 100-storey tower, beside 1,000 who stand still"},
    {"checkpoint", bench_checkpoint,
     "20,000 NPCs are saved every 2 s and recorded, in real time; the same with nothing kept"},
    {"inspector", bench_inspector, "20,000 NPCs in real time, with the inspector open and closed by turns"},
    {"link", bench_link,
     "a game mirrors 2,000 players among 30,000 NPCs over TCP, and reconnects; the same with no game"},
    {"terrain", bench_terrain, "a 4 km square terrain, loaded beside baked, then run; takes minutes, only if named",
     true},
};

double bench_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void bench_set(json_t *object, const char *name, double value)
{
    char rounded[32];
    snprintf(rounded, sizeof rounded, "%.4g", value);
    json_object_set_new(object, name, json_real(strtod(rounded, NULL)));
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

void bench_set_spread(json_t *object, const char *name, const double *rounds, size_t count)
{
    double *sorted = memory_copy(rounds, count, sizeof *rounds);
    qsort(sorted, count, sizeof *sorted, compare_doubles);
    bench_set(object, name, (sorted[(count - 1) / 2] + sorted[count / 2]) / 2.0);

    char longer_name[64];
    snprintf(longer_name, sizeof longer_name, "%s_least", name);
    bench_set(object, longer_name, sorted[0]);
    snprintf(longer_name, sizeof longer_name, "%s_most", name);
    bench_set(object, longer_name, sorted[count - 1]);
    free(sorted);
}

/* With no figure's name, the row of headings. */
static void print_row(json_t *result, const char *figure)
{
    printf("  %-*s", NAME_WIDTH, figure ? figure : "");
    for (void *at = json_object_iter(result); at; at = json_object_iter_next(result, at)) {
        const json_t *contender = json_object_iter_value(at);
        if (!json_is_object(contender))
            continue;
        if (figure && json_object_get(contender, figure))
            printf("%*g", FIGURE_WIDTH, json_number_value(json_object_get(contender, figure)));
        else
            printf("%*s", FIGURE_WIDTH, figure ? "-" : json_object_iter_key(at));
    }
    putchar('\n');
}

static void print_table(json_t *result)
{
    bool has_printed_contenders = false;
    for (void *at = json_object_iter(result); at; at = json_object_iter_next(result, at)) {
        json_t *member = json_object_iter_value(at);
        if (!json_is_object(member)) {
            printf("  %-*s%*g\n", NAME_WIDTH, json_object_iter_key(at), FIGURE_WIDTH, json_number_value(member));
        } else if (!has_printed_contenders) {
            print_row(result, NULL);
            for (void *figure = json_object_iter(member); figure; figure = json_object_iter_next(member, figure))
                print_row(result, json_object_iter_key(figure));
            has_printed_contenders = true;
        }
    }
}

static int print_usage(FILE *stream, int status)
{
    fprintf(stream, "Usage: tests/bench/run [--json] [NAME...]\n\n");
    for (size_t i = 0; i < COUNT_OF(BENCHMARKS); i++)
        fprintf(stream, "  %-12s%s\n", BENCHMARKS[i].name, BENCHMARKS[i].about);
    return status;
}

int main(int argc, char **argv)
{
    if (argc == 3 && strcmp(argv[1], COUNT_OPTION) == 0) {
        bench_trees_count(argv[2]);
        return 0;
    }

    bool as_json = false;
    bool is_chosen[COUNT_OF(BENCHMARKS)] = {0};
    bool is_any_chosen = false;
    for (int a = 1; a < argc; a++) {
        size_t i = 0;
        while (i < COUNT_OF(BENCHMARKS) && strcmp(argv[a], BENCHMARKS[i].name) != 0)
            i++;
        if (i < COUNT_OF(BENCHMARKS))
            is_any_chosen = is_chosen[i] = true;
        else if (strcmp(argv[a], "--json") == 0)
            as_json = true;
        else
            return strcmp(argv[a], "--help") == 0 ? print_usage(stdout, 0) : print_usage(stderr, 2);
    }

    json_t *results = json_object();
    for (size_t i = 0; i < COUNT_OF(BENCHMARKS); i++) {
        if (!is_chosen[i] && (is_any_chosen || BENCHMARKS[i].must_be_named))
            continue;
        fprintf(as_json ? stderr : stdout, "%s: %s\n", BENCHMARKS[i].name, BENCHMARKS[i].about);
        fflush(stdout);
        json_t *result = BENCHMARKS[i].run();
        if (!as_json)
            print_table(result);
        json_object_set_new(results, BENCHMARKS[i].name, result);
    }
    if (as_json) {
        json_dumpf(results, stdout, JSON_REAL_PRECISION(9));
        putchar('\n');
    }
    json_decref(results);
    return 0;
}

#include "server/cli/new_starter.h"

#include "server/sim/json_values.h"
#include "world/core/utf8.h"
#include "world/survey.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { ISLANDS_OFFERED = 4 };

static const char CAST[] = "archetypes:\n"
                           "  player: {health: 100}\n"
                           "  villager: {brain: trees/villager.xml}\n"
                           "\n"
                           "spawns:\n"
                           "  - {archetype: player, at: start}\n"
                           "  - {archetype: villager, count: 5, at: start}\n";

static const char TREE[] = "<root BTCPP_format=\"4\">\n"
                           "  <BehaviorTree ID=\"Villager\">\n"
                           "    <Sequence>\n"
                           "      <Wander name=\"stroll\" min_distance=\"3\" max_distance=\"20\"/>\n"
                           "      <Wait name=\"linger\" min=\"1s\" max=\"4s\"/>\n"
                           "    </Sequence>\n"
                           "  </BehaviorTree>\n"
                           "</root>\n";

static const char SCENARIO[] =
    "name: a villager strolls, and then lingers\n"
    "world: ../world.yaml\n"
    "actors:\n"
    "  villager: {at: start}\n"
    "expect:\n"
    "  - {within: 30s, state: stroll, that: speed > 0.5, then: [{within: 5min, state: linger}]}\n";

/* With no links or dots in it, and a slash at its end. The last parts of the path need not exist. */
static const char *resolve_folder(const char *path, Arena *arena)
{
    char real[PATH_MAX], longer[PATH_MAX + NAME_MAX + sizeof "//"];
    snprintf(longer, sizeof longer, "%s/", path[0] != '/' && realpath(".", real) ? real : "");
    const char *resolved = path_normalise(arena, longer);
    for (path += strspn(path, "/"); *path; path += strspn(path, "/")) {
        int length = (int)strcspn(path, "/");
        snprintf(longer, sizeof longer, "%s%.*s/", resolved, length, path);
        if (realpath(longer, real))
            snprintf(longer, sizeof longer, "%s/", real);
        resolved = path_normalise(arena, longer);
        path += length;
    }
    return resolved;
}

/* Relative, so that the game and its level can be moved together; unless they share nothing but the root. */
static const char *path_from_folder(const Starter *starter, Arena *arena)
{
    if (strncmp(starter->level_path, BUILTIN, strlen(BUILTIN)) == 0)
        return starter->level_path;

    const char *slash = strrchr(starter->level_path, '/');
    const char *name = slash ? slash + 1 : starter->level_path;
    char given[PATH_MAX];
    snprintf(given, sizeof given, "%.*s", (int)(name - starter->level_path), starter->level_path);
    const char *to = resolve_folder(given, arena);
    const char *from = resolve_folder(starter->folder, arena);

    size_t shared = 0;
    for (size_t i = 1; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    size_t capacity = 3 * strlen(from) + strlen(to) + strlen(name) + 1;
    char *path = arena_alloc(arena, capacity, 1);
    size_t length = 0;
    for (const char *c = from + shared; shared > 0 && *c; c++) {
        if (*c == '/')
            length += (size_t)snprintf(path + length, capacity - length, "../");
    }
    snprintf(path + length, capacity - length, "%s%s", to + shared, name);
    return path;
}

/* JSON's strings are YAML's too. */
static void write_text(FILE *out, const char *text)
{
    static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./";
    if (text[strspn(text, PLAIN)] == '\0') {
        fputs(text, out);
        return;
    }
    json_t *quoted = json_of_text(text);
    json_dumpf(quoted, out, JSON_ENCODE_ANY);
    json_decref(quoted);
}

static bool is_overridden(const Starter *starter, uint32_t index)
{
    for (uint32_t later = index + 1; later < starter->option_count; later++) {
        if (starter->options[later].field == starter->options[index].field)
            return true;
    }
    return false;
}

static void write_level(FILE *out, const Starter *starter, const char *path)
{
    fputs(starter->option_count > 0 ? "level:\n  file: " : "level: ", out);
    write_text(out, path);
    for (uint32_t i = 0; i < starter->option_count; i++) {
        if (is_overridden(starter, i))
            continue;
        fprintf(out, "\n  %s: ", starter->options[i].field->name);
        write_text(out, starter->options[i].text);
    }
    fputs("\n\n", out);
}

static void write_start(FILE *out, const NavMesh *mesh)
{
    Survey survey;
    survey_init(&survey, mesh);
    fprintf(out, "spawn_points:\n  start: {at: " POINT_FORMAT ", radius: 3}\n",
            POINT_ARGUMENTS(survey.islands[0].point));
    if (survey.island_count > 1)
        fprintf(out, "  # That is on the largest island, of %.0f m2. If it is a roof, try another:\n",
                (double)survey.islands[0].area_m2);
    for (uint32_t i = 1; i < min_u32(survey.island_count, 1 + ISLANDS_OFFERED); i++)
        fprintf(out, "  #   " POINT_FORMAT " is on island %u, of %.0f m2\n", POINT_ARGUMENTS(survey.islands[i].point),
                i + 1, (double)survey.islands[i].area_m2);
    fputc('\n', out);
    survey_release(&survey);
}

static void add_file(GameFiles *files, const char *path, const char *text)
{
    ARRAY_PUSH(files, ((BundleFile){path, {(const uint8_t *)text, strlen(text)}}));
}

bool starter_add(const Starter *starter, GameFiles *files, Arena *arena, Problem *problem)
{
    const char *path = path_from_folder(starter, arena);
    if (!utf8_is_valid(path, strlen(path)) || strchr(path, '\\'))
        return problem_set(problem, "a world file cannot name %.200s, as the path has a backslash or is not UTF-8",
                           path);

    char *world;
    size_t size;
    FILE *out = open_memstream(&world, &size);
    assert(out);
    write_level(out, starter, path);
    if (places_find(&starter->level->places, PLACE_SPAWN_POINT, "start") == PLACE_NONE)
        write_start(out, starter->level->sizes[0].mesh);
    fputs(CAST, out);
    int failed = fclose(out);
    assert(!failed);

    add_file(files, "world.yaml", arena_string(arena, world));
    add_file(files, "trees/villager.xml", TREE);
    add_file(files, "scenarios/villager.yaml", SCENARIO);
    free(world);
    return true;
}

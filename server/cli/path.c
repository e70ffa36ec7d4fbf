#include "config/suggest.h"
#include "config/text.h"
#include "server/cli/opened_level.h"
#include "server/host/files.h"
#include "server/host/log.h"
#include "world/nav/locate.h"
#include "world/nav/search.h"

#include <string.h>

#define QUERY_ADVICE "write six: x, y and z of the start, then of the goal"

enum { QUERY_NUMBERS = 6 };

typedef struct {
    const char *queries_path;
    const char *size_name;
    float weight;
    uint32_t threads;
} PathFlags;

static const Field FLAGS[] = {
    {"queries", FIELD_TEXT, offsetof(PathFlags, queries_path), NULL, 0, 0,
     "lines of six numbers, start then goal; - is standard input", .placeholder = "FILE"},
    {"size", FIELD_TEXT, offsetof(PathFlags, size_name), "default", 0, 0, "the size of agent", .placeholder = "NAME"},
    {"path_weight", FIELD_REAL, offsetof(PathFlags, weight), "1.02", 1, 4,
     "higher searches faster and may find longer paths", .placeholder = "F"},
    {"threads", FIELD_COUNT, offsetof(PathFlags, threads), "0", 0, MAX_WORKERS, "for baking; 0 is one for each core"},
};

typedef struct {
    Vec3 start, goal;
} Query;

typedef ARRAY_OF(Query) Queries;

static bool ends_line(Word word)
{
    return word.length == 0 || word.start[0] == '#';
}

static bool read_line(TextReader *reader, Queries *queries, Diagnostics *diagnostics)
{
    Word word = text_next_word(reader);
    if (ends_line(word))
        return true;

    float numbers[QUERY_NUMBERS];
    for (int i = 0; i < QUERY_NUMBERS; i++) {
        if (ends_line(word))
            return diagnostics_error(diagnostics, word.at, "the query has only %d number%s; " QUERY_ADVICE, i,
                                     i == 1 ? "" : "s");
        if (!word_to_coordinate(word, &numbers[i], diagnostics))
            return false;
        word = text_next_word(reader);
    }
    if (!ends_line(word))
        return diagnostics_error(diagnostics, word.at, "the query has too many numbers; " QUERY_ADVICE);
    ARRAY_PUSH(queries, ((Query){{numbers[0], numbers[1], numbers[2]}, {numbers[3], numbers[4], numbers[5]}}));
    return true;
}

static bool read_queries(const char *path, Queries *queries)
{
    bool is_piped = strcmp(path, "-") == 0;
    const char *name = is_piped ? "<stdin>" : path;
    Diagnostics diagnostics = {0};
    Bytes bytes = {0};
    Problem problem;
    Arena scratch = {0};
    Bytes text;
    if (!(is_piped ? file_read_standard_input(&bytes, &problem) : file_read(path, &bytes, &problem))) {
        diagnostics_error(&diagnostics, (Location){.file = name},
                          "cannot read the queries: %s; name a file, or - for standard input", problem.text);
    } else if (text_decode(name, bytes, &scratch, &text, &diagnostics)) {
        for (TextReader reader = text_reader(name, text); text_next_line(&reader);)
            read_line(&reader, queries, &diagnostics);
    }
    bool is_read = diagnostics.error_count == 0;
    log_diagnostics(&diagnostics);
    arena_release(&scratch);
    free((void *)bytes.data);
    return is_read;
}

static const NavMesh *find_mesh(const Level *level, const char *size_name)
{
    Suggestion suggestion = {.unknown = size_name};
    for (uint32_t i = 0; i < level->size_count; i++) {
        if (strcmp(level->sizes[i].name, size_name) == 0)
            return level->sizes[i].mesh;
        suggestion_offer(&suggestion, level->sizes[i].name);
    }
    log_failure("the level has no size '%s'; %s", size_name, suggestion_advice(&suggestion));
    return NULL;
}

typedef struct {
    json_t *points;
    Vec3 last;
    double length_m;
} Polyline;

static void extend(Polyline *line, Vec3 point)
{
    line->length_m += (double)vec3_distance(line->last, point);
    line->last = point;
    json_array_append_new(line->points, json_of_point(point));
}

static json_t *describe_route(const NavMesh *mesh, const Route *route, Vec3 start)
{
    Polyline line = {.points = json_array(), .last = start};
    extend(&line, start);
    Corner corner;
    uint32_t first = 0;
    do {
        corner = route_next_corner(mesh, route, first, line.last);
        extend(&line, corner.position);
        if (corner.kind == CORNER_LINK)
            extend(&line, corner.leaves_from);
        first = corner.portal + 1;
    } while (corner.kind != CORNER_END);
    return json_pack("{ss so so}", "result", "found", "length", json_of_real(line.length_m), "points", line.points);
}

static json_t *answer(const NavMesh *mesh, Search *search, const Query *query, float weight)
{
    NavPoint start;
    NavPoint goal;
    if (!nav_locate(mesh, query->start, NAV_SNAP_REACH, &start))
        return json_pack("{ss ss}", "result", "off_mesh", "end", "start");
    if (!nav_locate(mesh, query->goal, NAV_SNAP_REACH, &goal))
        return json_pack("{ss ss}", "result", "off_mesh", "end", "goal");

    search_begin(search, start, goal, &(SearchRules){.weight = weight});
    SearchStatus status = SEARCH_RUNNING;
    while (status == SEARCH_RUNNING)
        status = search_continue(search, &(uint32_t){UINT32_MAX});
    if (status != SEARCH_FOUND)
        return json_pack("{ss}", "result", "unreachable");
    Route route = search_route(search);
    return describe_route(mesh, &route, start.position);
}

static bool answer_all(const ParsedLine *parsed, const PathFlags *flags, const Queries *queries)
{
    OpenedLevel opened;
    bool is_open = opened_level_init(&opened, parsed, flags->threads);
    const NavMesh *mesh = is_open ? find_mesh(&opened.level, flags->size_name) : NULL;
    if (mesh) {
        Search *search = search_create(mesh);
        for (uint32_t i = 0; i < queries->count; i++)
            command_print_json(answer(mesh, search, &queries->items[i], flags->weight));
        search_destroy(search);
    }
    opened_level_release(&opened);
    return mesh != NULL;
}

static ExitStatus run(const CommandLine *line)
{
    PathFlags flags = {0};
    const FlagGroup groups[] = {
        {"Options", FIELDS_OF(FLAGS), &flags, false},
        {LEVEL_OPTIONS_TITLE, LEVEL_FIELDS, &(LevelDef){0}, true},
    };
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&PATH_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;

    /* The queries come first, so that a slip in them does not cost a bake. */
    Queries queries = {0};
    if (!parsed.operand)
        status = command_misused(&PATH_COMMAND, "name a level or a world file");
    else if (!flags.queries_path)
        status = command_misused(&PATH_COMMAND, "add --queries FILE, or --queries - to read standard input");
    else if (read_queries(flags.queries_path, &queries) && answer_all(&parsed, &flags, &queries))
        status = command_finish_output();
    else
        status = EXIT_BAD_INPUT;
    free(queries.items);
    free(parsed.settings.items);
    return status;
}

const CliCommand PATH_COMMAND = {
    .name = "path",
    .operands = LEVEL_OPERAND,
    .summary = "Answers path queries with the server's own search, one line of JSON for each.",
    .example = "npcd path town.obj --queries queries.txt",
    .run = run,
};

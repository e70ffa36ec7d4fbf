#include "server/host/match.h"

#include "server/host/files.h"
#include "server/host/folders.h"
#include "server/host/log.h"
#include "server/sim/explain.h"
#include "server/sim/json_values.h"
#include "server/store/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ID_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-"

static const Field FIELDS[] = {
    {"match", FIELD_BOOL, offsetof(MatchOptions, is_on), "false", 0, 0,
     "wait to be given one match, play it, print its result and exit"},
    {"match_dir", FIELD_TEXT, offsetof(MatchOptions, dir), NULL, 0, 0, "write its result and a recording here",
     .placeholder = "DIR"},
    {"record_match", FIELD_BOOL, offsetof(MatchOptions, is_recorded), "true", 0, 0,
     "with =false, write only the result"},
    {"idle_time", FIELD_DURATION, offsetof(MatchOptions, idle_time_s), "1min", 0.1, 86400,
     "how long a match waits for its first player, and any other world stays allocated with none"},
};
const Fields MATCH_FIELDS = FIELDS_OF(FIELDS);

static const char *const END_NAMES[] = {
    [MATCH_DECIDED] = "decided", [MATCH_TIME_UP] = "time_up", [MATCH_ABANDONED] = "abandoned",
    [MATCH_NO_SHOW] = "no_show", [MATCH_STOPPED] = "stopped", [MATCH_FAILED] = "failed",
};

static void override(Match *match, const char *setting, const char *text)
{
    ARRAY_PUSH(&match->overrides, ((Override){fields_find(SETTINGS_FIELDS, setting), text}));
    match->request.overrides = match->overrides.items;
    match->request.override_count = match->overrides.count;
}

static const char *path_of(Match *match, const char *stem, const char *extension)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s%s", match->options.dir, stem, extension);
    return arena_string(&match->arena, path);
}

Match *match_create(const MatchOptions *options, const ContentRequest *request, Problem *problem)
{
    int started = sodium_init();
    assert(started >= 0);
    Match *match = memory_alloc(1, sizeof *match);
    *match = (Match){.options = *options, .request = *request, .first_arrival = TICK_NEVER};
    uint8_t random[INSTANCE_TEXT_BYTES / 2];
    randombytes_buf(random, sizeof random);
    sodium_bin2hex(match->instance, sizeof match->instance, random, sizeof random);
    for (uint32_t i = 0; i < request->override_count; i++)
        ARRAY_PUSH(&match->overrides, request->overrides[i]);
    override(match, "audience", match->instance);

    Problem cause;
    if (!options->dir ||
        (folder_make(options->dir, &cause) && file_can_replace(path_of(match, match->instance, ".json"), &cause)))
        return match;
    problem_set(problem, "cannot write the results of matches in %s: %s; give another --match-dir", options->dir,
                cause.text);
    match_destroy(match);
    return NULL;
}

void match_destroy(Match *match)
{
    if (!match)
        return;
    json_decref(match->result);
    entrants_release(&match->entrants);
    free(match->overrides.items);
    arena_release(&match->arena);
    sodium_memzero(match, sizeof *match);
    free(match);
}

void match_fix_key(Match *match, Credentials *credentials)
{
    if (!match->has_key && credentials->has_key)
        memcpy(match->secret_key, credentials->secret_key, NPCD_KEY_BYTES);
    else if (!match->has_key)
        randombytes_buf(match->secret_key, NPCD_KEY_BYTES);
    match->has_key = credentials->has_key = true;
    memcpy(credentials->secret_key, match->secret_key, NPCD_KEY_BYTES);
}

/* It goes into the names of files, and the log. */
static bool check_id(const char *id, Problem *problem)
{
    size_t length = strlen(id);
    if (length > 0 && length <= MAX_MATCH_ID_BYTES && strspn(id, ID_LETTERS) == length && !strchr(".-", id[0]))
        return true;
    return problem_set(problem,
                       "'%.80s' cannot be a match's id; use up to %d letters, digits, '_', '.' and '-', and start "
                       "with neither of the last two",
                       id, MAX_MATCH_ID_BYTES);
}

static bool find_world(Match *match, const char *name, const char **path, Problem *problem)
{
    const char *warm_path = match->request.world_path;
    if (name[0] == '/' || strpbrk(name, ":\\") || strstr(name, ".."))
        return problem_set(problem, "'%.200s' cannot be a match's world; name a file beside %s, or in a folder there",
                           name, warm_path);

    Bundle files = {.source = file_read};
    Problem cause;
    *path = arena_string(&match->arena, bundle_resolve(&files, warm_path, name));
    bool exists = bundle_get(&files, *path, &(Bytes){0}, &cause);
    bundle_release(&files);
    return exists || problem_set(problem, "cannot read the match's world %s: %s", *path, cause.text);
}

/* Only one of the servers that share the folder can make the file. Any other trouble will show when it writes. */
static bool claim_id(Match *match)
{
    char name[1 + MAX_MATCH_ID_BYTES + 1];
    snprintf(name, sizeof name, ".%s", match->id);
    const char *path = path_of(match, name, ".playing");
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, DEFFILEMODE);
    if (file < 0)
        return errno != EEXIST;
    close(file);
    match->claim_path = path;
    return true;
}

/* A match may be tried again under its old id, and nothing of the first try is to be lost. */
static void name_files(Match *match)
{
    char stem[MAX_MATCH_ID_BYTES + 1 + INSTANCE_TEXT_BYTES];
    bool is_taken = !claim_id(match) || access(path_of(match, match->id, ".json"), F_OK) == 0 ||
                    access(path_of(match, match->id, RECORDING_EXTENSION), F_OK) == 0;
    snprintf(stem, sizeof stem, "%s%s%s", match->id, is_taken ? "." : "", is_taken ? match->instance : "");
    match->result_path = path_of(match, stem, ".json");
    match->recording_path = match->options.is_recorded ? path_of(match, stem, RECORDING_EXTENSION) : NULL;
}

static void take_id(Match *match, const char *id, uint64_t now_ns)
{
    match->id = arena_string(&match->arena, id ? id : match->instance);
    match->began_ns = now_ns;
    log_set_match(match->id);
    if (match->options.dir)
        name_files(match);
}

bool match_begin(Match *match, const MatchTerms *terms, const Settings *warm, uint64_t now_ns, Problem *problem)
{
    static const Field PLAYERS = {"players", FIELD_COUNT, .min = 1, .max = MAX_ENTRANTS};
    uint32_t players_expected = 1;
    const char *world_path = NULL;
    Problem cause;
    if (terms->id && !check_id(terms->id, problem))
        return false;
    if (terms->seed && !field_parse(fields_find(SETTINGS_FIELDS, "seed"), terms->seed, &(Settings){0}, &cause))
        return problem_set(problem, "the match's seed %s", cause.text);
    if (terms->players && !field_parse(&PLAYERS, terms->players, &players_expected, &cause))
        return problem_set(problem, "the match's players %s", cause.text);
    if (terms->world && !find_world(match, terms->world, &world_path, problem))
        return false;

    if (world_path && strcmp(world_path, path_normalise(&match->arena, match->request.world_path)) != 0) {
        match->request.world_path = world_path;
        match->request.level_path = NULL;
        match->request.npc_count = NULL;
    }
    if (terms->seed)
        override(match, "seed", arena_string(&match->arena, terms->seed));
    override(match, "allow_anonymous", warm->allow_anonymous ? "true" : "false");
    override(match, "allow_unencrypted", warm->allow_unencrypted ? "true" : "false");
    match->players_expected = players_expected;
    take_id(match, terms->id, now_ns);
    return true;
}

void match_refuse(Match *match, const MatchTerms *terms, const char *error, uint64_t now_ns)
{
    take_id(match, terms->id && check_id(terms->id, &(Problem){0}) ? terms->id : NULL, now_ns);
    match_end(match, MATCH_FAILED, NULL, error, now_ns);
}

/* Empty if there is none yet. */
static Value read_outcome(const Sim *sim)
{
    const char *name = sim->content->settings.match_outcome;
    const Key *key = name ? schema_find(&sim->content->ai.schema, name) : NULL;
    return key ? entry_value(board_read(sim->ai->world.board, key)) : (Value){0};
}

static bool has_idle_time_passed(const Match *match, uint64_t since_ns, uint64_t now_ns)
{
    return (double)(now_ns - since_ns) / 1e9 > (double)match->options.idle_time_s;
}

/* In a world that has been paused, avatars stay though their players have gone. */
static bool is_abandoned(const Match *match, const Published *published, uint64_t now_ns)
{
    bool awaits_more = max_u32(match->entrants.list.count, 1) < match->players_expected &&
                       !has_idle_time_passed(match, match->opened_ns, now_ns);
    return (published->player_count == 0 && !awaits_more) || has_idle_time_passed(match, match->last_life_ns, now_ns);
}

MatchEnd match_follow(Match *match, const Sim *sim, const Net *net, uint64_t now_ns)
{
    const Published *published = &sim->published;
    float longest_s = sim->content->settings.match_time_s;
    if (entrants_update(&match->entrants, sim, net) > 0 || published->tick != match->last_tick)
        match->last_life_ns = now_ns;
    match->last_tick = published->tick;
    if (match->opened_ns == 0)
        match->opened_ns = now_ns;
    if (match->first_arrival == TICK_NEVER && published->player_count > 0)
        match->first_arrival = published->tick;

    if (read_outcome(sim).text.length > 0)
        return MATCH_DECIDED;
    if (match->first_arrival == TICK_NEVER)
        return has_idle_time_passed(match, match->opened_ns, now_ns) ? MATCH_NO_SHOW : MATCH_NOT_OVER;
    if (is_abandoned(match, published, now_ns))
        return MATCH_ABANDONED;
    if (longest_s > 0.0f && published->tick - match->first_arrival >= world_ticks_in(sim->world, (double)longest_s))
        return MATCH_TIME_UP;
    return MATCH_NOT_OVER;
}

/* A seed may be too large for the numbers of most readers of JSON, and is given as an allocation gives it. */
static void describe_play(const Match *match, const Sim *sim, json_t *result)
{
    json_object_set_new(result, "seed", sim ? json_sprintf("%" PRIu64, sim->content->settings.seed) : json_null());
    json_object_set_new(result, "ticks", json_integer(sim ? (json_int_t)sim->published.tick : 0));
    json_object_set_new(result, "keys", sim ? explain_world_keys(sim) : json_object());
    json_object_set_new(result, "players", sim ? entrants_describe(&match->entrants, sim) : json_array());
}

void match_end(Match *match, MatchEnd end, const Sim *sim, const char *error, uint64_t now_ns)
{
    if (match->end != MATCH_NOT_OVER)
        return;
    match->end = end;
    if (end == MATCH_DECIDED) {
        char outcome[MAX_DECLARED_TEXT_BYTES + 1];
        Value value = read_outcome(sim);
        snprintf(outcome, sizeof outcome, "%.*s", (int)value.text.length, value.text.start);
        json_t *text = json_of_text(outcome);
        match->outcome = arena_string(&match->arena, json_string_value(text));
        json_decref(text);
    }

    json_t *result = match->result = json_object();
    json_object_set_new(result, "match", json_string(match->id));
    json_object_set_new(result, "instance", json_string(match->instance));
    json_object_set_new(result, "reason", json_string(END_NAMES[end]));
    json_object_set_new(result, "outcome", match->outcome ? json_string(match->outcome) : json_null());
    json_object_set_new(result, "error", error ? json_of_text(error) : json_null());
    json_object_set_new(result, "world", json_of_text(match->request.world_path));
    json_object_set_new(result, "seconds", json_of_real((double)(now_ns - match->began_ns) / 1e9));
    describe_play(match, sim, result);
    if (error)
        log_error("the match has failed: %s", error);
    else
        log_info("the match is over: %s", match_verdict(match));
}

const char *match_verdict(const Match *match)
{
    return match->outcome && match->outcome[0] ? match->outcome : END_NAMES[match->end];
}

static bool write_result(const Match *match)
{
    Problem problem;
    char *text = json_dumps(match->result, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    Bytes pieces[] = {{(const uint8_t *)text, strlen(text)}, {(const uint8_t *)"\n", 1}};
    bool is_written = file_replace_with_pieces(match->result_path, pieces, COUNT_OF(pieces), &problem);
    free(text);
    if (!is_written)
        log_error("cannot write %s: %s", match->result_path, problem.text);
    if (match->claim_path)
        unlink(match->claim_path);
    return is_written;
}

bool match_report(const Match *match, Recorded recorded)
{
    json_object_set_new(match->result, "recording", recorded.file ? json_of_text(recorded.file) : json_null());
    json_object_set_new(match->result, "recording_error", recorded.error ? json_of_text(recorded.error) : json_null());
    bool is_written = !match->result_path || write_result(match);
    log_result("result", json_incref(match->result));
    return is_written;
}

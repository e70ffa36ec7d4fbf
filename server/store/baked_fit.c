#include "server/store/baked_fit.h"

#include <stdio.h>
#include <string.h>
#include <xxhash.h>

#define AVOID_BAKING "to avoid that, save it again: npcd bake, with the same world file and options, and -o FILE"
#define AGENT_FORMAT "radius %g, height %g, step %g and slope %g"
#define AGENT_ARGUMENTS(agent) \
    (double)(agent).radius_m, (double)(agent).height_m, (double)(agent).step_m, (double)(agent).slope_degrees

typedef struct {
    const LevelDef *def;
    LevelDef defaults;
    Level *level;
    Location file;
    Diagnostics *diagnostics;
} Fit;

LevelImport level_import_of(const LevelDef *def)
{
    LevelImport import = {def->up, def->scale};
    for (uint32_t rule = 0; rule < MESH_RULE_COUNT; rule++) {
        /* A sum, since their order does not matter. */
        for (uint32_t i = 0; i < def->patterns.counts[rule]; i++) {
            const char *glob = def->patterns.globs[rule][i];
            import.patterns_hash += XXH3_64bits_withSeed(glob, strlen(glob), MESH_RULES[rule].flag);
        }
    }
    return import;
}

/* Left at its default, each of these asks for nothing to be done. Repeated, it has been done already. */
static bool check_import(const Fit *fit, const LevelImport *stored)
{
    LevelImport given = level_import_of(fit->def);
    const char *option = NULL;
    if (given.up != fit->defaults.up && given.up != stored->up)
        option = "up axis";
    else if (given.scale != fit->defaults.scale && given.scale != stored->scale)
        option = "scale";
    else if (given.patterns_hash != 0 && given.patterns_hash != stored->patterns_hash)
        option = "patterns for meshes' names";
    return !option || diagnostics_error(fit->diagnostics, fit->file,
                                        "the %s of a baked level cannot be changed (it was baked with --up %c --scale "
                                        "%g); leave the option out, or bake again from the level's own file",
                                        option, stored->up == UP_Z ? 'z' : 'y', (double)stored->scale);
}

static bool is_same_agent(NavAgent a, NavAgent b)
{
    return a.radius_m == b.radius_m && a.height_m == b.height_m && a.step_m == b.step_m &&
           a.slope_degrees == b.slope_degrees;
}

/* Moves the size of that name, or a new one without tiles, to `index`. */
static LevelSize *bring_size(Level *level, const char *name, uint32_t index)
{
    uint32_t at = index;
    while (at < level->size_count && strcmp(level->sizes[at].name, name) != 0)
        at++;
    if (at == level->size_count) {
        at = level->size_count++;
        snprintf(level->sizes[at].name, sizeof level->sizes[at].name, "%s", name);
    }
    LevelSize size = level->sizes[at];
    memmove(&level->sizes[index + 1], &level->sizes[index], (at - index) * sizeof size);
    level->sizes[index] = size;
    return &level->sizes[index];
}

static bool is_asked_for(const LevelDef *def, const char *name)
{
    for (uint32_t i = 0; i < def->other_size_count; i++) {
        if (strcmp(def->other_sizes[i].name, name) == 0)
            return true;
    }
    return false;
}

/* Sizes that the world file does not mention are kept, as far as there is room beside those that it does. */
static void make_room(const LevelDef *def, Level *level)
{
    uint32_t spare = MAX_AGENT_SIZES - 1 - def->other_size_count;
    uint32_t kept = 1;
    for (uint32_t i = 1; i < level->size_count; i++) {
        LevelSize size = level->sizes[i];
        level->sizes[i] = (LevelSize){0};
        if (is_asked_for(def, size.name)) {
            level->sizes[kept++] = size;
        } else if (spare > 0) {
            level->sizes[kept++] = size;
            spare--;
        } else {
            free(size.given_tiles.items);
            cover_release(&size.cover);
        }
    }
    level->size_count = kept;
}

static bool fit_agent(const Fit *fit, LevelSize *size, NavAgent agent)
{
    if (size->given_tiles.count > 0 && is_same_agent(size->agent, agent))
        return true;
    if (fit->level->geometry.triangles.count == 0)
        return diagnostics_error(fit->diagnostics, fit->file,
                                 "there is no navmesh for the size '%s' with " AGENT_FORMAT
                                 ", and no triangles to bake one from; leave it out, or use a level with triangles",
                                 size->name, AGENT_ARGUMENTS(agent));
    diagnostics_warning(fit->diagnostics, fit->file,
                        "there is no navmesh for the size '%s' with " AGENT_FORMAT
                        ", so one is baked now; " AVOID_BAKING,
                        size->name, AGENT_ARGUMENTS(agent));
    size->agent = agent;
    size->given_tiles.count = 0;
    return true;
}

static float given_or_stored(float given, float initial, float stored)
{
    return given == initial ? stored : given;
}

/* An option that was left out cannot be told from one set to its default. The file wins, and the user is told. */
static bool fit_default_size(const Fit *fit)
{
    LevelSize *size = &fit->level->sizes[0];
    NavAgent given = fit->def->agent;
    NavAgent initial = fit->defaults.agent;
    NavAgent agent = {
        given_or_stored(given.radius_m, initial.radius_m, size->agent.radius_m),
        given_or_stored(given.height_m, initial.height_m, size->agent.height_m),
        given_or_stored(given.step_m, initial.step_m, size->agent.step_m),
        given_or_stored(given.slope_degrees, initial.slope_degrees, size->agent.slope_degrees),
    };
    if (!is_same_agent(agent, given))
        diagnostics_warning(fit->diagnostics, fit->file,
                            "the baked level overrides the agent's defaults, giving " AGENT_FORMAT
                            "; give the same options to accept that, or bake again from the level's own file",
                            AGENT_ARGUMENTS(agent));
    return fit_agent(fit, size, agent);
}

/* They end in the order that the level's own file would give, so that a world runs alike on either. */
static bool fit_other_sizes(const Fit *fit)
{
    make_room(fit->def, fit->level);
    for (uint32_t i = 0; i < fit->def->other_size_count; i++) {
        const NamedSize *asked = &fit->def->other_sizes[i];
        if (!fit_agent(fit, bring_size(fit->level, asked->name, i + 1), asked->agent))
            return false;
    }
    return true;
}

static bool is_same_point(Vec3 a, Vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool is_same_volume(const Volume *a, const Volume *b)
{
    return is_same_point(a->base, b->base) && is_same_point(a->size, b->size) && a->yaw == b->yaw &&
           a->radius_m == b->radius_m;
}

/* Doors and areas are cut into the tiles. A door's state and keys are not, and nor is any other kind of place. */
static const Place *find_reshaped(const Places *given, const Places *stored, PlaceKind kind)
{
    for (uint32_t i = 0; i < given->of[kind].count; i++) {
        const Place *place = &given->of[kind].items[i];
        uint16_t number = places_find(stored, kind, place->name);
        if (number == PLACE_NONE)
            return place;
        const Place *old = &stored->of[kind].items[number];
        if (!is_same_volume(&place->volume, &old->volume) ||
            (kind == PLACE_AREA && strcmp(place->area.type, old->area.type) != 0))
            return place;
    }
    return NULL;
}

static bool fit_places(const Fit *fit)
{
    Level *level = fit->level;
    const Places *given = &fit->def->places;
    uint32_t cut_count = given->of[PLACE_DOOR].count + given->of[PLACE_AREA].count + given->of[PLACE_OBSTACLE].count;
    if (cut_count > 0 && level->geometry.triangles.count == 0)
        return diagnostics_error(fit->diagnostics, fit->file,
                                 "this level was baked from a navmesh alone, so it cannot take doors, areas or "
                                 "obstacles; do without, or use a level with triangles");

    const Place *door = find_reshaped(given, &level->places, PLACE_DOOR);
    const Place *changed = door ? door : find_reshaped(given, &level->places, PLACE_AREA);
    if (changed) {
        diagnostics_warning(fit->diagnostics, fit->file,
                            "the %s '%s' is new or has changed, so the level is baked again now; " AVOID_BAKING,
                            PLACE_KIND_NAMES[door ? PLACE_DOOR : PLACE_AREA], changed->name);
        for (uint32_t i = 0; i < level->size_count; i++)
            level->sizes[i].given_tiles.count = 0;
    }
    return level_merge_places(fit->def, level, fit->diagnostics);
}

bool baked_level_fit(const LevelDef *def, const LevelImport *stored, Level *level, Diagnostics *diagnostics)
{
    Fit fit = {.def = def, .level = level, .file = {.file = def->path}, .diagnostics = diagnostics};
    fields_set_initial(LEVEL_FIELDS, &fit.defaults);
    return check_import(&fit, stored) && fit_default_size(&fit) && fit_other_sizes(&fit) && fit_places(&fit);
}

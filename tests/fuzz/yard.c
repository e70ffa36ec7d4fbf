#include "tests/fuzz/yard.h"

#include "server/sim/changes.h"
#include "server/sim/explain.h"
#include "server/store/level_file.h"
#include "server/store/state_check.h"
#include "tests/fuzz/project.h"

#include <stdio.h>
#include <string.h>

#define MOST_CELLS 250000.0f

enum { MOST_NPCS = 100, MOST_TRIANGLES = 3000, MOST_EXPLAINED = 4, BAKES_KEPT = 64, TICKS_TRIED = 8 };

static Edition *edition;
static Level baked;

const Edition *yard_edition(void)
{
    if (edition)
        return edition;
    Diagnostics diagnostics = {0};
    edition = edition_load(&(ContentRequest){YARD_WORLD}, &(Bundle){project_source}, &diagnostics);
    bool is_loaded =
        edition->content && level_load(&edition->content->level, &edition->bundle, NULL, NULL, &baked, &diagnostics) &&
        edition_bind(edition, &baked, &diagnostics) && sim_check(edition->content, &edition->level, &diagnostics);
    for (uint32_t i = 0; i < diagnostics.lines.count; i++)
        fprintf(stderr, "%s\n", diagnostics.lines.items[i]);
    assert(is_loaded);
    diagnostics_release(&diagnostics);
    return edition;
}

const Level *yard_bake(void)
{
    yard_edition();
    return &baked;
}

Sim *yard_start(void)
{
    Sim *sim = sim_create_empty(yard_edition()->content, &yard_edition()->level, (SimRoom){0});
    sim_populate(sim);
    return sim;
}

void yard_exercise(Sim *sim, uint32_t ticks)
{
    const Entities *entities = &sim->world->entities;
    const Input inputs[] = {{INPUT_JOIN}, {INPUT_STEER, .direction = {1.0f, 0.0f}}};
    for (uint32_t tick = 0; tick < ticks; tick++)
        sim_step(sim, (Inputs){inputs, tick == 0 ? COUNT_OF(inputs) : 0}, NULL);
    for (uint32_t slot = 0; slot < min_u32(entities->table.rows, MOST_EXPLAINED); slot++) {
        if (entities_exists(entities, entities_id(entities, slot)))
            json_decref(explain_agent(sim, entities_id(entities, slot)));
    }
}

void yard_finish(Sim *sim)
{
    Problem problem;
    if (sim && !state_check(sim, &problem)) {
        fprintf(stderr, "%s\n", problem.text);
        abort();
    }
    sim_destroy(sim);
}

bool content_is_small(const Content *content)
{
    return content->npc_count <= MOST_NPCS;
}

bool level_is_small(const Level *level)
{
    Bounds bounds = geometry_bounds(&level->geometry);
    Vec3 size = vec3_sub(bounds.max, bounds.min);
    float cells = 0.0f;
    for (uint32_t i = 0; i < level->size_count && level->geometry.triangles.count > 0; i++) {
        const NavAgent *agent = &level->sizes[i].agent;
        float cell_m = agent->radius_m / (agent->slope_degrees > 45.0f || agent->step_m < 0.5f ? 16.0f : 2.0f);
        cells += (size.x / cell_m + 128.0f) * (size.z / cell_m + 128.0f);
    }

    /* One that is out of all reach is refused at once, which is worth trying too. */
    bool is_out_of_reach = !(max_f32(size.x, size.z) <= 2.0f * MAX_LEVEL_COORDINATE_M);
    return level->geometry.triangles.count <= MOST_TRIANGLES && (cells <= MOST_CELLS || is_out_of_reach);
}

static bool are_equal(const void *one, const void *other, size_t size)
{
    return bytes_are_equal((Bytes){one, size}, (Bytes){other, size});
}

static bool can_share(const Level *bake, const Level *level)
{
    const Geometry *one = &bake->geometry, *other = &level->geometry;
    if (bake->size_count != level->size_count || one->triangles.count != other->triangles.count ||
        one->vertices.count != other->vertices.count || one->triangles.count == 0 ||
        !are_equal(one->vertices.items, other->vertices.items, one->vertices.count * sizeof(Vec3)) ||
        !are_equal(one->triangles.items, other->triangles.items, one->triangles.count * sizeof(Triangle)))
        return false;
    for (uint32_t i = 0; i < level->size_count; i++) {
        if (!are_equal(&bake->sizes[i].agent, &level->sizes[i].agent, sizeof(NavAgent)) ||
            strcmp(bake->sizes[i].name, level->sizes[i].name) != 0)
            return false;
    }
    Changes changes = {0};
    changes_find_in_places(&changes, &bake->places, &level->places);
    bool is_alike = changes.need_restart.count == 0;
    changes_release(&changes);
    return is_alike;
}

/* It takes the level. NULL if that cannot be prepared. */
static const Level *find_bake(Level *level)
{
    static Level bakes[BAKES_KEPT];
    static uint32_t next;
    for (uint32_t i = 0; i < BAKES_KEPT; i++) {
        if (can_share(&bakes[i], level)) {
            level_release(level);
            return &bakes[i];
        }
    }
    Level *bake = &bakes[next++ % BAKES_KEPT];
    level_release(bake);
    *bake = *level;
    *level = (Level){0};
    if (level_prepare(bake, NULL, NULL, &(Problem){0}))
        return bake;
    level_release(bake);
    return NULL;
}

bool level_load_small(const LevelDef *def, Bundle *bundle, Level *level, Diagnostics *diagnostics)
{
    const Level *bake = level_read(def, bundle, level, diagnostics) && level_is_small(level) ? find_bake(level) : NULL;
    return bake && level_share(def, bake, level, diagnostics);
}

static bool run_content(Content *content, Bundle *bundle, Diagnostics *diagnostics)
{
    Level level = {0};
    bool is_bound =
        level_load_small(&content->level, bundle, &level, diagnostics) && content_bind(content, &level, diagnostics);
    Sim *sim = is_bound ? sim_create(content, &level, diagnostics) : NULL;
    bool has_run = sim != NULL;
    if (sim)
        yard_exercise(sim, TICKS_TRIED);
    yard_finish(sim);
    level_release(&level);
    return has_run;
}

bool world_try(const Bundle *files)
{
    /* The usual room takes longer to make than all the rest. */
    const Override ROOM[] = {{fields_find(SETTINGS_FIELDS, "max_players"), "2"},
                             {fields_find(SETTINGS_FIELDS, "max_spawned"), "4"},
                             {fields_find(SETTINGS_FIELDS, "max_mirrored"), "0"}};
    ContentRequest request = {"world.yaml", .overrides = ROOM, .override_count = COUNT_OF(ROOM), .is_linted = true};
    Bundle bundle = *files;
    bundle.source = project_source;
    Diagnostics diagnostics = {0};
    Content *content = content_load(&request, &bundle, &diagnostics);
    assert((content == NULL) == (diagnostics.error_count > 0));
    bool has_run = content && content_is_small(content) && run_content(content, &bundle, &diagnostics);
    content_destroy(content);
    diagnostics_release(&diagnostics);
    bundle_release(&bundle);
    return has_run;
}

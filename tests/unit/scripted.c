#include "tests/unit/scripted.h"

#include "tests/unit/edit.h"

#include "ai/probe.h"
#include "server/sim/reload.h"
#include "server/store/state.h"

enum { SIDE = 40, TEXT_BYTES = 8192 };

static const char *with_scripts(const char *world)
{
    static char text[TEXT_BYTES];
    snprintf(text, sizeof text, "%s\nscripts: [s.lua]\n", world);
    return text;
}

static Bundle files_of(const char *lua, const char *tree)
{
    Bundle files = {0};
    bundle_add(&files, "s.lua", bytes_of(lua));
    if (tree)
        bundle_add(&files, "tree.xml", bytes_of(tree));
    return files;
}

Scene *scripted_create(const char *world, const char *lua, const char *tree)
{
    Bundle files = files_of(lua, tree);
    char *field = scene_field(SIDE);
    Scene *scene = scene_create_with(field, with_scripts(world), &files);
    free(field);
    return scene;
}

SwapCounts scripted_edit(Scene *scene, const char *world, const char *lua, const char *tree)
{
    uint32_t level_file = scene->bundle.wanted.count - 1;
    const char *level_path = scene->bundle.wanted.items[level_file];
    Bundle files = files_of(lua, tree);
    bundle_add(&files, level_path, bundle_find(&scene->bundle, level_path)->bytes);
    bundle_add(&files, "world.yaml", bytes_of(with_scripts(world)));
    Edition first = {scene->bundle, scene->content, scene->level, level_file};
    Reload *reload = reload_prepare(scene->reloaded ? scene->reloaded : &first, &scene->level,
                                    &(ContentRequest){"world.yaml", level_path}, &files);
    EXPECT(reload->verdict == RELOAD_FITS, "%s", reload->diagnostics.lines.items[0]);

    return edit_swap(scene, reload);
}

const char *scripted_complaints(const char *world, const char *lua, const char *tree)
{
    static char text[TEXT_BYTES];
    Bundle files = files_of(lua, tree);
    bundle_add(&files, "world.yaml", bytes_of(with_scripts(world)));
    Diagnostics diagnostics = {0};
    Content *content = content_load(&(ContentRequest){"world.yaml", "a.obj", .is_linted = true}, &files, &diagnostics);
    if (content) {
        char *field = scene_field(4);
        Level *level = scene_bake(field, 0.4f);
        content_bind(content, level, &diagnostics);
        scene_free_level(level);
        free(field);
    }
    text[0] = '\0';
    for (uint32_t i = 0; i < diagnostics.lines.count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s\n", diagnostics.lines.items[i]);
    content_destroy(content);
    diagnostics_release(&diagnostics);
    bundle_release(&files);
    return text;
}

const char *scripted_faults(Scene *scene)
{
    static char text[TEXT_BYTES];
    Fault faults[8];
    uint32_t count = ai_take_faults(scene->sim->ai, faults, COUNT_OF(faults));
    text[0] = '\0';
    for (const Fault *fault = faults; fault < faults + count; fault++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s:%u: %s\n", fault->at.file, fault->at.line,
                 fault->problem.text);
    return text;
}

Value scripted_read(const Scene *scene, uint32_t slot, const char *key)
{
    const Sim *sim = scene->sim;
    return probe_read(sim->ai, entities_id(&sim->world->entities, slot), schema_find(&sim->ai->def.schema, key));
}

double scripted_number(const Scene *scene, uint32_t slot, const char *key)
{
    return value_number(scripted_read(scene, slot, key));
}

const char *scripted_try(const char *top, const char *body)
{
    static char text[TEXT_BYTES];
    snprintf(text, sizeof text,
             "%s\nlocal function body(me) %s end\n"
             "npcd.action('Try', {start = function(me) me.out = tostring((body(me))) return true end})",
             top, body);
    Scene *scene = scripted_create("blackboard: {out: text, count: integer, flag: bool}\n"
                                   "archetypes: {tester: {brain: tree.xml, think_rate: 30, health: 10}}\n"
                                   "spawns: [{archetype: tester, at: [5, 0, 5], radius: 0}]",
                                   text, TREE("<Try/>"));
    scene_run(scene, 1);
    const char *faults = scripted_faults(scene);
    Text out = scripted_read(scene, 0, "out").text;
    snprintf(text, sizeof text, "%s%.*s", faults, (int)out.length, out.start);
    scene_destroy(scene);
    return text;
}

void scripted_resume(const Scene *saved, Scene *fresh)
{
    StateCopy copy = {0};
    state_copy_take(&copy, saved->sim, NULL);
    ck_assert(state_load(fresh->sim, &copy.message));
    sim_restore(fresh->sim);
    state_copy_release(&copy);
}

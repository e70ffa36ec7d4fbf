#include "tests/unit/edit.h"

Reload *edit_prepare(const Scene *scene, const char *level, const char *world, const char *tree)
{
    const char *level_path = scene->bundle.wanted.items[scene->bundle.wanted.count - 1];
    Bundle files = {0};
    bundle_add(&files, level_path, level ? bytes_of(level) : bundle_find(&scene->bundle, level_path)->bytes);
    bundle_add(&files, "world.yaml", bytes_of(world));
    if (tree)
        bundle_add(&files, "tree.xml", bytes_of(tree));

    Edition first = {scene->bundle, scene->content, scene->level, scene->bundle.wanted.count - 1};
    ContentRequest request = {.world_path = "world.yaml", .level_path = level_path};
    return reload_prepare(scene->reloaded ? scene->reloaded : &first, &scene->level, &request, &files);
}

SwapCounts edit_swap(Scene *scene, Reload *reload)
{
    Edition *edition = reload->edition;
    SwapCounts counts = sim_reload(scene->sim, edition->content, &edition->level, &reload->pairing);
    if (!scene->reloaded)
        content_destroy(scene->content);
    reload->edition = scene->reloaded;
    scene->reloaded = edition;
    scene->content = edition->content;
    reload_destroy(reload);
    return counts;
}

SwapCounts edit_apply(Scene *scene, const char *world, const char *tree)
{
    Reload *reload = edit_prepare(scene, NULL, world, tree);
    EXPECT(reload->verdict != RELOAD_HAS_ERRORS, "%s", reload->diagnostics.lines.items[0]);
    EXPECT(reload->verdict == RELOAD_FITS, "%s", edit_join(&reload->changes.need_restart));

    return edit_swap(scene, reload);
}

const char *edit_join(const Sentences *sentences)
{
    static char text[2048];
    text[0] = '\0';
    for (uint32_t i = 0; i < sentences->count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%s; ", sentences->items[i]);
    return text;
}

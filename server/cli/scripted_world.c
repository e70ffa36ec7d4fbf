#include "server/cli/scripted_world.h"

#include "server/host/files.h"

#include <stdio.h>

bool scripted_world_open(ScriptedWorld *world, const char *path)
{
    *world = (ScriptedWorld){{.source = file_read}};
    if (!path)
        return true;
    Diagnostics diagnostics = {0};
    world->content = content_load(&(ContentRequest){path, .keeps_broken = true}, &world->bundle, &diagnostics);
    bool is_usable = world->content->root && !world->content->has_broken_scripts;
    for (uint32_t i = 0; !is_usable && i < diagnostics.lines.count; i++)
        fprintf(stderr, "%s\n", diagnostics.lines.items[i]);
    diagnostics_release(&diagnostics);
    if (!is_usable)
        scripted_world_close(world);
    return is_usable;
}

void scripted_world_close(ScriptedWorld *world)
{
    content_destroy(world->content);
    bundle_release(&world->bundle);
}

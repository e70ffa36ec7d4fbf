#include "tests/unit/arena.h"

#include "world/core/angle.h"

void arena_face(Scene *scene, float yaw_degrees)
{
    sim_apply(scene->sim, &(Input){INPUT_STEER, .yaw = yaw_degrees * RADIANS_PER_DEGREE});
}

Refusal arena_try(Scene *scene, Deed deed)
{
    return sim_try_deed(scene->sim, 0, &deed);
}

ActionOutcome arena_do(Scene *scene, Deed deed)
{
    Refusal refusal = arena_try(scene, deed);
    EXPECT(refusal == REFUSED_NOT, "%s was refused as %s", DEED_NAMES[deed.kind], REFUSAL_NAMES[refusal]);
    const Actions *actions = &scene->sim->world->combat.actions;
    uint32_t slot = scene->sim->players.avatar[0].slot;
    while (actions_is_running(actions, slot))
        scene_run(scene, 1);
    return actions->outcome[slot];
}

EntityId arena_id(const Scene *scene, uint32_t slot)
{
    return entities_id(&scene->sim->world->entities, slot);
}

float arena_health(const Scene *scene, uint32_t slot)
{
    return health_of(scene->sim->world, slot);
}

uint16_t arena_item(const Scene *scene, const char *name)
{
    uint16_t number = names_find(&scene->content->items, name);
    EXPECT(number != NAME_UNKNOWN, "there is no item '%s'", name);
    return (uint16_t)(number + 1);
}

uint32_t arena_carried(const Scene *scene, uint32_t slot, const char *name)
{
    return inventory_stack(scene->sim->world, slot, arena_item(scene, name)).count;
}

#include "tests/unit/stage.h"

static Scene *create_taking(char *level, const char *world, const char *tree)
{
    Scene *scene = scene_create(level, world, tree);
    free(level);
    return scene;
}

Scene *stage_field(uint32_t side, const char *world, const char *tree)
{
    return create_taking(scene_field(side), world, tree);
}

Scene *stage_map(const char *rows, const char *world, const char *tree)
{
    return create_taking(scene_map(rows), world, tree);
}

static void step_with(Scene *scene, Input input)
{
    sim_step(scene->sim, (Inputs){&input, 1}, NULL);
}

uint32_t stage_join(Scene *scene)
{
    step_with(scene, (Input){.kind = INPUT_JOIN});
    return scene->sim->players.avatar[0].slot;
}

void stage_leave(Scene *scene)
{
    step_with(scene, (Input){.kind = INPUT_LEAVE});
}

void stage_steer(Scene *scene, float x, float z)
{
    step_with(scene, (Input){.kind = INPUT_STEER, .direction = {x, z}});
}

const char *stage_state(const Scene *scene, uint32_t slot)
{
    return scene->sim->published.names[NPCD_STATE_NAMES].names.items[scene->sim->published.entities[slot].state];
}

Vec3 stage_position(const Scene *scene, uint32_t slot)
{
    return scene->sim->world->entities.position[slot];
}

float stage_distance(const Scene *scene, uint32_t slot, Vec3 point)
{
    return vec3_distance(stage_position(scene, slot), point);
}

float stage_speed(const Scene *scene, uint32_t slot)
{
    return vec2_length(scene->sim->world->entities.velocity[slot]);
}

float stage_await(Scene *scene, const char *state, float limit_s)
{
    float waited_s = 0.0f;
    while (strcmp(stage_state(scene, 0), state) != 0) {
        Vec3 at = stage_position(scene, 0);
        EXPECT(waited_s < limit_s, "after %g s it is '%s', not '%s', at [%.1f, %.1f, %.1f]", limit_s,
               stage_state(scene, 0), state, at.x, at.y, at.z);
        scene_run(scene, 1);
        waited_s += scene->sim->world->tick_s;
    }
    return waited_s;
}

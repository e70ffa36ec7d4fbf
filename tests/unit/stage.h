/* For tests of what brains do: a loaded world, a player to move by hand, and ways to watch an NPC. */
#pragma once

#include "tests/unit/test.h"

#define TREE(nodes) "<root><BehaviorTree>" nodes "</BehaviorTree></root>"

/* Runs an action once, and then stays in a state that is named for why it ended. */
#define ENDED_AS(reason) "<Sequence name='" reason "'><MoveEnded reason='" reason "'/><Sleep msec='999000'/></Sequence>"
#define ENDINGS ENDED_AS("unreachable") ENDED_AS("stuck") ENDED_AS("cancelled")
#define ONCE(action) TREE("<Fallback><Sequence>" action ENDED_AS("arrived") "</Sequence>" ENDINGS "</Fallback>")

/* On a field that is all floor, and on the grid map of some rows. */
Scene *stage_field(uint32_t side, const char *world, const char *tree);
Scene *stage_map(const char *rows, const char *world, const char *tree);

/* These each step one tick. Joining returns the avatar's slot. */
uint32_t stage_join(Scene *scene);
void stage_leave(Scene *scene);
void stage_steer(Scene *scene, float x, float z);

const char *stage_state(const Scene *scene, uint32_t slot);
Vec3 stage_position(const Scene *scene, uint32_t slot);
float stage_distance(const Scene *scene, uint32_t slot, Vec3 point);
float stage_speed(const Scene *scene, uint32_t slot);

/* Steps until the first NPC is in a state, and returns how long that took. Fails the test at the limit. */
float stage_await(Scene *scene, const char *state, float limit_s);

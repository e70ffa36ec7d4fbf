#include "proto/client/track.h"

#include <string.h>

#define BLEND_S 0.1f
#define FADE_S 0.15f
#define FASTEST_FADE_M_S 4.0f
#define TURN_S 0.1f
#define TELEPORT_M 2.0f
#define WHOLE_TURN (NPCD_RADIANS_PER_STEP * NPCD_FACING_STEPS)

static float share_of(const NpcdMoment *moment, const NpcdMoment *since, float length_s)
{
    float elapsed_s = npcd_seconds_after(moment, since->tick) - since->fraction * since->tick_s;
    return fminf(fmaxf(elapsed_s / length_s, 0.0f), 1.0f);
}

/* False, and 0, if it is so far that the entity must have been put there. */
static bool take_gap(const float from[3], const float to[3], float gap[3])
{
    for (int i = 0; i < 3; i++)
        gap[i] = to[i] - from[i];
    if (gap[0] * gap[0] + gap[1] * gap[1] + gap[2] * gap[2] < TELEPORT_M * TELEPORT_M)
        return true;
    memset(gap, 0, 3 * sizeof *gap);
    return false;
}

static void lean_towards(const NpcdMotion *key, const NpcdMotion *next, const NpcdMoment *moment, float position[3])
{
    float between_s = (float)(int32_t)(next->tick - key->tick) * moment->tick_s;
    float share = 1.0f + npcd_seconds_after(moment, next->tick) / fminf(between_s, BLEND_S);
    float drifted[3], actual[3], gap[3];
    npcd_motion_position(key, between_s, drifted);
    npcd_motion_position(next, 0.0f, actual);
    if (!(between_s > 0.0f && share > 0.0f && take_gap(drifted, actual, gap)))
        return;
    for (int i = 0; i < 3; i++)
        position[i] += gap[i] * share;
}

/* Without the offset. Before its oldest key, an entity waits there. */
static const NpcdMotion *follow_keys(const NpcdTrack *track, const NpcdMoment *moment, float position[3])
{
    uint32_t index = 0;
    while (index + 1 < track->key_count && npcd_seconds_after(moment, track->keys[index].tick) < 0.0f)
        index++;
    const NpcdMotion *key = &track->keys[index];
    npcd_motion_position(key, fmaxf(npcd_seconds_after(moment, key->tick), 0.0f), position);
    if (index > 0)
        lean_towards(key, key - 1, moment, position);
    return key;
}

/* A large correction takes longer, or it would look like a jump. */
static float fade_s(const float offset[3])
{
    float length_m = sqrtf(offset[0] * offset[0] + offset[1] * offset[1] + offset[2] * offset[2]);
    return fmaxf(length_m / FASTEST_FADE_M_S, FADE_S);
}

void npcd_track_sample(const NpcdTrack *track, const NpcdMoment *moment, float position[3], float velocity[3])
{
    const NpcdMotion *key = follow_keys(track, moment, position);
    float left = 1.0f - share_of(moment, &track->offset_at, fade_s(track->offset));
    for (int i = 0; i < 3; i++) {
        position[i] += track->offset[i] * left;
        velocity[i] = (float)key->velocity_cm_s[i] * 0.01f;
    }
}

float npcd_turn_sample(const NpcdTurn *turn, const NpcdMoment *moment)
{
    float angle = turn->from + remainderf(turn->to - turn->from, WHOLE_TURN) * share_of(moment, &turn->began, TURN_S);
    return angle - WHOLE_TURN * floorf(angle / WHOLE_TURN);
}

static void turn_to(NpcdTurn *turn, uint32_t facing, const NpcdMoment *shown)
{
    float to = npcd_yaw_from_facing(facing);
    if (to != turn->to)
        *turn = (NpcdTurn){npcd_turn_sample(turn, shown), to, *shown};
}

void npcd_track_begin(NpcdTrack *track, const NpcdEntity *entity, const NpcdMoment *shown)
{
    float yaw = npcd_yaw_from_facing(entity->facing);
    float head = npcd_yaw_from_facing(entity->facing + entity->head_turn);
    *track =
        (NpcdTrack){.keys = {entity->motion}, .key_count = 1, .yaw = {yaw, yaw, *shown}, .head = {head, head, *shown}};
}

void npcd_track_update(NpcdTrack *track, const NpcdEntity *entity, const NpcdMoment *shown)
{
    turn_to(&track->yaw, entity->facing, shown);
    turn_to(&track->head, entity->facing + entity->head_turn, shown);
    if (memcmp(&track->keys[0], &entity->motion, sizeof entity->motion) == 0)
        return;

    float before[3], after[3], velocity[3];
    npcd_track_sample(track, shown, before, velocity);
    memmove(&track->keys[1], &track->keys[0], (NPCD_TRACK_KEYS - 1) * sizeof(NpcdMotion));
    track->keys[0] = entity->motion;
    track->key_count += track->key_count < NPCD_TRACK_KEYS;
    follow_keys(track, shown, after);
    take_gap(after, before, track->offset);
    track->offset_at = *shown;
}

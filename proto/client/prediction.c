#include "proto/client/prediction.h"

#include <string.h>

#define ERROR_HALF_LIFE_S 0.05
#define TELEPORT_M 3.0f

static void step(NpcdPrediction *prediction, uint64_t sequence)
{
    NpcdInput input;
    npcd_input_from_steering(&prediction->inputs[sequence % NPCD_INPUT_HISTORY], &input);
    memcpy(prediction->before, prediction->pose.position, sizeof prediction->before);
    if (!prediction->is_held)
        npcd_avatar_step(&prediction->pose, &prediction->body, &input, prediction->tick_s, prediction->collide,
                         prediction->context);
}

void npcd_prediction_add_input(NpcdPrediction *prediction, const NpcdInput *input)
{
    npcd_steering_from_input(input, &prediction->inputs[++prediction->newest % NPCD_INPUT_HISTORY]);
    if (prediction->is_known)
        step(prediction, prediction->newest);
}

static bool has_pose(const Npcd__Snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->n_pose; i++) {
        if (!(fabsf(snapshot->pose[i]) < 1e7f))
            return false;
    }
    return snapshot->n_pose == NPCD_POSE_VALUES;
}

void npcd_prediction_reconcile(NpcdPrediction *prediction, const Npcd__Snapshot *snapshot)
{
    if (snapshot->input_sequence > prediction->newest)
        return;
    prediction->applied = snapshot->input_sequence;
    uint64_t reflected = prediction->applied + snapshot->inputs_assumed;
    if (!prediction->is_wanted || !has_pose(snapshot) || reflected > prediction->newest ||
        prediction->newest - reflected >= NPCD_INPUT_HISTORY)
        return;

    NpcdPose old = prediction->pose;
    float old_before[3];
    memcpy(old_before, prediction->before, sizeof old_before);
    const float *pose = snapshot->pose;
    prediction->pose = (NpcdPose){{pose[0], pose[1], pose[2]}, pose[3], pose[4]};
    prediction->is_held = snapshot->is_held;
    for (uint64_t sequence = reflected + 1; sequence <= prediction->newest; sequence++)
        step(prediction, sequence);

    float moved[3];
    for (int i = 0; i < 3; i++)
        moved[i] = prediction->pose.position[i] - old.position[i];
    float moved_m = sqrtf(moved[0] * moved[0] + moved[1] * moved[1] + moved[2] * moved[2]);
    bool jumps = !prediction->is_known || !(moved_m < TELEPORT_M);
    for (int i = 0; i < 3; i++) {
        prediction->before[i] = jumps ? prediction->pose.position[i] : old_before[i] + moved[i];
        prediction->error[i] = jumps ? 0.0f : prediction->error[i] - moved[i];
    }
    prediction->last_error_m = jumps ? 0.0f : moved_m;
    prediction->is_known = true;
}

void npcd_prediction_fade(NpcdPrediction *prediction, double elapsed_s)
{
    float left = (float)exp2(-elapsed_s / ERROR_HALF_LIFE_S);
    for (int i = 0; i < 3; i++)
        prediction->error[i] *= left;
}

void npcd_prediction_sample(const NpcdPrediction *prediction, float fraction, float position[3])
{
    for (int i = 0; i < 3; i++)
        position[i] = prediction->before[i] + (prediction->pose.position[i] - prediction->before[i]) * fraction +
                      prediction->error[i];
}

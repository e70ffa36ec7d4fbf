/*
 * The inputs that the server has yet to apply, and where they will put the avatar. Private to the client library.
 *
 * Each snapshot says where the avatar was after some input. The later ones are played again from there, and whatever
 * that changes on the screen is faded in.
 */
#pragma once

#include "proto/avatar.h"
#include "proto/codec.h"

enum { NPCD_INPUT_HISTORY = 256 };

typedef struct {
    bool is_wanted;
    NpcdCollide collide;
    void *context;
    NpcdBody body;
    float tick_s;

    NpcdSteering inputs[NPCD_INPUT_HISTORY]; /* by sequence */
    uint64_t newest, applied;

    bool is_known; /* the rest is of no use until a snapshot has had a pose */
    bool is_held;
    NpcdPose pose;   /* after the newest input */
    float before[3]; /* and its position before that */
    float error[3];  /* added to what is drawn */
    float last_error_m;
} NpcdPrediction;

void npcd_prediction_add_input(NpcdPrediction *prediction, const NpcdInput *input);
void npcd_prediction_reconcile(NpcdPrediction *prediction, const Npcd__Snapshot *snapshot);
void npcd_prediction_fade(NpcdPrediction *prediction, double elapsed_s);

/* `fraction` is how much of a tick has passed since the newest input was due. */
void npcd_prediction_sample(const NpcdPrediction *prediction, float fraction, float position[3]);

/* What to draw now. */
#include "proto/client/internal.h"

double npcd_session_shown_tick(const NpcdSession *session)
{
    return fmax(session->clock.shown_s * session->tick_rate, 0.0);
}

NpcdMoment npcd_session_moment(const NpcdSession *session)
{
    double ticks = npcd_session_shown_tick(session);
    return (NpcdMoment){(uint32_t)(uint64_t)ticks, (float)(ticks - floor(ticks)), (float)session->clock.tick_s};
}

static void sample_prediction(const NpcdSession *session, NpcdSample *sample)
{
    const NpcdPrediction *prediction = &session->prediction;
    double until_next = (session->connection.next_input_s - session->now_s) * session->tick_rate;
    npcd_prediction_sample(prediction, (float)fmin(fmax(1.0 - until_next, -1.0), 1.0), sample->position);
    sample->velocity[0] = prediction->pose.velocity_x;
    sample->velocity[2] = prediction->pose.velocity_z;
    if (!prediction->is_held && prediction->newest > 0) {
        sample->yaw =
            npcd_yaw_from_facing((uint32_t)prediction->inputs[prediction->newest % NPCD_INPUT_HISTORY].facing);
        sample->look_yaw = sample->yaw;
    }
}

uint32_t npcd_session_sample(const NpcdSession *session, NpcdSample *samples, uint32_t capacity)
{
    const NpcdReplica *replica = &session->replica;
    NpcdMoment moment = npcd_session_moment(session);
    uint32_t count = replica->count < capacity ? replica->count : capacity;
    for (uint32_t i = 0; i < count; i++) {
        const NpcdEntity *entity = &replica->entities[i];
        const NpcdTrack *track = &npcd_replica_cell(replica, entity)->track;
        samples[i] = (NpcdSample){
            .entity = *entity,
            .yaw = npcd_turn_sample(&track->yaw, &moment),
            .look_yaw = npcd_turn_sample(&track->head, &moment),
            .action_s = npcd_seconds_after(&moment, entity->action.tick),
            .is_avatar = npcd_id_equal(npcd_entity_id(entity), session->avatar),
        };
        npcd_track_sample(track, &moment, samples[i].position, samples[i].velocity);
        if (samples[i].is_avatar && session->prediction.is_known)
            sample_prediction(session, &samples[i]);
    }
    return count;
}

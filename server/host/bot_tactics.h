/* What each kind of bot does with a frame. Private to the bots. */
#pragma once

#include "server/host/bot.h"

typedef struct {
    Bot *bot;
    NpcdSession *session;
    const NpcdEntity *avatar; /* alive */
    Vec3 here;
} BotTurn;

void bot_take_turn(const BotTurn *turn);

/* Leaves its quarry alone, and wanders for a moment. */
void bot_give_up(Bot *bot);

Vec3 bot_position_of(const NpcdSession *session, const NpcdEntity *entity);
bool bot_action_is(const NpcdSession *session, const NpcdAction *action, const char *name);

static inline float bot_speed_m_s(const NpcdEntity *entity)
{
    return vec2_length((Vec2){(float)entity->motion.velocity_cm_s[0], (float)entity->motion.velocity_cm_s[2]}) / 100.0f;
}

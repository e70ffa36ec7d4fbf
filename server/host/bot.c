/* What a bot makes of the news, and its record. */
#include "server/host/bot_tactics.h"

#include <string.h>

const char *const BOT_KIND_NAMES[BOT_KIND_COUNT] = {
    [BOT_WALK] = "walk", [BOT_SNEAK] = "sneak", [BOT_FIGHT] = "fight", [BOT_IDLE] = "idle"};

const char *const TALLY_NAMES[TALLY_COUNT] = {
    [TALLY_ATTACKS] = "attacks",       [TALLY_HITS] = "hits",     [TALLY_TAKEDOWNS] = "takedowns",
    [TALLY_KILLS] = "kills",           [TALLY_THROWS] = "throws", [TALLY_REFUSALS] = "refusals",
    [TALLY_HITS_TAKEN] = "hits_taken", [TALLY_DEATHS] = "deaths", [TALLY_RESPAWNS] = "respawns",
    [TALLY_BARKS] = "barks",
};

static void learn_from_refusal(Bot *bot, const NpcdSession *session, const NpcdEvent *event)
{
    const char *reason = npcd_session_name(session, NPCD_REFUSAL_NAMES, event->name);
    const NpcdEntity *avatar = npcd_session_avatar(session);
    if (strcmp(reason, "no_ammo") == 0 && avatar)
        bot->empty_weapon = avatar->wielded;
    else if (strcmp(reason, "no_target") == 0 || strcmp(reason, "no_sight") == 0 || strcmp(reason, "on_guard") == 0)
        bot_give_up(bot);
}

static void hear(Bot *bot, const NpcdSession *session, const NpcdEvent *event)
{
    uint64_t *tallies = bot->record.tallies;
    bool is_actor = npcd_id_equal(event->actor, bot->self);
    bool is_subject = npcd_id_equal(event->subject, bot->self);
    switch (event->kind) {
    case NPCD_HIT:
        tallies[TALLY_HITS] += is_actor;
        tallies[TALLY_HITS_TAKEN] += is_subject;
        break;
    case NPCD_DEATH:
        tallies[TALLY_KILLS] += is_actor;
        tallies[TALLY_DEATHS] += is_subject;
        break;
    case NPCD_THROWN:
        tallies[TALLY_THROWS] += is_actor;
        break;
    case NPCD_BARK:
        tallies[TALLY_BARKS]++;
        break;
    case NPCD_REFUSAL:
        tallies[TALLY_REFUSALS]++;
        learn_from_refusal(bot, session, event);
        break;
    default:
        break;
    }
}

static void follow_own_life(Bot *bot, NpcdId self)
{
    if (self.generation == 0 || npcd_id_equal(self, bot->self))
        return;
    bot->record.tallies[TALLY_RESPAWNS] += bot->self.generation != 0;
    bot->self = self;
    bot->last_action = (NpcdAction){0};
    bot->empty_weapon = 0;
}

static void watch_self(Bot *bot, const NpcdSession *session, const NpcdEntity *avatar)
{
    double metres = (double)bot_speed_m_s(avatar) / BOT_FRAME_RATE;
    bot->record.metres += metres;
    bot->record.metres_crouched += avatar->gait == NPCD_CROUCH ? metres : 0.0;

    const NpcdAction *action = &avatar->action;
    bool is_new = action->name != bot->last_action.name || action->tick != bot->last_action.tick;
    bool has_just_landed =
        action->outcome == NPCD_OUTCOME_HIT && (is_new || bot->last_action.outcome != NPCD_OUTCOME_HIT);
    bot->record.tallies[TALLY_ATTACKS] += is_new && bot_action_is(session, action, "attack");
    bot->record.tallies[TALLY_TAKEDOWNS] += has_just_landed && bot_action_is(session, action, "takedown");
    bot->last_action = *action;
}

void bot_play_frame(Bot *bot, NpcdSession *session)
{
    /* A death and the avatar that follows it may come in one frame, so events are read as the old one first. */
    if (bot->self.generation == 0)
        follow_own_life(bot, *npcd_session_avatar_id(session));
    for (NpcdEvent event; npcd_session_next_event(session, &event);)
        hear(bot, session, &event);
    follow_own_life(bot, *npcd_session_avatar_id(session));

    bot->frame++;
    const NpcdEntity *avatar = npcd_session_avatar(session);
    if (!avatar)
        return;
    watch_self(bot, session, avatar);
    if (!npcd_entity_is_dead(avatar))
        bot_take_turn(&(BotTurn){bot, session, avatar, bot_position_of(session, avatar)});
}

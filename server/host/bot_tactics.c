#include "server/host/bot_tactics.h"

#include "world/core/angle.h"

#include <string.h>

#define STALLED_BELOW_M_S 0.3f
#define SAME_FLOOR_M 2.0f
#define HUNTS_WITHIN_M 40.0f
#define RUNS_BEYOND_M 14.0f /* these two are just beyond where footsteps carry by default */
#define WALKS_BEYOND_M 4.0f
#define OUTPACES_A_CROUCH_M_S 1.3f
#define CIRCLES_AT_M 9.0f
#define WATCHED_ANGLE (0.4f * PI)
#define THROW_BEYOND_M 4.0f
#define BEHIND_M 0.9f
#define ARMS_LENGTH_M 1.4f
#define DOOR_REACH_M 1.8f
#define SIDESTEP_M 8.0f
#define DOOR_DETOUR_M 25.0f
#define ARRIVED_M 0.6f
#define RANGED_FROM_M 4.0f
#define GATHERS_WITHIN_M 10.0f
#define STRAYS_BEYOND_M 20.0f

/* Of a weapon's range. The rest allows for the target's moving while the deed travels. */
#define SAFE_RANGE 0.85f

enum {
    FRAMES_TO_GET_GOING = 15,
    MAX_FRAMES_ON_HEADING = 6 * BOT_FRAME_RATE,
    MAX_DETOURS = 4,
    MAX_STALLS_REMEMBERED = 12,
    MAX_FRAMES_ON_DETOUR = 8 * BOT_FRAME_RATE,
    FRAMES_BETWEEN_DEEDS = 8,
    FRAMES_BETWEEN_SEARCHES = 15,
    MEAN_FRAMES_TO_THROW = 3 * BOT_FRAME_RATE,
    MEAN_FRAMES_TO_DODGE = BOT_FRAME_RATE,
};

Vec3 bot_position_of(const NpcdSession *session, const NpcdEntity *entity)
{
    float position[3];
    npcd_session_position(session, entity, 0.0f, position);
    return (Vec3){position[0], position[1], position[2]};
}

bool bot_action_is(const NpcdSession *session, const NpcdAction *action, const char *name)
{
    return strcmp(npcd_session_name(session, NPCD_ACTION_NAMES, action->name), name) == 0;
}

static bool is_acting(const NpcdSession *session, const NpcdEntity *entity)
{
    float elapsed_ticks = npcd_session_action_seconds(session, entity) * (float)npcd_session_tick_rate(session);
    return entity->action.name != 0 && entity->action.outcome != NPCD_OUTCOME_INTERRUPTED &&
           elapsed_ticks <= (float)entity->action.ticks;
}

static void ask(const BotTurn *turn, NpcdDeed deed)
{
    Bot *bot = turn->bot;
    if (bot->frame >= bot->next_deed_at && !is_acting(turn->session, turn->avatar) &&
        npcd_session_do(turn->session, &deed))
        bot->next_deed_at = bot->frame + FRAMES_BETWEEN_DEEDS;
}

static bool is_one_in(Bot *bot, uint32_t count)
{
    return random_below(&bot->random, count) == 0;
}

static Vec3 base_of(const NpcdFixture *fixture)
{
    return (Vec3){fixture->base[0], fixture->base[1], fixture->base[2]};
}

/* Finds one within reach whose state is not the given one. */
static bool find_fixture(const BotTurn *turn, NpcdFixtureKind kind, uint32_t not_state, float reach_m, uint32_t *number)
{
    uint32_t count;
    const NpcdFixture *fixtures = npcd_session_fixtures(turn->session, kind, &count);
    for (*number = 0; *number < count; (*number)++) {
        const NpcdFixture *fixture = &fixtures[*number];
        if (fixture->state != not_state && vec3_distance(base_of(fixture), turn->here) < reach_m)
            return true;
    }
    return false;
}

void bot_give_up(Bot *bot)
{
    if (bot->quarry.generation != 0)
        bot->shunned[bot->shun_count++ % BOT_MOST_SHUNNED] = bot->quarry;
    bot->quarry = (NpcdId){0};
    bot->detours = 0;
    bot->detours_until = 0;
    bot->turns_at = bot->frame;
    bot->roams_until = bot->frame + BOT_FRAME_RATE + random_below(&bot->random, BOT_FRAME_RATE);
}

/* Walks straight for a while, and then another way. */
static void roam(Bot *bot)
{
    if (bot->frame < bot->turns_at)
        return;
    float yaw = random_between(&bot->random, -PI, PI);
    Vec2 direction = yaw_direction(yaw);
    bool runs = bot->kind != BOT_SNEAK && is_one_in(bot, 4);
    bot->input = (NpcdInput){direction.x, direction.z, yaw, runs ? NPCD_RUN : NPCD_WALK};
    bot->turns_at = bot->frame + BOT_FRAME_RATE + random_below(&bot->random, MAX_FRAMES_ON_HEADING);
}

static Vec3 step_from(Vec3 place, float yaw, float distance_m)
{
    Vec2 direction = yaw_direction(yaw);
    return (Vec3){place.x + direction.x * distance_m, place.y, place.z + direction.z * distance_m};
}

/* Through any door nearby, or else along the wall. */
static Vec3 choose_detour(const BotTurn *turn)
{
    Bot *bot = turn->bot;
    uint32_t count;
    const NpcdFixture *doors = npcd_session_fixtures(turn->session, NPCD_DOORS, &count);
    if (count > 0) {
        Vec3 door = base_of(&doors[random_below(&bot->random, count)]);
        if (vec3_distance(door, turn->here) < DOOR_DETOUR_M && fabsf(door.y - turn->here.y) < SAME_FLOOR_M)
            return door;
    }
    return step_from(turn->here, bot->input.yaw + (is_one_in(bot, 2) ? PI : -PI) / 2.0f, SIDESTEP_M);
}

static bool is_on_way_to_meeting(const Bot *bot)
{
    return bot->meeting && !bot->has_gathered;
}

/* It runs off to the side or back, and may go further each time, so that no dead end holds it for good. */
static void cast_about(Bot *bot)
{
    float yaw = angle_wrap(bot->input.yaw + random_between(&bot->random, PI / 2.0f, 3.0f * PI / 2.0f));
    Vec2 direction = yaw_direction(yaw);
    bot->input = (NpcdInput){direction.x, direction.z, yaw, NPCD_RUN};
    bot->stalls = min_u32(bot->stalls + 1, MAX_STALLS_REMEMBERED);
    bot->casts_until = bot->frame + FRAMES_TO_GET_GOING + random_below(&bot->random, bot->stalls * BOT_FRAME_RATE);
}

/* When it is getting nowhere, it opens the door that is in the way or tries something else. */
static void get_unstuck(const BotTurn *turn)
{
    Bot *bot = turn->bot;
    bool is_trying = bot->input.move_x != 0.0f || bot->input.move_z != 0.0f;
    bool is_stalled = is_trying && bot_speed_m_s(turn->avatar) < STALLED_BELOW_M_S;
    bot->frames_stalled = is_stalled && !is_acting(turn->session, turn->avatar) ? bot->frames_stalled + 1 : 0;
    if (bot->frames_stalled < FRAMES_TO_GET_GOING)
        return;

    bot->frames_stalled = 0;
    uint32_t door;
    if (find_fixture(turn, NPCD_DOORS, NPCD_DOOR_OPEN, DOOR_REACH_M, &door) && !is_one_in(bot, 4)) {
        ask(turn, (NpcdDeed){NPCD_USE_DOOR, .number = door});
    } else if (is_on_way_to_meeting(bot)) {
        cast_about(bot);
    } else if (bot->quarry.generation != 0 && bot->detours++ < MAX_DETOURS) {
        bot->detour = choose_detour(turn);
        bot->detours_until = bot->frame + MAX_FRAMES_ON_DETOUR;
    } else {
        bot_give_up(bot);
    }
}

static bool is_prey(const BotTurn *turn, const NpcdEntity *entity)
{
    return entity->health > 0 && entity->archetype != turn->avatar->archetype;
}

static bool is_shunned(const Bot *bot, const NpcdEntity *entity)
{
    for (uint32_t i = 0; i < BOT_MOST_SHUNNED; i++) {
        if (npcd_id_equal(bot->shunned[i], npcd_entity_id(entity)))
            return true;
    }
    return false;
}

/* The nearest. A sneak wants one who is not after it, and a fighter turns on one who is, even if it was shunned. */
static NpcdId search(const BotTurn *turn)
{
    const Bot *bot = turn->bot;
    uint32_t count;
    const NpcdEntity *entities = npcd_session_entities(turn->session, &count);
    NpcdId best = {0};
    float nearest_m = HUNTS_WITHIN_M;
    for (const NpcdEntity *entity = entities; entity < entities + count; entity++) {
        if (!is_prey(turn, entity))
            continue;
        bool is_after_it = npcd_id_equal(entity->target, bot->self);
        if (is_after_it ? bot->kind == BOT_SNEAK && !npcd_id_equal(bot->quarry, npcd_entity_id(entity))
                        : is_shunned(bot, entity))
            continue;
        Vec3 there = bot_position_of(turn->session, entity);
        float distance_m = vec3_distance(there, turn->here);
        if (distance_m < nearest_m && fabsf(there.y - turn->here.y) < SAME_FLOOR_M) {
            best = npcd_entity_id(entity);
            nearest_m = distance_m;
        }
    }
    return best;
}

/* NULL while it should roam. */
static const NpcdEntity *find_quarry(const BotTurn *turn)
{
    Bot *bot = turn->bot;
    if (bot->frame < bot->roams_until)
        return NULL;
    if (bot->frame % FRAMES_BETWEEN_SEARCHES == 1) {
        bot->quarry = search(turn);

        /* With nobody left to try, it forgives one of those that it gave up on. */
        if (bot->quarry.generation == 0 && is_one_in(bot, 2))
            bot->shunned[random_below(&bot->random, BOT_MOST_SHUNNED)] = (NpcdId){0};
    }
    const NpcdEntity *quarry = npcd_session_find(turn->session, bot->quarry.slot, bot->quarry.generation);
    if (!quarry || !is_prey(turn, quarry))
        return NULL;
    bot->turns_at = bot->frame;
    return quarry;
}

static float yaw_towards(const BotTurn *turn, Vec3 place)
{
    return yaw_of(vec3_ground(vec3_sub(place, turn->here)));
}

static void head_for(const BotTurn *turn, Vec3 place, NpcdGait gait)
{
    float yaw = yaw_towards(turn, place);
    Vec2 direction = yaw_direction(yaw);
    turn->bot->input = (NpcdInput){direction.x, direction.z, yaw, gait};
}

static void stand_facing(const BotTurn *turn, Vec3 place, NpcdGait gait)
{
    turn->bot->input = (NpcdInput){.yaw = yaw_towards(turn, place), .gait = gait};
}

/* It goes round towards the other's back, and may throw a stone on the far side to turn them. */
static void circle(const BotTurn *turn, Vec3 there, float bearing, float off_look)
{
    float distance_m = vec3_distance(there, turn->here);
    Vec3 aside = step_from(there, bearing + copysignf(PI / 4.0f, off_look), min_f32(1.5f * distance_m, CIRCLES_AT_M));
    head_for(turn, aside, NPCD_CROUCH);
    if (distance_m < CIRCLES_AT_M && is_one_in(turn->bot, MEAN_FRAMES_TO_THROW)) {
        Vec3 beyond = step_from(there, bearing, -THROW_BEYOND_M);
        ask(turn, (NpcdDeed){NPCD_THROW, .point = {beyond.x, beyond.y, beyond.z}});
    }
}

/* It comes up from behind, as fast as it can without being heard. */
static void sneak(const BotTurn *turn, const NpcdEntity *quarry)
{
    Vec3 there = bot_position_of(turn->session, quarry);
    float distance_m = vec3_distance(there, turn->here);
    if (distance_m < ARMS_LENGTH_M) {
        stand_facing(turn, there, NPCD_CROUCH);
        ask(turn, (NpcdDeed){NPCD_TAKEDOWN, npcd_entity_id(quarry)});
        return;
    }

    float look_yaw = npcd_yaw_from_facing(quarry->facing + quarry->head_turn);
    float bearing = yaw_towards(turn, there) + PI;
    float off_look = angle_wrap(bearing - look_yaw);
    if (fabsf(off_look) < WATCHED_ANGLE && distance_m < RUNS_BEYOND_M) {
        circle(turn, there, bearing, off_look);
        return;
    }
    NpcdGait gait = NPCD_CROUCH;
    if (distance_m > RUNS_BEYOND_M)
        gait = NPCD_RUN;
    else if (distance_m > WALKS_BEYOND_M || bot_speed_m_s(quarry) > OUTPACES_A_CROUCH_M_S)
        gait = NPCD_WALK;
    head_for(turn, step_from(there, look_yaw, -BEHIND_M), gait);
}

/* The one with the longest range, or NULL. */
static const NpcdStack *choose_weapon(const BotTurn *turn)
{
    uint32_t count;
    const NpcdStack *stacks = npcd_session_inventory(turn->session, &count);
    const NpcdStack *best = NULL;
    for (const NpcdStack *stack = stacks; stack < stacks + count; stack++) {
        if (stack->item != turn->bot->empty_weapon && stack->range > (best ? best->range : 0.0f))
            best = stack;
    }
    return best;
}

static NpcdDeedKind choose_blow(const BotTurn *turn, const NpcdEntity *quarry, const NpcdStack *weapon)
{
    if (weapon->magazine > 0 && weapon->loaded == 0)
        return NPCD_RELOAD;
    bool is_threatened =
        npcd_id_equal(quarry->action.target, turn->bot->self) && quarry->action.outcome == NPCD_OUTCOME_PENDING;
    if (is_threatened && is_one_in(turn->bot, MEAN_FRAMES_TO_DODGE))
        return NPCD_DODGE;
    bool has_aimed = bot_action_is(turn->session, &turn->avatar->action, "aim");
    return weapon->range > RANGED_FROM_M && !has_aimed ? NPCD_AIM : NPCD_ATTACK;
}

static void fight(const BotTurn *turn, const NpcdEntity *quarry, const NpcdStack *weapon)
{
    Vec3 there = bot_position_of(turn->session, quarry);
    if (vec3_distance(there, turn->here) > SAFE_RANGE * weapon->range) {
        head_for(turn, there, NPCD_RUN);
        return;
    }
    stand_facing(turn, there, NPCD_WALK);
    ask(turn, (NpcdDeed){choose_blow(turn, quarry, weapon), npcd_entity_id(quarry), .item = weapon->item});
}

/* Not at every chance, as it may be something that it has no room for. */
static void loot(const BotTurn *turn)
{
    uint32_t number;
    if (is_one_in(turn->bot, FRAMES_BETWEEN_DEEDS) &&
        find_fixture(turn, NPCD_GROUND_ITEMS, 0, ARMS_LENGTH_M, &number)) {
        ask(turn, (NpcdDeed){NPCD_PICK_UP});
        turn->bot->empty_weapon = 0;
    }
}

static bool is_on_detour(const BotTurn *turn, const NpcdEntity *quarry)
{
    Bot *bot = turn->bot;
    bool is_upon_it = vec3_distance(bot_position_of(turn->session, quarry), turn->here) < ARMS_LENGTH_M;
    if (is_upon_it || vec2_length(vec3_ground(vec3_sub(bot->detour, turn->here))) < ARRIVED_M)
        bot->detours_until = 0;
    return bot->frame < bot->detours_until;
}

static void mind_meeting(const BotTurn *turn)
{
    Bot *bot = turn->bot;
    Meeting *meeting = bot->meeting;
    if (!meeting->is_known)
        *meeting = (Meeting){true, turn->here};

    float distance_m = vec2_length(vec3_ground(vec3_sub(meeting->place, turn->here)));
    bot->has_gathered = distance_m < (bot->has_gathered ? STRAYS_BEYOND_M : GATHERS_WITHIN_M);
    if (bot->has_gathered)
        bot->stalls = 0;
    else if (bot->frame >= bot->casts_until)
        head_for(turn, meeting->place, NPCD_RUN);
}

void bot_take_turn(const BotTurn *turn)
{
    Bot *bot = turn->bot;
    if (bot->meeting)
        mind_meeting(turn);
    if (bot->kind == BOT_IDLE && !is_on_way_to_meeting(bot)) {
        bot->input = (NpcdInput){.yaw = bot->input.yaw};
        return;
    }
    get_unstuck(turn);
    if (is_on_way_to_meeting(bot))
        return;

    const NpcdStack *weapon = bot->kind == BOT_FIGHT ? choose_weapon(turn) : NULL;
    const NpcdEntity *quarry = weapon || bot->kind == BOT_SNEAK ? find_quarry(turn) : NULL;
    if (!quarry)
        roam(bot);
    else if (is_on_detour(turn, quarry))
        head_for(turn, bot->detour, weapon ? NPCD_RUN : NPCD_WALK);
    else if (weapon)
        fight(turn, quarry, weapon);
    else
        sneak(turn, quarry);
    if (bot->kind == BOT_FIGHT)
        loot(turn);
}

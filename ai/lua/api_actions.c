/* What an action can make its agent do. Like any node, it sends commands, which the world applies as the tick ends. */
#include "ai/lua/api.h"
#include "ai/lua/entities.h"
#include "ai/lua/nodes.h"
#include "ai/lua/values.h"
#include "world/core/angle.h"

#define USUAL_ARRIVE_M 0.5f

enum { STEPS_PER_MOVE = 100 };

static ActionMemory *memory_of(lua_State *lua)
{
    const Call *call = call_of(lua);
    if (call->scripted->task.is_instant)
        sandbox_error(lua, "this takes time, and the action has no tick; give it one");
    return call->task->memory;
}

static int send(lua_State *lua, Command command)
{
    call_expect_sent(lua, mind_send(call_of(lua)->mind, command));
    return 0;
}

static int answer(lua_State *lua, bool truth)
{
    lua_pushboolean(lua, truth);
    return 1;
}

static int sleep_for(lua_State *lua)
{
    const Mind *mind = call_of(lua)->mind;
    Tick until = lua_isnoneornil(lua, 1)
                     ? TICK_NEVER
                     : mind_deadline(mind, (double)values_read_number(lua, 1, "the time", 0.0, LONGEST_S));
    memory_of(lua)->sleeps_until = until > mind->now ? until : mind->now + 1;
    return 0;
}

static int go_to(lua_State *lua)
{
    const Call *call = call_of(lua);
    ActionMemory *memory = memory_of(lua);
    Mind *mind = call->mind;
    if (!call->scripted->task.is_move)
        sandbox_error(lua, "only an action that says `moves = true` can move; add that to it");
    Vec3 place = entities_read_place(lua, 1);
    Gait gait = (Gait)luaL_checkoption(lua, 2, "walk", GAIT_NAMES);
    float arrive_m = lua_isnoneornil(lua, 3) ? USUAL_ARRIVE_M : values_read_number(lua, 3, "arrive", 0.05, FARTHEST_M);

    sandbox_charge(lua, STEPS_PER_MOVE);
    NavPoint goal = position_is_nowhere(place) ? (NavPoint){place, NAV_NONE} : ground_near(mind, place);
    const NavMesh *mesh = mind_mesh(mind);
    if (goal.poly == NAV_NONE || nav_island(mesh, goal.poly) != nav_island(mesh, mind_place(mind).poly))
        return answer(lua, false);
    call_expect_sent(lua, held_move_go(&memory->move, mind, goal, gait, arrive_m));
    memory->was_moving = true;
    return answer(lua, true);
}

static int get_move_status(lua_State *lua)
{
    static const char *const WORDS[] = {
        [MOVE_NONE] = "none",   [MOVE_RUNNING] = "running",         [MOVE_ARRIVED] = "arrived",
        [MOVE_STUCK] = "stuck", [MOVE_UNREACHABLE] = "unreachable", [MOVE_CANCELLED] = "cancelled",
    };
    const ActionMemory *memory = memory_of(lua);
    lua_pushstring(lua, WORDS[memory->was_moving ? MOVE_RUNNING : held_move_status(&memory->move, call_of(lua)->mind)]);
    return 1;
}

static int stop(lua_State *lua)
{
    ActionMemory *memory = memory_of(lua);
    held_move_stop(&memory->move, call_of(lua)->mind);
    memory->was_moving = false;
    return 0;
}

static int face(lua_State *lua)
{
    Vec3 place = entities_read_place(lua, 1);
    if (position_is_nowhere(place))
        return answer(lua, false);
    Vec2 towards = vec3_ground(vec3_sub(place, mind_position(call_of(lua)->mind)));
    if (vec2_length_sq(towards) > 0.0f)
        send(lua, (Command){.kind = COMMAND_FACE, .steer.yaw = yaw_of(towards)});
    return answer(lua, true);
}

static int play(lua_State *lua)
{
    const Call *call = call_of(lua);
    Deed deed = {DEED_PLAY, .number = call_read_name(lua, 1, NAME_OF_ACTION)};
    deed.seconds = values_read_number(lua, 2, "the time", 0.0, LONGEST_S);
    if (deed.number < DEED_PLAY)
        sandbox_error(lua, "'%s' is one of npcd's own actions; give the cue another name", lua_tostring(lua, 1));
    uint32_t ticket = mind_new_ticket(call->mind);
    if (!call->scripted->task.is_instant) {
        memory_of(lua)->cue.ticket = ticket;
        memory_of(lua)->was_playing = true;
    }
    return send(lua, (Command){.kind = COMMAND_DEED, .ticket = ticket, .deed = deed});
}

static int get_cue_status(lua_State *lua)
{
    const ActionMemory *memory = memory_of(lua);
    const Mind *mind = call_of(lua)->mind;
    const Actions *actions = &mind->world->combat.actions;
    bool is_done =
        actions->ticket[mind->self.slot] == memory->cue.ticket && actions->outcome[mind->self.slot] == ACTION_DONE;
    if (memory->cue.ticket == 0)
        lua_pushstring(lua, "none");
    else
        lua_pushstring(lua, memory->was_playing ? "running" : is_done ? "done" : "interrupted");
    return 1;
}

static int got_event(lua_State *lua)
{
    const Call *call = call_of(lua);
    EventId event = call_read_event(lua, 1);
    if (!events_have(&call->scripted->events, event))
        sandbox_error(lua, "this action does not wait for '%s'; list it under events", lua_tostring(lua, 1));
    return answer(lua, mind_has_event(call->mind, event));
}

int action_say(lua_State *lua)
{
    return send(lua, (Command){.kind = COMMAND_SAY, .line = call_read_name(lua, 1, NAME_OF_LINE)});
}

int action_noise(lua_State *lua)
{
    float radius_m = values_read_number(lua, 1, "the radius", 0.0, LOUDEST_M);
    Vec3 at = lua_isnone(lua, 2) ? mind_position(call_of(lua)->mind) : api_read_known_place(lua, 2);
    return send(lua, (Command){.kind = COMMAND_NOISE, .noise = {at, radius_m}});
}

int action_raise(lua_State *lua)
{
    enum { TO, TARGET, POINT, AMOUNT };
    static const char *const OPTIONS[] = {"to", "target", "point", "amount", NULL};
    static const char *const AUDIENCES[] = {
        [SCOPE_AGENT] = "self", [SCOPE_SQUAD] = "squad", [SCOPE_WORLD] = "world", NULL};
    Request request = {REQUEST_RAISE, .event = call_read_event(lua, 1)};
    int first = values_push_options(lua, 2, OPTIONS);
    request.audience = (Scope)luaL_checkoption(lua, first + TO, "self", AUDIENCES);
    request.particulars = (Particulars){values_read_entity_or_nobody(lua, first + TARGET),
                                        entities_read_place(lua, first + POINT), .has_point = true};
    if (!lua_isnil(lua, first + AMOUNT))
        request.particulars.amount = values_read_number(lua, first + AMOUNT, "amount", -LARGEST_AMOUNT, LARGEST_AMOUNT);
    call_expect_sent(lua, mind_request(call_of(lua)->mind, &request));
    return 0;
}

static const ApiFunction FUNCTIONS[] = {
    {"sleep", "[seconds]",
     "Puts off the next `tick` for so long, or with no time for ever; or until its move or cue ends, one of its "
     "`events` "
     "comes, or a key that it `watches` changes.",
     IN_ACTION, sleep_for, NAME_OF_NOTHING},
    {"go_to", "place[, gait][, arrive]",
     "Begins a move, or changes its goal: at a walk, and to within 0.5 m, unless told. False if there is no way there.",
     IN_ACTION, go_to, NAME_OF_NOTHING},
    {"move_status", "", "\"none\", \"running\", \"arrived\", \"unreachable\", \"stuck\" or \"cancelled\".", IN_ACTION,
     get_move_status, NAME_OF_NOTHING},
    {"stop", "", "Ends its move.", IN_ACTION, stop, NAME_OF_NOTHING},
    {"face", "place", "Begins to turn on the spot. False if the place is not known.", IN_ACTION, face, NAME_OF_NOTHING},
    {"play", "cue, seconds", "Makes a cue its action, as the Play node does.", IN_ACTION, play, NAME_OF_ACTION},
    {"cue_status", "", "\"none\", \"running\", \"done\", or \"interrupted\", as by a stun.", IN_ACTION, get_cue_status,
     NAME_OF_NOTHING},
    {"got_event", "event", "Whether one of its `events` came for this turn.", IN_ACTION, got_event, NAME_OF_NOTHING},
};

const ApiFamily ACTION_API = {FUNCTIONS, COUNT_OF(FUNCTIONS)};

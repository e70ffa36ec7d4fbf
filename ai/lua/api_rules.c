/* What a rule can do to the world. See effects.h. */
#include "ai/lua/api.h"
#include "ai/lua/entities.h"
#include "ai/lua/freeze.h"
#include "ai/lua/values.h"
#include "world/combat/inventory.h"

#include <stdio.h>

enum { STEPS_PER_EFFECT = 20, STEPS_PER_SPAWN = 1000, STEPS_PER_DOOR = 1000 };

static int queue(lua_State *lua, const RuleEffect *effect)
{
    RuleEffects *effects = &call_of(lua)->scripting->effects;
    sandbox_charge(lua, STEPS_PER_EFFECT);
    if (effects->depth == MAX_RULE_DEPTH)
        sandbox_error(lua, "rules have set each other off %d deep; look for damage that is answered with damage",
                      MAX_RULE_DEPTH);
    if (effects->queue.count == MAX_EFFECTS)
        sandbox_error(lua, "rules may do %d things at a time; spread them over ticks", MAX_EFFECTS);
    ARRAY_PUSH(&effects->queue, *effect);
    effects->queue.items[effects->queue.count - 1].depth = effects->depth + 1;
    return 0;
}

static int queue_with_amount(lua_State *lua, RuleEffectKind kind, const char *what, double most)
{
    RuleEffect effect = {kind, .subject = values_read_entity(lua, 1)};
    effect.amount = values_read_number(lua, 2, what, 0.0, most);
    effect.actor = values_read_entity_or_nobody(lua, 3);
    return queue(lua, &effect);
}

static int damage(lua_State *lua)
{
    return queue_with_amount(lua, EFFECT_DAMAGE, "the damage", LARGEST_AMOUNT);
}

static int heal(lua_State *lua)
{
    return queue_with_amount(lua, EFFECT_HEAL, "the healing", LARGEST_AMOUNT);
}

static int stun(lua_State *lua)
{
    return queue_with_amount(lua, EFFECT_STUN, "the time", LONGEST_S);
}

static int kill_outright(lua_State *lua)
{
    EntityId victim = values_read_entity(lua, 1);
    return queue(lua, &(RuleEffect){EFFECT_KILL, .subject = victim, .actor = values_read_entity_or_nobody(lua, 2)});
}

static int queue_with_item(lua_State *lua, RuleEffectKind kind)
{
    RuleEffect effect = {kind, .number = (uint16_t)(call_read_name(lua, 1, NAME_OF_ITEM) + 1)};
    effect.subject = values_read_entity(lua, 2);
    lua_Integer count = luaL_optinteger(lua, 3, 1);
    luaL_argcheck(lua, count >= 0 && count <= MAX_STACK_COUNT, 3, "the count is out of range");
    effect.amount = (float)count;
    return count > 0 ? queue(lua, &effect) : 0;
}

static int give(lua_State *lua)
{
    return queue_with_item(lua, EFFECT_GIVE);
}

static int take(lua_State *lua)
{
    return queue_with_item(lua, EFFECT_TAKE);
}

static int set_door(lua_State *lua)
{
    RuleEffect effect = {EFFECT_SET_DOOR, .number = call_read_name(lua, 1, PLACE_DOOR)};
    effect.state = (uint16_t)luaL_checkoption(lua, 2, NULL, DOOR_STATE_NAMES);
    sandbox_charge(lua, STEPS_PER_DOOR);
    return queue(lua, &effect);
}

static int set_light(lua_State *lua)
{
    RuleEffect effect = {EFFECT_SET_LIGHT, .number = call_read_name(lua, 1, PLACE_LIGHT)};
    luaL_checktype(lua, 2, LUA_TBOOLEAN);
    effect.state = (uint16_t)lua_toboolean(lua, 2);
    return queue(lua, &effect);
}

/* In the order of the schema, so that which mistake is found first does not depend on hashes. */
static void queue_first_values(lua_State *lua, int table)
{
    const Schema *schema = &call_of(lua)->scripting->ai->def.schema;
    uint32_t unclaimed = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1))
        unclaimed++;
    sandbox_charge(lua, unclaimed + schema->count);
    for (const Key *key = schema->keys; key < schema->keys + schema->count; key++) {
        lua_settop(lua, table);
        sandbox_push_text(lua, key->name);
        if (key->is_sensed || key->scope != SCOPE_AGENT || lua_rawget(lua, table) == LUA_TNIL)
            continue;
        RuleEffect effect = {EFFECT_SET_SPAWNED, .key = key, .value = values_read_for(lua, table + 1, key)};
        if (effect.value.type == VALUE_TEXT)
            snprintf(effect.text.bytes, sizeof effect.text.bytes, "%s", effect.value.text.start);
        queue(lua, &effect);
        unclaimed--;
    }
    if (unclaimed > 0)
        sandbox_error(lua, "this table has something that is not a key of agents; declare it under blackboard");
}

static int spawn(lua_State *lua)
{
    RuleEffect effect = {EFFECT_SPAWN, .number = call_read_name(lua, 1, NAME_OF_ARCHETYPE)};
    luaL_argcheck(lua, effect.number != 0, 1, "players cannot be spawned");
    effect.point = api_read_known_place(lua, 2);
    sandbox_charge(lua, STEPS_PER_SPAWN);
    queue(lua, &effect);
    if (!lua_isnoneornil(lua, 3)) {
        luaL_checktype(lua, 3, LUA_TTABLE);
        freeze_push_contents(lua, 3);
        queue_first_values(lua, lua_gettop(lua));
    }
    return 0;
}

static int remove_npc(lua_State *lua)
{
    return queue(lua, &(RuleEffect){EFFECT_REMOVE, .subject = values_read_entity(lua, 1)});
}

int rule_say(lua_State *lua)
{
    uint16_t line = call_read_name(lua, 1, NAME_OF_LINE);
    return queue(lua, &(RuleEffect){EFFECT_SAY, .actor = values_read_entity(lua, 2), .number = line});
}

int rule_noise(lua_State *lua)
{
    RuleEffect effect = {EFFECT_NOISE, .amount = values_read_number(lua, 1, "the radius", 0.0, LOUDEST_M)};
    effect.point = api_read_known_place(lua, 2);
    effect.actor = values_read_entity_or_nobody(lua, 3);
    return queue(lua, &effect);
}

int rule_raise(lua_State *lua)
{
    static const char *const OPTIONS[] = {"to", "to_squad", NULL};
    RuleEffect effect = {EFFECT_RAISE, .number = call_read_event(lua, 1), .state = SCOPE_WORLD};
    int to = values_push_options(lua, 2, OPTIONS), to_squad = to + 1;

    /* With `{to = target}` and no target, it must not go to everyone. */
    if (lua_istable(lua, 2)) {
        effect.state = lua_isnil(lua, to_squad) ? SCOPE_AGENT : SCOPE_SQUAD;
        effect.subject = values_read_entity_or_nobody(lua, effect.state == SCOPE_AGENT ? to : to_squad);
    }
    return queue(lua, &effect);
}

static Vec3 place_of_event(lua_State *lua, int point, int actor, int target)
{
    const int choices[] = {point, actor, target};
    for (size_t i = 0; i < COUNT_OF(choices); i++) {
        Vec3 place = entities_read_place(lua, choices[i]);
        if (!position_is_nowhere(place))
            return place;
    }
    sandbox_error(lua, "players are told of an event by where it is; give it a point, or an actor or a target");
}

static int emit(lua_State *lua)
{
    enum { ACTOR, TARGET, POINT, AMOUNT, TEXT };
    static const char *const OPTIONS[] = {"actor", "target", "point", "amount", "text", NULL};
    RuleEffect effect = {EFFECT_EMIT};
    snprintf(effect.label, sizeof effect.label, "%s", values_read_text(lua, 1, "an event's name", MAX_LABEL_BYTES));
    int first = values_push_options(lua, 2, OPTIONS);
    effect.actor = values_read_entity_or_nobody(lua, first + ACTOR);
    effect.subject = values_read_entity_or_nobody(lua, first + TARGET);
    effect.point = place_of_event(lua, first + POINT, first + ACTOR, first + TARGET);
    if (!lua_isnil(lua, first + AMOUNT))
        effect.amount = values_read_number(lua, first + AMOUNT, "amount", -LARGEST_AMOUNT, LARGEST_AMOUNT);
    if (!lua_isnil(lua, first + TEXT))
        snprintf(effect.text.bytes, sizeof effect.text.bytes, "%s",
                 values_read_text(lua, first + TEXT, "text", MAX_TEXT_BYTES));
    return queue(lua, &effect);
}

static const ApiFunction FUNCTIONS[] = {
    {"damage", "who, amount[, by]", "Hurts them, whatever their faction. The rules for damage have their say.", IN_RULE,
     damage, NAME_OF_NOTHING},
    {"heal", "who, amount", "Up to their full health.", IN_RULE, heal, NAME_OF_NOTHING},
    {"stun", "who, seconds", "Cuts their action short, and holds them still.", IN_RULE, stun, NAME_OF_NOTHING},
    {"kill", "who[, by]", "With no hit, as a takedown does.", IN_RULE, kill_outright, NAME_OF_NOTHING},
    {"give", "item, who[, count]", "As many as they have room for.", IN_RULE, give, NAME_OF_ITEM},
    {"take", "item, who[, count]", "As many as they have.", IN_RULE, take, NAME_OF_ITEM},
    {"set_door", "door, state", "\"open\", \"closed\" or \"locked\".", IN_RULE, set_door, PLACE_DOOR},
    {"set_light", "light, is_on", "Lights it or puts it out.", IN_RULE, set_light, PLACE_LIGHT},
    {"spawn", "archetype, place[, keys]",
     "Makes an NPC on the nearest ground, with a table of first values for its keys; unless there are `max_spawned` "
     "already.",
     IN_RULE, spawn, NAME_OF_ARCHETYPE},
    {"remove", "npc", "Takes it out of the world, as Despawn does.", IN_RULE, remove_npc, NAME_OF_NOTHING},
    {"emit", "name, options",
     "Tells clients of an event of the game's own, with `actor`, `target`, `point`, `amount` and `text`. It needs one "
     "of "
     "the first three.",
     IN_RULE, emit, NAME_OF_NOTHING},
};

const ApiFamily RULE_API = {FUNCTIONS, COUNT_OF(FUNCTIONS)};

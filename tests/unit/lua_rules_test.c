/* A world's scripted rules. */
#include "ai/script/functions.h"
#include "server/sim/rules.h"
#include "tests/unit/scripted.h"
#include "world/combat/health.h"
#include "world/combat/inventory.h"

#define WORLD                                                                                                          \
    "blackboard: {n: integer, word: text, master: entity, score: {type: integer, scope: world}}\n"                     \
    "items: {coin: {}}\nweapons: {axe: {damage: 10, range: 3, stun: 5s}}\n"                                            \
    "doors: {gate: {at: [30, 0, 30], size: [2, 2, 1]}}\nlights: {lamp: {at: [3, 2, 3], range: 5}}\n"                   \
    "triggers: {porch: {at: [5, 0, 7], size: [1, 2, 1]}}\ntrigger_events: {porch: {enter: knock}}\n"                   \
    "machines: {m: {states: {wait: {do: {WaitForEvent: bell}, to: [{rung: {on: success}}]}, rung: {do: [{Raise: "      \
    "heard}, "                                                                                                         \
    "{Wait: 1h}]}}}}\n"                                                                                                \
    "archetypes: {player: {health: 100, weapon: axe, body_lasts: 1s}, a: {health: 100, brain: m}, imp: {health: 5}}\n" \
    "spawns: [{archetype: a, at: [5, 0, 5], radius: 0}, {archetype: a, at: [9, 0, 5], radius: 0},"                     \
    " {archetype: player, at: [5, 0, 7], radius: 0, yaw: 180}]"

enum { NEAR, FAR, AVATAR };

static EntityId id_of(const Scene *scene, uint32_t slot)
{
    return entities_id(&scene->sim->world->entities, slot);
}

static float health(const Scene *scene, uint32_t slot)
{
    return health_of(scene->sim->world, slot);
}

static void hurt(Scene *scene, uint32_t victim, uint32_t by, float amount)
{
    health_damage(scene->sim->world, id_of(scene, victim), id_of(scene, by), amount);
    scene_run(scene, 1);
}

/* Returns why it was refused. */
static Refusal send(Scene *scene, PlayerCommand command)
{
    uint64_t before[REFUSAL_COUNT];
    const uint64_t *refusals = scene->sim->world->combat.refusals;
    memcpy(before, refusals, sizeof before);
    command.text = command.text ? command.text : "";
    sim_apply(scene->sim, &(Input){INPUT_COMMAND, .command = &command});
    for (Refusal refusal = 0; refusal < REFUSAL_COUNT; refusal++) {
        if (refusals[refusal] != before[refusal])
            return refusal;
    }
    return REFUSED_NOT;
}

TEST(rules_for_damage_change_it_in_turn_or_cancel_it)
{
    Scene *scene =
        scripted_create(WORLD,
                        "npcd.on_damage(function(_, amount, by) if by.is_player then return amount * 2 end end)\n"
                        "npcd.on_damage(function(_, amount) assert(amount ~= 7) return amount > 1 and amount - 1 end)",
                        NULL);
    stage_join(scene);
    sim_apply(scene->sim, &(Input){INPUT_DEED, .deed = {DEED_ATTACK, id_of(scene, NEAR)}});
    scene_run(scene, 30);
    ck_assert_float_eq(health(scene, NEAR), 81.0f);

    health_damage(scene->sim->world, id_of(scene, FAR), id_of(scene, NEAR), 1.0f);
    ck_assert_uint_eq(scene->sim->world->happenings.count, 0);
    hurt(scene, FAR, NEAR, 7.0f);
    ck_assert_float_eq(health(scene, FAR), 93.0f);
    ck_assert_str_eq(scripted_faults(scene), "s.lua:2: on_damage: assertion failed!\n");
    scene_destroy(scene);
}

TEST(a_blow_whose_damage_is_cancelled_does_not_stun)
{
    Scene *scene = scripted_create(WORLD, "npcd.on_damage(function(victim) victim.n = 1 return false end)", NULL);
    stage_join(scene);
    sim_apply(scene->sim, &(Input){INPUT_DEED, .deed = {DEED_ATTACK, id_of(scene, NEAR)}});
    scene_run(scene, 30);
    ck_assert_double_eq(scripted_number(scene, NEAR, "n"), 1);
    ck_assert(!actions_is_doing(&scene->sim->world->combat.actions, NEAR, DEED_STUNNED));
    scene_destroy(scene);
}

TEST(a_rule_can_ask_every_fact_of_an_npc_a_player_and_a_body)
{
    char lua[2000] =
        "npcd.every(0, function() for _, who in ipairs(npcd.all()) do ask(who) end end)\n"
        "npcd.on_death(function(who) ask(who) end) function ask(who) npcd.world.score = npcd.world.score + 1 ";
    for (uint32_t i = 0; function_at(i); i++) {
        const Function *function = function_at(i);
        bool takes_entity = function->parameters[0] == PARAMETER_ENTITY || function->parameters[0] == PARAMETER_PLACE;
        bool is_fact = function_parameter_count(function) == 0;
        bool is_method =
            takes_entity && function_parameter_count(function) == 1 && strcmp(function->name, "position") != 0;
        if (function->needs_world && (is_fact || is_method))
            snprintf(lua + strlen(lua), sizeof lua - strlen(lua), is_fact ? "type(who.%s) " : "who:%s(who) ",
                     function->name);
    }
    snprintf(lua + strlen(lua), sizeof lua - strlen(lua), "end");
    Scene *scene = scripted_create(WORLD, lua, NULL);
    stage_join(scene);
    hurt(scene, NEAR, FAR, 500.0f);
    ck_assert_str_eq(scripted_faults(scene), "");
    ck_assert_double_eq(scripted_number(scene, 0, "score"), 6);
    scene_destroy(scene);
}

TEST(damage_that_answers_damage_comes_to_an_end)
{
    Scene *scene =
        scripted_create(WORLD, "npcd.on_damage(function(victim, _, by)\nnpcd.damage(by, 1, victim) end)", NULL);
    hurt(scene, NEAR, FAR, 1.0f);
    ck_assert_float_eq(health(scene, NEAR) + health(scene, FAR), 191.0f);
    EXPECT_CONTAINS(scripted_faults(scene), "s.lua:2: on_damage: rules have set each other off 8 deep");
    scene_destroy(scene);

    scene = scripted_create(
        WORLD, "npcd.on_damage(function(victim) for _ = 1, 50 do npcd.damage(victim, 1) end return 0 end)", NULL);
    hurt(scene, NEAR, FAR, 1.0f);
    EXPECT_CONTAINS(scripted_faults(scene), "on_damage: ");
    scene_destroy(scene);
}

TEST(a_rule_that_loops_for_ever_is_dropped_for_the_rest_of_the_tick)
{
    Scene *scene = scripted_create(WORLD,
                                   "npcd.on_damage(function() while true do end end)\n"
                                   "npcd.on_damage(function() npcd.world.score = npcd.world.score + 1 end)",
                                   NULL);
    for (int i = 0; i < 10; i++)
        health_damage(scene->sim->world, id_of(scene, NEAR), NOBODY, 1.0f);
    EXPECT_CONTAINS(scripted_faults(scene), "s.lua:1: on_damage: it took over");
    hurt(scene, NEAR, FAR, 1.0f);
    EXPECT_CONTAINS(scripted_faults(scene), "it was not called, as it has used up the script_budget");
    hurt(scene, NEAR, FAR, 1.0f);
    EXPECT_CONTAINS(scripted_faults(scene), "it took over");
    ck_assert_double_eq(scripted_number(scene, 0, "score"), 12);
    ck_assert_float_eq(health(scene, NEAR), 88.0f);
    scene_destroy(scene);
}

TEST(a_death_can_lead_to_others_in_the_same_tick)
{
    Scene *scene = scripted_create(WORLD,
                                   "npcd.on_death(function(victim, by) npcd.world.score = npcd.world.score + 1\n"
                                   "for _, other in ipairs(npcd.near(victim, 5, 'a')) do npcd.kill(other, by) end end)",
                                   NULL);
    scene_run(scene, 10);
    hurt(scene, NEAR, FAR, 500.0f);
    ck_assert(scene->sim->world->entities.is_dead[FAR]);
    ck_assert_str_eq(stage_state(scene, FAR), "idle");
    ck_assert_double_eq(scripted_number(scene, 0, "score"), 2);
    scene_destroy(scene);
}

TEST(rules_hear_of_players_who_join_come_back_and_leave)
{
    Scene *scene = scripted_create(
        WORLD,
        "npcd.on_join(function(player, is_respawn) npcd.give('coin', player, is_respawn and 1 or 5) end)\n"
        "npcd.on_leave(function(player) npcd.world.score = player:carried('coin') end)",
        NULL);
    stage_join(scene);
    ck_assert_uint_eq(inventory_stack(scene->sim->world, AVATAR, names_find(&scene->content->items, "coin") + 1).count,
                      5);
    hurt(scene, AVATAR, NEAR, 500.0f);
    scene_run(scene, 40);
    stage_leave(scene);
    ck_assert_double_eq(scripted_number(scene, 0, "score"), 1);
    scene_destroy(scene);
}

static const char COMMANDS[] =
    "npcd.on_command('mark', function(player, c) if c.amount > 9 then return 'too_far' end\n"
    "  c.target.word = c.text .. c.point.z c.target.master = player end)\n"
    "npcd.on_command('botch', function(player) player.n = 1 npcd.world.score = 1 npcd.kill(player) error('no') end)\n"
    "npcd.on_command('all', function(player, c) npcd.damage(player, 30) npcd.heal(player, 10) npcd.stun(c.target, 5)\n"
    "  npcd.give('coin', player, 3) npcd.take('coin', player) npcd.set_door('gate', 'locked') npcd.set_light('lamp', "
    "false)\n"
    "  npcd.spawn('imp', c.point, {master = player, word = 'made'}) npcd.remove(npcd.all('a')[2]) npcd.say('Ow', "
    "c.target)\n"
    "  npcd.noise(5, player) npcd.emit('boom', {actor = player, amount = 2, text = 'hello'}) end)";

TEST(a_command_reaches_its_rule_or_is_refused)
{
    Scene *scene = scripted_create(WORLD, COMMANDS, NULL);
    stage_join(scene);
    ck_assert_int_eq(send(scene, (PlayerCommand){"mark", "z=", id_of(scene, FAR), {0, 0, 4}}), REFUSED_NOT);
    ck_assert_mem_eq(scripted_read(scene, FAR, "word").text.start, "z=4.0", 5);
    ck_assert(entity_id_equal(scripted_read(scene, FAR, "master").entity, id_of(scene, AVATAR)));
    ck_assert_int_eq(send(scene, (PlayerCommand){"mark", .amount = 10}), REFUSED_TOO_FAR);
    ck_assert_int_eq(send(scene, (PlayerCommand){"mark", .amount = NAN}), REFUSED_MALFORMED);
    ck_assert_int_eq(send(scene, (PlayerCommand){"unheard_of"}), REFUSED_MALFORMED);
    ck_assert_int_eq(send(scene, (PlayerCommand){"mark", .target = {900, 7}}), REFUSED_UNABLE);

    ck_assert_int_eq(send(scene, (PlayerCommand){"botch"}), REFUSED_UNABLE);
    EXPECT_CONTAINS(scripted_faults(scene), "s.lua:3: the command botch: no");
    ck_assert_double_eq(scripted_number(scene, AVATAR, "n") + scripted_number(scene, AVATAR, "score"), 0);
    ck_assert_float_eq(health(scene, AVATAR), 100.0f);
    hurt(scene, AVATAR, NEAR, 500.0f);
    ck_assert_int_eq(send(scene, (PlayerCommand){"mark"}), REFUSED_DEAD);
    scene_destroy(scene);
}

TEST(a_rule_can_change_the_world)
{
    Scene *scene = scripted_create(WORLD, COMMANDS, NULL);
    World *world = scene->sim->world;
    stage_join(scene);
    ck_assert_int_eq(send(scene, (PlayerCommand){"all", "", id_of(scene, NEAR), {20, 0, 20}}), REFUSED_NOT);
    ck_assert_float_eq(health(scene, AVATAR), 80.0f);
    ck_assert(actions_is_doing(&world->combat.actions, NEAR, DEED_STUNNED) && world->combat.fighters.said[NEAR] == 1);
    ck_assert_uint_eq(inventory_stack(world, AVATAR, names_find(&scene->content->items, "coin") + 1).count, 2);
    ck_assert(doors_state(&world->doors, 0) == DOOR_LOCKED && !world->lights.is_on[0]);
    ck_assert(world->entities.kind[FAR] == ENTITY_NONE);
    ck_assert_float_lt(stage_distance(scene, AVATAR + 1, (Vec3){20, 0, 20}), 0.1f);
    ck_assert(entity_id_equal(scripted_read(scene, AVATAR + 1, "master").entity, id_of(scene, AVATAR)));
    ck_assert_mem_eq(scripted_read(scene, AVATAR + 1, "word").text.start, "made", 4);

    const Happening *last = &world->happenings.items[world->happenings.count - 1];
    ck_assert(last->kind == HAPPENED_GAME && last->amount == 2.0f && last[-1].kind == HAPPENED_NOISE);
    ck_assert(texts_are_equal(last->label, "boom") && texts_are_equal(last->text, "hello"));
    scene_destroy(scene);
}

TEST(events_pass_between_triggers_rules_and_brains)
{
    Scene *scene = scripted_create(
        WORLD,
        "npcd.on_event('knock', function(who) npcd.raise('bell', {to = npcd.near(who, 3, 'a')[1]}) end)\n"
        "npcd.on_event('heard', function(who, event) who.n = event.point and 1 or 2 end)",
        NULL);
    scene_run(scene, 10);
    stage_join(scene);
    scene_run(scene, 3);
    ck_assert_str_eq(stage_state(scene, NEAR), "rung");
    ck_assert_str_eq(stage_state(scene, FAR), "wait");
    ck_assert_double_eq(scripted_number(scene, NEAR, "n"), 2);
    scene_destroy(scene);
}

TEST(a_timer_writes_keys_and_wakes_those_who_watch_them)
{
    Scene *scene = scripted_create(
        "blackboard: {n: integer, score: {type: integer, scope: world}}\n"
        "machines: {m: {states: {low: {do: {Wait: 1h}, to: [{own: n == 1}]}, own: {do: {Wait: 1h}, to: [{shared: score "
        "== 1}]},"
        " shared: {do: {Wait: 1h}}}}}\narchetypes: {a: {brain: m}}\nspawns: [{archetype: a}]",
        "npcd.every(1, function() npcd.all()[1].n = 1 end) npcd.every(2, function() npcd.world.score = 1 end)", NULL);
    ck_assert_float_eq_tol(stage_await(scene, "own", 3.0f), 1.0f, 0.02f);
    ck_assert_float_eq_tol(stage_await(scene, "shared", 3.0f), 1.0f, 0.02f);
    scene_destroy(scene);
}

TEST(a_models_line_can_be_changed_or_refused_and_an_error_refuses_it)
{
    Scene *scene =
        scripted_create(WORLD,
                        "npcd.on_line(function(_, line) assert(line ~= 'oops') if line:find('secret') then return "
                        "false end return (line:gsub('darn', '****')) end)",
                        NULL);
    TextBuffer line = {"darn it"};
    ck_assert(rules_filter_line(scene->sim, id_of(scene, NEAR), id_of(scene, FAR), &line));
    ck_assert_str_eq(line.bytes, "**** it");
    ck_assert(!rules_filter_line(scene->sim, id_of(scene, NEAR), NOBODY, &(TextBuffer){"the secret"}));
    ck_assert(!rules_filter_line(scene->sim, id_of(scene, NEAR), NOBODY, &(TextBuffer){"oops"}));
    scene_destroy(scene);
}

TEST(an_edit_to_a_rule_takes_effect_and_restarts_nobody)
{
    Scene *scene = scripted_create(WORLD, "npcd.on_damage(function() return 1 end)", NULL);
    hurt(scene, NEAR, FAR, 50.0f);
    ck_assert_uint_eq(scripted_edit(scene, WORLD, "npcd.on_damage(function() return 2 end)", NULL).restarted, 0);
    hurt(scene, NEAR, FAR, 50.0f);
    scripted_edit(scene, WORLD, "", NULL);
    hurt(scene, NEAR, FAR, 50.0f);
    ck_assert_float_eq(health(scene, NEAR), 47.0f);
    scene_destroy(scene);
}

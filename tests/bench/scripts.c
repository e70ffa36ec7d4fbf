/* What Lua costs: one small job done by a scripted action, beside built-in nodes; a rule; and the worst that a script
 * can do. */
#include "tests/bench/bench.h"
#include "tests/support/scenes.h"
#include "world/combat/health.h"

#include <stdio.h>

enum { FIELD_SIDE = 256, TICK_RATE = 30, SECONDS = 10, HITS_PER_TICK = 1000 };

static const char WORLD[] = "scripts: [s.lua]\n"
                            "blackboard: {mana: {type: number, initial: 0}, casts: integer}\n"
                            "archetypes: {mage: {brain: tree.xml, health: 1000000}}\n"
                            "spawns: [{archetype: mage, count: 10000}]\n";

static const char BUILT_IN[] =
    "<Fallback><Sequence><ScriptCondition code='mana &gt;= 10 &amp;&amp; health &gt; 5'/>"
    "<Script code='mana -= 10; casts += 1'/></Sequence><Script code='mana += 1'/></Fallback>";

static const char SCRIPTED[] =
    "npcd.action('Act', {start = function(me)\n"
    "  if me.mana >= 10 and me.health > 5 then\n"
    "    me.mana, me.casts = me.mana - 10, me.casts + 1\n"
    "  else me.mana = me.mana + 1 end\n"
    "  return true end})\n"
    "npcd.on_damage(function(victim, amount) return victim.mana > 5 and amount / 2 or amount end)";

static const char ENDLESS[] = "npcd.action('Act', {start = function() while true do end end})";

static double time_hits(World *world)
{
    double began = bench_seconds();
    for (uint32_t slot = 0; slot < HITS_PER_TICK; slot++)
        health_damage(world, entities_id(&world->entities, slot), NOBODY, 1.0f);
    double seconds = bench_seconds() - began;
    happenings_clear(&world->happenings);
    return seconds;
}

static json_t *measure(const char *lua, const char *nodes)
{
    char tree[512];
    snprintf(tree, sizeof tree, "<root><BehaviorTree>%s</BehaviorTree></root>", nodes);
    Bundle files = {0};
    bundle_add(&files, "s.lua", bytes_of(lua));
    bundle_add(&files, "tree.xml", bytes_of(tree));
    char *field = scene_field(FIELD_SIDE);
    Scene *scene = scene_create_with(field, WORLD, &files);
    Sim *sim = scene->sim;
    scene_run(scene, TICK_RATE);

    AiStats before = ai_stats(sim->ai);
    double thinking_s = 0.0, hitting_s = 0.0;
    for (int tick = 0; tick < SECONDS * TICK_RATE; tick++) {
        double began = bench_seconds();
        ai_think(sim->ai, sim->world, NULL);
        thinking_s += bench_seconds() - began;
        ai_apply_commands(sim->ai, sim->world);
        hitting_s += time_hits(sim->world);
        world_finish_tick(sim->world);
    }

    double turns = (double)(ai_stats(sim->ai).thoughts - before.thoughts), ticks = SECONDS * TICK_RATE;
    json_t *figures = json_object();
    bench_set(figures, "thinking_ms_per_tick", thinking_s * 1e3 / ticks);
    bench_set(figures, "turns_per_tick", turns / ticks);
    bench_set(figures, "ns_per_turn", thinking_s * 1e9 / turns);
    bench_set(figures, "ns_per_hit", hitting_s * 1e9 / (ticks * HITS_PER_TICK));
    scene_destroy(scene);
    free(field);
    return figures;
}

json_t *bench_scripts(void)
{
    return json_pack("{so so so}", "built_in", measure("", BUILT_IN), "lua", measure(SCRIPTED, "<Act/>"), "endless",
                     measure(ENDLESS, "<Act/>"));
}

/* Mistakes in the content of combat. */
#include "tests/unit/test.h"
#include "tests/unit/warned.h"

#define DOES(task) "archetypes: {a: {brain: m}}\nmachines: {m: {states: {s: {do: " task "}}}}\n"

TEST(each_mistake_is_reported_once_where_it_was_written)
{
    static const char *const CASES[][2] = {
        {"weapons: {axe: {range: 2}}", "w.yaml:1:16: a weapon needs 'damage'"},
        {"weapons: {axe: {damage: -1}}", "w.yaml:1:25: damage must be"},
        {"weapons: {axe: {damage: 1, windup: 1s}}",
         "w.yaml:1:28: a weapon has no key 'windup'; did you mean 'wind_up'?"},
        {"weapons: {bow: {damage: 1, ammo: bow}}", "w.yaml:1:34: 'bow' is a weapon; ammunition is one of the 'items'"},
        {"items: {arrow: {}}\nweapons: {bow: {damage: 1, ammo: arow}}",
         "w.yaml:2:34: there is no item 'arow'; did you"},
        {"items: {axe: {}}\nweapons: {axe: {damage: 1}}", "w.yaml:2:11: an item is called 'axe' too"},
        {"weapons: [axe]", "w.yaml:1:10: weapons must be a mapping"},
        {"archetypes: {a: {weapon: axe}}", "w.yaml:1:26: there is no item 'axe'; define it"},
        {"items: {key: {}}\narchetypes: {a: {weapon: key}}", "w.yaml:2:26: 'key' is not a weapon"},
        {"items: {key: {max_count: 1}}\narchetypes: {a: {carries: {key: 2}}}", "w.yaml:2:33: one can carry 1 of 'key'"},
        {"items: {key: {}}\narchetypes: {a: {carries: {key: some}}}", "w.yaml:2:33: the count of key must be"},
        {"items: {key: {}}\narchetypes: {a: {carries: [key]}}", "w.yaml:2:27: carries must be a mapping"},
        {"items: {key: {}}\narchetypes: {a: {drops: [kye]}}", "w.yaml:2:25: there is no item 'kye'"},
        {"items: {a: , b: , c: , d: , e: , f: , g: , h: , i: }\n"
         "archetypes: {a: {carries: {a: 1, b: 1, c: 1, d: 1, e: 1, f: 1, g: 1, h: 1, i: 1}}}",
         "w.yaml:2:79: one can carry 8 kinds"},
        {"items: {key: {}}\npickups: {p: {item: key}}", "w.yaml:2:14: a pickup needs 'at'"},
        {"items: {key: {}}\npickups: {p: {item: key, at: [1, 2]}}", "w.yaml:2:30: at must be a point"},
        {"items: {key: {}}\npickups: {p: {item: key, at: shelf}}", "w.yaml:2:30: there is no marker 'shelf'"},
        {"items: {key: {}}\npickups: {p: {item: key, at: [1, 0, 1], respawn: 0s}}", "w.yaml:2:50: respawn must be"},
        {"usables: {u: {at: [1, 0, 1], light: lamp}}", "w.yaml:1:37: there is no light 'lamp'"},
        {"usables: {u: {at: [1, 0, 1], door: gate}}", "w.yaml:1:36: there is no door 'gate'"},
        {"trigger_events: {vault: {enter: e}}", "w.yaml:1:18: there is no trigger 'vault'"},
        {"trigger_events: {vault: {}}", "w.yaml:1:18: this raises nothing"},
        {"trigger_events: {vault: {enter: e, by: cat}}", "w.yaml:1:40: there is no archetype 'cat'"},
        {"trigger_events: {vault: {enter: e, to: self}}", "w.yaml:1:40: players have no brains to tell"},
        {DOES("{Attack: {target: player, weapon: axe}}"), "w.yaml:2:34: there is no weapon 'axe'"},
        {"items: {key: {}}\n" DOES("{Reload: {weapon: key}}"), "w.yaml:3:34: there is no weapon 'key'"},
        {DOES("{Use: {item: a, door: b}}"), "w.yaml:2:34: Use's subject is not clear"},
        {DOES("{Play: attack}"), "w.yaml:2:40: 'attack' is one of npcd's own actions"},
        {DOES("{Play: '{mood}'}"), "Play's cue cannot come from a key"},
        {DOES("{Say: 'Hey||You'}"), "w.yaml:2:44: line names are one line of 1 to 63 bytes"},
        {DOES("{ScriptCondition: \"has('key')\"}"), "there is no item 'key'"},
        {DOES("{ScriptCondition: \"doing('atack')\"}"), "there is no action or cue 'atack'; did you mean 'attack'?"},
        {DOES("{ScriptCondition: \"said('Hey')\"}"), "there is no line 'Hey'"},
    };
    char *field = scene_field(10);
    Level *level = scene_bake(field, 0.4f);
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_one_error(level, CASES[i][0], CASES[i][1]);
    scene_free_level(level);
    free(field);
}

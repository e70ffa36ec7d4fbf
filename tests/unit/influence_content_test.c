/* Mistakes in the layers of influence, and in what names them. */
#include "tests/unit/test.h"
#include "tests/unit/warned.h"

#define LAYERS(more) "influence: {threat: {from: enemies}, " more "}\n"
#define DOES(task) LAYERS("") "archetypes: {a: {brain: m}}\nmachines: {m: {states: {s: {do: " task "}}}}\n"

TEST(each_mistake_in_a_layer_is_reported_once_where_it_was_written)
{
    static const char *const CASES[][2] = {
        {"influence: [threat]", "w.yaml:1:12: influence must be a mapping"},
        {LAYERS("b: {range: 3}"), "w.yaml:1:41: a layer needs 'from'"},
        {LAYERS("b: "), "a layer needs 'from'"},
        {LAYERS("b: {from: enemys}"),
         "w.yaml:1:48: there is no archetype, item, usable or marker 'enemys'; did you mean 'enemies'?"},
        {LAYERS("b: {from: allies, rang: 3}"), "w.yaml:1:56: a layer has no key 'rang'; did you mean 'range'?"},
        {LAYERS("b: {from: allies, range: 0}"), "w.yaml:1:63: range must be"},
        {LAYERS("b: {from: allies, height: 1}"), "w.yaml:1:56: height is only for sight"},
        {LAYERS("b: {from: allies, weights: {player: lots}}"), "w.yaml:1:74: a weight must be"},
        {LAYERS("b: {from: allies, weights: {playr: 2}}"), "did you mean 'player'?"},
        {LAYERS("b: {from: m, weights: {player: 2}}") "markers: {m: [1, 0, 1]}",
         "'player' is not a source of this layer"},
        {LAYERS("b: 1 - thret"), "w.yaml:1:45: there is no layer 'thret' above this one; did you mean 'threat'?"},
        {LAYERS("b: c, c: threat"), "w.yaml:1:41: a layer can use only those above it; move this below 'c'"},
        {LAYERS("b: influence('b')"), "a layer can use only those above it; take out 'b'"},
        {LAYERS("b: threat * distance('1;0;1')"), "put this distance in the brain"},
        {LAYERS("b: \"influence('threat', '1;0;1')\""), "put this influence in the brain"},
        {LAYERS("b: chance(0.5)"), "put this chance in the brain"},
        {LAYERS("b: in_state('s')"), "put this in_state in the brain"},
        {LAYERS("b: threat = 1"), "w.yaml:1:"},
        {LAYERS("b: \"'high'\""), "a layer must be one expression that gives a number"},
        {LAYERS("b: threat; 2"), "a layer must be one expression that gives a number"},
        {LAYERS("") "constants: {threat: 1}", "w.yaml:1:13: 'threat' is also a constant"},
        {DOES("{ScriptCondition: \"influence('treat') > 0\"}"), "there is no layer 'treat'; did you mean 'threat'?"},
        {DOES("{Wander: {avoid: treat}}"), "there is no layer 'treat'; did you mean 'threat'?"},
        {DOES("{FleeFrom: {target: player, avoid: treat}}"), "there is no layer 'treat'"},
    };
    char *field = scene_field(10);
    Level *level = scene_bake(field, 0.4f);
    ck_assert(places_add(&level->places, PLACE_MARKER, &(Place){"m"}));
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_one_error(level, CASES[i][0], CASES[i][1]);
    scene_free_level(level);
    free(field);
}

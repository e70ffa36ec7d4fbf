/* The gate, and mistakes in an archetype's intents and persona. */
#include "tests/unit/stage.h"
#include "tests/unit/warned.h"

#include "ai/probe.h"
#include "server/sim/intents.h"
#include "world/core/utf8.h"

#define INTENTS(text) "archetypes: {a: {brain: m, intents: " text "}}\nmachines: {m: {do: Wander}}\n"
#define ARGUMENT(text) INTENTS("{go: {arguments: {x: " text "}}}")
#define PERSONA(text) INTENTS("{go: {arguments: {x: bool}}}, persona: {prompt: Hi, " text "}")

static const char WORLD[] =
    "markers: {well: [15, 0, 15]}\nfactions: {red: {enemies: blue}}\n"
    "blackboard: {intent: {type: text, replicated: true}}\nmachines: {m: {states: {rest: {to: [{busy: {on: intent}}]}, "
    "busy: {}}}}\n"
    "archetypes:\n"
    "  foe: {faction: blue}\n"
    "  base: {intents: {all: {arguments: {count: {type: integer, min: 0, max: 1}}}}, brain: m}\n"
    "  pawn:\n"
    "    extends: base\n    faction: red\n    sight: {range: 0, near: 0}\n"
    "    intents:\n"
    "      all:\n"
    "        arguments: {flag: bool, count: {max: 3}, share: {type: number, min: 0.1, max: 0.7}, note: text,\n"
    "          mood: {type: choice, choices: [calm, wild]}, who: entity, spot: {type: position, within: 5},\n"
    "          goal: {type: place, choices: well}}\n"
    "spawns: [{archetype: pawn, at: [5, 0, 5], radius: 0}, {archetype: foe, at: [7, 0, 5], radius: 0}]\n";

enum { FLAG, COUNT, SHARE, NOTE, MOOD, WHO, SPOT, GOAL, ARGUMENTS };

static const EntityId PAWN = {0, 1}, FOE = {1, 1};

static void write_good(IntentArgument arguments[ARGUMENTS])
{
    const IntentArgument good[ARGUMENTS] = {{"flag", value_integer(1)},
                                            {"count", value_real(3.0)},
                                            {"share", value_real(0.7)},
                                            {"note", value_text(" é\n\t té")},
                                            {"mood", value_text("wild")},
                                            {"who", value_entity(PAWN)},
                                            {"spot", value_position((Vec3){8, 0, 5})},
                                            {"goal", value_text("well")}};
    memcpy(arguments, good, sizeof good);
}

static Value key_of(const Sim *sim, const char *name)
{
    return probe_read(sim->ai, PAWN, schema_find(&sim->content->ai.schema, name));
}

TEST(an_intent_of_every_type_reaches_the_blackboard_and_wakes_the_brain_with_no_allocation)
{
    Scene *scene = stage_field(20, WORLD, NULL);
    Sim *sim = scene->sim;
    scene_run(scene, 10);
    IntentArgument arguments[ARGUMENTS];
    write_good(arguments);
    Problem problem;
    uint64_t allocations = test_allocations();
    EXPECT(intent_give(sim, PAWN, "all", arguments, ARGUMENTS, &problem), "%s", problem.text);
    scene_run(scene, 1);
    ck_assert_uint_eq(test_allocations(), allocations);

    ck_assert_str_eq(stage_state(scene, 0), "busy");
    ck_assert(key_of(sim, "intent_count").type == VALUE_INTEGER && key_of(sim, "intent_count").integer == 3);
    ck_assert(key_of(sim, "intent_goal").position.x == 15.0f && key_of(sim, "intent_spot").position.x == 8.0f);
    ck_assert(key_of(sim, "intent_flag").integer == 1 && key_of(sim, "intent_note").text.length == strlen("é té"));
    ck_assert_uint_gt(sim->published.keys[0].count, 0);
    scene_destroy(scene);
}

TEST(the_gate_refuses_every_bad_value_with_a_reason_and_changes_nothing)
{
    const struct {
        uint32_t index;
        Value value;
        const char *why;
    } cases[] = {
        {FLAG, value_integer(2), "'flag' of 'all' must be true or false"},
        {COUNT, value_real(1.5), "must be an integer from 0 to 3"},
        {COUNT, value_integer(INT64_MIN), "must be an integer"},
        {COUNT, value_text("1"), "must be an integer"},
        {SHARE, value_real((double)NAN), "must be a number from 0.1 to 0.7"},
        {SHARE, value_real(1e300), "must be a number"},
        {SHARE, (Value){(ValueType)99}, "must be a number"},
        {NOTE, value_text("\xC3"), "must be text"},
        {NOTE, value_text("0123456789012345678901234567890123456789012345678901234567890123"), "up to 63 bytes"},
        {MOOD, value_text("wil"), "must be one of: calm, wild"},
        {WHO, value_integer(1), "must be an entity"},
        {WHO, value_entity(FOE), "nobody that the NPC knows of"},
        {WHO, value_entity(NOBODY), "nobody that the NPC knows of"},
        {WHO, value_entity((EntityId){UINT32_MAX, 1}), "nobody that the NPC knows of"},
        {SPOT, value_position((Vec3){11, 0, 5}), "within 5 m"},
        {SPOT, value_position((Vec3){NAN, 0, 5}), "within 5 m"},
        {GOAL, value_position((Vec3){15, 0, 15}), "must be one of: well"},
    };
    Scene *scene = stage_field(20, WORLD, NULL);
    Sim *sim = scene->sim;
    uint64_t hash = sim_hash(sim);
    IntentArgument arguments[ARGUMENTS];
    Problem problem;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_good(arguments);
        arguments[cases[i].index].value = cases[i].value;
        EXPECT(!intent_give(sim, PAWN, "all", arguments, ARGUMENTS, &problem), "case %zu passed", i);
        EXPECT_CONTAINS(problem.text, cases[i].why);
    }

    write_good(arguments);
    ck_assert_int_eq(intent_judge(sim, PAWN, "all", arguments, ARGUMENTS, &problem), INTENT_ALLOWED);
    ck_assert_int_eq(intent_judge(sim, PAWN, "all", arguments, GOAL, &problem), INTENT_BAD_ARGUMENT);
    EXPECT_CONTAINS(problem.text, "needs the argument 'goal'");
    ck_assert_int_eq(intent_judge(sim, PAWN, "al", NULL, 0, &problem), INTENT_FORBIDDEN);
    EXPECT_CONTAINS(problem.text, "did you mean 'all'?");
    ck_assert_int_eq(intent_judge(sim, FOE, "all", NULL, 0, &problem), INTENT_FORBIDDEN);
    ck_assert_int_eq(intent_judge(sim, (EntityId){0, 2}, "all", NULL, 0, &problem), INTENT_NO_NPC);
    arguments[GOAL] = arguments[FLAG];
    ck_assert(!intent_give(sim, PAWN, "all", arguments, ARGUMENTS, &problem));
    EXPECT_CONTAINS(problem.text, "no second argument 'flag'");
    ck_assert_uint_eq(sim_hash(sim), hash);
    scene_destroy(scene);
}

TEST(each_mistake_in_a_character_is_reported_once_where_it_was_written)
{
    static const char *const CASES[][2] = {
        {INTENTS("[go]"), "w.yaml:1:37: intents must be a mapping"},
        {INTENTS("{go on: Walk}"), "w.yaml:1:38: an expression could not name the intent 'go on'"},
        {INTENTS("{go: {argument: {}}}"), "did you mean 'arguments'?"},
        {ARGUMENT("entiti"), "w.yaml:1:58: the type of 'x' must be"},
        {ARGUMENT("number"), "'x' needs 'min'; write it as {type: number, min: 0, max: 10}"},
        {ARGUMENT("{type: integer, min: 0.2, max: 0.8}"), "no integer is from 0.2 to 0.8"},
        {ARGUMENT("choice"), "'x' needs 'choices'"},
        {ARGUMENT("{type: choice, choices: []}"), "'choices' has 0 names"},
        {ARGUMENT("{type: bool, within: 3}"), "'within' means nothing for the type bool"},
        {ARGUMENT("{type: place, choices: [wel]}"), "there is no marker 'wel'; did you mean 'well'?"},
        {INTENTS("{go: {arguments: {x: bool}}, do: {arguments: {x: text}}}"), "key 'intent_x' for the type text"},
        {INTENTS("{go: }") "blackboard: {intent: number}", "key 'intent' for the type text, and line 3 uses it"},
        {PERSONA("range: 3"), "add 'fallback_lines'"},
        {PERSONA("fallback_lines: []"), "add 'fallback_lines'"},
        {PERSONA("fallback_lines: [' ']"), "this has 0 bytes"},
        {PERSONA("fallback_lines: Eh, fallback_intent: ga"), "no intent 'ga'; did you mean 'go'?"},
        {PERSONA("fallback_lines: Eh, fallback_intent: go"), "'go' takes arguments"},
        {PERSONA("fallback_lines: Eh, knows: [speeker]"), "no key 'speeker' is declared; did you mean 'speaker'?"},
        {"archetypes: {a: {persona: {fallback_lines: Eh}}}", "a persona needs 'prompt'"},
        {"archetypes: {player: {intents: {go: }}}", "players speak and decide for themselves"},
    };
    char *field = scene_field(10);
    Level *level = scene_bake(field, 0.4f);
    ck_assert(places_add(&level->places, PLACE_MARKER, &(Place){"well"}));
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        expect_one_error(level, CASES[i][0], CASES[i][1]);
    scene_free_level(level);
    free(field);
}

TEST(text_is_cut_between_characters_and_made_one_valid_line)
{
    static const char *const INVALID[] = {"\x80", "\xC0\x80", "\xE2\x82", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xFF"};
    for (size_t i = 0; i < COUNT_OF(INVALID); i++)
        EXPECT(!utf8_is_valid(INVALID[i], strlen(INVALID[i])), "case %zu passed", i);
    ck_assert(utf8_is_valid("aé€😀", strlen("aé€😀")) && utf8_count("aé€😀") == 4 && !utf8_is_valid("a\0b", 3));

    char text[32];
    ck_assert_uint_eq(utf8_copy(text, 6, "aé€"), 3);
    ck_assert_str_eq(text, "aé");
    utf8_copy(text, sizeof text,
              " a\xFF\n\t\x1B b\xE2\x80\xA8"
              "c \xE2\x82");
    utf8_flatten(text);
    ck_assert_str_eq(text, "a? b c ??");
}

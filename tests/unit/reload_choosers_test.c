/* Each kind of edit to a utility, a GOAP, an HTN or a schedule takes effect, and disturbs no other brain. */
#include "tests/unit/edit.h"

/* Each of the four is in `first` until it is edited. */
static const char WORLD[] =
    "constants: {PRICE: 1}\n"
    "blackboard: {x: {type: number, initial: 0.6}, pick: entity}\n"
    "archetypes: {u: {brain: u}, g: {brain: g}, h: {brain: h}, s: {brain: s}, ghost: {}}\n"
    "spawns: [{archetype: u, at: [2, 0, 2]}, {archetype: g, at: [6, 0, 2]}, {archetype: h}, {archetype: s}]\n"
    "settings: {start_hour: 12}\n"
    "utilities:\n"
    "  u:\n"
    "    options:\n"
    "      first: {weight: 1, for_each: g, as: pick, range: 9, do: {Sleep: 1h}, consider: [\n"
    "        {input: x, to: 1, curve: linear}, {input: 1, curve: piecewise, points: [[0, 0], [1, 1]]}]}\n"
    "      second: {weight: 0.7, do: {Sleep: 1h}}\n"
    "goap:\n"
    "  g:\n"
    "    facts: {able: x > 0.1, never: x > 9, done: , other: }\n"
    "    actions:\n"
    "      first: {cost: PRICE * 1, needs: able, gives: done, do: {Sleep: 1h}}\n"
    "      second: {cost: 2, gives: [done, other], do: {Sleep: 1h}}\n"
    "    goals: {a: {wants: done}, b: {wants: other}}\n"
    "htn:\n"
    "  h:\n"
    "    max_depth: 2\n"
    "    facts: {fit: x > 0.2}\n"
    "    actions: {first: {when: x > 0.3, do: {Sleep: 1h}}, second: {do: {Sleep: 1h}}}\n"
    "    tasks: {root: {best: {needs: fit, steps: inner}, next: second}, inner: {only: first}}\n"
    "schedules:\n"
    "  s:\n"
    "    spread: 0\n"
    "    emergencies: {second: {when: x > 8, do: {Sleep: 1h}}}\n"
    "    one_shots: {third: {at: 10, within: 1:00, do: {Sleep: 1h}}, fourth: {at: 12, chance: 0, do: {Sleep: 1h}}}\n"
    "    blocks: {first: {from: 11, to: 13, when: x > 0.4, do: {Sleep: 1h}}, fifth: {do: {Sleep: 1h}}}\n";

enum { UTILITY, GOAP, HTN, SCHEDULE, KIND_COUNT };

static const struct {
    uint32_t slot;
    const char *before, *after, *state;
} EDITS[] = {
    {UTILITY, "weight: 1,", "weight: 0.5,", "second"},
    {UTILITY, "curve: linear", "curve: polynomial", "second"},
    {UTILITY, "curve: linear", "invert: true", "second"},
    {UTILITY, "to: 1,", "to: 2,", "second"},
    {UTILITY, "input: x,", "input: x / 2,", "second"},
    {UTILITY, "[1, 1]]", "[1, 0.2]]", "second"},
    {UTILITY, "for_each: g", "for_each: ghost", "second"},
    {UTILITY, "range: 9", "range: 2", "second"},
    {GOAP, "PRICE * 1", "PRICE * 3", "second"},
    {GOAP, "PRICE: 1", "PRICE: 3", "second"},
    {GOAP, "needs: able", "needs: never", "second"},
    {GOAP, "needs: able", "needs: {able: false}", "second"},
    {GOAP, "gives: done", "gives: other", "second"},
    {GOAP, "able: x > 0.1", "able: x < 0.1", "second"},
    {GOAP, "a: {wants: done}, b: {wants: other}", "b: {wants: other}, a: {wants: done}", "second"},
    {GOAP, "wants: other", "wants: other, priority: 2", "second"},
    {GOAP, "wants: done", "wants: done, when: x > 1", "second"},
    {HTN, "max_depth: 2", "max_depth: 1", "second"},
    {HTN, "fit: x > 0.2", "fit: ", "second"},
    {HTN, "when: x > 0.3", "when: x < 0.3", "second"},
    {HTN, "needs: fit", "needs: {fit: false}", "second"},
    {HTN, "only: first", "only: [second, first]", "second"},
    {HTN, "best: {needs: fit, steps: inner}, next: second", "next: second, best: {needs: fit, steps: inner}", "second"},
    {SCHEDULE, "x > 8", "x < 8", "second"},
    {SCHEDULE, "at: 10", "at: 12", "third"},
    {SCHEDULE, "within: 1:00", "within: 3:00", "third"},
    {SCHEDULE, "chance: 0", "chance: 1", "fourth"},
    {SCHEDULE, "to: 13", "to: 12", "fifth"},
    {SCHEDULE, "x > 0.4", "x < 0.4", "fifth"},
};

TEST(an_edit_changes_what_that_brain_does_and_no_other)
{
    for (size_t i = 0; i < COUNT_OF(EDITS); i++) {
        char edited[sizeof WORLD + 64];
        const char *place = strstr(WORLD, EDITS[i].before);
        snprintf(edited, sizeof edited, "%.*s%s%s", (int)(place - WORLD), WORLD, EDITS[i].after,
                 place + strlen(EDITS[i].before));
        Scene *scene = stage_field(10, WORLD, NULL);
        scene_run(scene, 10);
        for (uint32_t slot = 0; slot < KIND_COUNT; slot++)
            ck_assert_str_eq(stage_state(scene, slot), "first");

        SwapCounts counts = edit_apply(scene, edited, NULL);
        EXPECT(counts.restarted == 1 && counts.kept == KIND_COUNT - 1, "%s restarted others, or none", EDITS[i].after);
        scene_run(scene, 3);
        for (uint32_t slot = 0; slot < KIND_COUNT; slot++)
            EXPECT(strcmp(stage_state(scene, slot), slot == EDITS[i].slot ? EDITS[i].state : "first") == 0,
                   "after %s, %u is in '%s'", EDITS[i].after, slot, stage_state(scene, slot));
        scene_destroy(scene);
    }
}

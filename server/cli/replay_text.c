#include "server/cli/replay_text.h"

#include "server/cli/explanation_text.h"

#include <stdio.h>
#include <string.h>

static void print_parts(json_t *parts)
{
    printf("%10s  %-20s  %s\n", "Tick", "Time", "What");
    for (size_t i = 0; i < json_array_size(parts); i++) {
        json_t *part = json_array_get(parts, i);
        printf("%10lld  %-20s  %s\n", integer_at(part, "tick"), text_at(part, "time"), text_at(part, "kind"));
    }
}

static void print_verdict(json_t *report)
{
    long long ticks = integer_at(report, "ticks"), reloads = integer_at(report, "reloads");
    printf("Replayed ticks %lld to %lld (%.1f s of play, %lld reload%s) in %.1f s. The state's hash is %s.\n",
           integer_at(report, "first_tick"), integer_at(report, "last_tick"),
           (double)ticks / (double)integer_at(report, "tick_rate"), reloads, reloads == 1 ? "" : "s",
           json_number_value(json_object_get(report, "real_s")), text_at(report, "hash"));

    if (!has_value(report, "diverged_at")) {
        if (integer_at(report, "hashes_compared") > 0)
            printf("It matches the recording at every hash: %lld, up to tick %lld.\n",
                   integer_at(report, "hashes_compared"), integer_at(report, "verified_to"));
        return;
    }
    printf("It DIVERGED from the recording after tick %lld, and by tick %lld.\n", integer_at(report, "verified_to"),
           integer_at(report, "diverged_at"));
    if (strcmp(text_at(report, "release"), NPCD_VERSION) != 0)
        printf("That is to be expected: npcd %s made it, and this is %s.\n", text_at(report, "release"), NPCD_VERSION);
}

static void print_comparison(json_t *report, json_t *edited)
{
    json_t *difference = json_object_get(edited, "difference");
    long long restarted = integer_at(edited, "restarted");
    if (restarted > 0)
        printf("The edit restarts %lld brain%s, at tick %lld in both runs.\n", restarted, restarted == 1 ? "" : "s",
               integer_at(edited, "first_tick"));
    if (json_is_null(difference)) {
        printf("With the edit, everyone behaves just the same from tick %lld to %lld.\n",
               integer_at(edited, "first_tick"), integer_at(report, "last_tick"));
        return;
    }
    printf("With the edit from tick %lld, behaviour first differs at tick %lld, in the %s of agent %lld (%s):\n",
           integer_at(edited, "first_tick"), integer_at(difference, "tick"), text_at(difference, "aspect"),
           integer_at(difference, "agent"), text_at(difference, "archetype"));
    printf("  recorded  %s\n  edited    %s\n", text_at(difference, "recorded"), text_at(difference, "edited"));
    if (integer_at(difference, "agents") > 1)
        printf("In all, %lld agents differ at that tick.\n", integer_at(difference, "agents"));
    if (!has_value(report, "explanation"))
        printf("Add --explain %lld to see it in both runs.\n", integer_at(difference, "agent"));
}

static void print_agents(json_t *agents)
{
    printf("\n%10s  %-16s  %-20s  %s\n", "Id", "Archetype", "State", "Position");
    for (size_t i = 0; i < json_array_size(agents); i++) {
        json_t *agent = json_array_get(agents, i);
        printf("%10lld  %-16s  %-20s  ", integer_at(agent, "id"), text_at(agent, "archetype"),
               json_is_true(json_object_get(agent, "dead")) ? "(dead)" : text_at(agent, "state"));
        print_value(json_object_get(agent, "position"));
        putchar('\n');
    }
}

void replay_print(json_t *report)
{
    json_t *edited = json_object_get(report, "edited");
    if (has_value(report, "parts")) {
        print_parts(json_object_get(report, "parts"));
        return;
    }
    print_verdict(report);
    if (has_value(report, "checkpoint"))
        printf("Saved %s.\n", text_at(report, "checkpoint"));
    if (edited)
        print_comparison(report, edited);
    if (has_value(report, "agents"))
        print_agents(json_object_get(report, "agents"));
    if (has_value(report, "explanation")) {
        printf(edited ? "\nAs recorded:\n" : "\n");
        explanation_print(json_object_get(report, "explanation"));
    }
    if (has_value(edited, "explanation")) {
        printf("\nWith the edit:\n");
        explanation_print(json_object_get(edited, "explanation"));
    }
}

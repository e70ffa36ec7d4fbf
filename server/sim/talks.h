/*
 * Players' conversations with NPCs that have a persona.
 *
 * What a player says is an input, and so is what comes of asking the model, so a replay needs no model. In between, the
 * talk waits here with its deadline. Every talk that is not refused ends in one line of speech, unless either party
 * is gone by then: the model's, or the persona's fallback if the reply is bad or the deadline comes first.
 *
 * A world with no persona has no table and does no work.
 */
#pragma once

#include "ai/character.h"
#include "server/sim/sim.h"

enum {
    MAX_CONVERSATIONS = 1024, /* the one that has been quiet for longest makes way */
    EXCHANGES_KEPT = 5,
    MAX_ACQUAINTANCES = 8,
    MAX_REPLY_BYTES = 4096,
};

/* By TalkOutcome, ending with NULL. */
extern const char *const TALK_OUTCOME_NAMES[];

/* Its texts are UTF-8, and zero after their ends, since it is hashed whole. */
typedef struct {
    TextBuffer heard, said;
    TextBuffer intent; /* that was given, as JSON in the form of a reply's; or empty */
    TextBuffer detail; /* of why the fallback was given; may be empty */
    uint8_t outcome;   /* a TalkOutcome */
} Exchange;

/* One for an avatar and an NPC. */
typedef struct {
    Table table;
    EntityId *npc, *avatar;
    uint32_t *player;
    Tick *said_at;
    Tick *due; /* of the fallback; 0 unless the latest exchange is waiting */

    /* Whom the model is told of: the speaker, or nobody if the NPC does not know of them; then others, nearest first.
     */
    EntityId (*acquaintances)[MAX_ACQUAINTANCES];

    /* The oldest first. All but the latest were answered by the model, and are what it is reminded of. */
    uint8_t *exchange_count;
    Exchange (*exchanges)[EXCHANGES_KEPT];
} Conversations;

typedef struct Talks {
    Conversations conversations;           /* with no schema unless some archetype has a persona */
    uint64_t outcomes[TALK_OUTCOME_COUNT]; /* since this process began, so not state */
} Talks;

#define NO_CONVERSATION UINT32_MAX

void talks_create(Sim *sim);
void talks_destroy(Sim *sim);
void talks_list_tables(Sim *sim, TableSet *tables);

/* Once the simulation has its new content. */
void talks_reload(Sim *sim);

/* INPUT_TALK or INPUT_REPLY. Any values are safe. A reply that nothing waits for is ignored. */
void talks_apply(Sim *sim, const Input *input);

/* Whether the talk would be refused as things stand, and why. */
Refusal talks_judge(const Sim *sim, uint32_t player, EntityId npc, const char *text);

/* What INPUT_TALK does, but it also gives the answer. */
Refusal talks_begin(Sim *sim, const Input *input);

/* Once a tick, after the inputs. */
void talks_step(Sim *sim);

/* Counts the refusal of a player's talk or command, and tells their client. */
void talks_refuse(Sim *sim, uint32_t player, Refusal refusal);

/* Each gives a row, or NO_CONVERSATION. The second is the latest that an NPC or an avatar had a part in. */
uint32_t talks_find_waiting(const Sim *sim, uint32_t player);
uint32_t talks_find_latest(const Sim *sim, EntityId id);

static inline Exchange *talks_latest_exchange(const Sim *sim, uint32_t row)
{
    const Conversations *conversations = &sim->talks->conversations;
    return &conversations->exchanges[row][conversations->exchange_count[row] - 1];
}

#include "server/sim/talks.h"

#include "ai/beliefs.h"
#include "ai/probe.h"
#include "config/characters.h"
#include "server/sim/intents.h"
#include "server/sim/link_input.h"
#include "server/sim/talk_reply.h"
#include "world/core/utf8.h"

#include <stdio.h>
#include <string.h>

/* How far round an NPC with no senses is taken to look. */
#define ACQUAINTANCE_RANGE_M 20.0f
#define LONGEST_WAIT_FOR_REPLY_S 600.0f

enum { PURPOSE_FALLBACK_LINE = 0x7A1C };

const char *const TALK_OUTCOME_NAMES[TALK_OUTCOME_COUNT + 1] = {
    [TALK_WAITING] = "waiting",
    [TALK_ANSWERED] = "answered",
    [TALK_NO_MODEL] = "no_model",
    [TALK_PLAYER_LIMIT] = "player_limit",
    [TALK_TOTAL_LIMIT] = "total_limit",
    [TALK_TOO_MANY_AT_ONCE] = "too_many_at_once",
    [TALK_THROTTLED] = "throttled",
    [TALK_UNREACHABLE] = "unreachable",
    [TALK_HTTP_ERROR] = "http_error",
    [TALK_LATE] = "late",
    [TALK_TOO_LARGE] = "too_large",
    [TALK_MALFORMED] = "malformed",
    [TALK_FORBIDDEN_INTENT] = "forbidden_intent",
    [TALK_BAD_ARGUMENT] = "bad_argument",
    [TALK_UNKNOWN_ENTITY] = "unknown_entity",
    [TALK_FILTERED] = "filtered",
    [TALK_ABANDONED] = "abandoned",
};

static const Column COLUMNS[] = {
    COLUMN(Conversations, npc, SCALAR_U32),           COLUMN(Conversations, avatar, SCALAR_U32),
    COLUMN(Conversations, player, SCALAR_U32),        COLUMN(Conversations, said_at, SCALAR_U64),
    COLUMN(Conversations, due, SCALAR_U64),           COLUMN(Conversations, acquaintances, SCALAR_U32),
    COLUMN(Conversations, exchange_count, SCALAR_U8), COLUMN(Conversations, exchanges, SCALAR_U8),
};
static const TableSchema SCHEMA = TABLE_SCHEMA(Conversations, "conversations", COLUMNS);

static void drop_table(Talks *talks)
{
    if (talks->conversations.table.schema)
        table_release(&talks->conversations.table);
    talks->conversations = (Conversations){0};
}

void talks_create(Sim *sim)
{
    sim->talks = memory_alloc(1, sizeof *sim->talks);
    talks_reload(sim);
}

void talks_destroy(Sim *sim)
{
    drop_table(sim->talks);
    free(sim->talks);
}

void talks_list_tables(Sim *sim, TableSet *tables)
{
    if (sim->talks->conversations.table.schema)
        table_set_add(tables, &sim->talks->conversations.table);
}

void talks_reload(Sim *sim)
{
    Table *table = &sim->talks->conversations.table;
    if (!content_has_persona(sim->content))
        drop_table(sim->talks);
    else if (!table->schema)
        table_init(table, &SCHEMA, MAX_CONVERSATIONS, 0);
}

void talks_refuse(Sim *sim, uint32_t player, Refusal refusal)
{
    sim->world->combat.refusals[refusal]++;
    if (player < MIRRORED_PLAYERS)
        published_refuse(&sim->published, player, DEED_NONE, refusal);
}

static EntityId avatar_of(const Sim *sim, uint32_t player)
{
    const Entities *entities = &sim->world->entities;
    if (player < MIRRORED_PLAYERS) {
        assert(player < sim->players.table.capacity);
        return sim->players.avatar[player];
    }
    uint32_t slot = player - MIRRORED_PLAYERS;
    return slot < entities->table.rows && entities->is_mirrored[slot] ? entities_id(entities, slot) : NOBODY;
}

uint32_t talks_find_waiting(const Sim *sim, uint32_t player)
{
    const Conversations *all = &sim->talks->conversations;
    for (uint32_t row = 0; row < all->table.rows; row++) {
        if (all->due[row] != 0 && all->player[row] == player &&
            entity_id_equal(all->avatar[row], avatar_of(sim, player)))
            return row;
    }
    return NO_CONVERSATION;
}

uint32_t talks_find_latest(const Sim *sim, EntityId id)
{
    const Conversations *all = &sim->talks->conversations;
    uint32_t latest = NO_CONVERSATION;
    for (uint32_t row = 0; row < all->table.rows; row++) {
        bool has_part = entity_id_equal(all->npc[row], id) || entity_id_equal(all->avatar[row], id);
        if (has_part && (latest == NO_CONVERSATION || all->said_at[row] >= all->said_at[latest]))
            latest = row;
    }
    return latest;
}

static const Persona *persona_of(const Sim *sim, EntityId npc)
{
    const Character *character = intent_character(sim, npc);
    return character ? character->persona : NULL;
}

static bool is_abandoned(const Sim *sim, uint32_t row)
{
    const Conversations *all = &sim->talks->conversations;
    return !persona_of(sim, all->npc[row]) || !entities_exists(&sim->world->entities, all->avatar[row]);
}

static void write_text(TextBuffer *buffer, const char *text)
{
    *buffer = (TextBuffer){0};
    utf8_copy(buffer->bytes, sizeof buffer->bytes, text);
}

static void settle(Sim *sim, uint32_t row, TalkOutcome outcome, const char *line)
{
    Conversations *all = &sim->talks->conversations;
    Exchange *exchange = talks_latest_exchange(sim, row);
    all->due[row] = 0;
    exchange->outcome = (uint8_t)outcome;
    sim->talks->outcomes[outcome]++;
    if (!line)
        return;
    write_text(&exchange->said, line);
    happenings_add(&sim->world->happenings,
                   (Happening){HAPPENED_SPEECH, all->npc[row], all->avatar[row],
                               sim->world->entities.position[all->npc[row].slot], .text = line});
}

static void fall_back(Sim *sim, uint32_t row, TalkOutcome reason, const char *detail)
{
    if (is_abandoned(sim, row)) {
        settle(sim, row, TALK_ABANDONED, NULL);
        return;
    }

    EntityId npc = sim->talks->conversations.npc[row];
    const Persona *persona = persona_of(sim, npc);
    Exchange *exchange = talks_latest_exchange(sim, row);
    write_text(&exchange->detail, detail);
    if (persona->fallback_intent && intent_give(sim, npc, persona->fallback_intent, NULL, 0, &(Problem){0}))
        snprintf(exchange->intent.bytes, sizeof exchange->intent.bytes, "{\"name\":\"%s\"}", persona->fallback_intent);

    Random random = random_for(sim->world->def.seed, npc, world_tick(sim->world), PURPOSE_FALLBACK_LINE);
    settle(sim, row, reason, persona->fallback_lines[random_below(&random, persona->fallback_line_count)]);
}

static uint32_t open_conversation(Sim *sim, EntityId npc, EntityId avatar)
{
    Conversations *all = &sim->talks->conversations;
    uint32_t row = 0;
    for (uint32_t other = 0; other < all->table.rows; other++) {
        if (entity_id_equal(all->npc[other], npc) && entity_id_equal(all->avatar[other], avatar))
            return other;
        if (all->said_at[other] < all->said_at[row])
            row = other;
    }
    if (all->table.rows < all->table.capacity)
        row = all->table.rows;
    else if (all->due[row] != 0)
        fall_back(sim, row, TALK_TOO_MANY_AT_ONCE, "");

    table_use_row(&all->table, row);
    table_clear_row(&all->table, row);
    all->npc[row] = npc;
    all->avatar[row] = avatar;
    return row;
}

/* One that ended in the fallback is written over, so that a flood of them does not wipe out what the model said. */
static void add_exchange(Sim *sim, uint32_t row, const char *heard)
{
    Conversations *all = &sim->talks->conversations;
    uint8_t *count = &all->exchange_count[row];
    if (*count > 0 && talks_latest_exchange(sim, row)->outcome != TALK_ANSWERED) {
        --*count;
    } else if (*count == EXCHANGES_KEPT) {
        --*count;
        memmove(&all->exchanges[row][0], &all->exchanges[row][1], *count * sizeof(Exchange));
    }
    Exchange *exchange = &all->exchanges[row][(*count)++];
    *exchange = (Exchange){.outcome = TALK_WAITING};
    write_text(&exchange->heard, heard);
}

/* It passes over everyone, since the world's grid is not up to date while inputs are applied. */
static void list_acquaintances(const Sim *sim, EntityId npc, EntityId speaker, EntityId found[MAX_ACQUAINTANCES])
{
    const Entities *entities = &sim->world->entities;
    Mind mind = ai_mind(sim->ai, sim->world, npc.slot, NULL);
    float range_m = mind.def->senses ? mind.def->senses->sight.range_m : ACQUAINTANCE_RANGE_M;
    float distances_sq[MAX_ACQUAINTANCES];
    for (uint32_t i = 0; i < MAX_ACQUAINTANCES; i++) {
        found[i] = NOBODY;
        distances_sq[i] = INFINITY;
    }

    Belief belief;
    if (beliefs_about(&mind, speaker, &belief))
        found[0] = speaker;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        EntityId id = entities_id(entities, slot);
        const Contact *contact = mind_contact(&mind, id);
        float distance_sq =
            vec3_distance_sq(contact ? contact->position : entities->position[slot], mind_position(&mind));
        if (slot == npc.slot || slot == speaker.slot || (!contact && distance_sq > square(range_m)) ||
            distance_sq >= distances_sq[MAX_ACQUAINTANCES - 1] || !beliefs_about(&mind, id, &belief))
            continue;
        uint32_t place = MAX_ACQUAINTANCES - 1;
        for (; place > 1 && distance_sq < distances_sq[place - 1]; place--) {
            found[place] = found[place - 1];
            distances_sq[place] = distances_sq[place - 1];
        }
        found[place] = id;
        distances_sq[place] = distance_sq;
    }
}

static bool is_failure(TalkOutcome outcome)
{
    return outcome > TALK_ANSWERED && outcome < TALK_OUTCOME_COUNT;
}

static TextBuffer words_of(const char *text)
{
    TextBuffer words;
    write_text(&words, text);
    utf8_flatten(words.bytes);
    return words;
}

Refusal talks_judge(const Sim *sim, uint32_t player, EntityId npc, const char *text)
{
    const Entities *entities = &sim->world->entities;
    EntityId avatar = avatar_of(sim, player);
    const Persona *persona = persona_of(sim, npc);
    if (!words_of(text).bytes[0])
        return REFUSED_MALFORMED;
    if (!entities_is_alive(entities, avatar))
        return REFUSED_DEAD;
    if (!entities_is_alive(entities, npc) || !entities->is_on_site[npc.slot])
        return REFUSED_NO_TARGET;
    if (!persona)
        return REFUSED_UNABLE;
    if (vec3_distance(entities->position[avatar.slot], entities->position[npc.slot]) > persona->range_m)
        return REFUSED_TOO_FAR;
    return talks_find_waiting(sim, player) == NO_CONVERSATION ? REFUSED_NOT : REFUSED_BUSY;
}

static Refusal judge_input(const Sim *sim, const Input *input)
{
    const TalkInput *talk = &input->talk;
    bool can_wait = talk->outcome == TALK_WAITING && talk->wait_s >= 0.0f && talk->wait_s <= LONGEST_WAIT_FOR_REPLY_S;
    return can_wait || is_failure(talk->outcome) ? talks_judge(sim, input->player, input->entity, talk->text)
                                                 : REFUSED_MALFORMED;
}

static void tell_brain(Sim *sim, EntityId npc, EntityId speaker)
{
    const Persona *persona = persona_of(sim, npc);
    probe_write(sim->ai, sim->world, npc, persona->speaker_key, value_entity(speaker), &(Problem){0});
    if (persona->spoken_to_event < MAX_EVENTS)
        probe_raise(sim->ai, sim->world, npc, SCOPE_AGENT, persona->spoken_to_event);
}

Refusal talks_begin(Sim *sim, const Input *input)
{
    Refusal refusal = judge_input(sim, input);
    if (refusal != REFUSED_NOT) {
        talks_refuse(sim, input->player, refusal);
        Problem problem;
        problem_set(&problem, "%s", REFUSAL_NAMES[refusal]);
        if (input->link)
            input->link->refuse(input->link->context, input->link, 0, &problem);
        return refusal;
    }

    Conversations *all = &sim->talks->conversations;
    EntityId avatar = avatar_of(sim, input->player);
    uint32_t row = open_conversation(sim, input->entity, avatar);
    all->player[row] = input->player;
    all->said_at[row] = world_tick(sim->world);
    TextBuffer words = words_of(input->talk.text);
    add_exchange(sim, row, words.bytes);
    tell_brain(sim, input->entity, avatar);
    if (input->talk.outcome == TALK_WAITING) {
        all->due[row] = all->said_at[row] + 1 + world_ticks_in(sim->world, (double)input->talk.wait_s);
        list_acquaintances(sim, input->entity, avatar, all->acquaintances[row]);
    } else {
        fall_back(sim, row, input->talk.outcome, "");
    }
    return REFUSED_NOT;
}

static void take_reply(Sim *sim, const Input *input)
{
    const TalkInput *talk = &input->talk;
    uint32_t row = talks_find_waiting(sim, input->player);
    if (row == NO_CONVERSATION || sim->talks->conversations.said_at[row] != talk->said_at)
        return;
    if (talk->outcome != TALK_ANSWERED || is_abandoned(sim, row)) {
        fall_back(sim, row, is_failure(talk->outcome) ? talk->outcome : TALK_MALFORMED, talk->text);
        return;
    }

    TakenReply taken;
    Problem problem;
    TalkOutcome outcome = talk_reply_take(sim, row, talk->text, &taken, &problem);
    if (outcome == TALK_ANSWERED) {
        write_text(&talks_latest_exchange(sim, row)->intent, taken.intent.bytes);
        settle(sim, row, TALK_ANSWERED, taken.line.bytes);
    } else {
        fall_back(sim, row, outcome, problem.text);
    }
}

void talks_apply(Sim *sim, const Input *input)
{
    if (input->kind == INPUT_TALK)
        talks_begin(sim, input);
    else
        take_reply(sim, input);
}

void talks_step(Sim *sim)
{
    const Conversations *all = &sim->talks->conversations;
    for (uint32_t row = 0; row < all->table.rows; row++) {
        if (all->due[row] != 0 && all->due[row] <= world_tick(sim->world))
            fall_back(sim, row, TALK_LATE, "");
    }
}

#include "server/sim/talk_report.h"

#include "ai/probe.h"
#include "server/sim/intents.h"
#include "server/sim/json_values.h"

static json_t *text_or_null(const TextBuffer *text)
{
    return text->bytes[0] ? json_of_text(text->bytes) : json_null();
}

static json_t *describe_exchange(const Exchange *exchange)
{
    return json_pack("{so so so? ss so}", "heard", json_of_text(exchange->heard.bytes), "said",
                     text_or_null(&exchange->said), "intent", json_loads(exchange->intent.bytes, 0, NULL), "outcome",
                     TALK_OUTCOME_NAMES[exchange->outcome], "detail", text_or_null(&exchange->detail));
}

json_t *talk_report_conversation(const Sim *sim, EntityId id)
{
    const Conversations *all = &sim->talks->conversations;
    uint32_t row = talks_find_latest(sim, id);
    if (row == NO_CONVERSATION)
        return json_null();
    json_t *exchanges = json_array();
    for (uint32_t i = 0; i < all->exchange_count[row]; i++)
        json_array_append_new(exchanges, describe_exchange(&all->exchanges[row][i]));
    return json_pack("{so so so so}", "npc", json_of_id(all->npc[row]), "avatar", json_of_id(all->avatar[row]), "tick",
                     json_of_tick(all->said_at[row]), "exchanges", exchanges);
}

static json_t *describe_intent(const Sim *sim, EntityId npc, const Character *character)
{
    TextBuffer buffer;
    Text name = {0};
    if (character->intent_key)
        value_as_text(probe_read(sim->ai, npc, character->intent_key), &buffer, &name, &(Problem){0});
    const IntentDef *def = name.length > 0 ? character_find_intent(character, name.start) : NULL;
    if (!def)
        return json_null();

    json_t *arguments = json_object();
    for (const IntentParameter *it = def->parameters; it < def->parameters + def->parameter_count; it++)
        json_object_set_new(arguments, it->name,
                            json_of_text(value_describe(probe_read(sim->ai, npc, it->key), &buffer)));
    return json_pack("{ss so}", "name", def->name, "arguments", arguments);
}

json_t *talk_report_character(const Sim *sim, EntityId npc)
{
    const Character *character = intent_character(sim, npc);
    if (!character)
        return json_null();
    json_t *intents = json_array();
    for (uint32_t i = 0; i < character->intent_count; i++)
        json_array_append_new(intents, json_string(character->intents[i].name));
    return json_pack("{so so sb so}", "intents", intents, "intent", describe_intent(sim, npc, character), "has_persona",
                     character->persona != NULL, "conversation", talk_report_conversation(sim, npc));
}

json_t *talk_report_outcomes(const Sim *sim)
{
    const Conversations *all = &sim->talks->conversations;
    json_int_t waiting = 0;
    for (uint32_t row = 0; row < all->table.rows; row++)
        waiting += all->due[row] != 0;
    json_t *outcomes = json_pack("{sI}", TALK_OUTCOME_NAMES[TALK_WAITING], waiting);
    for (TalkOutcome outcome = TALK_ANSWERED; outcome < TALK_OUTCOME_COUNT; outcome++)
        json_object_set_new(outcomes, TALK_OUTCOME_NAMES[outcome],
                            json_integer((json_int_t)sim->talks->outcomes[outcome]));
    return outcomes;
}

#include "server/scenario/requests.h"

#include "server/sim/intents.h"
#include "server/sim/json_values.h"
#include "server/sim/talk_reply.h"

#include <string.h>

/* As the server has it, unless it is told otherwise. */
#define DEADLINE_S 1.0f

const Field COMMAND_OPTIONS[COMMAND_OPTION_COUNT] = {
    {"target", FIELD_TEXT, offsetof(CommandOptions, target), NULL, 0, 0, "one of the cast; of a group, the nearest"},
    {"point", FIELD_POINT, offsetof(CommandOptions, point), NULL, 0, 0, "for the script"},
    {"amount", FIELD_REAL, offsetof(CommandOptions, amount), NULL, -1e9, 1e9, "for the script"},
    {"text", FIELD_TEXT, offsetof(CommandOptions, text), NULL, 0, 0, "for the script"},
};

const Field TALK_OPTIONS[TALK_OPTION_COUNT] = {
    {"text", FIELD_TEXT, offsetof(TalkOptions, text), NULL, 0, 0, "what the player says", .is_required = true},
    {"reply", FIELD_TEXT, offsetof(TalkOptions, reply), NULL, 0, 0, "the model's line; with none, there is no model"},
    {"intent", FIELD_TEXT, offsetof(TalkOptions, intent), NULL, 0, 0, "the one that the model chooses, if any"},
    {"after", FIELD_DURATION, offsetof(TalkOptions, after_s), "300ms", 0, 600,
     "how long the model takes; 300ms if left out, and over 1s is late"},
    {"outcome", FIELD_CHOICE, offsetof(TalkOptions, outcome), NULL, 0, 0,
     "why the fallback must be given; if left out, a `reply` must be taken", TALK_OUTCOME_NAMES},
    {"refused", FIELD_CHOICE, offsetof(TalkOptions, refused), NULL, 0, 0, "the reason for which it must be",
     REFUSAL_NAMES},
};

static uint32_t player_of(const ActCall *call)
{
    return run_player_number(call->run, call->performer->number);
}

/* The line lasts for a tick, as a client can send only one in each. */
ActStatus request_command(const ActCall *call)
{
    if (call->performer->deeds_begun++ > 0)
        return ACT_DONE;
    const CommandOptions *options = call->act->options;
    PlayerCommand command = {call->act->name, options->text ? options->text : "", .point = options->point,
                             .amount = options->amount};
    if (!player_find_target(call, false, &(Vec3){0}, &command.target))
        return player_give_up(call, "that one is not in the world");
    sim_apply(call->run->sim, &(Input){INPUT_COMMAND, player_of(call), .command = &command});
    return ACT_RUNNING;
}

/* What the model would call one of the cast. For one of whom it was not told, a name that it was not given. */
static const char *name_for_model(const ActCall *call, uint32_t row, const char *name)
{
    const Scenario *scenario = call->run->scenario;
    const EntityId *acquaintances = call->run->sim->talks->conversations.acquaintances[row];
    for (uint32_t i = 0; i < MAX_ACQUAINTANCES; i++) {
        for (uint32_t group = 0; group < scenario->groups.count; group++) {
            const Members *members = &call->run->roster.groups[group];
            for (uint32_t m = 0; m < members->count && strcmp(scenario->groups.items[group].name, name) == 0; m++) {
                if (!entity_id_is_nobody(acquaintances[i]) && entity_id_equal(members->items[m]->id, acquaintances[i]))
                    return ACQUAINTANCE_NAMES[i];
            }
        }
    }
    return name;
}

static json_t *json_of_scalar(const YamlNode *node)
{
    json_t *literal = node->kind == NODE_SCALAR ? json_loads(node->text, JSON_DECODE_ANY, NULL) : json_null();
    return literal ? literal : json_of_text(node->text);
}

static json_t *write_argument(const ActCall *call, uint32_t row, const IntentDef *def, const YamlNode *node)
{
    IntentType type = INTENT_TEXT;
    for (uint32_t i = 0; def && i < def->parameter_count; i++) {
        if (strcmp(def->parameters[i].name, node->key) == 0)
            type = def->parameters[i].type;
    }
    if (node->kind == NODE_LIST && yaml_count(node) == 3)
        return json_pack("{so so so}", "x", json_of_scalar(node->children), "y", json_of_scalar(node->children->next),
                         "z", json_of_scalar(node->children->next->next));
    if (node->kind != NODE_SCALAR || type == INTENT_BOOL || type == INTENT_INTEGER || type == INTENT_NUMBER)
        return json_of_scalar(node);
    return json_of_text(type == INTENT_ENTITY ? name_for_model(call, row, node->text) : node->text);
}

/* It goes the whole way that a model's does. */
static void give_reply(const ActCall *call, uint32_t row)
{
    Sim *sim = call->run->sim;
    const Conversations *all = &sim->talks->conversations;
    const TalkOptions *options = call->act->options;
    json_t *intent = json_null();
    if (options->intent) {
        const IntentDef *def = character_find_intent(intent_character(sim, all->npc[row]), options->intent);
        json_t *arguments = json_object();
        for (const YamlNode *it = call->act->arguments ? call->act->arguments->children : NULL; it; it = it->next)
            json_object_set_new(arguments, it->key, write_argument(call, row, def, it));
        intent = json_pack("{so so}", "name", json_of_text(options->intent), "arguments", arguments);
    }
    json_t *reply = json_pack("{so so}", "intent", intent, "line", json_of_text(options->reply));
    char *text = json_dumps(reply, JSON_COMPACT);
    sim_apply(sim, &(Input){INPUT_REPLY, player_of(call), .talk = {text, TALK_ANSWERED, .said_at = all->said_at[row]}});
    free(text);
    json_decref(reply);
}

static ActStatus begin_talk(const ActCall *call)
{
    const TalkOptions *options = call->act->options;
    Input input = {INPUT_TALK, player_of(call),
                   .talk = {options->text, options->reply ? TALK_WAITING : TALK_NO_MODEL, DEADLINE_S}};
    if (options->intent && !options->reply)
        return player_give_up(call, "a model's intent comes with a line; add 'reply'");
    if (!player_find_target(call, false, &(Vec3){0}, &input.entity))
        return player_give_up(call, "that one is not in the world");

    Refusal refusal = talks_begin(call->run->sim, &input);
    Problem problem;
    if (refusal == options->refused)
        return refusal == REFUSED_NOT ? ACT_RUNNING : ACT_DONE;
    if (refusal == REFUSED_NOT)
        problem_set(&problem, "it should have been refused as %s, and was not", REFUSAL_NAMES[options->refused]);
    else
        problem_set(&problem, "it was refused as %s%s", REFUSAL_NAMES[refusal],
                    refusal == REFUSED_UNABLE ? ", since that archetype has no 'persona'" : "");
    return player_give_up(call, problem.text);
}

ActStatus request_talk(const ActCall *call)
{
    if (call->performer->deeds_begun++ == 0)
        return begin_talk(call);

    Sim *sim = call->run->sim;
    const TalkOptions *options = call->act->options;
    uint32_t row = talks_find_latest(sim, sim->players.avatar[player_of(call)]);
    if (row == NO_CONVERSATION)
        return player_give_up(call, "it died before the answer came");
    const Exchange *exchange = talks_latest_exchange(sim, row);
    if (exchange->outcome == TALK_WAITING) {
        if (run_now(call->run) - call->performer->began >= run_ticks_in(call->run, options->after_s))
            give_reply(call, row);
        return ACT_RUNNING;
    }

    TalkOutcome wanted = options->outcome ? options->outcome : options->reply ? TALK_ANSWERED : TALK_NO_MODEL;
    if (exchange->outcome == wanted)
        return ACT_DONE;
    run_fail(call->run, (Blame){call->act->quote}, "the talk's outcome was %s, not %s%s%s",
             TALK_OUTCOME_NAMES[exchange->outcome], TALK_OUTCOME_NAMES[wanted], exchange->detail.bytes[0] ? ": " : "",
             exchange->detail.bytes);
    return ACT_FAILED;
}

/* What a model writes, tried as an endpoint's whole response and as the reply inside one. */
#include "server/host/model_answer.h"
#include "server/sim/talk_prompt.h"
#include "server/sim/talk_report.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/yard.h"
#include "tests/support/scenes.h"
#include "world/core/utf8.h"

#include <string.h>

#define KEY "sk-a-key-that-no-reply-may-hold"

static void ask(Sim *sim)
{
    sim_apply(sim, &(Input){INPUT_TALK, .entity = YARD_HOST, .talk = {"Good day", TALK_WAITING, 1.0f}});
    uint32_t row = talks_find_waiting(sim, 0);
    if (row != NO_CONVERSATION)
        json_decref(talk_prompt(sim, row));
}

/* Whatever is said in the end must be fit to send, and to remind the model of. */
static bool give_reply(const char *text)
{
    Sim *sim = yard_start();
    sim_apply(sim, &(Input){INPUT_JOIN});
    ask(sim);
    sim_step(sim, (Inputs){&(Input){INPUT_REPLY, .entity = YARD_HOST, .talk = {text, TALK_ANSWERED}}, 1}, NULL);

    const Exchange *exchange = talks_latest_exchange(sim, talks_find_latest(sim, YARD_HOST));
    bool is_answered = exchange->outcome == TALK_ANSWERED;
    assert(exchange->outcome != TALK_WAITING && utf8_is_valid(exchange->said.bytes, strlen(exchange->said.bytes)));
    json_decref(talk_report_conversation(sim, YARD_HOST));
    if (is_answered)
        sim_step(sim, (Inputs){0}, NULL);
    ask(sim);
    yard_finish(sim);
    return is_answered;
}

static bool run_reply(Bytes input)
{
    ModelAnswer answer;
    model_answer_read(&(ModelResponse){MODEL_RESPONDED, .status = 400, .body = input}, KEY, &answer);
    assert(!strstr(answer.complaint.bytes, KEY));
    model_answer_read(&(ModelResponse){MODEL_RESPONDED, .status = 200, .body = input}, KEY, &answer);
    assert(!strstr(answer.text, KEY));

    Arena arena = {0};
    bool is_answered = give_reply(answer.outcome == TALK_ANSWERED ? answer.text : text_of(input, &arena));
    arena_release(&arena);
    return is_answered;
}

static void sow_replies(Seeds *seeds)
{
    static const char *const REPLIES[] = {
        "{'line': 'Ten dollars, h\\u00e9, and not a darn penny less than that', 'intent': null}",
        "{'line': 'Ten dollars for a night, h\\u00e9', 'intent': {'name': 'point', 'arguments': {'at': 'speaker'}}}",
        "```json\n{'line': 'Coming', 'intent': {'name': 'come', 'arguments': {'to': [4, 0, 9.5]}}}\n```",
        "{'line': 'Yes', 'intent': {'name': 'fetch', 'arguments': {'from': 'green', 'bottles': 2, 'quickly': true, "
        "'label': 'red'}}}",
        "{'choices': [{'finish_reason': 'stop', 'message': {'refusal': null, 'content': '{\\'line\\': \\'Hi\\'}'}}]}",
        "{'error': {'message': 'the key " KEY " is not known'}}",
    };
    for (size_t i = 0; i < COUNT_OF(REPLIES); i++) {
        char *reply = arena_string(&seeds->arena, REPLIES[i]);
        for (char *quote = reply; (quote = strchr(quote, '\''));)
            *quote = '"';
        seeds_add(seeds, bytes_of(reply));
    }
}

const Target REPLY_TARGET = {"reply", run_reply, sow_replies, .is_text = true};

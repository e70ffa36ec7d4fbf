#include "server/sim/talk_reply.h"

#include "server/sim/intents.h"
#include "server/sim/rules.h"
#include "world/core/utf8.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

#define ELLIPSIS "..."

const char *const ACQUAINTANCE_NAMES[MAX_ACQUAINTANCES] = {"speaker", "other_1", "other_2", "other_3",
                                                           "other_4", "other_5", "other_6", "other_7"};

/* Its texts point into the JSON. */
typedef struct {
    const char *name; /* NULL for no intent */
    IntentArgument arguments[MAX_INTENT_ARGUMENTS];
    uint32_t count;
} Proposal;

static TalkOutcome fail(TalkOutcome outcome, Problem *problem, const char *why)
{
    problem_set(problem, "%s", why);
    return outcome;
}

/* Nobody for a name that the model was not given, even if the NPC would know whom it means. */
static EntityId find_acquaintance(const EntityId *acquaintances, const char *name)
{
    for (uint32_t i = 0; name && i < MAX_ACQUAINTANCES; i++) {
        if (strcmp(ACQUAINTANCE_NAMES[i], name) == 0)
            return acquaintances[i];
    }
    return NOBODY;
}

static float coordinate_of(const json_t *position, const char *axis)
{
    const json_t *number = json_object_get(position, axis);
    return json_is_number(number) && fabs(json_number_value(number)) < 1e9 ? (float)json_number_value(number) : NAN;
}

/* What is of the wrong type becomes VALUE_NONE, which the gate refuses. */
static Value read_value(const json_t *json, IntentType type, const EntityId *acquaintances)
{
    switch (type) {
    case INTENT_BOOL:
        return json_is_boolean(json) ? value_integer(json_is_true(json)) : (Value){0};
    case INTENT_INTEGER:
    case INTENT_NUMBER:
        return json_is_number(json) ? value_real(json_number_value(json)) : (Value){0};
    case INTENT_ENTITY:
        return value_entity(find_acquaintance(acquaintances, json_string_value(json)));
    case INTENT_POSITION:
        return value_position((Vec3){coordinate_of(json, "x"), coordinate_of(json, "y"), coordinate_of(json, "z")});
    default:
        return json_is_string(json) ? value_text(json_string_value(json)) : (Value){0};
    }
}

static IntentType type_of(const IntentDef *def, const char *argument)
{
    for (uint32_t i = 0; def && i < def->parameter_count; i++) {
        if (strcmp(def->parameters[i].name, argument) == 0)
            return def->parameters[i].type;
    }
    return INTENT_TEXT;
}

/* In the reply itself, so that what is searched for refused_words is what is given and remembered. */
static void flatten_string(json_t *string)
{
    char flat[MAX_REPLY_BYTES + 1];
    utf8_copy(flat, sizeof flat, json_string_value(string));
    utf8_flatten(flat);
    json_string_set(string, flat);
}

static TalkOutcome read_proposal(const Sim *sim, uint32_t row, json_t *intent, Proposal *proposal, Problem *problem)
{
    static const TalkOutcome OUTCOMES[] = {[INTENT_ALLOWED] = TALK_ANSWERED,
                                           [INTENT_NO_NPC] = TALK_ABANDONED,
                                           [INTENT_FORBIDDEN] = TALK_FORBIDDEN_INTENT,
                                           [INTENT_BAD_ARGUMENT] = TALK_BAD_ARGUMENT,
                                           [INTENT_UNKNOWN_ENTITY] = TALK_UNKNOWN_ENTITY};
    *proposal = (Proposal){json_string_value(json_object_get(intent, "name"))};
    json_t *arguments = json_object_get(intent, "arguments");
    if (!intent || json_is_null(intent))
        return TALK_ANSWERED;
    if (!proposal->name || (arguments && !json_is_object(arguments) && !json_is_null(arguments)))
        return fail(TALK_MALFORMED, problem, "its 'intent' is not an object with a 'name' and 'arguments'");
    if (json_object_size(arguments) > MAX_INTENT_ARGUMENTS)
        return fail(TALK_BAD_ARGUMENT, problem, "its intent has too many arguments");

    const Conversations *all = &sim->talks->conversations;
    const IntentDef *def = character_find_intent(intent_character(sim, all->npc[row]), proposal->name);
    for (void *it = json_object_iter(arguments); it; it = json_object_iter_next(arguments, it)) {
        const char *name = json_object_iter_key(it);
        json_t *given = json_object_iter_value(it);
        if (json_is_string(given) && type_of(def, name) == INTENT_TEXT)
            flatten_string(given);
        Value value = read_value(given, type_of(def, name), all->acquaintances[row]);
        proposal->arguments[proposal->count++] = (IntentArgument){name, value};
    }
    return OUTCOMES[intent_judge(sim, all->npc[row], proposal->name, proposal->arguments, proposal->count, problem)];
}

static bool is_word_byte(char byte)
{
    return ascii_is_letter(byte) || ascii_is_digit(byte);
}

static int lower(char byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

/* "ass" is not in "pass". Beyond ASCII any place will do, since not all scripts put spaces between words. */
static bool has_phrase(const char *text, const char *phrase)
{
    for (const char *start = text; *start; start++) {
        size_t length = 0;
        while (phrase[length] && lower(start[length]) == lower(phrase[length]))
            length++;
        if (phrase[length])
            continue;
        bool runs_in = start > text && is_word_byte(start[-1]) && is_word_byte(start[0]);
        bool runs_on = is_word_byte(start[length - 1]) && is_word_byte(start[length]);
        if (!runs_in && !runs_on)
            return true;
    }
    return false;
}

static bool is_clean(const Persona *persona, const char *text, Problem *problem)
{
    for (uint32_t i = 0; i < persona->refused_word_count; i++) {
        if (has_phrase(text, persona->refused_words[i]))
            return problem_set(problem, "it has '%s', which is among the refused_words", persona->refused_words[i]);
    }
    return true;
}

/* How many bytes the first so many characters take, if that is not above `most_bytes`. */
static size_t measure(const char *text, size_t most_characters, size_t most_bytes)
{
    char copy[MAX_TEXT_BYTES + 1];
    size_t length = utf8_copy(copy, most_bytes + 1, text);
    while (utf8_count(copy) > most_characters)
        length = utf8_copy(copy, length, copy);
    return length;
}

/* A line that is too long ends after its last whole sentence, or else word, unless that would lose half of it. */
static void fit_line(const Persona *persona, const char *text, TextBuffer *line)
{
    char flat[MAX_REPLY_BYTES + 1];
    utf8_copy(flat, sizeof flat, text);
    utf8_flatten(flat);

    size_t room = measure(flat, persona->max_line_length, MAX_TEXT_BYTES);
    size_t end = room;
    while (flat[room] && end > room / 2 && !(strchr(".!?", flat[end - 1]) && flat[end] == ' '))
        end--;
    if (!flat[room] || end > room / 2) {
        snprintf(line->bytes, sizeof line->bytes, "%.*s", (int)end, flat);
        return;
    }

    room = measure(flat, persona->max_line_length - strlen(ELLIPSIS), MAX_TEXT_BYTES - strlen(ELLIPSIS));
    for (end = room; end > room / 2 && flat[end] != ' ';)
        end--;
    snprintf(line->bytes, sizeof line->bytes, "%.*s" ELLIPSIS, (int)(flat[end] == ' ' ? end : room), flat);
}

static TalkOutcome filter(Sim *sim, uint32_t row, const char *text, const Proposal *proposal, TextBuffer *line,
                          Problem *problem)
{
    const Conversations *all = &sim->talks->conversations;
    const Persona *persona = intent_character(sim, all->npc[row])->persona;
    fit_line(persona, text, line);
    if (!line->bytes[0])
        return fail(TALK_MALFORMED, problem, "its 'line' is empty");
    if (!is_clean(persona, text, problem) || !is_clean(persona, line->bytes, problem))
        return TALK_FILTERED;
    for (uint32_t i = 0; i < proposal->count; i++) {
        const Value *value = &proposal->arguments[i].value;
        if (value->type == VALUE_TEXT && !is_clean(persona, value->text.start, problem))
            return TALK_FILTERED;
    }

    bool may_say = rules_filter_line(sim, all->npc[row], all->avatar[row], line);
    fit_line(persona, line->bytes, line);
    return may_say && line->bytes[0] ? TALK_ANSWERED : fail(TALK_FILTERED, problem, "a script's rule refused the line");
}

static void describe_intent(const json_t *intent, const Proposal *proposal, TextBuffer *text)
{
    *text = (TextBuffer){0};
    if (proposal->name &&
        json_dumpb(intent, text->bytes, MAX_TEXT_BYTES, JSON_COMPACT | JSON_REAL_PRECISION(7)) > MAX_TEXT_BYTES)
        snprintf(text->bytes, sizeof text->bytes, "{\"name\":\"%s\"}", proposal->name);
}

static TalkOutcome take(Sim *sim, uint32_t row, const json_t *reply, TakenReply *taken, Problem *problem)
{
    const char *line = json_string_value(json_object_get(reply, "line"));
    json_t *intent = json_object_get(reply, "intent");
    if (!line)
        return fail(TALK_MALFORMED, problem, reply ? "it has no text as its 'line'" : "it is not a JSON object");

    Proposal proposal;
    TalkOutcome outcome = read_proposal(sim, row, intent, &proposal, problem);
    if (outcome == TALK_ANSWERED)
        outcome = filter(sim, row, line, &proposal, &taken->line, problem);
    if (outcome != TALK_ANSWERED)
        return outcome;

    /* A script's rule may have changed the world since the intent was judged. */
    EntityId npc = sim->talks->conversations.npc[row];
    if (!intent_character(sim, npc))
        return fail(TALK_ABANDONED, problem, "");
    if (proposal.name && !intent_give(sim, npc, proposal.name, proposal.arguments, proposal.count, problem))
        return TALK_BAD_ARGUMENT;
    describe_intent(intent, &proposal, &taken->intent);
    return TALK_ANSWERED;
}

TalkOutcome talk_reply_take(Sim *sim, uint32_t row, const char *text, TakenReply *taken, Problem *problem)
{
    if (strlen(text) > MAX_REPLY_BYTES)
        return fail(TALK_TOO_LARGE, problem, "");
    json_t *reply = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    TalkOutcome outcome = take(sim, row, reply, taken, problem);
    json_decref(reply);
    return outcome;
}

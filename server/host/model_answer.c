#include "server/host/model_answer.h"

#include "world/core/field.h"
#include "world/core/utf8.h"

#include <ctype.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A shorter key is a stand-in, such as "none", and could be in any text. */
enum { TELLING_KEY_BYTES = 12 };

static bool has_part_of_key(const char *text, const char *key)
{
    size_t length = strlen(text);
    for (size_t at = 0; at + TELLING_KEY_BYTES <= strlen(key); at++) {
        if (memmem(text, length, key + at, TELLING_KEY_BYTES))
            return true;
    }
    return false;
}

/* The text need not be good JSON, since a bad reply is recorded too. A key is ASCII, with no control characters. */
static bool has_escaped_part_of_key(const char *text, const char *key)
{
    char plain[MAX_REPLY_BYTES + 1];
    size_t length = 0;
    while (*text && length < MAX_REPLY_BYTES) {
        if (strncmp(text, "\\u00", 4) == 0 && isxdigit((unsigned char)text[4]) && isxdigit((unsigned char)text[5])) {
            long code = strtol((char[]){text[4], text[5], '\0'}, NULL, 16);
            plain[length++] = (char)(code > ' ' && code <= '~' ? code : ' ');
            text += 6;
        } else {
            text += text[0] == '\\' && text[1] && strchr("\"\\/", text[1]);
            plain[length++] = *text++;
        }
    }
    plain[length] = '\0';
    return has_part_of_key(plain, key);
}

static void conclude(ModelAnswer *answer, TalkOutcome outcome, const char *text)
{
    answer->outcome = outcome;
    snprintf(answer->text, sizeof answer->text, "%s", text);
}

static const char *advice_on(long status)
{
    if (status == 401 || status == 403)
        return "; check the key";
    if (status == 404 || status == 405)
        return "; check --model-url and --model-name";
    return status >= 300 && status < 400 ? "; redirects are not followed, so give the URL that it leads to" : "";
}

/* What is said of a key that is refused may quote it, so only complaints about the request are passed on. */
static void read_error(const ModelResponse *response, const json_t *body, const char *key, ModelAnswer *answer)
{
    long status = response->status;
    answer->outcome = status == 429 ? TALK_THROTTLED : TALK_HTTP_ERROR;
    snprintf(answer->text, sizeof answer->text, "HTTP %ld%s", status, advice_on(status));

    const json_t *error = json_object_get(body, "error");
    const char *message =
        json_string_value(json_is_string(error) ? error : json_object_get(error ? error : body, "message"));
    if (message && (status == 400 || status == 404 || status == 422) && !has_part_of_key(message, key)) {
        utf8_copy(answer->complaint.bytes, sizeof answer->complaint.bytes, message);
        utf8_flatten(answer->complaint.bytes);
    }
}

static void read_completion(const json_t *body, const char *key, ModelAnswer *answer)
{
    const json_t *choice = json_array_get(json_object_get(body, "choices"), 0);
    const json_t *message = json_object_get(choice, "message");
    const char *content = json_string_value(json_object_get(message, "content"));
    const char *finish_reason = json_string_value(json_object_get(choice, "finish_reason"));
    if (json_string_length(json_object_get(message, "refusal")) > 0 || texts_are_equal(finish_reason, "content_filter"))
        conclude(answer, TALK_FILTERED, "the model or its host refused to answer");
    else if (texts_are_equal(finish_reason, "length"))
        conclude(answer, TALK_TOO_LARGE, "the model ran out of tokens; raise max_tokens in --model-options");
    else if (!content)
        conclude(answer, TALK_MALFORMED, "the response is not a chat completion");
    else if (strlen(content) > MAX_REPLY_BYTES)
        conclude(answer, TALK_TOO_LARGE, "the reply is over 4 KB");
    else if (has_part_of_key(content, key) || has_escaped_part_of_key(content, key))
        conclude(answer, TALK_FILTERED, "the reply has part of the key in it");
    else
        conclude(answer, TALK_ANSWERED, content);
}

void model_answer_read(const ModelResponse *response, const char *key, ModelAnswer *answer)
{
    answer->complaint.bytes[0] = '\0';
    if (response->result == MODEL_TIMED_OUT) {
        conclude(answer, TALK_LATE, "");
    } else if (response->result == MODEL_NOT_REACHED) {
        conclude(answer, TALK_UNREACHABLE, response->failure);
    } else if (response->result == MODEL_SENT_TOO_MUCH && response->status == 200) {
        conclude(answer, TALK_TOO_LARGE, "the response is over 64 KB");
    } else {
        json_t *body = json_loadb((const char *)response->body.data, response->body.size, 0, NULL);
        if (response->status == 200)
            read_completion(body, key, answer);
        else
            read_error(response, body, key, answer);
        json_decref(body);
    }
}

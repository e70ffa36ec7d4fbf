#include "server/admin/rows.h"

#include <math.h>
#include <string.h>

enum { MAX_NUMBER_BYTES = 24 };

static void append(RowText *text, const char *bytes, size_t size)
{
    if (text->count + size > text->capacity)
        text->items = memory_grow(text->items, &text->capacity, text->count + (uint32_t)size, 1);
    memcpy(text->items + text->count, bytes, size);
    text->count += (uint32_t)size;
}

static void begin_item(RowText *text, const char *name)
{
    if (text->count == 0)
        append(text, "{", 1);
    else if (text->items[text->count - 1] != '[' && text->items[text->count - 1] != '{')
        append(text, ",", 1);
    if (!name)
        return;
    append(text, "\"", 1);
    append(text, name, strlen(name));
    append(text, "\":", 2);
}

void rows_open(RowText *text, const char *name, char bracket)
{
    begin_item(text, name);
    append(text, &bracket, 1);
}

void rows_close(RowText *text, char bracket)
{
    append(text, &bracket, 1);
}

void rows_add(RowText *text, const char *name, int64_t number)
{
    char digits[MAX_NUMBER_BYTES];
    char *first = digits + sizeof digits;
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (number < 0)
        *--first = '-';
    begin_item(text, name);
    append(text, first, (size_t)(digits + sizeof digits - first));
}

int64_t centimetres(float metres)
{
    return (int64_t)floorf(metres * 100.0f + 0.5f);
}

HttpResponse rows_finish(RowText *text, json_t *rest)
{
    char *members = json_dumps(rest, JSON_COMPACT | JSON_EMBED | JSON_REAL_PRECISION(9));
    assert(members && members[0]);
    begin_item(text, NULL);
    append(text, members, strlen(members));
    append(text, "}\n", 2);
    free(members);
    json_decref(rest);
    return (HttpResponse){HTTP_OK, .text = {(const uint8_t *)text->items, text->count}, .type = "application/json"};
}

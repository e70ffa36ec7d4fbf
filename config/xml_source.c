#include "config/xml_source.h"

#include "config/text.h"

#include <string.h>

size_t xml_entity_length(const char *text)
{
    static const char *const NAMED[] = {"&lt;", "&gt;", "&amp;", "&quot;", "&apos;"};
    if (text[0] != '&')
        return 0;
    for (size_t i = 0; i < COUNT_OF(NAMED); i++) {
        if (strncmp(text, NAMED[i], strlen(NAMED[i])) == 0)
            return strlen(NAMED[i]);
    }
    size_t length = text[1] == '#' ? 2 + strspn(text + 2, "x0123456789abcdefABCDEF") : 0;
    return length > 2 && text[length] == ';' ? length + 1 : 0;
}

static void append(XmlSource *source, const char *bytes, size_t count)
{
    uint32_t needed = source->escaped.count + (uint32_t)count;
    source->escaped.items = memory_grow(source->escaped.items, &source->escaped.capacity, needed + 1, 1);
    memcpy(source->escaped.items + source->escaped.count, bytes, count);
    source->escaped.count = needed;
}

static void append_escape(XmlSource *source, const char *written)
{
    const char *entity = *written == '<' ? "&lt;" : "&amp;";
    append(source, entity, strlen(entity));
    size_t written_end = (size_t)(written + 1 - source->written);
    ARRAY_PUSH(&source->escapes, ((XmlEscape){source->escaped.count, source->escaped.count - written_end}));
}

/* The length of the comment or the like that starts here, in which quotes mean nothing; or 0. */
static size_t aside_length(const char *text)
{
    static const char *const BRACKETS[][2] = {{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", "?>"}};
    for (size_t i = 0; i < COUNT_OF(BRACKETS); i++) {
        if (strncmp(text, BRACKETS[i][0], strlen(BRACKETS[i][0])) != 0)
            continue;
        const char *end = strstr(text + strlen(BRACKETS[i][0]), BRACKETS[i][1]);
        return end ? (size_t)(end - text) + strlen(BRACKETS[i][1]) : strlen(text);
    }
    return 0;
}

/* A quote that was never closed runs on into the next tag. Escaping that would move the error far from its cause. */
static bool starts_line_like_a_tag(const XmlSource *source, const char *text)
{
    const char *before = text;
    while (before > source->written && (before[-1] == ' ' || before[-1] == '\t'))
        before--;
    bool starts_line = before > source->written && (before[-1] == '\n' || before[-1] == '\r');
    return text[1] == '/' || (starts_line && text[1] >= 'A' && text[1] <= 'Z');
}

static void escape_values(XmlSource *source)
{
    const char *end = source->written + source->written_size;
    bool is_in_tag = false;
    char quote = 0;
    append(source, "", 0);
    for (const char *text = source->written; text < end;) {
        size_t length = is_in_tag || *text != '<' ? 0 : aside_length(text);
        if (length > 0) {
            append(source, text, length);
            text += length;
            continue;
        }

        bool is_raw = *text == '<' ? !starts_line_like_a_tag(source, text) : *text == '&' && !xml_entity_length(text);
        if (quote && is_raw)
            append_escape(source, text);
        else
            append(source, text, 1);

        if (quote)
            quote = (char)(*text == quote ? 0 : quote);
        else if (is_in_tag && (*text == '"' || *text == '\''))
            quote = *text;
        else if (*text == '<' || *text == '>')
            is_in_tag = *text == '<';
        text++;
    }
}

void xml_source_init(XmlSource *source, const char *path, Bytes text, Arena *arena)
{
    *source = (XmlSource){.written_size = text.size, .at = {path, 1, 1}};
    source->written = memcpy(arena_alloc(arena, text.size + 1, 1), text.data, text.size);
    escape_values(source);
}

void xml_source_release(XmlSource *source)
{
    free(source->escaped.items);
    free(source->escapes.items);
}

const char *xml_source_written(XmlSource *source, size_t escaped_offset)
{
    const XmlEscape *escapes = source->escapes.items;
    uint32_t *passed = &source->escapes_passed;
    if (*passed > 0 && escapes[*passed - 1].escaped_end > escaped_offset)
        *passed = 0;
    while (*passed < source->escapes.count && escapes[*passed].escaped_end <= escaped_offset)
        (*passed)++;
    size_t offset = escaped_offset - (*passed > 0 ? escapes[*passed - 1].added : 0);
    return source->written + (offset < source->written_size ? offset : source->written_size);
}

Location xml_source_location(XmlSource *source, const char *written)
{
    if (written < source->written + source->offset) {
        source->offset = 0;
        source->at = (Location){source->at.file, 1, 1};
    }
    for (; source->written + source->offset < written; source->offset++)
        location_advance(&source->at, source->written + source->offset);
    return source->at;
}

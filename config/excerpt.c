#include "config/excerpt.h"

#include "config/text.h"
#include "config/xml_source.h"
#include "world/core/utf8.h"

#include <string.h>

Excerpt excerpt_of_yaml(const YamlNode *scalar)
{
    Excerpt excerpt = {scalar->text, scalar->at};
    excerpt.at.column += scalar->is_quoted;
    return excerpt;
}

/* An entity and a CRLF each stand for one character of the text. */
Excerpt excerpt_from(const Excerpt *excerpt, size_t offset)
{
    const char *text = excerpt->text;
    const char *raw = excerpt->raw ? excerpt->raw : text;
    Location at = excerpt->at;
    while (text < excerpt->text + offset && *text && *raw) {
        size_t written = excerpt->raw ? xml_entity_length(raw) : 0;
        if (written == 0)
            written = raw[0] == '\r' && raw[1] == '\n' && excerpt->raw ? 2 : 1;
        for (; written > 0 || utf8_is_continuation(*raw); raw++) {
            location_advance(&at, raw);
            written -= written > 0;
        }
        do
            text++;
        while (utf8_is_continuation(*text));
    }
    return (Excerpt){text, at, excerpt->raw ? raw : NULL};
}

Excerpt excerpt_part(const Excerpt *excerpt, size_t begin, size_t end, Arena *arena)
{
    Excerpt part = excerpt_from(excerpt, begin);
    part.text = memcpy(arena_alloc(arena, end - begin + 1, 1), excerpt->text + begin, end - begin);
    return part;
}

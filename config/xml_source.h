/*
 * The text of an XML file, made fit for expat, and the way back from what expat read to what was written.
 *
 * Trees in the wild have a raw '<' or '&&' in their scripts, which XML forbids. Those are escaped here. Expat does not
 * say where attributes are, so that is found here too.
 */
#pragma once

#include "config/diagnostics.h"

typedef struct {
    size_t escaped_end; /* the offset just after it in the escaped text */
    size_t added;       /* bytes that it and all before it have added */
} XmlEscape;

typedef struct {
    const char *written; /* terminated, in the arena */
    size_t written_size;
    ARRAY_OF(char) escaped;
    ARRAY_OF(XmlEscape) escapes;

    /* The last place that was asked for. */
    size_t offset;
    Location at;
    uint32_t escapes_passed;
} XmlSource;

/* The text has been through text_decode. */
void xml_source_init(XmlSource *source, const char *path, Bytes text, Arena *arena);
void xml_source_release(XmlSource *source);

/* Where a byte of the escaped text is in the written one. It is quickest if they are asked for in order. */
const char *xml_source_written(XmlSource *source, size_t escaped_offset);
Location xml_source_location(XmlSource *source, const char *written);

/* The bytes of the entity that starts here, such as 4 for &lt;, or 0 if none does. */
size_t xml_entity_length(const char *text);

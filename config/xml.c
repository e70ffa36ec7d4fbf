#include "config/xml.h"

#include <expat.h>
#include <limits.h>
#include <string.h>

/* A tree may nest 256 nodes inside its <root> and <BehaviorTree>. */
enum { MAX_DEPTH = 258 };

typedef struct {
    XmlElement *element;
    const XmlElement **link; /* where its next child goes */
} OpenElement;

typedef struct {
    const char *path;
    XML_Parser parser;
    Arena *arena;
    Diagnostics *diagnostics;
    OpenElement open[MAX_DEPTH + 1];
    uint32_t depth;
    bool is_refused;
} Reader;

static Location current_location(const Reader *reader)
{
    return (Location){reader->path, (uint32_t)XML_GetCurrentLineNumber(reader->parser),
                      (uint32_t)XML_GetCurrentColumnNumber(reader->parser) + 1};
}

static void refuse(Reader *reader, const char *reason)
{
    diagnostics_error(reader->diagnostics, current_location(reader), "%s", reason);
    reader->is_refused = true;
    XML_StopParser(reader->parser, XML_FALSE);
}

static void on_start(void *context, const XML_Char *name, const XML_Char **pairs)
{
    Reader *reader = context;
    if (reader->depth == MAX_DEPTH) {
        refuse(reader, "nodes are nested over 256 deep; flatten the tree");
        return;
    }

    size_t count = 0;
    while (pairs[2 * count])
        count++;
    XmlAttribute *attributes = arena_alloc(reader->arena, count, sizeof *attributes);
    for (size_t i = 0; i < count; i++)
        attributes[i] =
            (XmlAttribute){arena_string(reader->arena, pairs[2 * i]), arena_string(reader->arena, pairs[2 * i + 1])};

    XmlElement *element = arena_alloc(reader->arena, 1, sizeof *element);
    element->name = arena_string(reader->arena, name);
    element->at = current_location(reader);
    element->attributes = attributes;
    element->attribute_count = (uint32_t)count;

    OpenElement *parent = &reader->open[reader->depth];
    parent->element->child_count++;
    *parent->link = element;
    parent->link = &element->next;
    reader->open[++reader->depth] = (OpenElement){element, &element->children};
}

static void on_end(void *context, const XML_Char *name)
{
    (void)name;
    ((Reader *)context)->depth--;
}

static void on_text(void *context, const XML_Char *text, int length)
{
    Reader *reader = context;
    XmlElement *element = reader->open[reader->depth].element;
    for (int i = 0; i < length && element->text_at.line == 0; i++) {
        if ((unsigned char)text[i] > ' ')
            element->text_at = current_location(reader);
    }
}

static void on_doctype(void *context, const XML_Char *name, const XML_Char *system, const XML_Char *public, int subset)
{
    (void)name, (void)system, (void)public, (void)subset;
    refuse(context, "a tree cannot have a DOCTYPE; remove it");
}

const XmlElement *xml_read(const char *path, Bytes bytes, Arena *arena, Diagnostics *diagnostics)
{
    assert(bytes.size <= INT_MAX);
    XmlElement document = {0};
    Reader reader = {.path = path, .parser = XML_ParserCreate(NULL), .arena = arena, .diagnostics = diagnostics};
    assert(reader.parser);
    reader.open[0] = (OpenElement){&document, &document.children};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);

    bool is_read = XML_Parse(reader.parser, (const char *)bytes.data, (int)bytes.size, XML_TRUE) == XML_STATUS_OK;
    if (!is_read && !reader.is_refused)
        diagnostics_error(diagnostics, current_location(&reader),
                          "this is not XML: %s; check that every tag and quote is closed",
                          XML_ErrorString(XML_GetErrorCode(reader.parser)));
    XML_ParserFree(reader.parser);
    return is_read ? document.children : NULL;
}

const char *xml_attribute(const XmlElement *element, const char *name)
{
    for (uint32_t i = 0; i < element->attribute_count; i++) {
        if (strcmp(element->attributes[i].name, name) == 0)
            return element->attributes[i].value;
    }
    return NULL;
}

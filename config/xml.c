#include "config/xml.h"

#include "config/text.h"
#include "config/xml_source.h"
#include "world/core/slips.h"
#include "world/core/utf8.h"

#include <expat.h>
#include <limits.h>
#include <string.h>

/* A tree may nest 256 nodes inside its <root> and <BehaviorTree>. */
enum { MAX_DEPTH = 258, MAX_PARTS = 200000 };

typedef struct {
    XmlElement *element;
    const XmlElement **link; /* where its next child goes */
} OpenElement;

typedef struct {
    XmlSource source;
    XML_Parser parser;
    Arena *arena;
    Diagnostics *diagnostics;
    OpenElement open[MAX_DEPTH + 1];
    uint32_t depth;
    size_t part_count; /* elements and attributes */
    bool is_refused;
} Reader;

static const char *current_text(Reader *reader)
{
    XML_Index offset = XML_GetCurrentByteIndex(reader->parser);
    return xml_source_written(&reader->source, offset > 0 ? (size_t)offset : 0);
}

static Location current_location(Reader *reader)
{
    return xml_source_location(&reader->source, current_text(reader));
}

/* Expat has accepted the tag, so its attributes are all there, and in this order. */
static void locate_attributes(Reader *reader, XmlAttribute *attributes, size_t count)
{
    static const char SPACE[] = " \t\r\n";
    const char *text = current_text(reader);

    /* With no attributes there may be no space before the end of the file. */
    text += count > 0 ? strcspn(text, SPACE) : 0;
    for (size_t i = 0; i < count; i++) {
        text += strspn(text, SPACE);
        attributes[i].at = xml_source_location(&reader->source, text);
        const char *opening = strpbrk(text, "\"'");
        const char *closing = opening ? strchr(opening + 1, *opening) : NULL;
        attributes[i].value.at = closing ? xml_source_location(&reader->source, opening + 1) : attributes[i].at;
        if (closing) {
            attributes[i].value.raw = opening + 1;
            text = closing + 1;
        }
    }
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
    reader->part_count += 1 + count;
    if (reader->part_count > MAX_PARTS) {
        refuse(reader, "the file has over 200000 elements and attributes; split it, and include the parts");
        return;
    }
    XmlAttribute *attributes = arena_alloc(reader->arena, count, sizeof *attributes);
    for (size_t i = 0; i < count; i++) {
        attributes[i].name = arena_string(reader->arena, pairs[2 * i]);
        attributes[i].value.text = arena_string(reader->arena, pairs[2 * i + 1]);
    }

    XmlElement *element = arena_alloc(reader->arena, 1, sizeof *element);
    element->name = arena_string(reader->arena, name);
    element->at = current_location(reader);
    element->attributes = attributes;
    element->attribute_count = (uint32_t)count;
    locate_attributes(reader, attributes, count);

    OpenElement *parent = &reader->open[reader->depth];
    parent->element->child_count++;
    *parent->link = element;
    parent->link = &element->next;
    reader->open[++reader->depth] = (OpenElement){element, &element->children};
}

static void on_end(void *context, const XML_Char *name)
{
    (void)name;
    /* Expat still ends an empty element whose start was refused. */
    Reader *reader = context;
    reader->depth -= !reader->is_refused;
}

static void on_text(void *context, const XML_Char *text, int length)
{
    Reader *reader = context;
    XmlElement *element = reader->open[reader->depth].element;
    TextReader lines = text_reader(NULL, (Bytes){(const uint8_t *)text, (size_t)length});
    while (element->text_at.line == 0 && text_next_line(&lines)) {
        if (text_next_word(&lines).length > 0)
            element->text_at = current_location(reader);
    }
}

static void on_doctype(void *context, const XML_Char *name, const XML_Char *system, const XML_Char *public, int subset)
{
    (void)name, (void)system, (void)public, (void)subset;
    refuse(context, "a tree cannot have a DOCTYPE; remove it");
}

static void report_refusal(Reader *reader, const char *path, Bytes text)
{
    const char *refused = current_text(reader);
    const Lookalike *lookalike = lookalike_at(refused);
    enum XML_Error error = XML_GetErrorCode(reader->parser);
    bool is_about_bytes = error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INCORRECT_ENCODING ||
                          error == XML_ERROR_PARTIAL_CHAR || (uint8_t)refused[0] >= 0x80;
    if (is_about_bytes && !text_check_utf8(path, text, reader->diagnostics))
        return;

    if (strspn(reader->source.written, " \t\r\n") == text.size)
        diagnostics_error(reader->diagnostics, (Location){.file = path}, "the file is empty; was it saved?");
    else if (lookalike)
        diagnostics_error(reader->diagnostics, current_location(reader),
                          "this is %s, which XML does not take for a plain one; type it again", lookalike->name);
    else if (error == XML_ERROR_MISPLACED_XML_PI)
        diagnostics_error(reader->diagnostics, current_location(reader),
                          "'<?xml' must be the very first thing in the file; remove it, or what is before it");
    else
        diagnostics_error(reader->diagnostics, current_location(reader),
                          "this is not XML: %s; check that every tag and quote is closed", XML_ErrorString(error));
}

const XmlElement *xml_read(const char *path, Bytes bytes, Arena *arena, Diagnostics *diagnostics)
{
    assert(bytes.size <= INT_MAX / 8);
    Bytes text;
    if (!text_decode(path, bytes, arena, &text, diagnostics))
        return NULL;

    XmlElement document = {0};
    Reader reader = {.arena = arena, .diagnostics = diagnostics};
    xml_source_init(&reader.source, path, text, arena);

    /* An editor that converts a file leaves its declaration as it was, so that counts only for what is not UTF-8. */
    reader.parser = XML_ParserCreate(utf8_is_valid((const char *)text.data, text.size) ? "UTF-8" : NULL);
    assert(reader.parser);
    reader.open[0] = (OpenElement){&document, &document.children};
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);

    bool is_read = XML_Parse(reader.parser, reader.source.escaped.items, (int)reader.source.escaped.count, XML_TRUE) ==
                   XML_STATUS_OK;
    if (!is_read && !reader.is_refused)
        report_refusal(&reader, path, text);
    XML_ParserFree(reader.parser);
    xml_source_release(&reader.source);
    return is_read ? document.children : NULL;
}

const XmlAttribute *xml_find(const XmlElement *element, const char *name)
{
    for (uint32_t i = 0; i < element->attribute_count; i++) {
        if (strcmp(element->attributes[i].name, name) == 0)
            return &element->attributes[i];
    }
    return NULL;
}

const char *xml_attribute(const XmlElement *element, const char *name)
{
    const XmlAttribute *attribute = xml_find(element, name);
    return attribute ? attribute->value.text : NULL;
}

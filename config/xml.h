/* An XML file as a tree of elements that remember where they came from. Comments are dropped. */
#pragma once

#include "config/excerpt.h"

typedef struct {
    const char *name;
    Location at;
    Excerpt value;
} XmlAttribute;

typedef struct XmlElement {
    const char *name;
    Location at;
    const XmlAttribute *attributes;
    uint32_t attribute_count;
    uint32_t child_count;
    Location text_at;                  /* of its first text that is not white space; line 0 if it has none */
    const struct XmlElement *children; /* the first; the rest follow by `next` */
    const struct XmlElement *next;
    bool is_implied; /* npcd made it up, so the node and the functions that it names are never a user's */
} XmlElement;

/* Reads what text_decode does, and Latin-1 that says so. The tree lives in the arena. NULL after an error. */
const XmlElement *xml_read(const char *path, Bytes bytes, Arena *arena, Diagnostics *diagnostics);

/* NULL if it is absent. */
const XmlAttribute *xml_find(const XmlElement *element, const char *name);
const char *xml_attribute(const XmlElement *element, const char *name);

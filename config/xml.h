/* An XML file as a tree of elements that remember where they came from. Comments are dropped. */
#pragma once

#include "config/diagnostics.h"

typedef struct {
    const char *name, *value;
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
} XmlElement;

/* The tree lives in the arena. NULL after an error. */
const XmlElement *xml_read(const char *path, Bytes bytes, Arena *arena, Diagnostics *diagnostics);

/* NULL if it is absent. */
const char *xml_attribute(const XmlElement *element, const char *name);

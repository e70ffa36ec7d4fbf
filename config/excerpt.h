/* A value from a file, with the means to point at any part of it. */
#pragma once

#include "config/yaml.h"

typedef struct {
    const char *text;
    Location at;     /* of its first character */
    const char *raw; /* as an XML file spelt it, with its entities and line ends; NULL if that is just the text */
} Excerpt;

/* The text of a scalar. Places in one that spans several lines are only near the truth. */
Excerpt excerpt_of_yaml(const YamlNode *scalar);

/* The part from an offset of the text on. */
Excerpt excerpt_from(const Excerpt *excerpt, size_t offset);

/* The part from `begin` up to `end`, copied to the arena. */
Excerpt excerpt_part(const Excerpt *excerpt, size_t begin, size_t end, Arena *arena);

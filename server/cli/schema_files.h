/* JSON Schemas, in draft 7, of the kinds of YAML file. They know a file's form, but not its names or expressions. */
#pragma once

#include "config/content.h"

typedef enum { SCHEMA_WORLD, SCHEMA_BRAIN, SCHEMA_SCENARIO, SCHEMA_KIND_COUNT } SchemaKind;

/* Ends with NULL. */
extern const char *const SCHEMA_KIND_NAMES[];

/* With the nodes of a world's scripts, unless that is NULL. The caller's to free(). */
char *schema_text(SchemaKind kind, const Content *content);

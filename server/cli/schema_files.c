#include "server/cli/schema_files.h"

#include "server/cli/schema_parts.h"
#include "world/core/memory.h"

#include <string.h>

const char *const SCHEMA_KIND_NAMES[] = {
    [SCHEMA_WORLD] = "world", [SCHEMA_BRAIN] = "brain", [SCHEMA_SCENARIO] = "scenario", NULL};

char *schema_text(SchemaKind kind, const Content *content)
{
    json_t *definitions = json_object();
    json_t *schema = json_pack("{ss so}", "$schema", "http://json-schema.org/draft-07/schema#", "title",
                               json_sprintf("An npcd %s", SCHEMA_KIND_NAMES[kind]));
    schema_define_brains(definitions, content);
    json_object_update_new(schema, kind == SCHEMA_WORLD   ? schema_of_world()
                                   : kind == SCHEMA_BRAIN ? schema_of_brain()
                                                          : schema_of_scenario(definitions));
    json_object_set_new(schema, "definitions", definitions);

    char *text = json_dumps(schema, JSON_INDENT(1) | JSON_REAL_PRECISION(12));
    size_t length = strlen(text);
    text = memory_extend(text, length, length + 2, 1);
    text[length] = '\n';
    json_decref(schema);
    return text;
}

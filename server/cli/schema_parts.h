/*
 * The pieces that the schemas are made of. Keys, types, ranges, defaults and help all come from the tables of fields
 * that the loader reads. All that is added here is the form of the keys that hold lists and mappings.
 *
 * Every function takes over the values that it is given, and the caller owns its result.
 */
#pragma once

#include "config/content.h"

#include <jansson.h>

/* Text, a number, or true or false: YAML tells them apart, and npcd does not. */
json_t *shape_scalar(void);
json_t *shape_of_field(const Field *field);

/* A list of names, or one text with commas. */
json_t *shape_words(void);

/* These two also take a blank, as the loader does. */
json_t *shape_list(json_t *item);
json_t *shape_named(json_t *value);

json_t *shape_either(json_t *one, json_t *other);
json_t *shape_reference(const char *definition);

/* A mapping with these keys and no others. */
json_t *shape_mapping(Fields fields);
void shape_add_fields(json_t *mapping, Fields fields);

/* Keys that may hold anything, until shape_set says otherwise. The list ends with NULL, or is NULL. */
void shape_add_keys(json_t *mapping, const char *const *keys);

/* Adds a key, or gives one another form and keeps its help. */
void shape_set(json_t *mapping, const char *key, json_t *value);

/*
 * For what is laid over another definition: at every depth no key is required, and any may be blank. Returns it.
 * Loose copies of what it refers to are added to `definitions`, which may be NULL if it refers to nothing.
 */
json_t *shape_loosen(json_t *shape, json_t *definitions);

/* Adds "task", "state", "transition" and "silence" to the definitions, which the rest refer to. */
void schema_define_brains(json_t *definitions, const Content *content);

/* A file that holds one, of any kind. */
json_t *schema_of_brain(void);

json_t *schema_of_utility(void);
json_t *schema_of_goap(void);
json_t *schema_of_htn(void);
json_t *schema_of_query(void);
json_t *schema_of_world(void);
json_t *schema_of_spawn(void);
json_t *schema_of_squad(void);
json_t *schema_of_token(void);
json_t *schema_of_schedule(void);
json_t *schema_of_venue(void);

/* `more` are keys that the mapping has besides a world's. */
json_t *schema_of_level(Fields more);

/* It adds to the definitions. */
json_t *schema_of_scenario(json_t *definitions);

/*
 * The brains that a world writes in YAML and calls by name. Each kind has a section of its own, and all share one set
 * of names, so any can run any other.
 */
#pragma once

#include "config/brain/builder.h"

typedef struct BrainKind {
    const char *section;
    const char *noun;
    const char *mark; /* a key that no other kind has, by which a file of its own is known */
    const TaskType *type;

    /* Fills in a task that has begun, with that type and the brain's name. */
    void (*build)(Builder *builder, Site site, const YamlNode *node, Task *task);
} BrainKind;

extern const BrainKind MACHINE_KIND;
extern const BrainKind UTILITY_KIND;
extern const BrainKind GOAP_KIND;
extern const BrainKind HTN_KIND;
extern const BrainKind SCHEDULE_KIND;

/* NULL for YAML that is not a brain's. */
const BrainKind *brain_kind_of(const YamlNode *root);

/* NULL if there is none. */
NamedBrain *named_brain_find(const Content *content, const char *name);

void build_named_brain(Builder *builder, Site site, const Excerpt *name, Task *task);

/* The rest is for the kinds' builders. */

/* The last row of a brain's table of keys. The warnings read it themselves. */
/* clang-format off */
#define SILENCE_FIELD {"silence", FIELD_TEXT, .help = "the warnings not to give, for it and all within it", .placeholder = "a list of warnings"}
/* clang-format on */

/* A task written in YAML, as the element that a tree would have. NULL after an error. */
const XmlElement *element_of_yaml(Builder *builder, const YamlNode *node);

/* A value, a list or an unquoted {key}, as the text that a tree's port would have. */
Excerpt yaml_port_value(Builder *builder, const YamlNode *node);

/* The script in a node, made one of the task's. NULL if the node is NULL, or after an error. */
const Script *yaml_script(Builder *builder, const Site *site, Task *task, const YamlNode *node, bool is_condition);

/* The same, for one expression that gives a number and assigns nothing. */
const Script *yaml_number(Builder *builder, const Site *site, Task *task, const YamlNode *node);

/* How many entries a mapping of named parts has. 0 if it is NULL, or after an error. */
uint32_t yaml_count_named(Builder *builder, const YamlNode *mapping, uint32_t least, uint32_t most);

/*
 * Reads a mapping whose keys are `fields`. The first `parsed_count` are set in `target`, from their defaults on, and go
 * into the fingerprint. The rest are left to the caller.
 */
bool yaml_read_some(Builder *builder, const YamlNode *node, const char *what, Fields fields, uint32_t parsed_count,
                    void *target);

/*
 * A named part of a brain that runs what is under `do` in `node`, and gives its result. It is called by the node's key,
 * which is also the state that clients see. Its type is STEP_TASK.
 */
void build_step(Builder *builder, Site site, const YamlNode *node, Task *task);

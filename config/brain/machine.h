/* State machines as content writes them. Private to config/brain/. */
#pragma once

#include "config/brain/builder.h"

/* NULL if there is none. */
MachineEntry *machine_find(const Content *content, const char *name);

void build_machine(Builder *builder, Site site, const Excerpt *name, Task *task);

/* A task written in YAML, as the element that a tree would have. NULL after an error. */
const XmlElement *element_of_yaml(Builder *builder, const YamlNode *node);

/* A state and what was written for it. */
typedef struct {
    Task *task;
    const YamlNode *node;
} BuiltState;

typedef ARRAY_OF(BuiltState) BuiltStates;

/* A state's `to`, once all of its machine's states exist. */
void build_transitions(Builder *builder, const Site *site, const BuiltStates *states, BuiltState state);

/* The script under a key of a mapping, made one of the task's. NULL if it is absent, or after an error. */
const Script *machine_script(Builder *builder, const Site *site, Task *task, const YamlNode *node, bool is_condition);

/* A task in words, as it was written, for diagrams and the inspector. */
#pragma once

#include "ai/task.h"
#include "config/yaml.h"

/* Lines of text. All zero is empty. */
typedef struct {
    ARRAY_OF(char) text;
    uint32_t wrap_bytes; /* unless it is 0, a line is broken at its first space after this many */
} Label;

/* The text, in the arena. The label is released. */
const char *label_finish(Label *label, Arena *arena);

/* To its last line, with each run of white space as one. */
void label_append(Label *label, const char *text);

/* On one line, as YAML's flow style has it. */
void label_append_yaml(Label *label, const YamlNode *node);

/* "key: value", or the value alone if the key is NULL. Nothing if the value is NULL or empty. */
void label_add_line(Label *label, const char *key, const char *value);

/* Of a task that is not a state: a line with its type or its name, under `key`, and one for each port. */
void label_add_node(Label *label, const Task *task, const char *key);

/* A line with its name, and one for each of its conditions and scripts. */
void label_add_state(Label *label, const Task *state);

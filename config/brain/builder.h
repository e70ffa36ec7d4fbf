/*
 * Building one brain's tasks. Private to config/brain/.
 *
 * Every subtree and machine is expanded where it is used, so a brain is one tree of tasks. Building goes on after an
 * error, to find more. A task that could not be built has no type, and such a brain is never linked.
 */
#pragma once

#include "config/brain/parser.h"
#include "config/brain/scope.h"
#include "config/brain/source.h"
#include "config/brain/tree_file.h"

#include <string.h>

/* These bound what an agent must remember, and the stack that it needs to think. */
enum { MAX_TASKS = 4096, MAX_TASK_DEPTH = 256, MAX_MEMORY_BYTES = 1 << 17 };

typedef struct {
    const Loader *loader;
    Content *content;
    Diagnostics *diagnostics;
    bool trusts_foreign_nodes;
    Scopes scopes;
    uint32_t task_count;
    bool is_incomplete;
    uint64_t fingerprint;
} Builder;

/* The trees and machines that are being expanded, innermost first. */
typedef struct Nesting {
    const void *definition;
    const struct Nesting *outer;
} Nesting;

/* Where in the brain a task is being built. */
typedef struct {
    KeyScope *scope;
    TreeFile *file;    /* whose trees a SubTree may name; NULL outside one */
    const char *label; /* the name of the nearest task above that has one, or NULL */
    uint32_t depth;
    const Nesting *nesting;
} Site;

/*
 * Begins a task, and moves the site inside it. Its state is its name, or the nearest above it, or for a leaf its type.
 * False, after an error, if the brain is too large.
 */
bool builder_begin_task(Builder *builder, Site *site, Task *task, const TaskType *type, const char *name, Location at);

/* Gives a task its children, all zero, and returns the first. */
Task *builder_add_children(Builder *builder, Task *task, uint32_t count);

/* False, after an error that calls it `name`, if the definition is being expanded already. */
bool builder_enter(Builder *builder, Site *site, Nesting *nesting, const void *definition, const char *name,
                   Location at);

/* The language at a site. It is good while both pointers are. */
typedef struct {
    Language language;
    Builder *builder;
    KeyScope *scope;
} SiteLanguage;

const Language *builder_language(Builder *builder, const Site *site, SiteLanguage *storage);

/* Makes a script, which may be NULL, one of the task's. Returns it. */
Script *builder_use_script(Builder *builder, Task *task, ScriptUse use);

/* Parses a script for a task. NULL after an error. */
Script *builder_script(Builder *builder, const Site *site, Task *task, const Excerpt *source, bool is_condition);

void builder_use_key(Builder *builder, Task *task, KeyUse use);
EventId builder_use_event(Builder *builder, Task *task, const Excerpt *name, bool is_raised);

/* Whatever makes a difference to behaviour, and is not in a script, must go into the fingerprint. */
void builder_mix(Builder *builder, const void *bytes, size_t size);
void builder_mix_text(Builder *builder, const char *text);

/* A node and all below it. */
void build_node(Builder *builder, Site site, const XmlElement *element, Task *task);

/* The ports and hooks of a node whose task has begun. */
void build_ports(Builder *builder, const Site *site, const XmlElement *element, Task *task);

/* The child of a SubTree, whose tree has this ID. */
void build_subtree(Builder *builder, Site site, const XmlElement *element, const char *id, Task *task);

/* The root of a tree in the site's file. */
void build_tree(Builder *builder, Site site, TreeEntry *tree, Location at, Task *task);

/* What a name stands for: a machine, a file's main tree, or FILE#ID. Paths are from the file that it is written in. */
void build_brain(Builder *builder, Site site, const Excerpt *name, Task *task);

/* A machine's name has no '.' and no '/'. */
static inline bool brain_names_a_file(const char *name)
{
    return strpbrk(name, "./") != NULL;
}

/* What is between the braces of {key}, or the port's own name for {=}. False for a literal. */
bool port_reference(Arena *arena, const XmlAttribute *port, Excerpt *reference);

/* Whether what was between braces is more than a key's name. */
bool reference_is_expression(const char *reference);

/* Makes the tasks ready to run. NULL after an error. */
Program *builder_link(Builder *builder, Task *root, const char *name);

/* In place of linking, for a brain that has errors: reports those of linking that do not depend on what is missing. */
void builder_check_scripts(Builder *builder, Task *root);

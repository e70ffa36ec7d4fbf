/*
 * The `queries` section. A query is built afresh for each node that names it, as a machine is, since its expressions
 * read that brain's keys and it is part of that brain's fingerprint.
 */
#pragma once

#include "ai/tactics/query.h"
#include "config/brain/builder.h"

/* Its scripts become the task's. NULL after an error. */
const SpotQuery *queries_build(Builder *builder, Task *task, const Excerpt *name);

/* The rest is shared by the readers of a query's parts. */

typedef struct {
    Builder *builder;
    Site site;
    Task *task;
} QueryReader;

/* `special` is the one kind beyond the usual that may be written here, or SUBJECT_SELF. The subject must not move. */
void queries_read_subject(const QueryReader *reader, const YamlNode *node, QuerySubjectKind special,
                          QuerySubject *subject);

/* `list` may be NULL. */
void queries_read_tests(const QueryReader *reader, const YamlNode *list, SpotQuery *query);

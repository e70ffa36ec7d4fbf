/* What content said about a task, beyond what it needs to run: for linking, for checks and for diagrams. */
#pragma once

#include "ai/task.h"
#include "config/xml.h"

typedef struct ScriptUse {
    Script *script;
    bool is_condition;
    const Field *port; /* NULL unless it belongs to one */
    bool is_fraction;  /* a curve takes it, and has not been told of a range other than 0 to 1 */
    struct ScriptUse *next;
} ScriptUse;

typedef enum {
    KEY_READ,
    KEY_WRITE,  /* gives it a value whether or not it had one */
    KEY_CHANGE, /* as = and += do, which need it to have one */
    KEY_UNSET,
} KeyAccess;

typedef struct KeyUse {
    Key *key;
    KeyAccess access;
    Location at;

    /* What a write puts there: the value of an expression, or else one of these types. */
    const Expression *value;
    TypeSet types;
    struct KeyUse *next;
} KeyUse;

typedef struct EventUse {
    EventId event;
    bool is_raised; /* or else waited for */
    Location at;
    struct EventUse *next;
} EventUse;

/* Each list has only the task's own, hooks included, and not its children's. */
typedef struct TaskSource {
    const XmlElement *element;   /* its attributes as written; NULL for a part of a named brain */
    const struct YamlNode *yaml; /* or else, as it was written in YAML */
    const char *foreign_type;    /* the name of a node that was taken on trust; otherwise NULL */
    const TaskType *hidden_type; /* of npcd's own, whose name this uses for a tree; or NULL */
    ScriptUse *scripts;
    KeyUse *keys;
    EventUse *events;
} TaskSource;

/* From the text of a script to its expressions. They are not ready to run until they are linked; see script_link.h. */
#pragma once

#include "ai/script/script.h"
#include "config/content.h"
#include "config/excerpt.h"

enum { MAX_SCRIPT_BYTES = 16384 };

typedef struct {
    Content *content; /* has the arena, the constants and the events, and takes the names that need the level */
    Diagnostics *diagnostics;

    /* Makes an expression, whose `at` is set, stand for a name that is not a constant. False after an error. */
    bool (*resolve)(void *context, const char *name, Expression *expression);
    void *context;

    bool is_implied; /* npcd wrote the script, so no function of a user's hides one that it calls */
} Language;

/* NULL after an error. */
Script *parse_script(const Language *language, const Excerpt *source);

/* A script that is only a name, which may have any characters; or only a value. */
Script *script_of_name(const Language *language, const char *name, Location at);
Script *script_of_value(const Language *language, Value value, const Excerpt *source);

/* NULL if there is none. */
const Constant *constant_find(const Content *content, const char *name);

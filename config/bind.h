/* The parts of content that name things in the level, kept until it has loaded. */
#pragma once

#include "ai/binder.h"
#include "config/diagnostics.h"

typedef struct Binding {
    void (*bind)(void *subject, const Binder *binder);
    void *subject;
    Location at; /* where a name that is not found is reported */
    struct Binding *next;
} Binding;

/* All zero is empty. */
typedef struct {
    Binding *first, *last;
} Bindings;

/* content_bind will call `bind`. The subject must live as long as the arena. */
void bindings_add(Bindings *bindings, Arena *arena, void (*bind)(void *subject, const Binder *binder), void *subject,
                  Location at);

/* For tests of Lua: worlds whose one script is s.lua, on a field 40 m square. */
#pragma once

#include "tests/unit/stage.h"

/* `world` has no `level` and no `scripts`. `tree`, unless NULL, is tree.xml. */
Scene *scripted_create(const char *world, const char *lua, const char *tree);

/* Reloads it with these files, and fails the test unless they fit. */
SwapCounts scripted_edit(Scene *scene, const char *world, const char *lua, const char *tree);

/* Each of these texts is valid until the next call of the same function. */

/* The errors and warnings of loading such a world, and of binding it, a line each. */
const char *scripted_complaints(const char *world, const char *lua, const char *tree);

/* The faults since the last call, a line each, as "s.lua:3: what". */
const char *scripted_faults(Scene *scene);

/*
 * Runs `body` once, as an action, with `top` on the line before it at the top of the file. Gives what it returned, as
 * text, or else its fault.
 */
const char *scripted_try(const char *top, const char *body);

Value scripted_read(const Scene *scene, uint32_t slot, const char *key);
double scripted_number(const Scene *scene, uint32_t slot, const char *key);

/* Saves the one, and loads that into the other, which has the same content. */
void scripted_resume(const Scene *saved, Scene *fresh);

#define EXPECT_GIVES(top, body, wanted) ck_assert_str_eq(scripted_try(top, body), wanted)

#define EXPECT_FAULT(top, body, part)                \
    do {                                             \
        const char *given = scripted_try(top, body); \
        EXPECT_CONTAINS(given, part);                \
    } while (0)

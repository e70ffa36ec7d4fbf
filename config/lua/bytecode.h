/*
 * What a Lua function does with names, read from what lua_dump makes of it. Lua's interface cannot tell whether a
 * function assigns to a variable that it has captured, and no hook can catch it doing so, but its instructions say.
 *
 * The layout and the opcodes are those of every Lua 5.4.
 */
#pragma once

#include "world/core/base.h"

typedef enum {
    USE_SETS_CAPTURED, /* a variable from outside the function that was dumped */
    USE_READS_GLOBAL,
    USE_SETS_GLOBAL,
    USE_READS_FIELD, /* of anything, as in `a.name` */
    USE_SETS_FIELD,
    USE_NAMES_API, /* npcd.name */
    USE_CALLS_API, /* npcd.name("argument", ...) */
} NameUseKind;

/* Its texts last only while it is being reported. */
typedef struct {
    NameUseKind kind;
    uint32_t line;
    const char *name, *argument;
    uint32_t parameter; /* from 1, if the field is of a parameter of the function that was dumped */
} NameUse;

/* Reports those of the function and of all within it. The dump must be Lua's own, with its debug information. */
void bytecode_scan(Bytes dump, void (*report)(const NameUse *use, void *context), void *context);

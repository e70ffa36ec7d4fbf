/* Saves and loads state tables, as the message in state.proto. */
#pragma once

#include "world/core/problem.h"
#include "world/core/table.h"

/* The bytes are the caller's to free(). */
Bytes state_save(const TableSet *tables);

/*
 * All or nothing: the tables are unchanged unless every one is there with the right columns and fits. The values
 * themselves are trusted, so the bytes must be known to come from state_save, for the same content.
 */
bool state_load(const TableSet *tables, Bytes bytes, Problem *problem);

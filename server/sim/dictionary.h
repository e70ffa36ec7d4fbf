/*
 * The numbers by which clients know a list of the content's names.
 *
 * They start as the content's own. A reload may number its names afresh, but here a name keeps its number and new ones
 * come after. So a snapshot that overtakes the new list, or an entity that waits its turn to be sent, is never shown
 * under a wrong name. Only once all MAX_NAMES are taken are the numbers of names that have gone given out again.
 */
#pragma once

#include "config/names.h"

/* All zero is empty. */
typedef struct {
    Names names;       /* by the clients' number; it owns the text */
    uint16_t *numbers; /* by the content's number */
} Dictionary;

void dictionary_update(Dictionary *dictionary, const Names *content_names);
void dictionary_release(Dictionary *dictionary);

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
    uint32_t content_count;
} Dictionary;

void dictionary_update(Dictionary *dictionary, const char *const *content_names, uint32_t count);
void dictionary_release(Dictionary *dictionary);

/* From the clients' number, which may be any. NAME_UNKNOWN if the content has no such name now. */
uint16_t dictionary_content_number(const Dictionary *dictionary, uint32_t number);

/* For a number that is kept plus 1, so that 0 is none. So is the result. */
static inline uint32_t dictionary_optional_number(const Dictionary *dictionary, uint32_t content_number)
{
    return content_number != 0 ? dictionary->numbers[content_number - 1] + 1U : 0;
}

/*
 * Writes a JSON object with long lists of rows of whole numbers. Jansson makes a node for each number, which for a
 * crowded view would take longer than the tick.
 */
#pragma once

#include "server/host/http.h"

/* All zero is empty. */
typedef ARRAY_OF(char) RowText;

/* A member of an object, or with a NULL name an item of a list. */
void rows_open(RowText *text, const char *name, char bracket);
void rows_close(RowText *text, char bracket);
void rows_add(RowText *text, const char *name, int64_t number);

/* Rounded. */
int64_t centimetres(float metres);

/* The answer whose members are those of the text and then those of `rest`. It releases both. */
HttpResponse rows_finish(RowText *text, json_t *rest);

/* The project's own files, of which seeds are made. They are read once, and no input can name any other. */
#pragma once

#include "config/bundle.h"
#include "tests/fuzz/target.h"

/* By its path from the project's root. It must be there. */
Bytes project_file(const char *path);

/* A BundleSource that gives the first of them whose path ends in the same name. */
bool project_source(const char *path, Bytes *bytes, Problem *problem);

/* Adds those of up to 16 KB that have this extension and, unless it is NULL, this text in them. */
void project_sow(Seeds *seeds, const char *extension, const char *text);

/* Adds the examples in this language from docs/. */
void project_sow_examples(Seeds *seeds, const char *language);

/* Adds what is in backticks, within a line, in one page of docs/. */
void project_sow_quoted(Seeds *seeds, const char *page);

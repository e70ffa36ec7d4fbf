/* The files of server/inspector, which are built into the binary. */
#pragma once

#include "config/bundle.h"
#include "server/host/http.h"

extern const BundleFile PAGE_FILES[];
extern const uint32_t PAGE_FILE_COUNT;

/* By the path of a request. */
bool page_find(const char *path, HttpResponse *response);

/* The files of config/demo, which embed.cmake turns into C. */
#pragma once

#include "config/bundle.h"

extern const BundleFile BUILTIN_FILES[];
extern const uint32_t BUILTIN_FILE_COUNT;

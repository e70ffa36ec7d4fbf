#include "server/admin/page.h"

#include <string.h>

static const char *type_of(const char *path)
{
    static const char *const TYPES[][2] = {
        {".html", "text/html; charset=utf-8"},
        {".js", "text/javascript; charset=utf-8"},
        {".css", "text/css; charset=utf-8"},
        {".svg", "image/svg+xml"},
    };
    for (size_t i = 0; i < COUNT_OF(TYPES); i++) {
        if (path_has_extension(path, TYPES[i][0]))
            return TYPES[i][1];
    }
    return "application/octet-stream";
}

bool page_find(const char *path, HttpResponse *response)
{
    const char *wanted = strcmp(path, "/") == 0 ? "index.html" : path + (path[0] == '/');
    for (const BundleFile *file = PAGE_FILES; file < PAGE_FILES + PAGE_FILE_COUNT; file++) {
        if (strcmp(file->path, wanted) != 0)
            continue;
        Bytes copy = {memory_copy(file->bytes.data, file->bytes.size, 1), file->bytes.size};
        *response = (HttpResponse){HTTP_OK, .text = copy, .type = type_of(wanted)};
        return true;
    }
    return false;
}

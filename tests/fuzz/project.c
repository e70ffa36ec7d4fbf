#include "tests/fuzz/project.h"

#include "server/host/files.h"
#include "server/host/folders.h"

#include <stdio.h>
#include <string.h>

enum { LARGEST_SEED_BYTES = 16384, LONGEST_QUOTE_BYTES = 60 };

static const char *const FOLDERS[] = {"tests/fuzz/yard", "config/demo", "docs", "tests/scenarios",
                                      "proto/examples/link"};

static Bundle files;

static void read_folder(const char *folder)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", PROJECT_ROOT, folder);
    PathList list = {0};
    Problem problem;
    bool is_listed = folder_list_files(path, &list, &problem);
    assert(is_listed);
    for (uint32_t i = 0; i < list.paths.count; i++) {
        Bytes bytes;
        bool is_read = file_read(list.paths.items[i], &bytes, &problem);
        assert(is_read);
        bundle_add(&files, list.paths.items[i] + strlen(PROJECT_ROOT "/"), bytes);
        free((void *)bytes.data);
    }
    path_list_release(&list);
}

/* NULL past the last. */
static const BundleFile *file_at(uint32_t index)
{
    if (files.files.count == 0) {
        for (size_t i = 0; i < COUNT_OF(FOLDERS); i++)
            read_folder(FOLDERS[i]);
    }
    return index < files.files.count ? &files.files.items[index] : NULL;
}

Bytes project_file(const char *path)
{
    const BundleFile *file = file_at(0) ? bundle_find(&files, path) : NULL;
    assert(file);
    return file->bytes;
}

static const char *last_name(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

bool project_source(const char *path, Bytes *bytes, Problem *problem)
{
    const BundleFile *file;
    for (uint32_t i = 0; (file = file_at(i)); i++) {
        if (strcmp(last_name(file->path), last_name(path)) == 0) {
            *bytes = (Bytes){memory_copy(file->bytes.data, file->bytes.size, 1), file->bytes.size};
            return true;
        }
    }
    return problem_set(problem, "there is no such file");
}

void project_sow(Seeds *seeds, const char *extension, const char *text)
{
    const BundleFile *file;
    for (uint32_t i = 0; (file = file_at(i)); i++) {
        if (path_has_extension(file->path, extension) && file->bytes.size <= LARGEST_SEED_BYTES &&
            (!text || memmem(file->bytes.data, file->bytes.size, text, strlen(text))))
            seeds_add(seeds, file->bytes);
    }
}

void project_sow_examples(Seeds *seeds, const char *language)
{
    char fence[32];
    snprintf(fence, sizeof fence, "```%s\n", language);
    const BundleFile *file;
    for (uint32_t i = 0; (file = file_at(i)); i++) {
        const char *text = path_has_extension(file->path, ".md") ? text_of(file->bytes, &seeds->arena) : "";
        while ((text = strstr(text, fence))) {
            text += strlen(fence);
            seeds_add(seeds, (Bytes){(const uint8_t *)text, (size_t)(strstr(text, "```") - text)});
        }
    }
}

void project_sow_quoted(Seeds *seeds, const char *page)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "docs/%s.md", page);
    const char *text = text_of(project_file(path), &seeds->arena);
    while ((text = strchr(text, '`'))) {
        size_t length = strcspn(++text, "`\n");
        if (length > 0 && length <= LONGEST_QUOTE_BYTES && text[length] == '`')
            seeds_add(seeds, (Bytes){(const uint8_t *)text, length});
        text += length + (text[length] == '`');
    }
}

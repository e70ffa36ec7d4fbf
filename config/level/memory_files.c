#include "config/level/memory_files.h"

#include <string.h>

typedef struct {
    struct aiFile file; /* first, so that a pointer to it is a pointer to the whole */
    Bytes bytes;
    size_t position;
} OpenFile;

static size_t read_items(struct aiFile *file, char *into, size_t item_size, size_t count)
{
    OpenFile *open = (OpenFile *)file;
    size_t available = item_size ? (open->bytes.size - open->position) / item_size : 0;
    count = count < available ? count : available;
    if (count > 0)
        memcpy(into, open->bytes.data + open->position, count * item_size);
    open->position += count * item_size;
    return count;
}

static size_t tell(struct aiFile *file)
{
    return ((OpenFile *)file)->position;
}

static size_t size_of(struct aiFile *file)
{
    return ((OpenFile *)file)->bytes.size;
}

/* A step back comes as a negative number that has wrapped round, and wraps again here. */
static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    OpenFile *open = (OpenFile *)file;
    size_t position = offset + (origin == aiOrigin_SET   ? 0
                                : origin == aiOrigin_CUR ? open->position
                                                         : open->bytes.size);
    if (position > open->bytes.size)
        return aiReturn_FAILURE;
    open->position = position;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_file(struct aiFileIO *io, const char *path, const char *mode)
{
    const MemoryFiles *files = (const MemoryFiles *)(void *)io->UserData;
    for (uint32_t i = 0; i < files->count && mode[0] == 'r'; i++) {
        if (strcmp(files->items[i].path, path) != 0)
            continue;
        OpenFile *open = memory_alloc(1, sizeof *open);
        open->file =
            (struct aiFile){.ReadProc = read_items, .TellProc = tell, .FileSizeProc = size_of, .SeekProc = seek};
        open->bytes = files->items[i].bytes;
        return &open->file;
    }
    return NULL;
}

static void close_file(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    free(file);
}

struct aiFileIO memory_files_io(MemoryFiles *files)
{
    return (struct aiFileIO){open_file, close_file, (aiUserData)files};
}

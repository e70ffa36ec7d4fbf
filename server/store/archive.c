#include "server/store/archive.h"

#include "server/store/little_endian.h"

#include <string.h>

enum { MAGIC_BYTES = 8, START_BYTES = 12, FORMAT_VERSION = 1 };

static const uint8_t STARTS[ARCHIVE_KIND_COUNT][START_BYTES] = {
    [ARCHIVE_CHECKPOINT] = {0x89, 'N', 'P', 'C', 'D', 'C', '\r', '\n', FORMAT_VERSION},
    [ARCHIVE_RECORDING] = {0x89, 'N', 'P', 'C', 'D', 'R', '\r', '\n', FORMAT_VERSION},
};
static const char *const NOUNS[ARCHIVE_KIND_COUNT] = {"checkpoint", "recording"};
static const PartKind FIRST_PARTS[] = {PART_OPENING, PART_CONTENT, PART_STATE};

Bytes archive_start(ArchiveKind kind)
{
    return (Bytes){STARTS[kind], START_BYTES};
}

static ArchiveCondition read_start(Archive *archive, Bytes file)
{
    Problem *problem = &archive->problem;
    size_t present = file.size < MAGIC_BYTES ? file.size : MAGIC_BYTES;
    while (present > 0 && memcmp(file.data, STARTS[archive->kind], present) != 0) {
        if (archive->kind + 1 == ARCHIVE_KIND_COUNT) {
            problem_set(problem, "this is not a recording or a checkpoint, or its start is damaged; npcd serve makes "
                                 "them, with --record or --state-dir");
            return ARCHIVE_IS_DAMAGED;
        }
        archive->kind++;
    }
    if (file.size < START_BYTES) {
        problem_set(problem, "the file is %s; copy it again", file.size > 0 ? "cut short, within its header" : "empty");
        return ARCHIVE_IS_CUT;
    }

    uint32_t version = (uint32_t)get_number(file.data + MAGIC_BYTES, sizeof(uint32_t));
    if (version > FORMAT_VERSION) {
        problem_set(problem, "the %s has format version %u, and this npcd reads up to %d; use a newer npcd",
                    NOUNS[archive->kind], version, FORMAT_VERSION);
        return ARCHIVE_IS_NEWER;
    }
    if (version == 0) {
        problem_set(problem, "the %s has been altered, in its header; copy it again as binary", NOUNS[archive->kind]);
        return ARCHIVE_IS_DAMAGED;
    }
    return ARCHIVE_IS_WHOLE;
}

static bool may_come_next(const Archive *archive, PartKind kind)
{
    if (archive->parts.count < COUNT_OF(FIRST_PARTS))
        return kind == FIRST_PARTS[archive->parts.count];
    if (archive->kind == ARCHIVE_CHECKPOINT)
        return kind == (archive->parts.count == COUNT_OF(FIRST_PARTS) ? PART_ROLL : PART_END);
    return kind == PART_CONTENT || kind == PART_STATE || kind == PART_TICKS || kind == PART_END;
}

/* After a power cut, a file can have its new length and not yet its last bytes. */
static bool is_never_written(Bytes rest)
{
    for (size_t i = 0; i < rest.size; i++) {
        if (rest.data[i] != 0)
            return false;
    }
    return true;
}

static ArchiveCondition read_parts(Archive *archive, Bytes file)
{
    const char *noun = NOUNS[archive->kind];
    size_t at = START_BYTES;
    for (bool has_ended = false; !has_ended || at < file.size;) {
        Bytes rest = {file.data + at, file.size - at};
        Part part;
        PartCondition condition = has_ended ? PART_IS_ALTERED : part_find(rest, &part);
        if (!has_ended && (condition == PART_IS_CUT || is_never_written(rest))) {
            problem_set(&archive->problem,
                        "the %s is cut short, after %zu bytes; its server crashed or is still "
                        "writing it, or it was not copied whole",
                        noun, file.size);
            return ARCHIVE_IS_CUT;
        }
        if (condition != PART_IS_WHOLE || !may_come_next(archive, part.label.kind)) {
            problem_set(&archive->problem, "the %s has been altered, in the part at byte %zu; copy it again as binary",
                        noun, at);
            return ARCHIVE_IS_DAMAGED;
        }
        ARRAY_PUSH(&archive->parts, part);
        at += PART_HEADER_BYTES + part.stored.size;
        has_ended = part.label.kind == PART_END;
    }
    return ARCHIVE_IS_WHOLE;
}

bool archive_open(Archive *archive, Bytes file)
{
    *archive = (Archive){0};
    archive->condition = read_start(archive, file);
    if (archive->condition == ARCHIVE_IS_WHOLE)
        archive->condition = read_parts(archive, file);
    return archive->condition == ARCHIVE_IS_WHOLE ||
           (archive->kind == ARCHIVE_RECORDING && archive->parts.count >= COUNT_OF(FIRST_PARTS));
}

void archive_release(Archive *archive)
{
    free(archive->parts.items);
    *archive = (Archive){0};
}

uint32_t archive_last_before(const Archive *archive, PartKind kind, uint32_t part)
{
    for (uint32_t i = min_u32(part, archive->parts.count); i-- > 0;) {
        if (archive->parts.items[i].label.kind == kind)
            return i;
    }
    return NO_PART;
}

uint32_t archive_state_for(const Archive *archive, Tick tick)
{
    uint32_t found = COUNT_OF(FIRST_PARTS) - 1;
    for (uint32_t i = found; i < archive->parts.count && !archive->is_untrusted; i++) {
        const PartLabel *label = &archive->parts.items[i].label;
        if (label->kind == PART_STATE && label->tick <= tick)
            found = i;
    }
    return found;
}

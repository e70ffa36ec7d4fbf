/*
 * Checkpoints and recordings: a magic and a version, and then parts.
 *
 * Both begin with an opening, which has the level, then the content and a state. So either is enough by itself. A
 * checkpoint goes on with the roll of players, and a recording with ticks, reloads and further states.
 */
#pragma once

#include "server/store/part.h"
#include "world/core/memory.h"

#define CHECKPOINT_EXTENSION ".npcdstate"
#define RECORDING_EXTENSION ".npcdrec"
#define NO_PART UINT32_MAX

typedef enum { ARCHIVE_CHECKPOINT, ARCHIVE_RECORDING, ARCHIVE_KIND_COUNT } ArchiveKind;

typedef enum {
    ARCHIVE_IS_WHOLE,
    ARCHIVE_IS_CUT,
    ARCHIVE_IS_DAMAGED,
    ARCHIVE_IS_NEWER,
} ArchiveCondition;

typedef struct {
    ArchiveKind kind;
    ArchiveCondition condition;
    Problem problem;      /* unless it is whole */
    ARRAY_OF(Part) parts; /* up to any cut or damage */

    /* Set by the caller once it is open. Then only its first state is used, and that as moment_restore says. */
    bool is_untrusted;
} Archive;

/* What comes before the parts. It is static. */
Bytes archive_start(ArchiveKind kind);

/*
 * Finds the parts, and checks their checksums. The file must outlive the archive, which must be released whatever the
 * result. True if it is whole, or is a recording of which the start is.
 */
bool archive_open(Archive *archive, Bytes file);
void archive_release(Archive *archive);

/* The last of a kind that comes before a part, or NO_PART. With NO_PART, the last of all. */
uint32_t archive_last_before(const Archive *archive, PartKind kind, uint32_t part);

/* The latest state that is not after a tick; or else, or if it is not trusted, the first. */
uint32_t archive_state_for(const Archive *archive, Tick tick);

/*
 * What has happened in this tick, in order: for the senses, which take it in as the tick ends, and for clients.
 *
 * The list is emptied once the tick has been published, so it is not state.
 */
#pragma once

#include "world/core/id.h"
#include "world/core/vec.h"

enum { MAX_HAPPENING_LABEL_BYTES = 63, MAX_HAPPENING_TEXT_BYTES = 255 };

typedef enum {
    HAPPENED_NOISE,  /* `actor` made it, if anyone; `amount` is how far it carries in the open, in metres */
    HAPPENED_HIT,    /* `actor`, if anyone, did `amount` of damage to `subject` */
    HAPPENED_DEATH,  /* of `subject`, by `actor` if anyone */
    HAPPENED_EVENT,  /* the brains' event `name` goes to `subject`, or to everyone if that is nobody */
    HAPPENED_BARK,   /* `actor` said the line `name` */
    HAPPENED_MISS,   /* a blow or a shot of `actor`, at `subject` if anyone, did not hit */
    HAPPENED_THROW,  /* `actor` threw something that lands at `position` in `amount` seconds */
    HAPPENED_SPEECH, /* `actor` said `text` to `subject` */
    HAPPENED_GAME,   /* a script told clients of the event `label`, with any of the other members */
    HAPPENING_KIND_COUNT,
} HappeningKind;

typedef struct {
    HappeningKind kind;
    EntityId actor, subject;
    Vec3 position;
    float amount;
    uint16_t name;            /* an index into one of the content's lists, by its kind */
    const char *label, *text; /* either may be NULL; the list keeps copies, as valid UTF-8 and cut to fit */
} Happening;

typedef struct {
    Happening *items;
    uint32_t count, capacity;
    char *words; /* the labels and texts, in two halves that take turns, so each outlasts one clear */
    uint32_t word_half, word_bytes;
    uint64_t dropped; /* since the world began, for want of room */
} Happenings;

/* Makes room for a world of this many entities. It may be called again, between ticks. All zero is empty. */
void happenings_reserve(Happenings *happenings, uint32_t entity_capacity);
void happenings_release(Happenings *happenings);

/* Only from a serial phase. When the list is nearly full all but deaths are dropped, and there is room for every death.
 */
void happenings_add(Happenings *happenings, Happening happening);

void happenings_clear(Happenings *happenings);

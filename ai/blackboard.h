/*
 * Blackboards: the keys that brains read and write.
 *
 * Names exist only while content loads. Each is resolved then to a Key, which says where its entry lies on a board:
 * the agent's own memory, its squad's or the world's. The keys that a world declares have a fixed type, always have a
 * value, and come first in every agent's memory. A tree's other keys take the type of their first value, and have as
 * much room as the largest value that the tree could put in them.
 */
#pragma once

#include "ai/value.h"
#include "world/core/location.h"

typedef enum { SCOPE_AGENT, SCOPE_SQUAD, SCOPE_WORLD, SCOPE_COUNT } Scope;

extern const char *const SCOPE_NAMES[];

enum { MAX_DECLARED_TEXT_BYTES = 63 };

typedef struct Key {
    const char *name;
    Scope scope;
    uint32_t offset;    /* of its Entry on that board */
    uint32_t room;      /* bytes for the value */
    uint64_t watch_bit; /* stands for it in the set that an agent watches; keys may share one */
    TypeSet types;      /* all that it may come to hold */
    Location at;        /* where it was declared, or first used */

    bool is_read, is_written; /* by some brain */
    bool is_declared;
    bool is_sensed;     /* the senses declare and write it, and brains only read it */
    bool is_replicated; /* clients are told its value */
    bool is_flag;       /* an integer that is kept to 0 and 1 */
    bool holds_time;    /* it is known to be given a time, which is in seconds */
    bool is_given; /* its declaration gives it a first value, or says that something outside the brains writes it */
    Value initial; /* VALUE_NONE if it starts with none */
} Key;

/* All zero has no value. */
typedef struct {
    uint8_t type;
    uint8_t length;   /* of text */
    uint16_t changes; /* counts the writes that made a difference, and wraps */
    uint32_t writes;
    uint8_t value[];
} Entry;

/* The keys that a world declares. All zero declares none. */
typedef struct {
    Key *keys;
    uint32_t count;
    uint32_t bytes[SCOPE_COUNT];         /* each a multiple of 8 */
    const uint8_t *initial[SCOPE_COUNT]; /* each board as it starts */
} Schema;

/* NULL if it is not declared. */
Key *schema_find(const Schema *schema, const char *name);

/* Gives the declared keys of one scope their first values. */
void schema_init_board(const Schema *schema, Scope scope, uint8_t *board);

/* The bytes of board that a key takes: a multiple of 8. */
uint32_t key_bytes(const Key *key);

/* Makes a value fit a declared key's type and room. Any value suits a key that is not declared. */
bool key_coerce(const Key *key, Value *value, Problem *problem);

static inline Entry *board_entry(uint8_t *board, const Key *key)
{
    return (Entry *)(board + key->offset);
}

static inline const Entry *board_read(const uint8_t *board, const Key *key)
{
    return (const Entry *)(board + key->offset);
}

/* Text points into the entry. */
Value entry_value(const Entry *entry);

/* Stores a value that fits the key's room, type and all. True if that made a difference. */
bool entry_store(Entry *entry, const Key *key, Value value);

/* The same for a board that nobody has seen yet: it does not count as a write. */
void entry_init(Entry *entry, const Key *key, Value value);

/* The bytes of room that a value needs. */
uint32_t value_room(Value value);

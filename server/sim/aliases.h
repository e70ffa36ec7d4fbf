/* The game's own ids, for the entities and the obstacles that it has made. An id of 0 is none. */
#pragma once

#include "world/world.h"

/* By slot, or by obstacle. A row counts only while what it names is still there. */
typedef struct {
    Table table;
    uint64_t *game_id;
    uint32_t *generation;
} AliasRows;

typedef struct {
    AliasRows entities, obstacles;

    /* Derived from the first: a chain of slots, each plus 1, for each bucket. */
    uint32_t *first, *next;
    uint32_t bucket_count;
} Aliases;

void aliases_init(Aliases *aliases);
void aliases_release(Aliases *aliases);
void aliases_list_tables(Aliases *aliases, TableSet *tables);

/* At the start, after the world's capacity has risen, and after the tables were loaded. */
void aliases_restore(Aliases *aliases, const World *world);

/* Nobody if there is none. */
EntityId aliases_find_entity(const Aliases *aliases, const World *world, uint64_t game_id);
EntityId aliases_find_obstacle(const Aliases *aliases, const World *world, uint64_t game_id);

/* Nothing else may have the id. */
void aliases_name_entity(Aliases *aliases, EntityId id, uint64_t game_id);
void aliases_name_obstacle(Aliases *aliases, EntityId id, uint64_t game_id);

/* It is known even for one who has gone, until the game names another in that slot. */
static inline uint64_t alias_of(const AliasRows *rows, EntityId id)
{
    return id.slot < rows->table.rows && rows->generation[id.slot] == id.generation ? rows->game_id[id.slot] : 0;
}

/* 0 unless the obstacle in that row is there, and is the game's. */
uint64_t alias_of_obstacle(const Aliases *aliases, const World *world, uint32_t row);

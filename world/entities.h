/* Who exists and where they are. Rows are slots; every table about entities uses the same ones. */
#pragma once

#include "world/core/id.h"
#include "world/core/table.h"
#include "world/nav/mesh.h"

typedef enum { ENTITY_NONE, ENTITY_NPC, ENTITY_PLAYER, ENTITY_KIND_COUNT } EntityKind;

typedef struct {
    Table table;
    uint32_t *generation;
    uint32_t *next_free; /* in a free slot: the next free one plus 1, or 0 */
    uint8_t *kind;
    uint8_t *is_dead;     /* its body is still there */
    uint8_t *is_on_site;  /* it exists and is not off site, where nothing sees it, meets it or hurts it */
    uint8_t *is_mirrored; /* a player whom the game's own server moves */
    uint8_t *faction;     /* plus 1, or 0 for its archetype's */
    uint8_t *detail;      /* a Detail */
    uint8_t *is_on_screen;
    uint16_t *archetype;
    Vec3 *position; /* of the feet, on the navmesh unless it is crossing a link, stationary or mirrored */
    PolyId *poly;   /* for one that is off the navmesh, the nearest */
    Vec2 *velocity;
    float *yaw;
    Tick *stirred_until; /* its brain should run now, whatever it was waiting for, while this is above the tick */
} Entities;

void entities_init(Entities *entities, uint32_t capacity);

static inline EntityId entities_id(const Entities *entities, uint32_t slot)
{
    return (EntityId){slot, entities->generation[slot]};
}

/* False once the entity is gone, even if its slot was reused. */
static inline bool entities_exists(const Entities *entities, EntityId id)
{
    return id.slot < entities->table.rows && entities->kind[id.slot] != ENTITY_NONE &&
           entities->generation[id.slot] == id.generation;
}

static inline bool entities_is_alive(const Entities *entities, EntityId id)
{
    return entities_exists(entities, id) && !entities->is_dead[id.slot];
}

static inline NavPoint entities_place(const Entities *entities, uint32_t slot)
{
    return (NavPoint){entities->position[slot], entities->poly[slot]};
}

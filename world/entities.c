#include "world/entities.h"

static const Column COLUMNS[] = {
    COLUMN(Entities, generation, SCALAR_U32),    COLUMN(Entities, next_free, SCALAR_U32),
    COLUMN(Entities, kind, SCALAR_U8),           COLUMN(Entities, archetype, SCALAR_U16),
    COLUMN(Entities, position, SCALAR_F32),      COLUMN(Entities, poly, SCALAR_U32),
    COLUMN(Entities, velocity, SCALAR_F32),      COLUMN(Entities, yaw, SCALAR_F32),
    COLUMN(Entities, stirred_until, SCALAR_U64), COLUMN(Entities, is_dead, SCALAR_U8),
    COLUMN(Entities, is_on_site, SCALAR_U8),     COLUMN(Entities, is_mirrored, SCALAR_U8),
    COLUMN(Entities, faction, SCALAR_U8),        COLUMN(Entities, detail, SCALAR_U8),
    COLUMN(Entities, is_on_screen, SCALAR_U8),
};
static const TableSchema SCHEMA = TABLE_SCHEMA(Entities, "entities", COLUMNS);

void entities_init(Entities *entities, uint32_t capacity)
{
    table_init(&entities->table, &SCHEMA, capacity, 0);
}

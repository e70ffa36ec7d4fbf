#include "world/crowd/movers.h"

static const Column COLUMNS[] = {
    COLUMN(Movers, status, SCALAR_U8),
    COLUMN(Movers, drive, SCALAR_U8),
    COLUMN(Movers, wants_route, SCALAR_U8),
    COLUMN(Movers, sees_goal, SCALAR_U8),
    COLUMN(Movers, ticket, SCALAR_U32),
    COLUMN(Movers, speed_m_s, SCALAR_F32),
    COLUMN(Movers, haste, SCALAR_F32),
    COLUMN(Movers, arrive_m, SCALAR_F32),
    COLUMN(Movers, goal, SCALAR_F32),
    COLUMN(Movers, goal_poly, SCALAR_U32),
    COLUMN(Movers, has_via, SCALAR_U8),
    COLUMN(Movers, via, SCALAR_F32),
    COLUMN(Movers, via_poly, SCALAR_U32),
    COLUMN(Movers, held_until, SCALAR_U64),
    COLUMN(Movers, route_end, SCALAR_F32),
    COLUMN(Movers, steered_velocity, SCALAR_F32),
    COLUMN(Movers, is_turning, SCALAR_U8),
    COLUMN(Movers, wanted_yaw, SCALAR_F32),
    COLUMN(Movers, measured_from, SCALAR_F32),
    COLUMN(Movers, impatience, SCALAR_F32),
    COLUMN(Movers, corridor, SCALAR_U32),
    COLUMN(Movers, outlook, SCALAR_F32),
    COLUMN(Movers, walls, SCALAR_F32),
    COLUMN(Movers, leg_ticks, SCALAR_U8),
    COLUMN(Movers, leg_rise_m, SCALAR_F32),
    COLUMN(Movers, leg_yaw, SCALAR_F32),
    COLUMN(Movers, last_glide, SCALAR_U8),
    COLUMN(Movers, link_ahead, SCALAR_U32),
    COLUMN(Movers, door_ahead, SCALAR_U32),
    COLUMN(Movers, knocks_at, SCALAR_U16),
    COLUMN(Movers, link, SCALAR_U16),
    COLUMN(Movers, link_from, SCALAR_F32),
    COLUMN(Movers, link_to, SCALAR_F32),
    COLUMN(Movers, link_ticks, SCALAR_U32),
    COLUMN(Movers, fewest_portals_left, SCALAR_U32),
    COLUMN(Movers, least_distance_left_m, SCALAR_F32),
    COLUMN(Movers, checks_without_progress, SCALAR_U8),
};
static const TableSchema SCHEMA = TABLE_SCHEMA(Movers, "movers", COLUMNS);

void movers_init(Movers *movers, uint32_t capacity)
{
    table_init(&movers->table, &SCHEMA, capacity, 0);
}

#include "ai/plan/queue.h"

static const Column COLUMNS[] = {COLUMN(Planning, desk, SCALAR_U8)};
static const TableSchema SCHEMA = TABLE_SCHEMA(Planning, "planning", COLUMNS);

void plan_queue_init(Ai *ai)
{
    uint32_t rows = ai->def.plan_budget > 0;
    table_init(&ai->planning.table, &SCHEMA, rows, 0);
    table_reset(&ai->planning.table, rows);
}

/* False if it must wait on. */
static bool serve(Ai *ai, const World *world, uint32_t slot, uint32_t *budget)
{
    if (world->entities.kind[slot] == ENTITY_NPC) {
        Mind mind = ai_mind(ai, world, slot, NULL);
        bool is_served = !mind.def->program ||
                         desk_serve(ai->planning.desk, mind.def->program->root, &mind, budget, &ai->plan_stats);
        if (mind.wake_tick != TICK_NEVER)
            ai->brains.wake_tick[slot] = mind.now;
        if (!is_served)
            return false;
    }
    ai->brains.wants_plan[slot] = false;
    return true;
}

void plan_queue_serve(Ai *ai, const World *world)
{
    PlanDesk *desk = ai->planning.desk;
    uint32_t rows = ai->brains.table.rows;
    uint32_t budget = ai->def.plan_budget;
    if (ai->planning.table.rows == 0 || rows == 0)
        return;

    /* The one for whom that search was begun gets its answer, and no new search, so that it cannot keep the desk. */
    uint32_t first = (uint32_t)desk->next_slot;
    if (desk->searching_for != 0) {
        if (!desk_finish_search(desk, &budget, &ai->plan_stats))
            return;
        if (ai->brains.wants_plan[first])
            serve(ai, world, first, &(uint32_t){0});
        first++;
    }

    for (uint32_t i = 0; i < rows; i++) {
        uint32_t slot = (first + i) % rows;
        if (ai->brains.wants_plan[slot] && !serve(ai, world, slot, &budget)) {
            desk->next_slot = slot;
            return;
        }
    }
}

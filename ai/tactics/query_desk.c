#include "ai/tactics/query_desk.h"

#include "ai/tactics/spot_tasks.h"

/* The journal is not told of a query that is run again and moves its spot by less than this. */
#define NOTABLE_MOVE_M 0.5f

typedef struct {
    Ai *ai;
    const World *world;
    QueryDesk *desk;
    uint64_t work; /* with the debt */
    bool is_indexed;
} Sitting;

static void note_answer(const Inquiry *inquiry, const Asker *asker, QueryStatus status)
{
    const SpotSearch *search = inquiry->search;
    if (!inquiry->mind->journal || status == QUERY_FAULT)
        return;
    if (status == QUERY_FOUND && asker->ask->answer_count > 0 &&
        vec3_distance(search->candidates[search->winner].point.position, asker->ask->position) < NOTABLE_MOVE_M)
        return;
    char reason[REASON_BYTES];
    spot_search_explain(search, asker->query, status, reason, sizeof reason);
    journal_note_choice(inquiry->mind, status == QUERY_FOUND ? asker->query->name : "no spot", asker->task->at, "%s",
                        reason);
}

static void answer(const Sitting *sitting, const Inquiry *inquiry, const Asker *asker, QueryStatus status)
{
    Spots *spots = &sitting->ai->spots;
    uint32_t slot = inquiry->mind->self.slot;
    QueryTrace *trace = sitting->ai->query_trace;
    if (trace && entity_id_equal(trace->id, inquiry->mind->self) && status != QUERY_FAULT)
        *trace = (QueryTrace){trace->id, asker->query, inquiry->mind->now, status == QUERY_FOUND, *inquiry->search};
    note_answer(inquiry, asker, status);
    sitting->ai->brains.wake_tick[slot] = inquiry->mind->now;
    asker->ask->answer_count++;
    if (status != QUERY_FOUND) {
        asker->ask->state = ASK_NOT_FOUND;
        spots->stats.not_found++;
        return;
    }
    const CoverPoint *point = &inquiry->search->candidates[inquiry->search->winner].point;
    asker->ask->state = ASK_FOUND;
    asker->ask->position = point->position;
    spots->stats.found++;
    if (asker->reserves)
        spots_give(spots, slot, asker->ask->ticket, point, asker->query->spacing_m);
}

/* Goes on with the search that is half done, or begins one. It leaves the desk's ticket set if it has to stop. */
static void serve(Sitting *sitting, uint32_t slot)
{
    Ai *ai = sitting->ai;
    QueryDesk *desk = sitting->desk;
    uint32_t ticket = desk->ticket;
    desk->ticket = 0;
    if (ticket == 0)
        ai->spots.held.is_asking[slot] = false;

    /* The last outbox is there for faults and cells of influence: a query's expressions can send nothing. */
    Mind mind = ai_mind(ai, sitting->world, slot, &ai->outboxes[ai->outbox_count - 1]);
    Asker asker;
    if (sitting->world->entities.kind[slot] != ENTITY_NPC || !spot_tasks_find_asker(&mind, ticket, &asker)) {
        ai->spots.stats.abandoned += ticket != 0;
        return;
    }
    if (!sitting->is_indexed)
        spots_index(&ai->spots, sitting->world);
    sitting->is_indexed = true;

    Inquiry inquiry = {asker.query, &desk->search, &mind, &ai->spots, sitting->work, asker.arrive_m};
    QueryStatus status = ticket == 0 ? spot_search_begin(&inquiry) : QUERY_RUNNING;
    if (status == QUERY_RUNNING)
        status = spot_search_continue(&inquiry, ai->def.query_budget);
    influence_map_charge(ai->influence, &mind.outbox->cells);
    ai->spots.stats.work += inquiry.work - sitting->work;
    sitting->work = inquiry.work;
    if (status == QUERY_RUNNING)
        desk->ticket = asker.ask->ticket;
    else
        answer(sitting, &inquiry, &asker, status);
}

/* False if someone must wait. */
static bool serve_round(Sitting *sitting)
{
    QueryDesk *desk = sitting->desk;
    const uint8_t *is_asking = sitting->ai->spots.held.is_asking;
    uint32_t rows = sitting->ai->brains.table.rows;
    for (uint32_t i = 0, slot = desk->slot; i < rows; i++, slot = slot + 1 < rows ? slot + 1 : 0) {
        if (!is_asking[slot] && desk->ticket == 0)
            continue;
        desk->slot = slot;
        if (sitting->work >= sitting->ai->def.query_budget)
            return false;
        serve(sitting, slot);
        if (desk->ticket != 0)
            return false;
        desk->slot = (slot + 1) % rows;
    }
    return true;
}

void query_desk_serve(Ai *ai, const World *world)
{
    if (ai->spots.desks.table.rows == 0)
        return;
    spots_drop_those_left(&ai->spots, world);
    QueryDesk *desk = ai->spots.desks.desk;
    Sitting sitting = {ai, world, desk, desk->debt};
    ai->spots.stats.ticks_over_budget += !serve_round(&sitting);
    desk->debt = sitting.work > ai->def.query_budget ? sitting.work - ai->def.query_budget : 0;
}

void query_desk_trace(Ai *ai, EntityId id)
{
    if (!ai->query_trace)
        ai->query_trace = memory_alloc(1, sizeof *ai->query_trace);
    if (!entity_id_equal(ai->query_trace->id, id))
        ai->query_trace->query = NULL;
    ai->query_trace->id = id;
}

#include "ai/tactics/squads/squads.h"

#include "ai/reload.h"
#include "ai/tactics/squads/review.h"
#include "world/core/memory.h"

#include <string.h>

_Static_assert(sizeof(SquadSearch) == 56 + MAX_SEARCH_PLACES * (sizeof(Vec3) + sizeof(Tick)), "no padding");

static const Column MEMBER_COLUMNS[] = {
    COLUMN(SquadMembers, is_member, SCALAR_U8),    COLUMN(SquadMembers, senior, SCALAR_U32),
    COLUMN(SquadMembers, junior, SCALAR_U32),      COLUMN(SquadMembers, role, SCALAR_U32),
    COLUMN(SquadMembers, may_call_at, SCALAR_U64), COLUMN(SquadMembers, follower, SCALAR_U32),
    COLUMN(SquadMembers, searcher, SCALAR_U32),
};
static const TableSchema MEMBERS_SCHEMA = TABLE_SCHEMA(SquadMembers, "squad_members", MEMBER_COLUMNS);

static const Column SQUAD_COLUMNS[] = {
    COLUMN(SquadTable, first, SCALAR_U32),           COLUMN(SquadTable, last, SCALAR_U32),
    COLUMN(SquadTable, member_count, SCALAR_U32),    COLUMN(SquadTable, leader, SCALAR_U32),
    COLUMN(SquadTable, wants_leader, SCALAR_U8),     COLUMN(SquadTable, focus, SCALAR_U32),
    COLUMN(SquadTable, focus_set_until, SCALAR_U64), COLUMN(SquadTable, review_at, SCALAR_U64),
    COLUMN(SquadTable, formation, SCALAR_U32),       COLUMN(SquadTable, search, SCALAR_U8),
};
static const TableSchema SQUADS_SCHEMA = TABLE_SCHEMA(SquadTable, "squads", SQUAD_COLUMNS);

static const Column CURSOR_COLUMNS[] = {COLUMN(SquadCursor, first_to_review, SCALAR_U32)};
static const TableSchema CURSOR_SCHEMA = TABLE_SCHEMA(SquadCursor, "squad_cursor", CURSOR_COLUMNS);

static const SquadDef *def_of(const AiDef *def, uint32_t squad)
{
    return def->squad_rules.defs ? def->squad_rules.defs[squad] : NULL;
}

void squads_init(Squads *squads, const AiDef *def, uint32_t capacity)
{
    table_init(&squads->members.table, &MEMBERS_SCHEMA, capacity, 0);
    table_init(&squads->all.table, &SQUADS_SCHEMA, def->squads.count, 0);
    table_reset(&squads->all.table, def->squads.count);
    table_init(&squads->cursor.table, &CURSOR_SCHEMA, 1, 0);
    table_use_row(&squads->cursor.table, 0);
    tokens_init(&squads->tokens, def, capacity);
    squads->scratch_slots = memory_alloc(def->squad_rules.defs ? capacity : 0, sizeof(uint32_t));
    squads->scratch_keys = memory_alloc(def->squad_rules.defs ? capacity : 0, sizeof(uint64_t));
}

void squads_release(Squads *squads)
{
    table_release(&squads->members.table);
    table_release(&squads->all.table);
    table_release(&squads->cursor.table);
    tokens_release(&squads->tokens);
    free(squads->scratch_slots);
    free(squads->scratch_keys);
}

void squads_list_tables(Squads *squads, TableSet *tables)
{
    table_set_add(tables, &squads->members.table);
    table_set_add(tables, &squads->all.table);
    table_set_add(tables, &squads->cursor.table);
    table_set_add(tables, &squads->tokens.agents.table);
    table_set_add(tables, &squads->tokens.queue.table);
}

void squads_join(Ai *ai, const World *world, EntityId id)
{
    SquadMembers *members = &ai->squad_state.members;
    SquadTable *all = &ai->squad_state.all;
    uint32_t squad = ai->brains.squad[id.slot];
    table_use_row(&members->table, id.slot);
    if (world->entities.kind[id.slot] != ENTITY_NPC || world->entities.is_dead[id.slot])
        return;

    assert(!members->is_member[id.slot]);
    members->is_member[id.slot] = true;
    members->senior[id.slot] = all->last[squad];
    *(all->last[squad] ? &members->junior[all->last[squad] - 1] : &all->first[squad]) = id.slot + 1;
    all->last[squad] = id.slot + 1;
    if (all->member_count[squad]++ == 0)
        all->leader[squad] = id;
    all->wants_leader[squad] = true;
    all->review_at[squad] = 0;
}

void squads_leave(Ai *ai, const World *world, EntityId id)
{
    SquadMembers *members = &ai->squad_state.members;
    SquadTable *all = &ai->squad_state.all;

    /* A body that does not last may be gone already, but no other NPC can have its slot yet. */
    bool is_another = world->entities.kind[id.slot] == ENTITY_NPC && !entities_exists(&world->entities, id);
    if (is_another || !members->is_member[id.slot])
        return;

    uint32_t squad = ai->brains.squad[id.slot];
    uint32_t senior = members->senior[id.slot];
    uint32_t junior = members->junior[id.slot];
    *(senior ? &members->junior[senior - 1] : &all->first[squad]) = junior;
    *(junior ? &members->senior[junior - 1] : &all->last[squad]) = senior;
    all->member_count[squad]--;
    all->review_at[squad] = 0;
    if (entity_id_equal(all->leader[squad], id)) {
        all->leader[squad] = all->first[squad] ? entities_id(&world->entities, all->first[squad] - 1) : NOBODY;
        all->wants_leader[squad] = true;
    }
    all->formation[squad].is_stale |= members->follower[id.slot].ticket != 0;
    squad_search_give_back(&all->search[squad], &members->searcher[id.slot]);
    tokens_drop_all(&ai->squad_state.tokens, id.slot);
    table_clear_row(&members->table, id.slot);
}

static void give_back(Squads *squads, const World *world, uint32_t squad, uint32_t slot, uint32_t ticket)
{
    tokens_give_back(&squads->tokens, world, slot, ticket);
    if (squads->members.searcher[slot].ticket == ticket)
        squad_search_give_back(&squads->all.search[squad], &squads->members.searcher[slot]);
    if (squads->members.follower[slot].ticket == ticket) {
        squads->members.follower[slot] = (Follower){0};
        squads->all.formation[squad].is_stale = true;
    }
}

void squads_apply(Ai *ai, const World *world, const Request *request)
{
    Squads *squads = &ai->squad_state;
    uint32_t slot = request->actor.slot;
    if (!entities_exists(&world->entities, request->actor) || !squads->members.is_member[slot])
        return;
    if (request->kind == REQUEST_GIVE_BACK) {
        give_back(squads, world, ai->brains.squad[slot], slot, request->ticket);
        return;
    }

    switch (request->to_squad.kind) {
    case SQUAD_ASK_FOR_TOKEN:
        tokens_ask(&squads->tokens, request);
        break;
    case SQUAD_SET_FOCUS:
        squads->all.focus[request->squad] = request->to_squad.focus.target;
        squads->all.focus_set_until[request->squad] = request->to_squad.focus.until;
        break;
    case SQUAD_FALL_IN:
    case SQUAD_END_FORMATION:
        formation_apply(ai, world, request);
        break;
    case SQUAD_BEGIN_SEARCH:
    case SQUAD_SEARCH_ON:
        squad_search_apply(squads, world, request);
        break;
    }
}

/* A squad is never split, so the first in a tick is reviewed however large it is. */
static void review_those_due(Ai *ai, World *world)
{
    Squads *squads = &ai->squad_state;
    uint32_t count = squads->all.table.rows;
    uint32_t first = *squads->cursor.first_to_review;
    uint32_t spent = 0;
    bool is_spent = false;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t squad = (first + i) % count;
        const SquadDef *def = def_of(&ai->def, squad);
        uint32_t members = squads->all.member_count[squad];
        if (!def || members == 0 || squads->all.review_at[squad] > world_tick(world))
            continue;
        if (!is_spent && spent > 0 && spent + members > ai->def.squad_rules.budget) {
            is_spent = true;
            *squads->cursor.first_to_review = squad;
        }
        if (is_spent) {
            squads->stats.reviews_deferred++;
            continue;
        }
        spent += members;
        squad_review(ai, world, squad, def);
        squads->all.review_at[squad] = staggered_turn(world, squad, def->rate_hz, world_tick(world) + 1);
        squads->stats.reviews++;
    }
}

/* One that a brain set lapses with its time, and any with its target's life. */
static void drop_old_focus(SquadTable *all, const World *world, uint32_t squad)
{
    bool is_over = all->focus_set_until[squad] != 0 && all->focus_set_until[squad] <= world_tick(world);
    if (is_over ||
        (!entity_id_is_nobody(all->focus[squad]) && !entities_is_alive(&world->entities, all->focus[squad]))) {
        all->focus[squad] = NOBODY;
        all->focus_set_until[squad] = 0;
        all->review_at[squad] = 0;
    }
}

void squads_step(Ai *ai, World *world)
{
    SquadTable *all = &ai->squad_state.all;
    for (uint32_t squad = 0; squad < all->table.rows; squad++)
        drop_old_focus(all, world, squad);
    if (ai->def.squad_rules.defs)
        review_those_due(ai, world);
    for (uint32_t squad = 0; squad < all->table.rows; squad++) {
        if (all->formation[squad].is_active)
            formation_step(ai, world, squad);
    }
    tokens_serve(ai, world);
}

static void copy_row(Table *to, uint32_t row, const Table *from, uint32_t old_row)
{
    for (const Column *column = to->schema->columns; column < to->schema->columns + to->schema->column_count;
         column++) {
        size_t bytes = table_cell_bytes(to, column);
        memcpy(table_column_data(to, column) + row * bytes, table_column_data(from, column) + old_row * bytes, bytes);
    }
}

/* Plus 1, as it is kept. */
static uint32_t carry_role(const SquadDef *def, const SquadRules *rules, const char *name)
{
    for (uint32_t i = 0; def && i < def->role_count; i++) {
        if (strcmp(rules->roles[def->roles[i].name], name) == 0)
            return def->roles[i].name + 1;
    }
    return 0;
}

static const char *leader_rule(const SquadDef *def)
{
    return def && def->leader ? def->leader->text : NULL;
}

/* Those whose squad is gone are left in none, until ai_change_squad puts them in their new one. */
void squads_carry_over(Ai *to, const Ai *from, const World *world, const uint32_t *numbers)
{
    Squads *squads = &to->squad_state;
    const Squads *old = &from->squad_state;
    tokens_carry_over(to, from, world);
    for (uint32_t squad = 0; squad < old->all.table.rows; squad++) {
        if (numbers[squad] == SQUAD_GONE)
            continue;
        copy_row(&squads->all.table, numbers[squad], &old->all.table, squad);
        if (!texts_are_equal(leader_rule(def_of(&from->def, squad)), leader_rule(def_of(&to->def, numbers[squad]))))
            squads->all.wants_leader[numbers[squad]] = true;
        if (!def_of(&to->def, numbers[squad]) && old->all.focus_set_until[squad] == 0)
            squads->all.focus[numbers[squad]] = NOBODY;
    }

    for (uint32_t slot = 0; slot < old->members.table.rows; slot++) {
        uint32_t squad = numbers[from->brains.squad[slot]];
        table_use_row(&squads->members.table, slot);
        if (squad == SQUAD_GONE) {
            tokens_drop_all(&squads->tokens, slot);
            continue;
        }
        copy_row(&squads->members.table, slot, &old->members.table, slot);
        uint32_t role = old->members.role[slot];
        if (role != 0)
            squads->members.role[slot] =
                carry_role(def_of(&to->def, squad), &to->def.squad_rules, from->def.squad_rules.roles[role - 1]);
    }
    *squads->cursor.first_to_review = *old->cursor.first_to_review % squads->all.table.rows;
    squads->stats = old->stats;
}

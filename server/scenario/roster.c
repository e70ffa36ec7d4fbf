#include "server/scenario/roster.h"

#include <stdio.h>

static bool has_spawn(const Group *group, const Content *content, uint32_t spawn)
{
    if (group->kind == GROUP_ARCHETYPE)
        return content->npc_spawns.items[spawn].archetype == group->archetype;
    return group->kind == GROUP_ACTORS && group->number == spawn;
}

static bool has_player(const Group *group, uint32_t player)
{
    return group->kind == GROUP_ARCHETYPE ? group->archetype == PLAYER_ARCHETYPE
                                          : group->kind == GROUP_PLAYER && group->number == player;
}

static Member *add_member(Roster *roster, MemberKind kind, uint32_t number)
{
    Member *member = arena_alloc(&roster->arena, 1, sizeof *member);
    member->kind = kind;
    member->number = number;
    member->journal = &member->last_journal;
    ARRAY_PUSH(&roster->all, member);
    return member;
}

static void welcome(const Roster *roster, Member *member, EntityId id)
{
    Ai *ai = roster->sim->ai;
    Tick wake_tick = ai->brains.wake_tick[id.slot];
    member->id = id;
    Mind mind = ai_mind(ai, roster->sim->world, id.slot, NULL);
    bool is_under_way = mind.def->program && task_is_running(mind.def->program->root, &mind); /* from a recording */
    member->first_turn_by = wake_tick == TICK_NEVER || is_under_way ? 0 : wake_tick + 1;
    member->journal = ai_keep_journal(ai, id);
}

/* A squad may give it a role before its brain has run. */
static bool has_run_a_task(const Journal *journal)
{
    for (uint32_t i = 0; journal_at(journal, i); i++) {
        if (journal_at(journal, i)->kind != DECISION_CHOSE)
            return true;
    }
    return false;
}

static EntityId holder_of(const Sim *sim, const Member *member)
{
    if (member->kind == MEMBER_OF_SEAT)
        return sim->spawner.seats.holder[member->number];
    if (member->kind == MEMBER_OF_PLAYER && member->number < sim->players.table.rows)
        return sim->players.avatar[member->number];
    return member->id;
}

/* Parts are used again, so that a long run has no more of them than were in the world at one time. */
static Member *find_part_for_extra(Roster *roster, uint16_t archetype)
{
    for (uint32_t i = 0; i < roster->all.count; i++) {
        Member *member = roster->all.items[i];
        if (member->kind == MEMBER_EXTRA && member->number == archetype && !roster_is_present(roster, member))
            return member;
    }
    Member *member = add_member(roster, MEMBER_EXTRA, archetype);
    for (uint32_t number = 0; number < roster->scenario->groups.count; number++) {
        const Group *group = &roster->scenario->groups.items[number];
        if (group->kind == GROUP_ARCHETYPE && group->archetype == archetype)
            ARRAY_PUSH(&roster->groups[number], member);
    }
    return member;
}

static void welcome_extras(Roster *roster)
{
    const Entities *entities = &roster->sim->world->entities;
    const Extras *extras = &roster->sim->spawner.extras;
    for (uint32_t row = 0; row < extras->table.rows; row++) {
        EntityId id = extras->holder[row];
        if (!entity_id_equal(id, roster->extras_seen[row]) && entities_exists(entities, id))
            welcome(roster, find_part_for_extra(roster, entities->archetype[id.slot]), id);
        roster->extras_seen[row] = id;
    }
}

void roster_refresh(Roster *roster)
{
    /* Those who have gone come first, since a newcomer may have the slot, and will take over its journal. */
    for (uint32_t i = 0; i < roster->all.count; i++) {
        Member *member = roster->all.items[i];
        if (member->journal != &member->last_journal && !roster_is_present(roster, member)) {
            /* One who appeared in the course of the tick may have had the slot already. */
            bool is_kept = roster->sim->ai->journals[member->id.slot] != NULL;
            member->last_journal = is_kept ? *member->journal : (Journal){0};
            member->journal = &member->last_journal;
        }
    }
    welcome_extras(roster);
    for (uint32_t i = 0; i < roster->all.count; i++) {
        Member *member = roster->all.items[i];
        EntityId id = holder_of(roster->sim, member);
        if (!entity_id_equal(id, member->id) && entities_exists(&roster->sim->world->entities, id))
            welcome(roster, member, id);

        /* Something may wake it before its regular turn. */
        if (member->first_turn_by != 0 && has_run_a_task(member->journal))
            member->first_turn_by = 0;
    }
}

static void gather(Roster *roster, const Group *group, Members *members)
{
    const Content *content = roster->scenario->content;
    Member **seats = roster->all.items;
    for (uint32_t spawn = 0; spawn < content->npc_spawns.count; spawn++) {
        uint32_t count = content->npc_spawns.items[spawn].count;
        for (uint32_t i = 0; has_spawn(group, content, spawn) && i < count; i++)
            ARRAY_PUSH(members, seats[i]);
        seats += count;
    }
    for (uint32_t player = 0; player < roster->scenario->players.count; player++) {
        if (has_player(group, player))
            ARRAY_PUSH(members, roster_player(roster, player));
    }

    /* An archetype that only ever has extras has a part from the start, for the first of them. */
    if (group->kind == GROUP_ARCHETYPE && members->count < group->size) {
        Member *first = add_member(roster, MEMBER_EXTRA, group->archetype);
        ARRAY_PUSH(members, first);
    }
}

/* One whom the scenario's world has no place for, as when its spawn is gone, is a member who never appears. */
static Member *find_recorded(Roster *roster, EntityId id)
{
    const Sim *sim = roster->sim;
    for (uint32_t i = 0; i < roster->all.count; i++) {
        Member *member = roster->all.items[i];
        if (!entity_id_equal(holder_of(sim, member), id))
            continue;
        if (member->kind == MEMBER_EXTRA)
            member->kind = MEMBER_RECORDED;
        return member;
    }
    for (uint32_t player = 0; player < sim->players.table.rows; player++) {
        if (entity_id_equal(sim->players.avatar[player], id))
            return add_member(roster, MEMBER_OF_PLAYER, player);
    }
    Member *member = add_member(roster, MEMBER_RECORDED, 0);
    if (entities_exists(&sim->world->entities, id))
        welcome(roster, member, id);
    return member;
}

void roster_init(Roster *roster, const Scenario *scenario, Sim *sim)
{
    *roster = (Roster){scenario, sim};
    roster->groups = arena_alloc(&roster->arena, scenario->groups.count, sizeof *roster->groups);
    roster->extras_seen = arena_alloc(&roster->arena, sim->spawner.extras.table.capacity, sizeof(EntityId));
    for (uint32_t seat = 0; seat < scenario->content->npc_count; seat++)
        add_member(roster, MEMBER_OF_SEAT, seat);
    for (uint32_t player = 0; player < scenario->players.count; player++)
        add_member(roster, MEMBER_OF_PLAYER, scenario->first_player + player);
    for (uint32_t group = 0; group < scenario->groups.count; group++)
        gather(roster, &scenario->groups.items[group], &roster->groups[group]);

    welcome_extras(roster);
    for (uint32_t group = 0; group < scenario->groups.count; group++) {
        if (scenario->groups.items[group].kind != GROUP_RECORDED)
            continue;
        Member *member = find_recorded(roster, scenario->groups.items[group].id);
        ARRAY_PUSH(&roster->groups[group], member);
    }
    roster_refresh(roster);
}

void roster_release(Roster *roster)
{
    for (uint32_t group = 0; group < roster->scenario->groups.count; group++)
        free(roster->groups[group].items);
    free(roster->all.items);
    arena_release(&roster->arena);
}

Member *roster_player(const Roster *roster, uint32_t player)
{
    return roster->all.items[roster->scenario->content->npc_count + player];
}

const Member *roster_find(const Roster *roster, EntityId id)
{
    for (uint32_t i = 0; i < roster->all.count && !entity_id_is_nobody(id); i++) {
        if (entity_id_equal(roster->all.items[i]->id, id))
            return roster->all.items[i];
    }
    return NULL;
}

bool roster_is_present(const Roster *roster, const Member *member)
{
    return entities_exists(&roster->sim->world->entities, member->id);
}

const Member *roster_anyone(const Roster *roster)
{
    for (uint32_t i = 0; i < roster->all.count; i++) {
        if (roster_is_present(roster, roster->all.items[i]))
            return roster->all.items[i];
    }
    return NULL;
}

bool roster_has_had_turn(const Roster *roster, const Member *member)
{
    return world_tick(roster->sim->world) >= member->first_turn_by;
}

void roster_name(const Roster *roster, const Member *member, char name[MAX_MEMBER_NAME_BYTES])
{
    for (uint32_t group = 0; group < roster->scenario->groups.count; group++) {
        const Members *members = &roster->groups[group];
        for (uint32_t i = 0; i < members->count; i++) {
            if (members->items[i] != member)
                continue;
            const char *group_name = roster->scenario->groups.items[group].name;
            if (members->count == 1)
                snprintf(name, MAX_MEMBER_NAME_BYTES, "%s", group_name);
            else
                snprintf(name, MAX_MEMBER_NAME_BYTES, "%s %u", group_name, i + 1);
            return;
        }
    }

    /* An actor has taken the name of this one's archetype. */
    uint32_t number = 0;
    while (roster->all.items[number] != member)
        number++;
    snprintf(name, MAX_MEMBER_NAME_BYTES, "NPC %u", number + 1);
}

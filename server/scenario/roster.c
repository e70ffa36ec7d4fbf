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

/* An NPC whose spawn is gone from the scenario's world is a member who never appears. */
static Member *find_recorded(Roster *roster, EntityId id)
{
    const Sim *sim = roster->sim;
    for (uint32_t seat = 0; seat < sim->content->npc_count; seat++) {
        if (entity_id_equal(sim->spawner.seats.holder[seat], id))
            return &roster->members[seat];
    }
    Member *member = &roster->members[roster->count++];
    *member = (Member){.player = 0, .journal = &member->last_journal};
    while (member->player < sim->players.table.rows && !entity_id_equal(sim->players.avatar[member->player], id))
        member->player++;
    if (member->player == sim->players.table.rows)
        member->player = UINT32_MAX;
    return member;
}

static void gather(Roster *roster, const Group *group, Members *members)
{
    if (group->kind == GROUP_RECORDED) {
        Member *member = find_recorded(roster, group->id);
        ARRAY_PUSH(members, member);
        return;
    }
    const Content *content = roster->scenario->content;
    Member *seats = roster->members;
    for (uint32_t spawn = 0; spawn < content->npc_spawns.count; spawn++) {
        uint32_t count = content->npc_spawns.items[spawn].count;
        for (uint32_t i = 0; has_spawn(group, content, spawn) && i < count; i++)
            ARRAY_PUSH(members, &seats[i]);
        seats += count;
    }
    for (uint32_t player = 0; player < roster->scenario->players.count; player++) {
        if (has_player(group, player))
            ARRAY_PUSH(members, roster_player(roster, player));
    }
    assert(members->count == group->size);
}

void roster_init(Roster *roster, const Scenario *scenario, Sim *sim)
{
    *roster = (Roster){scenario, sim, .count = scenario->content->npc_count + scenario->players.count};
    roster->members = memory_alloc(roster->count + scenario->groups.count, sizeof *roster->members);
    roster->groups = memory_alloc(scenario->groups.count, sizeof *roster->groups);
    for (uint32_t i = 0; i < roster->count; i++)
        roster->members[i].journal = &roster->members[i].last_journal;
    for (uint32_t player = 0; player < scenario->players.count; player++)
        roster_player(roster, player)->player = scenario->first_player + player;
    for (uint32_t group = 0; group < scenario->groups.count; group++)
        gather(roster, &scenario->groups.items[group], &roster->groups[group]);
    roster_refresh(roster);
}

void roster_release(Roster *roster)
{
    for (uint32_t group = 0; group < roster->scenario->groups.count; group++)
        free(roster->groups[group].items);
    free(roster->groups);
    free(roster->members);
}

static EntityId holder_of(const Roster *roster, uint32_t number)
{
    const Sim *sim = roster->sim;
    if (number < sim->content->npc_count)
        return sim->spawner.seats.holder[number];
    uint32_t player = roster->members[number].player;
    return player < sim->players.table.rows ? sim->players.avatar[player] : NOBODY;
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

void roster_refresh(Roster *roster)
{
    /* Those who have gone come first, since a newcomer may have the slot, and will take over its journal. */
    for (Member *member = roster->members; member < roster->members + roster->count; member++) {
        if (member->journal != &member->last_journal && !roster_is_present(roster, member)) {
            /* A player who respawned in the course of the tick may have had the slot already. */
            bool is_kept = roster->sim->ai->journals[member->id.slot] != NULL;
            member->last_journal = is_kept ? *member->journal : (Journal){0};
            member->journal = &member->last_journal;
        }
    }
    for (uint32_t i = 0; i < roster->count; i++) {
        Member *member = &roster->members[i];
        EntityId id = holder_of(roster, i);
        if (!entity_id_equal(id, member->id) && entities_exists(&roster->sim->world->entities, id))
            welcome(roster, member, id);

        /* Something may wake it before its regular turn. */
        if (member->first_turn_by != 0 && has_run_a_task(member->journal))
            member->first_turn_by = 0;
    }
}

Member *roster_player(const Roster *roster, uint32_t player)
{
    return &roster->members[roster->scenario->content->npc_count + player];
}

const Member *roster_find(const Roster *roster, EntityId id)
{
    for (uint32_t i = 0; i < roster->count && !entity_id_is_nobody(id); i++) {
        if (entity_id_equal(roster->members[i].id, id))
            return &roster->members[i];
    }
    return NULL;
}

bool roster_is_present(const Roster *roster, const Member *member)
{
    return entities_exists(&roster->sim->world->entities, member->id);
}

const Member *roster_anyone(const Roster *roster)
{
    for (uint32_t i = 0; i < roster->count; i++) {
        if (roster_is_present(roster, &roster->members[i]))
            return &roster->members[i];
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
    snprintf(name, MAX_MEMBER_NAME_BYTES, "NPC %u", (uint32_t)(member - roster->members) + 1);
}

#include "ai/claims.h"

#include "world/core/memory.h"
#include "world/nav/locate.h"

#include <string.h>

/* Another floor is much further off than it looks. */
#define HEIGHT_WEIGHT 8.0f

#define NO_SPOT UINT32_MAX

static const Column AGENT_COLUMNS[] = {COLUMN(AgentClaims, claims, SCALAR_U32)};
static const TableSchema AGENTS_SCHEMA = TABLE_SCHEMA(AgentClaims, "claims", AGENT_COLUMNS);

static const Column QUEUE_COLUMNS[] = {COLUMN(ClaimQueue, agent, SCALAR_U32), COLUMN(ClaimQueue, ticket, SCALAR_U32)};
static const TableSchema QUEUE_SCHEMA = TABLE_SCHEMA(ClaimQueue, "claim_queue", QUEUE_COLUMNS);

static const Column OCCUPANCY_COLUMNS[] = {COLUMN(SpotCounts, agent_count, SCALAR_U32)};
static const TableSchema OCCUPANCY_SCHEMA = TABLE_SCHEMA(SpotCounts, "occupancy", OCCUPANCY_COLUMNS);

void claims_init(Claims *claims, Venues venues, uint32_t capacity)
{
    claims->venues = venues;
    claims->first_row = memory_alloc(venues.count, sizeof(uint32_t));
    uint32_t rows = 0;
    for (uint32_t venue = 0; venue < venues.count; venue++) {
        claims->first_row[venue] = rows;
        rows += 1 + venues.items[venue].spot_count;
    }
    uint32_t agents = venues.count > 0 ? capacity : 0;
    table_init(&claims->agents.table, &AGENTS_SCHEMA, agents, 0);
    table_init(&claims->queue.table, &QUEUE_SCHEMA, agents * MAX_CLAIMS, 0);
    table_init(&claims->occupancy.table, &OCCUPANCY_SCHEMA, rows, 0);
    if (rows > 0)
        table_use_row(&claims->occupancy.table, rows - 1);
}

void claims_release(Claims *claims)
{
    table_release(&claims->agents.table);
    table_release(&claims->queue.table);
    table_release(&claims->occupancy.table);
    free(claims->first_row);
}

void claims_list_tables(Claims *claims, TableSet *tables)
{
    table_set_add(tables, &claims->agents.table);
    table_set_add(tables, &claims->queue.table);
    table_set_add(tables, &claims->occupancy.table);
}

uint32_t claims_agent_count(const Claims *claims, uint32_t venue)
{
    return claims->occupancy.agent_count[claims->first_row[venue]];
}

static uint32_t *count_at(const Claims *claims, uint32_t venue, uint32_t spot)
{
    return &claims->occupancy.agent_count[claims->first_row[venue] + 1 + spot];
}

static SpotClaim *find_ticket(const Claims *claims, uint32_t slot, uint32_t ticket)
{
    for (uint32_t i = 0; slot < claims->agents.table.rows && i < MAX_CLAIMS; i++) {
        SpotClaim *claim = &claims->agents.claims[slot][i];
        if (claim->state != CLAIM_NONE && claim->ticket == ticket)
            return claim;
    }
    return NULL;
}

static SpotClaim *find_unused(Claims *claims, uint32_t slot)
{
    table_use_row(&claims->agents.table, slot);
    for (uint32_t i = 0; i < MAX_CLAIMS; i++) {
        if (claims->agents.claims[slot][i].state == CLAIM_NONE)
            return &claims->agents.claims[slot][i];
    }
    return NULL;
}

static uint32_t spot_held(const Claims *claims, uint32_t slot, uint32_t venue)
{
    for (uint32_t i = 0; i < MAX_CLAIMS; i++) {
        const SpotClaim *claim = &claims->agents.claims[slot][i];
        if (claim->state >= CLAIM_HELD && claim->venue == venue)
            return claim->spot;
    }
    return NO_SPOT;
}

static bool owns_a_spot(const Claims *claims, uint32_t slot, uint32_t venue)
{
    for (uint32_t i = 0; i < MAX_CLAIMS; i++) {
        const SpotClaim *claim = &claims->agents.claims[slot][i];
        if (claim->state == CLAIM_HELD && claim->ticket == 0 && claim->venue == venue)
            return true;
    }
    return false;
}

/* Stores a claim that has its spot. */
static void hold(Claims *claims, uint32_t slot, SpotClaim *storage, SpotClaim claim)
{
    if (spot_held(claims, slot, claim.venue) == NO_SPOT) {
        claims->occupancy.agent_count[claims->first_row[claim.venue]]++;
        (*count_at(claims, claim.venue, claim.spot))++;
    }
    *storage = claim;
}

static void update_presence(const Claims *claims, World *world, uint32_t slot)
{
    bool is_offsite = false;
    for (uint32_t i = 0; slot < claims->agents.table.rows && i < MAX_CLAIMS; i++)
        is_offsite |= claims->agents.claims[slot][i].state == CLAIM_OFFSITE;
    world_set_on_site(world, slot, !is_offsite);
}

static void end_claim(Claims *claims, World *world, uint32_t slot, SpotClaim *claim)
{
    SpotClaim ended = *claim;
    *claim = (SpotClaim){0};
    if (ended.state >= CLAIM_HELD && spot_held(claims, slot, ended.venue) == NO_SPOT) {
        claims->occupancy.agent_count[claims->first_row[ended.venue]]--;
        (*count_at(claims, ended.venue, ended.spot))--;
    }
    if (ended.state == CLAIM_OFFSITE)
        update_presence(claims, world, slot);
}

uint32_t claim_ask(Mind *mind, uint32_t venue)
{
    uint32_t ticket = mind_new_ticket(mind);
    return mind_request(mind, &(Request){REQUEST_CLAIM, .venue = venue, .ticket = ticket}) ? ticket : 0;
}

const SpotClaim *claim_find(const Mind *mind, uint32_t ticket)
{
    return find_ticket(mind->claims, mind->self.slot, ticket);
}

bool claim_go_offsite(Mind *mind, uint32_t ticket)
{
    return mind_request(mind, &(Request){REQUEST_GO_OFFSITE, .ticket = ticket});
}

/* It is not counted against the turn's requests, or a busy turn could leak a claim. The outbox keeps room for it. */
void claim_give_back(Mind *mind, uint32_t ticket)
{
    Outbox *outbox = mind->outbox;
    assert(outbox->request_count < OUTBOX_CAPACITY);
    outbox->requests[outbox->request_count++] = (Request){REQUEST_GIVE_BACK, mind->self, .ticket = ticket};
}

bool claim_queue_add(ClaimQueue *queue, EntityId agent, uint32_t ticket)
{
    uint32_t row = queue->table.rows;
    if (row == queue->table.capacity)
        return false;
    table_use_row(&queue->table, row);
    queue->agent[row] = agent;
    queue->ticket[row] = ticket;
    return true;
}

void claim_queue_keep(ClaimQueue *queue, uint32_t row, uint32_t *kept)
{
    queue->agent[*kept] = queue->agent[row];
    queue->ticket[(*kept)++] = queue->ticket[row];
}

void claim_queue_cut(ClaimQueue *queue, uint32_t kept)
{
    for (uint32_t row = kept; row < queue->table.rows; row++)
        table_clear_row(&queue->table, row);
    queue->table.rows = kept;
}

void claims_apply(Claims *claims, World *world, const Request *request)
{
    uint32_t slot = request->actor.slot;
    if (!entities_exists(&world->entities, request->actor))
        return;

    if (request->kind == REQUEST_CLAIM) {
        SpotClaim *unused = find_unused(claims, slot);
        if (unused && claim_queue_add(&claims->queue, request->actor, request->ticket))
            *unused = (SpotClaim){CLAIM_WAITING, request->ticket, request->venue};
        return;
    }

    SpotClaim *claim = find_ticket(claims, slot, request->ticket);
    if (claim && request->kind == REQUEST_GIVE_BACK) {
        end_claim(claims, world, slot, claim);
    } else if (claim && claim->state == CLAIM_HELD) {
        claim->state = CLAIM_OFFSITE;
        update_presence(claims, world, slot);
    }
}

static bool is_on_its_island(const World *world, uint32_t slot, const Spot *spot)
{
    const NavMesh *mesh = world_mesh(world, slot);
    PolyId here = world_footing(world, slot).poly;
    NavPoint place;
    return here != NAV_NONE && nav_locate(mesh, spot->position, NAV_SNAP_REACH, &place) &&
           nav_island(mesh, place.poly) == nav_island(mesh, here);
}

static uint32_t nearest_free_spot(const Claims *claims, uint32_t number, const World *world, uint32_t slot,
                                  bool only_on_its_island)
{
    const Venue *venue = &claims->venues.items[number];
    uint32_t nearest = NO_SPOT;
    float least = 0.0f;
    for (uint32_t spot = 0; spot < venue->spot_count; spot++) {
        Vec3 way = vec3_sub(venue->spots[spot].position, world->entities.position[slot]);
        float distance_sq = vec2_length_sq(vec3_ground(way)) + square(way.y * HEIGHT_WEIGHT);
        if (*count_at(claims, number, spot) < venue->capacity && (nearest == NO_SPOT || distance_sq < least) &&
            (!only_on_its_island || is_on_its_island(world, slot, &venue->spots[spot]))) {
            nearest = spot;
            least = distance_sq;
        }
    }
    return nearest;
}

/* The nearest is nearly always in reach, and then no other is looked for on the navmesh. Any will do for a Reserve. */
static uint32_t choose_spot(const Claims *claims, uint32_t number, const World *world, uint32_t slot)
{
    const Venue *venue = &claims->venues.items[number];
    if (claims_agent_count(claims, number) >= (uint64_t)venue->capacity * venue->spot_count)
        return NO_SPOT;
    uint32_t nearest = nearest_free_spot(claims, number, world, slot, false);
    if (nearest == NO_SPOT || is_on_its_island(world, slot, &venue->spots[nearest]))
        return nearest;
    uint32_t in_reach = nearest_free_spot(claims, number, world, slot, true);
    return in_reach != NO_SPOT ? in_reach : nearest;
}

/* False if it must go on waiting. */
static bool settle(Claims *claims, const World *world, uint32_t slot, SpotClaim *claim)
{
    uint32_t venue = claim->venue;
    uint32_t spot = spot_held(claims, slot, venue);
    if (spot == NO_SPOT)
        spot = choose_spot(claims, venue, world, slot);
    if (spot == NO_SPOT)
        return false;

    if (claims->venues.items[venue].is_owned && !owns_a_spot(claims, slot, venue)) {
        SpotClaim *ownership = find_unused(claims, slot);
        if (!ownership) {
            *claim = (SpotClaim){0};
            return true;
        }
        hold(claims, slot, ownership, (SpotClaim){CLAIM_HELD, 0, venue, spot});
    }
    hold(claims, slot, claim, (SpotClaim){CLAIM_HELD, claim->ticket, venue, spot});
    return true;
}

void claims_serve(Claims *claims, const World *world, Tick *wake_ticks)
{
    ClaimQueue *queue = &claims->queue;
    uint32_t kept = 0;
    for (uint32_t row = 0; row < queue->table.rows; row++) {
        EntityId agent = queue->agent[row];
        SpotClaim *claim = find_ticket(claims, agent.slot, queue->ticket[row]);
        if (!claim || claim->state != CLAIM_WAITING || !entities_exists(&world->entities, agent))
            continue;
        if (settle(claims, world, agent.slot, claim)) {
            wake_ticks[agent.slot] = world_tick(world);
            continue;
        }
        claim_queue_keep(queue, row, &kept);
    }
    claim_queue_cut(queue, kept);
}

void claims_drop_all(Claims *claims, World *world, EntityId id)
{
    if (id.slot >= claims->agents.table.rows || world->entities.generation[id.slot] != id.generation)
        return;
    for (uint32_t i = 0; i < MAX_CLAIMS; i++)
        end_claim(claims, world, id.slot, &claims->agents.claims[id.slot][i]);
}

static bool is_same_spot(const Spot *before, const Spot *after)
{
    if (before->marker && after->marker)
        return strcmp(before->marker, after->marker) == 0;
    return vec3_distance_sq(before->position, after->position) == 0.0f;
}

/* It looks first where the spot was, which is quick, and tells apart two that are written alike. */
static uint32_t find_spot(const Venue *before, uint32_t old, const Venue *after)
{
    for (uint32_t i = 0; i < after->spot_count; i++) {
        uint32_t spot = (old + i) % after->spot_count;
        if (is_same_spot(&before->spots[old], &after->spots[spot]))
            return spot;
    }
    return NO_SPOT;
}

/* False if it is lost. */
static bool carry_claim(Claims *to, const Claims *from, uint32_t slot, uint32_t index)
{
    SpotClaim claim = from->agents.claims[slot][index];
    const Venue *before = &from->venues.items[claim.venue];
    claim.venue = 0;
    while (claim.venue < to->venues.count && strcmp(to->venues.items[claim.venue].name, before->name) != 0)
        claim.venue++;
    if (claim.venue == to->venues.count)
        return false;

    const Venue *after = &to->venues.items[claim.venue];
    SpotClaim *storage = &to->agents.claims[slot][index];
    if (claim.state == CLAIM_WAITING) {
        *storage = claim;
        return true;
    }
    claim.spot = find_spot(before, claim.spot, after);
    if (claim.spot == NO_SPOT || (claim.ticket == 0 && !after->is_owned) ||
        (claim.state == CLAIM_OFFSITE && !after->is_offsite))
        return false;
    if (spot_held(to, slot, claim.venue) == NO_SPOT && *count_at(to, claim.venue, claim.spot) >= after->capacity)
        return false;
    hold(to, slot, storage, claim);
    return true;
}

void claims_carry_over(Claims *to, const Claims *from, World *world, Tick *wake_ticks)
{
    bool has_venues = to->venues.count > 0;
    for (uint32_t slot = 0; slot < from->agents.table.rows; slot++) {
        if (has_venues)
            table_use_row(&to->agents.table, slot);
        bool has_lost = false;
        for (uint32_t i = 0; i < MAX_CLAIMS; i++)
            has_lost |= from->agents.claims[slot][i].state != CLAIM_NONE && !carry_claim(to, from, slot, i);
        if (has_lost) {
            update_presence(to, world, slot);
            wake_ticks[slot] = world_tick(world);
        }
    }
    for (uint32_t row = 0; has_venues && row < from->queue.table.rows; row++)
        claim_queue_add(&to->queue, from->queue.agent[row], from->queue.ticket[row]);
}

/* Which entities the game is told of. The stream is reliable, so what was sent is known to be held. */
#include "server/link/internal.h"

/* So that one who sways across an edge does not come and go. */
#define LEAVING_MARGIN_M 2.0f

/* One that walks straight has no new motion key, so each is looked at this often whether or not it has changed. */
enum { PASSES_PER_LOOK = 4 };

bool link_subscribe(LinkPeer *peer, const Npcd__Link__Subscribe *subscribe)
{
    GameView *game = &peer->link->game;
    if (subscribe->n_regions > MAX_REGIONS)
        return link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__BAD_MESSAGE,
                                "a subscription has at most %d regions; use fewer and larger ones", MAX_REGIONS);
    for (size_t i = 0; i < subscribe->n_regions; i++) {
        const Npcd__Link__Region *region = subscribe->regions[i];
        if (!(region->min_x <= region->max_x && region->min_z <= region->max_z))
            return link_say_goodbye(peer, NPCD__LINK__GOODBYE__REASON__BAD_MESSAGE,
                                    "region %zu has a min above its max", i);
        game->regions[i] = *region;
    }

    game->region_count = (uint32_t)subscribe->n_regions;
    game->is_everywhere = subscribe->everywhere;
    game->interval = max_u32(subscribe->interval, 1);
    game->is_synced = false;
    for (uint32_t slot = 0; slot < game->slot_capacity; slot++)
        game->slots[slot].is_placed = false;
    return true;
}

bool link_is_in_regions(const GameView *game, Vec3 point, float margin_m)
{
    for (const Npcd__Link__Region *region = game->regions; region < game->regions + game->region_count; region++) {
        if (point.x >= region->min_x - margin_m && point.x <= region->max_x + margin_m &&
            point.z >= region->min_z - margin_m && point.z <= region->max_z + margin_m)
            return true;
    }
    return game->is_everywhere;
}

static void tell_gone(LinkServer *link, uint32_t slot)
{
    ToldSlot *told = &link->game.slots[slot];
    Npcd__Link__Id id = NPCD__LINK__ID__INIT;
    id.game = told->game_id;
    id.npcd = entity_public_id((EntityId){slot, told->generation});
    frame_add_to_update(&link->frame, offsetof(Npcd__Link__Update, gone), &id.base);
    told->generation = 0;
}

static void look_at(LinkServer *link, uint32_t slot)
{
    const Published *published = &link->sim->published;
    ToldSlot *told = &link->game.slots[slot];
    EntityId id = {slot, published->entities[slot].generation};
    bool is_held = told->generation != 0 && told->generation == id.generation;
    bool is_wanted = published->kind[slot] != ENTITY_NONE &&
                     link_is_in_regions(&link->game, published->position[slot], is_held ? LEAVING_MARGIN_M : 0.0f);
    if (told->generation != 0 && !(is_held && is_wanted))
        tell_gone(link, slot);

    if (is_wanted && is_held) {
        link_tell_entity(link, slot, published_changes_after(published, slot, told->untold_since - 1));
    } else if (is_wanted) {
        link_tell_entity(link, slot, UINT32_MAX);
        told->generation = id.generation;
        told->game_id = alias_of(&link->sim->game_link->aliases.entities, id);
    }
    told->untold_since = published->tick + 1;
    told->is_placed = true;
}

/* If there is too much for one Update, the next begins where this one stopped, so nobody is starved. */
void link_tell_entities(LinkServer *link)
{
    const Published *published = &link->sim->published;
    GameView *game = &link->game;
    size_t full_bytes = frame_size(&link->frame) + PART_BYTES;
    uint32_t count = published->slot_count;
    uint32_t first = game->next_slot;
    bool looks_at_all = link->is_lock_step || game->interval >= PASSES_PER_LOOK;
    game->passes++;
    game->entities_due = published->tick + game->interval;
    game->is_synced = false;

    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = first + i < count ? first + i : first + i - count;
        const ToldSlot *told = &game->slots[slot];
        bool may_have_crossed =
            game->region_count > 0 && (looks_at_all || (slot + game->passes) % PASSES_PER_LOOK == 0);
        if (told->is_placed && published->changed[slot] < told->untold_since && !may_have_crossed)
            continue;
        if (frame_size(&link->frame) >= full_bytes) {
            game->next_slot = slot;
            return;
        }
        look_at(link, slot);
    }
    game->is_synced = true;
}

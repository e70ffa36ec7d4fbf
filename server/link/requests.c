/* Tells the game of remote actions, by comparing those that are open with those that it knows of. */
#include "server/link/internal.h"

static void tell_request(LinkServer *link, uint32_t slot)
{
    const Sim *sim = link->sim;
    const World *world = sim->world;
    const Actions *actions = &world->combat.actions;
    const RemoteRequests *requests = &world->combat.remote.requests;
    Npcd__Link__Id who, target;
    Npcd__Link__Vec3 point;
    Npcd__Link__Request request = NPCD__LINK__REQUEST__INIT;
    request.id = requests->pending[slot];
    request.who = link_describe_id(&who, sim, entities_id(&world->entities, slot));
    request.action = (char *)world->def.combat.action_names[actions->name[slot]];
    request.target = link_describe_id(&target, sim, actions->target[slot]);
    request.deadline = actions->due[slot];
    if (actions_kind(actions, slot) == DEED_PLAY) {
        request.point = link_describe_point(&point, actions->point[slot]);
        request.amount = requests->amount[slot];
    } else if (actions->item[slot] != 0) {
        const Item *weapon = world_item(world, actions->item[slot]);
        request.item = (char *)weapon->name;
        request.amount = weapon->weapon.damage;
    }
    frame_add_to_update(&link->frame, offsetof(Npcd__Link__Update, requests), &request.base);
    link->stats.requests++;
}

static void tell_cancel(LinkServer *link, uint64_t request)
{
    bool has_timed_out = link->sim->world->combat.remote.requests.timed_out[remote_slot_of(request)] == request;
    Npcd__Link__Cancel cancel = NPCD__LINK__CANCEL__INIT;
    cancel.request = request;
    cancel.reason = has_timed_out ? NPCD__LINK__CANCEL__REASON__TIMED_OUT : NPCD__LINK__CANCEL__REASON__INTERRUPTED;
    frame_add_to_update(&link->frame, offsetof(Npcd__Link__Update, cancels), &cancel.base);
    link->stats.timeouts += has_timed_out;
    link->stats.cancels += !has_timed_out;
}

void link_tell_requests(LinkServer *link)
{
    const RemoteRequests *requests = &link->sim->world->combat.remote.requests;
    for (uint32_t slot = 0; slot < requests->table.rows; slot++) {
        uint64_t *told = &link->game.slots[slot].request;
        if (*told == requests->pending[slot])
            continue;
        if (*told != 0)
            tell_cancel(link, *told);
        *told = requests->pending[slot];
        if (*told != 0)
            tell_request(link, slot);
    }
}

/* The game needs no word of the end of one that it has answered. If the answer is late, it is refused instead. */
void link_note_answers(LinkServer *link, const Npcd__Link__Orders *orders)
{
    GameView *game = &link->game;
    for (size_t i = 0; i < orders->n_orders; i++) {
        if (orders->orders[i]->body_case != NPCD__LINK__ORDER__BODY_ANSWER)
            continue;
        uint64_t request = orders->orders[i]->answer->request;
        uint32_t slot = remote_slot_of(request);
        if (slot < game->slot_capacity && game->slots[slot].request == request)
            game->slots[slot].request = 0;
    }
}

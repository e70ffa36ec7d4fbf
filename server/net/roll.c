/* The players and the spent tokens, over a restart. */
#include "server/net/internal.h"
#include "server/net/roll.pb-c.h"

#include <sodium.h>
#include <string.h>

typedef Npcd__Store__Roll__Player RollPlayer;

static void describe_players(const Net *net, Npcd__Store__Roll *roll, Arena *arena)
{
    roll->players = arena_alloc(arena, net->players_used, sizeof(void *));
    for (uint32_t number = 0; number < net->players_used; number++) {
        Player *player = &net->players[number];
        if (player->stage != PLAYER_SPAWNING && player->stage != PLAYER_PLAYING && player->stage != PLAYER_AWAY)
            continue;
        RollPlayer *saved = roll->players[roll->n_players++] = arena_alloc(arena, 1, sizeof *saved);
        npcd__store__roll__player__init(saved);
        saved->number = number;
        saved->id = player->id;
        saved->resume_digest = (ProtobufCBinaryData){sizeof player->resume_digest, player->resume_digest};
        saved->is_encrypted = player->is_encrypted;
    }
}

Bytes net_save_roll(const Net *net)
{
    Arena arena = {0};
    Npcd__Store__Roll roll = NPCD__STORE__ROLL__INIT;
    describe_players(net, &roll, &arena);

    ARRAY_OF(uint64_t) marks = {0};
    ARRAY_OF(int64_t) expiries = {0};
    Token token;
    for (uint32_t cursor = 0; spent_tokens_next(net->spent, net->date, &cursor, &token);) {
        ARRAY_PUSH(&marks, token.mark);
        ARRAY_PUSH(&expiries, token.expires);
    }
    roll.n_token_marks = roll.n_token_expiries = marks.count;
    roll.token_marks = marks.items;
    roll.token_expiries = expiries.items;

    uint8_t *data = memory_alloc(npcd__store__roll__get_packed_size(&roll), 1);
    Bytes bytes = {data, npcd__store__roll__pack(&roll, data)};
    free(marks.items);
    free(expiries.items);
    arena_release(&arena);
    return bytes;
}

static bool await_player(Net *net, const RollPlayer *saved, float grace_s)
{
    if (saved->number >= net->players_used || net->players[saved->number].stage != PLAYER_LEAVING ||
        saved->resume_digest.len != RESUME_DIGEST_BYTES || strlen(saved->id) > MAX_PLAYER_ID_BYTES)
        return false;

    const Published *published = net->published;
    const NpcdEntity *avatar = &published->entities[published->players[saved->number].avatar.slot];
    Player *player = &net->players[saved->number];
    memcpy(player->id, saved->id, strlen(saved->id) + 1);
    memcpy(player->resume_digest, saved->resume_digest.data, RESUME_DIGEST_BYTES);
    player->is_encrypted = saved->is_encrypted;
    pace_init(&player->link.pace, net->content->settings.tick_rate, net->content->settings.max_kbit);
    net_await(net, saved->number, grace_s);

    /* It may have been saved in mid-stride. */
    player->wanted =
        (Input){INPUT_STEER, saved->number, .yaw = npcd_yaw_from_facing(avatar->facing), .gait = avatar->gait};
    return true;
}

uint32_t net_load_roll(Net *net, Bytes saved, float grace_s)
{
    assert(net->players_used == 0);
    net->return_grace_s = grace_s;
    for (uint32_t number = 0; number < net->content->settings.max_players; number++) {
        if (entity_id_is_nobody(net->published->players[number].avatar))
            continue;
        net_make_room_for(net, number);
        net->players[number].stage = PLAYER_LEAVING;
    }

    Npcd__Store__Roll *roll = npcd__store__roll__unpack(NULL, saved.size, saved.data);
    if (!roll)
        return 0;
    uint32_t awaited = 0;
    for (size_t i = 0; i < roll->n_players; i++)
        awaited += await_player(net, roll->players[i], grace_s);
    for (size_t i = 0; i < roll->n_token_marks && i < roll->n_token_expiries; i++)
        spent_tokens_add(net->spent, &(Token){.mark = roll->token_marks[i], .expires = roll->token_expiries[i]},
                         net->date);
    npcd__store__roll__free_unpacked(roll, NULL);
    return awaited;
}

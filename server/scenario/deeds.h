/* The verbs of a player's script that are deeds. Their rows are in player.c. Private to server/scenario/. */
#pragma once

#include "server/scenario/act_call.h"

typedef struct {
    Refusal refused;
    uint32_t times;
} DeedOptions;

ActStatus deed_attack(const ActCall *call);
ActStatus deed_aim(const ActCall *call);
ActStatus deed_takedown(const ActCall *call);
ActStatus deed_throw(const ActCall *call);
ActStatus deed_dodge(const ActCall *call);
ActStatus deed_reload(const ActCall *call);
ActStatus deed_pick_up(const ActCall *call);
ActStatus deed_drop(const ActCall *call);
ActStatus deed_use(const ActCall *call);

#include "world/combat/actions.h"

const char *const DEED_NAMES[] = {
    [DEED_NONE] = "none",         [DEED_ATTACK] = "attack",
    [DEED_TAKEDOWN] = "takedown", [DEED_AIM] = "aim",
    [DEED_RELOAD] = "reload",     [DEED_DODGE] = "dodge",
    [DEED_THROW] = "throw",       [DEED_PICK_UP] = "pick_up",
    [DEED_DROP] = "drop",         [DEED_USE_ITEM] = "use_item",
    [DEED_USE] = "use",           [DEED_USE_DOOR] = "use_door",
    [DEED_STUNNED] = "stunned",   [DEED_DEAD] = "dead",
    [DEED_PLAY] = "play",         NULL,
};

const char *const REFUSAL_NAMES[] = {
    [REFUSED_NOT] = "none",
    [REFUSED_MALFORMED] = "malformed",
    [REFUSED_DEAD] = "dead",
    [REFUSED_BUSY] = "busy",
    [REFUSED_TOO_SOON] = "too_soon",
    [REFUSED_UNABLE] = "unable",
    [REFUSED_NO_AMMO] = "no_ammo",
    [REFUSED_NO_TARGET] = "no_target",
    [REFUSED_TOO_FAR] = "too_far",
    [REFUSED_NOT_FACING] = "not_facing",
    [REFUSED_NO_SIGHT] = "no_sight",
    [REFUSED_ON_GUARD] = "on_guard",
    NULL,
};

const char *const ACTION_OUTCOME_NAMES[] = {
    [ACTION_PENDING] = "pending",
    [ACTION_DONE] = "done",
    [ACTION_HIT] = "hit",
    [ACTION_MISSED] = "missed",
    [ACTION_FAILED] = "failed",
    [ACTION_INTERRUPTED] = "interrupted",
    NULL,
};

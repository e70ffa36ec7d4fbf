/* How a world is run. Each comes from its default, then `settings:` in the world file, then NPCD_*, then a flag. */
#pragma once

#include "world/core/field.h"
#include "world/world.h"

typedef struct {
    const char *listen;
    const char *admin;
    bool allow_anonymous, allow_unencrypted;
    const char *audience;
    const char *game_version, *redirect; /* each may be NULL */
    float handshake_time_s;
    uint32_t max_per_address;
    uint32_t max_message_rate;
    float reconnect_grace_s;
    uint32_t send_rate;
    float max_kbit;
    uint32_t threads;
    uint32_t tick_rate;
    uint64_t seed;
    uint32_t max_players;
    uint32_t max_spawned, max_mirrored;
    float view_distance_m, view_cone_degrees;
    bool sheds_load;
    uint32_t path_budget;
    float path_weight;
    uint32_t max_obstacles;
    uint32_t tile_budget;
    Kernel kernel;
    float ambient_light;
    uint32_t sense_budget;
    uint32_t influence_budget;
    float influence_rate_hz;
    uint32_t squad_budget;
    uint32_t plan_budget;
    uint32_t query_budget;
    uint32_t script_instructions, script_bytes, script_budget;
    uint32_t max_dropped_items;
    bool has_friendly_fire;
    float day_length_s;
    float start_hour;
    const char *match_outcome; /* may be NULL */
    float match_time_s;
} Settings;

extern const Fields SETTINGS_FIELDS;

/* As users write them, ending with NULL. */
extern const char *const KERNEL_NAMES[];

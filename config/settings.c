#include "config/settings.h"

static const char *const KERNEL_NAMES[] = {
    [KERNEL_AUTO] = "auto", [KERNEL_PORTABLE] = "portable", [KERNEL_AVX2] = "avx2", NULL};

static const Field FIELDS[] = {
    {"listen", FIELD_TEXT, offsetof(Settings, listen), "127.0.0.1:7777", 0, 0, "the UDP address for players",
     .placeholder = "HOST:PORT"},
    {"admin", FIELD_TEXT, offsetof(Settings, admin), "127.0.0.1:7780", 0, 0, "the HTTP address for probes and status",
     .placeholder = "HOST:PORT"},
    {"allow_anonymous", FIELD_BOOL, offsetof(Settings, allow_anonymous), "false", 0, 0,
     "let anyone join on an address that is not loopback"},
    {"threads", FIELD_COUNT, offsetof(Settings, threads), "0", 0, MAX_WORKERS, "0 is one for each core"},
    {"tick_rate", FIELD_COUNT, offsetof(Settings, tick_rate), "30", 10, 240, "ticks a second", .placeholder = "HZ"},
    {"seed", FIELD_U64, offsetof(Settings, seed), "1", 0, 0, "decides everything random"},
    {"day_length", FIELD_DURATION, offsetof(Settings, day_length_s), "24min", 1, 604800,
     "how long the clock takes over 24 hours"},
    {"start_hour", FIELD_REAL, offsetof(Settings, start_hour), "8", 0, 24, "the time of day at the first tick"},
    {"max_players", FIELD_COUNT, offsetof(Settings, max_players), "1024", 1, 4000, "more are told that it is full"},
    {"view_distance", FIELD_REAL, offsetof(Settings, view_distance_m), "50", 1, 1000, "how far players see, in metres"},
    {"path_budget", FIELD_COUNT, offsetof(Settings, path_budget), "100000", 100, 1e8, "path search steps in each tick",
     .is_live = true},
    {"path_weight", FIELD_REAL, offsetof(Settings, path_weight), "1.02", 1, 4,
     "above 1, searches are quicker and routes may be longer", .is_live = true},
    {"sense_budget", FIELD_COUNT, offsetof(Settings, sense_budget), "20000", 16, 1e8,
     "rays for sight in each tick, and as many for hearing", .is_live = true},
    {"plan_budget", FIELD_COUNT, offsetof(Settings, plan_budget), "2000", 1, 1e8, "GOAP search nodes in each tick",
     .is_live = true},
    {"ambient_light", FIELD_REAL, offsetof(Settings, ambient_light), "1", 0, 1, "how bright it is where no light falls",
     .is_live = true},
    {"max_obstacles", FIELD_COUNT, offsetof(Settings, max_obstacles), "256", 0, 4096, "dropped obstacles at one time"},
    {"max_dropped_items", FIELD_COUNT, offsetof(Settings, max_dropped_items), "256", 1, 4096,
     "on the ground at one time; one more takes the place of the oldest"},
    {"friendly_fire", FIELD_BOOL, offsetof(Settings, has_friendly_fire), "false", 0, 0,
     "whether allies can hurt each other", .is_live = true},
    {"tile_budget", FIELD_COUNT, offsetof(Settings, tile_budget), "2", 1, 1000,
     "navmesh tiles baked again in each tick", .is_live = true},
    {"kernel", FIELD_CHOICE, offsetof(Settings, kernel), "auto", 0, 0, "the avoidance code; all give the same results",
     KERNEL_NAMES, .is_live = true},
};
const Fields SETTINGS_FIELDS = FIELDS_OF(FIELDS);

/* A world file and all that it names, checked and ready to run. It does not change once bound to its level. */
#pragma once

#include "ai/ai.h"
#include "config/bind.h"
#include "config/level/level.h"
#include "config/names.h"
#include "config/settings.h"
#include "world/nav/patch.h"

#define DEMO_WORLD BUILTIN "demo/world.yaml"
#define CROWD_WORLD BUILTIN "demo/crowd.yaml"

enum { PLAYER_ARCHETYPE = 0, MAX_NPCS = 1000000 };

#define RESPAWNS_FOR_EVER UINT32_MAX

typedef struct {
    Location at;
    const char *name; /* may be NULL */
    const char *archetype_name;
    uint16_t archetype;
    uint32_t count;
    bool has_centre;        /* if not, anywhere on the level's largest island */
    const char *place_name; /* if not NULL, content_bind takes the centre and the yaw from this place */
    Vec3 centre;
    bool has_radius; /* if not, a spawn point gives it */
    float radius_m;
    NavPatch floor; /* if the place is a volume, what they are spread over */
    bool has_yaw;   /* if not, each faces a random way */
    float yaw;

    const char *squad_name;      /* NULL if it is a squad of its own */
    uint32_t squad_size;         /* 0 if all its NPCs are in one */
    uint32_t squad, squad_count; /* the first of those that go by its name, or are its own, and how many there are */
    float respawn_s;
    uint32_t max_respawns; /* of each NPC; 0 if they do not come back */
} SpawnDef;

/* The squad of the NPC that is `index` among a spawn's own. */
static inline uint32_t spawn_squad(const SpawnDef *spawn, uint32_t index)
{
    return spawn->squad + (spawn->squad_size > 0 ? index / spawn->squad_size : 0);
}

/* A name for a value, which expressions may use. */
typedef struct {
    const char *name;
    Value value;
    bool is_time; /* it was written as a time, and so is in seconds */
} Constant;

typedef struct {
    const char *name;
    Location at;
    const struct YamlNode *node; /* NULL if its file could not be read */
    const struct BrainKind *kind;
    bool is_built;
} NamedBrain;

/* A use of a name by a script, which may deserve a warning. */
typedef struct {
    uint32_t kind; /* a NameUseKind; see lua/bytecode.h */
    const char *name;
    Location at;
    const char *mistake; /* in place of a name, if it is known to be one: what, and how to mend it */
} ScriptMention;

typedef struct {
    Arena arena;
    Settings settings;
    LevelDef level;
    bool is_level_sound; /* nothing was wrong with the sections that define it and its places */
    bool is_linted;      /* content_bind also warns of places that do not fit the level */

    Names archetypes;
    ARRAY_OF(Body) bodies;     /* by archetype */
    ARRAY_OF(BrainDef) brains; /* by archetype */
    Factions factions;
    Names states, events;
    Names actions;                 /* those of DeedKind below DEED_PLAY, then the cues */
    Names lines;                   /* that are said */
    Names items;                   /* weapons among them */
    ARRAY_OF(const char *) squads; /* the first, "", is that of players */
    bool drops_obstacles;          /* some tree does, so the world needs room for them */
    bool has_goap;                 /* some brain does, so the world needs a desk to plan at */
    Names used_queries;            /* those that some brain runs */
    AiDef ai;                      /* points into the lists above, once content_load has finished with them */

    ARRAY_OF(Item) item_rules; /* by item */
    CombatRules combat;        /* points into those and the lists of names, as `ai` does */
    EventSet prop_events;      /* those that items, usables, triggers and scripts raise */

    ARRAY_OF(ScriptMention) script_mentions;
    bool has_broken_scripts; /* so a name that is not known may be one that they were to define */

    ARRAY_OF(Constant) constants;
    ARRAY_OF(const Program *) programs; /* each once, however many archetypes have it */
    ARRAY_OF(struct TreeFile *) tree_files;
    ARRAY_OF(NamedBrain) named_brains;
    const struct YamlNode *root;    /* as it was written, for telling what a reload changes */
    const struct YamlNode *silence; /* the warnings not to give; may be NULL */

    /* What waits for content_bind. */
    const struct YamlNode *archetype_section; /* with `extends` resolved */
    Bindings bindings;

    ARRAY_OF(SpawnDef) npc_spawns;
    ARRAY_OF(SpawnDef) player_spawns;
    uint32_t reserved_player_spawns; /* the last so many are only for a player who asks for one by its number */
    uint32_t npc_count;
} Content;

/* A value for a setting or a level option, which the caller has checked. It wins over the file's. */
typedef struct {
    const Field *field;
    const char *text;
} Override;

typedef struct {
    const char *world_path;
    const char *level_path;    /* if not NULL, in place of the file's level */
    const uint32_t *npc_count; /* if not NULL, in place of the count of the first spawn */
    const Override *overrides; /* later ones win */
    uint32_t override_count;

    /* If not NULL, the world in place of the file's text. Each path in it is relative to the file of its own node. */
    const struct YamlNode *root;

    /* Gives content even after errors. It must not be run, but if its level is sound it may be bound, to find more. */
    bool keeps_broken;

    /* Also warns of brains that would freeze or misbehave, and once it is bound, of places; see config/lint/lint.h. */
    bool is_linted;
} ContentRequest;

/* NULL after any error. The bundle and the request's text must outlive the result. The level is not read. */
Content *content_load(const ContentRequest *request, Bundle *bundle, Diagnostics *diagnostics);

/* With no level and no archetypes, to hold trees that are read on their own. */
Content *content_create(void);
void content_destroy(Content *content);

/*
 * Resolves the names of places, sizes and area types that the content uses. It must come before sim_create. Given a
 * level that has been read but not prepared, it only checks the names.
 */
bool content_bind(Content *content, const Level *level, Diagnostics *diagnostics);

/* The keys at the top of a world file. NULL past the last. */
const char *world_section_name(uint32_t index);

/* The keys of each part of a world, for help, docs and schemas. */
extern const Fields ARCHETYPE_FIELDS;
extern const char *const ARCHETYPE_OTHER_KEYS[]; /* those that hold lists or mappings; ends with NULL */
extern const Field AREA_COST_FIELD;
extern const Fields FACTION_FIELDS;
extern const Fields WEAPON_FIELDS, ITEM_FIELDS, PICKUP_FIELDS, USABLE_FIELDS, TRIGGER_EVENT_FIELDS;
extern const Field CARRIED_COUNT_FIELD;
extern const Fields SIGHT_FIELDS, HEARING_FIELDS, AWARENESS_FIELDS;
extern const Fields METER_FIELDS, METER_LEVEL_FIELDS, SENSED_KEY_FIELDS;
extern const Fields DETAIL_FIELDS;
extern const Fields KEY_FIELDS;
extern const Fields LAYER_FIELDS;
extern const Field LAYER_WEIGHT_FIELD;
extern const Fields OPTION_FIELDS, CONSIDERATION_FIELDS, CURVE_FIELDS;
extern const Fields QUERY_FIELDS, QUERY_TEST_KINDS, QUERY_TEST_OPTIONS;
extern const Fields GOAP_FIELDS, GOAL_FIELDS, HTN_FIELDS, METHOD_FIELDS, PLAN_ACTION_FIELDS;
extern const Fields STATE_FIELDS;
extern const Fields TRANSITION_FIELDS;
extern const Fields SCHEDULE_FIELDS, BLOCK_FIELDS, ONE_SHOT_FIELDS, EMERGENCY_FIELDS, VENUE_FIELDS;
extern const Fields SPAWN_FIELDS;
extern const Fields STEERING_FIELDS;
extern const Fields BEHAVIOUR_KINDS;
extern const Fields BEHAVIOUR_OPTIONS;

/* Those of a utility, most of which are the ports of a UtilityFallback. They are put together in `storage`. */
Fields utility_fields(Field storage[MAX_PORTS]);

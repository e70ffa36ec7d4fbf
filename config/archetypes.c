/* The `archetypes:` section: what each kind of character is like. */
#include "config/combat/combat.h"
#include "config/extends.h"
#include "config/sections.h"
#include "config/suggest.h"

#include <string.h>
#include <strings.h>

typedef struct {
    Body body;
    BrainDef brain;
    const char *parent_name; /* never set, as extends_resolve has dealt with the key */
    const char *brain_file;
    const char *size_name;   /* looked up by archetypes_bind */
    const char *weapon_name; /* looked up by equipment_read */
} Archetype;

static const Field FIELDS[] = {
    {"extends", FIELD_TEXT, offsetof(Archetype, parent_name), NULL, 0, 0,
     "another archetype, whose keys it starts from"},
    {"brain", FIELD_TEXT, offsetof(Archetype, brain_file), NULL, 0, 0,
     "a brain's name or a tree's file; with none it steers, or stands still"},
    {"size", FIELD_TEXT, offsetof(Archetype, size_name), "default", 0, 0,
     "which of the level's sizes it is, and so which navmesh it walks on"},
    {"radius", FIELD_REAL, offsetof(Archetype, body.radius_m), NULL, 0.05, 10,
     "of its body, in metres; that of its size if left out"},
    {"speed.walk", FIELD_REAL, offsetof(Archetype, body.speed_m_s[GAIT_WALK]), "1.5", 0.01, 50, "in metres a second"},
    {"speed.run", FIELD_REAL, offsetof(Archetype, body.speed_m_s[GAIT_RUN]), "4.5", 0.01, 50, "in metres a second"},
    {"speed.crouch", FIELD_REAL, offsetof(Archetype, body.speed_m_s[GAIT_CROUCH]), "1", 0.01, 50, "in metres a second"},
    {"footsteps.walk", FIELD_REAL, offsetof(Archetype, body.footstep_radius_m[GAIT_WALK]), "3", 0, 1000,
     "how far its enemies hear it walk, in metres"},
    {"footsteps.run", FIELD_REAL, offsetof(Archetype, body.footstep_radius_m[GAIT_RUN]), "12", 0, 1000,
     "how far they hear it run"},
    {"footsteps.crouch", FIELD_REAL, offsetof(Archetype, body.footstep_radius_m[GAIT_CROUCH]), "0", 0, 1000,
     "how far they hear it creep"},
    {"eye_height", FIELD_REAL, offsetof(Archetype, body.eye_height_m), "1.6", 0.05, 100,
     "where it sees from and is seen, in metres; 55% of that when it crouches"},
    {"acceleration", FIELD_REAL, offsetof(Archetype, body.acceleration_m_s2), "8", 0.1, 1000,
     "the most that its velocity changes in a second, in metres a second"},
    {"turn_rate", FIELD_REAL, offsetof(Archetype, body.turn_rate_degrees_s), "360", 1, 100000,
     "how fast its facing turns, in degrees a second"},
    {"think_rate", FIELD_REAL, offsetof(Archetype, brain.think_rate_hz), "10", 0.01, 240,
     "how often a brain that must keep checking does so, each second"},
    {"faction", FIELD_TEXT, offsetof(Archetype, body.faction), NULL, 0, 0,
     "its side, and the key to locked doors that name it; players' is `player` unless given"},
    {"opens_doors", FIELD_BOOL, offsetof(Archetype, body.opens_doors), "true", 0, 0,
     "whether it opens the closed doors on its way"},
    {"stationary", FIELD_BOOL, offsetof(Archetype, body.is_stationary), "false", 0, 0,
     "it turns but never moves, and needs no navmesh under it"},
    {"health", FIELD_REAL, offsetof(Archetype, body.fighter.max_health), NULL, 0, MOST_HEALTH,
     "at the start, and at most; with none it cannot be hurt"},
    {"regeneration.rate", FIELD_REAL, offsetof(Archetype, body.fighter.regeneration_per_s), "0", 0, MOST_HEALTH,
     "the health that comes back each second"},
    {"regeneration.delay", FIELD_DURATION, offsetof(Archetype, body.fighter.regeneration_delay_s), "3s", 0,
     LONGEST_COMBAT_S, "from the last hit until it does"},
    {"body_lasts", FIELD_DURATION, offsetof(Archetype, body.fighter.body_lasts_s), "10s", 0, LONGEST_COMBAT_S,
     "how long it lies dead; then a player gets a new avatar, and an NPC's `respawn` starts to count"},
    {"weapon", FIELD_TEXT, offsetof(Archetype, weapon_name), NULL, 0, 0, "the one in its hand at the start"},
    {"accuracy", FIELD_REAL, offsetof(Archetype, body.fighter.accuracy), "1", 0, 1, "multiplies its weapon's"},
    {"first_shots_miss", FIELD_COUNT, offsetof(Archetype, body.fighter.first_shots_miss), "0", 0, 100,
     "how many of its shots at each new target are sure to miss"},
    {"reach", FIELD_REAL, offsetof(Archetype, body.fighter.reach_m), "1.5", 0.1, 100,
     "for items, usables and doors, in metres"},
    {"resists_takedown", FIELD_BOOL, offsetof(Archetype, body.fighter.resists_takedown), "false", 0, 0,
     "it cannot be killed silently"},
    {"takedown.range", FIELD_REAL, offsetof(Archetype, body.fighter.takedown_range_m), "1.8", 0, 100,
     "of a player's silent kill, in metres; 0 forbids it"},
    {"takedown.duration", FIELD_DURATION, offsetof(Archetype, body.fighter.takedown_s), "1s", 0, LONGEST_COMBAT_S,
     "how long that holds the player still"},
    {"dodge.distance", FIELD_REAL, offsetof(Archetype, body.fighter.dodge_m), "3", 0, 20, "in metres; 0 forbids it"},
    {"dodge.duration", FIELD_DURATION, offsetof(Archetype, body.fighter.dodge_s), "400ms", 0.1, 10,
     "for which it cannot be hit"},
    {"dodge.cooldown", FIELD_DURATION, offsetof(Archetype, body.fighter.dodge_cooldown_s), "2s", 0, LONGEST_COMBAT_S,
     "from the start of one to the start of the next"},
    {"throw.range", FIELD_REAL, offsetof(Archetype, body.fighter.throw_range_m), "20", 0, 200,
     "of a player's distraction, in metres; 0 forbids it"},
    {"throw.noise", FIELD_REAL, offsetof(Archetype, body.fighter.throw_noise_m), "10", 0, 1000,
     "how far its landing is heard, in metres"},
    {"throw.cooldown", FIELD_DURATION, offsetof(Archetype, body.fighter.throw_cooldown_s), "3s", 0, LONGEST_COMBAT_S,
     "from the start of one to the start of the next"},
};
const Fields ARCHETYPE_FIELDS = FIELDS_OF(FIELDS);
const char *const ARCHETYPE_OTHER_KEYS[] = {"costs",   "carries",      "drops",     "steering", "blackboard",
                                            "sight",   "hearing",      "awareness", "meters",   "intents",
                                            "persona", "observations", "detail",    NULL};

/* A cost below 1 would make the search's estimates too high, and its routes wrong. */
const Field AREA_COST_FIELD = {"a cost", FIELD_REAL, 0, NULL, 1, 1000, "of a metre, where one of plain ground costs 1"};

static Archetype default_archetype(void)
{
    Archetype archetype = {0};
    fields_set_initial(ARCHETYPE_FIELDS, &archetype);
    return archetype;
}

static void check_costs(const YamlNode *costs, Diagnostics *diagnostics)
{
    if (!costs || !yaml_expect(costs, NODE_MAPPING, "costs", diagnostics))
        return;
    for (const YamlNode *node = costs->children; node; node = node->next) {
        float cost;
        Problem problem;
        if (yaml_expect(node, NODE_SCALAR, AREA_COST_FIELD.name, diagnostics) &&
            !field_parse(&AREA_COST_FIELD, node->text, &cost, &problem))
            diagnostics_error(diagnostics, node->at, "the cost of %s %s", node->key, problem.text);
    }
}

static void check_stationary(const YamlNode *node, uint16_t number, Diagnostics *diagnostics)
{
    const YamlNode *steering = yaml_find(node, "steering");
    Location at = yaml_find(node, "stationary")->key_at;
    if (number == PLAYER_ARCHETYPE)
        diagnostics_error(diagnostics, at, "players cannot be stationary; remove this");
    else if (steering)
        diagnostics_error(diagnostics, at,
                          "what is stationary cannot use the steering on line %u; remove one of them, or if that is "
                          "inherited, add 'steering: ~'",
                          steering->key_at.line);
}

/* Keys that are valid alone, but surely not meant beside the defaults of others. */
static void check_body(const YamlNode *node, const Body *body, Diagnostics *diagnostics)
{
    const YamlNode *speed = yaml_find(node, "speed"), *regeneration = yaml_find(node, "regeneration");
    if (speed && !yaml_find(speed, "run") && body->speed_m_s[GAIT_WALK] > body->speed_m_s[GAIT_RUN])
        diagnostics_warning(diagnostics, speed->key_at,
                            "it would run at %g, which is slower than it walks; give `run` too",
                            (double)body->speed_m_s[GAIT_RUN]);
    if (regeneration && !yaml_find(node, "health"))
        diagnostics_warning(diagnostics, regeneration->key_at,
                            "with no `health` it cannot be hurt, and has none to regain; add some");
}

static void read_archetype(const Loader *loader, const YamlNode *node)
{
    Content *content = loader->content;
    Diagnostics *diagnostics = loader->diagnostics;
    uint16_t number = names_add(&content->archetypes, node->key, "archetype", node->key_at, diagnostics);
    if (number == NAME_UNKNOWN)
        return;

    Archetype archetype = default_archetype();
    yaml_read_fields(node, "an archetype", ARCHETYPE_FIELDS, ARCHETYPE_OTHER_KEYS, &archetype, diagnostics);
    check_costs(yaml_find(node, "costs"), diagnostics);
    check_body(node, &archetype.body, diagnostics);
    equipment_read(loader, node, &archetype.body.fighter);
    if (archetype.body.is_stationary)
        check_stationary(node, number, diagnostics);

    if (number == PLAYER_ARCHETYPE) {
        const YamlNode *brain = yaml_find(node, archetype.brain_file ? "brain" : "steering");
        if (brain)
            diagnostics_error(diagnostics, brain->key_at,
                              "players bring their own brains; remove this, or if it is inherited, give them '%s: ~'",
                              brain->key);
        if (yaml_find(node, "blackboard"))
            content->brains.items[PLAYER_ARCHETYPE].initial_keys =
                first_values_read(loader, yaml_find(node, "blackboard"));
        content->bodies.items[PLAYER_ARCHETYPE] = archetype.body;
        return;
    }
    detail_read(loader, node, &archetype.body.detail);
    brain_read(loader, node, &archetype.brain);
    ARRAY_PUSH(&content->bodies, archetype.body);
    ARRAY_PUSH(&content->brains, archetype.brain);
}

void archetypes_read(const Loader *loader, const YamlNode *section)
{
    Content *content = loader->content;
    Archetype player = default_archetype();
    ARRAY_PUSH(&content->archetypes, "player");
    ARRAY_PUSH(&content->bodies, player.body);
    ARRAY_PUSH(&content->brains, player.brain);
    if (!section || !yaml_expect(section, NODE_MAPPING, "archetypes", loader->diagnostics))
        return;

    section = extends_resolve(section, "archetype", "player", &content->arena, loader->diagnostics);
    content->archetype_section = section;
    for (const YamlNode *node = section->children; node; node = node->next)
        first_values_note_times(loader, yaml_find(node, "blackboard"));
    for (const YamlNode *node = section->children; node; node = node->next)
        read_archetype(loader, node);
}

static uint32_t find_size(const Level *level, const YamlNode *name, Diagnostics *diagnostics)
{
    Suggestion suggestion = {.unknown = name->text};
    for (uint32_t i = 0; i < level->size_count; i++) {
        if (strcmp(level->sizes[i].name, name->text) == 0)
            return i;
        suggestion_offer(&suggestion, level->sizes[i].name);
    }
    diagnostics_error(diagnostics, name->at, "the level has no size '%s'; %s", name->text,
                      suggestion_advice(&suggestion));
    return 0;
}

static void bind_size(Body *body, const YamlNode *node, const Level *level, Diagnostics *diagnostics)
{
    const YamlNode *name = yaml_find(node, "size");
    const YamlNode *radius = yaml_find(node, "radius");
    body->size = name && name->kind == NODE_SCALAR ? find_size(level, name, diagnostics) : 0;
    const LevelSize *size = &level->sizes[body->size];
    if (!radius)
        body->radius_m = size->agent.radius_m;
    else if (body->radius_m > size->agent.radius_m && !body->is_stationary)
        diagnostics_warning(diagnostics, radius->at,
                            "this is wider than the size '%s', whose radius is %g, so it will overlap walls; give it a "
                            "larger size, or raise %s",
                            size->name, (double)size->agent.radius_m,
                            body->size == 0 ? "the level's agent_radius" : "that radius");
}

static void bind_cost(Body *body, const YamlNode *node, const Places *places, Diagnostics *diagnostics)
{
    uint16_t type = places_find_area_type(places, node->key);
    if (type == PLACE_NONE) {
        Suggestion suggestion = {.unknown = node->key};
        for (uint32_t i = 0; i < places->area_types.count; i++)
            suggestion_offer(&suggestion, places->area_types.items[i]);
        diagnostics_error(diagnostics, node->key_at, "no area has the type '%s'; %s", node->key,
                          suggestion_advice(&suggestion));
        return;
    }
    float cost;
    Problem problem;
    if (node->kind == NODE_SCALAR && field_parse(&AREA_COST_FIELD, node->text, &cost, &problem))
        body->extra_area_costs[type] = cost - 1.0f;
}

/* A cost names one type, and would leave out the areas that spell it otherwise. */
static void check_area_types(const Content *content, const Places *places, Diagnostics *diagnostics)
{
    const YamlNode *areas = yaml_find(content->root, "areas");
    const char *const *types = places->area_types.items;
    for (uint32_t i = 0; i < places->area_types.count; i++) {
        for (uint32_t earlier = 0; earlier < i; earlier++) {
            if (strcasecmp(types[i], types[earlier]) == 0)
                diagnostics_warning(diagnostics, areas ? areas->at : (Location){content->level.path},
                                    "the types of area '%s' and '%s' differ only in letter case; spell them alike",
                                    types[earlier], types[i]);
        }
    }
}

void archetypes_bind(Content *content, const Level *level, Diagnostics *diagnostics)
{
    check_area_types(content, &level->places, diagnostics);
    factions_bind(content, level, diagnostics);
    for (uint32_t i = 0; i < content->archetypes.count; i++) {
        /* There is no node for a `player` that was left out, and then every key is absent. */
        const YamlNode *node = yaml_find(content->archetype_section, content->archetypes.items[i]);
        Body *body = &content->bodies.items[i];
        bind_size(body, node, level, diagnostics);
        const YamlNode *costs = yaml_find(node, "costs");
        for (const YamlNode *cost = costs ? costs->children : NULL; cost && cost->key; cost = cost->next)
            bind_cost(body, cost, &level->places, diagnostics);
    }
}

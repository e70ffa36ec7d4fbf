#include "config/tactics/squads.h"

#include "ai/decide/timer.h"
#include "config/brain/probe.h"
#include "config/suggest.h"

#include <string.h>

#define DEFAULT_BARK "Contact!"

/* In each table, the keys that hold expressions, lists or mappings come last. They are read by hand. */
enum { PLAIN_SQUAD_KEYS = 2, PLAIN_SIGHTINGS_KEYS = 3, PLAIN_ROLE_KEYS = 3 };

static const Field SQUAD_KEYS[] = {
    {"rate", FIELD_REAL, offsetof(SquadDef, rate_hz), "5", 0.01, 240, "reviews a second"},
    {"switch_margin", FIELD_REAL, offsetof(SquadDef, switch_margin), "1.25", 1, 1e6,
     "another must have this many times the focus's threat to take their place"},
    {"leader", FIELD_TEXT, .help = "the member for whom this is highest leads; if left out, the most senior",
     .placeholder = "an expression"},
    {"sightings", FIELD_TEXT, .help = "how what one sees reaches the rest; may be just its `tell`",
     .placeholder = "a mapping"},
    {"roles", FIELD_TEXT, .help = "by name, the most pressing first; each may be just its `count`",
     .placeholder = "a mapping"},
};
const Fields SQUAD_FIELDS = FIELDS_OF(SQUAD_KEYS);

static const char *const TELLING_NAMES[] = {
    [TELL_BY_CALL] = "by_call", [TELL_AT_ONCE] = "at_once", [TELL_NEVER] = "never", NULL};

static const Field SIGHTINGS_KEYS[] = {
    {"tell", FIELD_CHOICE, offsetof(SightingsDef, tell), "by_call", 0, 0,
     "those in range, aloud; or all at every review, silently; or nobody", TELLING_NAMES},
    {"range", FIELD_REAL, offsetof(SightingsDef, range_m), "15", 0.1, 1000, "of a call, in metres"},
    {"every", FIELD_DURATION, offsetof(SightingsDef, every_s), "2s", 0, LONGEST_WAIT_S,
     "how often one who has its target in sight calls"},
    {"bark", FIELD_TEXT, .initial = DEFAULT_BARK,
     .help = "said when a call reaches someone who had no target; of a list, one at random; `[]` for none",
     .placeholder = "lines"},
    {"when", FIELD_TEXT, .help = "a member tells only while this is true of it", .placeholder = "an expression"},
};
const Fields SIGHTINGS_FIELDS = FIELDS_OF(SIGHTINGS_KEYS);

static const Field ROLE_KEYS[] = {
    {"count", FIELD_COUNT, offsetof(RoleDef, quota.count), NULL, 0, MAX_NPCS,
     "how many have it; with neither this nor `share`, all who are left"},
    {"share", FIELD_REAL, offsetof(RoleDef, quota.share), NULL, 0, 1,
     "or this part of the living squad, rounded down, if that is more"},
    {"max_count", FIELD_COUNT, offsetof(RoleDef, quota.max_count), NULL, 0, MAX_NPCS, "and no more than this"},
    {"when", FIELD_TEXT, .help = "a member can have it only while this is true of it", .placeholder = "an expression"},
    {"score", FIELD_TEXT, .help = "a vacancy goes to the member for whom this is highest",
     .placeholder = "an expression"},
};
const Fields ROLE_FIELDS = FIELDS_OF(ROLE_KEYS);

static const char *const POOL_SCOPE_NAMES[] = {
    [PER_TARGET] = "target", [PER_SQUAD] = "squad", [PER_WORLD] = "world", NULL};

static const Field TOKEN_KEYS[] = {
    {"count", FIELD_COUNT, offsetof(PoolDef, quota.count), "1", 0, MAX_NPCS, "how many tokens a pool has"},
    {"share", FIELD_REAL, offsetof(PoolDef, quota.share), NULL, 0, 1,
     "or this many for each of its group, rounded down, if that is more"},
    {"max_count", FIELD_COUNT, offsetof(PoolDef, quota.max_count), NULL, 0, MAX_NPCS, "and no more than this"},
    {"per", FIELD_CHOICE, offsetof(PoolDef, per), "target", 0, 0,
     "whether each target has a pool, each squad has one, or the world has one", POOL_SCOPE_NAMES},
    {"cooldown", FIELD_DURATION, offsetof(PoolDef, cooldown_s), "0s", 0, LONGEST_WAIT_S,
     "from when an NPC gives one back until it can have another"},
    {"on_screen_first", FIELD_BOOL, offsetof(PoolDef, is_on_screen_first), "false", 0, 0,
     "those whom a player has on screen go before any who have waited longer"},
};
const Fields TOKEN_FIELDS = FIELDS_OF(TOKEN_KEYS);

/* A single value stands for a mapping with just the first of the fields. */
static const YamlNode *as_mapping(const Loader *loader, const YamlNode *node, Fields fields)
{
    if (node->kind != NODE_SCALAR || !node->text[0])
        return node;
    Arena *arena = &loader->content->arena;
    YamlNode *mapping = arena_copy(arena, &(YamlNode){NODE_MAPPING, node->at}, 1, sizeof *mapping);
    yaml_append(mapping, fields.items[0].name, node, arena);
    return mapping;
}

/* Gives the first `plain_count` fields their defaults and reads them, and allows the rest. */
static void read_plain(const Loader *loader, const YamlNode *node, const char *what, Fields fields,
                       uint32_t plain_count, void *target)
{
    const char *others[MAX_PORTS] = {0};
    for (uint32_t i = plain_count; i < fields.count; i++)
        others[i - plain_count] = fields.items[i].name;
    fields.count = plain_count;
    fields_set_initial(fields, target);
    yaml_read_fields(node, what, fields, others, target, loader->diagnostics);
}

static const Script *read_query(const Loader *loader, const YamlNode *mapping, const char *key)
{
    const YamlNode *node = yaml_find(mapping, key);
    if (!node || !yaml_expect(node, NODE_SCALAR, key, loader->diagnostics))
        return NULL;
    return probe_compile(loader->content, ANY_ARCHETYPE, node->text, node->at, (NameList){0}, loader->diagnostics);
}

static void check_quota(const Loader *loader, const YamlNode *node, Quota quota)
{
    if (quota.count > quota.max_count)
        diagnostics_error(loader->diagnostics, yaml_find(node, "max_count")->at,
                          "this is less than the count, which is %u; raise it", quota.count);
}

static void read_barks(const Loader *loader, const YamlNode *node, Location at, SightingsDef *def)
{
    const YamlNode standard = {NODE_SCALAR, at, DEFAULT_BARK};
    const YamlNode *line = !node ? &standard : node->kind == NODE_LIST ? node->children : node;
    bool is_list = node && node->kind == NODE_LIST;
    uint16_t *barks = arena_alloc(&loader->content->arena, is_list ? yaml_count(node) : 1, sizeof *barks);
    def->barks = barks;
    for (; line; line = is_list ? line->next : NULL) {
        if (yaml_expect(line, NODE_SCALAR, "a bark", loader->diagnostics) && line->text[0])
            barks[def->bark_count++] =
                names_add_label(&loader->content->lines, line->text, "line", line->at, loader->diagnostics);
    }
}

static void read_sightings(const Loader *loader, const YamlNode *node, SquadDef *squad)
{
    SightingsDef *def = &squad->sightings;
    const YamlNode none = {NODE_MAPPING, squad->at};
    node = node ? as_mapping(loader, node, SIGHTINGS_FIELDS) : &none;
    read_plain(loader, node, "sightings", SIGHTINGS_FIELDS, PLAIN_SIGHTINGS_KEYS, def);
    def->when = read_query(loader, node, "when");
    read_barks(loader, yaml_find(node, "bark"), squad->at, def);
}

static void read_role(const Loader *loader, const YamlNode *entry, Names *names, RoleDef *role)
{
    const YamlNode *node = as_mapping(loader, entry, ROLE_FIELDS);
    *role = (RoleDef){names_add(names, entry->key, "role", entry->key_at, loader->diagnostics),
                      {.max_count = MAX_NPCS},
                      .at = entry->key_at};
    read_plain(loader, node, "a role", ROLE_FIELDS, PLAIN_ROLE_KEYS, role);
    check_quota(loader, node, role->quota);
    if (!yaml_find(node, "count") && !yaml_find(node, "share"))
        role->quota.share = 1.0f;
    role->when = read_query(loader, node, "when");
    role->score = read_query(loader, node, "score");
}

static bool takes_everyone(const RoleDef *role)
{
    return role->quota.share == 1.0f && role->quota.max_count == MAX_NPCS && !role->when;
}

static void read_roles(const Loader *loader, const YamlNode *section, Names *names, SquadDef *def)
{
    if (!section || !yaml_expect(section, NODE_MAPPING, "roles", loader->diagnostics))
        return;
    for (const YamlNode *node = section->children; node; node = node->next) {
        if (def->role_count == MAX_ROLES) {
            diagnostics_error(loader->diagnostics, node->key_at, "a squad may have %d roles; use fewer", MAX_ROLES);
            return;
        }
        RoleDef *role = &def->roles[def->role_count++];
        uint32_t errors_before = loader->diagnostics->error_count;
        read_role(loader, node, names, role);
        if (node->next && takes_everyone(role) && loader->diagnostics->error_count == errors_before)
            diagnostics_warning(
                loader->diagnostics, node->key_at,
                "'%s' takes all who are left, so nobody will have '%s'; give it a count, or put it last", node->key,
                node->next->key);
    }
}

/* Gives the definition to every squad of its name. One that has none is likely to be a slip if a spawn's has none. */
static void apply_to_spawns(const Loader *loader, const YamlNode *section, const SquadDef *def, const SquadDef **defs)
{
    const Content *content = loader->content;
    Suggestion suggestion = {.unknown = def->name};
    bool is_used = false;
    for (const SpawnDef *spawn = content->npc_spawns.items;
         spawn < content->npc_spawns.items + content->npc_spawns.count; spawn++) {
        if (texts_are_equal(spawn->squad_name, def->name)) {
            is_used = true;
            for (uint32_t i = 0; i < spawn->squad_count; i++)
                defs[spawn->squad + i] = def;
        } else if (spawn->squad_name && !yaml_find(section, spawn->squad_name)) {
            suggestion_offer(&suggestion, spawn->squad_name);
        }
    }
    if (!is_used && suggestion.best[0])
        diagnostics_warning(loader->diagnostics, def->at, "no spawn has the squad '%s'; %s", def->name,
                            suggestion_advice(&suggestion));
}

void squads_read(const Loader *loader, const YamlNode *section)
{
    Content *content = loader->content;
    SquadRules *rules = &content->ai.squad_rules;
    rules->budget = content->settings.squad_budget;
    if (!section || !yaml_expect(section, NODE_MAPPING, "squads", loader->diagnostics))
        return;

    const SquadDef **defs = arena_alloc(&content->arena, content->squads.count, sizeof(SquadDef *));
    Names roles = {0};
    for (const YamlNode *node = section->children; node; node = node->next) {
        SquadDef *def = arena_copy(&content->arena, &(SquadDef){node->key, node->key_at}, 1, sizeof *def);
        read_plain(loader, node, "a squad", SQUAD_FIELDS, PLAIN_SQUAD_KEYS, def);
        def->leader = read_query(loader, node, "leader");
        read_sightings(loader, yaml_find(node, "sightings"), def);
        read_roles(loader, yaml_find(node, "roles"), &roles, def);
        apply_to_spawns(loader, section, def, defs);
    }
    rules->defs = defs;
    rules->roles = arena_copy(&content->arena, roles.items, roles.count, sizeof(const char *));
    rules->role_count = roles.count;
    free(roles.items);
}

void tokens_read(const Loader *loader, const YamlNode *section)
{
    SquadRules *rules = &loader->content->ai.squad_rules;
    if (!section || !yaml_expect(section, NODE_MAPPING, "tokens", loader->diagnostics))
        return;
    PoolDef *pools = arena_alloc(&loader->content->arena, MAX_POOLS, sizeof *pools);
    rules->pools = pools;
    for (const YamlNode *entry = section->children; entry; entry = entry->next) {
        if (rules->pool_count == MAX_POOLS) {
            diagnostics_error(loader->diagnostics, entry->key_at, "a world may have %d kinds of token; use fewer",
                              MAX_POOLS);
            return;
        }
        const YamlNode *node = as_mapping(loader, entry, TOKEN_FIELDS);
        PoolDef *pool = &pools[rules->pool_count++];
        *pool = (PoolDef){entry->key, .quota.max_count = MAX_NPCS};
        read_plain(loader, node, "a token", TOKEN_FIELDS, TOKEN_FIELDS.count, pool);
        check_quota(loader, node, pool->quota);
    }
}

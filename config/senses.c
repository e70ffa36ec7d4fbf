/* An archetype's `sight`, `hearing` and `awareness`. */
#include "ai/decide/timer.h"
#include "config/brain/brain.h"
#include "config/brain/probe.h"
#include "config/brain/source.h"
#include "config/sections.h"

#define FARTHEST_SIGHT_M 1000
#define USUAL_LOSE_RANGE 1.2f /* times the range */

static const Field SIGHT_KEYS[] = {
    {"range", FIELD_REAL, offsetof(SightDef, range_m), "20", 0, FARTHEST_SIGHT_M,
     "how far off it notices someone, in metres; 0 is blind"},
    {"lose_range", FIELD_REAL, offsetof(SightDef, lose_range_m), NULL, 0, 2 * FARTHEST_SIGHT_M,
     "how far off it keeps them in sight; a fifth more than `range` if left out"},
    {"clear_range", FIELD_REAL, offsetof(SightDef, clear_range_m), "5", 0, FARTHEST_SIGHT_M,
     "up to here, distance takes nothing from visibility"},
    {"far_strength", FIELD_REAL, offsetof(SightDef, far_strength), "0.25", 0, 1, "what it leaves at `range`"},
    {"cone", FIELD_REAL, offsetof(SightDef, cone_degrees), "110", 1, 360, "its whole width, in degrees"},
    {"clear_cone", FIELD_REAL, offsetof(SightDef, clear_cone_degrees), NULL, 0, 360,
     "the middle of the cone, where the angle takes nothing; half of it if left out"},
    {"edge_strength", FIELD_REAL, offsetof(SightDef, edge_strength), "0.3", 0, 1,
     "what the angle leaves at the cone's edge"},
    {"near", FIELD_REAL, offsetof(SightDef, near_m), "1", 0, FARTHEST_SIGHT_M,
     "within this it sees fully, all round and in the dark"},
    {"crouch_strength", FIELD_REAL, offsetof(SightDef, crouch_strength), "0.5", 0, 1,
     "multiplies visibility, the ranges and `near`, for someone who crouches and for a body"},
    {"night_vision", FIELD_REAL, offsetof(SightDef, night_vision), "0", 0, 1, "no place is darker than this to it"},
};
const Fields SIGHT_FIELDS = FIELDS_OF(SIGHT_KEYS);

static const Field HEARING_KEYS[] = {
    {"acuity", FIELD_REAL, offsetof(HearingDef, acuity), "1", 0, 10, "multiplies how far a noise carries; 0 is deaf"},
    {"through_walls", FIELD_REAL, offsetof(HearingDef, through_walls), "0.4", 0, 1,
     "multiplies that again, if anything that blocks sight is in between"},
};
const Fields HEARING_FIELDS = FIELDS_OF(HEARING_KEYS);

/* The last is here to be known, and to be described. */
static const Field AWARENESS_KEYS[] = {
    {"rate", FIELD_REAL, offsetof(SensesDef, rate_hz), "10", 0.01, 240, "looks a second"},
    {"reaction_time", FIELD_DURATION, offsetof(SensesDef, reaction_s), "0s", 0, 60,
     "how long someone must be in sight before the brain is told"},
    {"memory", FIELD_DURATION, offsetof(SensesDef, memory_s), "20s", 0, LONGEST_WAIT_S,
     "how long it keeps a contact or a stimulus without news of it"},
    {"threat_decay", FIELD_REAL, offsetof(SensesDef, threat_decay_per_s), "2", 0, 1e6,
     "how much of the damage that someone has done it lets go of each second"},
    {"switch_margin", FIELD_REAL, offsetof(SensesDef, switch_margin), "1.25", 1, 1e6,
     "another must have this many times the target's threat to take their place"},
    {"leash", FIELD_REAL, offsetof(SensesDef, leash_m), "0", 0, 1e5,
     "how far from home it keeps a target, in metres; 0 is no limit"},
    {"off_guard", FIELD_TEXT,
     .help = "when a player can kill it silently; if left out, while it has no target, or has levels and holds none",
     .placeholder = "an expression"},
};
const Fields AWARENESS_FIELDS = FIELDS_OF(AWARENESS_KEYS);

static void read_sight(const YamlNode *node, SightDef *def, Diagnostics *diagnostics)
{
    fields_set_initial(SIGHT_FIELDS, def);
    if (node)
        yaml_read_fields(node, "sight", SIGHT_FIELDS, NULL, def, diagnostics);

    const YamlNode *lose_range = yaml_find(node, "lose_range");
    const YamlNode *clear_cone = yaml_find(node, "clear_cone");
    if (!lose_range)
        def->lose_range_m = USUAL_LOSE_RANGE * def->range_m;
    else if (def->lose_range_m < def->range_m)
        diagnostics_error(diagnostics, lose_range->at, "lose_range is less than the range of %g; raise it",
                          (double)def->range_m);
    if (!clear_cone)
        def->clear_cone_degrees = 0.5f * def->cone_degrees;
    else if (def->clear_cone_degrees > def->cone_degrees)
        diagnostics_error(diagnostics, clear_cone->at, "clear_cone is wider than the cone of %g; narrow it",
                          (double)def->cone_degrees);
}

static bool reads_key(const Task *task, const Key *key)
{
    for (const KeyUse *use = task->source->keys; use; use = use->next) {
        if (use->key == key)
            return true;
    }
    for (uint32_t i = 0; i < task->child_count; i++) {
        if (reads_key(&task->children[i], key))
            return true;
    }
    return false;
}

/* A brain that takes no notice of its leash is put under one that does. */
static const Program *with_way_home(const Loader *loader, const YamlNode *archetype, Location at)
{
    Arena *arena = &loader->content->arena;
    const XmlAttribute written[] = {
        {"if", at, {"leashed", at}},
        {"name", at, {"go_home", at}},
        {"goal", at, {"{home()}", at}}, /* as a call, which no key hides */
        {"gait", at, {"run", at}},
    };
    const XmlAttribute *ports = arena_copy(arena, written, COUNT_OF(written), sizeof *written);
    XmlElement *nodes = arena_alloc(arena, 3, sizeof *nodes);
    nodes[0] = (XmlElement){"Fallback", at, .child_count = 2, .children = &nodes[1], .is_implied = true};
    nodes[1] = (XmlElement){"Observe",
                            at,
                            &ports[0],
                            1,
                            .child_count = 1,
                            .children = &nodes[2],
                            .next = detail_brain_node(loader, archetype),
                            .is_implied = true};
    nodes[2] = (XmlElement){"GoTo", at, &ports[1], 3, .is_implied = true};
    return brain_of_node(loader, nodes);
}

static void read_awareness(const Loader *loader, const YamlNode *node, uint16_t archetype, SensesDef *def)
{
    static const char *const OTHER_KEYS[] = {"off_guard", NULL};
    Content *content = loader->content;
    const YamlNode *awareness = yaml_find(node, "awareness");
    Fields parsed = {AWARENESS_KEYS, COUNT_OF(AWARENESS_KEYS) - 1};
    fields_set_initial(parsed, def);
    if (awareness)
        yaml_read_fields(awareness, "awareness", parsed, OTHER_KEYS, def, loader->diagnostics);

    BrainDef *brain = &content->brains.items[archetype];
    const YamlNode *named = yaml_find(node, "brain");
    if (def->leash_m > 0.0f && named && brain->program && !content->bodies.items[archetype].is_stationary &&
        !reads_key(brain->program->root, content->ai.sensing.keys[SENSED_LEASHED]))
        brain->program = with_way_home(loader, node, yaml_find(awareness, "leash")->key_at);

    const YamlNode *off_guard = yaml_find(awareness, "off_guard");
    if (off_guard && (brain->program || !named) &&
        yaml_expect(off_guard, NODE_SCALAR, "off_guard", loader->diagnostics))
        def->off_guard = probe_compile(content, archetype, off_guard->text, excerpt_of_yaml(off_guard).at,
                                       (NameList){0}, loader->diagnostics);
}

static const SensesDef *read_senses(const Loader *loader, const YamlNode *node, uint16_t archetype)
{
    SensesDef *def = arena_alloc(&loader->content->arena, 1, sizeof *def);
    read_sight(yaml_find(node, "sight"), &def->sight, loader->diagnostics);
    fields_set_initial(HEARING_FIELDS, &def->hearing);
    if (yaml_find(node, "hearing"))
        yaml_read_fields(yaml_find(node, "hearing"), "hearing", HEARING_FIELDS, NULL, &def->hearing,
                         loader->diagnostics);
    meters_read(loader, yaml_find(node, "meters"), def);
    read_awareness(loader, node, archetype, def);
    return def;
}

/* Its keys would never change, and it would stand there for ever. */
static void warn_if_senses_are_missing(const Loader *loader, const YamlNode *node, const Program *program)
{
    const Schema *schema = &loader->content->ai.schema;
    const SensesDef *def = loader->content->brains.items[names_find(&loader->content->archetypes, node->key)].senses;
    for (uint32_t i = 0; program && i < schema->count; i++) {
        const Key *key = &schema->keys[i];
        bool is_written = !key->is_sensed || (def && i < SENSED_KEY_COUNT);
        for (uint32_t j = 0; def && j < def->meter_count; j++)
            is_written |= def->meters[j].key == key;
        for (uint32_t j = 0; def && j < def->level_count; j++)
            is_written |= def->levels[j].key == key;
        if (!is_written && reads_key(program->root, key))
            diagnostics_warning(loader->diagnostics, node->key_at,
                                "the brain of '%s' reads '%s', which will never change; give the archetype %s",
                                node->key, key->name, i < SENSED_KEY_COUNT ? "`sight`" : "that under `meters`");
    }
}

void senses_read(const Loader *loader)
{
    Content *content = loader->content;
    for (uint32_t i = 0; i < content->brains.count; i++) {
        const YamlNode *node = yaml_find(content->archetype_section, content->archetypes.items[i]);
        const YamlNode *given = senses_find(node);
        if (given && i == PLAYER_ARCHETYPE)
            diagnostics_error(loader->diagnostics, given->key_at, "players bring their own senses; remove this");
        else if (given && content->ai.sensing.keys[SENSED_TARGET])
            content->brains.items[i].senses = read_senses(loader, node, (uint16_t)i);
        if (node)
            warn_if_senses_are_missing(loader, node, content->brains.items[i].program);
    }
}

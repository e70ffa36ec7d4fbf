/* An archetype's `steering:` key. */
#include "ai/steering.h"

#include "ai/actions/held_move.h"
#include "config/sections.h"
#include "config/suggest.h"

#include <string.h>

enum { MAX_BEHAVIOURS = 16 };

static const char *const BLEND_NAMES[] = {[BLEND_WEIGHT] = "weight", [BLEND_PRIORITY] = "priority", NULL};

static const Field FIELDS[] = {
    {"blend", FIELD_CHOICE, offsetof(Steering, blend), "weight", 0, 0, "how urges are combined", BLEND_NAMES},
};
const Fields STEERING_FIELDS = FIELDS_OF(FIELDS);

/* The key that says which behaviour an entry is. */
/* clang-format off */
#define TARGET_KEY(name, help) {name, FIELD_TEXT, offsetof(Behaviour, target.text), NULL, 0, 0, help, NULL, "a target"}
#define RANGE_KEY(name, help) {name, FIELD_REAL, offsetof(Behaviour, target.range_m), NULL, 0.1, 1000, help}
/* clang-format on */

static const Field KINDS[STEER_KIND_COUNT] = {
    [STEER_SEEK] = TARGET_KEY("seek", "make straight for it at full speed"),
    [STEER_FLEE] = TARGET_KEY("flee", "make straight away from it while it is within `range`"),
    [STEER_ARRIVE] = TARGET_KEY("arrive", "make for it, and slow to a stop `within` a distance of it"),
    [STEER_PURSUE] = TARGET_KEY("pursue", "make for where it will be"),
    [STEER_SEPARATION] = RANGE_KEY("separation", "move away from the neighbours within this many metres"),
    [STEER_ALIGNMENT] = RANGE_KEY("alignment", "match the velocity of the neighbours within this many metres"),
    [STEER_COHESION] = RANGE_KEY("cohesion", "move to the middle of the neighbours within this many metres"),
};
const Fields BEHAVIOUR_KINDS = FIELDS_OF(KINDS);

/* Every behaviour takes the first two, those with a target the third, and `arrive` all. */
static const Field OPTIONS[] = {
    {"weight", FIELD_REAL, offsetof(Behaviour, weight), "1", 0, 1000, "multiplies the urge"},
    {"gait", FIELD_CHOICE, offsetof(Behaviour, gait), "walk", 0, 0, "the speed of a full urge", GAIT_NAMES},
    {"range", FIELD_REAL, offsetof(Behaviour, target.range_m), "30", 0.1, FARTHEST_M,
     "with a target: how far to look for an archetype, or to flee, in metres"},
    {"within", FIELD_REAL, offsetof(Behaviour, within_m), "1", 0, FARTHEST_M,
     "with `arrive`: how near is there, in metres"},
};
const Fields BEHAVIOUR_OPTIONS = FIELDS_OF(OPTIONS);

static uint32_t option_count(SteerKind kind)
{
    if (kind == STEER_ARRIVE)
        return COUNT_OF(OPTIONS);
    return kind < STEER_SEPARATION ? 3 : 2;
}

/* The entry's one key that names a behaviour. NULL after an error. */
static const YamlNode *find_kind(const YamlNode *entry, Diagnostics *diagnostics)
{
    const YamlNode *found = NULL;
    const YamlNode *unknown = NULL;
    for (const YamlNode *node = entry->children; node; node = node->next) {
        bool is_kind = fields_find(BEHAVIOUR_KINDS, node->key) != NULL;
        if (is_kind && found) {
            diagnostics_error(diagnostics, node->key_at, "'%s' and '%s' are two behaviours; give each its own entry",
                              found->key, node->key);
            return NULL;
        }
        if (is_kind)
            found = node;
        else if (!unknown && !fields_find(BEHAVIOUR_OPTIONS, node->key))
            unknown = node;
    }
    if (found)
        return found;

    Suggestion suggestion = {.unknown = unknown ? unknown->key : ""};
    for (SteerKind kind = 0; kind < STEER_KIND_COUNT; kind++)
        suggestion_offer(&suggestion, KINDS[kind].name);
    diagnostics_error(diagnostics, unknown ? unknown->key_at : entry->at, "this entry names no behaviour; %s",
                      suggestion_advice(&suggestion));
    return NULL;
}

static void read_behaviour(const Loader *loader, const YamlNode *entry, Behaviour *behaviour)
{
    Diagnostics *diagnostics = loader->diagnostics;
    const YamlNode *named =
        yaml_expect(entry, NODE_MAPPING, "a behaviour", diagnostics) ? find_kind(entry, diagnostics) : NULL;
    if (!named)
        return;

    behaviour->kind = (SteerKind)(fields_find(BEHAVIOUR_KINDS, named->key) - KINDS);
    Field keys[1 + COUNT_OF(OPTIONS)] = {KINDS[behaviour->kind]};
    memcpy(&keys[1], OPTIONS, sizeof OPTIONS);
    if (keys[0].type == FIELD_TEXT && named->kind == NODE_LIST)
        keys[0] = (Field){named->key, FIELD_POINT, offsetof(Behaviour, target.point)};

    fields_set_initial(BEHAVIOUR_OPTIONS, behaviour);
    yaml_read_fields(entry, named->key, (Fields){keys, 1 + option_count(behaviour->kind)}, NULL, behaviour,
                     diagnostics);
    Content *content = loader->content;
    bindings_add(&content->bindings, &content->arena, target_bind_ports, &behaviour->target, named->at);
}

const Steering *steering_read(const Loader *loader, const YamlNode *node)
{
    static const char *const OTHER_KEYS[] = {"behaviours", NULL};
    Diagnostics *diagnostics = loader->diagnostics;
    Arena *arena = &loader->content->arena;
    Steering *steering = arena_alloc(arena, 1, sizeof *steering);
    fields_set_initial(STEERING_FIELDS, steering);

    /* Either the list of behaviours alone, or a mapping with it and options. */
    const YamlNode *list = node;
    if (node->kind == NODE_MAPPING) {
        yaml_read_fields(node, "steering", STEERING_FIELDS, OTHER_KEYS, steering, diagnostics);
        list = yaml_find(node, "behaviours");
    }
    if (!list || list->kind != NODE_LIST || !list->children) {
        diagnostics_error(diagnostics, list ? list->at : node->at,
                          "steering needs a list of behaviours; write one such as 'behaviours: [{cohesion: 10}]'");
        return steering;
    }

    Behaviour *behaviours = arena_alloc(arena, MAX_BEHAVIOURS, sizeof(Behaviour));
    steering->behaviours = behaviours;
    for (const YamlNode *entry = list->children; entry; entry = entry->next) {
        if (steering->count == MAX_BEHAVIOURS) {
            diagnostics_error(diagnostics, entry->at, "steering may have %d behaviours; use fewer", MAX_BEHAVIOURS);
            break;
        }
        read_behaviour(loader, entry, &behaviours[steering->count++]);
    }
    return steering;
}

/* An archetype's `detail`. */
#include "config/sections.h"

#define FARTHEST_M 10000

static const Field FIELDS[] = {
    {"full_within", FIELD_REAL, offsetof(DetailRules, full_m), "25", 0, FARTHEST_M, "metres of any player"},
    {"on_screen_within", FIELD_REAL, offsetof(DetailRules, on_screen_m), "0", 0, FARTHEST_M,
     "it is also at full detail within this of a player who has it on screen, so no further than `view_distance`"},
    {"reduced_within", FIELD_REAL, offsetof(DetailRules, reduced_m), "60", 0, FARTHEST_M,
     "metres of any player; beyond, it is far"},
    {"reduced_share", FIELD_REAL, offsetof(DetailRules, reduced_share), "0.33", 0.01, 1,
     "of its rates of thinking and looking, at reduced detail"},
    {"far_rate", FIELD_REAL, offsetof(DetailRules, far_rate_hz), "0.5", 0, 240,
     "both rates when far; with 0 it never looks, and only a timer, an event or a key wakes it", .placeholder = "HZ"},
    {"reduced_brain", FIELD_TEXT, .help = "runs in place of its `brain` below full detail", .placeholder = "a brain"},
    {"far_brain", FIELD_TEXT, .help = "runs in place of either when it is far", .placeholder = "a brain"},
};
const Fields DETAIL_FIELDS = FIELDS_OF(FIELDS);

static const char *const BRAIN_KEYS[] = {"reduced_brain", "far_brain", NULL};

void detail_read(const Loader *loader, const YamlNode *archetype, DetailRules *rules)
{
    const YamlNode *node = yaml_find(archetype, "detail");
    Fields parsed = {FIELDS, COUNT_OF(FIELDS) - (COUNT_OF(BRAIN_KEYS) - 1)};
    if (!node)
        return;
    fields_set_initial(parsed, rules);
    rules->has_levels = true;
    yaml_read_fields(node, "detail", parsed, BRAIN_KEYS, rules, loader->diagnostics);

    const YamlNode *reduced = yaml_find(node, "reduced_within");
    float least_m = max_f32(rules->full_m, rules->on_screen_m);
    if (rules->reduced_m < least_m)
        diagnostics_error(loader->diagnostics, reduced ? reduced->at : node->key_at,
                          "reduced_within is %g, but full detail reaches to %g; raise it", (double)rules->reduced_m,
                          (double)least_m);
    for (const char *const *key = BRAIN_KEYS; *key; key++) {
        const YamlNode *cheaper = yaml_find(node, *key);
        if (cheaper && yaml_expect(cheaper, NODE_SCALAR, *key, loader->diagnostics) && !yaml_find(archetype, "brain"))
            diagnostics_error(loader->diagnostics, cheaper->key_at,
                              "'%s' has no brain for this to stand in for; add one", archetype->key);
    }
}

static XmlElement *make_node(Arena *arena, const char *type, const char *port, const char *value, Location at)
{
    XmlAttribute *attribute = arena_copy(arena, &(XmlAttribute){port, at, {value, at}}, 1, sizeof *attribute);
    return arena_copy(arena, &(XmlElement){type, at, attribute, 1, .is_implied = true}, 1, sizeof(XmlElement));
}

XmlElement *detail_brain_node(const Loader *loader, const YamlNode *archetype)
{
    Arena *arena = &loader->content->arena;
    const YamlNode *named = yaml_find(archetype, "brain");
    XmlElement *root = make_node(arena, "RunBrain", "brain", named->text, named->at);
    for (Detail detail = DETAIL_REDUCED; detail < DETAIL_COUNT; detail++) {
        const YamlNode *cheaper = yaml_find(yaml_find(archetype, "detail"), BRAIN_KEYS[detail - DETAIL_REDUCED]);
        if (!cheaper || cheaper->kind != NODE_SCALAR || !cheaper->text[0])
            continue;
        XmlElement *chooser = make_node(arena, "ByDetail", "from", DETAIL_NAMES[detail], cheaper->key_at);
        root->next = make_node(arena, "RunBrain", "brain", cheaper->text, cheaper->at);
        chooser->children = root;
        chooser->child_count = 2;
        root = chooser;
    }
    return root;
}

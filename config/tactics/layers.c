#include "config/tactics/layers.h"

#include "ai/script/functions.h"
#include "config/brain/parser.h"
#include "config/brain/script_link.h"
#include "config/suggest.h"

#include <string.h>

#define STRONGEST 1e6

static const char *const SPREAD_NAMES[] = {[SPREAD_PATH] = "path", [SPREAD_SIGHT] = "sight", NULL};
static const char *const COMBINE_NAMES[] = {[COMBINE_SUM] = "sum", [COMBINE_STRONGEST] = "strongest", NULL};
static const char *const DECAY_NAMES[] = {
    [DECAY_LINEAR] = "linear", [DECAY_QUADRATIC] = "quadratic", [DECAY_NONE] = "none", NULL};

/* The first two are here to be known, and to be described. */
enum { OTHER_KEY_COUNT = 2 };
static const Field FIELDS[] = {
    {"from", FIELD_TEXT, .is_required = true, .placeholder = "names",
     .help = "its sources: `allies`, `enemies`, archetypes, items on the ground, usables and markers"},
    {"weights", FIELD_TEXT, .placeholder = "a mapping",
     .help = "multiplies the strength of an archetype or of anything else in `from`, as `ogre: 3`"},
    {"strength", FIELD_REAL, offsetof(Layer, strength), "1", -STRONGEST, STRONGEST, "of each source, where it stands"},
    {"range", FIELD_REAL, offsetof(Layer, range_m), "15", 0.5, 200, "how far a source reaches, in metres"},
    {"spread", FIELD_CHOICE, offsetof(Layer, spread), "path", 0, 0,
     "to where the source could walk, or to where it could see", SPREAD_NAMES},
    {"decay", FIELD_CHOICE, offsetof(Layer, decay), "linear", 0, 0, "how the strength falls to 0 at `range`",
     DECAY_NAMES},
    {"combine", FIELD_CHOICE, offsetof(Layer, combine), "sum", 0, 0, "what several sources come to", COMBINE_NAMES},
    {"cone", FIELD_REAL, offsetof(Layer, cone_degrees), "360", 1, 360,
     "a source reaches only so wide round the way that it looks, in degrees"},
    {"height", FIELD_REAL, offsetof(Layer, height_m), "1.6", 0.1, 100,
     "with `spread: sight`, how far above the ground it must see, in metres"},
    {"fade", FIELD_DURATION, offsetof(Layer, fade_s), "0s", 0, 1e6,
     "a contact that is out of sight fades to 0 in this time; 0 keeps it whole until it is forgotten"},
    {"cell", FIELD_REAL, offsetof(Layer, cell_m), "1", 0.25, 16, "the side of a square that has one value, in metres"},
};
const Fields LAYER_FIELDS = FIELDS_OF(FIELDS);
const Field LAYER_WEIGHT_FIELD = {"a weight", FIELD_REAL, 0, NULL, -STRONGEST, STRONGEST};

/* The parts of a layer that are filled in as its names are bound. */
typedef struct {
    Layer *layer;
    bool *has_archetype;
    float *weights;
    LayerThing *things;
    Named *thing_names;
    Diagnostics *diagnostics;
} Draft;

typedef struct {
    Draft *draft;
    const char *name;
    float weight;
    Location at;
} Mention;

enum { SOURCE_KINDS = 1u << NAME_OF_ARCHETYPE | 1u << NAME_OF_ITEM | 1u << NAME_OF_USABLE | 1u << PLACE_MARKER };

static uint32_t find_thing(const Draft *draft, Named named)
{
    uint32_t i = 0;
    while (i < draft->layer->thing_count &&
           (draft->thing_names[i].kind != named.kind || draft->thing_names[i].number != named.number))
        i++;
    return i;
}

static void bind_source(void *subject, const Binder *binder)
{
    const Mention *mention = subject;
    Draft *draft = mention->draft;
    Named named;
    if (binder_look_up(binder, mention->name, SOURCE_KINDS, &named) == 0) {
        Suggestion suggestion = {.unknown = mention->name};
        suggestion_offer(&suggestion, "allies");
        suggestion_offer(&suggestion, "enemies");
        for (uint32_t kind = 0; kind < NAME_KIND_COUNT; kind++) {
            for (uint32_t i = 0; SOURCE_KINDS & 1u << kind && binder_name_at(binder, kind, i); i++)
                suggestion_offer(&suggestion, binder_name_at(binder, kind, i));
        }
        diagnostics_error(draft->diagnostics, mention->at, "there is no archetype, item, usable or marker '%s'; %s",
                          mention->name, suggestion_advice(&suggestion));
        return;
    }
    if (!binder->find(binder, mention->name, SOURCE_KINDS, &named) ||
        find_thing(draft, named) < draft->layer->thing_count)
        return;
    if (named.kind == NAME_OF_ARCHETYPE) {
        draft->has_archetype[named.number] = true;
        return;
    }

    LayerThing thing = {.is_item = named.kind == NAME_OF_ITEM, .item = named.number, .weight = 1.0f};
    if (named.kind == NAME_OF_USABLE)
        thing.position = binder->combat->usables[named.number].position;
    else if (named.kind == PLACE_MARKER)
        thing.position = binder->places->of[PLACE_MARKER].items[named.number].volume.base;
    draft->thing_names[draft->layer->thing_count] = named;
    draft->things[draft->layer->thing_count++] = thing;
}

static void bind_weight(void *subject, const Binder *binder)
{
    const Mention *mention = subject;
    Draft *draft = mention->draft;
    const Layer *layer = draft->layer;
    Named named;
    if (!binder->find(binder, mention->name, SOURCE_KINDS, &named))
        return;
    if (named.kind == NAME_OF_ARCHETYPE &&
        (layer->has_allies || layer->has_enemies || layer->has_archetype[named.number]))
        draft->weights[named.number] = mention->weight;
    else if (find_thing(draft, named) < layer->thing_count)
        draft->things[find_thing(draft, named)].weight = mention->weight;
    else
        diagnostics_error(draft->diagnostics, mention->at, "'%s' is not a source of this layer; add it to `from`",
                          mention->name);
}

static void bind_later(Content *content, void (*bind)(void *, const Binder *), Mention mention)
{
    bindings_add(&content->bindings, &content->arena, bind, arena_copy(&content->arena, &mention, 1, sizeof mention),
                 mention.at);
}

static Draft *draft_create(const Loader *loader, Layer *layer, uint32_t most_things)
{
    Arena *arena = &loader->content->arena;
    uint32_t archetype_count = loader->content->archetypes.count;
    Draft *draft = arena_copy(arena, &(Draft){layer, .diagnostics = loader->diagnostics}, 1, sizeof *draft);
    layer->has_archetype = draft->has_archetype = arena_alloc(arena, archetype_count, sizeof(bool));
    layer->weights = draft->weights = arena_alloc(arena, archetype_count, sizeof(float));
    layer->things = draft->things = arena_alloc(arena, most_things, sizeof(LayerThing));
    draft->thing_names = arena_alloc(arena, most_things, sizeof(Named));
    for (uint32_t i = 0; i < archetype_count; i++)
        draft->weights[i] = 1.0f;
    return draft;
}

static void read_weights(const Loader *loader, const YamlNode *weights, Draft *draft)
{
    if (!weights || !yaml_expect(weights, NODE_MAPPING, "weights", loader->diagnostics))
        return;
    for (const YamlNode *node = weights->children; node; node = node->next) {
        Mention mention = {draft, node->key, .at = node->key_at};
        Problem problem;
        if (!yaml_expect(node, NODE_SCALAR, "a weight", loader->diagnostics))
            continue;
        if (field_parse(&LAYER_WEIGHT_FIELD, node->text, &mention.weight, &problem))
            bind_later(loader->content, bind_weight, mention);
        else
            diagnostics_error(loader->diagnostics, node->at, "a weight %s", problem.text);
    }
}

static void read_sourced(const Loader *loader, const YamlNode *node, Layer *layer)
{
    const char *const other_keys[] = {FIELDS[0].name, FIELDS[1].name, NULL};
    Fields parsed = {FIELDS + OTHER_KEY_COUNT, COUNT_OF(FIELDS) - OTHER_KEY_COUNT};
    fields_set_initial(parsed, layer);
    if (!yaml_read_fields(node, "a layer", parsed, other_keys, layer, loader->diagnostics))
        return;
    const YamlNode *height = yaml_find(node, "height");
    if (height && layer->spread != SPREAD_SIGHT)
        diagnostics_error(loader->diagnostics, height->key_at, "height is only for sight; add 'spread: sight'");

    uint32_t count;
    const YamlNode *from = yaml_find(node, "from");
    const char *const *names = yaml_read_words(from, &loader->content->arena, &count, loader->diagnostics);
    if (count == 0)
        diagnostics_error(loader->diagnostics, node->at, "a layer needs 'from'; add it: %s", FIELDS[0].help);
    Draft *draft = draft_create(loader, layer, count);
    for (uint32_t i = 0; i < count; i++) {
        if (strcmp(names[i], "allies") == 0) {
            layer->has_allies = true;
        } else if (strcmp(names[i], "enemies") == 0) {
            layer->has_enemies = true;
        } else {
            layer->has_named = true;
            bind_later(loader->content, bind_source, (Mention){draft, names[i], .at = from->at});
        }
    }
    read_weights(loader, yaml_find(node, "weights"), draft);
}

typedef struct {
    const Loader *loader;
    const YamlNode *node;
    Layers earlier;
    Layer *layer;
} Derivation;

static Value get_input(const FunctionCall *call)
{
    return call->mind->guests[call->arguments[0].integer];
}

/* What a layer's name stands for in the expression of another. */
static const Function INPUT = {"influence", "influence('layer')", NULL, TYPES_NUMBER, get_input, {PARAMETER_LAYER}};

static bool resolve_input(void *context, const char *name, Expression *expression)
{
    const Derivation *derivation = context;
    Diagnostics *diagnostics = derivation->loader->diagnostics;
    Suggestion suggestion = {.unknown = name};
    for (uint32_t i = 0; i < derivation->earlier.count; i++) {
        suggestion_offer(&suggestion, derivation->earlier.items[i].name);
        if (strcmp(derivation->earlier.items[i].name, name) != 0)
            continue;
        Expression number = {OP_CONSTANT, .constant = value_integer(i), .at = expression->at};
        expression->op = OP_CALL;
        expression->function = &INPUT;
        expression->operand_count = 1;
        expression->operands[0] = arena_copy(&derivation->loader->content->arena, &number, 1, sizeof number);
        derivation->layer->inputs |= 1u << i | derivation->earlier.items[i].inputs;
        return true;
    }
    for (const YamlNode *later = derivation->node; later; later = later->next) {
        if (strcmp(later->key, name) == 0)
            return diagnostics_error(diagnostics, expression->at, "a layer can use only those above it; %s '%s'",
                                     later == derivation->node ? "take out" : "move this below", name);
    }
    return diagnostics_error(diagnostics, expression->at, "there is no layer '%s' above this one; %s", name,
                             derivation->earlier.count > 0 ? suggestion_advice(&suggestion)
                                                           : "for one with sources, write {from: ...}");
}

/* A layer is the same for a whole faction, so it cannot depend on who reads it. */
static void restrict_to_layers(Expression *expression, void *context)
{
    const Derivation *derivation = context;
    const Function *function = expression->op == OP_CALL ? expression->function : NULL;
    Diagnostics *diagnostics = derivation->loader->diagnostics;
    if (operator_assigns(expression->op))
        diagnostics_error(diagnostics, expression->at, "a layer cannot assign; to compare, write ==");
    else if (function == &INFLUENCE_FUNCTIONS.functions[0] && expression->operand_count == 1)
        resolve_input(context, expression->operands[0]->name, expression);
    else if (function && (function->needs_world || function->is_unsteady || function->draws ||
                          function->parameters[0] == PARAMETER_PLACE || function->parameters[0] == PARAMETER_EVENT))
        diagnostics_error(diagnostics, expression->at,
                          "a layer can use only other layers, constants and maths; put this %s in the brain",
                          function->name);
}

static void read_derived(Derivation *derivation)
{
    const Loader *loader = derivation->loader;
    uint32_t errors_before = loader->diagnostics->error_count;
    Excerpt source = excerpt_of_yaml(derivation->node);
    Script *script =
        parse_script(&(Language){loader->content, loader->diagnostics, resolve_input, derivation}, &source);
    if (!script)
        return;
    script_visit(script, restrict_to_layers, derivation);
    if (loader->diagnostics->error_count > errors_before)
        return;
    script_check(script, false, NULL, loader->diagnostics);
    if (script->count > 1 || expression_types(script_result(script)) & ~TYPES_NUMBER)
        diagnostics_error(loader->diagnostics, source.at,
                          "a layer must be one expression that gives a number; write it as friendly - threat");
    derivation->layer->expression = script;
}

void layers_read(const Loader *loader, const YamlNode *section)
{
    Content *content = loader->content;
    InfluenceDef *def = &content->ai.influence;
    def->rate_hz = content->settings.influence_rate_hz;
    def->budget = content->settings.influence_budget;
    if (!section || !yaml_expect(section, NODE_MAPPING, "influence", loader->diagnostics))
        return;

    Layer *layers = arena_alloc(&content->arena, MAX_LAYERS, sizeof *layers);
    def->layers.items = layers;
    for (const YamlNode *node = section->children; node; node = node->next) {
        if (def->layers.count == MAX_LAYERS) {
            diagnostics_error(loader->diagnostics, node->key_at, "a world may have %d layers; use fewer", MAX_LAYERS);
            return;
        }
        if (constant_find(content, node->key))
            diagnostics_error(loader->diagnostics, node->key_at, "'%s' is also a constant; rename one of them",
                              node->key);
        Layer *layer = &layers[def->layers.count];
        *layer = (Layer){node->key, node->key_at};
        if (node->kind == NODE_SCALAR && node->text[0])
            read_derived(&(Derivation){loader, node, def->layers, layer});
        else
            read_sourced(loader, node, layer);
        def->layers.count++;
    }
}

/* Warnings about a layer of influence that is 0 everywhere to the archetype that uses it. */
#include "ai/script/functions.h"
#include "ai/tactics/query.h"
#include "config/brain/script_link.h"
#include "config/lint/outline.h"

#include <string.h>

typedef struct {
    Lint *lint;
    uint32_t archetype;
    const Node *node;
    uint32_t warned_of; /* a bit for each layer */
} Reader;

static bool has_sources(const Layer *layer, const Allegiance *own)
{
    return layer->has_named || (layer->has_allies && own->allied_to != 0) ||
           (layer->has_enemies && own->hostile_to != 0);
}

/* By its name, as it may not have been bound yet. A bit for it, and for each that it is made of. */
static uint32_t layers_behind(Layers layers, const char *name)
{
    for (uint32_t i = 0; name && i < layers.count; i++) {
        if (strcmp(layers.items[i].name, name) == 0)
            return 1u << i | layers.items[i].inputs;
    }
    return 0;
}

static void check_layer(Reader *reader, const char *name, Location at)
{
    const Content *content = reader->lint->content;
    const Allegiance *own = &content->bodies.items[reader->archetype].allegiance;
    Layers layers = content->ai.influence.layers;
    uint32_t used = layers_behind(layers, name) & ~reader->warned_of;
    for (uint32_t i = 0; i < layers.count; i++) {
        const Layer *layer = &layers.items[i];
        if (!(used >> i & 1) || layer->expression || has_sources(layer, own))
            continue;
        reader->warned_of |= 1u << i;
        lint_warn(reader->lint, reader->node, at, WARN_EMPTY_LAYER, "the layer '%s' is 0 everywhere to '%s', which %s",
                  layer->name, content->archetypes.items[reader->archetype],
                  own->member_of == 0  ? "is in no faction; give it a `faction`"
                  : layer->has_enemies ? "has no enemies; give its faction `enemies`"
                                       : "has no allies, as its faction is its own enemy; name archetypes in `from`");
    }
}

static void check_call(Expression *expression, void *context)
{
    if (expression->op == OP_CALL && expression->function->parameters[0] == PARAMETER_LAYER)
        check_layer(context, expression->operands[0]->name, expression->at);
}

static void check_node(Reader *reader)
{
    const Task *task = reader->node->task;
    const SpotQuery *query = node_query(reader->node);
    check_layer(reader, node_port_text(reader->node, "avoid"), task->at);
    for (uint32_t i = 0; query && i < query->test_count; i++)
        check_layer(reader, query->tests[i].layer_name, query->tests[i].at);
    for (const ScriptUse *use = task->source->scripts; use; use = use->next)
        script_visit(use->script, check_call, reader);
}

void lint_layers(Lint *lint)
{
    for (uint32_t archetype = 0; archetype < lint->content->brains.count; archetype++) {
        if (lint->content->brains.items[archetype].program != lint->program)
            continue;
        Reader reader = {lint, archetype};
        for (uint32_t i = 0; i < lint->nodes.count; i++) {
            reader.node = lint->nodes.items[i];
            if (reader.node->is_reached)
                check_node(&reader);
        }
    }
}

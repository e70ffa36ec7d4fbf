/* An archetype's `observations`: what a controller on the link is shown of its NPCs. */
#include "config/brain/probe.h"
#include "config/excerpt.h"
#include "config/sections.h"

static Observations read_observations(const Loader *loader, uint16_t archetype, const YamlNode *section)
{
    Diagnostics *diagnostics = loader->diagnostics;
    if (!yaml_expect(section, NODE_MAPPING, "observations", diagnostics))
        return (Observations){0};
    if (yaml_count(section) > MAX_OBSERVATIONS) {
        diagnostics_error(diagnostics, section->key_at, "an archetype may have %d observations; use fewer",
                          MAX_OBSERVATIONS);
        return (Observations){0};
    }

    NamedExpression *items = arena_alloc(&loader->content->arena, yaml_count(section), sizeof *items);
    uint32_t count = 0;
    for (const YamlNode *node = section->children; node; node = node->next) {
        if (!yaml_expect(node, NODE_SCALAR, "an observation", diagnostics))
            continue;
        const Script *expression =
            probe_compile(loader->content, archetype, node->text, excerpt_of_yaml(node).at, (NameList){0}, diagnostics);
        items[count++] = (NamedExpression){node->key, expression};
    }
    return (Observations){items, count};
}

void observations_read(const Loader *loader)
{
    Content *content = loader->content;
    for (uint32_t archetype = 0; archetype < content->brains.count; archetype++) {
        const YamlNode *node = yaml_find(content->archetype_section, content->archetypes.items[archetype]);
        const YamlNode *section = yaml_find(node, "observations");
        BrainDef *brain = &content->brains.items[archetype];

        /* If its brain has errors, the keys that these name may be missing for that reason alone. */
        if (section && (brain->program || !yaml_find(node, "brain")))
            brain->observations = read_observations(loader, (uint16_t)archetype, section);
    }
}

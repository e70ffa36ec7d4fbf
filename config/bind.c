/* Ties content to its level, once that has loaded. */
#include "config/bind.h"

#include "config/lint/lint.h"
#include "config/sections.h"
#include "config/suggest.h"
#include "world/combat/reach.h"
#include "world/nav/locate.h"

#include <stdio.h>
#include <string.h>

void bindings_add(Bindings *bindings, Arena *arena, void (*bind)(void *subject, const Binder *binder), void *subject,
                  Location at)
{
    Binding *binding = arena_copy(arena, &(Binding){bind, subject, at, NULL}, 1, sizeof *binding);
    *(bindings->last ? &bindings->last->next : &bindings->first) = binding;
    bindings->last = binding;
}

typedef struct {
    Binder binder; /* first, so that a pointer to it is a pointer to the whole */
    const Level *level;
    Location at;
    Diagnostics *diagnostics;
    Vec3 longest_reach; /* of any archetype, from its feet */
} Finder;

static const char *kind_name(uint32_t kind)
{
    static const char *const OTHERS[NAME_KIND_COUNT] = {[NAME_OF_ARCHETYPE] = "archetype",
                                                        [NAME_OF_ITEM] = "item",
                                                        [NAME_OF_WEAPON] = "weapon",
                                                        [NAME_OF_USABLE] = "usable",
                                                        [NAME_OF_ACTION] = "action or cue",
                                                        [NAME_OF_LINE] = "line",
                                                        [NAME_OF_ROLE] = "role",
                                                        [NAME_OF_TOKEN] = "token",
                                                        [NAME_OF_VENUE] = "venue",
                                                        [NAME_OF_LAYER] = "layer"};
    return kind < PLACE_KIND_COUNT ? PLACE_KIND_NAMES[kind] : OTHERS[kind];
}

static bool report_unknown(const Finder *finder, const char *name, uint32_t kinds)
{
    Suggestion suggestion = {.unknown = name};
    char wanted[128] = "";
    for (uint32_t kind = 0; kind < NAME_KIND_COUNT; kind++) {
        if (!(kinds & 1u << kind))
            continue;
        size_t used = strlen(wanted);
        const char *separator = kinds >> kind > 1 ? ", " : " or ";
        snprintf(wanted + used, sizeof wanted - used, "%s%s", used ? separator : "", kind_name(kind));
        for (uint32_t i = 0; binder_name_at(&finder->binder, kind, i); i++)
            suggestion_offer(&suggestion, binder_name_at(&finder->binder, kind, i));
    }
    return diagnostics_error(finder->diagnostics, finder->at, "there is no %s '%s'; %s", wanted, name,
                             suggestion.listed[0] ? suggestion_advice(&suggestion)
                                                  : "add one to the world or its level");
}

static bool find(const Binder *binder, const char *name, uint32_t kinds, Named *found)
{
    const Finder *finder = (const Finder *)binder;
    uint32_t count = binder_look_up(binder, name, kinds, found);
    if (count <= 1)
        return count == 1 || report_unknown(finder, name, kinds);

    Named other = *found;
    binder_look_up(binder, name, kinds & ~(1u << found->kind), &other);
    return diagnostics_error(finder->diagnostics, finder->at, "'%s' could mean the %s or the %s; rename one of them",
                             name, kind_name(found->kind), kind_name(other.kind));
}

static void expect_ground_within(const Finder *finder, Vec3 point, Vec3 reach, const char *verb)
{
    NavPoint place;
    if (!finder->level->sizes[0].mesh)
        return;
    for (uint32_t size = 0; size < finder->level->size_count; size++) {
        if (nav_locate(finder->level->sizes[size].mesh, point, reach, &place))
            return;
    }
    if (nav_locate(finder->level->sizes[0].mesh, point, NAV_ANY_REACH, &place))
        diagnostics_warning(finder->diagnostics, finder->at,
                            "nobody can %s %g;%g;%g; the nearest place is %.1f;%.1f;%.1f", verb, (double)point.x,
                            (double)point.y, (double)point.z, (double)place.position.x, (double)place.position.y,
                            (double)place.position.z);
}

static void expect_ground(const Binder *binder, Vec3 point)
{
    expect_ground_within((const Finder *)binder, point, NAV_SNAP_REACH, "stand at");
}

static void expect_in_reach(const Binder *binder, Vec3 point)
{
    const Finder *finder = (const Finder *)binder;
    expect_ground_within(finder, point, finder->longest_reach, "reach");
}

static Vec3 longest_reach(const Content *content)
{
    float across_m = 0.0f;
    float up_m = 0.0f;
    for (const Body *body = content->bodies.items; body < content->bodies.items + content->bodies.count; body++) {
        across_m = max_f32(across_m, body->fighter.reach_m);
        up_m = max_f32(up_m, body->eye_height_m + REACH_STRETCH_M);
    }
    return (Vec3){across_m, up_m, across_m};
}

static void bind_spawns(Finder *finder, Content *content, SpawnDef *spawns, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        finder->at = spawns[i].at;
        spawn_bind(&spawns[i], content, finder->level, &finder->binder, finder->diagnostics);
    }
}

bool content_bind(Content *content, const Level *level, Diagnostics *diagnostics)
{
    uint32_t errors_before = diagnostics->error_count;
    archetypes_bind(content, level, diagnostics);

    Finder finder = {.binder = {&level->places, content->ai.archetypes, find, expect_ground, &content->combat,
                                content->ai.venues, content->ai.influence.layers, expect_in_reach,
                                .squad_rules = &content->ai.squad_rules},
                     .level = level,
                     .diagnostics = diagnostics,
                     .longest_reach = longest_reach(content)};
    for (const Binding *binding = content->bindings.first; binding; binding = binding->next) {
        finder.at = binding->at;
        binding->bind(binding->subject, &finder.binder);
    }
    bind_spawns(&finder, content, content->npc_spawns.items, content->npc_spawns.count);
    bind_spawns(&finder, content, content->player_spawns.items, content->player_spawns.count);
    if (content->is_linted && level->sizes[0].mesh)
        lint_level(content, level, diagnostics);
    return diagnostics->error_count == errors_before;
}

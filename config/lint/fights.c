/* Warnings about a brain that looks for a fight which its world never lets it have. */
#include "ai/tactics/query.h"
#include "config/lint/outline.h"

static bool is_attack(const Node *node)
{
    return node_is(node, "Attack");
}

static bool may_take_a_weapon(const Node *node)
{
    return node_is(node, "PickUp") || node_is(node, "Use");
}

static bool is_armed(const Content *content, const Body *body)
{
    for (const Stack *stack = body->fighter.carries; stack < body->fighter.carries + MAX_STACKS; stack++) {
        if (stack->item != 0 && content->combat.items[stack->item - 1].is_weapon)
            return true;
    }
    return false;
}

static bool can_hurt_an_enemy(const Content *content, const Body *body)
{
    for (const Body *other = content->bodies.items; other < content->bodies.items + content->bodies.count; other++) {
        if (are_enemies(&body->allegiance, &other->allegiance) && other->fighter.max_health > 0.0f)
            return true;
    }
    return false;
}

static void check_attack(Lint *lint, uint32_t archetype)
{
    const Content *content = lint->content;
    const Body *body = &content->bodies.items[archetype];
    const Node *attack = node_find(lint->nodes.items[0], is_attack);
    if (!attack)
        return;
    if (!is_armed(content, body) && !node_find(lint->nodes.items[0], may_take_a_weapon))
        lint_warn(lint, attack, attack->task->at, WARN_HARMLESS_ATTACK,
                  "'%s' has nothing to attack with; give that archetype a `weapon`",
                  content->archetypes.items[archetype]);
    else if (body->allegiance.hostile_to != 0 && !can_hurt_an_enemy(content, body))
        lint_warn(lint, attack, attack->task->at, WARN_HARMLESS_ATTACK,
                  "no enemy of '%s' can be hurt; give their archetypes `health`", content->archetypes.items[archetype]);
}

/* One with senses that can be hurt may be meant only to strike back, unless nobody in the world has an enemy. */
static bool lacks_enemies(const Content *content, uint32_t archetype)
{
    const Body *body = &content->bodies.items[archetype];
    uint64_t enmities = 0;
    for (uint32_t i = 0; i < content->bodies.count; i++)
        enmities |= content->bodies.items[i].allegiance.hostile_to;
    bool may_strike_back = content->brains.items[archetype].senses && body->fighter.max_health > 0.0f;
    return enmities == 0 || (body->allegiance.hostile_to == 0 && !may_strike_back);
}

static const Location *where_it_reads_target(const Content *content, const Node *node)
{
    const Key *const *sensed = content->ai.sensing.keys;
    for (const KeyUse *use = node->task->source->keys; use; use = use->next) {
        if (use->key == sensed[SENSED_TARGET] || use->key == sensed[SENSED_SEES_TARGET])
            return &use->at;
    }
    return NULL;
}

/* Cover is `against` threats unless it is told otherwise, and is none the worse if there are none. */
static const Location *where_it_asks_of_threats(const Node *node)
{
    const SpotQuery *query = node_query(node);
    if (!query)
        return NULL;
    bool asks = query->around.kind == SUBJECT_THREATS;
    for (uint32_t i = 0; i < query->test_count; i++)
        asks |= query->tests[i].subject.kind == SUBJECT_THREATS || query->tests[i].versus.kind == SUBJECT_THREATS;
    return asks ? &node->task->at : NULL;
}

static void check_enemies(Lint *lint, uint32_t archetype)
{
    const Content *content = lint->content;
    if (!lacks_enemies(content, archetype))
        return;
    for (uint32_t i = 0; i < lint->nodes.count; i++) {
        const Node *node = lint->nodes.items[i];
        const Location *at = content->brains.items[archetype].senses ? where_it_reads_target(content, node) : NULL;
        const char *so = at ? "it looks out for nobody" : "the `threats` of this query are nobody";
        at = at ? at : where_it_asks_of_threats(node);
        if (!at || !node->is_reached)
            continue;
        lint_warn(lint, node, *at, WARN_NO_ENEMIES,
                  "'%s' has no enemies, so %s; give it a `faction`, and that `enemies` under `factions`",
                  content->archetypes.items[archetype], so);
        return;
    }
}

void lint_fights(Lint *lint)
{
    for (uint32_t archetype = 0; archetype < lint->content->brains.count; archetype++) {
        if (lint->content->brains.items[archetype].program != lint->program)
            continue;
        check_attack(lint, archetype);
        check_enemies(lint, archetype);
    }
}

#include "ai/target.h"

#include <string.h>

static const Field POINT = {"point", FIELD_POINT, 0};

static bool is_meant_as_point(const char *text)
{
    bool is_numbers = text[strspn(text, "0123456789+-., []()")] == '\0';
    return strchr(text, ';') || (is_numbers && (strchr(text, ',') || strchr(text, ' ')));
}

void target_aim_at(Target *target, Value value)
{
    target->is_aimed = true;
    target->kind = value.type == VALUE_ENTITY ? TARGET_ENTITY : TARGET_POINT;
    if (target->kind == TARGET_ENTITY)
        target->entity = value.entity;
    else
        target->point = value.position;
}

bool target_check(const Target *target, const char *port, Problem *problem)
{
    Vec3 point;
    Problem cause;
    if (!target->text || !is_meant_as_point(target->text) || field_parse(&POINT, target->text, &point, &cause))
        return true;
    return problem_set(problem, "%s %s", port, cause.text);
}

/* False if there is no text, or it names nothing. */
static bool bind_among(Target *target, const Binder *binder, uint32_t kinds)
{
    Problem problem;
    Named named;
    if (!target->text)
        return false;
    if (field_parse(&POINT, target->text, &target->point, &problem))
        return true;
    if (!binder->find(binder, target->text, kinds, &named))
        return false;

    target->kind = named.kind == NAME_OF_ARCHETYPE ? TARGET_ARCHETYPE : TARGET_POINT;
    if (target->kind == TARGET_ARCHETYPE)
        target->archetype = named.number;
    else
        target->point = binder->places->of[named.kind].items[named.number].volume.base;
    return true;
}

void target_bind(Target *target, const Binder *binder)
{
    bind_among(target, binder, 1u << PLACE_MARKER | 1u << NAME_OF_ARCHETYPE);
}

void target_bind_place(Target *target, const Binder *binder)
{
    if (bind_among(target, binder, 1u << PLACE_MARKER))
        binder->expect_ground(binder, target->point);
}

bool target_check_ports(const void *ports, Problem *problem)
{
    return target_check(ports, "target", problem);
}

void target_bind_ports(void *ports, const Binder *binder)
{
    target_bind(ports, binder);
}

bool target_find(const Target *target, const Mind *mind, Belief *out)
{
    if (target->kind == TARGET_ARCHETYPE)
        return beliefs_nearest(mind, (BeliefQuery){target->archetype, target->range_m}, out, 1) > 0;
    if (target->kind == TARGET_ENTITY)
        return beliefs_about(mind, target->entity, out);
    *out = (Belief){.position = target->point, .footing = target->point};
    return !position_is_nowhere(target->point);
}

bool target_track(const Target *target, const Mind *mind, EntityId *chosen, Belief *out)
{
    if (target->kind == TARGET_ARCHETYPE && !entity_id_is_nobody(*chosen))
        return beliefs_about(mind, *chosen, out);
    if (!target_find(target, mind, out))
        return false;
    *chosen = out->id;
    return true;
}

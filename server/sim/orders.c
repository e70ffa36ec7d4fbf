#include "server/sim/orders.h"

#include "server/sim/edits.h"
#include "server/sim/intents.h"
#include "world/core/utf8.h"

EntityId order_find(const Sim *sim, const Npcd__Link__Id *given)
{
    if (!given)
        return NOBODY;
    EntityId id = given->game != 0 ? aliases_find_entity(&sim->game_link->aliases, sim->world, given->game)
                                   : entity_of_public_id(given->npcd);
    return entities_exists(&sim->world->entities, id) ? id : NOBODY;
}

bool order_read_anyone(const OrderCall *call, const Npcd__Link__Id *given, const char *what, EntityId *id)
{
    *id = order_find(call->sim, given);
    return !entity_id_is_nobody(*id) || !given || (given->game == 0 && given->npcd == 0) ||
           problem_set(call->problem, "%s: nobody has the %s id %llu now", what, given->game != 0 ? "game" : "npcd",
                       (unsigned long long)(given->game != 0 ? given->game : given->npcd));
}

bool order_read_someone(const OrderCall *call, const Npcd__Link__Id *given, const char *what, EntityId *id)
{
    return order_read_anyone(call, given, what, id) &&
           (!entity_id_is_nobody(*id) || problem_set(call->problem, "%s is missing", what));
}

bool order_read_living(const OrderCall *call, const Npcd__Link__Id *given, const char *what, EntityId *id)
{
    return order_read_someone(call, given, what, id) &&
           (!call->world->entities.is_dead[id->slot] || problem_set(call->problem, "%s is dead", what));
}

bool order_check_number(const OrderCall *call, float number, const char *what, float least, float most)
{
    return (number >= least && number <= most) || problem_set(call->problem, "%s must be from %g to %g, not %g", what,
                                                              (double)least, (double)most, (double)number);
}

bool order_check_yaw(const OrderCall *call, float yaw)
{
    return order_check_number(call, yaw, "yaw", -LARGEST_YAW, LARGEST_YAW);
}

bool order_read_point(const OrderCall *call, const Npcd__Link__Vec3 *given, const char *what, Vec3 *point)
{
    if (!given)
        return problem_set(call->problem, "%s is missing", what);
    *point = (Vec3){given->x, given->y, given->z};
    return vec3_dot(*point, *point) <= square(FARTHEST_ORDER_M) ||
           problem_set(call->problem, "%s must be within %g m of the origin", what, (double)FARTHEST_ORDER_M);
}

bool order_read_value(const OrderCall *call, const Npcd__Link__Key *given, Value *value)
{
    switch (given->value_case) {
    case NPCD__LINK__KEY__VALUE_FLAG:
        *value = value_integer(given->flag != 0);
        return true;
    case NPCD__LINK__KEY__VALUE_INTEGER:
        *value = value_integer(given->integer);
        return true;
    case NPCD__LINK__KEY__VALUE_NUMBER:
        *value = value_real(given->number);
        return isfinite(given->number) || problem_set(call->problem, "'%.63s' must be finite", given->name);
    case NPCD__LINK__KEY__VALUE_TEXT:
        *value = value_text(given->text);
        return (value->text.length <= MAX_TEXT_BYTES && utf8_is_valid(given->text, value->text.length)) ||
               problem_set(call->problem, "text must be UTF-8, of at most %d bytes", MAX_TEXT_BYTES);
    case NPCD__LINK__KEY__VALUE_ENTITY:
        *value = value_entity(NOBODY);
        return order_read_anyone(call, given->entity, "entity", &value->entity);
    case NPCD__LINK__KEY__VALUE_POSITION:
        *value = value_position(NOWHERE);
        return order_read_point(call, given->position, "position", &value->position);
    default:
        *value = value_position(NOWHERE);
        return true;
    }
}

bool order_read_archetype(const Content *content, const char *name, uint16_t *archetype, Problem *problem)
{
    *archetype = name[0] ? names_find(&content->archetypes, name) : PLAYER_ARCHETYPE;
    return *archetype != NAME_UNKNOWN || edit_report_unknown_name("archetype", name, content->ai.archetypes, problem);
}

static bool carry_out(const OrderCall *call, const Npcd__Link__Order *order)
{
    switch (order->body_case) {
    case NPCD__LINK__ORDER__BODY_MIRROR:
        return order_mirror(call, order->mirror);
    case NPCD__LINK__ORDER__BODY_SPAWN:
        return order_spawn(call, order->spawn);
    case NPCD__LINK__ORDER__BODY_REMOVE:
        return order_remove(call, order->remove);
    case NPCD__LINK__ORDER__BODY_TELEPORT:
        return order_teleport(call, order->teleport);
    case NPCD__LINK__ORDER__BODY_NOISE:
        return order_noise(call, order->noise);
    case NPCD__LINK__ORDER__BODY_DAMAGE:
        return order_damage(call, order->damage);
    case NPCD__LINK__ORDER__BODY_SET_HEALTH:
        return order_set_health(call, order->set_health);
    case NPCD__LINK__ORDER__BODY_SET_KEY:
        return order_set_key(call, order->set_key);
    case NPCD__LINK__ORDER__BODY_SET_THREAT:
        return order_set_threat(call, order->set_threat);
    case NPCD__LINK__ORDER__BODY_SET_FACTION:
        return order_set_faction(call, order->set_faction);
    case NPCD__LINK__ORDER__BODY_SET_SPEED:
        return order_set_speed(call, order->set_speed);
    case NPCD__LINK__ORDER__BODY_SET_DOOR:
        return order_set_door(call, order->set_door);
    case NPCD__LINK__ORDER__BODY_SET_LIGHT:
        return order_set_light(call, order->set_light);
    case NPCD__LINK__ORDER__BODY_SET_OBSTACLE:
        return order_set_obstacle(call, order->set_obstacle);
    case NPCD__LINK__ORDER__BODY_SET_COMBAT:
        return order_set_combat(call, order->set_combat);
    case NPCD__LINK__ORDER__BODY_RAISE_EVENT:
        return order_raise(call, order->raise_event);
    case NPCD__LINK__ORDER__BODY_ANSWER:
        return order_answer(call, order->answer);
    case NPCD__LINK__ORDER__BODY_COMMAND:
        return order_command(call, order->command);
    default:
        return problem_set(call->problem, "it is empty, or of a kind that only a newer npcd knows");
    }
}

static bool give_intent(const OrderCall *call, const Npcd__Link__Intent *intent)
{
    EntityId who;
    IntentArgument arguments[MAX_INTENT_ARGUMENTS];
    if (!order_read_living(call, intent->who, "who", &who))
        return false;
    if (intent->n_arguments > MAX_INTENT_ARGUMENTS)
        return problem_set(call->problem, "an intent has at most %d arguments", MAX_INTENT_ARGUMENTS);
    for (size_t i = 0; i < intent->n_arguments; i++) {
        arguments[i].name = intent->arguments[i]->name;
        if (!order_read_value(call, intent->arguments[i], &arguments[i].value))
            return false;
    }
    return intent_give(call->sim, who, intent->name, arguments, (uint32_t)intent->n_arguments, call->problem);
}

static void apply_orders(const OrderCall *call, const LinkInput *input)
{
    const Npcd__Link__Orders *orders = input->message->orders;
    uint64_t *applied = call->sim->game_link->session.applied;
    if (orders->sequence != 0 && orders->sequence <= *applied)
        return;
    if (orders->sequence != 0)
        *applied = orders->sequence;
    for (uint32_t i = 0; i < orders->n_orders; i++) {
        if (!carry_out(call, orders->orders[i]) && input->refuse)
            input->refuse(input->context, input, i, call->problem);
    }
    ai_finish_halting(call->sim->ai, call->world);
}

static void give_intents(const OrderCall *call, const LinkInput *input)
{
    const Npcd__Link__Intents *intents = input->message->intents;
    for (uint32_t i = 0; i < intents->n_intents; i++) {
        if (!give_intent(call, intents->intents[i]) && input->refuse)
            input->refuse(input->context, input, i, call->problem);
    }
}

void orders_apply(Sim *sim, const LinkInput *input)
{
    Problem problem;
    OrderCall call = {sim, sim->world, &problem};
    if (input->message->body_case == NPCD__LINK__TO_NPCD__BODY_ORDERS)
        apply_orders(&call, input);
    else if (input->message->body_case == NPCD__LINK__TO_NPCD__BODY_INTENTS)
        give_intents(&call, input);
}

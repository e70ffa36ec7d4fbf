/* What is on the inspector's screen. */
#include "server/admin/route.h"
#include "server/admin/rows.h"
#include "world/clock.h"
#include "world/core/angle.h"

enum { MOST_PATHS = 300, MOST_MINDS = 1000, MOST_NOTED = 500, CORNERS_SHOWN = 12, METERS_SHOWN = 2 };
enum { MOST_SIGHTS = 12, RAYS_PER_SIGHT = 33, HALVINGS_PER_RAY = 7 };
enum { FLAG_PLAYER = 1, FLAG_DEAD = 2, FLAG_CROUCHING = 4, FLAG_SEES_TARGET = 8, FLAG_REDUCED = 16, FLAG_FAR = 32 };

typedef struct {
    Vec2 min, max;
    uint32_t storey, limit;
    bool with_paths, with_minds, with_sights;
    Tick since;
} Arguments;

static const Field VIEW[] = {
    {"min_x", FIELD_REAL, offsetof(Arguments, min.x), "-1e9", -1e9, 1e9, "the west edge"},
    {"min_z", FIELD_REAL, offsetof(Arguments, min.z), "-1e9", -1e9, 1e9, "the north edge"},
    {"max_x", FIELD_REAL, offsetof(Arguments, max.x), "1e9", -1e9, 1e9, "the east edge"},
    {"max_z", FIELD_REAL, offsetof(Arguments, max.z), "1e9", -1e9, 1e9, "the south edge"},
    {"storey", FIELD_COUNT, offsetof(Arguments, storey), NULL, 0, UINT32_MAX, "only this one, from 0"},
    {"limit", FIELD_COUNT, offsetof(Arguments, limit), "2000", 1, 20000,
     "with more agents than this, only a share is listed"},
    {"paths", FIELD_BOOL, offsetof(Arguments, with_paths), "false", 0, 0, "add their routes"},
    {"minds", FIELD_BOOL, offsetof(Arguments, with_minds), "false", 0, 0,
     "add their homes, and where they last knew their targets to be"},
    {"sights", FIELD_BOOL, offsetof(Arguments, with_sights), "false", 0, 0, "add where walls cut enemies' sight short"},
    {"since", FIELD_U64, offsetof(Arguments, since), .help = "add the events after this tick", .placeholder = "TICK"},
};

typedef struct {
    Admin *admin;
    const Arguments *wanted;
    bool has_storey;
    ARRAY_OF(uint32_t) slots;
    RowText text;
} Viewing;

static bool is_near(const Arguments *wanted, Vec3 point, float margin_m)
{
    return point.x >= wanted->min.x - margin_m && point.x <= wanted->max.x + margin_m &&
           point.z >= wanted->min.z - margin_m && point.z <= wanted->max.z + margin_m;
}

static bool shows(const Viewing *viewing, Vec3 point, float margin_m)
{
    return is_near(viewing->wanted, point, margin_m) &&
           (!viewing->has_storey || admin_storey_at(viewing->admin, point) == viewing->wanted->storey);
}

/* Going by slot keeps the same agents from one answer to the next, and a power of two keeps most of them as it changes.
 */
static void gather(Viewing *viewing)
{
    const Entities *entities = &viewing->admin->sim->world->entities;
    viewing->slots.items = memory_alloc(entities->table.rows, sizeof(uint32_t));
    uint32_t *slots = viewing->slots.items;
    uint32_t total = 0, stride = 1;
    for (uint32_t slot = 0; slot < entities->table.rows; slot++) {
        if (entities->is_on_site[slot] && is_near(viewing->wanted, entities->position[slot], 0.0f) &&
            (!viewing->has_storey || admin_storey_of(viewing->admin, slot) == viewing->wanted->storey))
            slots[total++] = slot;
    }
    while (total / stride > viewing->wanted->limit)
        stride *= 2;
    for (uint32_t i = 0; i < total; i++) {
        if ((slots[i] & (stride - 1)) == 0 || entities->kind[slots[i]] == ENTITY_PLAYER)
            slots[viewing->slots.count++] = slots[i];
    }
    rows_add(&viewing->text, "total", total);
    rows_add(&viewing->text, "stride", stride);
}

static const SensesDef *senses_of(const Sim *sim, uint32_t slot)
{
    return sim->content->brains.items[sim->world->entities.archetype[slot]].senses;
}

static int flags_of(const Sim *sim, uint32_t slot)
{
    const Entities *entities = &sim->world->entities;
    return (entities->kind[slot] == ENTITY_PLAYER ? FLAG_PLAYER : 0) | (entities->is_dead[slot] ? FLAG_DEAD : 0) |
           (world_is_crouching(sim->world, slot) ? FLAG_CROUCHING : 0) |
           (senses_of(sim, slot) && ai_sees_target(sim->ai, slot) ? FLAG_SEES_TARGET : 0) |
           (entities->detail[slot] == DETAIL_REDUCED ? FLAG_REDUCED : 0) |
           (entities->detail[slot] == DETAIL_FAR ? FLAG_FAR : 0);
}

static int64_t health_percent(const World *world, uint32_t slot)
{
    const Fighter *fighter = world_fighter(world, slot);
    if (fighter->max_health == 0.0f)
        return -1;
    float wounds = fighters_wounds_now(&world->combat.fighters, slot, fighter, world_tick(world), world->def.tick_rate);
    return world->entities.is_dead[slot] ? 0
                                         : (int64_t)ceilf(100.0f * max_f32(1.0f - wounds / fighter->max_health, 0.0f));
}

static int64_t meter_percent(const Sim *sim, uint32_t slot, uint32_t meter)
{
    const SensesDef *senses = senses_of(sim, slot);
    if (!senses || meter >= senses->meter_count)
        return -1;
    return (int64_t)value_number(entry_value(board_read(ai_memory(sim->ai, slot), senses->meters[meter].key)));
}

static int64_t wakes_in(const Sim *sim, uint32_t slot)
{
    Tick wake_tick = sim->ai->brains.wake_tick[slot], now = world_tick(sim->world);
    return wake_tick == TICK_NEVER ? -1 : wake_tick <= now ? 1 : (int64_t)(wake_tick - now) + 1;
}

static void open_row(Viewing *viewing, uint32_t slot)
{
    rows_open(&viewing->text, NULL, '[');
    rows_add(&viewing->text, NULL, (int64_t)entity_public_id(entities_id(&viewing->admin->sim->world->entities, slot)));
}

static void add_ground(RowText *text, Vec3 point)
{
    rows_add(text, NULL, centimetres(point.x));
    rows_add(text, NULL, centimetres(point.z));
}

static void write_agent(Viewing *viewing, uint32_t slot)
{
    const Sim *sim = viewing->admin->sim;
    const World *world = sim->world;
    const Actions *actions = &world->combat.actions;
    Vec3 position = world->entities.position[slot];
    RowText *text = &viewing->text;
    open_row(viewing, slot);
    rows_add(text, NULL, world->entities.archetype[slot]);
    rows_add(text, NULL, sim->ai->brains.state[slot]);
    rows_add(text, NULL, centimetres(position.x));
    rows_add(text, NULL, centimetres(position.y));
    rows_add(text, NULL, centimetres(position.z));
    rows_add(text, NULL, (int64_t)(world->entities.yaw[slot] * 1000.0f));
    rows_add(text, NULL, (int64_t)(world_look_yaw(world, slot) * 1000.0f));
    rows_add(text, NULL, viewing->has_storey ? viewing->wanted->storey : admin_storey_of(viewing->admin, slot));
    rows_add(text, NULL, flags_of(sim, slot));
    rows_add(text, NULL, health_percent(world, slot));
    for (uint32_t meter = 0; meter < METERS_SHOWN; meter++)
        rows_add(text, NULL, meter_percent(sim, slot, meter));
    rows_add(text, NULL, actions_is_running(actions, slot) ? actions->name[slot] : -1);
    rows_add(text, NULL, wakes_in(sim, slot));
    rows_close(text, ']');
}

/* Each of these is false if it has no row. */
static bool write_path(Viewing *viewing, uint32_t slot)
{
    const World *world = viewing->admin->sim->world;
    const Movers *movers = &world->movers;
    if (movers->status[slot] != MOVE_RUNNING || movers->drive[slot] != DRIVE_ROUTE)
        return false;

    const NavMesh *mesh = world_mesh(world, slot);
    Route route = corridor_route(&movers->corridor[slot], mesh, movers->route_end[slot], CORRIDOR_CAPACITY);
    Corner corner = {.leaves_from = world_footing(world, slot).position, .kind = CORNER_LINK};
    open_row(viewing, slot);
    for (uint32_t i = 0, first = 0; i < CORNERS_SHOWN && corner.kind != CORNER_END; i++, first = corner.portal + 1) {
        corner = route_next_corner(mesh, &route, first, corner.leaves_from);
        add_ground(&viewing->text, corner.position);
        if (corner.kind == CORNER_LINK)
            add_ground(&viewing->text, corner.leaves_from);
    }
    rows_close(&viewing->text, ']');
    return true;
}

static bool write_mind(Viewing *viewing, uint32_t slot)
{
    const Sim *sim = viewing->admin->sim;
    if (!senses_of(sim, slot))
        return false;
    Perception *perception = &sim->ai->perceptions.perception[slot];
    const Contact *target =
        entity_id_is_nobody(perception->target) ? NULL : perception_find(perception, perception->target);
    open_row(viewing, slot);
    add_ground(&viewing->text, sim->ai->brains.home[slot]);
    if (target) {
        rows_add(&viewing->text, NULL, (int64_t)entity_public_id(target->id));
        add_ground(&viewing->text, target->position);
    }
    rows_close(&viewing->text, ']');
    return true;
}

static float clear_distance_m(const World *world, Vec3 eyes, float yaw, float range_m)
{
    Vec2 way = yaw_direction(yaw);
    float clear_m = 0.0f, tried_m = range_m, step_m = range_m;
    for (int i = 0; i <= HALVINGS_PER_RAY && clear_m < range_m; i++) {
        if (world_sight_is_clear(world, eyes, (Vec3){eyes.x + way.x * tried_m, eyes.y, eyes.z + way.z * tried_m}))
            clear_m = tried_m;
        step_m /= 2.0f;
        tried_m = clear_m + step_m;
    }
    return clear_m;
}

static bool write_sight(Viewing *viewing, uint32_t slot)
{
    const Sim *sim = viewing->admin->sim;
    const World *world = sim->world;
    const SensesDef *senses = senses_of(sim, slot);
    if (!senses || senses->sight.range_m == 0.0f || world->entities.is_dead[slot] ||
        !are_enemies(world_allegiance(world, slot), &sim->content->bodies.items[PLAYER_ARCHETYPE].allegiance))
        return false;

    float cone = senses->sight.cone_degrees * PI / 180.0f;
    open_row(viewing, slot);
    for (int ray = 0; ray < RAYS_PER_SIGHT; ray++) {
        float yaw = world_look_yaw(world, slot) + cone * ((float)ray / (RAYS_PER_SIGHT - 1) - 0.5f);
        float clear_m = clear_distance_m(world, world_eyes(world, slot), yaw, senses->sight.range_m);
        rows_add(&viewing->text, NULL, centimetres(clear_m));
    }
    rows_close(&viewing->text, ']');
    return true;
}

static void write_list(Viewing *viewing, const char *name, uint32_t most, bool (*write)(Viewing *, uint32_t))
{
    rows_open(&viewing->text, name, '[');
    for (uint32_t i = 0, count = 0; i < viewing->slots.count && count < most; i++)
        count += write(viewing, viewing->slots.items[i]);
    rows_close(&viewing->text, ']');
}

static void describe_switches(const World *world, json_t *view)
{
    json_t *doors = json_array(), *lights = json_array();
    for (uint32_t door = 0; door < world->doors.state.table.rows; door++)
        json_array_append_new(doors, json_string(DOOR_STATE_NAMES[doors_state(&world->doors, (uint16_t)door)]));
    for (uint32_t light = 0; light < world->lights.table.rows; light++)
        json_array_append_new(lights, json_boolean(world->lights.is_on[light]));
    json_object_set_new(view, "doors", doors);
    json_object_set_new(view, "lights", lights);
}

static json_t *describe_obstacles(const Viewing *viewing)
{
    const ObstacleTable *state = &viewing->admin->sim->world->obstacles.state;
    json_t *obstacles = json_array();
    for (uint32_t row = 0; row < state->table.rows; row++) {
        const Volume *volume = &state->volume[row];
        if (state->is_present[row] && shows(viewing, volume->base, volume->radius_m + volume->size.x + volume->size.z))
            json_array_append_new(obstacles, admin_describe_volume(viewing->admin, volume));
    }
    return obstacles;
}

static json_t *describe_items(const Viewing *viewing)
{
    const Sim *sim = viewing->admin->sim;
    const GroundItems *ground = &sim->world->combat.ground;
    json_t *items = json_array();
    for (uint32_t row = 0; row < ground->table.rows; row++) {
        Stack stack = ground->stack[row];
        if (stack.item != 0 && shows(viewing, ground->position[row], 0.0f))
            json_array_append_new(items, json_pack("{so si so si}", "item",
                                                   json_of_text(sim->content->items.items[stack.item - 1]), "count",
                                                   stack.count, "at", json_of_point(ground->position[row]), "storey",
                                                   admin_storey_at(viewing->admin, ground->position[row])));
    }
    return items;
}

static json_t *describe_event(const Published *published, const SeenEvent *seen, Vec3 at)
{
    static const char *const KINDS[] = {
        [NPCD_NOISE] = "noise", [NPCD_HIT] = "hit",      [NPCD_DEATH] = "death",   [NPCD_BARK] = "bark",
        [NPCD_MISS] = "miss",   [NPCD_THROWN] = "throw", [NPCD_SPEECH] = "speech", [NPCD_GAME_EVENT] = "game"};
    const NpcdEvent *event = &seen->event;
    json_t *described = json_object();
    json_object_set_new(described, "tick", json_of_tick(event->tick));
    json_object_set_new(described, "kind", json_string(KINDS[event->kind]));
    json_object_set_new(described, "at", json_of_point(at));
    json_object_set_new(described, "actor", json_of_id((EntityId){event->actor.slot, event->actor.generation}));
    json_object_set_new(described, "subject", json_of_id((EntityId){event->subject.slot, event->subject.generation}));
    json_object_set_new(described, "amount", json_of_real((double)event->amount));
    if (event->kind == NPCD_BARK)
        json_object_set_new(described, "line",
                            json_of_text(published->names[NPCD_LINE_NAMES].names.items[event->name]));
    if (event->kind == NPCD_SPEECH || event->kind == NPCD_GAME_EVENT)
        json_object_set_new(described, "line", json_of_text(seen->text));
    if (event->kind == NPCD_GAME_EVENT)
        json_object_set_new(described, "label", json_of_text(seen->label));
    return described;
}

static json_t *describe_events(const Viewing *viewing)
{
    const Admin *admin = viewing->admin;
    json_t *events = json_array();
    for (uint32_t i = 0; lookout_event_at(&admin->lookout, i); i++) {
        const SeenEvent *seen = lookout_event_at(&admin->lookout, i);
        const NpcdEvent *event = &seen->event;
        Vec3 at = {event->position[0], event->position[1], event->position[2]};
        if (event->tick > viewing->wanted->since &&
            shows(viewing, at, event->kind == NPCD_NOISE ? event->amount : 0.0f))
            json_array_append_new(events, describe_event(&admin->sim->published, seen, at));
    }
    return events;
}

static HttpResponse answer_view(const Call *call)
{
    Admin *admin = call->admin;
    const World *world = admin->sim->world;
    Viewing viewing = {admin, call->arguments, call_has(call, "storey")};
    lookout_renew(&admin->lookout);
    gather(&viewing);

    rows_open(&viewing.text, "agents", '[');
    for (uint32_t i = 0; i < viewing.slots.count; i++) {
        write_agent(&viewing, viewing.slots.items[i]);
        if (viewing.slots.count <= MOST_NOTED)
            lookout_note(&admin->lookout, admin->sim, viewing.slots.items[i]);
    }
    rows_close(&viewing.text, ']');
    write_list(&viewing, "paths", viewing.wanted->with_paths ? MOST_PATHS : 0, write_path);
    write_list(&viewing, "minds", viewing.wanted->with_minds ? MOST_MINDS : 0, write_mind);
    write_list(&viewing, "sights", viewing.wanted->with_sights ? MOST_SIGHTS : 0, write_sight);
    free(viewing.slots.items);

    json_t *rest =
        json_pack("{so so so so}", "tick", json_of_tick(world_tick(world)), "edition", admin_describe_edition(admin),
                  "hour", json_of_real(clock_hour(world)), "control", admin_describe_control(admin));
    describe_switches(world, rest);
    json_object_set_new(rest, "obstacles", describe_obstacles(&viewing));
    json_object_set_new(rest, "items", describe_items(&viewing));
    json_object_set_new(rest, "events", call_has(call, "since") ? describe_events(&viewing) : json_array());
    return rows_finish(&viewing.text, rest);
}

static const ApiRoute ROUTES[] = {
    {METHOD_GET, "/v1/view", "view", "Who and what is in a rectangle, as rows of numbers", answer_view,
     FIELDS_OF(VIEW)},
};
const ApiRoutes VIEW_ROUTES = FIELDS_OF(ROUTES);

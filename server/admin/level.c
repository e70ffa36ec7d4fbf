/* What stays the same from tick to tick: names, places and the navmesh. */
#include "ai/character.h"
#include "config/level/place.h"
#include "server/admin/route.h"
#include "server/admin/rows.h"

#include <string.h>

enum { MAX_SQUARES = 64, ENOUGH_BYTES = 200000 };

#define SAME_FLOOR_M 0.5f

static const NavMesh *baked_mesh(const Admin *admin)
{
    return admin->sim->world->def.level->sizes[0].mesh;
}

uint32_t admin_storey_at(const Admin *admin, Vec3 point)
{
    return admin->storeys.count > 1 ? storeys_of_point(&admin->storeys, baked_mesh(admin), point) : 0;
}

/* Its polygon is of another mesh if it is of another size, or an obstacle has changed its tile. */
uint32_t admin_storey_of(const Admin *admin, uint32_t slot)
{
    const NavMesh *mesh = baked_mesh(admin);
    const World *world = admin->sim->world;
    Vec3 position = world->entities.position[slot];
    PolyId poly = world->entities.poly[slot];
    uint32_t tile = poly >> mesh->index_bits;
    if (admin->storeys.count > 1 && tile < mesh->tile_count &&
        (poly & mesh->index_mask) < mesh->tiles[tile].source.polygon_count) {
        const Bounds *bounds = &nav_poly(mesh, poly)->bounds;
        if (position.y >= bounds->min.y - SAME_FLOOR_M && position.y <= bounds->max.y + SAME_FLOOR_M &&
            position.x >= bounds->min.x && position.x <= bounds->max.x && position.z >= bounds->min.z &&
            position.z <= bounds->max.z)
            return storeys_of_poly(&admin->storeys, mesh, poly);
    }
    return admin_storey_at(admin, position);
}

json_t *admin_describe_volume(const Admin *admin, const Volume *volume)
{
    return json_pack("{so si so so so}", "at", json_of_point(volume->base), "storey",
                     admin_storey_at(admin, volume->base), "size", json_of_point(volume->size), "yaw",
                     json_of_real((double)volume->yaw), "radius", json_of_real((double)volume->radius_m));
}

static json_t *describe_place(const Admin *admin, PlaceKind kind, const Place *place)
{
    json_t *described = admin_describe_volume(admin, &place->volume);
    json_object_set_new(described, "name", json_of_text(place->name));
    if (kind == PLACE_ROUTE) {
        json_t *points = json_array();
        json_t *storeys = json_array();
        for (uint32_t i = 0; i < place->route.count; i++) {
            Vec3 point = place->route.points[i].position;
            json_array_append_new(points, json_of_point(point));
            json_array_append_new(storeys, json_integer(admin_storey_at(admin, point)));
        }
        json_object_set_new(described, "storeys", storeys);
        json_object_set_new(described, "points", points);
        json_object_set_new(described, "loop", json_boolean(place->route.is_loop));
    } else if (kind == PLACE_LINK) {
        json_object_set_new(described, "to", json_of_point(place->link.to));
        json_object_set_new(
            described, "storeys",
            json_pack("[ii]", admin_storey_at(admin, place->volume.base), admin_storey_at(admin, place->link.to)));
        json_object_set_new(described, "kind", json_string(LINK_KIND_NAMES[place->link.kind]));
    } else if (kind == PLACE_AREA) {
        json_object_set_new(described, "type", json_of_text(place->area.type));
    } else if (kind == PLACE_LIGHT) {
        uint32_t storey = storeys_under_point(&admin->storeys, baked_mesh(admin), place->volume.base);
        json_object_set_new(described, "storey", json_integer(storey));
    }
    return described;
}

static json_t *describe_places(const Admin *admin)
{
    const WorldDef *def = &admin->sim->world->def;
    json_t *sections = json_object();
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++) {
        json_t *places = json_array();
        for (uint32_t i = 0; i < def->level->places.of[kind].count; i++)
            json_array_append_new(places, describe_place(admin, kind, &def->level->places.of[kind].items[i]));
        json_object_set_new(sections, PLACE_SYNTAX[kind].section, places);
    }

    json_t *usables = json_array();
    for (const Usable *usable = def->combat.usables; usable < def->combat.usables + def->combat.usable_count; usable++)
        json_array_append_new(usables, json_pack("{so so si}", "name", json_of_text(usable->name), "at",
                                                 json_of_point(usable->position), "storey",
                                                 admin_storey_at(admin, usable->position)));
    json_object_set_new(sections, "usables", usables);
    return sections;
}

static json_t *describe_sight(const SightDef *sight, float ambient_light)
{
    float dark_range_m = sight->range_m * max_f32(ambient_light, sight->night_vision);
    return json_pack("{so so so so}", "range", json_of_real((double)sight->range_m), "dark_range",
                     json_of_real((double)dark_range_m), "cone", json_of_real((double)sight->cone_degrees), "near",
                     json_of_real((double)sight->near_m));
}

static json_t *describe_archetype(const Content *content, uint32_t number)
{
    const SensesDef *senses = content->brains.items[number].senses;
    const Body *body = &content->bodies.items[number];
    json_t *meters = json_array();
    for (uint32_t i = 0; senses && i < senses->meter_count; i++)
        json_array_append_new(meters, json_of_text(senses->meters[i].key->name));

    json_t *described = json_object();
    json_object_set_new(described, "name", json_of_text(content->archetypes.items[number]));
    json_object_set_new(described, "radius", json_of_real((double)body->radius_m));
    json_object_set_new(described, "reach", json_of_real((double)body->fighter.reach_m));
    json_object_set_new(described, "has_brain", json_boolean(content->brains.items[number].program));
    json_object_set_new(
        described, "is_enemy",
        json_boolean(are_enemies(&body->allegiance, &content->bodies.items[PLAYER_ARCHETYPE].allegiance)));
    json_object_set_new(described, "meters", meters);
    const Character *character = content->brains.items[number].character;
    json_object_set_new(described, "talk_range",
                        json_of_real(character && character->persona ? (double)character->persona->range_m : 0.0));
    json_object_set_new(described, "leash", json_of_real(senses ? (double)senses->leash_m : 0.0));
    json_object_set_new(described, "sight",
                        senses ? describe_sight(&senses->sight, content->settings.ambient_light) : json_null());
    return described;
}

static json_t *describe_names(const Names *names)
{
    json_t *list = json_array();
    for (uint32_t i = 0; i < names->count; i++)
        json_array_append_new(list, json_of_text(names->items[i]));
    return list;
}

static json_t *describe_bounds(const Bounds *bounds)
{
    return json_pack("{so so}", "min", json_of_point(bounds->min), "max", json_of_point(bounds->max));
}

static void describe_ground(const Admin *admin, json_t *level)
{
    const NavMesh *mesh = baked_mesh(admin);
    const NavLayout *layout = &mesh->layout;
    json_t *storeys = json_array();
    for (uint32_t i = 0; i < admin->storeys.count; i++)
        json_array_append_new(storeys, describe_bounds(&admin->storeys.bounds[i]));
    json_object_set_new(level, "bounds", describe_bounds(&mesh->bounds));
    json_object_set_new(level, "agent_radius",
                        json_of_real((double)admin->sim->world->def.level->sizes[0].agent.radius_m));
    json_object_set_new(level, "storeys", storeys);
    json_object_set_new(level, "squares",
                        json_pack("{s[oo] so si si}", "origin", json_of_real((double)layout->origin.x),
                                  json_of_real((double)layout->origin.z), "size", json_of_real((double)layout->tile_m),
                                  "columns", layout->columns, "rows", layout->rows));
}

static HttpResponse answer_level(const Call *call)
{
    const Admin *admin = call->admin;
    const Content *content = admin->sim->content;
    json_t *archetypes = json_array(), *layers = json_array();
    for (uint32_t i = 0; i < content->archetypes.count; i++)
        json_array_append_new(archetypes, describe_archetype(content, i));
    for (uint32_t i = 0; i < content->ai.influence.layers.count; i++)
        json_array_append_new(layers, json_of_text(content->ai.influence.layers.items[i].name));

    json_t *level = json_pack("{so so si}", "edition", admin_describe_edition(admin), "world",
                              json_of_text(admin->world_path), "tick_rate", content->settings.tick_rate);
    describe_ground(admin, level);
    json_object_set_new(level, "archetypes", archetypes);
    json_object_set_new(level, "states", describe_names(&content->states));
    json_object_set_new(level, "actions", describe_names(&content->actions));
    json_object_set_new(level, "items", describe_names(&content->items));
    json_object_set_new(level, "layers", layers);
    json_object_set_new(level, "places", describe_places(admin));
    return (HttpResponse){HTTP_OK, level};
}

static void write_polygon(const Admin *admin, PolyId id, RowText *text)
{
    const NavMesh *mesh = baked_mesh(admin);
    const NavPoly *poly = nav_poly(mesh, id);
    rows_open(text, NULL, '[');
    rows_add(text, NULL, storeys_of_poly(&admin->storeys, mesh, id));
    rows_add(text, NULL, poly->area == PLACE_NONE ? 0 : poly->area + 1);
    for (uint32_t i = 0; i < poly->edge_count; i++) {
        const NavEdge *edge = nav_edge(mesh, poly->first_edge + i);
        rows_add(text, NULL, centimetres(edge->a.x));
        rows_add(text, NULL, centimetres(edge->a.y));
        rows_add(text, NULL, centimetres(edge->a.z));
        rows_add(text, NULL, edge->neighbour == NAV_NONE);
    }
    rows_close(text, ']');
}

static void write_square(const Admin *admin, uint32_t square, RowText *text)
{
    const NavMesh *mesh = baked_mesh(admin);
    rows_open(text, NULL, '{');
    rows_add(text, "number", square);
    rows_open(text, "polygons", '[');
    for (uint32_t tile = mesh->first_tile[square]; tile < mesh->first_tile[square + 1]; tile++) {
        for (uint32_t i = 0; i < mesh->tiles[tile].source.polygon_count; i++)
            write_polygon(admin, nav_id(mesh, tile, i), text);
    }
    rows_close(text, ']');
    rows_close(text, '}');
}

/* How many there are; 0 if it is not such a list. */
static uint32_t read_squares(const char *list, uint32_t limit, uint32_t squares[MAX_SQUARES])
{
    for (uint32_t count = 0; count < MAX_SQUARES; count++) {
        size_t length = strspn(list, "0123456789");
        unsigned long long square = strtoull(list, NULL, 10);
        if (length == 0 || square >= limit || (list[length] && list[length] != ','))
            return 0;
        squares[count] = (uint32_t)square;
        if (!list[length])
            return count + 1;
        list += length + 1;
    }
    return 0;
}

static const Field NAVMESH[] = {{"squares", FIELD_TEXT, 0,
                                 .help = "up to 64 numbers of squares, with commas between them", .placeholder = "N,N",
                                 .is_required = true}};

static HttpResponse answer_navmesh(const Call *call)
{
    const NavLayout *layout = &baked_mesh(call->admin)->layout;
    uint32_t squares[MAX_SQUARES];
    uint32_t count = read_squares(*(const char *const *)call->arguments, layout->columns * layout->rows, squares);
    if (count == 0)
        return http_error(HTTP_BAD_REQUEST,
                          "squares must be up to 64 numbers below columns × rows, with commas between them");

    RowText text = {0};
    rows_open(&text, "squares", '[');
    for (uint32_t i = 0; i < count && text.count < ENOUGH_BYTES; i++)
        write_square(call->admin, squares[i], &text);
    rows_close(&text, ']');
    return rows_finish(&text, json_pack("{so}", "edition", admin_describe_edition(call->admin)));
}

static const ApiRoute ROUTES[] = {
    {METHOD_GET, "/v1/level", "level", "Names, places and storeys", answer_level},
    {METHOD_GET, "/v1/navmesh", "navmesh", "The polygons of some squares of the level", answer_navmesh,
     FIELDS_OF(NAVMESH)},
};
const ApiRoutes LEVEL_ROUTES = FIELDS_OF(ROUTES);

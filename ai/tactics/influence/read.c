/* Reading the map: cells, derived layers, and the function `influence`. */
#include "ai/ai.h"
#include "ai/script/evaluate.h"
#include "ai/script/functions.h"
#include "ai/script/script.h"
#include "ai/tactics/influence.h"
#include "world/nav/locate.h"

/* A point that is right on an edge could be taken for either side of it. */
#define INSIDE_M 0.02f

/* Beyond this, the cost of a route could overflow. */
#define LARGEST_VALUE 1e18

Vec3 cell_point(const NavMesh *mesh, PolyId poly, Vec2 middle)
{
    const NavPoly *shape = nav_poly(mesh, poly);
    const NavEdge *edges = nav_edge(mesh, shape->first_edge);
    Vec2 sum = {0};
    for (uint32_t i = 0; i < shape->edge_count; i++)
        sum = vec2_add(sum, vec3_ground(edges[i].a));
    Vec3 nearest = nav_nearest_on_poly(mesh, poly, middle).position;
    Vec2 inwards = vec2_sub(vec2_scale(sum, 1.0f / (float)shape->edge_count), vec3_ground(nearest));
    return vec3_at_height(vec2_add(vec3_ground(nearest), vec2_limit(inwards, INSIDE_M)), nearest.y);
}

static const float *find_cell(const MapReader *reader, const CellKey *key)
{
    const Cells *cells = &reader->map->cells;
    uint32_t hash = cell_hash(key);
    uint32_t row = hash & (cells->table.rows - 1);
    if (cell_key_equal(&cells->key[row], key))
        return &cells->value[row];
    if (cell_key_equal(&cells->key[row ^ 1], key))
        return &cells->value[row ^ 1];

    const CellNotes *notes = reader->notes;
    uint32_t note = notes ? notes->latest[hash % MAX_CELL_NOTES] : 0;
    return notes && note < notes->count && cell_key_equal(&notes->keys[note], key) ? &notes->values[note] : NULL;
}

static void note_cell(CellNotes *notes, const CellKey *key, float value)
{
    if (notes->count == MAX_CELL_NOTES) {
        notes->counts.cells_not_kept++;
        return;
    }
    notes->latest[cell_hash(key) % MAX_CELL_NOTES] = (uint16_t)notes->count;
    notes->keys[notes->count] = *key;
    notes->values[notes->count++] = value;
}

static float read_cell(const MapReader *reader, uint32_t number, NavPoint place)
{
    const Layer *layer = &reader->layers.items[number];
    const Viewpoint *viewpoint = &reader->viewpoint;
    Vec2 square = {floorf(place.position.x / layer->cell_m), floorf(place.position.z / layer->cell_m)};
    CellKey key = {
        .refresh = *reader->map->clock.refresh,
        .map = (2 * faction_number(viewpoint->allegiance) + viewpoint->has_senses) * MAX_LAYERS + number,
        .poly = place.poly,
        .square = (uint32_t)(uint16_t)(int32_t)square.x << 16 | (uint16_t)(int32_t)square.z,
    };
    const float *known = find_cell(reader, &key);
    if (known)
        return *known;

    Vec2 middle = vec2_scale(vec2_add(square, (Vec2){0.5f, 0.5f}), layer->cell_m);
    place.position = cell_point(influence_mesh(reader->world), place.poly, middle);
    SpreadQuestion question = {reader->world, &reader->map->sources, layer, number, *viewpoint};
    ReadCounts uncounted = {0};
    float value = spread_value(&question, place, reader->notes ? &reader->notes->counts : &uncounted);
    if (reader->notes)
        note_cell(reader->notes, &key, value);
    return value;
}

/* What gives no usable number, as after a division by zero, is 0. */
static float derive(const Layer *layer, const Value *values)
{
    Mind mind = {.guests = values};
    Evaluation evaluation;
    evaluation.mind = &mind;
    Value value;
    if (!evaluate_statement(layer->expression->statements[0], &evaluation, &value) || !value_is_number(value))
        return 0.0f;
    double number = value_number(value);
    return fabs(number) <= LARGEST_VALUE ? (float)number : 0.0f;
}

float influence_read(const MapReader *reader, uint32_t layer, NavPoint place)
{
    const Layer *layers = reader->layers.items;
    assert(layer < reader->layers.count);
    if (reader->notes)
        reader->notes->counts.reads++;
    if (!layers[layer].expression)
        return read_cell(reader, layer, place);

    Value values[MAX_LAYERS];
    for (uint32_t inputs = layers[layer].inputs; inputs != 0; inputs &= inputs - 1) {
        uint32_t input = (uint32_t)__builtin_ctz(inputs);
        float value = layers[input].expression ? derive(&layers[input], values) : read_cell(reader, input, place);
        values[input] = value_real((double)value);
    }
    return derive(&layers[layer], values);
}

MapReader influence_reader(const Ai *ai, const World *world, uint32_t archetype, CellNotes *notes)
{
    Viewpoint viewpoint = {&world->def.bodies[archetype].allegiance, ai->def.brains[archetype].senses != NULL};
    return (MapReader){ai->influence, world, ai->def.influence.layers, viewpoint, notes};
}

static float read_as(const Mind *mind, uint32_t layer, NavPoint place)
{
    Viewpoint viewpoint = {mind_allegiance(mind), mind->def->senses != NULL};
    MapReader reader = {mind->influence, mind->world, mind->content->influence.layers, viewpoint,
                        mind->outbox ? &mind->outbox->cells : NULL};
    return influence_read(&reader, layer, place);
}

float influence_at(const Mind *mind, uint32_t layer, Vec3 point)
{
    NavPoint place;
    return influence_locate(mind->world, point, &place) ? read_as(mind, layer, place) : 0.0f;
}

float influence_on(const Mind *mind, uint32_t layer, NavPoint place)
{
    bool is_on_own_mesh = mind_body(mind)->size == 0 && place.poly != NAV_NONE;
    return is_on_own_mesh ? read_as(mind, layer, place) : influence_at(mind, layer, place.position);
}

static Value get_influence(const FunctionCall *call)
{
    uint32_t layer = (uint32_t)call->arguments[0].integer;
    if (call->count > 1)
        return value_real((double)influence_at(call->mind, layer, call->arguments[1].position));
    return value_real((double)influence_on(call->mind, layer, mind_place(call->mind)));
}

/* clang-format off */
static const Function FUNCTIONS[] = {
    {"influence", "influence('layer'[, place])", "the layer's value here, or at that place, as its faction knows it",
     TYPES_NUMBER, get_influence, {PARAMETER_LAYER, PARAMETER_PLACE}, 1, .needs_world = true, .is_unsteady = true},
};
/* clang-format on */

const FunctionFamily INFLUENCE_FUNCTIONS = {FUNCTIONS, COUNT_OF(FUNCTIONS)};

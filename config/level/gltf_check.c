#include "config/level/gltf_check.h"

#include "config/level/model.h"
#include "world/core/slips.h"

#include <string.h>

#define EXPORT_AGAIN "export the file again"

enum { TYPE_U8 = 5121, TYPE_U16 = 5123, TYPE_U32 = 5125, TYPE_FLOAT = 5126 };
enum { MAX_PRIMITIVES = 1000000 };
enum { MODE_TRIANGLES = 4, MODE_STRIP = 5, MODE_FAN = 6 };

/* These change what the numbers in a buffer mean, or where meshes are. */
static const struct {
    const char *name;
    const char *list; /* a file that only uses meshopt has plain data to fall back on */
    const char *advice;
} UNREADABLE[] = {
    {"EXT_meshopt_compression", "extensionsRequired", "export it without meshopt compression (gltfpack: -noq, no -c)"},
    {"KHR_meshopt_compression", "extensionsRequired", "export it without meshopt compression (gltfpack: -noq, no -c)"},
    {"EXT_mesh_gpu_instancing", "extensionsUsed", "export it with GPU instances turned off"},
};

json_t *gltf_item(const json_t *root, const char *array, const json_t *index)
{
    return json_is_integer(index) ? json_array_get(json_object_get(root, array), (size_t)json_integer_value(index))
                                  : NULL;
}

/* A double, so that sums and products of them cannot overflow. One that is impossible is larger than any file. */
static double amount(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!value)
        return 0.0;
    return json_is_integer(value) && json_integer_value(value) >= 0 ? json_number_value(value) : 1e18;
}

static bool is_text(const json_t *value, const char *text)
{
    return json_is_string(value) && strcmp(json_string_value(value), text) == 0;
}

static bool check_extensions(const json_t *root, Problem *problem)
{
    for (size_t u = 0; u < COUNT_OF(UNREADABLE); u++) {
        const json_t *list = json_object_get(root, UNREADABLE[u].list);
        for (size_t i = 0; i < json_array_size(list); i++) {
            if (is_text(json_array_get(list, i), UNREADABLE[u].name))
                return problem_set(problem, "the file uses %s, which npcd cannot read; %s", UNREADABLE[u].name,
                                   UNREADABLE[u].advice);
        }
    }
    return true;
}

static bool fits_view(const json_t *root, const json_t *user, double count, double item_bytes)
{
    const json_t *view = gltf_item(root, "bufferViews", json_object_get(user, "bufferView"));
    const json_t *buffer = gltf_item(root, "buffers", json_object_get(view, "buffer"));
    double stride = amount(view, "byteStride") > 0.0 ? amount(view, "byteStride") : item_bytes;
    return buffer && stride >= item_bytes &&
           amount(view, "byteOffset") + amount(view, "byteLength") <= amount(buffer, "byteLength") &&
           amount(user, "byteOffset") + stride * (count - 1.0) + item_bytes <= amount(view, "byteLength");
}

static double index_bytes_of(const json_t *indices)
{
    double type = amount(indices, "componentType");
    return type == TYPE_U8 ? 1 : type == TYPE_U16 ? 2 : type == TYPE_U32 ? 4 : 0;
}

static bool sparse_fits(const json_t *root, const json_t *sparse, double item_bytes)
{
    const json_t *indices = json_object_get(sparse, "indices");
    double count = amount(sparse, "count");
    return count >= 1.0 && index_bytes_of(indices) > 0 && fits_view(root, indices, count, index_bytes_of(indices)) &&
           fits_view(root, json_object_get(sparse, "values"), count, item_bytes);
}

static bool fits_buffer(const json_t *root, const json_t *accessor, double item_bytes, bool is_compressed)
{
    double count = amount(accessor, "count");
    const json_t *sparse = json_object_get(accessor, "sparse");
    if (count < 1.0 || count > 3.0 * MAX_MODEL_TRIANGLES || (sparse && !sparse_fits(root, sparse, item_bytes)))
        return false;
    return json_object_get(accessor, "bufferView") ? fits_view(root, accessor, count, item_bytes)
                                                   : is_compressed || sparse;
}

static bool check_primitive(const json_t *root, const json_t *primitive, size_t mesh, Problem *problem)
{
    const json_t *draco = json_object_get(json_object_get(primitive, "extensions"), GLTF_DRACO);
    const json_t *positions =
        gltf_item(root, "accessors", json_object_get(json_object_get(primitive, "attributes"), "POSITION"));
    if (!positions || !is_text(json_object_get(positions, "type"), "VEC3"))
        return problem_set(problem, "mesh %zu has no positions; " EXPORT_AGAIN, mesh);
    if (amount(positions, "componentType") != TYPE_FLOAT)
        return problem_set(problem,
                           "mesh %zu has quantized positions, which npcd cannot read; export it without "
                           "KHR_mesh_quantization (gltfpack: -noq)",
                           mesh);
    if (!fits_buffer(root, positions, sizeof(Vec3), draco) || (draco && !fits_view(root, draco, 1.0, 1.0)))
        return problem_set(problem, "the positions of mesh %zu lie outside their buffer; " EXPORT_AGAIN, mesh);
    if (amount(primitive, "mode") > MODE_FAN)
        return problem_set(problem, "the mode of mesh %zu is not a number from 0 to 6; " EXPORT_AGAIN, mesh);
    if (!json_object_get(primitive, "indices"))
        return true;

    const json_t *indices = gltf_item(root, "accessors", json_object_get(primitive, "indices"));
    double index_bytes = index_bytes_of(indices);
    if (index_bytes == 0 || !is_text(json_object_get(indices, "type"), "SCALAR"))
        return problem_set(problem, "the indices of mesh %zu are not whole numbers; " EXPORT_AGAIN, mesh);
    if (!fits_buffer(root, indices, index_bytes, draco))
        return problem_set(problem, "the indices of mesh %zu lie outside their buffer; " EXPORT_AGAIN, mesh);
    return true;
}

static uint64_t primitive_triangle_count(const json_t *root, const json_t *primitive)
{
    const json_t *corners = json_object_get(primitive, "indices");
    if (!corners)
        corners = json_object_get(json_object_get(primitive, "attributes"), "POSITION");
    uint64_t count = (uint64_t)amount(gltf_item(root, "accessors", corners), "count");
    double mode = json_object_get(primitive, "mode") ? amount(primitive, "mode") : MODE_TRIANGLES;
    if (mode == MODE_STRIP || mode == MODE_FAN)
        return count > 2 ? count - 2 : 0;
    return mode == MODE_TRIANGLES ? count / 3 : 0;
}

uint64_t gltf_triangle_count(const json_t *root, const json_t *mesh)
{
    const json_t *primitives = json_object_get(mesh, "primitives");
    uint64_t count = 0;
    for (size_t i = 0; i < json_array_size(primitives); i++)
        count += primitive_triangle_count(root, json_array_get(primitives, i));
    return count;
}

static bool check_meshes(const json_t *root, Problem *problem)
{
    const json_t *meshes = json_object_get(root, "meshes");
    for (size_t m = 0; m < json_array_size(meshes); m++) {
        json_t *primitives = json_object_get(json_array_get(meshes, m), "primitives");
        for (size_t i = json_array_size(primitives); i-- > 0;) {
            if (!check_primitive(root, json_array_get(primitives, i), m, problem))
                return false;
            if (primitive_triangle_count(root, json_array_get(primitives, i)) == 0)
                json_array_remove(primitives, i);
        }
    }
    return true;
}

typedef struct {
    const json_t *root;
    bool *is_seen; /* by node */
    uint64_t triangle_count, primitive_count;
    double vertex_count;
} Walk;

/* assimp copies all of a primitive's positions, however few its faces use. */
static double count_vertices(const json_t *root, const json_t *mesh)
{
    const json_t *primitives = json_object_get(mesh, "primitives");
    double count = 0.0;
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *attributes = json_object_get(json_array_get(primitives, i), "attributes");
        count += amount(gltf_item(root, "accessors", json_object_get(attributes, "POSITION")), "count");
    }
    return count;
}

/* assimp passes over a transform that it cannot read, and would leave the node somewhere else. */
static bool check_transform(const json_t *node, long long number, Problem *problem)
{
    static const struct {
        const char *key;
        size_t count;
    } PARTS[] = {{"translation", 3}, {"rotation", 4}, {"scale", 3}, {"matrix", 16}};

    for (size_t p = 0; p < COUNT_OF(PARTS); p++) {
        const json_t *list = json_object_get(node, PARTS[p].key);
        bool is_sound = json_array_size(list) == PARTS[p].count;
        for (size_t i = 0; is_sound && i < PARTS[p].count; i++)
            is_sound = json_is_number(json_array_get(list, i));
        if (list && !is_sound)
            return problem_set(problem,
                               "the %s of node %lld must be %zu numbers; " DECIMAL_COMMA_ADVICE
                               " and no quotes, or " EXPORT_AGAIN,
                               PARTS[p].key, number, PARTS[p].count);
    }
    return true;
}

static bool check_nodes(Walk *walk, const json_t *list, uint32_t depth, Problem *problem)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *node = gltf_item(walk->root, "nodes", json_array_get(list, i));
        long long number = json_integer_value(json_array_get(list, i));
        if (!json_is_object(node))
            return problem_set(problem, "node index %lld is out of range; " EXPORT_AGAIN, number);
        if (walk->is_seen[number])
            return problem_set(problem, "node %lld is in the scene twice, or inside itself; " EXPORT_AGAIN, number);
        if (depth == MAX_NODE_DEPTH)
            return problem_set(problem, "nodes are nested over %d deep; flatten the scene", MAX_NODE_DEPTH);
        walk->is_seen[number] = true;
        if (!check_transform(node, number, problem))
            return false;

        const json_t *mesh = gltf_item(walk->root, "meshes", json_object_get(node, "mesh"));
        if (!mesh && json_object_get(node, "mesh"))
            return problem_set(problem, "the mesh index of node %lld is out of range; " EXPORT_AGAIN, number);
        walk->primitive_count += json_array_size(json_object_get(mesh, "primitives"));
        if (walk->primitive_count > MAX_PRIMITIVES)
            return problem_set(problem, "the level has over %d primitives; join its meshes", MAX_PRIMITIVES);
        walk->triangle_count += gltf_triangle_count(walk->root, mesh);
        if (walk->triangle_count > MAX_MODEL_TRIANGLES)
            return problem_set(problem, TOO_MANY_TRIANGLES, MAX_MODEL_TRIANGLES);
        walk->vertex_count += count_vertices(walk->root, mesh);
        if (walk->vertex_count > 3.0 * MAX_MODEL_TRIANGLES)
            return problem_set(problem, "the level has over %d vertices; export its collision meshes alone",
                               3 * MAX_MODEL_TRIANGLES);
        if (!check_nodes(walk, json_object_get(node, "children"), depth + 1, problem))
            return false;
    }
    return true;
}

json_t *gltf_scene_nodes(const json_t *root)
{
    const json_t *scene = gltf_item(root, "scenes", json_object_get(root, "scene"));
    return json_object_get(scene ? scene : json_array_get(json_object_get(root, "scenes"), 0), "nodes");
}

bool gltf_check(json_t *root, Problem *problem)
{
    const char *version = json_string_value(json_object_get(json_object_get(root, "asset"), "version"));
    if (!version || version[0] != '2')
        return problem_set(problem, "this is not glTF 2; export it as glTF 2.0");
    if (!check_extensions(root, problem) || !check_meshes(root, problem))
        return false;

    Walk walk = {root, memory_alloc(json_array_size(json_object_get(root, "nodes")), sizeof(bool))};
    bool is_sound = check_nodes(&walk, gltf_scene_nodes(root), 0, problem);
    free(walk.is_seen);
    return is_sound && (walk.triangle_count > 0 ||
                        problem_set(problem, "its scene has no faces; export it again, with its meshes selected"));
}

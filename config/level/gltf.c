#include "config/level/gltf.h"

#include "config/level/gltf_check.h"
#include "config/level/property.h"
#include "config/text.h"

#include <stdio.h>
#include <string.h>

#define COPY_PATH "level.gltf"
#define CUT_SHORT "the file may have been cut short, so copy or export it again"

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, LABEL_BYTES = 32, MAX_JSON_VALUES = 10000000 };

static uint32_t u32_at(Bytes bytes, size_t offset)
{
    uint32_t value;
    memcpy(&value, bytes.data + offset, sizeof value);
    return value;
}

/* Takes a chunk off the front of *rest. */
static bool take_chunk(Bytes *rest, const char type[4], Bytes *chunk)
{
    if (rest->size < CHUNK_HEADER_BYTES || memcmp(rest->data + 4, type, 4) != 0 ||
        u32_at(*rest, 0) > rest->size - CHUNK_HEADER_BYTES)
        return false;
    *chunk = (Bytes){rest->data + CHUNK_HEADER_BYTES, u32_at(*rest, 0)};
    *rest = (Bytes){chunk->data + chunk->size, rest->size - CHUNK_HEADER_BYTES - chunk->size};
    return true;
}

static bool split_glb(Bytes bytes, Bytes *text, Bytes *binary, Problem *problem)
{
    if (bytes.size < GLB_HEADER_BYTES || u32_at(bytes, 8) > bytes.size)
        return problem_set(problem, "it ends early, after %zu bytes; " CUT_SHORT, bytes.size);
    if (u32_at(bytes, 4) != 2)
        return problem_set(problem, "this is glTF %u; export it as glTF 2.0", u32_at(bytes, 4));
    Bytes rest = {bytes.data + GLB_HEADER_BYTES, bytes.size - GLB_HEADER_BYTES};
    if (!take_chunk(&rest, "JSON", text))
        return problem_set(problem, "its JSON chunk is damaged; export the file again");
    take_chunk(&rest, "BIN", binary);
    return true;
}

/* Jansson takes a hundred bytes for a value that is written in two. */
static bool check_value_count(Bytes text, Problem *problem)
{
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.data[i] == ',' || text.data[i] == '[' || text.data[i] == '{';
    return count <= MAX_JSON_VALUES ||
           problem_set(problem, "its JSON has over %d values; export its collision meshes alone", MAX_JSON_VALUES);
}

static bool parse(Gltf *gltf, Bytes text, bool is_whole_file, Problem *problem)
{
    if (!check_value_count(text, problem))
        return false;
    json_error_t error;
    gltf->root = json_loadb((const char *)text.data, text.size, JSON_DISABLE_EOF_CHECK, &error);
    if (gltf->root)
        return true;

    if (is_whole_file && error.line > 0) {
        gltf->broken_line = (uint32_t)error.line;
        gltf->broken_column = max_u32((uint32_t)error.column, 1);
    }
    bool is_cut = (size_t)error.position >= text.size;
    return problem_set(problem, "its JSON is broken: %s; %s", error.text, is_cut ? CUT_SHORT : "export the file again");
}

static int hex_digit(char c)
{
    static const char DIGITS[] = "0123456789abcdef0123456789ABCDEF";
    const char *found = c ? strchr(DIGITS, c) : NULL;
    return found ? (int)(found - DIGITS) % 16 : -1;
}

static const char *percent_decode(const char *uri, Arena *arena)
{
    char *decoded = arena_alloc(arena, strlen(uri) + 1, 1);
    for (char *out = decoded; *uri; out++) {
        bool is_escape = uri[0] == '%' && hex_digit(uri[1]) >= 0 && hex_digit(uri[2]) >= 0;
        *out = (char)(is_escape ? hex_digit(uri[1]) * 16 + hex_digit(uri[2]) : uri[0]);
        uri += is_escape ? 3 : 1;
    }
    return decoded;
}

/* Some exporters do not encode names, so one with a '%' in it is also tried as it stands. */
static bool fetch_side_file(Gltf *gltf, const char *path, const char *uri, Bundle *bundle, Bytes *bytes,
                            Problem *problem)
{
    const char *side = bundle_resolve(bundle, path, percent_decode(uri, &gltf->arena));
    Problem cause;
    return bundle_get(bundle, side, bytes, &cause) ||
           bundle_get(bundle, bundle_resolve(bundle, path, uri), bytes, &(Problem){0}) ||
           problem_set(problem, "cannot read its side file %.200s: %s; put it there, or export one .glb file", side,
                       cause.text);
}

static bool gather_buffers(Gltf *gltf, const char *path, Bytes binary, Bundle *bundle, Problem *problem)
{
    const json_t *buffers = json_object_get(gltf->root, "buffers");
    for (size_t i = 0; i < json_array_size(buffers); i++) {
        json_t *buffer = json_array_get(buffers, i);
        const char *uri = json_string_value(json_object_get(buffer, "uri"));
        if (uri && strncmp(uri, "data:", strlen("data:")) == 0)
            continue;
        Bytes bytes = binary;
        if (uri && !fetch_side_file(gltf, path, uri, bundle, &bytes, problem))
            return false;
        long long wanted = json_integer_value(json_object_get(buffer, "byteLength"));
        if ((size_t)wanted > bytes.size)
            return problem_set(problem, "%.200s has %zu of its %lld bytes; " CUT_SHORT, uri ? uri : "its buffer",
                               bytes.size, wanted);

        char name[LABEL_BYTES];
        snprintf(name, sizeof name, "%zu.bin", i);
        ARRAY_PUSH(&gltf->files, ((BundleFile){arena_string(&gltf->arena, name), bytes}));
        json_object_set_new(buffer, "uri", json_string(name));
    }
    return true;
}

/* A new object with those of the keys, which end with NULL, that `object` has. The values are shared. */
static json_t *pick(const json_t *object, const char *const *keys)
{
    json_t *picked = json_object();
    for (; *keys; keys++)
        json_object_set(picked, *keys, json_object_get(object, *keys));
    return picked;
}

static json_t *pick_with_positions(const json_t *object, const char *const *keys)
{
    json_t *picked = pick(object, keys);
    json_object_set_new(picked, "attributes",
                        pick(json_object_get(object, "attributes"), (const char *[]){"POSITION", NULL}));
    return picked;
}

static json_t *plain_mesh(const json_t *mesh)
{
    const json_t *primitives = json_object_get(mesh, "primitives");
    json_t *plain = json_array();
    for (size_t i = 0; i < json_array_size(primitives); i++) {
        const json_t *primitive = json_array_get(primitives, i);
        const json_t *draco = json_object_get(json_object_get(primitive, "extensions"), GLTF_DRACO);
        json_t *picked = pick_with_positions(primitive, (const char *[]){"indices", "mode", NULL});
        if (draco)
            json_object_set_new(
                picked, "extensions",
                json_pack("{so}", GLTF_DRACO, pick_with_positions(draco, (const char *[]){"bufferView", NULL})));
        json_array_append_new(plain, picked);
    }
    return json_pack("{so}", "primitives", plain);
}

static void write_copy(Gltf *gltf)
{
    const json_t *nodes = json_object_get(gltf->root, "nodes");
    json_t *plain_nodes = json_array();
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        json_t *node = pick(json_array_get(nodes, i),
                            (const char *[]){"children", "mesh", "matrix", "translation", "rotation", "scale", NULL});
        json_object_set_new(node, "name", json_sprintf("%zu", i));
        json_array_append_new(plain_nodes, node);
    }
    const json_t *meshes = json_object_get(gltf->root, "meshes");
    json_t *plain_meshes = json_array();
    for (size_t i = 0; i < json_array_size(meshes); i++)
        json_array_append_new(plain_meshes, plain_mesh(json_array_get(meshes, i)));

    json_t *copy = pick(gltf->root, (const char *[]){"accessors", "bufferViews", "buffers", NULL});
    json_object_update_new(copy, json_pack("{s{ss} s[s] si s[{sO}] so so}", "asset", "version", "2.0", "extensionsUsed",
                                           GLTF_DRACO, "scene", 0, "scenes", "nodes", gltf_scene_nodes(gltf->root),
                                           "nodes", plain_nodes, "meshes", plain_meshes));
    size_t size = json_dumpb(copy, NULL, 0, JSON_COMPACT);
    char *text = arena_alloc(&gltf->arena, size, 1);
    json_dumpb(copy, text, size, JSON_COMPACT);
    json_decref(copy);
    gltf->files.items[0].bytes = (Bytes){(const uint8_t *)text, size};
}

bool gltf_open(Gltf *gltf, const char *path, Bytes bytes, Bundle *bundle, Problem *problem)
{
    Bytes text = bytes;
    Bytes binary = {0};
    ARRAY_PUSH(&gltf->files, ((BundleFile){.path = COPY_PATH}));
    if (bytes_start_with(bytes, "glTF") && !split_glb(bytes, &text, &binary, problem))
        return false;
    if (!parse(gltf, text, text.data == bytes.data, problem) || !gltf_check(gltf->root, problem) ||
        !gather_buffers(gltf, path, binary, bundle, problem))
        return false;
    write_copy(gltf);
    return true;
}

void gltf_release(Gltf *gltf)
{
    json_decref(gltf->root);
    free(gltf->files.items);
    arena_release(&gltf->arena);
    *gltf = (Gltf){0};
}

static YamlNode *as_yaml(const json_t *value, Arena *arena)
{
    if (json_is_string(value))
        return property_text(json_string_value(value), arena);
    if (json_is_number(value))
        return property_number(json_number_value(value), arena);
    if (json_is_boolean(value))
        return property_text(json_is_true(value) ? "true" : "false", arena);

    /* No key takes an object, so an empty mapping is enough to be refused by. */
    YamlNode *node = arena_alloc(arena, 1, sizeof *node);
    node->kind = json_is_array(value) ? NODE_LIST : NODE_MAPPING;
    for (size_t i = json_array_size(value); i-- > 0;)
        property_prepend(&node->children, NULL, as_yaml(json_array_get(value, i), arena));
    return node;
}

static const char *name_of(const json_t *object, Arena *arena)
{
    const char *name = json_string_value(json_object_get(object, "name"));
    return name ? arena_string(arena, name) : "";
}

uint64_t gltf_describe_node(const Gltf *gltf, const char *label, ModelNode *node, Arena *arena)
{
    /* assimp adds a root of its own above a scene with several. */
    double number;
    bool is_ours = parse_real(label, strlen(label), &number);
    const json_t *source = is_ours ? json_array_get(json_object_get(gltf->root, "nodes"), (size_t)number) : NULL;
    const json_t *mesh = gltf_item(gltf->root, "meshes", json_object_get(source, "mesh"));
    node->name = name_of(source, arena);
    node->mesh_name = name_of(mesh, arena);

    json_t *extras = json_object_get(source, "extras");
    for (void *item = json_object_iter(extras); item; item = json_object_iter_next(extras, item))
        property_prepend(&node->properties, arena_string(arena, json_object_iter_key(item)),
                         as_yaml(json_object_iter_value(item), arena));
    return gltf_triangle_count(gltf->root, mesh);
}

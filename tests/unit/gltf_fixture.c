#include "tests/unit/gltf_fixture.h"

const GltfSquare GLTF_SQUARE = {{{0, 0, 0}, {0, 0, 1}, {1, 0, 1}, {1, 0, 0}}, {0, 1, 2, 0, 2, 3}};

char *gltf_text(const char *roots, const char *nodes)
{
    size_t size = strlen(roots) + strlen(nodes) + 1024;
    char *text = memory_alloc(size, 1);
    snprintf(text, size,
             "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [%s]}],\n"
             "'nodes': [%s],\n"
             "'meshes': [{'name': 'Square', 'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}],\n"
             "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},\n"
             "              {'bufferView': 1, 'componentType': 5123, 'count': 6, 'type': 'SCALAR'}],\n"
             "'bufferViews': [{'buffer': 0, 'byteLength': 48}, {'buffer': 0, 'byteOffset': 48, 'byteLength': 12}],\n"
             "'buffers': [{'uri': 'square.bin', 'byteLength': 60}]}",
             roots, nodes);
    return text;
}

void gltf_add_text(LoadedLevel *loaded, const char *path, char *text)
{
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    bundle_add(&loaded->bundle, path, bytes_of(text));
    free(text);
}

LoadedLevel gltf_files(char *text, const GltfSquare *square)
{
    LoadedLevel loaded = {0};
    gltf_add_text(&loaded, "a.gltf", text);
    bundle_add(&loaded.bundle, "square.bin", (Bytes){(const uint8_t *)square, sizeof *square});
    return loaded;
}

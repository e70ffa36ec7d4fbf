#include "tests/unit/loaded_level.h"

void loaded_level_read(LoadedLevel *loaded, const char *world)
{
    Diagnostics diagnostics = {0};
    bundle_add(&loaded->bundle, "w.yaml", bytes_of(world));
    loaded->content = content_load(&(ContentRequest){.world_path = "w.yaml"}, &loaded->bundle, &diagnostics);
    loaded->is_read =
        loaded->content && level_read(&loaded->content->level, &loaded->bundle, &loaded->level, &diagnostics);
    for (uint32_t i = 0; i < diagnostics.lines.count; i++) {
        size_t used = strlen(loaded->messages);
        snprintf(loaded->messages + used, sizeof loaded->messages - used, "%s\n", diagnostics.lines.items[i]);
    }
    diagnostics_release(&diagnostics);
}

void loaded_level_release(LoadedLevel *loaded)
{
    level_release(&loaded->level);
    content_destroy(loaded->content);
    bundle_release(&loaded->bundle);
    *loaded = (LoadedLevel){0};
}

void loaded_level_expect_refused(LoadedLevel *loaded, const char *world, const char *message)
{
    loaded_level_read(loaded, world);
    EXPECT_CONTAINS(loaded->messages, message);
    EXPECT(!loaded->is_read, "it was read in spite of: %s", message);
    loaded_level_release(loaded);
}

const Place *loaded_level_place(const LoadedLevel *loaded, PlaceKind kind, const char *name)
{
    uint16_t number = places_find(&loaded->level.places, kind, name);
    EXPECT(number != PLACE_NONE, "there is no %s '%s': %s", PLACE_KIND_NAMES[kind], name, loaded->messages);
    return &loaded->level.places.of[kind].items[number];
}

float loaded_level_floor_m2(const LoadedLevel *loaded)
{
    const Geometry *geometry = &loaded->level.geometry;
    const Vec3 *vertices = geometry->vertices.items;
    float area_m2 = 0.0f;
    for (uint32_t i = 0; i < geometry->triangles.count; i++) {
        const uint32_t *corners = geometry->triangles.items[i].vertices;
        Vec3 first = vertices[corners[0]];
        area_m2 += vec3_cross(vec3_sub(vertices[corners[1]], first), vec3_sub(vertices[corners[2]], first)).y / 2.0f;
    }
    return area_m2;
}

char *text_replaced(const char *text, const char *from, const char *to)
{
    const char *found = strstr(text, from);
    EXPECT(found, "there is no \"%s\" to replace", from);
    size_t size = strlen(text) + strlen(to) + 1;
    char *result = memory_alloc(size, 1);
    snprintf(result, size, "%.*s%s%s", (int)(found - text), text, to, found + strlen(from));
    return result;
}

/* The `venues` section. Their spots are found once the level has loaded, as markers may come from its file. */
#include "config/sections.h"

#include <string.h>

/* What each of those who share a spot adds to the square of its radius, in square metres. */
#define ROOM_M2 0.6f

enum { MAX_VENUES = 4096 };

static const Field FIELDS[] = {
    {"capacity", FIELD_COUNT, offsetof(Venue, capacity), NULL, 1, MAX_NPCS,
     "how many each spot holds; if left out, 1, or off site any number"},
    {"radius", FIELD_REAL, offsetof(Venue, radius_m), NULL, 0, 1000,
     "how far those who share a spot spread out, in metres; if left out, enough for its capacity"},
    {"owned", FIELD_BOOL, offsetof(Venue, is_owned), "false", 0, 0,
     "an NPC keeps the spot that it is first given, until it dies or is removed"},
    {"offsite", FIELD_BOOL, offsetof(Venue, is_offsite), "false", 0, 0, "those who arrive leave the world"},
    {"at", FIELD_TEXT,
     .help = "its spots: a point, a marker, `bed_*` for all markers that begin so, or a list of these",
     .placeholder = "spots", .is_required = true},
};
const Fields VENUE_FIELDS = FIELDS_OF(FIELDS);

static const Field POINT_FIELD = {"at", FIELD_POINT};

typedef struct {
    Venue *venue;
    Arena *arena;
    Spot *spots;
    uint32_t room;
} SpotList;

/* One item of `at`. */
typedef struct {
    SpotList *list;
    bool is_first;
    const char *name; /* NULL for a point */
    Vec3 point;
} SpotSource;

static void add_spot(SpotList *list, Spot spot)
{
    Venue *venue = list->venue;
    if (venue->spot_count == list->room) {
        list->room = 2 * list->room + 1;
        list->spots = arena_alloc(list->arena, list->room, sizeof(Spot));
        if (venue->spot_count > 0)
            memcpy(list->spots, venue->spots, venue->spot_count * sizeof(Spot));
        venue->spots = list->spots;
    }
    list->spots[venue->spot_count++] = spot;
}

static void add_marker(SpotList *list, const Place *marker)
{
    add_spot(list, (Spot){arena_string(list->arena, marker->name), marker->volume.base, marker->volume.yaw});
}

/* False if the name is no pattern, or no marker fits it. */
static bool add_matching_markers(SpotList *list, const char *name, const Places *places)
{
    size_t length = strlen(name);
    uint32_t count_before = list->venue->spot_count;
    for (uint32_t i = 0; length > 0 && name[length - 1] == '*' && i < places->of[PLACE_MARKER].count; i++) {
        const Place *marker = &places->of[PLACE_MARKER].items[i];
        if (strncmp(marker->name, name, length - 1) == 0)
            add_marker(list, marker);
    }
    return list->venue->spot_count > count_before;
}

static void bind_spots(void *subject, const Binder *binder)
{
    const SpotSource *source = subject;
    if (source->is_first)
        source->list->venue->spot_count = 0;
    if (!source->name) {
        binder->expect_ground(binder, source->point);
        add_spot(source->list, (Spot){.position = source->point});
    } else if (!add_matching_markers(source->list, source->name, binder->places)) {
        uint16_t marker = binder_find_place(binder, PLACE_MARKER, source->name);
        if (marker != PLACE_NONE)
            add_marker(source->list, &binder->places->of[PLACE_MARKER].items[marker]);
    }
}

static void read_spot(const Loader *loader, const YamlNode *node, SpotSource source)
{
    Content *content = loader->content;
    if (node->kind == NODE_SCALAR) {
        source.name = node->text;
    } else {
        YamlNode mapping = {NODE_MAPPING, node->at};
        yaml_append(&mapping, "at", node, &content->arena);
        if (!yaml_read_fields(&mapping, "a venue", (Fields){&POINT_FIELD, 1}, NULL, &source.point, loader->diagnostics))
            return;
    }
    bindings_add(&content->bindings, &content->arena, bind_spots,
                 arena_copy(&content->arena, &source, 1, sizeof source), node->at);
}

/* A list that begins with a number is one point. */
static bool is_list_of_spots(const YamlNode *node)
{
    const YamlNode *first = node->children;
    return node->kind == NODE_LIST && first &&
           !(first->kind == NODE_SCALAR && parse_real(first->text, strlen(first->text), &(double){0}));
}

static void read_venue(const Loader *loader, const YamlNode *node, Venue *venue)
{
    static const char *const OTHER_KEYS[] = {"at", NULL};
    Fields parsed = {FIELDS, COUNT_OF(FIELDS) - 1};
    Arena *arena = &loader->content->arena;
    venue->name = node->key;
    if (!yaml_read_fields(node, "a venue", parsed, OTHER_KEYS, venue, loader->diagnostics))
        return;
    if (venue->capacity == 0)
        venue->capacity = venue->is_offsite ? MAX_NPCS : 1;
    if (!yaml_find(node, "radius") && venue->capacity > 1 && !venue->is_offsite)
        venue->radius_m = sqrtf(ROOM_M2 * (float)venue->capacity);

    const YamlNode *at = yaml_find(node, "at");
    SpotList *list = arena_copy(arena, &(SpotList){venue, arena}, 1, sizeof *list);
    if (!at) {
        diagnostics_error(loader->diagnostics, node->at, "a venue needs 'at'; add a point, a marker or a list of them");
    } else if (is_list_of_spots(at)) {
        for (const YamlNode *item = at->children; item; item = item->next)
            read_spot(loader, item, (SpotSource){list, item == at->children});
    } else {
        read_spot(loader, at, (SpotSource){list, true});
    }
}

void venues_read(const Loader *loader, const YamlNode *section)
{
    if (!section || !yaml_expect(section, NODE_MAPPING, "venues", loader->diagnostics))
        return;
    uint32_t count = yaml_count(section);
    if (count > MAX_VENUES) {
        diagnostics_error(loader->diagnostics, section->at, "a world may have %d venues; give each more spots instead",
                          MAX_VENUES);
        return;
    }
    Venue *venue = arena_alloc(&loader->content->arena, count, sizeof *venue);
    loader->content->ai.venues = (Venues){venue, count};
    for (const YamlNode *node = section->children; node; node = node->next)
        read_venue(loader, node, venue++);
}

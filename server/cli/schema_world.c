/* The schema of a world file. */
#include "config/characters.h"
#include "config/level/place.h"
#include "config/level/section.h"
#include "server/cli/schema_parts.h"

static json_t *point(void)
{
    return shape_of_field(&(Field){.type = FIELD_POINT});
}

json_t *schema_of_level(Fields more)
{
    json_t *level = shape_mapping(LEVEL_FIELDS);
    shape_set(level, "file", shape_scalar());
    shape_set(level, "sizes", shape_named(shape_mapping(SIZE_FIELDS)));
    for (uint32_t rule = 0; rule < MESH_RULE_COUNT; rule++)
        shape_set(level, MESH_RULES[rule].key, shape_words());
    for (uint32_t i = 0; i < more.count; i++) {
        shape_add_fields(level, (Fields){&more.items[i], 1});
        shape_set(level, more.items[i].name, shape_words());
    }
    return shape_either(level, json_pack("{ss}", "type", "string"));
}

static json_t *place(PlaceKind kind)
{
    const PlaceSyntax *syntax = &PLACE_SYNTAX[kind];
    json_t *mapping = shape_mapping(syntax->fields);
    for (const char *const *key = syntax->list_keys; key && *key; key++)
        shape_set(mapping, *key,
                  kind == PLACE_ROUTE ? shape_list(shape_either(shape_mapping(ROUTE_POINT_FIELDS), point()))
                                      : shape_words());
    return place_may_be_a_point(kind) ? shape_either(mapping, point()) : mapping;
}

static json_t *declaration(void)
{
    json_t *mapping = shape_mapping(KEY_FIELDS);
    shape_set(mapping, "initial", shape_either(shape_scalar(), point()));
    return shape_either(mapping, shape_of_field(fields_find(KEY_FIELDS, "type")));
}

static json_t *faction(void)
{
    json_t *mapping = shape_mapping(FACTION_FIELDS);
    for (uint32_t i = 0; i < FACTION_FIELDS.count; i++)
        shape_set(mapping, FACTION_FIELDS.items[i].name, shape_words());
    return mapping;
}

/* A derived one is an expression. */
static json_t *layer(void)
{
    json_t *mapping = shape_mapping(LAYER_FIELDS);
    shape_set(mapping, "from", shape_words());
    shape_set(mapping, "weights", shape_named(shape_of_field(&LAYER_WEIGHT_FIELD)));
    return shape_either(mapping, shape_scalar());
}

static json_t *behaviours(void)
{
    json_t *behaviour = shape_mapping(BEHAVIOUR_KINDS);
    shape_add_fields(behaviour, BEHAVIOUR_OPTIONS);
    for (uint32_t i = 0; i < BEHAVIOUR_KINDS.count; i++) {
        if (BEHAVIOUR_KINDS.items[i].type == FIELD_TEXT)
            shape_set(behaviour, BEHAVIOUR_KINDS.items[i].name, shape_either(shape_scalar(), point()));
    }
    return shape_list(behaviour);
}

static json_t *meter(void)
{
    json_t *mapping = shape_mapping(METER_FIELDS);
    shape_set(
        mapping, "levels",
        shape_named(shape_either(shape_mapping(METER_LEVEL_FIELDS), shape_of_field(&METER_LEVEL_FIELDS.items[0]))));
    return mapping;
}

static json_t *persona(void)
{
    json_t *mapping = shape_mapping(PERSONA_FIELDS);
    shape_add_fields(mapping, PERSONA_LISTS);
    for (uint32_t i = 0; i < PERSONA_LISTS.count; i++)
        shape_set(mapping, PERSONA_LISTS.items[i].name, shape_words());
    return mapping;
}

/* It may be just its description, and an argument just its type. */
static json_t *intent(void)
{
    json_t *argument = shape_mapping(INTENT_ARGUMENT_FIELDS);
    shape_set(argument, "choices", shape_words());
    json_t *mapping = shape_mapping(INTENT_FIELDS);
    shape_set(mapping, "arguments",
              shape_named(shape_either(argument, shape_of_field(fields_find(INTENT_ARGUMENT_FIELDS, "type")))));
    return shape_either(mapping, shape_scalar());
}

/* Any key may be blank, which takes away the one that is inherited. */
static json_t *archetype(void)
{
    json_t *steering = shape_mapping(STEERING_FIELDS);
    shape_set(steering, "behaviours", behaviours());

    json_t *mapping = shape_mapping(ARCHETYPE_FIELDS);
    shape_add_keys(mapping, ARCHETYPE_OTHER_KEYS);
    shape_set(mapping, "costs", shape_named(shape_of_field(&AREA_COST_FIELD)));
    shape_set(mapping, "carries", shape_named(shape_of_field(&CARRIED_COUNT_FIELD)));
    shape_set(mapping, "drops", shape_words());
    shape_set(mapping, "steering", shape_either(steering, behaviours()));
    shape_set(mapping, "blackboard", shape_named(shape_either(shape_scalar(), point())));
    shape_set(mapping, "sight", shape_mapping(SIGHT_FIELDS));
    shape_set(mapping, "hearing", shape_mapping(HEARING_FIELDS));
    shape_set(mapping, "awareness", shape_mapping(AWARENESS_FIELDS));
    shape_set(mapping, "meters", shape_named(meter()));
    shape_set(mapping, "intents", shape_named(intent()));
    shape_set(mapping, "persona", persona());
    shape_set(mapping, "detail", shape_mapping(DETAIL_FIELDS));
    shape_set(mapping, "observations", shape_named(shape_scalar()));
    return shape_loosen(mapping, NULL);
}

static json_t *with_place(Fields fields)
{
    json_t *mapping = shape_mapping(fields);
    shape_set(mapping, "at", shape_either(point(), shape_scalar()));
    return mapping;
}

json_t *schema_of_spawn(void)
{
    return with_place(SPAWN_FIELDS);
}

/* Each may be the path of a file instead. */
static json_t *brains(json_t *brain)
{
    return shape_named(shape_either(brain, json_pack("{ss}", "type", "string")));
}

json_t *schema_of_world(void)
{
    json_t *world = shape_mapping((Fields){0});
    for (uint32_t i = 0; world_section_name(i); i++)
        shape_set(world, world_section_name(i), json_object());

    shape_set(world, "level", schema_of_level((Fields){0}));
    shape_set(world, "settings", shape_mapping(SETTINGS_FIELDS));
    shape_set(world, "scripts", shape_words());
    shape_set(world, "constants", shape_named(shape_scalar()));
    shape_set(world, "blackboard", shape_named(declaration()));
    shape_set(world, "machines", brains(shape_reference("state")));
    shape_set(world, "utilities", brains(schema_of_utility()));
    shape_set(world, "goap", brains(schema_of_goap()));
    shape_set(world, "htn", brains(schema_of_htn()));
    shape_set(world, "queries", shape_named(schema_of_query()));
    shape_set(world, "factions", shape_named(faction()));
    shape_set(world, "schedules", shape_named(schema_of_schedule()));
    shape_set(world, "venues", shape_named(schema_of_venue()));
    shape_set(world, "influence", shape_named(layer()));
    shape_set(world, "weapons", shape_named(shape_mapping(WEAPON_FIELDS)));
    shape_set(world, "items", shape_named(shape_mapping(ITEM_FIELDS)));
    shape_set(world, "pickups", shape_named(with_place(PICKUP_FIELDS)));
    shape_set(world, "usables", shape_named(with_place(USABLE_FIELDS)));
    shape_set(world, "trigger_events", shape_named(shape_mapping(TRIGGER_EVENT_FIELDS)));
    shape_set(world, "archetypes", shape_named(archetype()));
    shape_set(world, "spawns", shape_list(schema_of_spawn()));
    shape_set(world, "squads", shape_named(schema_of_squad()));
    shape_set(world, "tokens", shape_named(schema_of_token()));
    shape_set(world, "silence", shape_reference("silence"));
    for (PlaceKind kind = 0; kind < PLACE_KIND_COUNT; kind++)
        shape_set(world, PLACE_SYNTAX[kind].section, shape_named(place(kind)));
    return world;
}

#include "server/cli/schema_parts.h"

#include <math.h>
#include <string.h>

#define DEFINITIONS "#/definitions/"
#define DURATION_PATTERN "^[+]?[0-9.]+ ?(s|ms|min|h)?$"

json_t *shape_scalar(void)
{
    return json_pack("{s[sss]}", "type", "string", "number", "boolean");
}

static json_t *json_of_number(double number)
{
    bool is_whole = number == floor(number) && fabs(number) < (double)INT64_MAX;
    return is_whole ? json_integer((json_int_t)number) : json_real(number);
}

static json_t *shape_of_type(const Field *field)
{
    switch (field->type) {
    case FIELD_BOOL:
        return json_pack("{ss}", "type", "boolean");
    case FIELD_COUNT:
    case FIELD_INTEGER:
    case FIELD_U64:
        return json_pack("{ss si}", "type", "integer", "minimum", 0);
    case FIELD_REAL:
        return json_pack("{ss}", "type", "number");
    case FIELD_DURATION:
        return json_pack("{s[ss] ss}", "type", "number", "string", "pattern", DURATION_PATTERN);
    case FIELD_POINT:
        return json_pack("{ss s{ss} si si}", "type", "array", "items", "type", "number", "minItems", 3, "maxItems", 3);
    case FIELD_CHOICE: {
        json_t *choices = json_array();
        for (const char *const *choice = field->choices; *choice; choice++)
            json_array_append_new(choices, json_string(*choice));
        return json_pack("{so}", "enum", choices);
    }
    default:
        return shape_scalar();
    }
}

static json_t *default_of(const Field *field)
{
    double number;
    if (field->type == FIELD_BOOL)
        return json_boolean(strcmp(field->initial, "true") == 0);
    bool is_number = field_takes_numbers(field) && parse_real(field->initial, strlen(field->initial), &number);
    return is_number ? json_of_number(number) : json_string(field->initial);
}

json_t *shape_of_field(const Field *field)
{
    json_t *shape = shape_of_type(field);
    if (field->max > field->min) {
        json_object_set_new(shape, "minimum", json_of_number(field->min));
        json_object_set_new(shape, "maximum", json_of_number(field->max));
    }
    if (field->help)
        json_object_set_new(shape, "description", json_string(field->help));
    if (field->initial)
        json_object_set_new(shape, "default", default_of(field));
    return shape;
}

json_t *shape_words(void)
{
    return shape_either(shape_scalar(), shape_list(shape_scalar()));
}

json_t *shape_list(json_t *item)
{
    return json_pack("{s[ss] so}", "type", "array", "null", "items", item);
}

json_t *shape_named(json_t *value)
{
    return json_pack("{s[ss] so}", "type", "object", "null", "additionalProperties", value);
}

json_t *shape_either(json_t *one, json_t *other)
{
    json_t *choices = json_object_size(one) == 1 ? json_object_get(one, "anyOf") : NULL;
    if (!choices)
        return json_pack("{s[oo]}", "anyOf", one, other);
    json_array_append_new(choices, other);
    return one;
}

json_t *shape_reference(const char *definition)
{
    return json_pack("{so}", "$ref", json_sprintf(DEFINITIONS "%s", definition));
}

json_t *shape_mapping(Fields fields)
{
    json_t *mapping =
        json_pack("{s[ss] s{} sb}", "type", "object", "null", "properties", "additionalProperties", false);
    shape_add_fields(mapping, fields);
    return mapping;
}

static void require(json_t *mapping, const char *key)
{
    if (!json_object_get(mapping, "required"))
        json_object_set_new(mapping, "required", json_array());
    json_array_append_new(json_object_get(mapping, "required"), json_string(key));
    json_object_set_new(mapping, "type", json_string("object"));
}

/* A field called "speed.walk" is the key `walk` in the mapping `speed`. */
static void add_field(json_t *mapping, const Field *field, const char *name)
{
    json_t *properties = json_object_get(mapping, "properties");
    size_t length = strcspn(name, ".");
    if (name[length]) {
        if (!json_object_getn(properties, name, length))
            json_object_setn_new(properties, name, length, shape_mapping((Fields){0}));
        add_field(json_object_getn(properties, name, length), field, name + length + 1);
        return;
    }
    json_object_set_new(properties, name, shape_of_field(field));
    if (field->is_required)
        require(mapping, name);
}

void shape_add_fields(json_t *mapping, Fields fields)
{
    for (uint32_t i = 0; i < fields.count; i++)
        add_field(mapping, &fields.items[i], fields.items[i].name);
}

void shape_add_keys(json_t *mapping, const char *const *keys)
{
    for (; keys && *keys; keys++)
        shape_set(mapping, *keys, json_object());
}

void shape_set(json_t *mapping, const char *key, json_t *value)
{
    json_t *properties = json_object_get(mapping, "properties");
    json_t *help = json_object_get(json_object_get(properties, key), "description");

    /* Draft 7 ignores whatever stands beside a $ref. */
    if (help && json_object_get(value, "$ref"))
        value = json_pack("{s[o]}", "allOf", value);
    if (help)
        json_object_set(value, "description", help);
    json_object_set_new(properties, key, value);
}

static void allow_blank(json_t *shape)
{
    json_t *type = json_object_get(shape, "type");
    json_t *last = json_is_array(type) ? json_array_get(type, json_array_size(type) - 1) : type;
    if (last && strcmp(json_string_value(last), "null") == 0)
        return;
    if (json_is_string(type))
        json_object_set_new(shape, "type", json_pack("[Os]", type, "null"));
    else if (type)
        json_array_append_new(type, json_string("null"));
    else if (json_object_get(shape, "enum"))
        json_array_append_new(json_object_get(shape, "enum"), json_null());
}

/* The definition that is referred to stays as it is, for those who need it strict. A loose copy is added beside it. */
static void refer_to_overlay(json_t *shape, json_t *definitions)
{
    const char *name = json_string_value(json_object_get(shape, "$ref")) + strlen(DEFINITIONS);
    json_t *loose_name = json_sprintf("%s_overlay", name);
    const char *loose = json_string_value(loose_name);
    if (!json_object_get(definitions, loose)) {
        json_t *copy = json_deep_copy(json_object_get(definitions, name));
        json_object_set_new(definitions, loose, copy);
        shape_loosen(copy, definitions);
    }
    json_object_update_new(shape, shape_reference(loose));
    json_decref(loose_name);
}

static void loosen_each(json_t *shapes, json_t *definitions)
{
    for (size_t i = 0; i < json_array_size(shapes); i++)
        shape_loosen(json_array_get(shapes, i), definitions);
}

/* A list replaces the one under it, so its items stay as strict as they were. */
json_t *shape_loosen(json_t *shape, json_t *definitions)
{
    if (!json_is_object(shape))
        return shape;
    const char *reference = json_string_value(json_object_get(shape, "$ref"));
    if (definitions && reference && strncmp(reference, DEFINITIONS, strlen(DEFINITIONS)) == 0)
        refer_to_overlay(shape, definitions);
    json_object_del(shape, "required");
    shape_loosen(json_object_get(shape, "additionalProperties"), definitions);
    json_t *properties = json_object_get(shape, "properties");
    for (void *entry = json_object_iter(properties); entry; entry = json_object_iter_next(properties, entry))
        shape_loosen(json_object_iter_value(entry), definitions);

    loosen_each(json_object_get(shape, "anyOf"), definitions);
    loosen_each(json_object_get(shape, "allOf"), definitions);
    allow_blank(shape);
    return shape;
}

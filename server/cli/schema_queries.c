/* The schema of a position query. */
#include "config/content.h"
#include "server/cli/schema_parts.h"

/* A word or an expression, a point, or {key} without quotes. */
static json_t *subject(void)
{
    json_t *braced_key = json_pack("{ss si si}", "type", "object", "minProperties", 1, "maxProperties", 1);
    return shape_either(shape_either(shape_scalar(), shape_of_field(&(Field){.type = FIELD_POINT})), braced_key);
}

static json_t *test(void)
{
    json_t *mapping = shape_mapping(QUERY_TEST_KINDS);
    shape_add_fields(mapping, QUERY_TEST_OPTIONS);
    shape_add_fields(mapping, CURVE_FIELDS);
    for (uint32_t i = 0; i < QUERY_TEST_KINDS.count; i++)
        shape_set(mapping, QUERY_TEST_KINDS.items[i].name, subject());
    shape_set(mapping, "versus", subject());
    shape_set(mapping, "points", shape_list(shape_list(json_pack("{ss}", "type", "number"))));
    return mapping;
}

json_t *schema_of_query(void)
{
    json_t *query = shape_mapping(QUERY_FIELDS);
    shape_set(query, "around", subject());
    shape_set(query, "against", subject());
    shape_set(query, "markers", shape_words());
    shape_set(query, "tests", shape_list(test()));
    return query;
}

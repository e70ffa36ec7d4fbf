/* The API as an OpenAPI 3 document, made from its table of routes. */
#include "server/admin/route.h"

/* As a real, a large count would be rounded to one that is refused. */
static json_t *bound_of(const Field *field, double bound)
{
    return field->type == FIELD_REAL ? json_real(bound) : json_integer((json_int_t)bound);
}

static json_t *schema_of(const Field *field)
{
    static const char *const TYPES[] = {
        [FIELD_BOOL] = "boolean",  [FIELD_COUNT] = "integer", [FIELD_INTEGER] = "integer",
        [FIELD_U64] = "integer",   [FIELD_REAL] = "number",   [FIELD_DURATION] = "string",
        [FIELD_CHOICE] = "string", [FIELD_POINT] = "string",  [FIELD_TEXT] = "string",
    };
    json_t *schema = json_pack("{ss}", "type", TYPES[field->type]);
    if (field->type == FIELD_COUNT || field->type == FIELD_INTEGER || field->type == FIELD_REAL) {
        json_object_set_new(schema, "minimum", bound_of(field, field->min));
        json_object_set_new(schema, "maximum", bound_of(field, field->max));
    }
    if (field->type == FIELD_CHOICE) {
        json_t *choices = json_array();
        for (const char *const *choice = field->choices; *choice; choice++)
            json_array_append_new(choices, json_string(*choice));
        json_object_set_new(schema, "enum", choices);
    }
    if (field->type == FIELD_POINT || field->type == FIELD_DURATION)
        json_object_set_new(schema, "example", json_string(field->type == FIELD_POINT ? "1,0,2.5" : "1.5s"));

    bool is_text = field->type == FIELD_DURATION || field->type == FIELD_CHOICE || field->type == FIELD_POINT ||
                   field->type == FIELD_TEXT;
    if (field->initial)
        json_object_set_new(schema, "default",
                            is_text ? json_string(field->initial) : json_loads(field->initial, JSON_DECODE_ANY, NULL));
    return schema;
}

static json_t *describe_response(const char *description, const char *type, json_t *schema)
{
    return json_pack("{ss s{s{so}}}", "description", description, "content", type, "schema", schema);
}

static json_t *describe_operation(const ApiRoute *route)
{
    json_t *parameters = json_array();
    for (const Field *field = route->fields.items; field < route->fields.items + route->fields.count; field++)
        json_array_append_new(parameters,
                              json_pack("{ss ss sb ss so}", "name", field->name, "in", "query", "required",
                                        field->is_required, "description", field->help, "schema", schema_of(field)));
    json_t *operation = json_pack("{ss ss so s{s{ss} s{ss}}}", "operationId", route->name, "summary", route->summary,
                                  "parameters", parameters, "responses", "200", "$ref", "#/components/responses/Done",
                                  "default", "$ref", "#/components/responses/Error");
    if (route->text_type)
        json_object_set_new(json_object_get(operation, "responses"), "200",
                            describe_response("Text", route->text_type, json_pack("{ss}", "type", "string")));
    if (route->use != FOR_ANY)
        json_object_set_new(operation, "description",
                            json_string(route->use == FOR_SERVER ? "Not in a replay." : "Only in a replay."));
    if (route_is_probe(route))
        json_object_set_new(operation, "security", json_array());
    return operation;
}

json_t *openapi_describe(void)
{
    json_t *paths = json_object();
    for (uint32_t i = 0; route_at(i); i++) {
        const ApiRoute *route = route_at(i);
        if (!json_object_get(paths, route->path))
            json_object_set_new(paths, route->path, json_object());
        json_object_set_new(json_object_get(paths, route->path), route->method == METHOD_GET ? "get" : "post",
                            describe_operation(route));
    }

    json_t *done = describe_response("An object, whose fields admin-api.md and operations.md give", "application/json",
                                     json_pack("{ss}", "type", "object"));
    json_t *error = describe_response("Why not", "application/json",
                                      json_pack("{ss s[s] s{s{ss}}}", "type", "object", "required", "error",
                                                "properties", "error", "type", "string"));
    json_t *components = json_pack("{s{s{ss ss}} s{so so}}", "securitySchemes", "token", "type", "http", "scheme",
                                   "bearer", "responses", "Done", done, "Error", error);
    return json_pack("{ss s{ss ss} s[{s[]} {}] so so}", "openapi", "3.0.3", "info", "title", "npcd admin API",
                     "version", "1", "security", "token", "paths", paths, "components", components);
}

static HttpResponse answer_openapi(const Call *call)
{
    (void)call;
    return (HttpResponse){HTTP_OK, openapi_describe()};
}

static const ApiRoute ROUTES[] = {
    {METHOD_GET, "/v1/openapi.json", "openapi", "All of the routes, as OpenAPI 3", answer_openapi}};
const ApiRoutes OPENAPI_ROUTES = FIELDS_OF(ROUTES);

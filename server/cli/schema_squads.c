/* The schemas of squads and tokens. */
#include "config/tactics/squads.h"
#include "server/cli/schema_parts.h"

static json_t *or_just_the_first(json_t *mapping, Fields fields)
{
    return shape_either(mapping, shape_of_field(&fields.items[0]));
}

json_t *schema_of_squad(void)
{
    json_t *sightings = shape_mapping(SIGHTINGS_FIELDS);
    shape_set(sightings, "bark", shape_either(shape_list(shape_scalar()), shape_scalar()));

    json_t *squad = shape_mapping(SQUAD_FIELDS);
    shape_set(squad, "sightings", or_just_the_first(sightings, SIGHTINGS_FIELDS));
    shape_set(squad, "roles", shape_named(or_just_the_first(shape_mapping(ROLE_FIELDS), ROLE_FIELDS)));
    return squad;
}

json_t *schema_of_token(void)
{
    return or_just_the_first(shape_mapping(TOKEN_FIELDS), TOKEN_FIELDS);
}

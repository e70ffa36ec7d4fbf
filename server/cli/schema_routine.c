/* The schemas of schedules and venues. */
#include "config/content.h"
#include "server/cli/schema_parts.h"

static json_t *entries(Fields fields)
{
    json_t *entry = shape_mapping(fields);
    shape_set(entry, "do", shape_reference("task"));
    return shape_named(entry);
}

json_t *schema_of_schedule(void)
{
    json_t *schedule = shape_mapping(SCHEDULE_FIELDS);
    shape_set(schedule, "blocks", entries(BLOCK_FIELDS));
    shape_set(schedule, "one_shots", entries(ONE_SHOT_FIELDS));
    shape_set(schedule, "emergencies", entries(EMERGENCY_FIELDS));
    shape_set(schedule, "fallback", shape_reference("task"));
    shape_set(schedule, "silence", shape_reference("silence"));
    return shape_either(schedule, json_pack("{ss}", "type", "string"));
}

static json_t *spot(void)
{
    return shape_either(shape_of_field(&(Field){.type = FIELD_POINT}), shape_scalar());
}

json_t *schema_of_venue(void)
{
    json_t *venue = shape_mapping(VENUE_FIELDS);
    shape_set(venue, "at", shape_either(spot(), shape_list(spot())));
    return venue;
}

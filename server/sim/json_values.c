#include "server/sim/json_values.h"

#include "world/core/memory.h"

json_t *json_of_real(double value)
{
    /* Adding zero turns -0 into 0. */
    double rounded = floor(value * 1000.0 + 0.5) / 1000.0 + 0.0;
    return isfinite(rounded) ? json_real(rounded) : json_null();
}

json_t *json_of_point(Vec3 point)
{
    return json_pack("[ooo]", json_of_real((double)point.x), json_of_real((double)point.y),
                     json_of_real((double)point.z));
}

json_t *json_of_text(const char *text)
{
    json_t *string = json_string(text);
    if (string)
        return string;
    Arena arena = {0};
    char *plain = arena_string(&arena, text);
    for (char *c = plain; *c; c++) {
        if ((unsigned char)*c > '~')
            *c = '?';
    }
    string = json_string(plain);
    arena_release(&arena);
    return string;
}

json_t *json_of_tick(Tick tick)
{
    return tick == TICK_NEVER ? json_null() : json_integer((json_int_t)tick);
}

json_t *json_of_id(EntityId id)
{
    return entity_id_is_nobody(id) ? json_null() : json_integer((json_int_t)entity_public_id(id));
}

json_t *json_of_location(Location at)
{
    if (!at.file)
        return json_null();
    return json_pack("{so si si}", "file", json_of_text(at.file), "line", at.line, "column", at.column);
}

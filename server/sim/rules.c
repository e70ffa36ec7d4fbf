#include "server/sim/rules.h"

void rules_take_command(Sim *sim, uint32_t player, const PlayerCommand *command)
{
    (void)player, (void)command;
    sim->world->combat.refusals[REFUSED_MALFORMED]++;
}

bool rules_filter_line(Sim *sim, EntityId speaker, EntityId listener, TextBuffer *line)
{
    (void)sim, (void)speaker, (void)listener, (void)line;
    return true;
}

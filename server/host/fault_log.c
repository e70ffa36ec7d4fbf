#include "server/host/fault_log.h"

#include "ai/lua/scripting.h"
#include "server/host/log.h"
#include "world/core/utf8.h"

#include <stdio.h>
#include <string.h>

/* False if the place has been logged lately, or too many others have. */
static bool claim_line(QuietPlace *recent, const char *where, Tick now, Tick quiet_until)
{
    uint32_t spare = FAULT_PLACES;
    for (uint32_t i = 0; i < FAULT_PLACES; i++) {
        if (recent[i].quiet_until <= now)
            spare = i;
        else if (strcmp(recent[i].where, where) == 0)
            return false;
    }
    if (spare == FAULT_PLACES)
        return false;
    snprintf(recent[spare].where, sizeof recent[spare].where, "%s", where);
    recent[spare].quiet_until = quiet_until;
    return true;
}

/* Each line of a script is heard from once a second at most. What it prints may have come from a player. */
static void log_printed(FaultLog *log, Sim *sim)
{
    Fault lines[MAX_PRINTS_KEPT];
    uint32_t count = scripting_take_printed(sim->ai->scripting, lines);
    for (Fault *line = lines; line < lines + count; line++) {
        char where[FAULT_PLACE_BYTES];
        snprintf(where, sizeof where, "%.220s:%u", line->at.file, line->at.line);
        utf8_copy(line->problem.text, sizeof line->problem.text, line->problem.text);
        utf8_flatten(line->problem.text);
        if (claim_line(log->prints, where, line->tick, line->tick + sim->world->def.tick_rate))
            log_info("%s: %s (tick %llu)", where, line->problem.text, (unsigned long long)line->tick + 1);
    }
}

void fault_log_update(FaultLog *log, Sim *sim)
{
    Fault faults[FAULT_PLACES];
    uint32_t count = ai_take_faults(sim->ai, faults, COUNT_OF(faults));
    for (const Fault *fault = faults; fault < faults + count; fault++) {
        char where[FAULT_PLACE_BYTES];
        snprintf(where, sizeof where, "%.220s:%u:%u", fault->at.file, fault->at.line, fault->at.column);
        if (!claim_line(log->faults, where, fault->tick, fault->tick + world_ticks_in(sim->world, FAULT_QUIET_S)))
            continue;
        if (entity_id_is_nobody(fault->agent))
            log_warning("%s: %s (tick %llu)", where, fault->problem.text, (unsigned long long)fault->tick + 1);
        else
            log_warning("%s: %s (NPC %llu, tick %llu)", where, fault->problem.text,
                        (unsigned long long)entity_public_id(fault->agent), (unsigned long long)fault->tick + 1);
    }
    log_printed(log, sim);
}

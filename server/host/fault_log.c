#include "server/host/fault_log.h"

#include "server/host/log.h"

#include <stdio.h>
#include <string.h>

/* False if the place has been logged lately, or too many others have. */
static bool claim_line(FaultLog *log, const char *where, Tick now, Tick quiet_until)
{
    uint32_t spare = FAULT_PLACES;
    for (uint32_t i = 0; i < FAULT_PLACES; i++) {
        if (log->recent[i].quiet_until <= now)
            spare = i;
        else if (strcmp(log->recent[i].where, where) == 0)
            return false;
    }
    if (spare == FAULT_PLACES)
        return false;
    snprintf(log->recent[spare].where, sizeof log->recent[spare].where, "%s", where);
    log->recent[spare].quiet_until = quiet_until;
    return true;
}

void fault_log_update(FaultLog *log, Sim *sim)
{
    Fault faults[FAULT_PLACES];
    uint32_t count = ai_take_faults(sim->ai, faults, COUNT_OF(faults));
    for (const Fault *fault = faults; fault < faults + count; fault++) {
        char where[FAULT_PLACE_BYTES];
        snprintf(where, sizeof where, "%.220s:%u:%u", fault->at.file, fault->at.line, fault->at.column);
        if (!claim_line(log, where, fault->tick, fault->tick + world_ticks_in(sim->world, FAULT_QUIET_S)))
            continue;
        if (entity_id_is_nobody(fault->agent))
            log_warning("%s: %s (tick %llu)", where, fault->problem.text, (unsigned long long)fault->tick + 1);
        else
            log_warning("%s: %s (NPC %llu, tick %llu)", where, fault->problem.text,
                        (unsigned long long)entity_public_id(fault->agent), (unsigned long long)fault->tick + 1);
    }
}

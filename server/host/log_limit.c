#include "server/host/log_limit.h"

#include <math.h>

/* A new kind takes the place of the one that has the least owing. */
static LogKind *find_kind(LogLimit *limit, const char *format)
{
    LogKind *quietest = limit->kinds;
    for (LogKind *kind = limit->kinds; kind < limit->kinds + LOG_KINDS; kind++) {
        if (kind->format == format)
            return kind;
        if (kind->paid_s < quietest->paid_s)
            quietest = kind;
    }
    *quietest = (LogKind){format};
    return quietest;
}

bool log_limit_allows(LogLimit *limit, const char *format, double now_s)
{
    LogKind *kind = find_kind(limit, format);
    double paid_s = fmax(kind->paid_s, now_s) + 1.0 / LOG_LINES_PER_S;
    if (paid_s > now_s + (double)LOG_BURST_LINES / LOG_LINES_PER_S)
        return false;
    kind->paid_s = paid_s;
    return true;
}

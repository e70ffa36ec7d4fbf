/* Tells systemd how a service of Type=notify is doing. */
#pragma once

/* Such as "READY=1". It never waits, and does nothing unless NOTIFY_SOCKET is set. */
void systemd_notify(const char *state);

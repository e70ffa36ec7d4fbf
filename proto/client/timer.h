/* The system's clock. Private to the client library. */
#pragma once

/*
 * Seconds since some moment. ENet's own clock will not do: it can be set, and its whole milliseconds are a seventh of a
 * frame at 144 Hz, which shows as judder.
 */
double npcd_timer_s(void);

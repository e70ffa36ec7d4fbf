/* Last words: something to do when an assertion fails or the process faults, before it dies as it would have. */
#pragma once

/* With the signal's number added, it is the status by which shells say that one ended a process. */
enum { EXIT_STATUS_OF_SIGNALS = 128 };

/*
 * It runs in a signal handler, on any thread, at most once. A process has one; NULL takes it away. Always call this on
 * one thread: that thread alone gets its last words even when its stack overflows.
 */
void crash_set_last_words(void (*say)(void *context), void *context);

/* Last words: something to do when an assertion fails or the process faults, before it dies as it would have. */
#pragma once

/*
 * It runs in a signal handler, on any thread, at most once. A process has one; NULL takes it away. Always call this on
 * one thread: that thread alone gets its last words even when its stack overflows.
 */
void crash_set_last_words(void (*say)(void *context), void *context);

/* Keeps the C library's allocator from holding on to memory that a server has finished with. */
#pragma once

/*
 * Call once the world has loaded. Loading a level leaves about as much free as it uses, and so does packing each state.
 * Left to itself, glibc would keep all that for good, in a pool for each thread.
 */
void allocator_give_back(void);

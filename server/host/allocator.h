/* Keeps the C library's allocator from holding on to memory that a server has finished with. */
#pragma once

/*
 * Call after loading or reloading a world, and not on the tick's thread. Each leaves about as much free as it uses, and
 * so does packing a state. Left to itself, glibc would keep all that for good, in a pool for each thread.
 */
void allocator_give_back(void);

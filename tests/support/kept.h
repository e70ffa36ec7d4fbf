/* A world with a server's keeper and no sockets, for tests and benchmarks. Anything that fails prints why and aborts.
 */
#pragma once

#include "server/host/keeper.h"

/* It must not be moved. */
typedef struct {
    uv_loop_t loop;
    Executor *executor;
    Keeper *keeper;
    Edition *edition;
    Level baked;
    Sim *sim;
    Net *net;
} Kept;

/* The usual options. */
KeepingOptions kept_options(void);

/* It takes the files, and resumes if there is a checkpoint. The request must outlive it. */
void kept_open(Kept *kept, const ContentRequest *request, const Bundle *files, const KeepingOptions *options,
               uint32_t threads);

/* One tick, as the server runs it. */
void kept_step(Kept *kept, Inputs inputs);

/* Saves, and waits for all that is being written. */
void kept_close(Kept *kept);

/* A request for so many wanderers in a town, all at full detail, and its files. */
ContentRequest kept_wanderers(uint32_t count, uint32_t town_side_m, Bundle *files);

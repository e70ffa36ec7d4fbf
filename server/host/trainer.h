/* Lock-step: a world that moves only when the one peer on its link asks, and as fast as it can. */
#pragma once

#include "server/host/link_port.h"

/* Runs until SIGINT or SIGTERM. False, after saying why, if it could not start. */
bool trainer_run(const ContentRequest *request, const LinkOptions *options);

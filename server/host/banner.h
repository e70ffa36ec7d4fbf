/* What a server prints once it is ready. */
#pragma once

#include "server/host/server.h"

void banner_print(const Server *server);

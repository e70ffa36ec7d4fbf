/* POST /v1/checkpoint and POST /v1/flight. */
#pragma once

#include "server/host/server.h"

HttpResponse answer_checkpoint(const Server *server, const HttpRequest *request);
HttpResponse answer_flight(const Server *server, const HttpRequest *request);

/* The admin routes about players. */
#pragma once

#include "server/host/server.h"

HttpResponse answer_players(const Server *server, const HttpRequest *request);
HttpResponse answer_kick(const Server *server, const HttpRequest *request);

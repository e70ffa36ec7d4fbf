/* What the admin port serves. */
#pragma once

#include "server/host/http.h"

/* An HttpHandler, whose context is the Server. */
HttpResponse routes_answer(void *context, const HttpRequest *request);

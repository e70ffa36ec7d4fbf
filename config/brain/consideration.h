/* One consideration of a utility's option, as content writes it. Private to config/brain/. */
#pragma once

#include "ai/decide/utility.h"
#include "config/brain/named.h"

/* Its script becomes one of the task's. */
void consideration_read(Builder *builder, const Site *site, Task *task, const YamlNode *node,
                        Consideration *consideration);

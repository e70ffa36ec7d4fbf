/* One consideration of a utility's option, as content writes it. */
#pragma once

#include "ai/decide/utility.h"
#include "config/brain/named.h"

/* Its script becomes one of the task's. */
void consideration_read(Builder *builder, const Site *site, Task *task, const YamlNode *node,
                        Consideration *consideration);

/* Once all of CURVE_FIELDS but the last have been parsed: checks them against each other, and reads the points. */
void curve_finish_reading(Builder *builder, const YamlNode *node, Curve *curve);

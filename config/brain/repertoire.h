/* The `facts` and `actions` that a GOAP and an HTN both have. Private to config/brain/. */
#pragma once

#include "ai/decide/timer.h"
#include "ai/plan/steps.h"
#include "config/brain/named.h"

/* The rows that begin and end either one's table of keys. */
/* clang-format off */
#define RETRY_FIELD {"retry", FIELD_DURATION, offsetof(Repertoire, retry_s), "2s", 0, LONGEST_WAIT_S, "how long an action that has failed is left out of plans"}
#define FACTS_FIELD {"facts", FIELD_TEXT, .help = "an expression for each; or a blank, for one that starts false and that only actions change", .placeholder = "a mapping"}
#define ACTIONS_FIELD {"actions", FIELD_TEXT, .help = "what it can do, by name", .placeholder = "a mapping", .is_required = true}
/* clang-format on */

typedef struct {
    Builder *builder;
    Site site;
    Task *task;
    Repertoire *repertoire;
} PlannerReader;

/* Reads the facts, and makes the actions the task's children. */
void repertoire_read(const PlannerReader *reader, const YamlNode *node, bool has_costs);

/* One name, a list of names, or a mapping from names to true and false. NULL gives none. */
FactRule repertoire_read_rule(const PlannerReader *reader, const YamlNode *node);

/* A mapping's `needs`, and its `when`, which becomes a fact with no name. */
FactRule repertoire_read_needs(const PlannerReader *reader, const YamlNode *node);

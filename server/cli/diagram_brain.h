/* A brain as a diagram: a box for each task, and a group round each state that has substates. */
#pragma once

#include "ai/program.h"
#include "server/cli/diagram.h"

void diagram_write_brain(Diagram *diagram, const Program *program);

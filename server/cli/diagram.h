/* Writes boxes, groups and arrows as a Mermaid flowchart or a Graphviz graph. Text may hold anything, and newlines. */
#pragma once

#include "world/core/base.h"

#include <stdio.h>

typedef enum { DIAGRAM_MERMAID, DIAGRAM_DOT } DiagramFormat;
typedef enum { BOX_ACTION, BOX_CONDITION, BOX_CONTROL, BOX_STATE, BOX_END } BoxShape;

/* From a node to its child; from a state to a substate that it may start in; and a transition. */
typedef enum { ARROW_CHILD, ARROW_START, ARROW_TRANSITION } ArrowKind;

/* Set the first two members. */
typedef struct {
    FILE *out;
    DiagramFormat format;
    uint32_t depth;
} Diagram;

void diagram_begin(Diagram *diagram);
void diagram_end(Diagram *diagram);

/* Groups nest, and hold the boxes that are written inside them. A group may have the same number as a box. */
void diagram_open_group(Diagram *diagram, uint32_t number);
void diagram_close_group(Diagram *diagram);

void diagram_box(const Diagram *diagram, uint32_t number, BoxShape shape, const char *text);

/* Arrows come after the last group has closed, since one inside a group would draw its ends in. */
void diagram_arrow(const Diagram *diagram, uint32_t from, uint32_t to, ArrowKind kind, const char *text);

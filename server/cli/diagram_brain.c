#include "server/cli/diagram_brain.h"

#include "ai/catalog.h"
#include "ai/decide/machine.h"
#include "ai/plan/htn.h"
#include "config/brain/label.h"
#include "config/brain/source.h"

#include <string.h>

enum { WRAP_BYTES = 40 };

/* A box's number is its place in this list. A machine's endings and an HTN's network are in it too, as NULL. */
typedef struct {
    Diagram *diagram;
    ARRAY_OF(const Task *) boxes;
    Arena arena;
} Drawing;

/* A leaf is written in its state's own box. */
static bool is_shown_in_state(const Task *holder, const Task *child)
{
    return task_is_state(holder) && child == state_def(holder)->task && child->child_count == 0;
}

static void describe_state(Label *label, const Task *state)
{
    label_add_state(label, state);
    const Task *task = state_def(state)->task;
    if (task && is_shown_in_state(state, task))
        label_add_node(label, task, "do");
}

static uint32_t add_box(Drawing *drawing, const Task *task)
{
    ARRAY_PUSH(&drawing->boxes, task);
    return drawing->boxes.count - 1;
}

static uint32_t number_of(const Drawing *drawing, const Task *task)
{
    uint32_t number = 0;
    while (drawing->boxes.items[number] != task)
        number++;
    return number;
}

static bool can_end_with(const Task *state, TaskStatus ending)
{
    const StateDef *def = state_def(state);
    bool can = false;
    for (uint32_t i = 0; i < def->transition_count; i++)
        can |= !def->transitions[i].target && def->transitions[i].ending == ending;
    for (uint32_t i = 0; i < def->substate_count; i++)
        can |= can_end_with(&def->substates[i], ending);
    return can;
}

/* They take the numbers after the machine's own, each that of its TaskStatus. */
static void write_endings(Drawing *drawing, const Task *machine)
{
    for (TaskStatus ending = TASK_SUCCESS; ending <= TASK_FAILURE; ending++) {
        uint32_t number = add_box(drawing, NULL);
        if (can_end_with(machine, ending))
            diagram_box(drawing->diagram, number, BOX_END, ending == TASK_SUCCESS ? "success" : "failure");
    }
}

/* Its compound tasks take the numbers after the HTN's own, and their methods those after that. */
static void write_network(Drawing *drawing, const Task *htn)
{
    const YamlNode *compounds = yaml_find(htn->source->yaml, "tasks")->children;
    for (const YamlNode *compound = compounds; compound; compound = compound->next)
        diagram_box(drawing->diagram, add_box(drawing, NULL), BOX_CONTROL, compound->key);
    for (const YamlNode *compound = compounds; compound; compound = compound->next) {
        for (const YamlNode *method = compound->children; method; method = method->next) {
            Label label = {.wrap_bytes = WRAP_BYTES};
            label_add_line(&label, NULL, method->key);
            for (const YamlNode *entry = method->children; entry; entry = entry->next) {
                if (method->kind != NODE_MAPPING || strcmp(entry->key, "steps") == 0)
                    continue;
                label_add_line(&label, NULL, entry->key);
                label_append(&label, ": ");
                label_append_yaml(&label, entry);
            }
            diagram_box(drawing->diagram, add_box(drawing, NULL), BOX_CONDITION, label_finish(&label, &drawing->arena));
        }
    }
}

static void write_boxes(Drawing *drawing, const Task *task)
{
    uint32_t number = add_box(drawing, task);
    bool is_group = task_is_state(task) && state_def(task)->substate_count > 0;
    Label label = {.wrap_bytes = WRAP_BYTES};
    BoxShape shape = BOX_STATE;
    if (task_is_state(task)) {
        describe_state(&label, task);
    } else {
        label_add_node(&label, task, NULL);
        shape = task->child_count > 0 ? BOX_CONTROL : task->type->is_condition ? BOX_CONDITION : BOX_ACTION;
        shape = task->type == &STEP_TASK ? BOX_STATE : shape;
    }

    if (is_group)
        diagram_open_group(drawing->diagram, number);
    diagram_box(drawing->diagram, number, shape, label_finish(&label, &drawing->arena));
    if (task->type == &MACHINE_TASK)
        write_endings(drawing, task);
    if (task->type == &HTN_TASK)
        write_network(drawing, task);
    for (uint32_t i = 0; i < task->child_count; i++) {
        if (!is_shown_in_state(task, &task->children[i]))
            write_boxes(drawing, &task->children[i]);
    }
    if (is_group)
        diagram_close_group(drawing->diagram);
}

/* The place of an arrow among several, which a layout may not keep. */
static const char *rank(uint32_t index, bool is_needed, char text[16])
{
    snprintf(text, 16, "%u", index + 1);
    return is_needed ? text : "";
}

/* To each substate that it may try, up to the first that is sure to be open. */
static void write_starts(Drawing *drawing, uint32_t number, const StateDef *def)
{
    uint32_t tried = 0;
    for (uint32_t i = 0; i <= def->substate_count; i++) {
        const Task *substate = i == 0 ? def->initial : &def->substates[i - 1];
        if (!substate || (i > 0 && substate == def->initial))
            continue;
        bool is_sure = !state_def(substate)->when && !state_def(substate)->stay;
        char text[16];
        diagram_arrow(drawing->diagram, number, number_of(drawing, substate), ARROW_START,
                      rank(tried, tried > 0 || !is_sure, text));
        if (is_sure)
            return;
        tried++;
    }
}

static void write_transitions(Drawing *drawing, uint32_t number, const StateDef *def)
{
    for (uint32_t i = 0; i < def->transition_count; i++) {
        const Transition *transition = &def->transitions[i];
        Label label = {.wrap_bytes = WRAP_BYTES};
        char text[16];
        label_add_line(&label, def->transition_count > 1 ? rank(i, true, text) : NULL, transition->reason);
        label_add_line(&label, NULL, transition->is_urgent ? "urgent" : NULL);
        label_add_line(&label, "then", transition->then ? transition->then->text : NULL);
        uint32_t target = transition->target ? number_of(drawing, transition->target)
                                             : number_of(drawing, def->machine) + transition->ending;
        diagram_arrow(drawing->diagram, number, target, ARROW_TRANSITION, label_finish(&label, &drawing->arena));
    }
}

static void write_network_arrows(Drawing *drawing, uint32_t number, const Task *htn)
{
    const HtnDef *def = htn->ports;
    uint32_t first_compound = number + 1, method_box = first_compound + def->compound_count;
    char text[16];
    diagram_arrow(drawing->diagram, number, first_compound, ARROW_CHILD, "");
    for (uint32_t c = 0; c < def->compound_count; c++) {
        const Compound *compound = &def->compounds[c];
        for (uint32_t m = 0; m < compound->method_count; m++, method_box++) {
            const Method *method = &compound->methods[m];
            diagram_arrow(drawing->diagram, first_compound + c, method_box, ARROW_CHILD,
                          rank(m, compound->method_count > 1, text));
            for (uint32_t i = 0; i < method->step_count; i++) {
                HtnStep step = method->steps[i];
                uint32_t to = step < MAX_PLAN_ACTIONS ? number_of(drawing, &htn->children[step])
                                                      : first_compound + step - MAX_PLAN_ACTIONS;
                diagram_arrow(drawing->diagram, method_box, to, ARROW_CHILD, rank(i, method->step_count > 1, text));
            }
        }
    }
}

static void write_arrows(Drawing *drawing, uint32_t number, const Task *task)
{
    char text[16];
    if (task->type == &HTN_TASK) {
        write_network_arrows(drawing, number, task);
        return;
    }
    if (!task_is_state(task)) {
        for (uint32_t i = 0; i < task->child_count; i++)
            diagram_arrow(drawing->diagram, number, number_of(drawing, &task->children[i]), ARROW_CHILD,
                          rank(i, task->child_count > 1, text));
        return;
    }
    const StateDef *def = state_def(task);
    if (def->task && !is_shown_in_state(task, def->task))
        diagram_arrow(drawing->diagram, number, number_of(drawing, def->task), ARROW_CHILD, "do");
    write_starts(drawing, number, def);
    write_transitions(drawing, number, def);
}

void diagram_write_brain(Diagram *diagram, const Program *program)
{
    Drawing drawing = {diagram};
    diagram_begin(diagram);
    write_boxes(&drawing, program->root);
    for (uint32_t number = 0; number < drawing.boxes.count; number++) {
        if (drawing.boxes.items[number])
            write_arrows(&drawing, number, drawing.boxes.items[number]);
    }
    diagram_end(diagram);
    free(drawing.boxes.items);
    arena_release(&drawing.arena);
}

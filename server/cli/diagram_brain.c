#include "server/cli/diagram_brain.h"

#include "ai/catalog.h"
#include "ai/decide/machine.h"
#include "ai/plan/htn.h"
#include "ai/routine/schedule.h"
#include "config/brain/source.h"
#include "config/yaml.h"

#include <string.h>

/* A line is broken at its first space after this many bytes. */
enum { WRAP_BYTES = 40 };

typedef ARRAY_OF(char) Label;

/* A box's number is its place in this list. A machine's endings and an HTN's network are in it too, as NULL. */
typedef struct {
    Diagram *diagram;
    ARRAY_OF(const Task *) boxes;
    Arena arena;
} Drawing;

static void append(Label *label, const char *text)
{
    for (; *text; text++) {
        uint32_t line_start = label->count;
        while (line_start > 0 && label->items[line_start - 1] != '\n')
            line_start--;
        bool is_space = (unsigned char)*text <= ' ';
        if (!is_space)
            ARRAY_PUSH(label, *text);
        else if (label->count > line_start && label->items[label->count - 1] != ' ')
            ARRAY_PUSH(label, label->count - line_start > WRAP_BYTES ? '\n' : ' ');
    }
}

/* "key: value", or the value alone if the key is NULL. Nothing if the value is NULL or empty. */
static void add_line(Label *label, const char *key, const char *value)
{
    if (!value || !value[0])
        return;
    if (label->count > 0)
        ARRAY_PUSH(label, '\n');
    append(label, key ? key : "");
    append(label, key ? ": " : "");
    append(label, value);
}

static const char *finish(Drawing *drawing, Label *label)
{
    ARRAY_PUSH(label, '\0');
    const char *text = arena_string(&drawing->arena, label->items);
    free(label->items);
    return text;
}

/* Of the attributes that start with '_', only the scripts and the remapping bear on what a node does. */
static bool is_worth_showing(const XmlAttribute *attribute)
{
    for (Hook hook = 0; hook < HOOK_COUNT; hook++) {
        if (strcmp(attribute->name, HOOK_NAMES[hook]) == 0)
            return true;
    }
    if (attribute->name[0] == '_')
        return strstr(attribute->name, "autoremap") != NULL;
    return strcmp(attribute->name, "name") != 0 && strcmp(attribute->name, "ID") != 0;
}

/* On one line, as YAML's flow style has it. */
static void append_yaml(Label *label, const YamlNode *node)
{
    if (node->kind == NODE_SCALAR) {
        append(label, node->text);
        return;
    }
    append(label, node->kind == NODE_LIST ? "[" : "{");
    for (const YamlNode *child = node->children; child; child = child->next) {
        append(label, node->kind == NODE_MAPPING ? child->key : "");
        append(label, node->kind == NODE_MAPPING ? ": " : "");
        append_yaml(label, child);
        append(label, child->next ? ", " : "");
    }
    append(label, node->kind == NODE_LIST ? "]" : "}");
}

static bool is_drawn_apart(const Task *task, const YamlNode *node)
{
    for (uint32_t i = 0; i < task->child_count; i++) {
        if (task->children[i].source->yaml == node)
            return true;
    }
    const char *key = task->type == &HTN_TASK ? "tasks" : task->type == &SCHEDULE_TASK ? "fallback" : "do";
    return texts_are_equal(node->key, key);
}

/* A line for each key of a part of a named brain, and for each entry of a mapping or a list of mappings. */
static void describe_part(Label *label, const Task *task)
{
    for (const YamlNode *entry = task->source->yaml->children; entry; entry = entry->next) {
        bool is_long = entry->children && (entry->kind == NODE_MAPPING || entry->children->kind == NODE_MAPPING);
        for (const YamlNode *item = is_long ? entry->children : entry; item; item = is_long ? item->next : NULL) {
            if (is_drawn_apart(task, entry) || is_drawn_apart(task, item))
                continue;
            add_line(label, NULL, entry->key);
            append(label, is_long && item->key ? " " : "");
            append(label, is_long && item->key ? item->key : "");
            append(label, ": ");
            append_yaml(label, item);
        }
    }
}

static void describe_node(Label *label, const Task *task, const char *key)
{
    const XmlElement *element = task->source->element;
    if (task->type == &STEP_TASK) {
        add_line(label, NULL, task->name);
        describe_part(label, task);
        return;
    }
    add_line(label, key, task->source->foreign_type ? task->source->foreign_type : task->type->name);
    if (task->name) {
        append(label, " '");
        append(label, task->name);
        append(label, "'");
    }
    if (!element) {
        describe_part(label, task);
        return;
    }
    for (const XmlAttribute *port = element->attributes; port < element->attributes + element->attribute_count;
         port++) {
        if (is_worth_showing(port))
            add_line(label, port->name, port->value.text);
    }
}

/* A leaf is written in its state's own box. */
static bool is_shown_in_state(const Task *holder, const Task *child)
{
    return task_is_state(holder) && child == state_def(holder)->task && child->child_count == 0;
}

static void describe_state(Label *label, const Task *state)
{
    static const char *const KEYS[] = {"when", "while", "min_time", "enter", "update", "exit"};
    add_line(label, NULL, state->name);
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        const YamlNode *value = yaml_find(state->source->yaml, KEYS[i]);
        add_line(label, KEYS[i], value ? value->text : NULL);
    }
    const Task *task = state_def(state)->task;
    if (task && is_shown_in_state(state, task))
        describe_node(label, task, "do");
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
            Label label = {0};
            add_line(&label, NULL, method->key);
            for (const YamlNode *entry = method->children; entry; entry = entry->next) {
                if (method->kind != NODE_MAPPING || strcmp(entry->key, "steps") == 0)
                    continue;
                add_line(&label, NULL, entry->key);
                append(&label, ": ");
                append_yaml(&label, entry);
            }
            diagram_box(drawing->diagram, add_box(drawing, NULL), BOX_CONDITION, finish(drawing, &label));
        }
    }
}

static void write_boxes(Drawing *drawing, const Task *task)
{
    uint32_t number = add_box(drawing, task);
    bool is_group = task_is_state(task) && state_def(task)->substate_count > 0;
    Label label = {0};
    BoxShape shape = BOX_STATE;
    if (task_is_state(task)) {
        describe_state(&label, task);
    } else {
        describe_node(&label, task, NULL);
        shape = task->child_count > 0 ? BOX_CONTROL : task->type->is_condition ? BOX_CONDITION : BOX_ACTION;
        shape = task->type == &STEP_TASK ? BOX_STATE : shape;
    }

    if (is_group)
        diagram_open_group(drawing->diagram, number);
    diagram_box(drawing->diagram, number, shape, finish(drawing, &label));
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
        Label label = {0};
        char text[16];
        add_line(&label, def->transition_count > 1 ? rank(i, true, text) : NULL, transition->reason);
        add_line(&label, NULL, transition->is_urgent ? "urgent" : NULL);
        add_line(&label, "then", transition->then ? transition->then->text : NULL);
        uint32_t target = transition->target ? number_of(drawing, transition->target)
                                             : number_of(drawing, def->machine) + transition->ending;
        diagram_arrow(drawing->diagram, number, target, ARROW_TRANSITION, finish(drawing, &label));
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

#include "ai/lua/nodes.h"

#include "ai/lua/entities.h"
#include "ai/lua/values.h"

#include <stdio.h>
#include <string.h>

enum { STEPS_PER_FIELD = 4, STEPS_PER_TARGET = 20 };

/* Its address is the key in the registry of the one userdata that stands for whichever node is running. */
static const char NODE;

static bool is_live(const Task *task, const Field *port)
{
    for (uint32_t i = 0; task->extras && i < task->extras->live.count; i++) {
        if (task->extras->live.items[i].field == port)
            return true;
    }
    return false;
}

static void push_target(lua_State *lua, const Target *target, DataType type)
{
    Belief found;
    sandbox_charge(lua, STEPS_PER_TARGET);
    if (type == DATA_ENTITY && target->is_aimed && target->kind == TARGET_ENTITY)
        values_push_entity(lua, target->entity);
    else if (!target_is_given(target) || !target_find(target, call_of(lua)->mind, &found))
        lua_pushnil(lua);
    else if (type == DATA_POSITION)
        values_push_position(lua, found.position);
    else if (target->kind == TARGET_ARCHETYPE)
        values_push_entity(lua, found.id);
    else
        sandbox_error(lua, "this port takes an entity, and was given a position");
}

static void push_input(lua_State *lua, const Field *port, DataType type, const void *member)
{
    if (port->role == PORT_TARGET)
        push_target(lua, member, type);
    else if (port->type == FIELD_BOOL)
        lua_pushboolean(lua, *(const bool *)member);
    else if (port->type == FIELD_INTEGER && *(const int32_t *)member != NO_INTEGER)
        lua_pushinteger(lua, *(const int32_t *)member);
    else if (port->type == FIELD_CHOICE && *(const uint32_t *)member != NO_CHOICE)
        sandbox_push_text(lua, port->choices[*(const uint32_t *)member]);
    else if (port->type == FIELD_TEXT && *(const char *const *)member)
        sandbox_push_text(lua, *(const char *const *)member);
    else if ((port->type == FIELD_REAL || port->type == FIELD_DURATION) && !isnan(*(const float *)member))
        lua_pushnumber(lua, (double)*(const float *)member);
    else
        lua_pushnil(lua);
}

/* One of the two is NULL. */
typedef struct {
    const Field *port;
    const Key *remembered;
} NodeField;

static NodeField find_field(lua_State *lua, const Scripted *scripted)
{
    const char *name = luaL_checkstring(lua, 2);
    sandbox_charge(lua, STEPS_PER_FIELD);
    for (uint32_t i = 0; i < scripted->memory_count; i++) {
        if (strcmp(scripted->memory[i].name, name) == 0)
            return (NodeField){.remembered = &scripted->memory[i]};
    }
    const Field *port = fields_find(scripted->task.ports, name);
    if (!port)
        sandbox_error(lua, "this node has no '%.60s'; declare it under ports or memory", name);
    return (NodeField){port};
}

static DataType type_of_port(const Scripted *scripted, const Field *port)
{
    return scripted->port_types[port - scripted->task.ports.items];
}

static int get_field(lua_State *lua)
{
    const Call *call = call_of(lua);
    NodeField field = find_field(lua, call->scripted);
    if (field.remembered) {
        Value value = entry_value(board_read(call->task->memory, field.remembered));
        values_push(lua, value.type == VALUE_NONE ? field.remembered->initial : value, field.remembered->is_flag);
    } else if (field.port->role == PORT_OUTPUT) {
        sandbox_error(lua, "'%s' is an output, and can only be set", field.port->name);
    } else if (call->stage == STAGE_HALT && is_live(call->task->task, field.port)) {
        lua_pushnil(lua);
    } else {
        push_input(lua, field.port, type_of_port(call->scripted, field.port),
                   (const uint8_t *)call->task->ports + field.port->offset);
    }
    return 1;
}

static int set_field(lua_State *lua)
{
    const Call *call = call_of(lua);
    NodeField field = find_field(lua, call->scripted);
    if (field.remembered) {
        Value value = values_read_for(lua, 3, field.remembered);
        Entry *entry = board_entry(call->task->memory, field.remembered);
        call_note_write(lua, entry, field.remembered, call->subject.slot);
        entry_store(entry, field.remembered, value);
        *call->mind->traces |= TRACE_NAMES;
        return 0;
    }
    if (field.port->role != PORT_OUTPUT)
        sandbox_error(lua, "'%s' is an input, and can only be read", field.port->name);
    Key model = scripted_key(field.port->name, type_of_port(call->scripted, field.port));
    Value value = values_read_for(lua, 3, &model);
    const Key *key = *(const Key *const *)((const uint8_t *)call->task->ports + field.port->offset);
    if (key)
        entities_store(lua, call->subject, key, value);
    return 0;
}

void nodes_open(lua_State *lua)
{
    static const luaL_Reg METHODS[] = {{"__index", get_field}, {"__newindex", set_field}, {NULL, NULL}};
    lua_newuserdatauv(lua, 0, 0);
    luaL_newmetatable(lua, "node");
    luaL_setfuncs(lua, METHODS, 0);
    lua_setmetatable(lua, -2);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &NODE);
}

static TaskStatus read_status(lua_State *lua, Occasion occasion)
{
    static const char *const WORDS[] = {
        [TASK_RUNNING] = "running", [TASK_SUCCESS] = "success", [TASK_FAILURE] = "failure"};
    if (lua_isboolean(lua, -1) || (occasion == IN_QUESTION && lua_isnil(lua, -1)))
        return task_answer(lua_toboolean(lua, -1));
    if (occasion == IN_QUESTION)
        sandbox_error(lua, "its test must return true or false, not a %s", luaL_typename(lua, -1));
    for (TaskStatus status = 0; status < COUNT_OF(WORDS) && lua_type(lua, -1) == LUA_TSTRING; status++) {
        if (strcmp(lua_tostring(lua, -1), WORDS[status]) == 0)
            return status;
    }
    sandbox_error(lua, "start and tick must return \"running\", \"success\" or \"failure\"");
}

static int call_node(lua_State *lua)
{
    const Call *call = call_of(lua);
    call_push_function(lua);
    values_push_entity(lua, call->subject);
    lua_rawgetp(lua, LUA_REGISTRYINDEX, &NODE);
    lua_call(lua, 2, 1);
    if (call->stage == STAGE_HALT)
        return 0;
    TaskStatus *status = call->details;
    *status = read_status(lua, call->occasion);
    if (*status == TASK_RUNNING && call->scripted->task.is_instant)
        sandbox_error(lua, "it is \"running\", and has no tick to go on with; give it one");
    return 0;
}

static bool has_stage(const TaskCall *task, ScriptStage stage)
{
    return task->mind->scripting->functions[task->task->type->scripted->number][stage] != LUA_REFNIL;
}

static bool run_stage(const TaskCall *task, ScriptStage stage, TaskStatus *status)
{
    Mind *mind = task->mind;
    const Scripted *scripted = task->task->type->scripted;
    Call call = {scripted->kind == SCRIPTED_ACTION ? IN_ACTION : IN_QUESTION,
                 mind->scripting,
                 mind->world,
                 scripted,
                 stage,
                 mind->self,
                 mind,
                 task};
    call.details = status;
    return call_run_or_fault(&call, call_node);
}

static TaskStatus instant_tick(const TaskCall *task)
{
    TaskStatus status;
    return run_stage(task, has_stage(task, STAGE_START) ? STAGE_START : STAGE_MAIN, &status) ? status : TASK_FAILURE;
}

/* Whether the action's cue is running. It lags this turn's commands. */
static bool nodes_is_playing(const ActionMemory *memory, const Mind *mind)
{
    const Actions *actions = &mind->world->combat.actions;
    uint32_t slot = mind->self.slot;
    return memory->cue.ticket != 0 && actions->ticket[slot] == memory->cue.ticket && actions_is_running(actions, slot);
}

static uint32_t stamp_of_watched(const Scripted *scripted, const Mind *mind)
{
    uint32_t stamp = 0;
    for (uint32_t i = 0; i < scripted->watched_count; i++)
        stamp += mind_entry(mind, scripted->watched[i])->changes;
    return stamp;
}

/* The agent may be thinking for another task's sake, and then a sleeping action costs no call. */
static bool sleeps_on(const TaskCall *task)
{
    const Scripted *scripted = task->task->type->scripted;
    const ActionMemory *memory = task->memory;
    const Mind *mind = task->mind;
    const Program *program = mind->def->program;
    return mind->now < memory->sleeps_until && memory->stamp == stamp_of_watched(scripted, mind) &&
           !(memory->was_moving && held_move_status(&memory->move, mind) != MOVE_RUNNING) &&
           !(memory->was_playing && !nodes_is_playing(memory, mind)) &&
           !(program->has_events &&
             events_add_among(&(EventSet){0}, program_events(program, mind->memory), &scripted->events));
}

static TaskStatus run_on(const TaskCall *task)
{
    const Scripted *scripted = task->task->type->scripted;
    const ActionMemory *memory = task->memory;
    for (uint32_t i = 0; i < scripted->watched_count; i++)
        task->mind->watched |= scripted->watched[i]->watch_bit;
    mind_wake_at(task->mind, memory->sleeps_until != 0 ? memory->sleeps_until : task->mind->poll_tick);
    return TASK_RUNNING;
}

/* A move never outlasts its action. A cue does, unless the action was cut short. */
static void let_go(const TaskCall *task, bool is_cut_short)
{
    ActionMemory *memory = task->memory;
    if (memory->move.ticket != 0) {
        MoveStatus status = held_move_status(&memory->move, task->mind);
        action_end_move(task, status == MOVE_RUNNING ? MOVE_CANCELLED : status);
    }
    if (is_cut_short && memory->cue.ticket != 0)
        mind_send(task->mind, (Command){.kind = COMMAND_CANCEL_DEED, .ticket = memory->cue.ticket});
}

static bool run_with_memory(const TaskCall *task, ScriptStage stage, TaskStatus *status)
{
    ActionMemory *memory = task->memory, before = *memory;
    memory->sleeps_until = 0;
    memory->was_moving = held_move_status(&memory->move, task->mind) == MOVE_RUNNING;
    memory->was_playing = nodes_is_playing(memory, task->mind);
    if (run_stage(task, stage, status))
        return true;
    *memory = before;
    return false;
}

static void action_halt(const TaskCall *task)
{
    if (has_stage(task, STAGE_HALT))
        run_with_memory(task, STAGE_HALT, NULL);
    let_go(task, true);
}

/* After a call that went well. */
static TaskStatus conclude(const TaskCall *task, TaskStatus status)
{
    if (status != TASK_RUNNING) {
        let_go(task, false);
        return status;
    }
    ((ActionMemory *)task->memory)->stamp = stamp_of_watched(task->task->type->scripted, task->mind);
    return run_on(task);
}

/* A start that fails is undone, and so has nothing to give back. */
static TaskStatus action_start(const TaskCall *task)
{
    TaskStatus status;
    ScriptStage stage = has_stage(task, STAGE_START) ? STAGE_START : STAGE_MAIN;
    return run_with_memory(task, stage, &status) ? conclude(task, status) : TASK_FAILURE;
}

/* An error ends the run as a halt would, so that the script can give back what earlier calls took. */
static TaskStatus action_tick(const TaskCall *task)
{
    TaskStatus status;
    if (sleeps_on(task))
        return run_on(task);
    if (run_with_memory(task, STAGE_MAIN, &status))
        return conclude(task, status);
    action_halt(task);
    return TASK_FAILURE;
}

static void action_explain(const TaskCall *task, Listener *listener)
{
    const Scripted *scripted = task->task->type->scripted;
    const ActionMemory *memory = task->memory;
    for (const Key *key = scripted->memory; key < scripted->memory + scripted->memory_count; key++) {
        Value value = entry_value(board_read(task->memory, key));
        value = value.type == VALUE_NONE ? key->initial : value;
        Remark remark = {"memory", key->name, value_is_number(value) ? value_number(value) : NO_NUMBER};
        char label[2 * sizeof(TextBuffer)];
        TextBuffer text;
        snprintf(label, sizeof label, "%s: %s", key->name, value_describe(value, &text));
        if (value.type == VALUE_ENTITY)
            remark.about = value.entity;
        else if (!value_is_number(value))
            remark.name = label;
        listener->hear(listener, remark);
    }
    if (memory->sleeps_until > task->mind->now && memory->sleeps_until != TICK_NEVER) {
        double left_s = (double)(memory->sleeps_until - task->mind->now) / task->mind->world->def.tick_rate;
        listener->hear(listener, (Remark){"sleep", "seconds left", left_s});
    }
}

static bool check_ports(const void *ports, Problem *problem)
{
    Fields fields = (*(const Scripted *const *)ports)->task.ports;
    for (const Field *port = fields.items; port < fields.items + fields.count; port++) {
        const Target *target = (const Target *)((const uint8_t *)ports + port->offset);
        if (port->role == PORT_TARGET && !target_check(target, port->name, problem))
            return false;
    }
    return true;
}

static void bind_ports(void *ports, const Binder *binder)
{
    const Scripted *scripted = *(const Scripted *const *)ports;
    Fields fields = scripted->task.ports;
    for (const Field *port = fields.items; port < fields.items + fields.count; port++) {
        Target *target = (Target *)((uint8_t *)ports + port->offset);
        Named named;
        if (port->role != PORT_TARGET || !target->text)
            continue;
        if (type_of_port(scripted, port) == DATA_POSITION) {
            target_bind(target, binder);
        } else if (binder->find(binder, target->text, 1u << NAME_OF_ARCHETYPE, &named)) {
            target->kind = TARGET_ARCHETYPE;
            target->archetype = named.number;
        }
    }
}

typedef struct {
    const FunctionCall *asked;
    Value result;
} Consideration;

static int call_consideration(lua_State *lua)
{
    const Call *call = call_of(lua);
    Consideration *consideration = call->details;
    call_push_function(lua);
    values_push_entity(lua, call->subject);
    for (uint32_t i = 0; i < consideration->asked->count; i++)
        values_push(lua, consideration->asked->arguments[i], call->scripted->takes[i] == DATA_BOOL);
    lua_call(lua, (int)consideration->asked->count + 1, 1);

    Value *result = &consideration->result;
    *result = values_read_for(lua, 1, &call->scripted->result);
    if (result->type == VALUE_TEXT)
        result->text.start = memcpy(call->scripting->result.bytes, result->text.start, result->text.length);
    return 0;
}

static Value consider(const FunctionCall *asked)
{
    Mind *mind = asked->mind;
    Consideration consideration = {asked};
    Call call = {IN_QUESTION, mind->scripting, mind->world, asked->function->scripted, STAGE_MAIN, mind->self, mind,
                 NULL,        &consideration};
    LuaOutcome outcome;
    if (call_run(&call, call_consideration, &outcome))
        return consideration.result;
    problem_set(asked->problem, "%s, at %s:%u: %s", call.scripted->name, outcome.at.file, outcome.at.line,
                outcome.problem.text);
    return (Value){VALUE_NONE};
}

void nodes_complete(Scripted *scripted)
{
    TaskType *task = &scripted->task;
    if (scripted->kind == SCRIPTED_CONSIDERATION) {
        scripted->function.scripted = scripted;
        scripted->function.evaluate = consider;
        return;
    }
    task->scripted = scripted;
    task->check = check_ports;
    task->bind = bind_ports;
    task->tick = task->is_instant ? instant_tick : action_tick;
    if (!task->is_instant) {
        task->start = action_start;
        task->halt = action_halt;
        task->explain = action_explain;
    }
}

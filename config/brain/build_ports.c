/* A node's attributes: its ports, by their roles, and its hooks. */
#include "ai/catalog.h"
#include "config/brain/builder.h"
#include "config/lua/scripts.h"
#include "config/suggest.h"
#include "config/tactics/queries.h"

#include <string.h>
#include <strings.h>

typedef struct {
    Builder *builder;
    const Site *site;
    const Language *language;
    Task *task;
    void *ports;
    TaskExtras extras;
    bool has_extras;
    uint32_t given; /* a bit for each port */

    const Script *value; /* of its PORT_VALUE */
    KeyUse copy;         /* of its PORT_COPY */
} PortReader;

bool port_reference(Arena *arena, const XmlAttribute *port, Excerpt *reference)
{
    const char *text = port->value.text;
    size_t begin = strspn(text, " "), end = strlen(text);
    while (end > begin && text[end - 1] == ' ')
        end--;
    if (end - begin < 3 || text[begin] != '{' || text[end - 1] != '}')
        return false;

    begin += 1 + strspn(text + begin + 1, " ");
    for (end--; end > begin && text[end - 1] == ' ';)
        end--;
    *reference = excerpt_part(&port->value, begin, end, arena);
    if (strcmp(reference->text, "=") == 0)
        *reference = (Excerpt){port->name, reference->at};
    return true;
}

bool reference_is_expression(const char *reference)
{
    return reference[0] == '\0' || strpbrk(reference, " ()+*<>=!?&|'");
}

static void set_pointer(PortReader *reader, const Field *port, const void *pointer)
{
    memcpy((uint8_t *)reader->ports + port->offset, &pointer, sizeof pointer);
}

static Script *use_script(PortReader *reader, const Field *port, Script *script)
{
    return builder_use_script(reader->builder, reader->task, (ScriptUse){script, port->role == PORT_CONDITION, port});
}

static Script *read_live(PortReader *reader, const Field *port, const Excerpt *reference)
{
    Script *script = reference_is_expression(reference->text)
                         ? parse_script(reader->language, reference)
                         : script_of_name(reader->language, reference->text, reference->at);
    if (script && script->assigns)
        diagnostics_error(reader->builder->diagnostics, reference->at,
                          "a port is read at every tick, and cannot assign; use a Script node");
    return use_script(reader, port, script);
}

static void read_value(PortReader *reader, const Field *port, const Excerpt *literal, const Excerpt *reference)
{
    Builder *builder = reader->builder;
    if (!reference && strlen(literal->text) > MAX_TEXT_BYTES)
        diagnostics_error(builder->diagnostics, literal->at, "text may be %d bytes long; shorten it", MAX_TEXT_BYTES);
    reader->value =
        reference ? read_live(reader, port, reference)
                  : use_script(reader, port, script_of_value(reader->language, value_text(literal->text), literal));
    set_pointer(reader, port, reader->value);

    Expression *queue = port->role == PORT_QUEUE && reader->value ? reader->value->statements[0] : NULL;
    if (queue && queue->op == OP_KEY)
        builder_use_key(builder, reader->task, (KeyUse){queue->key, KEY_CHANGE, queue->at, .types = TYPES_TEXT});
}

static TypeSet types_of_output(const TaskType *type, const Field *port)
{
    if (type->scripted)
        return scripted_key(port->name, type->scripted->port_types[port - type->ports.items]).types;
    ValueType number = port->type == FIELD_REAL ? VALUE_REAL : VALUE_INTEGER;
    ValueType other = port->type == FIELD_POINT ? VALUE_POSITION : number;
    return (TypeSet)(1 << (port->type == FIELD_TEXT ? VALUE_TEXT : other));
}

/* Text may turn out to be a number or a position, and an entity stands for where it is. */
static void check_output(const PortReader *reader, const Field *port, const KeyUse *use)
{
    TypeSet suited = use->types & TYPES_NUMBER ? TYPES_NUMBER : use->types == TYPES_ENTITY ? TYPES_PLACE : use->types;
    TextBuffer given, held;
    if (use->key->is_declared && !use->key->is_flag && use->types != TYPES_TEXT && !(use->key->types & suited))
        diagnostics_error(reader->builder->diagnostics, use->at, "%s's %s is %s, and '%s' holds %s; name another key",
                          reader->task->type->name, port->name, types_describe(use->types, &given), use->key->name,
                          types_describe(use->key->types, &held));
}

static void read_key(PortReader *reader, const Field *port, const Excerpt *literal, const Excerpt *reference)
{
    Builder *builder = reader->builder;
    const Excerpt *name = reference ? reference : literal;
    if ((!reference && port->role == PORT_OUTPUT) || reference_is_expression(name->text) ||
        constant_find(builder->content, name->text)) {
        diagnostics_error(builder->diagnostics, literal->at, "%s's %s must name a key; write it as {key}",
                          reader->task->type->name, port->name);
        return;
    }

    KeyUse use = {scope_resolve(&builder->scopes, reader->site->scope, name->text, name->at), KEY_READ, name->at};
    set_pointer(reader, port, use.key);
    if (port->role == PORT_OUTPUT) {
        use.access = KEY_WRITE;
        use.types = types_of_output(reader->task->type, port);
        check_output(reader, port, &use);
    }
    if (port->role == PORT_COPY)
        reader->copy = use;
    else
        builder_use_key(builder, reader->task, use);
}

static void read_cue(PortReader *reader, const Field *port, const Excerpt *name)
{
    Builder *builder = reader->builder;
    uint16_t cue = names_add(&builder->content->actions, name->text, "cue", name->at, builder->diagnostics);
    if (cue < DEED_PLAY)
        diagnostics_error(builder->diagnostics, name->at,
                          "'%s' is one of npcd's own actions; give the cue another name", name->text);
    memcpy((uint8_t *)reader->ports + port->offset, &cue, sizeof cue);
}

static void read_lines(PortReader *reader, const Field *port, const Excerpt *literal)
{
    Content *content = reader->builder->content;
    const char *text = literal->text;
    uint16_t *numbers = arena_alloc(&content->arena, strlen(text) + 1, sizeof *numbers);
    Lines lines = {numbers};
    for (size_t next = 0; next <= strlen(text);) {
        size_t begin = next + strspn(text + next, " \n");
        size_t end = begin + strcspn(text + begin, "|");
        next = end + 1;
        while (end > begin && strchr(" \n", text[end - 1]))
            end--;
        Excerpt line = excerpt_part(literal, begin, end, &content->arena);
        numbers[lines.count++] =
            names_add_label(&content->lines, line.text, "line", line.at, reader->builder->diagnostics);
    }
    memcpy((uint8_t *)reader->ports + port->offset, &lines, sizeof lines);
}

static void read_plain(PortReader *reader, const Field *port, const Excerpt *literal, const Excerpt *reference)
{
    Builder *builder = reader->builder;
    const char *type_name = reader->task->type->name;
    bool is_event = port->role == PORT_RAISES || port->role == PORT_AWAITS;
    Problem problem;
    if (reference && !port_may_be_live(port)) {
        diagnostics_error(builder->diagnostics, literal->at, "%s's %s cannot come from a key; write it out", type_name,
                          port->name);
    } else if (reference) {
        LivePorts *live = &reader->extras.live;
        live->items[live->count++] = (LivePort){port, read_live(reader, port, reference)};
        reader->has_extras = true;
    } else if (is_event) {
        EventId event = builder_use_event(builder, reader->task, literal, port->role == PORT_RAISES);
        memcpy((uint8_t *)reader->ports + port->offset, &event, sizeof event);
    } else if (port->role == PORT_CUE) {
        read_cue(reader, port, literal);
    } else if (port->role == PORT_LINES) {
        read_lines(reader, port, literal);
    } else if (port->role == PORT_QUERY) {
        set_pointer(reader, port, queries_build(builder, reader->task, literal));
    } else if (!port_parse(port, literal->text, reader->ports, &problem)) {
        diagnostics_error(builder->diagnostics, literal->at, "%s's %s %s", type_name, port->name, problem.text);
    }
}

static void read_port(PortReader *reader, const Field *port, const XmlAttribute *attribute)
{
    const Excerpt *literal = &attribute->value;
    Excerpt inside = {port->name, literal->at};
    bool is_live =
        strcmp(literal->text, "=") == 0 || port_reference(&reader->builder->content->arena, attribute, &inside);
    const Excerpt *reference = is_live ? &inside : NULL;
    bool takes_any_text = port->role == PORT_VALUE || port->role == PORT_QUEUE;

    /* Groot2 writes a port that was left blank as an empty attribute. */
    if (!literal->text[0] && !takes_any_text)
        return;
    uint32_t bit = 1u << (port - reader->task->type->ports.items);
    if (reader->given & bit) {
        diagnostics_error(reader->builder->diagnostics, attribute->at, "this sets %s again; remove one", port->name);
        return;
    }
    reader->given |= bit;

    if (port->role == PORT_SCRIPT || port->role == PORT_CONDITION)
        set_pointer(reader, port, use_script(reader, port, parse_script(reader->language, literal)));
    else if (takes_any_text)
        read_value(reader, port, literal, reference);
    else if (port->role == PORT_KEY || port->role == PORT_OUTPUT || port->role == PORT_COPY)
        read_key(reader, port, literal, reference);
    else
        read_plain(reader, port, literal, reference);
}

static const Field *find_port(const TaskType *type, const char *name)
{
    static const char *const VERSION_3_NAMES[][2] = {{"success_threshold", "success_count"},
                                                     {"failure_threshold", "failure_count"}};
    for (size_t i = 0; i < COUNT_OF(VERSION_3_NAMES); i++) {
        if (strcmp(name, VERSION_3_NAMES[i][0]) == 0)
            name = VERSION_3_NAMES[i][1];
    }
    return fields_find(type->ports, name);
}

/* Others that start with '_' are for editors, and are ignored. One that is nearly a hook's name is surely a slip. */
static void read_reserved(PortReader *reader, const XmlAttribute *attribute)
{
    Suggestion suggestion = {.unknown = attribute->name};
    for (Hook hook = 0; hook < HOOK_COUNT; hook++) {
        suggestion_offer(&suggestion, HOOK_NAMES[hook]);
        if (strcmp(attribute->name, HOOK_NAMES[hook]) != 0)
            continue;
        if (attribute->value.text[0]) {
            reader->extras.hooks[hook] =
                builder_script(reader->builder, reader->site, reader->task, &attribute->value, hook <= HOOK_WHILE);
            reader->has_extras = true;
        }
        return;
    }
    if (suggestion.best[0])
        diagnostics_warning(reader->builder->diagnostics, attribute->at, "%s is ignored; %s", attribute->name,
                            suggestion_advice(&suggestion));
}

static void read_attribute(PortReader *reader, const XmlElement *element, const XmlAttribute *attribute)
{
    const TaskType *type = reader->task->type;
    const Field *port = find_port(type, attribute->name);
    bool has_any_ports = reader->task->source->foreign_type || type == catalog_find("SubTree");
    bool is_type = strcmp(attribute->name, "ID") == 0 && strcmp(element->name, type->name) != 0;
    builder_mix_text(reader->builder, attribute->name);
    builder_mix_text(reader->builder, attribute->value.text);

    if (attribute->name[0] == '_') {
        read_reserved(reader, attribute);
    } else if (port) {
        read_port(reader, port, attribute);
    } else if (!has_any_ports && !is_type && strcmp(attribute->name, "name") != 0) {
        Suggestion suggestion = {.unknown = attribute->name};
        for (uint32_t i = 0; i < type->ports.count; i++)
            suggestion_offer(&suggestion, type->ports.items[i].name);
        if (strcasecmp(attribute->name, "name") == 0)
            suggestion_offer(&suggestion, "name");
        for (Hook hook = 0; hook < HOOK_COUNT; hook++) {
            if (strcmp(HOOK_NAMES[hook] + 1, attribute->name) == 0)
                suggestion_offer(&suggestion, HOOK_NAMES[hook]);
        }
        diagnostics_error(reader->builder->diagnostics, attribute->at, "%s has no port '%s'; %s", type->name,
                          attribute->name, suggestion.listed[0] ? suggestion_advice(&suggestion) : "remove it");
    }
}

static void check_together(const PortReader *reader, const XmlElement *element)
{
    const TaskType *type = reader->task->type;
    Problem problem;
    if ((type->check && !type->check(reader->ports, &problem)) ||
        (type->check_children && element->child_count > 0 &&
         !type->check_children(reader->ports, element->child_count, &problem)))
        diagnostics_error(reader->builder->diagnostics, element->at, "%s's %s", type->name, problem.text);
}

/* A script's code is not in the fingerprint, so an edit to it takes effect in the middle of a run. */
static void begin_scripted(const PortReader *reader, const Scripted *scripted)
{
    Builder *builder = reader->builder;
    memcpy(reader->ports, scripted->blank_ports, scripted->task.ports_bytes);
    builder_mix(builder, &scripted->signature, sizeof scripted->signature);
    for (uint32_t event = 0; event < builder->content->events.count; event++) {
        if (events_have(&scripted->events, (EventId)event))
            builder_use_event(builder, reader->task, &(Excerpt){builder->content->events.items[event], scripted->at},
                              false);
    }
}

void build_ports(Builder *builder, const Site *site, const XmlElement *element, Task *task)
{
    const TaskType *type = task->type;
    Content *content = builder->content;
    assert(type->ports.count <= MAX_PORTS && type->ports_bytes <= MAX_PORTS_BYTES);
    SiteLanguage language;
    PortReader reader = {builder, site, builder_language(builder, site, &language), task,
                         arena_alloc(&content->arena, 1, type->ports_bytes)};
    language.language.is_implied = element->is_implied;

    uint32_t errors_before = builder->diagnostics->error_count;
    if (type->scripted)
        begin_scripted(&reader, type->scripted);
    for (uint32_t i = 0; i < element->attribute_count; i++)
        read_attribute(&reader, element, &element->attributes[i]);
    for (uint32_t i = 0; i < type->ports.count; i++) {
        const Field *port = &type->ports.items[i];
        if (port->initial && !(reader.given & 1u << i))
            read_plain(&reader, port, &(Excerpt){port->initial, element->at}, NULL);
        else if (port->is_required && !(reader.given & 1u << i))
            diagnostics_error(builder->diagnostics, element->at, "%s needs the port '%s'; add it: %s", type->name,
                              port->name, port->help);
    }
    if (type->needs_a_port && !reader.given && builder->diagnostics->error_count == errors_before)
        diagnostics_error(builder->diagnostics, element->at, "%s needs a port; add '%s': %s", type->name,
                          task_main_port(type)->name, task_main_port(type)->help);
    if (builder->diagnostics->error_count == errors_before && reader.extras.live.count == 0)
        check_together(&reader, element);

    if (reader.copy.key) {
        reader.copy.access = reader.value ? KEY_WRITE : KEY_UNSET;
        reader.copy.value = reader.value ? reader.value->statements[reader.value->count - 1] : NULL;
        builder_use_key(builder, task, reader.copy);
    }
    task->ports = reader.ports;
    if (reader.has_extras)
        task->extras = arena_copy(&content->arena, &reader.extras, 1, sizeof reader.extras);
    if (type->bind && builder->diagnostics->error_count == errors_before)
        bindings_add(&content->bindings, &content->arena, type->bind, reader.ports, element->at);
}

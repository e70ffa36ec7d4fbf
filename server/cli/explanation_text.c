#include "server/cli/explanation_text.h"

#include <stdio.h>
#include <string.h>

enum { TEXT_WIDTH = 52, INDENT = 2 };

long long integer_at(json_t *object, const char *name)
{
    return json_integer_value(json_object_get(object, name));
}

const char *text_at(json_t *object, const char *name)
{
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

bool has_value(json_t *object, const char *name)
{
    return json_object_get(object, name) && !json_is_null(json_object_get(object, name));
}

static bool is_so(json_t *object, const char *name)
{
    return json_is_true(json_object_get(object, name));
}

void print_value(json_t *value)
{
    if (json_is_array(value))
        printf("[%.1f, %.1f, %.1f]", json_number_value(json_array_get(value, 0)),
               json_number_value(json_array_get(value, 1)), json_number_value(json_array_get(value, 2)));
    else if (json_is_integer(value))
        printf("%lld", json_integer_value(value));
    else if (json_is_real(value))
        printf("%g", json_real_value(value));
    else if (json_is_string(value))
        printf("'%s'", json_string_value(value));
    else
        fputs(json_is_true(value) ? "true" : json_is_false(value) ? "false" : "none", stdout);
}

static void print_member(const char *before, json_t *object, const char *name)
{
    if (!has_value(object, name))
        return;
    fputs(before, stdout);
    print_value(json_object_get(object, name));
}

/* Ends a line that has this much on it. */
static void print_location(int width, json_t *at)
{
    if (json_is_object(at))
        printf("%*s  %s:%lld:%lld", width < TEXT_WIDTH ? TEXT_WIDTH - width : 0, "", text_at(at, "file"),
               integer_at(at, "line"), integer_at(at, "column"));
    putchar('\n');
}

static void print_body(json_t *agent)
{
    json_t *move = json_object_get(agent, "move");
    printf("Agent %lld (%s) at tick %lld: %s'%s'", integer_at(agent, "id"), text_at(agent, "archetype"),
           integer_at(agent, "tick"),
           is_so(agent, "dead")       ? "dead, "
           : !is_so(agent, "offsite") ? ""
                                      : "off site, ",
           text_at(agent, "state"));
    print_member(", at ", agent, "position");
    print_member(", health ", agent, "health");
    print_member(", doing ", agent, "action");
    printf("\n  Its latest move: %s", text_at(move, "status"));
    print_member(", to ", move, "goal");
    printf("%s\n", is_so(move, "waits_for_route") ? ", waiting for a route" : "");
    if (has_value(agent, "wakes_at"))
        printf("  It next thinks at tick %lld, unless something wakes it.\n", integer_at(agent, "wakes_at"));
    else if (json_array_size(json_object_get(agent, "running")) > 0)
        printf("  It thinks again only when a move or an action ends, a key changes or an event comes.\n");
}

static void print_gauges(json_t *gauges)
{
    json_t *meters = json_object_get(gauges, "meters"), *levels = json_object_get(gauges, "levels");
    for (void *at = json_object_iter(meters); at; at = json_object_iter_next(meters, at))
        printf(", %s %g", json_object_iter_key(at), json_number_value(json_object_iter_value(at)));
    for (size_t i = 0; i < json_array_size(levels); i++)
        printf(", %s", json_string_value(json_array_get(levels, i)));
    putchar('\n');
}

static void print_perception(json_t *perception)
{
    json_t *contacts = json_object_get(perception, "contacts"), *stimulus = json_object_get(perception, "stimulus");
    printf("Perceives (it last looked at tick %lld):\n", integer_at(perception, "looked_at"));
    for (size_t i = 0; i < json_array_size(contacts); i++) {
        json_t *contact = json_array_get(contacts, i);
        printf("  %lld%s%s%s", integer_at(contact, "id"),
               integer_at(contact, "id") == integer_at(perception, "target") ? ", its target" : "",
               is_so(contact, "noticed") ? "" : ", not yet noticed", is_so(contact, "hearsay") ? ", by hearsay" : "");
        print_member(": at ", contact, "position");
        print_member(" as of tick ", contact, "sensed_at");
        print_member(", visibility ", contact, "visibility");
        print_member(", threat ", contact, "threat");
        print_gauges(contact);
    }
    if (json_array_size(contacts) == 0)
        printf("  nobody\n");
    if (!json_is_object(stimulus))
        return;
    print_member("  something at ", stimulus, "position");
    print_member(" at tick ", stimulus, "tick");
    print_gauges(json_object_get(perception, "unease"));
}

static void print_blackboard(json_t *boards)
{
    printf("Blackboard:\n");
    for (void *scope = json_object_iter(boards); scope; scope = json_object_iter_next(boards, scope)) {
        json_t *board = json_object_iter_value(scope);
        for (void *key = json_object_iter(board); key; key = json_object_iter_next(board, key)) {
            printf("  %-6s %-24s ", json_object_iter_key(scope), json_object_iter_key(key));
            print_value(json_object_iter_value(key));
            putchar('\n');
        }
    }
}

/* As in "scores: *flee 0.82, attack (of 12) 0.4", where the star is on the current one. */
static void print_remarks(int indent, const char *topic, json_t *remarks)
{
    printf("%*s| %s:", indent, "", topic);
    for (size_t i = 0; i < json_array_size(remarks); i++) {
        json_t *remark = json_array_get(remarks, i);
        if (has_value(remark, "of"))
            printf("\n%*s|   %s:", indent, "", text_at(remark, "of"));
        printf("%s %s%s", i > 0 && !has_value(remark, "of") ? "," : "", is_so(remark, "current") ? "*" : "",
               text_at(remark, "name"));
        if (has_value(remark, "about"))
            printf(" (of %lld)", integer_at(remark, "about"));
        print_member(" = ", remark, "input");
        print_member(has_value(remark, "of") ? " gives " : " ", remark, "value");
    }
    putchar('\n');
}

static void print_running(json_t *tasks)
{
    printf("Running:%s\n", json_array_size(tasks) > 0 ? "" : " nothing");
    for (size_t i = 0; i < json_array_size(tasks); i++) {
        json_t *task = json_array_get(tasks, i), *topics = json_object_get(task, "remarks");
        int indent = INDENT * (1 + (int)integer_at(task, "depth"));
        int width = printf("%*s%s", indent, "", text_at(task, "name"));
        if (strcmp(text_at(task, "name"), text_at(task, "type")) != 0)
            width += printf(" (%s)", text_at(task, "type"));
        print_location(width, json_object_get(task, "at"));
        for (void *topic = json_object_iter(topics); topic; topic = json_object_iter_next(topics, topic))
            print_remarks(indent, json_object_iter_key(topic), json_object_iter_value(topic));
    }
}

static void print_decisions(json_t *decisions)
{
    printf("Latest decisions:%s\n", json_array_size(decisions) > 0 ? "" : " none in what was replayed");
    for (size_t i = 0; i < json_array_size(decisions); i++) {
        json_t *decision = json_array_get(decisions, i);
        print_location(printf("  tick %6lld  %s", integer_at(decision, "tick"), text_at(decision, "text")),
                       json_object_get(decision, "at"));
    }
}

void explanation_print(json_t *agent)
{
    print_body(agent);
    if (has_value(agent, "perception"))
        print_perception(json_object_get(agent, "perception"));
    print_blackboard(json_object_get(agent, "blackboard"));
    print_running(json_object_get(agent, "running"));
    print_decisions(json_object_get(agent, "decisions"));
}

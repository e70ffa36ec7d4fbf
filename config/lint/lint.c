/* The kinds of warning, how they are silenced, and the pass that gives them. */
#include "config/lint/outline.h"
#include "config/suggest.h"
#include "config/yaml.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_MESSAGE_BYTES = 1024 };

static const Field KINDS[WARNING_COUNT] = {
    [WARN_NEVER_RUNS] = {"never-runs", .help = "A node or a state cannot be reached, as after a Patrol with no `laps` "
                                               "in a Sequence, or behind a condition that is never true."},
    [WARN_NEVER_TAKEN] = {"never-taken", .help = "A transition waits for a result that cannot come, has a condition "
                                                 "that is never true, or is hidden by an earlier one."},
    [WARN_ENDLESS_RESTART] = {"endless-restart", .help = "In a reactive node, a child that takes time stands before "
                                                         "another. It starts again whenever it ends, and halts that."},
    [WARN_NO_TIMEOUT] = {"no-timeout", .help = "A wait for an event, a key or a condition, or a retry with no limit, "
                                               "has nothing above it that could interrupt it; or a one-shot or an "
                                               "emergency has a Stay with no end."},
    [WARN_NO_FAILURE_PATH] = {"no-failure-path", .help = "A state is left only on success, and its task can fail."},
    [WARN_OSCILLATION] = {"oscillation", .help = "Two states lead to each other on conditions that can both hold, or "
                                                 "that meet at one distance, with no `min_time`, `after` or `for`."},
    [WARN_UNWRITTEN_KEY] = {"unwritten-key",
                            .help = "A key is read, or changed with `=` or `+=`, but nothing gives it a value."},
    [WARN_MISSPELT_KEY] = {"misspelt-key",
                           .help = "A key is written and never read, and its name is one letter from another's."},
    [WARN_UNRAISED_EVENT] = {"unraised-event", .help = "An event is waited for, and no brain of the world raises it."},
    [WARN_TWO_WRITERS] = {"two-writers", .help = "Two branches of a Parallel or a ParallelAll set the same key."},
    [WARN_TWO_MOVES] = {"two-moves", .help = "Two moves can run at once: under a parallel node or a Service, or in a "
                                             "state and its substate."},
    [WARN_STATIONARY_MOVE] = {"stationary-move", .help = "The brain of a stationary archetype has a move."},
    [WARN_IDLE_OBSERVER] = {"idle-observer", .help = "An Observe is told to abort lower priorities, but does not head "
                                                     "a branch of a Fallback."},
    [WARN_NO_ENEMIES] =
        {"no-enemies",
         .help =
             "A brain reads `target` or `sees_target`, or a query of its tests `threats`, but no factions are enemies; "
             "or its own has none, and it has no `health` to be attacked for."},
    [WARN_HARMLESS_ATTACK] = {"harmless-attack", .help = "A brain has an Attack, but its archetype has no weapon and "
                                                         "takes none, or none of its enemies has `health`."},
    [WARN_EMPTY_LAYER] =
        {"empty-layer",
         .help = "A brain uses a layer whose only sources are `allies` or `enemies`, and its archetype has none."},
    [WARN_SCRIPT_NAME] = {"script-name", .help = "A Lua function sets a global; or names a global, a key, a port or a "
                                                 "function of `npcd` that does not exist."},
    [WARN_HIDES_BUILTIN] = {"hides-builtin", .help =
                                                 "A script's node or consideration, or a tree whose ID is used as a "
                                                 "tag, has the name of one of npcd's own, and is used in its place."},
    [WARN_OFF_MESH] =
        {"off-mesh",
         .help = "A route's point, a link's end, a door, an area or a trigger is where nobody of any size can stand."},
    [WARN_CUT_OFF] = {"cut-off", .help = "No way joins two points of a route; or an archetype's spawns to a goal or a "
                                         "route that its brain names; or a spawn with no `at` to the players' spawns."},
    [WARN_DOOR_GAP] = {"door-gap",
                       .help = "A door does not fill its doorway, so that one can walk past it while it is shut."},
};
const Fields WARNINGS = FIELDS_OF(KINDS);

#define SEPARATORS ",; "

/* The kinds in a list such as "never-runs, no-timeout", a bit each. Others are reported, if there are diagnostics. */
static uint32_t kinds_in_text(const char *text, Location at, Diagnostics *diagnostics)
{
    uint32_t kinds = 0;
    for (text += strspn(text, SEPARATORS); *text; text += strspn(text, SEPARATORS)) {
        char name[MAX_NAME_LENGTH + 1];
        snprintf(name, sizeof name, "%.*s", (int)strcspn(text, SEPARATORS), text);
        text += strcspn(text, SEPARATORS);
        const Field *kind = fields_find(WARNINGS, name);
        if (kind) {
            kinds |= 1u << (kind - KINDS);
        } else if (diagnostics) {
            Suggestion suggestion = {.unknown = name};
            for (Warning known = 0; known < WARNING_COUNT; known++)
                suggestion_offer(&suggestion, KINDS[known].name);
            diagnostics_warning(diagnostics, at, "there is no warning '%s' to silence; %s", name,
                                suggestion_advice(&suggestion));
        }
    }
    return kinds;
}

static uint32_t kinds_in_yaml(const YamlNode *node, Diagnostics *diagnostics)
{
    if (!node || node->kind == NODE_SCALAR)
        return node ? kinds_in_text(node->text, node->at, diagnostics) : 0;
    uint32_t kinds = 0;
    for (const YamlNode *item = node->children; item; item = item->next)
        kinds |= kinds_in_yaml(item, diagnostics);
    return kinds;
}

static uint32_t kinds_silenced_by(const Task *task, Diagnostics *diagnostics)
{
    const TaskSource *source = task->source;
    const XmlAttribute *list = source->element ? xml_find(source->element, "_silence") : NULL;
    return list ? kinds_in_text(list->value.text, list->value.at, diagnostics)
                : kinds_in_yaml(yaml_find(source->yaml, "silence"), diagnostics);
}

bool lint_is_silenced(const Lint *lint, const Node *node, Warning kind)
{
    uint32_t kinds = kinds_in_yaml(lint->content->silence, NULL);
    for (; node; node = node->parent)
        kinds |= kinds_silenced_by(node->task, NULL);
    return kinds >> kind & 1;
}

void lint_warn(const Lint *lint, const Node *node, Location at, Warning kind, const char *format, ...)
{
    if (lint_is_silenced(lint, node, kind))
        return;
    char message[MAX_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    diagnostics_named_warning(lint->diagnostics, at, KINDS[kind].name, message);
}

const char *lint_text(Lint *lint, const char *format, ...)
{
    char text[MAX_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return arena_string(&lint->arena, text);
}

void lint_program(const Content *content, const Program *program, LintScope scope, Diagnostics *diagnostics)
{
    Lint lint = {content, program, scope, diagnostics};
    logic_init(&lint.logic, content);
    outline_build(&lint);
    for (uint32_t i = 0; i < lint.nodes.count; i++) {
        const Node *node = lint.nodes.items[i];
        kinds_silenced_by(node->task, diagnostics);
        if (!node->is_reached)
            continue;
        lint_flow(&lint, node);
        lint_transitions(&lint, node);
        lint_choosers(&lint, node);
        lint_names(&lint, node);
        lint_conflicts(&lint, node);
    }
    if (scope == LINT_WORLD) {
        lint_fights(&lint);
        lint_layers(&lint);
    }
    free(lint.nodes.items);
    arena_release(&lint.arena);
}

void lint_world(const Content *content, bool is_whole, Diagnostics *diagnostics)
{
    kinds_in_yaml(content->silence, diagnostics);
    lint_scripts(&(Lint){content, NULL, is_whole ? LINT_WORLD : LINT_BROKEN_WORLD, diagnostics});
    for (uint32_t i = 0; i < content->programs.count; i++) {
        const Program *program = content->programs.items[i];
        LintScope scope = LINT_PART;
        for (uint32_t archetype = 0; archetype < content->brains.count; archetype++) {
            if (content->brains.items[archetype].program == program)
                scope = is_whole ? LINT_WORLD : LINT_BROKEN_WORLD;
        }
        lint_program(content, program, scope, diagnostics);
    }
}

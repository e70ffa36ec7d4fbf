/*
 * The expression language is the brains' own. This only picks out the names in an expression, so that those of the
 * cast can stand for their entities, and so that a failure can show what the others were.
 */
#include "config/scenario/question.h"

#include "config/brain/probe.h"
#include "config/scenario/reader.h"

#include <string.h>

typedef struct {
    const char *start;
    size_t length;
    size_t call_length; /* to its closing bracket; 0 if it is not called */
} Mention;

typedef struct {
    const ScenarioReader *reader;
    const YamlNode *node;
    uint16_t archetype;
    Question *question;
    const char *guest_names[MAX_GUESTS];
} Draft;

static bool is_in_name(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '@' ||
           (uint8_t)c >= 0x80;
}

/* The next character, or what follows the text in quotes that starts here. */
static const char *step_over(const char *c)
{
    const char *closing = *c == '\'' ? strchr(c + 1, '\'') : NULL;
    return (closing ? closing : c) + 1;
}

static size_t call_length(const char *name, const char *after)
{
    const char *c = after + strspn(after, " ");
    if (*c != '(')
        return 0;
    for (uint32_t depth = 0; *c; c = step_over(c)) {
        depth += *c == '(';
        if (*c == ')' && --depth == 0)
            return (size_t)(c + 1 - name);
    }
    return (size_t)(c - name);
}

static bool find_mention(const char *c, Mention *mention)
{
    while (*c) {
        const char *end = c;
        while (is_in_name(*end))
            end++;
        if (end > c && !(*c >= '0' && *c <= '9')) {
            *mention = (Mention){c, (size_t)(end - c), call_length(c, end)};
            return true;
        }
        c = end > c ? end : step_over(c);
    }
    return false;
}

static const char *copy_text(const Draft *draft, const char *start, size_t length)
{
    return memcpy(arena_alloc(draft->reader->arena, length + 1, 1), start, length);
}

bool question_has_key(const ScenarioReader *reader, uint16_t archetype, const char *name)
{
    Diagnostics unheard = {0};
    const Key *key = probe_find_key(reader->scenario->content, archetype, name, reader->scenario->at, &unheard);
    diagnostics_release(&unheard);
    return key != NULL;
}

static bool is_guest(const Draft *draft, const char *name)
{
    for (uint32_t i = 0; i < draft->question->guest_count; i++) {
        if (strcmp(draft->guest_names[i], name) == 0)
            return true;
    }
    return false;
}

static bool invite(Draft *draft, const char *name)
{
    const Scenario *scenario = draft->reader->scenario;
    Diagnostics *diagnostics = draft->reader->diagnostics;
    Location at = draft->node->at;
    uint32_t number = cast_find(scenario, name);
    if (number == NO_GROUP || is_guest(draft, name))
        return true;

    const Group *group = &scenario->groups.items[number];
    if (question_has_key(draft->reader, draft->archetype, name))
        return group->kind == GROUP_ARCHETYPE ||
               diagnostics_error(diagnostics, at, "'%s' could mean the key or the %s; rename one of them", name,
                                 group->archetype == PLAYER_ARCHETYPE ? "player" : "actor");
    if (group->size == 0)
        return cast_report_empty(draft->reader, group, at);
    if (group->size > 1)
        return diagnostics_error(diagnostics, at,
                                 "there are %u of '%s', and a name here stands for one; write nearest('%s'), or give "
                                 "that one a name of its own",
                                 group->size, name, scenario->content->archetypes.items[group->archetype]);
    if (draft->question->guest_count == MAX_GUESTS)
        return diagnostics_error(diagnostics, at, "an expression may name %d of the cast; split it", MAX_GUESTS);

    draft->guest_names[draft->question->guest_count] = name;
    draft->question->guests[draft->question->guest_count++] = number;
    return true;
}

static bool invite_guests(Draft *draft)
{
    Mention mention;
    for (const char *c = draft->node->text; find_mention(c, &mention); c = mention.start + mention.length) {
        if (mention.call_length == 0 && !invite(draft, copy_text(draft, mention.start, mention.length)))
            return false;
    }
    return true;
}

static const Script *compile(const Draft *draft, const char *text, Diagnostics *diagnostics)
{
    NameList guests = {draft->guest_names, draft->question->guest_count};
    return probe_compile(draft->reader->scenario->content, draft->archetype, text, draft->node->at, guests,
                         diagnostics);
}

static bool is_worth_showing(const Draft *draft, const char *text)
{
    static const char *const CONSTANTS[] = {"true", "false", "nobody", "nowhere"};
    for (size_t i = 0; i < COUNT_OF(CONSTANTS); i++) {
        if (strcmp(text, CONSTANTS[i]) == 0)
            return false;
    }
    for (uint32_t i = 0; i < draft->question->term_count; i++) {
        if (strcmp(text, draft->question->terms[i].text) == 0)
            return false;
    }
    return !is_guest(draft, text);
}

static void add_terms(const Draft *draft)
{
    Question *question = draft->question;
    Diagnostics unheard = {0};
    Mention mention;
    const char *c = draft->node->text;
    while (question->term_count < MAX_TERMS && find_mention(c, &mention)) {
        size_t length = mention.call_length > 0 ? mention.call_length : mention.length;
        const char *text = copy_text(draft, mention.start, length);
        const Script *script = is_worth_showing(draft, text) ? compile(draft, text, &unheard) : NULL;
        if (script)
            question->terms[question->term_count++] = (Term){text, script};
        c = mention.start + length;
    }
    diagnostics_release(&unheard);
}

static uint16_t archetype_of(const ScenarioReader *reader, uint32_t group)
{
    return group == NO_GROUP ? PLAYER_ARCHETYPE : reader->scenario->groups.items[group].archetype;
}

const Question *question_read(const ScenarioReader *reader, const YamlNode *node, uint32_t group)
{
    if (node->kind != NODE_SCALAR || !node->text[0]) {
        diagnostics_error(reader->diagnostics, node->at,
                          "this must be an expression, such as \"distance(player) < 2\"; write one, in double quotes");
        return NULL;
    }
    Draft draft = {reader, node, archetype_of(reader, group), arena_alloc(reader->arena, 1, sizeof(Question))};
    if (!invite_guests(&draft))
        return NULL;
    draft.question->script = compile(&draft, node->text, reader->diagnostics);
    if (!draft.question->script)
        return NULL;
    add_terms(&draft);
    return draft.question;
}

static bool read_point(const ScenarioReader *reader, const YamlNode *entry, Value *value)
{
    YamlNode mapping = {.kind = NODE_MAPPING, .at = entry->at};
    yaml_append(&mapping, "the value", entry, reader->arena);
    *value = value_position((Vec3){0});
    Field field = {"the value", FIELD_POINT, offsetof(Value, position)};
    return reader_pick_fields(reader, &mapping, (Fields){&field, 1}, value);
}

/* A list is a point, and anything is text to a key that holds only text. The rest are expressions. */
static bool read_value(const ScenarioReader *reader, const YamlNode *entry, uint32_t group, Assignment *assignment)
{
    if (entry->kind == NODE_SCALAR && assignment->key->types != TYPES_TEXT) {
        assignment->question = question_read(reader, entry, group);
        return assignment->question != NULL;
    }
    if (entry->kind == NODE_SCALAR)
        assignment->value = value_text(entry->text);
    else if (!read_point(reader, entry, &assignment->value))
        return false;

    Problem problem;
    return key_coerce(assignment->key, &assignment->value, &problem) ||
           diagnostics_error(reader->diagnostics, entry->at, "%s", problem.text);
}

static bool read_assignment(const ScenarioReader *reader, const YamlNode *entry, uint32_t group, Assignment *assignment)
{
    assignment->key = probe_find_key(reader->scenario->content, archetype_of(reader, group), entry->key, entry->key_at,
                                     reader->diagnostics);
    if (!assignment->key)
        return false;
    if (group == NO_GROUP && assignment->key->scope != SCOPE_WORLD)
        return diagnostics_error(reader->diagnostics, entry->key_at, "this does not say whose '%s' to set; add 'who'",
                                 entry->key);
    return read_value(reader, entry, group, assignment);
}

const Assignment *assignments_read(const ScenarioReader *reader, const YamlNode *node, uint32_t group)
{
    if (node->kind != NODE_MAPPING || !node->children) {
        diagnostics_error(reader->diagnostics, node->at, "this must be keys and values; write it as {alarm: true}");
        return NULL;
    }
    Assignment *assignments = arena_alloc(reader->arena, yaml_count(node), sizeof *assignments);
    Assignment *assignment = assignments;
    bool are_read = true;
    for (const YamlNode *entry = node->children; entry; entry = entry->next, assignment++) {
        are_read = read_assignment(reader, entry, group, assignment) && are_read;
        assignment->next = entry->next ? assignment + 1 : NULL;
    }
    return are_read ? assignments : NULL;
}

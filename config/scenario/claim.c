/* Whom a check is about, and what it asks of them. */
#include "ai/script/functions.h"
#include "config/brain/script_link.h"
#include "config/characters.h"
#include "config/scenario/question.h"
#include "config/scenario/reader.h"
#include "config/suggest.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    const char *names[QUANTIFIER_COUNT];
    uint32_t at_least, at_most;
} SubjectKeys;

static const Field SUBJECT[] = {
    [OF_EACH] = {"who", FIELD_TEXT, offsetof(SubjectKeys, names[OF_EACH]), NULL, 0, 0,
                 "this one; of a group, each in its own time", .placeholder = "name"},
    [OF_ALL] = {"all", FIELD_TEXT, offsetof(SubjectKeys, names[OF_ALL]), NULL, 0, 0,
                "all of a group who are in the world, at the same moment", .placeholder = "name"},
    [OF_ANY] = {"any", FIELD_TEXT, offsetof(SubjectKeys, names[OF_ANY]), NULL, 0, 0, "at least one of a group",
                .placeholder = "name"},
    [OF_COUNT] = {"count", FIELD_TEXT, offsetof(SubjectKeys, names[OF_COUNT]), NULL, 0, 0,
                  "a number of a group, at the same moment", .placeholder = "name"},
    {"at_least", FIELD_COUNT, offsetof(SubjectKeys, at_least), NULL, 1, MAX_NPCS, "with `count`: this many or more"},
    {"at_most", FIELD_COUNT, offsetof(SubjectKeys, at_most), NULL, 0, MAX_NPCS, "with `count`: this many or fewer"},
};
const Fields SUBJECT_FIELDS = FIELDS_OF(SUBJECT);

static const Field CONDITION[] = {
    {"state", FIELD_TEXT, .help = "it is in this state, or in one of these", .placeholder = "name or list"},
    {"that", FIELD_TEXT, .help = "this is true, when evaluated as the actor", .placeholder = "expression"},
    {"replied", FIELD_TEXT, offsetof(Condition, replied),
     .help = "it has just answered a player with a line that has these words", .placeholder = "text"},
    {"emitted", FIELD_TEXT, offsetof(Condition, emitted),
     .help = "a script has just sent clients this event, about it or about nobody", .placeholder = "name"},
    {"present", FIELD_BOOL, .help = "it is in the world, or is not"},
};
const Fields CONDITION_KEYS = FIELDS_OF(CONDITION);

static bool check_bounds(const ScenarioReader *reader, const YamlNode *named, const Subject *subject)
{
    const Group *group = &reader->scenario->groups.items[subject->group];
    Diagnostics *diagnostics = reader->diagnostics;
    if (subject->at_least == 0 && subject->at_most == UINT32_MAX)
        return diagnostics_error(diagnostics, named->key_at, "a count needs a bound; add 'at_least' or 'at_most'");
    if (subject->at_least > subject->at_most)
        return diagnostics_error(diagnostics, named->key_at, "no count is at least %u and at most %u; exchange them",
                                 subject->at_least, subject->at_most);
    if (cast_may_grow(reader->scenario, group))
        return true;
    if (subject->at_least > group->size || (subject->at_least == 0 && subject->at_most >= group->size))
        return diagnostics_error(diagnostics, named->key_at,
                                 "there %s only %u of '%s', so this is the same whatever happens; lower the bound",
                                 group->size == 1 ? "is" : "are", group->size, group->name);
    return true;
}

const YamlNode *subject_find(const YamlNode *mapping)
{
    const YamlNode *entry = mapping->kind == NODE_MAPPING ? mapping->children : NULL;
    while (entry && !fields_find(SUBJECT_FIELDS, entry->key))
        entry = entry->next;
    return entry;
}

bool subject_read(const ScenarioReader *reader, const YamlNode *mapping, Subject *subject)
{
    SubjectKeys keys = {.at_most = UINT32_MAX};
    if (!reader_pick_fields(reader, mapping, SUBJECT_FIELDS, &keys))
        return false;

    const YamlNode *named = NULL;
    for (Quantifier quantifier = 0; quantifier < QUANTIFIER_COUNT; quantifier++) {
        const YamlNode *node = yaml_find(mapping, SUBJECT[quantifier].name);
        if (!node)
            continue;
        if (named)
            return diagnostics_error(reader->diagnostics, node->key_at, "'%s' and '%s' both say whom; remove one",
                                     named->key, node->key);
        named = node;
        *subject = (Subject){quantifier, cast_read_name(reader, node), keys.at_least, keys.at_most};
    }

    const YamlNode *bound = yaml_find(mapping, keys.at_least > 0 ? "at_least" : "at_most");
    if (bound && !keys.names[OF_COUNT])
        return diagnostics_error(reader->diagnostics, bound->key_at, "'%s' bounds a count; say whose, as 'count: %s'",
                                 bound->key, named ? named->text : "guards");
    if (!named)
        return true;
    return subject->group != NO_GROUP && (subject->quantifier != OF_COUNT || check_bounds(reader, named, subject));
}

static void add_label(Names *labels, const char *label)
{
    if (names_find(labels, label) == NAME_UNKNOWN && labels->count < MAX_NAMES)
        ARRAY_PUSH(labels, label);
}

static void gather_labels(const Content *content, const Task *task, Names *labels)
{
    /* A task that never lasts beyond its tick is never seen running. */
    if (task->type->is_instant)
        return;
    add_label(labels, content->states.items[task->state]);
    add_label(labels, task_label(task));
    for (uint32_t i = 0; i < task->child_count; i++)
        gather_labels(content, &task->children[i], labels);
}

/* The state must be one of this archetype's own, or a `never` could not fail. */
static void check_state(const ScenarioReader *reader, const Group *group, const char *name, Location at)
{
    const Content *content = reader->scenario->content;
    const Program *program = content->brains.items[group->archetype].program;
    if (group->archetype == PLAYER_ARCHETYPE) {
        diagnostics_error(reader->diagnostics, at, "players have no state; say which NPC, as in {who: NAME, state: %s}",
                          name);
        return;
    }

    Names labels = {0};
    ARRAY_PUSH(&labels, content->states.items[0]);
    if (program)
        gather_labels(content, program->root, &labels);
    if (names_find(&labels, name) == NAME_UNKNOWN) {
        Suggestion suggestion = {.unknown = name};
        for (uint32_t i = 0; i < labels.count; i++)
            suggestion_offer(&suggestion, labels.items[i]);
        diagnostics_error(reader->diagnostics, at, "'%s' has no state '%s'; %s", group->name, name,
                          suggestion_advice(&suggestion));
    }
    free(labels.items);
}

static bool read_states(const ScenarioReader *reader, const YamlNode *node, Claim *claim)
{
    uint32_t errors_before = reader->diagnostics->error_count;
    uint32_t count = 1;
    const char *const *names = node->kind == NODE_SCALAR
                                   ? arena_copy(reader->arena, &node->text, 1, sizeof node->text)
                                   : yaml_read_words(node, reader->arena, &count, reader->diagnostics);
    if (count == 0 && names)
        diagnostics_error(reader->diagnostics, node->at, "this names no state; write one, or a list of them");
    for (uint32_t i = 0; names && i < count; i++)
        check_state(reader, &reader->scenario->groups.items[claim->subject.group], names[i], node->at);
    claim->condition.states = names;
    claim->condition.state_count = count;
    return reader->diagnostics->error_count == errors_before;
}

static bool is_bare_state(const ScenarioReader *reader, const YamlNode *node, const Group *group)
{
    return node->kind == NODE_SCALAR && names_find(&reader->scenario->content->states, node->text) != NAME_UNKNOWN &&
           !question_has_key(reader, group->archetype, node->text);
}

/* It is easy to forget whom an expression is evaluated as, and one's distance from oneself never changes. */
static bool measures_from_itself(const Question *question, const Group *group)
{
    char call[2 * MAX_NAME_LENGTH];
    snprintf(call, sizeof call, "distance(%s)", group->name);
    for (uint32_t i = 0; i < question->term_count; i++) {
        if (strcmp(question->terms[i].text, call) == 0)
            return true;
    }
    return false;
}

static bool read_expression(const ScenarioReader *reader, const YamlNode *node, Claim *claim)
{
    const Group *group = &reader->scenario->groups.items[claim->subject.group];
    if (is_bare_state(reader, node, group))
        return diagnostics_error(reader->diagnostics, node->at, "'%s' is a state; write {state: %s}", node->text,
                                 node->text);

    const Question *question = question_read(reader, node, claim->subject.group);
    claim->condition.question = question;
    if (question && measures_from_itself(question, group))
        return diagnostics_error(reader->diagnostics, node->at,
                                 "this is asked of '%s', whose distance from itself is 0; name the other one, or "
                                 "change 'who'",
                                 group->name);
    if (question && question->term_count == 0)
        return diagnostics_error(reader->diagnostics, node->at,
                                 "this is the same whatever happens; ask about a key or a fact, as in 'speed > 0'");
    return question != NULL;
}

static bool has_parts(const YamlNode *node)
{
    return yaml_find(node, "state") || yaml_find(node, "that") || yaml_find(node, "replied") ||
           yaml_find(node, "emitted");
}

static bool read_presence(const ScenarioReader *reader, const YamlNode *node, Claim *claim)
{
    bool is_present = true;
    bool is_read = reader_pick_fields(reader, node, (Fields){fields_find(CONDITION_KEYS, "present"), 1}, &is_present);
    claim->condition.wants_absence = !is_present;
    if (!is_present && has_parts(node))
        return diagnostics_error(reader->diagnostics, yaml_find(node, "present")->key_at,
                                 "nothing else holds of one who is not in the world; remove the other conditions");
    return is_read;
}

static bool is_same_for_everyone(const Function *function)
{
    static const char *const OF_THE_WORLD[] = {"door", "hour", "day"};
    for (size_t i = 0; i < COUNT_OF(OF_THE_WORLD); i++) {
        if (function_is(function, OF_THE_WORLD[i]))
            return true;
    }
    return !function->needs_world && !function->scripted && function->parameters[0] != PARAMETER_STATE;
}

static void note_if_personal(Expression *expression, void *is_personal)
{
    if ((expression->op == OP_KEY && expression->key->scope != SCOPE_WORLD) ||
        (expression->op == OP_CALL && !is_same_for_everyone(expression->function)))
        *(bool *)is_personal = true;
}

/* NULL if the condition is more than an expression, or its value depends on who is asked. */
static const Question *read_question_of_world(const ScenarioReader *reader, const YamlNode *node)
{
    const YamlNode *expression = node->kind == NODE_MAPPING ? yaml_find(node, "that") : node;
    for (uint32_t i = 0; i < CONDITION_KEYS.count; i++) {
        const YamlNode *part = yaml_find(node, CONDITION[i].name);
        if (part && part != expression)
            return NULL;
    }

    Diagnostics unheard = {0};
    ScenarioReader quiet = *reader;
    quiet.diagnostics = &unheard;
    const Question *question = expression ? question_read(&quiet, expression, NO_GROUP) : NULL;
    diagnostics_release(&unheard);
    bool is_personal = !question || question->term_count == 0;
    if (question)
        script_visit(question->script, note_if_personal, &is_personal);
    return is_personal ? NULL : question;
}

static bool read_claim_of_world(const ScenarioReader *reader, const YamlNode *node, Claim *claim)
{
    claim->subject.quantifier = OF_EACH;
    claim->condition.question = read_question_of_world(reader, node);
    return claim->condition.question ||
           diagnostics_error(reader->diagnostics, node->at,
                             "this does not say whom it is about, and asks for more than the world's own keys; %s",
                             node->kind == NODE_MAPPING ? "add 'who', 'all', 'any' or 'count'"
                                                        : "write it as {who: NAME, that: EXPRESSION}");
}

/* Under `never`, what nothing in the world could do would pass. */
static bool read_words(const ScenarioReader *reader, const YamlNode *node, Claim *claim)
{
    const Content *content = reader->scenario->content;
    const YamlNode *replied = yaml_find(node, "replied"), *emitted = yaml_find(node, "emitted");
    if (replied && !content_has_persona(content))
        return diagnostics_error(reader->diagnostics, replied->key_at,
                                 "no archetype has a persona, so nobody can reply; for a bark, use said('line')");
    if (emitted && !content->ai.scripts)
        return diagnostics_error(
            reader->diagnostics, emitted->key_at,
            "the world has no scripts, so nothing is emitted; for a brain's event, check the state that it leads to");
    return reader_pick_fields(reader, node, (Fields){fields_find(CONDITION_KEYS, "replied"), 2}, &claim->condition);
}

bool condition_read(const ScenarioReader *reader, const YamlNode *node, Claim *claim)
{
    if (claim->subject.group == NO_GROUP)
        return read_claim_of_world(reader, node, claim);
    if (node->kind != NODE_MAPPING)
        return read_expression(reader, node, claim);

    const YamlNode *states = yaml_find(node, "state");
    const YamlNode *expression = yaml_find(node, "that");
    if (!has_parts(node) && !yaml_find(node, "present") && claim->subject.quantifier != OF_COUNT)
        return diagnostics_error(reader->diagnostics, node->at,
                                 "this has no condition; add 'state: NAME', or 'that: EXPRESSION'");
    bool has_presence = read_presence(reader, node, claim);
    bool has_states = !states || read_states(reader, states, claim);
    bool has_words = read_words(reader, node, claim);
    return (!expression || read_expression(reader, expression, claim)) && has_states && has_presence && has_words;
}

bool claim_read(const ScenarioReader *reader, const YamlNode *node, uint32_t group, Claim *claim)
{
    claim->subject = (Subject){OF_ANY, group};
    if (node->kind != NODE_MAPPING)
        return condition_read(reader, node, claim);

    KeyNames known = {0};
    key_names_add_fields(&known, SUBJECT_FIELDS);
    key_names_add_fields(&known, CONDITION_KEYS);
    if (!yaml_read_fields(node, "a condition", (Fields){0}, known.items, NULL, reader->diagnostics) ||
        !subject_read(reader, node, &claim->subject))
        return false;

    if (!yaml_find(node, "who"))
        return condition_read(reader, node, claim);
    const Group *named = &reader->scenario->groups.items[claim->subject.group];
    if (named->size > 1)
        return diagnostics_error(reader->diagnostics, yaml_find(node, "who")->key_at,
                                 "there are %u of '%s'; write 'any' or 'all' in place of 'who'", named->size,
                                 named->name);
    return condition_read(reader, node, claim);
}

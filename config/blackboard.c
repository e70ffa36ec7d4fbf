/* The `blackboard:` and `constants:` sections, and the first values that an archetype gives to keys. */
#include "config/brain/lexer.h"
#include "config/brain/parser.h"
#include "config/characters.h"
#include "config/suggest.h"
#include "world/core/slips.h"
#include "world/core/utf8.h"

#include <string.h>

enum { MAX_DECLARATIONS = 1024 };

typedef enum { KEY_BOOL, KEY_INTEGER, KEY_NUMBER, KEY_TEXT, KEY_ENTITY, KEY_POSITION } KeyType;

static const char *const TYPE_NAMES[] = {"bool", "integer", "number", "text", "entity", "position", NULL};

typedef struct {
    KeyType type;
    Scope scope;
    const char *initial; /* never set, as it may be a list; read_first_value deals with the key */
    bool is_external;
    bool is_replicated;
} Declaration;

/* A declaration may be just the first of these. */
static const Field FIELDS[] = {
    {"type", FIELD_CHOICE, offsetof(Declaration, type), NULL, 0, 0,
     "bool, integer, number, text (up to 63 bytes), entity or position", TYPE_NAMES, .is_required = true},
    {"scope", FIELD_CHOICE, offsetof(Declaration, scope), "agent", 0, 0,
     "whether each agent has its own, each squad has one, or the world has one", SCOPE_NAMES},
    {"external", FIELD_BOOL, offsetof(Declaration, is_external), "false", 0, 0,
     "something outside the brains writes it, so `npcd check` need not find a writer"},
    {"replicated", FIELD_BOOL, offsetof(Declaration, is_replicated), "false", 0, 0, "clients are told its value"},
    {"initial", FIELD_TEXT, offsetof(Declaration, initial), NULL, 0, 0,
     "its first value, in place of false, 0, empty text, nobody or nowhere", .placeholder = "a value"},
};
const Fields KEY_FIELDS = FIELDS_OF(FIELDS);

static bool check_name(const YamlNode *node, const char *what, uint32_t count, Diagnostics *diagnostics)
{
    if (count == MAX_DECLARATIONS)
        return diagnostics_error(diagnostics, node->key_at, "a world may have %d %ss; use fewer", MAX_DECLARATIONS,
                                 what);
    if (!lexer_is_name(node->key) || strcmp(node->key, "true") == 0 || strcmp(node->key, "false") == 0)
        return diagnostics_error(diagnostics, node->key_at,
                                 "an expression could not name the %s '%.60s'; use letters, digits and _, and start "
                                 "with a letter",
                                 what, node->key);
    return true;
}

/* A number, a time in seconds, true or false, with or without YAML's quotes; or else text, as '007' is in "'007'". */
static Value read_scalar(const YamlNode *node)
{
    static const Field FLAG = {"flag", FIELD_BOOL};
    Text text = value_text(node->text).text;
    bool is_negative = node->text[0] == '-';
    Problem ignored;
    Token token = lexer_next(node->text + is_negative, &ignored);
    bool is_one_value = token.kind == TOKEN_VALUE && token.text.length + is_negative == text.length;
    if (is_one_value && !is_negative)
        return token.value;
    if (is_one_value && value_is_number(token.value))
        return token.value.type == VALUE_REAL ? value_real(-token.value.real) : value_integer(-token.value.integer);
    bool flag;
    return field_parse(&FLAG, node->text, &flag, &ignored) ? value_real(flag) : value_from_literal(text);
}

static bool is_time(const YamlNode *node)
{
    Problem ignored;
    return value_is_number(read_scalar(node)) && lexer_next(node->text, &ignored).is_time;
}

/* Whatever is not a number is text, so a number with a slip in it would pass for that. */
static bool check_constant(const YamlNode *node, Diagnostics *diagnostics)
{
    if (strlen(node->text) > MAX_TEXT_BYTES)
        return diagnostics_error(diagnostics, node->at, "text may be %d bytes long; shorten it", MAX_TEXT_BYTES);

    const Lookalike *sign = lookalike_at(node->text);
    const char *digits = node->text + (sign ? strlen(sign->bytes) : strspn(node->text, "+-"));
    bool is_point = strchr(digits, ';') && !slip_advice(node->text);
    if (!ascii_is_digit(digits[0]) || is_point || value_is_number(read_scalar(node)))
        return true;
    const char *slip = slip_advice(node->text);
    return diagnostics_error(diagnostics, node->at,
                             "'%.60s' starts as a number or a time, and is not one; %s, or if it is text, write "
                             "\"'%.60s'\"",
                             node->text, slip ? slip : "write one such as 2.5, 2s or 500ms", node->text);
}

void constants_read(const Loader *loader, const YamlNode *section)
{
    Content *content = loader->content;
    Diagnostics *diagnostics = loader->diagnostics;
    if (!section || !yaml_expect(section, NODE_MAPPING, "constants", diagnostics))
        return;
    for (const YamlNode *node = section->children; node; node = node->next) {
        if (check_name(node, "constant", content->constants.count, diagnostics) &&
            yaml_expect(node, NODE_SCALAR, "a constant", diagnostics)) {
            /* One that is refused still has a value, so that its uses cause no more errors. */
            Value value = check_constant(node, diagnostics) ? read_scalar(node) : value_integer(1);
            ARRAY_PUSH(&content->constants, ((Constant){node->key, value, is_time(node)}));
        }
    }
}

static bool read_position(const YamlNode *node, Value *value, Diagnostics *diagnostics)
{
    static const Field POINT = {"position", FIELD_POINT, 0};
    YamlNode entry = *node;
    entry.key = POINT.name;
    entry.next = NULL;
    *value = value_position(NOWHERE);
    return yaml_read_fields(&(YamlNode){NODE_MAPPING, node->at, .children = &entry}, "a key", (Fields){&POINT, 1}, NULL,
                            &value->position, diagnostics);
}

static bool read_first_value(const Loader *loader, const Key *key, const YamlNode *node, Value *value)
{
    Diagnostics *diagnostics = loader->diagnostics;
    if (key->types == TYPES_POSITION && node->kind == NODE_LIST)
        return read_position(node, value, diagnostics);
    if (!yaml_expect(node, NODE_SCALAR, "a first value", diagnostics))
        return false;

    const Constant *constant = node->is_quoted ? NULL : constant_find(loader->content, node->text);
    Value given = constant ? constant->value : key->types == TYPES_TEXT ? value_text(node->text) : read_scalar(node);
    Problem problem;
    const char *slip = slip_advice(node->text);
    if (!key_coerce(key, &given, &problem))
        return diagnostics_error(diagnostics, node->at, "'%s' cannot start with this: %s; %s", key->name, problem.text,
                                 slip ? slip : "change it or the key's type");
    *value = given;
    return true;
}

static void note_time(const Loader *loader, Key *key, const YamlNode *first_value)
{
    if (first_value->kind != NODE_SCALAR || !(key->types & TYPES_NUMBER))
        return;
    const Constant *constant = constant_find(loader->content, first_value->text);
    key->holds_time |= constant ? constant->is_time : is_time(first_value);
}

static Key read_declaration(const Loader *loader, const YamlNode *node)
{
    static const char *const OTHER_KEYS[] = {"initial", NULL};
    Declaration declaration = {0};
    Problem problem;
    if (node->kind != NODE_SCALAR)
        yaml_read_fields(node, "a key", (Fields){FIELDS, COUNT_OF(FIELDS) - 1}, OTHER_KEYS, &declaration,
                         loader->diagnostics);
    else if (!field_parse(&FIELDS[0], node->text, &declaration, &problem))
        diagnostics_error(loader->diagnostics, node->at, "the type of '%s' %s", node->key, problem.text);

    const Value blanks[] = {
        [KEY_BOOL] = value_integer(0), [KEY_INTEGER] = value_integer(0),    [KEY_NUMBER] = value_real(0),
        [KEY_TEXT] = value_text(""),   [KEY_ENTITY] = value_entity(NOBODY), [KEY_POSITION] = value_position(NOWHERE)};
    Key key = {node->key, declaration.scope, .at = node->key_at, .is_declared = true,
               .initial = blanks[declaration.type]};
    key.room = declaration.type == KEY_TEXT ? MAX_DECLARED_TEXT_BYTES : value_room(key.initial);
    key.types = (TypeSet)(1 << key.initial.type);
    key.is_flag = declaration.type == KEY_BOOL;
    key.is_replicated = declaration.is_replicated;

    const YamlNode *initial = yaml_find(node, "initial");
    key.is_given = declaration.is_external || initial;
    if (initial && read_first_value(loader, &key, initial, &key.initial))
        note_time(loader, &key, initial);
    return key;
}

static void declare(const Loader *loader, Key key)
{
    Schema *schema = &loader->content->ai.schema;
    if (constant_find(loader->content, key.name))
        diagnostics_error(loader->diagnostics, key.at, "'%s' is also a constant; rename one", key.name);
    if (schema_find(schema, key.name)) {
        diagnostics_error(loader->diagnostics, key.at, "the senses have a key called '%s'; use theirs, or rename this",
                          key.name);
        return;
    }
    key.offset = schema->bytes[key.scope];
    key.watch_bit = (uint64_t)1 << schema->count % 64;
    schema->bytes[key.scope] += key_bytes(&key);
    schema->keys[schema->count++] = key;
}

void blackboard_read(const Loader *loader, const YamlNode *section, KeyList sensed)
{
    Content *content = loader->content;
    Schema *schema = &content->ai.schema;
    if (section && !yaml_expect(section, NODE_MAPPING, "blackboard", loader->diagnostics))
        section = NULL;

    KeyList given = character_keys_read(loader);
    uint32_t count = sensed.count + (section ? yaml_count(section) : 0) + given.count;
    schema->keys = arena_alloc(&content->arena, count, sizeof(Key));
    for (uint32_t i = 0; i < sensed.count; i++) {
        declare(loader, sensed.items[i]);
        if (i < SENSED_KEY_COUNT)
            content->ai.sensing.keys[i] = &schema->keys[i];
    }
    for (const YamlNode *node = section ? section->children : NULL; node; node = node->next) {
        if (check_name(node, "key", schema->count - sensed.count, loader->diagnostics))
            declare(loader, read_declaration(loader, node));
    }
    for (uint32_t i = 0; i < given.count; i++) {
        Key *by_hand = schema_find(schema, given.items[i].name);
        if (by_hand)
            by_hand->is_given = true;
        else
            declare(loader, given.items[i]);
    }

    for (Scope scope = 0; scope < SCOPE_COUNT; scope++) {
        uint8_t *board = arena_alloc(&content->arena, schema->bytes[scope], 1);
        for (const Key *key = schema->keys; key < schema->keys + schema->count; key++) {
            if (key->scope == scope)
                entry_init(board_entry(board, key), key, key->initial);
        }
        schema->initial[scope] = board;
    }
}

static Key *find_own_key(const Loader *loader, const YamlNode *node)
{
    const Schema *schema = &loader->content->ai.schema;
    Key *key = schema_find(schema, node->key);
    if (key && key->scope == SCOPE_AGENT && !key->is_sensed)
        return key;

    Suggestion suggestion = {.unknown = node->key};
    for (uint32_t i = 0; i < schema->count; i++)
        suggestion_offer(&suggestion, schema->keys[i].name);
    if (key && key->is_sensed)
        diagnostics_error(loader->diagnostics, node->key_at, "only the senses write '%s'; remove this", node->key);
    else if (key)
        diagnostics_error(loader->diagnostics, node->key_at,
                          "'%s' belongs to the %s, not to each agent; give it `initial` where it is declared",
                          node->key, SCOPE_NAMES[key->scope]);
    else
        diagnostics_error(loader->diagnostics, node->key_at, "no key '%s' is declared; %s", node->key,
                          suggestion.best[0] ? suggestion_advice(&suggestion) : "add it to the world's blackboard");
    return NULL;
}

void first_values_note_times(const Loader *loader, const YamlNode *node)
{
    if (!node || node->kind != NODE_MAPPING)
        return;
    for (const YamlNode *entry = node->children; entry; entry = entry->next) {
        Key *key = schema_find(&loader->content->ai.schema, entry->key);
        if (key)
            note_time(loader, key, entry);
    }
}

const uint8_t *first_values_read(const Loader *loader, const YamlNode *node)
{
    const Schema *schema = &loader->content->ai.schema;
    if (!yaml_expect(node, NODE_MAPPING, "an archetype's blackboard", loader->diagnostics))
        return NULL;

    uint8_t *board = arena_alloc(&loader->content->arena, schema->bytes[SCOPE_AGENT], 1);
    schema_init_board(schema, SCOPE_AGENT, board);
    for (const YamlNode *entry = node->children; entry; entry = entry->next) {
        Key *key = find_own_key(loader, entry);
        Value value = {0};
        if (key && read_first_value(loader, key, entry, &value)) {
            entry_init(board_entry(board, key), key, value);
            key->is_given = true;
        }
    }
    return board;
}

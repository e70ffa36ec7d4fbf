#include "ai/blackboard.h"

#include <string.h>

const char *const SCOPE_NAMES[] = {[SCOPE_AGENT] = "agent", [SCOPE_SQUAD] = "squad", [SCOPE_WORLD] = "world", NULL};

Key *schema_find(const Schema *schema, const char *name)
{
    for (uint32_t i = 0; i < schema->count; i++) {
        if (strcmp(schema->keys[i].name, name) == 0)
            return &schema->keys[i];
    }
    return NULL;
}

void schema_init_board(const Schema *schema, Scope scope, uint8_t *board)
{
    if (schema->bytes[scope] > 0)
        memcpy(board, schema->initial[scope], schema->bytes[scope]);
}

uint32_t key_bytes(const Key *key)
{
    return (uint32_t)sizeof(Entry) + 8 * divide_round_up(key->room, 8);
}

uint32_t value_room(Value value)
{
    static const uint32_t ROOMS[VALUE_TYPE_COUNT] = {[VALUE_INTEGER] = sizeof(int64_t),
                                                     [VALUE_REAL] = sizeof(double),
                                                     [VALUE_ENTITY] = sizeof(EntityId),
                                                     [VALUE_POSITION] = sizeof(Vec3)};
    return value.type == VALUE_TEXT ? value.text.length : ROOMS[value.type];
}

bool key_coerce(const Key *key, Value *value, Problem *problem)
{
    if (key->is_flag) {
        bool truth = false;
        if (value->type == VALUE_TEXT && !value_convert(value, VALUE_REAL, problem))
            return false;
        if (!value_truth(*value, &truth, problem))
            return false;
        *value = value_integer(truth);
    } else if (key->is_declared && !value_convert(value, key->initial.type, problem)) {
        return false;
    }
    return value_room(*value) <= key->room ||
           problem_set(problem, "it has room for %u bytes, not %u", key->room, value_room(*value));
}

Value entry_value(const Entry *entry)
{
    Value value = {entry->type};
    if (entry->type == VALUE_TEXT)
        value.text = (Text){(const char *)entry->value, entry->length};
    else if (entry->type == VALUE_POSITION)
        memcpy(&value.position, entry->value, sizeof value.position);
    else if (entry->type != VALUE_NONE)
        memcpy(&value.integer, entry->value, sizeof value.integer);
    return value;
}

bool entry_store(Entry *entry, const Key *key, Value value)
{
    uint32_t size = value_room(value);
    assert(size <= key->room);

    /* A NaN's bits differ from one compiler and processor to the next, and would reach the state's hash. */
    if (value.type == VALUE_REAL && isnan(value.real))
        value.real = (double)NAN;
    const void *bytes = value.type == VALUE_TEXT ? (const void *)value.text.start : &value.position;
    uint8_t length = value.type == VALUE_TEXT ? (uint8_t)size : 0;

    entry->writes++;
    if (entry->type == value.type && entry->length == length && memcmp(entry->value, bytes, size) == 0)
        return false;
    entry->type = (uint8_t)value.type;
    entry->length = length;
    entry->changes++;
    memmove(entry->value, bytes, size);
    return true;
}

void entry_init(Entry *entry, const Key *key, Value value)
{
    entry_store(entry, key, value);
    entry->writes = 0;
    entry->changes = 0;
}

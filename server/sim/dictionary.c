#include "server/sim/dictionary.h"

#include <string.h>

static uint16_t add_name(Dictionary *dictionary, const char *name, const bool is_in_use[MAX_NAMES])
{
    const char *copy = memory_copy(name, strlen(name) + 1, 1);
    if (dictionary->names.count < MAX_NAMES) {
        ARRAY_PUSH(&dictionary->names, copy);
        return (uint16_t)(dictionary->names.count - 1);
    }

    uint16_t number = 0;
    while (is_in_use[number])
        number++;
    free((void *)dictionary->names.items[number]);
    dictionary->names.items[number] = copy;
    return number;
}

void dictionary_update(Dictionary *dictionary, const char *const *content_names, uint32_t count)
{
    assert(count <= MAX_NAMES);
    uint16_t *numbers = memory_alloc(count, sizeof *numbers);
    bool is_in_use[MAX_NAMES] = {0};
    for (uint32_t i = 0; i < count; i++) {
        numbers[i] = names_find(&dictionary->names, content_names[i]);
        if (numbers[i] != NAME_UNKNOWN)
            is_in_use[numbers[i]] = true;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (numbers[i] != NAME_UNKNOWN)
            continue;
        numbers[i] = add_name(dictionary, content_names[i], is_in_use);
        is_in_use[numbers[i]] = true;
    }
    free(dictionary->numbers);
    dictionary->numbers = numbers;
    dictionary->content_count = count;
}

uint16_t dictionary_content_number(const Dictionary *dictionary, uint32_t number)
{
    for (uint32_t i = 0; i < dictionary->content_count; i++) {
        if (dictionary->numbers[i] == number)
            return (uint16_t)i;
    }
    return NAME_UNKNOWN;
}

void dictionary_release(Dictionary *dictionary)
{
    for (uint32_t i = 0; i < dictionary->names.count; i++)
        free((void *)dictionary->names.items[i]);
    free(dictionary->names.items);
    free(dictionary->numbers);
}

#include "tests/fuzz/engine/mutate.h"

#include "tests/support/scenes.h"

#include <ctype.h>

static const char *const NUMBERS[] = {
    "0",
    "1",
    "2",
    "3",
    "-1",
    "0.5",
    "0.001",
    "1e-9",
    "1e-38",
    "7",
    "20",
    "64",
    "255",
    "256",
    "360",
    "1000",
    "65535",
    "65536",
    "86400",
    "1e6",
    "1e9",
    "1e19",
    "3e38",
    "1e308",
    "2147483647",
    "4294967295",
    "-2147483648",
    "nan",
    "1e999",
    "-0",
    "0s",
    "1ms",
    "9223372036854775807",
    "-9223372036854775808",
};
static const char *const NOTHINGS[] = {"", "[]", "{}", "\"\"", "''", "null", "[[]]", "true"};

static bool is_in_word(uint8_t letter)
{
    return isalnum(letter) || letter == '_' || letter == '.' || letter == '-';
}

static bool is_in_line(uint8_t letter)
{
    return letter != '\n';
}

/* It may be empty. */
static Bytes draw_run(Bytes text, bool (*belongs)(uint8_t), Random *random)
{
    size_t start = random_below(random, (uint32_t)text.size);
    while (start < text.size && !belongs(text.data[start]))
        start++;
    size_t end = start;
    while (start > 0 && belongs(text.data[start - 1]))
        start--;
    while (end < text.size && belongs(text.data[end]))
        end++;
    return (Bytes){text.data + start, end - start};
}

static Bytes draw_line(Bytes text, Random *random)
{
    Bytes line = draw_run(text, is_in_line, random);
    line.size += line.data + line.size < text.data + text.size;
    return line;
}

static Bytes draw_seed(const Seeds *seeds, Random *random)
{
    return seeds->items.items[random_below(random, seeds->items.count)];
}

static Bytes draw_replacement(Bytes text, Bytes word, const Seeds *seeds, const Seeds *dictionary, Random *random)
{
    bool is_number = word.size > 0 && (isdigit(word.data[0]) || word.data[0] == '-');
    uint32_t roll = random_below(random, 16);
    if (roll < (is_number ? 13u : 1u))
        return bytes_of(NUMBERS[random_below(random, COUNT_OF(NUMBERS))]);
    if (roll == 15)
        return bytes_of(NOTHINGS[random_below(random, COUNT_OF(NOTHINGS))]);
    if (roll < 8 && dictionary->items.count > 0)
        return draw_seed(dictionary, random);
    return draw_run(roll < 10 ? draw_seed(seeds, random) : text, is_in_word, random);
}

void mutate_text(Mutant *mutant, const Seeds *seeds, const Seeds *dictionary, Random *random)
{
    Bytes text = {mutant->data, mutant->size};
    Bytes line = draw_line(text, random);
    size_t line_at = (size_t)(line.data - text.data);
    uint32_t roll = random_below(random, 12);
    if (roll == 0) {
        mutant_splice(mutant, line_at, line.size, (Bytes){0});
    } else if (roll < 4) {
        mutant_splice(mutant, line_at, 0, draw_line(roll == 1 ? text : draw_seed(seeds, random), random));
    } else {
        /* Half of the time it looks for a number, as another is more often valid than another word. */
        Bytes word = draw_run(text, is_in_word, random);
        for (int tries = 0; roll < 8 && tries < 16 && !(word.size > 0 && isdigit(word.data[0])); tries++)
            word = draw_run(text, is_in_word, random);
        mutant_splice(mutant, (size_t)(word.data - text.data), word.size,
                      draw_replacement(text, word, seeds, dictionary, random));
    }
}

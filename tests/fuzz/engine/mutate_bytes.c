#include "tests/fuzz/engine/mutate.h"

#include <float.h>
#include <math.h>
#include <string.h>

void mutant_splice(Mutant *mutant, size_t at, size_t count, Bytes bytes)
{
    if (mutant->size - count + bytes.size > mutant->room)
        return;
    uint8_t *copy = memory_copy(bytes.data, bytes.size, 1);
    memmove(mutant->data + at + bytes.size, mutant->data + at + count, mutant->size - at - count);
    memcpy(mutant->data + at, copy, bytes.size);
    mutant->size += bytes.size - count;
    free(copy);
}

uint64_t draw_integer(Random *random)
{
    switch (random_below(random, 5)) {
    case 0:
        return random_below(random, 4);
    case 1:
        return random_below(random, 32);
    case 2:
        return ((uint64_t)1 << random_below(random, 64)) - random_below(random, 2);
    case 3:
        return UINT64_MAX - random_below(random, 3);
    default:
        return random_u64(random) >> random_below(random, 64);
    }
}

uint32_t draw_float_bits(Random *random)
{
    static const float EDGES[] = {0.0f, 1.0f, 1e-3f, 1e-20f,  FLT_MIN,  999.0f, 16384.0f,
                                  1e6f, 1e9f, 1e19f, FLT_MAX, INFINITY, NAN};
    float value =
        random_below(random, 2) ? EDGES[random_below(random, COUNT_OF(EDGES))] : random_between(random, 0.0f, 30.0f);
    value = random_below(random, 4) ? value : -value;
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

void mutate_word(Mutant *mutant, Random *random)
{
    uint32_t word = random_below(random, 2) ? draw_float_bits(random) : (uint32_t)draw_integer(random);
    if (mutant->size >= sizeof word)
        memcpy(mutant->data + sizeof word * random_below(random, (uint32_t)(mutant->size / sizeof word)), &word,
               sizeof word);
}

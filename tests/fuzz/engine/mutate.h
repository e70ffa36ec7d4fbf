/*
 * Changes that keep an input's form. Most of libFuzzer's own break a message's lengths or a file's syntax, and so never
 * get past the first stage of a parser.
 */
#pragma once

#include "tests/fuzz/target.h"
#include "world/core/random.h"

/* An input that is changed in place. */
typedef struct {
    uint8_t *data;
    size_t size, room;
} Mutant;

/* libFuzzer's. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* Puts other bytes, which may be its own, in place of some. It does nothing if there is no room. */
void mutant_splice(Mutant *mutant, size_t at, size_t count, Bytes bytes);

/* Adds, drops, repeats or changes a field, at any depth. */
void mutate_message(Mutant *mutant, const ProtobufCMessageDescriptor *type, Random *random);

/* Changes a word, a number or a line. Lines may come from the seeds, and words from the dictionary. */
void mutate_text(Mutant *mutant, const Seeds *seeds, const Seeds *dictionary, Random *random);

/* Puts an extreme integer or float in place of four aligned bytes. */
void mutate_word(Mutant *mutant, Random *random);

/* Small, or at the edge of some type's range. */
uint64_t draw_integer(Random *random);
uint32_t draw_float_bits(Random *random);

#include "tests/fuzz/target.h"

#include "world/core/random.h"

#include <sodium.h>
#include <string.h>

static const Target *const TARGETS[] = {
    &SESSION_TARGET,    &CLIENT_TARGET,  &DATAGRAM_TARGET,    &TOKEN_TARGET,      &ADMIN_TARGET,
    &LINK_TARGET,       &REPLY_TARGET,   &WORLD_TARGET,       &SCENARIO_TARGET,   &TREE_TARGET,
    &EXPRESSION_TARGET, &SCRIPT_TARGET,  &PATTERN_TARGET,     &OBJ_TARGET,        &GRID_MAP_TARGET,
    &GLTF_TARGET,       &NAVMESH_TARGET, &BAKED_LEVEL_TARGET, &CHECKPOINT_TARGET, &RECORDING_TARGET,
};

const Target *target_at(uint32_t index)
{
    return index < COUNT_OF(TARGETS) ? TARGETS[index] : NULL;
}

const Target *target_named(const char *name)
{
    for (uint32_t i = 0; i < COUNT_OF(TARGETS); i++) {
        if (strcmp(TARGETS[i]->name, name) == 0)
            return TARGETS[i];
    }
    return NULL;
}

static Random secrets;

static const char *name_source(void)
{
    return "repeatable";
}

static uint32_t draw_word(void)
{
    return (uint32_t)random_u64(&secrets);
}

static void draw_bytes(void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)bytes)[i] = (uint8_t)random_u64(&secrets);
}

static void restart_secrets(void)
{
    static randombytes_implementation source = {
        .implementation_name = name_source, .random = draw_word, .buf = draw_bytes};
    randombytes_set_implementation(&source);
    int status = sodium_init();
    assert(status >= 0);
    secrets = (Random){1};
}

/* In memory of just its size, so that a sanitizer sees a read past its end. */
bool target_run(const Target *target, Bytes input)
{
    restart_secrets();
    uint8_t *copy = memory_copy(input.data, input.size, 1);
    bool is_accepted = target->run((Bytes){copy, input.size});
    free(copy);
    return is_accepted;
}

void target_sow(const Target *target, Seeds *seeds)
{
    restart_secrets();
    target->sow(seeds);
}

void seeds_add(Seeds *seeds, Bytes seed)
{
    ARRAY_PUSH(&seeds->items, ((Bytes){arena_copy(&seeds->arena, seed.data, seed.size, 1), seed.size}));
}

void seeds_add_message(Seeds *seeds, const ProtobufCMessage *message)
{
    ARRAY_PUSH(&seeds->items, message_packed(message, &seeds->arena));
}

void seeds_release(Seeds *seeds)
{
    free(seeds->items.items);
    arena_release(&seeds->arena);
    *seeds = (Seeds){0};
}

Bytes message_packed(const ProtobufCMessage *message, Arena *arena)
{
    uint8_t *data = arena_alloc(arena, protobuf_c_message_get_packed_size(message) + 1, 1);
    return (Bytes){data, protobuf_c_message_pack(message, data)};
}

char *text_of(Bytes bytes, Arena *arena)
{
    char *text = arena_alloc(arena, bytes.size + 1, 1);
    if (bytes.size > 0)
        memcpy(text, bytes.data, bytes.size);
    return text;
}

static void *allocate(void *arena, size_t size)
{
    return arena_alloc(arena, size, 1);
}

static void keep(void *arena, void *memory)
{
    (void)arena, (void)memory;
}

void *message_unpacked(const ProtobufCMessageDescriptor *type, Bytes bytes, Arena *arena)
{
    return protobuf_c_message_unpack(type, &(ProtobufCAllocator){allocate, keep, arena}, bytes.size, bytes.data);
}

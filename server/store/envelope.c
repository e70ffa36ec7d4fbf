#include "server/store/envelope.h"

#include "server/store/little_endian.h"
#include "world/core/memory.h"

#include <string.h>
#include <xxhash.h>

enum { VERSION_AT = 8, SIZE_AT = 12, CHECKSUM_AT = 20 };

/* An honest message grows a few times when it is unpacked. One made of empty parts would grow a hundred times. */
enum { UNPACKED_PER_BYTE = 12, UNPACKED_ALLOWANCE_BYTES = 32 << 20 };

bool envelope_has_magic(const StoredFormat *format, Bytes file)
{
    return file.size >= ENVELOPE_MAGIC_BYTES && memcmp(file.data, format->magic, ENVELOPE_MAGIC_BYTES) == 0;
}

bool envelope_pack(const StoredFormat *format, const ProtobufCMessage *message, Bytes *file, Problem *problem)
{
    assert(message->descriptor == format->message);
    size_t size = protobuf_c_message_get_packed_size(message);
    if (ENVELOPE_HEADER_BYTES + size > (size_t)MAX_ENVELOPE_MB << 20)
        return problem_set(problem, "it would be %zu MB, and the most for a %s is %d MB", size >> 20, format->noun,
                           MAX_ENVELOPE_MB);

    uint8_t *data = memory_alloc(ENVELOPE_HEADER_BYTES + size, 1);
    uint8_t *body = data + ENVELOPE_HEADER_BYTES;
    protobuf_c_message_pack(message, body);
    memcpy(data, format->magic, ENVELOPE_MAGIC_BYTES);
    put_number(data + VERSION_AT, sizeof(uint32_t), format->version);
    put_number(data + SIZE_AT, sizeof(uint64_t), size);
    put_number(data + CHECKSUM_AT, sizeof(uint64_t), XXH3_64bits_withSeed(body, size, format->version));
    *file = (Bytes){data, ENVELOPE_HEADER_BYTES + size};
    return true;
}

static bool check_header(const StoredFormat *format, Bytes file, Problem *problem)
{
    size_t magic_bytes = file.size < ENVELOPE_MAGIC_BYTES ? file.size : ENVELOPE_MAGIC_BYTES;
    if (magic_bytes > 0 && memcmp(file.data, format->magic, magic_bytes) != 0)
        return problem_set(problem, "this is not a %s, or its start is damaged; %s", format->noun, format->remedy);
    if (file.size < ENVELOPE_HEADER_BYTES)
        return problem_set(problem, "the %s is cut short, within its header; copy it again, or %s", format->noun,
                           format->remedy);

    uint32_t version = (uint32_t)get_number(file.data + VERSION_AT, sizeof(uint32_t));
    if (version > format->version)
        return problem_set(problem,
                           "the %s has format version %u, and this npcd reads up to %u; use a newer npcd, or %s",
                           format->noun, version, format->version, format->remedy);

    uint64_t size = get_number(file.data + SIZE_AT, sizeof(uint64_t));
    size_t present = file.size - ENVELOPE_HEADER_BYTES;
    if (present < size)
        return problem_set(problem, "the %s is cut short, by %llu bytes; copy it again, or %s", format->noun,
                           (unsigned long long)(size - present), format->remedy);

    uint64_t checksum = XXH3_64bits_withSeed(file.data + ENVELOPE_HEADER_BYTES, present, version);
    if (version == 0 || present != size || checksum != get_number(file.data + CHECKSUM_AT, sizeof(uint64_t)))
        return problem_set(problem,
                           "the %s has been altered, for its checksum is wrong; copy it again as binary, or %s",
                           format->noun, format->remedy);
    return true;
}

static void *allocate_within(void *allowance, size_t size)
{
    size_t *left = allowance;
    if (size > *left)
        return NULL;
    *left -= size;
    return memory_alloc(size, 1);
}

static void release(void *allowance, void *memory)
{
    (void)allowance;
    free(memory);
}

void *envelope_decode(const ProtobufCMessageDescriptor *type, Bytes body, size_t most_bytes)
{
    ProtobufCAllocator allocator = {allocate_within, release, &most_bytes};
    return protobuf_c_message_unpack(type, &allocator, body.size, body.data);
}

void *envelope_unpack(const StoredFormat *format, Bytes file, Problem *problem)
{
    if (!check_header(format, file, problem))
        return NULL;
    Bytes body = {file.data + ENVELOPE_HEADER_BYTES, file.size - ENVELOPE_HEADER_BYTES};
    void *message = envelope_decode(format->message, body, file.size * UNPACKED_PER_BYTE + UNPACKED_ALLOWANCE_BYTES);
    if (!message)
        problem_set(problem, "the %s is damaged: its contents cannot be decoded; %s", format->noun, format->remedy);
    return message;
}

void envelope_free(void *message)
{
    protobuf_c_message_free_unpacked(message, &(ProtobufCAllocator){.free = release});
}

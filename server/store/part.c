#include "server/store/part.h"

#include "server/store/envelope.h"
#include "server/store/little_endian.h"
#include "world/core/memory.h"

#include <xxhash.h>
#include <zstd.h>

enum {
    KIND_AT = 0,
    TICK_AT = 4,
    DATE_AT = 12,
    SIZE_AT = 20,
    PLAIN_SIZE_AT = 28,
    CHECKSUM_AT = 36,
    OWN_CHECKSUM_AT = 44
};
enum { COMPRESSION_LEVEL = 1 };

/*
 * A part below this size is packed in a block that has room for it, and then copied. Resizing a small block leaves a
 * scrap that glibc keeps for the thread, and scraps of ever new sizes would break up the heap as a server goes on
 * saving.
 */
enum { LARGE_PART_BYTES = 1 << 20 };

/* An honest input of 4 bytes is decoded into 250. Beyond its own size, no message may take more than the last. */
enum { DECODED_PER_BYTE = 64, DECODED_ALLOWANCE_MB = 32, MOST_DECODING_MB = 2000 };

static void write_header(PartLabel label, Bytes stored, uint64_t plain_size, uint8_t *header)
{
    put_number(header + KIND_AT, sizeof(uint32_t), label.kind);
    put_number(header + TICK_AT, sizeof(uint64_t), label.tick);
    put_number(header + DATE_AT, sizeof(uint64_t), (uint64_t)label.date);
    put_number(header + SIZE_AT, sizeof(uint64_t), stored.size);
    put_number(header + PLAIN_SIZE_AT, sizeof(uint64_t), plain_size);
    put_number(header + CHECKSUM_AT, sizeof(uint64_t), XXH3_64bits(stored.data, stored.size));
    put_number(header + OWN_CHECKSUM_AT, sizeof(uint32_t), XXH3_64bits(header, OWN_CHECKSUM_AT));
}

void part_write_header(PartLabel label, Bytes body, uint8_t header[PART_HEADER_BYTES])
{
    write_header(label, body, 0, header);
}

/* A message is compressed as it is packed, so that a large state is never held a second time. */
typedef struct {
    ProtobufCBuffer sink;
    ZSTD_CCtx *context;
    ZSTD_outBuffer out;
    size_t plain_size;
} Packer;

static void compress(Packer *packer, Bytes bytes, ZSTD_EndDirective directive)
{
    ZSTD_outBuffer *out = &packer->out;
    ZSTD_inBuffer in = {bytes.data, bytes.size, 0};
    size_t unflushed;
    do {
        if (out->pos == out->size) {
            out->size *= 2;
            out->dst = memory_resize(out->dst, out->size);
        }
        unflushed = ZSTD_compressStream2(packer->context, out, &in, directive);
        assert(!ZSTD_isError(unflushed));
    } while (directive == ZSTD_e_end ? unflushed > 0 : in.pos < in.size);
}

static void take_packed(ProtobufCBuffer *sink, size_t size, const uint8_t *data)
{
    compress((Packer *)sink, (Bytes){data, size}, ZSTD_e_continue);
}

static Packer begin_packing(size_t plain_size)
{
    size_t most = PART_HEADER_BYTES + ZSTD_compressBound(plain_size);
    size_t room = most < LARGE_PART_BYTES ? most : LARGE_PART_BYTES;
    ZSTD_outBuffer out = {memory_resize(NULL, room), room, PART_HEADER_BYTES};
    Packer packer = {{take_packed}, ZSTD_createCCtx(), out, plain_size};
    assert(packer.context);
    ZSTD_CCtx_setParameter(packer.context, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setPledgedSrcSize(packer.context, plain_size);
    return packer;
}

/* Returns the block's new address. */
static uint8_t *cut_to_size(uint8_t *block, size_t size)
{
    if (size >= LARGE_PART_BYTES)
        return memory_resize(block, size);
    uint8_t *copy = memory_copy(block, size, 1);
    free(block);
    return copy;
}

static Bytes finish_packing(Packer *packer, PartLabel label)
{
    if (packer->plain_size > 0)
        compress(packer, (Bytes){0}, ZSTD_e_end);
    ZSTD_freeCCtx(packer->context);

    size_t size = packer->out.pos;
    uint8_t *data = cut_to_size(packer->out.dst, size);
    write_header(label, (Bytes){data + PART_HEADER_BYTES, size - PART_HEADER_BYTES}, packer->plain_size, data);
    return (Bytes){data, size};
}

Bytes part_pack(PartLabel label, Bytes body)
{
    Packer packer = begin_packing(body.size);
    if (body.size > 0)
        compress(&packer, body, ZSTD_e_continue);
    return finish_packing(&packer, label);
}

Bytes part_pack_message(PartLabel label, const ProtobufCMessage *message)
{
    Packer packer = begin_packing(protobuf_c_message_get_packed_size(message));
    protobuf_c_message_pack_to_buffer(message, &packer.sink);
    return finish_packing(&packer, label);
}

/* The header has a checksum of its own, or else an altered size would look like a cut. */
PartCondition part_find(Bytes bytes, Part *part)
{
    const uint8_t *header = bytes.data;
    if (bytes.size < PART_HEADER_BYTES)
        return PART_IS_CUT;
    if (get_number(header + OWN_CHECKSUM_AT, sizeof(uint32_t)) != (uint32_t)XXH3_64bits(header, OWN_CHECKSUM_AT))
        return PART_IS_ALTERED;

    *part = (Part){
        .label = {(PartKind)get_number(header + KIND_AT, sizeof(uint32_t)),
                  get_number(header + TICK_AT, sizeof(uint64_t)),
                  (int64_t)get_number(header + DATE_AT, sizeof(uint64_t))},
        .stored = {header + PART_HEADER_BYTES, get_number(header + SIZE_AT, sizeof(uint64_t))},
        .plain_size = get_number(header + PLAIN_SIZE_AT, sizeof(uint64_t)),
    };
    if (part->stored.size > bytes.size - PART_HEADER_BYTES)
        return PART_IS_CUT;
    uint64_t checksum = XXH3_64bits(part->stored.data, part->stored.size);
    return checksum == get_number(header + CHECKSUM_AT, sizeof(uint64_t)) ? PART_IS_WHOLE : PART_IS_ALTERED;
}

static bool report_undecodable(const Part *part, Problem *problem)
{
    return problem_set(problem, "it is damaged: what it holds for tick %llu cannot be decoded",
                       (unsigned long long)part->label.tick);
}

static uint64_t largest_mb(PartKind kind)
{
    if (kind == PART_STATE)
        return MAX_STATE_PART_MB;
    return kind == PART_OPENING ? MAX_ENVELOPE_MB + 1 : MAX_OTHER_PART_MB;
}

bool part_unpack(const Part *part, Bytes *body, Problem *problem)
{
    Bytes stored = part->stored;
    if ((part->plain_size > 0 ? part->plain_size : stored.size) > largest_mb(part->label.kind) << 20)
        return problem_set(problem, "it is damaged: what it holds for tick %llu would unpack to over %llu MB",
                           (unsigned long long)part->label.tick, (unsigned long long)largest_mb(part->label.kind));
    if (part->plain_size == 0) {
        *body = (Bytes){memory_copy(stored.data, stored.size, 1), stored.size};
        return true;
    }
    if (ZSTD_getFrameContentSize(stored.data, stored.size) != part->plain_size)
        return report_undecodable(part, problem);

    uint8_t *data = memory_alloc(part->plain_size, 1);
    if (ZSTD_decompress(data, part->plain_size, stored.data, stored.size) != part->plain_size) {
        free(data);
        return report_undecodable(part, problem);
    }
    *body = (Bytes){data, part->plain_size};
    return true;
}

void *part_unpack_message(const Part *part, const ProtobufCMessageDescriptor *descriptor, Problem *problem)
{
    Bytes body = {0};
    if (!part_unpack(part, &body, problem))
        return NULL;
    size_t usual = body.size * DECODED_PER_BYTE + ((size_t)DECODED_ALLOWANCE_MB << 20);
    size_t most = body.size + ((size_t)MOST_DECODING_MB << 20);
    void *message = envelope_decode(descriptor, body, usual < most ? usual : most);
    free((void *)body.data);
    if (!message)
        report_undecodable(part, problem);
    return message;
}

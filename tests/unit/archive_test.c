/* The bytes of checkpoints and recordings, and the flight recorder's limits. */
#include "server/host/flight.h"
#include "server/store/tape.h"
#include "tests/unit/test.h"
#include "world/core/random.h"

typedef ARRAY_OF(uint8_t) File;

static void append(File *file, Bytes bytes)
{
    for (size_t i = 0; i < bytes.size; i++)
        ARRAY_PUSH(file, bytes.data[i]);
}

static void append_part(File *file, PartKind kind, Tick tick, Bytes body)
{
    Bytes part = part_pack((PartLabel){kind, tick}, body);
    append(file, part);
    free((void *)part.data);
}

static File begin(ArchiveKind kind)
{
    File file = {0};
    append(&file, archive_start(kind));
    append_part(&file, PART_OPENING, 7, bytes_of("a level"));
    append_part(&file, PART_CONTENT, 7, bytes_of("a world"));
    append_part(&file, PART_STATE, 7, bytes_of("a state"));
    return file;
}

static void append_step(File *file, Tick tick, Inputs inputs)
{
    TapeBytes ticks = {0};
    tape_write_step(&ticks, inputs);
    tape_write_hash(&ticks, 100 + tick);
    append_part(file, PART_TICKS, tick, (Bytes){ticks.items, ticks.count});
    free(ticks.items);
}

static File whole(ArchiveKind kind)
{
    File file = begin(kind);
    if (kind == ARCHIVE_CHECKPOINT)
        append_part(&file, PART_ROLL, 7, (Bytes){0});
    for (Tick tick = 7; kind == ARCHIVE_RECORDING && tick < 10; tick++)
        append_step(&file, tick, (Inputs){0});
    append_part(&file, PART_END, kind == ARCHIVE_RECORDING ? 10 : 7, (Bytes){0});
    return file;
}

/* Noise does not compress, so these parts fall on both sides of the megabyte at which packing changes its way. */
TEST(a_part_of_any_size_comes_back_whole)
{
    static const size_t SIZES[] = {1, 1000, (1 << 20) - 1000, 1 << 20, 3 << 20};
    Random random = {1};
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        uint8_t *noise = memory_alloc(SIZES[i], 1);
        for (size_t at = 0; at < SIZES[i]; at++)
            noise[at] = (uint8_t)random_u64(&random);
        Bytes body = {noise, SIZES[i]};

        Bytes packed = part_pack((PartLabel){PART_STATE}, body);
        Part part;
        Bytes unpacked;
        Problem problem;
        ck_assert_int_eq(part_find(packed, &part), PART_IS_WHOLE);
        ck_assert_uint_eq(packed.size, PART_HEADER_BYTES + part.stored.size);
        ck_assert(part_unpack(&part, &unpacked, &problem));
        ck_assert(bytes_are_equal(unpacked, body));

        free((void *)unpacked.data);
        free((void *)packed.data);
        free(noise);
    }
}

TEST(any_byte_that_is_altered_is_found_and_is_not_taken_for_a_cut)
{
    for (ArchiveKind kind = 0; kind < ARCHIVE_KIND_COUNT; kind++) {
        File file = whole(kind);
        Archive archive;
        ck_assert(archive_open(&archive, (Bytes){file.items, file.count}) && archive.condition == ARCHIVE_IS_WHOLE);
        archive_release(&archive);

        for (uint32_t bit = 0; bit < 8 * file.count; bit++) {
            file.items[bit / 8] ^= (uint8_t)(1 << bit % 8);
            archive_open(&archive, (Bytes){file.items, file.count});
            bool is_in_version = bit / 8 >= 8 && bit / 8 < 12 && bit != 64;
            EXPECT(archive.condition == (is_in_version ? ARCHIVE_IS_NEWER : ARCHIVE_IS_DAMAGED), "bit %u: %s", bit,
                   archive.problem.text);
            archive_release(&archive);
            file.items[bit / 8] ^= (uint8_t)(1 << bit % 8);
        }
        free(file.items);
    }
}

TEST(a_recording_cut_anywhere_after_its_first_state_opens_and_a_cut_checkpoint_never_does)
{
    for (ArchiveKind kind = 0; kind < ARCHIVE_KIND_COUNT; kind++) {
        File start = begin(kind), file = whole(kind);
        for (uint32_t size = 0; size < file.count; size++) {
            uint8_t *cut = memory_copy(file.items, size, 1);
            Archive archive;
            bool opens = archive_open(&archive, (Bytes){cut, size});
            EXPECT(archive.condition == ARCHIVE_IS_CUT, "at %u: %s", size, archive.problem.text);
            EXPECT(opens == (kind == ARCHIVE_RECORDING && size >= start.count), "at %u", size);
            archive_release(&archive);
            free(cut);
        }
        free(start.items);
        free(file.items);
    }
}

TEST(zeros_where_a_power_cut_lost_the_end_are_a_cut_and_bytes_after_the_end_are_damage)
{
    static const uint8_t ZEROS[200];
    File cut = begin(ARCHIVE_RECORDING), longer = whole(ARCHIVE_RECORDING);
    append(&cut, (Bytes){ZEROS, sizeof ZEROS});
    append(&longer, (Bytes){ZEROS, 1});

    Archive archive;
    ck_assert(archive_open(&archive, (Bytes){cut.items, cut.count}) && archive.condition == ARCHIVE_IS_CUT);
    archive_release(&archive);
    archive_open(&archive, (Bytes){longer.items, longer.count});
    ck_assert_int_eq(archive.condition, ARCHIVE_IS_DAMAGED);
    archive_release(&archive);
    free(cut.items);
    free(longer.items);
}

typedef struct {
    File file;
    Archive archive;
    Tape tape;
} Reading;

static void begin_reading(Reading *reading, File file)
{
    reading->file = file;
    ck_assert(archive_open(&reading->archive, (Bytes){file.items, file.count}));
    tape_init(&reading->tape, &reading->archive,
              (TapePlace){.part = archive_state_for(&reading->archive, 0), .tick = 7}, 4);
}

static void end_reading(Reading *reading)
{
    tape_release(&reading->tape);
    archive_release(&reading->archive);
    free(reading->file.items);
}

static bool has_same_bits(const void *one, const void *other, size_t size)
{
    return bytes_are_equal((Bytes){one, size}, (Bytes){other, size});
}

TEST(inputs_come_back_bit_for_bit_with_negative_zeros_and_nans)
{
    const Input inputs[] = {
        {INPUT_JOIN, 3, .spawn = 2},
        {INPUT_STEER, 3, {-0.0f, NAN}, -0.0f, GAIT_CROUCH},
        {INPUT_DEED, 1, .deed = {DEED_THROW, {5, 6}, {1.5f, -0.0f, INFINITY}, 7, 8, -0.0f, 1ull << 40}},
        {INPUT_REMOVE, .entity = {9, 10}},
        {INPUT_LEAVE, 2},
    };
    File file = begin(ARCHIVE_RECORDING);
    append_step(&file, 7, (Inputs){inputs, COUNT_OF(inputs)});
    Reading reading;
    begin_reading(&reading, file);

    ck_assert_int_eq(tape_read(&reading.tape), TAPE_STEP);
    ck_assert_uint_eq(reading.tape.inputs.count, COUNT_OF(inputs));
    for (uint32_t i = 0; i < COUNT_OF(inputs); i++) {
        const Input *given = &inputs[i], *read = &reading.tape.inputs.items[i];
        EXPECT(has_same_bits(given, read, offsetof(Input, spawn) + sizeof given->spawn), "input %u", i);
        EXPECT(has_same_bits(&given->deed, &read->deed, offsetof(Deed, seconds) + sizeof(float)), "deed %u", i);
        EXPECT(given->deed.seen == read->deed.seen, "deed %u", i);
    }
    ck_assert(tape_read(&reading.tape) == TAPE_HASH && reading.tape.hash == 107);
    ck_assert_int_eq(tape_read(&reading.tape), TAPE_END);
    end_reading(&reading);
}

TEST(a_missing_part_and_a_player_beyond_the_limit_are_errors)
{
    File file = begin(ARCHIVE_RECORDING);
    append_step(&file, 8, (Inputs){0});
    Reading reading;
    begin_reading(&reading, file);
    ck_assert_int_eq(tape_read(&reading.tape), TAPE_DAMAGE);
    EXPECT_CONTAINS(reading.tape.problem.text, "goes from tick 7 to tick 8");
    end_reading(&reading);

    file = begin(ARCHIVE_RECORDING);
    append_step(&file, 7, (Inputs){&(Input){INPUT_JOIN, 4}, 1});
    begin_reading(&reading, file);
    ck_assert_int_eq(tape_read(&reading.tape), TAPE_DAMAGE);
    EXPECT_CONTAINS(reading.tape.problem.text, "an input that this npcd does not know");
    end_reading(&reading);
}

/* With a size of 0 it is not packed yet. It lasts while the flight recorder holds it. */
static SharedPart *fly(Flight *flight, PartKind kind, Tick tick, size_t size)
{
    SharedPart *part = shared_part_create((PartLabel){kind, tick}, (Bytes){size ? memory_alloc(size, 1) : NULL, size});
    flight_add(flight, part);
    part->holders--;
    return part;
}

static Flight take_off(Tick keeps_ticks, size_t max_bytes)
{
    Flight flight = {keeps_ticks, max_bytes};
    fly(&flight, PART_OPENING, 0, 1);
    fly(&flight, PART_CONTENT, 0, 1);
    fly(&flight, PART_STATE, 0, 100);
    return flight;
}

TEST(the_flight_recorder_keeps_its_time_and_the_content_that_its_first_state_needs)
{
    Flight flight = take_off(100, SIZE_MAX);
    for (Tick tick = 0; tick < 1000; tick += 10) {
        if (tick == 430)
            fly(&flight, PART_CONTENT, tick, 1);
        if (tick % 50 == 0 && tick > 0)
            fly(&flight, PART_STATE, tick, 100);
        fly(&flight, PART_TICKS, tick, 10);

        const PartLabel *first = &flight.parts.items[0]->label;
        ck_assert_int_eq(first->kind, PART_STATE);
        ck_assert_uint_eq(first->tick, tick < 100 ? 0 : (tick - 100) / 50 * 50);
        ck_assert_uint_eq(flight.content->label.tick, first->tick > 430 ? 430 : 0);
    }
    flight_release(&flight);
}

TEST(the_flight_recorder_keeps_to_its_memory_by_asking_for_states)
{
    Flight flight = take_off(TICK_NEVER, 2000);
    for (Tick tick = 0; tick < 1000; tick++) {
        fly(&flight, PART_TICKS, tick, 70);
        if (flight_wants_state(&flight))
            fly(&flight, PART_STATE, tick + 1, 100);
        EXPECT(flight_bytes(&flight) <= 2000 && (tick < 30 || flight_bytes(&flight) > 1000), "%zu bytes",
               flight_bytes(&flight));
    }
    flight_release(&flight);
}

static void count_state(void *count, SharedPart *part)
{
    *(int *)count += part->label.kind == PART_STATE;
}

TEST(a_state_that_is_still_being_packed_is_neither_written_nor_relied_on)
{
    Flight flight = take_off(1, SIZE_MAX);
    SharedPart *state = fly(&flight, PART_STATE, 10, 0);
    fly(&flight, PART_TICKS, 50, 10);
    int states = 0;
    flight_visit(&flight, count_state, &states);
    ck_assert_int_eq(states, 1);
    ck_assert_uint_eq(flight.parts.items[0]->label.tick, 0);

    state->bytes = (Bytes){memory_alloc(1, 1), 1};
    fly(&flight, PART_TICKS, 60, 10);
    ck_assert_uint_eq(flight.parts.items[0]->label.tick, 10);
    flight_release(&flight);
}

/* Recordings: the framing of their parts, the content that they carry, and every kind of input. */
#include "server/sim/link_input.h"
#include "server/store/playback.h"
#include "server/store/sources.h"
#include "tests/fuzz/inputs.pb-c.h"
#include "tests/fuzz/orders.h"
#include "tests/fuzz/project.h"
#include "tests/fuzz/yard.h"

#include <string.h>

typedef Npcd__Fuzz__Recording__Part GivenPart;
typedef Npcd__Store__Content SavedContent;
typedef ARRAY_OF(uint8_t) File;

enum { MOST_ITEMS = 24, MOST_NPCS = 50, SEEDS = 8 };

/* The yard's own parts, at tick 0. */
static Bytes opening, content, state;

static void pack_yard(void)
{
    if (opening.data)
        return;
    sources_pack_level((PartLabel){PART_OPENING}, yard_bake(), &opening, &(Problem){0});
    content = sources_pack_content((PartLabel){PART_CONTENT}, &(ContentRequest){YARD_WORLD}, yard_edition());
    Sim *sim = yard_start();
    StateCopy copy = {0};
    state_copy_take(&copy, sim, NULL);
    state = part_pack_message((PartLabel){PART_STATE}, &copy.message.base);
    state_copy_release(&copy);
    sim_destroy(sim);
}

static void append(File *file, Bytes bytes)
{
    file->items = memory_grow(file->items, &file->capacity, file->count + (uint32_t)bytes.size, 1);
    if (bytes.size > 0)
        memcpy(file->items + file->count, bytes.data, bytes.size);
    file->count += (uint32_t)bytes.size;
}

static void append_part(File *file, PartLabel label, Bytes body)
{
    uint8_t header[PART_HEADER_BYTES];
    part_write_header(label, body, header);
    append(file, (Bytes){header, sizeof header});
    append(file, body);
}

/* Messages that are joined are one, in which the later fields win, and the earlier files are found first. */
static void append_content(File *file, Tick tick, SavedContent *given, Arena *arena)
{
    Part part;
    Bytes yard;
    part_find(content, &part);
    part_unpack(&part, &yard, &(Problem){0});
    given->npc_count %= MOST_NPCS;
    File body = {0};
    append(&body, message_packed(&given->base, arena));
    append(&body, yard);
    given->n_files = given->n_overrides = 0;
    append(&body, message_packed(&given->base, arena));
    append_part(file, (PartLabel){PART_CONTENT, tick}, (Bytes){body.items, body.count});
    free(body.items);
    free((void *)yard.data);
}

static void write_file(File *file, const Npcd__Fuzz__Recording *recording, Arena *arena)
{
    pack_yard();
    append(file, archive_start(ARCHIVE_RECORDING));
    append(file, opening);
    if (recording->content)
        append_content(file, 0, recording->content, arena);
    else
        append(file, content);
    append(file, state);

    Tick tick = 0;
    for (size_t i = 0; i < recording->n_parts; i++) {
        const GivenPart *part = recording->parts[i];
        Tick labelled = tick + (Tick)(int64_t)part->tick_error;
        if (part->ticks)
            append_part(file, (PartLabel){PART_TICKS, labelled}, message_packed(&part->ticks->base, arena));
        else if (part->reload)
            append_content(file, labelled, part->reload, arena);
        else
            append_part(file, (PartLabel){(PartKind)part->kind, labelled}, (Bytes){part->body.data, part->body.len});
        for (size_t e = 0; part->ticks && e < part->ticks->n_entries; e++)
            tick += part->ticks->entries[e]->kind == NPCD__STORE__ENTRY__KIND__STEP;
    }
    append(file, (Bytes){recording->tail.data, recording->tail.len});
    file->count -= recording->bytes_cut % (file->count + 1);
}

static bool replay(Archive *archive)
{
    archive->is_untrusted = true;
    Playback *playback = memory_alloc(1, sizeof *playback);
    bool is_open =
        playback_open(playback, archive, archive_state_for(archive, tape_last_tick(archive)), KERNEL_AUTO, NULL);
    PlaybackResult result = is_open ? PLAYBACK_STEPPED : PLAYBACK_FAILED;
    for (uint32_t i = 0; i < MOST_ITEMS && (result == PLAYBACK_STEPPED || result == PLAYBACK_RELOADED); i++)
        result = playback_advance(playback, NULL);
    playback_release(playback);
    free(playback);
    return result == PLAYBACK_ENDED;
}

static bool run_recording(Bytes input)
{
    Arena arena = {0};
    const Npcd__Fuzz__Recording *recording = message_unpacked(&npcd__fuzz__recording__descriptor, input, &arena);
    File file = {0};
    if (recording)
        write_file(&file, recording, &arena);
    else
        append(&file, input);

    uint8_t *exact = memory_copy(file.items, file.count, 1);
    Archive archive;
    bool has_ended = archive_open(&archive, (Bytes){exact, file.count}) && replay(&archive);
    archive_release(&archive);
    free(exact);
    free(file.items);
    arena_release(&arena);
    return has_ended;
}

static void write_inputs(TapeBytes *tape, const Sim *sim, uint32_t seed, Arena *arena)
{
    static const Edit EDITS[] = {
        {EDIT_SPAWN, "guard", "", .at = {9, 0, 9}},
        {EDIT_REMOVE, "", "", {2, 1}},
        {EDIT_KEY, "debt", "3", {1, 1}},
        {EDIT_DOOR, "gate", "locked"},
        {EDIT_OBSTACLE, "", "", .at = {27, 0, 9}, .radius_m = 1, .height_m = 2, .lasts_s = 1},
        {EDIT_NOISE, "", "", .at = {9, 0, 9}, .radius_m = 9},
    };
    LinkInput orders = {LINK_MESSAGE, .packed = message_packed(&orders_draw(sim, seed, arena)->base, arena)};
    const Input first[] = {
        {INPUT_JOIN},
        {INPUT_STEER, .direction = {1, 0}, .yaw = 1},
        {INPUT_LINK, .link = &(LinkInput){LINK_GAME_CAME}},
        {INPUT_TALK, .entity = YARD_HOST, .talk = {"Good day", TALK_WAITING, 1.0f}},
    };
    const Input second[] = {
        {INPUT_DEED, .deed = {(DeedKind)(1 + seed), {1, 1}, {9, 0, 9}, 1}},
        {INPUT_EDIT, .edit = &EDITS[seed % COUNT_OF(EDITS)]},
        {INPUT_COMMAND, .command = &(PlayerCommand){"echo", "hello", YARD_HOST}},
        {INPUT_REPLY, .entity = YARD_HOST, .talk = {"{\"line\": \"Hi\"}", TALK_ANSWERED}},
        {INPUT_LINK, .link = &orders},
        {INPUT_LOAD, .load = (LoadStep)(seed % 2)},
    };
    const Input third[] = {{INPUT_REMOVE, .entity = {3, 1}}, {INPUT_LEAVE}};
    tape_write_step(tape, (Inputs){first, COUNT_OF(first)});
    tape_write_step(tape, (Inputs){second, COUNT_OF(second)});
    tape_write_hash(tape, 1);
    tape_write_step(tape, (Inputs){third, COUNT_OF(third)});
}

static void sow_recordings(Seeds *seeds)
{
    Npcd__Store__Content__Override override = NPCD__STORE__CONTENT__OVERRIDE__INIT;
    override.name = "path_budget";
    override.value = "200";
    SavedContent reload = NPCD__STORE__CONTENT__INIT;
    reload.n_overrides = 1;
    reload.overrides = (Npcd__Store__Content__Override *[]){&override};

    Sim *sim = yard_start();
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        TapeBytes tape = {0};
        write_inputs(&tape, sim, seed, &seeds->arena);
        GivenPart ticks = NPCD__FUZZ__RECORDING__PART__INIT, change = NPCD__FUZZ__RECORDING__PART__INIT;
        ticks.ticks = message_unpacked(&npcd__store__ticks__descriptor, (Bytes){tape.items, tape.count}, &seeds->arena);
        change.reload = &reload;
        Npcd__Fuzz__Recording recording = NPCD__FUZZ__RECORDING__INIT;
        recording.n_parts = seed == 0 ? 3 : 1;
        recording.parts = (GivenPart *[]){&ticks, &change, &ticks};
        seeds_add_message(seeds, &recording.base);
        free(tape.items);
    }
    sim_destroy(sim);
}

const Target RECORDING_TARGET = {"recording", run_recording, sow_recordings, &npcd__fuzz__recording__descriptor};

#include "server/store/tape.h"

#include "server/sim/link_input.h"
#include "server/store/envelope.h"

#include <string.h>

typedef Npcd__Store__Entry TapeEntry;

static const Npcd__Store__Entry__Kind ENTRY_KINDS[] = {
    [INPUT_JOIN] = NPCD__STORE__ENTRY__KIND__JOIN,       [INPUT_LEAVE] = NPCD__STORE__ENTRY__KIND__LEAVE,
    [INPUT_STEER] = NPCD__STORE__ENTRY__KIND__STEER,     [INPUT_REMOVE] = NPCD__STORE__ENTRY__KIND__REMOVE,
    [INPUT_DEED] = NPCD__STORE__ENTRY__KIND__DEED,       [INPUT_EDIT] = NPCD__STORE__ENTRY__KIND__EDIT,
    [INPUT_COMMAND] = NPCD__STORE__ENTRY__KIND__COMMAND, [INPUT_TALK] = NPCD__STORE__ENTRY__KIND__TALK,
    [INPUT_REPLY] = NPCD__STORE__ENTRY__KIND__REPLY,     [INPUT_LINK] = NPCD__STORE__ENTRY__KIND__LINK,
    [INPUT_LOAD] = NPCD__STORE__ENTRY__KIND__LOAD,
};

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static float real_of(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static void append(TapeBytes *bytes, TapeEntry *entry)
{
    Npcd__Store__Ticks ticks = NPCD__STORE__TICKS__INIT;
    ticks.n_entries = 1;
    ticks.entries = &entry;
    uint32_t size = (uint32_t)npcd__store__ticks__get_packed_size(&ticks);
    bytes->items = memory_grow(bytes->items, &bytes->capacity, bytes->count + size, 1);
    bytes->count += (uint32_t)npcd__store__ticks__pack(&ticks, bytes->items + bytes->count);
}

static void write_edit(TapeBytes *bytes, const Edit *edit)
{
    TapeEntry entry = NPCD__STORE__ENTRY__INIT;
    entry.kind = NPCD__STORE__ENTRY__KIND__EDIT;
    entry.edit = edit->kind;
    entry.name = (char *)edit->name;
    entry.value = (char *)edit->value;
    entry.slot = edit->entity.slot;
    entry.generation = edit->entity.generation;
    entry.x = bits_of(edit->at.x);
    entry.y = bits_of(edit->at.y);
    entry.z = bits_of(edit->at.z);
    entry.yaw = bits_of(edit->yaw);
    entry.radius = bits_of(edit->radius_m);
    entry.height = bits_of(edit->height_m);
    entry.seconds = bits_of(edit->lasts_s);
    append(bytes, &entry);
}

static void write_command(TapeBytes *bytes, const Input *input)
{
    const PlayerCommand *command = input->command;
    TapeEntry entry = NPCD__STORE__ENTRY__INIT;
    entry.kind = NPCD__STORE__ENTRY__KIND__COMMAND;
    entry.player = input->player;
    entry.name = (char *)command->name;
    entry.value = (char *)command->text;
    entry.slot = command->target.slot;
    entry.generation = command->target.generation;
    entry.x = bits_of(command->point.x);
    entry.y = bits_of(command->point.y);
    entry.z = bits_of(command->point.z);
    entry.amount = bits_of(command->amount);
    append(bytes, &entry);
}

static void write_talk(TapeBytes *bytes, const Input *input)
{
    TapeEntry entry = NPCD__STORE__ENTRY__INIT;
    entry.kind = ENTRY_KINDS[input->kind];
    entry.player = input->player;
    entry.slot = input->entity.slot;
    entry.generation = input->entity.generation;
    entry.value = (char *)input->talk.text;
    entry.outcome = input->talk.outcome;
    entry.seconds = bits_of(input->talk.wait_s);
    entry.seen = input->talk.said_at;
    append(bytes, &entry);
}

static void write_link(TapeBytes *bytes, const LinkInput *input)
{
    TapeEntry entry = NPCD__STORE__ENTRY__INIT;
    entry.kind = NPCD__STORE__ENTRY__KIND__LINK;
    entry.number = input->kind;
    entry.epoch = input->epoch;
    entry.serial = input->serial;
    entry.message = (ProtobufCBinaryData){input->packed.size, (uint8_t *)input->packed.data};
    append(bytes, &entry);
}

static void write_input(TapeBytes *bytes, const Input *input)
{
    assert(input->kind < COUNT_OF(ENTRY_KINDS));
    const Deed *deed = &input->deed;
    Vec3 point = input->kind == INPUT_DEED ? deed->point : vec3_at_height(input->direction, 0.0f);
    EntityId entity = input->kind == INPUT_DEED ? deed->target : input->entity;

    TapeEntry entry = NPCD__STORE__ENTRY__INIT;
    entry.kind = ENTRY_KINDS[input->kind];
    entry.player = input->player;
    entry.spawn = input->spawn;
    entry.x = bits_of(point.x);
    entry.y = bits_of(point.y);
    entry.z = bits_of(point.z);
    entry.yaw = bits_of(input->yaw);
    entry.gait = input->gait;
    entry.slot = entity.slot;
    entry.generation = entity.generation;
    entry.deed = deed->kind;
    entry.item = deed->item;
    entry.number = input->kind == INPUT_LOAD ? input->load : deed->number;
    entry.seconds = bits_of(deed->seconds);
    entry.seen = deed->seen;
    append(bytes, &entry);
}

void tape_write_step(TapeBytes *bytes, Inputs inputs)
{
    for (uint32_t i = 0; i < inputs.count; i++) {
        const Input *input = &inputs.items[i];
        if (input->kind == INPUT_EDIT)
            write_edit(bytes, input->edit);
        else if (input->kind == INPUT_COMMAND)
            write_command(bytes, input);
        else if (input->kind == INPUT_TALK || input->kind == INPUT_REPLY)
            write_talk(bytes, input);
        else if (input->kind == INPUT_LINK)
            write_link(bytes, input->link);
        else
            write_input(bytes, input);
    }
    append(bytes, &(TapeEntry)NPCD__STORE__ENTRY__INIT);
}

void tape_write_hash(TapeBytes *bytes, uint64_t hash)
{
    TapeEntry entry = NPCD__STORE__ENTRY__INIT;
    entry.kind = NPCD__STORE__ENTRY__KIND__HASH;
    entry.hash = hash;
    append(bytes, &entry);
}

void tape_init(Tape *tape, const Archive *archive, TapePlace place, uint32_t max_players)
{
    *tape = (Tape){.archive = archive, .max_players = max_players, .place = place};
}

static void forget_part(Tape *tape)
{
    envelope_free(tape->ticks);
    tape->ticks = NULL;
}

void tape_release(Tape *tape)
{
    forget_part(tape);
    free(tape->inputs.items);
    arena_release(&tape->edits);
}

Tick tape_last_tick(const Archive *archive)
{
    uint32_t last = archive->parts.count - 1;
    Tape tape;
    tape_init(&tape, archive, (TapePlace){.part = last, .tick = archive->parts.items[last].label.tick}, UINT32_MAX);
    for (TapeItem item = TAPE_STEP; item == TAPE_STEP || item == TAPE_HASH;)
        item = tape_read(&tape);
    tape_release(&tape);
    return tape.place.tick;
}

static void pass_part(Tape *tape)
{
    forget_part(tape);
    tape->place.part++;
    tape->place.entry = 0;
}

/* Goes on to the next entry, and gives TAPE_STEP whatever its kind; or else stops at what is in the way. */
static TapeItem find_entry(Tape *tape)
{
    TapePlace *place = &tape->place;
    for (; place->part < tape->archive->parts.count; pass_part(tape)) {
        const Part *part = &tape->archive->parts.items[place->part];
        if (place->entry == 0 && part->label.tick != place->tick) {
            problem_set(&tape->problem, "the recording has been altered, for it goes from tick %llu to tick %llu",
                        (unsigned long long)place->tick, (unsigned long long)part->label.tick);
            return TAPE_DAMAGE;
        }
        if (part->label.kind == PART_CONTENT)
            return TAPE_RELOAD;
        if (part->label.kind != PART_TICKS)
            continue;
        if (!tape->ticks)
            tape->ticks = part_unpack_message(part, &npcd__store__ticks__descriptor, &tape->problem);
        if (!tape->ticks)
            return TAPE_DAMAGE;
        if (place->entry < tape->ticks->n_entries)
            return TAPE_STEP;
    }
    return TAPE_END;
}

static bool read_link(Tape *tape, const TapeEntry *entry)
{
    Bytes packed = {arena_copy(&tape->edits, entry->message.data, entry->message.len, 1), entry->message.len};
    LinkInput link = {(LinkInputKind)entry->number, entry->epoch, entry->serial,
                      link_message_unpack(packed, &tape->edits), packed};
    if (entry->number >= LINK_INPUT_KINDS || !link.message)
        return problem_set(&tape->problem, "at tick %llu the recording has a message from the link that cannot be read",
                           (unsigned long long)tape->place.tick);
    ARRAY_PUSH(&tape->inputs, ((Input){INPUT_LINK, .link = arena_copy(&tape->edits, &link, 1, sizeof link)}));
    return true;
}

static bool read_input(Tape *tape, const TapeEntry *entry)
{
    InputKind kind = 0;
    while (kind < COUNT_OF(ENTRY_KINDS) && ENTRY_KINDS[kind] != entry->kind)
        kind++;
    bool is_mirrored = (kind == INPUT_TALK || kind == INPUT_REPLY) && entry->player >= MIRRORED_PLAYERS;
    if (kind == COUNT_OF(ENTRY_KINDS) || (entry->player >= tape->max_players && !is_mirrored))
        return problem_set(&tape->problem,
                           "at tick %llu the recording has an input that this npcd does not know; use "
                           "a newer npcd",
                           (unsigned long long)tape->place.tick);

    if (kind == INPUT_LINK)
        return read_link(tape, entry);

    Vec3 point = {real_of(entry->x), real_of(entry->y), real_of(entry->z)};
    EntityId entity = {entry->slot, entry->generation};
    Input input = {kind, entry->player, .yaw = real_of(entry->yaw), .gait = (Gait)entry->gait, .spawn = entry->spawn};
    if (kind == INPUT_DEED) {
        input.deed = (Deed){(DeedKind)entry->deed,   entity,     point, (uint16_t)entry->item, (uint16_t)entry->number,
                            real_of(entry->seconds), entry->seen};
    } else if (kind == INPUT_EDIT) {
        Edit edit = {(EditKind)entry->edit,
                     arena_string(&tape->edits, entry->name),
                     arena_string(&tape->edits, entry->value),
                     entity,
                     point,
                     input.yaw,
                     real_of(entry->radius),
                     real_of(entry->height),
                     real_of(entry->seconds)};
        input.edit = arena_copy(&tape->edits, &edit, 1, sizeof edit);
    } else if (kind == INPUT_LOAD) {
        input.load = (LoadStep)entry->number;
    } else if (kind == INPUT_COMMAND) {
        PlayerCommand command = {arena_string(&tape->edits, entry->name), arena_string(&tape->edits, entry->value),
                                 entity, point, real_of(entry->amount)};
        input.command = arena_copy(&tape->edits, &command, 1, sizeof command);
    } else if (kind == INPUT_TALK || kind == INPUT_REPLY) {
        input.entity = entity;
        input.talk = (TalkInput){arena_string(&tape->edits, entry->value), (TalkOutcome)entry->outcome,
                                 real_of(entry->seconds), entry->seen};
    } else {
        input.direction = vec3_ground(point);
        input.entity = entity;
    }
    ARRAY_PUSH(&tape->inputs, input);
    return true;
}

bool tape_read_hash(Tape *tape)
{
    if (find_entry(tape) != TAPE_STEP ||
        tape->ticks->entries[tape->place.entry]->kind != NPCD__STORE__ENTRY__KIND__HASH)
        return false;
    tape->hash = tape->ticks->entries[tape->place.entry++]->hash;
    return true;
}

bool tape_is_at_reload(Tape *tape)
{
    return find_entry(tape) == TAPE_RELOAD;
}

TapeItem tape_read(Tape *tape)
{
    if (tape_read_hash(tape))
        return TAPE_HASH;
    tape->inputs.count = 0;
    arena_release(&tape->edits);
    TapeItem item;
    while ((item = find_entry(tape)) == TAPE_STEP) {
        const TapeEntry *entry = tape->ticks->entries[tape->place.entry++];
        if (entry->kind == NPCD__STORE__ENTRY__KIND__STEP) {
            tape->place.tick++;
            return TAPE_STEP;
        }
        if (!read_input(tape, entry))
            return TAPE_DAMAGE;
    }
    if (item == TAPE_RELOAD) {
        tape->reload = &tape->archive->parts.items[tape->place.part];
        pass_part(tape);
    }
    return item;
}

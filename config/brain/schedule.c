/* A daily schedule's blocks, one-shots and emergencies. */
#include "ai/routine/schedule.h"
#include "ai/decide/timer.h"
#include "config/brain/named.h"
#include "world/clock.h"

/* clang-format off */
#define TIME_FIELD(name, initial, help, ...) {name, FIELD_TEXT, 0, initial, 0, 0, help, .placeholder = "HH:MM", __VA_ARGS__}
#define DO_FIELD {"do", FIELD_TEXT, .help = "its queue of actions: a node, a list of them, a brain's name or a tree's file", .placeholder = "a task", .is_required = true}
#define WHEN_FIELD(text, required) {"when", FIELD_TEXT, .help = (text), .placeholder = "an expression", .is_required = (required)}
/* clang-format on */

/* Only `retry` and `chance` are parsed from these tables. */
static const Field SCHEDULE_KEYS[] = {
    {"retry", FIELD_DURATION, offsetof(ScheduleDef, retry_s), "5s", 0.1, LONGEST_WAIT_S,
     "the least time from a block's failure, or from finding none allowed, to the next try"},
    TIME_FIELD("spread", "0:15", "each NPC's whole day runs late by its own share of this", .is_required = false),
    {"blocks", FIELD_TEXT, .help = "what it does for a stretch of the day, by name; the first that fits is taken",
     .placeholder = "a mapping"},
    {"one_shots", FIELD_TEXT, .help = "what it may do once a day, by name", .placeholder = "a mapping"},
    {"emergencies", FIELD_TEXT, .help = "what interrupts the day, by name, the most urgent first",
     .placeholder = "a mapping"},
    {"fallback", FIELD_TEXT, .help = "runs when any of those fails", .placeholder = "a task"},
    SILENCE_FIELD,
};
const Fields SCHEDULE_FIELDS = FIELDS_OF(SCHEDULE_KEYS);

static const Field BLOCK_KEYS[] = {
    TIME_FIELD("from", "0:00", "when it begins", .is_required = false),
    TIME_FIELD("to", "24:00", "when it ends; on the next day if that is not later", .is_required = false),
    DO_FIELD,
    WHEN_FIELD("it is begun only if this is true", false),
};
const Fields BLOCK_FIELDS = FIELDS_OF(BLOCK_KEYS);

static const Field ONE_SHOT_KEYS[] = {
    {"chance", FIELD_REAL, offsetof(ScheduleEntry, chance), "1", 0, 1, "that it happens, for each NPC and day"},
    TIME_FIELD("at", NULL, "when it falls due", .is_required = true),
    TIME_FIELD("within", "1:00", "how late an NPC that was busy may still begin it", .is_required = false),
    DO_FIELD,
    WHEN_FIELD("if this is false when its turn comes, it is left out for the day", false),
};
const Fields ONE_SHOT_FIELDS = FIELDS_OF(ONE_SHOT_KEYS);

static const Field EMERGENCY_KEYS[] = {WHEN_FIELD("it begins as soon as this is true", true), DO_FIELD};
const Fields EMERGENCY_FIELDS = FIELDS_OF(EMERGENCY_KEYS);

static const char DIGITS[] = "0123456789";

static uint32_t number_of(const char *digits, size_t length)
{
    uint32_t number = 0;
    for (size_t i = 0; i < length; i++)
        number = number * 10 + (uint32_t)(digits[i] - '0');
    return number;
}

/* 8, 8:30 or 08:30, up to 24:00. */
static bool parse_minutes(const char *text, uint32_t *minutes)
{
    size_t length = strspn(text, DIGITS);
    const char *rest = text + length;
    bool has_minutes = rest[0] == ':' && strspn(rest + 1, DIGITS) == 2 && !rest[3];
    if (length < 1 || length > 2 || (rest[0] && !has_minutes))
        return false;
    uint32_t past = has_minutes ? number_of(rest + 1, 2) : 0;
    *minutes = number_of(text, length) * MINUTES_PER_HOUR + past;
    return past < MINUTES_PER_HOUR && *minutes <= MINUTES_PER_DAY;
}

/* An hour after an error, so that no more follow from it. */
static uint32_t read_minutes(Builder *builder, const YamlNode *node, Fields fields, const char *key)
{
    const YamlNode *value = yaml_find(node, key);
    if (value && !yaml_expect(value, NODE_SCALAR, key, builder->diagnostics))
        return MINUTES_PER_HOUR;
    const char *text = value ? value->text : fields_find(fields, key)->initial;
    uint32_t minutes = MINUTES_PER_HOUR;
    if (text && !parse_minutes(text, &minutes)) {
        diagnostics_error(builder->diagnostics, value ? value->at : node->at,
                          "%s must be hours and minutes of the clock, from 0:00 to 24:00, not '%s'", key, text);
        minutes = MINUTES_PER_HOUR;
    }
    builder_mix(builder, &minutes, sizeof minutes);
    return minutes;
}

/* Digits alone, and not 0, which is the same in any unit. */
static bool is_bare_count(const char *text)
{
    return !text[strspn(text, DIGITS)] && text[strspn(text, "0")];
}

/* For a stretch of the clock, where `15` could as well be minutes as hours. */
static uint32_t read_length(Builder *builder, const YamlNode *node, Fields fields, const char *key)
{
    const YamlNode *value = yaml_find(node, key);
    if (value && value->kind == NODE_SCALAR && is_bare_count(value->text)) {
        diagnostics_error(builder->diagnostics, value->at, "%s could be hours or minutes; write it as 2:00 or 0:15",
                          key);
        return MINUTES_PER_HOUR;
    }
    return read_minutes(builder, node, fields, key);
}

static void read_emergency(Builder *builder, const YamlNode *node, ScheduleEntry *entry)
{
    yaml_read_some(builder, node, "an emergency", EMERGENCY_FIELDS, 0, entry);
}

/* FNV-1a. By name, so that a day's luck outlasts edits to the rest of the schedule. */
static uint32_t salt_of(const char *name)
{
    uint32_t hash = 2166136261u;
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619u;
    return hash;
}

static void read_one_shot(Builder *builder, const YamlNode *node, ScheduleEntry *entry)
{
    yaml_read_some(builder, node, "a one-shot", ONE_SHOT_FIELDS, 1, entry);
    entry->begins = read_minutes(builder, node, ONE_SHOT_FIELDS, "at") % MINUTES_PER_DAY;
    entry->lasts = max_u32(read_length(builder, node, ONE_SHOT_FIELDS, "within"), 1);
    entry->salt = salt_of(node->key);
}

static void read_block(Builder *builder, const YamlNode *node, ScheduleEntry *entry)
{
    yaml_read_some(builder, node, "a block", BLOCK_FIELDS, 0, entry);
    entry->begins = read_minutes(builder, node, BLOCK_FIELDS, "from") % MINUTES_PER_DAY;
    uint32_t ends = read_minutes(builder, node, BLOCK_FIELDS, "to") % MINUTES_PER_DAY;
    entry->lasts = ends > entry->begins ? ends - entry->begins : ends + MINUTES_PER_DAY - entry->begins;
}

/* In the order of a schedule's children. */
enum { PART_EMERGENCIES, PART_ONE_SHOTS, PART_BLOCKS, PART_COUNT };

static const struct {
    const char *key;
    void (*read)(Builder *builder, const YamlNode *node, ScheduleEntry *entry);
} PARTS[PART_COUNT] = {{"emergencies", read_emergency}, {"one_shots", read_one_shot}, {"blocks", read_block}};

static const YamlNode *find_part(Builder *builder, const YamlNode *node, const char *key)
{
    const YamlNode *part = yaml_find(node, key);
    return part && yaml_expect(part, NODE_MAPPING, key, builder->diagnostics) ? part : NULL;
}

static void check_name(Builder *builder, const Task *schedule, uint32_t child, const YamlNode *node)
{
    if (!node->key[0] || strcmp(node->key, "fallback") == 0)
        diagnostics_error(builder->diagnostics, node->key_at, "a part of a schedule cannot be called '%s'; rename it",
                          node->key);
    for (const Task *other = schedule->children; other < schedule->children + child; other++) {
        if (other->name && strcmp(other->name, node->key) == 0)
            diagnostics_error(builder->diagnostics, node->key_at,
                              "this schedule has another '%s', on line %u; rename one", node->key, other->at.line);
    }
}

/* It is a step like the others, though it is written with no `do`. */
static void build_fallback(Builder *builder, Site site, const YamlNode *node, Task *task)
{
    Arena *arena = &builder->content->arena;
    YamlNode step = {NODE_MAPPING, node->at, .key = node->key, .key_at = node->key_at};
    yaml_append(&step, "do", node, arena);
    build_step(builder, site, arena_copy(arena, &step, 1, sizeof step), task);
}

static void build_schedule(Builder *builder, Site site, const YamlNode *node, Task *task)
{
    Arena *arena = &builder->content->arena;
    ScheduleDef *def = arena_alloc(arena, 1, sizeof *def);
    task->ports = def;
    yaml_read_some(builder, node, "a schedule", SCHEDULE_FIELDS, 1, def);
    def->spread = read_length(builder, node, SCHEDULE_FIELDS, "spread");

    const YamlNode *parts[PART_COUNT];
    uint32_t counts[PART_COUNT];
    for (uint32_t part = 0; part < PART_COUNT; part++) {
        parts[part] = find_part(builder, node, PARTS[part].key);
        counts[part] = parts[part] ? yaml_count(parts[part]) : 0;
    }
    builder_mix(builder, counts, sizeof counts);
    def->first_one_shot = counts[PART_EMERGENCIES];
    def->first_block = def->first_one_shot + counts[PART_ONE_SHOTS];
    def->fallback = def->first_block + counts[PART_BLOCKS];
    if (def->fallback == def->first_one_shot)
        diagnostics_error(builder->diagnostics, task->at, "'%s' has nothing to do; add some `blocks` or `one_shots`",
                          task->name);

    const YamlNode *fallback = yaml_find(node, "fallback");
    ScheduleEntry *entries = arena_alloc(arena, def->fallback, sizeof *entries);
    def->entries = entries;
    builder_add_children(builder, task, def->fallback + (fallback != NULL));
    uint32_t child = 0;
    for (uint32_t part = 0; part < PART_COUNT; part++) {
        for (const YamlNode *item = parts[part] ? parts[part]->children : NULL; item; item = item->next, child++) {
            check_name(builder, task, child, item);
            entries[child].chance = 1.0f;
            PARTS[part].read(builder, item, &entries[child]);
            entries[child].when = yaml_script(builder, &site, task, yaml_find(item, "when"), true);
            build_step(builder, site, item, &task->children[child]);
        }
    }
    if (fallback)
        build_fallback(builder, site, fallback, &task->children[child]);
}

const BrainKind SCHEDULE_KIND = {"schedules", "schedule", "blocks", &SCHEDULE_TASK, build_schedule};

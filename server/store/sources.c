#include "server/store/sources.h"

#include "server/store/archive.pb-c.h"
#include "server/store/baked_level.h"

#include <string.h>

typedef Npcd__Store__Content SavedContent;

static bool write_bake(const Level *level, const Places *places, Bytes *file, Problem *problem)
{
    Level bare = *level;
    bare.places = *places;
    return baked_level_write(&bare, &(LevelImport){UP_Y, 1.0f}, file, problem);
}

bool sources_pack_level(PartLabel label, const Level *baked, Bytes *part, Problem *problem)
{
    /* Without the world file's places, which a reload may take away. */
    Bytes file;
    if (!write_bake(baked, &baked->file_places, &file, problem))
        return false;
    Npcd__Store__Opening opening = NPCD__STORE__OPENING__INIT;
    opening.release = NPCD_VERSION;
    opening.baked_level = (ProtobufCBinaryData){file.size, (uint8_t *)file.data};
    *part = part_pack_message(label, &opening.base);
    free((void *)file.data);
    return true;
}

bool levels_are_baked_alike(const Level *one, const Level *other)
{
    Bytes files[2] = {0};
    Problem too_large;
    bool are_alike = write_bake(one, &(Places){0}, &files[0], &too_large) &&
                     write_bake(other, &(Places){0}, &files[1], &too_large) && bytes_are_equal(files[0], files[1]);
    free((void *)files[0].data);
    free((void *)files[1].data);
    return are_alike;
}

bool sources_read_level(const Part *part, const LevelDef *def, Executor *executor, Level *level, const char **release,
                        Arena *arena, Problem *problem)
{
    Npcd__Store__Opening *opening = part_unpack_message(part, &npcd__store__opening__descriptor, problem);
    if (!opening)
        return false;
    *release = arena_string(arena, opening->release);

    BakedLevel baked;
    Diagnostics diagnostics = {0};
    bool is_read =
        baked_level_read((Bytes){opening->baked_level.data, opening->baked_level.len}, &baked, level, problem) &&
        (level_merge_places(def, level, &diagnostics) ||
         problem_set(problem, "%s", diagnostics_first_error(&diagnostics))) &&
        level_prepare(level, executor, NULL, problem);
    diagnostics_release(&diagnostics);
    baked_level_release(&baked);
    envelope_free(opening);
    return is_read;
}

static void describe_overrides(const ContentRequest *request, SavedContent *saved, Arena *arena)
{
    saved->n_overrides = request->override_count;
    saved->overrides = arena_alloc(arena, request->override_count, sizeof(void *));
    for (uint32_t i = 0; i < request->override_count; i++) {
        Npcd__Store__Content__Override *override = saved->overrides[i] = arena_alloc(arena, 1, sizeof *override);
        npcd__store__content__override__init(override);
        override->name = (char *)request->overrides[i].field->name;
        override->value = (char *)request->overrides[i].text;
    }
}

static void describe_files(const Edition *edition, SavedContent *saved, Arena *arena)
{
    saved->files = arena_alloc(arena, edition->first_level_file, sizeof(void *));
    for (uint32_t i = 0; i < edition->first_level_file; i++) {
        const BundleFile *found = bundle_find(&edition->bundle, edition->bundle.wanted.items[i]);
        if (!found)
            continue;
        Npcd__Store__Content__File *file = saved->files[saved->n_files++] = arena_alloc(arena, 1, sizeof *file);
        npcd__store__content__file__init(file);
        file->path = (char *)found->path;
        file->data = (ProtobufCBinaryData){found->bytes.size, (uint8_t *)found->bytes.data};
    }
}

Bytes sources_pack_content(PartLabel label, const ContentRequest *request, const Edition *edition)
{
    Arena arena = {0};
    SavedContent saved = NPCD__STORE__CONTENT__INIT;
    saved.world_path = (char *)request->world_path;
    saved.level_path = (char *)(request->level_path ? request->level_path : "");
    if (request->npc_count) {
        saved.count_case = NPCD__STORE__CONTENT__COUNT_NPC_COUNT;
        saved.npc_count = *request->npc_count;
    }
    describe_overrides(request, &saved, &arena);
    describe_files(edition, &saved, &arena);
    Bytes part = part_pack_message(label, &saved.base);
    arena_release(&arena);
    return part;
}

static bool read_override(const Npcd__Store__Content__Override *saved, Override *override, Arena *arena,
                          Problem *problem)
{
    const Field *setting = fields_find(SETTINGS_FIELDS, saved->name);
    *override =
        (Override){setting ? setting : fields_find(LEVEL_FIELDS, saved->name), arena_string(arena, saved->value)};
    if (!override->field)
        return problem_set(problem, "it has the setting %s, which this npcd does not; use a newer npcd", saved->name);

    Problem cause;
    return field_parse(override->field, override->text, setting ? (void *)&(Settings){0} : &(LevelDef){0}, &cause) ||
           problem_set(problem, "its setting %s %s; use a newer npcd", saved->name, cause.text);
}

static bool read_request(const SavedContent *saved, Kernel kernel, ContentRequest *request, Arena *arena,
                         Problem *problem)
{
    Override *overrides = arena_alloc(arena, saved->n_overrides + 1, sizeof *overrides);
    *request = (ContentRequest){
        .world_path = arena_string(arena, saved->world_path),
        .level_path = saved->level_path[0] ? arena_string(arena, saved->level_path) : NULL,
        .overrides = overrides,
        .override_count = (uint32_t)saved->n_overrides + 1,
    };
    if (saved->count_case == NPCD__STORE__CONTENT__COUNT_NPC_COUNT) {
        if (saved->npc_count > MAX_NPCS)
            return problem_set(problem, "it has more than %d NPCs; use a newer npcd", MAX_NPCS);
        request->npc_count = arena_copy(arena, &saved->npc_count, 1, sizeof saved->npc_count);
    }
    for (size_t i = 0; i < saved->n_overrides; i++) {
        if (!read_override(saved->overrides[i], &overrides[i], arena, problem))
            return false;
    }
    overrides[saved->n_overrides] = (Override){fields_find(SETTINGS_FIELDS, "kernel"), KERNEL_NAMES[kernel]};
    return true;
}

bool sources_read_content(const Part *part, Kernel kernel, ContentRequest *request, Bundle *files, Arena *arena,
                          Problem *problem)
{
    SavedContent *saved = part_unpack_message(part, &npcd__store__content__descriptor, problem);
    if (!saved)
        return false;
    bool is_read = read_request(saved, kernel, request, arena, problem);
    for (size_t i = 0; is_read && i < saved->n_files; i++)
        bundle_add(files, saved->files[i]->path, (Bytes){saved->files[i]->data.data, saved->files[i]->data.len});
    envelope_free(saved);
    return is_read;
}

#include "config/lua/scripts.h"

#include "config/lua/reader.h"
#include "config/text.h"

#include <string.h>

enum { MAX_FILES = 256 };

/* For each file, and each of the checks that follow. */
static const LuaLimits LOADING_LIMITS = {5000000, 32 << 20};

/* Lua keeps only so much of a name. Its end is what tells it from the others. */
static const char *short_name(const char *listed)
{
    size_t length = strlen(listed);
    return length < LUA_IDSIZE ? listed : listed + length - (LUA_IDSIZE - 1);
}

static bool read_file(const Loader *loader, const YamlNode *node, LuaFile *files, uint32_t count)
{
    Diagnostics *diagnostics = loader->diagnostics;
    if (!yaml_expect(node, NODE_SCALAR, "a script's path", diagnostics))
        return false;
    if (!path_has_extension(node->text, ".lua"))
        return diagnostics_error(diagnostics, node->at, "a script's name ends in .lua, and '%s' does not; rename it",
                                 node->text);
    LuaFile *file = &files[count];
    *file = (LuaFile){bundle_resolve(loader->bundle, node->at.file, node->text), short_name(node->text)};
    for (const LuaFile *other = files; other < file; other++) {
        if (strcmp(other->path, file->path) == 0 || strcmp(other->name, file->name) == 0)
            return diagnostics_error(diagnostics, node->at, "this script is listed already; remove one");
    }
    Bytes bytes;
    return loader_fetch(loader, file->path, node->at, &bytes) &&
           text_decode(file->path, bytes, &loader->content->arena, &file->text, diagnostics) &&
           text_check_utf8(file->path, file->text, diagnostics);
}

static LuaScripts *read_files(const Loader *loader, const YamlNode *section)
{
    Content *content = loader->content;
    LuaFile *files = arena_alloc(&content->arena, yaml_count(section), sizeof *files);
    LuaConstant *constants = arena_alloc(&content->arena, content->constants.count, sizeof *constants);
    LuaScripts *scripts = arena_copy(&content->arena, &(LuaScripts){files, constants}, 1, sizeof *scripts);
    for (const YamlNode *node = section->children; node; node = node->next) {
        if (scripts->file_count == MAX_FILES)
            diagnostics_error(loader->diagnostics, node->at, "a world may have %d scripts; join some", MAX_FILES);
        else
            scripts->file_count += read_file(loader, node, files, scripts->file_count);
    }
    for (const Constant *constant = content->constants.items; scripts->constant_count < content->constants.count;
         constant++)
        constants[scripts->constant_count++] = (LuaConstant){constant->name, constant->value};
    scripts->limits = (LuaLimits){content->settings.script_instructions, content->settings.script_bytes};
    scripts->budget = content->settings.script_budget;
    return scripts;
}

static void report(const ScriptReader *reader, const LuaOutcome *outcome, Location otherwise)
{
    /* Lua shows a character that is not ASCII as the number of its first byte. */
    const char *text = outcome->problem.text;
    bool is_pasted = strstr(text, "near '<\\194>'") || strstr(text, "near '<\\226>'");
    diagnostics_error(reader->diagnostics, outcome->at.file ? outcome->at : otherwise, "%s%s", text,
                      is_pasted ? "; this line has a no-break space, a curly quote or a long dash, so type it again"
                                : "");
}

static void read_definition(ScriptReader *reader, Sandbox *sandbox, Scripted *scripted)
{
    LuaOutcome outcome;
    reader->scripted = scripted;
    if (!sandbox_run(sandbox, LOADING_LIMITS, reader_read_definition, &(Call){IN_LOADING, .details = reader},
                     &outcome)) {
        diagnostics_error(reader->diagnostics, scripted->at, "%s: %s", scripted->name, outcome.problem.text);
        reader->content->has_broken_scripts = true;
    }
}

static int count_definitions(lua_State *lua)
{
    *(uint32_t *)call_of(lua)->details = loading_count(lua);
    return 0;
}

static void read_definitions(ScriptReader *reader, Sandbox *sandbox, LuaScripts *scripts)
{
    LuaOutcome outcome;
    sandbox_run(sandbox, LOADING_LIMITS, count_definitions, &(Call){IN_LOADING, .details = &scripts->count}, &outcome);
    scripts->items = reader->items = arena_alloc(&reader->content->arena, scripts->count, sizeof(Scripted));
    for (uint32_t i = 0; i < scripts->count; i++) {
        reader->items[i].number = i;
        read_definition(reader, sandbox, &reader->items[i]);
    }

    Scripted declaration = {0};
    reader->scripted = &declaration;
    if (!sandbox_run(sandbox, LOADING_LIMITS, reader_read_declarations, &(Call){IN_LOADING, .details = reader},
                     &outcome))
        diagnostics_error(reader->diagnostics, declaration.at, "declare: %s", outcome.problem.text);
    reader->scripted = NULL;
}

void scripts_load(const Loader *loader, const YamlNode *section)
{
    if (!section || !yaml_expect(section, NODE_LIST, "scripts", loader->diagnostics) || !section->children)
        return;
    Content *content = loader->content;
    uint32_t errors_before = loader->diagnostics->error_count;
    LuaScripts *scripts = read_files(loader, section);
    ScriptReader reader = {content, loader->diagnostics};
    Sandbox *sandbox = loading_begin(scripts);
    LuaOutcome outcome;
    for (uint32_t i = 0; i < scripts->file_count; i++) {
        if (!loading_run_file(sandbox, i, LOADING_LIMITS, &outcome))
            report(&reader, &outcome, (Location){scripts->files[i].path});
    }
    content->has_broken_scripts = loader->diagnostics->error_count > errors_before;

    if (!loading_finish(sandbox, reader_scan_function, &reader, LOADING_LIMITS, &outcome))
        report(&reader, &outcome, reader.dumped_file ? (Location){reader.dumped_file} : section->at);
    reader_add_names(&reader);
    read_definitions(&reader, sandbox, scripts);
    content->ai.scripts = scripts;
    sandbox_destroy(sandbox);
    free(reader.dump.items);
    free(reader.mentions.items);
    free(reader.names.items);
}

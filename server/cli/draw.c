#include "config/brain/brain.h"
#include "config/suggest.h"
#include "server/cli/check_files.h"
#include "server/cli/command.h"
#include "server/cli/diagram_brain.h"
#include "server/host/files.h"
#include "server/host/log.h"

#include <string.h>

typedef struct {
    DiagramFormat format;
    bool trusts_foreign_nodes;
    bool wants_json;
} DrawFlags;

static const char *const FORMAT_NAMES[] = {[DIAGRAM_MERMAID] = "mermaid", [DIAGRAM_DOT] = "dot", NULL};

static const Field FLAGS[] = {
    {"format", FIELD_CHOICE, offsetof(DrawFlags, format), "mermaid", 0, 0, "Mermaid, or Graphviz's dot", FORMAT_NAMES},
    {"foreign_nodes", FIELD_BOOL, offsetof(DrawFlags, trusts_foreign_nodes), "false", 0, 0,
     "the tree is another program's: take on trust the nodes that BehaviorTree.CPP lacks"},
    {"json", FIELD_BOOL, offsetof(DrawFlags, wants_json), "false", 0, 0, "print one JSON object that holds the text"},
};

/* An archetype wins over a brain of the same name. With no name, the world must have just one brain. */
static const Program *find_in_world(const Loader *loader, const char *name)
{
    const Content *content = loader->content;
    Location at = {loader->world_path};
    if (!name && content->programs.count == 1)
        return content->programs.items[0];
    if (name && strpbrk(name, "./"))
        return brain_load(loader, &(Excerpt){bundle_resolve(loader->bundle, at.file, name), at});

    Suggestion suggestion = {.unknown = name ? name : ""};
    for (uint32_t i = 0; i < content->archetypes.count; i++) {
        if (content->brains.items[i].program && texts_are_equal(content->archetypes.items[i], name))
            return content->brains.items[i].program;
        if (content->brains.items[i].program)
            suggestion_offer(&suggestion, content->archetypes.items[i]);
    }
    for (uint32_t i = 0; i < content->named_brains.count; i++) {
        const char *brain = content->named_brains.items[i].name;
        if (texts_are_equal(brain, name))
            return brain_load(loader, &(Excerpt){name, at});
        if (names_find(&content->archetypes, brain) == NAME_UNKNOWN)
            suggestion_offer(&suggestion, brain);
    }

    if (!suggestion.listed[0])
        diagnostics_error(loader->diagnostics, at, "this world has no brains; name a tree's file instead");
    else if (name)
        diagnostics_error(loader->diagnostics, at, "there is no brain for '%s'; %s", name,
                          suggestion_advice(&suggestion));
    else
        diagnostics_error(loader->diagnostics, at, "this world has several brains; name one after it: %s",
                          suggestion.listed);
    return NULL;
}

/* Sets the loader's content, which may be NULL after an error. */
static const Program *load(Loader *loader, const char *path, const char *name, const DrawFlags *flags)
{
    bool is_yaml = path_is_yaml(path);
    if (is_yaml && check_file_kind(path) != FILE_BRAIN) {
        loader->world_path = path;
        loader->content = content_load(&(ContentRequest){path}, loader->bundle, loader->diagnostics);
        return loader->content ? find_in_world(loader, name) : NULL;
    }

    loader->content = content_create();
    if (is_yaml && name) {
        diagnostics_error(loader->diagnostics, (Location){path}, "this file is one brain, and no world; leave out '%s'",
                          name);
        return NULL;
    }
    if (is_yaml)
        return brain_of_yaml_file(loader, path);
    TreeFile *file = name ? tree_file_open(loader, path, (Location){path}) : NULL;
    TreeEntry *tree = !name  ? tree_reference_open(loader, &(Excerpt){path, {path}}, &file)
                      : file ? tree_file_find(file, name, (Location){path}, loader->diagnostics)
                             : NULL;
    return tree ? brain_of_tree(loader, file, tree, flags->trusts_foreign_nodes) : NULL;
}

static void print(const Program *program, const DrawFlags *flags)
{
    char *text = NULL;
    size_t size = 0;
    Diagram diagram = {open_memstream(&text, &size), flags->format};
    assert(diagram.out);
    diagram_write_brain(&diagram, program);
    fclose(diagram.out);
    if (flags->wants_json)
        command_print_json(json_pack("{ss so}", "format", FORMAT_NAMES[flags->format], "diagram", json_of_text(text)));
    else
        fputs(text, stdout);
    free(text);
}

static ExitStatus run(const CommandLine *line)
{
    DrawFlags flags = {0};
    const FlagGroup groups[] = {{"Options", FIELDS_OF(FLAGS), &flags, false}};
    ParsedLine parsed;
    ExitStatus status;
    if (!command_parse(&DRAW_COMMAND, line, groups, COUNT_OF(groups), &parsed, &status))
        return status;
    free(parsed.settings.items);
    if (!parsed.operand)
        return command_misused(&DRAW_COMMAND, "name a brain's file, or a world and one of its archetypes or brains");

    Bundle bundle = {.source = file_read};
    Diagnostics diagnostics = {0};
    Loader loader = {NULL, NULL, &bundle, &diagnostics};
    const Program *program =
        load(&loader, parsed.operand, parsed.operand_count > 1 ? parsed.operands[1] : NULL, &flags);
    bool is_sound = program && diagnostics.error_count == 0;
    log_diagnostics(&diagnostics);
    if (is_sound)
        print(program, &flags);
    content_destroy(loader.content);
    bundle_release(&bundle);
    return is_sound ? command_finish_output() : EXIT_BAD_INPUT;
}

const CliCommand DRAW_COMMAND = {
    .name = "draw",
    .operands = "FILE [BRAIN]",
    .summary = "Draws the brain in a file, or that of a world's archetype, for Mermaid or Graphviz.",
    .example = "npcd draw game/world.yaml watchman --format dot | dot -Tsvg > watchman.svg",
    .run = run,
};

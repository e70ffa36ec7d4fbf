#include "config/brain/brain.h"

#include "config/brain/builder.h"

#include <stdio.h>

typedef struct {
    Builder builder;
    Site site;
    Task *root;
    uint32_t errors_before;
} Job;

static void job_init(Job *job, const Loader *loader)
{
    Content *content = loader->content;
    *job = (Job){{loader, content, loader->diagnostics, .scopes = {content, loader->diagnostics}}};
    job->site.scope = &job->builder.scopes.root;
    job->root = arena_alloc(&content->arena, 1, sizeof(Task));
    job->errors_before = loader->diagnostics->error_count;
}

static const Program *job_finish(Job *job, const char *name)
{
    Builder *builder = &job->builder;
    bool is_whole =
        builder->diagnostics->error_count == job->errors_before && job->root->type && !builder->is_incomplete;
    const Program *program = is_whole ? builder_link(builder, job->root, name) : NULL;
    if (program)
        ARRAY_PUSH(&builder->content->programs, program);
    if (!is_whole)
        builder_check_scripts(builder, job->root);
    scopes_release(&builder->scopes);
    return program;
}

static const Program *find_program(const Content *content, const char *name)
{
    for (uint32_t i = 0; i < content->programs.count; i++) {
        if (strcmp(content->programs.items[i]->name, name) == 0)
            return content->programs.items[i];
    }
    return NULL;
}

const Program *brain_load(const Loader *loader, const Excerpt *name)
{
    const char *full_name = name->text;
    if (brain_names_a_file(name->text) && name->at.line)
        full_name = bundle_resolve(loader->bundle, name->at.file, name->text);
    if (find_program(loader->content, full_name))
        return find_program(loader->content, full_name);

    Job job;
    job_init(&job, loader);
    build_brain(&job.builder, job.site, name, job.root);
    return job_finish(&job, arena_string(&loader->content->arena, full_name));
}

const Program *brain_of_node(const Loader *loader, const XmlElement *element)
{
    Job job;
    job_init(&job, loader);
    build_node(&job.builder, job.site, element, job.root);
    return job_finish(&job, "");
}

const Program *brain_of_tree(const Loader *loader, TreeFile *file, TreeEntry *tree, bool trusts_foreign_nodes)
{
    size_t name_bytes = strlen(file->path) + strlen(tree->id) + sizeof "#";
    char *name = arena_alloc(&loader->content->arena, name_bytes, 1);
    snprintf(name, name_bytes, "%s%s%s", file->path, tree->id[0] ? "#" : "", tree->id);

    Job job;
    job_init(&job, loader);
    job.builder.trusts_foreign_nodes = trusts_foreign_nodes;
    job.site.file = file;
    build_tree(&job.builder, job.site, tree, tree->element->at, job.root);
    return job_finish(&job, name);
}

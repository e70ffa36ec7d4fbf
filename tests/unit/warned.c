#include "tests/unit/warned.h"

#include "config/lint/lint.h"

static DryRun *lint(const char *sections, const char *tree)
{
    DryRun *run = dry_run_create(sections, tree);
    lint_world(run->content, true, &run->diagnostics);
    return run;
}

void expect_warning(const char *sections, const char *tree, const char *kind, const char *text)
{
    DryRun *run = lint(sections, tree);
    const Diagnostics *said = &run->diagnostics;
    EXPECT(said->lines.count > 0, "no warning for %s", tree ? tree : sections);
    EXPECT(said->lines.count == 1, "both \"%s\" and \"%s\"", said->lines.items[0], said->lines.items[1]);
    EXPECT(texts_are_equal(said->parts.items[0].kind, kind), "\"%s\" is not of that kind", said->lines.items[0]);
    EXPECT_CONTAINS(said->lines.items[0], text);
    dry_run_destroy(run);
}

void expect_no_warning(const char *sections, const char *tree)
{
    DryRun *run = lint(sections, tree);
    EXPECT(run->diagnostics.lines.count == 0, "%s for %s", run->diagnostics.lines.items[0], tree ? tree : sections);
    dry_run_destroy(run);
}

void expect_one_error(Level *level, const char *world, const char *text)
{
    Bundle bundle = {0};
    bundle_add(&bundle, "w.yaml", bytes_of(world));
    Diagnostics diagnostics = {0};
    Content *content = content_load(&(ContentRequest){"w.yaml", "a.obj"}, &bundle, &diagnostics);
    EXPECT(!content || !content_bind(content, level, &diagnostics), "nothing is wrong with %s", world);
    EXPECT_CONTAINS(diagnostics.lines.items[0], text);
    EXPECT(diagnostics.lines.count == 1, "it also said: %s", diagnostics.lines.items[1]);
    content_destroy(content);
    diagnostics_release(&diagnostics);
    bundle_release(&bundle);
}

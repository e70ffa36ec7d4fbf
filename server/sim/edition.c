#include "server/sim/edition.h"

Edition *edition_load(const ContentRequest *request, const Bundle *files, Diagnostics *diagnostics)
{
    Edition *edition = memory_alloc(1, sizeof *edition);
    edition->bundle = *files;
    edition->content = content_load(request, &edition->bundle, diagnostics);
    edition->first_level_file = edition->bundle.wanted.count;
    return edition;
}

void edition_destroy(Edition *edition)
{
    if (!edition)
        return;
    level_release(&edition->level);
    content_destroy(edition->content);
    bundle_release(&edition->bundle);
    free(edition);
}

bool edition_bind(Edition *edition, const Level *baked, Diagnostics *diagnostics)
{
    return level_share(&edition->content->level, baked, &edition->level, diagnostics) &&
           content_bind(edition->content, &edition->level, diagnostics);
}

#include "server/sim/reload.h"

#include "server/sim/sim.h"

#include <string.h>

/* They are not parsed, only compared with what was baked. */
static void fetch_level_files(const Edition *running, Edition *edition)
{
    if (strcmp(running->content->level.path, edition->content->level.path) != 0)
        return;
    for (uint32_t i = running->first_level_file; i < running->bundle.wanted.count; i++)
        bundle_get(&edition->bundle, running->bundle.wanted.items[i], &(Bytes){0}, &(Problem){0});
}

static ReloadVerdict judge(Reload *reload, const Edition *running, const Level *baked)
{
    Edition *edition = reload->edition;
    Changes *changes = &reload->changes;
    Diagnostics *diagnostics = &reload->diagnostics;
    if (!edition->content)
        return RELOAD_HAS_ERRORS;

    fetch_level_files(running, edition);
    changes_find_in_files(changes, running, edition);
    if (!level_share(&edition->content->level, baked, &edition->level, diagnostics))
        return RELOAD_HAS_ERRORS;
    changes_find_in_places(changes, &running->level.places, &edition->level.places);

    /* Binding to a level that is out of date would report mistakes that are none. */
    if (changes->need_restart.count > 0)
        return RELOAD_NEEDS_RESTART;
    if (!content_bind(edition->content, &edition->level, diagnostics) ||
        !sim_check(edition->content, &edition->level, diagnostics))
        return RELOAD_HAS_ERRORS;

    pairing_init(&reload->pairing, running->content, edition->content);
    changes_find_in_content(changes, running->content, edition->content, &reload->pairing);
    return RELOAD_FITS;
}

Reload *reload_prepare(const Edition *running, const Level *baked, const ContentRequest *request, const Bundle *files)
{
    Reload *reload = memory_alloc(1, sizeof *reload);
    reload->edition = edition_load(request, files, &reload->diagnostics);
    reload->verdict = judge(reload, running, baked);
    return reload;
}

void reload_destroy(Reload *reload)
{
    if (!reload)
        return;
    pairing_release(&reload->pairing);
    changes_release(&reload->changes);
    diagnostics_release(&reload->diagnostics);
    edition_destroy(reload->edition);
    free(reload);
}

bool reload_can_share_level(const Edition *running, const Level *baked, Edition *edition)
{
    Changes changes = {0};
    Diagnostics diagnostics = {0};
    Level level = {0};
    fetch_level_files(running, edition);
    changes_find_in_level(&changes, running, edition);
    bool is_shared = level_share(&edition->content->level, baked, &level, &diagnostics);
    if (is_shared)
        changes_find_in_places(&changes, &running->level.places, &level.places);
    is_shared &= changes.need_restart.count == 0;
    level_release(&level);
    diagnostics_release(&diagnostics);
    changes_release(&changes);
    return is_shared;
}

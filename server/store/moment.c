#include "server/store/moment.h"

#include "server/sim/transplant.h"
#include "server/store/envelope.h"
#include "server/store/sources.h"
#include "server/store/state_check.h"

#define ANOTHER_LAYOUT "it was saved by a release of npcd that keeps its state in another form"

enum { MAX_OBSTACLE_ROOM = 1 << 16 };

static bool load_sources(Moment *moment, const Part *opening, const Part *content, Kernel kernel, Executor *executor,
                         Problem *problem)
{
    Bundle files = {0};
    if (!sources_read_content(content, kernel, &moment->request, &files, &moment->arena, problem))
        return false;

    Diagnostics diagnostics = {0};
    Edition *edition = moment->edition = edition_load(&moment->request, &files, &diagnostics);
    bool is_loaded = edition->content &&
                     sources_read_level(opening, &edition->content->level, executor, &moment->baked, &moment->release,
                                        &moment->arena, problem) &&
                     edition_bind(edition, &moment->baked, &diagnostics) &&
                     sim_check(edition->content, &edition->level, &diagnostics);
    if (diagnostics.error_count > 0)
        problem_set(problem, "this npcd cannot run the world that is stored in it: %s",
                    diagnostics_first_error(&diagnostics));
    diagnostics_release(&diagnostics);
    return is_loaded;
}

bool moment_load(Moment *moment, const Archive *archive, uint32_t state, Kernel kernel, Executor *executor,
                 Problem *problem)
{
    const Part *parts = archive->parts.items;
    *moment = (Moment){.label = parts[state].label, .is_untrusted = archive->is_untrusted};
    if (!load_sources(moment, &parts[0], &parts[archive_last_before(archive, PART_CONTENT, state)], kernel, executor,
                      problem))
        return false;
    moment->state = part_unpack_message(&parts[state], &npcd__store__state__descriptor, problem);
    return moment->state &&
           ((moment->state->capacity <= MAX_ENTITIES && moment->state->max_obstacles <= MAX_OBSTACLE_ROOM) ||
            problem_set(problem, "it is damaged: it asks for more room than a world can have"));
}

void moment_release(Moment *moment)
{
    envelope_free(moment->state);
    edition_destroy(moment->edition);
    level_release(&moment->baked);
    arena_release(&moment->arena);
    *moment = (Moment){0};
}

void moment_take(Moment *moment, const Sim *sim)
{
    StateCopy copy = {0};
    state_copy_take(&copy, sim, NULL);
    uint8_t *packed = memory_alloc(npcd__store__state__get_packed_size(&copy.message), 1);
    envelope_free(moment->state);
    moment->state = npcd__store__state__unpack(NULL, npcd__store__state__pack(&copy.message, packed), packed);
    assert(moment->state);
    moment->label.tick = world_tick(sim->world);
    moment->is_untrusted = false;
    free(packed);
    state_copy_release(&copy);
}

static SimRoom room_of(const Moment *moment)
{
    return (SimRoom){moment->state->capacity, moment->state->max_obstacles};
}

/* NULL if the state does not fit, or is damaged, which a transplant will then report. */
static Sim *load_exactly(const Moment *moment, const Content *content, const Level *level)
{
    assert(!moment->is_untrusted);
    Sim *sim = sim_create_empty(content, level, room_of(moment));
    if (!state_load(sim, moment->state) || !state_check(sim, &(Problem){0})) {
        sim_destroy(sim);
        return NULL;
    }
    sim_restore(sim);
    return sim;
}

static Sim *transplant(const Moment *moment, const Content *content, const Level *level, Carried *carried,
                       Problem *problem)
{
    Arena arena = {0};
    Sim *old = sim_create_empty(moment->edition->content, &moment->edition->level, room_of(moment));
    bool is_sound = state_salvage(old, moment->state, &arena, problem) && state_check(old, problem);
    Sim *sim = is_sound ? sim_transplant(old, content, level, &carried->npcs) : NULL;
    carried->is_transplanted = true;
    sim_destroy(old);
    arena_release(&arena);
    return sim;
}

/* For one that is not trusted. NULL unless it is at tick 0. */
static Sim *start_afresh(const Moment *moment)
{
    if (moment->label.tick > 0)
        return NULL;
    Sim *sim = sim_create_empty(moment->edition->content, &moment->edition->level, (SimRoom){0});
    sim_populate(sim);
    return sim;
}

Sim *moment_restore(const Moment *moment, Carried *carried, Problem *problem)
{
    const Edition *edition = moment->edition;
    Sim *sim = moment->is_untrusted ? start_afresh(moment) : load_exactly(moment, edition->content, &edition->level);
    if (sim) {
        *carried = (Carried){.npcs.kept = world_population(sim->world, ENTITY_NPC)};
        return sim;
    }
    problem_set(&carried->reason,
                moment->is_untrusted ? "it is not trusted, and does not begin at tick 0" : ANOTHER_LAYOUT);
    return transplant(moment, edition->content, &edition->level, carried, problem);
}

/* Running tasks hold polygons, doors' numbers, and ticks at which to wake. */
static bool can_swap(const Moment *moment, const Content *content, const Level *level, Problem *reason)
{
    const Settings *before = &moment->edition->content->settings;
    const Settings *after = &content->settings;
    if (before->tick_rate != after->tick_rate)
        return problem_set(reason, "the tick rate has changed");
    if (before->day_length_s != after->day_length_s || before->start_hour != after->start_hour)
        return problem_set(reason, "the clock's settings have changed");

    Changes changes = {0};
    changes_find_in_places(&changes, &moment->edition->level.places, &level->places);
    bool fits = changes.need_restart.count == 0 || problem_set(reason, "%s", changes.need_restart.items[0]);
    changes_release(&changes);
    return fits;
}

/* NULL if the state does not fit. */
static Sim *swap(const Moment *moment, const Content *content, const Level *level, Carried *carried)
{
    /* What a reload cannot change is made alike first. None of it is in the state. */
    Content old_content = *moment->edition->content;
    old_content.settings.seed = content->settings.seed;
    Level old_level = *level;
    old_level.places = moment->edition->level.places;

    Sim *sim = load_exactly(moment, &old_content, &old_level);
    if (!sim)
        return NULL;
    sim_seat_players(sim, content->settings.max_players);
    Pairing pairing;
    pairing_init(&pairing, &old_content, content);
    carried->npcs = sim_reload(sim, content, level, &pairing);
    pairing_release(&pairing);
    sim_publish_afresh(sim);
    return sim;
}

Sim *moment_carry(const Moment *moment, const Content *content, const Level *level, bool is_baked_alike,
                  Carried *carried, Problem *problem)
{
    *carried = (Carried){0};
    if (can_swap(moment, content, level, &carried->reason)) {
        Sim *sim = is_baked_alike ? swap(moment, content, level, carried) : NULL;
        if (sim)
            return sim;
        problem_set(&carried->reason, is_baked_alike ? ANOTHER_LAYOUT : "the level, or its bake, has changed");
    }
    return transplant(moment, content, level, carried, problem);
}

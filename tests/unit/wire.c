#include "tests/unit/wire.h"

NpcdEvent wire_await(Wire *wire, uint32_t peer, NpcdEventKind kind, uint32_t limit_ticks)
{
    NpcdEvent event = {0};
    for (uint32_t ticks = 0; event.kind != kind;) {
        if (npcd_session_next_event(wire->clients[peer].session, &event))
            continue;
        EXPECT(ticks++ < limit_ticks, "no event of kind %d came in %u ticks", kind, limit_ticks);
        wire_run(wire, 1);
    }
    return event;
}

void wire_expect_clean(const NpcdSession *session)
{
    NpcdSessionStats stats = *npcd_session_stats(session);
    ck_assert_uint_gt(stats.checks_made, 0);
    ck_assert_uint_eq(stats.desyncs, 0);
    ck_assert_uint_eq(stats.malformed, 0);
}

void wire_expect_closed(const NpcdSession *session, NpcdCloseCode code, const char *text)
{
    EXPECT(npcd_session_status(session) == NPCD_CLOSED, "it is still open, and should have been told \"%s\"", text);
    EXPECT_CONTAINS(npcd_session_close_reason(session), text);
    ck_assert_uint_eq(npcd_session_close_code(session), code);
}

void wire_expect_true(const Wire *wire, const NpcdSession *session)
{
    const Published *published = &wire->scene->sim->published;
    Vec3 eye = published->position[npcd_session_avatar_id(session)->slot];
    float view_m = wire->scene->content->settings.view_distance_m;
    uint32_t count, matched = 0;
    npcd_session_entities(session, &count);
    for (uint32_t slot = 0; slot < published->slot_count; slot++) {
        if (published->kind[slot] == ENTITY_NONE)
            continue;
        const NpcdEntity *held = npcd_session_find(session, slot, published->entities[slot].generation);
        EXPECT(held || vec3_distance(published->position[slot], eye) > view_m - 2.0f, "slot %u is missing", slot);
        EXPECT(!held || memcmp(held, &published->entities[slot], sizeof *held) == 0, "slot %u differs", slot);
        matched += held != NULL;
    }
    EXPECT(matched == count, "it holds %u ghosts", count - matched);
}

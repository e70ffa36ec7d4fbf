/* Stored states and parts whose checksums are good, and whose values are not. */
#include "server/store/envelope.h"
#include "server/store/moment.h"
#include "tests/unit/test.h"

static const char WORLD[] = "blackboard: {mood: text, count: {type: integer, scope: world}}\n"
                            "items: {coin: {}}\n"
                            "pickups: {purse: {at: [2, 0, 2], item: coin}}\n"
                            "machines: {roam: {states: {walk: {do: Wander}}}}\n"
                            "archetypes: {walker: {brain: roam, health: 5, carries: {coin: 1}}}\n"
                            "spawns: [{archetype: walker, count: 3}]\n";

static Scene *create(void)
{
    char *field = scene_field(12);
    Scene *scene = scene_create(field, WORLD, NULL);
    free(field);
    sim_apply(scene->sim, &(Input){INPUT_JOIN});
    scene_run(scene, 5);
    return scene;
}

static Npcd__Store__Column *find_column(const SavedState *state, const char *name)
{
    for (size_t t = 0; t < state->n_tables; t++) {
        for (size_t c = 0; c < state->tables[t]->n_columns; c++) {
            char whole[128];
            snprintf(whole, sizeof whole, "%s.%s", state->tables[t]->name, state->tables[t]->columns[c]->name);
            if (strcmp(whole, name) == 0)
                return state->tables[t]->columns[c];
        }
    }
    ck_abort_msg("there is no column %s", name);
    return NULL;
}

static bool restores(const Scene *scene, SavedState *state, bool is_untrusted, Carried *carried, Problem *problem)
{
    Edition edition = {.content = scene->content, .level = scene->level};
    Moment moment = {
        .label.tick = world_tick(scene->sim->world), .edition = &edition, .state = state, .is_untrusted = is_untrusted};
    Sim *sim = moment_restore(&moment, carried, problem);
    bool is_restored = sim != NULL;
    sim_destroy(sim);
    return is_restored;
}

TEST(an_impossible_value_is_refused_and_its_column_is_named)
{
    static const char *const COLUMNS[] = {
        "entities.kind",      "entities.archetype",
        "entities.faction",   "entities.position",
        "entities.yaw",       "movers.haste",
        "brains.home",        "brains.memory",
        "world_board.board",  "fighters.stacks",
        "fighters.wielded",   "fighters.wounds",
        "ground_items.stack", "ground_items.position",
        "seats.holder",       "players.avatar",
        "world.tick",         "remote_terms.attack_timeout_s",
    };
    Scene *scene = create();
    for (size_t i = 0; i < 2 * COUNT_OF(COLUMNS); i++) {
        StateCopy copy = {0};
        state_copy_take(&copy, scene->sim, NULL);
        Npcd__Store__Column *column = find_column(&copy.message, COLUMNS[i / 2]);
        memset(column->cells.data, 0xFF, column->cell_bytes);
        Problem problem = {0};
        EXPECT(!restores(scene, &copy.message, i % 2, &(Carried){0}, &problem), "%s was loaded", COLUMNS[i / 2]);
        EXPECT_CONTAINS(problem.text, COLUMNS[i / 2]);
        state_copy_release(&copy);
    }
    scene_destroy(scene);
}

TEST(a_state_that_is_not_trusted_is_transplanted_whatever_its_routes_hold)
{
    Scene *scene = create();
    StateCopy copy = {0};
    state_copy_take(&copy, scene->sim, NULL);
    Carried carried = {0};
    ck_assert(restores(scene, &copy.message, false, &carried, &(Problem){0}) && !carried.is_transplanted);

    ProtobufCBinaryData routes = find_column(&copy.message, "movers.corridor")->cells;
    memset(routes.data, 0x7F, routes.len);
    ck_assert(restores(scene, &copy.message, true, &carried, &(Problem){0}) && carried.is_transplanted);
    ck_assert_uint_eq(carried.npcs.restarted, 3);
    state_copy_release(&copy);
    scene_destroy(scene);
}

TEST(a_board_of_an_impossible_width_is_refused_before_it_is_allocated)
{
    Scene *scene = create();
    StateCopy copy = {0};
    state_copy_take(&copy, scene->sim, NULL);
    Npcd__Store__Column *memory = find_column(&copy.message, "brains.memory");
    memory->cell_bytes = 1u << 31;
    memory->cells.len = 0;
    for (size_t t = 0; t < copy.message.n_tables; t++)
        copy.message.tables[t]->rows *= strcmp(copy.message.tables[t]->name, "brains") != 0;
    Problem problem = {0};
    ck_assert(!restores(scene, &copy.message, false, &(Carried){0}, &problem));
    EXPECT_CONTAINS(problem.text, "impossible width");
    state_copy_release(&copy);
    scene_destroy(scene);
}

TEST(a_part_that_would_unpack_to_too_much_is_refused_unread)
{
    static const struct {
        PartKind kind;
        uint64_t most_mb;
    } CASES[] = {{PART_STATE, 8192}, {PART_TICKS, 512}, {PART_CONTENT, 512}, {PART_OPENING, 2001}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Part part = {{CASES[i].kind}, bytes_of("no frame"), CASES[i].most_mb << 20};
        Problem problem;
        ck_assert(!part_unpack(&part, &(Bytes){0}, &problem));
        EXPECT_CONTAINS(problem.text, "cannot be decoded");
        part.plain_size++;
        ck_assert(!part_unpack(&part, &(Bytes){0}, &problem));
        EXPECT_CONTAINS(problem.text, "would unpack to over");
    }
}

TEST(a_part_of_empty_entries_is_refused_once_it_outgrows_its_allowance)
{
    enum { ENTRIES = 1000000 };
    uint8_t *body = memory_alloc(ENTRIES, 2);
    for (size_t i = 0; i < ENTRIES; i++)
        body[2 * i] = 1 << 3 | PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED;
    Problem problem;
    void *few =
        part_unpack_message(&(Part){{PART_TICKS}, {body, ENTRIES / 10}}, &npcd__store__ticks__descriptor, &problem);
    ck_assert(few);
    ck_assert(!part_unpack_message(&(Part){{PART_TICKS}, {body, 2 * (size_t)ENTRIES}}, &npcd__store__ticks__descriptor,
                                   &problem));
    envelope_free(few);
    free(body);
}

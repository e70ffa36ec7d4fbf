/* Squads and tokens: their tables against a plain recount, the budget, reloads, and what bad content is told. */
#include "tests/unit/edit.h"

#include "ai/probe.h"
#include "world/combat/health.h"
#include "world/core/angle.h"
#include "world/nav/surface.h"

#define TROOPS(squads, tokens, spawn)                                                                    \
    "factions: {red: {enemies: blue}}\nsquads: " squads "\ntokens: " tokens "\n"                         \
    "archetypes:\n"                                                                                      \
    "  red: {faction: red, brain: tree.xml, health: 5, body_lasts: 0s, sight: {range: 50, cone: 360}}\n" \
    "  blue: {extends: red, faction: blue, body_lasts: 1s}\n"                                            \
    "spawns: [{archetype: red, count: 24, respawn: 1s, " spawn "},\n"                                    \
    "         {archetype: blue, count: 6, respawn: 1s}]\n"

#define ROLES "{band: {roles: {flank: 1, cover: {share: 0.5}, hold: }}}"
#define TOKENS "{blow: {count: 2, cooldown: 500ms}, shout: {per: squad}}"
#define IN_BANDS "squad: band, squad_size: 8"
#define USUAL TROOPS(ROLES, TOKENS, IN_BANDS)

#define BRIEFLY(node) "<ForceSuccess><Timeout msec='2s'>" node "</Timeout></ForceSuccess>"

/* clang-format off */
static const char BUSY[] = TREE(
    "<RandomSequence>"
    BRIEFLY("<WithTokenElse token='blow'><Wait max='3s'/><WithToken token='shout'><Wait max='1s'/></WithToken>"
            "</WithTokenElse>")
    BRIEFLY("<InFormation><Wander/></InFormation>")
    BRIEFLY("<Search around='{here}'><Wait max='1s'/></Search>")
    "</RandomSequence>");
/* clang-format on */

static const char HOG[] = TREE("<WithToken token='shout'><Sleep msec='999s'/></WithToken>");

static const Squads *squads_of(const Scene *scene)
{
    return &scene->sim->ai->squad_state;
}

static EntityId id_of(const Scene *scene, uint32_t slot)
{
    return entities_id(&scene->sim->world->entities, slot);
}

static bool is_living_npc(const Scene *scene, uint32_t slot)
{
    const Entities *entities = &scene->sim->world->entities;
    return entities->kind[slot] == ENTITY_NPC && !entities->is_dead[slot];
}

static const char *role_of(const Scene *scene, uint32_t slot)
{
    uint32_t role = squads_of(scene)->members.role[slot];
    return role ? scene->content->ai.squad_rules.roles[role - 1] : "";
}

static uint32_t count_bits(uint64_t bits)
{
    return (uint32_t)__builtin_popcountll(bits);
}

static void recount_squad(const Scene *scene, uint32_t squad)
{
    const Squads *squads = squads_of(scene);
    uint32_t living = 0, listed = 0, flankers = 0, covering = 0, searching = 0;
    for (uint32_t slot = 0; slot < squads->members.table.rows; slot++)
        living += is_living_npc(scene, slot) && scene->sim->ai->brains.squad[slot] == squad;
    for (uint32_t slot = squad_first(squads, squad); slot != NO_MEMBER; slot = squad_next(squads, slot)) {
        EXPECT(is_living_npc(scene, slot) && scene->sim->ai->brains.squad[slot] == squad && ++listed <= living,
               "slot %u is listed in squad %u", slot, squad);
        flankers += strcmp(role_of(scene, slot), "flank") == 0;
        covering += strcmp(role_of(scene, slot), "cover") == 0;
        uint32_t search = squads->members.searcher[slot].search;
        searching += search != 0 && search == squads->all.search[squad].number;
    }
    EXPECT(listed == living && squads->all.member_count[squad] == living, "squad %u lists %u of %u", squad, listed,
           living);
    EXPECT(entities_is_alive(&scene->sim->world->entities, squads->all.leader[squad]) == (living > 0), "no leader");
    EXPECT(count_bits(squads->all.search[squad].taken) == searching, "a place of a search has leaked");
    if (scene->content->ai.squad_rules.defs[squad] && living > 1)
        EXPECT(flankers == 1 && covering == living / 2, "%u flank and %u cover, of %u", flankers, covering, living);
}

/* Each claim is that of a node that is running, and no pool is overdrawn. */
static void recount_tokens(const Scene *scene)
{
    enum { MOST_OWNERS = 128 };
    const Ai *ai = scene->sim->ai;
    const AgentTokens *agents = &squads_of(scene)->tokens.agents;
    uint32_t held[2][MOST_OWNERS] = {0};
    uint32_t claim_count = 0;
    for (uint32_t slot = 0; slot < agents->table.rows; slot++) {
        for (const TokenClaim *claim = agents->claims[slot]; claim < agents->claims[slot] + MAX_TOKEN_CLAIMS; claim++) {
            if (claim->state == CLAIM_NONE)
                continue;
            claim_count++;
            EXPECT(is_living_npc(scene, slot) &&
                       probe_is_in(ai, scene->sim->world, id_of(scene, slot), "WithTokenElse"),
                   "slot %u has leaked a token", slot);
            uint32_t *count = &held[claim->pool][claim->pool == 0 ? claim->target.slot : ai->brains.squad[slot]];
            *count += claim->state == CLAIM_HELD;
            EXPECT(*count <= (claim->pool == 0 ? 2 : 1), "pool %u is overdrawn", claim->pool);
        }
    }
    EXPECT(claim_count == squads_of(scene)->tokens.queue.table.rows, "the queue is not the claims");
}

TEST(nothing_leaks_while_npcs_die_leave_are_halted_and_come_back)
{
    Scene *scene = stage_field(30, USUAL, BUSY);
    Random random = {7};
    for (int tick = 0; tick < 3000; tick++) {
        uint32_t slot = random_below(&random, 30);
        uint32_t roll = is_living_npc(scene, slot) ? random_below(&random, 30) : UINT32_MAX;
        if (roll == 0)
            health_kill(scene->sim->world, id_of(scene, slot), NOBODY);
        else if (roll == 1)
            sim_apply(scene->sim, &(Input){INPUT_REMOVE, .entity = id_of(scene, slot)});
        else if (roll == 2)
            ai_halt(scene->sim->ai, scene->sim->world, id_of(scene, slot));
        scene_run(scene, 1);
        for (uint32_t squad = 1; squad < scene->content->squads.count; squad++)
            recount_squad(scene, squad);
        recount_tokens(scene);
    }
    ck_assert_uint_gt(squads_of(scene)->tokens.stats.granted, 300);
    ck_assert_uint_gt(squads_of(scene)->stats.searches, 30);
    ck_assert_uint_eq(ai_stats(scene->sim->ai).errors, 0);
    scene_destroy(scene);
}

TEST(of_those_who_ask_in_one_tick_the_lowest_slots_are_served_first)
{
    Scene *scene = stage_field(20,
                               "tokens: {turn: {per: world}}\narchetypes: {a: {brain: tree.xml, think_rate: 30}}\n"
                               "spawns: [{archetype: a, count: 5}]",
                               TREE("<WithToken token='turn'><Sleep msec='200'/></WithToken>"));
    uint32_t turns = 0;
    for (int tick = 0; tick < 120; tick++) {
        scene_run(scene, 1);
        turns += tokens_have_claim(&squads_of(scene)->tokens, turns % 5, 0, CLAIM_HELD);
        ck_assert_uint_eq(turns, squads_of(scene)->tokens.stats.granted);
    }
    ck_assert_uint_gt(turns, 10);
    scene_destroy(scene);
}

TEST(nested_claims_share_a_token_and_a_fifth_is_refused)
{
#define WITH(child) "<WithToken token='shout'>" child "</WithToken>"
#define ONE "tokens: {shout: {per: world}}\narchetypes: {a: {brain: tree.xml}}\nspawns: [{archetype: a}]"
    Scene *scene = stage_field(20, ONE, TREE(WITH(WITH("<Sleep name='deep' msec='9s'/>"))));
    stage_await(scene, "deep", 1.0f);
    scene_destroy(scene);

    scene = stage_field(20, ONE, TREE(WITH(WITH(WITH(WITH(WITH("<Sleep msec='9s'/>")))))));
    scene_run(scene, 30);
    ck_assert_uint_gt(squads_of(scene)->tokens.stats.refused, 0);
    scene_destroy(scene);
}

TEST(one_who_waits_for_a_token_costs_no_thought)
{
    Scene *scene = stage_field(30, USUAL, HOG);
    scene_run(scene, 60);
    uint64_t thoughts = ai_stats(scene->sim->ai).thoughts;
    scene_run(scene, 60);
    ck_assert_uint_eq(ai_stats(scene->sim->ai).thoughts, thoughts);
    ck_assert_uint_eq(squads_of(scene)->tokens.stats.waiting, 26);
    scene_destroy(scene);
}

TEST(when_the_budget_is_short_every_squad_is_reviewed_in_turn)
{
    Scene *scene = stage_field(
        30, "settings: {squad_budget: 1}\n" TROOPS("{band: {rate: 30, roles: {all: }}}", TOKENS, IN_BANDS), HOG);
    scene_run(scene, 2);
    ck_assert_str_eq(role_of(scene, 16), "");
    scene_run(scene, 1);
    ck_assert_str_eq(role_of(scene, 16), "all");
    ck_assert_uint_eq(squads_of(scene)->stats.reviews, 3);
    ck_assert_uint_eq(squads_of(scene)->stats.reviews_deferred, 6);
    scene_destroy(scene);
}

TEST(no_two_places_that_a_squad_checks_are_the_same_and_together_they_cover_the_area)
{
    enum { SEARCHERS = 4 };
    Scene *scene = stage_field(40, "archetypes: {a: {brain: tree.xml}}\nspawns: [{archetype: a, count: 4}]",
                               TREE("<Sequence><Search around='20;0;20' radius='14' gait='run'>"
                                    "<Sleep name='look' msec='300'/></Search><Sleep msec='999s'/></Sequence>"));
    Vec3 checked[2 * MAX_SEARCH_PLACES];
    bool was_looking[SEARCHERS] = {0};
    uint32_t count = 0;
    for (int tick = 0; tick < 1200; tick++) {
        scene_run(scene, 1);
        for (uint32_t slot = 0; slot < SEARCHERS; slot++) {
            bool is_looking = strcmp(stage_state(scene, slot), "look") == 0;
            for (uint32_t i = 0; is_looking && !was_looking[slot] && i < count; i++)
                EXPECT(stage_distance(scene, slot, checked[i]) > 2.0f, "place %u was checked again", i);
            if (is_looking && !was_looking[slot])
                checked[count++] = stage_position(scene, slot);
            was_looking[slot] = is_looking;
        }
    }

    Random random = {3};
    for (int i = 0; i < 500; i++) {
        Vec2 offset = vec2_scale(yaw_direction(random_between(&random, -PI, PI)), random_between(&random, 0.0f, 14.0f));
        float nearest_m = INFINITY;
        for (uint32_t place = 0; place < count; place++)
            nearest_m =
                min_f32(nearest_m, vec2_distance(vec3_ground(checked[place]), vec2_add(offset, (Vec2){20, 20})));
        EXPECT(nearest_m < 5.5f, "a point is %.1f m from any place", (double)nearest_m);
    }
    scene_destroy(scene);
}

TEST(a_leader_slows_for_a_straggler_and_not_once_it_has_left_the_formation)
{
    Scene *scene =
        stage_field(100,
                    "archetypes: {a: {brain: tree.xml, speed: {walk: 2, run: 2}}}\n"
                    "spawns: [{archetype: a, squad: s, at: [40, 0, 50]}, {archetype: a, squad: s, at: [2, 0, 50]}]",
                    TREE("<Parallel><GoTo goal='98;0;50' _skipIf='!is_leader'/><ForceSuccess><Timeout msec='5s'>"
                         "<InFormation><Sleep msec='99s'/></InFormation></Timeout></ForceSuccess></Parallel>"));
    scene_run(scene, 90);
    ck_assert_float_eq_tol(stage_speed(scene, 0), 0.6f, 0.05f);
    scene_run(scene, 120);
    ck_assert_float_eq_tol(stage_speed(scene, 0), 2.0f, 0.05f);
    scene_destroy(scene);
}

TEST(a_clear_line_on_the_navmesh_ends_where_small_steps_along_it_do)
{
    const float step_m = 0.02f, max_m = 25.0f;
    char *town = scene_town(64);
    Level *level = scene_bake(town, 0.4f);
    const NavMesh *mesh = level->sizes[0].mesh;
    NavSampler sampler;
    nav_sampler_init(&sampler, mesh, mesh->largest_island);
    Random random = {11};
    for (int i = 0; i < 300; i++) {
        NavPoint from = nav_sampler_draw(&sampler, mesh, &random);
        Vec2 direction = yaw_direction(random_between(&random, -PI, PI));
        NavPoint place = from;
        uint32_t steps = 0;
        for (; (float)steps * step_m < max_m; steps++) {
            Vec2 next = vec2_add(vec3_ground(from.position), vec2_scale(direction, (float)(steps + 1) * step_m));
            place = nav_slide(mesh, place, next, NULL, &(NavCrossings){0});
            if (vec2_distance(vec3_ground(place.position), next) > 1e-4f)
                break;
        }
        ck_assert_float_eq_tol(nav_clear_distance(mesh, from, direction, max_m, NULL), (float)steps * step_m, 0.05f);
    }
    nav_sampler_release(&sampler);
    scene_free_level(level);
    free(town);
}

TEST(reloading_the_same_content_changes_nothing)
{
    Scene *reloaded = stage_field(30, USUAL, BUSY);
    Scene *untouched = stage_field(30, USUAL, BUSY);
    for (int round = 0; round < 8; round++) {
        scene_run(reloaded, 23);
        scene_run(untouched, 23);
        edit_apply(reloaded, USUAL, BUSY);
        ck_assert(sim_hash(reloaded->sim) == sim_hash(untouched->sim));
    }
    scene_destroy(reloaded);
    scene_destroy(untouched);
}

TEST(roles_and_tokens_are_kept_by_name)
{
    Scene *scene = stage_field(30, USUAL, HOG);
    scene_run(scene, 30);
    uint32_t holder = 0;
    while (!tokens_have_claim(&squads_of(scene)->tokens, holder, 1, CLAIM_HELD))
        holder++;
    uint64_t granted = squads_of(scene)->tokens.stats.granted;

    edit_apply(
        scene,
        TROOPS("{band: {leader: \"self == leader ? 0 : 1\", roles: {new: 0, flank: {count: 1, score: x_of(here)}}}}",
               "{shout: {per: squad}}", IN_BANDS),
        HOG);
    scene_run(scene, 30);
    ck_assert_str_eq(role_of(scene, 0), "flank");
    ck_assert_str_eq(role_of(scene, 1), "");
    ck_assert_uint_eq(squads_of(scene)->all.leader[1].slot, 1);
    ck_assert(tokens_have_claim(&squads_of(scene)->tokens, holder, 0, CLAIM_HELD));
    ck_assert_uint_eq(squads_of(scene)->tokens.stats.granted, granted);

    edit_apply(scene, TROOPS(ROLES, "{shout: {per: world}}", IN_BANDS), HOG);
    scene_run(scene, 30);
    ck_assert_uint_eq(squads_of(scene)->tokens.stats.held, 1);
    ck_assert_uint_eq(squads_of(scene)->tokens.stats.waiting, 29);
    scene_destroy(scene);
}

TEST(npcs_that_a_reload_regroups_go_on_in_their_new_squads)
{
    static const char *const WORLDS[] = {TROOPS(ROLES, TOKENS, "squad: band, squad_size: 5"),
                                         TROOPS(ROLES, TOKENS, "squad: band"), TROOPS(ROLES, TOKENS, "squad_size: 3"),
                                         USUAL};
    static const uint32_t SQUAD_COUNTS[] = {7, 3, 10, 5};
    Scene *scene = stage_field(30, USUAL, BUSY);
    for (size_t i = 0; i < COUNT_OF(WORLDS); i++) {
        scene_run(scene, 40);
        ck_assert_uint_eq(edit_apply(scene, WORLDS[i], BUSY).kept, 30);
        ck_assert_uint_eq(scene->content->squads.count, SQUAD_COUNTS[i]);
        scene_run(scene, 10);
        for (uint32_t squad = 1; squad < scene->content->squads.count; squad++)
            recount_squad(scene, squad);
        recount_tokens(scene);
    }
    ck_assert_uint_eq(ai_stats(scene->sim->ai).errors, 0);
    scene_destroy(scene);
}

TEST(a_mistaken_squad_or_token_is_told_how_to_mend_it)
{
    static const char *const CASES[][3] = {
        {TROOPS("{band: {role: }}", TOKENS, IN_BANDS), HOG, "did you mean 'roles'?"},
        {TROOPS("{band: {sightings: always}}", TOKENS, IN_BANDS), HOG, "by_call, at_once or never"},
        {TROOPS("{band: {leader: helth}}", TOKENS, IN_BANDS), HOG,
         "no declared key or fact 'helth'; did you mean 'health'?"},
        {TROOPS("{band: {roles: {a: {count: 3, max_count: 2}}}}", TOKENS, IN_BANDS), HOG, "less than the count"},
        {TROOPS("{band: {roles: {a: , b: 1}}}", TOKENS, IN_BANDS), HOG, "nobody will have 'b'"},
        {TROOPS("{bend: }", TOKENS, IN_BANDS), HOG, "no spawn has the squad 'bend'; did you mean 'band'?"},
        {TROOPS(ROLES, "{shout: {per: faction}}", IN_BANDS), HOG, "target, squad or world"},
        {TROOPS(ROLES, TOKENS, "squad_size: 0"), HOG, "squad_size must be"},
        {USUAL, TREE("<WithToken token='blwo'><Wander/></WithToken>"), "no token 'blwo'; did you mean 'blow'?"},
        {USUAL, TREE("<ScriptCondition code=\"has_role('flanc')\"/>"), "no role 'flanc'; did you mean 'flank'?"},
    };
    Scene *scene = stage_field(30, USUAL, HOG);
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Reload *reload = edit_prepare(scene, NULL, CASES[i][0], CASES[i][1]);
        EXPECT(reload->diagnostics.lines.count > 0, "case %d has nothing to say", (int)i);
        EXPECT_CONTAINS(reload->diagnostics.lines.items[0], CASES[i][2]);
        reload_destroy(reload);
    }
    scene_destroy(scene);
}

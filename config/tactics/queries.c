#include "config/tactics/queries.h"

#include "ai/catalog.h"
#include "ai/script/functions.h"
#include "config/brain/lexer.h"
#include "config/brain/named.h"
#include "config/lua/scripts.h"
#include "config/suggest.h"

#define USUAL_RADIUS_M 10.0f
#define USUAL_STEPS_IN_RADIUS 5.0f

enum { PARSED_FIELD_COUNT = 9 };

static const char *const GENERATOR_NAMES[] = {"grid", "ring", "navmesh", "cover", "markers", NULL};
static const char *const HEIGHT_NAMES[] = {"any", "low", "high", NULL};

static const Field FIELDS[] = {
    {"generator", FIELD_CHOICE, offsetof(SpotQuery, generator), NULL, 0, 0, "where its candidates come from",
     GENERATOR_NAMES, .is_required = true},
    {"radius", FIELD_REAL, offsetof(SpotQuery, radius_m), NULL, 0.1, FARTHEST_M,
     "how far from `around` they may be, in metres; if left out, 10, or for markers any distance"},
    {"inner_radius", FIELD_REAL, offsetof(SpotQuery, inner_radius_m), NULL, 0, FARTHEST_M,
     "how near they may be; if left out, 0, or for a ring its `radius`"},
    {"step", FIELD_REAL, offsetof(SpotQuery, step_m), NULL, 0.1, FARTHEST_M,
     "grid, ring: the metres between them; if left out, a fifth of `radius`"},
    {"count", FIELD_COUNT, offsetof(SpotQuery, count), "32", 1, MAX_CANDIDATES_OF_QUERY, "navmesh: how many to draw"},
    {"height", FIELD_CHOICE, offsetof(SpotQuery, height), "any", 0, 0, "cover: which kind", HEIGHT_NAMES},
    {"spacing", FIELD_REAL, offsetof(SpotQuery, spacing_m), "1.5", 0, 50,
     "how far its spot must be from any that another holds, in metres"},
    {"crouch", FIELD_BOOL, offsetof(SpotQuery, crouches), "false", 0, 0,
     "the NPC crouches at its spot, as it always does at low cover"},
    {"to_stand", FIELD_BOOL, offsetof(SpotQuery, is_to_stand), "true", 0, 0,
     "if false, a place need be neither free nor in reach, as for where to throw; only for FindSpot"},
    {"around", FIELD_TEXT, .initial = "self", .help = "the centre", .placeholder = "a subject"},
    {"against", FIELD_TEXT, .initial = "threats",
     .help = "cover: only what faces one of these, within 60 degrees; with nobody, all of it",
     .placeholder = "a subject"},
    {"markers", FIELD_TEXT, .help = "markers: their names, or `post_*` for all that begin so", .placeholder = "names"},
    {"tests", FIELD_TEXT, .help = "what rules candidates out, and scores the rest", .placeholder = "a list"},
};
const Fields QUERY_FIELDS = FIELDS_OF(FIELDS);

static void bind_target(void *target, const Binder *binder)
{
    target_bind(target, binder);
}

/* The fact that a subject could be, or NULL. */
static const Function *find_fact(const Content *content, const char *text)
{
    const Function *fact = content_find_function(content, text);
    return fact && fact->gives & TYPES_PLACE && function_parameter_count(fact) == 0 ? fact : NULL;
}

/* A marker or an archetype hides one of npcd's facts, but markers are not known until the level has loaded. */
static void prefer_target(void *bound, const Binder *binder)
{
    QuerySubject *subject = bound;
    if (binder_look_up(binder, subject->target.text, 1u << PLACE_MARKER | 1u << NAME_OF_ARCHETYPE, &(Named){0}) == 0)
        return;
    subject->kind = SUBJECT_TARGET;
    target_bind(&subject->target, binder);
}

static void read_expression(const QueryReader *reader, const Excerpt *source, QuerySubject *subject)
{
    /* Linking refuses a script of such a port that could only be a number. */
    static const Field PORT = {"subject in its query", FIELD_TEXT, .help = "an entity or a position",
                               .role = PORT_TARGET};
    SiteLanguage language;
    Script *script = parse_script(builder_language(reader->builder, &reader->site, &language), source);
    subject->kind = SUBJECT_EXPRESSION;
    subject->script = builder_use_script(reader->builder, reader->task, (ScriptUse){script, .port = &PORT});
    if (script && script->assigns)
        diagnostics_error(reader->builder->diagnostics, source->at, "a query cannot assign; to compare, write ==");
}

/* False if it is none of the words. */
static bool read_word(const QueryReader *reader, const Excerpt *text, QuerySubjectKind special, QuerySubject *subject)
{
    static const struct {
        const char *word;
        QuerySubjectKind kind;
        const char *only_for;
    } WORDS[] = {
        {"self", SUBJECT_SELF},
        {"threats", SUBJECT_THREATS},
        {"reserved", SUBJECT_RESERVED, "distance"},
        {"facing", SUBJECT_FACING, "versus"},
    };
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        if (strcmp(text->text, WORDS[i].word) != 0)
            continue;
        subject->kind = WORDS[i].kind;
        if (WORDS[i].only_for && subject->kind != special)
            diagnostics_error(reader->builder->diagnostics, text->at,
                              "only `%s` can be '%s'; write self, threats, a key, a marker or an archetype",
                              WORDS[i].only_for, text->text);
        return true;
    }
    return false;
}

void queries_read_subject(const QueryReader *reader, const YamlNode *node, QuerySubjectKind special,
                          QuerySubject *subject)
{
    Builder *builder = reader->builder;
    Content *content = builder->content;
    XmlAttribute port = {node->key, node->key_at, yaml_port_value(builder, node)};
    const Excerpt *text = &port.value;
    const Function *fact = find_fact(content, text->text);
    Excerpt reference;
    Problem problem;
    builder_mix_text(builder, node->key);
    builder_mix_text(builder, text->text);
    if (read_word(reader, text, special, subject))
        return;

    if (!text->text[0]) {
        diagnostics_error(builder->diagnostics, node->key_at,
                          "`%s` needs a subject; write self, threats, a key, a marker or an archetype", node->key);
    } else if (port_reference(&content->arena, &port, &reference)) {
        read_expression(reader, &reference, subject);
    } else if (text->text[0] == '@' || strpbrk(text->text, "(?") || schema_find(&content->ai.schema, text->text)) {
        read_expression(reader, text, subject);
    } else if (fact) {
        read_expression(reader, text, subject);
        subject->target = (Target){text->text};
        if (!fact->scripted)
            bindings_add(&content->bindings, &content->arena, prefer_target, subject, node->at);
    } else {
        *subject = (QuerySubject){SUBJECT_TARGET, {text->text}};
        if (target_check(&subject->target, node->key, &problem))
            bindings_add(&content->bindings, &content->arena, bind_target, &subject->target, node->at);
        else
            diagnostics_error(builder->diagnostics, node->at, "%s", problem.text);
    }
}

typedef struct {
    MarkerSet *set;
    const char *name;
    Arena *arena;
} MarkerBinding;

static void bind_markers(void *subject, const Binder *binder)
{
    const MarkerBinding *binding = subject;
    const Place *markers = binder->places->of[PLACE_MARKER].items;
    uint32_t marker_count = binder->places->of[PLACE_MARKER].count;
    uint16_t *numbers = arena_alloc(binding->arena, marker_count + 1, sizeof *numbers);
    size_t length = strlen(binding->name);
    uint32_t count = 0;
    for (uint32_t i = 0; length > 0 && binding->name[length - 1] == '*' && i < marker_count; i++) {
        if (strncmp(markers[i].name, binding->name, length - 1) == 0)
            numbers[count++] = (uint16_t)i;
    }
    if (count == 0) {
        numbers[0] = binder_find_place(binder, PLACE_MARKER, binding->name);
        count = numbers[0] != PLACE_NONE;
    }
    *binding->set = (MarkerSet){numbers, count};
}

static void read_markers(Builder *builder, const YamlNode *node, SpotQuery *query)
{
    Content *content = builder->content;
    const YamlNode *list = yaml_find(node, "markers");
    const char *const *names = yaml_read_words(list, &content->arena, &query->marker_set_count, builder->diagnostics);
    if (query->marker_set_count == 0) {
        diagnostics_error(builder->diagnostics, (list ? list : node)->at,
                          "this query names no markers; add 'markers: [gate, well]', or 'markers: post_*'");
        return;
    }
    MarkerSet *sets = arena_alloc(&content->arena, query->marker_set_count, sizeof *sets);
    query->marker_sets = sets;
    for (uint32_t i = 0; i < query->marker_set_count; i++) {
        MarkerBinding binding = {&sets[i], names[i], &content->arena};
        builder_mix_text(builder, names[i]);
        bindings_add(&content->bindings, &content->arena, bind_markers,
                     arena_copy(&content->arena, &binding, 1, sizeof binding), list->at);
    }
}

/* A key that its generator has no use for is surely a slip. */
static void check_keys_suit_generator(const YamlNode *node, Generator generator, Diagnostics *diagnostics)
{
    static const struct {
        const char *key;
        Generator generators[2];
    } USES[] = {
        {"step", {GENERATOR_GRID, GENERATOR_RING}},          {"count", {GENERATOR_NAVMESH, GENERATOR_NAVMESH}},
        {"height", {GENERATOR_COVER, GENERATOR_COVER}},      {"against", {GENERATOR_COVER, GENERATOR_COVER}},
        {"markers", {GENERATOR_MARKERS, GENERATOR_MARKERS}},
    };
    for (size_t i = 0; i < COUNT_OF(USES); i++) {
        const YamlNode *given = yaml_find(node, USES[i].key);
        if (given && generator != USES[i].generators[0] && generator != USES[i].generators[1])
            diagnostics_error(diagnostics, given->key_at,
                              "the generator '%s' has no %s; remove it, or write 'generator: %s'",
                              GENERATOR_NAMES[generator], given->key, GENERATOR_NAMES[USES[i].generators[0]]);
    }
}

static void settle_extent(const YamlNode *node, SpotQuery *query, Diagnostics *diagnostics)
{
    const YamlNode *inner = yaml_find(node, "inner_radius"), *step = yaml_find(node, "step");
    if (!yaml_find(node, "radius"))
        query->radius_m = query->generator == GENERATOR_MARKERS ? (float)FARTHEST_M : USUAL_RADIUS_M;
    if (!inner && query->generator == GENERATOR_RING)
        query->inner_radius_m = query->radius_m;
    if (!step)
        query->step_m = query->radius_m / USUAL_STEPS_IN_RADIUS;

    bool is_pattern = query->generator == GENERATOR_GRID || query->generator == GENERATOR_RING;
    if (inner && query->inner_radius_m > query->radius_m)
        diagnostics_error(diagnostics, inner->at, "inner_radius is more than radius, which is %g; raise that",
                          (double)query->radius_m);
    else if (is_pattern && query_pattern_size(query) > MAX_CANDIDATES_OF_QUERY)
        diagnostics_error(diagnostics, (step ? step : node)->at,
                          "this %s would have more than %d candidates; raise its step, or lower its radius",
                          GENERATOR_NAMES[query->generator], MAX_CANDIDATES_OF_QUERY);
    else if (is_pattern && query_pattern_size(query) == 0)
        diagnostics_error(diagnostics, (step ? step : node)->at,
                          "no point of this grid lies between its two radii; lower its step");
}

static const SpotQuery *read_query(Builder *builder, Task *task, const YamlNode *node)
{
    /* It is written in the world's file, so it means the same keys in any subtree. */
    QueryReader reader = {builder, {.scope = &builder->scopes.root}, task};
    SpotQuery *query = arena_alloc(&builder->content->arena, 1, sizeof *query);
    query->name = node->key;
    query->against.kind = SUBJECT_THREATS;
    if (yaml_read_some(builder, node, "a query", QUERY_FIELDS, PARSED_FIELD_COUNT, query)) {
        check_keys_suit_generator(node, query->generator, builder->diagnostics);
        settle_extent(node, query, builder->diagnostics);
        if (query->generator == GENERATOR_MARKERS)
            read_markers(builder, node, query);
    }
    if (yaml_find(node, "around"))
        queries_read_subject(&reader, yaml_find(node, "around"), SUBJECT_SELF, &query->around);
    if (yaml_find(node, "against"))
        queries_read_subject(&reader, yaml_find(node, "against"), SUBJECT_SELF, &query->against);
    queries_read_tests(&reader, yaml_find(node, "tests"), query);
    return query;
}

const SpotQuery *queries_build(Builder *builder, Task *task, const Excerpt *name)
{
    Content *content = builder->content;
    const YamlNode *section = content->root ? yaml_find(content->root, "queries") : NULL;
    const YamlNode *node = section ? yaml_find(section, name->text) : NULL;
    if (node) {
        if (names_find(&content->used_queries, node->key) == NAME_UNKNOWN)
            ARRAY_PUSH(&content->used_queries, node->key);
        const SpotQuery *query = read_query(builder, task, node);
        if (yaml_find(node, "to_stand") && !query->is_to_stand && strcmp(task->type->name, "FindSpot") != 0)
            diagnostics_error(builder->diagnostics, name->at,
                              "'%s' finds no place to stand, so %s cannot reserve one; use FindSpot, or remove its "
                              "to_stand",
                              query->name, task->type->name);
        return query;
    }

    /* A tree that is checked on its own has no world to look in. */
    if (!content->root)
        return NULL;
    Suggestion suggestion = {.unknown = name->text};
    for (node = section && section->kind == NODE_MAPPING ? section->children : NULL; node; node = node->next)
        suggestion_offer(&suggestion, node->key);
    diagnostics_error(builder->diagnostics, name->at, "there is no query '%s'; %s", name->text,
                      suggestion.listed[0] ? suggestion_advice(&suggestion) : "add it to the world's `queries`");
    return NULL;
}

void queries_check_unused(const Loader *loader, const YamlNode *section)
{
    Content *content = loader->content;
    if (!section || !yaml_expect(section, NODE_MAPPING, "queries", loader->diagnostics))
        return;
    if (yaml_count(section) > MAX_NAMES) {
        diagnostics_error(loader->diagnostics, section->at, "a world may have %d queries; use fewer", MAX_NAMES);
        return;
    }
    for (const YamlNode *node = section->children; node; node = node->next) {
        if (names_find(&content->used_queries, node->key) != NAME_UNKNOWN)
            continue;
        Builder builder = {loader, content, loader->diagnostics, .scopes = {content, loader->diagnostics}};
        Task task = {&SPOT_TASKS.types[0], .source = &(TaskSource){0}};
        read_query(&builder, &task, node);
        builder_check_scripts(&builder, &task);
        scopes_release(&builder.scopes);
    }
}

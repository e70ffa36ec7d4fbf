/* A brain of the `utilities:` section. */
#include "ai/decide/timer.h"
#include "ai/target.h"
#include "config/brain/consideration.h"
#include "config/brain/lexer.h"

enum { PARSED_OPTION_FIELDS = 3 };

static const Field OPTIONS_FIELD = {"options", FIELD_TEXT, .help = "what it chooses among, by name",
                                    .placeholder = "a mapping", .is_required = true};

static const Field OPTION_KEYS[] = {
    {"weight", FIELD_REAL, offsetof(UtilityOption, weight), "1", 0, 1e6, "multiplies its score"},
    {"min_time", FIELD_DURATION, offsetof(UtilityOption, min_time_s), NULL, 0, LONGEST_WAIT_S,
     "in place of the utility's"},
    {"range", FIELD_REAL, offsetof(UtilityOption, range_m), "30", 0.1, FARTHEST_M,
     "how far to look for those of `for_each`, in metres"},
    {"for_each", FIELD_TEXT,
     .help = "score it for each of the 12 nearest of this archetype; or with `contact`, for each that the senses have",
     .placeholder = "a name"},
    {"as", FIELD_TEXT, .help = "the key that holds each of them while it is scored, and the chosen one while it runs",
     .placeholder = "a key"},
    {"consider", FIELD_TEXT, .help = "its considerations; with none, it scores its weight", .placeholder = "a list"},
    {"do", FIELD_TEXT, .help = "what it does", .placeholder = "a task", .is_required = true},
};
const Fields OPTION_FIELDS = FIELDS_OF(OPTION_KEYS);

Fields utility_fields(Field storage[MAX_PORTS])
{
    memcpy(storage, UTILITY_TUNING.items, UTILITY_TUNING.count * sizeof(Field));
    storage[UTILITY_TUNING.count] = OPTIONS_FIELD;
    storage[UTILITY_TUNING.count + 1] = (Field)SILENCE_FIELD;
    return (Fields){storage, UTILITY_TUNING.count + 2};
}

typedef struct {
    UtilityOption *option;
    const char *archetype;
} EachBinding;

static void bind_each(void *subject, const Binder *binder)
{
    const EachBinding *binding = subject;
    Named found;
    if (binder->find(binder, binding->archetype, 1u << NAME_OF_ARCHETYPE, &found))
        binding->option->archetype = found.number;
}

static void read_each(Builder *builder, const Site *site, Task *task, const YamlNode *node, UtilityOption *option)
{
    Content *content = builder->content;
    const YamlNode *each = yaml_find(node, "for_each"), *as = yaml_find(node, "as");
    if (yaml_find(node, "range") && (!each || texts_are_equal(each->text, "contact")))
        diagnostics_error(builder->diagnostics, yaml_find(node, "range")->key_at,
                          "`range` is for `for_each` with an archetype; remove it, and consider a distance()");
    if (!each && !as)
        return;
    if (!each || !as || each->kind != NODE_SCALAR || as->kind != NODE_SCALAR ||
        !lexer_is_name(as->text + (as->text[0] == '@'))) {
        diagnostics_error(builder->diagnostics, (each ? each : as)->key_at,
                          "`for_each` and `as` go together, with a name each; write 'for_each: sheep, as: prey'");
        return;
    }

    Key *key = scope_resolve(&builder->scopes, site->scope, as->text, as->at);
    if (constant_find(content, as->text) ||
        (key->is_declared && (key->scope != SCOPE_AGENT || key->types != TYPES_ENTITY)))
        diagnostics_error(builder->diagnostics, as->at,
                          "'%s' is not a key of the agent's own that holds an entity; use another", as->text);
    builder_use_key(builder, task, (KeyUse){key, KEY_WRITE, as->at, .types = TYPES_ENTITY});
    builder_mix_text(builder, each->text);
    option->each = key;
    option->is_for_contacts = strcmp(each->text, "contact") == 0;
    if (!option->is_for_contacts)
        bindings_add(&content->bindings, &content->arena, bind_each,
                     arena_copy(&content->arena, &(EachBinding){option, each->text}, 1, sizeof(EachBinding)), each->at);
}

/* Its scripts are the utility's own, since that is what evaluates them. */
static void read_option(Builder *builder, const Site *site, Task *task, const YamlNode *node, UtilityOption *option)
{
    if (!yaml_read_some(builder, node, "an option", OPTION_FIELDS, PARSED_OPTION_FIELDS, option))
        return;
    read_each(builder, site, task, node, option);

    const YamlNode *list = yaml_find(node, "consider");
    if (!list)
        return;
    option->consideration_count = list->kind == NODE_LIST ? yaml_count(list) : 1;
    Consideration *considerations =
        arena_alloc(&builder->content->arena, option->consideration_count, sizeof *considerations);
    const YamlNode *item = list->kind == NODE_LIST ? list->children : list;
    for (uint32_t i = 0; i < option->consideration_count; i++, item = item->next)
        consideration_read(builder, site, task, item, &considerations[i]);
    option->considerations = considerations;
}

static void build_utility(Builder *builder, Site site, const YamlNode *node, Task *task)
{
    Field storage[MAX_PORTS];
    UtilityDef *def = arena_alloc(&builder->content->arena, 1, sizeof *def);
    task->ports = def;
    yaml_read_some(builder, node, "a utility", utility_fields(storage), UTILITY_TUNING.count, def);

    uint32_t count = yaml_count_named(builder, yaml_find(node, "options"), 1, MAX_TASKS);
    UtilityOption *options = arena_alloc(&builder->content->arena, count, sizeof *options);
    Task *children = builder_add_children(builder, task, count);
    const YamlNode *entry = count > 0 ? yaml_find(node, "options")->children : NULL;
    for (uint32_t i = 0; entry; i++, entry = entry->next) {
        options[i].min_time_s = def->min_time_s;
        read_option(builder, &site, task, entry, &options[i]);
        build_step(builder, site, entry, &children[i]);
    }
    def->options = options;
}

const BrainKind UTILITY_KIND = {"utilities", "utility", "options", &UTILITY_TASK, build_utility};

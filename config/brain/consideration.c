#include "config/brain/consideration.h"

#define LARGEST 1e9

enum { PARSED_FIELD_COUNT = 10 };

static const char *const CURVE_NAMES[] = {"linear", "polynomial", "logistic", "logit", "step", "piecewise", NULL};

static const Field FIELDS[] = {
    {"from", FIELD_REAL, offsetof(Curve, from), "0", -LARGEST, LARGEST, "the input that becomes an x of 0"},
    {"to", FIELD_REAL, offsetof(Curve, to), "1", -LARGEST, LARGEST, "the input that becomes 1; it may be below `from`"},
    {"curve", FIELD_CHOICE, offsetof(Curve, kind), "linear", 0, 0, "how x becomes the response", CURVE_NAMES},
    {"slope", FIELD_REAL, offsetof(Curve, slope), "1", -1000, 1000, "linear: slope × x + offset"},
    {"offset", FIELD_REAL, offsetof(Curve, offset), "0", -1000, 1000, "linear"},
    {"exponent", FIELD_REAL, offsetof(Curve, exponent), "2", 0.01, 100, "polynomial: x to this power"},
    {"steepness", FIELD_REAL, offsetof(Curve, steepness), "10", 0.01, 1000,
     "logistic: 1 / (1 + exp(−steepness × (x − midpoint)))"},
    {"midpoint", FIELD_REAL, offsetof(Curve, midpoint), "0.5", -10, 10,
     "logistic; and logit, its inverse: midpoint + ln(x / (1 − x)) / steepness"},
    {"threshold", FIELD_REAL, offsetof(Curve, threshold), "0.5", 0, 1, "step: 1 from this x on, and 0 below"},
    {"invert", FIELD_BOOL, offsetof(Curve, is_inverted), "false", 0, 0, "take the response from 1"},
    {"points", FIELD_TEXT, .help = "piecewise: straight lines through these, as [[0, 0], [0.3, 1], [1, 0]]",
     .placeholder = "a list"},
    {"input", FIELD_TEXT, .help = "gives the number", .placeholder = "an expression", .is_required = true},
};
const Fields CONSIDERATION_FIELDS = FIELDS_OF(FIELDS);
const Fields CURVE_FIELDS = {FIELDS, COUNT_OF(FIELDS) - 1};

/* A key that its curve has no use for is surely a slip. */
static void check_keys_suit_curve(const YamlNode *node, CurveKind kind, Diagnostics *diagnostics)
{
    static const struct {
        const char *key;
        CurveKind kinds[2];
    } USES[] = {
        {"slope", {CURVE_LINEAR, CURVE_LINEAR}},
        {"offset", {CURVE_LINEAR, CURVE_LINEAR}},
        {"exponent", {CURVE_POLYNOMIAL, CURVE_POLYNOMIAL}},
        {"steepness", {CURVE_LOGISTIC, CURVE_LOGIT}},
        {"midpoint", {CURVE_LOGISTIC, CURVE_LOGIT}},
        {"threshold", {CURVE_STEP, CURVE_STEP}},
        {"points", {CURVE_PIECEWISE, CURVE_PIECEWISE}},
    };
    for (size_t i = 0; i < COUNT_OF(USES); i++) {
        const YamlNode *given = yaml_find(node, USES[i].key);
        if (given && kind != USES[i].kinds[0] && kind != USES[i].kinds[1])
            diagnostics_error(diagnostics, given->key_at, "a %s curve has no %s; remove it, or add 'curve: %s'",
                              CURVE_NAMES[kind], given->key, CURVE_NAMES[USES[i].kinds[0]]);
    }
}

static bool read_point(const YamlNode *node, CurvePoint *point)
{
    static const Field X = {"x", FIELD_REAL, offsetof(CurvePoint, x), NULL, 0, 1};
    static const Field Y = {"y", FIELD_REAL, offsetof(CurvePoint, y), NULL, 0, 1};
    Problem ignored;
    if (node->kind != NODE_LIST || yaml_count(node) != 2)
        return false;
    const YamlNode *x = node->children, *y = node->children->next;
    return x->kind == NODE_SCALAR && y->kind == NODE_SCALAR && field_parse(&X, x->text, point, &ignored) &&
           field_parse(&Y, y->text, point, &ignored);
}

static void read_points(Builder *builder, const YamlNode *node, Curve *curve)
{
    const YamlNode *list = yaml_find(node, "points");
    if (!list || list->kind != NODE_LIST || yaml_count(list) < 2 || yaml_count(list) > MAX_CURVE_POINTS) {
        diagnostics_error(builder->diagnostics, (list ? list : node)->at,
                          "a piecewise curve needs 2 to %d points; write 'points: [[0, 0], [1, 1]]'", MAX_CURVE_POINTS);
        return;
    }
    for (const YamlNode *item = list->children; item; item = item->next) {
        CurvePoint *point = &curve->points[curve->point_count++];
        if (!read_point(item, point))
            diagnostics_error(builder->diagnostics, item->at,
                              "a point is two numbers from 0 to 1; write it as [0.3, 1]");
        else if (point > curve->points && point->x <= point[-1].x)
            diagnostics_error(builder->diagnostics, item->at,
                              "this point's x is not above the last one's; put them in order");
    }
    builder_mix(builder, curve->points, sizeof curve->points);
}

void curve_finish_reading(Builder *builder, const YamlNode *node, Curve *curve)
{
    check_keys_suit_curve(node, curve->kind, builder->diagnostics);
    if (curve->from == curve->to)
        diagnostics_error(builder->diagnostics, node->at, "`from` and `to` are both %g; make them differ",
                          (double)curve->to);
    if (curve->kind == CURVE_LINEAR && curve->slope < 0.0f && !yaml_find(node, "offset"))
        diagnostics_error(builder->diagnostics, node->at,
                          "a line that falls from 0 always gives 0; add 'offset: 1', or use 'invert: true'");
    if (curve->kind == CURVE_PIECEWISE)
        read_points(builder, node, curve);
}

static void mark_as_fraction(const Task *task, const Script *input)
{
    for (ScriptUse *use = task->source->scripts; use; use = use->next)
        use->is_fraction |= use->script == input;
}

void consideration_read(Builder *builder, const Site *site, Task *task, const YamlNode *node,
                        Consideration *consideration)
{
    Curve *curve = &consideration->curve;
    if (node->kind == NODE_SCALAR) {
        fields_set_initial((Fields){FIELDS, PARSED_FIELD_COUNT}, curve);
        consideration->input = yaml_number(builder, site, task, node);
        return;
    }
    if (!yaml_read_some(builder, node, "a consideration", CONSIDERATION_FIELDS, PARSED_FIELD_COUNT, curve))
        return;

    consideration->input = yaml_number(builder, site, task, yaml_find(node, "input"));
    curve_finish_reading(builder, node, curve);
    if (!yaml_find(node, "from") && !yaml_find(node, "to"))
        mark_as_fraction(task, consideration->input);
}

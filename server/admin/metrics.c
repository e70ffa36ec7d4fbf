/* Writes the metrics out. */
#include "server/admin/metrics.h"

#include "server/admin/route.h"

#include <inttypes.h>
#include <stdio.h>

#define TEXT_TYPE "text/plain; version=0.0.4; charset=utf-8"

const char *const METRIC_TYPE_NAMES[] = {
    [METRIC_COUNTER] = "counter", [METRIC_GAUGE] = "gauge", [METRIC_HISTOGRAM] = "histogram"};

const char *metric_label_value(const MetricLabel *label, uint32_t index)
{
    return label->values ? label->values[index] : label->value_at(index);
}

static void print_value(FILE *out, uint64_t value, FigureUnit unit)
{
    if (unit == IN_UNITS)
        fprintf(out, " %" PRIu64 "\n", value);
    else
        fprintf(out, " %.15g\n", (double)value / (unit == IN_US ? 1e6 : 1e9));
}

static void print_histogram(FILE *out, const char *name, const TickTimes *times)
{
    uint64_t count = 0;
    for (uint32_t i = 0; i < PACER_BUCKETS; i++) {
        count += times->counts[i];
        if (i + 1 < PACER_BUCKETS)
            fprintf(out, "%s_bucket{le=\"%g\"}", name, (double)PACER_BUCKET_LIMITS_NS[i] / 1e9);
        else
            fprintf(out, "%s_bucket{le=\"+Inf\"}", name);
        print_value(out, count, IN_UNITS);
    }
    fprintf(out, "%s_sum", name);
    print_value(out, times->total_ns, IN_NS);
    fprintf(out, "%s_count", name);
    print_value(out, count, IN_UNITS);
}

static void print_metric(FILE *out, const Metric *metric, const Figures *figures)
{
    const void *figure = (const char *)figures + metric->offset;
    const uint64_t *values = figure;
    const MetricLabel *label = metric->label;
    fprintf(out, "# HELP %s %s\n# TYPE %s %s\n", metric->name, metric->help, metric->name,
            METRIC_TYPE_NAMES[metric->type]);
    if (metric->type == METRIC_HISTOGRAM) {
        print_histogram(out, metric->name, figure);
    } else if (label) {
        for (uint32_t i = label->begin; i < label->end; i++) {
            fprintf(out, "%s{%s=\"%s\"}", metric->name, label->name, metric_label_value(label, i));
            print_value(out, values[i], metric->unit);
        }
    } else {
        fputs(metric->name, out);
        print_value(out, values[0], metric->unit);
    }
}

static HttpResponse answer_metrics(const Call *call)
{
    Figures figures;
    figures_read(&figures, call->admin);

    char *text;
    size_t size;
    FILE *out = open_memstream(&text, &size);
    assert(out && "out of memory");
    for (uint32_t i = 0; metric_group_at(i); i++) {
        const MetricGroup *group = metric_group_at(i);
        for (uint32_t row = 0; row < group->metrics.count; row++) {
            if (figures.has[group->metrics.items[row].needs])
                print_metric(out, &group->metrics.items[row], &figures);
        }
    }
    int failed = fclose(out);
    assert(!failed && "out of memory");
    return (HttpResponse){HTTP_OK, .text = {(const uint8_t *)text, size}, .type = TEXT_TYPE};
}

static const ApiRoute ROUTES[] = {
    {METHOD_GET, "/metrics", "metrics", "Figures for Prometheus, as text", answer_metrics,
     .answers_while_loading = true, .text_type = TEXT_TYPE},
};
const ApiRoutes METRICS_ROUTES = FIELDS_OF(ROUTES);

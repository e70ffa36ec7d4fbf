#include "server/cli/groot.h"

#include "ai/catalog.h"
#include "config/lua/scripts.h"

#include <stdio.h>
#include <string.h>

static void write_escaped(FILE *out, const char *text)
{
    static const char SPECIAL[] = "&<>\"";
    static const char *const ENTITIES[] = {"&amp;", "&lt;", "&gt;", "&quot;"};
    for (; *text; text++) {
        const char *special = strchr(SPECIAL, *text);
        if (special)
            fputs(ENTITIES[special - SPECIAL], out);
        else
            fputc(*text, out);
    }
}

static void write_attribute(FILE *out, const char *name, const char *value)
{
    fprintf(out, " %s=\"", name);
    write_escaped(out, value);
    fputc('"', out);
}

/* As BehaviorTree.CPP names them. A time is text, since it may have a unit. */
static const char *type_of(const Field *port)
{
    switch (port->role == PORT_MILLISECONDS ? FIELD_DURATION : port->type) {
    case FIELD_BOOL:
        return "bool";
    case FIELD_COUNT:
    case FIELD_U64:
        return "unsigned int";
    case FIELD_INTEGER:
        return "int";
    case FIELD_REAL:
        return "double";
    default:
        return "std::string";
    }
}

static void write_port(FILE *out, const Field *port)
{
    const char *element = port->role == PORT_OUTPUT  ? "output_port"
                          : port->role == PORT_QUEUE ? "inout_port"
                                                     : "input_port";
    fprintf(out, "      <%s", element);
    write_attribute(out, "name", port->name);
    write_attribute(out, "type", type_of(port));
    if (port->initial)
        write_attribute(out, "default", port->initial);
    fprintf(out, ">%s", port->is_required ? "required: " : "");
    write_escaped(out, port->help);
    fprintf(out, "%s</%s>\n", port->type == FIELD_DURATION ? "; a time such as 2s or 500ms" : "", element);
}

static const char *kind_of(const TaskType *type)
{
    if (type->shape == TASK_LEAF || type->is_expanded)
        return type->is_condition ? "Condition" : "Action";
    return type->shape == TASK_DECORATOR ? "Decorator" : "Control";
}

static void write_model(FILE *out, const Content *content)
{
    fputs("  <TreeNodesModel>\n", out);
    for (uint32_t i = 0; content_task_at(content, i); i++) {
        const TaskType *type = content_task_at(content, i);
        if (catalog_origin(type) == ORIGIN_STANDARD)
            continue;
        fprintf(out, "    <%s ID=\"%s\">\n", kind_of(type), type->name);
        for (uint32_t port = 0; port < type->ports.count; port++)
            write_port(out, &type->ports.items[port]);
        fputs("      <MetadataFields>\n        <Metadata", out);
        write_attribute(out, "description", type->help);
        fprintf(out, "/>\n      </MetadataFields>\n    </%s>\n", kind_of(type));
    }
    fputs("  </TreeNodesModel>\n", out);
}

static char *write_file(const Content *content, const char *name, const char *const *paths, uint32_t count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    assert(out);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<root BTCPP_format=\"4\"", out);
    if (name)
        write_attribute(out, "project_name", name);
    fputs(">\n", out);
    for (uint32_t i = 0; i < count; i++) {
        fputs("  <include", out);
        write_attribute(out, "path", paths[i]);
        fputs("/>\n", out);
    }
    write_model(out, content);
    fputs("</root>\n", out);
    fclose(out);
    return text;
}

char *groot_project(const char *name, const char *const *paths, uint32_t count)
{
    return write_file(NULL, name, paths, count);
}

char *groot_palette(const Content *content)
{
    return write_file(content, NULL, NULL, 0);
}

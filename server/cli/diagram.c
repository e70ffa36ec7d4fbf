#include "server/cli/diagram.h"

#include <string.h>

enum { INDENT = 2 };

static void indent(const Diagram *diagram)
{
    fprintf(diagram->out, "%*s", (int)(INDENT * diagram->depth), "");
}

/* Mermaid reads a label as HTML and as Markdown, and Graphviz reads entities and backslashes in one. */
static void write_quoted(const Diagram *diagram, const char *text)
{
    bool is_mermaid = diagram->format == DIAGRAM_MERMAID;
    FILE *out = diagram->out;
    fputc('"', out);
    for (const char *c = text; *c; c++) {
        if (*c == '\n')
            fputs(is_mermaid ? "<br>" : "\\n", out);
        else if ((unsigned char)*c < ' ')
            fputc(' ', out);
        else if (is_mermaid && strchr("\"#&<>`*\\|%$[;", *c))
            fprintf(out, "#%d;", *c);
        else if (!is_mermaid && *c == '&')
            fputs("&amp;", out);
        else if (!is_mermaid && strchr("\"\\", *c))
            fprintf(out, "\\%c", *c);
        else
            fputc(*c, out);
    }
    fputc('"', out);
}

void diagram_begin(Diagram *diagram)
{
    diagram->depth = 1;
    if (diagram->format == DIAGRAM_MERMAID)
        fputs("flowchart TD\n", diagram->out);
    else
        fputs("digraph brain {\n"
              "  graph [style=rounded, color=gray60]\n"
              "  node [fontname=Helvetica, fontsize=11]\n"
              "  edge [fontname=Helvetica, fontsize=10]\n",
              diagram->out);
}

void diagram_end(Diagram *diagram)
{
    diagram->depth = 0;
    if (diagram->format == DIAGRAM_DOT)
        fputs("}\n", diagram->out);
}

void diagram_open_group(Diagram *diagram, uint32_t number)
{
    indent(diagram);
    if (diagram->format == DIAGRAM_MERMAID)
        fprintf(diagram->out, "subgraph g%u [\" \"]\n%*sdirection TB\n", number, (int)(INDENT * (diagram->depth + 1)),
                "");
    else
        fprintf(diagram->out, "subgraph cluster_%u {\n", number);
    diagram->depth++;
}

void diagram_close_group(Diagram *diagram)
{
    diagram->depth--;
    indent(diagram);
    fputs(diagram->format == DIAGRAM_MERMAID ? "end\n" : "}\n", diagram->out);
}

void diagram_box(const Diagram *diagram, uint32_t number, BoxShape shape, const char *text)
{
    static const struct {
        const char *opening, *closing, *attributes;
    } SHAPES[] = {
        [BOX_ACTION] = {"[", "]", "shape=box"},
        [BOX_CONDITION] = {"([", "])", "shape=ellipse"},
        [BOX_CONTROL] = {"[[", "]]", "shape=box, style=filled, fillcolor=gray92, ordering=out"},
        [BOX_STATE] = {"(", ")", "shape=box, style=\"rounded,filled\", fillcolor=lightyellow"},
        [BOX_END] = {"(((", ")))", "shape=doublecircle"},
    };
    bool is_mermaid = diagram->format == DIAGRAM_MERMAID;
    indent(diagram);
    fprintf(diagram->out, "n%u%s", number, is_mermaid ? SHAPES[shape].opening : " [label=");
    write_quoted(diagram, text);
    if (is_mermaid)
        fprintf(diagram->out, "%s\n", SHAPES[shape].closing);
    else
        fprintf(diagram->out, ", %s]\n", SHAPES[shape].attributes);
}

void diagram_arrow(const Diagram *diagram, uint32_t from, uint32_t to, ArrowKind kind, const char *text)
{
    static const struct {
        const char *mermaid, *attributes;
    } KINDS[] = {
        [ARROW_CHILD] = {"---", "arrowhead=none"},
        [ARROW_START] = {"-.->", "style=dashed"},
        [ARROW_TRANSITION] = {"==>", "color=steelblue, fontcolor=steelblue4"},
    };
    FILE *out = diagram->out;
    indent(diagram);
    if (diagram->format == DIAGRAM_DOT) {
        fprintf(out, "n%u -> n%u [label=", from, to);
        write_quoted(diagram, text);
        fprintf(out, ", %s]\n", KINDS[kind].attributes);
        return;
    }
    fprintf(out, "n%u %s", from, KINDS[kind].mermaid);
    if (text[0]) {
        fputc('|', out);
        write_quoted(diagram, text);
        fputc('|', out);
    }
    fprintf(out, " n%u\n", to);
}

#include "config/level/obj.h"

#include "config/level/model.h"
#include "config/level/triangulate.h"
#include "config/text.h"
#include "world/core/field.h"
#include "world/core/utf8.h"

#include <string.h>

static bool read_vertex(TextReader *reader, Geometry *geometry, Diagnostics *diagnostics)
{
    float xyz[3];
    for (int i = 0; i < 3; i++) {
        if (!word_to_coordinate(text_next_word(reader), &xyz[i], diagnostics))
            return false;
    }
    ARRAY_PUSH(&geometry->vertices, ((Vec3){xyz[0], xyz[1], xyz[2]}));
    return true;
}

/* A corner is v, v/vt, v//vn or v/vt/vn. A negative v counts back from the last vertex before the face. */
static bool read_corner(Word word, uint32_t vertices_before, uint32_t vertex_count, uint32_t *index,
                        Diagnostics *diagnostics)
{
    const char *slash = memchr(word.start, '/', word.length);
    double number;
    if (!parse_real(word.start, slash ? (size_t)(slash - word.start) : word.length, &number) || number != floor(number))
        return diagnostics_error(diagnostics, word.at, "'%.*s' is not a vertex's number; export the file again",
                                 WORD_FORMAT_ARGUMENTS(word));

    double from_zero = number < 0 ? vertices_before + number : number - 1;
    if (from_zero < 0 || from_zero >= vertex_count)
        return diagnostics_error(diagnostics, word.at,
                                 "vertex index %.0f is out of range, as the file has vertices 1 to %u; export it again",
                                 number, vertex_count);
    *index = (uint32_t)from_zero;
    return true;
}

static bool read_face(TextReader *reader, uint32_t vertices_before, uint32_t flags, Geometry *geometry,
                      Diagnostics *diagnostics)
{
    uint32_t corners[MAX_FACE_CORNERS];
    uint32_t count = 0;
    Word word = text_next_word(reader);
    for (; word.length > 0 && word.start[0] != '#'; word = text_next_word(reader)) {
        if (word_is(word, "\\") && text_next_line(reader))
            continue;
        if (count == MAX_FACE_CORNERS)
            return diagnostics_error(diagnostics, word.at, "a face has over %d corners; export the level triangulated",
                                     MAX_FACE_CORNERS);
        if (!read_corner(word, vertices_before, geometry->vertices.count, &corners[count++], diagnostics))
            return false;
    }
    if (count < 3)
        return diagnostics_error(diagnostics, word.at,
                                 "a face needs 3 corners and has %u; the file may have been cut short", count);
    triangulate_face(geometry, corners, count, flags);
    return true;
}

/* A name may have spaces in it, and a `g` line may also be a list of names. */
static uint32_t read_name_flags(TextReader *reader, const MeshPatterns *patterns, bool is_list)
{
    TextReader words = *reader;
    Word first = text_next_word(&words);
    if (first.length == 0)
        return 0;
    Word line = text_rest_of_line(reader);
    uint32_t flags = patterns_flags(patterns, first.start, (size_t)(line.start + line.length - first.start));
    for (Word word = first; is_list && word.length > 0; word = text_next_word(&words))
        flags |= patterns_flags(patterns, word.start, word.length);
    return flags;
}

/* OBJ has no end mark. But exporters end their last line, and use the vertices that they write. */
static void warn_if_cut_short(const char *path, Bytes text, const Geometry *geometry, Diagnostics *diagnostics)
{
    uint32_t used = 0;
    for (uint32_t t = 0; t < geometry->triangles.count; t++) {
        for (int i = 0; i < 3; i++)
            used = max_u32(used, geometry->triangles.items[t].vertices[i] + 1);
    }
    if (used > 0 && used < geometry->vertices.count && text.data[text.size - 1] > ' ')
        diagnostics_warning(diagnostics, (Location){.file = path},
                            "the file ends in mid-line with its last %u vertices unused, so it may have been cut "
                            "short; export it again",
                            geometry->vertices.count - used);
}

/* Lines of other kinds are passed over. So a `v` or an `f` that has run into a comma or a quote would be lost. */
static bool check_keyword(Word keyword, Diagnostics *diagnostics)
{
    if (keyword.length < 2 || keyword.start[0] == '#')
        return true;
    size_t first = 0;
    while (first + 1 < keyword.length && !ascii_is_letter(keyword.start[first]))
        first++;
    bool stands_alone = first + 1 == keyword.length || !ascii_is_letter(keyword.start[first + 1]);
    if (!stands_alone || !strchr("vVfF", keyword.start[first]))
        return true;
    return diagnostics_error(diagnostics, keyword.at,
                             "'%.*s' is not how a line starts; write 'v' or 'f' alone, with plain spaces between the "
                             "numbers and no quotes",
                             WORD_FORMAT_ARGUMENTS(keyword));
}

/* Old exporters write names in a Windows code page. That does no harm, unless a pattern would miss them for it. */
static bool has_accents(const MeshPatterns *patterns)
{
    for (uint32_t rule = 0; rule < MESH_RULE_COUNT; rule++) {
        for (uint32_t i = 0; i < patterns->counts[rule]; i++) {
            if (utf8_count(patterns->globs[rule][i]) != strlen(patterns->globs[rule][i]))
                return true;
        }
    }
    return false;
}

/* Before any is made, since a corner of two bytes makes one of sixteen. */
static bool check_triangle_count(TextReader reader, Diagnostics *diagnostics)
{
    uint32_t count = 0;
    while (text_next_line(&reader)) {
        if (!word_is(text_next_word(&reader), "f"))
            continue;
        uint32_t corners = 0;
        for (Word word = text_next_word(&reader); word.length > 0 && word.start[0] != '#';
             word = text_next_word(&reader))
            corners += !(word_is(word, "\\") && text_next_line(&reader));
        count += corners > 2 ? corners - 2 : 0;
        if (count > MAX_MODEL_TRIANGLES)
            return diagnostics_error(diagnostics, (Location){.file = reader.at.file}, TOO_MANY_TRIANGLES,
                                     MAX_MODEL_TRIANGLES);
    }
    return true;
}

bool obj_read(const char *path, Bytes text, const MeshPatterns *patterns, Geometry *geometry, Diagnostics *diagnostics)
{
    TextReader start = text_reader(path, text);
    if (has_accents(patterns) && !text_check_utf8(path, text, diagnostics))
        return false;

    if (text.size > 2 * (size_t)MAX_MODEL_TRIANGLES && !check_triangle_count(start, diagnostics))
        return false;

    /* All vertices first, since a face may come before those it uses. */
    for (TextReader reader = start; text_next_line(&reader);) {
        Word keyword = text_next_word(&reader);
        if (word_is(keyword, "v") ? !read_vertex(&reader, geometry, diagnostics) : !check_keyword(keyword, diagnostics))
            return false;
    }

    uint32_t vertices_before = 0;
    uint32_t object_flags = 0;
    uint32_t group_flags = 0;
    for (TextReader reader = start; text_next_line(&reader);) {
        Word keyword = text_next_word(&reader);
        if (word_is(keyword, "v")) {
            vertices_before++;
        } else if (word_is(keyword, "f")) {
            if (!read_face(&reader, vertices_before, object_flags | group_flags, geometry, diagnostics))
                return false;
        } else if (word_is(keyword, "o")) {
            object_flags = read_name_flags(&reader, patterns, false);
            group_flags = 0;
        } else if (word_is(keyword, "g")) {
            group_flags = read_name_flags(&reader, patterns, true);
        }
    }
    warn_if_cut_short(path, text, geometry, diagnostics);
    return true;
}

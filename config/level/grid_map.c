#include "config/level/grid_map.h"

#include "config/level/model.h"
#include "config/text.h"
#include "world/core/field.h"

#define WALL_HEIGHT_M 3.0f

/* Walls stand this far inside their cells. One exactly on the edge would be baked into the cell next door too. */
#define WALL_INSET_M 0.005f

enum { MAX_SIDE = 16384 };

typedef enum { CELL_OUTSIDE, CELL_FLOOR, CELL_WALL } Cell;

typedef struct {
    int32_t width, height;
    uint8_t *cells;
} GridMap;

static bool read_side(TextReader *reader, int32_t *side, Diagnostics *diagnostics)
{
    Word word = text_next_word(reader);
    double value;
    if (!parse_real(word.start, word.length, &value) || value != floor(value) || value < 1 || value > MAX_SIDE)
        return diagnostics_error(diagnostics, word.at,
                                 "a side must be a whole number from 1 to %d, not '%.*s'; mend the header", MAX_SIDE,
                                 WORD_FORMAT_ARGUMENTS(word));
    *side = (int32_t)value;
    return true;
}

static bool read_header(TextReader *reader, GridMap *map, Diagnostics *diagnostics)
{
    static const char ADVICE[] = "a grid map starts with the lines 'type octile', 'height N', 'width N' and 'map'";
    while (text_next_line(reader)) {
        Word keyword = text_next_word(reader);
        if (word_is(keyword, "height") || word_is(keyword, "width")) {
            if (!read_side(reader, word_is(keyword, "width") ? &map->width : &map->height, diagnostics))
                return false;
        } else if (word_is(keyword, "map") && map->width > 0 && map->height > 0) {
            return true;
        } else if (keyword.length > 0 && !word_is(keyword, "type")) {
            return diagnostics_error(diagnostics, keyword.at, "'%.*s' is out of place; %s",
                                     WORD_FORMAT_ARGUMENTS(keyword), ADVICE);
        }
    }
    return diagnostics_error(diagnostics, (Location){.file = reader->at.file}, "the header is incomplete; %s", ADVICE);
}

/* Any letter or sign may be a wall, but not one that was as likely meant for floor, such as the '…' of a word
 * processor. */
static bool check_row(Word row, Diagnostics *diagnostics)
{
    for (size_t i = 0; i < row.length; i++) {
        uint8_t cell = (uint8_t)row.start[i];
        Location at = {row.at.file, row.at.line, row.at.column + (uint32_t)i};
        if (cell == 'g' || cell == 's')
            return diagnostics_error(diagnostics, at,
                                     "'%c' could be floor or wall; write '.' for floor or '@' for wall", cell);
        if (cell <= ' ' || cell > '~')
            return diagnostics_error(diagnostics, at, "this cell is %s; write '.' for floor or '@' for wall",
                                     cell <= ' ' ? "blank" : "not ASCII");
    }
    return true;
}

static bool read_cells(TextReader *reader, GridMap *map, Diagnostics *diagnostics)
{
    map->cells = memory_alloc((size_t)map->width * (size_t)map->height, 1);
    uint8_t *cell = map->cells;
    for (int32_t row = 0; row < map->height; row++) {
        if (!text_next_line(reader))
            return diagnostics_error(diagnostics, (Location){reader->at.file, reader->at.line, 1},
                                     "the map ends after %d of its %d rows; the file may have been cut short", row,
                                     map->height);
        Word line = text_rest_of_line(reader);
        if (!check_row(line, diagnostics))
            return false;
        if (line.length != (size_t)map->width)
            return diagnostics_error(diagnostics, line.at,
                                     "this row has %zu cells and the width is %d; make them agree", line.length,
                                     map->width);
        for (const char *c = line.start; c < line.start + line.length; c++)
            *cell++ = *c == '.' || *c == 'G' || *c == 'S' ? CELL_FLOOR : CELL_WALL;
    }

    while (text_next_line(reader)) {
        Word extra = text_next_word(reader);
        if (extra.length > 0)
            return diagnostics_error(diagnostics, extra.at, "there are more rows than the height, %d; make them agree",
                                     map->height);
    }
    return true;
}

static Cell cell_at(const GridMap *map, int32_t column, int32_t row)
{
    bool is_inside = column >= 0 && column < map->width && row >= 0 && row < map->height;
    return is_inside ? (Cell)map->cells[(size_t)row * (size_t)map->width + (size_t)column] : CELL_OUTSIDE;
}

/* The map as seen along rows or along columns, so that one function can build the faces of both. */
static Cell cell_along(const GridMap *map, bool along_x, int32_t along, int32_t across)
{
    return along_x ? cell_at(map, along, across) : cell_at(map, across, along);
}

/* Adds the faces that the walls of one line of cells show to the line `across + side`, a run at a time. */
static void add_wall_faces(const GridMap *map, bool along_x, int32_t across, int32_t side, Geometry *geometry)
{
    float plane = (float)across + (side > 0 ? 1.0f - WALL_INSET_M : WALL_INSET_M);
    int32_t length = along_x ? map->width : map->height;
    int32_t run_start = 0;
    for (int32_t along = 0; along <= length; along++) {
        if (cell_along(map, along_x, along, across) == CELL_WALL &&
            cell_along(map, along_x, along, across + side) == CELL_FLOOR)
            continue;
        if (along > run_start) {
            /* At an inside corner the face reaches on to meet the next one; at an outside corner it stops short. */
            float from = (float)run_start +
                         (cell_along(map, along_x, run_start - 1, across) == CELL_WALL ? -WALL_INSET_M : WALL_INSET_M);
            float to =
                (float)along + (cell_along(map, along_x, along, across) == CELL_WALL ? WALL_INSET_M : -WALL_INSET_M);
            Vec2 a = along_x ? (Vec2){from, plane} : (Vec2){plane, from};
            Vec2 b = along_x ? (Vec2){to, plane} : (Vec2){plane, to};
            Vec3 corners[4] = {vec3_at_height(a, 0.0f), vec3_at_height(b, 0.0f), vec3_at_height(b, WALL_HEIGHT_M),
                               vec3_at_height(a, WALL_HEIGHT_M)};
            geometry_add_quad(geometry, corners, TRIANGLE_UNWALKABLE);
        }
        run_start = along + 1;
    }
}

static bool row_is_all(const GridMap *map, int32_t row, int32_t from, int32_t to, Cell kind)
{
    for (int32_t column = from; column < to; column++) {
        if (cell_at(map, column, row) != kind)
            return false;
    }
    return true;
}

/* Covers as large a rectangle of like cells as starts here with a floor or a wall's top, and erases them. */
static void take_rectangle(GridMap *map, int32_t column, int32_t row, Geometry *geometry)
{
    Cell kind = cell_at(map, column, row);
    int32_t end_column = column + 1;
    while (cell_at(map, end_column, row) == kind)
        end_column++;
    int32_t end_row = row;
    for (; row_is_all(map, end_row, column, end_column, kind); end_row++) {
        for (int32_t c = column; c < end_column; c++)
            map->cells[(size_t)end_row * (size_t)map->width + (size_t)c] = CELL_OUTSIDE;
    }

    bool is_wall = kind == CELL_WALL;
    float inset = is_wall ? WALL_INSET_M : 0.0f;
    Vec3 min = {(float)column + inset, is_wall ? WALL_HEIGHT_M : 0.0f, (float)row + inset};
    geometry_add_floor(geometry, min, (Vec2){(float)end_column - inset, (float)end_row - inset},
                       is_wall ? TRIANGLE_UNWALKABLE : 0);
}

/* About as many as build makes at worst: a floor or a top for each run of like cells, and a face for each side of a
 * wall. */
static bool check_triangle_count(const char *path, const GridMap *map, Diagnostics *diagnostics)
{
    uint64_t quads = 0;
    for (int32_t row = 0; row < map->height && 2 * quads <= MAX_MODEL_TRIANGLES; row++) {
        for (int32_t column = 0; column < map->width; column++) {
            Cell cell = cell_at(map, column, row);
            quads += 2u * (cell != cell_at(map, column - 1, row)) + (cell != cell_at(map, column, row - 1));
        }
    }
    return 2 * quads <= MAX_MODEL_TRIANGLES ||
           diagnostics_error(diagnostics, (Location){.file = path},
                             "the map's walls could make over %d triangles; use fewer and larger ones",
                             MAX_MODEL_TRIANGLES);
}

static void build(GridMap *map, Geometry *geometry)
{
    for (int32_t side = -1; side <= 1; side += 2) {
        for (int32_t row = 0; row < map->height; row++)
            add_wall_faces(map, true, row, side, geometry);
        for (int32_t column = 0; column < map->width; column++)
            add_wall_faces(map, false, column, side, geometry);
    }
    for (int32_t row = 0; row < map->height; row++) {
        for (int32_t column = 0; column < map->width; column++) {
            if (cell_at(map, column, row) != CELL_OUTSIDE)
                take_rectangle(map, column, row, geometry);
        }
    }
}

bool grid_map_read(const char *path, Bytes text, Geometry *geometry, Diagnostics *diagnostics)
{
    TextReader reader = text_reader(path, text);
    GridMap map = {0};
    bool is_read = read_header(&reader, &map, diagnostics) && read_cells(&reader, &map, diagnostics) &&
                   check_triangle_count(path, &map, diagnostics);
    if (is_read)
        build(&map, geometry);
    free(map.cells);
    return is_read;
}

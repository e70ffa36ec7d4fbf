#!/usr/bin/env python3
"""Prints the demo's level. After a change: config/town.py > config/demo/town.obj

Units are metres. X is east, Y is up and Z is south. The town's wall runs from (0, 0) to (80, 80), and the woods lie
north of it. Doors, lamps and routes are in config/demo/world.yaml.
"""

from collections.abc import Sequence

Point = tuple[float, float, float]
Rect = tuple[float, float, float, float]  # west, north, east, south

WALL = 1.0  # thick
EAVES = 3.0
LINTEL = 2.4
STOREY = 4.0
COVER = 1.2  # between the eyes of someone who crouches and those of someone who stands
STEP_RISE, STEP_RUN = 0.25, 0.5

# Each is its outline and its doorways.
HOUSES: dict[str, tuple[Rect, list[Rect]]] = {
    "inn": ((5, 5, 17, 14), [(10, 13, 12, 14)]),
    "bakery": ((21, 5, 34, 16), [(33, 9, 34, 11)]),
    "post_office": ((46, 5, 56, 16), [(46, 9, 47, 11)]),
    "chapel": ((60, 5, 75, 19), [(60, 11, 61, 13), (66, 18, 68, 19)]),
    "stable": ((5, 19, 14, 34), [(13, 25, 14, 27)]),
    "market_hall": ((18, 21, 28, 29), [(22, 21, 24, 22), (22, 28, 24, 29)]),
    "weaver": ((53, 24, 62, 34), [(53, 28, 54, 30)]),
    "cooper": ((66, 24, 75, 34), [(69, 33, 71, 34)]),
    "guardhouse": ((56, 44, 65, 51), [(56, 47, 57, 49)]),
    "smithy": ((5, 46, 17, 56), [(10, 46, 12, 47)]),
    "barn": ((5, 61, 23, 75), [(13, 61, 15, 62), (22, 67, 23, 69)]),
    "cottage": ((27, 60, 36, 75), [(35, 66, 36, 68)]),
}
SHEDS: list[Rect] = [(32, 22, 36, 28), (45, 21, 49, 25), (18, 33, 26, 36), (21, 46, 27, 55), (68, 43, 75, 50)]
CRATES: list[Rect] = [(33, 33, 35, 34), (45, 33, 47, 34), (33, 46, 35, 47), (45, 46, 47, 47), (66, 51, 67.5, 52)]
TREES = [(6, -8), (10, -24), (16, -9), (27, -24), (30, -12), (47, -20), (52, -7), (60, -16), (68, -25), (73, -9)]
BUSHES = [(12, -12), (26, -7), (34, -20), (56, -22), (66, -11)]


def mesh(points: Sequence[Point], faces: Sequence[Sequence[int]]) -> None:
    """Faces count back from the last point, so that any piece can be cut out of the file."""
    for point in points:
        print("v", *(f"{value:g}" for value in point))
    for face in faces:
        print("f", *(index - len(points) for index in face))


def corners(rect: Rect, y: float) -> list[Point]:
    """Anticlockwise from above, which makes a face that looks up."""
    west, north, east, south = rect
    return [(west, y, north), (west, y, south), (east, y, south), (east, y, north)]


def box(rect: Rect, bottom: float, top: float) -> None:
    sides = [(i, (i + 1) % 4, (i + 1) % 4 + 4, i + 4) for i in range(4)]
    underside = [(3, 2, 1, 0)] if bottom > 0 else []
    mesh(corners(rect, bottom) + corners(rect, top), [*sides, (4, 5, 6, 7), *underside])


def roof(rect: Rect, eaves: float) -> None:
    west, north, east, south = rect
    half = min(east - west, south - north) / 2
    peak = eaves + half / 2
    ridge = [(west + half, peak, north + half), (east - half, peak, south - half)]
    if east - west > south - north:
        mesh(corners(rect, eaves) + ridge, [(0, 1, 4), (1, 2, 5, 4), (2, 3, 5), (3, 0, 4, 5)])
    else:
        mesh(corners(rect, eaves) + ridge, [(0, 1, 5, 4), (1, 2, 5), (2, 3, 4, 5), (3, 0, 4)])


def wall(rect: Rect, bottom: float, top: float, doorways: Sequence[Rect] = (), lintel: float = LINTEL) -> None:
    """Those of the doorways that lie in it are left open."""
    west, north, east, south = rect
    for way in sorted(doorways):
        if west <= way[0] and north <= way[1] and way[2] <= east and way[3] <= south:
            box(way, bottom + lintel, top)
            if east - west > south - north:
                box((west, north, way[0], south), bottom, top)
                west = way[2]
            else:
                box((west, north, east, way[1]), bottom, top)
                north = way[3]
    box((west, north, east, south), bottom, top)


def room(rect: Rect, bottom: float, top: float, doorways: Sequence[Rect] = (), lintel: float = LINTEL) -> None:
    west, north, east, south = rect
    for side in [
        (west, north, east, north + WALL),
        (west, south - WALL, east, south),
        (west, north + WALL, west + WALL, south - WALL),
        (east - WALL, north + WALL, east, south - WALL),
    ]:
        wall(side, bottom, top, doorways, lintel)


def around(x: float, z: float, half: float) -> Rect:
    return (x - half, z - half, x + half, z + half)


def town() -> None:
    print("o ground")
    mesh(corners((0, -30, 80, 80), 0), [(0, 1, 2, 3)])
    print("o town_wall_nowalk")
    room((0, 0, 80, 80), 0, 5, [(38, 0, 42, 1)], lintel=3.5)
    for name, (outline, doorways) in HOUSES.items():
        print(f"o {name}_nowalk")
        room(outline, 0, EAVES, doorways)
        roof(outline, EAVES)
    print("o sheds_nowalk")
    for shed in SHEDS:
        box(shed, 0, 1)  # a plinth, so that the ground inside has no headroom and gets no navmesh
        box(shed, 1, EAVES)
        roof(shed, EAVES)
    print("o well_nowalk")
    box((39, 39, 41, 41), 0, COVER)
    print("o crates_nowalk")
    for crate in CRATES:
        box(crate, 0, COVER)
    print("o yard_wall_nowalk")
    box((46, 51, 53, 51.5), 0, COVER)


def keep() -> None:
    """A pillared hall. Stairs along its south wall lead to an open terrace, and that to the treasury."""
    print("o keep_walls_nowalk")
    room((45, 56, 75, 75), 0, STOREY, [(59, 56, 61, 57), (45, 64, 46, 66)])
    for x in (51, 57, 63, 69):
        for z in (61, 68):
            box((x, z, x + 1, z + 1), 0, STOREY - 0.3)
    print("o keep_table_nowalk")
    box((54, 64, 66, 65.5), 0, COVER)

    print("o keep_stairs")
    steps = round(STOREY / STEP_RISE)
    head = 54
    foot = head + steps * STEP_RUN
    for i in range(steps):
        box((foot - (i + 1) * STEP_RUN, 71, foot - i * STEP_RUN, 74), 0, (i + 1) * STEP_RISE)
    print("o keep_upper_floor")
    for slab in [(46, 57, 74, 71), (46, 71, head, 74), (foot, 71, 74, 74)]:
        box(slab, STOREY - 0.3, STOREY)

    print("o keep_parapet_nowalk")
    for side in [(45.6, 56.6, 64, 57), (45.6, 57, 46, 74), (45.6, 74, 64, 74.4), (head, 70.6, foot, 71)]:
        box(side, STOREY, STOREY + 1)
    box((52, 63, 56, 64), STOREY, STOREY + COVER)
    print("o treasury_nowalk")
    room((64, 56, 75, 75), STOREY, STOREY + EAVES, [(64, 64, 65, 66)])
    roof((64, 56, 75, 75), STOREY + EAVES)


def woods() -> None:
    print("o trunks_nowalk")
    for x, z in TREES:
        box(around(x, z, 0.5), 0, 3)
    print("o leaves_nonav")
    for x, z in TREES:
        box(around(x, z, 2), 3, 6)
    print("o bushes_nonav")
    for x, z in BUSHES:
        box(around(x, z, 1.5), 0, COVER)


if __name__ == "__main__":
    print("# The demo's town, in metres with Y up. npcd's config/town.py writes it; Blender can import it.")
    print("# An object named _nowalk is solid but never a floor. One named _nonav only blocks sight.")
    town()
    keep()
    woods()

"""Draws where the mean tick of each case goes, as SVG."""

from xml.sax.saxutils import escape

from measure import Figures
from targets import TICK_MS

ROWS = {
    "ten_thousand": "10,000 NPCs, 20 bots",
    "full_two_threads": "20,000 at full detail, 20 bots",
    "full_one_thread": "The same on one thread",
    "hundred_thousand": "100,000 NPCs, 200 bots",
    "five_hundred_bots": "20,000 NPCs, 500 bots",
    "thousand_bots": "20,000 NPCs, 1,000 bots",
    "one_square": "2,000 and 200 in one square",
    "storeys": "1,000 and 100 on storeys",
}
COLOURS = {
    "sight": "#e69f00",
    "thinking": "#009e73",
    "movement": "#0072b2",
    "publishing": "#56b4e9",
    "all else": "#999999",
    "network": "#cc79a7",
}
WIDTH, LEFT, RIGHT, TOP, ROW, BAR = 820, 210, 30, 56, 30, 18
GRID_MS = 10


def split(figures: Figures) -> dict[str, float]:
    parts = {name: figures.get(f"{name}_ms", 0.0) for name in COLOURS}
    parts["all else"] = figures["step_ms"] + figures["keeping_ms"] + figures["network_ms"] - sum(parts.values())
    return parts


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.0f}" width="{width:.1f}" height="{height:.0f}" fill="{colour}"/>'


def draw_legend() -> list[str]:
    shapes = []
    for index, (name, colour) in enumerate([*COLOURS.items(), ("p99", "#000")]):
        x = LEFT + index * 88
        shapes += [box(x, 10, 2 if name == "p99" else 10, 12, colour), text(x + 13, 21, name)]
    return shapes


def draw(medians: dict[str, Figures]) -> str:
    rows = {label: medians[name] for name, label in ROWS.items() if name in medians}
    most_ms = GRID_MS * (int(max([TICK_MS, *(figures["tick_ms_p99"] for figures in rows.values())]) / GRID_MS) + 1)
    scale = (WIDTH - LEFT - RIGHT) / most_ms
    bottom = TOP + ROW * len(rows)

    shapes = [box(0, 0, WIDTH, bottom + 26, "#fff"), *draw_legend()]
    for ms in range(0, most_ms + 1, GRID_MS):
        x = LEFT + ms * scale
        shapes += [box(x, TOP - 6, 1, bottom - TOP + 6, "#ddd"), text(x, bottom + 16, f"{ms} ms", "middle")]
    for index, (label, figures) in enumerate(rows.items()):
        x, y = float(LEFT), TOP + index * ROW
        shapes.append(text(LEFT - 8, y + 13, label, "end"))
        for name, part_ms in split(figures).items():
            shapes.append(box(x, y, part_ms * scale, BAR, COLOURS[name]))
            x += part_ms * scale
        shapes.append(box(LEFT + figures["tick_ms_p99"] * scale - 1, y - 2, 2, BAR + 4, "#000"))
    limit_x = LEFT + TICK_MS * scale
    shapes += [box(limit_x, TOP - 8, 1, bottom - TOP + 8, "#d55e00"), text(limit_x, TOP - 12, "30 Hz", "middle")]

    size = f'viewBox="0 0 {WIDTH} {bottom + 26}" width="{WIDTH}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    return "\n".join([opening, *shapes, "</svg>\n"])

#!/usr/bin/python3
"""Measures the inspector's frames a second. The arguments go to `npcd serve`."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))

from browser import inspecting  # noqa: E402
from product import serving  # noqa: E402

# Counts frames for three seconds, and runs the statement in each.
MEASURE = """
new Promise((resolve) => {
    const start = performance.now();
    let frames = 0, last = start, longest = 0;
    const frame = () => {
        const now = performance.now();
        [frames, longest, last] = [frames + 1, Math.max(longest, now - last), now];
        %s;
        if (now - start < 3000) requestAnimationFrame(frame);
        else resolve([frames * 1000 / (now - start), longest, crowd.agents.size]);
    };
    requestAnimationFrame(frame);
})
"""
PANNING = "camera.x += (frames % 120 < 60 ? 5 : -5) / camera.scale"
SCENES = [
    ("whole level", "0", ""),
    ("whole level, zooming", "0", "camera.scale *= 1.001"),
    ("nearer, panning", "0+++", PANNING),
    ("close, panning", "0++++++", PANNING),
]


def main():
    with serving(*sys.argv[1:]) as server, inspecting(server.admin_port) as page:
        page.resize(1920, 1080)
        page.wait_for_map()
        for title, keys, statement in SCENES:
            page.press(keys)
            server.wait_ticks(60)
            rate, longest_ms, agents = page.evaluate(MEASURE % statement)
            print(f"{title:22} {rate:3.0f} frames a second, the longest {longest_ms:3.0f} ms, {agents} agents drawn")


if __name__ == "__main__":
    main()

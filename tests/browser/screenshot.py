#!/usr/bin/python3
"""Makes docs/inspector.png from the built npcd: a player in the demo's yard, and the sentry who challenges them."""

import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.append(str(Path(__file__).resolve().parents[1] / "support"))

from browser import inspecting  # noqa: E402
from product import ROOT, serving  # noqa: E402

PICTURE = ROOT / "docs/inspector.png"
SIZE = (1440, 860)
MAX_BYTES = 300_000


def walk(page, key, until):
    with page.holding(key):
        page.wait_until(until)


def main():
    with serving() as server, inspecting(server.admin_port) as page:
        page.resize(*SIZE)
        page.wait_for_map()
        page.find("sentry")
        page.click("#play")
        page.wait_until("state.avatar?.position")
        page.evaluate("camera.scale *= 1.25")
        walk(page, "s", "state.avatar.position[2] > 48.5")
        walk(page, "d", "state.avatar.position[0] > 54")
        walk(page, "s", "state.avatar.position[2] > 50.5 || state.agent.state === 'alert'")
        page.wait_until("crowd.agents.get(state.selected).meters[1] > 30")
        page.driver.save_screenshot(str(PICTURE))
    size = PICTURE.stat().st_size
    print(f"{PICTURE}: {size} bytes")
    return size > MAX_BYTES


if __name__ == "__main__":
    sys.exit(main())

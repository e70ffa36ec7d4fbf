"""Runs real servers and bots on the standard world, by turns with their baselines. See docs/performance.md."""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import chart
from cases import CASES
from measure import Figures, measure, measure_baselines
from targets import TARGETS, Round

BASELINES = "baselines"


def run_round(names: list[str], folder: Path) -> Round:
    results = {}
    for name in names:
        level = CASES[name].level if name in CASES else None
        if level and not level.exists():
            print(f"{name} is skipped, as there is no {level}", file=sys.stderr)
            continue
        print(f"running {name}", file=sys.stderr)
        results[name] = measure_baselines() if name == BASELINES else measure(folder, CASES[name])
    return results


def spread(values: list[float]) -> str:
    return "".join(f"{value:12.2f}" for value in (statistics.median(values), min(values), max(values)))


def print_cases(rounds: list[Round]) -> None:
    for name, figures in rounds[0].items():
        print(f"{name}: median, least and most of {len(rounds)}")
        for figure in figures:
            print(f"  {figure:42}{spread([results[name][figure] for results in rounds])}")


def print_targets(rounds: list[Round]) -> None:
    print("targets: median, least and most; then the limit")
    for target in TARGETS:
        try:
            values = [target.figure(results) for results in rounds]
        except KeyError:
            continue
        verdict = "met" if target.is_met_by(statistics.median(values)) else "missed"
        print(f"  {target.name:42}{spread(values)}{target.limit:12.1f}  {verdict}")


def take_medians(rounds: list[Round]) -> dict[str, Figures]:
    return {
        name: {figure: statistics.median(results[name][figure] for results in rounds) for figure in figures}
        for name, figures in rounds[0].items()
    }


def main() -> None:
    known = [BASELINES, *CASES]
    parser = argparse.ArgumentParser(prog="tests/bench/run capacity", description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"all, unless some are named: {', '.join(known)}")
    parser.add_argument("--rounds", type=int, default=3, help="each case is run this often, by turns")
    parser.add_argument("--chart", type=Path, metavar="FILE", help="draw the ticks as SVG")
    options = parser.parse_args()
    if unknown := set(options.cases) - set(known):
        parser.error(f"there is no case {unknown.pop()!r}")
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")

    with tempfile.TemporaryDirectory() as folder:
        rounds = [run_round(options.cases or known, Path(folder)) for _ in range(options.rounds)]
    print_cases(rounds)
    print_targets(rounds)
    if options.chart:
        options.chart.write_text(chart.draw(take_medians(rounds)))


if __name__ == "__main__":
    main()

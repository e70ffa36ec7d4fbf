"""Reads /metrics, more strictly than Prometheus does."""

import re
from dataclasses import dataclass

from product import HTTP, PATIENCE_S

SAMPLE = re.compile(r'([a-z_]+)(?:\{([a-z_]+)="([^"\\]+)"\})? ([0-9.e+-]+)')

Series = tuple[str, str, str]  # its name, and its one label and that label's value, which may both be empty


@dataclass
class Metrics:
    types: dict[str, str]
    samples: dict[Series, float]

    def total(self, name: str, **label: str) -> float:
        values = [value for key, value in self.samples.items() if key[0] == name and label in ({}, {key[1]: key[2]})]
        if not values:
            raise AssertionError(f"there is no series of {name} with {label}")
        return sum(values)

    def by_label(self, name: str) -> dict[str, float]:
        return {key[2]: value for key, value in self.samples.items() if key[0] == name}

    def counters(self) -> dict[Series, float]:
        """With the parts of histograms."""
        return {key: value for key, value in self.samples.items() if self.types.get(key[0]) != "gauge"}


def scrape_text(port: int) -> str:
    with HTTP.open(f"http://127.0.0.1:{port}/metrics", timeout=PATIENCE_S) as reply:
        if not reply.headers["Content-Type"].startswith("text/plain; version=0.0.4"):
            raise AssertionError(f"the metrics came as {reply.headers['Content-Type']}")
        return str(reply.read().decode("ascii"))


def scrape(port: int) -> Metrics:
    text = scrape_text(port)
    metrics = Metrics(dict(re.findall(r"(?m)^# TYPE (\w+) (\w+)$", text)), {})
    for line in text.splitlines():
        if line.startswith("#"):
            continue
        sample = SAMPLE.fullmatch(line)
        if not sample:
            raise AssertionError(f"this is not a sample: {line}")
        series = (sample[1], sample[2] or "", sample[3] or "")
        if series in metrics.samples:
            raise AssertionError(f"this series comes twice: {line}")
        metrics.samples[series] = float(sample[4])
    return metrics

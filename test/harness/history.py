"""A store with made-up history and incidents, in the agent's own format. Times are in seconds."""

import subprocess
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from harness.paths import TOOL

MINUTE, HOUR, DAY = 60, 3600, 86_400
NANOS = 10**9
RANKINGS = ("running", "waiting", "allocating", "throwing")

# The share of the CPU, the fields of jfrview.History, and a dict of sites for any of RANKINGS.
Minute = Mapping[str, Any]


def short_name(method: str) -> str:
    return ".".join(method.partition("(")[0].split(".")[-2:])


class Store:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._lines: list[str] = []

    def jvm(self, started: int, service: str = "shop", pid: int = 1) -> "Store":
        self._lines.append(f"jvm {service} {pid} {started * NANOS}")
        return self

    def minutes(self, start: int, end: int, minute_at: Callable[[int], Minute]) -> "Store":
        for time in range(start, end, MINUTE):
            if time % HOUR == 0 and time != start:
                self._lines.append("file")
            minute = dict(minute_at(time))
            sites = [minute.pop(ranking, {}) for ranking in RANKINGS]
            cpu = minute.pop("cpu", 0.1)
            values = " ".join(f"{name} {int(value)}" for name, value in minute.items())
            self._lines.append(f"minute {time * NANOS} {MINUTE * NANOS} {cpu} {values}")
            self._lines += [
                f"site {ranking} {int(amount)} {short_name(name)} {name}"
                for ranking, amounts in enumerate(sites)
                for name, amount in amounts.items()
            ]
        self._lines.append("file")
        return self

    def incident(
        self, start: int, end: int, severity: str, rule: str, recording: Path | None = None
    ) -> "Store":
        self._lines.append(
            f"incident {start * NANOS} {end * NANOS} {severity} {rule} Orders.place {recording}"
        )
        return self

    def write(self) -> Path:
        writer = TOOL.parent / "write_history"
        subprocess.run([writer, self.root], input="\n".join(self._lines), text=True, check=True)
        self._lines = []
        return self.root


def busy_minute(time: int) -> Minute:
    """With every field, and more methods in each ranking than the history keeps."""
    number = time // MINUTE
    names = [
        f"com.example.shop.checkout.Step{(number + i) % 200}Handler.process(Order,Context)"
        for i in range(10)
    ]
    amounts = {
        "cpuTime": 20 * NANOS,
        "gcPauses": NANOS // 10,
        "oldCollections": 1,
        **dict.fromkeys(["heap", "lowestHeap", "heapCommitted", "heapLimit"], 1 << 30),
        "allocated": 5 << 30,
        "blocked": 3 * NANOS,
        "io": 90 * NANOS,
        "exceptions": 600,
        "threads": 200,
        "descriptors": 300,
        "residentSize": 2 << 30,
    }
    scales = zip(RANKINGS, (20, NANOS, 90 << 20, 10), strict=True)
    return amounts | {
        ranking: {name: scale * (i + 1) for i, name in enumerate(names)}
        for ranking, scale in scales
    }

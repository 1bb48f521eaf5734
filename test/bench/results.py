"""Timing, and the rows that the benchmark prints as it goes."""

import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass
class Times:
    millis: list[float] = field(default_factory=list)

    def take(self, work: Callable[[], str]) -> str:
        started = time.perf_counter()
        answer = work()
        self.millis.append((time.perf_counter() - started) * 1000)
        return answer

    @property
    def median(self) -> float:
        return statistics.median(self.millis)

    def __str__(self) -> str:
        if len(self.millis) == 1:
            return f"{self.median:,.0f} ms (one run)"
        digits = 1 if self.median < 20 else 0
        return f"{self.median:,.{digits}f} ms ({min(self.millis):,.0f}-{max(self.millis):,.0f})"


class Results:
    def __init__(self) -> None:
        self.missed: list[str] = []
        print("| Measure | jfrview | JDK 25 | Result | Target |\n|---|---|---|---|---|")

    def add(
        self,
        name: str,
        ours: str,
        theirs: str = "",
        result: str = "",
        target: str = "",
        met: bool = True,
    ) -> None:
        print(f"| {name} | {ours} | {theirs} | {result} | {target} |", flush=True)
        if not met:
            self.missed.append(name)

    def add_race(
        self, name: str, ours: Times, theirs: Times, target: int = 0, remark: str = ""
    ) -> None:
        ratio = theirs.median / ours.median
        result = f"{ratio:.{1 if ratio < 3 else 0}f} times faster{remark}"
        self.add(name, str(ours), str(theirs), result, str(target or ""), ratio >= target)

    def add_size(self, name: str, ours: int, theirs: int | None, limit: int) -> None:
        def spell(size: int) -> str:
            return f"{size / 1e6:,.1f} MB" if size >= 1e6 else f"{size / 1e3:.1f} kB"

        target = f"under {spell(limit)}".replace(".0", "")
        self.add(name, spell(ours), spell(theirs) if theirs else "", "", target, ours < limit)


def require_agreement(name: str, agree: bool, ours: str, theirs: str) -> None:
    if not agree:
        sys.exit(f"{name}: the answers differ\n{ours[:5000]}\n{theirs[:5000]}")

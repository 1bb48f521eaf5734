"""Times hot-methods beside JDK 25, on a file and live. docs/performance.md has the method."""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness.jdks import Jdk, find_jdk, run
from harness.jvm import Jvm, agent_option, wait_until
from harness.paths import BUILD, TOOL
from harness.tables import rows_of, with_ties_sorted

# About 25 MB a minute from Busy.
DENSE_RECORDING = (
    "-XX:StartFlightRecording:settings=profile,maxsize=0,jdk.ExecutionSample#period=1ms,"
    "jdk.ObjectAllocationSample#throttle=3000/s,jdk.SocketRead#threshold=0ms,"
    "jdk.SocketWrite#threshold=0ms,jdk.FileWrite#threshold=0ms"
)
RECORDING_SECONDS = 150
# More than a request reads by default, so that both engines read a full window.
LIVE_BYTES = 48 << 20
ROUNDS = 7
# So that neither is timed while the JVM still collects the garbage of the other.
PAUSE_SECONDS = 1
TARGET = 30
# As a multiple of the time of hot-methods.
COSTLIEST_VIEW = 3


@dataclass
class Race:
    name: str
    ours: list[float]
    theirs: list[float]
    target: int | None = None

    @property
    def ratio(self) -> float:
        return statistics.median(self.theirs) / statistics.median(self.ours)

    def __str__(self) -> str:
        ours, theirs = (
            f"{statistics.median(millis):.0f} ms ({min(millis):.0f}-{max(millis):.0f})"
            for millis in (self.ours, self.theirs)
        )
        return f"| {self.name} | {ours} | {theirs} | {self.ratio:.0f} | {self.target or ''} |"


def race(
    name: str,
    ours: Callable[[], str],
    theirs: Callable[[], str],
    agree: Callable[[str, str], bool],
    target: int | None = None,
) -> Race:
    """Takes turns, so that both see the same machine."""
    result = Race(name, [], [], target)
    for _ in range(ROUNDS):
        answers = []
        for contender, times in ((ours, result.ours), (theirs, result.theirs)):
            time.sleep(PAUSE_SECONDS)
            started = time.perf_counter()
            answers.append(contender())
            times.append((time.perf_counter() - started) * 1000)
        if not rows_of(answers[0]) or not agree(*answers):
            sys.exit(f"{name}: the answers differ\n{answers[0]}\n{answers[1]}")
    return result


def record(jdk: Jdk) -> Path:
    path = BUILD / "bench.jfr"
    if not path.exists() or path.stat().st_size == 0:
        print(f"Recording for {RECORDING_SECONDS} s", file=sys.stderr)
        options = ["-Xmx512m", f"{DENSE_RECORDING},filename={path}", "-cp", str(jdk.classes())]
        run(jdk.tool("java"), *options, "Busy", str(RECORDING_SECONDS), timeout=600)
    return path


def race_on_file(jdk: Jdk, path: Path) -> list[Race]:
    def same_table(ours: str, theirs: str) -> bool:
        return with_ties_sorted(ours, "Samples", 25) == with_ties_sorted(theirs, "Samples", 25)

    return [
        race(
            f"hot-methods on a file of {path.stat().st_size / 1e6:.0f} MB, whole process",
            lambda: run(TOOL, "view", "hot-methods", path).stdout,
            lambda: run(jdk.tool("jfr"), "view", "hot-methods", path).stdout,
            same_table,
            TARGET,
        )
    ]


def nearly_same_shares(ours: str, theirs: str) -> bool:
    """The two are asked at different moments, so their windows can be a chunk apart."""
    shares = [
        {row["Method"]: float(row["Percent"].rstrip("%")) for row in rows_of(text)}
        for text in (ours, theirs)
    ]
    top = list(shares[0])[:3]
    return all(abs(shares[0][method] - shares[1].get(method, 0)) < 1 for method in top)


def race_live(jdk: Jdk) -> list[Race]:
    options = ["-Xmx512m", DENSE_RECORDING, agent_option()]
    with (
        tempfile.TemporaryDirectory() as folder,
        Jvm(jdk, Path(folder), options, ["Busy", "900"], lifetime=900) as jvm,
    ):
        print(f"Waiting for {LIVE_BYTES >> 20} MB of live data", file=sys.stderr)
        wait_until(
            lambda: sum(f.stat().st_size for f in Path(folder).glob("*/*.jfr")) > LIVE_BYTES,
            "the repository is full",
            seconds=600,
        )

        def race_through(way: str, ask: Callable[[str], str], target: int | None) -> Race:
            return race(
                f"hot-methods live in a busy JVM, {way}",
                lambda: ask("JFR.view hot-methods"),
                lambda: ask("JFR.view hot-methods engine=jdk"),
                nearly_same_shares,
                target,
            )

        return [
            race_through("on the attach socket", jvm.ask, TARGET),
            race_through("through jcmd", jvm.jcmd, None),
        ]


def costliest_views(path: Path) -> list[tuple[float, str]]:
    """The time of each view as a multiple of that of hot-methods, largest first."""

    def millis(name: str) -> float:
        started = time.perf_counter()
        run(TOOL, "view", name, path).check_returncode()
        return (time.perf_counter() - started) * 1000

    every = json.loads(run(TOOL, "view", "--format=json", "--limit=1", "all-views", path).stdout)
    costs = [
        (
            statistics.median(millis(one["view"]) / millis("hot-methods") for _ in range(3)),
            one["view"],
        )
        for one in every["views"]
    ]
    return sorted(costs, reverse=True)


def main() -> int:
    parser = argparse.ArgumentParser(prog="bench", description=__doc__)
    parser.add_argument("--recording", type=Path, help="use this file instead of making one")
    parser.add_argument("--only", choices=["file", "live", "views"])
    arguments = parser.parse_args()
    jdk = find_jdk(25)
    if jdk is None:
        sys.exit("The benchmark needs JDK 25: run scripts/get-jdks, or name it in JFRVIEW_JDKS")
    races = []
    if arguments.only in (None, "file"):
        races += race_on_file(jdk, arguments.recording or record(jdk))
    if arguments.only in (None, "live"):
        races += race_live(jdk)
    print("| Measure | jfrview: median (range) | JDK 25 | Times faster | Target |")
    print("|---|---|---|---|---|", *races, sep="\n")
    met = all(one.ratio >= (one.target or 0) for one in races)
    if arguments.only in (None, "views"):
        costs = costliest_views(arguments.recording or record(jdk))
        print(f"\nThe costliest views, in times hot-methods (at most {COSTLIEST_VIEW}):")
        print(", ".join(f"{name} {cost:.1f}" for cost, name in costs[:6]))
        met &= costs[0][0] <= COSTLIEST_VIEW
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())

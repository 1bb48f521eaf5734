"""The tool against the JDK's jfr, on files. Each time is that of the whole process."""

import functools
import json
import os
import statistics
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

from bench import agreement, recordings
from bench.results import Results, Times, require_agreement
from harness.jdks import Jdk, environment
from harness.paths import BUILD, TOOL

FLOOR = BUILD / "bench_floor"
# The JDK is run up to so often, but not again once it has had so many milliseconds.
ROUNDS = 5
PATIENCE = 40_000
# Runs of ours before and after each of the JDK's.
RUNS_BETWEEN = 4
# As a multiple of the time of hot-methods.
COSTLIEST_VIEW = 3
# hot-methods, as a multiple of the floor.
MOST_FLOORS = 2.5

VIEWS = [
    ("hot-methods", agreement.same_hot_methods, 200),
    ("allocation-by-site", agreement.nearly_same_shares("Allocation Pressure"), 100),
    ("gc", agreement.same_cells("GC ID", "Heap Before GC", "Heap After GC", "Longest Pause"), 100),
    ("all-views", agreement.same_report, 80),
]


def output(*command: str | Path, discard: bool = False) -> str:
    result = subprocess.run(
        ["timeout", "1800", *command] if BUILD not in Path(command[0]).parents else command,
        stdout=subprocess.DEVNULL if discard else subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=environment(),
        check=True,
    )
    return "" if discard else result.stdout.decode()


def load_afresh(path: Path) -> None:
    """Into the page cache, where the size of its pages otherwise depends on who wrote it."""
    with open(path, "rb", buffering=0) as file:
        os.fsync(file.fileno())
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        while file.read(1 << 20):
            pass


def named(path: Path) -> str:
    return f"{path.stat().st_size / 1e6:.0f} MB"


def race(
    jdk: Jdk,
    results: Results,
    words: Sequence[str],
    path: Path,
    agree: agreement.Agreement | None,
    target: int = 0,
    about: str = "",
) -> None:
    """Takes turns, so that all see the same machine. With no `agree`, the output is thrown away."""
    name = f"`{' '.join(words)}`, {about or named(path)}"
    ours, theirs, floor = Times(), Times(), Times()

    def runner(program: Path) -> Callable[[], str]:
        return lambda: output(program, *words, path, discard=agree is None)

    def run_ours() -> str:
        for _ in range(RUNS_BETWEEN):
            floor.take(lambda: output(FLOOR, path))
            answer = ours.take(runner(TOOL))
        return answer

    load_afresh(path)
    run_ours()
    while len(theirs.millis) < ROUNDS and sum(theirs.millis) < PATIENCE:
        expected = theirs.take(runner(jdk.tool("jfr")))
        answer = run_ours()
        require_agreement(name, agree is None or agree(answer, expected), answer, expected)
    floors = ours.median / floor.median
    results.add_race(name, ours, theirs, target, f"; {floors:.1f} floors")
    if "hot-methods" in words and floors > MOST_FLOORS:
        results.missed.append(f"{name}: {MOST_FLOORS} floors")


def race_through_pipe(jdk: Jdk, results: Results, path: Path) -> None:
    def checksum(*command: str | Path) -> str:
        return output("bash", "-o", "pipefail", "-c", '"$@" | cksum', "-", *command, path)

    name = f"`print --json` into `cksum`, {named(path)}"
    ours, theirs = Times(), Times()
    expected = theirs.take(lambda: checksum(jdk.tool("jfr"), "print", "--json"))
    for _ in range(3):
        answer = ours.take(lambda: checksum(TOOL, "print", "--json", "--secrets=show"))
        require_agreement(name, answer == expected, answer, expected)
    results.add_race(name, ours, theirs)


def race_all(jdk: Jdk, results: Results, path: Path) -> None:
    for view, agree, target in VIEWS:
        race(jdk, results, ["view", view], path, agree, target)
    race(jdk, results, ["print", "--json"], path, None, 20)


def usual_recording(jdk: Jdk, results: Results) -> None:
    race_all(jdk, results, recordings.usual(jdk))
    race_through_pipe(jdk, results, recordings.usual(jdk))


def diagnosis(jdk: Jdk, results: Results) -> None:
    """The JDK has no peer for these, so its hot-methods shows how fast the machine is."""
    path = recordings.usual(jdk)
    load_afresh(path)
    targets = {
        "triage": 40,
        "flame --format=pprof": 20,
        "flame --format=collapsed": 20,
        "report": 5,
    }
    peer, ours = Times(), {command: Times() for command in targets}
    for _ in range(ROUNDS):
        peer.take(lambda: output(jdk.tool("jfr"), "view", "hot-methods", path))
        for command, times in list(ours.items()) * 2:
            times.take(functools.partial(output, TOOL, *command.split(), path, discard=True))
    for command, target in targets.items():
        name = f"`{command}` against the JDK's hot-methods, {named(path)}"
        results.add_race(name, ours[command], peer, target)
    results.add_size(
        "The report's page", len(output(TOOL, "report", path).encode()), None, 5_000_000
    )


def time_ratio(first: Sequence[str | Path], second: Sequence[str | Path], rounds: int) -> float:
    above, below = Times(), Times()
    for _ in range(rounds):
        above.take(lambda: output(TOOL, *first, discard=True))
        below.take(lambda: output(TOOL, *second, discard=True))
    return statistics.median(a / b for a, b in zip(above.millis, below.millis, strict=True))


def tenfold_recording(jdk: Jdk, results: Results) -> None:
    small, large = recordings.usual(jdk), recordings.tenfold(jdk)
    race_all(jdk, results, large)
    for words in [*(["view", view] for view, _, _ in VIEWS), ["print", "--json"]]:
        growth = time_ratio([*words, large], [*words, small], 7 if words[0] == "view" else 3)
        name = f"`{' '.join(words)}` at ten times the data"
        results.add(name, f"{growth:.1f} times the time", target="at most 11", met=growth <= 11)


def other_shapes(jdk: Jdk, results: Results) -> None:
    events, groups = recordings.many_events(jdk), recordings.many_groups(jdk)
    about = f"20 million events, {named(events)}"
    for view in ("exception-by-type", "exception-by-site"):
        race(jdk, results, ["view", view], events, same_flood, 40, about)
    about = f"100,000 groups, {named(groups)}"
    race(jdk, results, ["view", "exception-by-message"], groups, same_flood, 10, about)


def same_flood(ours: str, theirs: str) -> bool:
    """Leaves out the JVM's own few errors, which the JDK counts several times."""
    rows = [
        sorted(line.split() for line in text.split("\n") if line.startswith(("Flood", "order ")))
        for text in (ours, theirs)
    ]
    return bool(rows[0]) and rows[0] == rows[1]


def costliest_views(jdk: Jdk, results: Results) -> None:
    path = recordings.usual(jdk)
    every = json.loads(output(TOOL, "view", "--format=json", "--limit=1", "all-views", path))
    cost, name = max(
        (time_ratio(["view", one["view"], path], ["view", "hot-methods", path], 3), one["view"])
        for one in every["views"]
    )
    results.add(
        f"The costliest view, `{name}`",
        f"{cost:.1f} times hot-methods",
        target=f"at most {COSTLIEST_VIEW}",
        met=cost <= COSTLIEST_VIEW,
    )

"""The agent against the JDK's own JFR.view, in one JVM."""

import functools
import re
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from bench.agreement import nearly_same_shares
from bench.recordings import DENSE_RECORDING
from bench.results import Results, Times, require_agreement
from harness.jdks import Jdk, find_jdk
from harness.jvm import Jvm, agent_option, wait_until
from harness.paths import AGENT

# More than a request reads by default, so that both engines read a full window.
LIVE_BYTES = 48 << 20
ROUNDS = 7
# So that neither is timed while the JVM still collects the garbage of the other.
PAUSE_SECONDS = 1
REQUEST = "JFR.view hot-methods"
# The heap is fixed and touched, so that the resident size shows native growth.
FIXED_HEAP = ["-Xms512m", "-Xmx512m", "-XX:+AlwaysPreTouch"]


def race(way: str, ask: Callable[[str], str], results: Results, targets: tuple[int, int]) -> None:
    first, again, theirs = Times(), Times(), Times()
    for _ in range(ROUNDS):
        answers = []
        for times, line in [
            (first, f"{REQUEST} cache=false"),
            (Times(), REQUEST),
            (again, REQUEST),
            (theirs, f"{REQUEST} engine=jdk"),
        ]:
            time.sleep(PAUSE_SECONDS)
            answers.append(times.take(functools.partial(ask, line)))
        for answer in answers[:-1]:
            agree = nearly_same_shares("Percent")(answer, answers[-1])
            require_agreement(way, agree, answer, answers[-1])
    results.add_race(f"Live hot-methods {way}, first request", first, theirs, targets[0])
    results.add_race(f"Live hot-methods {way}, a second later", again, theirs, targets[1])


def status_bytes(jvm: Jvm, name: str) -> int:
    status = Path(f"/proc/{jvm.pid}/status").read_text()
    return int(re.findall(rf"{name}:\s*(\d+)", status)[0]) * 1024


def resident_library(jvm: Jvm) -> int:
    maps = Path(f"/proc/{jvm.pid}/smaps").read_text()
    return sum(map(int, re.findall(rf"{AGENT.name}\n(?:.*\n)*?Rss: *(\d+)", maps))) * 1024


def measure_memory(jvm: Jvm, results: Results) -> None:
    """By the whole JVM's resident size, from before the agent's first request."""
    before = status_bytes(jvm, "VmRSS") - resident_library(jvm)
    Path(f"/proc/{jvm.pid}/clear_refs").write_text("5")
    jvm.ask(REQUEST)
    peak = status_bytes(jvm, "VmHWM") - before
    results.add_size("The agent's memory during a default request", peak, None, 48_000_000)
    for view in ["allocation-by-site", "gc", "all-views", "latencies-by-type", "hot-methods"] * 3:
        jvm.ask(f"JFR.view {view}")
    time.sleep(2)
    idle = status_bytes(jvm, "VmRSS") - before
    results.add_size("The agent's memory after 15 requests, with its cache", idle, None, 16_000_000)


def busy_jvm(jdk: Jdk, results: Results) -> None:
    options = [*FIXED_HEAP, DENSE_RECORDING, agent_option()]
    with (
        tempfile.TemporaryDirectory() as folder,
        Jvm(jdk, Path(folder), options, lifetime=1200) as jvm,
    ):
        print(f"Waiting for {LIVE_BYTES >> 20} MB of live data", file=sys.stderr)
        jvm.tell("busy")
        wait_until(
            lambda: sum(f.stat().st_size for f in Path(folder).glob("*/*.jfr")) > LIVE_BYTES,
            "the repository is full",
            seconds=600,
        )
        jvm.tell("calm")
        # HotSpot gives back its compilers' memory every five seconds.
        time.sleep(12)
        measure_memory(jvm, results)
        jvm.tell("busy")
        race("on the attach socket", jvm.ask, results, (100, 150))
        race("through jcmd", jvm.jcmd, results, (0, 0))


def java_heap(_: Jdk, results: Results) -> None:
    for jdk in filter(None, map(find_jdk, (17, 21, 25))):
        with (
            tempfile.TemporaryDirectory() as folder,
            Jvm(jdk, Path(folder), [agent_option()]) as jvm,
        ):
            jvm.await_recording()
            jvm.tell("alpha")
            # Until JFR's own first flush, which describes all event classes.
            time.sleep(2.5)
            costs = []
            for _round in range(ROUNDS):
                time.sleep(0.3)
                costs.append(jvm.allocated_by(REQUEST))
            name = f"Java heap for a request, JDK {jdk.version}"
            results.add_size(f"{name}, the first", costs[0], None, 16_000)
            results.add_size(f"{name}, later", int(statistics.median(costs[1:])), None, 16_000)

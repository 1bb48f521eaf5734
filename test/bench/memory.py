"""Memory follows the answer: in the tool at ten times the data, and in the agent's budget."""

import re
import tempfile
from pathlib import Path

from bench import recordings
from bench.files import named, output
from bench.results import Results, Times
from harness.jdks import Jdk
from harness.jvm import Jvm, agent_option, wait_until
from harness.paths import TOOL

MOST = 128_000_000
OF_ANY_RECORDING = [
    ["view", "hot-methods"],
    ["view", "all-views"],
    ["triage"],
    ["flame", "--format=pprof"],
    ["flame", "--format=collapsed"],
    ["flame", "--format=collapsed", "--type=allocation"],
    ["flame", "--format=collapsed", "--type=wall"],
    ["view", "--format=csv", "ExecutionSample"],
]
FIRST_ROW = "SELECT * FROM JavaExceptionThrow LIMIT 1"
STATISTICS = ", ".join(f"{name}(startTime - NOW())" for name in ("DIFF", "STDDEV", "RISE", "P99"))
OF_MANY_EVENTS = [
    ["query", FIRST_ROW],
    ["query", "SELECT * FROM JavaExceptionThrow ORDER BY startTime DESC LIMIT 5"],
    ["query", f"SELECT {STATISTICS} FROM JavaExceptionThrow"],
    ["view", "--format=csv", "JavaExceptionThrow"],
]
FLAME_TYPES = ["cpu", "wall", "allocation", "native", "locks", "io", "exceptions"]
LIVE_BYTES = 250_000_000


def peak_memory(*command: str | Path) -> int:
    with tempfile.NamedTemporaryFile("r") as report:
        output("time", "-f", "%M", "-o", report.name, *command, discard=True)
        return int(report.read()) * 1024


def add_peak(results: Results, words: list[str], path: Path) -> None:
    took, peaks = Times(), []

    def measure() -> str:
        peaks.append(peak_memory(TOOL, *words, path))
        return ""

    took.take(measure)
    name = f"Peak memory of `{' '.join(words)}`, {named(path)}, in {took.median:,.0f} ms"
    results.add_size(name, peaks[0], None, MOST)


def of_the_tool(jdk: Jdk, results: Results) -> None:
    usual = recordings.usual(jdk)
    theirs = peak_memory(jdk.tool("jfr"), "view", "hot-methods", usual)
    results.add(
        f"Peak memory of the JDK's hot-methods, {named(usual)}", "", f"{theirs / 1e6:,.0f} MB"
    )
    for words in [*OF_ANY_RECORDING, ["report"]]:
        for path in (usual, recordings.tenfold(jdk)):
            add_peak(results, words, path)
    for words in OF_MANY_EVENTS:
        add_peak(results, words, recordings.many_events(jdk))


def failures(jdk: Jdk, source: Path, requests: list[str]) -> list[str]:
    """The repository gets the chunks of a recording in place of the JVM's own."""
    with (
        tempfile.TemporaryDirectory() as folder,
        Jvm(jdk, Path(folder), [agent_option()], lifetime=1200) as jvm,
    ):
        jvm.await_recording()
        repository = jvm.folder / str(jvm.status()["repository"])
        jvm.ask("JFR.stop name=jfrview")
        wait_until(lambda: not list(repository.glob("[!.]*")), "the JVM's chunks are gone")
        recordings.copy_chunks(source, repository, LIVE_BYTES)
        replies = ((one, jvm.ask(f"JFR.view {one} maxage=0 maxsize=0")) for one in requests)
        return [one for one, reply in replies if re.search("request (needs|took) more", reply)]


def within_the_budget(jdk: Jdk, results: Results) -> None:
    listed = output(TOOL, "help", "view").partition("\nViews")[2]
    views = sorted({*re.findall(r"^  ([a-z][a-z-]+)  ", listed, re.MULTILINE), "all-views"})
    requests = [f"{view} stack=*.main" if view.startswith("calle") else view for view in views]
    # Its answer is every event, and no reply holds that.
    requests = [request for request in requests if request != "all-events"]
    requests += ["jdk.ThreadSleep limit=10"]
    requests += [f"flame type={name}" for name in FLAME_TYPES]
    for source in (recordings.tenfold(jdk), recordings.many_events(jdk)):
        failed = failures(jdk, source, requests)
        name = f"Requests that the agent answers on 250 MB of {source.stem}"
        answered = f"{len(requests) - len(failed)} of {len(requests)}"
        results.add(name, answered, result=", ".join(failed), target="all", met=not failed)

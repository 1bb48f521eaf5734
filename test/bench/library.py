"""The library and scrub against the JDK's RecordingFile and jfr scrub."""

import tempfile
from pathlib import Path

from bench import recordings
from bench.files import ROUNDS, RUNS_BETWEEN, load_afresh, named, output
from bench.memory import peak_memory
from bench.results import Results, Times, require_agreement
from harness.jdks import Jdk
from harness.paths import EXAMPLES, TOOL


def histogram(jdk: Jdk, results: Results) -> None:
    path = recordings.usual(jdk)
    name = f"The example `histogram`, {named(path)}"
    peer: list[str | Path] = [jdk.tool("java"), "-cp", jdk.classes("modern"), "Histogram", path]
    ours, theirs = Times(), Times()
    load_afresh(path)
    for _ in range(ROUNDS):
        expected = theirs.take(lambda: output(*peer))
        for _ in range(RUNS_BETWEEN):
            answer = ours.take(lambda: output(EXAMPLES / "histogram", path))
            require_agreement(name, answer == expected, answer, expected)
    results.add_race(name, ours, theirs, 20)


def race_scrub(jdk: Jdk, results: Results, shared: list[str], only_ours: list[str]) -> None:
    """The two files must have the same events."""
    path = recordings.usual(jdk)
    name = f"`{' '.join(['scrub', *shared, *only_ours])}`, {named(path)}"
    ours, theirs = Times(), Times()
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        copy = Path(folder) / "copy.jfr"

        def scrub(times: Times, program: Path, *options: str) -> str:
            copy.unlink(missing_ok=True)
            times.take(lambda: output(program, "scrub", *shared, *options, path, copy))
            return output(TOOL, "view", "--format=csv", "--limit=0", "events-by-name", copy)

        load_afresh(path)
        for _ in range(3):
            expected = scrub(theirs, jdk.tool("jfr"))
            for _ in range(2):
                answer = scrub(ours, TOOL, *only_ours)
                require_agreement(name, answer == expected, answer, expected)
        copy.unlink()
        memory = peak_memory(TOOL, "scrub", *shared, *only_ours, path, copy)
    results.add_race(name, ours, theirs, 5, f"; {memory / 1e6:.0f} MB of memory")


def scrubbing(jdk: Jdk, results: Results) -> None:
    race_scrub(jdk, results, ["--exclude-events", "Initial*"], [])
    race_scrub(jdk, results, ["--include-categories", "GC"], [])
    race_scrub(jdk, results, [], ["--redact-secrets", "--pseudonymize"])

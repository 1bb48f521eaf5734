"""Tight heaps: for each JDK and collector, the fullest heap of 64 MB on which the agent records."""

import concurrent.futures
import functools
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from harness.jdks import Jdk, all_jdks, run
from harness.jvm import Jvm, agent_option, wait_until

COLLECTORS = {
    "Serial": ["-XX:+UseSerialGC"],
    "Parallel": ["-XX:+UseParallelGC"],
    "CMS": ["-XX:+UseConcMarkSweepGC"],
    "G1": ["-XX:+UseG1GC"],
    "Shenandoah": ["-XX:+UseShenandoahGC"],
    "Z": ["-XX:+UseZGC"],
    "generational Z": ["-XX:+UseZGC", "-XX:+ZGenerational"],
    "Epsilon": ["-XX:+UseEpsilonGC"],
}
HEAP_MB = 64


def options_of(collector: str) -> list[str]:
    return ["-XX:+UnlockExperimentalVMOptions", *COLLECTORS[collector]]


@functools.cache
def collectors_of(jdk: Jdk) -> list[str]:
    def works(name: str) -> bool:
        result = run(jdk.tool("java"), *options_of(name), "-Xmx64m", "-version")
        return result.returncode == 0 and "Ignoring option" not in result.stderr

    return list(filter(works, COLLECTORS))


@dataclass
class Outcome:
    survives: bool
    records: bool = False
    message: str = ""


def hold(jdk: Jdk, options: list[str], megabytes: int, seconds: float = 3) -> Outcome:
    """Runs a program that keeps so much alive. An agent among the options is asked for triage."""
    options = ["-XX:TieredStopAtLevel=1", "-XX:+ExitOnOutOfMemoryError", *options]
    with tempfile.TemporaryDirectory() as folder:
        try:
            with Jvm(jdk, Path(folder), options, ["Faults", "hold", str(megabytes)]) as jvm:
                records = False
                if any(option.startswith("-agentpath") for option in options):
                    wait_until(jvm.socket_path.exists, "there is an attach socket", 20)
                    wait_until(lambda: jvm.status()["recording"] != "starting", "it has decided")
                    jvm.ask("JFR.view triage")
                    records = jvm.status()["recording"] == "running"
                time.sleep(seconds)
                # A JVM that is told to exit needs heap for that too.
                survives = jvm.process.poll() is None
                jvm.kill()
                return Outcome(survives, records, jvm.stderr())
        except (OSError, RuntimeError) as failure:
            return Outcome(False, message=str(failure))


def fullest(jdk: Jdk, collector: str) -> str:
    """By bisection, so that most runs are close to the limit."""
    options = [*options_of(collector), f"-Xmx{HEAP_MB}m"]
    records, refuses, killed = 0, HEAP_MB, []
    while refuses - records > 1:
        megabytes = (records + refuses) // 2
        outcome = hold(jdk, [*options, agent_option()], megabytes)
        if not outcome.survives and hold(jdk, options, megabytes).survives:
            killed.append(megabytes)
        records, refuses = (megabytes, refuses) if outcome.records else (records, megabytes)
    result = f"records with up to {records} MB held" if records else "does not record"
    return f"{jdk.version} | {collector} | {result}" + (f" | KILLED at {killed}" if killed else "")


def main() -> int:
    cases = [(jdk, collector) for jdk in all_jdks() for collector in collectors_of(jdk)]
    with concurrent.futures.ThreadPoolExecutor(3) as pool:
        rows = list(pool.map(lambda case: fullest(*case), cases))
    print(*rows, sep="\n")
    return int(any("KILLED" in row for row in rows))


if __name__ == "__main__":
    sys.exit(main())

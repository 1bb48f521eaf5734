"""What the agent costs a JVM with 3,000 deep threads, by the JVM's log and the kernel's count."""

import argparse
import concurrent.futures
import contextlib
import re
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from harness.jdks import VERSIONS, Jdk, all_jdks, run
from harness.jvm import Jvm, agent_option
from harness.paths import TOOL

CROWD = "threads 3000 150"
DEFAULT_RECORDING = "-XX:StartFlightRecording=name=theirs"
WINDOW_SECONDS = 600
PAUSE_BUDGET = 0.005 * WINDOW_SECONDS
BYTE_BUDGET = 250 * 2**20 / 10
# Each of them can make the agent pause the JVM.
REQUESTS = ["triage", "memory-leaks-by-site", "modules", "ThreadDump limit=1", "hot-methods"]


def safepoint_log(jdk: Jdk) -> list[str]:
    """JDK 8 writes its log only at a collection, so its counter is read instead."""
    return [] if jdk.version == 8 else ["-Xlog:safepoint:file=safepoints.log::filecount=0"]


def jfr_threads(jvm: Jvm, name: str | tuple[str, ...] = "JFR ") -> Iterator[Path]:
    for task in Path(f"/proc/{jvm.pid}/task").iterdir():
        with contextlib.suppress(OSError):
            if (task / "comm").read_text().startswith(name):
                yield task


def cpu_seconds(tasks: Iterable[Path]) -> float:
    return sum(int((task / "schedstat").read_text().split()[0]) for task in tasks) / 1e9


def recorded_bytes(jvm: Jvm) -> int:
    """All that JFR has written, with the chunks that were deleted since."""
    return int(
        re.findall(r"wchar: (\d+)", (next(jfr_threads(jvm, "JFR Recorder")) / "io").read_text())[0]
    )


@dataclass(frozen=True)
class Cost:
    """Seconds at safepoints, with the time to reach them, and bytes recorded."""

    pauses: float
    written: int

    @staticmethod
    def so_far(jvm: Jvm) -> "Cost":
        if jvm.jdk.version == 8:
            log = ""
            counters = jvm.jcmd("PerfCounter.print")
            seconds = int(re.findall(r"sun.rt.safepointTime=(\d+)", counters)[0]) / 1e9
        else:
            log = (jvm.folder / "safepoints.log").read_text()
            seconds = sum(map(float, re.findall(r"threads were stopped: ([\d.]+) seconds", log)))
            seconds += sum(map(int, re.findall(r"Total: (\d+) ns", log))) / 1e9
        return Cost(seconds, recorded_bytes(jvm))

    def __sub__(self, earlier: "Cost") -> "Cost":
        return Cost(self.pauses - earlier.pauses, self.written - earlier.written)


@contextlib.contextmanager
def crowded(jdk: Jdk, folder: Path, *options: str, lifetime: float = 300) -> Iterator[Jvm]:
    with Jvm(jdk, folder, [*safepoint_log(jdk), *options], lifetime=lifetime) as jvm:
        try:
            if agent_option() in options:
                jvm.await_recording()
            jvm.tell(CROWD)
            yield jvm
        finally:
            jvm.kill()


def pester(jdk: Jdk, beside: bool, seconds: int) -> tuple[str, bool]:
    """Asks all the while, and plants a deadlock at the end, when the budget is used up."""
    options = [agent_option(), *([DEFAULT_RECORDING] if beside else [])]
    with (
        tempfile.TemporaryDirectory() as folder,
        crowded(jdk, Path(folder), *options, lifetime=seconds + 300) as jvm,
    ):
        started = time.monotonic()
        costs = [(started, Cost.so_far(jvm))]
        while time.monotonic() < started + seconds:
            for request in REQUESTS:
                jvm.ask(f"JFR.view {request} maxage=10s")
                costs.append((time.monotonic(), Cost.so_far(jvm)))
                time.sleep(1)
        own = jvm.status()
        jvm.tell("deadlock")
        triage = run(TOOL, "triage", str(jvm.pid))
        found = "Threads are deadlocked" in triage.stdout
    windows = [
        later - earlier
        for start, earlier in costs
        for end, later in costs
        if 0 < end - start <= WINDOW_SECONDS
    ]
    pauses, written = max(one.pauses for one in windows), max(one.written for one in windows)
    cells = [
        str(jdk.version),
        "a default recording" if beside else "nothing",
        f"{pauses:.2f} s",
        f"{written / 2**20:.1f} MB",
        f"{own['pauses'] / 1e9:.2f} s, {own['written'] / 2**20:.1f} MB",
        "found" if found else f"MISSED: {triage.stderr}",
    ]
    return " | ".join(cells), found and pauses < PAUSE_BUDGET and written < BYTE_BUDGET


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=WINDOW_SECONDS + 60)
    parser.add_argument("versions", type=int, nargs="*", default=VERSIONS)
    arguments = parser.parse_args()
    print("JDK | Beside | Worst ten minutes: pauses | Written | Last ten, by status | Deadlock")
    cases = [(jdk, beside) for jdk in all_jdks(arguments.versions) for beside in (False, True)]
    # They are idle but for the requests.
    with concurrent.futures.ThreadPoolExecutor(len(cases)) as pool:
        running = []
        for case in cases:
            running.append(pool.submit(pester, *case, arguments.seconds))
            time.sleep(5.5)
        results = [one.result() for one in running]
    print(*(row for row, _ in results), sep="\n")
    return int(not all(kept for _, kept in results))


if __name__ == "__main__":
    sys.exit(main())

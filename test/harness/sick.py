"""Times stock jcmd on JVMs that cannot help, beside the JDK's own JFR.view where there is one."""

import contextlib
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from harness.jdks import Jdk, all_jdks, run
from harness.jvm import Jvm, agent_option, attach_request, compile_only, wait_until
from harness.paths import TOOL
from harness.tables import rows_of

ILLNESSES = {
    "heap": ["-Xmx64m"],
    "safepoint": [
        "-XX:+UseSerialGC",
        "-XX:-UseCountedLoopSafepoints",
        "-XX:-TieredCompilation",
        "-Xbatch",
        *compile_only("Sick"),
    ],
}
TARGET_SECONDS = 2.0
JDK_PATIENCE = 20


@contextlib.contextmanager
def sick_jvm(jdk: Jdk, folder: Path, illness: str, recorder: str = agent_option()) -> Iterator[Jvm]:
    """Nobody has attached to it: its samples are awaited in the repository."""
    with Jvm(jdk, folder, [recorder, *ILLNESSES[illness]], ["Sick", illness]) as jvm:
        try:
            wait_until(
                lambda: "TreeMap" in run(TOOL, "view", "hot-methods", folder).stdout,
                "it has samples",
            )
            jvm.send("fall ill")
            jvm.expect("sick")
            time.sleep(3)
            yield jvm
        finally:
            jvm.kill()


@contextlib.contextmanager
def busy_listener(jdk: Jdk, folder: Path) -> Iterator[Jvm]:
    """HotSpot's only listener has more to write than the socket holds, and nobody reads it."""
    with Jvm(jdk, folder, [agent_option()]) as jvm:
        jvm.await_recording()
        jvm.tell("alpha", "threads 1000")
        time.sleep(1)
        with jvm.connect() as slow:
            slow.sendall(attach_request("threaddump"))
            slow.recv(1)
            yield jvm


def seconds_to_table(jvm: Jvm) -> float | None:
    started = time.monotonic()
    with contextlib.suppress(subprocess.TimeoutExpired):
        words = [str(jvm.pid), "JFR.view", "hot-methods"]
        if rows_of(run(jvm.jdk.tool("jcmd"), *words, timeout=JDK_PATIENCE).stdout):
            return time.monotonic() - started
    return None


def main() -> int:
    def measure(jdk: Jdk, illness: str, recorder: str = agent_option()) -> float | None:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            with (
                sick_jvm(jdk, folder, illness, recorder)
                if illness in ILLNESSES
                else busy_listener(jdk, folder)
            ) as jvm:
                return seconds_to_table(jvm)

    def row(name: str, times: list[float | None]) -> None:
        print(
            name,
            *("no table" if one is None else f"{one:.2f} s" for one in times),
            sep=" | ",
            flush=True,
        )

    missed = False
    print("JDK | Full heap | Stuck before a safepoint | Busy listener")
    for jdk in all_jdks():
        times = [measure(jdk, illness) for illness in (*ILLNESSES, "listener")]
        row(str(jdk.version), times)
        missed |= any(one is None or one > TARGET_SECONDS for one in times)
    recording = "-XX:StartFlightRecording=name=own"
    row("25's own", [measure(jdk, illness, recording) for illness in ILLNESSES])
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())

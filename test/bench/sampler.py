"""What the thread sampler costs, by the kernel's count and the JVM's own log."""

import contextlib
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from bench.results import Results
from harness.crowd import Cost, cpu_seconds, jfr_threads, safepoint_log
from harness.jdks import Jdk, all_jdks
from harness.jvm import Jvm, agent_option

# Until what the sampler may save up is spent, if it is to be spent.
SETTLING_SECONDS = 30
SECONDS = 90
# Longer than the longest chunk of these crowds, each of which repeats all threads.
DISK_SECONDS = 330


@dataclass(frozen=True)
class Usage:
    time: float
    cpu: float
    pauses: float
    rounds: int

    @staticmethod
    def so_far(jvm: Jvm) -> "Usage":
        pauses = Cost.so_far(jvm).pauses
        # The JVM's own thread walks the stacks at a safepoint.
        cpu = cpu_seconds(jfr_threads(jvm, ("jfrview-sampler", "VM Thread")))
        return Usage(time.monotonic(), cpu, pauses, jvm.status()["sampleRounds"])


def start_crowd(stack: contextlib.ExitStack, jdk: Jdk, *words: str) -> Jvm:
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    # The pauses of rotations are not the sampler's.
    options = [*safepoint_log(jdk), agent_option("rotate=1h")]
    jvm = stack.enter_context(Jvm(jdk, folder, options, ["Crowd", *words], lifetime=900))
    jvm.await_recording()
    return jvm


def size_of_samples(jvm: Jvm) -> int:
    return sum(path.stat().st_size for path in jvm.folder.glob("**/*.samples"))


def measure(
    cases: list[tuple[Jdk, list[str]]], most_cpu: float, most_pauses: float, results: Results
) -> None:
    """All run at once. The limits are percentages."""
    with contextlib.ExitStack() as stack:
        jvms = [start_crowd(stack, jdk, *words) for jdk, words in cases]
        time.sleep(SETTLING_SECONDS)
        earlier = [Usage.so_far(jvm) for jvm in jvms]
        time.sleep(SECONDS)
        for jvm, before, (jdk, words) in zip(jvms, earlier, cases, strict=True):
            after = Usage.so_far(jvm)
            seconds = after.time - before.time
            cpu = (after.cpu - before.cpu) / seconds * 100
            pauses = (after.pauses - before.pauses) / seconds * 100
            crowd = " ".join([words[0], *words[2:]])
            results.add(
                f"Sampler, JDK {jdk.version}: {crowd} threads, {words[1]} active",
                f"{cpu:.2f}% of a core, {pauses:.2f}% in pauses",
                result=f"{(after.rounds - before.rounds) / seconds:.2f} rounds a second",
                target=f"under {most_cpu}% and {most_pauses}%",
                met=cpu < most_cpu and pauses < most_pauses,
            )


def costs(newest: Jdk, results: Results) -> None:
    with contextlib.ExitStack() as stack:
        idle = start_crowd(stack, newest, "2000", "0")
        idle.await_rounds(3)
        first_size, since = size_of_samples(idle), time.monotonic()
        measure([(jdk, ["200", "20"]) for jdk in all_jdks()], 0.3, 0.2, results)
        large = [(jdk, ["2000", "500"]) for jdk in all_jdks((8, 25))]
        large += [(jdk, ["100000", "20", "virtual"]) for jdk in all_jdks((21, 25))]
        measure(large, 1, 0.5, results)
        time.sleep(max(0, since + DISK_SECONDS - time.monotonic()))
        hourly = (size_of_samples(idle) - first_size) / (time.monotonic() - since) * 3600
        results.add_size("Thread samples of 2,000 idle threads, an hour", int(hourly), None, 10**7)

"""What it costs that the agent watches for incidents and keeps a history, and to read a week."""

import contextlib
import functools
import os
import statistics
import tempfile
import time
from pathlib import Path

from bench.live import resident_library
from bench.results import Results, Times
from harness import history
from harness.crowd import cpu_seconds, jfr_threads
from harness.jdks import Jdk, all_jdks, run
from harness.jvm import Jvm, agent_option
from harness.paths import TOOL

SETTLING_SECONDS = 70
# With a look at the whole window, and four minutes of history.
SECONDS = 240

# Each JVM compiles a little differently, so many of each kind take part.
GENERATIONS = 3
PAIRS_ON_A_CORE = 3
WARM_UP_SECONDS = 35
WORK_SECONDS = 60


def start_of(task: Path) -> int:
    return int((task / "stat").read_text().rpartition(")")[2].split()[19])


def cpu_of_agent(jvm: Jvm) -> float:
    """The JVM's own thread walks the stacks at a safepoint, so it counts too. On JDK 8 and 11,
    JFR's sampler inherits the name of the agent's thread that starts it, and does not count."""
    _, *heirs = sorted(jfr_threads(jvm, "jfrview-java"), key=start_of)
    return cpu_seconds(set(jfr_threads(jvm, ("jfrview", "VM Thread"))) - set(heirs))


def idle_agent(_: Jdk, results: Results) -> None:
    with contextlib.ExitStack() as stack:
        jvms = []
        for jdk in all_jdks():
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            program = ["Crowd", "200", "20"]
            jvms.append(stack.enter_context(Jvm(jdk, folder, [agent_option()], program, 900)))
        time.sleep(SETTLING_SECONDS)
        earlier = [cpu_of_agent(jvm) for jvm in jvms]
        time.sleep(SECONDS)
        for jvm, before in zip(jvms, earlier, strict=True):
            share = (cpu_of_agent(jvm) - before) / SECONDS * 100
            status = jvm.status()
            assert status["minutes"] >= 3 and not status["degraded"], status
            watcher = status["watcherCpu"] / 1e9 / (SETTLING_SECONDS + SECONDS) * 100
            name = f"Unasked agent, JDK {jvm.jdk.version}, 200 threads"
            results.add(
                f"{name}: CPU",
                f"{share:.2f}% of a core",
                result=f"the watcher's part is {watcher:.2f}%",
                target="under 1%",
                met=share < 1,
            )
            memory = status["residentMemory"] + resident_library(jvm)
            results.add_size(f"{name}: memory", memory, None, 32 * 10**6)


def one_generation(jdk: Jdk) -> list[tuple[float, float]]:
    """The JVMs on a core take turns every few milliseconds, so all meet the same noise. For each
    pair: the change in the CPU time of the work, and the agent's other CPU time as a share of a
    core."""
    kinds = ("-XX:StartFlightRecording", agent_option()) * PAIRS_ON_A_CORE
    with contextlib.ExitStack() as stack:
        jvms = []
        for core in sorted(os.sched_getaffinity(0))[:2]:
            for kind in kinds:
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                options = ["-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC", kind]
                pinned = ["taskset", "--cpu-list", str(core)]
                jvms.append(
                    stack.enter_context(Jvm(jdk, folder, options, ["Steady"], wrapper=pinned))
                )

        def work(seconds: int) -> list[tuple[int, float, float]]:
            for jvm in jvms:
                jvm.send(str(seconds * 1000))
            time.sleep(seconds)
            for jvm in jvms:
                jvm.expect("ok")
            return [
                (
                    int(jvm.unexpected_output.pop()),
                    cpu_seconds(jfr_threads(jvm, ("java", "VM Thread"))),
                    cpu_seconds(jfr_threads(jvm, "")),
                )
                for jvm in jvms
            ]

        costs = [
            ((own - own_before) / done, (total - total_before - own + own_before) / WORK_SECONDS)
            for (_, own_before, total_before), (done, own, total) in zip(
                work(WARM_UP_SECONDS), work(WORK_SECONDS), strict=True
            )
        ]
    pairs = zip(costs[::2], costs[1::2], strict=True)
    return [(agent[0] / plain[0] - 1, agent[1] - plain[1]) for plain, agent in pairs]


def fixed_work(jdk: Jdk, results: Results) -> None:
    pairs = [pair for _ in range(GENERATIONS) for pair in one_generation(jdk)]
    totals = [(work + beside) * 100 for work, beside in pairs]
    change = statistics.mean(totals)
    # Student's t for 95% confidence in the mean of 18.
    noise = 2.11 * statistics.stdev(totals) / len(totals) ** 0.5
    beside = statistics.mean(beside for _, beside in pairs) * 100
    results.add(
        "CPU time for fixed work on one core, against a plain recording",
        f"{change:+.2f}%, of which {beside:+.2f}% in other threads",
        result=f"noise ±{noise:.2f}%",
        target="under 1%, and so is the noise",
        met=change < 1 and noise < 1,
    )


def simulated_week(_: Jdk, results: Results) -> None:
    def ask(*words: str) -> str:
        result = run(TOOL, *words, store)
        result.check_returncode()
        return result.stdout

    with tempfile.TemporaryDirectory() as folder:
        end = int(time.time()) // history.HOUR * history.HOUR
        start = end - 7 * history.DAY
        week = history.Store(Path(folder)).jvm(start).minutes(start, end, history.busy_minute)
        store = week.write()
        size = sum(path.stat().st_size for path in store.glob("**/*.jfr"))
        results.add_size("A week of history", size, None, 50 * 10**6)
        for words in ["history", "history-cpu", "history --compare=yesterday"]:
            times = Times()
            for _run in range(9):
                times.take(functools.partial(ask, "view", *words.split()))
            met = times.median < 200
            results.add(f"`view {words}`, of a week", str(times), target="under 200 ms", met=met)

"""What the agent costs an application that it is loaded into."""

import contextlib
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from bench.results import Results, Times
from harness.jdks import VERSIONS, Jdk, environment, find_jdk
from harness.jvm import Jvm, agent_option

STARTS = 61
# Each JVM compiles a little differently, so several of each kind take part.
GENERATIONS = 4
WARM_UP_ROUNDS = 3
ROUNDS = 12
PLAIN = "-XX:StartFlightRecording"
# Student's t for 95% confidence in the mean of so many generations.
T_VALUE = 3.18


def time_to_main(jdk: Jdk, options: list[str], times: Times) -> None:
    with tempfile.TemporaryDirectory() as folder:
        java = [str(jdk.tool("java")), f"-Djava.io.tmpdir={folder}", *options]
        command = ["timeout", "60", *java, "-cp", str(jdk.classes()), "Brief", "0", "0", "announce"]
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment()) as process:
            assert process.stdout is not None
            int(process.stdout.readline())
            times.millis.append((time.perf_counter() - started) * 1000)


def delay_before_main(_: Jdk, results: Results) -> None:
    for jdk in filter(None, map(find_jdk, VERSIONS)):
        bare, with_agent = Times(), Times()
        for _start in range(STARTS):
            time_to_main(jdk, [], bare)
            time_to_main(jdk, [agent_option()], with_agent)
        delay = statistics.median(
            a - b for a, b in zip(with_agent.millis, bare.millis, strict=True)
        )
        name = f"Time to `main`, JDK {jdk.version}"
        results.add(
            name, str(with_agent), f"{bare} bare", f"{delay:+.1f} ms", "under 10", delay < 10
        )


def work_in_a_second(jvm: Jvm, asked: bool) -> int:
    jvm.send("1000")
    if asked:
        time.sleep(0.3)
        if "Steady" not in (reply := jvm.ask("JFR.view hot-methods limit=0")):
            raise RuntimeError(reply)
    jvm.expect("ok")
    return int(jvm.unexpected_output.pop())


def one_generation(jdk: Jdk) -> dict[str, float]:
    """Four JVMs work by turns, a second each. Gives each one's pace against the first two's."""
    kinds = {"plain": PLAIN, "twin": PLAIN, "idle": agent_option(), "asked": agent_option()}
    with contextlib.ExitStack() as stack:
        jvms = {}
        for kind, option in kinds.items():
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            options = ["-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", option]
            jvms[kind] = stack.enter_context(Jvm(jdk, folder, options, ["Steady"]))
        paces: dict[str, list[float]] = {kind: [] for kind in kinds}
        for number in range(-WARM_UP_ROUNDS, ROUNDS):
            order = list(kinds)[number % 4 :] + list(kinds)[: number % 4]
            done = {
                kind: work_in_a_second(jvms[kind], kind == "asked" and number >= -1)
                for kind in order
            }
            for kind in kinds if number >= 0 else []:
                against = done["plain"] if kind == "twin" else (done["plain"] + done["twin"]) / 2
                paces[kind].append(done[kind] / against)
    return {kind: statistics.median(values) for kind, values in paces.items()}


def throughput(jdk: Jdk, results: Results) -> None:
    generations = [one_generation(jdk) for _ in range(GENERATIONS)]
    for kind, name, allowed in [
        ("twin", "a second plain recording", None),
        ("idle", "the agent, idle", 1),
        ("asked", "the agent, with a view each second", 3),
    ]:
        changes = [(one[kind] - 1) * 100 for one in generations]
        change = statistics.mean(changes)
        noise = T_VALUE * statistics.stdev(changes) / GENERATIONS**0.5
        results.add(
            f"Throughput against a plain recording: {name}",
            f"{change:+.1f}%",
            result=f"noise ±{noise:.1f}%",
            target=f"within {allowed}%, or the noise" if allowed else "",
            met=allowed is None or change > -max(allowed, noise),
        )

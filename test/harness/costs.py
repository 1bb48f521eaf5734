"""What each thing that the agent does costs, and each way in which its settings differ from the
JDK's default."""

import contextlib
import re
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.crowd import Cost, cpu_seconds, jfr_threads, safepoint_log
from harness.jdks import Jdk, all_jdks
from harness.jvm import Jvm, agent_option

ROUNDS = 3
SECONDS = 30


@contextlib.contextmanager
def running(jdk: Jdk, options: str, *program: str) -> Iterator[Jvm]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Jvm(jdk, Path(folder), [*safepoint_log(jdk), agent_option(options)], program) as jvm,
    ):
        jvm.await_recording()
        yield jvm


def cost_of(jvm: Jvm, work: Callable[[], object]) -> Cost:
    before = Cost.so_far(jvm)
    work()
    # What begins a chunk is written at the next flush.
    time.sleep(1.2)
    return Cost.so_far(jvm) - before


def spell(costs: list[Cost]) -> str:
    pauses = statistics.median(cost.pauses for cost in costs) * 1000
    return f"{pauses:.1f} ms, {statistics.median(cost.written for cost in costs) / 1024:,.0f} kB"


def operations(jdk: Jdk, threads: int) -> str:
    with running(jdk, "rotate=1h", "Puppet") as jvm:
        jvm.tell(f"threads {threads} 150", "leak", "deadlock")

        def prepare(words: str) -> Cost:
            time.sleep(10.1)
            return cost_of(jvm, lambda: jvm.attach("jfrview", f"refresh {words}"))

        costs = [[prepare("close-chunk") for _ in range(ROUNDS)], [prepare("inspect")]]
        dump = cost_of(jvm, lambda: jvm.ask("Thread.print"))
        dump = Cost(dump.pauses, len(jvm.ask("Thread.print")))
        jvm.kill()
    return " | ".join([str(jdk.version), str(threads), *map(spell, [*costs, [dump]])])


def recording(jdk: Jdk, name: str, options: str, *program: str) -> str:
    with running(jdk, options, *program) as jvm:
        jvm.send("go")
        time.sleep(SECONDS / 3)
        before, cpu = Cost.so_far(jvm), cpu_seconds(jfr_threads(jvm))
        time.sleep(SECONDS)
        written, cpu = (Cost.so_far(jvm) - before).written, cpu_seconds(jfr_threads(jvm)) - cpu
    return f"{program[0]} | {name} | {written / SECONDS / 1024:.0f} kB/s | {cpu / SECONDS:.2%}"


def settings(jdk: Jdk) -> Iterator[str]:
    default = next(jdk.home.glob("**/jfr/default.jfc")).read_text()
    with tempfile.NamedTemporaryFile("w", suffix=".jfc") as file:
        file.write(
            re.sub(r'(?s)(OldObjectSample.*?"stackTrace"[^>]*>)false', r"\1true", default, count=1)
        )
        file.flush()
        for name, options in {
            "default": "settings=default",
            "default, with stacks of old objects": f"settings={file.name}",
            "default, with 256 frames": "settings=default,stackdepth=256",
            "the agent's": "",
        }.items():
            yield recording(jdk, name, options, "Busy", "600")
    for name, options in {"default": "settings=default", "the agent's": ""}.items():
        yield recording(jdk, name, options, "Faults", "sockets")


def main() -> None:
    print("JDK | Threads | A rotation | All for triage | A thread dump")
    for jdk in all_jdks((8, 11, 25)):
        for threads in (200, 3000):
            print(operations(jdk, threads), flush=True)
    print("Program | Settings | Recorded | JFR's threads, of a core")
    for row in settings(*all_jdks((25,))):
        print(row, flush=True)


if __name__ == "__main__":
    main()

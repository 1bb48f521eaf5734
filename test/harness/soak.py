"""Mixed requests against a busy JVM whose chunks rotate and expire. Each reply is checked."""

import argparse
import collections
import json
import random
import re
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from harness.crowd import jfr_threads
from harness.jdks import Jdk, all_jdks
from harness.jvm import Jvm, agent_option, attach_request, wait_until

# The heap is fixed and touched, so that the resident size shows native growth.
JVM_OPTIONS = [
    "-Xms96m",
    "-Xmx96m",
    "-XX:+AlwaysPreTouch",
    "-XX:FlightRecorderOptions=maxchunksize=1M",
]
TICKS = (
    "SELECT COUNT(*) AS n, COUNT(DISTINCT number) AS d, MIN(number) AS low, MAX(number) AS high "
    "FROM Tick"
)
# What the JVM's own compilers and buffers may add after the first fifth of the requests.
RESIDENT_SLACK = 32 << 20
AGENT_SLACK = 64 << 10


class WrongReply(Exception):
    pass


def require(condition: object, reply: object) -> None:
    if not condition:
        raise WrongReply(str(reply)[:2000])


@dataclass
class Usage:
    agent: int
    resident: int
    descriptors: int
    threads: int


class Soak:
    def __init__(self, jvm: Jvm, seed: int) -> None:
        self.jvm = jvm
        self.chance = random.Random(seed)
        self.newest_tick = 0
        self.oldest_tick = 0
        self.seen: collections.Counter[str] = collections.Counter()

    def ticks(self) -> None:
        """One thread numbers them, so any window holds an unbroken run."""
        window = self.chance.choice(["", "maxage=30s", "maxsize=1m", "maxage=0"])
        reply = json.loads(self.jvm.ask(f"JFR.query format=json {window} {TICKS}"))
        codes = {note["code"] for note in reply["notes"]}
        self.seen.update(codes)
        (row,) = reply["rows"]
        require(row["n"] == row["d"] and row["high"] >= self.newest_tick, reply)
        # A chunk that expires under the request is named.
        require(row["n"] == row["high"] - row["low"] + 1 or {"damaged", "gap"} & codes, reply)
        self.newest_tick = row["high"]
        if window == "maxage=0":
            self.oldest_tick = row["low"]

    def has_expired_chunks(self) -> bool:
        self.ticks()
        return self.oldest_tick > 1

    def hot_methods(self) -> None:
        rows = json.loads(self.jvm.ask("JFR.view hot-methods format=json limit=0"))["rows"]
        require(not rows or abs(sum(row["percent"] for row in rows) - 1) < 1e-9, rows)

    def other_view(self) -> None:
        name = self.chance.choice(
            ["gc", "jvm-flags", "types", "thread-cpu-load", "vm-operations", "system-processes"]
        )
        reply = self.jvm.ask(f"JFR.view {name} format={self.chance.choice(['text', 'markdown'])}")
        require(re.search(r"\nTimespan: \S+ - \S+\n$", reply), reply)

    def mistake(self) -> None:
        reply = self.jvm.ask(
            self.chance.choice(["JFR.view nothing", "JFR.query SELECT (", "JFR.view gc a=b"])
        )
        require(reply.startswith("Error: "), reply)

    def hotspot(self) -> None:
        line, expected = self.chance.choice([("VM.version", "JDK"), ("help", "JFR.query")])
        require(expected in (reply := self.jvm.ask(line)), reply)

    def leave_early(self) -> None:
        request = attach_request("jcmd", "JFR.view Tick")
        with self.jvm.connect() as connection:
            connection.sendall(request[: self.chance.choice([0, 9, len(request)])])
            time.sleep(self.chance.random() / 200)

    def step(self) -> None:
        kinds: list[Callable[[], None]] = [
            self.ticks,
            self.hot_methods,
            self.other_view,
            self.mistake,
            self.hotspot,
            self.leave_early,
        ]
        self.chance.choices(kinds, [3, 2, 2, 1, 1, 1])[0]()

    def watcher_sleeps(self) -> bool:
        task = next(jfr_threads(self.jvm, "jfrview-watcher"))
        return "State:\tS" in (task / "status").read_text()

    def usage(self) -> Usage:
        """The least of several looks, since a rotation or a compilation takes more for a moment."""
        self.jvm.ask("JFR.view gc cache=clear")
        looks = []
        for _ in range(5):
            time.sleep(0.2)
            wait_until(self.watcher_sleeps, "the watcher sleeps")
            status = Path(f"/proc/{self.jvm.pid}/status").read_text()
            resident, threads = (
                int(re.findall(rf"{key}:\s*(\d+)", status)[0]) for key in ("VmRSS", "Threads")
            )
            descriptors = len(list(Path(f"/proc/{self.jvm.pid}/fd").iterdir()))
            agent = self.jvm.status()["memory"]
            looks.append((agent, resident << 10, descriptors, threads))
        return Usage(*(min(column) for column in zip(*looks, strict=True)))


def soak(jdk: Jdk, requests: int, seed: int) -> str:
    """Gives a report, or raises WrongReply."""
    with tempfile.TemporaryDirectory() as folder:
        options = [agent_option("maxsize=3m"), *JVM_OPTIONS]
        with Jvm(jdk, Path(folder), options, lifetime=120 + requests) as jvm:
            jvm.await_recording()
            jvm.tell("tick 1 first", "ticking", "rotate")
            run = Soak(jvm, seed)
            wait_until(run.has_expired_chunks, "chunks have expired")
            # Views are parsed when first named, and the list of them names all.
            jvm.ask("JFR.view")
            # So are the rules, which the watcher runs.
            wait_until(lambda: jvm.status()["screenings"] > 0, "the watcher has looked")
            for _ in range(requests // 5):
                run.step()
            before = run.usage()
            for _ in range(requests - requests // 5):
                run.step()
            after = run.usage()
            report = f"JDK {jdk.version}: {requests} requests, notes {dict(run.seen)}"
            report += f"\n  {before}\n  {after}"
            require(after.agent - before.agent < AGENT_SLACK, report)
            require(after.resident - before.resident < RESIDENT_SLACK, report)
            require(
                after.descriptors <= before.descriptors and after.threads <= before.threads, report
            )
            require(
                (jvm.stop(), jvm.stderr(), jvm.unexpected_output) == (143, "", []), jvm.stderr()
            )
            return report


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=10_000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("versions", type=int, nargs="*", default=[8, 17, 25])
    arguments = parser.parse_args()
    for jdk in all_jdks(arguments.versions):
        print(soak(jdk, arguments.count, arguments.seed), flush=True)


if __name__ == "__main__":
    main()

"""Runs the programs of the gallery, each with one planted fault or none, and asks triage."""

import argparse
import contextlib
import json
import shlex
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.jdks import Jdk, all_jdks
from harness.jvm import Jvm, agent_option, compile_only

VERSIONS = (11, 17, 25)
QUICK_START = "-XX:TieredStopAtLevel=1"
NO_POLLS = (
    "-XX:+UseSerialGC",
    "-XX:-UseCountedLoopSafepoints",
    "-XX:-TieredCompilation",
    "-Xbatch",
    *compile_only("Stalling"),
)
# A thread's load is measured every 10 s, and must last for half the window. So each period in which
# the machine was busy takes two more to make up for.
PATIENCE = 70


@dataclass(frozen=True)
class Exhibit:
    name: str
    program: str
    # Of the first finding. None for a healthy program.
    rule: str | None
    # Its evidence, or who is responsible, must hold this, from that JDK on.
    names: str = ""
    names_from: int = 11
    # The first JDK that has the events.
    first_jdk: int = 11
    options: tuple[str, ...] = (QUICK_START,)
    # JDK 11 records allocations, and where old objects come from, only with these.
    profile: bool = False


def heap(size: str, young: str, collector: str = "G1") -> tuple[str, ...]:
    return (QUICK_START, f"-Xms{size}", f"-Xmx{size}", f"-Xmn{young}", f"-XX:+Use{collector}GC")


# Those of one wave run together, for its seconds at least. A fault that is measured in cores needs
# those cores, so it is the last of its wave to start, and has no heavy company.
WAVES = [
    # The first five seconds are its start-up, and it must last for half the window. A busy thread
    # shows a few seconds sooner.
    (17, [Exhibit("saturation", "Saturating", "cpu-saturation", "Saturating.reprice")]),
    (
        11,
        [
            Exhibit("idle", "Idle", None),
            Exhibit("moderately-busy", "Serving", None),
            Exhibit(
                "slow-leak",
                "Leaking",
                "heap-growth",
                "Leaking.remember",
                options=heap("256m", "8m"),
                profile=True,
            ),
            Exhibit("monitor", "Contending", "lock-contention", "Contending$Ledger.post"),
            Exhibit("lock", "Queueing", "lock-contention", "Queueing.stamp"),
            Exhibit("socket", "SlowHost", "slow-sockets", "SlowHost.query"),
            # JDK 11.0.30 records none of these reads, with or without the agent.
            Exhibit(
                "file",
                "SlowFile",
                "slow-files",
                "prices.dat, accessed from SlowFile.load",
                first_jdk=17,
            ),
            Exhibit("threads", "Spawning", "thread-growth", "Spawning.handle", 17),
            Exhibit("pinning", "Pinning", "pinned-threads", "Plugin.<clinit>", first_jdk=21),
            Exhibit("deadlock", "Deadlocking", "deadlock", "Deadlocking.transfer"),
            Exhibit(
                "direct",
                "Buffering",
                "direct-buffers",
                "30.0 MB",
                first_jdk=17,
                options=(QUICK_START, "-XX:MaxDirectMemorySize=32m"),
            ),
            Exhibit(
                "native", "Deflating", "native-memory", first_jdk=21, options=heap("32m", "8m")
            ),
            Exhibit("one-thread", "Spinning", "busy-thread", "Spinning.poll"),
        ],
    ),
    (
        8,
        [
            Exhibit("system-gc", "CallingGc", "system-gc", "CallingGc.tidyUp", 17),
            Exhibit("exceptions", "Throwing", "exception-storm", "Throwing.isNumber", profile=True),
            Exhibit(
                "deoptimization",
                "Deoptimizing",
                "deoptimization-storm",
                "Discount.applyAsInt",
                first_jdk=17,
                options=("-Xbatch", *compile_only("Deoptimizing$Discount")),
            ),
            Exhibit(
                "metaspace",
                "Generating",
                "metaspace",
                options=(QUICK_START, "-XX:MaxMetaspaceSize=24m"),
            ),
            Exhibit(
                "code-cache",
                "Generating",
                "code-cache",
                options=(QUICK_START, "-XX:ReservedCodeCacheSize=4m", "-XX:-UseCodeCacheFlushing"),
            ),
            Exhibit(
                "allocation",
                "Allocating",
                "allocation-rate",
                "Allocating.encode",
                options=heap("256m", "128m", "Serial"),
                profile=True,
            ),
        ],
    ),
    (
        8,
        [
            Exhibit(
                "gc-pressure",
                "Churning",
                "gc-pressure",
                "Churning.refill",
                17,
                options=(*heap("256m", "72m", "Serial"), "-XX:SurvivorRatio=1"),
            ),
            Exhibit(
                "full-gc",
                "Churning",
                "full-gc",
                "Churning.refill",
                17,
                options=heap("40m", "8m", "Serial"),
            ),
            Exhibit(
                "safepoints", "Stalling", "slow-safepoints", options=(*NO_POLLS, "-Dsize=21000")
            ),
            Exhibit(
                "hang",
                "Stalling",
                "no-data",
                "checksummer",
                options=(*NO_POLLS, "-Dsize=2000000000"),
            ),
        ],
    ),
]


@dataclass
class Outcome:
    exhibit: Exhibit
    version: int
    reply: dict[str, Any]
    # To the first finding's next command.
    next_reply: str = ""

    def is_settled(self) -> bool:
        """A warning stands, right or wrong, and so does the planted finding."""
        rows = self.reply.get("rows", [])
        # A JVM that is asked in the midst of a long stall is hung, for that moment.
        if self.exhibit.rule == "slow-safepoints" and rows and rows[0]["rule"] == "no-data":
            return False
        # It is true, and lasts long enough sooner, above all where the host takes time away.
        if self.exhibit.rule == "cpu-saturation" and rows and rows[0]["rule"] == "busy-thread":
            return False
        return any(row["severity"] != "info" or row["rule"] == self.exhibit.rule for row in rows)

    def mismatch(self) -> str:
        """Empty if triage says what it should."""
        rows = self.reply.get("rows")
        if rows is None:
            return str(self.reply)
        if self.exhibit.rule is None:
            return "; ".join(row["evidence"] for row in rows if row["severity"] != "info")
        if not rows or rows[0]["rule"] != self.exhibit.rule:
            return f"the findings are {[row['rule'] for row in rows]}"
        words = f"{rows[0]['evidence']} {rows[0]['responsible']}"
        is_named = self.version < self.exhibit.names_from or self.exhibit.names in words
        if not is_named:
            return f"{self.exhibit.names} is not named in: {words}"
        fails = self.next_reply.startswith("Error") or "No events found" in self.next_reply
        return f"{rows[0]['next']} gives: {self.next_reply}" if fails else ""


def exhibits_for(version: int) -> list[Exhibit]:
    return [one for _, wave in WAVES for one in wave if one.first_jdk <= version]


def launch(jdk: Jdk, exhibit: Exhibit, folder: Path) -> Jvm:
    (folder / exhibit.name).mkdir()
    options = [agent_option("settings=profile" if exhibit.profile else ""), *exhibit.options]
    program = ["Gallery", exhibit.program]
    return Jvm(jdk, folder / exhibit.name, options, program, classes=jdk.classes("gallery"))


def run_wave(jdk: Jdk, seconds: int, wave: list[Exhibit], folder: Path) -> list[Outcome]:
    """Asks again, for a while, where no finding has come yet: the machine may be slow."""
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(2) as pool:

        def start(exhibit: Exhibit) -> Jvm:
            jvm = launch(jdk, exhibit, folder)
            stack.callback(jvm.kill)
            jvm.await_recording()
            return jvm

        jvms = [*pool.map(start, wave[:-1]), start(wave[-1])]
        began = time.time()
        for jvm in jvms:
            jvm.send("go")
        time.sleep(seconds)
        outcomes: dict[int, Outcome] = {}
        while True:
            for place, (exhibit, jvm) in reversed(list(enumerate(zip(wave, jvms, strict=True)))):
                if place in outcomes and outcomes[place].is_settled():
                    continue
                age = int(time.time() - began) + 2
                reply = json.loads(jvm.ask(f"JFR.view triage format=json maxage={age}s"))
                outcomes[place] = Outcome(exhibit, jdk.version, reply)
                for row in reply.get("rows", [])[:1]:
                    outcomes[place].next_reply = jvm.ask(" ".join(shlex.split(row["next"])[2:]))
                # The others may be short of its processor time.
                if outcomes[place].is_settled():
                    jvm.kill()
            awaited = [one for one in outcomes.values() if one.mismatch() and not one.is_settled()]
            if not awaited or time.time() > began + PATIENCE:
                break
            time.sleep(2)
    return list(outcomes.values())


def run_gallery(jdk: Jdk, folder: Path) -> dict[str, Outcome]:
    outcomes = {}
    for seconds, wave in WAVES:
        chosen = [one for one in wave if one.first_jdk <= jdk.version]
        for outcome in run_wave(jdk, seconds, chosen, folder):
            outcomes[outcome.exhibit.name] = outcome
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("versions", type=int, nargs="*", default=VERSIONS)
    failed = False
    for jdk in all_jdks(parser.parse_args().versions):
        with tempfile.TemporaryDirectory() as folder:
            for name, outcome in run_gallery(jdk, Path(folder)).items():
                failed |= bool(outcome.mismatch())
                print(f"JDK {jdk.version} {name}: {outcome.mismatch() or 'as planted'}")
                for row in outcome.reply.get("rows", []):
                    print(
                        "   ",
                        *(row[key] for key in ("severity", "rule", "evidence", "responsible")),
                        sep=" | ",
                    )
    sys.exit(failed)


if __name__ == "__main__":
    main()

"""The scoreboard: whether triage names the guilty method of real services' incidents, and is quiet
while they are healthy."""

import argparse
import json
import shlex
import statistics
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.costs import running
from harness.crowd import Cost
from harness.jdks import Jdk, all_jdks, run
from harness.jvm import Jvm
from harness.paths import TOOL
from harness.scenes import scene

HEALTHY_SECONDS = 15
FAULTY_SECONDS = 20
# Between two starts, which take the most CPU.
STAGGER = 3
GOAL = 0.9
LONGEST_PAUSE = 0.005
# Debian's builds of Tomcat and Netty do not run on JDK 8.
VERSIONS_OF = {
    "tomcat": (17, 25),
    "netty": (17, 25),
    "virtual": (25,),
    "zookeeper": (8, 17, 25),
    "plain": (8, 17, 25),
}


@dataclass(frozen=True)
class Incident:
    service: str
    fault: str
    # A method. For a fault that has none, the rule.
    guilty: str
    options: tuple[str, ...] = ()
    first_jdk: int = 8
    # It takes much of a core, so it gets less company.
    is_heavy: bool = False
    # A leak is asked about again until then.
    patience: int = FAULTY_SECONDS


G1 = ("-XX:+UseG1GC",)
INCIDENTS = [
    Incident("tomcat", "table-lock", "OrderDao.place"),
    Incident("tomcat", "slow-inserts", "OrderDao.place"),
    Incident("tomcat", "connection-leak", "OrderDao.place"),
    Incident("tomcat", "slow-backend", "Payments.post"),
    Incident("tomcat", "hung-backend", "Payments.post"),
    Incident("tomcat", "retry-storm", "Payments.post"),
    Incident("tomcat", "slow-search", "Search.related", is_heavy=True),
    Incident("tomcat", "slow-under-lock", "Stock.recount"),
    Incident("tomcat", "name-lookup", "Stock.findWarehouse"),
    Incident("tomcat", "heap-leak", "AuditTrail.record", patience=60),
    Incident("tomcat", "descriptor-leak", "Templates.load"),
    Incident("netty", "blocking-call", "Tokens.verifyRemotely"),
    Incident("netty", "regex", "Filters.isSafe", is_heavy=True),
    Incident("netty", "exceptions", "Filters.parseLimit"),
    Incident("netty", "heap-leak", "Sessions.remember", patience=60),
    Incident("virtual", "lock", "Book.rebalance"),
    Incident("virtual", "permits", "Exports.upload"),
    Incident("virtual", "pinned", "Holidays.download"),
    Incident("virtual", "slow-backend", "Rates.fetch"),
    Incident("virtual", "hung-backend", "Rates.fetch"),
    Incident("zookeeper", "large-nodes", "CreateTxn.deserialize", patience=60),
    Incident("zookeeper", "stopped", "stood-still"),
    Incident("plain", "pool", "hoardConnectionForExport"),
    Incident("plain", "vthread-cycle", "transferInWrongOrder", first_jdk=21),
    Incident("plain", "clinit", "loadRegionsFromTariffs"),
    Incident("plain", "finalizer", "closeCursorOnDeadLink"),
    Incident("plain", "descriptors", "countSpoolWithoutClosing"),
    Incident("plain", "socket-hang", "awaitBillingReplyForever"),
    Incident("plain", "monitor", "auditWhileLocked"),
    Incident("plain", "recursion", "validateComment", is_heavy=True),
    Incident("plain", "starved-executor", "buildReport"),
    Incident("plain", "humongous", "bufferWholeExport", G1),
    Incident("plain", "huge-array", "readWholeFile"),
    Incident("plain", "thread-leak", "startReminder"),
    Incident("plain", "poison", "consumeOrders"),
    Incident("plain", "leak", "rememberForEver", ("-Xmx96m",)),
    Incident("plain", "leak", "rememberForEver", ("-Xmx96m", "-XX:+ExitOnOutOfMemoryError")),
    # Each has its own load, and runs on one JDK. Their author had not read the rules.
    Incident("story", "checkout-lock-not-released", "StockLedger.reserve", first_jdk=8),
    Incident(
        "story", "edi-spool-descriptors", "SpoolStore.oldestPending", first_jdk=8, patience=60
    ),
    Incident(
        "story",
        "campaign-quadratic-suppression",
        "AudienceBuilder.dropSuppressed",
        first_jdk=8,
        is_heavy=True,
    ),
    Incident("story", "edge-event-loop-blocked", "TokenVerifier.introspect", first_jdk=17),
    Incident("story", "travel-nested-pool-starvation", "FareEngine.priceMultiCity", first_jdk=17),
    Incident(
        "story",
        "payments-poison-message",
        "SettlementConsumer.deliver",
        first_jdk=17,
        is_heavy=True,
    ),
    Incident(
        "story", "profile-metric-cardinality", "RequestMetrics.observe", first_jdk=17, patience=60
    ),
    Incident("story", "shipping-virtual-connection-hog", "LabelService.buyLabel", first_jdk=25),
    Incident("story", "uploads-executor-leak", "ChunkedUpload.transfer", first_jdk=25, patience=60),
    Incident(
        "story",
        "telemetry-humongous-buffers",
        "FrameDecoder.inflate",
        G1,
        first_jdk=25,
        is_heavy=True,
    ),
]


def ask(jvm: Jvm, *words: str) -> str:
    """Through the tool if the JVM has died."""
    if jvm.process.poll() is None:
        return jvm.ask(f"JFR.view {' '.join(words)} format=json")
    return run(TOOL, "view", "--format=json", *words, jvm.folder).stdout


def warnings_of(jvm: Jvm) -> list[dict[str, Any]]:
    reply = json.loads(ask(jvm, "triage"))
    assert "rows" in reply, reply
    return [row for row in reply["rows"] if row["severity"] != "info"]


def summary_of(finding: dict[str, Any]) -> str:
    return " | ".join(str(finding[key]) for key in ("severity", "rule", "evidence", "responsible"))


def save(jvm: Jvm, path: Path | None) -> None:
    if path:
        source = str(jvm.pid if jvm.process.poll() is None else jvm.folder)
        path.unlink(missing_ok=True)
        run(TOOL, "assemble", source, path)


@dataclass
class Outcome:
    incident: Incident
    version: int
    warnings: list[dict[str, Any]]
    seconds: int = FAULTY_SECONDS
    # The reply to the first warning's next command.
    followed: str = ""

    def is_named(self) -> bool:
        first = self.warnings[:1]
        blamed = [[row["rule"], row["responsible"], row["path"]] for row in first]
        return self.incident.guilty in json.dumps(blamed)

    def is_confirmed(self) -> bool:
        """The next command shows the method too."""
        return self.incident.guilty.replace("-", " ") in self.followed

    def __str__(self) -> str:
        verdict = "named" if self.is_named() else "MISSED"
        if self.is_named() and not self.is_confirmed():
            verdict += ", but not by the next command"
        name = " ".join([self.incident.service, self.incident.fault, *self.incident.options])
        lines = [f"JDK {self.version} {name}: {verdict} after {self.seconds} s"]
        return "\n    ".join([*lines, *map(summary_of, self.warnings)])


def follow(jvm: Jvm, command: str) -> str:
    tool, *words = shlex.split(command)
    if tool == "jfrview":
        return run(TOOL, *words, "--format=json").stdout
    return ask(jvm, *words[2:]) if words[1] == "JFR.view" else jvm.ask(words[1])


def play(incident: Incident, jdk: Jdk, keep: Path | None = None) -> Outcome:
    with (
        tempfile.TemporaryDirectory() as folder,
        scene(
            incident.fault if incident.service == "story" else incident.service,
            jdk,
            Path(folder),
            incident.options,
        ) as service,
    ):
        jvm = service.jvms[0]
        service.set_load(1)
        time.sleep(HEALTHY_SECONDS)
        assert service.has_served(), f"{incident} got no load: {jvm.stderr()}"
        service.begin(incident.fault)
        time.sleep(FAULTY_SECONDS)
        outcome = Outcome(incident, jdk.version, warnings_of(jvm))
        while not outcome.warnings and outcome.seconds < incident.patience:
            time.sleep(10)
            outcome = Outcome(incident, jdk.version, warnings_of(jvm), outcome.seconds + 10)
        name = f"{incident.service}-{incident.fault}{len(incident.options) or ''}-{jdk.version}.jfr"
        save(jvm, keep and keep / name)
        if outcome.warnings:
            outcome.followed = follow(jvm, outcome.warnings[0]["next"])
        return outcome


def watch_health(
    name: str, jdk: Jdk, keep: Path | None = None, seconds: int = FAULTY_SECONDS
) -> list[str]:
    """The warnings about a healthy service, which is asked twice in each phase."""
    phases = {"starting": (0, 6), "idle": (0, seconds), "under load": (1, seconds)}
    phases |= {"under twice the load": (2, seconds), "idle again": (0, seconds)}
    found = []
    with tempfile.TemporaryDirectory() as folder, scene(name, jdk, Path(folder)) as service:
        for jvm in service.jvms:
            jvm.await_recording()
        for phase, (load, length) in phases.items():
            service.set_load(load)
            for _ in range(2):
                time.sleep(length / 2)
                found += [
                    f"JDK {jdk.version} {name}, {phase}: {summary_of(row)}"
                    for jvm in service.jvms
                    for row in warnings_of(jvm)
                ]
        assert service.has_served(), f"{name} got no load"
        for node, jvm in enumerate(service.jvms):
            save(jvm, keep and keep / f"{name}-healthy{node or ''}-{jdk.version}.jfr")
    return found


def pause_of_triage(jdk: Jdk) -> float:
    """The median, in seconds. They are so far apart that the agent does all its work for each."""
    with running(jdk, "", "Puppet") as jvm:
        jvm.tell("threads 200 150", "leak")
        pauses = []
        for _ in range(5):
            time.sleep(15.1)
            before = Cost.so_far(jvm)
            jvm.ask("JFR.view triage")
            pauses.append((Cost.so_far(jvm) - before).pauses)
        jvm.kill()
    return statistics.median(pauses)


def play_all(
    cases: Sequence[tuple[Incident, Jdk]], at_once: int, keep: Path | None = None
) -> list[Outcome]:
    def play_one(place: int) -> Outcome:
        time.sleep(STAGGER * place if place < at_once else 0)
        outcome = play(*cases[place], keep)
        print(outcome, flush=True)
        return outcome

    with ThreadPoolExecutor(at_once) as pool:
        return list(pool.map(play_one, range(len(cases))))


def cases_for(jdks: Sequence[Jdk], only: Sequence[str] | None) -> list[tuple[Incident, Jdk]]:
    return [
        (one, jdk)
        for jdk in jdks
        for one in INCIDENTS
        if jdk.version in VERSIONS_OF.get(one.service, [one.first_jdk])
        and jdk.version >= one.first_jdk
        and (not only or {one.service, one.fault} & set(only))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", help="services, faults, healthy or pause")
    parser.add_argument("--at-once", type=int, default=6, help="how many run at the same time")
    parser.add_argument("--keep", type=Path, help="a folder for the recordings")
    parser.add_argument("--jdks", type=int, nargs="+", default=(8, 17, 25))
    arguments = parser.parse_args()
    jdks = all_jdks(arguments.jdks)
    cases = cases_for(jdks, arguments.only)
    outcomes = []
    for is_heavy, at_once in [(False, arguments.at_once), (True, arguments.at_once // 2 or 1)]:
        chosen = [case for case in cases if case[0].is_heavy == is_heavy]
        outcomes += play_all(chosen, at_once, arguments.keep)
    healthy = [
        (name, jdk)
        for jdk in jdks
        for name, versions in VERSIONS_OF.items()
        if jdk.version in versions and "healthy" in (arguments.only or ["healthy"])
    ]
    with ThreadPoolExecutor(arguments.at_once) as pool:
        watched = []
        for name, jdk in healthy:
            watched.append(pool.submit(watch_health, name, jdk, arguments.keep))
            time.sleep(STAGGER)
        alarms = [alarm for one in watched for alarm in one.result()]
        timed = jdks if "pause" in (arguments.only or ["pause"]) else []
        pauses = list(pool.map(pause_of_triage, timed))
    for jdk, pause in zip(timed, pauses, strict=True):
        print(f"JDK {jdk.version}: a triage pauses 200 threads for {pause * 1000:.1f} ms")
    named = sum(one.is_named() for one in outcomes)
    print(*alarms, f"Warnings about {len(healthy)} healthy services: {len(alarms)}", sep="\n")
    print(f"The first warning names the guilty method in {named} of {len(outcomes)} incidents.")
    sys.exit(
        bool(alarms) or named < GOAL * len(outcomes) or max(pauses, default=0) >= LONGEST_PAUSE
    )


if __name__ == "__main__":
    main()

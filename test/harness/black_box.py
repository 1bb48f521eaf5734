"""The scoreboard with nobody asking: whether the store alone names the guilty method after the JVM
was killed, and stays free of incidents while a service is healthy."""

import argparse
import json
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.incidents import (
    FAULTY_SECONDS,
    HEALTHY_SECONDS,
    STAGGER,
    VERSIONS_OF,
    Incident,
    cases_for,
    summary_of,
)
from harness.jdks import Jdk, all_jdks, run
from harness.paths import TOOL
from harness.scenes import scene

# The kill comes this much later than the scoreboard asks.
GRACE_SECONDS = 25


def rows_of(*words: str | Path) -> list[dict[str, Any]]:
    result = run(TOOL, "view", "--format=json", *words)
    assert result.returncode == 0, result.stderr
    rows: list[dict[str, Any]] = json.loads(result.stdout)["rows"]
    return rows


def incidents_in(folder: Path) -> list[dict[str, Any]]:
    """Oldest first. The repository beside the store is not read."""
    return [row for store in folder.glob("jfrview-*") for row in rows_of("incidents", store)][::-1]


def describe(incident: dict[str, Any]) -> str:
    keys = ("severity", "rule", "responsible", "callPath")
    return " | ".join(str(incident[key]) for key in keys)


@dataclass
class Outcome:
    incident: Incident
    version: int
    captured: list[dict[str, Any]]
    # From the fault to the first file.
    seconds: float | None
    # The first warning of a triage of that file.
    again: list[dict[str, Any]]

    def is_named(self) -> bool:
        return self.incident.guilty in "".join(map(describe, self.captured[:1]))

    def is_named_again(self) -> bool:
        blamed = [[row["rule"], row["responsible"], row["path"]] for row in self.again]
        return self.incident.guilty in json.dumps(blamed)

    def __str__(self) -> str:
        verdict = "named" if self.is_named() else "MISSED"
        if self.is_named() != self.is_named_again():
            verdict += ", unlike in a triage of the file"
        if self.seconds is not None:
            verdict += f", captured after {self.seconds:.0f} s"
        name = " ".join([self.incident.service, self.incident.fault, *self.incident.options])
        lines = [f"JDK {self.version} {name}: {verdict}", *map(describe, self.captured)]
        again = [] if self.is_named_again() else [f"again: {summary_of(x)}" for x in self.again]
        return "\n    ".join(lines + again)


def play(incident: Incident, jdk: Jdk, keep: Path | None = None) -> Outcome:
    name = incident.fault if incident.service == "story" else incident.service
    with (
        tempfile.TemporaryDirectory() as folder,
        scene(name, jdk, Path(folder), incident.options) as service,
    ):
        jvm = service.jvms[0]
        service.set_load(1)
        time.sleep(HEALTHY_SECONDS)
        assert service.has_served(), f"{incident} got no load: {jvm.stderr()}"
        service.begin(incident.fault)
        began, seconds = time.monotonic(), None
        while (elapsed := time.monotonic() - began) < incident.patience + GRACE_SECONDS:
            if seconds is None and any(jvm.folder.glob("jfrview-*/*/incidents/*.jfr")):
                seconds = elapsed
            time.sleep(0.5)
        jvm.kill()
        if keep:
            copy = (
                keep / f"{incident.service}-{incident.fault}{len(incident.options)}-{jdk.version}"
            )
            for kept in [*jvm.folder.glob("jfrview-*"), *jvm.folder.glob("20*")]:
                shutil.copytree(kept, copy / kept.name, dirs_exist_ok=True)
        captured = incidents_in(jvm.folder)
        findings = [row for one in captured[:1] for row in rows_of("triage", one["path"])]
        again = [row for row in findings if row["severity"] != "info"][:1]
        return Outcome(incident, jdk.version, captured, seconds, again)


def leave_alone(name: str, jdk: Jdk, seconds: int = FAULTY_SECONDS) -> list[str]:
    """The incidents of a healthy service that starts, idles, has load, twice that, and idles."""
    with tempfile.TemporaryDirectory() as folder, scene(name, jdk, Path(folder)) as service:
        for load in (0, 1, 1, 2, 2, 0):
            service.set_load(load)
            time.sleep(seconds)
        assert service.has_served(), f"{name} got no load"
        for jvm in service.jvms:
            status = jvm.status()
            assert status["screenings"] > 0 and not status["degraded"], status
        found = [one for jvm in service.jvms for one in incidents_in(jvm.folder)]
        return [f"JDK {jdk.version} {name}: {describe(one)}" for one in found]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", help="services, faults or healthy")
    parser.add_argument("--at-once", type=int, default=6, help="how many run at the same time")
    parser.add_argument("--keep", type=Path, help="a folder for the stores and repositories")
    parser.add_argument("--jdks", type=int, nargs="+", default=(8, 17, 25))
    arguments = parser.parse_args()
    jdks = all_jdks(arguments.jdks)
    cases = cases_for(jdks, arguments.only)

    def play_one(case: tuple[Incident, Jdk]) -> Outcome:
        outcome = play(*case, arguments.keep)
        print(outcome, flush=True)
        return outcome

    played, watched = [], []
    for is_heavy, at_once in [(False, arguments.at_once), (True, arguments.at_once // 2 or 1)]:
        with ThreadPoolExecutor(at_once) as pool:
            for name, versions in VERSIONS_OF.items():
                if is_heavy or "healthy" not in (arguments.only or ["healthy"]):
                    continue
                for jdk in (one for one in jdks if one.version in versions):
                    watched.append(pool.submit(leave_alone, name, jdk))
                    time.sleep(STAGGER)
            for case in (one for one in cases if one[0].is_heavy == is_heavy):
                played.append(pool.submit(play_one, case))
                time.sleep(STAGGER)
    outcomes = [one.result() for one in played]
    alarms = [alarm for one in watched for alarm in one.result()]
    delays = [one.seconds for one in outcomes if one.seconds is not None] or [0]
    named = sum(one.is_named() for one in outcomes)
    print(*alarms, f"Incidents of {len(watched)} healthy services: {len(alarms)}", sep="\n")
    print(
        f"Of {len(outcomes)} faults, {sum(bool(one.captured) for one in outcomes)} were captured, "
        f"after a median of {statistics.median(delays):.0f} s, and "
        f"{sum(len(one.captured) > 1 for one in outcomes)} more than once. The incident names the "
        f"guilty method in {named}, and a triage of its file in "
        f"{sum(one.is_named_again() for one in outcomes)}."
    )
    sys.exit(bool(alarms) or named < len(outcomes))


if __name__ == "__main__":
    main()

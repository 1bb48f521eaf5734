"""A host with twenty JVMs."""

import json
import os
import tempfile
import time
from pathlib import Path

from bench.results import Results, Times
from harness.jdks import VERSIONS, Jdk, find_jdk
from harness.namespace import Namespace

JVMS = 20
RUNS = 7
RECORDED_SECONDS = 120


def twenty_jvms(_: Jdk, results: Results) -> None:
    if os.geteuid() != 0:
        results.add("Twenty JVMs", "not measured: a pid namespace needs root", met=False)
        return
    jdks = list(filter(None, map(find_jdk, VERSIONS)))
    with tempfile.TemporaryDirectory() as folder, Namespace(Path(folder)) as host:
        jvms = [host.start(jdks[i % len(jdks)], "-Xmx128m") for i in range(JVMS)]
        time.sleep(RECORDED_SECONDS)

        def measure(name: str, *words: str, limit: int = 0) -> str:
            times = Times()
            for _run in range(RUNS):
                answer = times.take(lambda: host.jfrview(*words).stdout)
                time.sleep(2)
            target = f"under {limit:,} ms" if limit else ""
            results.add(name, str(times), target=target, met=not limit or times.median < limit)
            return answer

        def triage(name: str) -> None:
            answer = json.loads(measure(name, "triage", "--format=json", "all", limit=2000))
            if sum(jvm["checked"] for jvm in answer["jvms"]) != JVMS:
                raise RuntimeError(f"not all were checked: {answer['jvms']}")

        triage(f"`triage all`, {JVMS} JVMs")
        measure(f"`list`, {JVMS} JVMs", "list")
        measure(f"`metrics all`, {JVMS} JVMs", "metrics", "all")
        jvms[-1].freeze()
        triage(f"`triage all`, {JVMS} JVMs of which one is stopped")

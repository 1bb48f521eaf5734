"""No recording starts without room on the heap, and a full heap gets nothing more from the agent.
scripts/stress heaps finds the limit for each collector."""

import json
import time

import pytest

from harness.heaps import collectors_of, hold, options_of
from harness.jvm import agent_option, wait_until
from support.tools import answer, failure_of, output_of, values

FATAL = "-XX:+ExitOnOutOfMemoryError"


@pytest.mark.parametrize(("heap", "held"), [(16, 13), (32, 28), (64, 60), (128, 124)])
def test_a_heap_without_room_gets_no_recording(jdk, heap, held):
    options = [f"-Xmx{heap}m", "-XX:+UseSerialGC"]
    if jdk.version > 8 and hold(jdk, [f"-Xmx{heap}m", "-XX:+UseG1GC"], held, 0.5).survives:
        options[1] = "-XX:+UseG1GC"
    elif heap > 32:
        # The serial collector keeps a thirtieth empty.
        held -= heap // 30
    outcome = hold(jdk, [*options, agent_option()], held, 1)
    assert (outcome.survives, outcome.records) == (True, False)
    assert "no recording was started: the Java heap has " in outcome.message


def test_each_collector_records_where_there_is_room_and_not_where_there_is_none(jdk):
    for collector in collectors_of(jdk):
        options = [*options_of(collector), agent_option()]
        # Epsilon frees nothing, and ZGC wastes the most.
        roomy = {"Epsilon": 512, "Z": 128, "generational Z": 128}.get(collector, 32)
        outcome = hold(jdk, [*options, f"-Xmx{roomy}m"], 8, 0)
        assert (collector, outcome.survives, outcome.records) == (collector, True, True)
        held = {"Epsilon": 20, "Z": 48, "generational Z": 48, "Parallel": 50}.get(collector, 56)
        if jdk.version == 11 and collector == "Z":
            held = 20
        outcome = hold(jdk, [*options, "-Xmx64m"], held, 0)
        assert (collector, outcome.survives, outcome.records) == (collector, True, False)


@pytest.mark.parametrize("options", [[], ["record=false"]], ids=["recording", "reading"])
def test_attaching_to_a_tight_heap(launch, options):
    # With survivor spaces so small, all that is free can be used.
    heap = ["-Xmx64m", "-XX:+UseSerialGC", "-XX:SurvivorRatio=200"]
    jvm = launch(FATAL, *heap, agent=None, program=["Faults", "tight", "1500"])
    if options:
        assert "No recording is running" in output_of("attach", str(jvm.pid), *options)
    else:
        assert "to spare, and a recording needs 6.0 MB" in failure_of("attach", str(jvm.pid))
    assert "no recording is being written" in jvm.ask("JFR.view triage")
    jvm.send("end")
    assert jvm.process.wait(30) == 0


@pytest.mark.jdks(8, 25)
def test_it_starts_once_there_is_room(launch):
    options = [FATAL, "-Xmx64m", "-XX:+UseG1GC"]
    jvm = launch(*options, program=["Faults", "hold", "56"], recording=False)
    wait_until(lambda: "the Java heap has" in jvm.stderr(), "it has refused")
    jvm.send("let go")
    wait_until(lambda: jvm.status()["recording"] == "running", "it records")
    assert jvm.status()["degraded"] is None


@pytest.mark.jdks(8, 11, 25)
@pytest.mark.parametrize(
    "collector",
    [
        ["-XX:+UseParallelGC"],
        pytest.param(["-XX:+UseParallelGC", "-XX:-UsePerfData"], marks=pytest.mark.full),
        ["-XX:+UseG1GC"],
    ],
    ids=["parallel", "no-counters", "g1"],
)
def test_a_full_heap_costs_the_users_dump_nothing(launch, tmp_path, collector):
    mine = "-XX:StartFlightRecording=name=mine"
    jvm = launch(*collector, "-Xms16m", "-Xmx256m", mine, program=["Faults", "fill"])
    jvm.send("leak")
    jvm.expect("full")
    # Long enough for a rotation to fall due on JDK 8 and 11.
    for _ in range(9):
        jvm.ask("JFR.view triage")
        time.sleep(1)
    assert "the heap is full" in jvm.status()["degraded"]
    assert "or close the chunk, since the heap is full" in jvm.ask("JFR.view triage")
    jvm.send("recover")
    jvm.expect("ready")
    wait_until(lambda: jvm.status()["degraded"] is None, "it is well again")
    assert jvm.status()["recording"] == "running"
    jvm.ask(f"JFR.dump name=mine filename={tmp_path}/mine.jfr")
    assert not answer("view", "gc", tmp_path / "mine.jfr")["partial"]
    assert len(list(jvm.folder.glob("20*/*.part"))) <= 1
    collections = "SELECT COUNT(*), MAX(gcId) - MIN(gcId) + 1 FROM GarbageCollection"
    ((recorded, numbered),) = values("query", collections, tmp_path / "mine.jfr")
    assert recorded == numbered or "-XX:+UseG1GC" in collector
    assert json.loads(jvm.ask("JFR.view gc format=json"))["rows"]

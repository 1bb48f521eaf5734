"""Triage on recordings that are made to order. test_gallery.py has the real programs."""

import re
import shlex

import pytest

from support.chunks import (
    MS,
    NOON,
    SECOND,
    START,
    STRING,
    Chunk,
    Field,
    java_class,
    stack,
    thread,
)
from support.recordings import PUBLIC_NAMES
from support.service import MB, SECONDS, Service, found
from support.tools import answer, jfrview, output_of, public_recording, saved


@pytest.fixture
def triage(tmp_path):
    return lambda *chunks, options=(): answer("triage", *options, saved(tmp_path, *chunks))


def throttled():
    """A quota of 2 cores, all used from 12:04:00 to 12:06:00."""
    service = Service(quota=2).load(lambda second: 2 if 240 < second <= 360 else 0.125)
    for second in range(0, SECONDS, 30):
        slices = 8 * min(max(second - 240, 0), 120)
        counts = {"cpuElapsedSlices": 10 * second, "cpuThrottledSlices": slices}
        service.at(second, "ContainerCPUThrottling", **counts, cpuThrottledTime=slices * 50 * MS)
    for second in range(SECONDS):
        method = "com.shop.Cart.total" if 240 <= second < 375 else "com.shop.Main.idle"
        service.at(second, "ExecutionSample", stackTrace=stack("java.util.HashMap.hash", method))
    return service


def test_a_container_at_its_quota_on_a_large_machine(triage):
    reply = triage(throttled())
    assert found(reply) == [("warning", "cpu-saturation"), ("warning", "container-throttling")]
    cpu, throttling = reply["rows"]
    assert cpu["evidence"] == (
        "For 2 min, the JVM's CPU usage in cores was 2 out of 2. "
        "The machine as a whole was 30% busy."
    )
    assert cpu["responsible"].startswith("com.shop.Cart.total(), in 100% of the CPU samples")
    assert cpu["since"].startswith("2023-11-15T12:04:00.0")
    assert throttling["evidence"].startswith(
        "For 2 m 1 s, the container used up its CPU quota in 80% of the scheduling periods."
    )
    assert throttling["evidence"].endswith("Its quota in cores is 2.")
    assert (reply["vitalSigns"]["cpu"], reply["vitalSigns"]["cpuLimit"]) == (0.5, 2)
    assert found(triage(throttled(), options=["--to=12:03:59"])) == []


def test_the_screen(tmp_path):
    path = saved(tmp_path, throttled().heap(lambda _: 100))
    assert output_of("triage", "--width=72", "--limit=1", path) == f"""
Triage of 12:00:00 - 12:10:00

CPU               Heap after GC        GC pauses   Allocation   Threads
0.50 of 2 cores   100.0 MB of 1.0 GB   0.01%       5.0 MB/s     N/A

WARNING   The JVM is using all the CPU available to it
          For 2 min, the JVM's CPU usage in cores was 2 out of 2. The
          machine as a whole was 30% busy.
  Who     com.shop.Cart.total(), in 100% of the CPU samples (120
          samples)
  Path    Cart.total > HashMap.hash
  Since   12:04:00, until 12:06:00
  Next    jfrview view hot-application-methods --from 12:04:00 --to 12:06:00 {path}

The limit leaves out 1 more. 16 of 47 rules were checked.
"""  # fmt: skip


def slow_reads(port, address="10.1.2.3", code="com.shop.Stock.ask"):
    call = {"host": "", "address": address, "port": port, "stackTrace": stack(code)}
    return Service().repeat(range(100, 200), "SocketRead", duration=900 * MS, **call)


def errors(name):
    error = {"thrownClass": java_class(name), "stackTrace": stack("com.shop.Tree.walk")}
    return Service().repeat([100 + tenth / 10 for tenth in range(70)], "JavaErrorThrow", **error)


def operation(name, duration):
    return Service().at(9, "ExecuteVMOperation", duration=duration, operation=name, safepoint=True)


def pauses(length):
    service = Service()
    for second in range(300, 420):
        service.collect(second, 100, pause=length)
    return service


def dumps(*deadlocked):
    service = Service()
    for second, has in deadlocked:
        service.at(second, "ThreadDump", result="Found one Java-level deadlock:" if has else "Fine")
    return service


CASES = {
    "a flat heap": (lambda: Service().heap(lambda _: 300), None),
    "a saw of promoted garbage": (lambda: Service().heap(lambda s: 200 + s % 140 * 2), None),
    "a cache that has warmed up": (lambda: Service().heap(lambda s: min(100 + 2 * s, 500)), None),
    "one step": (lambda: Service().heap(lambda s: 100 if s < 300 else 400), None),
    "unconfirmed growth": (lambda: Service().heap(lambda s: 100 + s // 10), "info heap-growth"),
    "a slow leak": (
        lambda: Service().heap(lambda s: 100 + s // 10, "G1Old"),
        "warning heap-growth",
    ),
    "a speck in a large heap": (
        lambda: Service().heap(lambda s: 10 + s // 80, "G1Old"),
        "info heap-growth",
    ),
    "a late leak": (lambda: Service().heap(lambda s: max(100, s - 150)), "warning heap-growth"),
    "a leak at its end": (lambda: Service().heap(lambda s: 400 + s, "Z"), "critical heap-growth"),
    "a full heap": (lambda: Service().heap(lambda _: 900, "Z"), "critical heap-full"),
    "a heap that recovered": (lambda: Service().collect(5, 990, "Z").collect(9, 99, "Z"), None),
    "a full collection under G1": (lambda: Service().collect(9, 9, "G1Full"), "warning full-gc"),
    "one under Parallel": (lambda: Service().collect(9, 9, "ParallelOld"), "info full-gc"),
    "pauses of 4%": (lambda: pauses(40 * MS), None),
    "pauses of 12%": (lambda: pauses(120 * MS), "warning gc-pressure"),
    "pauses of 40%": (lambda: pauses(400 * MS), "critical gc-pressure"),
    "a long pause": (lambda: Service().collect(9, 9, pause=SECOND), "warning long-gc-pause"),
    "stalls": (
        lambda: Service().repeat(range(70, 80), "ZAllocationStall", duration=MS),
        "warning allocation-stalls",
    ),
    "a heap dump": (lambda: operation("HeapDumper", 3 * SECOND), "warning long-safepoints"),
    "a short operation": (lambda: operation("ThreadDump", 900 * MS), None),
    "a burst of CPU": (lambda: Service(2).load(lambda s: 2 if s < 25 else 0.1), None),
    "CPU for minutes": (lambda: Service(2).load(lambda _: 1.9), "critical cpu-saturation"),
    "the same with no quota": (lambda: Service().load(lambda _: 1.9), None),
    "near the memory limit": (
        lambda: Service(2).at(9, "ResidentSetSize", size=1900 * MB),
        "warning container-memory",
    ),
    "a slow database": (lambda: slow_reads(5432), "warning slow-sockets"),
    "a client that keeps alive": (lambda: slow_reads(51234), None),
    "the JDK's own socket": (lambda: slow_reads(1099, code="java.rmi.Server.run"), None),
    "errors": (lambda: errors("java.lang.StackOverflowError"), "warning errors"),
    "errors of linkage": (lambda: errors("java.lang.NoSuchMethodError"), None),
    "lost events": (lambda: Service().at(9, "DataLoss", amount=MB), "warning lost-events"),
    "a deadlock": (lambda: dumps((1, False), (99, True)), "critical deadlock"),
    "one that was broken": (lambda: dumps((1, True), (99, False)), None),
}


@pytest.mark.parametrize("case", CASES)
def test_thresholds(case, triage):
    make, expected = CASES[case]
    assert found(triage(make()))[:1] == ([tuple(expected.split())] if expected else [])


def test_when_it_began_and_how_old_the_evidence_is(triage):
    for case, since in [("a late leak", "12:04:15"), ("pauses of 12%", "12:05:00")]:
        assert triage(CASES[case][0]())["rows"][0]["since"][11:19] == since
    (deadlock,) = triage(dumps((1, False), (90, True), (120, True)))["rows"]
    assert deadlock["since"][11:19] == "12:01:30"
    assert "seen at 12:02:00, 8 min before the end of the window" in deadlock["evidence"]


@pytest.mark.parametrize("name", ["plain", 'it\'s "$(touch x)" \x1b[2J é', "--help", "a" * 400])
def test_the_next_command_runs_as_it_stands(name, tmp_path):
    service = Service(quota=2)
    service.repeat(range(200, 400, 10), "ThreadCPULoad", eventThread=thread(name), user=0.5)
    sample = {"sampledThread": thread(name), "stackTrace": stack("com.shop.Poller.poll")}
    service.repeat(range(190, 390), "ExecutionSample", **sample)
    service.at(300, "ExecutionSample", sampledThread=thread("other", 2), stackTrace=stack("a.B.c"))
    (folder := tmp_path / "it's here").mkdir()
    text = output_of("triage", saved(folder, service))
    assert "\x1b" not in text
    tool, *words = shlex.split(re.search(r"^  Next +(.*)", text, re.M)[1])
    assert tool == "jfrview"
    assert [(row["method"], row["samples"]) for row in answer(*words)["rows"]] == [
        ("com.shop.Poller.poll()", 200)
    ]


def test_fail_on(tmp_path):
    path = saved(tmp_path, throttled())
    for severity, status in [("info", 3), ("warning", 3), ("critical", 0), ("bad", 2)]:
        assert jfrview("triage", "--fail-on", severity, path).returncode == status
    assert "WARNING" in jfrview("triage", "--fail-on=warning", path).stdout
    empty = jfrview("triage", "--fail-on=warning", "--from=13:00", path)
    assert empty.returncode == 1
    assert "Nothing was checked" in empty.stdout
    assert "The recording covers 12:00:00 - 12:10:00" in empty.stderr


def test_it_says_what_it_could_not_check(triage):
    notes = [note["message"] for note in triage(Service())["notes"] if note["code"] == "unchecked"]
    assert any("required events" in note and "pinned-threads" in note for note in notes)
    assert any(
        "does not say whether they were switched on" in note and "errors" in note for note in notes
    )
    stale = triage(dumps((1, False)))["notes"]
    assert any(re.search("no thread dump.*: deadlock.$", note["message"]) for note in stale)


def test_a_health_check_fails_if_no_rule_can_be_checked(tmp_path):
    result = jfrview("triage", "--fail-on=warning", saved(tmp_path, Chunk()))
    assert (result.returncode, "lacks the events that the rules need" in result.stderr) == (1, True)


def test_a_steady_fault_began_before_its_worst_minute(triage):
    service = Service().repeat(range(130, 600), "ZAllocationStall", duration=MS).collect(9, 9)
    service.repeat(range(400, 410), "ZAllocationStall", duration=MS)
    assert triage(service)["rows"][0]["since"].startswith("2023-11-15T12:02:10")


def test_a_slip_in_a_rule_is_not_health(triage, tmp_path):
    (rules := tmp_path / "rules.sql").write_text("""
        RULE field SELECT 'info' AS severity FROM CPULoad WHERE jvmUsr > 0;
        RULE type SELECT 'info' AS severity FROM CPULod;
        RULE absent NEEDS shop.Order SELECT 'info' AS severity FROM shop.Order HAVING COUNT(*) < 5;
        """)
    reply = triage(throttled(), options=["--views", rules])
    assert "absent" not in [row["rule"] for row in reply["rows"]]
    notes = "\n".join(note["message"] for note in reply["notes"])
    assert "has no field 'jvmUsr': field." in notes
    assert "no event type CPULod: type." in notes
    assert re.search("does not provide the required events: absent, ", notes)


def test_a_profiler_beside_the_jvm_does_not_hide_it(tmp_path):
    reply = answer("triage", public_recording("grafana-event-with-type-zero", tmp_path))
    assert reply["vitalSigns"]["heap"] > 0


def test_events_of_another_shape_spoil_only_their_rules(triage):
    service = throttled()
    service.event_type("jdk.DataLoss", "Other", START, Field("amount", STRING))
    reply = triage(service)
    assert found(reply)[0] == ("warning", "cpu-saturation")
    assert any(
        "usual fields" in note["message"] and "lost-events" in note["message"]
        for note in reply["notes"]
    )


def test_damage_is_a_finding(triage):
    reply = triage(bytes(Service()) + bytes(Service(start=NOON + SECONDS * SECOND))[:-99])
    assert (found(reply), reply["partial"]) == ([("warning", "missing-data")], True)


def test_the_other_formats(tmp_path):
    path = saved(tmp_path, throttled())
    lines = output_of("triage", "--format=csv", path).splitlines()
    assert (lines[0], len(lines)) == (
        "severity,rule,finding,evidence,responsible,since,next,path,call,until,jvm,symptoms",
        3,
    )
    markdown = output_of("view", "--format=markdown", "triage", path)
    assert re.search(r"Cores Allowed:\*\* 2.*\| warning \| cpu-saturation \|", markdown, re.S)
    assert (
        "does not accept the options thread" in jfrview("view", "--thread=a", "triage", path).stderr
    )


def test_rules_of_your_own(triage, tmp_path):
    (rules := tmp_path / "rules.sql").write_text("""
        RULE cpu-saturation SELECT NULL AS severity FROM CPULoad LIMIT 1;
        RULE carts TITLE 'Carts are slow' EVIDENCE '{n} samples[ and {nothing}] of byte[], {part%}.'
        RESPONSIBLE '{method}' NEXT 'callers stack={method}* thread={nothing} limit={n}'
        SELECT 'critical' AS severity, APPLICATION_FRAME(stackTrace) AS method, COUNT(*) AS n,
               NULL AS nothing, 0.25 AS part, MIN(startTime) AS since
        FROM ExecutionSample GROUP BY method HAVING method LIKE '%Cart%';""")
    reply = triage(throttled(), options=["--views", rules])
    assert found(reply) == [("critical", "carts"), ("warning", "container-throttling")]
    assert reply["rows"][0]["evidence"] == "135 samples of byte[], 25%."
    options = f"--views {rules} --stack 'com.shop.Cart.total*' --limit 135 --from 12:04:00"
    assert f" callers {options} " in reply["rows"][0]["next"]


@pytest.mark.parametrize(
    ("rule", "error"),
    [
        ("EVIDENCE '{lost}' SELECT NULL AS severity FROM DataLoss", "has no column 'lost'"),
        ("SELECT 1 AS one FROM DataLoss", "must have a column named severity"),
        ("SELECT 'info' AS severity, 1 AS since FROM DataLoss", "named since, that must be a time"),
        ("SELECT 'dire' AS severity FROM CPUInformation", "the severity 'dire'"),
        ("FORM SELECT 'info' AS severity FROM DataLoss", "expected TITLE, DESCRIPTION, RANK"),
    ],
)
def test_a_wrong_rule(rule, error, tmp_path):
    (rules := tmp_path / "rules.sql").write_text(f"RULE mine {rule};")
    result = jfrview("triage", "--views", rules, saved(tmp_path, Service()))
    assert (result.returncode, result.stdout) == (2, "")
    assert error in result.stderr


@pytest.mark.parametrize("name", PUBLIC_NAMES)
def test_the_rules_fit_other_writers_and_versions(name, tmp_path):
    reply = answer("triage", public_recording(name, tmp_path))
    assert [note for note in reply["notes"] if "usual fields" in note["message"]] == []
    assert [row for row in reply["rows"] if "N/A" in row["evidence"]] == []

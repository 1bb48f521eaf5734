"""Each kind of sample, from each writer; and that sampled data says so."""

import csv
import io

import pytest

from harness.paths import PUBLIC_RECORDINGS
from support.chunks import (
    NOON,
    SECOND,
    STACK,
    START,
    STRING,
    THREAD,
    Chunk,
    Field,
    annotated,
    class_field,
    java_class,
    stack,
)
from support.recordings import PUBLIC_NAMES, WORKER, profile_chunk, sample
from support.tools import answer, jfrview, note_codes, output_of, public_recording, saved, values

CPU = (
    "hot-methods hot-application-methods hot-lines hot-methods-by-thread hot-methods-total "
    "flame-cpu"
)
ALLOCATION = "allocation-by-class allocation-by-site allocation-by-thread flame-allocation timeline"
EXCEPTIONS = "exception-by-type exception-by-message exception-by-site flame-exceptions"
LEAKS = "memory-leaks-by-class memory-leaks-by-site"
# The views that must have rows beside events of a type. It is written apart from the product's own
# table, so that a writer which that forgets shows here.
VIEWS_OF = {
    "ExecutionSample": CPU,
    "CPUTimeSample": CPU,
    "WallClockSample": f"{CPU} flame-wall",
    "MethodSample": f"{CPU} flame-wall",
    "ObjectAllocationSample": ALLOCATION,
    "ObjectAllocationInNewTLAB": ALLOCATION,
    "ObjectAllocationOutsideTLAB": ALLOCATION,
    "ObjectSample": ALLOCATION,
    "Malloc": "native-allocation-by-site flame-native",
    "JavaMonitorEnter": "blocked-by-site contention-by-site flame-locks",
    "JavaExceptionThrow": EXCEPTIONS,
    "JavaErrorThrow": EXCEPTIONS,
    "ExceptionSample": EXCEPTIONS,
    "ExceptionCount": "exception-count",
    "NativeMethodSample": "native-methods",
    "OldObjectSample": LEAKS,
    "HeapLiveObject": LEAKS,
}
READABLE = [
    *PUBLIC_NAMES,
    "grafana-event-with-type-zero",
    "jafar-datadog-deadlock",
    "jfrs-profiler-lock",
]


def messages(*words):
    return " ".join(note["message"] for note in answer(*words)["notes"])


def total(name, column, path):
    return sum(row[column] for row in answer("view", "limit=0", name, path)["rows"])


def test_all_public_recordings_are_listed(tmp_path):
    public_recording("jmc-8u60", tmp_path)
    names = {path.name.removesuffix(".jfr.gz") for path in PUBLIC_RECORDINGS.glob("*.gz")}
    assert names == {*READABLE, "jmc-8u60"}


@pytest.mark.parametrize("name", READABLE)
def test_no_view_is_empty_beside_samples_of_its_kind(name, tmp_path):
    path = public_recording(name, tmp_path)
    present = {row[0].rpartition(".")[2] for row in values("view", "types", path) if row[2]}
    assert {one for one in present if one.endswith("Sample")} <= VIEWS_OF.keys()
    for view in {view for one in present for view in VIEWS_OF.get(one, "").split()}:
        rows = values("view", "limit=0", view, path)
        assert rows, view
        # The first column names a method, a class, a thread or a stack.
        if view.endswith(("site", "methods")) and "leaks" not in view and len(rows) > 3:
            assert any(row[0] for row in rows), view


def test_application_code_without_class_loaders(tmp_path):
    path = public_recording("grafana-kafka-cpu-lock-alloc", tmp_path)
    rows = values("view", "limit=0", "hot-application-methods", path)
    assert rows[0][:2] == (
        "io.prometheus.jmx.JmxCollector$Receiver.recordBean" + rows[0][0][50:],
        155,
    )
    names = [name for name, *_ in rows if name]
    assert all("(" in name and not name.startswith(("java.", "sun.", "jdk.")) for name in names)
    assert not any("$$Lambda" in name for name in names)


@pytest.mark.parametrize(
    ("loader", "method", "is_own"),
    [
        (
            "jdk.internal.loader.ClassLoaders$PlatformClassLoader",
            "java.sql.Timestamp.valueOf",
            False,
        ),
        ("sun.misc.Launcher$ExtClassLoader", "sun.security.ec.ECDSASignature.sign", False),
        ("sun.misc.Launcher$ExtClassLoader", "org.bouncycastle.Signer.sign", True),
        ("sun.reflect.DelegatingClassLoader", "sun.reflect.GeneratedMethodAccessor1.invoke", False),
        ("jdk.internal.loader.ClassLoaders$AppClassLoader", "javax.servlet.Filter.doFilter", True),
    ],
)
def test_the_other_loaders_of_the_jdk(loader, method, is_own, tmp_path):
    trace = stack(method, "com.shop.Cart.total")
    trace["frames"][0]["method"]["type"]["classLoader"] = {"type": java_class(loader), "name": "a"}
    path = saved(tmp_path, sample(profile_chunk(), 1, trace))
    expected = method if is_own else "com.shop.Cart.total"
    query = "SELECT APPLICATION_FRAME(stackTrace), OWN_FRAME(stackTrace) FROM ExecutionSample"
    assert values("query", query, path) == [(f"{expected}()", "com.shop.Cart.total()")]


def wall_samples(path):
    """Also checks that they give a thread that lives throughout the length of the window."""
    query = """SELECT SUM(duration) / MAX(WINDOW_LENGTH()) AS share FROM THREAD_TIME()
               GROUP BY thread ORDER BY share DESC LIMIT 1"""
    assert values("query", query, path)[0][0] == pytest.approx(1, abs=0.03)
    assert total("flame-wall", "weight", path) == total("time-by-site", "total", path) > 0
    return values("query", "SELECT SUM(weight) FROM WALL_SAMPLES()", path)[0][0]


def test_wall_clock_samples(tmp_path):
    path = public_recording("grafana-wall", tmp_path)
    assert wall_samples(path) == total("hot-methods", "samples", path) == 26_246
    assert total("flame-cpu", "weight", path) == 834
    assert "sampler" in note_codes("view", "hot-application-methods", path)
    stacks = output_of("flame", "type=wall", "format=collapsed", path).splitlines()
    assert sum(int(line.rpartition(" ")[2]) for line in stacks) == total(
        "time-by-site", "total", path
    )
    path = public_recording("jfrs-profiler-multichunk", tmp_path)
    assert [wall_samples(path), total("flame-cpu", "weight", path)] == [8888, 673]
    path = public_recording("jmc-hotmethods", tmp_path)
    assert "undercounted" in note_codes("view", "flame-wall", path)


def test_an_empty_flame_graph_names_the_types_that_have_samples(tmp_path):
    path = public_recording("grafana-nativemem", tmp_path)
    assert "has samples for type=native." in jfrview("flame", "format=collapsed", path).stderr
    assert [(total("flame-native", "weight", path),)] == values(
        "query", "SELECT SUM(size) FROM Malloc", path
    )


def test_datadog(tmp_path):
    path = public_recording("jafar-datadog-deadlock", tmp_path)
    assert total("flame-cpu", "weight", path) == 14_202
    assert wall_samples(path) == 12_813
    sizes = values("query", "SELECT size, weight FROM ObjectSample", path)
    assert total("flame-allocation", "weight", path) == pytest.approx(sum(a * b for a, b in sizes))
    assert "ModelTraining" in values("view", "allocation-by-site", path)[0][0]
    reply = answer("view", "exception-by-type", path)
    assert (reply["rows"][0]["class"], reply["partial"]) == (
        "java.lang.UnsupportedOperationException",
        True,
    )
    assert "856,655 exceptions were counted" in reply["notes"][-1]["message"]
    findings = {row["rule"]: row for row in answer("triage", path)["rows"]}
    assert "pool [3] waits for a java.lang.Object that" in findings["deadlock"]["evidence"]
    assert findings["deadlock"]["responsible"].endswith("Deadlocker.calculateCostDiff:62")
    assert "ModelTraining" in findings["full-gc"]["responsible"]
    assert findings["full-gc"]["symptoms"] == ["gc-pressure", "allocation-rate"]


def test_two_samplers_of_one_thing_are_not_added_up(tmp_path):
    path = public_recording("grafana-event-with-type-zero", tmp_path)
    assert total("flame-cpu", "weight", path) == 996
    ((sampled,),) = values("query", "SELECT SUM(weight) FROM ObjectAllocationSample", path)
    assert 0.9 * sampled < total("flame-allocation", "weight", path) <= sampled


def allocating(start, name, field):
    chunk = Chunk(start=NOON + start * SECOND, length=60 * SECOND)
    chunk.event_type(name, None, START, THREAD, STACK, annotated(field, DataAmount="BYTES"))
    for second in range(60):
        chunk.add(name, startTime=second * SECOND, eventThread=WORKER, **{field: 100})
    return chunk


def test_an_answer_that_leaves_out_a_sampler_of_another_time_is_partial(tmp_path):
    old = allocating(0, "jdk.ObjectAllocationInNewTLAB", "tlabSize")
    path = saved(tmp_path, old, allocating(100, "jdk.ObjectAllocationSample", "weight"))
    assert "other-sampler" in note_codes("view", "flame-allocation", path)
    for window in ("to=12:01:30", "from=12:01:30"):
        reply = answer("view", window, "flame-allocation", path)
        assert (reply["rows"][0]["weight"], reply["partial"]) == (6000, False)


def test_a_short_chunk_does_not_change_the_sampler(tmp_path):
    def chunk(number, names):
        made = Chunk(start=NOON + number * SECOND, length=SECOND, one_jvm=True)
        for name in ("jdk.ExecutionSample", "jdk.CPUTimeSample"):
            made.event_type(name, None, START, STACK)
        for name in names:
            made.add(name, startTime=SECOND // 2)
        return made

    both = ["jdk.ExecutionSample", "jdk.CPUTimeSample"]
    path = saved(tmp_path, chunk(0, both), chunk(1, both[1:]))
    assert values("query", "from=12:00:01", "SELECT COUNT(*) FROM CPU_SAMPLES()", path) == [(0,)]


def test_the_tables_in_sql(tmp_path):
    path = saved(tmp_path, sample(profile_chunk(), 3, stack("a.B.c")))
    assert values(
        "query", "SELECT s.thread.javaThreadId, SUM(weight) FROM CPU_SAMPLES() s GROUP BY 1", path
    ) == [(1, 3)]
    assert list(answer("query", "SELECT * FROM CPU_SAMPLES()", path)["rows"][0]) == [
        *["endTime", "stackTrace", "thread", "weight", "running"]
    ]
    joined = "SELECT SUM(a.weight) FROM CPU_SAMPLES() a JOIN CPU_SAMPLES() b USING (thread)"
    assert values("query", joined, path) == [(9,)]
    assert values("query", "SELECT SUM(weight) FROM ALLOCATION_SAMPLES()", path) == [(None,)]
    assert "no field 'wieght'" in jfrview("query", "SELECT wieght FROM CPU_SAMPLES()", path).stderr


def test_a_share_of_few_samples_says_so_in_every_format(tmp_path):
    path = saved(tmp_path, sample(profile_chunk(), 89, stack("a.B.c")))
    said = "only 89 samples, so a share can be off by up to 10 percentage points"
    reply = answer("view", "hot-methods", path)
    assert (reply["samples"], reply["partial"], said in reply["notes"][0]["message"]) == (
        89,
        False,
        True,
    )
    for format in ("text", "csv", "markdown"):
        assert said in jfrview("view", f"format={format}", "hot-methods", path).stderr
    assert said in output_of("flame", path)
    assert said in output_of("report", path)
    path = saved(tmp_path, sample(profile_chunk(), 1000, stack("a.B.c")))
    assert note_codes("view", "hot-methods", path) == []


def throwing(throttles):
    chunk = Chunk()
    chunk.event_type("jdk.JavaExceptionThrow", None, START, STACK, class_field("thrownClass"))
    chunk.event_type("jdk.ExceptionStatistics", None, START, Field("throwables"))
    chunk.event_type("jdk.DataLoss", None, START, annotated("amount", DataAmount="BYTES"))
    chunk.event_type(
        "jdk.ActiveSetting", None, START, Field("id"), Field("name", STRING), Field("value", STRING)
    )
    for at, rate in enumerate(throttles):
        thrown = chunk.id_of("jdk.JavaExceptionThrow")
        chunk.add("jdk.ActiveSetting", startTime=at, id=thrown, name="throttle", value=rate)
    for second in range(10):
        at = second * SECOND
        chunk.add("jdk.ExceptionStatistics", startTime=at, throwables=second * 1000)
        chunk.add("jdk.JavaExceptionThrow", startTime=at, thrownClass=java_class("a.Failure"))
    return chunk


def test_throttled_events_are_partial_with_the_true_total(tmp_path):
    path = saved(tmp_path, throwing(["100/s", "off"]))
    assert answer("view", "exception-by-type", path)["partial"]
    said = messages("view", "from=12:00:05", "exception-by-type", path)
    assert "5,000 exceptions were counted in this window, and 5 (0.10%) recorded." in said
    assert answer("query", "SELECT COUNT(*) FROM JavaExceptionThrow", path)["partial"]
    assert not answer("view", "exception-count", path)["partial"]
    assert not answer("view", "exception-by-type", saved(tmp_path, throwing(["off"])))["partial"]


def test_an_empty_answer_beside_counted_exceptions_is_partial(tmp_path):
    path = saved(tmp_path, throwing(["100/s"]))
    reply = answer("view", "from=12:00:05", "thread=other", "exception-by-type", path)
    assert (reply["rows"], reply["partial"]) == ([], True)


def test_events_that_were_switched_on_late_make_an_answer_partial(tmp_path):
    chunk = throwing([])
    thrown = chunk.id_of("jdk.JavaExceptionThrow")
    for at, value in ((0, "false"), (4 * SECOND, "true")):
        chunk.add("jdk.ActiveSetting", startTime=at, id=thrown, name="enabled", value=value)
    path = saved(tmp_path, chunk)
    assert "switched off for a part of the window. 9,000 exceptions" in messages(
        "view", "exception-by-type", path
    )
    assert note_codes("view", "from=12:00:05", "exception-by-type", path) == []


def test_columns_of_other_writers_have_fields(tmp_path):
    path = public_recording("jafar-datadog-deadlock", tmp_path)
    assert all(row[0] for row in values("view", "hot-methods-by-thread", path))
    path = public_recording("jmc-jdk21", tmp_path)
    assert values("query", "SELECT class.name FROM LOCK_SAMPLES() LIMIT 1", path)[0][0]


def test_events_that_the_recorder_dropped_make_an_answer_partial(tmp_path):
    chunk = throwing([])
    chunk.add("jdk.DataLoss", startTime=2 * SECOND, amount=4096)
    path = saved(tmp_path, chunk)
    assert note_codes("view", "exception-by-type", path) == ["lost-events"]
    assert note_codes("view", "from=12:00:03", "exception-by-type", path) == []


@pytest.mark.jdks(25)
def test_partial_csv_through_jcmd_does_not_look_complete(launch):
    jvm = launch("-XX:StartFlightRecording=name=theirs", program=["Faults", "sockets"])
    jvm.send("go")
    jvm.expect("ready")
    rows = list(csv.DictReader(io.StringIO(jvm.ask("JFR.view socket-reads-by-host format=csv"))))
    assert rows[0]["#note"].startswith("Partial: Counts and sums may be too low")
    assert int(rows[0]["reads"]) > 0
    assert "\r\nsocket-reads-by-host,0,#note," in jvm.ask("JFR.view all-views format=csv")
    assert "#note" not in jvm.ask("JFR.view thread-count format=csv")

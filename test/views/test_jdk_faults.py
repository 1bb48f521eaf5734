"""The right answers in the cases where JDK 25 is wrong. docs/differences.md lists them."""

import collections
import re

import pytest

from harness.tables import rows_of
from support.chunks import (
    DURATION,
    MS,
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
    thread,
)
from support.recordings import profile_chunk, sample, shop_chunks
from support.tools import answer, jdk_events, jfrview, public_recording, saved, values, view

METHOD = Field("method", "jdk.types.Method", pooled=True)
MB = 1 << 20


def method(name):
    return stack(name)["frames"][0]["method"]


def chunk_of(name, fields, events, chunk=None):
    chunk = chunk or Chunk()
    chunk.event_type(name, None, START, *fields)
    for i, event in enumerate(events):
        chunk.add(
            name,
            **{"startTime": i * 1000} | dict(zip((one.name for one in fields), event, strict=True)),
        )
    return chunk


def notes(*words):
    return " ".join(note["message"] for note in answer(*words)["notes"])


def test_the_first_sample_of_an_old_thread(tmp_path):
    old, young = thread("old", 1), thread("young", 2)
    fields = [THREAD, class_field("objectClass"), annotated("weight", DataAmount="BYTES")]
    shorts, ints = java_class("[S"), java_class("[I")
    samples = [
        (old, shorts, 3000 * MB),
        (old, shorts, 3 * MB),
        (young, ints, 200 * MB),
        (young, ints, 97 * MB),
    ]
    chunk = chunk_of("jdk.ObjectAllocationSample", fields, samples)
    path = saved(tmp_path, chunk_of("jdk.ThreadStart", [THREAD], [[young]], chunk))
    assert values("view", "allocation-by-class", path) == [("int[]", 0.99), ("short[]", 0.01)]
    assert values("view", "allocation-by-thread", path) == [("young", 0.99), ("old", 0.01)]


@pytest.mark.parametrize("name", ["8-parallel", "21-g1"])
def test_on_real_jvms(name, fresh_recording):
    path = fresh_recording(name)
    assert ("the books do not balance", 3) in values("view", "exception-by-message", path)
    assert ("Failing.giveUp()", 3) in values("view", "exception-by-site", path)
    assert ("java.lang.NumberFormatException", 24) in values("view", "exception-by-type", path)
    assert len(values("view", "active-settings", path)) > 100
    loaders = [
        row[0] for row in values("view", "class-loaders", path) if "PluginLoader" in str(row[0])
    ]
    assert len(set(loaders)) == 2
    flags = dict(values("view", "jvm-flags", path))
    assert flags["InitialRAMPercentage"] == 1.5625
    assert flags["MaxMetaspaceSize"] > 2**63


def test_jdk_8_gets_the_same_facts_from_other_events(fresh_recording):
    path = fresh_recording("8-parallel")
    assert values("view", "allocation-by-thread", path)[0][0] == "allocator"
    assert values("view", "compiler-statistics", path)[0][-1] > 0
    assert values("view", "memory-leaks-by-class", path)[0][2] > 0
    assert values("view", "blocked-by-system-gc", path)
    assert values("view", "compiler-configuration", path)[0][1:] == (None, True)
    assert "no event type jdk.Deoptimization" in notes("view", "deoptimizations-by-site", path)


def test_the_allocations_that_set_off_a_collection_on_jdk_8(fresh_recording):
    # Which allocation fills the young generation is chance, so the JDK's events are the measure.
    path = fresh_recording("8-parallel")
    sizes = collections.defaultdict(list)
    for event in jdk_events("AllocationRequiringGC", path):
        trace = event["stackTrace"]
        methods = [frame["method"] for frame in trace["frames"]] if trace else []
        # Only the program's classes have no package.
        names = [
            f"{one['type']['name']}.{one['name']}"
            for one in methods
            if not one["hidden"] and "/" not in one["type"]["name"]
        ]
        sizes[names[0] if names else None].append(event["size"])
    assert any(str(name).startswith("Memory.") for name in sizes)
    assert {
        name and name.partition("(")[0]: (count, total)
        for name, count, total in values("view", "gc-allocation-trigger", path)
    } == {name: (len(each), sum(each)) for name, each in sizes.items()}


def test_both_agents_and_frames_in_stack_order(fresh_recording):
    path = fresh_recording("21-g1")
    agents = {
        name.rpartition("/")[2]: options
        for _, _, name, options in values("view", "jdk-agents", path)
    }
    assert agents.keys() == {"everything.jar", "jdwp"}
    assert agents["everything.jar"] == "mode=quiet"
    frames = [row["Stack Trace"] for row in rows_of(view("blocked-by-system-gc", path))]
    assert frames[:2] == ["java.lang.Runtime.gc()", "java.lang.System.gc()"]


def test_locks_by_address_and_sites_by_method(tmp_path):
    fields = [
        DURATION,
        THREAD,
        STACK,
        class_field("monitorClass"),
        annotated("address", MemoryAddress=True),
    ]
    lock = java_class("java.lang.Object")
    waits = [
        (
            (i + 1) * MS,
            thread(f"t{i}", i + 1),
            stack("a.B.enter", f"a.B.caller{i}"),
            lock,
            16 + i // 2,
        )
        for i in range(4)
    ]
    path = saved(tmp_path, chunk_of("jdk.JavaMonitorEnter", fields, waits))
    assert [row[::2] for row in values("view", "contention-by-address", path)] == [(17, 2), (16, 2)]
    assert values("view", "contention-by-site", path) == [("a.B.enter()", 4, 2.5 * MS, 4 * MS)]


def test_calls_in_both_directions(tmp_path):
    calls = [(method("a.B.ping"), stack("a.B.pong")), (method("a.B.pong"), stack("a.B.ping"))] * 5
    path = saved(tmp_path, chunk_of("jdk.MethodTrace", [METHOD, STACK], calls))
    assert values("view", "method-calls", path) == [
        ("a.B.ping()", "a.B.pong()", 5),
        ("a.B.pong()", "a.B.ping()", 5),
    ]


def test_a_missing_field_is_only_a_missing_value(tmp_path):
    path = saved(tmp_path, chunk_of("jdk.ContainerIOUsage", [Field("serviceRequests")], [[7]]))
    assert values("view", "container-io-usage", path) == [(7, None)]
    assert "does not record 'Block IO Transfer'" in notes("view", "container-io-usage", path)


def test_two_sites_in_one_method(tmp_path):
    fields = [METHOD, Field("lineNumber", "int"), Field("bci", "int")]
    path = saved(
        tmp_path,
        chunk_of("jdk.Deoptimization", fields, [(method("a.B.f"), 3, 1), (method("a.B.f"), 4, 9)]),
    )
    assert values("view", "deoptimizations-by-site", path) == [
        ("a.B.f()", 3, 1, 1),
        ("a.B.f()", 4, 9, 1),
    ]


def test_one_count_of_exceptions_says_nothing(tmp_path):
    path = saved(tmp_path, chunk_of("jdk.ExceptionStatistics", [Field("throwables")], [[40]]))
    assert values("view", "exception-count", path) == [(None,)]
    assert "unknown" in notes("view", "exception-count", path)


def test_types_without_labels_and_from_later_chunks(tmp_path):
    late = chunk_of("t.Late", [], [[]] * 4, Chunk(start=NOON + 10 * SECOND))
    path = saved(tmp_path, chunk_of("t.Early", [], [[]] * 3), late)
    assert values("view", "events-by-count", path) == [("t.Late", 4), ("t.Early", 3)]
    assert values("view", "recording", path)[0][::4] == (7, None)
    assert [len(one["rows"]) for one in answer("view", "all-events", path)["views"]] == [3, 4]


def test_an_event_that_is_switched_off_is_named(tmp_path):
    chunk = chunk_of("jdk.SafepointBegin", [Field("safepointId")], [[1]])
    for name in ("jdk.SafepointEnd", "jdk.FileRead", "jdk.FileWrite"):
        chunk_of(name, [Field("safepointId")], [], chunk)
    settings = [
        ("jdk.SafepointEnd", "enabled", "false"),
        ("jdk.FileRead", "enabled", "false"),
        ("jdk.FileWrite", "threshold", "20 ms"),
    ]
    fields = [Field("id"), Field("name", STRING), Field("value", STRING)]
    path = saved(
        tmp_path,
        chunk_of(
            "jdk.ActiveSetting",
            fields,
            [(chunk.id_of(name), *rest) for name, *rest in settings],
            chunk,
        ),
    )
    assert values("view", "safepoints", path)[0][1] is None
    assert "--events jdk.SafepointEnd" in notes("view", "safepoints", path)
    assert "jdk.FileRead is switched off" in notes("view", "file-reads-by-path", path)
    assert re.search("Nothing happened.* 20 ms or more", notes("view", "file-writes-by-path", path))


def test_a_thread_that_began_before_the_recording(tmp_path):
    chunk = chunk_of("jdk.ThreadStart", [THREAD, STACK], [(thread("running", 1), stack())])
    path = saved(tmp_path, chunk_of("jdk.ThreadEnd", [THREAD], [[thread("ended", 2)]], chunk))
    rows = [
        (row["Thread"], row["Stack Trace"], row["Duration"])
        for row in rows_of(view("thread-start", path))
    ]
    assert rows == [("running", "N/A", "Indefinite"), ("ended", "N/A", "N/A")]


def test_namesakes_hidden_frames_and_largest_first(tmp_path):
    trace = stack("a.B$$Lambda.get", "a.B.caller")
    threads = [thread("twin", 1), thread("twin", 2), thread("", 3)]
    chunk = chunk_of(
        "jdk.ObjectAllocationSample",
        [THREAD, STACK, Field("weight")],
        [(one, trace, 5) for one in threads],
    )
    chunk_of(
        "jdk.AllocationRequiringGC",
        [STACK, Field("size")],
        [(stack("a.B.small"), 1), (stack("a.B.large"), 9)],
        chunk,
    )
    path = saved(tmp_path, chunk)
    assert [row[0] for row in values("view", "allocation-by-thread", path)] == [
        "#3",
        "twin (#1)",
        "twin (#2)",
    ]
    assert values("view", "allocation-by-site", path) == [("a.B.caller()", 1)]
    assert [row[0] for row in values("view", "gc-allocation-trigger", path)] == [
        "a.B.large()",
        "a.B.small()",
    ]


def test_wall_clock_and_native_samples(tmp_path):
    samples = [
        (stack("libc.so.6.accept()L;"), "STATE_SLEEPING"),
        (stack(".do_fault(Lk;)L;"), "STATE_RUNNABLE"),
    ]
    path = saved(
        tmp_path, chunk_of("jdk.ExecutionSample", [STACK, Field("state", STRING)], samples)
    )
    assert [row[0] for row in values("view", "hot-methods", path)] == ["accept", "do_fault"]
    assert "wall-clock" in notes("view", "hot-methods", path)


def test_samples_with_weights(tmp_path):
    path = public_recording("grafana-wall", tmp_path)
    assert sum(row[1] for row in values("view", "--limit", "0", "hot-methods", path)) == 26_246
    samples = [(stack("a.B.f"), 3), (stack("a.B.g"), 1)]
    path = saved(tmp_path, chunk_of("datadog.ExecutionSample", [STACK, Field("weight")], samples))
    assert values("view", "hot-methods", path) == [("a.B.f()", 3, 0.75), ("a.B.g()", 1, 0.25)]


def test_a_batch_whose_events_differ_in_time(tmp_path):
    rows = values("view", "finalizers", public_recording("jmc-jdk18-finalizers", tmp_path))
    assert rows[0][:2] == ("my_package.Main$MyFinalizableObject", 3_026_705)


def test_a_collection_without_a_generation(tmp_path):
    types = {row[2] for row in values("view", "gc", public_recording("jmc-full_gc_g1", tmp_path))}
    assert "G1New" in types


def test_help_lists_every_view_and_width_is_kept(tmp_path):
    path = saved(tmp_path, *shop_chunks())
    listed = jfrview("help", "view").stdout
    assert [
        one["view"]
        for one in answer("view", "all-views", path)["views"]
        if f"  {one['view']} " not in listed
    ] == []
    assert "Execution: " in view("--verbose", "all-views", path)
    for width in range(8, 70):
        assert (
            max(
                len(line)
                for line in view("--width", str(width), "ExecutionSample", path).split("\n")[3:]
            )
            <= width
        )


def test_configuration_from_before_the_window(tmp_path):
    first = chunk_of(
        "jdk.JVMInformation", [Field("pid")], [[42]], sample(profile_chunk(), 2, stack("a.B.f"))
    )
    path = saved(tmp_path, first)
    assert values("view", "--maxage", "2s", "jvm-information", path)[0][0] == 42
    assert "before the window" in notes("view", "--maxage", "2s", "jvm-information", path)
    assert values("view", "--maxage", "2s", "events-by-count", path) == []

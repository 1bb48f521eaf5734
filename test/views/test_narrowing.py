"""from, to, thread and stack, and the views that go with them."""

import datetime
import json
import os
import subprocess

import pytest

from harness.paths import TOOL
from support import recordings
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
    stack,
    thread,
)
from support.recordings import CASHIER, WORKER, profile_chunk, sample
from support.tools import answer, jdk_events, jfrview, output_of, saved, values

PARSE, HASH = "com.shop.Parser.parse(String, int[][], Map$Entry)", "java.util.HashMap.hash(Object)"
CHECKOUT, MAIN = "com.shop.Cart.checkout()", "com.shop.Main.main(String[])"
COUNT = "SELECT COUNT(*) FROM ExecutionSample"


@pytest.fixture
def shop(tmp_path):
    """1,230 samples at 12:00:01, 50 at 12:00:12, 7 at 12:00:18 and 2 at 12:00:21."""
    return saved(tmp_path, recordings.shop())


@pytest.mark.parametrize(
    ("words", "count", "span"),
    [
        ("--from 12:00:12", 59, ("12", "30")),
        ("--from 12:00:12.5", 9, ("12", "30")),
        ("--to 12:00:12", 1230, ("00", "12")),
        ("--from 12:00:05 --to 12:00:19", 57, ("05", "19")),
        ("--from 11:00 --to 12:05", 1289, ("00", "30")),
        ("--from -15s", 9, ("15", "30")),
        ("--from -20s --to -10s", 57, ("10", "20")),
        ("--to 12:00:19 --maxage 2s", 7, ("17", "19")),
        ("--from 2023-11-15T13:00:15+01:00", 9, ("15", "30")),
        ("--from 2023-11-15T12:00:15Z", 9, ("15", "30")),
        ("--from 2023-11-15T12:00:15", 9, ("15", "30")),
        ("--from 2023-11-15 --to 2023-11-15T12:01", 1289, ("00", "30")),
    ],
)
def test_from_and_to(words, count, span, shop):
    reply = answer("query", *words.split(), COUNT, shop)
    assert reply["rows"] == [{"COUNT(*)": count}]
    assert tuple(reply["window"][end][17:19] for end in ("start", "end")) == span
    printed = output_of("print", "--json", "--events=ExecutionSample", *words.split(), shop)
    assert len(json.loads(printed)["recording"]["events"]) == count
    assert f" {count} " in output_of("summary", *words.split(), shop)


def test_a_clock_time_is_in_the_zone_of_the_output(shop):
    for time in ("21:00:15", "2023-11-15 21:00:15"):
        assert (
            jfrview(
                "query", "--format=csv", "--from", time, COUNT, shop, TZ="Asia/Tokyo"
            ).stdout.split()[1]
            == "9"
        )


def test_to_is_rather_on_the_day_of_from_than_before_it(shop):
    words = ["--from=21:00:15", "--to=23:59", COUNT, shop]
    assert jfrview("query", "--format=csv", *words, TZ="Asia/Tokyo").stdout.split()[1] == "9"
    words[:2] = ["--from=01:00:15", "--to=23:59"]
    assert jfrview("query", "--format=csv", *words, TZ="Etc/GMT+11").stdout.split()[1] == "9"


def test_a_clock_time_is_the_latest_such_in_the_data(tmp_path):
    day = 86_400 * SECOND
    chunk = profile_chunk(length=day + 3600 * SECOND)
    for at in (1800 * SECOND, day - 7200 * SECOND, day + 1800 * SECOND):
        sample(chunk, 1, None, at=at)
    path = saved(tmp_path, chunk)
    assert [values("query", "--from", time, COUNT, path)[0][0] for time in ("12:10", "13:10")] == [
        1,
        2,
    ]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("--from 12:10", 0, "There is no data from 12:10:00."),
        ("--to 11:50", 0, "There is no data up to 11:50:00."),
        (
            "--from 2020-01-01 --to 2020-01-02",
            0,
            "from 2020-01-01 00:00:00 up to 2020-01-02 00:00:00.",
        ),
        ("--from 12:00:20 --to 12:00:10", 2, "from (12:00:20) is after to (12:00:10)."),
        ("--thread nobody", 0, "has a thread named 'nobody'."),
        ("--stack Cart", 0, "has a method named 'Cart' on its stack."),
        ("--compare previous", 1, "no data before the window"),
    ],
)
def test_an_empty_answer_gives_the_span_that_exists(words, status, message, shop):
    result = jfrview("view", *words.split(), "hot-methods", shop)
    assert result.returncode == status
    assert message in result.stderr
    assert "The recording covers 12:00:00 - 12:00:30." in result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--from 12:00 --maxage 5m gc", "Give one of them"),
        *(
            (f"--from={time} gc", "expected a")
            for time in ("25:00", "noon", "", "5m", "-5", "12:00x", "infinite-past")
        ),
        ("--thread= gc", "expected a name"),
        ("callers", "needs the option stack"),
        ("--type locks gc", "can only be used with the view flame"),
    ],
)
def test_misuse(words, message, shop):
    result = jfrview("view", *words.split(), shop)
    assert (result.returncode, message in result.stderr) == (2, True), result.stderr


def test_thread_and_stack(shop):
    def counts(*words, name="hot-methods"):
        return [row[:2] for row in values("view", *words, name, shop)]

    assert counts("--thread=work*") == counts() == [(PARSE, 1202), (HASH, 80), (CHECKOUT, 7)]
    for pattern in ("com.shop.Cart.checkout", "*.checkout()", "*Car?.*"):
        assert counts("--stack", pattern) == [(HASH, 50), (CHECKOUT, 7), (PARSE, 2)]
    assert counts("--thread=cashier", name="contention-by-site") == [(CHECKOUT, 2)]
    assert counts("--thread=worker", "--stack=*checkout", name="contention-by-site") == [
        (CHECKOUT, 1)
    ]
    assert counts("--thread=cashier") == []
    for name, times in [("nobody", 1), ("cashier", 0)]:
        assert (
            jfrview("view", "--thread", name, "all-views", shop).stderr.count("a thread named")
            == times
        )


def three_allocations(thread_of):
    chunk = Chunk()
    chunk.types["java.lang.Thread"][0].append(Field("virtual", "boolean"))
    weight = annotated("weight", DataAmount="BYTES")
    chunk.event_type("jdk.ObjectAllocationSample", None, START, THREAD, STACK, weight)
    for at, (method, size) in enumerate([("a.A.early", 900), ("a.B.big", 30), ("a.B.small", 10)]):
        chunk.add(
            "jdk.ObjectAllocationSample",
            startTime=2 * at * SECOND,
            eventThread=thread_of(at),
            stackTrace=stack(method),
            weight=size << 20,
        )
    return chunk


def test_a_filter_does_not_move_a_threads_first_allocation_sample(tmp_path):
    """That one is left out, as it carries what was allocated before the recording."""
    path = saved(tmp_path, three_allocations(lambda _: WORKER))
    for pattern in ("a.B.*", "*"):
        assert values("view", "--stack", pattern, "allocation-by-site", path) == [
            ("a.B.big()", 0.75),
            ("a.B.small()", 0.25),
        ]


def test_a_virtual_thread_keeps_its_only_sample(tmp_path):
    """Except at the very start, where it carries what its carrier allocated before."""
    chunk = three_allocations(lambda number: {**thread("", number + 1), "virtual": True})
    assert values("view", "allocation-by-site", saved(tmp_path, chunk)) == [
        ("a.B.big()", 0.75),
        ("a.B.small()", 0.25),
    ]


def test_a_thread_that_is_found_by_its_stack_keeps_its_end(tmp_path):
    chunk = Chunk()
    chunk.event_type("jdk.ThreadStart", None, START, THREAD, STACK)
    chunk.event_type("jdk.ThreadEnd", None, START, THREAD)
    for who, starter in [(WORKER, "a.Pool.grow"), (CASHIER, "a.Main.main")]:
        chunk.add("jdk.ThreadStart", startTime=SECOND, eventThread=who, stackTrace=stack(starter))
        chunk.add("jdk.ThreadEnd", startTime=3 * SECOND, eventThread=who)
    rows = values("view", "--stack=a.Pool.*", "thread-start", saved(tmp_path, chunk))
    assert [row[2:] for row in rows] == [("worker", 2 * SECOND)]


def test_the_views_of_code(shop):
    def rows(name, *words):
        return [row[:-1] for row in values("view", *words, name, shop)]

    assert rows("hot-application-methods") == [
        (PARSE, 1232, 1232 / 1289, [MAIN, PARSE]),
        (CHECKOUT, 57, 57 / 1289, [MAIN, CHECKOUT]),
    ]
    assert rows("hot-lines")[1] == (HASH, 10, 80)
    assert rows("hot-methods-by-thread")[1] == ("worker", HASH, 80)
    assert values("view", "hot-methods-total", shop) == [
        (MAIN, 1289, 1, 0),
        (PARSE, 1232, 1232 / 1289, 1202),
        (HASH, 80, 80 / 1289, 80),
        (CHECKOUT, 59, 59 / 1289, 7),
    ]
    assert rows("callers", "--stack=*.hash") == [(HASH, CHECKOUT, 50), (HASH, PARSE, 30)]
    assert rows("callees", "--stack=*.checkout") == [
        (CHECKOUT, HASH, 50),
        (CHECKOUT, None, 7),
        (CHECKOUT, PARSE, 2),
    ]


def test_recursion_and_hidden_frames(tmp_path):
    frames = ["a.A.leaf", "a.A$$Lambda.run", "a.A.walk", "a.A.walk", "a.A$$Lambda.run", "a.A.main"]
    path = saved(tmp_path, sample(profile_chunk(), 3, stack(*frames)))
    assert values("view", "--stack=*.walk", "callers", path) == [("a.A.walk()", "a.A.main()", 3, 1)]
    assert values("view", "--stack=*.walk", "callees", path) == [("a.A.walk()", "a.A.leaf()", 3, 1)]
    assert [row[1] for row in values("view", "hot-methods-total", path)] == [3, 3, 3]


def test_total_samples_and_filters_agree_with_the_jdks_events(fresh_recording):
    path = fresh_recording("25-g1")
    samples = [
        (
            event["sampledThread"]["javaName"],
            {
                f"{frame['method']['type']['name']}.{frame['method']['name']}".replace("/", ".")
                for frame in event["stackTrace"]["frames"]
            },
        )
        for event in jdk_events("ExecutionSample", path)
    ]
    totals = values("view", "--limit=0", "hot-methods-total", path)
    names = [row[0].partition("(")[0] for row in totals]
    unique = [
        (name, row[1]) for name, row in zip(names, totals, strict=True) if names.count(name) == 1
    ]
    assert len(unique) >= 8
    for name, total in unique[:8]:
        assert total == sum(name in methods for _, methods in samples)
        assert values("query", "--stack", name, COUNT, path) == [(total,)]
    for name in {who for who, _ in samples}:
        assert values("query", "--thread", name, COUNT, path) == [
            (sum(who == name for who, _ in samples),)
        ]


def eventful_minute():
    chunk = Chunk(length=60 * SECOND)
    loads = [annotated(name, type="float", Percentage=True) for name in ("jvmUser", "jvmSystem")]
    chunk.event_type("jdk.CPULoad", None, START, *loads)
    chunk.event_type("jdk.ExceptionStatistics", None, START, Field("throwables"))
    chunk.event_type(
        "jdk.GCHeapSummary",
        None,
        START,
        Field("when", STRING),
        annotated("heapUsed", DataAmount="BYTES"),
    )
    for name in ("GCPhasePause", "JavaMonitorEnter", "SocketRead", "FileWrite"):
        chunk.event_type(f"jdk.{name}", None, START, DURATION, THREAD)
    for second in [*range(6), *range(8, 12)]:
        chunk.add(
            "jdk.CPULoad",
            startTime=second * SECOND,
            jvmUser=0.75 if second in (4, 5) else 0,
            jvmSystem=0.125,
        )
        chunk.add("jdk.ExceptionStatistics", startTime=second * SECOND, throwables=second**2)
    for name, millis in [
        ("GCPhasePause", 30),
        ("GCPhasePause", 10),
        ("JavaMonitorEnter", 700),
        ("SocketRead", 50),
        ("FileWrite", 5),
    ]:
        chunk.add(f"jdk.{name}", startTime=4 * SECOND, duration=millis * MS, eventThread=CASHIER)
    for when, size in [("Before GC", 9000), ("After GC", 2048)]:
        chunk.add("jdk.GCHeapSummary", startTime=5 * SECOND, when=when, heapUsed=size)
    return chunk


def test_the_timeline(tmp_path):
    path = saved(tmp_path, eventful_minute())
    rows = values("view", "timeline", path)
    noon = datetime.datetime.fromtimestamp(NOON / SECOND, datetime.UTC)
    assert [(datetime.datetime.fromisoformat(row[0]) - noon).seconds for row in rows] == [
        0,
        2,
        4,
        8,
        10,
    ]
    assert rows[2][1:] == (0.875, 40 * MS, 2048, None, 700 * MS, 55 * MS, 16)
    # They add up to the counter's last reading, 121, less its first.
    assert [row[-1] for row in rows] == [1, 8, 16, 56, 40]
    assert "CPU            ▂▂█ ▂▂  peak 87.50% at 12:00:04\n" in output_of("view", "timeline", path)


def test_the_timeline_sums_up_as_the_other_views_do(fresh_recording):
    path = fresh_recording("25-g1")
    rows = answer("view", "timeline", path)["rows"]
    assert (
        sum(row["gcPauses"] or 0 for row in rows)
        == answer("view", "gc-pauses", path)["rows"][0]["total"]
    )
    allocated = sum(row["allocated"] or 0 for row in rows)
    flame = answer("view", "--type=allocation", "flame", path)["rows"]
    assert allocated == sum(row["weight"] for row in flame) > 0


def test_the_answer_is_the_same_on_one_processor(fresh_recording):
    for words in (
        ["view", "all-views"],
        ["view", "hot-methods-total"],
        ["flame"],
        ["print", "--json", "--stack-depth=1"],
    ):
        command = [TOOL, *words, fresh_recording("25-g1")]
        one = {min(os.sched_getaffinity(0))}
        alone = subprocess.run(
            command, capture_output=True, preexec_fn=lambda one=one: os.sched_setaffinity(0, one)
        )
        assert alone.stdout == subprocess.run(command, capture_output=True).stdout != b""


def test_threads_are_matched_by_the_name_that_is_shown(tmp_path):
    chunk = profile_chunk()
    chunk.add("jdk.ExecutionSample", sampledThread=thread("job token=abc", 1))
    path = saved(tmp_path, chunk)
    assert [values("query", "--thread", name, COUNT, path) for name in ("job*", "*abc")] == [
        [(1,)],
        [(0,)],
    ]

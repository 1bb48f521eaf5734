"""The views, notes and rules that read a store. Its minutes are made up, and written by the agent's
own code."""

import datetime
import shlex

import pytest

from harness.history import DAY, HOUR, MINUTE, NANOS, Store, busy_minute
from harness.paths import ROOT
from support.chunks import NOON, stack
from support.service import MB, SECONDS, Service, found
from support.tools import (
    answer,
    failure_of,
    jdk_events,
    jfrview,
    note_codes,
    opens_in_every_jdk,
    output_of,
    saved,
    values,
    view,
)

NOW = NOON // NANOS
ORDERS, SEARCH = "com.shop.Orders.place()", "com.shop.Search.related()"


def seconds_of(text):
    return round(datetime.datetime.fromisoformat(text[:19] + "Z").timestamp())


def usual(time):
    """Search takes the CPU for the last three hours."""
    is_hot = time >= NOW - 3 * HOUR
    return {
        "cpu": 0.5 if is_hot else 0.1,
        "heap": 100 * MB,
        "exceptions": 60,
        "io": 6 * NANOS,
        "running": {ORDERS: 120, SEARCH: 1200 if is_hot else 0},
        "waiting": {ORDERS: 6 * NANOS},
    }


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    """Two days up to noon, with a restart, and two incidents."""
    folder = tmp_path_factory.mktemp("history")
    recording = saved(folder, Service().load(lambda _: 1))
    made = Store(folder / "store").jvm(NOW - 2 * DAY).minutes(NOW - 2 * DAY, NOW - 30 * HOUR, usual)
    made.jvm(NOW - 30 * HOUR, pid=2).minutes(NOW - 30 * HOUR, NOW, usual)
    made.incident(NOW - 9 * HOUR, NOW - 8 * HOUR, "critical", "deadlock")
    return made.incident(NOW + 60, NOW + 90, "warning", "hot-method", recording).write()


def test_the_history_has_the_columns_of_timeline_and_the_top_sites(store):
    reply = answer("view", "history", store)
    rows = reply["rows"]
    assert (len(rows), seconds_of(rows[0]["time"])) == (24, NOW - 2 * DAY)
    timeline = answer("view", "timeline", store)["rows"][0]
    assert list(rows[0]) == [*timeline, "cpuSite", "waitSite"]
    assert (rows[0]["exceptions"], rows[0]["io"], rows[0]["heap"]) == (7200, 720 * NANOS, 100 * MB)
    assert [row["cpu"] for row in rows[-3:]] == pytest.approx([0.1, 0.3, 0.5])
    assert [row["cpuSite"] for row in rows[-3:]] == ["Orders.place", *["Search.related"] * 2]
    assert "gap" not in [note["code"] for note in reply["notes"]]
    assert "(critical): Something is wrong: Orders.place" in str(reply["notes"])


def test_a_window_takes_whole_minutes(store):
    rows = values("view", "history-cpu", "--from=11:57:30", "--to=11:58:10", store)
    assert [row[:2] for row in rows] == [(SEARCH, 2400), (ORDERS, 240)]
    sql = "SELECT pid, COUNT(*) FROM jfrview.History GROUP BY pid ORDER BY pid"
    assert values("query", sql, store / "shop") == [(1, 18 * 60), (2, 30 * 60)]


def test_today_against_yesterday(store):
    reply = answer("view", "history", "--compare=yesterday", "--maxage=2h", store)
    signs, cpu, waiting, *_ = (one["rows"] for one in reply["views"])
    assert [row["cpu"] for row in signs] == pytest.approx([0.1, 0.5, 0.4])
    assert [row["exceptions"] for row in signs] == pytest.approx([1, 1, 0])
    assert (cpu[0]["site"], cpu[0]["before"], cpu[0]["after"]) == (SEARCH, 0, pytest.approx(20))
    assert waiting[0]["change"] == 0
    whole_day = answer("view", "history-cpu", "--compare=yesterday", store)["rows"][0]
    # The store ends with an incident, a minute after the history.
    assert whole_day["after"] == pytest.approx(20 * 180 / 1439)
    assert "CPU: 50.00%" in view("history-signs", "--from=11:00", store)
    assert "view history reaches" in failure_of("view", "gc-pauses", "--compare=yesterday", store)


def test_incidents_are_listed_by_overlap_and_each_is_a_source(store):
    def rules(*window):
        return [row["rule"] for row in answer("view", "incidents", *window, store)["rows"]]

    assert rules() == ["hot-method", "deadlock"]
    assert rules("--from=03:20", "--to=03:30") == ["deadlock"]
    assert rules("--from=05:00", "--to=06:00") == []
    assert answer("view", "incidents", store / "shop/history")["rows"][1]["rule"] == "deadlock"
    newest, oldest = answer("view", "incidents", store)["rows"]
    assert (seconds_of(oldest["start"]), seconds_of(oldest["end"])) == (
        NOW - 9 * HOUR,
        NOW - 8 * HOUR,
    )
    assert answer("view", "incidents", newest["path"])["rows"] == [newest]
    assert f"jfrview triage {newest['path']}\n" in view("incidents", "--width=40", store)
    assert values("view", "cpu-load-samples", "--limit=1", newest["path"])
    assert all("jfrview.Incident" in text for text in opens_in_every_jdk(newest["path"]))
    listed = answer("list", store)["views"][-1]["rows"]
    assert [row["severity"] for row in listed if str(store) in row["path"]] == [
        "critical",
        "warning",
    ]


def test_last_night_is_not_the_night_of_the_last_incident(tmp_path):
    made = Store(tmp_path).jvm(NOW - 4 * DAY).minutes(NOW - 4 * DAY, NOW, usual)
    made.incident(NOW - 81 * HOUR, NOW - 81 * HOUR + 60, "warning", "deadlock").write()
    for window in (["--from=02:30", "--to=04:00"], ["--maxage=1h"]):
        assert values("view", "incidents", *window, tmp_path) == []


def test_scrub_leaves_the_findings_out(store, tmp_path):
    path = answer("view", "incidents", store)["rows"][0]["path"]
    assert "Orders.place" in output_of("print", path)
    assert "jfrview.Finding" in output_of("scrub", path, tmp_path / "out.jfr")
    assert b"Orders.place" not in (tmp_path / "out.jfr").read_bytes()


def test_a_window_before_the_recording_says_what_the_store_has(store):
    notes = answer("view", "hot-methods", "--from=03:00", "--to=03:10", store)["notes"]
    minutes, incident = [note["message"] for note in notes if note["code"] == "history"]
    assert f"CPU peaked at 10% at 03:09:00. The heap after GC reached 100.0 MB. {ORDERS}" in minutes
    assert len(answer(*shlex.split(minutes.partition("See: jfrview ")[2]))["rows"]) == 10
    assert incident.startswith("An incident began at 2023-11-15 03:00:00 (critical)")
    assert "history" in note_codes("triage", "--maxage=4h", store)
    assert "history" not in note_codes("triage", "--maxage=5m", store)


def test_the_jdk_reads_a_file_of_history(store):
    path = sorted(store.glob("shop/history/*"))[-1]
    assert [one["samples"] for one in jdk_events("jfrview.HistoryCpu", path)[:2]] == [1200, 120]
    assert values("query", "SELECT COUNT(*) FROM jfrview.History", path) == [(60,)]
    opens_in_every_jdk(path)


def test_jvms_at_the_same_time_add_up_and_services_do_not(tmp_path):
    made = Store(tmp_path)
    for pid in (1, 2):
        made.jvm(NOW - DAY, pid=pid).minutes(NOW - HOUR, NOW, usual)
    reply = answer("view", "history", *made.write().glob("shop/history/*"))
    assert {(round(row["cpu"], 3), row["exceptions"]) for row in reply["rows"]} == {(0.5, 240)}
    for name in ("history", "history-signs"):
        assert "Up to 2 JVMs" in str(answer("view", name, tmp_path)["notes"])
    made.jvm(NOW - DAY, "billing").minutes(NOW - HOUR, NOW, usual).write()
    assert f"several services. Name one of: {tmp_path}/billing" in failure_of(
        "view", "history", tmp_path
    )
    assert "view history" in failure_of("triage", tmp_path / "shop")
    assert "The store has no incident." in jfrview("view", "incidents", tmp_path).stderr


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b"x" * len(b)]
)
def test_a_damaged_file_costs_only_itself(tmp_path, damage):
    made = Store(tmp_path).jvm(NOW - DAY).minutes(NOW - 3 * HOUR, NOW, usual)
    for hours in (1, 2):
        made.incident(NOW - hours * HOUR, NOW, "warning", "deadlock")
    made.write()
    for path in [sorted(tmp_path.glob(f"shop/{part}/*"))[1] for part in ("history", "incidents")]:
        path.write_bytes(damage(path.read_bytes()))
    for sql, count in [("jfrview.History", 120), ("jfrview.Incident", 1)]:
        reply = answer("query", f"SELECT COUNT(*) AS count FROM {sql}", tmp_path)
        assert reply["rows"] == [{"count": count}]
        assert "damaged" in [note["code"] for note in reply["notes"]]


def test_a_source_without_a_store_says_so(store, tmp_path):
    assert "has no history" in failure_of("view", "history", saved(tmp_path, Service()))
    mixed = "SELECT COUNT(*) FROM jfrview.History | jdk.CPULoad"
    assert "HISTORY((SELECT" in jfrview("query", mixed, store).stderr
    sql = """SELECT usual, AVG(jvmUser) * 64 FROM jdk.CPULoad
             JOIN HISTORY((SELECT MIN(cpu) AS usual FROM jfrview.History)) ON TRUE GROUP BY usual"""
    assert values("query", sql, store) == [(0.1, 1)]


def test_a_full_week_is_small_and_whole(tmp_path):
    Store(tmp_path).jvm(NOW - 7 * DAY).minutes(NOW - 7 * DAY, NOW, busy_minute).write()
    assert sum(path.stat().st_size for path in tmp_path.glob("**/*.jfr")) < 50e6
    assert (
        sum(row["exceptions"] for row in answer("view", "history", tmp_path)["rows"])
        == 7 * DAY * 10
    )
    assert values("query", "SELECT SUM(samples) FROM jfrview.HistoryCpu", tmp_path) == [
        (7 * 1440 * 1100,)
    ]


def test_the_stored_sample_of_format_1():
    sample = ROOT / "test/stored/store-1"
    assert values("view", "history-cpu", sample)[0][:2] == (ORDERS, 240)
    (row,) = answer("view", "incidents", sample)["rows"]
    assert (row["severity"], row["rule"], row["responsible"]) == (
        "critical",
        "deadlock",
        "Orders.place",
    )
    assert seconds_of(row["end"]) - seconds_of(row["start"]) == MINUTE


@pytest.fixture
def triage_after(tmp_path):
    """Of ten minutes from noon, by a JVM that has run for three days with this history."""

    def triage(minute_at, service=None, started=NOW - 3 * DAY):
        service = (service or Service()).at(0, "JVMInformation", jvmStartTime=started * 1000)
        made = Store(tmp_path / "store").jvm(NOW - 3 * DAY).minutes(NOW - 3 * DAY, NOW, minute_at)
        made.incident(NOW, NOW + 1, "warning", "any", saved(tmp_path, service))
        return answer("triage", made.write())

    return triage


def hours_in(time):
    return (time - NOW + 3 * DAY) / HOUR


@pytest.mark.parametrize(
    ("minute_at", "expected"),
    [
        (
            lambda t: {"lowestHeap": (100 + 5 * hours_in(t)) * MB, "oldCollections": t % HOUR == 0},
            [("warning", "slow-heap-leak")],
        ),
        (
            lambda t: {"lowestHeap": (100 + 5 * hours_in(t)) * MB, "oldCollections": 0},
            [("info", "slow-heap-leak")],
        ),
        (
            lambda t: {
                "lowestHeap": (100 + 50 * (hours_in(t) % 6)) * MB,
                "oldCollections": t % (6 * HOUR) == 0,
            },
            [],
        ),
        (lambda t: {"threads": 100 + 5 * hours_in(t)}, [("warning", "slow-leak")]),
        (lambda t: {"descriptors": 100 + 10 * hours_in(t)}, [("warning", "slow-leak")]),
        (lambda t: {"threads": 100 + 30 * (hours_in(t) % 24)}, []),
        (
            lambda t: {
                "residentSize": (900 + 9 * hours_in(t)) * MB,
                "heapCommitted": 300 * MB,
                "lowestHeap": 100 * MB,
            },
            [("warning", "slow-leak")],
        ),
        (
            lambda t: {
                "residentSize": (300 + 9 * hours_in(t)) * MB,
                "heapCommitted": 1024 * MB,
                "lowestHeap": 100 * MB,
            },
            [],
        ),
    ],
)
def test_a_leak_that_takes_days(triage_after, minute_at, expected):
    reply = triage_after(minute_at)
    assert found(reply) == expected
    assert all(seconds_of(row["since"]) < NOW - 2 * DAY for row in reply["rows"])


def test_the_leak_of_another_jvm_does_not_count(triage_after):
    assert found(triage_after(lambda t: {"threads": 5 * hours_in(t)}, started=NOW - HOUR)) == []


def running(counts):
    service = Service()
    for method, count in counts.items():
        times = [second + i / 100 for second in range(SECONDS) for i in range(count)]
        service.repeat(times, "ExecutionSample", stackTrace=stack(method[:-2]))
    return service


def test_a_fault_that_began_before_the_window(triage_after):
    (row,) = triage_after(usual, running({ORDERS: 2, SEARCH: 20}))["rows"]
    assert (row["rule"], row["responsible"]) == ("unusual-cpu", SEARCH)


def test_more_work_and_a_daily_job_are_usual(triage_after):
    assert found(triage_after(usual, running({ORDERS: 20}))) == []

    def daily(time):
        return {"running": {ORDERS: 120, SEARCH: 1200 if (time - NOW) % DAY < HOUR // 2 else 0}}

    assert found(triage_after(daily, running({ORDERS: 2, SEARCH: 20}))) == []


@pytest.mark.parametrize(
    ("before", "expected"), [(60, [("warning", "unusual-exceptions")]), (3000, [])]
)
def test_more_exceptions_than_on_other_days(triage_after, before, expected):
    service = Service()
    for second in range(SECONDS):
        service.at(second, "ExceptionStatistics", throwables=100 * second)
    assert found(triage_after(lambda _: {"exceptions": before}, service)) == expected

"""Triage's episodes, changes and causes, on recordings that are made to order."""

import shlex

import pytest

from support.chunks import MS, NOON, SECOND, stack, thread
from support.service import MB, SECONDS, Service, found
from support.tools import answer, jfrview, output_of, saved, values


@pytest.fixture
def triage(tmp_path):
    return lambda *chunks, options=(): answer("triage", *options, saved(tmp_path, *chunks))


def when(row):
    return row["since"][11:19], row["until"] and row["until"][11:19]


def followed(row):
    return answer(*shlex.split(row["next"])[1:])["rows"]


def paused(service, seconds, share):
    for second in seconds:
        service.at(second, "GCPhasePause", duration=int(share * SECOND))
    return service


def test_each_episode_has_its_own_times_and_evidence(triage):
    service = paused(paused(Service(), range(60, 100), 0.6), range(300, 600), 0.06)
    severe, mild = triage(service)["rows"]
    assert (severe["severity"], when(severe)) == ("critical", ("12:01:00", "12:01:40"))
    assert "Within 40.0 s, GC paused the application for 24.0 s, which is 60%" in severe["evidence"]
    assert "--from 12:01:00 --to 12:01:40" in severe["next"]
    assert (mild["severity"], when(mild)) == ("info", ("12:05:00", None))
    assert "for 18.0 s, which is 6%" in mild["evidence"]


def test_a_burst_stands_out_from_a_milder_fault_around_it(triage):
    service = paused(paused(Service(), range(600), 0.06), range(200, 240), 0.5)
    assert when(triage(service)["rows"][0]) == ("12:03:20", "12:04:00")


@pytest.mark.parametrize("end", ["12:03:50", "12:04:20", "12:04:37", "12:09:00"])
def test_the_verdict_does_not_depend_on_where_the_window_ends(end, triage):
    reply = triage(paused(Service(), range(210, 230), 0.5), options=["--to", end])
    assert found(reply) == [("critical", "gc-pressure")]
    assert "for 10.0 s, which is 50%" in reply["rows"][0]["evidence"]


def test_a_fault_that_flaps_gives_few_findings(triage):
    seconds = [start + second for start in range(0, 600, 60) for second in range(10)]
    rows = triage(paused(Service(), seconds, 0.4))["rows"]
    assert len(rows) == 3
    assert "The rule found 7 more" in rows[0]["evidence"]


def sampled(service, seconds, count, method):
    trace = stack(method, "com.shop.Web.handle")
    return service.repeat(
        [second + i / 100 for second in seconds for i in range(count)],
        "ExecutionSample",
        stackTrace=trace,
    )


def usual_work(seconds=range(SECONDS), times=1, service=None):
    service = sampled(service or Service(), seconds, 3 * times, "com.shop.Page.render")
    return sampled(service, seconds, 2 * times, "com.shop.Cart.total")


def test_a_method_that_newly_takes_the_cpu(triage):
    service = sampled(usual_work(), range(300, 320), 10, "com.shop.Search.related")
    for options in ([], ["--from=12:05:05", "--to=12:06:00"]):
        (row,) = triage(service, options=options)["rows"]
        assert (row["rule"], when(row)) == ("hot-method", ("12:05:00", "12:05:20"))
        assert "200 CPU samples, which is 67% of all" in row["evidence"]
        assert row["path"] == ["com.shop.Web.handle()", "com.shop.Search.related()"]
        top = followed(row)[0]
        assert (top["method"], top["samples"]) == (row["responsible"], 200)
    assert found(triage(service, options=["--from=12:05:30"])) == []


def test_more_work_is_no_change(triage):
    assert found(triage(usual_work(range(300, 600), 8, usual_work(range(300))))) == []
    assert found(triage(usual_work(range(300, 600), 8))) == []


def counted(service, event, field, increase):
    total = 0
    for second in range(SECONDS):
        total += increase(second)
        service.at(second, event, **{field: total})
    return service


def exceptions(rate, service=None):
    return counted(service or Service(), "ExceptionStatistics", "throwables", rate)


def test_exceptions_from_none_to_hundreds(triage):
    (row,) = triage(exceptions(lambda second: 450 * (second >= 580)))["rows"]
    assert (row["severity"], when(row)) == ("warning", ("12:09:40", None))
    assert "which is 450 per second. Before, there were 0 per second" in row["evidence"]
    assert found(triage(exceptions(lambda _: 450))) == []
    assert found(triage(exceptions(lambda second: 200 if second < 300 else 400))) == []


@pytest.mark.parametrize(("loading", "findings"), [(45, []), (10, [("warning", "cpu-saturation")])])
def test_start_up_is_left_aside(loading, findings, triage):
    service = Service(2).load(lambda second: 2 if second < 45 else 0.1)
    service.at(0, "JVMInformation", jvmStartTime=NOON // MS)
    counted(service, "ClassLoadingStatistics", "loadedClassCount", lambda s: 300 * (s < loading))
    assert found(triage(service)) == findings


def reads(seconds, length, *frames, name="worker"):
    call = {"address": "10.1.2.3", "port": 2888, "eventThread": thread(name)}
    return Service().repeat(
        seconds, "SocketRead", duration=length, stackTrace=stack(*frames), **call
    )


READ = "java.net.SocketInputStream.read"


def test_a_heartbeat_is_no_finding_but_a_query_is(triage):
    assert found(triage(reads(range(599), SECOND, READ, "com.shop.Peer.listen"))) == []
    follower = "org.apache.zookeeper.server.quorum.Learner.readPacket"
    assert found(triage(reads(range(300, 599), SECOND, READ, follower))) == []
    query = reads(
        range(599), SECOND, READ, "org.postgresql.core.PGStream.peek", "com.shop.Dao.find"
    )
    (row,) = triage(query)["rows"]
    assert row["responsible"] == "10.1.2.3:2888, called from com.shop.Dao.find()"
    assert "took 9 m 59 s in total, and the longest 1.00 s" in row["evidence"]
    assert followed(row)[0]["calls"] == 599


def test_symptoms_go_under_their_cause(triage):
    service = paused(Service(2).heap(lambda s: 400 + s), range(500, 600), 0.5)
    for second in range(500, 600, 10):
        service.collect(second, 400 + second, "G1Full")
    (row,) = triage(service.load(lambda second: 2 if second > 500 else 0.1))["rows"]
    assert (row["severity"], row["rule"]) == ("critical", "heap-growth")
    assert set(row["symptoms"]) == {"heap-full", "full-gc", "gc-pressure", "cpu-saturation"}


def test_a_leak_that_began_a_minute_ago(triage):
    service = Service()
    for second in range(1, SECONDS, 3):
        service.collect(second, 100 + 6 * max(second - 540, 0))
    (row,) = triage(service)["rows"]
    assert (row["severity"], row["rule"], row["since"][11:16]) == (
        "warning",
        "heap-growth",
        "12:09",
    )


def test_each_jvm_is_examined(tmp_path):
    sick, well = tmp_path / "sick.jfr", tmp_path / "well.jfr"
    sick.write_bytes(bytes(paused(Service(), range(60, 100), 0.6).heap(lambda _: 100)))
    well.write_bytes(bytes(Service(start=NOON + 3600 * SECOND).heap(lambda _: 700)))
    assert jfrview("triage", "--fail-on=warning", sick, well).returncode == 3
    reply = answer("triage", sick, well)
    # Together, their heaps would look like one that grows.
    assert [(row["rule"], row["jvm"]) for row in reply["rows"]] == [("gc-pressure", 1)]
    assert reply["rows"][0]["next"].endswith(f" {sick}")
    assert reply["vitalSigns"]["heap"] == 700 * MB
    assert "  JVM     1\n" in output_of("triage", sick, well)


def test_a_crash(triage):
    (row,) = triage(Service().at(599, "Shutdown", reason="VM Error"))["rows"]
    assert (row["rule"], row["evidence"][:16]) == ("jvm-died", "The JVM crashed,")
    assert found(triage(Service().at(599, "Shutdown", reason="Shutdown requested from Java"))) == []


def test_a_jvm_that_stood_still(triage, tmp_path):
    service = Service().repeat([*range(101), *range(140, 600)], "CPULoad", jvmUser=0.001)
    (row,) = triage(service)["rows"]
    assert row["evidence"].startswith("The JVM stood still from 12:01:40 to 12:02:20")
    notes = [
        note["message"] for note in answer("view", "timeline", saved(tmp_path, service))["notes"]
    ]
    assert "The JVM stood still from 12:01:40 to 12:02:20." in notes
    assert "stood-still" not in str(found(triage(service.collect(101, 9, pause=38 * SECOND))))
    assert found(triage(Service().repeat(range(0, 600, 10), "CPULoad", jvmUser=0.001))) == []


def test_processors_that_are_possible_but_not_online(triage):
    """Two of the 64 are, and one thread uses a tenth of one."""
    service = Service().at(0, "ContainerConfiguration", cpuShares=-1, effectiveCpuCount=2)
    service.repeat(range(600), "CPULoad", jvmUser=0.045, jvmSystem=0.005, machineTotal=0.05)
    service.repeat(range(5, 600, 10), "ThreadCPULoad", eventThread=thread("duty"), user=0.05)
    reply = triage(service)
    assert (found(reply), reply["vitalSigns"]["cpu"], reply["vitalSigns"]["cpuLimit"]) == (
        [],
        0.1,
        2,
    )


def test_a_thread_uses_no_more_than_its_jvm(triage):
    """The JVM may use one processor, and does not record that."""
    service = Service().load(lambda _: 0.47)
    service.repeat(range(5, 600, 10), "ThreadCPULoad", eventThread=thread("duty"), user=0.94 / 64)
    assert found(triage(service)) == []


def test_each_collector_has_its_own_accounting(triage):
    parallel = Service().at(0, "GCConfiguration", youngCollector="ParallelScavenge")
    parallel.at(0, "YoungGenerationConfiguration", maxSize=341 * MB).collect(
        590, 790, "ParallelOld"
    )
    assert found(triage(parallel)) == [("critical", "heap-full")]
    churn = Service(2).at(0, "GCConfiguration", oldCollector="Z").heap(lambda _: 900, "Z")
    churn.repeat(range(590, 600), "ObjectAllocationSample", weight=50 * MB)
    assert found(triage(churn.at(599, "ResidentSetSize", size=3200 * MB))) == []


def test_it_leads_with_what_it_could_not_check(tmp_path):
    text = output_of("triage", saved(tmp_path, Service().load(lambda _: 0.1)))
    assert "Nothing was found" not in text
    assert " rules could not be checked: allocation-rate, " in text


def test_one_release_against_another(tmp_path):
    old, new = tmp_path / "old.jfr", tmp_path / "new.jfr"
    old.write_bytes(bytes(exceptions(lambda _: 1, usual_work())))
    slower = sampled(usual_work(), range(SECONDS), 4, "com.shop.Search.related")
    new.write_bytes(bytes(exceptions(lambda _: 20, slower)))
    assert found(answer("triage", new)) == found(answer("triage", "--compare", old, old)) == []
    reply = answer("triage", "--compare", old, new)
    assert found(reply) == [("warning", "more-cpu"), ("warning", "more-exceptions")]
    assert reply["rows"][0]["responsible"] == "com.shop.Search.related()"
    assert "In the baseline, it has 0 of 3,000." in reply["rows"][0]["evidence"]
    assert "uses more CPU than in the baseline" in output_of("report", "--compare", old, new)
    assert "no data before the window" in jfrview("triage", "--compare=previous", new).stderr


PAUSES = "(SELECT endTime AS time, duration AS amount, 1s AS threshold FROM GCPhasePause)"


def test_episodes_in_sql(tmp_path):
    path = saved(tmp_path, paused(Service(), [10, 100, 102, 104, 300], 0.5))
    columns = "during, COUNT(*), COUNT(amount), MAX(length), MAX(peak)"
    sql = f"SELECT {columns} FROM EPISODES({PAUSES}, 10s, 1m) GROUP BY 1"
    assert values("query", sql, path) == [
        (False, 58, 0, 5 * SECOND, 1500 * MS),
        (True, 5, 3, 5 * SECOND, 1500 * MS),
    ]


@pytest.mark.parametrize(
    ("relation", "error"),
    [
        (f"EPISODES({PAUSES})", "expected ','"),
        (f"EPISODES({PAUSES}, 10ms)", "expected whole seconds"),
        ("EPISODES(GCPhasePause, 10s)", "expected a query in parentheses"),
        ("EPISODES((SELECT endTime AS time, 1 AS amount FROM CPULoad), 10s)", "named threshold"),
        ("RISES((SELECT 1 AS amount FROM CPULoad))", "a column named time"),
        ("CHANGES((SELECT endTime AS time, 'a' FROM CPULoad))", "only numbers and durations"),
        (f"BASELINE({PAUSES})", "when triage has the option compare"),
    ],
)
def test_a_wrong_series(relation, error, tmp_path):
    result = jfrview("query", f"SELECT * FROM {relation}", saved(tmp_path, Service()))
    assert (result.returncode, result.stdout) == (2, "")
    assert error in result.stderr


def test_max_by_orders_fractions(tmp_path):
    service = Service()
    for second, load in enumerate([0.25, 0.75, -0.5, 0.5]):
        service.at(second, "CPULoad", jvmUser=load, machineTotal=second / 4)
    sql = "SELECT MAX_BY(machineTotal, jvmUser), MAX_BY(machineTotal, 0 - jvmUser) FROM CPULoad"
    assert values("query", sql, saved(tmp_path, service)) == [(0.25, 0.5)]

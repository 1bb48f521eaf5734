"""What the agent saves while nobody asks."""

import time

import pytest

from harness.black_box import incidents_in, play
from harness.history import DAY, HOUR, NANOS, Store
from harness.incidents import INCIDENTS
from harness.jvm import Jvm, agent_option, wait_until
from harness.sick import sick_jvm
from support.tools import answer, failure_of, jdk_events, output_of, values

OWN_RULE = """RULE ticks TITLE 'It has ticked' EVIDENCE '{count} times.' RESPONSIBLE 'the clock'
SELECT CASE WHEN COUNT(*) > 0 THEN 'warning' END AS severity, COUNT(*) AS count,
       MIN(startTime) AS since, MAX(startTime) AS until FROM test.Tick;"""


def files_of(folder, part):
    return sorted(folder.glob(f"**/{part}/*.jfr"))


def test_a_deadlock_is_saved_at_once_and_survives_a_kill(launch, tmp_path):
    jvm = launch(agent=f"log={tmp_path}/log")
    assert "The store has no incident." in jvm.ask("JFR.view incidents")
    jvm.tell("deadlock")
    wait_until(lambda: (tmp_path / "log").read_text(), "it is logged")
    (live,) = jvm.rows("incidents")
    assert (live["severity"], live["rule"], live["ongoing"]) == ("critical", "deadlock", True)
    assert [row["path"] for row in answer("view", "incidents", str(jvm.pid))["rows"]] == [
        live["path"]
    ]
    jvm.kill()
    (line,) = (tmp_path / "log").read_text().splitlines()
    assert "(critical, deadlock): Threads are deadlocked" in line and line.endswith(live["path"])
    assert jvm.stderr() == ""
    assert answer("triage", live["path"])["rows"][0]["rule"] == "deadlock"
    assert any(row["cycle"] for row in answer("view", "blockers", live["path"])["rows"])
    assert jdk_events("jfrview.Finding", live["path"])[0]["rule"] == "deadlock"
    assert jdk_events("jdk.CPULoad", live["path"]) and jdk_events(
        "jfrview.ThreadSample", live["path"]
    )


@pytest.mark.jdks(25, 11)
def test_a_minute_of_history_and_one_incident_of_an_own_rule(launch, tmp_path):
    (tmp_path / "rules.sql").write_text(OWN_RULE)
    options = f"store={tmp_path}/store,views={tmp_path}/rules.sql,service=clock,app=Puppet"
    jvm = launch(agent=options)
    assert "no history yet" in jvm.ask("JFR.view history")

    def has_all():
        jvm.tell("tick 1 now", "garbage", "throw")
        time.sleep(1)
        return files_of(tmp_path, "history") and files_of(tmp_path, "incidents")

    wait_until(has_all, "there are an incident and a minute", 150)
    (incident,) = jvm.rows("incidents")
    assert (incident["rule"], incident["responsible"]) == ("ticks", "the clock")
    sql = """SELECT startTime, startTime + length AS until, exceptions, allocated, pid
             FROM jfrview.History"""
    start, end, *amounts, pid = values("query", sql, str(jvm.pid))[0]
    rows = answer("view", "timeline", f"--from={start}", f"--to={end}", str(jvm.pid))["rows"]
    sums = [sum(row[key] or 0 for row in rows) for key in ("exceptions", "allocated")]
    assert ([amount or 0 for amount in amounts], pid) == (sums, jvm.pid)
    status = jvm.status()
    assert (status["store"], status["degraded"]) == (f"{tmp_path}/store/clock", None)
    jvm.kill()
    successor = launch(agent=options)
    assert successor.rows("history") and len(successor.rows("incidents")) == 1


@pytest.mark.jdks(25, 8)
@pytest.mark.parametrize("illness", ["heap", pytest.param("safepoint", marks=pytest.mark.full)])
def test_a_sick_jvm_is_captured(jdk, illness, tmp_path):
    with sick_jvm(jdk, tmp_path, illness):
        wait_until(lambda: files_of(tmp_path, "incidents"), "it is captured", 90)
    (incident,) = incidents_in(tmp_path)
    assert "TreeMap" in output_of("view", "hot-methods", incident["path"])


@pytest.mark.jdks(25)
def test_yesterday_comes_from_the_history(launch, tmp_path):
    now = int(time.time()) // HOUR * HOUR
    usual = {"cpuTime": 6 * NANOS, "waiting": {"Puppet.main(String[])": NANOS}}
    made = Store(tmp_path / "store").jvm(now - DAY).minutes(now - DAY, now, lambda _: usual)
    jvm = launch(agent=f"store={made.write()},service=shop")
    then = time.strftime("%H:%M", time.gmtime(now - 14 * HOUR))
    reply = jvm.ask(f"JFR.view triage from={then} to=-13h")
    assert "The history has" in reply and f"jcmd {jvm.pid} JFR.view history from=" in reply
    until = time.strftime("%H:%M", time.gmtime(now - 14 * HOUR + 20 * 60))
    assert len(jvm.rows(f"history from={then} to={until}")) == 20


@pytest.mark.full
@pytest.mark.jdks(25)
def test_waits_from_the_start_are_unusual_by_the_history(jdk, tmp_path):
    now = int(time.time()) // HOUR * HOUR
    usual = {"cpuTime": 6 * NANOS, "waiting": {"Crowd.main(String[])": NANOS}}
    made = Store(tmp_path / "store").jvm(now - DAY).minutes(now - DAY, now, lambda _: usual)
    options = [agent_option(f"store={made.write()},service=shop,incidents=false")]
    with Jvm(jdk, tmp_path, options, ["Crowd", "10", "0"]) as jvm:
        time.sleep(75)
        (row,) = jvm.rows("triage")
        assert "unusual-waiting" in [row["rule"], *row["symptoms"]]
        assert not files_of(tmp_path, "incidents")


@pytest.mark.jdks(25)
def test_without_a_store_it_says_so(launch):
    jvm = launch(agent="store=false")
    assert "since it has store=false" in jvm.ask("JFR.view incidents")
    assert "keeps no store" in failure_of("view", "history", str(jvm.pid))


@pytest.mark.full
@pytest.mark.jdks(8, 25)
@pytest.mark.parametrize("fault", ["monitor", "descriptors"])
def test_the_store_alone_names_the_cause(jdk, fault):
    outcome = play(next(one for one in INCIDENTS if one.fault == fault), jdk)
    assert outcome.is_named() and outcome.is_named_again(), str(outcome)
    assert len(outcome.captured) == 1

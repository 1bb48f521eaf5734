"""The sampler: its limits, its data in the other commands, and what it must survive."""

import json
import time

import pytest

from harness.churn import churn
from harness.jvm import wait_until
from support.tools import (
    jdk_events,
    opens_in_every_jdk,
    output_of,
    run_jfr,
    values,
)


# On a crowded machine a round takes so long on JDK 8 that the sampler rests for minutes.
@pytest.mark.alone
def test_two_thousand_threads_fit_on_one_screen(launch):
    jvm = launch(program=["Crowd", "2000", "20"])
    jvm.await_rounds(1)

    def workers():
        return sum(row["count"] for row in jvm.rows("threads") if row["pool"] == "worker-*")

    wait_until(lambda: workers() == 2000, "all are sampled", 200)
    rows = jvm.rows("threads")
    assert (rows[0]["state"], rows[0]["count"]) == ("lock", 5)
    lines = jvm.ask("JFR.view threads").splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 160


@pytest.mark.jdks(21, 25)
def test_many_virtual_threads_are_sampled_and_the_share_is_stated(launch):
    jvm = launch(program=["Crowd", "20000", "20", "virtual"])
    reply = json.loads(jvm.ask("JFR.view threads format=json"))
    (note,) = (note["message"] for note in reply["notes"] if "virtual threads" in note["message"])
    assert "20,000" in note
    assert [row["count"] for row in reply["rows"] if row["state"] == "lock"] == [5]
    assert sum(row["count"] for row in reply["rows"]) == pytest.approx(20_000, rel=0.2)


def test_it_goes_on_while_the_heap_is_full(jdk, launch):
    jvm = launch(
        "-Xmx48m", agent="sample=100ms", program=["Incidents"], classes=jdk.classes("incidents")
    )
    jvm.tell("lock", "fill-heap")
    jvm.await_rounds(10)
    assert [(row["holder"], row["waiters"]) for row in jvm.rows("blockers")] == [("indexer", 6)]


@pytest.mark.alone
def test_it_takes_no_heap(launch):
    jvm = launch(agent="sample=20ms")
    jvm.tell("threads 50 20", "deadlock", "alpha")
    jvm.await_rounds(10)
    assert jvm.allocated_during(lambda: jvm.await_rounds(50), "jfrview-sampler") < 5000


def test_the_agents_threads_fit_small_stacks_and_are_hidden_from_the_application(launch):
    jvm = launch("-Xss256k", agent="sample=20ms")
    jvm.tell("threads 5 600", "deadlock", "leak")
    jvm.await_rounds(5)
    assert "deadlock" in [row["rule"] for row in jvm.rows("triage")]
    # Only threads that the JVM has started for an agent are hidden, and not attached ones.
    jvm.tell("names")
    assert "left" in jvm.unexpected_output[0] and "jfrview" not in jvm.unexpected_output[0]


@pytest.mark.full
@pytest.mark.jdks(8, 11)
def test_it_backs_off_at_once_from_a_loop_without_safepoints(jdk, launch):
    options = ["-XX:TieredStopAtLevel=4", "-XX:+UseSerialGC"]
    jvm = launch(
        *options, agent="rotate=1h", program=["Incidents"], classes=jdk.classes("incidents")
    )
    jvm.tell("counted-loop")
    wait_until(lambda: jvm.status()["samplePeriod"] > 30e9, "it has slowed down", 30)
    before = jvm.status()
    assert before["samplerPauses"] < 2e9
    for _ in range(3):
        jvm.ask("JFR.view threads")
        time.sleep(2)
    assert jvm.status()["sampleRounds"] == before["sampleRounds"]
    assert "slowed down" in jvm.ask("JFR.view threads")


def test_it_survives_the_churn_of_threads_and_classes(jdk):
    churn(jdk, 4)


def test_it_works_in_an_agent_that_is_loaded_later(launch):
    jvm = launch(agent=None)
    jvm.tell("deadlock")
    output_of("attach", str(jvm.pid))
    wait_until(lambda: len(jvm.rows("blockers")) == 2, "the cycle is shown")
    assert {row["holder"] for row in jvm.rows("blockers") if row["cycle"]} == {"left", "right"}


@pytest.mark.jdks(25)
def test_it_can_be_switched_off(launch):
    jvm = launch(agent="sample=false")
    jvm.tell("deadlock")
    assert {row["holder"] for row in jvm.rows("blockers") if row["cycle"]} == {"left", "right"}
    assert not jvm.status()["sampleRounds"] and not list(jvm.folder.glob("**/*.samples"))


def stuck(*source):
    return values(
        "query",
        "SELECT thread FROM THREADS() WHERE state = 'lock' AND site LIKE 'Puppet.%' ORDER BY 1",
        *source,
    )


def test_its_data_goes_through_the_other_commands(launch, tmp_path):
    jvm = launch(agent="sample=100ms")
    jvm.await_rounds(3)
    healthy = tmp_path / "healthy.jfr"
    jvm.tell("rotate")
    output_of("assemble", str(jvm.pid), healthy)
    jvm.tell("deadlock")
    jvm.await_rounds(25)
    jvm.tell("rotate")
    whole, cut = tmp_path / "whole.jfr", tmp_path / "cut.jfr"
    output_of("assemble", str(jvm.pid), whole)
    output_of("scrub", "--maxage", "1s", whole, cut)
    assert stuck(whole) == stuck(cut) == [("left",), ("right",)] and stuck(healthy) == []
    assert stuck("--thread", "left", whole) == [("left",)]
    assert "Puppet.lambda$deadlock" in output_of(
        "view", "--compare", healthy, "time-by-site", whole
    )
    assert (
        len(jdk_events("jfrview.ThreadSample", whole))
        == values("query", "SELECT COUNT(*) FROM jfrview.ThreadSample", whole)[0][0]
    )
    assert all("jfrview.ThreadRound {" in printed for printed in opens_in_every_jdk(cut))

    output_of("scrub", "--pseudonymize", whole, tmp_path / "masked.jfr")
    assert [name[:7] for (name,) in stuck(tmp_path / "masked.jfr")] == 2 * ["thread-"]
    assert tmp_path.name.encode() not in (tmp_path / "masked.jfr").read_bytes()

    # The JDK's tools pass over our files in the repository.
    by_jdk = tmp_path / "by-jdk.jfr"
    jvm.jcmd("JFR.dump", "name=jfrview", f"filename={by_jdk}")
    assert b"jfrview.ThreadSample" not in by_jdk.read_bytes()
    assert (
        run_jfr("assemble", next(jvm.folder.glob("20*")), tmp_path / "joined.jfr").returncode == 0
    )
    assert b"jfrview.ThreadSample" not in (tmp_path / "joined.jfr").read_bytes()


def test_its_data_is_kept_when_the_jvm_fails_and_its_files_are_removed(launch):
    jvm = launch()
    jvm.tell("deadlock")
    jvm.await_rounds(2)
    jvm.send("exit 3")
    assert jvm.process.wait(30) == 3
    (kept,) = jvm.folder.glob("**/*_failed.jfr")
    assert stuck(kept) == [("left",), ("right",)]
    assert not list(jvm.folder.glob("**/*.samples"))


def test_without_the_agent_a_recording_shows_its_threads(launch, tmp_path):
    jvm = launch("-XX:StartFlightRecording=name=theirs", agent=None)
    jvm.tell("deadlock")
    jvm.jcmd("JFR.dump", "name=theirs", f"filename={tmp_path}/plain.jfr")
    assert stuck(tmp_path / "plain.jfr") == [("left",), ("right",)]

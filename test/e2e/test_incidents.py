"""A few incidents of the scoreboard, and what holds the heap and the descriptors."""

import json
import signal
import time

import pytest

from harness.incidents import INCIDENTS, play_all, watch_health
from harness.jvm import wait_until
from support.tools import answer, require_jdk

FEW = [
    ("tomcat", "table-lock", 25, "slow-sockets"),
    ("virtual", "lock", 25, "lock-contention"),
    ("plain", "finalizer", 8, "blocked-finalizer"),
    ("plain", "pool", 8, "exhausted-pool"),
]


def test_one_warning_names_the_guilty_method():
    by_name = {(one.service, one.fault): one for one in INCIDENTS}
    cases = [(by_name[service, fault], require_jdk(jdk)) for service, fault, jdk, _ in FEW]
    for outcome, (*_, rule) in zip(play_all(cases, len(cases)), FEW, strict=True):
        assert outcome.is_named() and outcome.is_confirmed(), str(outcome)
        assert (outcome.warnings[0]["rule"], outcome.warnings[0]["until"]) == (rule, None)
        assert len(outcome.warnings) == 1, str(outcome)


@pytest.mark.full
@pytest.mark.alone
def test_a_healthy_zookeeper_gets_no_warning():
    assert watch_health("zookeeper", require_jdk(17), seconds=12) == []


@pytest.fixture
def incidents(jdk, launch):
    def start(*options, **settings):
        jvm = launch(*options, program=["Incidents"], classes=jdk.classes("incidents"), **settings)
        jvm.await_recording()
        return jvm

    return start


def test_a_leak_is_named_after_the_jvm_has_died_of_it(incidents):
    jvm = incidents("-Xmx80m", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError")
    jvm.tell("work", "leak")
    assert jvm.process.wait(90) == 3
    died = answer("triage", jvm.folder)["rows"]
    assert died[0]["rule"] == "jvm-died"
    assert died[0]["responsible"].startswith("Incidents.rememberForEver()")
    assert None not in [row["until"] for row in died if row["since"]]
    top = answer("view", "heap-growth-by-site", jvm.folder)["rows"][0]
    assert (top["site"], top["class"]) == ("Incidents.rememberForEver()", "byte[]")
    assert 20 << 20 < top["bytes"] < 80 << 20


def test_roots_name_the_field(incidents):
    jvm = incidents("-Xmx512m", "-Xmn8m", "-XX:+UseSerialGC")
    jvm.tell("work", "leak")
    time.sleep(2)
    assert {row["heldBy"] for row in jvm.rows("heap-growth-by-site")} == {None}
    top = jvm.rows("heap-growth-by-site roots=true")[0]
    assert (top["site"], top["heldBy"]) == ("Incidents.rememberForEver()", "Incidents.history")
    assert "can only be used with the view heap-growth" in jvm.ask("JFR.view gc roots=true")


def test_who_leaks_descriptors_and_that_children_still_start(incidents):
    jvm = incidents("-Xcheck:jni", agent="sample=200ms")
    jvm.tell("spawning", "slow-descriptors")
    wait_until(lambda: jvm.rows("descriptor-leaks") or time.sleep(0.5), "a leak is seen")
    assert [row["site"] for row in jvm.rows("descriptor-leaks")] == [
        "Incidents.countSpoolWithoutClosing()"
    ]
    jvm.tell("check-children")
    jvm.process.send_signal(signal.SIGTERM)
    assert (jvm.process.wait(20), jvm.stderr(), jvm.unexpected_output) == (143, "", [])


def test_a_recursion_keeps_its_own_frames(incidents):
    jvm = incidents(agent="sample=200ms")
    jvm.tell("recursion")
    jvm.await_rounds(3)
    reply = json.loads(jvm.ask("JFR.query format=json SELECT * FROM THREADS() WHERE truncated"))
    assert [row["site"] for row in reply["rows"]] == ["Incidents.validateComment()"]


def test_the_sampler_does_not_walk_a_very_deep_stack(incidents):
    jvm = incidents("-Xmx1g", "-Xmn600m", "-XX:+UseSerialGC", agent="sample=200ms")
    jvm.tell("abyss")
    # The sampler rests for long after a round that a busy machine has made slow.
    jvm.await_rounds(3, seconds=240)
    reply = json.loads(jvm.ask("JFR.query format=json SELECT * FROM THREADS() WHERE truncated"))
    # Its outermost frame would be there if the whole stack had been walked.
    assert [row["entry"] for row in reply["rows"]] == ["Incidents.descend(int)"]
    jvm.kill()

"""Triage of a live JVM, through jcmd and from outside."""

import json
import os
import re
import shlex
import signal
import time

import pytest

from harness.jvm import wait_until
from support.tools import answer, jfrview


def first_rule(jvm):
    return [row["rule"] for row in answer("triage", str(jvm.pid))["rows"]][:1]


def test_a_jvm_that_is_well(puppet):
    puppet.await_rounds(2)
    text = puppet.jcmd("JFR.view", "triage")
    assert re.search(r"Triage of .*\nCPU +Heap after GC.*rules were checked.*Timespan", text, re.S)
    reply = json.loads(puppet.ask("JFR.view triage format=json"))
    assert "no-data" not in [row["rule"] for row in reply["rows"]]
    assert reply["vitalSigns"]["cpuLimit"] >= 1
    assert reply["threads"] == []


@pytest.mark.jdks(11, 25)
def test_the_next_command_is_for_jcmd(launch):
    jvm = launch()
    jvm.tell("gc")
    rows = json.loads(jvm.ask("JFR.view triage format=json"))["rows"]
    tool, pid, *words = shlex.split(next(row for row in rows if row["rule"] == "system-gc")["next"])
    assert (tool, pid) == ("jcmd", str(jvm.pid))
    assert re.search("Garbage Collections|Blocked by System.gc", jvm.jcmd(*words))


@pytest.mark.jdks(17)
def test_asking_often_closes_one_chunk(launch):
    jvm = launch()
    for _ in range(3):
        jvm.ask("JFR.view triage")
        time.sleep(1.1)
    assert len(list(jvm.folder.glob("20*/*.jfr"))) == 2


@pytest.mark.jdks(11, 25)
def test_a_stopped_jvm_from_outside(launch):
    jvm = launch()
    wait_until(lambda: jfrview("triage", str(jvm.pid)).returncode == 0, "there is data")
    os.kill(jvm.pid, signal.SIGSTOP)
    try:
        wait_until(lambda: first_rule(jvm) == ["no-data"], "the data is old")
        reply = answer("triage", str(jvm.pid))
        result = jfrview("triage", "--fail-on=critical", str(jvm.pid))
        threads = set(map(int, os.listdir(f"/proc/{jvm.pid}/task")))
    finally:
        os.kill(jvm.pid, signal.SIGCONT)
    assert "the JVM is stopped" in reply["rows"][0]["evidence"]
    assert {(one["id"], one["state"], one["cpu"]) for one in reply["threads"]} == {
        (number, "stopped", 0) for number in threads
    }
    assert result.returncode == 3
    assert re.search(r"CRITICAL +No data since.*\n  Threads +0% CPU +java", result.stdout, re.S)


@pytest.mark.jdks(17)
def test_a_recording_that_was_stopped(launch):
    jvm = launch()
    # The snapshot keeps its chunk on disk.
    jvm.tell("hold")
    jvm.ask("JFR.stop name=jfrview")
    wait_until(lambda: first_rule(jvm) == ["no-data"], "the data is old")
    assert "WARNING   No data since" in jvm.ask("JFR.view triage")

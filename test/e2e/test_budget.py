"""What the agent costs a JVM with 3,000 deep threads, and that it still finds a deadlock there.
scripts/stress crowd asks for over ten minutes."""

import json
import re
import shlex
import time

import pytest

from harness.crowd import BYTE_BUDGET, DEFAULT_RECORDING, PAUSE_BUDGET, Cost, crowded, safepoint_log
from harness.jvm import agent_option, wait_until
from support.tools import answer, jfrview, output_of, values

# One dump of the crowd has 16 MB.
NO_DUMP = 4 << 20


def deadlocks(*source):
    return [row for row in answer("triage", *map(str, source))["rows"] if row["rule"] == "deadlock"]


def count(jvm, event):
    """From the repository, so that asking takes none."""
    return values("query", f"SELECT COUNT(*) FROM {event}", jvm.folder)[0][0]


def cost_of_idling(jvm, seconds=6):
    before = Cost.so_far(jvm)
    time.sleep(seconds)
    return Cost.so_far(jvm) - before


@pytest.mark.parametrize("beside", [[], [DEFAULT_RECORDING]], ids=["alone", "beside"])
def test_triage_leaves_a_crowd_idle_and_finds_its_deadlock(jdk, tmp_path, beside):
    with crowded(jdk, tmp_path, agent_option(), *beside) as jvm:
        before = Cost.so_far(jvm)
        wait_until(lambda: jvm.status()["recording"] == "running", "it answers")
        rules = [row["rule"] for row in answer("triage", str(jvm.pid))["rows"]]
        assert not {"deadlock", "long-safepoints"} & set(rules)
        jvm.tell("deadlock")
        wait_until(lambda: deadlocks(jvm.pid), "triage has found the deadlock", 15)
        assert cost_of_idling(jvm).written < NO_DUMP
        assert (Cost.so_far(jvm) - before).written < NO_DUMP
        status = jvm.status()
        assert 0 < status["written"] < NO_DUMP
        assert 0 < status["pauses"] <= Cost.so_far(jvm).pauses * 1e9 * 1.1
        assert (status["pauseBudget"], status["writeBudget"]) == (PAUSE_BUDGET * 1e9, BYTE_BUDGET)
        assert (status["degraded"], jvm.stderr()) == (None, "")


@pytest.mark.jdks(8, 17, 25)
def test_attaching_to_a_crowd_that_is_recorded_takes_no_dump(jdk, tmp_path):
    with crowded(jdk, tmp_path, DEFAULT_RECORDING) as jvm:
        before = Cost.so_far(jvm)
        output_of("attach", str(jvm.pid))
        time.sleep(3)
        assert (Cost.so_far(jvm) - before).written < NO_DUMP


@pytest.mark.jdks(11)
def test_no_request_revokes_a_biased_lock(launch):
    """Every twentieth revocation for a class walks all stacks, which takes seconds in a crowd."""
    jvm = launch("-Xlog:biasedlocking=info:file=biased.log")
    jvm.tell("deadlock")
    before = len((jvm.folder / "biased.log").read_text())
    assert deadlocks(jvm.pid)
    for _ in range(25):
        jvm.ask("JFR.view ThreadDump limit=1")
    assert len(jvm.chunk_files()) > 25
    log = (jvm.folder / "biased.log").read_text()[before:]
    assert "Beginning bulk revocation" not in log
    assert re.findall(r"Revoking bias of object.* type (\S*(?:Chunk|Node))\b", log) == []


def test_the_other_recording_keeps_its_dumps(launch, tmp_path):
    jvm = launch(DEFAULT_RECORDING, agent="rotate=1h")
    jvm.ask("JFR.view modules")
    jvm.ask(f"JFR.dump name=theirs filename={tmp_path}/theirs.jfr")
    # As without the agent: one at its start, and one at its end.
    assert values("query", "SELECT COUNT(*) FROM ThreadDump", tmp_path / "theirs.jfr") == [(2,)]


@pytest.mark.jdks(11, 25)
def test_a_loop_that_another_begins_is_ended(jdk, tmp_path):
    with crowded(jdk, tmp_path, agent_option(), DEFAULT_RECORDING) as jvm:
        jvm.tell("rotate")
        wait_until(lambda: "rotation loop" in jvm.stderr(), "it has noticed")
        wait_until(lambda: cost_of_idling(jvm).written < NO_DUMP, "the JVM is idle again")
        assert "has raised JFR's maxchunksize" in str(jvm.status()["degraded"])


@pytest.mark.jdks(17)
def test_an_agent_that_only_reads_names_the_loop(jdk, tmp_path):
    with crowded(jdk, tmp_path, agent_option("record=false"), DEFAULT_RECORDING) as jvm:
        assert jvm.status()["degraded"] is None
        jvm.tell("rotate")
        wait_until(lambda: "a rotation loop: " in str(jvm.status()["degraded"]), "it says so")


@pytest.mark.jdks(11, 25)
def test_a_dump_is_taken_for_whoever_names_it_if_the_budget_allows(launch):
    jvm = launch()
    jvm.ask("JFR.view triage")
    assert count(jvm, "ThreadDump") == 0
    printed = jfrview("print", "--events", "ThreadDump", "--maxage", "1m", str(jvm.pid))
    assert "Puppet.work" in printed.stdout
    reply = answer("view", "ThreadDump", str(jvm.pid))
    assert (len(reply["rows"]), reply["partial"]) == (2, False)
    assert "switched-off" not in [note["code"] for note in reply["notes"]]

    jvm.tell("threads 3000 150")
    reply = json.loads(jvm.ask("JFR.view ThreadDump format=json"))
    assert reply["partial"]
    assert re.search(
        "did not take a thread dump.*more than the agent's budget", str(reply["notes"])
    )
    assert count(jvm, "ThreadDump") == 2


@pytest.mark.jdks(11, 21)
def test_requests_stop_at_the_budget_and_say_so(launch, jdk):
    jvm = launch(*safepoint_log(jdk), agent="rotate=1h")
    jvm.tell("threads 300 60")
    before = Cost.so_far(jvm)
    replies = [jfrview("print", "--events", "ThreadDump", str(jvm.pid)).stderr for _ in range(60)]
    assert "budget" not in replies[0]
    assert re.search(r"more than the agent's budget allows now\. Try again in \d", replies[-1])
    status, spent = jvm.status(), Cost.so_far(jvm) - before
    # The pace goes by both, and allows a burst of three tenths.
    assert status["written"] / BYTE_BUDGET + status["pauses"] / 1e9 / PAUSE_BUDGET > 0.25
    assert spent.written < BYTE_BUDGET and spent.pauses < PAUSE_BUDGET
    assert status["written"] == pytest.approx(spent.written, rel=0.2)
    jvm.tell("deadlock")
    assert deadlocks(jvm.pid)


@pytest.mark.jdks(17, 21, 25)
def test_the_time_to_reach_a_safepoint_is_charged(launch, jdk):
    jvm = launch(*safepoint_log(jdk))
    # With more busy threads than processors, some are slow to stop.
    jvm.tell("spinners 6")
    log = jvm.folder / "safepoints.log"
    seen, before = len(log.read_text()), jvm.status()["totalPauses"]
    for _ in range(5):
        jvm.ask("JFR.view ThreadDump limit=1")
    charged = jvm.status()["totalPauses"] - before
    pattern = r'Safepoint "(?:PrintThreads|FindDeadlocks|Get\w+)".* Total: (\d+) ns'
    logged = sum(map(int, re.findall(pattern, log.read_text()[seen:])))
    assert logged > 0
    assert charged > 0.8 * logged
    jvm.kill()


def test_a_deadlock_is_found_unasked_and_outlives_the_jvm(launch):
    jvm = launch(agent="rotate=1h")
    jvm.tell("deadlock")
    found = ["query", "SELECT result FROM DeadlockCheck WHERE result LIKE 'Found%'", jvm.folder]
    wait_until(lambda: "Found" in jfrview(*found).stdout, "it has seen the deadlock")
    jvm.kill()
    (finding,) = deadlocks(jvm.folder)
    assert re.search(
        "left .* for a .*ReentrantLock.* that right holds|right .*java.lang.Object that left holds",
        finding["evidence"],
    )
    assert finding["responsible"].startswith("Puppet.lambda$deadlock")
    assert "Puppet.lambda$deadlock" in output_of(*shlex.split(finding["next"])[1:])


@pytest.mark.jdks(11, 21, 25)
def test_no_heap_walk_unless_the_user_asks(launch):
    roots = "-XX:StartFlightRecording=path-to-gc-roots=true"
    jvm = launch(roots, "-Xmx1g", program=["Faults", "graph"])
    jvm.send("go")
    jvm.expect("ready")
    for view in ("triage", "memory-leaks-by-class"):
        jvm.ask(f"JFR.view {view}")
    wait_until(lambda: count(jvm, "OldObjectSample"), "there are samples")
    assert count(jvm, "OldObjectSample WHERE root.type IS NOT NULL") == 0
    jvm.kill()

"""The tool on real JVMs that are alive, stopped, killed, crashed or gone."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time

import pytest

from harness.jdks import environment, run
from harness.jvm import wait_until
from harness.paths import TOOL
from support import recordings
from support.tools import answer, failure_of, jdk_tool, jfrview, note_codes, output_of, values

RECORDING = ["-XX:StartFlightRecording=name=theirs"]
NUMBERS = "SELECT number FROM Tick ORDER BY number"


def numbers(*source):
    return [number for (number,) in values("query", NUMBERS, *map(str, source))]


def await_numbers(jvm, expected):
    def shown():
        result = jfrview("query", "--format=csv", NUMBERS, str(jvm.pid))
        return result.stdout.split()[1:] == list(map(str, expected))

    wait_until(shown, f"the ticks {expected} are on disk", seconds=20)


def repository_of(jvm):
    (path,) = jvm.folder.glob(f"20*_{jvm.pid}")
    return path


def listed(*bases):
    sheets = json.loads(output_of("list", "--format=json", *bases))["views"]
    return {next(iter(row.values())): row for sheet in sheets for row in sheet["rows"]}


@contextlib.contextmanager
def stopped(jvm):
    jvm.process.send_signal(signal.SIGSTOP)
    try:
        os.waitpid(jvm.pid, os.WUNTRACED)
        yield
    finally:
        jvm.process.send_signal(signal.SIGCONT)


def test_without_an_agent_alive_stopped_and_killed(launch, tmp_path):
    jvm = launch(*RECORDING, agent=None)
    pid, flushes = str(jvm.pid), jvm.jdk.version >= 17
    if not flushes:
        assert f"jfrview attach {pid} record=false" in failure_of("view", "types", pid)
    jvm.tell("tick 2 closed", "rotate", "tick 1 open")
    expected = [1, 2, 3] if flushes else [1, 2]
    await_numbers(jvm, expected)
    assert "Note: The newest data is " in jfrview("view", "Tick", pid).stderr
    row = listed()[jvm.pid]
    assert (row["mainClass"], row["agent"], row["recording"]) == ("Puppet", False, True)
    assert re.match(rf"(1\.)?{jvm.jdk.version}\.", row["version"])
    assert row["span"] > 0 and row["size"] > 100_000

    with stopped(jvm):
        assert numbers(pid) == expected
        assert "old: the JVM is stopped." in jfrview("summary", pid).stderr
        assert "it is stopped" in failure_of("attach", pid)
        output_of("assemble", "--maxage", "5m", pid, tmp_path / "incident.jfr")
    assert jdk_tool("print", "--events", "Tick", tmp_path / "incident.jfr").count(
        "number ="
    ) == len(expected)
    assert not jvm.socket_path.exists()
    assert str(repository_of(jvm)) not in listed(jvm.folder)

    jvm.process.kill()
    jvm.process.wait()
    assert numbers(repository_of(jvm)) == numbers(jvm.folder) == expected
    assert note_codes("query", NUMBERS, jvm.folder) == ["unfinished"]
    assert listed(jvm.folder)[str(repository_of(jvm))]["size"] > 100_000
    assert str(repository_of(jvm)) in listed(f"{repository_of(jvm)}/")
    assert f"there is no process {pid}" in failure_of("summary", pid)


def test_the_agent_is_asked_for_fresh_data_but_not_waited_for(launch):
    jvm = launch()
    jvm.tell("tick 2 first")
    jvm.jcmd("JFR.configure", f"repositorypath={jvm.folder / 'moved'}")
    jvm.tell("tick 1 moved")
    assert numbers(jvm.pid) == [1, 2, 3]
    assert listed()[jvm.pid]["agent"]
    jvm.tell("rotate")
    with stopped(jvm):
        assert answer("view", "types", str(jvm.pid))["partial"]


@pytest.mark.jdks(17, 25)
def test_a_deleted_repository_and_socket(launch):
    jvm = launch()
    jvm.tell("tick 2 before")
    jvm.socket_path.unlink()
    shutil.rmtree(repository_of(jvm))
    await_numbers(jvm, [1, 2])
    with follow("--maxage=0", "--events", "Tick", str(jvm.pid)) as follower:
        assert follower.stdout.readline() == "test.Tick {\n"
        jvm.kill()


def test_a_crash_completes_the_open_chunk(launch):
    jvm = launch(*RECORDING, agent=None, wrapper=["prlimit", "--core=0"])
    jvm.tell("tick 2 closed", "rotate", "tick 1 open")
    jvm.send("crash")
    assert jvm.process.wait(60) != 0
    assert bool(list(repository_of(jvm).glob("*.part"))) == (jvm.jdk.version < 17)
    assert numbers(jvm.folder) == [1, 2, 3]
    assert numbers(repository_of(jvm)) == [1, 2, 3]


@pytest.mark.jdks(11)
def test_what_has_no_recording_says_what_to_do(launch):
    pid = str(launch(agent=None).pid)
    assert f"Start one with: jfrview attach {pid}" in failure_of("view", "gc", pid)
    assert listed()[int(pid)]["recording"] is False
    assert "is not a JVM" in failure_of("view", "gc", str(os.getpid()))
    as_nobody = [
        "setpriv",
        "--reuid=65534",
        "--regid=65534",
        "--clear-groups",
        "--securebits=+no_setuid_fixup",
    ]
    if os.geteuid() == 0:
        assert "permission denied: process" in run(*as_nobody, TOOL, "summary", pid).stderr


def test_a_native_image_is_known_by_its_open_chunk(tmp_path):
    """GraalVM cannot be run here, so a program with no JVM holds a chunk open as it would."""
    program = """import os, sys
os.mkdir(folder := f"2023_11_15_12_00_00_{os.getpid()}")
with open(f"{folder}/2023_11_15_12_00_00.jfr", "wb", 0) as chunk:
    chunk.write(bytes.fromhex(input())); print(flush=True); sys.stdin.read()"""
    chunk = recordings.shop_chunks()[1]
    chunk.state = 5
    with subprocess.Popen(
        [sys.executable, "-c", program],
        cwd=tmp_path,
        text=True,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as image:
        print(bytes(chunk).hex(), file=image.stdin, flush=True)
        image.stdout.readline()
        assert sum(row[1] for row in values("view", "hot-methods", str(image.pid))) == 57
        assert "stale" in note_codes("view", "hot-methods", str(image.pid))
        assert listed()[image.pid]["recording"]


def follow(*words):
    return subprocess.Popen(
        [TOOL, "follow", *words],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        env=environment(),
    )


def test_follow_gives_each_event_once_and_ends_with_the_jvm(launch):
    jvm = launch(*RECORDING, agent=None)
    jvm.tell("tick 3 before")
    time.sleep(1.5)
    # Both kinds of source, on both kinds of repository.
    source = jvm.folder if jvm.jdk.version in (11, 21) else jvm.pid
    with follow("--json", "--events", "test.*", str(source)) as follower:
        assert "Following from" in follower.stderr.readline()
        for step in range(8):
            jvm.tell("tick 10 a text that is long enough to be pooled", *["rotate"] * (step % 3))
            time.sleep(0.3)
        jvm.tell("late", "tick 1 last")
        jvm.send("exit 0")
        text, notes = follower.communicate(timeout=60)
    events = [json.loads(line)["values"] for line in text.splitlines()]
    assert [event.get("number") for event in events] == [*range(4, 84), None, 84]
    assert {event.get("text") for event in events[:80]} == {
        "a text that is long enough to be pooled"
    }
    assert follower.returncode == 0
    assert re.fullmatch("(Note: The newest data is .*\n)?Note: The JVM has ended.\n", notes)


@pytest.mark.jdks(11, 25)
def test_follow_from_further_back_until_its_reader_leaves(launch):
    jvm = launch()
    jvm.tell("tick 1 before")
    with follow("--maxage", "1m", "--events", "Tick", str(jvm.pid)) as follower:
        assert follower.stdout.readline() == "test.Tick {\n"
        follower.stdout.close()
        assert follower.wait(30) == 0


@pytest.mark.jdks(21)
def test_follow_loses_nothing_to_a_slow_reader(launch):
    jvm = launch(*RECORDING, agent=None)
    with follow("--json", "--events", "test.*", str(jvm.pid)) as follower:
        follower.stderr.readline()
        for _ in range(3):
            jvm.tell("tick 2000 a", "rotate")
            time.sleep(0.5)
        jvm.stop()
        assert len(follower.communicate(timeout=60)[0].splitlines()) == 6000


@pytest.mark.jdks(8, 17, 25)
def test_what_the_agent_keeps_and_leaves_is_capped(launch, tmp_path):
    keep, base = tmp_path / "keep", tmp_path / "base"
    foreign = [
        base / "2020_01_01_00_00_00_1/2020_01_01_00_00_00.jfr",
        keep / "jfrview-2020_01_01_00_00_00_1_000001_0.jfr",
    ]
    for path in foreign:
        path.parent.mkdir(parents=True)
        path.write_bytes(b"")
    options = f"keep={keep},repository={base},retain=1"
    alive = launch(agent=options)

    def run_until(count, end):
        jvm = launch(agent=options)
        jvm.tell(f"tick {count} a")
        assert len(numbers(jvm.pid)) == count
        jvm.process.send_signal(end)
        jvm.process.wait(30)
        jvm.socket_path.unlink(missing_ok=True)
        return jvm.pid

    killed = [run_until(1, signal.SIGKILL) for _ in range(2)]
    for count in (2, 3):
        run_until(count, signal.SIGTERM)
    assert numbers(keep) == [1, 2, 3]
    assert {int(path.name.split("_")[6]) for path in base.iterdir()} == {1, alive.pid, killed[1]}
    # That of the living JVM is still empty.
    assert len(list(keep.iterdir())) == 3
    assert all(path.exists() for path in foreign)

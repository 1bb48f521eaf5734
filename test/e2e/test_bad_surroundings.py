"""The application runs wherever the agent finds itself, and one line says what is unavailable."""

import contextlib
import os
import re
from pathlib import Path

import pytest

from harness.exits import exit_many
from harness.jvm import wait_until
from harness.tables import rows_of
from support.users import in_own_mounts


def the_one_line(jvm):
    wait_until(jvm.stderr, "the agent has said something")
    jvm.tell("idle")
    jvm.send("exit 7")
    assert (jvm.process.wait(30), jvm.unexpected_output, jvm.process.stdout.read()) == (7, [], b"")
    (line,) = jvm.stderr().splitlines()
    assert line.startswith("jfrview: ")
    return line


def assert_works_silently(jvm):
    jvm.tell("tick 2 fine")
    assert len(rows_of(jvm.jcmd("JFR.view", "Tick"))) == 2
    assert "jfrview" not in jvm.stderr()


@pytest.mark.jdks(8, 17, 25)
def test_without_jfc_files(launch, jdk):
    folder = next(jdk.home.glob("**/lib/jfr"))
    jvm = launch(wrapper=in_own_mounts(f"mount -t tmpfs none {folder}"), recording=False)
    assert re.search("no recording was started: .*default", the_one_line(jvm))


def test_a_read_only_tmp(launch):
    mounts = in_own_mounts("mount --rbind /tmp /tmp && mount -o remount,bind,ro /tmp")
    line = the_one_line(
        launch("-Djava.io.tmpdir=/tmp", "-XX:-UsePerfData", wrapper=mounts, recording=False)
    )
    assert re.search(
        "jcmd may be unable to reach.*; no recording was started: cannot write to /tmp: Read-only",
        line,
    )


@pytest.mark.jdks(8, 25)
def test_a_repository_that_cannot_be_made(launch):
    jvm = launch(agent="repository=/proc/version/jfr", recording=False)
    assert "cannot write to /proc/version/jfr" in jvm.jcmd("JFR.view", "gc")
    assert "cannot write to /proc/version/jfr" in the_one_line(jvm)


@pytest.mark.jdks(11, 25)
def test_a_jvm_with_no_accept_slot(launch, jdk, tmp_path):
    library = next(jdk.home.glob("**/server/libjvm.so"))
    (tmp_path / "libjvm.so").write_bytes(library.read_bytes().replace(b"\0accept\0", b"\0listen\0"))
    jvm = launch(
        wrapper=in_own_mounts(f"mount --bind {tmp_path}/libjvm.so {library}"), recording=False
    )
    wait_until(lambda: list(jvm.folder.glob("20*/*.jfr")), "it records all the same")
    assert "JFR.view is unavailable: the agent cannot hook this JVM" in the_one_line(jvm)


def test_the_application_can_still_choose_its_log_manager(launch):
    jvm = launch()
    assert_works_silently(jvm)
    jvm.tell("logger")


@pytest.mark.jdks(8, 17, 21)
def test_under_a_security_manager(launch):
    jvm = launch("-Djava.security.manager")
    assert "java.security.manager" in jvm.jcmd("JFR.view", "jvm-information", "width=400")
    assert "jfrview: " not in jvm.stderr()


@pytest.mark.jdks(8, 25)
def test_beside_other_agents_and_under_xrs(launch):
    debugger = "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,address=127.0.0.1:0,quiet=y"
    assert_works_silently(launch(debugger, "-Xrs", "-Dcom.sun.management.jmxremote"))


def test_beside_an_application_that_listens_to_the_recorder(launch):
    jvm = launch(program=["Faults", "listen"], recording=False)
    jvm.await_recording_quietly()
    for view in ("triage", "ThreadDump limit=1", "memory-leaks-by-class"):
        jvm.ask(f"JFR.view {view}")
    jvm.send("end")
    assert jvm.process.wait(30) == 0


def test_exits_at_random_moments(jdk):
    """scripts/stress exits runs 200 for each JDK."""
    assert [one.problem for one in exit_many(jdk, 8, seed=jdk.version) if one.problem] == []


@pytest.mark.jdks(8, 25)
def test_no_child_inherits_a_descriptor(launch, tmp_path):
    def flags_of(jvm):
        infos = []
        for path in Path(f"/proc/{jvm.pid}/fdinfo").iterdir():
            with contextlib.suppress(FileNotFoundError):
                infos.append(path.read_text())
        return [int(re.search(r"flags:\s*(\d+)", info)[1], 8) & os.O_CLOEXEC for info in infos]

    plain = launch("-XX:StartFlightRecording=name=a", "-XX:+StartAttachListener", agent=None)
    jvm = launch(agent=f"keep={tmp_path}/keep,log={tmp_path}/log,rotate=1h")
    plain.jcmd("VM.version")
    with jvm.connect():
        jvm.ask("JFR.view status")
        ours, theirs = flags_of(jvm), flags_of(plain)
    assert ours.count(0) <= theirs.count(0)
    assert len(ours) > len(theirs) + 5


@pytest.mark.jdks(17)
def test_a_container_with_little_memory_to_spare(launch):
    """The cgroup's files are stand-ins, in a mount namespace."""
    folder = "/sys/fs/cgroup"
    limit, usage = 1 << 30, (1 << 30) - (40 << 20)
    mounts = in_own_mounts(
        f"mount -t tmpfs none {folder} && cd {folder} && mkdir memory && "
        f"echo {limit} | tee memory.max > memory/memory.limit_in_bytes && "
        f"echo {usage} | tee memory.current > memory/memory.usage_in_bytes && cd - > /dev/null"
    )
    jvm = launch("-XX:-UseContainerSupport", wrapper=mounts)
    jvm.tell("tick 200000 many")
    assert "more than 20 MB, half of what the container" in jvm.ask("JFR.view Tick")
    assert " Tick (200000)" in jvm.ask("JFR.view types")
    assert jvm.status()["memoryLimit"] == 20 << 20

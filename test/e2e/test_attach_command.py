"""jfrview attach, and all that it must not signal."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from harness.jvm import Jvm, wait_until
from harness.paths import BUILD
from support.tools import failure_of, jfrview, output_of, values
from support.users import AS_NOBODY, require_root


def assert_attaches(jvm, pid=None):
    pid = str(pid or jvm.pid)
    assert "It is recording" in output_of("attach", pid, "maxage=5m", "maxsize=20m")
    jvm.tell("tick 2 attached")
    assert values("query", "SELECT COUNT(*) FROM Tick", pid) == [(2,)]
    assert_undisturbed(jvm)


def assert_undisturbed(jvm):
    jvm.tell("idle")
    assert jvm.unexpected_output == []


def test_attach_and_attach_again(launch):
    jvm = launch(agent=None)
    assert_attaches(jvm)
    assert "maxsize=20.0MB maxage=5m (running)" in jvm.ask("JFR.check")
    assert "already loaded" in output_of("attach", str(jvm.pid))
    assert not Path(f"/tmp/.attach_pid{jvm.pid}").exists()


@pytest.mark.jdks(8, 11, 25)
def test_a_deleted_socket_is_made_anew(launch):
    jvm = launch("-XX:+StartAttachListener", agent=None)
    wait_until(jvm.socket_path.exists, "there is a socket")
    jvm.socket_path.unlink()
    assert_attaches(jvm)


@pytest.mark.jdks(8, 25)
def test_under_xrs_it_needs_the_socket_that_is_there(launch):
    assert_attaches(launch("-Xrs", agent=None))
    jvm = launch("-Xrs", agent=None)
    wait_until(jvm.socket_path.exists, "there is a socket")
    jvm.socket_path.unlink()
    assert "-Xrs" in failure_of("attach", str(jvm.pid))
    assert_undisturbed(jvm)


@pytest.mark.jdks(8, 25)
def test_disabled_attach_is_found_wherever_it_is_set(launch, tmp_path):
    (flags := tmp_path / "flags").write_text(
        "+DisableAttachMechanism\n# not -DisableAttachMechanism\n"
    )
    variable = ["env", "JAVA_TOOL_OPTIONS=-XX:+DisableAttachMechanism"]
    for jvm in (
        launch("-XX:+DisableAttachMechanism", agent=None),
        launch("-XX:-UsePerfData", agent=None, wrapper=variable),
        launch("-XX:-UsePerfData", f"-XX:Flags={flags}", agent=None),
    ):
        assert "-XX:+DisableAttachMechanism" in failure_of("attach", str(jvm.pid))
        assert_undisturbed(jvm)
    flags.unlink()
    assert "some of its options are not visible" in failure_of("attach", str(jvm.pid))
    assert_undisturbed(jvm)


@pytest.mark.jdks(17)
def test_without_counters(launch):
    assert_attaches(launch("-XX:-UsePerfData", agent=None))


@pytest.mark.jdks(11)
def test_attaching_again_mends_the_socket_and_starts_a_recording(launch):
    jvm = launch(agent=None)
    assert "keep is ignored" in failure_of("attach", str(jvm.pid), "keep=/proc/version/x")
    jvm = launch(agent="record=false", recording=False)
    assert "takes options only as it loads" in failure_of("attach", str(jvm.pid), "maxage=1m")
    jvm.socket_path.unlink()
    assert "It is recording" in output_of("attach", str(jvm.pid))
    assert_undisturbed(jvm)


def test_a_process_that_is_no_jvm_lives():
    with subprocess.Popen(["sleep", "60"]) as process:
        assert "it is sleep, not a JVM" in failure_of("attach", str(process.pid))
        assert process.poll() is None
        process.kill()


def test_a_jvm_that_is_still_starting_lives_and_prints_nothing(jdk, tmp_path):
    words = [jdk.tool("java"), f"-Djava.io.tmpdir={tmp_path}", "-cp", jdk.classes(), "Puppet"]
    with subprocess.Popen(
        words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, cwd=tmp_path
    ) as jvm:
        assert "It is recording" in output_of("attach", str(jvm.pid))
        assert (jvm.communicate(timeout=30)[0], jvm.returncode) == (b"ready\n", 0)


@pytest.mark.jdks(25)
def test_a_jvm_that_forbids_agents_says_so(launch):
    jvm = launch("-XX:-EnableDynamicAgentLoading", agent=None)
    assert "EnableDynamicAgentLoading" in failure_of("attach", str(jvm.pid))


def test_as_another_user_in_its_own_namespaces(jdk):
    """It has its own /tmp and pids, and cannot see the library."""
    require_root()
    with tempfile.TemporaryDirectory(dir="/var/tmp") as name:
        folder = Path(name)
        folder.chmod(0o777)
        classes = shutil.copytree(jdk.classes(), folder / "classes")
        mounts = f'mount -t tmpfs none {BUILD} && mount -t tmpfs none /tmp && exec "$@"'
        unshare = [
            "unshare",
            "--mount-proc",
            "--pid",
            "--fork",
            "--kill-child",
            "sh",
            "-c",
            mounts,
            "-",
        ]
        with Jvm(
            jdk, folder, ["-Djava.io.tmpdir=/tmp"], classes=classes, wrapper=[*unshare, *AS_NOBODY]
        ) as jvm:
            pid = Path(f"/proc/{jvm.pid}/task/{jvm.pid}/children").read_text().strip()
            assert_attaches(jvm, pid)
            assert f" {pid} Puppet " in " " + jfrview("list").stdout.replace("\n", " ")
            names = {path.name for path in Path(f"/proc/{pid}/root/tmp").iterdir()}
            assert {name for name in names if not name.startswith(("20", "hsperfdata"))} == {
                ".java_pid1"
            }
            jvm.send("exit 0")

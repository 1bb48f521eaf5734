"""The attach socket: who may use it, and that HotSpot's own use of it is unchanged."""

import shutil
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from harness.jvm import Jvm, agent_option, attach_request, read_all, wait_until
from harness.paths import AGENT
from support.users import AS_NOBODY, NOBODY, require_root

CLIENT = """
import os, socket, sys
path, user, group = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
connection = socket.socket(socket.AF_UNIX)
os.setegid(group); os.seteuid(user)
connection.connect(path)
try:
    connection.sendall(b"1\\0jcmd\\0" + sys.argv[4].encode() + b"\\0\\0\\0")
    print(bool(connection.recv(100)))
except (BrokenPipeError, ConnectionResetError):
    print(False)
"""


@pytest.mark.parametrize("options", [[], ["-Xrs"], ["-XX:+StartAttachListener"]], ids=str)
def test_the_socket_is_there_from_the_start_with_no_thread_dump(launch, options):
    jvm = launch(*options)
    assert "hot-methods" in jvm.jcmd("JFR.view")
    assert not Path(f"/tmp/.attach_pid{jvm.pid}").exists()
    jvm.send("exit 7")
    assert jvm.process.wait(30) == 7
    assert (jvm.unexpected_output, jvm.process.stdout.read(), jvm.stderr()) == ([], b"", "")
    assert not jvm.socket_path.exists()


def test_with_attach_disabled_there_is_no_signal(launch):
    jvm = launch("-XX:+DisableAttachMechanism", recording=False)
    wait_until(jvm.stderr, "the agent has started")
    jvm.tell("idle")
    assert jvm.unexpected_output == []
    assert not jvm.socket_path.exists()
    assert (
        jvm.stderr()
        == "jfrview: jcmd may be unable to reach this JVM: -XX:+DisableAttachMechanism is set\n"
    )


def test_jcmd_and_sigterm_work_after_the_socket_file_is_deleted(launch):
    jvm = launch()
    for _ in range(2):
        jvm.socket_path.unlink()
        assert "Event Types" in jvm.jcmd("JFR.view", "types")
        assert "JDK" in jvm.jcmd("VM.version")
    jvm.tell("idle")
    assert jvm.unexpected_output == []
    assert jvm.stop() == 143


def test_getversion_is_answered_as_hotspot_would(launch):
    with_agent, without = launch(), launch("-XX:+StartAttachListener", agent=None)
    without.jcmd("VM.version")
    for argument in ("options", ""):
        assert with_agent.attach("getversion", argument) == without.attach("getversion", argument)
    assert with_agent.attach("nonsense") == without.attach("nonsense")
    commands = set(with_agent.ask("help").split("\n")) - {"JFR.view", "JFR.query"}
    assert commands == set(without.ask("help").split("\n")) - {"JFR.view", "JFR.query"}


def test_a_request_in_pieces(puppet):
    for line, expected in (("JFR.view types", "Event Types"), ("VM.uptime", " s")):
        with puppet.connect() as connection:
            for byte in attach_request("jcmd", line):
                connection.sendall(bytes([byte]))
                time.sleep(0.002)
            connection.shutdown(socket.SHUT_WR)
            assert expected in read_all(connection)


def test_stalled_clients_hold_up_nobody(puppet):
    stalled = [puppet.connect() for _ in range(4)]
    starts = [
        b"",
        b"1\0jcmd\0JFR.view hot",
        b"1\0jcmd\0VM.ver",
        attach_request("jcmd", "JFR.view ActiveSetting width=9000"),
    ]
    for connection, start in zip(stalled, starts, strict=True):
        connection.sendall(start)
    assert "Event Types" in puppet.jcmd("JFR.view", "types")
    assert "JDK" in puppet.jcmd("VM.version")
    assert read_all(stalled[3]).count("\n") > 100
    for connection in stalled:
        connection.close()


def test_credentials_follow_the_rule_of_hotspot(jdk):
    require_root()

    def is_answered(jvm, user, group, line):
        words = [sys.executable, "-c", CLIENT, jvm.socket_path, str(user), str(group), line]
        return subprocess.check_output(words, timeout=60) == b"True\n"

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        folder.chmod(0o777)
        library = Path(shutil.copy(AGENT, folder))
        classes = shutil.copytree(jdk.classes(), folder / "classes")
        options = [agent_option("record=false", library), "-XX:-UsePerfData"]
        with Jvm(jdk, folder, options, classes=classes, wrapper=AS_NOBODY) as jvm:
            # Otherwise the file's own mode would keep strangers out.
            jvm.socket_path.chmod(0o777)
            for line in ("JFR.view", "help", "VM.version"):
                assert is_answered(jvm, NOBODY, NOBODY, line)
                assert not is_answered(jvm, 12345, NOBODY, line)
                assert not is_answered(jvm, NOBODY, 12345, line)
                assert is_answered(jvm, 0, 0, line) == (jdk.version >= 11)

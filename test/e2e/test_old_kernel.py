"""Before Linux 4.1, /proc does not tell a process's pid in its own namespace."""

import json
import re
from pathlib import Path

import pytest

from harness.jdks import run
from harness.paths import TOOL
from support.users import in_own_mounts, require_root

RECORDING = "-XX:StartFlightRecording=name=theirs"
CAUSE = "is in another pid namespace, and this kernel does not report its pid there"


def without_nspid(pid, folder):
    """Gives a way to run the tool, which then sees such a status of that process."""
    status = Path(f"/proc/{pid}/status")
    (stand_in := folder / "status").write_text(re.sub(r"(?m)^NS.*\n", "", status.read_text()))
    return lambda *words: run(*in_own_mounts(f"mount --bind {stand_in} {status}"), TOOL, *words)


def listing(tool, pid):
    jvms = json.loads(tool("list", "--format=json").stdout)["views"][0]
    (row,) = (row for row in jvms["rows"] if row["pid"] == pid)
    return row, [note["message"] for note in jvms["notes"] if f" {pid} " in note["message"]]


@pytest.mark.jdks(21)
def test_a_jvm_in_our_own_namespace_works(launch, tmp_path):
    jvm = launch()
    jvm.tell("tick 1 hello")
    tool = without_nspid(jvm.pid, tmp_path)
    assert "hello" in tool("view", "Tick", str(jvm.pid)).stdout
    row, notes = listing(tool, jvm.pid)
    assert (row["recording"], notes) == (True, [])


@pytest.mark.jdks(21)
def test_a_jvm_in_another_namespace_is_refused_and_listed(launch, tmp_path):
    require_root()
    wrapper = ["unshare", "--pid", "--fork", "--kill-child", "--mount-proc"]
    jvm = launch(RECORDING, "-XX:-UsePerfData", agent=None, wrapper=wrapper)
    pid = int(Path(f"/proc/{jvm.pid}/task/{jvm.pid}/children").read_text())
    assert listing(lambda *words: run(TOOL, *words), pid)[0]["recording"] is True
    tool = without_nspid(pid, tmp_path)
    for words in (["view", "gc"], ["view", "status"], ["attach"], ["follow"]):
        result = tool(*words, str(pid))
        assert (result.returncode, f"process {pid} {CAUSE}" in result.stderr) == (1, True), words
    row, notes = listing(tool, pid)
    assert (row["mainClass"], row["recording"]) == ("Puppet", None)
    assert [CAUSE in note for note in notes] == [True]
    jvm.send("exit 0")
    assert jvm.process.wait(60) == 0

"""Stock jcmd, with only -agentpath and no earlier attach, on a JVM that cannot help.
scripts/stress sick times the same."""

import re

import pytest

from harness.jvm import attach_request, wait_until
from harness.sick import ILLNESSES, busy_listener, sick_jvm
from harness.tables import rows_of
from support.tools import jdk_tool, output_of


@pytest.mark.parametrize("illness", ILLNESSES)
def test_it_answers_and_says_how_old_the_data_is(jdk, illness, tmp_path):
    with sick_jvm(jdk, tmp_path, illness) as jvm:
        reply = jvm.jcmd("JFR.view", "hot-methods")
        assert any("TreeMap" in row["Method"] for row in rows_of(reply))
        assert re.search(r"The newest data is \d.*s old", reply)
        status = jvm.status()
        assert re.search("heap is full|does not answer", str(status["degraded"]))
        output_of("assemble", "--maxage=1s", str(jvm.pid), tmp_path / "incident")
        assert "jdk.ExecutionSample" in output_of("summary", tmp_path / "incident")
        assert jvm.process.poll() is None


def test_while_the_listener_is_busy(jdk, tmp_path):
    with busy_listener(jdk, tmp_path) as jvm, jvm.connect() as waiting:
        waiting.sendall(attach_request("jcmd", "VM.version"))
        assert "Puppet.alpha" in jvm.jcmd("JFR.view", "hot-methods")
        waiting.settimeout(0.1)
        with pytest.raises(TimeoutError):
            waiting.recv(1)


@pytest.mark.jdks(8, 11)
def test_chunks_are_closed_unasked_unless_it_only_reads(launch):
    own, theirs = (
        launch(),
        launch("-XX:StartFlightRecording=name=a", agent="record=false", recording=False),
    )
    wait_until(lambda: len(own.chunk_files()) >= 2, "it has rotated twice")
    assert theirs.chunk_files() == []


@pytest.mark.jdks(8)
def test_rotation_leaves_pooled_strings_readable_for_the_jdk(launch, tmp_path):
    jvm = launch(recording=False)
    # JDK 25 sees only the types of the first chunk of a JDK 8.
    jvm.tell("tick 1 first")
    jvm.await_recording()
    text = "a text that is long enough to be pooled"
    wait_until(lambda: len(list(jvm.folder.glob("20*/*.jfr"))) == 2, "it has rotated")
    jvm.tell(f"tick 5 {text}")
    jvm.ask("JFR.view types")
    wait_until(lambda: len(list(jvm.folder.glob("20*/*.jfr"))) == 4, "it has rotated twice more")
    jvm.tell(f"tick 5 {text}")
    jvm.jcmd("JFR.dump", "name=jfrview", f"filename={tmp_path}/dump.jfr")
    assert jdk_tool("print", "--events", "Tick", tmp_path / "dump.jfr").count(text) == 10


@pytest.mark.jdks(11, 25)
def test_an_error_that_is_caught_is_no_illness(launch):
    jvm = launch("-Xmx256m")
    jvm.tell("overflow", "tick 1 after")
    assert "after" in jvm.ask("JFR.view Tick")
    assert jvm.unexpected_output == []

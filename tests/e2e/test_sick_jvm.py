"""Stock jcmd, with only -agentpath and no earlier attach, on a JVM that cannot help."""

import json
import re
import time

import pytest

from harness.jvm import attach_request, wait_until
from harness.tables import rows_of
from support.tools import jdk_tool, jfrview, output_of

ILLNESSES = {
    "heap": ["-Xmx64m"],
    "safepoint": "-XX:+UseSerialGC -XX:-UseCountedLoopSafepoints -XX:-TieredCompilation -Xbatch".split(),
}


def sick_jvm(launch, illness):
    jvm = launch(*ILLNESSES[illness], program=["Sick", illness], recording=False)
    wait_until(
        lambda: "TreeMap" in jfrview("view", "hot-methods", jvm.folder).stdout, "it has samples"
    )
    jvm.send("fall ill")
    jvm.expect("sick")
    return jvm


@pytest.mark.parametrize("illness", ILLNESSES)
def test_it_answers_and_says_how_old_the_data_is(launch, illness, tmp_path):
    jvm = sick_jvm(launch, illness)
    time.sleep(3)
    reply = jvm.jcmd("JFR.view", "hot-methods")
    assert any("TreeMap" in row["Method"] or "Sick" in row["Method"] for row in rows_of(reply))
    assert "\nTimespan: " in reply
    # A full heap does not keep JDK 17 and later from flushing.
    if illness == "safepoint" or jvm.jdk.version < 17:
        assert re.search(r"Note: The newest data is \d.* s old: ", reply)
    status = json.loads(jvm.ask("JFR.view status format=json"))["rows"][0]
    assert re.search(
        "heap is full" if illness == "heap" else "does not answer", str(status["degraded"])
    )
    output_of("assemble", "--maxage=1s", str(jvm.pid), tmp_path / "incident.jfr")
    assert "jdk.ExecutionSample" in jdk_tool("summary", tmp_path / "incident.jfr")
    assert jvm.process.poll() is None
    jvm.kill()


def test_while_the_listener_is_busy(launch):
    jvm = launch()
    jvm.tell("alpha")
    # HotSpot's only listener writes more than the socket holds, to a client that reads nothing.
    jvm.tell("threads 1000")
    with jvm.connect() as slow, jvm.connect() as waiting:
        slow.sendall(attach_request("threaddump"))
        slow.recv(1)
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

    def closed(jvm):
        return [path for path in jvm.folder.glob("20*/*.jfr") if path.stat().st_size]

    wait_until(lambda: len(closed(own)) >= 2, "it has rotated twice")
    assert closed(theirs) == []


@pytest.mark.jdks(8)
def test_rotation_leaves_pooled_strings_readable_for_the_jdk(launch, tmp_path):
    jvm = launch()
    # JDK 25 sees only the types of the first chunk of a JDK 8.
    jvm.tell("tick 1 first")
    text = "a text that is long enough to be pooled"
    wait_until(lambda: len(list(jvm.folder.glob("20*/*.jfr"))) == 2, "it has rotated")
    jvm.tell(f"tick 5 {text}")
    jvm.ask("JFR.view types")
    wait_until(lambda: len(list(jvm.folder.glob("20*/*.jfr"))) == 4, "it has rotated twice more")
    jvm.tell(f"tick 5 {text}")
    jvm.jcmd("JFR.dump", "name=jfrview", f"filename={tmp_path}/dump.jfr")
    assert jdk_tool("print", "--events", "Tick", tmp_path / "dump.jfr").count(text) == 10

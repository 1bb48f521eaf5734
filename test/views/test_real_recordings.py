"""Fresh recordings of each JDK, against JDK 25's tool."""

import pytest

from harness.jdks import run
from harness.jvm import Jvm
from support.tools import oracle, view


@pytest.fixture(scope="module")
def recording(jdk, tmp_path_factory):
    path = tmp_path_factory.mktemp("busy") / "busy.jfr"
    option = f"-XX:StartFlightRecording=settings=profile,filename={path}"
    assert run(jdk.tool("java"), option, "-cp", jdk.classes(), "Busy", "2").returncode == 0
    return path


@pytest.mark.parametrize(
    "name", ["types", "GCHeapSummary", "jdk.JavaMonitorEnter", "CPULoad", "ActiveSetting"]
)
def test_types_and_events(recording, name):
    assert view(name, recording) == oracle(name, recording)


def test_custom_event_with_every_kind_of_value(jdk, tmp_path):
    path = tmp_path / "values.jfr"
    with Jvm(jdk, tmp_path, [f"-XX:StartFlightRecording=filename={path}"]) as jvm:
        jvm.tell("values")
    ours = view("--width", "301", "test.Values", path)
    assert ours == oracle("--width", "301", "test.Values", path)
    assert "grüße 世界 😀" in ours

"""Fresh recordings of each JDK, against JDK 25's tool."""

import pytest

from harness.jdks import run
from harness.jvm import Jvm
from harness.tables import rows_of, with_ties_sorted
from support.tools import jfrview, oracle, view


@pytest.fixture(scope="module")
def recording(jdk, tmp_path_factory):
    path = tmp_path_factory.mktemp("busy") / "busy.jfr"
    option = f"-XX:StartFlightRecording=settings=profile,filename={path}"
    assert run(jdk.tool("java"), option, "-cp", jdk.classes(), "Busy", "4").returncode == 0
    return path


def assert_same_table(name, sorted_by, limit, path):
    ours = view(name, path)
    assert len(rows_of(ours)) > 0
    assert with_ties_sorted(ours, sorted_by, limit) == with_ties_sorted(
        oracle(name, path), sorted_by, limit
    )


def test_hot_methods(recording):
    assert_same_table("hot-methods", "Samples", 25, recording)


def test_contention(recording):
    assert_same_table("contention-by-site", "Max.", None, recording)


@pytest.mark.parametrize("name", ["allocation-by-site", "allocation-by-class"])
def test_allocation(jdk, recording, name):
    if jdk.version >= 17:
        assert_same_table(name, "Allocation Pressure", 25, recording)
    else:
        result = jfrview("view", name, recording)
        assert "No events found" in result.stdout
        assert "no event type jdk.ObjectAllocationSample" in result.stderr


@pytest.mark.parametrize(
    "name", ["types", "GCHeapSummary", "jdk.JavaMonitorEnter", "CPULoad", "ActiveSetting"]
)
def test_types_and_events(recording, name):
    assert view(name, recording) == oracle(name, recording)


def test_custom_event_with_every_kind_of_value(jdk, tmp_path):
    path = tmp_path / "values.jfr"
    with Jvm(jdk, tmp_path, [f"-XX:StartFlightRecording=filename={path}"]) as jvm:
        jvm.tell("values")
    ours = view("--width", "300", "test.Values", path)
    assert ours == oracle("--width", "300", "test.Values", path)
    assert "grüße 世界 😀" in ours

"""Recordings of other writers and versions, against the JDK."""

import gzip

import pytest

from harness.paths import PUBLIC_RECORDINGS
from harness.tables import rows_of, with_ties_sorted
from support.tools import jfrview, oracle, skip, view

NAMES = """grafana-cpool-uint64-constant-index grafana-dd-trace-java grafana-kafka-cpu-lock-alloc
grafana-nativemem grafana-object-allocation-sample grafana-parse_failure_repro1 grafana-wall
jfrs-profiler-multichunk jmc-allocation_10s_before jmc-autobox_allocation_sample jmc-char_attribute
jmc-flush_incremental_metadata jmc-full_gc_cms jmc-full_gc_g1 jmc-hotmethods jmc-hs_err_jdk-16
jmc-io_test jmc-jdk15 jmc-jdk18-finalizers jmc-jdk21 jmc-metadata_new jmc-openjdk8u292 jmc-overlap
jmc-pid1 jmc-wls-medrec-jdk9""".split()


def unpacked(name, folder):
    packed = PUBLIC_RECORDINGS / f"{name}.jfr.gz"
    if not packed.exists():
        skip(f"{packed} is absent")
    path = folder / f"{name}.jfr"
    path.write_bytes(gzip.decompress(packed.read_bytes()))
    return path


@pytest.mark.parametrize("name", NAMES)
def test_counts_and_hot_methods(name, tmp_path):
    path = unpacked(name, tmp_path)
    assert view("types", path) == oracle("types", path)
    ours, theirs = view("hot-methods", path), oracle("hot-methods", path)
    if rows_of(theirs):
        assert with_ties_sorted(ours, "Samples", 25) == with_ties_sorted(theirs, "Samples", 25)
    else:
        assert "No events found" in ours


@pytest.mark.parametrize(
    ("name", "event"),
    [
        ("jfrs-profiler-lock", "JavaMonitorEnter"),
        ("grafana-event-with-type-zero", "ExecutionSample"),
    ],
)
def test_empty_pools_which_the_jdk_refuses(name, event, tmp_path):
    path = unpacked(name, tmp_path)
    rows = rows_of(view(event, path))
    assert f" {event} ({len(rows)})" in view("types", path)
    assert any(row["Stack Trace"].endswith(")") for row in rows)


def test_format_0_9_is_named(tmp_path):
    result = jfrview("view", "types", unpacked("jmc-8u60", tmp_path))
    assert result.returncode == 1
    assert "format 0.9" in result.stderr

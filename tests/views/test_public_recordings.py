"""Recordings of other writers and versions, against the JDK."""

import collections
import gzip
import re

import pytest

from harness.jdks import run
from harness.paths import PUBLIC_RECORDINGS
from harness.tables import rows_of, with_ties_sorted
from support.tools import jfrview, oracle, require_jdk, skip, view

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


def assert_counts_of_each_chunk_add_up(path):
    """For files whose chunks declare different types, which the JDK mixes up."""
    data, expected = path.read_bytes(), collections.Counter()
    while data:
        size = int.from_bytes(data[8:16], "big")
        (chunk := path.with_name("chunk.jfr")).write_bytes(data[:size])
        summary = run(require_jdk(25).tool("jfr"), "summary", chunk).stdout
        for name, count in re.findall(r"([^\s.]+) +(\d+) +\d+\n", summary):
            expected[name] += int(count)
        data = data[size:]
    ours = collections.Counter()
    for name, count in re.findall(r" (\S+)(?: \((\d+)\))?", view("types", path).partition("\n")[2]):
        ours[name] += int(count or 0)
    assert ours.total() > 0
    assert dict(ours) == {name: expected[name] for name in ours}


@pytest.mark.parametrize("name", NAMES)
def test_counts_and_hot_methods(name, tmp_path):
    path = unpacked(name, tmp_path)
    if name in ("jmc-jdk15", "jmc-wls-medrec-jdk9"):
        assert_counts_of_each_chunk_add_up(path)
    else:
        assert view("types", path) == oracle("types", path)
    ours, theirs = view("hot-methods", path), oracle("hot-methods", path)
    if not rows_of(theirs):
        assert "No events found" in ours
    elif (
        name == "jmc-allocation_10s_before"
    ):  # Format 1.0, where spare width is shared differently.
        assert sorted(map(str, rows_of(ours))) == sorted(map(str, rows_of(theirs)))
    else:
        assert with_ties_sorted(ours, "Samples", 25) == with_ties_sorted(theirs, "Samples", 25)


@pytest.mark.parametrize("name", ["jfrs-profiler-lock", "grafana-event-with-type-zero"])
def test_empty_pools_which_the_jdk_cannot_decode(name, tmp_path):
    path = unpacked(name, tmp_path)
    assert_counts_of_each_chunk_add_up(path)
    rows = rows_of(view("--width", "200", "jdk.ActiveRecording", path))
    assert {row["Event Thread"] for row in rows} - {"N/A"}


def test_format_0_9_is_named(tmp_path):
    result = jfrview("view", "types", unpacked("jmc-8u60", tmp_path))
    assert result.returncode == 1
    assert "format 0.9" in result.stderr

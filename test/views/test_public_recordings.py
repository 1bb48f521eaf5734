"""Recordings of other writers and versions, against the JDK."""

import collections
import re

import pytest

from harness.tables import rows_of
from support.recordings import PUBLIC_NAMES
from support.tools import jfrview, oracle, public_recording, run_jfr, view


def assert_counts_of_each_chunk_add_up(path):
    """For files whose chunks declare different types, which the JDK mixes up."""
    data, expected = path.read_bytes(), collections.Counter()
    while data:
        size = int.from_bytes(data[8:16], "big")
        (chunk := path.with_name("chunk.jfr")).write_bytes(data[:size])
        summary = run_jfr("summary", chunk).stdout
        for name, count in re.findall(r"([^\s.]+) +(\d+) +\d+\n", summary):
            expected[name] += int(count)
        data = data[size:]
    ours = collections.Counter()
    for name, count in re.findall(r" (\S+)(?: \((\d+)\))?", view("types", path).partition("\n")[2]):
        ours[name] += int(count or 0)
    assert ours.total() > 0
    assert dict(ours) == {name: expected[name] for name in ours}


@pytest.mark.parametrize("name", PUBLIC_NAMES)
def test_counts(name, tmp_path):
    path = public_recording(name, tmp_path)
    if name in ("jmc-jdk15", "jmc-wls-medrec-jdk9"):
        assert_counts_of_each_chunk_add_up(path)
    else:
        assert view("types", path) == oracle("types", path)


@pytest.mark.parametrize("name", ["jfrs-profiler-lock", "grafana-event-with-type-zero"])
def test_empty_pools_which_the_jdk_cannot_decode(name, tmp_path):
    path = public_recording(name, tmp_path)
    assert_counts_of_each_chunk_add_up(path)
    rows = rows_of(view("--width", "200", "jdk.ActiveRecording", path))
    assert {row["Event Thread"] for row in rows} - {"N/A"}


def test_format_0_9_is_named(tmp_path):
    result = jfrview("view", "types", public_recording("jmc-8u60", tmp_path))
    assert result.returncode == 1
    assert "format 0.9" in result.stderr

"""Millions of events from a real JVM: memory follows the answer, and threads change nothing."""

import csv
import io
import statistics
from collections import Counter

import pytest

from harness.jdks import run
from harness.paths import TOOL
from support.tools import answer, jdk_tool, jfrview, output_of, require_jdk, values

EVENTS = 2_500_000
EXCEPTIONS = "JavaExceptionThrow WHERE thrownClass LIKE 'Flood%'"
# As text, all rows take over 250 MB. This is for the heap and the stacks of the threads.
DATA_LIMIT = f"--data={110 << 20}"
SINCE_START = "(startTime - WINDOW_START())"


def flood(folder, *options):
    jdk, path = require_jdk(25), folder / "flood.jfr"
    recording = f"-XX:StartFlightRecording:maxsize=0,exceptions=all,filename={path}"
    program = ["-cp", str(jdk.classes()), "Flood", str(EVENTS), "20"]
    run(jdk.tool("java"), recording, *options, *program).check_returncode()
    return path


@pytest.fixture(scope="module")
def huge_chunk(tmp_path_factory):
    path = flood(tmp_path_factory.mktemp("huge"), "-XX:FlightRecorderOptions:maxchunksize=500M")
    assert " Chunks: 1\n" in output_of("summary", path)
    assert path.stat().st_size > 30 << 20
    return path


def in_little_memory(*words, cores=()):
    result = run(*cores, "prlimit", DATA_LIMIT, TOOL, *words)
    assert result.returncode == 0, result.stderr
    return result.stdout


def rows_of(sql, path, **options):
    text = in_little_memory("query", "--format=csv", sql, path, **options)
    return list(csv.reader(io.StringIO(text)))[1:]


def test_a_huge_chunk(huge_chunk):
    """One test, so that the recording is made once."""
    same_counts_as_the_jdk(huge_chunk)
    offsets = every_row_in_order(huge_chunk)
    first_and_last_rows(huge_chunk, offsets)
    statistics_of_all_values(huge_chunk, offsets)
    no_room_for_the_rows(huge_chunk)


def same_counts_as_the_jdk(path):
    def floods(text):
        return sorted(line.split() for line in text.split("\n") if line.startswith("order "))

    words = ["view", "exception-by-message", path]
    ours = in_little_memory(*words)
    assert len(floods(ours)) == 20
    assert floods(ours) == floods(jdk_tool(*words))
    assert in_little_memory(*words, cores=["taskset", "1"]) == ours


def every_row_in_order(path):
    sql = f"SELECT message, {SINCE_START} AS at, thrownClass FROM {EXCEPTIONS} ORDER BY 1 DESC, 2"
    lines = in_little_memory("query", "--format=csv", sql, path).splitlines()[1:]
    rows = [(message, int(at)) for message, at, _ in (line.split(",") for line in lines)]
    assert len(rows) == EVENTS
    assert rows == sorted(sorted(rows), key=lambda row: row[0], reverse=True)
    counted = rows_of(f"SELECT message, COUNT(*) FROM {EXCEPTIONS} GROUP BY 1", path)
    assert Counter(message for message, _ in rows) == {key: int(count) for key, count in counted}
    assert in_little_memory("view", "--limit=400000", "JavaExceptionThrow", path).count("\n") == (
        400_005
    )
    return sorted(at for _, at in rows)


def first_and_last_rows(path, offsets):
    def numbers(ending):
        return [
            int(at) for (at,) in rows_of(f"SELECT {SINCE_START} FROM {EXCEPTIONS} {ending}", path)
        ]

    assert numbers("LIMIT 1") == offsets[:1]
    assert numbers("ORDER BY 1 DESC LIMIT 5") == offsets[:-6:-1]
    assert numbers("ORDER BY 1 LIMIT 300000") == offsets[:300_000]
    assert len(rows_of(f"SELECT DISTINCT message FROM {EXCEPTIONS}", path)) == 20


def statistics_of_all_values(path, offsets):
    names = ["DIFF", "STDDEV", "MEDIAN", "P999", "RISE"]
    items = ", ".join(f"{name}({SINCE_START})" for name in names)
    sql = f"SELECT {items}, PERCENTILE({SINCE_START} / -1s, 0.1) FROM {EXCEPTIONS}"
    (row,) = rows_of(sql, path)
    assert rows_of(sql, path, cores=["taskset", "1"]) == [row]
    difference, deviation, median, high, rise, negative = map(float, row)
    length = offsets[-1] - offsets[0]
    assert difference == length
    assert deviation == pytest.approx(statistics.pstdev(offsets), abs=1)
    assert median == pytest.approx(offsets[EVENTS // 2], rel=0.001)
    assert high == pytest.approx(offsets[EVENTS * 999 // 1000], rel=0.001)
    assert negative == pytest.approx(-offsets[EVENTS * 999 // 1000] / 1e9, rel=0.001)
    last_quarter = next(at for at in offsets if at >= offsets[0] + length * 3 / 4)
    assert rise == pytest.approx(last_quarter - offsets[0], abs=length / 1000)
    assert [note["code"] for note in answer("query", sql, path)["notes"]] == ["estimate"]

    few = (
        f"SELECT MEDIAN({SINCE_START}) FROM {EXCEPTIONS} AND {SINCE_START} <= {offsets[900_000]}ns"
    )
    assert values("query", few, path) == [(offsets[450_000],)]
    assert answer("query", few, path)["notes"] == []


def no_room_for_the_rows(path):
    words = ["view", "--format=csv", "--limit=200000", "JavaExceptionThrow", path]
    result = jfrview(*words, TMPDIR=str(path.parent / "absent"))
    assert (result.returncode, result.stdout) == (0, output_of(*words))
    result = run("prlimit", "--fsize=1000000", TOOL, *words)
    assert (result.returncode, result.stdout) == (1, "")
    assert "sorted in a temporary file, which cannot be written" in result.stderr

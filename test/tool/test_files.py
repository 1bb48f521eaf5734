"""Files as sources: packed, piped, joined, damaged, huge, and of other writers."""

import os
import struct
import subprocess

import pytest

from harness.paths import PUBLIC_RECORDINGS, TOOL
from support import recordings
from support.chunks import (
    NOON,
    SECOND,
    STACK,
    START,
    THREAD,
    Chunk,
    stack,
    thread,
)
from support.packers import PACKERS, zipped
from support.raw_chunks import RawChunk, padded, record, varint
from support.tools import (
    answer,
    failure_of,
    jfrview,
    note_codes,
    output_of,
    public_recording,
    saved,
    values,
    view,
)
from support.users import require_root

SHOP = recordings.shop()
COUNT = "SELECT COUNT(*) FROM ExecutionSample"


@pytest.mark.parametrize("packer", PACKERS)
def test_packed_files_and_stdin(packer, tmp_path):
    expected = view("hot-methods", saved(tmp_path, SHOP)).encode()
    packed = PACKERS[packer](SHOP)
    (path := tmp_path / "no extension").write_bytes(packed)
    with open(path, "rb") as file:
        for source, streams in (
            (path, {}),
            ("-", {"input": packed}),
            ("-", {"stdin": file}),
            ("/dev/stdin", {"input": packed}),
        ):
            result = subprocess.run(
                [TOOL, "view", "hot-methods", source], capture_output=True, **streams
            )
            assert (result.stdout, result.stderr) == (expected, b"")


@pytest.mark.parametrize("packer", ["gzip", "lz4", "zstd"])
def test_frames_in_a_row_and_a_cut_in_the_last(packer, tmp_path):
    frames = [PACKERS[packer](bytes(chunk)) for chunk in recordings.shop_chunks()]
    assert values("query", COUNT, saved(tmp_path, *frames)) == [(1289,)]
    cut = answer("query", COUNT, saved(tmp_path, b"".join(frames)[:-200]))
    assert (list(cut["rows"][0].values()), cut["partial"]) == ([1287], True)
    assert "data is cut short" in cut["notes"][0]["message"]


def test_a_repository_is_of_one_jvm_whatever_its_clocks_say(tmp_path):
    (repository := tmp_path / "2023_11_15_12_00_00_4711").mkdir()
    chunks = [Chunk(), Chunk(NOON + 5 * SECOND)]
    for number, chunk in enumerate(chunks):
        chunk.event_type("shop.Order", "Order", START)
        chunk.add("shop.Order", startTime=0)
        (repository / f"{number}.jfr").write_bytes(bytes(chunk))
    sql = "SELECT jvm, COUNT(*) FROM shop.Order GROUP BY 1 ORDER BY 1"
    assert values("query", sql, repository) == [(1, 2)]
    assert values("query", sql, saved(tmp_path, *chunks)) == [(1, 1), (2, 1)]


def test_a_zip_archive_of_several(tmp_path):
    path = saved(tmp_path, zipped(*map(bytes, recordings.shop_chunks()), b"a readme"))
    result = jfrview("query", COUNT, path)
    assert "1,289" in result.stdout
    assert "(folder/entry3): it is not a JFR recording" in result.stderr
    assert "cut short or damaged" in failure_of("summary", saved(tmp_path, zipped(SHOP)[:20]))


@pytest.mark.parametrize("packer", ["gzip", "zip", "zstd"])
def test_what_expands_without_reason_is_refused(packer, tmp_path):
    path = saved(tmp_path, PACKERS[packer](SHOP[:100] + bytes(80 << 20)))
    assert "expands more than 200 times" in failure_of("summary", path)


def test_an_endless_stream_of_something_else_is_refused():
    assert "not a JFR recording" in failure_of("summary", "/dev/zero")


def test_public_recordings_as_they_are_published(tmp_path):
    plain = public_recording("jmc-jdk21", tmp_path)
    assert output_of("summary", PUBLIC_RECORDINGS / "jmc-jdk21.jfr.gz") == output_of(
        "summary", plain
    )


def test_of_several_files_shared_chunks_count_once_and_bad_ones_get_a_note(tmp_path):
    first, second, third = map(bytes, recordings.shop_chunks())
    files = {"a.jfr": first + second, "b.jfr": second + third, "c.jfr": b"no recording"}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    for sources in ([tmp_path / name for name in files], [tmp_path]):
        assert values("query", COUNT, *sources) == [(1289,)]
        assert note_codes("query", COUNT, *sources) == ["damaged", "repeated"]
    assert "No such file" in failure_of("summary", tmp_path / "a.jfr", tmp_path / "absent")


@pytest.mark.parametrize("names", [("25-g1", "25-zgc"), ("25-g1", "17-serial")], ids=str)
def test_joined_recordings_of_different_jvms(names, fresh_recording, tmp_path):
    # Oldest first, whichever test has asked for which before.
    paths = sorted(map(fresh_recording, names), key=os.path.getmtime)
    both = saved(tmp_path, *(path.read_bytes() for path in reversed(paths)))

    def totals(name, *sources):
        sums = {}
        for source in sources:
            for key, count, *_ in values("view", name, "--limit=0", source):
                sums[key] = sums.get(key, 0) + count
        return sums

    for name in ("hot-methods", "exception-by-type"):
        assert totals(name, both) == totals(name, *paths) != {}
    everything = "SELECT COUNT(*) FROM *"
    assert values("query", everything, both) == [
        (sum(values("query", everything, path)[0][0] for path in paths),)
    ]
    assert len(values("view", "hot-methods", "--limit=0", both)) == len(totals("hot-methods", both))
    for name in ("gc", "safepoints"):
        apart = values("view", name, paths[0]) + values("view", name, paths[1])
        assert values("view", name, both) == sorted(apart, key=lambda row: row[0])
    assert values("view", "exception-count", both) == [
        (sum(values("view", "exception-count", path)[0][0] for path in paths),)
    ]
    assert values("query", "SELECT jvm FROM CPULoad GROUP BY jvm", both) == [(1,), (2,)]
    assert output_of("print", both) == output_of("print", paths[0]) + output_of("print", paths[1])
    recent = ["query", "--maxage=1s", "SELECT COUNT(*) FROM CPULoad"]
    assert values(*recent, both) == values(*recent, paths[1])
    assert "joined" in note_codes("view", "gc", both)


@pytest.mark.parametrize(
    ("stated", "real", "jvms"),
    [(2_600_000_000, 2_593_900_000, 1), (3_400_000_000, 3_408_000_000, 1)]
    + [(2_600_000_000, 2_500_000_000, 2), (SECOND, 997_650_000, 2)],
)
def test_a_processor_counter_may_drift_across_a_gap(stated, real, jvms, tmp_path):
    def chunk_at(second):
        chunk = recordings.profile_chunk(RawChunk, start=NOON + second * SECOND)
        chunk.ticks = second * real
        recordings.sample(chunk, 1, stack("a.B.c"), at=0)
        return with_header(bytes(chunk), frequency=stated)

    path = saved(tmp_path, chunk_at(0), chunk_at(600))
    rows = values("query", "SELECT jvm, startTime FROM ExecutionSample", path)
    assert [(jvm, time[14:19]) for jvm, time in rows] == [(1, "00:00"), (jvms, "10:00")]


def test_a_file_past_4_gib_in_bounded_memory(tmp_path):
    # Each chunk ends in one huge record of no known type, which is a hole in the file.
    size, path = 16 << 20, tmp_path / "huge.jfr"
    with open(path, "wb") as file:
        for i in range(270):
            chunk = recordings.profile_chunk(start=NOON + 10 * i * SECOND)
            data = bytearray(bytes(recordings.sample(chunk, 1, stack("a.B.c"))))
            data[8:16] = struct.pack(">q", size)
            file.seek(i * size)
            file.write(data + padded(size - len(data)) + varint(999))
        file.truncate(270 * size)
    assert path.stat().st_size > 1 << 32
    for words, expected in (
        (["query", COUNT], b" 270"),
        (["print", "--maxsize=600m"], b"12:44:51"),
    ):
        process = subprocess.Popen([TOOL, *words, path], stdout=subprocess.PIPE, env={"TZ": "UTC"})
        assert expected in process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        assert (status, usage.ru_maxrss < 300 << 10) == (0, True)


def test_a_missing_permission_is_named(tmp_path):
    require_root()
    (path := saved(tmp_path, SHOP)).chmod(0)
    without_rights = ["setpriv", "--bounding-set=-all", "--inh-caps=-all", TOOL]
    result = subprocess.run([*without_rights, "summary", path], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (
        1,
        f"jfrview: cannot open {path}: Permission denied\n",
    )


def with_header(data, **fields):
    places = {
        "size": (8, ">q"),
        "checkpoint": (16, ">q"),
        "metadata": (24, ">q"),
        "frequency": (56, ">q"),
        "state": (64, "B"),
    }
    data = bytearray(data)
    for name, value in fields.items():
        struct.pack_into(places[name][1], data, places[name][0], value)
    return bytes(data)


FIRST, SECOND_CHUNK, THIRD = map(bytes, recordings.shop_chunks())
EMPTY = {"checkpoint": 0, "metadata": 0}
# Each has the 1,230 samples of the first chunk, and maybe the 57 of the second and 2 of the third.
QUIRKS = {
    "GraalVM, a new chunk of size 0": (
        FIRST + with_header(THIRD[:68], size=0, state=1, **EMPTY),
        1230,
        ["damaged"],
    ),
    "GraalVM, a header alone": (
        FIRST + with_header(SECOND_CHUNK[:68], size=68, **EMPTY) + THIRD,
        1232,
        ["gap"],
    ),
    "GraalVM, an emergency dump": (
        FIRST + with_header(SECOND_CHUNK, state=127),
        1287,
        ["unfinished"],
    ),
    "killed while it rewrote the header": (with_header(FIRST, state=255), 1230, ["unfinished"]),
    "killed, and joined to more": (
        with_header(FIRST, state=3) + b"unflushed" + SECOND_CHUNK,
        1287,
        ["unfinished"],
    ),
    "async-profiler, not finished": (
        FIRST + with_header(SECOND_CHUNK, size=1 << 30, **EMPTY),
        1230,
        ["damaged"],
    ),
    "JMC's writer, not closed": (
        FIRST + with_header(SECOND_CHUNK, size=0, **EMPTY),
        1230,
        ["damaged"],
    ),
    "a broken chunk in the middle": (FIRST + SECOND_CHUNK[:-900] + THIRD, 1232, ["gap", "damaged"]),
}


@pytest.mark.parametrize("quirk", QUIRKS)
def test_quirks_of_writers_and_deaths(quirk, tmp_path):
    data, samples, codes = QUIRKS[quirk]
    path = saved(tmp_path, data)
    assert (values("query", COUNT, path), note_codes("query", COUNT, path)) == ([(samples,)], codes)
    assert output_of("print", path).count("jdk.ExecutionSample {") == samples


def test_the_padded_counts_of_graalvm(tmp_path):
    class Padded(RawChunk):
        def checkpoint(self, pools, delta=0):
            content = b"".join(
                padded(self.id_of(name))
                + padded(len(entries))
                + b"".join(varint(key) + value for key, value in entries.items())
                for name, entries in pools.items()
            )
            return record(1, bytes(4) + padded(len(pools)) + content)

    chunk = Padded()
    chunk.event_type("jdk.ExecutionSample", None, START, STACK)
    chunk.add("jdk.ExecutionSample", stackTrace=stack("a.B.c"))
    assert values("view", "hot-methods", saved(tmp_path, chunk)) == [("a.B.c()", 1, 1)]


def test_the_field_order_of_jmcs_writer(tmp_path):
    chunk = Chunk(version=(2, 0))
    chunk.event_type("my.Event", None, STACK, THREAD, START)
    for second in (7, 2):
        chunk.add(
            "my.Event",
            stackTrace=stack("a.B.c"),
            eventThread=thread("t"),
            startTime=second * SECOND,
        )
    text = output_of("print", saved(tmp_path, chunk))
    assert [line[25:33] for line in text.split("\n") if "startTime" in line] == [
        "12:00:02",
        "12:00:07",
    ]

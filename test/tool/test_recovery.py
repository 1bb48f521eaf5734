"""What is saved of real recordings that are cut short or damaged."""

import functools
import io
import json
import re
import struct
import subprocess
import zipfile
import zlib

import pytest

from harness.paths import TOOL
from support.packers import PACKERS, through, zipped
from support.tools import (
    answer,
    failure_of,
    jdk_tool,
    jfrview,
    note_codes,
    output_of,
    saved,
    values,
)

EVENTS = "SELECT COUNT(*) FROM *"
FLUSHING = ("17-serial", "21-g1", "25-g1")


def count(*sources):
    return values("query", EVENTS, *sources)[0][0]


def count_with_damage(*sources):
    reply = answer("query", EVENTS, *sources)
    assert reply["partial"] and "damaged" in [note["code"] for note in reply["notes"]]
    return next(iter(reply["rows"][0].values()))


def jdk_count(path):
    counts = re.findall(r"^ (\S+) +(\d+) +\d+$", jdk_tool("summary", path), re.M)
    return sum(int(n) for name, n in counts if name not in ("jdk.Checkpoint", "jdk.Metadata"))


class Real:
    """The first chunk of a recording, and what the JDK reads of it up to each flush."""

    def __init__(self, path):
        data = path.read_bytes()
        self.data = data[: struct.unpack_from(">q", data, 8)[0]]
        self.flushes = [match.start() + 68 for match in re.finditer(b"FLR\0\0\2", self.data)][1:]
        assert len(self.flushes) >= 2 and self.flushes[-1] == len(self.data)
        self.scratch = path.with_name(f"{path.stem}-flushed-{id(self)}.jfr")
        self.counts = {}

    def events_before(self, cut):
        end = max(end for end in self.flushes if end <= cut)
        if end not in self.counts:
            self.scratch.write_bytes(
                self.data[end - 68 : end - 4] + b"\0\0\0\1" + self.data[68:end]
            )
            self.counts[end] = jdk_count(self.scratch)
        return self.counts[end]

    @property
    def events(self):
        return self.events_before(len(self.data))


@pytest.fixture
def real(fresh_recording):
    return lambda name="25-g1": real_at(fresh_recording(name))


real_at = functools.cache(Real)


@pytest.mark.parametrize("name", FLUSHING)
def test_a_cut_chunk_is_read_up_to_its_last_whole_flush(name, real, tmp_path):
    one = real(name)
    first, last = one.flushes[0], one.flushes[-2]
    assert 0 < one.events_before(last) < one.events
    for cut in (len(one.data) - 1, last + 1, last, first):
        path = saved(tmp_path, one.data[:cut])
        assert count_with_damage(path) == one.events_before(cut)
    assert f"last whole flush, at byte {first}: it is cut short" in jfrview("summary", path).stderr
    assert "cut short" in failure_of("summary", saved(tmp_path, one.data[: first - 1]))


def test_a_cut_chunk_of_jdk_11_has_no_flush(fresh_recording, tmp_path):
    whole = fresh_recording("11-g1").read_bytes()
    assert "cut short" in failure_of("summary", saved(tmp_path, whole[:-1]))


@pytest.mark.parametrize("name", FLUSHING)
@pytest.mark.parametrize("command", ["assemble", "scrub"])
def test_what_is_written_of_a_cut_chunk_opens_in_the_jdk(command, name, real, tmp_path):
    one, target = real(name), tmp_path / "saved.jfr"
    result = jfrview(command, saved(tmp_path, one.data[:-1]), target)
    assert (result.returncode, "last whole flush" in result.stderr) == (0, True)
    assert jdk_count(target) == one.events_before(len(one.data) - 1)
    assert note_codes("query", EVENTS, target) == []
    loads = jdk_tool("print", "--events", "ClassLoad", target)
    assert "Computing" in loads
    assert loads == output_of("print", "--events", "ClassLoad", saved(tmp_path, one.data[:-1]))


def test_a_cut_anywhere_in_a_flush_before_another_chunk(real, tmp_path):
    one, other = real(), real("17-serial")
    # The record that ends a flush has 95 bytes.
    for end in one.flushes[-2:] if len(one.flushes) > 2 else one.flushes[-1:]:
        for cut in range(end - 100, end):
            path = saved(tmp_path, one.data[:cut], other.data)
            expected = one.events_before(cut) + other.events
            assert count_with_damage(path) == expected, end - cut


def test_cut_chunks_in_a_row(real, tmp_path):
    a, b, c = map(real, FLUSHING)
    no_flush = real("25-zgc").data[:5000]
    for cut in (len(a.data) - 1, a.flushes[-2], a.flushes[0] + 50):
        expected = a.events_before(cut) + b.events_before(len(b.data) - 1) + c.events
        for parts in (
            (a.data[:cut], b.data[:-1], c.data),
            (c.data, a.data[:cut], no_flush, b.data[:-1]),
        ):
            assert count_with_damage(saved(tmp_path, *parts)) == expected


def test_flushes_after_missing_bytes_are_not_used(real, tmp_path):
    one = real()
    hole = one.flushes[0] + 10
    path = saved(tmp_path, one.data[:hole], one.data[hole + 7 :])
    assert count_with_damage(path) == one.events_before(hole)


@pytest.mark.parametrize("packer", ["gzip", "zip", "lz4", "zstd", "gzip in zip"])
def test_a_cut_packed_file(packer, real, tmp_path):
    one, other = real(), real("17-serial")
    # A block is unpacked whole or not at all, so the cut is more than one past the flush.
    unflushed = other.data[68 : other.flushes[0] - 100]
    assert len(unflushed) > 200_000
    pack = through("lz4", "-B4") if packer == "lz4" else PACKERS[packer]
    path = saved(tmp_path, pack(one.data[: one.flushes[-2]] + unflushed)[:-500])
    assert count_with_damage(path) == one.events_before(one.flushes[-2])


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 0xFF]) + data[at:][1:]


FRAME_DAMAGE = {
    "cut": lambda frame: frame[:3000],
    "overwritten": lambda frame: frame[:20] + b"\xff" * 3000 + frame[3020:],
    "no magic": lambda frame: flipped(frame, 0),
}


@pytest.mark.parametrize("damage", FRAME_DAMAGE)
@pytest.mark.parametrize("packer", ["gzip", "lz4", "zstd"])
def test_frames_after_a_damaged_one(packer, damage, real, tmp_path):
    a, b, c = (PACKERS[packer](real(name).data) for name in FLUSHING)
    path = saved(tmp_path, a, FRAME_DAMAGE[damage](b), c)
    expected = real(FLUSHING[0]).events + real(FLUSHING[2]).events
    assert count_with_damage(path) == expected
    piped = subprocess.run(
        [TOOL, "query", "--format=json", EVENTS, "-"], input=path.read_bytes(), capture_output=True
    )
    assert list(json.loads(piped.stdout)["rows"][0].values()) == [expected]


class Pipe(io.BytesIO):
    """To this a zip archive is written as Java does it, with the sizes after the data."""

    def seek(self, *_):
        raise OSError


@pytest.mark.parametrize(
    ("method", "sink"),
    [
        (zipfile.ZIP_DEFLATED, io.BytesIO),
        (zipfile.ZIP_DEFLATED, Pipe),
        (zipfile.ZIP_STORED, io.BytesIO),
        (zipfile.ZIP_STORED, Pipe),
    ],
)
def test_a_zip_archive_that_lacks_its_directory(method, sink, real, tmp_path):
    a, b, buffer = real(), real("17-serial"), sink()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in {"folder/": b"", "folder/a": a.data, "folder/b": b.data}.items():
            archive.writestr(name, data)
    path = saved(tmp_path, buffer.getvalue()[:-30])
    assert count_with_damage(path) == a.events + b.events
    notes = jfrview("summary", path).stderr
    assert "entries may be missing" in notes and "zip data is damaged" not in notes


def test_an_entry_with_no_directory_is_still_checked(real, tmp_path):
    path = saved(tmp_path, flipped(zipped(real().data), 14)[:-30])
    assert "zip data is damaged" in jfrview("summary", path).stderr


def overwritten(data, at):
    return data[:at] + b"\xff" * 300 + data[at + 300 :]


def first_event(data):
    """Where the first record starts that is neither metadata nor constants."""
    at = 68
    while True:
        size, length = 0, 0
        while length == 0 or data[at + length - 1] & 0x80:
            size |= (data[at + length] & 0x7F) << 7 * length
            length += 1
        if data[at + length] > 1:
            return at
        at += size


def with_wrong_names(pack):
    """Only the checksum shows it."""

    def damage(data):
        wrong = data.replace(b"Computing", b"Commuting")
        packed = pack(wrong)
        checksums = [struct.pack("<I", zlib.crc32(one)) for one in (wrong, data)]
        assert wrong != data and checksums[0] in packed
        return packed.replace(*checksums)

    return damage


COPY_DAMAGE = {
    "cut": lambda data: data[:-1],
    "events": lambda data: overwritten(data, first_event(data)),
    "metadata": lambda data: overwritten(data, struct.unpack_from(">q", data, 24)[0] + 20),
    "constants": lambda data: overwritten(data, data.index(b"\x09Computing") - 100),
    "gzip": with_wrong_names(PACKERS["gzip"]),
    "zip": with_wrong_names(zipped),
}


@pytest.mark.parametrize("damage", COPY_DAMAGE)
@pytest.mark.parametrize(
    "words", ["view --width=300 --limit=0 ClassLoad", "print --events ClassLoad"]
)
def test_of_two_copies_the_sound_one_is_used(words, damage, real, tmp_path):
    (sound := tmp_path / "sound.jfr").write_bytes(real("17-serial").data)
    bad = saved(tmp_path, COPY_DAMAGE[damage](sound.read_bytes()))
    expected = output_of(*words.split(), sound)
    assert jfrview(*words.split(), bad).stdout != expected or damage == "cut"
    for sources in ((bad, sound), (sound, bad)):
        assert output_of(*words.split(), *sources) == expected
        assert count(*sources) == real("17-serial").events


@pytest.mark.parametrize("damage", COPY_DAMAGE)
def test_of_two_copies_the_sound_one_is_assembled(damage, real, tmp_path):
    data, target = real("17-serial").data, tmp_path / "out.jfr"
    (sound := tmp_path / "sound.jfr").write_bytes(data)
    output_of("assemble", saved(tmp_path, COPY_DAMAGE[damage](data)), sound, target)
    assert target.read_bytes() == data


def test_a_cut_copy_in_the_same_file_is_not_counted_too(real, tmp_path):
    one = real()
    for parts in ((one.data[:-1], one.data), (one.data, one.data[:-1])):
        assert count(saved(tmp_path, *parts)) == one.events

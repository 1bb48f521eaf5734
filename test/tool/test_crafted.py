"""Small files that would expand hugely or take quadratic time, under caps on memory and time."""

import gzip
import resource
import struct
import subprocess

import pytest

from harness.paths import TOOL
from support.chunks import NOON, SECOND, START, STRING, Field, java_class, stack
from support.raw_chunks import Key, RawChunk, record, varint
from support.recordings import profile_chunk, sample
from support.tools import saved

LONG_TEXT = "x" * 60_000


def one_long_name_for_all_fields():
    chunk = RawChunk()
    for number in range(10):
        chunk.event_type(f"a.E{number}", None, *[Field("f", label=LONG_TEXT)] * 1500)
    return bytes(chunk)


def types_that_double():
    chunk = RawChunk()
    chunk.declare("t.T0", [Field("a", STRING), Field("b", "int")])
    for level in range(1, 31):
        chunk.declare(f"t.T{level}", [Field(name, f"t.T{level - 1}") for name in "ab"])
    return bytes(chunk)


def arrays_of_nothing():
    chunk = RawChunk()
    chunk.declare("t.Nothing", [])
    chunk.event_type("a.E", None, Field("a", "t.Nothing", array=True))
    return bytes(chunk)


def too_many_fields():
    chunk = RawChunk()
    chunk.event_type("a.E", None, *(Field(f"f{number}") for number in range(5000)))
    return bytes(chunk)


def many_methods_of_a_long_class():
    chunk = profile_chunk(RawChunk)
    chunk.define("java.lang.Class", 1, java_class(LONG_TEXT))
    for key in range(1, 5000):
        chunk.define(
            "jdk.types.Method", key, {"type": Key(1), "name": "m", "descriptor": f"(I){key}"}
        )
        chunk.define("jdk.types.StackTrace", key, {"frames": [{"method": Key(key)}]})
        sample(chunk, 1, Key(key))
    return bytes(chunk)


def one_long_string_in_every_event():
    chunk = RawChunk()
    chunk.event_type("a.E", None, START, Field("text", STRING))
    chunk.define(STRING, 1, LONG_TEXT)
    chunk.add("a.E", text=Key(1))
    chunk.events *= 10_000
    return bytes(chunk)


def one_deep_stack_in_every_event():
    chunk = profile_chunk(RawChunk)
    chunk.define("jdk.types.Method", 1, stack("java.lang.A$$Lambda.run")["frames"][0]["method"])
    # Two that take one place among those that print remembers.
    for key in (1, 62):
        chunk.define("jdk.types.StackTrace", key, b"\0" + varint(40_000) + b"\1\1" * 40_000)
        sample(chunk, 1, Key(key))
    chunk.events *= 5000
    return bytes(chunk)


def many_chunks_left_in_mid_flush():
    chunks = [RawChunk(start=NOON + 10 * number * SECOND) for number in range(300)]
    for chunk in chunks:
        chunk.state = 255
    return b"".join(map(bytes, chunks))


def nothing_but_headers():
    return bytes(profile_chunk(RawChunk))[:68] * 5000


def header_of_size(size):
    return RawChunk().header(size, size - 95, 68)


def cut_chunks_with_their_flushes_far_away():
    count = 4000
    copies = (header_of_size((count + 1) * 68) for _ in range(count))
    return header_of_size(1 << 30) * count + b"".join(copies)


def flushes_of_a_chunk_with_no_metadata():
    return header_of_size(1 << 30) + b"".join(header_of_size(68 * n) for n in range(2, 8000))


def many_cut_chunks_with_a_flush_each():
    def cut(number):
        chunk = RawChunk(start=NOON + 10 * number * SECOND)
        body = chunk.metadata()
        at = 68 + len(body)
        size = at + len(record(1, bytes(73)))
        return (
            chunk.header(1 << 30, at, 68) + body + record(1, bytes(5) + chunk.header(size, at, 68))
        )

    return b"".join(map(cut, range(300)))


def gzip_members_inside_each_other():
    # A stored block that holds the next headers, and ends just where one of their blocks starts.
    size = 15 * 4000 - 5
    return (gzip.compress(b"")[:10] + struct.pack("<BHH", 0, size, size ^ 0xFFFF)) * 39_000


def gzip_names_that_never_end():
    return b"\x1f\x8b\x08\x08\1\1\1\1\1\1" * 59_000


def nothing_but_zstd_magic():
    return b"\x28\xb5\x2f\xfd" * 140_000


def zip_entries_with_no_list():
    return (b"PK\3\4" + bytes(26)) * 19_000


# The file, the words, and what must be on stderr.
CASES = [
    (one_long_name_for_all_fields, "metadata", "its metadata expands"),
    (types_that_double, "summary", "expands to too many fields"),
    (arrays_of_nothing, "summary", "a type with no content"),
    (too_many_fields, "view all-events", "more than 2000 fields"),
    (many_methods_of_a_long_class, "view hot-methods", "its constants expand"),
    (one_long_string_in_every_event, "view --format=json a.E", "the answer expands"),
    (one_long_string_in_every_event, "print", "too large or too deeply nested"),
    (
        one_long_string_in_every_event,
        "print --xml --stack-depth=64",
        "too large or too deeply nested",
    ),
    (one_deep_stack_in_every_event, "view --format=json ExecutionSample", "the answer expands"),
    (one_deep_stack_in_every_event, "print", "too large or too deeply nested"),
    (one_deep_stack_in_every_event, "print --json --stack-depth=0", ""),
    (one_deep_stack_in_every_event, "view all-views", ""),
    (many_chunks_left_in_mid_flush, "summary", "not finished"),
    (nothing_but_headers, "summary", "cannot read"),
    (cut_chunks_with_their_flushes_far_away, "summary", "cut short"),
    (flushes_of_a_chunk_with_no_metadata, "summary", "cut short"),
    (many_cut_chunks_with_a_flush_each, "summary", "last whole flush"),
    (gzip_members_inside_each_other, "summary", "gzip data is cut short"),
    (gzip_names_that_never_end, "summary", "gzip data is cut short"),
    (nothing_but_zstd_magic, "summary", "1000 damaged frames"),
    (zip_entries_with_no_list, "summary", "more than 10000 entries"),
]


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))
    # Processor time, which a busy machine does not stretch.
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))


@pytest.mark.parametrize(
    ("make", "words", "message"), CASES, ids=lambda value: getattr(value, "__name__", value)
)
def test_crafted_file(make, words, message, tmp_path):
    path = saved(tmp_path, make())
    assert path.stat().st_size < 600_000
    result = subprocess.run(
        [TOOL, *words.split(), path],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=capped,
        timeout=60,
    )
    assert result.returncode in ((0, 1) if message else (0,))
    assert message in result.stderr

"""The benchmark's recordings. Each is made once, in the build folder."""

import struct
import sys
from collections.abc import Callable
from pathlib import Path

from harness.jdks import Jdk, run
from harness.paths import BUILD

# About 25 MB a minute from Busy.
DENSE_RECORDING = (
    "-XX:StartFlightRecording:settings=profile,maxsize=0,jdk.ExecutionSample#period=1ms,"
    "jdk.ObjectAllocationSample#throttle=3000/s,jdk.SocketRead#threshold=0ms,"
    "jdk.SocketWrite#threshold=0ms,jdk.FileWrite#threshold=0ms"
)
EVERY_EXCEPTION = "-XX:StartFlightRecording:maxsize=0,exceptions=all"
# From byte 8 of a chunk: size, two offsets, start, duration, start in ticks, ticks a second.
HEADER = struct.Struct(">8x7q")


def made_once(name: str, make: Callable[[Path], None]) -> Path:
    path = BUILD / f"{name}.jfr"
    if not path.exists():
        print(f"Making {path}", file=sys.stderr)
        unfinished = BUILD / f"{name}-unfinished.jfr"
        make(unfinished)
        unfinished.rename(path)
    return path


def recorded(jdk: Jdk, name: str, recording: str, *program: str) -> Path:
    def record(path: Path) -> None:
        options = ["-Xmx512m", f"{recording},filename={path}", "-cp", str(jdk.classes())]
        run(jdk.tool("java"), *options, *program, timeout=600).check_returncode()

    return made_once(name, record)


def usual(jdk: Jdk) -> Path:
    return recorded(jdk, "bench", DENSE_RECORDING, "Busy", "150")


def many_events(jdk: Jdk) -> Path:
    return recorded(jdk, "bench-events", EVERY_EXCEPTION, "Flood", "20000000", "20")


def many_groups(jdk: Jdk) -> Path:
    return recorded(jdk, "bench-groups", EVERY_EXCEPTION, "Flood", "2000000", "100000")


def tenfold(jdk: Jdk) -> Path:
    """Ten copies of the usual one, with headers that make them follow each other."""

    def repeat(path: Path) -> None:
        data = usual(jdk).read_bytes()
        end, end_ticks = None, 0
        with open(path, "wb") as out:
            for _ in range(10):
                at = 0
                while at < len(data):
                    size, _, _, start, length, ticks, frequency = HEADER.unpack_from(data, at)
                    chunk = bytearray(data[at : at + size])
                    if end is not None:
                        start, ticks = end, end_ticks
                    struct.pack_into(">3q", chunk, 32, start, length, ticks)
                    end, end_ticks = start + length, ticks + length * frequency // 10**9
                    at += out.write(chunk)

    return made_once("bench-tenfold", repeat)


def copy_chunks(source: Path, folder: Path, most: int) -> None:
    """Each to a file of its own, as in a repository, up to so many bytes."""
    with open(source, "rb") as data:
        while header := data.read(HEADER.size):
            chunk = header + data.read(HEADER.unpack(header)[0] - HEADER.size)
            if data.tell() > most:
                return
            (folder / f"{data.tell():012}.jfr").write_bytes(chunk)

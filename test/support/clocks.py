"""Recordings of a JVM whose clocks misbehave, laid out as HotSpot writes them."""

import struct
from dataclasses import dataclass

from support.chunks import DURATION, SECOND, START, Field
from support.raw_chunks import RawChunk, padded, record, varint

FIRST_TICKS = 5_000_000


@dataclass
class Machine:
    """Its times are nanoseconds since the recording began, as a perfect clock counts them."""

    start: int
    frequency: int = SECOND
    # By what factor the tick counter is faster than its frequency says.
    speed: float = 1
    # Each is a time, and how far the wall clock is set then.
    steps: tuple = ()

    def ticks(self, time):
        return FIRST_TICKS + round(time * self.speed * self.frequency / SECOND)

    def wall(self, time):
        return self.start + time + sum(amount for at, amount in self.steps if at <= time)


class HotSpotWriter:
    """From JDK 17 on it flushes, and its wall clock stands still rather than go back."""

    def __init__(self, machine, flushes):
        self.machine, self.flushes = machine, flushes
        self.types = RawChunk(version=(2, 1 if flushes else 0))
        self.types.declare("jdk.types.ChunkHeader", [Field("payload", "byte", array=True)])
        self.types.event_type("test.Tick", "Tick", START, DURATION, Field("number"))
        self.highest, self.done = 0, b""
        self.begin(0, self.read_wall(0))

    def read_wall(self, time):
        self.highest = max(self.highest + 1, self.machine.wall(time))
        return self.highest if self.flushes else self.machine.wall(time)

    def begin(self, time, wall):
        self.start, self.start_ticks = wall, self.machine.ticks(time)
        self.body, self.checkpoint_at, self.metadata_at = bytearray(), 0, 0

    def event(self, number, time, duration):
        begin, end = self.machine.ticks(time - duration), self.machine.ticks(time)
        payload = varint(begin) + varint(end - begin) + varint(number)
        self.body += record(self.types.id_of("test.Tick"), payload)

    def header(self, size, wall, state):
        numbers = (size, self.checkpoint_at, self.metadata_at, self.start, wall - self.start)
        clock = (self.start_ticks, self.machine.frequency)
        return b"FLR\0" + struct.pack(
            ">HH7qBBH", *self.types.version, *numbers, *clock, state, 0, 1
        )

    def add_metadata(self, time):
        self.metadata_at = 68 + len(self.body)
        # After its size, type and time.
        rest = self.types.metadata()[6:]
        self.body += record(0, varint(self.machine.ticks(time)) + rest)

    def start_checkpoint(self, time):
        at = 68 + len(self.body)
        delta, self.checkpoint_at = (self.checkpoint_at or at) - at, at
        return varint(1) + varint(self.machine.ticks(time)) + varint(0) + varint(delta) + b"\1"

    def flush(self, time, wall=None):
        wall = wall or self.read_wall(time)
        if not self.metadata_at:
            self.add_metadata(time)
        pool = varint(self.types.id_of("jdk.types.ChunkHeader"))
        start = self.start_checkpoint(time) + b"\1" + pool + b"\1\1" + varint(68)
        size = 4 + len(start) + 68
        self.body += padded(size) + start + self.header(self.checkpoint_at + size, wall, 1)

    def rotate(self, time, delay):
        """Closing the chunk takes `delay`."""
        wall = self.read_wall(time)
        if self.flushes:
            self.flush(time + delay, wall)
        else:
            start = self.start_checkpoint(time + delay) + b"\0"
            self.body += padded(4 + len(start)) + start
            self.add_metadata(time + delay)
        self.done += self.header(68 + len(self.body), wall, 0) + self.body
        self.begin(time, wall)


def recording_of(machine, flushes, period, rounds, per_chunk):
    """Event n ends in the middle of round n, and lasts a tenth of a round."""
    writer = HotSpotWriter(machine, flushes)
    for number in range(rounds):
        writer.event(number, number * period + period // 2, period // 10)
        end = (number + 1) * period
        if (number + 1) % per_chunk == 0 or number + 1 == rounds:
            writer.rotate(end, SECOND // 50)
        elif flushes:
            writer.flush(end)
    return writer.done

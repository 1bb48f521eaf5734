"""Seeded values of every unit, and tables of every shape, must print as the JDK prints them."""

import math
import random

import pytest

from support.chunks import (
    INT_MIN,
    LONG_MAX,
    LONG_MIN,
    MS,
    SECOND,
    STACK,
    START,
    STRING,
    Chunk,
    Field,
    annotated,
    class_field,
    java_class,
    stack,
)
from support.tools import oracle, view


def whole_numbers(rng, edges, largest):
    near_edges = [edge + step for edge in edges for step in (-1, 0, 1)]
    spread = [int(10 ** rng.uniform(0, largest)) for _ in range(600)]
    return [0, LONG_MIN, *near_edges, *spread, *(-number for number in near_edges + spread[:50])]


def reals(rng):
    spread = [round(10 ** rng.uniform(-5, 9), rng.randrange(8)) for _ in range(600)]
    edges = [0.0, -0.0, 0.0625, 0.00005, 0.01005, 0.99995, 1e15, -1.2345e12, -0.00001]
    return [*edges, math.nan, math.inf, -math.inf, *spread, *(-number for number in spread[:50])]


TIME_EDGES = [999, 9995, 99950, 999500, 999_500_000, SECOND, 9995 * MS, 59_950 * MS, 60 * SECOND]
TIME_EDGES += [3_599_500 * MS, 3600 * SECOND, 86_370 * SECOND, 86_400 * SECOND, 88_200 * SECOND]
SIZE_EDGES = [1, 1024, 1280, 1024**2, 1024**3, 1024**4]

UNITS = {
    "nanoseconds": (
        {"Timespan": "NANOSECONDS"},
        lambda rng: [LONG_MAX, *whole_numbers(rng, TIME_EDGES, 16)],
    ),
    "milliseconds": (
        {"Timespan": "MILLISECONDS"},
        lambda rng: [LONG_MAX, *whole_numbers(rng, [1000], 10)],
    ),
    "moment": (
        {"Timestamp": "MILLISECONDS_SINCE_EPOCH"},
        lambda rng: whole_numbers(rng, [1000], 12.5),
    ),
    "bytes": ({"DataAmount": "BYTES"}, lambda rng: whole_numbers(rng, SIZE_EDGES, 18.9)),
    "bits": ({"DataAmount": "BITS"}, lambda rng: whole_numbers(rng, SIZE_EDGES, 15)),
    "byte rate": (
        {"DataAmount": "BYTES", "Frequency": True},
        lambda rng: whole_numbers(rng, SIZE_EDGES, 15),
    ),
    "bit rate": (
        {"DataAmount": "BITS", "Frequency": True},
        lambda rng: whole_numbers(rng, SIZE_EDGES, 15),
    ),
    "frequency": ({"Frequency": True}, lambda rng: whole_numbers(rng, [1000], 12)),
    "address": ({"MemoryAddress": True}, lambda rng: whole_numbers(rng, [2**32], 18)),
    "long": ({}, lambda rng: [LONG_MAX, INT_MIN, *whole_numbers(rng, [1000], 18)]),
    "int": ({"type": "int"}, lambda rng: [INT_MIN, -1, 2**31 - 1]),
    "double": ({"type": "double"}, reals),
    "float": ({"type": "float"}, reals),
    "percentage": ({"type": "double", "Percentage": True}, reals),
    "float percentage": ({"type": "float", "Percentage": True}, reals),
}


def assert_same_as_jdk(chunk, folder, *words):
    path = folder / "values.jfr"
    path.write_bytes(bytes(chunk))
    ours, theirs = (tool(*words, path).split("\n") for tool in (view, oracle))
    assert len(theirs) > 6
    width = int(words[1]) if words[0] == "--width" else 0
    if (
        0 < width < max(len(line) for line in theirs if line.startswith("-"))
    ):  # The JDK overshoots the width.
        assert max(len(line) for line in ours if line.startswith("-")) == width
        return
    assert [pair for pair in zip(ours, theirs, strict=False) if pair[0] != pair[1]][:5] == []
    assert len(ours) == len(theirs)


@pytest.mark.parametrize("unit", UNITS)
def test_values(unit, tmp_path):
    annotations, values = UNITS[unit]
    chunk = Chunk()
    chunk.event_type(
        "test.Value", "Values", START, Field("raw", STRING), annotated("value", **annotations)
    )
    for i, value in enumerate(values(random.Random(unit))):
        chunk.add("test.Value", startTime=i, raw=str(value), value=value)
    assert_same_as_jdk(chunk, tmp_path, "test.Value")


@pytest.mark.parametrize("seed", range(24))
def test_layout(seed, tmp_path):
    rng = random.Random(seed)

    def word():
        return "".join(rng.choices("abcdefgé世", k=rng.randrange(1, rng.choice([4, 12, 40]))))

    kinds = [
        (lambda name: Field(name, STRING, word()), lambda: rng.choice([word(), word(), "", None])),
        (
            lambda name: Field(name, "long", word()),
            lambda: rng.randrange(10 ** rng.randrange(1, 12)),
        ),
        (lambda name: Field(name, "boolean"), lambda: rng.random() < 0.5),
        (lambda name: Field(name, "char"), lambda: ord(word()[0])),
        (lambda name: annotated(name, Timespan="TICKS"), lambda: rng.randrange(SECOND)),
        (class_field, lambda: java_class(f"com.{word()}.{word()}")),
    ]
    columns = {f"field{i}": rng.choice(kinds) for i in range(rng.randrange(1, 7))}
    fields = [declare(name) for name, (declare, _) in columns.items()]
    chunk = Chunk()
    chunk.event_type("test.Row", rng.choice([word(), None]), START, *fields, *[STACK] * (seed % 2))
    for i in range(8):
        # Deeper than any cell: the JDK sorts a stack that fits by name, which is wrong.
        trace = stack(*(f"com.{word()}.{word()}(I[J)V" for _ in range(6)))
        chunk.add(
            "test.Row",
            startTime=i,
            stackTrace=trace,
            **{name: make() for name, (_, make) in columns.items()},
        )
    options = ["--width", str(rng.choice([0, 0, 18, 30, 61, 200]))]
    options += ["--cell-height", str(rng.choice([1, 1, 2, 5]))]
    assert_same_as_jdk(
        chunk, tmp_path, *options, "--truncate", rng.choice(["beginning", "end"]), "Row"
    )

"""Chunks made to order, for values that no JVM here will produce. Our own writer writes them."""

import struct
import subprocess
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from harness.paths import BUILD

SECOND = 1_000_000_000
MS = 1_000_000
NOON = 1_700_049_600 * SECOND  # 2023-11-15 12:00:00 UTC
LONG_MIN, LONG_MAX, INT_MIN = -(2**63), 2**63 - 1, -(2**31)
STRING = "java.lang.String"
INTEGER_BITS = {"char": 16, "short": 16, "int": 32, "long": 64}
WRITER = [BUILD / "test/write_chunk"]


@dataclass
class Field:
    name: str
    type: str = "long"
    label: str | None = None
    annotations: dict = field(default_factory=dict)
    pooled: bool = False
    array: bool = False


def annotated(name, label=None, type="long", **annotations):
    return Field(name, type, label, annotations)


START = annotated("startTime", "Start Time", Timestamp="TICKS")
DURATION = annotated("duration", "Duration", Timespan="TICKS")
THREAD = Field("eventThread", "java.lang.Thread", "Event Thread", pooled=True)
STACK = Field("stackTrace", "jdk.types.StackTrace", "Stack Trace", pooled=True)


def class_field(name, label=None):
    return Field(name, "java.lang.Class", label, pooled=True)


def symbol_field(name):
    return Field(name, "jdk.types.Symbol", pooled=True)


def thread(name, number=1, java=True):
    return {
        "osName": f"os-{name}",
        "osThreadId": 1000 + number,
        "javaName": name if java else None,
        "javaThreadId": number if java else 0,
    }


def java_class(name, loader=None):
    """Classes under java. belong to the boot loader, the others to `loader` or to "app"."""
    if name.lstrip("[L").startswith(("java.", "jdk.")):
        owner = {"type": None, "name": "bootstrap"}
    else:
        owner = {"type": java_class("jdk.internal.loader.AppClassLoader"), "name": loader or "app"}
    return {"classLoader": owner, "name": name.replace(".", "/")}


def stack(*methods, loader=None):
    """Top frame first. A method is "a.Class.name" or "a.Class.name(descriptor)V"."""
    frames = []
    for line, method in enumerate(methods, 10):
        qualified, bracket, rest = method.partition("(")
        owner, _, name = qualified.rpartition(".")
        descriptor = bracket + rest or "()V"
        frames.append(
            {
                "method": {
                    "type": java_class(owner, loader),
                    "name": name,
                    "descriptor": descriptor,
                    "hidden": "$$Lambda" in owner,
                },
                "lineNumber": line,
            }
        )
    return {"truncated": False, "frames": frames}


def text(value):
    """In the input of write_chunk.cpp, as are the next two."""
    data = str(value).encode()
    return b"%d %b" % (len(data), data)


def listed(items):
    items = list(items)
    return b"%d " % len(items) + b"".join(items)


def annotation_list(annotations):
    return listed(
        text(f"jdk.jfr.{name}") + listed([] if value is True else [text(value)])
        for name, value in annotations.items()
    )


class Chunk:
    """Times are nanoseconds from the chunk's start. The chunks of `one_jvm` share a clock.

    `shift` moves the ids of its types. A `state` other than 0 makes it an open chunk.
    """

    def __init__(self, start=NOON, length=10 * SECOND, version=(2, 1), shift=0, one_jvm=False):
        self.start, self.length, self.version = start, length, version
        self.ticks = start - NOON if one_jvm else 0
        self.types, self.events = {}, []
        self.state = 0
        for number in range(shift):
            self.declare(f"test.Unused{number}", [], superType="java.lang.annotation.Annotation")
        for name in ["boolean", "byte", "float", "double", STRING, *INTEGER_BITS]:
            self.declare(name, [])
        for name in ["Label", "Timespan", "Timestamp", "DataAmount"]:
            self.declare(
                f"jdk.jfr.{name}",
                [Field("value", STRING)],
                superType="java.lang.annotation.Annotation",
            )
        for name in ["Percentage", "Frequency", "MemoryAddress", "Unsigned", "Experimental"]:
            self.declare(f"jdk.jfr.{name}", [], superType="java.lang.annotation.Annotation")
        loader = Field("classLoader", "jdk.types.ClassLoader", pooled=True)
        self.declare("jdk.types.Symbol", [Field("string", STRING)], simpleType="true")
        self.declare(
            "java.lang.Thread",
            [
                Field("osName", STRING),
                Field("osThreadId"),
                Field("javaName", STRING),
                Field("javaThreadId"),
            ],
        )
        self.declare("jdk.types.ClassLoader", [class_field("type"), symbol_field("name")])
        self.declare("java.lang.Class", [loader, symbol_field("name")])
        self.declare(
            "jdk.types.Method",
            [
                class_field("type"),
                symbol_field("name"),
                symbol_field("descriptor"),
                Field("hidden", "boolean"),
            ],
        )
        self.declare(
            "jdk.types.StackFrame",
            [Field("method", "jdk.types.Method", pooled=True), Field("lineNumber", "int")],
        )
        self.declare(
            "jdk.types.StackTrace",
            [Field("truncated", "boolean"), Field("frames", "jdk.types.StackFrame", array=True)],
        )

    def declare(self, name, fields, annotations=None, **attributes):
        self.types[name] = (fields, annotations or {}, attributes)

    def event_type(self, name, label, *fields, **annotations):
        labelled = {"Label": label, **annotations} if label else annotations
        self.declare(name, list(fields), labelled, superType="jdk.jfr.Event")

    def id_of(self, name):
        return 2 + list(self.types).index(name)

    def on_the_clock(self, one, value):
        is_time = one.annotations.get("Timestamp") == "TICKS"
        return (value or 0) + self.ticks if is_time and self.ticks else value

    def add(self, name, /, **values):
        self.events.append(text(name) + self.content(name, values))

    def content(self, type_name, value):
        if value is None:
            return b"n"
        if type_name in ("float", "double"):
            return b"r%d " % struct.unpack("q", struct.pack("d", value))
        if type_name == STRING:
            assert isinstance(value, str), "it takes a RawChunk"
            return b"s" + text(value)
        fields, _, attributes = self.types[type_name]
        if not fields:
            # An unsigned number is stored as the signed one with the same bits.
            bits = INTEGER_BITS.get(type_name, 8)
            wraps = type_name != "char" and value >= 2 ** (bits - 1)
            return b"i%d " % (value - 2**bits if wraps else value)
        if "simpleType" in attributes:
            return self.field_content(fields[0], value)
        members = [(one, self.on_the_clock(one, value.get(one.name))) for one in fields]
        return b"m" + listed(
            text(one.name) + self.field_content(one, member)
            for one, member in members
            if member is not None
        )

    def field_content(self, one, value):
        if one.array:
            return b"l" + listed(self.content(one.type, item) for item in value)
        return self.content(one.type, value)

    def declarations(self):
        def declaration(one):
            label = {"Label": one.label} if one.label else {}
            shape = b"%d %d " % (one.pooled, one.array)
            return (
                text(one.name) + text(one.type) + shape + annotation_list(label | one.annotations)
            )

        return listed(
            text(name)
            + listed(map(declaration, fields))
            + text(attributes.get("superType", ""))
            + b"%d " % ("simpleType" in attributes)
            + annotation_list(annotations)
            for name, (fields, annotations, attributes) in self.types.items()
        )

    def __bytes__(self):
        frame = (*self.version, self.start, self.start + self.length, self.ticks)
        order = b"%d %d %d %d %d " % frame + self.declarations() + listed(self.events)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "chunk.jfr")
            subprocess.run([*WRITER, path], input=order, check=True, timeout=120)
            data = path.read_bytes()
        return data[:64] + bytes([self.state]) + data[65:]

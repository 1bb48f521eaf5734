"""Writes chunks byte by byte, for values, quirks and damage that no JVM here will produce."""

import struct
from dataclasses import dataclass, field

SECOND = 1_000_000_000
MS = 1_000_000
NOON = 1_700_049_600 * SECOND  # 2023-11-15 12:00:00 UTC
LONG_MIN, LONG_MAX, INT_MIN = -(2**63), 2**63 - 1, -(2**31)
STRING = "java.lang.String"
INTEGER_BITS = {"char": 16, "short": 16, "int": 32, "long": 64}


def varint(number):
    number &= 2**64 - 1
    out = bytearray()
    while number > 0x7F and len(out) < 8:
        out.append(number & 0x7F | 0x80)
        number >>= 7
    return bytes([*out, number])


def padded(number):
    """A varint of four bytes, whatever its value."""
    return bytes([*(number >> shift & 0x7F | 0x80 for shift in (0, 7, 14)), number >> 21])


def record(type_id, payload):
    body = varint(type_id) + payload
    return padded(len(body) + 4) + body


def utf8(data):
    return b"\3" + varint(len(data)) + data


@dataclass(frozen=True)
class Key:
    """A reference to a pool entry, which need not exist."""

    key: int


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
        "$key": number,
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


class Chunk:
    """Times are nanoseconds from the chunk's start. Chunks of one JVM share `keys`, and a clock."""

    def __init__(self, start=NOON, length=10 * SECOND, version=(2, 1), first_id=20, keys=None):
        self.start, self.length, self.version, self.first_id = start, length, version, first_id
        self.keys = {} if keys is None else keys
        self.ticks = 0 if keys is None else start - NOON
        self.types, self.pools, self.events = {}, {}, []
        self.state = 0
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

    def add(self, name, /, **values):
        self.events.append(record(self.id_of(name), self.encode(name, values)))

    def id_of(self, name):
        return self.first_id + list(self.types).index(name)

    def define(self, type_name, key, value):
        self.pools.setdefault(type_name, {})[key] = self.encode(type_name, value)

    def reference(self, type_name, value):
        if value is None or isinstance(value, Key):
            return varint(value.key if value else 0)
        # Large, so that keys take nine bytes and are no small indices.
        key = self.keys.setdefault((type_name, repr(value)), 2**63 + len(self.keys))
        key = value.get("$key", key) if isinstance(value, dict) else key
        if key not in self.pools.get(type_name, {}):
            self.define(type_name, key, value)
        return varint(key)

    def encode(self, type_name, value):
        if isinstance(value, bytes):
            return value
        if type_name in INTEGER_BITS:
            return varint((value or 0) % 2 ** INTEGER_BITS[type_name])
        if type_name in ("boolean", "byte"):
            return bytes([(value or 0) % 256])
        if type_name in ("float", "double"):
            return struct.pack(">" + type_name[0], value or 0)
        if type_name == STRING:
            if isinstance(value, Key):
                return b"\2" + varint(value.key)
            return {None: b"\0", "": b"\1"}.get(value) or utf8(value.encode())
        fields, _, attributes = self.types[type_name]
        if "simpleType" in attributes:
            value = {fields[0].name: value}
        return b"".join(self.encode_field(one, value.get(one.name)) for one in fields)

    def encode_field(self, one, value):
        if one.annotations.get("Timestamp") == "TICKS" and self.ticks:
            value = (value or 0) + self.ticks
        single = self.reference if one.pooled else self.encode
        if one.array:
            return varint(len(value)) + b"".join(single(one.type, item) for item in value)
        return single(one.type, value)

    def metadata(self):
        strings = {}

        def element(name, attributes, children=()):
            index = [name, *(str(part) for pair in attributes.items() for part in pair)]
            name, *pairs = (varint(strings.setdefault(text, len(strings))) for text in index)
            return (
                name
                + varint(len(attributes))
                + b"".join(pairs)
                + varint(len(children))
                + b"".join(children)
            )

        def annotation_elements(annotations):
            return [
                element(
                    "annotation",
                    {"class": self.id_of(f"jdk.jfr.{name}")}
                    | ({} if value is True else {"value": value}),
                )
                for name, value in annotations.items()
            ]

        def field_element(one):
            attributes = {"name": one.name, "class": self.id_of(one.type)}
            attributes |= {"constantPool": "true"} if one.pooled else {}
            attributes |= {"dimension": 1} if one.array else {}
            label = {"Label": one.label} if one.label else {}
            return element("field", attributes, annotation_elements(label | one.annotations))

        classes = [
            element(
                "class",
                {"id": self.id_of(name), "name": name, **attributes},
                [*map(field_element, fields), *annotation_elements(annotations)],
            )
            for name, (fields, annotations, attributes) in self.types.items()
        ]
        region = element("region", {"locale": "en", "gmtOffset": 0})
        root = element("root", {}, [element("metadata", {}, classes), region])
        table = varint(len(strings)) + b"".join(utf8(text.encode()) for text in strings)
        return record(0, varint(0) * 2 + varint(self.start) + table + root)

    def checkpoint(self, pools, delta=0):
        content = b"".join(
            varint(self.id_of(name))
            + varint(len(entries))
            + b"".join(varint(key) + value for key, value in entries.items())
            for name, entries in pools.items()
        )
        return record(1, varint(0) * 2 + varint(delta) + b"\1" + varint(len(pools)) + content)

    def header(self, size, checkpoint_at, metadata_at):
        numbers = (size, checkpoint_at, metadata_at, self.start, self.length, self.ticks, SECOND)
        return b"FLR\0" + struct.pack(">HH7qBBH", *self.version, *numbers, self.state, 0, 1)

    def __bytes__(self):
        events, metadata = b"".join(self.events), self.metadata()
        checkpoint = self.checkpoint(self.pools)
        checkpoint_at = 68 + len(events)
        metadata_at = checkpoint_at + len(checkpoint)
        header = self.header(metadata_at + len(metadata), checkpoint_at, metadata_at)
        return header + events + checkpoint + metadata
